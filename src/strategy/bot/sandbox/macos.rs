//! Seatbelt, through the system's `sandbox-exec`.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::File,
    io,
    path::{Path, PathBuf},
    process::Command,
};

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";
/// The command line of firemaze may hold the seed.
const BASE_PROFILE: &str = r#"(version 1)(allow default)
    (deny process-info* (target others))(deny sysctl-read (sysctl-name-prefix "kern.procargs"))"#;

#[derive(Debug)]
pub struct Sandbox {
    /// The options of `sandbox-exec`.
    options: Vec<OsString>,
}

impl Sandbox {
    pub fn new(
        hidden: &[PathBuf],
        _working_directory: &Path,
        scratch: &Path,
        _is_seed_in_arguments: bool,
    ) -> io::Result<Option<Self>> {
        // Rules match paths, so a directory above a hidden one must not be renamed.
        let ancestors: BTreeSet<_> = hidden
            .iter()
            .flat_map(|path| path.ancestors().skip(1))
            .collect();
        let rules = (hidden
            .iter()
            .map(|path| ("file-read-data file-write*", "subpath", path.as_path())))
        .chain(
            ancestors
                .into_iter()
                .map(|path| ("file-write-unlink", "literal", path)),
        );
        let mut profile = BASE_PROFILE.to_owned();
        let mut options = Vec::new();
        // Paths go in as parameters, and so need no quoting.
        for (index, (operations, filter, path)) in rules.enumerate() {
            profile += &format!(r#"(deny {operations} ({filter} (param "P{index}")))"#);
            let mut definition = OsString::from(format!("P{index}="));
            definition.push(path);
            options.extend(["-D".into(), definition]);
        }
        options.extend(["-p".into(), profile.into()]);
        let sandbox = Self { options };

        // Apple has deprecated the program, so check that it still starts a process and denies access.
        let can_list = |directory: &Path| {
            let output = sandbox
                .create_command(Path::new("/bin/ls"))
                .and_then(|mut ls| ls.arg(directory).output());
            output.is_ok_and(|output| output.status.success())
        };
        let is_enforced = can_list(Path::new("/bin")) && !can_list(scratch);
        Ok(is_enforced.then_some(sandbox))
    }

    pub fn create_command(&self, program: &Path) -> io::Result<Command> {
        let mut command = Command::new(SANDBOX_EXEC);
        command.args(&self.options).arg(program);
        Ok(command)
    }

    pub fn lock_files(&self) -> io::Result<Vec<File>> {
        Ok(Vec::new())
    }
}
