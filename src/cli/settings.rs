//! The flags that set up a batch.

use std::{num::NonZero, path::PathBuf, str::FromStr};

use super::{
    Usage,
    racers::RacerFlags,
    shared::{LayoutFlags, MapFlags, RECIPE_FLAGS},
    with_default,
};
use crate::{
    lab::{self, DimList, FolderError, Settings, SettingsError, Shard, TournamentError},
    terminal::log_message,
    world::{LoadError, ProbabilityList, Recipe, Seed},
};

#[derive(clap::Args)]
pub(super) struct SettingsFlags {
    #[arg(long, value_name = "LIST", help = with_default("Cells along each side of a maze, as 20,50 or FROM:TO:STEP", Settings::DEFAULT_DIM))]
    dim: Option<DimList>,
    #[arg(long, value_name = "LIST", help = with_default("Chances that a cell is a wall", Recipe::USUAL_P))]
    p: Option<ProbabilityList>,
    /// Chances that an open cell is a trap [default: 0]
    #[arg(long, value_name = "LIST")]
    traps: Option<ProbabilityList>,
    #[command(flatten)]
    layout: LayoutFlags,
    #[arg(long, value_name = "M", value_parser = positive::<NonZero<u32>>, help = with_default("Number of solvable mazes, for each dim, p and traps", Settings::DEFAULT_MAZES))]
    mazes: Option<NonZero<u32>>,
    /// Use this one map instead of random mazes
    #[arg(long, value_name = "FILE", conflicts_with_all = RECIPE_FLAGS, conflicts_with = "mazes")]
    map: Option<PathBuf>,
    #[command(flatten)]
    map_flags: MapFlags,
    #[arg(long, value_name = "F", value_parser = positive::<NonZero<u32>>, help = with_default("Fires in each maze, for each q", format!("{}, or {} on a map", Settings::DEFAULT_FIRES, Settings::DEFAULT_FIRES_ON_MAP)))]
    fires: Option<NonZero<u32>>,
    #[arg(long, value_name = "LIST", help = with_default("Flammabilities, as 0.1,0.3 or FROM:TO:STEP", Settings::DEFAULT_Q))]
    q: Option<ProbabilityList>,
    #[command(flatten)]
    racers: RacerFlags,
    /// Decides every maze and fire [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    /// Ticks before an agent times out [default: four times the number of cells]
    #[arg(long, value_name = "TICKS", value_parser = positive::<NonZero<u32>>)]
    max_steps: Option<NonZero<u32>>,
    /// Run only part I of N, counted from 0; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Threads to work on; the results do not depend on it [default: all cores]
    #[arg(long, value_name = "T", value_parser = positive::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Take settings from a sweep.toml; flags override it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

pub(super) fn positive<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "it must be a whole number from 1 to 4294967295")
}

impl SettingsFlags {
    /// The flags, over the file that they name. Each bot command that the file contributes is printed.
    pub fn settings(mut self) -> lab::Result<Settings> {
        let config = self.config.take();
        let flags = Settings::from(self);
        match config {
            Some(path) => Ok(flags.or_from_file(Settings::load(&path)?, &path, log_message)),
            None => Ok(flags),
        }
    }
}

/// Tells settings that are bad usage from other failures.
pub(super) fn classify(error: lab::Error) -> anyhow::Error {
    match error {
        lab::Error::Settings(SettingsError::Recipe(_) | SettingsError::MapRequired(_))
        | lab::Error::Load(LoadError::InvalidEnd { .. })
        | lab::Error::Name(_)
        | lab::Error::Folder(FolderError::NoStrategy { .. } | FolderError::OtherBot { .. })
        | lab::Error::Tournament(TournamentError::ShardWithoutSeed) => Usage::of(error).into(),
        other => other.into(),
    }
}

impl From<SettingsFlags> for Settings {
    fn from(flags: SettingsFlags) -> Self {
        Self {
            layout: flags.layout.layout,
            ends: flags.layout.ends,
            dim_list: flags.dim,
            p_list: flags.p,
            traps_list: flags.traps,
            legend: flags.map_flags.legend,
            from: flags.map_flags.from,
            to: flags.map_flags.to,
            mazes: flags.mazes,
            map: flags.map,
            fires: flags.fires,
            q: flags.q,
            strategies: flags.racers.strategies,
            seed: flags.seed,
            max_steps: flags.max_steps,
            shard: flags.shard,
            threads: flags.threads,
            bot_timeout: flags.racers.bot_timeout,
            bots: flags.racers.bots,
            ..Self::default()
        }
    }
}
