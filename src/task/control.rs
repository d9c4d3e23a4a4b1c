//! Steering a long job from outside.

use std::{
    fmt,
    num::NonZero,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::Cancel;
use crate::terminal::log_message;

/// The threads that a job may use, its progress, and a way to stop it. Clones share the last two.
#[derive(Clone)]
pub struct Control {
    /// How many threads work at once. Results never depend on it.
    pub threads: NonZero<usize>,
    /// How far the job has got.
    pub progress: Arc<Progress>,
    pub(crate) cancel: Cancel,
    /// Where the job's messages go.
    pub(crate) messages: Arc<dyn Fn(&str) + Send + Sync>,
}

/// The error of a job that was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

impl Default for Control {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            progress: Arc::default(),
            cancel: Cancel::default(),
            messages: Arc::new(|message| log_message(message)),
        }
    }
}

impl Control {
    /// Asks the job to stop soon. A batch keeps the trials that it has finished.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Fails once the job has been cancelled.
    pub fn check(&self) -> Result<(), Interrupted> {
        if self.cancel.is_cancelled() {
            Err(Interrupted)
        } else {
            Ok(())
        }
    }

    pub(crate) fn say(&self, message: &str) {
        (self.messages)(message);
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Control")
            .field("threads", &self.threads)
            .field("progress", &self.progress)
            .finish_non_exhaustive()
    }
}

/// The part of a job that is under way, and its steps.
#[derive(Debug, Default)]
pub struct Progress {
    label: Mutex<String>,
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// What the job is doing.
    pub fn label(&self) -> String {
        self.lock_label().clone()
    }

    /// The steps that are done.
    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    /// The steps that there are, or 0 if that is not known.
    pub fn total(&self) -> u64 {
        self.total.load(Ordering::Relaxed)
    }

    pub(crate) fn begin(&self, label: &str, done: u64, total: u64) {
        self.set_label(label);
        self.total.store(total, Ordering::Relaxed);
        self.done.store(done, Ordering::Relaxed);
    }

    pub(crate) fn set_label(&self, label: &str) {
        label.clone_into(&mut self.lock_label());
    }

    pub(crate) fn add(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }

    fn lock_label(&self) -> MutexGuard<'_, String> {
        self.label.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
