//! Batches: many trials, streamed to a folder that a later run can resume or extend.

mod backlog;
mod bot_command;
mod changes;
mod charts;
mod codes;
mod dims;
mod faults;
mod file_name;
#[cfg(target_family = "wasm")]
mod in_memory;
mod labels;
mod logs;
mod losses;
mod mazes;
mod merge;
mod order;
mod output;
mod overlap;
mod rows;
mod run;
mod setting;
mod settings;
mod shard;
mod standings;
mod stored;
mod summary;
mod survey;
mod sweep;
mod table;
mod tally;
mod tournament;
mod versions;
mod watch_command;
mod workers;

use std::path::Path;

use backlog::Backlog;
pub use bot_command::{BotCommand, BotCommandError};
pub(super) use charts::Charts;
use codes::Codes;
pub use dims::{DimError, DimList};
#[cfg(target_family = "wasm")]
pub(crate) use in_memory::{PortableSweep, ResultsInMemory};
use logs::Log;
pub use losses::{Loss, Losses};
use mazes::{Grid, Mazes};
pub use merge::merge;
pub(crate) use order::Place;
pub(crate) use rows::Record;
use rows::{RowReader, RowWriter, Union};
pub(crate) use setting::{Arrangement, Setting};
pub use settings::Settings;
pub use shard::{Shard, ShardError};
use standings::Standing;
use stored::Stored;
pub use summary::{PairedRow, Summary, SummaryRow};
use survey::Survey;
pub use sweep::Sweep;
use sweep::{CheckedEntrants, TournamentEntry};
pub(crate) use tally::Tally;
pub use tournament::{Leaderboard, RunTemplate, Tournament};
use versions::Versions;

use super::files::read_csv;
use crate::lab::{FolderError, Result};

const SETTINGS: &str = "sweep.toml";
/// The settings from before an extension, until it has finished.
const PREVIOUS_SETTINGS: &str = "sweep.previous.toml";
const MAP: &str = "map.txt";
const TRIALS: &str = "trials.csv";
/// Rows that belong among those of [`TRIALS`], until the run that adds them ends.
const ADDED: &str = "trials.added.csv";
const SUMMARY: &str = "summary.csv";
const PAIRED: &str = "paired.csv";
const TOURNAMENT: &str = "tournament.toml";
const VERSIONS: &str = "versions.toml";
/// The rows come last, so that a kill while these are set aside leaves them beside their versions.
const OUTPUTS: [&str; 8] = [
    SUMMARY,
    PAIRED,
    "success.svg",
    "success.png",
    "cost.svg",
    "cost.png",
    ADDED,
    TRIALS,
];

impl Summary {
    /// Of the batch in `folder`: from its rows, or from its `summary.csv` if only that was kept.
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let sweep = Stored::find(folder)?.sweep;
        let mut tally = Tally::new(&sweep);
        if !folder.join(TRIALS).exists() && folder.join(SUMMARY).exists() {
            return Ok(Self {
                rows: read_csv(&folder.join(SUMMARY))?,
                ..tally.summary()
            });
        }
        for record in Union::new(survey::open_rows(folder, &sweep)?)? {
            tally.add(&record?);
        }
        if tally.trials() == 0 {
            return Err(FolderError::NoTrials(folder.join(TRIALS)).into());
        }
        Ok(tally.summary())
    }
}

/// Rebuilds the summary and plots of the batch in `folder`, if there is one.
pub(super) fn redraw(folder: &Path) -> Result<bool> {
    if !folder.join(SETTINGS).exists() {
        return Ok(false);
    }
    let summary = Summary::load(folder)?;
    if folder.join(TRIALS).exists() {
        summary.save(folder)?;
    } else {
        summary.draw(folder)?;
    }
    Ok(true)
}
