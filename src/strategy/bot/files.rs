//! The files that a bot can depend on: those beside it, and those that it names.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use walkdir::WalkDir;

use super::spawn::split_directory;
use crate::world::read_text;

const SOURCE_EXTENSIONS: &str =
    "py js mjs cjs ts sh bash ps1 rb pl pm lua r jl php java jar class go rs c cc cpp cs kt";
/// Files for people to read. Beside a bot, they are not part of it.
const DOCUMENT_EXTENSIONS: &str = "md pdf html ipynb docx xlsx pptx svg gif";
/// These are part of a bot only if it names them.
const LOG_EXTENSIONS: &str = "log out err";
/// A directory with one of these entries holds firemaze's results, installed packages or a build cache.
const GENERATED_MARKERS: [&str; 4] = [RESULTS_MARKER, "pyvenv.cfg", "conda-meta", CACHE_MARKER];
/// The file that firemaze locks in each results directory.
pub(crate) const RESULTS_MARKER: &str = ".lock";
const CACHE_MARKER: &str = "CACHEDIR.TAG";
const SEARCH_PATH_VARIABLES: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];
const MAX_FILE_COUNT: usize = 20_000;
const MAX_SCRIPT_COUNT: usize = 500;
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// The files of one bot, by absolute path.
#[derive(Debug, Default)]
pub(crate) struct BotFiles {
    /// The directory of its script or program, or else the one in which it runs.
    pub directory: PathBuf,
    /// Its program, and the named files that hold source code.
    pub code: BTreeSet<PathBuf>,
    /// The files at or under a path that its command or its code names.
    pub named: BTreeSet<PathBuf>,
    /// A directory that has too many files to list.
    pub oversized: Option<PathBuf>,
}

impl BotFiles {
    /// Follows the paths in `command`, and then those in each script that it finds.
    pub fn find(command: &[String]) -> Self {
        let (own_directory, words) = split_directory(command);
        let working_directory =
            fs::canonicalize(own_directory.unwrap_or(Path::new("."))).unwrap_or_default();
        let resolve_file =
            |name: &str| resolve(&working_directory, name).filter(|path| path.is_file());
        // A bare name is looked up on the PATH, and is usually an interpreter.
        let program = (words
            .first()
            .filter(|name| name.contains('/') || cfg!(windows)))
        .and_then(|name| resolve_file(name).or_else(|| resolve_file(&format!("{name}.exe"))));
        let arguments = words.get(1..).unwrap_or_default();
        let script = arguments
            .iter()
            .filter_map(|word| resolve_file(word))
            .find(|path| is_source(path));
        let main_file = script.or_else(|| program.clone().filter(|path| !is_installed(path)));
        let directory = main_file
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(&working_directory);

        let mut files = Self {
            directory: directory.into(),
            ..Self::default()
        };
        let modules = arguments.array_windows().filter(|[flag, _]| flag == "-m");
        let names = (arguments.iter())
            .flat_map(|word| {
                word.split('=')
                    .chain([&**word])
                    .map(String::from)
                    .chain(list_names(word, ""))
            })
            .chain(modules.flat_map(|[_, module]| list_names(&format!("import {module}"), "py")));
        let mut pending: Vec<_> = names
            .filter_map(|name| resolve(&working_directory, &name))
            .collect();
        pending.extend(own_directory.map(|_| working_directory.clone()));
        pending.extend(program.clone());
        files.code.extend(program);

        let mut visited = BTreeSet::new();
        while let Some(path) = pending.pop() {
            if !visited.insert(path.clone()) {
                continue;
            }
            for file in files.list_files(&path, &BTreeSet::new()) {
                let is_code = is_source(&file) || files.code.contains(&file);
                if files.named.insert(file.clone())
                    && is_code
                    && files.code.len() < MAX_SCRIPT_COUNT
                {
                    pending.extend(find_named_paths(
                        &file,
                        &working_directory,
                        &files.directory,
                    ));
                    files.code.insert(file);
                }
            }
        }
        files
    }

    /// The other files under [`Self::directory`], apart from documents and anything under `excluded`.
    pub fn list_nearby(&mut self, excluded: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let is_results_directory = self.directory.join(RESULTS_MARKER).exists();
        let mut nearby = self.list_files(&self.directory.clone(), excluded);
        nearby.retain(|path| {
            !self.named.contains(path)
                && !has_extension_in(path, DOCUMENT_EXTENSIONS)
                && !path.ends_with("sweep.toml")
                && (is_source(path) || !is_results_directory)
        });
        nearby
    }

    /// `root` if it is a file, or else the files under it that are not hidden, generated or under `excluded`.
    fn list_files(&mut self, root: &Path, excluded: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let entries = WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| {
                let name = entry.file_name().to_string_lossy();
                let is_generated = entry.file_type().is_dir() && is_generated(entry.path());
                entry.depth() == 0
                    || !(name.starts_with('.') || is_generated || excluded.contains(entry.path()))
            });
        // The bot cannot read an unreadable entry either.
        let entries: Vec<_> = entries.flatten().take(MAX_FILE_COUNT + 1).collect();
        if entries.len() > MAX_FILE_COUNT {
            self.oversized = Some(root.into());
            return Vec::new();
        }
        let files = entries
            .into_iter()
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| entry.into_path())
            .filter(|path| !has_extension_in(path, LOG_EXTENSIONS) || path == root)
            .collect()
    }
}

