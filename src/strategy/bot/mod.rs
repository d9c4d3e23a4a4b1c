//! Strategies in other languages, run as child processes.

mod files;
mod log;
mod pipes;
mod process;
mod protocol;
mod sandbox;
mod spawn;
mod time_budget;

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

pub(crate) use files::{BotFiles, RESULTS_MARKER, has_extension_in, is_source};
pub(crate) use log::SharedLog;
use process::Process;
use protocol::{BotReply, Greeting, Message};
use rand::Rng;
pub(crate) use sandbox::Sandbox;
pub(crate) use spawn::split_directory;
pub(crate) use time_budget::TimeBudget;

use super::{Cancel, Decision, Forecast, Insight, Observation, Strategy, fingerprint::hash_file};
use crate::world::{Cell, Ground, Map, Maze, Move, Outcome, Route, Stream, Tick};

/// After so many trials in a row with nothing printed, no time is spent listening after `end`.
const MAX_QUIET_TRIALS: u32 = 100;

/// A program that speaks the JSON-lines protocol of `docs/bots.md`.
///
/// It starts before its first trial, lives across trials, and is restarted after a fault. When this
/// value is dropped the program's input ends, and it has its timeout to save and exit.
#[derive(Debug)]
pub struct Bot {
    command: Vec<String>,
    timeout: Duration,
    cancel: Cancel,
    log: SharedLog,
    time_budget: Option<TimeBudget>,
    sandbox: Option<Arc<Sandbox>>,
    /// The checksum of each file of its code, when it was first started.
    code: Option<Vec<(PathBuf, Option<u32>)>>,
    /// What ended its previous process.
    latest_fault: Option<String>,
    /// The running program, or why it could not be started.
    running: Option<Result<Running, String>>,
    seed: u32,
    turns: u64,
    fire_sent: usize,
    plan: Plan,
    /// Where the plan's moves begin.
    position: Cell,
}

/// What is left of its latest reply.
#[derive(Debug, Default)]
struct Plan {
    moves: VecDeque<Move>,
    is_committed: bool,
    note: Option<Arc<str>>,
    values: Option<Arc<Forecast>>,
}

#[derive(Debug)]
struct Running {
    process: Process,
    /// The maze that it was last sent.
    maze: Option<Maze>,
    wants_end: bool,
    /// The trials since it last printed anything.
    quiet_trials: u32,
}

impl Bot {
    /// How long a bot may take to reply, unless told otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// A bot that runs `command` (the program, then its arguments) and has `timeout` for each reply.
    pub fn new(command: Vec<String>, timeout: Duration) -> Self {
        Self {
            command,
            timeout,
            cancel: Cancel::default(),
            log: SharedLog::default(),
            time_budget: None,
            sandbox: None,
            code: None,
            latest_fault: None,
            running: None,
            seed: 0,
            turns: 0,
            fire_sent: 0,
            plan: Plan::default(),
            position: Cell::default(),
        }
    }

    pub(super) fn logging_to(self, log: SharedLog) -> Self {
        Self { log, ..self }
    }

    /// With a [`TimeBudget`], and confined by `sandbox` if there is one.
    pub(super) fn with_limits(self, sandbox: Option<Arc<Sandbox>>) -> Self {
        Self {
            time_budget: Some(TimeBudget::new(self.timeout)),
            sandbox,
            ..self
        }
    }

    /// Charges the time budget, if there is one, for the time since `started`.
    fn charge_time(&mut self, started: Instant) -> Result<(), String> {
        let fault = self.latest_fault.as_deref();
        (self.time_budget.iter_mut()).try_for_each(|budget| budget.charge(started.elapsed(), fault))
    }

    /// Waits for the programs of bots that other threads are dropping, but for no longer than `limit`.
    #[cfg(feature = "screens")]
    pub(crate) fn wait_for_all(limit: Duration) {
        process::wait_for_all(limit);
    }

    /// Starts the program, at the second try if need be.
    fn start(&mut self) -> Result<Running, String> {
        // A restart must not slip another version's moves into the same results.
        let is_restart = self.code.is_some();
        let code = self.code.get_or_insert_with(|| {
            let paths = BotFiles::find(&self.command).code.into_iter();
            paths.map(|path| (path.clone(), hash_file(&path))).collect()
        });
        if let Some((path, _)) = code
            .iter()
            .find(|(path, checksum)| is_restart && hash_file(path) != *checksum)
        {
            return Err(format!(
                "cannot be restarted, because {} was edited while it ran",
                path.display()
            ));
        }
        let began = Instant::now();
        let started = self.greet().or_else(|cause| {
            if self.cancel.is_cancelled() {
                Err(cause)
            } else {
                self.log.take();
                self.greet()
            }
        });
        let running = started.map_err(|cause| format!("cannot start: it {cause}"))?;
        if is_restart {
            self.charge_time(began)?;
        }
        Ok(running)
    }

    fn greet(&self) -> Result<Running, String> {
        let mut process = Process::spawn(
            &self.command,
            self.timeout,
            self.cancel.clone(),
            self.log.clone(),
            self.sandbox.as_deref(),
        )?;
        let hello = Message::Hello {
            protocol: protocol::VERSION,
        };
        let greeting = process.perform_handshake(&hello.line(), Greeting::find)?;
        Ok(Running {
            process,
            maze: None,
            wants_end: greeting.wants_end(),
            quiet_trials: 0,
        })
    }

