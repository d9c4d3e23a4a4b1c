//! The racers in Watch's panel, with what each has to say.

use bevy::prelude::Entity;
use bevy_egui::egui::{self, Label, Margin, RichText, Sense, Ui, UiBuilder};
use itertools::Itertools;

use super::ranking::is_crowd;
use crate::{
    game::{
        recording::{Runner, Runners},
        shell::widgets,
        theme::{self, Themed},
    },
    sim::Outcome,
    strategy::Entrant,
    world::Tick,
};

const LIST_HEIGHT: f32 = 250.0;
/// Of what a bot printed, so many last lines are shown, and so many characters of each.
const MAX_LINES: usize = 6;
const MAX_LINE: usize = 160;

pub(super) struct Standings {
    pub tick: Tick,
    pub featured: Option<Entity>,
    /// The name of a racer that the user has just clicked.
    pub clicked: Option<String>,
}

impl Standings {
    /// A racer with its thinking time, note, standard error and fault.
    pub fn card(&mut self, ui: &mut Ui, runner: Runner) {
        let tick = self.tick;
        self.selectable(ui, runner, Margin::symmetric(10, 3), |ui| {
            show_standing(ui, runner, tick);
            let thought = runner.thoughts.at(tick);
            let millis = thought.map_or(0.0, |thought| thought.time().as_secs_f64() * 1e3);
            ui.label(
                RichText::new(format!("{millis:.2} ms of thought"))
                    .small()
                    .weak(),
            );
            if let Some(note) = thought.and_then(|thought| thought.note()) {
                ui.label(RichText::new(note).small().color(ui.palette().gold));
            }
            if let Some((printed_at, text)) = runner.printed_by(tick) {
                show_printed(ui, printed_at, &text);
            }
            let fault = runner
                .finish_by(tick)
                .and_then(|finish| finish.fault.as_deref());
            if let Some(cause) = fault.and_then(|fault| fault.lines().next()) {
                ui.label(
                    RichText::new(format!("It {cause}"))
                        .small()
                        .color(ui.palette().bad),
                );
            }
        });
    }

    /// A row for each racer, with its rank.
    pub fn list(&mut self, ui: &mut Ui, ranked: &[(usize, Runner)]) {
        let tick = self.tick;
        let area = egui::ScrollArea::vertical()
            .id_salt("racers")
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 20.0;
            for &(rank, runner) in ranked {
                self.selectable(ui, runner, Margin::symmetric(8, 0), |ui| {
                    ui.horizontal(|ui| {
                        ui.add_sized(
                            [18.0, 18.0],
                            Label::new(RichText::new(rank.to_string()).small().weak()),
                        );
                        show_standing(ui, runner, tick);
                    });
                });
            }
        });
    }

    fn selectable(
        &mut self,
        ui: &mut Ui,
        runner: Runner,
        margin: Margin,
        contents: impl FnOnce(&mut Ui),
    ) {
        let rim = if self.featured == Some(runner.entity) {
            theme::colour(runner.style)
        } else {
            ui.palette().card
        };
        let builder = UiBuilder::new().id_salt(runner.name).sense(Sense::click());
        let card = ui.scope_builder(builder, |ui| {
            ui.palette()
                .card_frame()
                .inner_margin(margin)
                .stroke((1.0, rim))
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    contents(ui);
                });
        });
        let response = card
            .response
            .on_hover_text("Show its forecast or what it knows, and follow it");
        if response.clicked() {
            self.clicked = Some(runner.name.into());
        }
    }
}

/// For a presentation: a column for each of a few racers, or a count of a crowd's escapes.
pub(super) fn caption(ui: &mut Ui, runners: &Runners, tick: Tick) {
    let count = runners.recording.agents.len();
    if is_crowd(runners) {
        let finishes = runners.iter().filter_map(|runner| runner.finish_by(tick));
        let (escaped, lost): (Vec<_>, Vec<_>) =
            finishes.partition(|finish| finish.outcome == Outcome::Escaped);
        let text = format!(
            "{count} racers: {} escaped, {} lost",
            escaped.len(),
            lost.len()
        );
        ui.vertical_centered(|ui| ui.heading(text));
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.columns(count.max(1), |columns| {
        for (ui, runner) in columns.iter_mut().zip(runners.iter()) {
            ui.horizontal(|ui| {
                widgets::badge(ui, runner.style);
                ui.add(
                    Label::new(RichText::new(Entrant::label(runner.name)).size(19.0)).truncate(),
                );
            });
            ui.horizontal(|ui| {
                ui.add_space(18.0 + ui.spacing().item_spacing.x);
                let text = match runner.finish_by(tick) {
                    Some(finish) => RichText::new(finish.to_string())
                        .color(ui.palette().outcome(finish.outcome)),
                    None => RichText::new(chance(runner, tick)).weak(),
                };
                ui.add(Label::new(text.size(17.0)).truncate());
            });
        }
    });
}

/// Its own estimate, if it has one.
fn chance(runner: Runner, tick: Tick) -> String {
    let chance = runner
        .thoughts
        .at(tick)
        .and_then(|thought| thought.chance());
    chance.map_or(String::new(), |chance| {
        format!("{:.0} % chance", 100.0 * chance.get())
    })
}

fn show_standing(ui: &mut Ui, runner: Runner, tick: Tick) {
    widgets::standing(
        ui,
        runner.name,
        runner.style,
        runner.finish_by(tick),
        &chance(runner, tick),
    );
}

fn show_printed(ui: &mut Ui, tick: Tick, text: &str) {
    let lines = text.trim_end().lines();
    let hidden = lines.clone().count().saturating_sub(MAX_LINES);
    let heading = match hidden {
        0 => format!("Printed at tick {tick}:"),
        _ => format!("Printed at tick {tick}, after {hidden} more lines:"),
    };
    let shorten = |line: &str| line.chars().take(MAX_LINE).collect::<String>();
    ui.label(RichText::new(heading).small().weak());
    ui.label(
        RichText::new(lines.skip(hidden).map(shorten).join("\n"))
            .monospace()
            .size(11.5),
    );
}
