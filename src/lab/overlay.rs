//! The plots of several batches, on the same axes.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::{
    Result,
    batch::{Charts, Summary},
    folder::{Claim, LockedFolder},
    manifest::Manifest,
};

/// Draws success and cost for the batches in `folders` into `out`. The batches' own files are left as they are.
pub fn overlay(folders: &[PathBuf], out: &Path) -> Result<()> {
    /// None, so that the same folder can be drawn into again from other batches.
    #[derive(Serialize)]
    struct Settings {}

    let summaries: Vec<_> = folders
        .iter()
        .map(|folder| Summary::load(folder))
        .try_collect()?;
    let outputs = ["success.svg", "success.png", "cost.svg", "cost.png"];
    let manifest = Manifest::new(
        "overlay.toml".into(),
        &Settings {},
        outputs.map(String::from).into(),
    )?;
    let folder = LockedFolder::take(out)?;
    Claim::take(&folder, manifest)?.begin()?;

    let runs: Vec<_> = short_names(folders).into_iter().zip(&summaries).collect();
    let mut captions = runs
        .iter()
        .map(|(name, run)| format!("{name}: {}", run.caption()));
    let caption = captions.join("\n");
    Charts { runs, caption }.save(out)
}

/// As few of the last parts of each path as tell them apart.
fn short_names(folders: &[PathBuf]) -> Vec<String> {
    let last_parts = |count: usize| -> Vec<String> {
        let name = |path: &PathBuf| {
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            parts[parts.len().saturating_sub(count)..].join("/")
        };
        folders.iter().map(name).collect()
    };
    let longest = folders
        .iter()
        .map(|path| path.iter().count())
        .max()
        .unwrap_or(1);
    (1..longest)
        .map(last_parts)
        .find(|names| names.iter().all_unique())
        .unwrap_or_else(|| last_parts(longest))
}
