//! `firemaze tournament`.

use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};

use super::{job, print_text, settings::SettingsFlags};
use crate::lab::{self, RunTemplate, Tournament};

#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("Decides every maze and fire [default: a random one, which is recorded]")),
    mut_arg("strategies", |list| list.help("Built-in strategies to rank beside replan, ember and the oracle"))
)]
pub(super) struct Args {
    /// Each program here is a bot, named after its file. So is each subdirectory with a bot.py or a bot
    #[arg(value_name = "FOLDER")]
    directory: PathBuf,
    /// How to run each bot, with {} for its file [default: that of the tournament being carried on, or else Python for a .py file, and an executable as it is]
    #[arg(long, value_name = "COMMAND")]
    run: Option<RunTemplate>,
    #[command(flatten)]
    settings: SettingsFlags,
    /// Where to write. Run again there, it keeps its settings and plays only new and changed bots [default: a folder under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start anew, with a new seed unless one is given. Each entry's results are moved to its earlier/
    #[arg(long)]
    fresh: bool,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let tournament = Tournament {
            bots: self.directory,
            private_files: self.settings.config.iter().cloned().collect(),
            run: self.run,
            settings: self.settings.settings()?,
            fresh: self.fresh,
        };
        let folder = self.out.unwrap_or_else(|| {
            lab::default_folder("tournament", &(&tournament.bots, &tournament.settings))
        });
        let threads = tournament.settings.threads;
        let leaderboard = job::supervise(threads, |control| tournament.run(&folder, control))?;
        job::announce(&folder);
        print_text(out, &leaderboard)?;
        ensure!(
            leaderboard.count_ranked_bots() > 0,
            "no bot is ranked: all {} are out",
            leaderboard.out.len()
        );
        Ok(())
    }
}
