//! The settings of a batch as people give them: as flags, in `sweep.toml`, or both.

use std::{
    collections::BTreeMap,
    num::NonZero,
    ops::Deref,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BotCommand, DimList, Grid, Mazes, Shard, Sweep};
use crate::{
    lab::{Result, SettingsError, files::read_toml},
    sim::Format,
    strategy::{Bot, Entrant},
    terminal::quote_argument,
    world::{
        Cell, Ends, Layout, Legend, Map, MapFile, Probability, ProbabilityList, Recipe,
        RecipeError, Seed,
    },
};

/// Any subset of a batch's settings. [`Self::resolve`] fills in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The format of the results, which decides their fires. If none is given it is that of the folder, or else the newest
    pub format: Option<Format>,
    /// How the walls are laid out
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// Where the start and the goal go
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<Ends>,
    /// Cells along each side of a maze
    #[serde(skip)]
    pub dim: Option<u32>,
    /// Several values in place of `dim`
    #[serde(rename = "dim", serialize_with = "one_or_many")]
    pub dim_list: Option<DimList>,
    /// Chance that a cell is a wall
    #[serde(skip)]
    pub p: Option<Probability>,
    /// Several values in place of `p`
    #[serde(rename = "p", serialize_with = "one_or_many")]
    pub p_list: Option<ProbabilityList>,
    /// Chance that an open cell is a trap
    #[serde(skip)]
    pub traps: Option<Probability>,
    /// Several values in place of `traps`
    #[serde(rename = "traps", serialize_with = "one_or_many")]
    pub traps_list: Option<ProbabilityList>,
    /// Number of solvable mazes
    pub mazes: Option<NonZero<u32>>,
    /// Use this one map instead of random mazes
    pub map: Option<PathBuf>,
    /// What the symbols of the map stand for
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legend: Option<Legend>,
    /// The start on the map, in place of its own
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "deserialize_cell"
    )]
    pub from: Option<Cell>,
    /// The goal on the map, in place of its own
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "deserialize_cell"
    )]
    pub to: Option<Cell>,
    /// Fires in each maze, for each q
    pub fires: Option<NonZero<u32>>,
    /// Flammabilities, as 0.1,0.3 or FROM:TO:STEP
    pub q: Option<ProbabilityList>,
    /// The strategies to run
    pub strategies: Option<Vec<String>>,
    /// Decides every maze and fire
    pub seed: Option<Seed>,
    /// Ticks before an agent times out
    pub max_steps: Option<NonZero<u32>>,
    /// Run only part I of N, counted from 0; `merge` joins the parts
    pub shard: Option<Shard>,
    /// Threads to work on; the results do not depend on it
    pub threads: Option<NonZero<usize>>,
    /// Seconds that a bot may take to start or to reply
    pub bot_timeout: Option<f64>,
    /// Enter an outside program as a strategy; may be repeated
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bots: Vec<BotCommand>,
}

/// A list of one is written as a plain value.
fn one_or_many<T: Serialize, S: Serializer>(
    list: &Option<impl Deref<Target = [T]>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match list.as_deref() {
        Some([one]) => serializer.serialize_some(one),
        other => other.serialize(serializer),
    }
}

/// Reads a cell that is written as its flag is, or as a pair of numbers.
fn deserialize_cell<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Cell>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a cell, as \"X,Y\" or [X, Y]")]
    enum RawCell {
        Text(String),
        Pair(Cell),
    }

    match RawCell::deserialize(deserializer)? {
        RawCell::Text(text) => text.parse().map(Some).map_err(serde::de::Error::custom),
        RawCell::Pair(cell) => Ok(Some(cell)),
    }
}

impl Settings {
    pub(crate) const DEFAULT_DIM: u32 = 100;
    pub(crate) const DEFAULT_MAZES: u32 = 100;
    pub(crate) const DEFAULT_FIRES: u32 = 10;
    pub(crate) const DEFAULT_FIRES_ON_MAP: u32 = 1000;
    pub(crate) const DEFAULT_Q: &str = "0:1:0.05";

