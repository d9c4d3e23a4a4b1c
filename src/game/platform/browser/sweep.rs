//! Lab's sweep, in a worker, with its rows kept on the page.

use std::{
    io::{Cursor, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use web_time::Instant;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{
    save_file,
    workers::{self, Stream},
};
use crate::{
    game::{activity::Activity, lab::Live},
    lab::{self, PortableSweep, Record, ResultsInMemory, Sweep},
    task::{Control, Interrupted, Task},
};

/// Trials times strategies. A row takes about 100 bytes.
const MAX_ROWS: u64 = 400_000;
/// Trials are sent on after this long, or when there are so many that reading more would be felt.
const CHUNK_TIME: Duration = Duration::from_millis(100);
const MAX_CHUNK: usize = 400;

#[derive(Serialize, Deserialize)]
pub(super) struct PlaySweep(PortableSweep);

impl Stream for PlaySweep {
    type Item = Vec<Record>;

    fn run(self, send: &mut dyn FnMut(Vec<Record>)) -> Result<()> {
        let mut chunk = Vec::new();
        let mut sent = Instant::now();
        let ending = self.0.play(&Control::default(), |record| {
            chunk.push(record);
            if chunk.len() == MAX_CHUNK || sent.elapsed() > CHUNK_TIME {
                send(std::mem::take(&mut chunk));
                sent = Instant::now();
            }
        });
        if !chunk.is_empty() {
            send(chunk);
        }
        Ok(ending?)
    }
}

pub(in crate::game) struct SweepRun {
    pub sweep: Sweep,
    results: ResultsInMemory,
    live: Live,
    task: Option<Task<Result<Vec<Record>>>>,
}

impl SweepRun {
    pub fn start(sweep: Sweep) -> Result<Self> {
        let rows = sweep.trial_count() * sweep.strategies.len() as u64;
        ensure!(
            rows <= MAX_ROWS,
            "a browser keeps up to {MAX_ROWS} rows, one for each trial and strategy, and this sweep has {rows}"
        );
        Ok(Self {
            task: Some(workers::stream(&PlaySweep(PortableSweep::new(&sweep)?)).until_dropped()),
            results: ResultsInMemory::new(&sweep),
            live: Live::default(),
            sweep,
        })
    }

    pub fn live(&self) -> &Live {
        &self.live
    }

    /// The trials that are done, while it runs.
    pub fn progress(&self) -> Option<u64> {
        self.task.as_ref().map(|_| self.results.trials())
    }

    /// How it ended, once.
    pub fn poll(&mut self, activity: &mut Activity) -> Option<Result<()>> {
        let ending = self.take_records().transpose()?;
        self.task = None;
        let summary = (self.results.trials() > 0).then(|| self.results.summary());
        self.live.update(&self.sweep, &[], summary);
        activity.stir();
        Some(ending)
    }

    /// Gives a value once the last has come.
    fn take_records(&mut self) -> Result<Option<()>> {
        let Some(task) = &mut self.task else {
            return Ok(None);
        };
        task.control
            .check()
            .map_err(|Interrupted| lab::Error::from(Interrupted))?;
        while let Some(records) = task.wait(Duration::ZERO) {
            let mut records = records??;
            self.results.add(&mut records)?;
            if self.results.trials() == self.sweep.trial_count() {
                self.live.update(&self.sweep, &records, None);
                return Ok(Some(()));
            }
            let summary = self.live.is_stale().then(|| self.results.summary());
            self.live.update(&self.sweep, &records, summary);
        }
        Ok(None)
    }

    pub fn cancel(&self) {
        self.task.iter().for_each(|task| task.control.cancel());
    }

    /// The task's result says where they went.
    pub fn save(&self, folder: &Path) -> Task<Result<String>> {
        let (sender, task) = Task::channel(Control::default());
        let _ = sender.send(self.download(&folder.with_extension("zip")));
        task
    }

    fn download(&self, path: &Path) -> Result<String> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in self.results.files()? {
            archive.start_file(name, SimpleFileOptions::default())?;
            archive.write_all(&bytes)?;
        }
        save_file(path, archive.finish()?.get_ref())?;
        Ok(format!(
            "Saved {}. Unpack it, and `firemaze plot` makes its tables and plots.",
            path.display()
        ))
    }
}
