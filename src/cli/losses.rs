//! `firemaze losses`.

use std::{io::Write, num::NonZero, path::PathBuf};

use anyhow::Result;

use super::{job, print_text};
use crate::lab::{BotCommand, Losses};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder written by `batch`, `merge` or `tournament`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Whose losses to sort
    #[arg(long, value_name = "NAME")]
    strategy: String,
    /// Replay that bot with this command, if the results are from before its moves were stored
    #[arg(long, value_name = "NAME=COMMAND")]
    bot: Option<BotCommand>,
    /// How many avoidable losses to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: u16,
    /// Print every loss, as an object a line
    #[arg(long, conflicts_with = "top")]
    json: bool,
    /// Threads to work on [default: all cores]
    #[arg(long, value_name = "T")]
    threads: Option<NonZero<usize>>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let losses = job::supervise(self.threads, |control| {
            Losses::find_with_bot(&self.folder, &self.strategy, self.bot.as_ref(), control)
        })?;
        if !self.json {
            return print_text(out, format_args!("{losses:.top$}", top = self.top.into()));
        }
        for loss in losses.iter() {
            writeln!(out, "{}", serde_json::to_string(&loss)?)?;
        }
        Ok(())
    }
}
