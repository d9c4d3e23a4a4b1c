//! PNG from SVG, so that both come from one drawing.

use anyhow::{Context, Result};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{self, Font, FontData, FontKey, FontResolver},
};

/// The window shares it, so that the program holds it once.
pub(crate) static FONT: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

/// A built-in font makes the picture the same on machines that have none.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(FONT, 0))
    }
}

pub(crate) fn svg_to_png(svg: &str) -> Result<Vec<u8>> {
    Ok(rasterise(svg, None)?.encode_png()?)
}

/// Draws `svg` over `backdrop`, or else over nothing.
pub(crate) fn rasterise(svg: &str, backdrop: Option<Pixmap>) -> Result<Pixmap> {
    let resolvers = usvg::Resolvers {
        font: &BuiltInFont,
        ..Default::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size();
    let mut pixels = backdrop
        .or_else(|| Pixmap::new(size.width(), size.height()))
        .context("the picture is empty")?;
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    Ok(pixels)
}