/// Whether the extension of `path` is one of the space-separated `extensions`, in any case.
pub(crate) fn has_extension_in(path: &Path, extensions: &str) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .split(' ')
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether `path` has the extension of a programming language.
pub(crate) fn is_source(path: &Path) -> bool {
    has_extension_in(path, SOURCE_EXTENSIONS)
}

fn is_generated(directory: &Path) -> bool {
    ["__pycache__", "node_modules"]
        .iter()
        .any(|name| directory.ends_with(name))
        || GENERATED_MARKERS
            .iter()
            .any(|marker| directory.join(marker).exists())
}

/// Whether `program` is in a directory of installed programs or in a build cache, whose files are not its data.
fn is_installed(program: &Path) -> bool {
    let directory = program.parent().unwrap_or(program);
    ["bin", "Scripts", "System32"]
        .iter()
        .any(|name| directory.ends_with(name))
        || directory
            .ancestors()
            .take(3)
            .any(|path| path.join(CACHE_MARKER).exists())
}

/// The absolute path of `name` in `base`, if it can hold part of a bot. A link to a file keeps its own name.
fn resolve(base: &Path, name: &str) -> Option<PathBuf> {
    let path = base.join(name);
    let resolved = if fs::metadata(&path).ok()?.is_dir() {
        let directory = fs::canonicalize(&path).ok()?;
        // Words such as `/`, `..` and `/tmp` name directories that hold much else.
        let is_shared_directory = base.starts_with(&directory)
            || directory.components().count() <= 2
            || fs::canonicalize(env::temp_dir()).is_ok_and(|temp| temp.starts_with(&directory));
        (!is_shared_directory && !is_generated(&directory)).then_some(directory)?
    } else {
        fs::canonicalize(path.parent()?)
            .ok()?
            .join(path.file_name()?)
    };
    let is_virtual = ["/proc", "/sys", "/dev"]
        .iter()
        .any(|root| resolved.starts_with(root));
    (!is_virtual).then_some(resolved)
}

/// The paths that `script` names, relative to itself, the directories above it, `working_directory` or a module search path.
///
/// `bot_directory` itself is left out, since in a tournament it also holds the other bots.
fn find_named_paths(script: &Path, working_directory: &Path, bot_directory: &Path) -> Vec<PathBuf> {
    let is_small = fs::metadata(script).is_ok_and(|file| file.len() <= MAX_SCRIPT_BYTES);
    let text = is_small.then(|| read_text(script).ok()).flatten();
    let Some(text) = text.filter(|text| !text.contains('\0')) else {
        return Vec::new();
    };
    let extension = script
        .extension()
        .map_or("py".into(), |extension| extension.to_string_lossy());
    let is_comment = |line: &&str| line.trim_start().starts_with(['#', '/']);
    let lines = text.lines().filter(|line| !is_comment(line));
    let names: BTreeSet<_> = lines
        .flat_map(|line| list_names(line, &extension))
        .collect();

    let target = fs::canonicalize(script).unwrap_or_default();
    let may_ascend = ["sys.path", "..", "__file__"]
        .iter()
        .any(|word| text.contains(word));
    let search_paths = SEARCH_PATH_VARIABLES.iter().filter_map(env::var_os);
    let bases: BTreeSet<PathBuf> =
        (script
            .ancestors()
            .skip(1)
            .take(if may_ascend { usize::MAX } else { 1 }))
        .chain(target.parent())
        .chain([working_directory])
        .map(Path::to_owned)
        .chain(search_paths.flat_map(|paths| {
            env::split_paths(&paths)
                .map(|path| working_directory.join(path))
                .collect_vec()
        }))
        .collect();
    // In the root directory, a name such as `lib` would match the system's own.
    (bases.iter().filter(|base| base.parent().is_some()))
        .flat_map(|base| names.iter().filter_map(|name| resolve(base, name)))
        .filter(|path| !bot_directory.starts_with(path))
        .collect()
}

/// The parts of `line` that may be paths: quoted strings, words with a slash, and the modules of an import.
fn list_names(line: &str, extension: &str) -> Vec<String> {
    let strings = ['"', '\'']
        .into_iter()
        .flat_map(|quote| line.split(quote).skip(1).step_by(2));
    let paths =
        line.split(|character: char| character.is_whitespace() || "\"'();=".contains(character));
    let mut names: Vec<_> = strings
        .chain(paths.filter(|word| word.contains('/')))
        .map(String::from)
        .collect();
    if line.contains("import") || line.contains("require") {
        names.extend(
            line.split(|character: char| !character.is_alphanumeric() && character != '_')
                .map(String::from),
        );
        names = names
            .into_iter()
            .flat_map(|name| [format!("{name}.{extension}"), name])
            .collect();
    }
    names
}
