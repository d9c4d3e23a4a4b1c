//! One agent of a simulation, in one trial after another.

use bevy::ecs::entity::Entity;
use rand::Rng;

use super::{
    action::{ACTIONS, Action},
    error::Error,
    planes::Planes,
    settings::Settings,
    teachers::Teachers,
};
use crate::{
    sim::{CurrentTrial, Outcome, Simulation, Source, Trial, TrialCoder},
    strategy::{Entrant, Observation},
    world::{Seed, Stream, Tick},
};

/// It has a solo agent, so many can share the simulation that their methods are given.
pub(super) struct Environment {
    pub agent: Entity,
    pub teachers: Teachers,
    settings: Settings,
    planes: Planes,
    /// The seeds of the episodes to come. An episode's code holds its seed, so that must not lead to the next.
    seeds: Stream,
    /// As last observed.
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    NotBegun,
    InPlay,
    Ended,
}

/// All that a step reports, besides the planes.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub mask: [i8; ACTIONS],
    pub tick: Tick,
    pub ending: Option<Ending>,
}

/// How an episode ended. Only now may its code be told.
#[derive(Debug)]
pub(super) struct Ending {
    pub outcome: Outcome,
    pub code: String,
}

impl Report {
    #[inline]
    pub fn in_play(seen: &Observation) -> Self {
        Self {
            mask: Action::mask(seen),
            tick: seen.tick,
            ending: None,
        }
    }

    pub fn reward(&self) -> f64 {
        f64::from(self.outcome() == Some(Outcome::Escaped))
    }

    pub fn is_terminated(&self) -> bool {
        self.ending.is_some() && !self.is_truncated()
    }

    pub fn is_truncated(&self) -> bool {
        self.outcome() == Some(Outcome::Timeout)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending.as_ref().map(|ending| ending.outcome)
    }
}

impl Environment {
    /// Until it is given a seed, its episodes follow from `secret`, which no code reveals.
    pub fn new(simulation: &mut Simulation, settings: &Settings, secret: Seed) -> Self {
        Self {
            agent: simulation.add_solo_agent("agent"),
            teachers: Teachers::default(),
            settings: settings.clone(),
            planes: settings.planes(),
            seeds: secret.successor_stream(),
            phase: Phase::NotBegun,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Begins the trial that the command line plays for `seed`, or else the next in line.
    pub fn reset(&mut self, simulation: &mut Simulation, seed: Option<Seed>) -> Result<(), Error> {
        if let Some(seed) = seed {
            self.seeds = seed.successor_stream();
        }
        let trial = Trial {
            seed: seed.unwrap_or_else(|| Seed(self.seeds.next_u64())),
            ..self.settings.trial.clone()
        };
        self.begin(simulation, &trial)
    }

    /// Begins the trial of `code`, whatever its settings, if its board has the right size.
    pub fn open(&mut self, simulation: &mut Simulation, code: &str) -> Result<(), Error> {
        let map = match &self.settings.trial.source {
            Source::Map(map) => Some(map.as_ref().clone()),
            Source::Generated(_) => None,
        };
        let trial = TrialCoder::decode(code, map)?;
        let given = match &trial.source {
            Source::Map(map) => map.maze.size(),
            Source::Generated(recipe) => recipe.size(),
        };
        let expected = self.settings.size();
        if given != expected {
            return Err(Error::OtherSize { given, expected });
        }
        self.begin(simulation, &trial)
    }

    fn begin(&mut self, simulation: &mut Simulation, trial: &Trial) -> Result<(), Error> {
        simulation.reset_trial_of(self.agent, trial)?;
        let tables = &self.current(simulation)?.prepared().tables;
        self.planes.begin(&tables.passages.grounds);
        self.teachers.end_trial();
        self.phase = Phase::InPlay;
        Ok(())
    }

    #[inline]
    pub fn check_in_play(&self) -> Result<(), Error> {
        match self.phase {
            Phase::NotBegun => Err(Error::NotBegun),
            Phase::InPlay => Ok(()),
            Phase::Ended => Err(Error::Ended),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Ended
    }

    /// Sets what the agent does in the simulation's next step.
    #[inline]
    pub fn act(&self, simulation: &mut Simulation, action: Action) -> Result<(), Error> {
        self.check_in_play()?;
        let action = action.resolve(&self.seen(simulation)?);
        simulation.set_move(self.agent, action);
        Ok(())
    }

    /// What the agent sees, also at the end.
    #[inline]
    pub fn seen<'a>(&self, simulation: &'a Simulation) -> Result<Observation<'a>, Error> {
        match simulation.observe_with_finish(self.agent) {
            Some((seen, _)) => Ok(seen),
            None => Err(Error::NotBegun),
        }
    }

    /// Writes the observation over the zeros in `planes`.
    #[inline]
    pub fn observe(&mut self, simulation: &Simulation, planes: &mut [u8]) -> Result<Report, Error> {
        let Some((seen, finish)) = simulation.observe_with_finish(self.agent) else {
            return Err(Error::NotBegun);
        };
        self.planes.write(&seen, planes);
        let mut report = Report::in_play(&seen);
        if let Some(finish) = finish {
            self.phase = Phase::Ended;
            report.ending = Some(Ending {
                outcome: finish.outcome,
                code: self.code(self.current(simulation)?.trial()),
            });
        }
        Ok(report)
    }

    /// What `teacher` would do now.
    pub fn advise(&mut self, simulation: &Simulation, teacher: &Entrant) -> Result<Action, Error> {
        self.check_in_play()?;
        let current = self.current(simulation)?;
        let seen = self.seen(simulation)?;
        self.teachers.advise(teacher, current, &seen)
    }

    pub fn current<'a>(&self, simulation: &'a Simulation) -> Result<&'a CurrentTrial, Error> {
        simulation.trial_of(self.agent).ok_or(Error::NotBegun)
    }

    fn code(&self, trial: &Trial) -> String {
        if trial.source == self.settings.trial.source {
            self.settings.coder.encode(trial)
        } else {
            TrialCoder::for_commands(&trial.source).encode(trial)
        }
    }
}
