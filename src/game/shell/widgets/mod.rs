//! Controls that several screens share.

mod form;
mod plots;
mod share;
mod transport;

use bevy_egui::egui::{self, Align, Button, Color32, Layout, RichText, Sense, Ui, vec2};

pub use form::form;
pub use plots::{axis_marks, round_step, still_plot};
pub(in crate::game) use share::Sharing;
pub use share::copy;
pub(super) use share::{copy_code, copy_requested_text, share};
pub(super) use transport::transport;

use crate::{
    game::{
        marker::{marker, medal},
        notice::Notice,
        theme::{self, Themed},
    },
    puzzle::Medal,
    sim::Finish,
    strategy::{Entrant, Style},
};

pub(super) fn hints(ui: &mut Ui, hints: &[(&str, &str)]) {
    let mut text = egui::text::LayoutJob::default();
    let format = |color| egui::TextFormat::simple(egui::FontId::proportional(13.5), color);
    for (keys, action) in hints {
        // Lines may break only between hints.
        text.append(&keys.replace(' ', "\u{a0}"), 0.0, format(ui.palette().gold));
        text.append(
            &format!("\u{a0}\u{a0}{}      ", action.replace(' ', "\u{a0}")),
            0.0,
            format(ui.palette().faint),
        );
    }
    ui.label(text);
}

pub(super) fn notice(ui: &mut Ui, notice: &mut Notice) {
    let Some(text) = notice.text.clone() else {
        return;
    };
    let colour = if notice.is_problem {
        ui.palette().bad
    } else {
        ui.palette().good
    };
    let dismissed = ui
        .palette()
        .card_frame()
        .stroke((1.0, colour))
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(text);
            ui.button("Dismiss").clicked()
        });
    if dismissed.inner {
        notice.text = None;
    }
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(10.0);
    ui.label(
        RichText::new(title.to_uppercase())
            .size(12.0)
            .extra_letter_spacing(1.5)
            .color(ui.palette().faint),
    );
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let fill_width = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    ui.palette().card_frame().show(ui, fill_width).inner
}

/// The one button that most people want next.
pub fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::BLACK)).fill(theme::DARK.accent)
}

/// One line of text, as high as a button.
fn text_field<'a>(ui: &Ui, text: &'a mut String, width: f32) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text)
        .desired_width(width)
        .min_size(vec2(0.0, ui.spacing().interact_size.y))
        .vertical_align(Align::Center)
}

pub fn busy(ui: &mut Ui, text: &str) {
    // A spinner would ask for frames without end, and take the processor from the work.
    ui.label(RichText::new(format!("⏳ {text}")).color(ui.palette().faint));
}

pub fn badge(ui: &mut Ui, style: Style) {
    let (rect, _) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::hover());
    marker(ui.painter(), rect.center(), 6.5, style, 1.0);
}

/// A badge and a name that stay on one line.
pub fn legend_entry(ui: &mut Ui, style: Style, name: &str) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let galley = ui
        .painter()
        .layout_no_wrap(name.into(), font, ui.palette().text);
    let (rect, _) = ui.allocate_exact_size(galley.size() + vec2(36.0, 0.0), Sense::hover());
    marker(
        ui.painter(),
        rect.left_center() + vec2(9.0, 0.0),
        6.5,
        style,
        1.0,
    );
    ui.painter()
        .galley(rect.min + vec2(24.0, 0.0), galley, ui.palette().text);
}

pub fn medal_badge(ui: &mut Ui, earned: Medal, side: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
    medal(ui.painter(), rect.center(), 0.48 * side, earned, 1.0);
}

/// A strategy's name with how it did, or else `status`.
pub fn standing(ui: &mut Ui, name: &str, style: Style, finish: Option<&Finish>, status: &str) {
    ui.horizontal(|ui| {
        badge(ui, style);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            match finish {
                Some(finish) => {
                    ui.colored_label(ui.palette().outcome(finish.outcome), finish.to_string())
                }
                None => ui.label(status),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(Entrant::label(name)).truncate())
            });
        });
    });
}

/// Ticks off strategies: the built-in ones, and any others already `chosen`. Says whether they changed.
pub fn choose_strategies(ui: &mut Ui, offered: &[Entrant], chosen: &mut Vec<Entrant>) -> bool {
    let mut changed = false;
    ui.horizontal_wrapped(|ui| {
        for entrant in offered {
            let place = chosen
                .iter()
                .position(|other| other.name() == entrant.name());
            if ui
                .add(Button::new(entrant.name()).selected(place.is_some()))
                .clicked()
            {
                match place {
                    Some(_) if chosen.len() == 1 => continue,
                    Some(place) => drop(chosen.remove(place)),
                    None => chosen.push(entrant.clone()),
                }
                changed = true;
            }
        }
    });
    changed
}
