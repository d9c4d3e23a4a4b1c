//! One environment, for `gymnasium.make`.

use numpy::PyArray3;
use pyo3::{prelude::*, types::PyDict};

use super::{
    action::{ACTIONS, Action},
    environment::Environment,
    error::{Error, parse, value_error},
    info::{Observed, observed},
    render,
    settings::Settings,
};
use crate::{sim::Simulation, strategy::Entrant, world::Seed};

/// The observation, the reward, `terminated`, `truncated` and `info`.
type Step<'py> = (
    Bound<'py, PyArray3<u8>>,
    f64,
    bool,
    bool,
    Bound<'py, PyDict>,
);

#[pyclass(module = "firemaze._native")]
pub(super) struct Single {
    simulation: Simulation,
    environment: Environment,
    shape: [usize; 3],
}

#[pymethods]
impl Single {
    #[new]
    fn new(settings: &Settings, secret: u64, keeps_trail: bool) -> PyResult<Self> {
        settings.check_room(1)?;
        let mut simulation = Simulation::new(&[]);
        let environment = Environment::new(&mut simulation, settings, Seed(secret));
        if keeps_trail {
            simulation.keep_trails();
        }
        Ok(Self {
            simulation,
            environment,
            shape: settings.planes().shape(),
        })
    }

    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Observed<'py>> {
        let seed = seed.map(parse).transpose()?;
        py.detach(|| self.environment.reset(&mut self.simulation, seed))?;
        self.first_observation(py)
    }

    fn open<'py>(&mut self, py: Python<'py>, code: &str) -> PyResult<Observed<'py>> {
        py.detach(|| self.environment.open(&mut self.simulation, code))?;
        self.first_observation(py)
    }

    /// It keeps the GIL, since getting that back from a busy thread takes far longer than a tick.
    fn step<'py>(&mut self, py: Python<'py>, action: Action) -> PyResult<Step<'py>> {
        self.environment.act(&mut self.simulation, action)?;
        self.simulation.step().map_err(Error::from)?;
        let ((planes, info), report) = observed(py, self.shape, |planes| {
            self.environment.observe(&self.simulation, planes)
        })?;
        Ok((
            planes,
            report.reward(),
            report.is_terminated(),
            report.is_truncated(),
            info,
        ))
    }

    fn mask(&self) -> PyResult<[i8; ACTIONS]> {
        Ok(Action::mask(&self.environment.seen(&self.simulation)?))
    }

    fn advise(&mut self, py: Python, strategy: &str) -> PyResult<i64> {
        let teacher: Entrant = strategy.parse().map_err(value_error)?;
        if !self.environment.teachers.has(&teacher) {
            self.environment.settings().check_room_for(&teacher, 1)?;
        }
        Ok(py
            .detach(|| self.environment.advise(&self.simulation, &teacher))?
            .number())
    }

    fn text(&self) -> PyResult<String> {
        Ok(render::text(&self.environment, &self.simulation)?)
    }

    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        render::pixels(py, &self.environment, &self.simulation)
    }
}

impl Single {
    fn first_observation<'py>(&mut self, py: Python<'py>) -> PyResult<Observed<'py>> {
        let (first, _) = observed(py, self.shape, |planes| {
            self.environment.observe(&self.simulation, planes)
        })?;
        Ok(first)
    }
}
