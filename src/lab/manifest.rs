//! The settings file of a study or a report, and the files that it vouches for.

use std::path::Path;

use serde::Serialize;

use super::{
    Error, FolderError, Result,
    files::{read_toml, write_toml},
    folder::{Claim, Experiment, Held, ensure_unused, first_difference},
};
use crate::sim::Format;

pub(super) struct Manifest {
    name: String,
    settings: toml::Table,
    outputs: Vec<String>,
}

impl Manifest {
    pub fn new(name: String, settings: &impl Serialize, outputs: Vec<String>) -> Result<Self> {
        Ok(Self {
            name,
            settings: toml::Table::try_from(settings).map_err(Error::internal)?,
            outputs,
        })
    }
}

impl Experiment for Manifest {
    fn settings_file(&self) -> String {
        self.name.clone()
    }

    fn outputs(&self) -> Vec<String> {
        self.outputs.clone()
    }

    fn compare(&mut self, folder: &Path) -> Result<Held> {
        let path = folder.join(&self.name);
        let mut stored: toml::Table = read_toml(&path)?;
        let format: Option<Format> = stored
            .remove("format")
            .and_then(|format| format.try_into().ok());
        if format.is_none() || !stored.keys().eq(self.settings.keys()) {
            return Err(FolderError::ForeignFile(path).into());
        }
        match first_difference(&stored, &self.settings)? {
            None if format == Some(Format::CURRENT) => Ok(Held::Same),
            None => Ok(Held::Replaceable),
            // That run was stopped before it wrote anything.
            Some(_) if ensure_unused(folder, &self.outputs).is_ok() => Ok(Held::Replaceable),
            Some(difference) => Err(FolderError::OtherSettings {
                folder: folder.into(),
                difference,
                fresh_would_help: false,
            }
            .into()),
        }
    }

    fn record(&self, folder: &Path) -> Result<()> {
        let mut settings = self.settings.clone();
        settings.insert("format".into(), Format::CURRENT.number().into());
        write_toml(&folder.join(&self.name), &settings)
    }
}

impl Claim<'_, Manifest> {
    /// Makes the folder ready. The results of the same settings stay until they are written again.
    pub fn begin(&self) -> Result<()> {
        if self.held != Held::Same {
            self.clear()?;
        }
        Ok(())
    }
}
