//! Share modes: while firemaze holds a file without sharing it, no other process can open it.
//!
//! An AppContainer or a low integrity level would also protect firemaze's memory, but stops ordinary bots from
//! reading or writing their own files.

use std::{
    fs::File,
    io,
    os::windows::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use walkdir::WalkDir;

const SHARE_NOTHING: u32 = 0;
/// `FILE_SHARE_WRITE`.
const SHARE_WRITE: u32 = 2;

#[derive(Debug)]
pub struct Sandbox {
    hidden: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(
        hidden: &[PathBuf],
        _working_directory: &Path,
        _scratch: &Path,
        _is_seed_in_arguments: bool,
    ) -> io::Result<Option<Self>> {
        Ok(Some(Self {
            hidden: hidden.into(),
        }))
    }

    pub fn create_command(&self, program: &Path) -> io::Result<Command> {
        Ok(Command::new(program))
    }

    pub fn lock_files(&self) -> io::Result<Vec<File>> {
        let open =
            |path: &Path, share_mode| File::options().read(true).share_mode(share_mode).open(path);
        let mut locks = Vec::new();
        for entry in self
            .hidden
            .iter()
            .flat_map(WalkDir::new)
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            // A file that firemaze is writing can only be held in a mode that allows writers.
            match open(entry.path(), SHARE_NOTHING).or_else(|_| open(entry.path(), SHARE_WRITE)) {
                Ok(file) => locks.push(file),
                // Firemaze's own lock files, which hold nothing.
                Err(_) if entry.metadata().is_ok_and(|file| file.len() == 0) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(locks)
    }
}
