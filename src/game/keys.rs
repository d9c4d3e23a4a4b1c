//! The keys pressed this frame, in order.

use bevy::{
    input::{
        InputSystem,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use strum::VariantArray;

use super::Screen;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Presses>().add_systems(
        PreUpdate,
        (
            gather_presses.after(InputSystem).before(ClaimKeys),
            switch_screens.after(ClaimKeys),
        ),
    );
}

/// Where the interface takes the presses that are meant for it, before any screen sees them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClaimKeys;

#[derive(Clone, Copy, Debug)]
pub(super) struct Press {
    /// The key by its place.
    pub code: KeyCode,
    /// The key by its label, in lower case. Hints name keys by their labels, so every letter key is read this way.
    pub letter: Option<char>,
    /// With Ctrl, or Command on a Mac.
    pub command: bool,
    pub shift: bool,
    /// Sent again because the key is held.
    pub repeat: bool,
}

/// `ButtonInput` would merge two taps that fall in one slow frame.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub(super) struct Presses(Vec<Press>);

impl Presses {
    /// Presses without Ctrl.
    pub fn plain(&self) -> impl Iterator<Item = Press> {
        self.iter().copied().filter(|press| !press.command)
    }
}

fn gather_presses(
    mut events: EventReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    mut down: Local<ButtonInput<KeyCode>>,
    mut presses: ResMut<Presses>,
) {
    const COMMAND: [KeyCode; 4] = [
        KeyCode::ControlLeft,
        KeyCode::ControlRight,
        KeyCode::SuperLeft,
        KeyCode::SuperRight,
    ];
    presses.0.clear();
    // A slow frame may hold a chord and the plain key after it, so the keys are followed event by event.
    for event in events.read() {
        if !event.state.is_pressed() {
            down.release(event.key_code);
            continue;
        }
        down.press(event.key_code);
        presses.0.push(Press {
            code: event.key_code,
            letter: label(event),
            command: down.any_pressed(COMMAND),
            shift: down.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]),
            repeat: event.repeat,
        });
    }
    // Losing the focus lets go of keys with no event.
    down.clone_from(&held);
}

/// Keyboards for other scripts also bear the Latin letters of the US layout, so those stand in there.
fn label(event: &KeyboardInput) -> Option<char> {
    const LAST_LATIN: char = '\u{24f}';
    let Key::Character(text) = &event.logical_key else {
        return None;
    };
    let letter = text.to_lowercase().chars().next()?;
    if letter > LAST_LATIN {
        us_letter(event.key_code)
    } else {
        Some(letter)
    }
}

fn us_letter(code: KeyCode) -> Option<char> {
    use KeyCode::*;
    #[rustfmt::skip]
    const ALPHABET: [KeyCode; 26] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    ('a'..='z')
        .zip(ALPHABET)
        .find(|&(_, key)| key == code)
        .map(|(letter, _)| letter)
}

fn switch_screens(
    presses: Res<Presses>,
    current: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    const DIGITS: [KeyCode; 5] = [
        KeyCode::Digit1,
        KeyCode::Digit2,
        KeyCode::Digit3,
        KeyCode::Digit4,
        KeyCode::Digit5,
    ];
    for (&screen, digit) in Screen::VARIANTS.iter().zip(DIGITS) {
        if screen != *current.get() && presses.plain().any(|press| press.code == digit) {
            next.set(screen);
        }
    }
}
