//! The mouse's events, in the order in which they happened.
//!
//! bevy_egui puts each press where the pointer is at the end of its frame, which cuts the start off a quick stroke.

use bevy::{prelude::*, window::WindowEvent};
use bevy_egui::{
    EguiContextSettings, EguiInput, EguiPreUpdateSet, PrimaryEguiContext,
    egui::{self, PointerButton, Pos2},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_over).add_systems(
        PreUpdate,
        pass_on_events
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

fn take_over(
    added: Trigger<OnAdd, PrimaryEguiContext>,
    mut contexts: Query<&mut EguiContextSettings>,
) -> Result {
    let systems = &mut contexts.get_mut(added.target())?.input_system_settings;
    systems.run_write_window_pointer_moved_events_system = false;
    systems.run_write_pointer_button_events_system = false;
    Ok(())
}

fn pass_on_events(
    mut events: EventReader<WindowEvent>,
    context: Single<(&EguiContextSettings, &mut EguiInput), With<PrimaryEguiContext>>,
    mut position: Local<Pos2>,
) {
    let (settings, mut input) = context.into_inner();
    let modifiers = input.modifiers;
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => {
                *position = Pos2::new(moved.position.x, moved.position.y) / settings.scale_factor;
                input.events.push(egui::Event::PointerMoved(*position));
            }
            WindowEvent::MouseButtonInput(click) => {
                let button = match click.button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    _ => continue,
                };
                input.events.push(egui::Event::PointerButton {
                    pos: *position,
                    button,
                    pressed: click.state.is_pressed(),
                    modifiers,
                });
            }
            _ => {}
        }
    }
}
