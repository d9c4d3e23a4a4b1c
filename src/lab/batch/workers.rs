//! Trials on many threads, delivered in order.

use std::{
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};

use web_time::Instant;

use super::{
    Backlog, CheckedEntrants, Place, Record, Sweep,
    backlog::{Columns, Job},
    rows::{Entry, Moves},
};
use crate::{
    lab::{Control, Error, Result},
    sim::Simulation,
    strategy::{Cancel, Entrant, SharedLog},
};

/// Long enough to make handing over free, short enough to share the last trials evenly.
const CHUNK_TIME: Duration = Duration::from_millis(10);
const MAX_CHUNK: usize = 1024;
/// How far workers may run ahead of the writer. This is what keeps memory constant.
const CHUNKS_AHEAD: usize = 16;
const MAX_THREADS: u64 = 1024;

/// Consecutive trials, and what cut them short.
type Chunk = (Vec<Record>, Result<()>);

struct Shared<'a> {
    sweep: &'a Sweep,
    entrants: &'a [Entrant],
    control: &'a Control,
    unclaimed: Mutex<Box<dyn Iterator<Item = Job> + Send + 'a>>,
    /// Raised with the control's, or when no more trials are wanted.
    cancel: Cancel,
}

/// How a run of trials ended.
pub(super) struct Ending {
    pub outcome: Result<()>,
    /// What each bot's process printed after its last trial, with the bot's column.
    pub last_words: Vec<(usize, String)>,
}

/// Plays the trials of `backlog` and hands them to `deliver`, in order, on this thread.
pub(super) fn run(
    sweep: &Sweep,
    checked: &CheckedEntrants,
    backlog: &Backlog,
    control: &Control,
    mut deliver: impl FnMut(Vec<Record>) -> Result<()>,
) -> Ending {
    let total = sweep.trial_count();
    let done = backlog.complete();
    // A tournament names the entry that is playing.
    let label = match sweep.tournament {
        Some(_) => control.progress.label(),
        None => "trials".into(),
    };
    control.progress.begin(&label, done, total);
    let threads = control
        .threads
        .get()
        .min(checked.worlds)
        .min((total - done).min(MAX_THREADS) as usize);
    let cancel = control.cancel.child();
    let shared = Shared {
        sweep,
        entrants: &checked.entrants,
        control,
        unclaimed: Mutex::new(Box::new(backlog.jobs(sweep))),
        cancel,
    };

    let (last_words, heard) = mpsc::channel();
    let outcome = thread::scope(|scope| {
        // Each chunk has a channel of its own, and the channels queue in the order of their trials.
        let (queue, chunks) = mpsc::sync_channel::<Receiver<Chunk>>(CHUNKS_AHEAD * threads);
        for queue in std::iter::repeat_n(queue, threads) {
            thread::Builder::new()
                .spawn_scoped(scope, || last_words.send(work(&shared, queue)))
                .map_err(Error::internal)?;
        }
        let outcome = chunks.into_iter().try_for_each(|chunk| {
            let (records, end) = chunk.recv().map_err(Error::internal)?;
            control.progress.add(records.len() as u64);
            deliver(records).and(end)
        });
        shared.cancel.cancel();
        outcome
    });
    Ending {
        outcome,
        last_words: heard.try_iter().flatten().collect(),
    }
}

/// Returns the last words of its bots.
fn work(shared: &Shared, queue: SyncSender<Receiver<Chunk>>) -> Vec<(usize, String)> {
    let mut simulation = Simulation::cancellable(shared.entrants, &shared.cancel);
    simulation.retain_spare_cells();
    simulation.keep_outside_trails();
    let logs = simulation.bot_logs();
    play_chunks(shared, &mut simulation, &logs, queue);
    drop(simulation);
    let logs = logs.into_iter().enumerate();
    logs.filter_map(|(column, log)| Some((column, log?.take().text())))
        .collect()
}

fn play_chunks(
    shared: &Shared,
    simulation: &mut Simulation,
    logs: &[Option<SharedLog>],
    queue: SyncSender<Receiver<Chunk>>,
) {
    let mut entered = Columns::default();
    let mut size = 1;
    loop {
        let (sender, receiver) = mpsc::sync_channel(1);
        let mut unclaimed = shared
            .unclaimed
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let claimed: Vec<_> = unclaimed.by_ref().take(size).collect();
        if claimed.is_empty() || queue.send(receiver).is_err() {
            return;
        }
        drop(unclaimed);

        let started = Instant::now();
        let mut records = Vec::with_capacity(size);
        let end = claimed.into_iter().try_for_each(|job| {
            if !Columns::ptr_eq(&entered, &job.1) {
                entered = job.1.clone();
                simulation.enter_only(&entered);
            }
            play(shared, simulation, logs, job).map(|record| records.push(record))
        });
        let failed = end.is_err();
        if sender.send((records, end)).is_err() || failed {
            return;
        }
        size = if started.elapsed() < CHUNK_TIME {
            size * 2
        } else {
            size / 2
        }
        .clamp(1, MAX_CHUNK);
    }
}

fn play(
    shared: &Shared,
    simulation: &mut Simulation,
    logs: &[Option<SharedLog>],
    (place, columns): Job,
) -> Result<Record> {
    let record = record_trial(shared.sweep, simulation, place, &columns);
    shared.control.check()?;
    let mut record = record?;
    for (entry, log) in record.entries.iter_mut().zip(logs) {
        if let (Some(entry), Some(log)) = (entry, log) {
            entry.printed = log.take().text();
        }
    }
    Ok(record)
}

/// Plays the trial at `place`. The strategies in these `columns` are those that take part in `simulation`.
pub(super) fn record_trial(
    sweep: &Sweep,
    simulation: &mut Simulation,
    place: Place,
    columns: &[usize],
) -> Result<Record> {
    let trial = sweep.trial(place);
    let mut entries = vec![None; sweep.strategies.len()];
    for (&column, (finish, thinking)) in columns.iter().zip(simulation.run(&trial)?) {
        let trail = simulation
            .agents()
            .nth(column)
            .map(|agent| simulation.trail(agent));
        entries[column] = Some(Entry {
            moves: trail.and_then(Moves::from_trail),
            outcome: finish.outcome,
            steps: finish.steps,
            thinking,
            fault: finish.fault,
            printed: String::new(),
        });
    }
    Ok(Record {
        place,
        discarded: simulation.prepare(&trial)?.discarded,
        entries,
    })
}
