//! A file that is open only while it is being read.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

/// A merge reads all its shards side by side, and macOS lets a process keep only 256 files open.
pub(super) struct RowFile {
    path: PathBuf,
    position: u64,
    /// Its length when it was first opened. A running batch may add to it.
    pub length: u64,
    /// Whether its last line has no end.
    pub is_ragged: bool,
}

impl RowFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut last = *b"\n";
        if length > 0 {
            file.seek(SeekFrom::Start(length - 1))?;
            file.read_exact(&mut last)?;
        }
        Ok(Self {
            path: path.into(),
            position: 0,
            length,
            is_ragged: !matches!(last, [b'\n' | b'\r']),
        })
    }
}

impl Read for RowFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.take(self.length - self.position).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}
