//! Search's five boards and panel.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId, Rect, Sense, Ui, vec2},
};

use super::{Comparison, SearchTrace, Viewer, plot};
use crate::{
    game::{
        Screen,
        board::{Boards, Canvas, Picture, Scene, Viewport},
        edit::brush::{self, Stroke},
        shell::{self, ScreenUi, Shell, widgets},
        theme::Themed,
    },
    search::Algorithm,
    world::{Cell, Size},
};

const HEADER: f32 = 46.0;
const PLOT_HEIGHT: f32 = 260.0;
const HINTS: [(&str, &str); 10] = [
    ("Space", "pause"),
    ("Left, Right", "step"),
    ("Up, Down", "speed"),
    ("R", "rewind"),
    ("N", "next maze"),
    ("E", "enlarge"),
    ("Drag", "draw walls"),
    ("Middle drag", "pan"),
    Viewport::HINTS[0],
    Viewport::HINTS[1],
];

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(ScreenUi).run_if(in_state(Screen::Search)),
    );
}

struct View {
    viewport: Viewport,
    hovered: Option<Cell>,
    /// The place of the board on which the latest stroke began.
    painted: usize,
}

impl Default for View {
    fn default() -> Self {
        Self {
            viewport: Viewport::for_painting(),
            hovered: None,
            painted: 0,
        }
    }
}

fn draw(
    mut shell: Shell,
    mut boards: Boards,
    mut viewer: ResMut<Viewer>,
    mut view: Local<View>,
) -> Result {
    let step = viewer.timeline.step();
    let steps = viewer.comparison.as_ref().map_or(0, Comparison::steps);
    let state = match viewer.timeline.is_moving() {
        _ if viewer.is_preparing() => "preparing".into(),
        true => "running".into(),
        false => format!("step {step} of {steps}"),
    };
    let context = shell.open(&format!("Search: {state}"), &HINTS)?;
    let sharing = shell.side_panel(&context, viewer.comparison.is_some(), |ui, _| {
        ui.heading("Five searches");
        ui.label("Each step takes one cell off every fringe. Draw walls on any board. Click a title to enlarge that search.");
        show_legend(ui);
        viewer
            .comparison
            .iter()
            .for_each(|comparison| show_costs(ui, comparison, view.hovered, step));
        view.viewport.buttons(ui);
        show_settings(ui, &mut viewer);
    });
    if let Some((sharing, board)) = sharing.zip(viewer.board()) {
        shell.share(&context, sharing, board);
    }
    shell.transport(&context, &mut viewer.timeline, "step", steps, true);
    let prompt = format!("Step {step}.  {}", viewer.timeline.prompt(Some(steps)));
    shell.caption(&context, &prompt, |_| ());
    shell::centre(&context, |ui| {
        draw_panes(ui, &mut boards, &mut viewer, &mut view)
    });
    Ok(())
}

fn draw_panes(ui: &mut Ui, boards: &mut Boards, viewer: &mut Viewer, view: &mut View) {
    let Some(comparison) = &viewer.comparison else {
        return;
    };
    let step = viewer.timeline.step();
    let area = ui.max_rect().shrink(6.0);
    let count = comparison.searches.len();
    let (shown, plot_pane): (Vec<_>, _) = match viewer.enlarged {
        Some(place) if area.aspect_ratio() > 1.0 => {
            let (board, plot) = area.split_left_right_at_fraction(0.68);
            (
                vec![(place, board)],
                plot.shrink2(vec2(0.0, 0.12 * plot.height())),
            )
        }
        Some(place) => {
            let (board, plot) = area.split_top_bottom_at_fraction(0.62);
            (vec![(place, board)], plot)
        }
        None => {
            let panes: Vec<_> = panes(area, comparison.ground.size(), count + 1).collect();
            let rest_of_row = panes[count].with_max_x(area.right());
            (
                panes[..count].iter().copied().enumerate().collect(),
                rest_of_row,
            )
        }
    };
    plot::draw(ui, plot_pane, comparison, viewer.enlarged, step);

    let marked = view.hovered.take();
    let mut strokes = Vec::new();
    for (slot, (place, pane)) in shown.into_iter().enumerate() {
        let search = &comparison.searches[place];
        let scene = Scene {
            ground: &comparison.ground,
            picture: Picture::Search {
                explored: &search.explored,
                discovered: &search.discovered,
            },
            now: step.into(),
            alive: false,
        };
        let (header, rect) = pane.split_top_bottom_at_y(pane.top() + HEADER);
        let canvas = boards.show(ui, slot, rect, &mut view.viewport, scene);
        if show_header(ui, header, place, search, step, viewer.enlarged.is_some()) {
            viewer.enlarged = viewer.enlarged.xor(Some(place));
        }
        draw_marks(&canvas, comparison, search, step);
        if let Some(cell) = marked {
            canvas.outline(cell, ui.palette().accent);
        }
        view.hovered = view.hovered.or(canvas.hovered());

        let own = brush::strokes(ui, &canvas);
        if own
            .iter()
            .any(|stroke| matches!(stroke, Stroke::Begin { .. }))
        {
            view.painted = slot;
        }
        strokes.push(own);
    }
    for stroke in strokes.into_iter().nth(view.painted).unwrap_or_default() {
        viewer.paint(stroke);
    }
}

