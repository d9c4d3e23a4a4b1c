//! `firemaze maze`.

use std::io::Write;

use anyhow::Result;

use super::shared::RecipeFlags;
use crate::world::{Map, RandomMaze, Seed};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Cells along each side
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(2..=Map::MAX_SIDE as i64))]
    dim: u32,
    #[command(flatten)]
    draw: Draw,
}

/// What decides a generated maze, besides its size.
#[derive(clap::Args)]
pub(super) struct Draw {
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Decides the maze, which may have no path
    #[arg(long, value_name = "S", default_value_t)]
    seed: Seed,
}

impl Draw {
    pub fn maze(&self, dim: u32) -> Result<RandomMaze> {
        Ok(self.recipe.recipe(dim)?.maze(self.seed))
    }
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let maze = self.draw.maze(self.dim)?.build();
        Ok(write!(out, "{}", Map::from(maze))?)
    }
}
