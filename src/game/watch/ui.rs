//! Watch's board and panel.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};

use super::{
    Export, Race,
    board::{draw_racers, name_racers},
    ranking::{Ranking, is_crowd},
    standings::{self, Standings},
};
use crate::{
    game::{
        Screen,
        board::{Boards, Canvas, Picture, Scene, Viewport},
        handover::Board,
        platform::FilePicker,
        recording::{Runner, Runners},
        shell::{self, ScreenUi, Shell, widgets},
    },
    lab::Theme,
    sim::CurrentTrial,
    strategy::Entrant,
    world::{Maze, Tick},
};

const RELOAD_HINT: (&str, &str) = ("B", "reload bots");
const HINTS: [(&str, &str); 11] = [
    ("Space", "pause"),
    ("Left, Right", "step"),
    ("Up, Down", "speed"),
    ("R", "rewind"),
    ("N", "next maze"),
    RELOAD_HINT,
    ("J", "where they part"),
    ("U", "find an upset"),
    Viewport::HINTS[0],
    Viewport::HINTS[1],
    ("C", "follow"),
];

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(ScreenUi).run_if(in_state(Screen::Watch)),
    );
}

struct View {
    viewport: Viewport,
    /// The racer whose forecast or knowledge is on the board, if the user has picked one.
    picked: Option<String>,
    /// For a crowd, with the stamp of the ground that it is for.
    ranking: Option<(u64, Ranking)>,
    files: FilePicker,
    /// Whether even a few racers have their names on the board.
    names_racers: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            viewport: Viewport::default(),
            picked: None,
            ranking: None,
            names_racers: false,
            files: FilePicker::new(Some("Export"), true),
        }
    }
}

impl View {
    /// Unless one is picked, the first that has a forecast to show, and the user's own before a built-in one.
    fn featured<'a>(&self, runners: &'a Runners) -> Option<Runner<'a>> {
        let picked = self.picked.as_deref().and_then(|name| runners.named(name));
        let forecaster = || {
            let forecasters = runners
                .iter()
                .filter(|runner| runner.thoughts.has_forecasts());
            forecasters.min_by_key(|runner| Entrant::is_built_in(runner.name))
        };
        picked.or_else(forecaster).or_else(|| runners.iter().next())
    }

    fn ranking(&mut self, runners: &Runners, maze: &Maze) -> &Ranking {
        let stamp = runners.recording.ground.stamp();
        self.ranking.take_if(|(own, _)| *own != stamp);
        let (_, ranking) = (self.ranking).get_or_insert_with(|| (stamp, Ranking::new(maze)));
        ranking
    }
}

fn draw(
    mut shell: Shell,
    mut boards: Boards,
    mut race: ResMut<Race>,
    mut export: ResMut<Export>,
    runners: Runners,
    current: Option<Single<&CurrentTrial>>,
    mut view: Local<View>,
) -> Result {
    let tick = race.timeline.step();
    let state = match race.timeline.is_moving() {
        true => "running".into(),
        false if runners.is_over() && tick == runners.recording.tick => {
            format!("finished at tick {tick}")
        }
        false => format!("paused at tick {tick}"),
    };
    let hints: Vec<_> = HINTS
        .into_iter()
        .filter(|&hint| hint != RELOAD_HINT || race.has_bots())
        .collect();
    let context = shell.open(&format!("Watch: {state}"), &hints)?;
    let sharing = shell.side_panel(&context, race.current.is_some(), |ui, _| {
        if let Some(current) = &current {
            show_standings(ui, &runners, current.maze(), tick, &mut view);
        }
        show_actions(ui, &mut race, &mut export, &mut view);
        show_controls(ui, &mut race);
    });
    if let (Some(sharing), Some((prepared, _))) = (sharing, &race.current) {
        shell.share(
            &context,
            sharing,
            Board::Puzzle(prepared.trial.clone().into()),
        );
    }
    let end = runners.is_over().then_some(runners.recording.tick);
    let prompt = format!("Tick {tick}.  {}", race.timeline.prompt(end));
    shell.caption(&context, &prompt, |ui| {
        standings::caption(ui, &runners, tick)
    });
    view.names_racers = shell.is_presenting();
    if let Some(path) = view.files.show(&context) {
        shell.notice.report(export.request(path, tick));
    }
    shell.transport(
        &context,
        &mut race.timeline,
        "tick",
        runners.expected_length(),
        runners.is_over(),
    );
    if let Some((prepared, _)) = &race.current {
        let now = boards.moment(race.timeline.position);
        let alive = race.timeline.is_moving();
        shell::centre(&context, |ui| {
            draw_board(
                ui,
                &mut boards,
                &mut view,
                &runners,
                &prepared.maze.map().maze,
                now,
                alive,
            )
        });
    }
    Ok(())
}

