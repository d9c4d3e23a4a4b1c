//! Lists of maze sizes.

use std::{fmt, ops::Deref, str::FromStr};

use itertools::Itertools;
use serde::Deserialize;

use crate::sim::PreparedMaze;

/// Distinct lengths of a side in rising order, written `20,50` or `FROM:TO:STEP`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Written")]
pub struct DimList(Vec<u32>);

/// What is wrong with a list of sizes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum DimError {
    #[error("`{0}` is not a dim; it must be a whole number from 2 to {max}", max = PreparedMaze::MAX_DIM)]
    NotADim(String),
    #[error("`{0}` is not FROM:TO:STEP, with FROM at most TO and a whole STEP above 0")]
    NotARange(String),
    #[error("the list is empty")]
    Empty,
}

impl DimList {
    /// Sorts the values and drops repeats.
    pub fn new(mut dims: Vec<u32>) -> Result<Self, DimError> {
        dims.sort_unstable();
        dims.dedup();
        dims.iter().try_for_each(|&dim| check(dim).map(drop))?;
        if dims.is_empty() {
            return Err(DimError::Empty);
        }
        Ok(Self(dims))
    }
}

fn check(dim: u32) -> Result<u32, DimError> {
    if (2..=PreparedMaze::MAX_DIM).contains(&dim) {
        Ok(dim)
    } else {
        Err(DimError::NotADim(dim.to_string()))
    }
}

fn parse_dim(text: &str) -> Result<u32, DimError> {
    let text = text.trim();
    check(text.parse().map_err(|_| DimError::NotADim(text.into()))?)
}

impl FromStr for DimList {
    type Err = DimError;

    fn from_str(text: &str) -> Result<Self, DimError> {
        let mut dims = Vec::new();
        for item in text.split(',').filter(|item| !item.trim().is_empty()) {
            if !item.contains(':') {
                dims.push(parse_dim(item)?);
                continue;
            }
            let not_a_range = || DimError::NotARange(item.trim().into());
            let (from, to, step) = item.split(':').collect_tuple().ok_or_else(not_a_range)?;
            let range = parse_dim(from)?..=parse_dim(to)?;
            match step.trim().parse() {
                Ok(step @ 1..) if !range.is_empty() => dims.extend(range.step_by(step)),
                _ => return Err(not_a_range()),
            }
            // Many long ranges must not add up in memory.
            dims = Self::new(dims)?.0;
        }
        Self::new(dims)
    }
}

impl Deref for DimList {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl fmt::Display for DimList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter().format(",").fmt(f)
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number, a list of them or \"FROM:TO:STEP\""
)]
enum Written {
    One(u32),
    Many(Vec<u32>),
    Text(String),
}

impl TryFrom<Written> for DimList {
    type Error = DimError;

    fn try_from(written: Written) -> Result<Self, DimError> {
        match written {
            Written::One(dim) => Self::new(vec![dim]),
            Written::Many(dims) => Self::new(dims),
            Written::Text(text) => text.parse(),
        }
    }
}
