//! Taking the report's measurements, and keeping each so that an interrupted report carries on.

use std::{fs, num::NonZero, path::Path};

use serde::{Serialize, de::DeserializeOwned};

use super::plan::{Plan, Sample};
use crate::{
    lab::{
        BotCommand, Control, Error, FolderError, Result, Settings, Summary, files::write_atomically,
    },
    world::Seed,
};

/// The folder inside a report's that holds what it was made from.
pub(super) const MEASUREMENTS: &str = "measurements";

/// What every section works with.
pub(super) struct Run<'a> {
    pub plan: Plan,
    pub seed: Seed,
    pub bots: &'a [BotCommand],
    pub out: &'a Path,
    pub control: &'a Control,
}

impl Run<'_> {
    /// Runs an ordinary batch in a folder with this name, or finishes the one that is there.
    pub fn sweep(
        &self,
        name: &str,
        sample: Sample,
        q: &str,
        strategies: &[&str],
        bots: &[BotCommand],
    ) -> Result<Summary> {
        let settings = Settings {
            dim: Some(sample.dim),
            mazes: NonZero::new(sample.mazes),
            q: Some(q.parse()?),
            strategies: Some(strategies.iter().map(|&name| name.into()).collect()),
            seed: Some(self.seed),
            bots: bots.into(),
            ..Settings::default()
        };
        let sweep = settings.resolve()?;
        let folder = self.out.join(MEASUREMENTS).join(name);
        let outcome = match sweep.run(&folder, self.control) {
            // A bot was dropped or edited. A report has no --fresh, and must describe the bots as they are.
            Err(Error::Folder(
                FolderError::OtherSettings { .. } | FolderError::StrategyChanged { .. },
            )) => sweep.fresh().run(&folder, self.control),
            outcome => outcome,
        };
        outcome.map_err(Error::into_reason)
    }

    /// What `measure` gave when this version of firemaze last ran it for this report, or else what it gives now.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        measure: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let folder = self.out.join(MEASUREMENTS);
        let path = folder.join(format!("{name}-{}.json", env!("CARGO_PKG_VERSION")));
        let stored = fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if let Some(stored) = stored {
            return Ok(stored);
        }
        let measured = measure()?;
        fs::create_dir_all(&folder).map_err(Error::unwritable(&folder))?;
        write_atomically(
            &path,
            &serde_json::to_vec(&measured).map_err(Error::internal)?,
        )?;
        Ok(measured)
    }
}
