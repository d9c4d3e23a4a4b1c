//! The bots in a folder: their names, and how each is run.

use std::{
    ffi::OsStr,
    fmt, fs, io,
    path::{self, Component, Path, PathBuf},
    str::FromStr,
};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{
    lab::{BotCommand, Result, TournamentError},
    strategy::{Entrant, has_extension_in, is_source, split_directory},
};

/// Where a template takes the path of a bot's file.
const PLACEHOLDER: &str = "{}";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// Runs a script with its directory last on the module path. Python would put it first, and then one
/// student's `random.py` would stand in for the standard module in everybody's bot.
const PYTHON_LAUNCHER: &str = "import sys;del sys.path[0],sys.argv[0];import os,runpy;\
    sys.path.append(os.path.dirname(sys.argv[0]));runpy.run_path(sys.argv[0],None,__name__)";
/// What file managers leave in folders, besides hidden files.
const LITTER: [&str; 2] = ["desktop.ini", "Thumbs.db"];
/// These are never bots, even under `--run` or on a file system that marks every file executable.
const DATA_EXTENSIONS: &str = "md rst txt pdf html doc docx xlsx pptx ipynb json jsonl csv tsv toml yaml yml xml ini cfg lock \
    log npy npz pkl pickle joblib pt pth ckpt safetensors onnx h5 db sqlite dat map png jpg jpeg gif svg zip tar gz pyc so dll";
const DOCUMENT_NAMES: [&str; 4] = ["README", "LICENSE", "LICENCE", "Makefile"];
/// The name, without its extension, of the file that makes a subdirectory one bot.
const MAIN_STEM: &str = "bot";

/// A command with `{}` where each bot's file goes. It is split as a shell would, but no shell runs.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct RunTemplate(Vec<String>);

impl FromStr for RunTemplate {
    type Err = TournamentError;

    fn from_str(text: &str) -> Result<Self, TournamentError> {
        let words = shell_words::split(text).ok();
        let words = words.filter(|_| text.contains(PLACEHOLDER));
        words
            .map(Self)
            .ok_or_else(|| TournamentError::Template(text.into()))
    }
}

impl fmt::Display for RunTemplate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&shell_words::join(&self.0))
    }
}

impl RunTemplate {
    pub(super) fn with_absolute_paths(&self) -> Self {
        Self(make_paths_absolute(&self.0))
    }

    /// The template that gave the `stored` commands to the files in `directory`. Format 2 did not record it.
    pub(super) fn infer(directory: &Path, stored: &[BotCommand]) -> Option<Self> {
        list_paths(directory).ok()?.iter().find_map(|file| {
            let path = file.to_str()?;
            let bot = stored
                .iter()
                .find(|bot| bot.words.iter().any(|word| word.ends_with(path)))?;
            let is_default =
                bot.words == [path] || bot.words.iter().any(|word| word == PYTHON_LAUNCHER);
            (!is_default).then(|| {
                Self(
                    bot.words
                        .iter()
                        .map(|word| word.replace(path, PLACEHOLDER))
                        .collect(),
                )
            })
        })
    }
}

/// The `words` of a command with each path to a file made absolute, so that it works from any directory.
pub(super) fn make_paths_absolute(words: &[String]) -> Vec<String> {
    if split_directory(words).0.is_some() {
        return words.into();
    }
    let convert_word = |(index, word): (usize, &String)| {
        // A bare program name is looked up on the PATH.
        let is_path = Path::new(word).is_file() && (index > 0 || word.contains(path::is_separator));
        let absolute = path::absolute(word).ok().filter(|_| is_path);
        absolute
            .and_then(|path| convert_to_text(&path).ok())
            .unwrap_or_else(|| word.clone())
    };
    words.iter().enumerate().map(convert_word).collect()
}

/// The bot in one file or subdirectory.
pub(super) struct Candidate {
    pub name: String,
    /// Of that file or subdirectory.
    pub path: PathBuf,
    /// Or why it cannot be run.
    pub command: Result<BotCommand, String>,
}

/// The bots in `directory`, under names other than those of `other_bots`. Any of those that is one of them is removed.
pub(super) fn read(
    directory: &Path,
    run: Option<&RunTemplate>,
    other_bots: &mut Vec<BotCommand>,
) -> Result<Vec<Candidate>> {
    let paths = list_paths(directory)?;
    let run = run.map(RunTemplate::with_absolute_paths);
    let commands = paths.into_iter().filter_map(|path| {
        let words = match path.is_dir() {
            true => create_directory_command(&path, run.as_ref())?,
            false => {
                is_bot(&path, run.as_ref()).then(|| create_file_command(&path, run.as_ref()))?
            }
        };
        Some((path, words))
    });
    let commands = commands.collect_vec();
    other_bots.retain(|bot| {
        commands
            .iter()
            .all(|(_, words)| words.as_ref() != Ok(&bot.words))
    });
    // Files that can be run have first call on a name.
    let mut candidates: Vec<Candidate> = Vec::new();
    for (path, words) in commands
        .into_iter()
        .sorted_by_key(|(_, words)| words.is_err())
    {
        let taken = (candidates.iter().map(|other| &other.name))
            .chain(other_bots.iter().map(|bot| &bot.name));
        let name = choose_name(&path, taken);
        let command = words.map(|words| BotCommand {
            name: name.clone(),
            words,
        });
        candidates.push(Candidate {
            name,
            path,
            command,
        });
    }
    if candidates.is_empty() && other_bots.is_empty() {
        return Err(TournamentError::NoBots(directory.into()).into());
    }
    Ok(candidates)
}

