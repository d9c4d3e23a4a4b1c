//! The tabs and the settings.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, Layout, RichText, Ui},
};
use strum::VariantArray;

use super::UI_SCALES;
use crate::game::{
    Presenting, Screen, platform,
    profile::{Preferences, Profile},
    theme::{self, Themed},
};

pub(super) fn draw(
    mut contexts: EguiContexts,
    current: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    mut profile: ResMut<Profile>,
    mut presenting: ResMut<Presenting>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let is_phone = theme::is_phone(context);
    let mut preferences = profile.preferences;
    let bar = egui::TopBottomPanel::top("tabs").frame(context.palette().bar_frame());
    bar.show(context, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.set_min_height(30.0);
            if is_phone {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.spacing_mut().button_padding.x = 10.0;
            } else {
                ui.label(
                    RichText::new("🔥 firemaze")
                        .size(21.0)
                        .color(ui.palette().accent),
                );
                ui.add_space(14.0);
            }
            for (number, &screen) in (1..).zip(Screen::VARIANTS) {
                let selected = screen == *current.get();
                let tab =
                    ui.selectable_label(selected, RichText::new(screen.to_string()).size(17.0));
                if tab.on_hover_text(format!("Key {number}")).clicked() && !selected {
                    next.set(screen);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let title = if is_phone { " ⚙ " } else { "⚙ Settings" };
                ui.menu_button(title, |ui| show_settings(ui, &mut preferences));
                if !is_phone
                    && ui
                        .button("Present")
                        .on_hover_text("For a projector. Key L")
                        .clicked()
                {
                    presenting.0 = true;
                }
            });
        });
    });
    if preferences != profile.preferences {
        profile.preferences = preferences;
    }
    Ok(())
}

fn show_settings(ui: &mut Ui, preferences: &mut Preferences) {
    ui.checkbox(&mut preferences.reduced_motion, "Reduced motion");
    ui.separator();
    for scale in UI_SCALES {
        ui.radio_value(
            &mut preferences.ui_scale,
            scale,
            format!("Interface at {} %", 100.0 * scale),
        );
    }
    if let Some(keys) = platform::EXTRA_KEYS {
        ui.separator();
        ui.weak(keys);
    }
}
