//! Why a strategy lost each trial that it lost.

mod table;

use std::{
    cmp::Reverse,
    panic::resume_unwind,
    path::{Path, PathBuf},
    thread,
};

use serde::Serialize;

use super::{
    BotCommand, Codes, Place, Record, Stored, Sweep, Union, rows::Moves, survey::open_rows,
};
use crate::{
    lab::{Control, FolderError, Result, room_for_worlds},
    sim::{Hindsight, Outcome, SetupError, Simulation, Trial},
    strategy::Entrant,
    terminal::quote_argument,
    world::{Cell, Probability, Tick},
};

/// The trials of a batch that one strategy lost. It prints as a table.
#[derive(Clone, Debug)]
pub struct Losses {
    sweep: Sweep,
    folder: PathBuf,
    strategy: String,
    trials: u64,
    /// The most telling first.
    cases: Vec<Case>,
}

#[derive(Clone, Debug)]
struct Case {
    place: Place,
    outcome: Outcome,
    steps: Tick,
    moves: Option<Moves>,
    /// How many strategies escaped without seeing the future.
    fair_escapes: usize,
    is_avoidable: bool,
    last_chance: Option<Tick>,
}

/// One lost trial.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    /// Opens the trial.
    pub code: String,
    /// Its flammability.
    pub q: Probability,
    /// How it ended.
    pub outcome: Outcome,
    /// The moves made.
    pub steps: Tick,
    /// Whether some sequence of moves escaped.
    pub avoidable: bool,
    /// The last tick at which escape was possible. Also `None` if its moves are neither stored nor repeated by a replay.
    pub last_chance: Option<Tick>,
    /// Opens the trial at that tick.
    pub command: String,
}

impl Losses {
    /// Reads the batch in `folder`, and classifies the losses of `strategy`. It runs no command.
    ///
    /// A built-in strategy is played again to see where it went. The moves of any other are stored with its rows.
    pub fn find(folder: &Path, strategy: &str, control: &Control) -> Result<Self> {
        Self::find_with_bot(folder, strategy, None, control)
    }

    /// As [`Self::find`]. `bot` replays the losses whose moves are not stored, as in results of formats 1 and 2.
    pub fn find_with_bot(
        folder: &Path,
        strategy: &str,
        bot: Option<&BotCommand>,
        control: &Control,
    ) -> Result<Self> {
        let mut sweep = Stored::find(folder)?.sweep;
        let column = column_of(&sweep, strategy)?;
        let name = sweep.strategies[column].clone();
        let entrant = match bot {
            None => name.parse().ok(),
            Some(bot) if bot.name == name => {
                sweep.bots.retain(|stored| stored.name != name);
                sweep.bots.push(bot.clone());
                Some(bot.entrant(sweep.bot_timeout).with_bot_limits(None))
            }
            Some(bot) => {
                let given = bot.name.clone();
                return Err(FolderError::OtherBot {
                    given,
                    strategy: name,
                }
                .into());
            }
        };
        let mut trials = 0;
        let mut cases = Vec::new();
        for record in Union::new(open_rows(folder, &sweep)?)? {
            control.check()?;
            let record = record?;
            trials += u64::from(record.entries[column].is_some());
            cases.extend(Case::of(&sweep, &record, column));
        }
        let mut losses = Self {
            strategy: name,
            sweep,
            folder: folder.into(),
            trials,
            cases: Vec::new(),
        };
        losses.diagnose_all(&mut cases, entrant.as_slice(), control)?;
        cases.sort_by_key(|case| {
            let ticks_in_vain = case.last_chance.map(|tick| case.steps - tick);
            (
                !case.is_avoidable,
                ticks_in_vain.is_none(),
                Reverse(case.fair_escapes),
                ticks_in_vain,
            )
        });
        losses.cases = cases;
        Ok(losses)
    }

    /// Avoidable ones first: those that most other strategies escaped, and then those lost nearest to their end.
    pub fn iter(&self) -> impl Iterator<Item = Loss> {
        let codes = Codes::new(&self.sweep);
        self.cases.iter().map(move |case| {
            let code = codes.of(case.place);
            let tick = case.last_chance.unwrap_or(0);
            Loss {
                command: self
                    .sweep
                    .watch_command(&self.folder, &code, &self.strategy, tick),
                code,
                q: self.sweep.q[case.place.q],
                outcome: case.outcome,
                steps: case.steps,
                avoidable: case.is_avoidable,
                last_chance: case.last_chance,
            }
        })
    }

