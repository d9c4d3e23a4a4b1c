//! Observations for a policy that plays over the bot protocol.

use pyo3::prelude::*;

use super::{
    action::Action,
    environment::Report,
    error::{parse, value_error},
    info::{Observed, observed},
    planes::Planes,
};
use crate::{
    strategy::{FireView, Observation},
    world::{Cell, Map, Maze, Probability, Tick},
};

/// Shows a bot its trials in one maze just as an environment would.
#[pyclass(module = "firemaze._native")]
pub(super) struct Observer {
    planes: Planes,
    known: Known,
}

/// What the messages have told.
struct Known {
    maze: Maze,
    fire: FireView,
    q: Probability,
    position: Cell,
    tick: Tick,
}

#[pymethods]
impl Observer {
    #[new]
    fn new(rows: Vec<String>, window: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let Map { maze, .. } = rows.join("\n").parse().map_err(value_error)?;
        let mut observer = Self {
            planes: Planes::new(maze.size(), window.map(parse).transpose()?),
            known: Known {
                fire: FireView::default(),
                q: Probability::ZERO,
                position: maze.start,
                tick: 0,
                maze,
            },
        };
        observer.begin(0.0)?;
        Ok(observer)
    }

    /// Forgets the fire of the last trial.
    fn begin(&mut self, q: f64) -> PyResult<()> {
        self.known.q = Probability::new(q).map_err(value_error)?;
        self.known.fire.clear(self.known.maze.size());
        self.planes.begin(&self.known.maze.grounds());
        Ok(())
    }

    /// `fire` has the cells that have ignited since the last call.
    fn observe<'py>(
        &mut self,
        py: Python<'py>,
        tick: Tick,
        position: [u32; 2],
        fire: Vec<[u32; 2]>,
    ) -> PyResult<Observed<'py>> {
        self.known.tick = tick;
        self.known.position = self.known.cell(position)?;
        self.known.fire.next_tick();
        for burning in fire {
            self.known.fire.add(self.known.cell(burning)?);
        }
        let seen = self.known.seen();
        let (observed, _) = observed(py, self.planes.shape(), |planes| {
            self.planes.write(&seen, planes);
            Ok(Report::in_play(&seen))
        })?;
        Ok(observed)
    }

    /// The action that `action` comes to, where the agent stands.
    fn resolve(&self, action: Action) -> i64 {
        Action(action.resolve(&self.known.seen())).number()
    }
}

impl Known {
    fn cell(&self, [x, y]: [u32; 2]) -> PyResult<Cell> {
        match Cell::new(x, y) {
            cell if self.maze.size().contains(cell) => Ok(cell),
            cell => Err(value_error(format!("{cell} is outside the maze"))),
        }
    }

    fn seen(&self) -> Observation<'_> {
        Observation {
            maze: &self.maze,
            fire: &self.fire,
            q: self.q,
            position: self.position,
            tick: self.tick,
        }
    }
}
