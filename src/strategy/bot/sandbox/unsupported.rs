//! A system on which firemaze cannot confine a process.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    process::Command,
};

#[derive(Debug)]
pub enum Sandbox {}

impl Sandbox {
    pub fn new(
        _hidden: &[PathBuf],
        _working_directory: &Path,
        _scratch: &Path,
        _is_seed_in_arguments: bool,
    ) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn create_command(&self, _program: &Path) -> io::Result<Command> {
        match *self {}
    }

    pub fn lock_files(&self) -> io::Result<Vec<File>> {
        match *self {}
    }
}
