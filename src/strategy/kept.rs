//! Work that is done once, and charged to every trial that uses it.

use std::time::Duration;

/// A value that outlasts a trial, with the time that it took to make.
#[derive(Debug)]
pub(super) struct Kept<T> {
    made: Option<(T, Duration)>,
    is_in_use: bool,
}

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self {
            made: None,
            is_in_use: false,
        }
    }
}

impl<T> Kept<T> {
    pub fn begin_trial(&mut self) {
        self.is_in_use = false;
    }

    /// Whether the present trial has asked for it.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// If an earlier trial made it, that time is added to `reused` once in this one.
    pub fn get_or_make(&mut self, reused: &mut Duration, make: impl FnOnce() -> T) -> &mut T {
        let was_in_use = std::mem::replace(&mut self.is_in_use, true);
        if !was_in_use && let Some((_, time)) = &self.made {
            *reused += *time;
        }
        let (value, _) = self.made.get_or_insert_with(|| {
            let started = quanta::Instant::now();
            let value = make();
            (value, started.elapsed())
        });
        value
    }
}
