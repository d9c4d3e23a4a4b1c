//! Presentation mode: no panels, large labels, a light theme, and races that wait to be started.

use bevy::prelude::*;

use super::keys::{ClaimKeys, Presses};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Presenting>()
        .add_systems(PreUpdate, read_keys.after(ClaimKeys));
}

/// Whether the window is in presentation mode. As a plugin for
/// [`watch_with_plugins`](super::watch_with_plugins), it says how the window opens.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presenting(pub bool);

impl Plugin for Presenting {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self);
    }
}

/// A run condition.
pub(super) fn has_begun(presenting: Res<Presenting>) -> bool {
    presenting.is_changed() && presenting.0
}

fn read_keys(presses: Res<Presses>, mut presenting: ResMut<Presenting>) {
    for press in presses.plain().filter(|press| !press.repeat) {
        if press.letter == Some('l') || press.code == KeyCode::Escape && presenting.0 {
            presenting.0 = !presenting.0;
        }
    }
}
