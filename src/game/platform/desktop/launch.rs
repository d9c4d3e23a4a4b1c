//! Opening the window, or saying why it cannot open.

use std::{
    io::Write,
    sync::atomic::{AtomicBool, Ordering},
};

use bevy::{
    app::Plugins,
    diagnostic::FrameCount,
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        pipelined_rendering::PipelinedRenderingPlugin, renderer::RenderAdapterInfo,
        settings::Backends,
    },
    window::WindowResolution,
};

use super::{display, overlay};
use crate::{
    game::{Error, GamePlugin, default_plugins, error::HEADLESS, graphics},
    lab::ScratchFolder,
    strategy::{Bot, is_catching_panics},
};

const WEAK_DRIVER: &str = "the graphics driver lacks something that drawing needs; it takes Vulkan, Metal, DirectX 12, OpenGL ES 3.0 or OpenGL 4.3";
/// Faults in the graphics stack show within the first few frames.
const SETTLED_FRAMES: u32 = 5;

static STARTING: AtomicBool = AtomicBool::new(true);

pub(in crate::game) fn run<Marker>(
    game: GamePlugin,
    extra: impl Plugins<Marker>,
) -> Result<(), Error> {
    if !display::exists() {
        return Err(Error::NoDisplay);
    }
    #[cfg(target_os = "linux")]
    display::adjust_environment();
    explain_panics_while_starting();

    let window = Window {
        title: "firemaze".into(),
        resolution: WindowResolution::new(1280.0, 800.0),
        ..default()
    };
    let log = LogPlugin {
        level: Level::ERROR,
        filter: "wgpu_hal=off".into(),
        ..default()
    };
    // Pipelining would show each move a frame late.
    let plugins = default_plugins(window)
        .set(log)
        .disable::<PipelinedRenderingPlugin>();
    let settle =
        |frames: Res<FrameCount>| STARTING.store(frames.0 < SETTLED_FRAMES, Ordering::Relaxed);
    let exit = App::new()
        .add_plugins((plugins, game, graphics, overlay::plugin))
        .add_plugins(extra)
        .add_systems(
            Startup,
            (refuse_old_opengl, ScratchFolder::remove_leftovers),
        )
        .add_systems(Last, settle)
        .run();
    // The bots' input has just ended, and they may have something to save.
    Bot::wait_for_all(Bot::DEFAULT_TIMEOUT);
    if exit.is_success() {
        Ok(())
    } else {
        Err(Error::Exited)
    }
}

/// Bevy, winit and wgpu report a dead display, a missing library and a missing driver only by panicking.
fn explain_panics_while_starting() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !STARTING.load(Ordering::Relaxed) || is_catching_panics() {
            return usual(panic);
        }
        let message = panic.payload_as_str().unwrap_or_default();
        let file = panic.location().map_or("", |location| location.file());
        let cause = match message {
            _ if message.contains("Unable to find a GPU")
                || message.contains("Failed to create wgpu surface") =>
            {
                "no working Vulkan, Metal, DirectX or OpenGL driver was found"
            }
            _ if ["wgpu", "bevy_render"]
                .iter()
                .any(|library| file.contains(library)) =>
            {
                WEAK_DRIVER
            }
            _ if message.contains("XOpenDisplayFailed") || message.contains("NoCompositor") => {
                "the display does not answer"
            }
            _ => message.lines().next().unwrap_or_default(),
        };
        give_up(cause);
    }));
}

/// Below desktop OpenGL 4.2, wgpu makes every texture square, and the window would be garbled.
fn refuse_old_opengl(adapter: Res<RenderAdapterInfo>) {
    let version = adapter
        .driver_info
        .get(..3)
        .and_then(|version| version.parse::<f32>().ok());
    if Backends::from(adapter.backend) == Backends::GL
        && version.is_some_and(|version| version < 4.2)
    {
        give_up(WEAK_DRIVER);
    }
}

fn give_up(cause: &str) -> ! {
    let _ = writeln!(
        std::io::stderr(),
        "error: cannot open a window: {cause}.\n{HEADLESS}"
    );
    std::process::exit(1);
}
