//! A browser, where slow work goes to workers and files are uploads and downloads.

mod host;
pub(in crate::game) mod storage;
mod sweep;
mod workers;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WakeUp},
};
use bevy_egui::{EguiClipboard, egui};
use serde::Deserialize;
pub(in crate::game) use sweep::SweepRun;
use web_time::Instant;
pub(in crate::game) use workers::{planner, start};

use crate::{
    game::{
        GamePlugin, Screen,
        activity::Activity,
        address::{self, AddressChanged, Navigated},
        default_plugins, graphics,
    },
    world::MapFile,
};

/// The longest side of a board. The page's own thread lays out the cells and spreads the fire.
pub(in crate::game) const MAX_SIDE: u32 = 256;
pub(in crate::game) const EXTRA_KEYS: Option<&str> = None;
/// The share of a frame for reading what workers have sent.
const EVENT_BUDGET: Duration = Duration::from_millis(6);

thread_local! {
    static EVENT_LOOP: OnceCell<EventLoopProxy<WakeUp>> = const { OnceCell::new() };
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum PageEvent {
    Address {
        text: String,
        is_own: bool,
    },
    File {
        name: String,
    },
    Output {
        id: u32,
        text: String,
    },
    /// With a `cause` if it broke off.
    Finished {
        id: u32,
        cause: Option<String>,
    },
}

fn launch() {
    let window = Window {
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page stops only the keys that the game uses.
        prevent_default_event_handling: false,
        ..default()
    };
    let game = GamePlugin {
        screen: Screen::Play,
        puzzle: None,
        race: None,
        racers: None,
        data_folder: storage::folder(),
    };
    App::new()
        .add_plugins((default_plugins(window), game, graphics, address::plugin))
        .add_systems(Startup, (keep_event_loop, show_panics))
        .add_systems(First, read_page_events)
        .add_systems(Last, (show_address, workers::stop_cancelled))
        .run();
}

/// The page would otherwise just stand still. This follows Bevy's own hook, which writes to the console.
fn show_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        host::show_failure(panic.payload_as_str().unwrap_or_default());
    }));
}

fn keep_event_loop(proxy: Res<EventLoopProxyWrapper<WakeUp>>) {
    EVENT_LOOP.with(|kept| _ = kept.set((**proxy).clone()));
}

fn wake() {
    EVENT_LOOP.with(|kept| _ = kept.get().map(|proxy| proxy.send_event(WakeUp)));
}

fn read_page_events(
    mut navigations: EventWriter<Navigated>,
    mut drops: EventWriter<FileDragAndDrop>,
    mut activity: ResMut<Activity>,
) -> Result<(), BevyError> {
    let started = Instant::now();
    while started.elapsed() < EVENT_BUDGET
        && let Some(event) = host::next_event()
    {
        activity.stir();
        match serde_json::from_str(&event)? {
            PageEvent::Address { text, is_own } => {
                _ = navigations.write(Navigated { text, is_own })
            }
            PageEvent::File { name } => {
                drops.write(FileDragAndDrop::DroppedFile {
                    window: Entity::PLACEHOLDER,
                    path_buf: name.into(),
                });
            }
            PageEvent::Output { id, text } => workers::deliver(id, &text),
            PageEvent::Finished { id, cause } => workers::finish(id, cause),
        }
    }
    Ok(())
}

fn show_address(mut changes: EventReader<AddressChanged>) {
    for change in changes.read() {
        host::set_address(&change.text, change.is_new_entry);
    }
}

pub(in crate::game) fn takes_dropped_files() -> bool {
    true
}

pub(in crate::game) fn open_map(path: &Path) -> Result<MapFile> {
    let name = path.to_string_lossy();
    let bytes = host::take_file(&name)
        .with_context(|| format!("{name} cannot be read, or is too large for a browser's map"))?;
    Ok(MapFile::of_bytes(path, &bytes, None)?)
}

pub(in crate::game) fn save_file(path: &Path, bytes: &[u8]) -> Result<()> {
    host::download(&path.to_string_lossy(), bytes);
    Ok(())
}

pub(in crate::game) fn copy(_: &mut EguiClipboard, text: &str, _: &str) -> Result<()> {
    ensure!(
        host::copy_text(text),
        "a browser lets only HTTPS pages use the clipboard. The address bar has the board's code"
    );
    Ok(())
}

/// The browser has its own dialogs. A file that is picked there comes as if it had been dropped.
pub(in crate::game) struct FilePicker(Option<PathBuf>);

impl FilePicker {
    pub fn new(_title: Option<&str>, _may_overwrite: bool) -> Self {
        Self(None)
    }

    pub fn ask_to_open(&mut self) {
        host::ask_for_file();
    }

    pub fn ask_to_save(&mut self, usual_name: &str) {
        self.0 = Some(usual_name.into());
    }

    pub fn is_open(&self) -> bool {
        false
    }

    pub fn is_saving(&self) -> bool {
        true
    }

    pub fn show(&mut self, _: &egui::Context) -> Option<PathBuf> {
        self.0.take()
    }
}
