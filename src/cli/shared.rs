//! Flags that several commands have.

use std::{path::Path, str::FromStr};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::{Usage, settings::classify};
use crate::{
    lab::Settings,
    world::{Cell, Ends, Layout, Legend, Map, Probability, Recipe, RecipeError},
};

/// The flags that describe a generated maze, and so make no sense beside a map or a code.
pub(super) const RECIPE_FLAGS: [&str; 5] = ["dim", "p", "traps", "layout", "ends"];

#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
pub(super) struct LayoutFlags {
    /// How the walls are laid out: each by chance, or as the corridors of a ship [default: random]
    #[arg(long, ignore_case = true, value_parser = one_of::<Layout>(Layout::all().map(Layout::name)))]
    pub layout: Option<Layout>,
    /// Where the start and the goal go [default: corners, or random on a ship]
    #[arg(long, ignore_case = true, value_parser = one_of::<Ends>(Ends::VARIANTS.iter().copied()))]
    pub ends: Option<Ends>,
}

pub(super) fn one_of<T>(
    names: impl Iterator<Item = &'static str>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// What describes one generated maze, besides its size.
#[derive(clap::Args, Default, PartialEq)]
pub(super) struct RecipeFlags {
    #[arg(long, help = super::with_default("Chance that a cell is a wall", Recipe::USUAL_P))]
    p: Option<Probability>,
    /// Chance that an open cell is a trap [default: 0]
    #[arg(long, value_name = "DENSITY")]
    traps: Option<Probability>,
    #[command(flatten)]
    layout: LayoutFlags,
}

impl RecipeFlags {
    pub fn recipe(&self, dim: u32) -> Result<Recipe, Usage> {
        let layout = self.layout.layout.unwrap_or_default();
        if self.p.is_some() && !layout.has_wall_density() {
            return Err(Usage::of(RecipeError::NoWallDensity(layout)));
        }
        let usual = Recipe::default().with_layout(layout);
        let recipe = Recipe {
            dim,
            p: self.p.unwrap_or(usual.p),
            traps: self.traps.unwrap_or(usual.traps),
            ends: self.layout.ends.unwrap_or(usual.ends),
            layout,
        };
        recipe.check().map_err(Usage::of)?;
        Ok(recipe)
    }
}

/// How to read the file that `--map` names.
#[derive(clap::Args, Default, PartialEq)]
pub(super) struct MapFlags {
    /// What the map's symbols stand for, as in wall=1,floor=0,start=2,goal=3,fire=4,trap=5; a name may repeat
    #[arg(long, value_name = "NAME=SYMBOL,...")]
    pub legend: Option<Legend>,
    /// Column and row of the map to start from, counted from 0 [default: its start]
    #[arg(long, value_name = "X,Y")]
    pub from: Option<Cell>,
    /// Column and row of the map to reach [default: its goal]
    #[arg(long, value_name = "X,Y")]
    pub to: Option<Cell>,
}

impl MapFlags {
    /// Reads the map at `path`, if there is one, and passes `log` a description of how it was read.
    pub fn load(&self, path: Option<&Path>, log: fn(String)) -> Result<Option<Map>> {
        let settings = Settings {
            map: path.map(Path::to_owned),
            legend: self.legend.clone(),
            from: self.from,
            to: self.to,
            ..Settings::default()
        };
        settings.load_map(log).map_err(classify)
    }
}
