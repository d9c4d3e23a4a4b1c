//! Progress and settings, kept in the platform's data folder.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{notice::Notice, platform::storage};
use crate::{
    puzzle::Medal,
    world::{Cell, Seed, Tick},
};

const FILE: &str = "progress.toml";
/// Format 2 adds medals and runs, which an older firemaze would drop when it saves.
const FORMAT: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, save_changes);
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    pub ui_scale: f32,
    pub reduced_motion: bool,
    pub real_time: bool,
    /// One press runs on to the next choice.
    pub run_corridors: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            ui_scale: 1.0,
            reduced_motion: false,
            real_time: false,
            run_corridors: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Escape {
    pub assisted: bool,
    pub steps: Tick,
    /// Escapes from format 1 have none.
    pub medal: Option<Medal>,
}

/// The greater of two is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct BestRun {
    pub score: u32,
    /// Those that were escaped.
    pub decks: u32,
}

/// A run that is not over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Run {
    pub seed: Seed,
    /// The number of the deck in hand.
    pub deck: u32,
    pub score: u32,
    /// The best score when it began.
    pub to_beat: u32,
    /// Where the player has stood on this deck.
    pub trail: Vec<Cell>,
}

/// The history of one level or one day's maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// Boards on which a move was made. The next deal is a board that the player has not met.
    pub tries: u32,
    pub best: Option<Escape>,
}

impl Record {
    pub fn absorb(&mut self, other: Self) {
        *self = Self {
            tries: self.tries.max(other.tries),
            best: self
                .best
                .into_iter()
                .chain(other.best)
                .max_by_key(|escape| (!escape.assisted, escape.medal, Reverse(escape.steps))),
        };
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    format: u32,
    #[serde(default)]
    pub preferences: Preferences,
    #[serde(default)]
    pub records: BTreeMap<String, Record>,
    #[serde(default)]
    pub best_run: BestRun,
    pub run: Option<Run>,
}

#[derive(Resource, Debug, Deref, DerefMut)]
pub(super) struct Profile {
    #[deref]
    progress: Progress,
    saved: Progress,
    /// None when the file must not be touched.
    path: Option<PathBuf>,
}

impl Profile {
    pub fn open(folder: Option<&Path>, notice: &mut Notice) -> Self {
        let path = folder.map(|folder| folder.join(FILE));
        let loaded = path
            .as_deref()
            .map(|path| load(path, notice).context("progress will not be saved"));
        let progress = loaded.and_then(|loaded| notice.report(loaded));
        let path = path.filter(|_| progress.is_some());
        let progress = progress.unwrap_or_default();
        Self {
            saved: progress.clone(),
            progress,
            path,
        }
    }

    fn save(&mut self, notice: &mut Notice) -> Result<()> {
        let Some(path) = &self.path else {
            return Ok(());
        };
        // Another window may have saved since.
        let stored = load(path, notice)?;
        self.progress.best_run = self.progress.best_run.max(stored.best_run);
        if self.progress.run == self.saved.run {
            self.progress.run = stored.run;
        }
        for (name, record) in stored.records {
            self.progress
                .records
                .entry(name)
                .or_default()
                .absorb(record);
        }
        let progress = Progress {
            format: FORMAT,
            ..self.progress.clone()
        };
        storage::write(path, &toml::to_string(&progress)?)
    }
}

/// Reads the file, setting it aside if it is damaged. After an error it must be left alone.
fn load(path: &Path, notice: &mut Notice) -> Result<Progress> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    let Some(text) = storage::read(path)? else {
        return Ok(Progress::default());
    };
    if toml::from_str::<Versioned>(&text).is_ok_and(|file| file.format > FORMAT) {
        bail!("{} comes from a newer firemaze", path.display());
    }
    if let Ok(progress) = toml::from_str(&text) {
        return Ok(progress);
    }
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names
        .find(|name| !storage::exists(name))
        .unwrap_or_default();
    storage::rename(path, &aside)
        .with_context(|| format!("{} is damaged and cannot be moved", path.display()))?;
    notice.complain(format!(
        "the saved progress was damaged, and has been set aside as {}",
        aside.display()
    ));
    Ok(Progress::default())
}

fn save_changes(
    mut profile: ResMut<Profile>,
    mut notice: ResMut<Notice>,
    exits: EventReader<AppExit>,
) {
    let is_due = profile.is_changed() || !exits.is_empty() || storage::IS_QUICK;
    if is_due && profile.progress != profile.saved {
        let saved = profile.save(&mut notice).context("cannot save progress");
        notice.report(saved);
        profile.saved = profile.progress.clone();
    }
}
