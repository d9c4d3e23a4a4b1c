//! The threads of a vector environment.

use std::{
    num::NonZero,
    process,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, available_parallelism},
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::error::Error;

/// A few times what it takes to wake a thread.
const PATIENCE: Duration = Duration::from_micros(200);

/// The calling thread, and helpers that start when there is first work for them.
pub(super) struct Workers {
    threads: usize,
    helpers: Option<Helpers>,
}

struct Helpers {
    pool: ThreadPool,
    /// A forked process inherits the pool without its threads.
    process: u32,
}

impl Workers {
    /// With a thread for each core, or `most` if that is fewer.
    pub fn new(most: Option<NonZero<usize>>) -> Self {
        let cores = available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        Self {
            threads: most.unwrap_or(cores).min(cores).get(),
            helpers: None,
        }
    }

    /// Does every job, or fails with the error of one.
    ///
    /// The caller works too, where a parallel iterator would have it sleep. Waking it costs as much as a job.
    pub fn run<Job: Send>(
        &mut self,
        jobs: Vec<Job>,
        work: impl Fn(Job) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let helpers = self.threads.min(jobs.len()).saturating_sub(1);
        if helpers == 0 {
            return jobs.into_iter().try_for_each(work);
        }
        let queue = Mutex::new(jobs.into_iter());
        let lock = || queue.lock().expect("no job runs under the lock");
        // Taking from opposite ends leaves most jobs on the core that had them last time.
        let from_front = || std::iter::from_fn(|| lock().next()).try_for_each(&work);
        let from_back = || std::iter::from_fn(|| lock().next_back()).try_for_each(&work);

        let mut results: Vec<_> = (0..helpers).map(|_| Ok(())).collect();
        let busy = AtomicUsize::new(helpers);
        self.pool()?.in_place_scope(|scope| {
            for result in &mut results {
                scope.spawn(|_| {
                    *result = from_back();
                    busy.fetch_sub(1, Relaxed);
                });
            }
            let result = from_front();
            stay_awake_while(|| busy.load(Relaxed) > 0);
            result
        })?;
        results.into_iter().collect()
    }

    fn pool(&mut self) -> Result<&ThreadPool, Error> {
        self.forget_inherited_helpers();
        let helpers = match self.helpers.take() {
            Some(helpers) => helpers,
            None => {
                let pool = ThreadPoolBuilder::new()
                    .num_threads(self.threads - 1)
                    .build();
                Helpers {
                    pool: pool.map_err(|error| Error::Internal(error.into()))?,
                    process: process::id(),
                }
            }
        };
        Ok(&self.helpers.insert(helpers).pool)
    }

    /// Dropping them would take locks that their threads may have held at the fork.
    fn forget_inherited_helpers(&mut self) {
        std::mem::forget(
            self.helpers
                .take_if(|helpers| helpers.process != process::id()),
        );
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.forget_inherited_helpers();
    }
}

/// Waits without sleeping, for up to [`PATIENCE`].
fn stay_awake_while(is_waiting: impl Fn() -> bool) {
    let started = Instant::now();
    while is_waiting() && started.elapsed() < PATIENCE {
        thread::yield_now();
    }
}
