//! A batch with every setting decided.

use std::{
    collections::BTreeSet, num::NonZero, ops::Deref, path::PathBuf, sync::Arc, time::Duration,
};

use super::{BotCommand, Mazes, Place, Settings, Shard};
use crate::{
    lab::{
        Control, Result, SettingsError,
        folder::{default_folder, first_difference},
        room_for_worlds,
        stats::Escapes,
    },
    sim::{Format, Simulation},
    strategy::{Entrant, NameError, Sandbox},
    world::{Ends, Layout, ProbabilityList, Seed},
};

/// Every strategy on every fire in every maze, at every combination of settings. Made by [`Settings::resolve`].
#[derive(Clone, Debug)]
pub struct Sweep {
    pub(super) mazes: Mazes,
    pub(crate) fires: u32,
    pub(crate) q: ProbabilityList,
    pub(crate) strategies: Vec<String>,
    pub(crate) seed: Seed,
    pub(super) max_steps: Option<NonZero<u32>>,
    pub(super) shard: Shard,
    pub(super) bots: Vec<BotCommand>,
    pub(super) bot_timeout: Duration,
    pub(super) custom: Vec<Entrant>,
    /// If none was asked for, a folder that is resumed decides.
    pub(super) format: Option<Format>,
    pub(super) fresh: bool,
    pub(super) tournament: Option<TournamentEntry>,
}

/// What a sweep that is one entry of a tournament takes from that tournament.
#[derive(Clone, Debug)]
pub(super) struct TournamentEntry {
    /// The tournament's results directory.
    pub directory: PathBuf,
    /// The paths that belong to particular bots.
    pub bot_paths: Arc<BTreeSet<PathBuf>>,
    pub sandbox: Option<Arc<Sandbox>>,
    /// For the few messages of an entry that the tournament's user sees.
    pub control: Control,
}

/// Strategies that are known to be able to play a sweep.
#[derive(Clone, Debug)]
pub(super) struct CheckedEntrants {
    pub entrants: Vec<Entrant>,
    /// How many simulations of them fit in memory at once.
    pub worlds: usize,
}

impl Sweep {
    /// In one run, where each thread has a process of each bot.
    const MAX_PLAYING: usize = 32;
    /// In one set of results, which a tournament fills a strategy at a time.
    const MAX_STRATEGIES: usize = 1000;
    const MAX_POINTS: u128 = 100_000;
    const MAX_PAIRED: u128 = 5_000_000;
    const MAX_TRIALS: u128 = 1_000_000_000_000;

    /// Enters a strategy of your own beside the others.
    #[must_use]
    pub fn with(mut self, entrant: Entrant) -> Self {
        if !self.strategies.iter().any(|name| name == entrant.name()) {
            self.strategies.push(entrant.name().into());
        }
        self.custom.push(entrant);
        self
    }

    /// Makes [`Self::run`] set aside whatever results its folder holds, and play every trial. This is `--fresh`.
    #[must_use]
    pub fn fresh(self) -> Self {
        Self {
            fresh: true,
            ..self
        }
    }

    /// With only the strategies whose names pass the test.
    pub(super) fn only(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let mut sweep = self.clone();
        sweep.strategies.retain(|name| is_kept(name));
        sweep.bots.retain(|bot| is_kept(&bot.name));
        sweep
    }

    pub(super) fn get_sandbox(&self) -> Option<&Arc<Sandbox>> {
        self.tournament.as_ref()?.sandbox.as_ref()
    }

    /// The longest side of its mazes.
    pub(crate) fn largest_dim(&self) -> u32 {
        self.mazes.measures(self.mazes.source_count() - 1).dim
    }

    pub(super) fn format(&self) -> Format {
        self.format.unwrap_or(Format::CURRENT)
    }

    pub(crate) fn default_folder(&self) -> PathBuf {
        let map = if let Mazes::Map(map) = &self.mazes {
            map.to_string()
        } else {
            String::new()
        };
        // The name must not change with the format, or an upgrade would lose sight of an unfinished run.
        default_folder(
            "batch",
            &(
                Settings {
                    format: Some(Format::V1),
                    ..self.settings()
                },
                map,
            ),
        )
    }

    pub(super) fn check_size(&self) -> Result<(), SettingsError> {
        let points = self.mazes.source_count() as u128 * self.q.len() as u128;
        let pairs = Escapes::pairs(self.strategies.len().min(Self::MAX_STRATEGIES)).count();
        let strategies = self.strategies.len() as u128;
        let counts = [
            ("strategies", strategies, Self::MAX_STRATEGIES as u128),
            ("combinations of settings", points, Self::MAX_POINTS),
            (
                "rows of paired.csv",
                points * pairs as u128,
                Self::MAX_PAIRED,
            ),
            (
                "trials",
                points * u128::from(self.draws()),
                Self::MAX_TRIALS,
            ),
        ];
        match counts.into_iter().find(|(_, count, limit)| count > limit) {
            Some((what, count, limit)) => Err(SettingsError::TooMany { what, count, limit }),
            None => Ok(()),
        }
    }

    /// The strategies, in the order of their rows.
    pub fn entrants(&self) -> Result<Vec<Entrant>, NameError> {
        if self.strategies.is_empty() {
            return Err(NameError::NoneNamed);
        }
        self.custom
            .iter()
            .try_for_each(|entrant| Entrant::check_new_name(entrant.name()))?;
        let bots: Vec<_> = self
            .bots
            .iter()
            .map(|bot| bot.entrant(self.bot_timeout))
            .collect();
        let find = |name: &String| {
            self.custom
                .iter()
                .chain(&bots)
                .find(|entrant| entrant.name() == name)
                .cloned()
        };
        self.strategies
            .iter()
            .map(|name| find(name).map_or_else(|| name.parse(), Ok))
            .collect()
    }