/// The entries of `directory` that are not hidden. Their paths are absolute, so that a bot's command works from anywhere.
pub(super) fn list_paths(directory: &Path) -> Result<Vec<PathBuf>, TournamentError> {
    let unreadable = |source| TournamentError::Unreadable {
        folder: directory.into(),
        source,
    };
    let mut paths = Vec::new();
    for entry in path::absolute(directory)
        .and_then(remove_parent_components)
        .and_then(fs::read_dir)
        .map_err(unreadable)?
    {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name();
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if !is_hidden && !LITTER.iter().any(|litter| name == *litter) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Resolves `..` in `path`, so that a bot's command does not depend on where firemaze runs.
fn remove_parent_components(path: PathBuf) -> io::Result<PathBuf> {
    match path.components().contains(&Component::ParentDir) {
        true => fs::canonicalize(path),
        false => Ok(path),
    }
}

/// Whether `file` is meant as a bot, even if it cannot be run.
fn is_bot(file: &Path, run: Option<&RunTemplate>) -> bool {
    let name = file.file_name().unwrap_or_default();
    let is_data = has_extension_in(file, DATA_EXTENSIONS)
        || DOCUMENT_NAMES
            .iter()
            .any(|document| name.eq_ignore_ascii_case(document));
    !is_data
        && (run.is_some() || is_source(file) || is_executable(file) || file.extension().is_none())
}

/// The name of the file at `path` without its extension, or else with it, or else with a number too.
///
/// Names must differ in more than case, since on most systems those of files must.
fn choose_name<'a>(path: &Path, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let stem = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    let [stem, whole] = [stem, path.file_name()].map(|name| tidy(name.unwrap_or_default()));
    let numbered = (2..).map(|number| format!("{whole} {number}"));
    let is_free = |name: &String| {
        let lower = name.to_lowercase();
        Entrant::check_new_name(name).is_ok()
            && taken.clone().all(|other| other.to_lowercase() != lower)
    };
    let mut names = [stem, whole.clone()].into_iter().chain(numbered);
    names.find(is_free).unwrap_or_default()
}

/// A name that is text to a terminal and a spreadsheet, with room for a number after it.
fn tidy(name: &OsStr) -> String {
    let name = name.to_string_lossy();
    let letters = name.trim().chars().take(Entrant::MAX_NAME - 8);
    let name: String = letters
        .map(|letter| {
            if letter == '=' || letter.is_control() {
                '_'
            } else {
                letter
            }
        })
        .collect();
    if name.is_empty() || name.starts_with(Entrant::BARRED_FIRST) {
        format!("_{}", name.trim_end())
    } else {
        name.trim_end().into()
    }
}

/// The command that runs the main file of `directory` there, or `None` if it has no such file.
fn create_directory_command(
    directory: &Path,
    run: Option<&RunTemplate>,
) -> Option<Result<Vec<String>, String>> {
    let is_main = |file: &PathBuf| {
        file.file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(MAIN_STEM))
            && file.is_file()
            && is_bot(file, run)
    };
    let files = list_paths(directory).ok()?.into_iter().filter(is_main);
    let commands = files.map(|file| {
        let words = match run {
            // The directory is the bot's own, so it can come first on the module path.
            None if has_extension_in(&file, "py") => vec![PYTHON.into(), convert_to_text(&file)?],
            _ => create_file_command(&file, run)?,
        };
        Ok([
            vec!["cd".into(), convert_to_text(directory)?, "&&".into()],
            words,
        ]
        .concat())
    });
    commands.min_by_key(Result::is_err)
}

fn create_file_command(file: &Path, run: Option<&RunTemplate>) -> Result<Vec<String>, String> {
    let path = convert_to_text(file)?;
    if let Some(RunTemplate(words)) = run {
        Ok(words
            .iter()
            .map(|word| word.replace(PLACEHOLDER, &path))
            .collect())
    } else if has_extension_in(file, "py") {
        Ok([PYTHON, "-c", PYTHON_LAUNCHER, &path]
            .map(String::from)
            .into())
    } else if is_executable(file) {
        Ok(vec![path])
    } else {
        Err("cannot start: it is neither a .py file nor an executable; --run says how to run others".into())
    }
}

fn convert_to_text(path: &Path) -> Result<String, String> {
    let text = path
        .to_str()
        .ok_or("cannot start: its path is not valid Unicode")?;
    Ok(text.into())
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    fs::metadata(file).is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(file: &Path) -> bool {
    has_extension_in(file, "exe com bat cmd")
}
