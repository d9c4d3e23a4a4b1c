//! What shows that a strategy is the one that played some stored rows.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use super::bot::{BotFiles, is_source};

const MAX_TOTAL_BYTES: u64 = 4 << 30;
/// The checksum of a larger file is reused while its length and modification time stay, since many bots may share it.
const MIN_CACHED_BYTES: u64 = 1 << 20;

/// The checksum of each of some files, by its path from the bot's directory.
type Checksums = BTreeMap<String, u32>;

/// The CRC-32 of the first `length` bytes of the file at `path`.
fn compute_checksum(path: &Path, length: u64) -> io::Result<u32> {
    static CACHE: Mutex<BTreeMap<(PathBuf, u64, SystemTime), u32>> = Mutex::new(BTreeMap::new());

    let file = File::open(path)?;
    let key = (path.to_owned(), length, file.metadata()?.modified()?);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&checksum) = cache.get(&key) {
        return Ok(checksum);
    }
    let mut reader = BufReader::with_capacity(1 << 16, file.take(length));
    let mut hasher = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let chunk_length = chunk.len();
        reader.consume(chunk_length);
    }
    let checksum = hasher.finalize();
    if length >= MIN_CACHED_BYTES {
        cache.insert(key, checksum);
    }
    Ok(checksum)
}

fn get_length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// The checksum of the file at `path`, unless it is unreadable or empty.
///
/// An empty file counts as absent, since a shell has just emptied any file to which it redirects firemaze's output.
pub(super) fn hash_file(path: &Path) -> Option<u32> {
    let length = get_length(path);
    compute_checksum(path, length).ok().filter(|_| length > 0)
}

/// Why stored rows cannot be joined with new ones of a strategy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// Its code, its data or its command differs.
    #[error("has changed: {0}")]
    Changed(String),
    /// The fingerprints cannot show that it would play the same.
    #[error("may have changed: {0}")]
    Unverifiable(String),
}

/// Each kind of strategy fills in its own fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fingerprint {
    /// Of a built-in strategy.
    version: Option<u32>,
    /// The checksum of the program that a Rust strategy is compiled into.
    program: Option<u32>,
    /// What the author of a Rust strategy says about its run-time parameters.
    parameters: Option<String>,
    /// Of a bot.
    command: Option<Vec<String>>,
    /// A bot's time for a reply, in seconds. Format 2 fingerprints, which cover fewer files, have none.
    timeout: Option<f64>,
    /// Why this fingerprint does not cover all that the strategy depends on.
    omission: Option<String>,
    /// The files that the bot overwrites before its first trial ends. They are not compared.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    scratch: BTreeSet<String>,
    /// The length and checksum, when last seen, of each file that the bot has created or appended to. It may grow further.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    logs: BTreeMap<String, (u64, u32)>,
    /// The files that the bot names. One that appears or disappears is a change.
    #[serde(alias = "code", skip_serializing_if = "BTreeMap::is_empty")]
    named: Checksums,
    /// The other files beside the bot. These may come and go, as they do when another bot is added.
    #[serde(alias = "data", skip_serializing_if = "BTreeMap::is_empty")]
    nearby: Checksums,
    /// The path and the length of each file that is not code, for [`Self::record_outputs`].
    #[serde(skip)]
    data_files: BTreeMap<String, (PathBuf, u64)>,
}

impl Fingerprint {
    /// Of a built-in strategy.
    pub fn of_version(version: u32) -> Self {
        Self {
            version: Some(version),
            ..Self::default()
        }
    }

    /// Of a Rust strategy. `parameters` is `None` if it has some that are not described.
    pub(super) fn from_this_program(parameters: Option<&str>) -> Self {
        static PROGRAM: LazyLock<Option<u32>> =
            LazyLock::new(|| hash_file(&std::env::current_exe().ok()?));
        let omission = match (*PROGRAM, parameters) {
            (None, _) => Some("the program that it is compiled into cannot be read"),
            (_, None) => Some(
                "its constructor captures values; describe them with `Entrant::with_parameters`",
            ),
            _ => None,
        };
        Self {
            program: *PROGRAM,
            parameters: parameters.map(String::from),
            omission: omission.map(String::from),
            ..Self::default()
        }
    }

