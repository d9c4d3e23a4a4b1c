//! What a batch finds in its folder, and what it writes there before any row.

use std::path::Path;

use super::{
    MAP, Mazes, OUTPUTS, PREVIOUS_SETTINGS, SETTINGS, SUMMARY, Settings, SummaryRow, Sweep,
    TOURNAMENT, TRIALS, VERSIONS, Versions, rows,
};
use crate::{
    lab::{
        FolderError, Result,
        files::{read_csv, write_atomically, write_toml},
        folder::{Experiment, Held, ensure_unused},
    },
    world::Map,
};

/// The batch that a folder's `sweep.toml` describes.
pub(super) struct Stored {
    pub sweep: Sweep,
    /// The file has no `format`, so firemaze did not write it and must leave it be.
    is_hand_written: bool,
}

impl Stored {
    /// As [`Self::open`], for a folder that may hold no batch at all.
    pub fn find(folder: &Path) -> Result<Self> {
        if !folder.join(SETTINGS).exists() {
            return Err(FolderError::NoBatch(folder.into()).into());
        }
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let mut sweep = Settings::load(&folder.join(SETTINGS))?.resolve()?;
        let is_hand_written = sweep.format.is_none();
        sweep.format = sweep
            .format
            .or_else(|| rows::stored_format(&folder.join(TRIALS)));
        Ok(Self {
            sweep,
            is_hand_written,
        })
    }

    /// Whether the files in `folder` that bear a batch's names came from one. Settings alone do not show that.
    fn owns_outputs(&self, folder: &Path) -> bool {
        let has_rows = folder.join(TRIALS).exists();
        let has_versions = Versions::load(folder).is_ok_and(|versions| versions.is_some());
        has_rows && (has_versions || !self.is_hand_written)
            || rows::stored_format(&folder.join(TRIALS)).is_some()
            || !has_rows && read_csv::<SummaryRow>(&folder.join(SUMMARY)).is_ok()
    }
}

impl Sweep {
    /// The sweep's map, if `folder` needs a copy and has none.
    fn missing_map(&self, folder: &Path) -> Option<&Map> {
        let Mazes::Map(map) = &self.mazes else {
            return None;
        };
        let is_there = Map::load(&folder.join(MAP)).is_ok_and(|present| present == **map);
        (!is_there).then_some(map)
    }

    /// Gives this sweep and the stored one each other's format, where one leaves it open. Returns the stored one.
    fn settle_format(&mut self, stored: &Stored) -> Self {
        let mut stored_sweep = stored.sweep.clone();
        if !self.fresh {
            self.format = self.format.or(stored_sweep.format);
        }
        if stored.is_hand_written && (self.fresh || stored_sweep.format.is_none()) {
            stored_sweep.format = self.format;
        }
        stored_sweep
    }
}

impl Experiment for Sweep {
    fn settings_file(&self) -> String {
        SETTINGS.into()
    }

    fn outputs(&self) -> Vec<String> {
        OUTPUTS.map(String::from).into()
    }

    fn companions(&self) -> &[&str] {
        &[MAP, VERSIONS]
    }

    fn compare(&mut self, folder: &Path) -> Result<Held> {
        let stored = Stored::open(folder)?;
        if folder.join(TOURNAMENT).exists() {
            return Err(FolderError::ForeignFile(folder.join(TOURNAMENT)).into());
        }
        if !stored.owns_outputs(folder) {
            ensure_unused(folder, OUTPUTS)?;
        }
        let stored_sweep = self.settle_format(&stored);
        let Some(difference) = stored_sweep.difference(self)? else {
            return Ok(Held::Same);
        };
        let refusal = |difference| FolderError::OtherSettings {
            folder: folder.into(),
            difference,
            fresh_would_help: !stored.is_hand_written,
        };
        if stored.is_hand_written {
            return Err(refusal(difference).into());
        }
        if self.fresh {
            return Ok(Held::Replaceable);
        }
        let Some(difference) = stored_sweep.grown_towards(self).difference(self)? else {
            return Ok(Held::Part);
        };
        let can_share_rows = stored_sweep.can_share_rows_with(self);
        // A tournament has checked its own settings, and its entries follow them.
        if self.tournament.is_some() {
            let has_same_bot =
                (&stored_sweep.bots, stored_sweep.bot_timeout) == (&self.bots, self.bot_timeout);
            self.fresh = !can_share_rows || !has_same_bot && !self.bots.is_empty();
            return Ok(if self.fresh {
                Held::Replaceable
            } else {
                Held::Overlapping
            });
        }
        let previous = folder.join(PREVIOUS_SETTINGS);
        if can_share_rows && previous.exists() {
            let previous = Settings::load(&previous)?.resolve()?;
            if previous.grown_towards(self).difference(self)?.is_none() {
                return Ok(Held::Overlapping);
            }
        }
        Err(refusal(difference).into())
    }

    fn check_companions(&self, folder: &Path, held: Held) -> Result<()> {
        let stored = (held != Held::Nothing)
            .then(|| Stored::open(folder))
            .transpose()?;
        if Versions::load(folder).is_err()
            && !stored
                .as_ref()
                .is_some_and(|stored| stored.owns_outputs(folder))
        {
            ensure_unused(folder, [VERSIONS])?;
        }
        let has_stored_map =
            stored.is_some_and(|stored| matches!(stored.sweep.mazes, Mazes::Map(_)));
        if !has_stored_map && self.missing_map(folder).is_some() {
            ensure_unused(folder, [MAP])?;
        }
        Ok(())
    }

    fn record(&self, folder: &Path) -> Result<()> {
        if let Some(map) = self.missing_map(folder) {
            write_atomically(&folder.join(MAP), map.to_string().as_bytes())?;
        }
        write_toml(&folder.join(SETTINGS), &self.settings())
    }
}
