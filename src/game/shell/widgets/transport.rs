//! The bar that drives a timeline.

use bevy_egui::egui::{self, Button, DragValue, Slider, vec2};

use crate::game::{
    theme::{self, Themed},
    timeline::Timeline,
};

/// The buttons and scrubber of a timeline of this `length`, which is an estimate unless it `is_final`.
pub fn transport(
    context: &egui::Context,
    timeline: &mut Timeline,
    unit: &str,
    length: u32,
    is_final: bool,
) {
    egui::TopBottomPanel::bottom("transport")
        .frame(context.palette().bar_frame())
        .show(context, |ui| {
            let least = ui.spacing().interact_size.y;
            ui.horizontal_wrapped(|ui| {
                let mut button = |symbol: &str, tip| {
                    ui.add(
                        Button::new(symbol)
                            .min_size(vec2(34.0, 26.0).max(egui::Vec2::splat(least))),
                    )
                    .on_hover_text(tip)
                    .clicked()
                };
                if button("⏮", "Rewind") {
                    timeline.seek(0.0);
                }
                if button("-1", "One step back") {
                    timeline.step_by(-1.0);
                }
                if button(if timeline.playing { "⏸" } else { "▶" }, "Play or pause") {
                    timeline.toggle(is_final.then_some(length));
                }
                if button("+1", "One step on") {
                    timeline.step_by(1.0);
                }
                if button("⏭", "To the end") {
                    timeline.seek(u32::MAX.into());
                }
                if theme::is_phone(ui.ctx()) {
                    ui.label(format!("{unit} {}", timeline.step()));
                    return;
                }
                ui.spacing_mut().slider_width =
                    (ui.available_size_before_wrap().x - 250.0).max(60.0);
                let mut step = timeline.step();
                if ui
                    .add(
                        Slider::new(&mut step, 0..=length.max(1))
                            .show_value(false)
                            .clamping(egui::SliderClamping::Edits),
                    )
                    .changed()
                {
                    timeline.seek(step.into());
                }
                ui.add_sized([115.0, 24.0], egui::Label::new(format!("{unit} {step}")));
                let range = timeline.speeds.clone();
                let drag = timeline.speed / 50.0;
                ui.add(
                    DragValue::new(&mut timeline.speed)
                        .range(range)
                        .speed(drag)
                        .max_decimals(0)
                        .suffix(" a second"),
                )
                .on_hover_text("Speed");
            });
        });
}
