//! Who gets a key press: the interface or the screen.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui};

use crate::game::keys::{ClaimKeys, Presses};

pub(super) fn plugin(app: &mut App) {
    let after_input = ClaimKeys
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.configure_sets(PreUpdate, after_input)
        .add_systems(PreUpdate, claim_keys.in_set(ClaimKeys));
}

#[derive(Clone, Copy, Default)]
struct DialogIsOpen;

/// Keeps the next frame's keys from the screen. A dialog calls this for as long as it is open.
pub(in crate::game) fn hold_keys(context: &egui::Context) {
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, DialogIsOpen));
}

fn claim_keys(
    interface: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    mut presses: ResMut<Presses>,
) {
    let (mut context, mut input) = interface.into_inner();
    let context = context.get_mut();
    // bevy_egui goes by the modifiers at the end of a frame, so a quick Ctrl+S would also type an "s".
    if presses
        .iter()
        .any(|press| press.command && press.letter.is_some_and(|letter| letter != 'v'))
    {
        input
            .events
            .retain(|event| !matches!(event, egui::Event::Text(_)));
    }

    let focused = context.memory(|memory| memory.focused());
    let is_typing =
        focused.is_some_and(|widget| egui::TextEdit::load_state(context, widget).is_some());
    let in_dialog = context
        .data_mut(|data| data.remove_temp::<DialogIsOpen>(egui::Id::NULL))
        .is_some();
    if is_typing || in_dialog || egui::Popup::is_any_open(context) {
        presses.clear();
    } else if let Some(widget) = focused {
        // Tab walks the controls and Enter presses one. Any other key goes back to the screen.
        const NAVIGATION: [KeyCode; 4] = [
            KeyCode::Tab,
            KeyCode::Enter,
            KeyCode::ShiftLeft,
            KeyCode::ShiftRight,
        ];
        presses.retain(|press| !NAVIGATION.contains(&press.code));
        if !presses.is_empty() {
            context.memory_mut(|memory| memory.surrender_focus(widget));
        }
    }
}
