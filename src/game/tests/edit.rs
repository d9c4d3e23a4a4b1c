use bevy::window::{FileDragAndDrop, WindowCloseRequested};

use super::*;
use crate::{
    game::{
        edit::{Document, Editor, LESSONS, Request, Tool},
        notice::Notice,
    },
    world::{Cell, Size},
};

fn stroke(document: &mut Document, tool: Tool, from: (u32, u32), to: (u32, u32)) {
    document.press(tool, Cell::new(from.0, from.1));
    document.drag(Cell::new(to.0, to.1));
    document.release();
}

#[test]
fn strokes_paint_drag_the_ends_and_undo_whole() {
    let mut document = Document::blank(Size::new(5, 3));
    stroke(&mut document, Tool::Wall, (0, 1), (3, 1));
    stroke(&mut document, Tool::Fire, (3, 2), (4, 2));
    stroke(&mut document, Tool::Trap, (0, 0), (2, 0));
    stroke(&mut document, Tool::Erase, (4, 2), (1, 1));
    assert_eq!(document.map().to_string(), "..S..\n####.\n...FG\n");
    document.undo();
    document.undo();
    document.redo();
    assert_eq!(document.map().to_string(), "S....\n####.\n...FG\n");
}

#[test]
fn unsaved_work_holds_back_a_dropped_file_and_the_close_button() {
    let mut editor = Harness::playing("S.G#F", 0);
    let folder = tempfile::tempdir().unwrap();
    let dropped = folder.path().join("dropped.txt");
    let mine = folder.path().join("mine.txt");
    std::fs::write(&dropped, "S^G").unwrap();
    stroke(
        &mut editor.get_mut::<Editor>().document,
        Tool::Wall,
        (0, 0),
        (3, 0),
    );
    let drawing = editor.get::<Editor>().document.map().to_string();

    editor.world_mut().send_event(WindowCloseRequested {
        window: Entity::PLACEHOLDER,
    });
    editor.frames(2);
    assert!(editor.should_exit().is_none() && *editor.get::<State<Screen>>() == Screen::Edit);
    editor.world_mut().send_event(FileDragAndDrop::DroppedFile {
        window: Entity::PLACEHOLDER,
        path_buf: dropped,
    });
    editor
        .world_mut()
        .send_event(Request::Save(Some(folder.path().join("absent/mine.txt"))));
    editor.frames(2);
    assert!(
        editor.get::<Editor>().document.map().to_string() == drawing
            && editor.get::<Notice>().is_problem
    );

    editor
        .world_mut()
        .send_event(Request::Save(Some(mine.clone())));
    editor.frames(2);
    assert_eq!(
        (
            std::fs::read_to_string(mine).unwrap(),
            editor.get::<Editor>().document.map().to_string()
        ),
        (drawing, "S^G\n".into())
    );
    editor.world_mut().send_event(WindowCloseRequested {
        window: Entity::PLACEHOLDER,
    });
    editor.frames(1);
    assert!(editor.should_exit().is_some());
}

#[test]
fn every_teaching_map_can_be_played() {
    for lesson in LESSONS {
        assert!(
            PreparedTrial::prepare(drawn(lesson.text, lesson.q), &[]).is_ok(),
            "{}",
            lesson.name
        );
    }
}

#[test]
fn an_unsaved_map_outlives_a_window_that_never_got_to_ask() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Harness::new(Screen::Edit, None, None, Some(folder.path()));
    let unsaved = |window: &Harness| {
        let document = &window.get::<Editor>().document;
        document.is_modified().then(|| document.map().to_string())
    };
    let mut first = open();
    stroke(
        &mut first.get_mut::<Editor>().document,
        Tool::Trap,
        (0, 0),
        (3, 0),
    );
    first.frames(1);
    let drawing = unsaved(&first).unwrap();
    assert_eq!(
        unsaved(&open()),
        None,
        "a window that is still open keeps its map"
    );
    drop(first);

    let mut second = open();
    assert_eq!(unsaved(&second), Some(drawing));
    second.world_mut().send_event(WindowCloseRequested {
        window: Entity::PLACEHOLDER,
    });
    second.frames(1);
    second.world_mut().send_event(Request::Discard);
    second.frames(1);
    assert!(second.should_exit().is_some());
    drop(second);
    assert_eq!(unsaved(&open()), None);
}
