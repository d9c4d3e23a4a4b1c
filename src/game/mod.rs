//! The window: five screens on one board renderer.
//!
//! Each screen draws in its `ui` module. The rest of it runs without graphics.

mod activity;
#[cfg(any(test, target_family = "wasm"))]
mod address;
mod board;

mod driver;
mod edit;
mod error;
mod handover;
mod keys;
mod lab;

mod layer;
mod marker;
mod notice;
#[cfg(feature = "gui")]
mod open;
mod platform;
mod play;
mod presentation;
mod profile;
mod recording;
mod search;
mod shell;
#[cfg(test)]
mod tests;
mod theme;
mod thoughts;
mod timeline;
mod watch;

use std::path::PathBuf;

use bevy::{
    app::PluginGroupBuilder,
    prelude::*,
    render::{
        RenderPlugin,
        settings::{WgpuFeatures, WgpuSettings, WgpuSettingsPriority},
    },
};
use driver::PreparedTrial;
pub use error::Error;
#[cfg(feature = "gui")]
pub use open::{play, watch, watch_with_plugins};
use play::PreparedPuzzle;
pub use presentation::Presenting;
use profile::Profile;
pub use watch::PausedAt;

use crate::{sim::SimPlugin, strategy::Entrant};

#[derive(
    States,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(ascii_case_insensitive)]
enum Screen {
    Play,
    Watch,
    Search,
    Edit,
    Lab,
}

/// Everything but graphics.
struct GamePlugin {
    screen: Screen,
    /// What Play opens on.
    puzzle: Option<PreparedPuzzle>,
    /// What Watch opens on.
    race: Option<PreparedTrial>,
    racers: Option<Vec<Entrant>>,
    data_folder: Option<PathBuf>,
}

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        let mut notice = notice::Notice::default();
        let profile = Profile::open(self.data_folder.as_deref(), &mut notice);

        let (recovery, editor) = edit::Recovery::open(self.data_folder.as_deref(), &mut notice);
        play::open_first_board(app, self.puzzle.clone(), &profile);
        app.insert_resource(recovery)
            .insert_resource(editor)
            .insert_resource(watch::Race::new(self.race.clone(), self.racers.clone()))
            .insert_resource(profile)
            .insert_resource(notice)
            .init_resource::<activity::Activity>()
            .insert_state(self.screen)
            .enable_state_scoped_entities::<Screen>()
            .add_plugins((
                SimPlugin,
                driver::plugin,
                recording::plugin,
                handover::plugin,
                keys::plugin,
                presentation::plugin,
                profile::plugin,
            ))
            .add_plugins((
                play::plugin,
                watch::plugin,
                search::plugin,
                edit::plugin,
                lab::plugin,
            ));
    }
}

fn default_plugins(window: Window) -> PluginGroupBuilder {
    // The adapter's own limits, since Bevy's usual ones are past a Raspberry Pi 4 and OpenGL 3.3, and none
    // of its optional features, since some make Bevy's shaders fail on OpenGL.
    let gpu = WgpuSettings {
        priority: WgpuSettingsPriority::Functionality,
        features: WgpuFeatures::empty(),
        disabled_features: Some(WgpuFeatures::all()),
        ..default()
    };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: gpu.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
}

/// Everything that draws.
fn graphics(app: &mut App) {
    app.add_plugins((activity::plugin, shell::plugin, board::plugin))
        .add_plugins((
            play::ui::plugin,
            watch::ui::plugin,
            search::ui::plugin,
            edit::ui::plugin,
            lab::ui::plugin,
        ));
}