/// Splits `area` into the grid of panes that shows the maze largest.
fn panes(area: Rect, size: Size, count: usize) -> impl Iterator<Item = Rect> {
    let cells = vec2(size.width as f32, size.height as f32);
    let grid = |columns: usize| vec2(columns as f32, count.div_ceil(columns) as f32);
    let scale =
        |columns: &usize| ((area.size() / grid(*columns) - vec2(0.0, HEADER)) / cells).min_elem();
    let columns = (1..=count)
        .max_by(|a, b| scale(a).total_cmp(&scale(b)))
        .unwrap_or(1);
    // A flat maze leaves height to spare, which the plot needs.
    let height = (cells.y * scale(&columns).max(0.0) + HEADER).max(PLOT_HEIGHT);
    let pane = (area.size() / grid(columns)).min(vec2(f32::INFINITY, height));
    let corner = area.center() - pane * grid(columns) / 2.0;
    (0..count).map(move |index| {
        Rect::from_min_size(
            corner + pane * vec2((index % columns) as f32, (index / columns) as f32),
            pane,
        )
    })
}

fn title(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::Dfs => "DFS",
        Algorithm::Bfs => "BFS",
        Algorithm::Astar => "A*, Euclidean",
        Algorithm::AstarManhattan => "A*, Manhattan",
        Algorithm::Greedy => "Greedy",
    }
}

/// Says whether it was clicked.
fn show_header(
    ui: &Ui,
    header: Rect,
    place: usize,
    search: &SearchTrace,
    step: u32,
    is_enlarged: bool,
) -> bool {
    let explored = search.found.explored.min(step.into());
    let is_done = explored == search.found.explored;
    let heading = match search.found.length() {
        _ if !is_done => title(search.algorithm).to_owned(),
        Some(length) => format!("{}: path {length}", title(search.algorithm)),
        None => format!("{}: no path", title(search.algorithm)),
    };
    let counts = format!("explored {explored}, fringe {}", search.fringe_at(step));
    let palette = ui.palette();
    let response = ui.interact(
        header.shrink2(vec2(8.0, 1.0)),
        ui.id().with(("header", place)),
        Sense::click(),
    );
    if response.hovered() {
        ui.painter().rect_filled(response.rect, 6.0, palette.card);
    }
    let colour = if is_done { palette.good } else { palette.text };
    let title = draw_fitted(
        ui,
        header.with_min_x(header.left() + 14.0),
        14.0,
        heading,
        18.0,
        colour,
    );
    ui.painter().circle_filled(
        title.left_center() - vec2(10.0, 0.0),
        4.5,
        plot::colour(place),
    );
    draw_fitted(ui, header, 35.0, counts, 14.0, palette.faint);
    let tip = if is_enlarged {
        "Show all five"
    } else {
        "Enlarge this search"
    };
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(tip)
        .clicked()
}

