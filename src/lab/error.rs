//! What can go wrong with an experiment.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{DimError, Shard};
use crate::{
    sim::{Format, SetupError},
    strategy::{Mismatch, NameError},
    task::Interrupted,
    world::{LoadError, ProbabilityError, RecipeError, Size},
};

/// The result of anything in this module.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an experiment did not run, or did not finish.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// A batch or a report ended early for the reason in `source`, and kept its work.
    #[error(
        "stopped early; the results so far are in {}, and the same command{} resumes",
        folder.display(),
        if *was_fresh { " without --fresh" } else { "" }
    )]
    StoppedEarly {
        folder: PathBuf,
        was_fresh: bool,
        source: Box<Self>,
    },
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("a trial of {size} needs up to {} MB of memory, and {} MB can be spared", needed / 1_000_000, free / 1_000_000)]
    Memory { size: Size, needed: u64, free: u64 },
    #[error("not even a tiny maze fits the limits")]
    NothingFits,
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Merge(#[from] MergeError),
    #[error(transparent)]
    Tournament(#[from] TournamentError),
    #[error("{} does not end in .svg, .png or .gif", .0.display())]
    PictureFormat(PathBuf),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("{} is not valid", path.display())]
    InvalidToml {
        path: PathBuf,
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    #[error("{} has format {format}, from a newer firemaze; this one reads up to {}", path.display(), Format::CURRENT.number())]
    NewerFormat { path: PathBuf, format: u32 },
    #[error(
        "{} is not as firemaze wrote it (was it edited, sorted, or saved by a spreadsheet?): {}{cause}",
        path.display(),
        line.map_or(String::new(), |line| format!("line {line}: "))
    )]
    Damaged {
        path: PathBuf,
        line: Option<u64>,
        cause: String,
    },
    #[error("cannot write {}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
    /// A library failed to draw a figure, encode a file or run a thread.
    #[error(transparent)]
    Internal(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// The reason behind [`Self::StoppedEarly`], or else this error itself.
    pub fn reason(&self) -> &Self {
        match self {
            Self::StoppedEarly { source, .. } => source,
            other => other,
        }
    }

    /// As [`Self::reason`], by value.
    pub(super) fn into_reason(self) -> Self {
        match self {
            Self::StoppedEarly { source, .. } => *source,
            other => other,
        }
    }

    /// For a command that has no `--fresh`.
    pub(super) fn without_fresh_advice(mut self) -> Self {
        if let Self::Folder(FolderError::OtherSettings {
            fresh_would_help, ..
        }) = &mut self
        {
            *fresh_would_help = false;
        }
        self
    }

    /// For `map_err`.
    pub(super) fn unwritable<E: Into<io::Error>>(path: &Path) -> impl FnOnce(E) -> Self {
        move |source| Self::Unwritable {
            path: path.into(),
            source: source.into(),
        }
    }

    pub(super) fn damaged(path: &Path, line: Option<u64>, cause: impl ToString) -> Self {
        Self::Damaged {
            path: path.into(),
            line,
            cause: cause.to_string(),
        }
    }

    pub(super) fn internal(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Internal(error.into())
    }
}

/// Settings that make no batch.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SettingsError {
    #[error("{} is empty: it has no settings", .0.display())]
    Empty(PathBuf),
    #[error("{} sets `map` as well as layout, ends, dim, p, traps or mazes", .0.display())]
    MapAndRecipe(PathBuf),
    #[error(transparent)]
    Probability(#[from] ProbabilityError),
    #[error(transparent)]
    Dim(#[from] DimError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// It holds the option that needs a map.
    #[error("{0} applies to a map file, and no map is given")]
    MapRequired(&'static str),
    #[error("the bot timeout is {0}; it must be above 0 seconds")]
    BotTimeout(f64),
    #[error("that makes {count} {what}; a batch takes at most {limit} {what}")]
    TooMany {
        what: &'static str,
        count: u128,
        limit: u128,
    },
    #[error(
        "that makes {count} strategies; a batch plays at most {limit} strategies, and a tournament more"
    )]
    TooManyAtOnce { count: usize, limit: usize },
}

