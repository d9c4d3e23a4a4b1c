//! What to play: the levels, the daily board, a run or a custom board. It heads the panel, so it never shifts.

use bevy_egui::egui::{Button, Response, Slider, Ui, Vec2, vec2};

use crate::{
    game::{
        marker,
        play::{Challenge, Order, Session, daily, record, run},
        profile::{Escape, Profile},
        shell::widgets,
    },
    puzzle::{Demands, LEVELS, Promise, Puzzle, Terms},
    sim::{Source, Trial},
    world::{Recipe, Seed},
};

const COLUMNS: usize = 6;
const GAP: f32 = 4.0;
const LEAST_HEIGHT: f32 = 30.0;

pub(super) struct Menu {
    is_form_open: bool,
    /// The form for a custom board.
    trial: Trial,
    people: usize,
    fog: bool,
    fair: bool,
}

impl Default for Menu {
    fn default() -> Self {
        let recipe = Recipe::new(21, Recipe::USUAL_P);
        Self {
            is_form_open: false,
            trial: Trial::new(
                Source::Generated(recipe),
                Trial::default().q,
                Seed::default(),
            ),
            people: 3,
            fog: false,
            fair: true,
        }
    }
}

impl Menu {
    /// Puts a board that came from elsewhere in the form, so that people or fog can be added to it.
    pub fn follow(&mut self, session: &Session) {
        if let Challenge::Given(puzzle) = &session.challenge {
            self.trial = puzzle.trial.clone();
            self.fog = puzzle.fog;
            self.fair = false;
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        profile: &Profile,
        current: Option<&Challenge>,
    ) -> Option<Order> {
        let chosen = ui.scope(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            ui.spacing_mut().button_padding = Vec2::ZERO;
            show_levels(ui, profile, current).or(self.show_modes(ui, profile, current))
        });
        let custom = self.is_form_open.then(|| self.show_form(ui)).flatten();
        let order = chosen.inner.or(custom);
        self.is_form_open &= order.is_none();
        order
    }

    fn show_modes(
        &mut self,
        ui: &mut Ui,
        profile: &Profile,
        current: Option<&Challenge>,
    ) -> Option<Order> {
        let size = button_size(ui, 3);
        let today = Challenge::today();
        let mut order = None;
        ui.horizontal(|ui| {
            let label = match daily::streak(profile, daily::today()) {
                0 => "Daily".into(),
                days => format!("Daily 🔥{days}"),
            };
            if offer(ui, size, label, &today, profile, current).clicked() {
                order = Some(Order::Open(today));
            }
            let run = Button::new("Run").selected(matches!(current, Some(Challenge::Deck { .. })));
            if ui
                .add_sized(size, run)
                .on_hover_text(describe_run(profile))
                .clicked()
            {
                order = Some(Order::OpenRun);
            }
            let custom = Button::new("Custom…").selected(self.is_form_open);
            self.is_form_open ^= ui.add_sized(size, custom).clicked();
        });
        order
    }

    fn show_form(&mut self, ui: &mut Ui) -> Option<Order> {
        ui.spacing_mut().slider_width = 120.0;
        widgets::form(ui, "custom", |form| {
            form.trial(&mut self.trial, 200);
            form.row("People", |ui| {
                ui.add(Slider::new(&mut self.people, 0..=Puzzle::MAX_PEOPLE))
                    .changed()
            });
        });
        let is_dealt = ui.horizontal(|ui| {
            ui.checkbox(&mut self.fog, "Fog");
            ui.checkbox(&mut self.fair, "Fair and tense")
                .on_hover_text("There is a way out with moves to spare, and something to decide");
            ui.add(widgets::primary("Deal")).clicked()
        });
        ui.separator();
        is_dealt
            .inner
            .then(|| Order::Open(Challenge::Custom(self.terms())))
    }

    fn terms(&self) -> Terms {
        let demands = Demands {
            spare_moves: if self.fog { 5 } else { 2 },
            choices: self.people.clamp(1, 2),
            promise: (self.people == 0).then_some(Promise::ShortestWayBurns),
        };
        Terms {
            first: self.trial.clone(),
            people: self.people,
            fog: self.fog,
            demands: self.fair.then_some(demands),
        }
    }
}

/// Of one of so many buttons that fill a row.
fn button_size(ui: &Ui, count: usize) -> Vec2 {
    vec2(
        (ui.available_width() + GAP) / count as f32 - GAP,
        LEAST_HEIGHT.max(ui.spacing().interact_size.y),
    )
}

fn show_levels(ui: &mut Ui, profile: &Profile, current: Option<&Challenge>) -> Option<Order> {
    let size = button_size(ui, COLUMNS);
    let mut order = None;
    for first in (0..LEVELS.len()).step_by(COLUMNS) {
        ui.horizontal(|ui| {
            for index in first..LEVELS.len().min(first + COLUMNS) {
                let level = Challenge::Level(index);
                let star = match record(profile, &level).best {
                    Some(Escape {
                        assisted: false, ..
                    }) => "★",
                    Some(Escape { assisted: true, .. }) => "☆",
                    None => "",
                };
                if offer(
                    ui,
                    size,
                    format!("{}{star}", index + 1),
                    &level,
                    profile,
                    current,
                )
                .clicked()
                {
                    order = Some(Order::Open(level));
                }
            }
        });
    }
    order
}

/// A button for `challenge`, with its best medal on the corner.
fn offer(
    ui: &mut Ui,
    size: Vec2,
    label: String,
    challenge: &Challenge,
    profile: &Profile,
    current: Option<&Challenge>,
) -> Response {
    let best = record(profile, challenge).best;
    let button = ui.add_sized(
        size,
        Button::new(label).selected(current == Some(challenge)),
    );
    if let Some(medal) = best.and_then(|best| best.medal) {
        marker::medal(
            ui.painter(),
            button.rect.right_top() + vec2(-5.0, 5.0),
            6.5,
            medal,
            1.0,
        );
    }
    let best = best.map_or("Not escaped yet".into(), |best| {
        let medal = best
            .medal
            .map_or(String::new(), |medal| format!("{medal}, "));
        let help = if best.assisted { ", assisted" } else { "" };
        format!("Your best: {medal}{} moves{help}", best.steps)
    });
    button.on_hover_text(format!("{}\n{best}", challenge.title().name))
}

fn describe_run(profile: &Profile) -> String {
    let mut text = format!("Deck after deck, until the first death. {}", run::scoring());
    if profile.best_run.score > 0 {
        let best = profile.best_run;
        text += &format!(
            "\nYour best: {} points, out of deck {}",
            best.score, best.decks
        );
    }
    text
}
