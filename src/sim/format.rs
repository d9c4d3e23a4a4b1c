//! The versions of stored trials.

use serde::{Deserialize, Serialize};

/// The format of a trial code or a results folder. It also decides how the fire is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
#[serde(into = "u32", try_from = "u32")]
#[repr(u32)]
pub enum Format {
    /// A fire spreads from the same draws at every `q`, which a strategy with a memory can exploit.
    V1 = 1,
    /// Each trial spreads from draws of its own.
    V2 = 2,
}

/// A format number that this firemaze does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no format {0}")]
pub struct UnknownFormat(pub u32);

impl Format {
    /// The format of everything new.
    pub const CURRENT: Self = Self::V2;

    /// The number that stands for it in files and codes.
    pub const fn number(self) -> u32 {
        self as u32
    }
}

impl From<Format> for u32 {
    fn from(format: Format) -> Self {
        format.number()
    }
}

impl TryFrom<u32> for Format {
    type Error = UnknownFormat;

    fn try_from(number: u32) -> Result<Self, UnknownFormat> {
        Self::from_repr(number).ok_or(UnknownFormat(number))
    }
}
