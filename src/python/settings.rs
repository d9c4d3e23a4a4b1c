//! What the episodes of an environment have in common.

use std::{ffi::OsString, sync::Arc};

use pyo3::prelude::*;

use super::{
    error::{Error, parse, value_error},
    planes::{Planes, Window},
};
use crate::{
    cli::trial_from_keywords,
    lab::{free_memory, world_memory},
    search::Searcher,
    sim::{PreparedMaze, Trial, TrialCoder},
    strategy::Entrant,
    world::Size,
};

/// What an environment takes besides its cells, with its share of a Bevy world.
const OVERHEAD_BYTES: usize = 200_000;
/// Gymnasium's spaces hold several arrays of an observation's size, and so does the caller.
const COPIES_OF_AN_OBSERVATION: usize = 8;

#[pyclass(frozen, module = "firemaze._native")]
#[derive(Clone)]
pub(super) struct Settings {
    /// All of a trial but its seed.
    pub trial: Trial,
    pub coder: Arc<TrialCoder>,
    /// A maze of these settings, which shows that there are some.
    sample: PreparedMaze,
    window: Option<Window>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        py: Python,
        keywords: Vec<(String, OsString)>,
        window: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let window = window.map(parse).transpose()?;
        py.detach(|| {
            let trial = trial_from_keywords(keywords).map_err(value_error)?;
            let sample = PreparedMaze::prepare(&trial, &mut Searcher::default());
            Ok(Self {
                sample: sample.map_err(value_error)?,
                coder: Arc::new(TrialCoder::for_commands(&trial.source)),
                trial,
                window,
            })
        })
    }

    /// The planes, rows and columns of an observation.
    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.planes().shape().into()
    }
}

impl Settings {
    pub fn size(&self) -> Size {
        self.sample.map().maze.size()
    }

    pub fn planes(&self) -> Planes {
        Planes::new(self.size(), self.window)
    }

    /// Refuses so many environments if they may not fit. Running out of memory would end the interpreter.
    pub fn check_room(&self, count: usize) -> Result<(), Error> {
        let observations = COPIES_OF_AN_OBSERVATION * self.planes().bytes();
        let world = OVERHEAD_BYTES + world_memory(self.sample.map(), &[]);
        check_memory(count, world + observations)
    }

    /// As [`Self::check_room`], for so many copies of a strategy.
    pub fn check_room_for(&self, teacher: &Entrant, count: usize) -> Result<(), Error> {
        check_memory(count, teacher.memory(self.sample.map()))
    }
}

fn check_memory(count: usize, bytes_each: usize) -> Result<(), Error> {
    let needed = (count as u64).saturating_mul(bytes_each as u64);
    match free_memory() {
        Some(free) if needed > free => Err(Error::Memory { needed, free }),
        _ => Ok(()),
    }
}