    /// Reads a `sweep.toml`. Its `map` is relative to the file.
    pub fn load(path: &Path) -> Result<Self> {
        let settings: Self = read_toml(path)?;
        if settings == Self::default() {
            return Err(SettingsError::Empty(path.into()).into());
        }
        if settings.map.is_some() && settings.describes_random_mazes() {
            return Err(SettingsError::MapAndRecipe(path.into()).into());
        }
        Ok(Self {
            map: settings.map.as_ref().map(|map| path.with_file_name(map)),
            ..settings
        })
    }

    fn describes_random_mazes(&self) -> bool {
        let has_value = self.dim.is_some() || self.p.is_some() || self.traps.is_some();
        let has_list =
            self.dim_list.is_some() || self.p_list.is_some() || self.traps_list.is_some();
        let has_layout = self.layout.is_some() || self.ends.is_some();
        has_value || has_list || has_layout || self.mazes.is_some()
    }

    /// These settings, with those that they leave open taken from `base`.
    pub fn or(self, mut base: Self) -> Self {
        if self.describes_random_mazes() || self.map.is_some() {
            base.map = None;
            base.legend = None;
            base.from = None;
            base.to = None;
        }
        // `strategies` decides who plays, so a bot of `base` that it does not name must not run.
        if let Some(names) = &self.strategies {
            let is_named = |bot: &BotCommand| {
                names
                    .iter()
                    .any(|name| name.trim().eq_ignore_ascii_case(&bot.name))
            };
            base.bots.retain(is_named);
        }
        if self.layout.is_some_and(|layout| !layout.has_wall_density()) {
            base.p = None;
            base.p_list = None;
        }
        Self {
            map: self.map.or(base.map),
            legend: self.legend.or(base.legend),
            from: self.from.or(base.from),
            to: self.to.or(base.to),
            format: self.format.or(base.format),
            layout: self.layout.or(base.layout),
            ends: self.ends.or(base.ends),
            dim_list: self
                .dim_list
                .or(base.dim_list.filter(|_| self.dim.is_none())),
            dim: self.dim.or(base.dim),
            p_list: self.p_list.or(base.p_list.filter(|_| self.p.is_none())),
            p: self.p.or(base.p),
            traps_list: self
                .traps_list
                .or(base.traps_list.filter(|_| self.traps.is_none())),
            traps: self.traps.or(base.traps),
            mazes: self.mazes.or(base.mazes),
            fires: self.fires.or(base.fires),
            q: self.q.or(base.q),
            strategies: self.strategies.or(base.strategies),
            seed: self.seed.or(base.seed),
            max_steps: self.max_steps.or(base.max_steps),
            shard: self.shard.or(base.shard),
            threads: self.threads.or(base.threads),
            bot_timeout: self.bot_timeout.or(base.bot_timeout),
            bots: [base.bots, self.bots].concat(),
        }
    }

    /// As [`Self::or`], where `base` was read from `path`. `log` is told of each command that will run because of it.
    pub(crate) fn or_from_file(self, base: Self, path: &Path, log: impl Fn(String)) -> Self {
        let own_bots = self.bots.clone();
        let settings = self.or(base);
        for bot in settings
            .bots
            .iter()
            .filter(|bot| own_bots.iter().all(|own| own.name != bot.name))
        {
            log(format!(
                "Running a command from {}: --bot {}",
                path.display(),
                quote_argument(&bot.to_string())
            ));
        }
        settings
    }

