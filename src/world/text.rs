//! Text files as people save them.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{BlockedEnd, Cell};

const MAX_FILE_MIB: u64 = 256;

/// Why a file could not be loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadError {
    #[error("cannot read {}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is larger than the limit of {MAX_FILE_MIB} MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("{} is not a usable map", path.display())]
    Map { path: PathBuf, source: ParseError },
    #[error("{} is not a usable picture", path.display())]
    Picture {
        path: PathBuf,
        source: png::DecodingError,
    },
    #[error("{} is not a usable NumPy array", path.display())]
    Array { path: PathBuf, source: io::Error },
    /// The `cell` that `option` gives cannot be an end of the map.
    #[error("{option} {cell} {cause}")]
    InvalidEnd {
        option: &'static str,
        cell: Cell,
        cause: String,
    },
    /// `advice` says how to mend the file, or which legend to give.
    #[error("{blocked}. {advice}")]
    BlockedEnd { blocked: BlockedEnd, advice: String },
    #[error("{} is not a usable scenario", path.display())]
    Scenario { path: PathBuf, source: ParseError },
}

/// Reads a file of UTF-8, or of whatever its byte-order mark says.
pub(crate) fn read_text(path: &Path) -> Result<String, LoadError> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|source| LoadError::Unreadable {
            path: path.into(),
            source,
        })?;
    if bytes.len() as u64 > MAX_FILE_MIB << 20 {
        return Err(LoadError::TooLarge(path.into()));
    }
    Ok(bytes)
}

/// What is wrong with a map or scenario, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub const FIRST: Self = Self {
        number: 1,
        text: "",
    };

    /// The lines of `text` that are not blank, whichever way they end.
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> + Clone {
        Self::all_with_blank(text).filter(|line| !line.text.trim().is_empty())
    }

    /// As [`Self::all`], with the blank lines.
    pub fn all_with_blank(text: &'a str) -> impl Iterator<Item = Self> + Clone {
        (1..)
            .zip(
                text.trim_start_matches('\u{feff}')
                    .lines()
                    .flat_map(|line| line.trim_end_matches('\r').split('\r')),
            )
            .map(|(number, text)| Self { number, text })
    }

    /// The number of white space characters that it starts with.
    pub fn indentation(self) -> usize {
        self.text
            .chars()
            .take_while(|mark| mark.is_whitespace())
            .count()
    }

    /// The characters that are not white space, with their columns.
    pub fn marks(self) -> impl Iterator<Item = (usize, char)> {
        (1..)
            .zip(self.text.chars())
            .filter(|(_, mark)| !mark.is_whitespace())
    }

    /// The column of `part`, which is a slice of this line.
    pub fn column_of(self, part: &str) -> usize {
        self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()]
            .chars()
            .count()
            + 1
    }

    pub fn error(self, column: usize, cause: impl Into<String>) -> ParseError {
        ParseError {
            line: self.number,
            column,
            cause: cause.into(),
        }
    }
}
