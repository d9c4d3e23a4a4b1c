//! What a tournament hides from its bots: everything that holds the seed, trial codes or others' results.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{ENTRIES, Tournament, list_result_names};
use crate::{
    lab::{
        batch::{TOURNAMENT, TRIALS},
        temporary::ScratchFolder,
    },
    strategy::{RESULTS_MARKER, Sandbox, split_directory},
};

/// The sandbox of one bot, with the directory that it works in.
pub(super) struct Confinement {
    /// `None` on a system that offers none. It is declared first so that it is dropped before `_scratch`.
    pub sandbox: Option<Arc<Sandbox>>,
    _scratch: ScratchFolder,
}

impl Confinement {
    /// For the bot that `command` runs in `tournament`, whose results are in `out`.
    pub fn new(
        command: &[String],
        tournament: &Tournament,
        out: &Path,
        private_files: &[PathBuf],
    ) -> io::Result<Self> {
        // A bot whose directory is missing fails to start, as it would unconfined.
        let working_directory = split_directory(command).0.unwrap_or(Path::new("."));
        let working_directory =
            fs::canonicalize(working_directory).unwrap_or_else(|_| working_directory.into());
        let required = [
            fs::canonicalize(&tournament.bots)?,
            working_directory.clone(),
        ];
        let out = fs::canonicalize(out)?;

        let mut secrets = vec![out.clone()];
        secrets.extend(private_files.iter().flat_map(fs::canonicalize));
        // On Windows a hidden file is closed to every process, and that would stop the runs that own these.
        if !cfg!(windows) {
            secrets.extend(list_related_results(&out));
        }
        let mut hidden = Vec::new();
        for path in secrets {
            // Of a directory that the bot needs, only the results are hidden.
            if required.iter().any(|required| required.starts_with(&path)) {
                hidden.extend(
                    list_result_names()
                        .chain([TOURNAMENT])
                        .map(|name| path.join(name)),
                );
            } else {
                hidden.push(path);
            }
        }

        fs::create_dir_all(out.join(ENTRIES))?;
        let scratch = ScratchFolder::new_in(&out.join(ENTRIES))?;
        let is_seed_in_arguments = tournament.settings.seed.is_some();
        Ok(Self {
            sandbox: Sandbox::new(
                &hidden,
                &working_directory,
                scratch.path(),
                is_seed_in_arguments,
            )?
            .map(Arc::new),
            _scratch: scratch,
        })
    }
}

/// The results directories next to `out` or above it. Other shards, their merge and earlier runs may have its seed.
fn list_related_results(out: &Path) -> impl Iterator<Item = PathBuf> {
    let siblings = out
        .parent()
        .and_then(|parent| fs::read_dir(parent).ok())
        .into_iter()
        .flatten()
        .flatten();
    let has_results = |path: &PathBuf| {
        [RESULTS_MARKER, TOURNAMENT, TRIALS]
            .iter()
            .any(|name| path.join(name).exists())
    };
    let ancestors = out
        .ancestors()
        .skip(1)
        .filter(|path| Tournament::is_in(path));
    (siblings
        .map(|entry| entry.path())
        .filter(has_results)
        .flat_map(fs::canonicalize))
    .chain(ancestors.map(Path::to_owned))
}