    /// The generated mazes that these settings describe.
    fn grid(&self) -> Result<Grid, SettingsError> {
        let layout = self.layout.unwrap_or_default();
        let usual = Recipe::default().with_layout(layout);
        if !layout.has_wall_density() && (self.p.is_some() || self.p_list.is_some()) {
            return Err(RecipeError::NoWallDensity(layout).into());
        }
        let one_dim = || DimList::new(vec![self.dim.unwrap_or(Self::DEFAULT_DIM)]);
        let dims = self.dim_list.clone().map_or_else(one_dim, Ok)?;
        dims.iter()
            .try_for_each(|&dim| Recipe { dim, ..usual }.check())?;
        let one_p = self.p.unwrap_or(usual.p).into();
        let one_traps = self.traps.unwrap_or(usual.traps).into();
        Ok(Grid {
            layout,
            ends: self.ends.unwrap_or(usual.ends),
            dims,
            p: self.p_list.clone().unwrap_or(one_p),
            traps: self.traps_list.clone().unwrap_or(one_traps),
            count: self.mazes.map_or(Self::DEFAULT_MAZES, NonZero::get),
        })
    }

    /// Reads the map, if there is one, and passes `log` a description of how it was read.
    pub(crate) fn load_map(&self, log: impl FnOnce(String)) -> Result<Option<Map>> {
        let Some(path) = &self.map else {
            let options = [
                self.legend.as_ref().map(|_| "--legend"),
                self.from.map(|_| "--from"),
                self.to.map(|_| "--to"),
            ];
            let given = options.into_iter().flatten().next();
            return given.map_or(Ok(None), |option| {
                Err(SettingsError::MapRequired(option).into())
            });
        };
        let mut file = MapFile::load(path, self.legend.as_ref())?;
        file.set_ends(self.from, self.to)?;
        log(file.describe(path));
        Ok(Some(file.into_playable()?))
    }

    /// Fills in the defaults and loads the map.
    pub fn resolve(self) -> Result<Sweep> {
        self.resolve_with_log(drop)
    }

    /// As [`Self::resolve`]. `log` is told how the map was read.
    pub(crate) fn resolve_with_log(self, log: impl FnOnce(String)) -> Result<Sweep> {
        let map = self.load_map(log)?;
        self.resolve_on(map.map(Arc::new))
    }

    /// Fills in the defaults, for a sweep on `map` or else on generated mazes.
    pub(crate) fn resolve_on(self, map: Option<Arc<Map>>) -> Result<Sweep> {
        let usual_fires = if map.is_some() {
            Self::DEFAULT_FIRES_ON_MAP
        } else {
            Self::DEFAULT_FIRES
        };
        let mazes = match map {
            Some(map) => Mazes::Map(map),
            None => Mazes::Generated(self.grid()?),
        };
        let seconds = self
            .bot_timeout
            .unwrap_or(Bot::DEFAULT_TIMEOUT.as_secs_f64());
        let bot_timeout = Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|timeout| !timeout.is_zero());

        // A bot named twice keeps its later command, so that flags override a file.
        let bots: BTreeMap<_, _> = self
            .bots
            .iter()
            .map(|bot| (bot.name.clone(), bot.clone()))
            .collect();
        let named = self.strategies.unwrap_or_else(|| {
            Entrant::usual()
                .iter()
                .map(|entrant| entrant.name().into())
                .collect()
        });
        let mut strategies = Vec::new();
        for name in named
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
            .chain(bots.keys().map(String::as_str))
        {
            let bot = bots
                .keys()
                .find(|bot| bot.eq_ignore_ascii_case(name) && !bots.contains_key(name));
            let name = name.parse::<Entrant>().map_or_else(
                |_| bot.map_or(name, String::as_str).into(),
                |known| known.name().to_owned(),
            );
            if !strategies.contains(&name) {
                strategies.push(name);
            }
        }

        let sweep = Sweep {
            fires: self.fires.map_or(usual_fires, NonZero::get),
            mazes,
            q: self.q.map_or_else(|| Self::DEFAULT_Q.parse(), Ok)?,
            strategies,
            seed: self.seed.unwrap_or_default(),
            max_steps: self.max_steps,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            bots: bots.into_values().collect(),
            bot_timeout: bot_timeout.ok_or(SettingsError::BotTimeout(seconds))?,
            custom: Vec::new(),
            format: self.format,
            fresh: false,
            tournament: None,
        };
        sweep.check_size()?;
        Ok(sweep)
    }
}
