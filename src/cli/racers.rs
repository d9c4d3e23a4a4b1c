//! The flags that choose who plays.

use std::path::PathBuf;

use anyhow::Result;

use super::{Usage, with_default};
use crate::{
    lab::{BotCommand, RunTemplate, Settings, Tournament},
    strategy::{Bot, BuiltIn, Entrant},
};

#[derive(clap::Args)]
pub(super) struct RacerFlags {
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', help = BuiltIn::list_help())]
    pub strategies: Option<Vec<String>>,
    /// Enter an outside program as a strategy; may be repeated
    #[arg(long = "bot", value_name = "NAME=COMMAND")]
    pub bots: Vec<BotCommand>,
    #[arg(long, value_name = "SECONDS", help = with_default("Seconds that a bot may take to start or to reply", Bot::DEFAULT_TIMEOUT.as_secs()))]
    pub bot_timeout: Option<f64>,
}

/// For a command that shows one race.
#[derive(clap::Args)]
pub(super) struct RaceFlags {
    #[command(flatten)]
    racers: RacerFlags,
    /// Enter every bot in this folder, as a tournament would
    #[arg(long = "bots", value_name = "FOLDER")]
    pub folder: Option<PathBuf>,
    /// How to run each bot of that folder, with {} for its file
    #[arg(long, value_name = "COMMAND", requires = "folder")]
    run: Option<RunTemplate>,
}

impl RaceFlags {
    pub fn entrants(self) -> Result<Vec<Entrant>> {
        let in_folder = (self.folder).map(|folder| Tournament::bots_in(&folder, self.run.as_ref()));
        let in_folder = in_folder.transpose()?.unwrap_or_default();
        let settings = Settings {
            strategies: self.racers.strategies,
            bots: [in_folder, self.racers.bots].concat(),
            bot_timeout: self.racers.bot_timeout,
            ..Settings::default()
        };
        let sweep = settings.resolve().map_err(Usage::of)?;
        Ok(sweep.entrants().map_err(Usage::of)?)
    }
}
