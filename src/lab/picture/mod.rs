//! Pictures of a race, drawn with no display. Each begins as SVG.

mod board;
mod film;
#[cfg(feature = "python")]
mod frame;
mod race;
mod sheet;
mod strip;
mod theme;

use std::path::Path;

#[cfg(feature = "python")]
pub(crate) use frame::Frame;
pub use race::Race;
pub(crate) use race::Racer;
use sheet::Sheet;
pub(super) use strip::strip;
pub use theme::Theme;

use super::{Control, Error, Result, files::write_atomically, plot::svg_to_png};
use crate::world::Tick;

/// The kinds of file that a race can be saved as.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, serde::Serialize, serde::Deserialize,
)]
#[strum(ascii_case_insensitive)]
pub enum PictureFormat {
    /// One tick.
    Svg,
    /// One tick.
    Png,
    /// Every tick up to one.
    Gif,
}

impl PictureFormat {
    /// The one that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().and_then(|extension| extension.to_str());
        let format = extension.and_then(|extension| extension.parse().ok());
        format.ok_or_else(|| Error::PictureFormat(path.into()))
    }
}

impl Race {
    /// Writes the race at `tick`, or a film of it up to there, in the format that `path` names.
    pub fn save(&self, path: &Path, tick: Tick, theme: Theme, control: &Control) -> Result<()> {
        write_atomically(
            path,
            &self.encode(PictureFormat::of(path)?, tick, theme, control)?,
        )
    }

    pub(crate) fn encode(
        &self,
        format: PictureFormat,
        tick: Tick,
        theme: Theme,
        control: &Control,
    ) -> Result<Vec<u8>> {
        let sheet = Sheet::new(self, theme);
        let tick = tick.min(self.length());
        match format {
            PictureFormat::Svg => Ok(sheet.whole(tick).into_bytes()),
            PictureFormat::Png => svg_to_png(&sheet.whole(tick)).map_err(Error::internal),
            PictureFormat::Gif => film::encode(&sheet, tick, control),
        }
    }
}
