//! Figures and tables.

mod axis;
mod bars;
mod heat_map;
mod lines;
mod page;
mod raster;

use std::path::Path;

pub(crate) use axis::Axis;
pub(crate) use bars::{Bar, Bars};
use comfy_table::{CellAlignment, Table};
pub(crate) use heat_map::{HeatMap, HeatPanel};
pub(crate) use lines::{Dash, Figure, Panel, Series};
#[cfg(feature = "screens")]
pub(crate) use raster::FONT;
pub(crate) use raster::{rasterise, svg_to_png};

use super::files::write_atomically;
use crate::lab::{Error, Result};

/// Writes `name.svg` and `name.png`, and returns the first.
pub(crate) fn save_image(folder: &Path, name: &str, svg: String) -> Result<String> {
    write_atomically(&folder.join(format!("{name}.svg")), svg.as_bytes())?;
    write_atomically(
        &folder.join(format!("{name}.png")),
        &svg_to_png(&svg).map_err(Error::internal)?,
    )?;
    Ok(svg)
}

/// Replaces the characters of `svg` that XML forbids even as references. Names from users may hold them.
pub(crate) fn replace_invalid_xml(svg: &str) -> String {
    let is_invalid = |character| matches!(character, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    svg.replace(is_invalid, "\u{fffd}")
}

/// A table for the terminal, with all but the first column aligned to the right.
pub(crate) fn table(
    header: impl Into<comfy_table::Row>,
    rows: impl IntoIterator<Item = impl Into<comfy_table::Row>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(header)
        .add_rows(rows);
    table.style_mut().header_separator.fill = Some('-');
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}
