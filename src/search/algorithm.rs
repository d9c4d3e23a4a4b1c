//! The searches by name.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use crate::world::{Cell, UnknownName};

/// A way to search.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    /// Depth first. Finds some path.
    Dfs,
    /// Breadth first. Finds a shortest path.
    Bfs,
    /// A* guided by the straight-line distance. Finds a shortest path.
    Astar,
    /// A* guided by the Manhattan distance. Finds a shortest path.
    AstarManhattan,
    /// Best first by the Manhattan distance alone. Finds some path.
    Greedy,
}

impl Algorithm {
    /// All five.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The estimate `h` of the moves from `cell` to `goal`, for the searches that use one.
    pub fn heuristic(self, cell: Cell, goal: Cell) -> Option<f64> {
        match self {
            Self::Dfs | Self::Bfs => None,
            Self::Astar => Some(cell.euclidean(goal)),
            Self::AstarManhattan | Self::Greedy => Some(cell.manhattan(goal) as f64),
        }
    }
}

impl FromStr for Algorithm {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let names = <Self as VariantNames>::VARIANTS;
        let position = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text.trim()));
        position
            .map(|index| Self::ALL[index])
            .ok_or_else(|| UnknownName {
                kind: "algorithm",
                given: text.trim().into(),
                known: names.into(),
            })
    }
}