    /// Of a bot. The files at or under `excluded` count only if it names them.
    pub(super) fn from_bot(
        command: &[String],
        timeout: Duration,
        excluded: &BTreeSet<PathBuf>,
    ) -> Self {
        let mut fingerprint = Self {
            command: Some(command.into()),
            timeout: Some(timeout.as_secs_f64()),
            ..Self::default()
        };
        let mut files = BotFiles::find(command);
        let nearby = files.list_nearby(excluded);
        let paths = || files.named.iter().chain(&nearby);
        let is_too_large = paths().map(|path| get_length(path)).sum::<u64>() > MAX_TOTAL_BYTES;
        if let Some(directory) = files
            .oversized
            .as_ref()
            .or(is_too_large.then_some(&files.directory))
        {
            fingerprint.omission = Some(format!(
                "{} holds too much to compare; give the bot a directory of its own",
                directory.display()
            ));
            return fingerprint;
        }
        for path in paths() {
            // With one kind of slash, so that shards from different systems compare.
            let relative = path.strip_prefix(&files.directory).unwrap_or(path);
            let name = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            if !files.code.contains(path) {
                fingerprint
                    .data_files
                    .insert(name.clone(), (path.clone(), get_length(path)));
            }
            // A new script beside the bot's own may be a late bot that only shares the name of a standard module.
            let is_sibling = is_source(path) && path.parent() == Some(&files.directory);
            let checksums = match files.named.contains(path) && !is_sibling {
                true => &mut fingerprint.named,
                false => &mut fingerprint.nearby,
            };
            checksums.extend(hash_file(path).map(|checksum| (name, checksum)));
        }
        fingerprint
    }

    /// Fails unless `self` and `other` show one strategy.
    pub fn check_same(&self, other: &Self) -> Result<(), Mismatch> {
        let changed = |cause: &str| Err(Mismatch::Changed(cause.into()));
        let unverifiable = |cause: &str| Err(Mismatch::Unverifiable(cause.into()));
        if let Some((own, other)) = self
            .version
            .zip(other.version)
            .filter(|(own, other)| own != other)
        {
            changed(&format!(
                "versions {own} and {other} of it play differently"
            ))
        } else if let Some(omission) = self.omission.as_ref().or(other.omission.as_ref()) {
            unverifiable(omission)
        } else if self.program != other.program {
            changed("the program that it is compiled into differs")
        } else if self.parameters != other.parameters {
            changed("its parameters differ")
        } else if self.command != other.command {
            changed("its command differs")
        } else if self.timeout.is_some() != other.timeout.is_some() {
            unverifiable("an earlier firemaze recorded too few of its files")
        } else if self.timeout != other.timeout {
            unverifiable("--bot-timeout differs")
        } else if let Some(name) = self
            .find_changed_file(other)
            .or_else(|| other.find_changed_file(self))
        {
            changed(&format!("the file {name} differs"))
        } else {
            Ok(())
        }
    }

    fn get_checksum(&self, name: &str) -> Option<u32> {
        self.named.get(name).or(self.nearby.get(name)).copied()
    }

    /// Whether the file `name` starts with `length` bytes that have this `checksum`. A stored fingerprint knows only whole files.
    fn has_prefix(&self, name: &str, (length, checksum): (u64, u32)) -> bool {
        let prefix_checksum = match self.data_files.get(name) {
            Some((path, _)) => compute_checksum(path, length).ok(),
            None => self.get_checksum(name),
        };
        prefix_checksum == Some(checksum)
    }

    /// One of its files that differs in `other`, or one of its named files that `other` lacks.
    fn find_changed_file(&self, other: &Self) -> Option<&String> {
        let is_changed = |&name: &&String| match (self.logs.get(name), other.get_checksum(name)) {
            _ if self.scratch.contains(name)
                || other.scratch.contains(name)
                || other.logs.contains_key(name) =>
            {
                false
            }
            (Some(&log), checksum) => checksum.is_some() && !other.has_prefix(name, log),
            (None, None) => self.named.contains_key(name),
            (None, checksum) => checksum != self.get_checksum(name),
        };
        (self
            .named
            .keys()
            .chain(self.nearby.keys())
            .chain(self.logs.keys()))
        .find(is_changed)
    }

    /// Records the data files that the bot has written between this measurement and `current`.
    ///
    /// A file that was overwritten is its scratch file only if `is_first_trial`. Later, the user may have replaced it.
    pub fn record_outputs(&mut self, current: &Self, is_first_trial: bool) {
        for (name, &(_, length)) in &current.data_files {
            let earlier_length = self.data_files.get(name).map_or(0, |&(_, length)| length);
            let (earlier, now) = (self.get_checksum(name), current.get_checksum(name));
            let is_appended =
                earlier.is_none_or(|checksum| current.has_prefix(name, (earlier_length, checksum)));
            match now {
                _ if now == earlier => {}
                Some(checksum) if is_appended => {
                    _ = self.logs.insert(name.clone(), (length, checksum))
                }
                _ if is_first_trial => _ = self.scratch.insert(name.clone()),
                _ => {}
            }
        }
    }

    /// Takes the outputs from an `earlier` run, if that was of the same bot.
    pub fn inherit_outputs(&mut self, earlier: &Self) {
        if earlier.check_same(self).is_ok() {
            self.scratch.extend(earlier.scratch.clone());
            self.logs.extend(earlier.logs.clone());
        }
    }
}
