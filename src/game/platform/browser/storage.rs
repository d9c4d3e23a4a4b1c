//! Small texts that outlast the page, in the browser's local storage.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::host;

const REFUSED: &str = "this browser's storage is blocked or full";

/// Tabs share what is stored.
pub(in crate::game) struct Lock;

/// Whether a write for each move would go unnoticed.
pub const IS_QUICK: bool = true;

pub fn folder() -> Option<PathBuf> {
    Some("firemaze".into())
}

pub fn read(path: &Path) -> Result<Option<String>> {
    host::read_stored(&path.to_string_lossy()).map_err(|_| anyhow!(REFUSED))
}

pub fn exists(path: &Path) -> bool {
    read(path).is_ok_and(|text| text.is_some())
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    set(path, Some(text))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    set(to, read(from)?.as_deref())?;
    remove(from)
}

pub fn remove(path: &Path) -> Result<()> {
    set(path, None)
}

pub(in crate::game) fn try_lock(_: &Path) -> Option<Lock> {
    Some(Lock)
}

fn set(path: &Path, text: Option<&str>) -> Result<()> {
    host::write_stored(&path.to_string_lossy(), text).map_err(|_| anyhow!(REFUSED))
}
