//! Joining shards.

use std::{
    fs::File,
    io::{BufReader, Read, Seek},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    Log, Shard, Stored, Summary, Sweep, TRIALS, Union, Versions, rows::draft_rows,
    survey::open_rows,
};
use crate::lab::{
    Error, MergeError, Result,
    folder::{Claim, LockedFolder},
};

struct Part<'a> {
    folder: &'a Path,
    sweep: Sweep,
    versions: Versions,
}

impl<'a> Part<'a> {
    fn open(folder: &'a Path) -> Result<Self> {
        let sweep = Stored::open(folder)?.sweep;
        Ok(Self {
            folder,
            versions: Versions::load_or_infer(folder, &sweep)?,
            sweep,
        })
    }

    fn check_finished(&self) -> Result<()> {
        let mut done = 0;
        for record in Union::new(open_rows(self.folder, &self.sweep)?)? {
            done += u64::from(record?.is_complete());
        }
        let wanted = self.sweep.trial_count();
        if done == wanted {
            return Ok(());
        }
        Err(MergeError::Unfinished {
            shard: self.sweep.shard,
            folder: self.folder.into(),
            done,
            wanted,
        }
        .into())
    }
}

/// Writes to `out` the rows that a single run of the sweep in `folders` would have given.
///
/// Shards that different versions of a strategy played are refused. Other rows in `out` are set aside.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let summary = merge_rows(folders, out)?;
    summary.save(out).map(|()| summary)
}

/// As [`merge`], with no summary and no plots.
pub(super) fn merge_rows(folders: &[PathBuf], out: &Path) -> Result<Summary> {
    let mut parts = folders
        .iter()
        .map(|folder| Part::open(folder))
        .collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.sweep.shard.index);
    let shards: Vec<_> = parts
        .iter()
        .map(|part| (part.folder, &part.sweep))
        .collect();
    let whole = check_settings(&shards)?;
    check_versions(&parts)?;

    // First, so that an unfinished shard is found before anything is written.
    parts.iter().try_for_each(Part::check_finished)?;

    let folder = LockedFolder::take(out)?;
    let claim = Claim::take(&folder, whole).map_err(Error::without_fresh_advice)?;
    let mut readers = Vec::new();
    for part in &parts {
        readers.extend(open_rows(part.folder, &part.sweep)?);
    }
    let path = out.join(TRIALS);
    let (draft, tally) = draft_rows(&path, &claim.experiment, Union::new(readers)?)?;
    if !has_same_bytes(draft.file(), &path).unwrap_or(false) {
        let earlier = claim.clear()?;
        for name in &claim.experiment.strategies {
            if let Some(earlier) = &earlier {
                Log::set_aside(out, earlier, name)?;
            }
            Log::join(parts.iter().map(|part| part.folder), out, name)?;
        }
        let played = parts.iter().filter(|part| part.sweep.trial_count() > 0);
        let mut versions = played.clone().next().unwrap_or(&parts[0]).versions.clone();
        played.for_each(|part| versions.inherit(&part.versions, true));
        versions.save(out)?;
        draft.commit(&path).map_err(Error::unwritable(&path))?;
    }
    Ok(tally.summary())
}

fn has_same_bytes(mut file: &File, path: &Path) -> std::io::Result<bool> {
    let other = File::open(path)?;
    file.rewind()?;
    let bytes = |file| BufReader::new(file).bytes().map(Result::ok);
    Ok(file.metadata()?.len() == other.metadata()?.len() && bytes(file).eq(bytes(&other)))
}

/// The sweep that these shards, in order and each with its folder, make up.
pub(super) fn check_settings(shards: &[(&Path, &Sweep)]) -> Result<Sweep> {
    let &(first_folder, first) = shards.first().ok_or(MergeError::Nothing)?;
    let Shard { index, count } = first.shard;
    for &(folder, sweep) in shards {
        let comparable = Sweep {
            shard: Shard {
                index,
                ..sweep.shard
            },
            ..sweep.clone()
        };
        if let Some(difference) = first.difference(&comparable)? {
            return Err(MergeError::OtherSettings {
                folders: [first_folder.into(), folder.into()],
                difference,
            }
            .into());
        }
    }
    if let Some(&[(folder, sweep), (other_folder, _)]) = shards
        .array_windows()
        .find(|[(_, one), (_, other)]| one.shard == other.shard)
    {
        return Err(MergeError::Repeated {
            shard: sweep.shard,
            folders: [folder.into(), other_folder.into()],
        }
        .into());
    }
    let missing = (0..count)
        .map(|index| Shard { index, count })
        .filter(|&shard| {
            shards
                .binary_search_by_key(&shard.index, |(_, sweep)| sweep.shard.index)
                .is_err()
        });
    let named: Vec<_> = missing.take(50).collect();
    if !named.is_empty() {
        return Err(MergeError::Missing {
            missing: count as usize - shards.len(),
            count,
            first: named,
        }
        .into());
    }
    Ok(Sweep {
        format: Some(first.format()),
        ..first.whole()
    })
}

/// Checks that one version of each strategy played all the shards in `directories`.
pub(super) fn check_shard_versions(directories: &[PathBuf]) -> Result<()> {
    let parts = directories
        .iter()
        .map(|directory| Part::open(directory))
        .collect::<Result<Vec<_>>>()?;
    Ok(check_versions(&parts)?)
}

fn check_versions(parts: &[Part]) -> Result<(), MergeError> {
    let mut played = parts.iter().filter(|part| part.sweep.trial_count() > 0);
    let Some(first) = played.next() else {
        return Ok(());
    };
    played
        .cartesian_product(&first.sweep.strategies)
        .try_for_each(|(other, strategy)| {
            (first.versions.check_same(&other.versions, strategy)).map_err(|mismatch| {
                MergeError::StrategyChanged {
                    strategy: strategy.into(),
                    folders: [first.folder.into(), other.folder.into()],
                    mismatch,
                }
            })
        })
}
