//! Reading and writing whole files.

use std::{fs::File, io::Write, path::Path};

use serde::{Serialize, de::DeserializeOwned};

use super::temporary::Draft;
use crate::{
    lab::{Error, Result},
    sim::Format,
    world::read_text,
};

/// Replaces `path` all at once, or leaves it as it was.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, |mut file| file.write_all(bytes))
}

/// As [`write_atomically`], a row at a time.
pub(super) fn write_csv(path: &Path, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
    write_prefixed_csv(path, b"", rows)
}

/// As [`write_csv`], after the `prefix` from [`get_csv_prefix`].
pub(super) fn write_prefixed_csv(
    path: &Path,
    prefix: &[u8],
    rows: impl IntoIterator<Item = impl Serialize>,
) -> Result<()> {
    replace(path, |mut file| {
        file.write_all(prefix).and_then(|()| write_rows(file, rows))
    })
}

/// What a CSV file that holds `texts` starts with.
///
/// Excel reads UTF-8 only after a byte-order mark. ASCII gets none, since Python's `csv` takes it for part of the header.
pub(super) fn get_csv_prefix(texts: impl IntoIterator<Item = impl AsRef<str>>) -> &'static [u8] {
    let is_ascii = texts.into_iter().all(|text| text.as_ref().is_ascii());
    if is_ascii { b"" } else { "\u{feff}".as_bytes() }
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> std::io::Result<()>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let draft = Draft::beside(path)?;
        fill(draft.file())?;
        draft.commit(path)
    };
    write().map_err(Error::unwritable(path))
}

pub(super) fn to_csv(rows: impl IntoIterator<Item = impl Serialize>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_rows(&mut bytes, rows).map_err(Error::internal)?;
    Ok(bytes)
}

fn write_rows(
    out: impl Write,
    rows: impl IntoIterator<Item = impl Serialize>,
) -> std::io::Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(1 << 16)
        .from_writer(out);
    for row in rows {
        writer.serialize(row)?;
    }
    writer.flush()
}

pub(super) fn write_toml(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(
        path,
        toml::to_string(value).map_err(Error::internal)?.as_bytes(),
    )
}

pub(super) fn read_csv<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = read_text(path)?;
    // No field of these files spans lines, and one that does may have swallowed rows.
    let unclosed = text
        .lines()
        .position(|line| line.matches('"').count() % 2 == 1);
    if let Some(index) = unclosed {
        return Err(Error::damaged(path, Some(index as u64 + 1), UNCLOSED_QUOTE));
    }
    let rows = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
        .into_deserialize();
    let rows: Vec<T> = rows
        .collect::<Result<_, _>>()
        .map_err(|error| Error::damaged(path, None, error))?;
    if rows.is_empty() {
        Err(Error::damaged(path, None, "it has no rows"))
    } else {
        Ok(rows)
    }
}

pub(super) const UNCLOSED_QUOTE: &str = "a quotation mark is not closed";

/// Reads a settings file, checking its version before anything else.
pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }

    let text = read_text(path)?;
    let invalid = |error: toml::de::Error| Error::InvalidToml {
        path: path.into(),
        source: error.into(),
    };
    let newest = Format::CURRENT.number();
    let format = toml::from_str::<Versioned>(&text)
        .map_err(invalid)?
        .format
        .unwrap_or(newest);
    if format > newest {
        return Err(Error::NewerFormat {
            path: path.into(),
            format,
        });
    }
    toml::from_str(&text).map_err(invalid)
}
