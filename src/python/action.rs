//! Actions, which are moves by their place in [`Move::ALL`].

use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    strategy::Observation,
    world::{Ground, Move},
};

pub(super) const ACTIONS: usize = Move::ALL.len();

/// One of the moves. Python knows it as a number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Action(pub Move);

impl Action {
    pub const WAIT: Self = Self(Move::Stay);

    pub fn from_number(number: i64) -> PyResult<Self> {
        let action = usize::try_from(number)
            .ok()
            .and_then(|place| Move::ALL.get(place));
        action
            .copied()
            .map(Self)
            .ok_or_else(|| not_an_action(number))
    }

    pub fn number(self) -> i64 {
        let place = Move::ALL.iter().position(|&other| other == self.0);
        place.expect("every move is listed") as i64
    }

    /// The move that it comes to. A learner must be free to try anything, so a bump is a wait and no error.
    #[inline]
    pub fn resolve(self, seen: &Observation) -> Move {
        let is_bump = seen.maze.ground(seen.position.after(self.0)) == Ground::Wall;
        std::hint::select_unpredictable(is_bump, Move::Stay, self.0)
    }

    /// For each action, 1 unless it leads into a wall, a trap or the fire. Waiting always has 1.
    #[inline]
    pub fn mask(seen: &Observation) -> [i8; ACTIONS] {
        let is_open = |action| action == Move::Stay || seen.can_enter(seen.position.after(action));
        Move::ALL.map(|action| is_open(action).into())
    }
}

impl FromPyObject<'_, '_> for Action {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let number = value
            .extract()
            .map_err(|_| not_an_action(format!("{:?}", *value)))?;
        Self::from_number(number)
    }
}

fn not_an_action(given: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!(
        "{given} is not an action; use a whole number from 0 to {}",
        ACTIONS - 1
    ))
}
