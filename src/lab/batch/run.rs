//! Running a sweep, with or without a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    ADDED, Backlog, CheckedEntrants, Log, PREVIOUS_SETTINGS, Record, RowWriter, SETTINGS, Stored,
    Summary, Survey, Sweep, TRIALS, Tally, Versions,
    changes::find_outdated_columns,
    faults::Faults,
    output::Output,
    rows::{TimeRounding, draft_rows},
    survey::rows_to_extend,
    workers,
};
use crate::{
    lab::{
        Control, Error, Result,
        files::write_atomically,
        folder::{Claim, Experiment, Held, LockedFolder},
    },
    sim::Format,
    world::read_text,
};

impl Sweep {
    /// Runs the trials and keeps only their summary.
    pub fn tally(&self, control: &Control) -> Result<Summary> {
        let checked = self.preflight(control)?;
        let mut tally = Tally::new(self);
        workers::run(self, &checked, &Backlog::new(self), control, |records| {
            records.iter().for_each(|record| tally.add(record));
            Ok(())
        })
        .outcome?;
        Ok(tally.summary())
    }

    /// Runs the trials that `out` does not hold yet, then writes the summary and plots there.
    ///
    /// However the run ends, calling this again carries on and gives the rows of an undisturbed
    /// run. So does a sweep that adds mazes, fires, values or strategies. Other settings, and a
    /// strategy of your own that has changed part way, are refused; see [`Self::fresh`]. If nothing is left to
    /// play, strategies that are not built in play again, and the earlier results are set aside.
    pub fn run(&self, out: &Path, control: &Control) -> Result<Summary> {
        self.run_watched(out, control, |_, _| {})
    }

    /// As [`Self::run`], showing `watch` each group of new trials and the tally so far.
    pub(crate) fn run_watched(
        &self,
        out: &Path,
        control: &Control,
        watch: impl FnMut(&[Record], &Tally),
    ) -> Result<Summary> {
        let checked = self.preflight(control)?;
        let folder = LockedFolder::take(out)?;
        let mut claim = Claim::take(&folder, self.clone())?;
        if claim.held == Held::Overlapping {
            undo_extension(&mut claim, control)?;
        }
        if claim.experiment.format() == Format::V1 {
            control.say(
                "These are format 1 fires, which use the same draws at every q. See the changelog.",
            );
        }
        let (run, survey) = Run::begin(&claim, &checked, control)?;
        run.play(survey, watch)
    }

    /// Copies this sweep's results from one folder to another that holds none.
    #[cfg(feature = "gui")]
    pub(crate) fn copy_results(&self, from: &Path, to: &Path) -> Result<()> {
        crate::lab::folder::ensure_unused(to, super::OUTPUTS)?;
        let folder = LockedFolder::take(to)?;
        Claim::take(&folder, self.clone())?.clear()?;
        for name in [super::VERSIONS]
            .into_iter()
            .chain(super::OUTPUTS)
            .filter(|name| from.join(name).exists())
        {
            let target = to.join(name);
            std::fs::copy(from.join(name), &target).map_err(Error::unwritable(&target))?;
        }
        (self.strategies.iter()).try_for_each(|name| Log::join([from].into_iter(), to, name))
    }
}

/// Sets aside the stored run, and puts back those of its rows that the claimed sweep also has.
fn undo_extension(claim: &mut Claim<Sweep>, control: &Control) -> Result<()> {
    let earlier = claim.clear()?;
    claim.held = Held::Same;
    let Some(earlier) = earlier else {
        return Ok(());
    };
    control.say(&format!(
        "The unfinished extension is kept in {}",
        earlier.display()
    ));
    let stored = Stored::open(&earlier)?.sweep;
    let sweep = &claim.experiment;
    let records = rows_to_extend(&earlier, &stored)?.filter_map(|record| {
        record
            .map(|record| sweep.convert_record(&stored, record))
            .transpose()
    });
    let path = claim.folder.join(TRIALS);
    let (draft, _) = draft_rows(&path, sweep, records)?;
    draft.commit(&path).map_err(Error::unwritable(&path))
}

fn remove_if_present(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_file(path).map_err(Error::unwritable(path))?;
    }
    Ok(())
}

struct Run<'a> {
    claim: &'a Claim<'a, Sweep>,
    checked: &'a CheckedEntrants,
    /// Of the strategies as they are now.
    versions: Versions,
    kept: Kept,
    control: &'a Control,
}

