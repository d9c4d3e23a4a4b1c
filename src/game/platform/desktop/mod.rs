//! A desktop, with threads, files and a window of its own.

mod display;
mod launch;
mod overlay;
mod picker;
pub(in crate::game) mod storage;
mod sweep;

use std::{io::Write, path::Path};

use anyhow::{Result, ensure};
use bevy_egui::EguiClipboard;
pub(in crate::game) use display::takes_dropped_files;
pub(in crate::game) use launch::run;
pub(in crate::game) use picker::FilePicker;
pub(in crate::game) use sweep::SweepRun;

use super::Job;
use crate::{
    game::driver::PreparedTrial,
    lab::write_atomically,
    sim::{Planner, PreparedMaze},
    strategy::Entrant,
    task::Task,
    world::MapFile,
};

/// The longest side of a board.
pub(in crate::game) const MAX_SIDE: u32 = PreparedMaze::MAX_DIM;
/// For the settings menu.
pub(in crate::game) const EXTRA_KEYS: Option<&str> = Some("F3: performance\nF12: screenshot");

pub(in crate::game) fn start<J: Job>(job: J) -> Task<Result<J::Output>> {
    Task::spawn(|control| job.run(control))
}

/// A planner that thinks off the frame.
pub(in crate::game) fn planner(racer: &Entrant, _: &PreparedTrial) -> Planner {
    Planner::background(racer)
}

pub(in crate::game) fn open_map(path: &Path) -> Result<MapFile> {
    Ok(MapFile::load(path, None)?)
}

pub(in crate::game) fn save_file(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(write_atomically(path, bytes)?)
}

/// It reads the text back before it reports success. A message calls the text by `name`.
pub(in crate::game) fn copy(clipboard: &mut EguiClipboard, text: &str, name: &str) -> Result<()> {
    clipboard.set_text(text);
    let is_copied = clipboard.get_text().as_deref() == Some(text);
    if !is_copied {
        let _ = writeln!(std::io::stdout(), "{text}");
    }
    ensure!(
        is_copied,
        "this desktop gives no access to its clipboard, so {name} is printed in the terminal"
    );
    Ok(())
}
