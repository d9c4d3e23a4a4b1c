//! The strategies that one environment has been asked about.

use anyhow::anyhow;

use super::{action::Action, error::Error};
use crate::{
    sim::{CurrentTrial, SetupError},
    strategy::{Decision, Entrant, Observation, Teacher},
};

#[derive(Default)]
pub(super) struct Teachers(Vec<Enrolled>);

struct Enrolled {
    name: String,
    teacher: Teacher,
    /// Whether it has begun the present trial.
    has_begun: bool,
}

impl Teachers {
    pub fn has(&self, entrant: &Entrant) -> bool {
        self.place_of(entrant).is_some()
    }

    fn place_of(&self, entrant: &Entrant) -> Option<usize> {
        self.0.iter().position(|known| known.name == entrant.name())
    }

    /// Each begins the new trial only if it is asked in it.
    pub fn end_trial(&mut self) {
        self.0.iter_mut().for_each(|known| known.has_begun = false);
    }

    /// What `entrant` would do on `seen`. No action gives up, so with no route left it waits.
    pub fn advise(
        &mut self,
        entrant: &Entrant,
        current: &CurrentTrial,
        seen: &Observation,
    ) -> Result<Action, Error> {
        let stream = || current.trial().planner_stream(entrant.name());
        let place = match self.place_of(entrant) {
            Some(place) => place,
            None => {
                self.0.push(Enrolled {
                    name: entrant.name().into(),
                    teacher: Teacher::new(entrant, stream())?,
                    has_begun: false,
                });
                self.0.len() - 1
            }
        };
        let known = &mut self.0[place];
        if !known.has_begun {
            current.prepared().admit(std::slice::from_ref(entrant))?;
            known.teacher.begin(stream());
            known.has_begun = true;
        }
        match known.teacher.advise(seen) {
            Decision::Move(action) => Ok(Action(action)),
            Decision::GiveUp => Ok(Action::WAIT),
            Decision::Fail(cause) => Err(Error::Internal(anyhow!("`{}` {cause}", known.name))),
            Decision::Abort(cause) => Err(Error::Setup(SetupError::Aborted {
                strategy: known.name.clone(),
                cause,
            })),
        }
    }
}