impl From<ProbabilityError> for Error {
    fn from(error: ProbabilityError) -> Self {
        Self::Settings(error.into())
    }
}

/// Why a results folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum FolderError {
    #[error("cannot write to the folder {}", folder.display())]
    Unwritable { folder: PathBuf, source: io::Error },
    #[error("another firemaze process is writing to {}", .0.display())]
    InUse(PathBuf),
    #[error("{} exists and is not from this run; choose another --out", .0.display())]
    ForeignFile(PathBuf),
    #[error(
        "{} holds a run with other settings: {difference}. Choose another --out{}",
        folder.display(),
        if *fresh_would_help { ", add --fresh to set that run aside, or extend it: counts may rise and lists may gain values" } else { "" }
    )]
    OtherSettings {
        folder: PathBuf,
        difference: String,
        fresh_would_help: bool,
    },
    #[error(
        "`{strategy}` has changed since its rows in {} were played: {change}. \
         Add --fresh to set those aside and start again, or choose another --out",
        folder.display()
    )]
    StrategyChanged {
        folder: PathBuf,
        strategy: String,
        change: String,
    },
    #[error("{} is not a folder", .0.display())]
    Missing(PathBuf),
    #[error("{} holds no results: it has no sweep.toml and no study", .0.display())]
    NoResults(PathBuf),
    #[error("{} holds no batch: it has no sweep.toml", .0.display())]
    NoBatch(PathBuf),
    #[error("{} holds no finished trial yet", .0.display())]
    NoTrials(PathBuf),
    #[error("--bot names `{given}`, but --strategy names `{strategy}`")]
    OtherBot { given: String, strategy: String },
    #[error("`{strategy}` has no rows there; the strategies are {}", known.join(", "))]
    NoStrategy {
        strategy: String,
        known: Vec<String>,
    },
}

/// Why some shards do not make a whole.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum MergeError {
    #[error("there is nothing to merge")]
    Nothing,
    #[error("{} does not match {}: {difference}", folders[1].display(), folders[0].display())]
    OtherSettings {
        folders: [PathBuf; 2],
        difference: String,
    },
    #[error("shard {shard} is repeated, in {} and {}", folders[0].display(), folders[1].display())]
    Repeated { shard: Shard, folders: [PathBuf; 2] },
    /// `first` holds up to 50 of them.
    #[error("missing {missing} of {count} shards: {}", first.iter().map(Shard::to_string).collect::<Vec<_>>().join(", "))]
    Missing {
        missing: usize,
        count: u32,
        first: Vec<Shard>,
    },
    #[error("shard {shard} in {} is unfinished, with {done} of {wanted} trials; run it again", folder.display())]
    Unfinished {
        shard: Shard,
        folder: PathBuf,
        done: u64,
        wanted: u64,
    },
    #[error(
        "between {} and {}, `{strategy}` {mismatch}. Play those shards again from the start, with one version of it",
        folders[0].display(),
        folders[1].display()
    )]
    StrategyChanged {
        strategy: String,
        folders: [PathBuf; 2],
        mismatch: Mismatch,
    },
}

/// Why a tournament cannot be held.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum TournamentError {
    #[error("cannot read the folder {}", folder.display())]
    Unreadable { folder: PathBuf, source: io::Error },
    #[error("{} holds no bots: it has no program, no source file, and no directory with a bot.py or a bot", .0.display())]
    NoBots(PathBuf),
    #[error("cannot confine the bots")]
    Sandbox(#[source] io::Error),
    #[error("`{0}` is not a command with {{}} where each bot's file goes, as in 'node {{}}'")]
    Template(String),
    #[error(
        "the shards of a tournament must share a seed; give --seed, and keep it from the bots' authors"
    )]
    ShardWithoutSeed,
    #[error("{} holds no finished tournament; run it again", .0.display())]
    Unfinished(PathBuf),
}
