//! `firemaze._native`, on which the Gymnasium classes in `python/` are built.
//!
//! `python/firemaze/_native.pyi` gives its types.

mod action;
mod bot;
mod environment;
mod error;
mod group;
mod info;
mod planes;
mod render;
mod settings;
mod single;
mod teachers;
mod vector;
mod workers;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{bot::Observer, settings::Settings, single::Single, vector::Vector};
}
