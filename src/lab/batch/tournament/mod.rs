//! A folder of bots, ranked on the same trials.
//!
//! Each entry plays alone, as an ordinary batch in a folder of its own, so none can disturb another
//! and one can be added later. Their rows are then joined into the results of one batch.

mod confinement;
mod leaderboard;
mod merge;
mod page;
mod register;
mod roster;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use confinement::Confinement;
use itertools::Itertools;
pub use leaderboard::Leaderboard;
use rand::TryRng;
use register::{Options, Out, Register};
pub use roster::RunTemplate;

use super::{
    BotCommand, Log, MAP, OUTPUTS, SETTINGS, Settings, Shard, Stored, Sweep, TOURNAMENT,
    TournamentEntry, file_name::file_name, logs::LOGS,
};
use crate::{
    lab::{
        Control, Error, FolderError, Result, TournamentError,
        folder::{LockedFolder, ensure_unused},
    },
    sim::SetupError,
    strategy::{BotFiles, Entrant, TimeBudget},
    terminal::quote_argument,
    world::Seed,
};

const ENTRIES: &str = "entries";
const LEADERBOARD: &str = "leaderboard.csv";
const PAGE: &str = "index.html";
const YARDSTICKS: [&str; 3] = ["replan", "ember", "oracle"];

/// What to rank, and on which trials.
#[derive(Clone, Debug, Default)]
pub struct Tournament {
    /// Each program here is a bot, and so is each subdirectory with a `bot.py` or a `bot`.
    pub bots: PathBuf,
    /// How to run them, if not as Python or as they are. A tournament that is carried on keeps its own.
    pub run: Option<RunTemplate>,
    /// Those that are left open come from the tournament that is being carried on, if there is one.
    /// Without a seed, a new tournament draws one.
    pub settings: Settings,
    /// Whether every entry plays again, with its earlier results set aside.
    pub fresh: bool,
    /// Files that may hold the seed, and that bots must therefore not read. The results are always hidden from them.
    pub private_files: Vec<PathBuf>,
}

