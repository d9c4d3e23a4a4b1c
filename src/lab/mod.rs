//! Experiments: sweeps, their files, statistics, plots, studies and the report.
//!
//! ```
//! use firemaze::lab::{Control, Settings};
//!
//! let settings = Settings { dim: Some(15), q: Some("0.1,0.3".parse()?), ..Settings::default() };
//! let summary = settings.resolve()?.tally(&Control::default())?;
//! println!("{summary}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod error;
mod files;
mod folder;
mod html;
mod machine;
mod manifest;
mod overlay;
mod picture;
mod plot;
mod report;
mod stats;
mod study;
mod temporary;

use std::path::Path;

#[cfg(feature = "screens")]
pub(crate) use batch::{Arrangement, Place, Record, Setting};
pub use batch::{
    BotCommand, BotCommandError, DimError, DimList, Leaderboard, Loss, Losses, PairedRow,
    RunTemplate, Settings, Shard, ShardError, Summary, SummaryRow, Sweep, Tournament, merge,
};
#[cfg(target_family = "wasm")]
pub(crate) use batch::{PortableSweep, ResultsInMemory};
pub use error::{Error, FolderError, MergeError, Result, SettingsError, TournamentError};
#[cfg(feature = "gui")]
pub(crate) use files::write_atomically;
#[cfg(feature = "gui")]
pub(crate) use folder::FileLock;
pub(crate) use folder::default_folder;
#[cfg(feature = "python")]
pub(crate) use machine::{free_memory, world_memory};
pub(crate) use machine::{memory_allowance, memory_limit, room_for_worlds};
pub use overlay::overlay;
#[cfg(feature = "python")]
pub(crate) use picture::Frame;
#[cfg(feature = "screens")]
pub(crate) use picture::Racer;
pub use picture::{PictureFormat, Race, Theme};
#[cfg(feature = "screens")]
pub(crate) use plot::FONT;
pub use report::{Preset, Report};
pub use study::{Density, Explored, ExploredRow, Largest, LargestRow, Reach, ReachRow, Study};
#[cfg(feature = "gui")]
pub(crate) use temporary::ScratchFolder;

pub use crate::task::{Control, Interrupted};

/// Draws again the figures of every batch and study whose results are in `folder`.
pub fn redraw(folder: &Path) -> Result<()> {
    if !folder.is_dir() {
        return Err(FolderError::Missing(folder.into()).into());
    }
    let drawn = [
        batch::redraw(folder)?,
        Reach::redraw(folder)?,
        Explored::redraw(folder)?,
        Largest::redraw(folder)?,
    ];
    if drawn.contains(&true) {
        Ok(())
    } else {
        Err(FolderError::NoResults(folder.into()).into())
    }
}
