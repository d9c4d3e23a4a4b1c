//! Temporary files that do not outlast a kill for long.
//!
//! Each is locked while in use, and the system lets go when its owner dies. So one that can be
//! locked is a leftover, and the next process to work in that folder removes it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::NamedTempFile;

const PREFIX: &str = ".firemaze-partial-";
/// Where there are no locks, a file is taken for a leftover once it has not changed for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

/// A file that takes another's place once it is complete, and is otherwise removed.
pub(crate) struct Draft(NamedTempFile);

impl Draft {
    /// A draft that can replace `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let parent = path.parent().filter(|parent| !parent.is_empty());
        Self::new_in(parent.unwrap_or(Path::new(".")))
    }

    fn new_in(folder: &Path) -> io::Result<Self> {
        remove_leftovers(folder);
        loop {
            // Not `tempfile_in`, which would hide the finished file from other users.
            let file = tempfile::Builder::new()
                .prefix(PREFIX)
                .make_in(folder, |path| File::create_new(path))?;
            // It is still usable on a file system with no locks.
            let _ = file.as_file().lock();
            // Another process may have taken it for a leftover just before it was locked.
            if file.path().try_exists()? {
                return Ok(Self(file));
            }
        }
    }

    pub fn file(&self) -> &File {
        self.0.as_file()
    }

    /// Replaces `path` with it, all at once.
    pub fn commit(self, path: &Path) -> io::Result<()> {
        self.file().sync_data().or_else(|error| {
            if cannot_sync(&error) {
                Ok(())
            } else {
                Err(error)
            }
        })?;
        self.0
            .persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    }
}

/// Whether the file system does not offer syncing, as SMB shares on macOS do not. A full disk is another matter.
fn cannot_sync(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::NOTSUP | rustix::io::Errno::NOTTY) =
        rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    matches!(
        error.kind(),
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
    )
}

/// A temporary folder, which is removed when dropped.
pub(crate) struct ScratchFolder {
    path: PathBuf,
    /// Its lock shows that the folder is in use.
    _owner: Draft,
}

impl ScratchFolder {
    /// Among the system's temporary files.
    #[cfg(feature = "screens")]
    pub fn new() -> io::Result<Self> {
        Self::new_in(&std::env::temp_dir())
    }

    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let owner = Draft::new_in(parent)?;
        let path = folder_of(owner.0.path());
        fs::create_dir(&path)?;
        Ok(Self {
            path,
            _owner: owner,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes those that killed processes left behind.
    #[cfg(feature = "screens")]
    pub fn remove_leftovers() {
        remove_leftovers(&std::env::temp_dir());
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// The scratch folder that a draft stands guard for, if it has one.
fn folder_of(draft: &Path) -> PathBuf {
    draft.with_added_extension("d")
}

/// Failures are ignored: the files may be another user's, and they do no harm.
pub(super) fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    let abandoned = match file.try_lock() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => file
            .metadata()?
            .modified()?
            .elapsed()
            .is_ok_and(|age| age > ABANDONED_AFTER),
    };
    if abandoned {
        let _ = fs::remove_dir_all(folder_of(path));
        fs::remove_file(path)?;
    }
    Ok(())
}
