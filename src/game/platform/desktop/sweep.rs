//! Lab's sweep, on all cores and into a scratch folder.

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};

use crate::{
    game::{activity::Activity, lab::Live},
    lab::{ScratchFolder, Sweep},
    task::Task,
};

pub(in crate::game) struct SweepRun {
    pub sweep: Sweep,
    /// An ordinary results folder, until the user saves it somewhere.
    scratch: Arc<ScratchFolder>,
    live: Arc<Mutex<Live>>,
    task: Option<Task<Result<()>>>,
}

fn lock(live: &Mutex<Live>) -> MutexGuard<'_, Live> {
    live.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SweepRun {
    pub fn start(sweep: Sweep) -> Result<Self> {
        let scratch = Arc::new(ScratchFolder::new().context("cannot make a scratch folder")?);
        let live = Arc::<Mutex<Live>>::default();
        let task = Task::spawn({
            let sweep = sweep.clone();
            let scratch = scratch.clone();
            let live = live.clone();
            move |control| {
                let summary = sweep.run_watched(scratch.path(), control, |records, tally| {
                    // Outside the lock, which each frame takes.
                    let is_stale = lock(&live).is_stale();
                    let summary = is_stale.then(|| tally.summary());
                    lock(&live).update(&sweep, records, summary);
                })?;
                lock(&live).update(&sweep, &[], Some(summary));
                Ok(())
            }
        });
        Ok(Self {
            sweep,
            scratch,
            live,
            task: Some(task),
        })
    }

    pub fn live(&self) -> MutexGuard<'_, Live> {
        lock(&self.live)
    }

    /// The trials that are done, while it runs.
    pub fn progress(&self) -> Option<u64> {
        Some(self.task.as_ref()?.control.progress.done())
    }

    /// How it ended, once.
    pub fn poll(&mut self, activity: &mut Activity) -> Option<Result<()>> {
        activity.poll(&mut self.task)
    }

    pub fn cancel(&self) {
        self.task.iter().for_each(|task| task.control.cancel());
    }

    /// The task's result says where they went.
    pub fn save(&self, folder: &Path) -> Task<Result<String>> {
        let sweep = self.sweep.clone();
        let scratch = self.scratch.clone();
        let folder = folder.to_owned();
        Task::spawn(move |_| {
            sweep.copy_results(scratch.path(), &folder)?;
            Ok(format!("Saved in {}", folder.display()))
        })
    }
}
