//! A tournament's results: the joined rows, and the ranking as a table and as CSV.

use std::{fmt, path::Path};

use serde::Serialize;

use super::{LEADERBOARD, PAGE, Register, entry_folder, page};
use crate::{
    lab::{
        Error, Result, Summary, Sweep,
        batch::{Record, RowReader, SETTINGS, TRIALS, Versions, rows::draft_rows},
        files::{get_csv_prefix, write_atomically, write_prefixed_csv, write_toml},
        stats::tidy,
    },
    strategy::Entrant,
};

/// Who ranks where, and who is out. It prints as a table.
#[derive(Clone, Debug)]
pub struct Leaderboard {
    /// Of the entries that are not out.
    pub summary: Summary,
    /// The name of each bot that is out, and why.
    pub out: Vec<(String, String)>,
    /// The name of each ranked bot that played some trials where it could read the seed and the results.
    pub unconfined: Vec<String>,
}

/// A row of `leaderboard.csv`. A bot that is out has no figures.
#[derive(Default, Serialize)]
struct Row<'a> {
    rank: Option<usize>,
    strategy: &'a str,
    rate: Option<f64>,
    ci_low: Option<f64>,
    ci_high: Option<f64>,
    status: &'a str,
    gap_closed: Option<f64>,
    think_us_per_move: Option<f64>,
    faults: Option<u64>,
    trials: Option<u64>,
    level_with: String,
    is_yardstick: bool,
    /// Only of a ranked bot.
    confined: Option<bool>,
}

impl Leaderboard {
    /// Makes `out` the results folder of one batch of the entries that are in, and adds the ranking.
    ///
    /// All that it replaces was made from the entries' own folders, which keep their earlier results.
    pub(super) fn publish(sweep: &Sweep, mut register: Register, out: &Path) -> Result<Self> {
        let ranked = sweep.only(|name| !register.out.contains_key(name));
        let entries: Vec<_> = (ranked.strategies.iter())
            .map(|name| sweep.only(|other| other == name))
            .collect();
        let path = out.join(TRIALS);
        let (draft, tally) = draft_rows(&path, &ranked, side_by_side(&entries, out)?)?;
        write_toml(&out.join(SETTINGS), &ranked.settings())?;
        draft.commit(&path).map_err(Error::unwritable(&path))?;

        let mut unconfined = Vec::new();
        for bot in &ranked.bots {
            if !Versions::load(&entry_folder(out, &bot.name))?
                .is_some_and(|versions| versions.is_confined)
            {
                unconfined.push(bot.name.clone());
            }
        }
        let reasons = register.out.iter();
        let mut leaderboard = Self {
            summary: tally.summary(),
            unconfined,
            out: reasons
                .map(|(name, out)| (name.clone(), out.reason.clone()))
                .collect(),
        };
        (leaderboard.out).sort_by(|(one, _), (other, _)| Entrant::reading_order(one, other));
        leaderboard.summary.save(out)?;
        let prefix = get_csv_prefix(
            leaderboard
                .rows()
                .flat_map(|row| [row.strategy, row.status]),
        );
        write_prefixed_csv(&out.join(LEADERBOARD), prefix, leaderboard.rows())?;
        write_atomically(&out.join(PAGE), page::render(&leaderboard, out)?.as_bytes())?;
        register.is_finished = true;
        register.save(out)?;
        Ok(leaderboard)
    }

    /// The number of bots that are not out.
    pub fn count_ranked_bots(&self) -> usize {
        self.summary.sweep.bots.len()
    }

    /// A sentence on whether the ranked bots were confined, if there are any.
    pub(super) fn describe_confinement(&self) -> Option<String> {
        match (self.unconfined.len(), self.count_ranked_bots()) {
            (_, 0) => None,
            (0, _) => Some(
                "The bots were confined: the files of these results were closed to them.".into(),
            ),
            (count, total) => Some(format!(
                "Bots that were not confined, and could read the seed: {count} of {total}."
            )),
        }
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let ranked = self.summary.standings().into_iter().map(|standing| Row {
            rank: Some(standing.rank),
            strategy: standing.name,
            rate: Some(tidy(standing.rate.value)),
            ci_low: Some(tidy(standing.rate.low)),
            ci_high: Some(tidy(standing.rate.high)),
            status: "ok",
            gap_closed: standing.gap_closed.map(tidy),
            think_us_per_move: Some(tidy(standing.think_us_per_move)),
            faults: Some(standing.errors),
            trials: Some(standing.trials),
            is_yardstick: Entrant::is_built_in(standing.name),
            confined: (!Entrant::is_built_in(standing.name))
                .then(|| !self.unconfined.iter().any(|name| name == standing.name)),
            level_with: standing.level_with,
        });
        ranked.chain(self.out.iter().map(|(name, reason)| Row {
            strategy: name,
            status: reason,
            ..Row::default()
        }))
    }
}

/// Each trial, with its row from each of the entries.
fn side_by_side<'a>(
    entries: &'a [Sweep],
    out: &Path,
) -> Result<impl Iterator<Item = Result<Record>> + use<'a>> {
    let mut readers = Vec::new();
    for entry in entries {
        let path = entry_folder(out, &entry.strategies[0]).join(TRIALS);
        readers.push((RowReader::open(&path, entry)?, path));
    }
    Ok(entries[0].places().map(move |place| {
        let mut joined = Record {
            place,
            discarded: 0,
            entries: Vec::with_capacity(readers.len()),
        };
        for (reader, path) in &mut readers {
            let record = reader
                .next()
                .transpose()?
                .filter(|record| record.place == place);
            let record = record.ok_or_else(|| Error::damaged(path, None, "a trial is missing"))?;
            joined.discarded = record.discarded;
            joined.entries.extend(record.entries);
        }
        Ok(joined)
    }))
}

impl fmt::Display for Leaderboard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Without the seed, since a late bot could read a file to which this is redirected.
        write!(f, "{}", self.summary.format_caption(""))?;
        if let Some(confinement) = self.describe_confinement() {
            write!(f, "\n{confinement}")?;
        }
        if !self.summary.rows.is_empty() {
            write!(f, "\nEscaped, in % (with the 95 % interval).")?;
            self.summary.write_ranking(f)?;
        }
        if !self.out.is_empty() {
            write!(f, "\n\nOut:")?;
        }
        (self.out.iter()).try_for_each(|(name, reason)| write!(f, "\n  `{name}` {reason}"))
    }
}