impl Tournament {
    /// Whether `folder` holds one.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(TOURNAMENT).exists()
    }

    /// The bots in `folder` that can be run, with the names and commands that a tournament gives them.
    pub fn bots_in(folder: &Path, run: Option<&RunTemplate>) -> Result<Vec<BotCommand>> {
        let candidates = roster::read(folder, run, &mut Vec::new())?.into_iter();
        Ok(candidates.flat_map(|candidate| candidate.command).collect())
    }

    /// Plays the entries that are new, changed or unfinished in `out`, and writes the leaderboard there.
    pub fn run(&self, out: &Path, control: &Control) -> Result<Leaderboard> {
        // A mistyped directory must not leave an empty `out` behind.
        roster::list_paths(&self.bots)?;
        let _lock = take_folder(out)?;
        let carried_on = Register::load(out)?.filter(|_| !self.fresh);
        let mut settings = self.settings(carried_on.as_ref(), out, control)?;
        let mut options = self.merge_options(carried_on.as_ref(), &settings, out, control);
        let candidates = roster::read(&self.bots, options.run.as_ref(), &mut options.other_bots)?;
        let bot_paths = Arc::new(list_bot_paths(&self.bots, &candidates));
        settings.bots.clone_from(&options.other_bots);

        let mut put_out = BTreeMap::new();
        for candidate in candidates {
            match candidate.command {
                Ok(command) => settings.bots.push(command),
                Err(reason) => {
                    _ = put_out.insert(
                        candidate.name,
                        Out {
                            reason,
                            version: None,
                        },
                    )
                }
            }
        }
        let sweep = settings.resolve_with_log(|message| control.say(&message))?;
        let entrants = sweep.entrants()?;
        sweep.yardsticks().preflight(control)?;
        if let Some(stored) = &carried_on {
            // An extension that was never published can be undone.
            check_growth(&stored.sweep(out)?, &sweep, out).or_else(|error| {
                let published = Stored::find(out)
                    .ok()
                    .filter(|_| !stored.is_finished)
                    .ok_or(error)?;
                check_growth(&published.sweep, &sweep, out)
            })?;
            put_out.extend(
                entrants
                    .iter()
                    .filter_map(|entrant| stored.still_out(entrant, &bot_paths)),
            );
        }

        let mut register = Register::begin(&sweep, Some(options), put_out, out)?;
        let entry = TournamentEntry {
            directory: out.into(),
            bot_paths,
            sandbox: None,
            control: control.clone(),
        };
        if let Err(error) = self.play_all(&sweep, &entrants, &mut register, &entry) {
            // Settings that cannot be played must not become the defaults of the next run.
            if let (Error::Setup(_), Some(stored)) = (error.reason(), &carried_on) {
                stored.save(out)?;
            }
            return Err(Error::StoppedEarly {
                folder: out.into(),
                was_fresh: self.fresh,
                source: Box::new(error.into_reason()),
            });
        }
        control.progress.begin("ranking", 0, 0);
        Leaderboard::publish(&sweep, register, out)
    }

    /// This run's options over those of the `stored` tournament in `out`. A stored command is reported to `control`.
    fn merge_options(
        &self,
        stored: Option<&Register>,
        settings: &Settings,
        out: &Path,
        control: &Control,
    ) -> Options {
        let infer_options = |stored: &Register| Options {
            run: RunTemplate::infer(&self.bots, &stored.settings.bots),
            ..Options::default()
        };
        let stored = stored.map(|stored| {
            stored
                .options
                .clone()
                .unwrap_or_else(|| infer_options(stored))
        });
        let stored = stored.unwrap_or_default();
        if let (None, Some(run)) = (&self.run, &stored.run) {
            let path = out.join(TOURNAMENT);
            control.say(&format!(
                "Running a command from {}: --run {}",
                path.display(),
                quote_argument(&run.to_string())
            ));
        }
        let private_files = self.private_files.iter().flat_map(path::absolute);
        Options {
            run: self
                .run
                .as_ref()
                .map(RunTemplate::with_absolute_paths)
                .or(stored.run),
            other_bots: settings
                .bots
                .iter()
                .rev()
                .unique_by(|bot| &bot.name)
                .map(|bot| BotCommand {
                    name: bot.name.clone(),
                    words: roster::make_paths_absolute(&bot.words),
                })
                .collect(),
            private_files: private_files.chain(stored.private_files).unique().collect(),
        }
    }

    /// With a seed and the yardsticks, and with no bots from the folder yet.
    fn settings(
        &self,
        stored: Option<&Register>,
        out: &Path,
        control: &Control,
    ) -> Result<Settings> {
        let options = stored.and_then(|stored| stored.options.as_ref());
        let stored = Settings {
            bots: options
                .map(|options| options.other_bots.clone())
                .unwrap_or_default(),
            ..stored
                .map(|stored| stored.settings_in(out))
                .unwrap_or_default()
        };
        let mut strategies: Vec<String> = YARDSTICKS.map(String::from).into();
        let earlier = stored.strategies.iter().flatten();
        let earlier = earlier.filter(|name| Entrant::is_built_in(name));
        match &self.settings.strategies {
            Some(named) => strategies.extend(named.iter().cloned()),
            None => strategies.extend(earlier.cloned()),
        }
        // Here `strategies` only adds built-in ones, and must not drop the stored bots.
        let requested = Settings {
            strategies: None,
            ..self.settings.clone()
        };
        let mut settings = requested.or_from_file(stored, &out.join(TOURNAMENT), |message| {
            control.say(&message)
        });
        settings.strategies = Some(strategies);
        if settings.seed.is_none() {
            if settings.shard.is_some_and(|shard| shard != Shard::WHOLE) {
                return Err(TournamentError::ShardWithoutSeed.into());
            }
            let seed = Seed(rand::rngs::SysRng.try_next_u64().map_err(Error::internal)?);
            // The seed is not printed, since a late bot could read a file to which the output went.
            control.say("Drew a random seed.");
            settings.seed = Some(seed);
        }
        Ok(settings)
    }

    fn play_all(
        &self,
        sweep: &Sweep,
        entrants: &[Entrant],
        register: &mut Register,
        shared: &TournamentEntry,
    ) -> Result<()> {
        let TournamentEntry {
            directory: out,
            control,
            ..
        } = shared;
        let private_files = register
            .options
            .iter()
            .flat_map(|options| options.private_files.clone())
            .collect_vec();
        // What each of 200 batches has to say would bury the ranking.
        let quiet = Control {
            messages: Arc::new(|_| {}),
            ..control.clone()
        };
        for (number, entrant) in (1..).zip(entrants) {
            let name = entrant.name();
            if register.out.contains_key(name) {
                continue;
            }
            (control.progress).set_label(&format!("{name} ({number} of {})", entrants.len()));
            let confine = |(command, _)| Confinement::new(command, self, out, &private_files);
            let confinement = entrant
                .as_bot()
                .map(confine)
                .transpose()
                .map_err(TournamentError::Sandbox)?;
            let entry = Sweep {
                fresh: self.fresh,
                tournament: Some(TournamentEntry {
                    sandbox: confinement
                        .as_ref()
                        .and_then(|confinement| confinement.sandbox.clone()),
                    ..shared.clone()
                }),
                ..sweep.only(|other| other == name)
            };
            match entry
                .run(&entry_folder(out, name), &quiet)
                .map_err(Error::into_reason)
            {
                Ok(_) => {}
                Err(Error::Setup(SetupError::Aborted { cause, .. }))
                    if entrant.as_bot().is_some() =>
                {
                    Log::open(out, name)?.add("Put out", "", Some(&cause))?;
                    let reason = in_one_line(&cause);
                    control.say(&format!("`{name}` is out. It {reason}"));
                    let version = TimeBudget::is_exhaustion(&cause)
                        .then(|| entrant.fingerprint(&shared.bot_paths));
                    register.out.insert(name.into(), Out { reason, version });
                    register.save(out)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Sweep {
    fn yardsticks(&self) -> Self {
        self.only(|name| self.bots.iter().all(|bot| bot.name != name))
    }
}

/// The file or subdirectory of each of the `candidates` in `directory`, and the files that each names.
///
/// They are left out of the fingerprints of the bots that do not name them, so that correcting one bot replays no other.
fn list_bot_paths(directory: &Path, candidates: &[roster::Candidate]) -> BTreeSet<PathBuf> {
    let directory = fs::canonicalize(directory).unwrap_or_default();
    let own = candidates
        .iter()
        .filter_map(|candidate| Some(directory.join(candidate.path.file_name()?)));
    let commands = candidates.iter().flat_map(|candidate| &candidate.command);
    own.chain(commands.flat_map(|command| BotFiles::find(&command.words).named))
        .collect()
}

fn entry_folder(out: &Path, name: &str) -> PathBuf {
    out.join(ENTRIES).join(file_name(name))
}

/// What a tournament writes to its results directory, besides [`TOURNAMENT`].
fn list_result_names() -> impl Iterator<Item = &'static str> {
    [SETTINGS, MAP, ENTRIES, LEADERBOARD, PAGE, LOGS]
        .into_iter()
        .chain(OUTPUTS)
}

/// Locks `out`, which must hold a tournament or none of the files of one.
fn take_folder(out: &Path) -> Result<LockedFolder<'_>> {
    let lock = LockedFolder::take(out)?;
    if !Tournament::is_in(out) {
        ensure_unused(out, list_result_names().filter(|&name| name != LOGS))?;
    }
    Ok(lock)
}

/// Refuses settings that do more than add trials to the stored ones.
fn check_growth(stored: &Sweep, wanted: &Sweep, out: &Path) -> Result<()> {
    let [stored, wanted] = [stored, wanted].map(|sweep| sweep.only(|_| false));
    match stored.grown_towards(&wanted).difference(&wanted)? {
        None => Ok(()),
        Some(difference) => Err(FolderError::OtherSettings {
            folder: out.into(),
            difference,
            fresh_would_help: true,
        }
        .into()),
    }
}

/// The first line of a fault, and the last line that the bot printed.
fn in_one_line(cause: &str) -> String {
    let mut lines = cause
        .lines()
        .map(|line| line.trim_start_matches("  |").trim());
    let first = lines.next().unwrap_or_default();
    match lines.rfind(|line| !line.is_empty()) {
        Some(last) => format!("{first}: {last}"),
        None => first.into(),
    }
}
