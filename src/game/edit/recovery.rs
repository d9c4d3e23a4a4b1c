//! A copy of the unsaved map, for when the window ends without asking: a crash, or Cmd+Q on macOS.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bevy::prelude::*;

use super::{Document, Editor};
use crate::{
    game::{notice::Notice, platform::storage},
    world::Map,
};

/// Each open window with unsaved work needs a slot.
const SLOTS: u32 = 100;

#[derive(Resource)]
pub(in crate::game) struct Recovery {
    folder: Option<PathBuf>,
    slot: Option<Slot>,
    /// The revision of the document that the slot holds.
    kept: Option<u64>,
}

/// A file that no other open window is using.
struct Slot {
    path: PathBuf,
    _lock: storage::Lock,
}

impl Slot {
    fn paths(folder: &Path) -> impl Iterator<Item = PathBuf> {
        (1..=SLOTS).map(|number| folder.join(format!("unsaved-{number}.txt")))
    }

    fn take(path: PathBuf) -> Option<Self> {
        let lock = storage::try_lock(&path)?;
        Some(Self { path, _lock: lock })
    }

    fn map(&self) -> Option<Map> {
        storage::read(&self.path).ok()??.parse().ok()
    }
}

impl Recovery {
    /// Also returns the editor, which holds the map that an earlier window left unsaved, if there is one.
    pub fn open(folder: Option<&Path>, notice: &mut Notice) -> (Self, Editor) {
        let mut recovery = Self {
            folder: folder.map(Path::to_owned),
            slot: None,
            kept: None,
        };
        let mut editor = Editor::default();
        let mut left = folder
            .into_iter()
            .flat_map(Slot::paths)
            .filter(|path| storage::exists(path))
            .filter_map(Slot::take);
        if let Some((map, slot)) = left.find_map(|slot| Some((slot.map()?, slot))) {
            editor.document = Document::unsaved(map);
            recovery.slot = Some(slot);
            recovery.kept = Some(editor.document.revision());
            if notice.text.is_none() {
                notice.tell("The map that was left unsaved is back on the Edit screen.");
            }
        }
        (recovery, editor)
    }

    fn keep(&mut self, map: &Map) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        if self.slot.is_none() {
            self.slot = Slot::paths(folder)
                .filter_map(Slot::take)
                .find(|slot| !storage::exists(&slot.path));
        }
        let slot = self
            .slot
            .as_ref()
            .with_context(|| format!("there is no room in {}", folder.display()))?;
        storage::write(&slot.path, &map.to_string())
    }
}

/// Brings the copy up to date after each stroke, and removes it once the map is saved or given up.
pub(super) fn keep_unsaved_map(
    editor: Res<Editor>,
    mut recovery: ResMut<Recovery>,
    mut notice: ResMut<Notice>,
) {
    let document = &editor.document;
    let wanted = document.is_modified().then(|| document.revision());
    if document.is_painting() || std::mem::replace(&mut recovery.kept, wanted) == wanted {
        return;
    }
    if wanted.is_some() {
        notice.report(
            recovery
                .keep(document.map())
                .context("cannot keep a recovery copy of this map"),
        );
    } else if let Some(slot) = recovery.slot.take() {
        // At worst the map is offered once more.
        let _ = storage::remove(&slot.path);
    }
}
