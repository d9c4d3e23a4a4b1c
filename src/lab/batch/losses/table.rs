//! Losses for the terminal.

use std::fmt;

use itertools::Itertools;

use super::Losses;
use crate::lab::plot::table;

/// The number of cases that are shown, unless a precision says otherwise, as in `{:.20}`.
const USUAL_SHOWN: usize = 10;

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            strategy,
            trials,
            cases,
            ..
        } = self;
        write!(f, "`{strategy}` lost {} of {trials} trials.", cases.len())?;
        if cases.is_empty() {
            return Ok(());
        }
        let avoidable = cases.iter().filter(|case| case.is_avoidable).count();
        write!(
            f,
            " {} were hopeless: no sequence of moves escaped. {avoidable} were avoidable, at least with hindsight.",
            cases.len() - avoidable
        )?;

        let counts = cases
            .iter()
            .counts_by(|case| (case.outcome, case.is_avoidable));
        let outcomes = counts.keys().map(|&(outcome, _)| outcome).unique();
        let rows = outcomes
            .sorted_by_key(|&outcome| outcome as usize)
            .map(|outcome| {
                let count = |is_avoidable| {
                    counts
                        .get(&(outcome, is_avoidable))
                        .unwrap_or(&0)
                        .to_string()
                };
                [outcome.to_string(), count(false), count(true)]
            });
        write!(
            f,
            "\n\n{}",
            table(["outcome", "hopeless", "avoidable"], rows)
        )?;

        let shown = f.precision().unwrap_or(USUAL_SHOWN).min(avoidable);
        if shown > 0 {
            write!(f, "\n\nThe {shown} most telling of the avoidable losses:")?;
        }
        for (number, (case, loss)) in (1..=shown).zip(cases.iter().zip(self.iter())) {
            let trial = self.sweep.describe(case.place);
            write!(
                f,
                "\n\n{number}. {trial}: {} at step {}.",
                loss.outcome, loss.steps
            )?;
            if let Some(tick) = loss.last_chance {
                write!(f, " Its last chance was at tick {tick}.")?;
            }
            match case.fair_escapes {
                0 => {}
                1 => write!(f, " Another strategy escaped without hindsight.")?,
                count => write!(f, " {count} others escaped without hindsight.")?,
            }
            write!(f, "\n   {}", loss.command)?;
        }
        Ok(())
    }
}