/// Which of the rows that a folder holds stay there.
enum Kept {
    None,
    /// All, and new rows go after so many bytes of them.
    Before {
        length: u64,
    },
    /// All but those of the strategies in these columns. New rows wait in a file of their own, and are moved in at the end.
    Among {
        outdated: Vec<usize>,
    },
}

impl<'a> Run<'a> {
    fn begin(
        claim: &'a Claim<'a, Sweep>,
        checked: &'a CheckedEntrants,
        control: &'a Control,
    ) -> Result<(Self, Survey)> {
        let sweep = &claim.experiment;
        let mut run = Self {
            claim,
            checked,
            versions: Versions::measure(sweep, &checked.entrants),
            kept: Kept::None,
            control,
        };
        if sweep.fresh || !claim.folder.join(TRIALS).exists() {
            return Ok((run, Survey::empty(sweep)));
        }
        let mut survey = Survey::take(claim.folder, sweep)?;
        let stored = Versions::load_or_infer(claim.folder, sweep)?;
        let outdated = find_outdated_columns(claim, &survey, [&stored, &run.versions], control)?;
        let are_rows_kept = survey
            .rows
            .iter()
            .filter(|&&row_count| row_count > 0)
            .count()
            > outdated.len();
        run.versions.inherit(&stored, are_rows_kept);
        survey.backlog.replay(&outdated);
        if outdated.is_empty() && survey.rows.iter().any(|&rows| rows > 0) {
            control.say(&format!(
                "{}: {} of {} trials are done.",
                if claim.held == Held::Part {
                    "Extending"
                } else {
                    "Resuming"
                },
                survey.backlog.complete(),
                sweep.trial_count()
            ));
        }
        run.kept = match survey.append_at {
            Some(length) if outdated.is_empty() => Kept::Before { length },
            _ => Kept::Among { outdated },
        };
        Ok((run, survey))
    }

    fn play(mut self, survey: Survey, mut watch: impl FnMut(&[Record], &Tally)) -> Result<Summary> {
        let sweep = &self.claim.experiment;
        let Survey {
            mut tally, backlog, ..
        } = survey;
        let has_work = backlog.complete() < sweep.trial_count();
        let is_outdated =
            self.claim.held != Held::Same || !survey.is_tidy || matches!(self.kept, Kept::None);
        let sandbox = sweep.get_sandbox().filter(|_| has_work);

        // The folder changes only once there is a row to write, so a bot that cannot start costs nothing.
        // A confined bot is the exception: its files must exist, and be locked, before it starts.
        let mut output = (is_outdated && !has_work || sandbox.is_some())
            .then(|| self.open())
            .transpose()?;
        let locks = sandbox.map(|sandbox| sandbox.lock_files()).transpose();
        if locks.is_err() {
            self.versions.is_confined = false;
            self.versions.save(self.claim.folder)?;
        }
        let mut has_rows = false;
        let mut rounding = TimeRounding::default();
        let mut faults = Faults::new(sweep, self.claim.folder, self.control);
        let ending = workers::run(
            sweep,
            self.checked,
            &backlog,
            self.control,
            |mut records| {
                if output.is_none() && !records.is_empty() {
                    output = Some(self.open()?);
                }
                let Some(output) = &mut output else {
                    return Ok(());
                };
                if !records.is_empty() && !std::mem::replace(&mut has_rows, true) {
                    self.record_outputs(true)?;
                }
                for record in &mut records {
                    rounding.apply(record);
                    faults.note(record);
                    output.write(record)?;
                    tally.add(record);
                }
                watch(&records, &tally);
                output.rows.flush()
            },
        );

        drop(locks);
        faults.report();
        let logged =
            (output.iter_mut()).try_for_each(|output| output.log_last_words(&ending.last_words));
        let outcome = ending.outcome.and(logged);
        let has_written = output.take().is_some();
        let stopped = |error| Error::StoppedEarly {
            folder: self.claim.folder.into(),
            was_fresh: sweep.fresh,
            source: Box::new(error),
        };
        match outcome {
            Err(error) if !has_written => Err(error),
            // After a full disk the file may hold fewer trials than were counted.
            Err(error @ Error::Unwritable { .. }) => Err(stopped(error)),
            Err(error) => {
                let error = stopped(error);
                self.finish(tally, has_written).and(Err(error))
            }
            Ok(()) => {
                let summary = self.finish(tally, has_written)?;
                remove_if_present(&self.claim.folder.join(PREVIOUS_SETTINGS))?;
                Ok(summary)
            }
        }
    }