    /// `entrants` holds the strategy, if it may be played again.
    fn diagnose_all(
        &self,
        cases: &mut [Case],
        entrants: &[Entrant],
        control: &Control,
    ) -> Result<()> {
        let Some(last) = cases.iter().max_by_key(|case| case.place.source) else {
            return Ok(());
        };
        let largest = Simulation::new(&[]).prepare(&self.sweep.trial(last.place))?;
        let threads = room_for_worlds(largest.map(), entrants)?.min(control.threads.get());

        control.progress.begin("losses", 0, cases.len() as u64);
        let share = cases.len().div_ceil(threads);
        let stops = thread::scope(|scope| {
            let workers: Vec<_> = (cases.chunks_mut(share))
                .map(|cases| scope.spawn(|| self.diagnose(cases, entrants, control)))
                .collect();
            let ended = workers.into_iter().map(|worker| worker.join());
            ended
                .map(|ended| ended.unwrap_or_else(|panic| resume_unwind(panic)))
                .collect::<Result<Vec<_>>>()
        })?;

        let is_unknown = |case: &&Case| case.is_avoidable && case.last_chance.is_none();
        let unknown = cases.iter().filter(is_unknown).count();
        if unknown > 0 {
            let cause = match stops.into_iter().flatten().next() {
                _ if entrants.is_empty() => format!(
                    "has no moves stored for them. If it is a bot, give its command with --bot {}",
                    quote_argument(&format!("{}=COMMAND", self.strategy))
                ),
                Some(cause) => cause,
                None => {
                    "plays them differently now: it has changed, or does not repeat itself".into()
                }
            };
            control.say(&format!(
                "The last chance of {unknown} avoidable losses is not known, since `{}` {cause}",
                self.strategy
            ));
        }
        Ok(())
    }

    /// Fills in `cases`. If the strategy cannot play at all, this says why.
    fn diagnose(
        &self,
        cases: &mut [Case],
        entrants: &[Entrant],
        control: &Control,
    ) -> Result<Option<String>> {
        let mut simulation = Simulation::cancellable(entrants, &control.cancel);
        simulation.retain_spare_cells();
        simulation.keep_trails();
        let mut stop = None;
        for case in cases {
            control.check()?;
            control.progress.add(1);
            let trial = self.sweep.trial(case.place);
            let prepared = simulation.prepare(&trial)?;
            let mut hindsight = Hindsight::new(&prepared, &trial);
            case.is_avoidable = hindsight.is_winnable();
            if !case.is_avoidable {
                continue;
            }
            let stored = (case.moves.take())
                .and_then(|moves| moves.decode_trail(&prepared.map().maze, case.steps));
            let trail = match stored {
                None if !entrants.is_empty() && stop.is_none() => {
                    case.replay(&mut simulation, &trial)
                }
                stored => Ok(stored),
            };
            match trail {
                Ok(trail) => {
                    case.last_chance = trail.and_then(|trail| hindsight.last_chance(&trail))
                }
                Err(SetupError::Aborted { cause, .. }) => stop = Some(cause),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(stop)
    }
}

fn column_of(sweep: &Sweep, strategy: &str) -> Result<usize, FolderError> {
    let names = &sweep.strategies;
    let exact = names.iter().position(|name| name == strategy);
    exact
        .or_else(|| {
            names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(strategy.trim()))
        })
        .ok_or_else(|| FolderError::NoStrategy {
            strategy: strategy.into(),
            known: names.clone(),
        })
}

impl Case {
    fn of(sweep: &Sweep, record: &Record, column: usize) -> Option<Self> {
        let entry = record.entries[column]
            .as_ref()
            .filter(|_| !record.escaped(column))?;
        let others = sweep.strategies.iter().enumerate();
        let fair_escapes =
            others.filter(|&(other, name)| name != "oracle" && record.escaped(other));
        Some(Self {
            place: record.place,
            outcome: entry.outcome,
            steps: entry.steps,
            moves: entry.moves.clone(),
            fair_escapes: fair_escapes.count(),
            is_avoidable: false,
            last_chance: None,
        })
    }

    /// The trail of the one agent in `simulation`, if it ends this trial as its row says.
    fn replay(
        &self,
        simulation: &mut Simulation,
        trial: &Trial,
    ) -> Result<Option<Vec<Cell>>, SetupError> {
        let is_same = if self.outcome == Outcome::Error {
            // The turn of the fault is left out, since it may be a long wait.
            simulation.reset(trial)?;
            (0..self.steps).try_for_each(|_| simulation.step())?;
            simulation.check_aborted()?;
            !simulation.is_over()
        } else {
            let (finish, _) = &simulation.run(trial)?[0];
            (finish.outcome, finish.steps) == (self.outcome, self.steps)
        };
        let agent = simulation.agents().next().filter(|_| is_same);
        Ok(agent.map(|agent| simulation.trail(agent).into()))
    }
}
