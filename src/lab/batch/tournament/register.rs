//! `tournament.toml`: a tournament's settings, its entries, and which of them are out.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::RunTemplate;
use crate::{
    lab::{
        BotCommand, Result, Settings, Sweep,
        batch::{MAP, Mazes, TOURNAMENT},
        files::{read_toml, write_atomically, write_toml},
    },
    sim::Format,
    strategy::{Entrant, Fingerprint},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Register {
    pub format: Format,
    /// Whether every entry has played or is out.
    pub is_finished: bool,
    /// They name the built-in entries, and hold the commands of the bots.
    pub settings: Settings,
    /// Format 2 has none.
    pub options: Option<Options>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub out: BTreeMap<String, Out>,
}

/// What a later run needs, besides the settings, to run the bots as this one did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    pub run: Option<RunTemplate>,
    /// The bots that are not in the tournament's directory of bots.
    pub other_bots: Vec<BotCommand>,
    /// The files outside the results that may hold the seed.
    pub private_files: Vec<PathBuf>,
}

/// Why a bot is out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Out {
    pub reason: String,
    /// Of a bot that started. It is not tried again until this changes, since trying it takes long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Fingerprint>,
}

impl Register {
    /// Records in `folder` an unfinished tournament of `sweep`, with its map.
    pub fn begin(
        sweep: &Sweep,
        options: Option<Options>,
        out: BTreeMap<String, Out>,
        folder: &Path,
    ) -> Result<Self> {
        if let Mazes::Map(map) = &sweep.mazes {
            write_atomically(&folder.join(MAP), map.to_string().as_bytes())?;
        }
        let register = Self {
            format: Format::CURRENT,
            is_finished: false,
            settings: sweep.settings(),
            options,
            out,
        };
        register.save(folder).map(|()| register)
    }

    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(TOURNAMENT);
        path.exists().then(|| read_toml(&path)).transpose()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        write_toml(&folder.join(TOURNAMENT), self)
    }

    /// The name and verdict of a bot that was stopped, and has not changed since.
    pub fn still_out(
        &self,
        entrant: &Entrant,
        bot_paths: &BTreeSet<PathBuf>,
    ) -> Option<(String, Out)> {
        let out = self.out.get(entrant.name())?;
        out.version
            .as_ref()?
            .check_same(&entrant.fingerprint(bot_paths))
            .ok()?;
        Some((entrant.name().into(), out.clone()))
    }

    /// The settings, with the path of the map in `folder`.
    pub fn settings_in(&self, folder: &Path) -> Settings {
        Settings {
            map: self.settings.map.as_ref().map(|_| folder.join(MAP)),
            ..self.settings.clone()
        }
    }

    /// The sweep of all the entries, those that are out included.
    pub fn sweep(&self, folder: &Path) -> Result<Sweep> {
        self.settings_in(folder).resolve()
    }
}
