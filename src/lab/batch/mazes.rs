//! The mazes of a sweep.

use std::sync::Arc;

use super::DimList;
use crate::{
    lab::stats::tidy,
    sim::Source,
    world::{Ends, Layout, Map, ProbabilityList, Recipe},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mazes {
    Generated(Grid),
    Map(Arc<Map>),
}

/// So many solvable mazes for each combination of a dim, a `p` and a density of traps.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    pub layout: Layout,
    pub ends: Ends,
    pub dims: DimList,
    pub p: ProbabilityList,
    pub traps: ProbabilityList,
    pub count: u32,
}

impl Grid {
    /// Recipes are numbered by dim, then `p`, then traps.
    fn recipe(&self, number: usize) -> Recipe {
        Recipe {
            dim: self.dims[number / self.traps.len() / self.p.len()],
            p: self.p[number / self.traps.len() % self.p.len()],
            traps: self.traps[number % self.traps.len()],
            layout: self.layout,
            ends: self.ends,
        }
    }

    pub fn number_of(&self, recipe: Recipe) -> Option<usize> {
        let dim = place_in(&self.dims, recipe.dim)?;
        let p = place_in(&self.p, recipe.p)?;
        let traps = place_in(&self.traps, recipe.traps)?;
        Some((dim * self.p.len() + p) * self.traps.len() + traps)
    }
}

/// Where `value` is in a rising list.
pub(super) fn place_in<T: PartialOrd>(list: &[T], value: T) -> Option<usize> {
    let place = list.partition_point(|other| *other < value);
    (list.get(place) == Some(&value)).then_some(place)
}

impl Mazes {
    /// The number of mazes from each source.
    pub fn count(&self) -> u32 {
        match self {
            Self::Generated(grid) => grid.count,
            Self::Map(_) => 1,
        }
    }

    pub fn source_count(&self) -> usize {
        match self {
            Self::Generated(grid) => grid.dims.len() * grid.p.len() * grid.traps.len(),
            Self::Map(_) => 1,
        }
    }

    pub fn source(&self, number: usize) -> Source {
        match self {
            Self::Generated(grid) => Source::Generated(grid.recipe(number)),
            Self::Map(map) => Source::Map(map.clone()),
        }
    }

    /// The `dim`, `p` and `traps` columns. For a map they are its longer side, its share of walls,
    /// and the share of traps among its other cells.
    pub fn measures(&self, source: usize) -> Measures {
        match self.source(source) {
            Source::Generated(recipe) => Measures {
                dim: recipe.dim,
                p: recipe.p.get(),
                traps: recipe.traps.get(),
            },
            Source::Map(map) => {
                let size = map.maze.size();
                let open = map.maze.open_cells() as f64;
                Measures {
                    dim: size.width.max(size.height),
                    p: tidy(1.0 - open / size.area() as f64),
                    traps: tidy(1.0 - map.maze.floor().count() as f64 / open.max(1.0)),
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Measures {
    pub dim: u32,
    pub p: f64,
    pub traps: f64,
}