    /// Keeps the settings from before the first unfinished extension, so that their command still works if it cannot finish.
    fn record_previous_settings(&self) -> Result<()> {
        let [path, previous] =
            [SETTINGS, PREVIOUS_SETTINGS].map(|name| self.claim.folder.join(name));
        if matches!(self.kept, Kept::None) {
            remove_if_present(&previous)
        } else if self.claim.held == Held::Part && !previous.exists() {
            write_atomically(&previous, read_text(&path)?.as_bytes())
        } else {
            Ok(())
        }
    }

    fn record_outputs(&mut self, is_first_trial: bool) -> Result<()> {
        let sweep = &self.claim.experiment;
        if self
            .checked
            .entrants
            .iter()
            .all(|entrant| entrant.as_bot().is_none())
        {
            return Ok(());
        }
        (self.versions).record_outputs(
            &Versions::measure(sweep, &self.checked.entrants),
            is_first_trial,
        );
        // A sandbox may hold the file locked until the run ends.
        if is_first_trial && sweep.get_sandbox().is_some() {
            return Ok(());
        }
        self.versions.save(self.claim.folder)
    }

    /// Readies the folder for new rows. After each step here, a later run can still carry on.
    fn open(&mut self) -> Result<Output<'a>> {
        let sweep = &self.claim.experiment;
        let folder = self.claim.folder;
        self.record_previous_settings()?;
        let (name, length) = match &self.kept {
            Kept::None => {
                self.set_aside(0..sweep.strategies.len())?;
                (TRIALS, 0)
            }
            Kept::Before { length } => {
                self.record_growth()?;
                (TRIALS, *length)
            }
            Kept::Among { outdated } if outdated.is_empty() => {
                self.record_growth()?;
                if folder.join(ADDED).exists() {
                    self.gather_rows(folder, &[])?;
                }
                (ADDED, 0)
            }
            Kept::Among { outdated } => {
                let earlier = self.set_aside(outdated.iter().copied())?;
                self.gather_rows(earlier.as_deref().unwrap_or(folder), outdated)?;
                (ADDED, 0)
            }
        };
        self.versions.save(folder)?;
        let entrants = self.checked.entrants.iter().enumerate();
        let logs = entrants
            .filter(|(_, entrant)| entrant.built_in().is_none())
            .map(|(column, entrant)| Ok((column, Log::open(self.log_folder(), entrant.name())?)));
        Ok(Output {
            sweep,
            logs: logs.collect::<Result<_>>()?,
            rows: RowWriter::append(&folder.join(name), sweep, length)?,
        })
    }

    /// The results folder whose `logs` it writes.
    fn log_folder(&self) -> &Path {
        let tournament = self.claim.experiment.tournament.as_ref();
        tournament.map_or(self.claim.folder, |entry| &entry.directory)
    }

    /// Sets aside the results, with the logs of the strategies in these columns.
    fn set_aside(&self, columns: impl Iterator<Item = usize>) -> Result<Option<PathBuf>> {
        let earlier = self.claim.clear()?;
        if let Some(earlier) = &earlier {
            for column in columns {
                let name = &self.claim.experiment.strategies[column];
                Log::set_aside(self.log_folder(), earlier, name)?;
            }
            let message = format!("The earlier results are kept in {}", earlier.display());
            self.control.say(&message);
        }
        Ok(earlier)
    }

    fn record_growth(&self) -> Result<()> {
        if self.claim.held == Held::Part {
            self.claim.experiment.record(self.claim.folder)?;
        }
        Ok(())
    }

    /// Makes `trials.csv` hold all the rows of the folder `from`, less those of the `outdated` columns.
    fn gather_rows(&self, from: &Path, outdated: &[usize]) -> Result<Tally> {
        let sweep = &self.claim.experiment;
        let records = rows_to_extend(from, sweep)?.map(|record| {
            let mut record = record?;
            for &column in outdated {
                record.entries[column] = None;
            }
            Ok(record)
        });
        let path = self.claim.folder.join(TRIALS);
        let (draft, tally) = draft_rows(&path, sweep, records)?;
        draft.commit(&path).map_err(Error::unwritable(&path))?;
        remove_if_present(&self.claim.folder.join(ADDED))?;
        Ok(tally)
    }

    fn finish(&mut self, mut tally: Tally, has_written: bool) -> Result<Summary> {
        let folder = self.claim.folder;
        if has_written {
            self.record_outputs(false)?;
        }
        if folder.join(ADDED).exists() {
            self.control.progress.begin("joining the rows", 0, 0);
            tally = self.gather_rows(folder, &[])?;
        }
        let summary = tally.summary();
        // A tournament sums up all its entries together.
        if self.claim.experiment.tournament.is_none() {
            summary.save(folder)?;
        }
        Ok(summary)
    }
}