/// Centres `text` so far down `pane`, in smaller type if need be: a clipped number would read as another number.
fn draw_fitted(ui: &Ui, pane: Rect, down: f32, text: String, size: f32, colour: Color32) -> Rect {
    let layout = |size| {
        ui.painter()
            .layout_no_wrap(text.clone(), FontId::proportional(size), colour)
    };
    let mut sizes = (2..=size as u8).rev().map(|size| layout(size.into()));
    let galley = sizes
        .find(|galley| galley.size().x <= pane.width() - 8.0)
        .unwrap_or_else(|| layout(1.0));
    let place =
        Align2::CENTER_CENTER.anchor_size(pane.center_top() + vec2(0.0, down), galley.size());
    ui.painter().galley(place.min, galley, colour);
    place
}

fn draw_marks(canvas: &Canvas, comparison: &Comparison, search: &SearchTrace, step: u32) {
    match &search.found.route {
        Some(route) if u64::from(step) >= search.found.explored => canvas.line(
            route.cells().map(Canvas::middle),
            0.22,
            canvas.palette().text,
        ),
        _ => search
            .trace
            .0
            .get((step as usize).wrapping_sub(1))
            .into_iter()
            .for_each(|&(cell, _)| canvas.outline(cell, canvas.palette().text)),
    }
    canvas.start(comparison.map.maze.start);
    canvas.exit(comparison.map.maze.goal);
}

fn show_legend(ui: &mut Ui) {
    let palette = ui.palette();
    ui.horizontal(|ui| {
        for (name, colour, size, radius) in [
            ("explored", palette.explored, vec2(15.0, 15.0), 1.0),
            ("fringe", palette.fringe, vec2(10.0, 10.0), 5.0),
            ("path", palette.text, vec2(16.0, 3.0), 0.0),
        ] {
            let (rect, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
            ui.painter()
                .rect_filled(Rect::from_center_size(rect.center(), size), radius, colour);
            ui.label(name);
        }
    });
}

fn show_costs(ui: &mut Ui, comparison: &Comparison, hovered: Option<Cell>, step: u32) {
    widgets::card(ui, |ui| {
        egui::Grid::new("costs")
            .min_col_width(44.0)
            .min_row_height(24.0)
            .spacing(vec2(8.0, 0.0))
            .show(ui, |ui| {
                ui.weak(hovered.map_or("Point at a cell".into(), |cell| format!("Cell {cell}")));
                for (letter, meaning) in [
                    ("g", "Moves from the start"),
                    ("h", "Estimated moves to the goal"),
                    ("f", "What the fringe is ordered by"),
                ] {
                    ui.weak(letter).on_hover_text(meaning);
                }
                ui.end_row();
                for search in &comparison.searches {
                    let g = hovered
                        .and_then(|cell| search.moves_to(cell, step))
                        .map(f64::from);
                    let h = hovered.and_then(|cell| {
                        search.algorithm.heuristic(cell, comparison.map.maze.goal)
                    });
                    let f = match search.algorithm {
                        Algorithm::Dfs => None,
                        Algorithm::Greedy => g.and(h),
                        _ => g.map(|g| g + h.unwrap_or(0.0)),
                    };
                    ui.label(title(search.algorithm));
                    [g, h, f].into_iter().for_each(|cost| {
                        _ = ui.label(cost.map_or("–".into(), |cost| {
                            ((cost * 10.0).round() / 10.0).to_string()
                        }))
                    });
                    ui.end_row();
                }
            });
    });
}

fn show_settings(ui: &mut Ui, viewer: &mut Viewer) {
    widgets::section(ui, "Maze");
    if let Some(document) = &mut viewer.drawn {
        let leave = ui.horizontal(|ui| {
            if ui
                .add_enabled(document.can_undo(), egui::Button::new("Undo"))
                .clicked()
            {
                document.undo();
            }
            ui.button("Use a random maze").clicked()
        });
        if leave.inner {
            viewer.leave_drawn_map();
        }
        return;
    }
    viewer.stale |= widgets::form(ui, "maze", |form| {
        form.recipe(&mut viewer.recipe, 1000);
        form.seed(&mut viewer.seed);
    });
    viewer.stale |= ui
        .checkbox(&mut viewer.solvable_only, "Only mazes with a path")
        .changed();
}