    fn ask(&mut self, running: &mut Running, seen: &Observation) -> Result<Plan, String> {
        let Running {
            process,
            maze: known,
            ..
        } = running;
        let mut request = Vec::new();
        if seen.tick == 0 {
            if known.as_ref() != Some(seen.maze) {
                request.extend(Message::maze(&Map::from(seen.maze.clone())).line());
                *known = Some(seen.maze.clone());
            }
            request.extend(
                Message::Trial {
                    q: seen.q,
                    seed: self.seed,
                }
                .line(),
            );
        }
        self.turns += 1;
        let fire =
            &seen.fire.cells()[std::mem::replace(&mut self.fire_sent, seen.fire.cells().len())..];
        request.extend(
            Message::Turn {
                id: self.turns,
                tick: seen.tick,
                position: seen.position,
                fire,
            }
            .line(),
        );

        process.tick = seen.tick;
        process.exchange(&request, |line| {
            let reply: BotReply = line.parse()?;
            if reply.id != self.turns {
                return Err(format!(
                    "answered turn {} when asked for turn {}",
                    reply.id, self.turns
                ));
            }
            Plan::new(reply, seen)
        })
    }
}

impl Plan {
    fn new(reply: BotReply, seen: &Observation) -> Result<Self, String> {
        check_moves(&reply, seen)?;
        let size = seen.maze.size();
        let values = reply
            .values
            .map(|values| values.flatten(size))
            .transpose()?;
        Ok(Self {
            moves: reply.moves.into(),
            is_committed: reply.commit,
            note: reply.note.map(Arc::from),
            values: values.map(|values| Arc::new(Forecast::of_values(size, &values))),
        })
    }

    fn is_usable(&self, seen: &Observation) -> bool {
        let burnt =
            || cells_along(seen.position, self.moves.iter()).any(|cell| seen.fire.is_burning(cell));
        !self.moves.is_empty() && (self.is_committed || seen.fire.newest().is_empty() || !burnt())
    }
}

fn cells_along<'a>(
    from: Cell,
    moves: impl Iterator<Item = &'a Move>,
) -> impl Iterator<Item = Cell> {
    moves.scan(from, |cell, &action| {
        *cell = cell.after(action);
        Some(*cell)
    })
}

fn check_moves(reply: &BotReply, seen: &Observation) -> Result<(), String> {
    let cells = || cells_along(seen.position, reply.moves.iter());
    if !reply.commit
        && let Some(cell) = cells().next().filter(|&cell| seen.fire.is_burning(cell))
    {
        return Err(format!("made an illegal move, into the fire at {cell}"));
    }
    match cells()
        .enumerate()
        .find(|&(_, cell)| seen.maze.ground(cell) == Ground::Wall)
    {
        Some((_, cell)) if seen.maze.size().contains(cell) => {
            Err(format!("made an illegal move, into the wall at {cell}"))
        }
        Some((index, _)) => Err(format!(
            "made an illegal move, off the grid at move {} of its reply",
            index + 1
        )),
        None => Ok(()),
    }
}

impl Strategy for Bot {
    fn prepare(&mut self, cancel: &Cancel) {
        self.log.take();
        if self.running.is_none() {
            self.cancel = cancel.clone();
            self.running = Some(self.start());
        }
    }

    fn begin(&mut self, mut stream: Stream) {
        self.plan = Plan::default();
        self.seed = stream.next_u32();
        self.fire_sent = 0;
        self.time_budget
            .iter_mut()
            .for_each(TimeBudget::begin_trial);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        if !self.plan.is_usable(seen) {
            self.plan = Plan::default();
            let mut running = match self.running.take().unwrap_or_else(|| self.start()) {
                Ok(running) => running,
                Err(cause) => return Decision::Abort(cause),
            };
            // On a fault the process is dropped here, which ends it.
            let started = Instant::now();
            let reply = self.ask(&mut running, seen);
            self.latest_fault = reply.as_ref().err().cloned();
            if let Err(cause) = self.charge_time(started) {
                return Decision::Abort(cause);
            }
            match reply {
                Ok(plan) => self.plan = plan,
                Err(cause) => return Decision::Fail(cause),
            }
            self.running = Some(Ok(running));
        }
        let Some(action) = self.plan.moves.pop_front() else {
            return Decision::GiveUp;
        };
        self.position = seen.position.after(action);
        Decision::Move(action)
    }

    fn end(&mut self, outcome: Outcome, steps: Tick) {
        let Some(Ok(running)) = &mut self.running else {
            return;
        };
        if !running.wants_end {
            return;
        }
        running.process.tick = steps;
        running
            .process
            .tell(&Message::End { outcome, steps }.line());
        // No reply marks where its words on this trial end and those on the next begin.
        if running.quiet_trials < MAX_QUIET_TRIALS {
            running.process.listen();
        }
        running.quiet_trials = match self.log.lock().length() {
            0 => running.quiet_trials.saturating_add(1),
            _ => 0,
        };
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        let steps = self
            .plan
            .moves
            .iter()
            .filter_map(|action| action.direction())
            .collect();
        Insight {
            route: Some(Route {
                start: self.position,
                steps,
            }),
            forecast: self.plan.values.clone(),
            note: self.plan.note.clone(),
            ..Insight::default()
        }
    }
}
