//! `versions.toml`: which version of each strategy played a directory's rows.
//!
//! Batches, tournaments and merges share one rule: two runs' rows of a strategy are joined only if [`Versions::check_same`] passes.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{Sweep, VERSIONS};
use crate::{
    lab::{
        Result,
        files::{read_toml, write_toml},
    },
    sim::{Format, Outcome},
    strategy::{Entrant, Fingerprint, Mismatch},
    world::Tick,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Versions {
    format: Format,
    /// Whether every row of every bot was played in a sandbox.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_confined: bool,
    strategies: BTreeMap<String, Fingerprint>,
    /// How each strategy ended some trials that all format 2 shards played. It adds to their narrower fingerprints.
    #[serde(default, skip_serializing)]
    probes: BTreeMap<String, Vec<(Outcome, Tick)>>,
}

impl Versions {
    fn new(strategies: impl Iterator<Item = (String, Fingerprint)>) -> Self {
        Self {
            format: Format::CURRENT,
            is_confined: false,
            strategies: strategies.collect(),
            probes: BTreeMap::new(),
        }
    }

    /// Of the `entrants` of `sweep`, as they are now.
    pub fn measure(sweep: &Sweep, entrants: &[Entrant]) -> Self {
        let excluded = sweep
            .tournament
            .as_ref()
            .map(|entry| entry.bot_paths.clone())
            .unwrap_or_default();
        let fingerprints = entrants
            .iter()
            .map(|entrant| (entrant.name().into(), entrant.fingerprint(&excluded)));
        Self {
            is_confined: sweep.get_sandbox().is_some(),
            ..Self::new(fingerprints)
        }
    }

    /// The file in `directory`, if there is one.
    pub fn load(directory: &Path) -> Result<Option<Self>> {
        let path = directory.join(VERSIONS);
        path.exists().then(|| read_toml(&path)).transpose()
    }

    /// As [`Self::load`]. Without a file, the format of `sweep` gives the versions of its built-in strategies.
    pub fn load_or_infer(directory: &Path, sweep: &Sweep) -> Result<Self> {
        let infer = |name: &String| {
            let current = name
                .parse::<Entrant>()
                .ok()?
                .fingerprint(&Default::default());
            let is_first_release = sweep.format() == Format::V1;
            Some((
                name.clone(),
                if is_first_release {
                    Fingerprint::of_version(1)
                } else {
                    current
                },
            ))
        };
        Ok(Self::load(directory)?
            .unwrap_or_else(|| Self::new(sweep.strategies.iter().filter_map(infer))))
    }

    pub fn save(&self, directory: &Path) -> Result<()> {
        write_toml(&directory.join(VERSIONS), self)
    }

    /// Fails unless `self` and `other` show one version of `strategy`.
    pub fn check_same(&self, other: &Self, strategy: &str) -> Result<(), Mismatch> {
        match [self, other].map(|versions| versions.strategies.get(strategy)) {
            [Some(own), Some(other)] => own.check_same(other)?,
            // Format 1 shards record nothing, and have always merged.
            [None, None] => {}
            _ => {
                return Err(Mismatch::Unverifiable(
                    "its stored rows have no fingerprint".into(),
                ));
            }
        }
        match [self, other].map(|versions| versions.probes.get(strategy)) {
            [Some(own), Some(other)] if own.iter().zip(other).any(|(own, other)| own != other) => {
                Err(Mismatch::Changed("the same trials end differently".into()))
            }
            _ => Ok(()),
        }
    }

    /// Takes the bots' outputs from `stored`, and its confinement if `are_rows_kept`.
    pub fn inherit(&mut self, stored: &Self, are_rows_kept: bool) {
        self.is_confined &= stored.is_confined || !are_rows_kept;
        for (name, fingerprint) in &mut self.strategies {
            if let Some(earlier) = stored.strategies.get(name) {
                fingerprint.inherit_outputs(earlier);
            }
        }
    }

    /// Records the files that bots have written between this measurement and `current`. See [`Fingerprint::record_outputs`].
    pub fn record_outputs(&mut self, current: &Self, is_first_trial: bool) {
        for (own, current) in self
            .strategies
            .values_mut()
            .zip(current.strategies.values())
        {
            own.record_outputs(current, is_first_trial);
        }
    }
}
