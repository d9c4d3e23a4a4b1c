//! What a bot printed to standard error in one trial.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::world::Tick;

/// Of more than this in one trial, the end is kept.
const MAX_BYTES: usize = 256 << 10;

/// The log of the trial in progress. The bot writes it, and whoever runs the trial reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedLog(Arc<Mutex<BotLog>>);

#[derive(Debug, Default)]
pub(crate) struct BotLog {
    /// The latest that it printed.
    bytes: VecDeque<u8>,
    /// How many bytes came before those.
    dropped: usize,
    /// Each tick at which it printed, with the number of bytes before that.
    starts: Vec<(Tick, usize)>,
}

impl SharedLog {
    pub fn lock(&self) -> MutexGuard<'_, BotLog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Leaves it empty.
    pub fn take(&self) -> BotLog {
        std::mem::take(&mut self.lock())
    }
}

impl BotLog {
    pub(super) fn add(&mut self, tick: Tick, bytes: &[u8]) {
        if self.starts.last().is_none_or(|&(last, _)| last != tick) {
            self.starts.push((tick, self.length()));
        }
        self.bytes.extend(bytes);
        let excess = self.bytes.len().saturating_sub(MAX_BYTES);
        self.bytes.drain(..excess);
        self.dropped += excess;
    }

    /// The number of bytes that it has printed, kept or not.
    pub(super) fn length(&self) -> usize {
        self.dropped + self.bytes.len()
    }

    /// All that is kept.
    pub fn text(&self) -> String {
        let kept = self.between(0, self.length());
        match self.dropped {
            0 => kept,
            dropped => format!("({dropped} bytes left out)\n{kept}"),
        }
    }

    /// The last `count` bytes.
    pub(super) fn tail(&self, count: usize) -> String {
        self.between(self.length().saturating_sub(count), self.length())
    }

    /// The latest tick up to `tick` at which it printed, and what it printed then.
    #[cfg(feature = "screens")]
    pub fn latest(&self, tick: Tick) -> Option<(Tick, String)> {
        let next = self.starts.partition_point(|&(other, _)| other <= tick);
        let (printed_at, start) = self.starts[next.checked_sub(1)?];
        let end = self.starts.get(next).map_or(self.length(), |&(_, end)| end);
        Some((printed_at, self.between(start, end)))
    }

    fn between(&self, start: usize, end: usize) -> String {
        let kept = start.saturating_sub(self.dropped)..end.saturating_sub(self.dropped);
        let bytes: Vec<u8> = self.bytes.range(kept).copied().collect();
        String::from_utf8_lossy_owned(bytes)
    }
}
