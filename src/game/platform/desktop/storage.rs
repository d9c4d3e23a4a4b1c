//! Small texts that outlast the window, as files in the system's data folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{lab::write_atomically, world::read_text};

pub(in crate::game) type Lock = crate::lab::FileLock;

/// Whether a write for each move would go unnoticed.
pub const IS_QUICK: bool = false;

pub fn folder() -> Option<PathBuf> {
    let usual = || {
        Some(
            directories::ProjectDirs::from("", "", "firemaze")?
                .data_dir()
                .to_owned(),
        )
    };
    std::env::var_os("FIREMAZE_DATA_DIR")
        .map(PathBuf::from)
        .or_else(usual)
}

pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(path.exists().then(|| read_text(path)).transpose()?)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(write_atomically(path, text.as_bytes())?)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    Ok(fs::rename(from, to)?)
}

pub fn remove(path: &Path) -> Result<()> {
    Ok(fs::remove_file(path)?)
}

/// Keeps other windows from `path`, unless one has it already.
pub(in crate::game) fn try_lock(path: &Path) -> Option<Lock> {
    fs::create_dir_all(path.parent()?).ok()?;
    Lock::try_take(&path.with_extension("lock")).ok()?
}
