//! Edit's board, panel and dialogs.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Button, DragValue, Ui},
};

use super::{Dialog, Editor, LESSONS, Replacement, Request, Tool, brush};
use crate::{
    game::{
        Screen,
        board::{Boards, Canvas, Picture, Scene, Viewport},
        platform::{self, FilePicker},
        shell::{self, ScreenUi, Shell, widgets},
        theme::Themed,
    },
    world::Size,
};

const HINTS: [(&str, &str); 9] = [
    ("Drag", "paint, or move start and exit"),
    ("Right drag", "erase"),
    ("Middle drag", "pan"),
    ("W T B E", "tools"),
    ("Ctrl+Z", "undo"),
    ("Ctrl+S", "save"),
    ("P", "play"),
    Viewport::HINTS[0],
    Viewport::HINTS[1],
];

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(ScreenUi).run_if(in_state(Screen::Edit)),
    );
}

struct View {
    viewport: Viewport,
    files: FilePicker,
    blank: Size,
}

impl Default for View {
    fn default() -> Self {
        Self {
            viewport: Viewport::for_painting(),
            files: FilePicker::new(None, true),
            blank: Size::new(25, 17),
        }
    }
}

fn draw(
    mut shell: Shell,
    mut boards: Boards,
    mut editor: ResMut<Editor>,
    mut requests: EventWriter<Request>,
    mut view: Local<View>,
) -> Result {
    let file = editor
        .document
        .path
        .as_ref()
        .and_then(|path| path.file_name())
        .map_or("Untitled".into(), |name| {
            name.to_string_lossy().into_owned()
        });
    let name = format!(
        "{file}{}",
        if editor.document.is_modified() {
            " (unsaved)"
        } else {
            ""
        }
    );
    let context = shell.open(&format!("Edit: {name}"), &HINTS)?;
    let mut ask = |request| _ = requests.write(request);
    let sharing = shell.side_panel(&context, true, |ui, _| {
        ui.heading(name);
        show_tools(ui, &mut editor, &mut view.viewport);
        show_fire(ui, &mut editor);
        show_files(ui, &mut editor, &mut view.blank, &mut ask);
    });
    if let Some(sharing) = sharing {
        shell.share(&context, sharing, editor.board());
    }
    shell.caption(&context, "Drag to paint", |_| ());
    shell::centre(&context, |ui| {
        draw_board(ui, &mut boards, &mut view.viewport, &mut editor)
    });
    show_dialogs(&context, &mut editor, &mut view.files, &mut ask);
    Ok(())
}

fn draw_board(ui: &mut Ui, boards: &mut Boards, viewport: &mut Viewport, editor: &mut Editor) {
    let document = &mut editor.document;
    let tool = editor.tool;
    let picture = Picture::Fire {
        ignitions: &document.fires,
        seen: None,
        forecast: None,
    };
    let canvas = boards.show(
        ui,
        0,
        ui.max_rect(),
        viewport,
        Scene {
            ground: &document.ground,
            picture,
            now: 0.0,
            alive: false,
        },
    );
    let maze = &document.map().maze;
    canvas.plan(
        document.route.iter().flat_map(|route| route.cells()),
        egui::Vec2::ZERO,
        ui.palette().faint,
    );
    canvas.exit(maze.goal);
    canvas.player(Canvas::middle(maze.start), egui::Vec2::X, false);
    canvas
        .hovered()
        .into_iter()
        .for_each(|cell| canvas.outline(cell, canvas.palette().text.gamma_multiply(0.55)));

    if editor.pending.is_none() && !editor.in_dialog {
        for stroke in brush::strokes(ui, &canvas) {
            document.follow(stroke, tool);
        }
    }
}

