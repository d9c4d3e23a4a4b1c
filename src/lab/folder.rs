//! Taking a folder for results without ever losing what it holds.
//!
//! Batches, studies and the report all do it one way: lock the folder, [`Claim::take`] it, which
//! only checks, and [`Claim::clear`] it when there is something to write.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Error, FolderError, Result, temporary::remove_leftovers};
use crate::strategy::RESULTS_MARKER;

const EARLIER: &str = "earlier";

/// A folder under `results` that only these settings have, so that repeating a command resumes it.
pub(crate) fn default_folder(kind: &str, settings: &impl Serialize) -> PathBuf {
    let fingerprint = crc32fast::hash(&serde_json::to_vec(settings).unwrap_or_default());
    Path::new("results").join(format!("{kind}-{fingerprint:08x}"))
}

/// Keeps other processes out until dropped. The system lets go if this one is killed.
pub(crate) struct FileLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FileLock {
    /// Locks the file at `path`, which is made if need be, unless another process has.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        // Windows cannot lock a file that is open only for appending.
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Shared file systems that have no locks say so in many ways, and their users still need results.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(Self(file))),
        }
    }
}

/// A results folder that no other process is writing to.
pub(super) struct LockedFolder<'a> {
    path: &'a Path,
    _lock: FileLock,
}

impl<'a> LockedFolder<'a> {
    /// The folder is made if need be.
    pub fn take(path: &'a Path) -> Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| FileLock::try_take(&path.join(RESULTS_MARKER)))
            .map_err(|source| FolderError::Unwritable {
                folder: path.into(),
                source,
            })?
            .ok_or_else(|| FolderError::InUse(path.into()))?;
        remove_leftovers(path);
        Ok(Self { path, _lock: lock })
    }
}

/// Whose settings a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Held {
    Nothing,
    Same,
    /// Those of a run whose trials are all among this one's.
    Part,
    /// Those of an extension that is being undone. Its rows that this run also has are kept.
    Overlapping,
    /// Those of another run, which may be set aside.
    Replaceable,
}

/// Something that writes a settings file and results into a folder.
pub(super) trait Experiment {
    fn settings_file(&self) -> String;

    /// The names of its results, in the order in which they are set aside.
    fn outputs(&self) -> Vec<String>;

    /// Files that results need beside them, and that are copied when those are set aside.
    fn companions(&self) -> &[&str] {
        &[]
    }

    /// Reads the settings file, which exists. It fails if going on would lose anything.
    fn compare(&mut self, folder: &Path) -> Result<Held>;

    /// Fails if somebody else's file has the name of a companion.
    fn check_companions(&self, _folder: &Path, _held: Held) -> Result<()> {
        Ok(())
    }

    /// Writes the settings file.
    fn record(&self, folder: &Path) -> Result<()>;
}

/// The right of one experiment to write in a folder.
pub(super) struct Claim<'a, E> {
    pub folder: &'a Path,
    pub experiment: E,
    pub held: Held,
}

impl<'a, E: Experiment> Claim<'a, E> {
    /// Checks that writing would lose nothing, and writes nothing yet.
    pub fn take(folder: &'a LockedFolder, mut experiment: E) -> Result<Self> {
        let folder = folder.path;
        let held = if folder.join(experiment.settings_file()).exists() {
            experiment.compare(folder)?
        } else {
            ensure_unused(folder, experiment.outputs())?;
            Held::Nothing
        };
        experiment.check_companions(folder, held)?;
        Ok(Self {
            folder,
            experiment,
            held,
        })
    }

    /// Sets aside any results and records the settings. Returns where the results went.
    pub fn clear(&self) -> Result<Option<PathBuf>> {
        let has_results = ensure_unused(self.folder, self.experiment.outputs()).is_err();
        let earlier = (has_results || self.held == Held::Replaceable)
            .then(|| self.set_aside())
            .transpose()?;
        if self.held != Held::Same {
            self.experiment.record(self.folder)?;
        }
        Ok(earlier)
    }

    /// Makes the next `earlier/N`, copies the settings there, and then moves the results there.
    fn set_aside(&self) -> Result<PathBuf> {
        let mut names = (1..).map(|number: u64| self.folder.join(EARLIER).join(number.to_string()));
        let earlier = names.find(|path| !path.exists()).unwrap_or_default();
        let exists = |name: &&str| self.folder.join(name).exists();
        let keep = || -> io::Result<()> {
            fs::create_dir_all(&earlier)?;
            let settings = self.experiment.settings_file();
            for name in self
                .experiment
                .companions()
                .iter()
                .copied()
                .chain([&*settings])
                .filter(exists)
            {
                fs::copy(self.folder.join(name), earlier.join(name))?;
            }
            for name in self
                .experiment
                .outputs()
                .iter()
                .map(String::as_str)
                .filter(exists)
            {
                fs::rename(self.folder.join(name), earlier.join(name))?;
            }
            Ok(())
        };
        keep().map_err(Error::unwritable(&earlier))?;
        Ok(earlier)
    }
}

/// Refuses a folder that has any of these `names` in it.
pub(super) fn ensure_unused(
    folder: &Path,
    names: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    match names
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
    {
        Some(path) => Err(FolderError::ForeignFile(path).into()),
        None => Ok(()),
    }
}

/// The first setting that differs between the two, in words.
pub(super) fn first_difference(
    stored: &impl Serialize,
    wanted: &impl Serialize,
) -> Result<Option<String>> {
    let stored = toml::Table::try_from(stored).map_err(Error::internal)?;
    let wanted = toml::Table::try_from(wanted).map_err(Error::internal)?;
    let show = |value: Option<&toml::Value>| value.map_or("not set".into(), toml::Value::to_string);
    let key = stored
        .keys()
        .chain(wanted.keys())
        .find(|&key| stored.get(key) != wanted.get(key));
    Ok(key.map(|key| {
        format!(
            "`{key}` is {} there and {} here",
            show(stored.get(key)),
            show(wanted.get(key))
        )
    }))
}
