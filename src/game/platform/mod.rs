//! All that differs between a desktop and a browser. Both modules offer the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use anyhow::Result;
#[cfg(target_family = "wasm")]
pub(super) use browser::*;
#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::task::Control;

/// Slow work, to be kept off the frame by [`start`].
///
/// A desktop gives it a thread. A browser copies it to a worker, which shares no memory with the page,
/// and so each kind must be listed in `browser/workers.rs`.
pub(super) trait Job: Serialize + DeserializeOwned + Send + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;

    fn run(self, control: &Control) -> Result<Self::Output>;
}