fn show_tools(ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) {
    let size = editor.document.map().maze.size();
    let document = &mut editor.document;
    match &document.route {
        Some(route) => ui.weak(format!(
            "{size}. The shortest way out is {} moves.",
            route.steps.len()
        )),
        None => ui.colored_label(ui.palette().bad, format!("{size}. There is no way out.")),
    };
    widgets::section(ui, "Paint");
    ui.horizontal(|ui| {
        for (tool, key) in [
            (Tool::Wall, "W"),
            (Tool::Trap, "T"),
            (Tool::Fire, "B"),
            (Tool::Erase, "E"),
        ] {
            let button = Button::new(tool.to_string()).selected(editor.tool == tool);
            if ui
                .add_sized([69.0, ui.spacing().interact_size.y.max(32.0)], button)
                .on_hover_text(format!("Key {key}"))
                .clicked()
            {
                editor.tool = tool;
            }
        }
    });
    ui.horizontal(|ui| {
        if ui
            .add_enabled(document.can_undo(), Button::new("Undo"))
            .clicked()
        {
            document.undo();
        }
        if ui
            .add_enabled(document.can_redo(), Button::new("Redo"))
            .clicked()
        {
            document.redo();
        }
        viewport.buttons(ui);
    });
}

fn show_fire(ui: &mut Ui, editor: &mut Editor) {
    widgets::section(ui, "Fire");
    widgets::form(ui, "fire", |form| {
        form.probability("Fire q", &mut editor.q, 1.0)
    });
    if editor.document.map().fires.is_empty() {
        ui.weak("With no fire painted, each trial draws one.");
    }
}

fn show_files(ui: &mut Ui, editor: &mut Editor, blank: &mut Size, ask: &mut impl FnMut(Request)) {
    let longest = platform::MAX_SIDE.min(1000);
    widgets::section(ui, "File");
    ui.horizontal(|ui| {
        let tip = if platform::takes_dropped_files() {
            "Ctrl+O, or drop a map on the window"
        } else {
            "Ctrl+O"
        };
        if ui.button("Open…").on_hover_text(tip).clicked() {
            editor.wanted_dialog = Some(Dialog::Open);
        }
        if ui.button("Save").clicked() {
            ask(Request::Save(None));
        }
        if ui.button("Save as…").clicked() {
            editor.wanted_dialog = Some(Dialog::Save);
        }
    });
    ui.horizontal(|ui| {
        if ui.button("New").clicked() {
            ask(Request::Replace(Replacement::Blank(*blank)));
        }
        ui.add(DragValue::new(&mut blank.width).range(2..=longest));
        ui.label("×");
        ui.add(DragValue::new(&mut blank.height).range(1..=longest));
    });
    widgets::section(ui, "Teaching maps");
    for (index, lesson) in LESSONS.iter().enumerate() {
        ui.horizontal(|ui| {
            if ui
                .add_sized([104.0, 26.0], Button::new(lesson.name))
                .clicked()
            {
                ask(Request::Replace(Replacement::Lesson(index)));
            }
            ui.add(egui::Label::new(egui::RichText::new(lesson.point).small().weak()).wrap());
        });
    }
}

fn show_dialogs(
    context: &egui::Context,
    editor: &mut Editor,
    files: &mut FilePicker,
    ask: &mut impl FnMut(Request),
) {
    match editor.wanted_dialog.take() {
        Some(Dialog::Open) => files.ask_to_open(),
        Some(Dialog::Save) => files.ask_to_save("maze.txt"),
        None => {}
    }
    let picked = files.show(context);
    editor.in_dialog = files.is_open();
    if let Some(path) = picked {
        return ask(if files.is_saving() {
            Request::Save(Some(path))
        } else {
            Request::Replace(Replacement::File(path))
        });
    }
    if editor.pending.is_none() || editor.in_dialog || !editor.document.is_modified() {
        return;
    }
    shell::hold_keys(context);
    let palette = context.palette();
    let modal = egui::Modal::new("unsaved".into())
        .frame(
            palette
                .card_frame()
                .inner_margin(18)
                .stroke((1.0, palette.faint)),
        )
        .show(context, |ui| {
            ui.heading("Save this map first?");
            ui.label("Its changes will be lost otherwise.");
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                for (button, request) in [
                    (widgets::primary("Save"), Request::Save(None)),
                    (Button::new("Discard"), Request::Discard),
                ] {
                    if ui.add(button).clicked() {
                        ask(request);
                    }
                }
                ui.button("Cancel").clicked()
            })
        });
    if modal.inner.inner || modal.should_close() {
        editor.pending = None;
    }
}
