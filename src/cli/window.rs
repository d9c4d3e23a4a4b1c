//! `firemaze play` and `firemaze watch`.

use anyhow::Result;

use super::{racers::RaceFlags, trial::TrialFlags};
#[cfg(feature = "gui")]
use crate::game::{self, PausedAt, Presenting};
use crate::{terminal::log_message, world::Tick};

#[derive(clap::Args, Default)]
pub(super) struct Play {
    #[command(flatten)]
    flags: TrialFlags,
}

#[derive(clap::Args)]
pub(super) struct Watch {
    #[command(flatten)]
    flags: TrialFlags,
    #[command(flatten)]
    racers: RaceFlags,
    /// Open paused at this tick
    #[arg(long, value_name = "N")]
    tick: Option<Tick>,
    /// Open for a projector: no panels, large labels, a light theme, and a race that waits for Space
    #[arg(long)]
    present: bool,
}

#[cfg(feature = "gui")]
impl Play {
    pub fn run(self) -> Result<()> {
        Ok(game::play(self.flags.puzzle(log_message)?)?)
    }
}

#[cfg(feature = "gui")]
impl Watch {
    pub fn run(self) -> Result<()> {
        let plugins = (PausedAt(self.tick), Presenting(self.present));
        Ok(game::watch_with_plugins(
            self.flags.trial(log_message)?,
            self.racers.entrants()?,
            plugins,
        )?)
    }
}

#[cfg(not(feature = "gui"))]
const NO_WINDOW: &str = "this build has no window (feature `gui`); try `firemaze batch`, `firemaze solve` or `firemaze report`";

#[cfg(not(feature = "gui"))]
impl Play {
    pub fn run(self) -> Result<()> {
        self.flags.puzzle(log_message)?;
        anyhow::bail!(NO_WINDOW)
    }
}

#[cfg(not(feature = "gui"))]
impl Watch {
    pub fn run(self) -> Result<()> {
        self.flags.trial(log_message)?;
        self.racers.entrants()?;
        anyhow::bail!(NO_WINDOW)
    }
}
