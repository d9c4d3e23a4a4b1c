//! `logs/NAME.log`: what a strategy printed, and its faults, under the code of each trial.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use super::{Codes, Record, Sweep, file_name::file_name};
use crate::lab::{Error, Result, files::write_atomically};

pub(super) const LOGS: &str = "logs";
/// Up to here a log takes everything.
const MAX_PRINTED: u64 = 1 << 20;
/// Up to here it takes faults, so that chatter cannot crowd them out.
const MAX_LENGTH: u64 = 2 << 20;
const ONLY_FAULTS: &str = "== The log is nearly full. Only faults follow.\n";
const FULL: &str = "== The log is full.\n";

/// One strategy's log, open for more.
pub(super) struct Log {
    path: PathBuf,
    file: File,
    length: u64,
    has_room_for_printed: bool,
    has_room_for_faults: bool,
}

impl Log {
    /// Of the strategy `name`, in the results folder `results`.
    pub fn path(results: &Path, name: &str) -> PathBuf {
        results.join(LOGS).join(file_name(name) + ".log")
    }

    pub fn open(results: &Path, name: &str) -> Result<Self> {
        let path = Self::path(results, name);
        let open = || -> io::Result<Self> {
            fs::create_dir_all(results.join(LOGS))?;
            // Not for reading too, since a sandbox on Windows must be able to deny all readers.
            let file = File::options().create(true).append(true).open(&path)?;
            let mut log = Self {
                path: path.clone(),
                length: fs::metadata(&path)?.len(),
                file,
                has_room_for_printed: true,
                has_room_for_faults: true,
            };
            for line in BufReader::new(File::open(&path)?).split(b'\n') {
                let line = line?;
                log.has_room_for_printed &= line != ONLY_FAULTS.trim_end().as_bytes();
                log.has_room_for_faults &= line != FULL.trim_end().as_bytes();
            }
            Ok(log)
        };
        open().map_err(Error::unwritable(&path))
    }

    /// Moves a log, if there is one, from one results folder to another.
    pub fn set_aside(results: &Path, earlier: &Path, name: &str) -> Result<()> {
        let path = Self::path(results, name);
        if !path.exists() {
            return Ok(());
        }
        fs::create_dir_all(earlier.join(LOGS))
            .and_then(|()| fs::rename(&path, Self::path(earlier, name)))
            .map_err(Error::unwritable(earlier))
    }

    /// Makes the log in `results` hold the logs in `parts`, as far as they fit.
    pub fn join<'a>(
        parts: impl Iterator<Item = &'a Path>,
        results: &Path,
        name: &str,
    ) -> Result<()> {
        let texts: Vec<_> = parts
            .flat_map(|part| fs::read(Self::path(part, name)))
            .collect();
        if texts.is_empty() {
            return Ok(());
        }
        let share = MAX_LENGTH as usize / texts.len();
        let mut joined = Vec::new();
        for text in &texts {
            joined.extend(&text[..text.len().min(share - 1)]);
            if text.len() >= share {
                joined.push(b'\n');
            }
        }
        fs::create_dir_all(results.join(LOGS)).map_err(Error::unwritable(results))?;
        write_atomically(&Self::path(results, name), &joined)
    }

    /// Adds what the strategy in `column` printed in a trial, and its fault.
    pub fn add_trial(
        &mut self,
        sweep: &Sweep,
        codes: &Codes,
        record: &Record,
        column: usize,
    ) -> Result<()> {
        let Some(entry) = &record.entries[column] else {
            return Ok(());
        };
        let has_printed = self.has_room_for_printed && !entry.printed.is_empty();
        if !has_printed && entry.fault.is_none() {
            return Ok(());
        }
        let heading = format!(
            "{} ({}): {} at step {}",
            codes.of(record.place),
            sweep.describe(record.place),
            entry.outcome,
            entry.steps
        );
        self.add(&heading, &entry.printed, entry.fault.as_deref())
    }

    /// After its first line, `fault` may repeat the end of `printed`.
    pub fn add(&mut self, heading: &str, printed: &str, fault: Option<&str>) -> Result<()> {
        if self.has_room_for_printed && !printed.is_empty() {
            let cause = fault.and_then(|fault| fault.lines().next());
            let cause = cause.map_or(String::new(), |cause| format!("fault: {cause}\n"));
            let text = format!("== {heading}\n{}\n{cause}", printed.trim_end());
            if self.length + text.len() as u64 <= MAX_PRINTED {
                return self.write(&text);
            }
            self.has_room_for_printed = false;
            self.write(ONLY_FAULTS)?;
        }
        let Some(fault) = fault.filter(|_| self.has_room_for_faults) else {
            return Ok(());
        };
        let text = format!("== {heading}\nfault: {fault}\n");
        self.has_room_for_faults = self.length + (text.len() + FULL.len()) as u64 <= MAX_LENGTH;
        self.write(if self.has_room_for_faults {
            &text
        } else {
            FULL
        })
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.length += text.len() as u64;
        (self.file.write_all(text.as_bytes())).map_err(Error::unwritable(&self.path))
    }
}
