//! Failures, and the exceptions that they become.

use std::{fmt::Display, str::FromStr};

use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    import_exception,
    prelude::*,
};

use crate::{
    sim::{CodeError, SetupError},
    strategy::KnowsTheFuture,
    world::Size,
};

import_exception!(gymnasium.error, ResetNeeded);

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("no episode has begun: call `reset`")]
    NotBegun,
    #[error("the episode has ended: call `reset`")]
    Ended,
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error(transparent)]
    Teacher(#[from] KnowsTheFuture),
    #[error("this trial code's board is {given}, and the environment's is {expected}")]
    OtherSize { given: Size, expected: Size },
    #[error("these settings need up to {} MB of memory, and {} MB can be spared", needed / 1_000_000, free / 1_000_000)]
    Memory { needed: u64, free: u64 },
    /// No fault of the caller's.
    #[error("{0:#}")]
    Internal(anyhow::Error),
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::NotBegun | Error::Ended => ResetNeeded::new_err(message),
            Error::Internal(_) => PyRuntimeError::new_err(message),
            _ => PyValueError::new_err(message),
        }
    }
}

pub(super) fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

/// Reads `value` from its text, so that a wrong type and a wrong size get the same clear message.
pub(super) fn parse<T: FromStr<Err: Display>>(value: &Bound<PyAny>) -> PyResult<T> {
    value.str()?.to_cow()?.parse().map_err(value_error)
}
