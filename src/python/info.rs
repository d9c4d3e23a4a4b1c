//! Observations and `info` as Python objects.

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::{intern, prelude::*, types::PyDict};

use super::{environment::Report, error::Error};

pub(super) type Observed<'py> = (Bound<'py, PyArray3<u8>>, Bound<'py, PyDict>);

/// A new observation of this `shape` and its `info`, from what `observe` writes and reports.
#[inline]
pub(super) fn observed<'py>(
    py: Python<'py>,
    shape: [usize; 3],
    observe: impl FnOnce(&mut [u8]) -> Result<Report, Error>,
) -> PyResult<(Observed<'py>, Report)> {
    let planes = PyArray3::zeros(py, shape, false);
    let report = observe(planes.readwrite().as_slice_mut()?)?;
    Ok(((planes, info(py, &report)?), report))
}

pub(super) fn info<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    info.set_item(
        intern!(py, "action_mask"),
        PyArray1::from_slice(py, &report.mask),
    )?;
    info.set_item(intern!(py, "tick"), report.tick)?;
    if let Some(ending) = &report.ending {
        info.set_item(intern!(py, "outcome"), <&str>::from(ending.outcome))?;
        info.set_item(intern!(py, "code"), &ending.code)?;
    }
    Ok(info)
}
