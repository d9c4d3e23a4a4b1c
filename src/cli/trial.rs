//! The flags that choose one trial.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;

use super::{
    Usage,
    shared::{MapFlags, RECIPE_FLAGS, RecipeFlags},
    with_default,
};
use crate::{
    puzzle::Puzzle,
    sim::{PreparedMaze, Source, Trial},
    world::{Probability, Recipe, Seed},
};

#[derive(clap::Args, Default, PartialEq)]
pub(super) struct TrialFlags {
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=PreparedMaze::MAX_DIM.into()), help = with_default("Cells along each side", Recipe::default().dim))]
    dim: Option<u32>,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[arg(long, help = with_default("Flammability", Trial::default().q))]
    q: Option<Probability>,
    /// Decides the maze and the fire [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// A text map, a matrix, a Moving AI map, a .npy array or a PNG
    #[arg(long, value_name = "FILE", conflicts_with_all = RECIPE_FLAGS)]
    pub map: Option<PathBuf>,
    #[command(flatten)]
    map_flags: MapFlags,
    /// A trial code, from trials.csv or from the window
    #[arg(long, conflicts_with_all = RECIPE_FLAGS, conflicts_with_all = ["q", "seed"])]
    code: Option<String>,
}

impl TrialFlags {
    /// The trial asked for, unless no flag was given. `log` is told how a map was read.
    pub fn trial(&self, log: fn(String)) -> Result<Option<Trial>> {
        Ok(self.puzzle(log)?.map(|puzzle| puzzle.trial))
    }

    /// As [`Self::trial`], with the people and the fog of a code.
    pub fn puzzle(&self, log: fn(String)) -> Result<Option<Puzzle>> {
        let map = self.map_flags.load(self.map.as_deref(), log)?;
        if let Some(code) = &self.code {
            return Ok(Some(Puzzle::from_code(code, map).map_err(Usage::of)?));
        }
        let recipe = self
            .recipe
            .recipe(self.dim.unwrap_or(Recipe::default().dim))?;
        let q = self.q.unwrap_or(Trial::default().q);
        let source = map.map_or(Source::Generated(recipe), |map| Source::Map(Arc::new(map)));
        let trial = Trial::new(source, q, self.seed.unwrap_or_default());
        Ok((*self != Self::default()).then(|| trial.into()))
    }
}
