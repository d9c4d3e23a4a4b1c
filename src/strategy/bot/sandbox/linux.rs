//! Landlock.
//!
//! A rule can only allow a whole tree. So a directory above a hidden path gets none, and each of its other entries gets
//! one. A bot could not create files in such a directory. If it runs in one, it runs in a mirror of symbolic links instead,
//! and what it creates there is moved to the real directory afterwards.

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    io,
    os::unix::{fs::symlink, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};

/// The first that covers truncation. Later ones add rights that have no bearing on hidden files.
const FILE_ABI: ABI = ABI::V3;
/// Landlock guards the memory of other processes, but not their command lines. Hiding those also hides `/proc/self`
/// from the programs that a bot starts, so it is done only where they may hold the seed.
const PROC: &str = "/proc";

#[derive(Debug)]
pub struct Sandbox {
    /// The roots of the trees that the bot may use.
    allowed: Vec<PathBuf>,
    /// The hidden paths and the directories above them.
    protected: BTreeSet<PathBuf>,
    /// In place of a system directory for temporary files that is protected.
    temporary_directory: Option<PathBuf>,
    working_directory: PathBuf,
    /// In place of a `working_directory` that is protected.
    mirror: Option<PathBuf>,
}

impl Sandbox {
    pub fn new(
        hidden: &[PathBuf],
        working_directory: &Path,
        scratch: &Path,
        is_seed_in_arguments: bool,
    ) -> io::Result<Option<Self>> {
        let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if required
            .handle_access(AccessFs::ReadFile)
            .and_then(Ruleset::create)
            .is_err()
        {
            return Ok(None);
        }
        let scratch = fs::canonicalize(scratch)?;
        let protected = hidden
            .iter()
            .map(PathBuf::as_path)
            .chain(is_seed_in_arguments.then_some(Path::new(PROC)))
            .flat_map(Path::ancestors);
        let mut sandbox = Self {
            allowed: vec![scratch.clone()],
            protected: protected.map(Path::to_owned).collect(),
            temporary_directory: None,
            working_directory: working_directory.into(),
            mirror: None,
        };

        let is_hidden = |path: &&PathBuf| hidden.iter().any(|hidden| path.starts_with(hidden));
        for directory in sandbox.protected.iter().filter(|path| !is_hidden(path)) {
            let is_process = |entry: &fs::DirEntry| {
                directory == Path::new(PROC)
                    && entry.file_name().to_string_lossy().parse::<u32>().is_ok()
            };
            // A rule for a link would apply to its target, which has its own rule unless it is protected.
            let entries = list_entries(directory).filter(|entry| {
                !is_process(entry) && entry.file_type().is_ok_and(|kind| !kind.is_symlink())
            });
            let paths = entries.map(|entry| entry.path());
            sandbox
                .allowed
                .extend(paths.filter(|path| !sandbox.protected.contains(path)));
        }
        if fs::canonicalize(env::temp_dir()).is_ok_and(|path| sandbox.protected.contains(&path)) {
            fs::create_dir(sandbox.temporary_directory.insert(scratch.join("tmp")))?;
        }
        if sandbox.protected.contains(working_directory) {
            // A file system without symbolic links leaves the bot in the real directory.
            sandbox.mirror = create_mirror(working_directory, &scratch.join("root")).ok();
        }
        Ok(Some(sandbox))
    }

    #[allow(unsafe_code)]
    pub fn create_command(&self, program: &Path) -> io::Result<Command> {
        let mut command = Command::new(program);
        command.envs(self.temporary_directory.iter().map(|path| ("TMPDIR", path)));
        if let Some(mirror) = &self.mirror {
            command.current_dir(mirror);
        }
        let mut ruleset = Some(self.create_ruleset().map_err(io::Error::other)?);
        let restrict_self = move || {
            let own_process = path_beneath_rules(["/proc/self"], AccessFs::from_all(FILE_ABI));
            match ruleset
                .take()
                .map(|ruleset| ruleset.add_rules(own_process)?.restrict_self())
            {
                Some(Ok(_)) => Ok(()),
                _ => Err(io::ErrorKind::PermissionDenied.into()),
            }
        };
        // SAFETY: between fork and exec, the closure only makes system calls: open, fstat, close, prctl and Landlock's own.
        unsafe { command.pre_exec(restrict_self) };
        Ok(command)
    }

    fn create_ruleset(&self) -> Result<RulesetCreated, RulesetError> {
        let all = AccessFs::from_all(FILE_ABI);
        Ruleset::default()
            .handle_access(all)?
            .create()?
            // No file name tells a secret.
            .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
            .add_rules(path_beneath_rules(&self.allowed, all))
    }

    pub fn lock_files(&self) -> io::Result<Vec<File>> {
        Ok(Vec::new())
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        for entry in self.mirror.iter().flat_map(|mirror| list_entries(mirror)) {
            let target = self.working_directory.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink())
                && !self.protected.contains(&target)
            {
                // This fails only where the bot could not have written unconfined either.
                let _ = fs::rename(entry.path(), &target)
                    .or_else(|_| fs::copy(entry.path(), &target).map(drop));
            }
        }
    }
}

/// The entries of `directory` that can be listed.
fn list_entries(directory: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten()
}

/// Recreates the path to `directory` under `root`, with links to all other entries along it so that `..` works.
fn create_mirror(directory: &Path, root: &Path) -> io::Result<PathBuf> {
    let get_mirrored = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    fs::create_dir_all(get_mirrored(directory))?;
    for path in directory
        .ancestors()
        .flat_map(list_entries)
        .map(|entry| entry.path())
    {
        if !directory.starts_with(&path) {
            symlink(&path, get_mirrored(&path))?;
        }
    }
    Ok(get_mirrored(directory))
}