    /// Finds what would stop the run, before anything is written.
    pub(super) fn preflight(&self, control: &Control) -> Result<CheckedEntrants> {
        if self.strategies.len() > Self::MAX_PLAYING {
            return Err(SettingsError::TooManyAtOnce {
                count: self.strategies.len(),
                limit: Self::MAX_PLAYING,
            }
            .into());
        }
        let limit_bot = |entrant: Entrant| entrant.with_bot_limits(self.get_sandbox().cloned());
        let entrants: Vec<_> = self.entrants()?.into_iter().map(limit_bot).collect();
        let built_in = entrants.iter().filter_map(Entrant::built_in);
        let borderline_dim = built_in.map(|row| row.borderline_dim).max().unwrap_or(0);
        let mut simulation = Simulation::new(&entrants);
        let mut worlds = usize::MAX;
        let sources = self.mazes.source_count();
        let largest_dim = self.largest_dim();
        // The last are the largest and the densest, and so the likeliest to be refused.
        for source in (0..sources).rev() {
            let dim = self.mazes.measures(source).dim;
            let checked = if dim <= borderline_dim { 100_000 } else { 1 };
            for maze in 0..self.mazes.count().min(checked).into() {
                control.check()?;
                let prepared = simulation.prepare(&self.trial(Place {
                    maze,
                    source,
                    fire: 0,
                    q: 0,
                }))?;
                if maze == 0 && dim == largest_dim {
                    worlds = worlds.min(room_for_worlds(prepared.map(), &entrants)?);
                }
            }
        }
        Ok(CheckedEntrants { entrants, worlds })
    }

    /// Everything that decides the rows, as `sweep.toml` holds it.
    pub(super) fn settings(&self) -> Settings {
        let mazes = match &self.mazes {
            Mazes::Generated(grid) => {
                let is_usual = grid.layout == Layout::RANDOM && grid.ends == Ends::Corners;
                Settings {
                    layout: (!is_usual).then_some(grid.layout),
                    ends: (!is_usual).then_some(grid.ends),
                    dim_list: Some(grid.dims.clone()),
                    p_list: grid.layout.has_wall_density().then(|| grid.p.clone()),
                    traps_list: Some(grid.traps.clone()),
                    mazes: NonZero::new(grid.count),
                    ..Settings::default()
                }
            }
            Mazes::Map(_) => Settings {
                map: Some(super::MAP.into()),
                ..Settings::default()
            },
        };
        Settings {
            format: Some(self.format()),
            fires: NonZero::new(self.fires),
            q: Some(self.q.clone()),
            strategies: Some(self.strategies.clone()),
            seed: Some(self.seed),
            max_steps: self.max_steps,
            shard: Some(self.shard).filter(|&shard| shard != Shard::WHOLE),
            bot_timeout: (!self.bots.is_empty()).then_some(self.bot_timeout.as_secs_f64()),
            bots: self.bots.clone(),
            ..mazes
        }
    }

    /// The first setting in which `wanted` differs, in words.
    pub(super) fn difference(&self, wanted: &Self) -> Result<Option<String>> {
        // Both are spelled out, since a file leaves out the usual layout and ends.
        let in_full = |sweep: &Self| match &sweep.mazes {
            Mazes::Generated(grid) => Settings {
                layout: Some(grid.layout),
                ends: Some(grid.ends),
                ..sweep.settings()
            },
            Mazes::Map(_) => sweep.settings(),
        };
        let difference = first_difference(&in_full(self), &in_full(wanted))?;
        Ok(difference
            .or_else(|| (self.mazes != wanted.mazes).then(|| "the map is another one".into())))
    }

    /// This sweep, with each setting of `wanted` that only adds trials or strategies to it.
    pub(super) fn grown_towards(&self, wanted: &Self) -> Self {
        let mut grown = self.clone();
        // The shards of format 1 would trade trials with each other.
        let may_add_draws = self.shard == Shard::WHOLE || self.format() != Format::V1;
        if may_add_draws {
            grown.fires = self.fires.max(wanted.fires);
        }
        if let (Mazes::Generated(grid), Mazes::Generated(other)) = (&mut grown.mazes, &wanted.mazes)
        {
            if may_add_draws {
                grid.count = grid.count.max(other.count);
            }
            take_if_superset(&mut grid.dims, &other.dims);
            take_if_superset(&mut grid.p, &other.p);
            take_if_superset(&mut grid.traps, &other.traps);
        }
        take_if_superset(&mut grown.q, &wanted.q);
        take_if_superset(&mut grown.strategies, &wanted.strategies);
        take_if_superset(&mut grown.bots, &wanted.bots);
        // The timeout is part of a bot's fingerprint, so its rows are played again.
        if self.bots.is_empty() || wanted.bot_timeout > self.bot_timeout {
            grown.bot_timeout = wanted.bot_timeout;
        }
        grown
    }
}

fn take_if_superset<T: PartialEq, List: Deref<Target = [T]> + Clone>(own: &mut List, other: &List) {
    if own.iter().all(|value| other.contains(value)) {
        own.clone_from(other);
    }
}
