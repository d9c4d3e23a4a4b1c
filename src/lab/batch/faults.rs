//! The faults of a run, with those that are alike counted as one.

use std::{cell::LazyCell, path::Path};

use super::{Codes, Log, Place, Record, Sweep};
use crate::{lab::Control, world::Tick};

/// For each strategy.
const MAX_KINDS: usize = 5;

pub(super) struct Faults<'a> {
    sweep: &'a Sweep,
    folder: &'a Path,
    control: &'a Control,
    /// For each strategy.
    seen: Vec<Seen>,
}

#[derive(Clone, Default)]
struct Seen {
    kinds: Vec<Kind>,
    /// The number of faults of further kinds.
    others: u64,
}

#[derive(Clone)]
struct Kind {
    key: String,
    count: u64,
    /// Of the first.
    cause: String,
    place: Place,
    tick: Tick,
}

impl<'a> Faults<'a> {
    pub fn new(sweep: &'a Sweep, folder: &'a Path, control: &'a Control) -> Self {
        Self {
            sweep,
            folder,
            control,
            seen: vec![Seen::default(); sweep.strategies.len()],
        }
    }

    pub fn note(&mut self, record: &Record) {
        for (column, entry) in record.entries.iter().enumerate() {
            let Some((entry, cause)) = entry
                .as_ref()
                .and_then(|entry| Some((entry, entry.fault.as_ref()?)))
            else {
                continue;
            };
            let seen = &mut self.seen[column];
            if seen.kinds.is_empty() {
                let name = &self.sweep.strategies[column];
                let log = Log::path(self.folder, name);
                (self.control).say(&format!("`{name}` has had a fault. See {}", log.display()));
            }
            let key = key(cause);
            if let Some(kind) = seen.kinds.iter_mut().find(|kind| kind.key == key) {
                kind.count += 1;
            } else if seen.kinds.len() < MAX_KINDS {
                seen.kinds.push(Kind {
                    key,
                    count: 1,
                    cause: cause.clone(),
                    place: record.place,
                    tick: entry.steps,
                });
            } else {
                seen.others += 1;
            }
        }
    }

    pub fn report(&self) {
        let codes = LazyCell::new(|| Codes::new(self.sweep));
        for (name, seen) in self.sweep.strategies.iter().zip(&self.seen) {
            for kind in &seen.kinds {
                let (trials, which) = match kind.count {
                    1 => ("1 trial".into(), "it"),
                    count => (format!("{count} trials"), "the first"),
                };
                let command =
                    self.sweep
                        .watch_command(self.folder, &codes.of(kind.place), name, kind.tick);
                self.control.say(&format!(
                    "error in {trials}: `{name}` {}\n  To see {which}: {command}",
                    kind.cause
                ));
            }
            if seen.others > 0 {
                let others = seen.others;
                (self.control).say(&format!("error in {others} more: see the log of `{name}`"));
            }
        }
    }
}

/// What alike faults share: their words, less numbers and quotations. For a crash, also those of its last line.
fn key(cause: &str) -> String {
    let first = cause.lines().next();
    let last = cause.lines().last().filter(|_| cause.starts_with("ended"));
    let unquoted = (first.into_iter().chain(last)).flat_map(|line| line.split(['"', '\'']).next());
    let letters = unquoted.flat_map(str::chars);
    letters.filter(|letter| letter.is_alphabetic()).collect()
}
