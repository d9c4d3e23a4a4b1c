//! Environments that share one simulation, and so one run of its schedule for each step.

use itertools::izip;

use super::{
    action::Action,
    environment::{Environment, Report},
    error::Error,
    settings::Settings,
};
use crate::{sim::Simulation, world::Seed};

/// A group has up to about so many cells. That stays in a core's cache, and is worth waking a thread for.
const CELLS: usize = 4096;
/// Starting a trial passes over all the agents of its simulation.
const MAX_MEMBERS: usize = 64;

/// When an environment whose episode has ended begins the next. The names are Gymnasium's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
pub(super) enum Autoreset {
    NextStep,
    SameStep,
    Disabled,
}

pub(super) struct Group {
    pub simulation: Simulation,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub environment: Environment,
    /// Of its latest observation.
    pub report: Report,
    /// The last observation of an episode that was replaced in the latest step, in which it ended.
    pub replaced: Option<(Vec<u8>, Report)>,
}

/// What a reset does with one environment.
#[derive(Clone, Copy)]
pub(super) enum Reset {
    Leave,
    Next,
    To(Seed),
}

impl Group {
    /// How many members a full group has.
    pub fn capacity(settings: &Settings) -> usize {
        (CELLS / settings.size().area()).clamp(1, MAX_MEMBERS)
    }

    /// With a member for each of the `secrets`.
    pub fn new(settings: &Settings, secrets: &[Seed], keeps_trails: bool) -> Self {
        let mut simulation = Simulation::new(&[]);
        let member = |&secret| Member {
            environment: Environment::new(&mut simulation, settings, secret),
            report: Report::default(),
            replaced: None,
        };
        let members = secrets.iter().map(member).collect();
        if keeps_trails {
            simulation.keep_trails();
        }
        Self {
            simulation,
            members,
        }
    }

    /// Writes the members' observations one after another over the zeros in `planes`.
    pub fn reset(&mut self, resets: &[Reset], planes: &mut [u8]) -> Result<(), Error> {
        let simulation = &mut self.simulation;
        let planes = planes.chunks_mut(planes.len() / self.members.len());
        for (member, reset, planes) in izip!(&mut self.members, resets, planes) {
            match *reset {
                Reset::Leave => {}
                Reset::Next => member.environment.reset(simulation, None)?,
                Reset::To(seed) => member.environment.reset(simulation, Some(seed))?,
            }
            member.report = member.environment.observe(simulation, planes)?;
        }
        Ok(())
    }

    /// Writes as [`Self::reset`] does. A member whose episode had ended begins the next, and ignores its action.
    pub fn step(
        &mut self,
        actions: &[Action],
        autoreset: Autoreset,
        planes: &mut [u8],
    ) -> Result<(), Error> {
        let simulation = &mut self.simulation;
        for (member, &action) in self.members.iter().zip(actions) {
            if !member.environment.has_ended() {
                member.environment.act(simulation, action)?;
            }
        }
        simulation.step()?;

        let planes = planes.chunks_mut(planes.len() / self.members.len());
        for (member, planes) in self.members.iter_mut().zip(planes) {
            let environment = &mut member.environment;
            if environment.has_ended() {
                environment.reset(simulation, None)?;
            }
            member.replaced = None;
            member.report = environment.observe(simulation, planes)?;
            if autoreset == Autoreset::SameStep && environment.has_ended() {
                member.replaced = Some((planes.to_vec(), std::mem::take(&mut member.report)));
                planes.fill(0);
                environment.reset(simulation, None)?;
                member.report = environment.observe(simulation, planes)?;
            }
        }
        Ok(())
    }
}

impl Member {
    /// That of the episode in which the latest step was taken.
    pub fn report_of_step(&self) -> &Report {
        let replaced = self.replaced.as_ref();
        replaced.map_or(&self.report, |(_, report)| report)
    }
}
