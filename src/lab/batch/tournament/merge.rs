//! Joining the shards of a tournament.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Leaderboard, Register, Tournament, check_growth, entry_folder, take_folder};
use crate::lab::{
    Error, Result, TournamentError,
    batch::{
        Log,
        merge::{check_settings, check_shard_versions, merge_rows},
    },
};

impl Tournament {
    /// Writes to `out` the tournament whose shards are in `folders`. A bot that is out of one is out of all.
    pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Leaderboard> {
        let mut shards = Vec::new();
        let mut put_out = BTreeMap::new();
        let mut options = None;
        for folder in folders {
            let register = Register::load(folder)?.filter(|register| register.is_finished);
            let register = register.ok_or_else(|| TournamentError::Unfinished(folder.clone()))?;
            shards.push((folder.as_path(), register.sweep(folder)?));
            put_out.extend(register.out);
            options = options.or(register.options);
        }
        shards.sort_by_key(|(_, sweep)| sweep.shard.index);
        let shards: Vec<_> = shards
            .iter()
            .map(|(folder, sweep)| (*folder, sweep))
            .collect();
        let whole = check_settings(&shards)?;
        let list_entries = |name: &str| {
            folders
                .iter()
                .map(|shard| entry_folder(shard, name))
                .collect::<Vec<_>>()
        };
        let mut ranked = whole
            .strategies
            .iter()
            .filter(|name| !put_out.contains_key(*name));
        ranked.try_for_each(|name| check_shard_versions(&list_entries(name)))?;

        let _lock = take_folder(out)?;
        let stored = Register::load(out)?;
        if let Some(stored) = stored {
            check_growth(&stored.sweep(out)?, &whole, out).map_err(Error::without_fresh_advice)?;
        }
        let register = Register::begin(&whole, options, put_out, out)?;
        for name in &whole.strategies {
            Log::join(shards.iter().map(|&(folder, _)| folder), out, name)?;
            if !register.out.contains_key(name) {
                merge_rows(&list_entries(name), &entry_folder(out, name))?;
            }
        }
        Leaderboard::publish(&whole, register, out)
    }
}
