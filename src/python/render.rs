//! An environment as text and as pixels.

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use super::{environment::Environment, error::Error};
use crate::{lab::Frame, sim::Simulation, world::Map};

/// The board as a text map, with `A` for the agent.
pub(super) fn text(environment: &Environment, simulation: &Simulation) -> Result<String, Error> {
    let seen = environment.seen(simulation)?;
    let map = Map {
        maze: seen.maze.clone(),
        fires: seen.fire.cells().into(),
    };
    let mut text = map.to_string();
    let line = seen.maze.size().width as usize + "\n".len();
    let agent = seen.position.y as usize * line + seen.position.x as usize;
    text.replace_range(agent..=agent, "A");
    Ok(text)
}

pub(super) fn pixels<'py>(
    py: Python<'py>,
    environment: &Environment,
    simulation: &Simulation,
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let current = environment.current(simulation)?;
    let frame = py.detach(|| Frame::draw(simulation, current, environment.agent));
    let frame = frame.map_err(Error::Internal)?;
    let shape = [frame.height, frame.width, 3];
    frame.bytes.into_pyarray(py).reshape(shape)
}
