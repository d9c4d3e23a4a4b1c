//! Settings in two columns.

use std::fmt::Display;

use bevy_egui::egui::{self, Response, Slider, Ui};
use strum::VariantArray;

use super::text_field;
use crate::{
    game::platform,
    sim::{Source, Trial},
    world::{Ends, Layout, Map, Probability, Recipe, Seed},
};

const FIELD_WIDTH: f32 = 132.0;

/// Whether the user has finished changing a control.
fn settled(response: Response) -> bool {
    response.drag_stopped() || response.changed() && !response.dragged()
}

/// Labelled controls in two columns.
pub struct Form<'a> {
    ui: &'a mut Ui,
    changed: bool,
}

/// Shows a form, and says whether the user has finished a change in it.
pub fn form(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Form)) -> bool {
    let grid = egui::Grid::new(id)
        .num_columns(2)
        .min_col_width(82.0)
        .show(ui, |ui| {
            let mut form = Form { ui, changed: false };
            rows(&mut form);
            form.changed
        });
    grid.inner
}

impl Form<'_> {
    pub fn row(&mut self, label: &str, control: impl FnOnce(&mut Ui) -> bool) {
        self.ui.label(label);
        self.changed |= self.ui.horizontal(control).inner;
        self.ui.end_row();
    }

    pub fn count(&mut self, label: &str, value: &mut u32, range: std::ops::RangeInclusive<u32>) {
        let slider = Slider::new(value, range)
            .logarithmic(true)
            .clamping(egui::SliderClamping::Edits);
        self.row(label, |ui| {
            settled(ui.add(slider.update_while_editing(false)))
        });
    }

    pub fn probability(&mut self, label: &str, value: &mut Probability, most: f64) {
        let mut number = value.get();
        let slider = Slider::new(&mut number, 0.0..=most)
            .clamping(egui::SliderClamping::Edits)
            .fixed_decimals(2);
        self.row(label, |ui| {
            settled(ui.add(slider.update_while_editing(false)))
        });
        *value = Probability::new(number).unwrap_or(*value);
    }

    /// A button for each of `choices`. Says whether another one was picked.
    fn choice<T: Copy + PartialEq + Display>(
        &mut self,
        label: &str,
        value: &mut T,
        choices: impl Iterator<Item = T>,
    ) -> bool {
        let before = *value;
        self.row(label, |ui| {
            for choice in choices {
                ui.selectable_value(value, choice, choice.to_string());
            }
            *value != before
        });
        *value != before
    }

    /// The layout and the ends of `recipe`.
    pub fn layout(&mut self, recipe: &mut Recipe) {
        let mut layout = recipe.layout;
        if self.choice("Layout", &mut layout, Layout::all()) {
            *recipe = recipe.with_layout(layout);
            recipe.dim = recipe.dim.max(*layout.dims().start());
        }
        self.choice("Ends", &mut recipe.ends, Ends::VARIANTS.iter().copied());
    }

    pub fn recipe(&mut self, recipe: &mut Recipe, largest: u32) {
        self.layout(recipe);
        self.count(
            "Size",
            &mut recipe.dim,
            *recipe.layout.dims().start()..=largest.min(platform::MAX_SIDE),
        );
        if recipe.layout.has_wall_density() {
            self.probability("Walls p", &mut recipe.p, 0.5);
        }
        self.probability("Traps", &mut recipe.traps, 0.2);
    }

    /// A list of values, as it would be typed on the command line.
    pub fn list(&mut self, label: &str, text: &mut String) {
        self.row(label, |ui| {
            ui.add(text_field(ui, text, FIELD_WIDTH))
                .on_hover_text("One value, several as A,B,C, or a range as FROM:TO:STEP")
                .changed()
        });
    }

    pub fn seed(&mut self, seed: &mut Seed) {
        // As text, since a dragged number has only 53 bits.
        self.row("Seed", |ui| {
            let id = ui.id().with("seed");
            let mut text = ui
                .data(|data| data.get_temp(id))
                .filter(|_| ui.memory(|memory| memory.has_focus(id)))
                .unwrap_or(seed.to_string());
            let field = ui.add(text_field(ui, &mut text, FIELD_WIDTH).id(id));
            let typed = text.parse().ok().filter(|_| field.changed());
            ui.data_mut(|data| data.insert_temp(id, text));
            let next = ui
                .button("Next")
                .clicked()
                .then(|| Seed(seed.0.wrapping_add(1)));
            next.or(typed).map(|new| *seed = new).is_some()
        });
    }

    /// Names `map`, and says whether the user wants random mazes instead.
    pub fn map(&mut self, map: &Map) -> bool {
        let mut leave = false;
        self.row(&format!("{} map", map.maze.size()), |ui| {
            leave = ui.button("Use a random maze").clicked();
            leave
        });
        leave
    }

    /// The maze, fire and seed of `trial`.
    pub fn trial(&mut self, trial: &mut Trial, largest: u32) {
        match &mut trial.source {
            Source::Generated(recipe) => self.recipe(recipe, largest),
            Source::Map(map) => {
                if self.map(map) {
                    trial.source = Source::Generated(Recipe::default());
                }
            }
        }
        self.probability("Fire q", &mut trial.q, 1.0);
        let before = trial.seed;
        self.seed(&mut trial.seed);
        if trial.seed != before {
            *trial = Trial {
                max_steps: trial.max_steps,
                ..Trial::new(trial.source.clone(), trial.q, trial.seed)
            };
        }
    }
}
