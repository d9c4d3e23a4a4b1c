//! Paths through a grid.

use super::{Cell, Direction};

/// A starting cell and the steps from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Route {
    /// Where it begins.
    pub start: Cell,
    /// The steps in order. Their number is the route's length.
    pub steps: Vec<Direction>,
}

impl Route {
    /// Builds a route backwards from `end`; `arrival` says which step led to a cell.
    #[inline(always)]
    pub(crate) fn traced(
        start: Cell,
        end: Cell,
        mut arrival: impl FnMut(Cell) -> Direction,
    ) -> Self {
        let mut steps = Vec::with_capacity(start.manhattan(end) as usize * 5 / 4 + 16);
        let mut cell = end;
        while cell != start {
            let step = arrival(cell);
            steps.push(step);
            cell = cell.step(step.opposite());
        }
        steps.reverse();
        Self { start, steps }
    }

    /// The same cells, from the other end.
    pub(crate) fn reversed(mut self) -> Self {
        for step in &mut self.steps {
            self.start = self.start.step(*step);
            *step = step.opposite();
        }
        self.steps.reverse();
        self
    }

    /// Every cell on the route, both ends included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let onward = self.steps.iter().scan(self.start, |cell, &step| {
            *cell = cell.step(step);
            Some(*cell)
        });
        std::iter::once(self.start).chain(onward)
    }
}
