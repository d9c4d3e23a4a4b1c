//! Lab's form and buttons.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Button, ProgressBar, Ui},
};

use super::{SweepForm, plot};
use crate::{
    game::{
        Screen,
        handover::OpenBoard,
        notice::Notice,
        platform::FilePicker,
        shell::{ScreenUi, Shell, widgets},
        theme::Themed,
        watch::Race,
    },
    strategy::Entrant,
};

const HINTS: [(&str, &str); 3] = [
    ("R", "run"),
    ("X", "cancel"),
    ("Click a point", "watch one of its trials"),
];

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(ScreenUi).run_if(in_state(Screen::Lab)),
    );
}

struct View {
    files: FilePicker,
    /// The place of the panel on show, when several settings vary.
    panel: usize,
}

impl Default for View {
    fn default() -> Self {
        let files = FilePicker::new(Some("Name a new results folder"), false);
        Self { files, panel: 0 }
    }
}

fn draw(
    mut shell: Shell,
    mut settings: ResMut<SweepForm>,
    race: Res<Race>,
    mut boards: EventWriter<OpenBoard>,
    mut view: Local<View>,
) -> Result {
    let summary = settings
        .run
        .as_ref()
        .and_then(|run| run.live().summary.clone());
    let state = if settings.is_running() {
        "running"
    } else if summary.is_some() {
        "done"
    } else {
        "ready"
    };
    let context = shell.open(&format!("Lab: {state}"), &HINTS)?;
    let sharing = shell.side_panel(&context, true, |ui, notice| {
        ui.heading("Sweep");
        ui.label("Every strategy meets the same mazes and the same fires.");
        if show_actions(ui, &mut settings, summary.is_some(), notice) {
            view.files.ask_to_save("results");
        }
        show_form(ui, &mut settings, &race.offered);
    });
    if let Some(sharing) = sharing
        && let Some(board) = shell.notice.report(settings.board())
    {
        shell.share(&context, sharing, board);
    }
    shell.caption(&context, "R runs the sweep", |_| ());
    let palette = context.palette();
    egui::CentralPanel::default()
        .frame(palette.panel_frame().fill(palette.backdrop))
        .show(&context, |ui| {
            let clicked = plot::show(ui, summary.as_deref(), &mut view.panel);
            if let (Some(point), Some(run)) = (clicked, &settings.run) {
                boards.write_batch(run.example(point));
            }
        });
    if let Some(folder) = view.files.show(&context) {
        settings.save(&folder);
    }
    Ok(())
}

fn show_form(ui: &mut Ui, settings: &mut SweepForm, offered: &[Entrant]) {
    ui.add_enabled_ui(!settings.is_running(), |ui| {
        widgets::section(ui, "Mazes and fires");
        widgets::form(ui, "sweep", |form| {
            match settings.map.clone() {
                Some(map) => {
                    if form.map(&map) {
                        settings.map = None;
                    }
                    form.count("Fires", &mut settings.fires_on_map, 1..=100_000);
                }
                None => {
                    form.layout(&mut settings.recipe);
                    form.list("Size", &mut settings.dims);
                    if settings.recipe.layout.has_wall_density() {
                        form.list("Walls p", &mut settings.p);
                    }
                    form.list("Traps", &mut settings.traps);
                    form.count("Mazes", &mut settings.mazes, 1..=100_000);
                    form.count("Fires each", &mut settings.fires, 1..=1000);
                }
            }
            form.list("Fire q", &mut settings.q);
            form.seed(&mut settings.seed);
        });
        widgets::section(ui, "Strategies");
        widgets::choose_strategies(ui, offered, &mut settings.strategies);
    });
}

/// Says whether the user wants to save.
fn show_actions(
    ui: &mut Ui,
    settings: &mut SweepForm,
    has_results: bool,
    notice: &mut Notice,
) -> bool {
    let running = settings.is_running();
    let buttons = [
        (widgets::primary("Run"), !running),
        (Button::new("Cancel"), running),
        (Button::new("Save results…"), has_results && !running),
    ];
    let [run, cancel, save] = ui
        .horizontal(|ui| buttons.map(|(button, enabled)| ui.add_enabled(enabled, button).clicked()))
        .inner;
    if run {
        notice.text = None;
        notice.report(settings.start());
    } else if cancel {
        settings.cancel();
    }
    if let Some(run) = &settings.run
        && let Some(done) = run.progress()
    {
        let total = run.sweep.trial_count();
        ui.add(
            ProgressBar::new(done as f32 / total.max(1) as f32)
                .text(format!("{done} of {total} trials")),
        );
    }
    save
}
