//! `firemaze batch`, `merge` and `plot`.

use std::{io::Write, path::PathBuf};

use anyhow::Result;

use super::{
    job, print_text,
    settings::{SettingsFlags, classify},
};
use crate::{
    lab::{self, Tournament},
    terminal::log_message,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    settings: SettingsFlags,
    /// Where to write. The same command resumes there, and one that asks for more extends it [default: a folder under results/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play every trial anew. The results that the folder holds are moved to earlier/ inside it
    #[arg(long)]
    fresh: bool,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let settings = self.settings.settings()?;
        let threads = settings.threads;
        let sweep = settings.resolve_with_log(log_message).map_err(classify)?;
        let sweep = if self.fresh { sweep.fresh() } else { sweep };
        let folder = self.out.unwrap_or_else(|| sweep.default_folder());
        let summary = job::supervise(threads, |control| sweep.run(&folder, control))?;
        job::announce(&folder);
        print_text(out, summary)
    }
}

#[derive(clap::Args)]
pub(super) struct Merge {
    /// The folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write
    #[arg(long, value_name = "DIR", default_value = "results/merged")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let summary = if self.shards.iter().any(|shard| Tournament::is_in(shard)) {
            Tournament::merge(&self.shards, &self.out)?.to_string()
        } else {
            lab::merge(&self.shards, &self.out)?.to_string()
        };
        job::announce(&self.out);
        print_text(out, summary)
    }
}

#[derive(clap::Args)]
pub(super) struct Plot {
    /// A folder written by `batch`, `merge` or `study`. Several batches are drawn on the same axes
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where to draw, leaving the folders as they are [default: the one folder, or else a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Plot {
    pub fn run(self) -> Result<()> {
        if let ([folder], None) = (&self.folders[..], &self.out) {
            lab::redraw(folder)?;
            job::announce(folder);
            return Ok(());
        }
        let out = self
            .out
            .unwrap_or_else(|| lab::default_folder("overlay", &self.folders));
        lab::overlay(&self.folders, &out)?;
        job::announce(&out);
        Ok(())
    }
}