fn draw_board(
    ui: &mut Ui,
    boards: &mut Boards,
    view: &mut View,
    runners: &Runners,
    maze: &Maze,
    now: f64,
    alive: bool,
) {
    let recording = &runners.recording;
    let tick = now as Tick;
    let featured = view.featured(runners);
    let picture = Picture::Fire {
        ignitions: &recording.ignitions,
        seen: featured.and_then(|runner| runner.known),
        forecast: featured.and_then(|runner| runner.thought_in_play(tick)?.forecast()),
    };
    view.viewport.focus = featured.map(|runner| Canvas::along(runner.trail, now));
    let canvas = boards.show(
        ui,
        0,
        ui.max_rect(),
        &mut view.viewport,
        Scene {
            ground: &recording.ground,
            picture,
            now,
            alive,
        },
    );

    canvas.start(maze.start);
    canvas.exit(maze.goal);
    draw_racers(&canvas, runners, featured, now);
    if view.names_racers || is_crowd(runners) {
        name_racers(&canvas, runners, featured, now);
    }
}

fn show_standings(ui: &mut Ui, runners: &Runners, maze: &Maze, tick: Tick, view: &mut View) {
    let featured = view.featured(runners);
    let mut standings = Standings {
        tick,
        featured: featured.map(|runner| runner.entity),
        clicked: None,
    };
    if is_crowd(runners) {
        standings.list(ui, &view.ranking(runners, maze).at(runners, tick));
        ui.add_space(4.0);
        featured
            .into_iter()
            .for_each(|runner| standings.card(ui, runner));
    } else {
        runners.iter().for_each(|runner| standings.card(ui, runner));
    }
    view.picked = standings.clicked.or(view.picked.take());
    ui.label(egui::RichText::new("Lines are trails, dots plans, and stripes a forecast.").small().weak())
.on_hover_text("Striped cells are expected to burn before the racer could get there. For a bot, stripes show its own values");
}

fn show_actions(ui: &mut Ui, race: &mut Race, export: &mut Export, view: &mut View) {
    view.viewport.buttons(ui);
    ui.horizontal(|ui| {
        if race.has_bots() && ui.button("Reload bots").clicked() {
            race.reload();
        }
        if export.is_busy() {
            return widgets::busy(ui, "Exporting…");
        }
        ui.add_enabled_ui(race.current.is_some(), |ui| {
            ui.menu_button("Export…", |ui| show_export(ui, &mut view.files))
        });
        let mut is_dark = export.theme == Theme::Dark;
        ui.checkbox(&mut is_dark, "in dark");
        export.theme = if is_dark { Theme::Dark } else { Theme::Light };
    });
}

fn show_export(ui: &mut Ui, files: &mut FilePicker) {
    for (label, name) in [
        ("The race as a GIF", "race.gif"),
        ("This tick as a PNG", "race.png"),
        ("This tick as an SVG", "race.svg"),
    ] {
        if ui.button(label).clicked() {
            files.ask_to_save(name);
        }
    }
}

fn show_controls(ui: &mut Ui, race: &mut Race) {
    widgets::section(ui, "Compare");
    ui.horizontal(|ui| {
        for (side, place) in race.pair.iter_mut().enumerate() {
            *place = (*place).min(race.racers.len().saturating_sub(1));
            egui::ComboBox::from_id_salt(side)
                .width(104.0)
                .truncate()
                .show_index(ui, place, race.racers.len(), |index| {
                    race.racers[index].name()
                });
            if side == 0 {
                ui.weak("against");
            }
        }
    });
    ui.add_enabled_ui(race.compared().is_some(), |ui| {
        ui.horizontal(|ui| {
            if ui.button("Where they part").clicked() {
                race.jump_to_parting();
            }
            if ui
                .button("Find an upset")
                .on_hover_text("A trial that the first loses and the second wins")
                .clicked()
            {
                race.find_upset();
            }
        })
    });
    if let Some(tried) = race
        .preparing
        .as_ref()
        .map(|task| task.control.progress.done())
        .filter(|_| race.is_seeking_upset)
    {
        ui.horizontal(|ui| {
            let count = (tried > 0).then(|| format!("{tried} trials tried"));
            widgets::busy(ui, count.as_deref().unwrap_or("Looking…"));
            if ui.button("Cancel").clicked() {
                race.preparing = None;
            }
        });
    }

    widgets::section(ui, "Set-up");
    let mut trial = race.trial.clone();
    let changed = widgets::form(ui, "race", |form| form.trial(&mut trial, 1000))
        | widgets::choose_strategies(ui, &race.offered, &mut race.racers);
    race.trial = trial.clone();
    if changed {
        race.open(trial);
    }
}
