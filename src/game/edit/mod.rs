//! Edit: drawing, opening and saving maps.

pub(super) mod brush;
mod document;
mod lessons;
mod recovery;
pub(super) mod ui;

use std::{path::PathBuf, sync::Arc};

use bevy::{
    prelude::*,
    window::{FileDragAndDrop, WindowCloseRequested},
};
pub(super) use document::{Document, Tool};
pub(super) use lessons::LESSONS;
pub(super) use recovery::Recovery;

use super::{
    Screen,
    handover::{Board, OpenBoard, SendBoard},
    keys::Presses,
    notice::Notice,
};
use crate::world::{Map, Probability, Size};

pub(super) fn plugin(app: &mut App) {
    app.add_event::<Request>()
        .add_event::<FileDragAndDrop>()
        .add_event::<WindowCloseRequested>()
        .add_systems(
            Update,
            (
                read_keys.run_if(in_state(Screen::Edit)),
                read_window,
                receive_board,
                serve_requests,
            )
                .chain(),
        )
        .add_systems(Last, recovery::keep_unsaved_map)
        .add_systems(OnExit(Screen::Edit), |mut editor: ResMut<Editor>| {
            editor.document.release()
        });
}

/// Something that would lose the map in hand.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Replacement {
    Blank(Size),
    Lesson(usize),
    File(PathBuf),
    /// From another screen, with its flammability.
    Board(Arc<Map>, Probability),
    Quit,
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(super) enum Request {
    Replace(Replacement),
    /// Go ahead with the pending replacement, saved or not.
    Discard,
    /// Save to this path, or else to the map's own.
    Save(Option<PathBuf>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialog {
    Open,
    Save,
}

#[derive(Resource)]
pub(super) struct Editor {
    pub document: Document,
    pub tool: Tool,
    pub q: Probability,
    /// Waits for the user to save or discard their work.
    pub pending: Option<Replacement>,
    /// A file dialog that should open.
    pub wanted_dialog: Option<Dialog>,
    /// Whether a dialog is taking the keys.
    pub in_dialog: bool,
}

impl Default for Editor {
    fn default() -> Self {
        let document = LESSONS[0]
            .text
            .parse()
            .map_or_else(|_| Document::blank(Size::new(20, 15)), Document::new);
        Self {
            document,
            tool: Tool::Wall,
            q: Probability::percent(LESSONS[0].q),
            pending: None,
            wanted_dialog: None,
            in_dialog: false,
        }
    }
}

fn read_keys(
    presses: Res<Presses>,
    mut editor: ResMut<Editor>,
    mut requests: EventWriter<Request>,
    mut sent: EventWriter<SendBoard>,
) {
    if editor.in_dialog || editor.pending.is_some() {
        return;
    }
    for press in presses.iter() {
        match (press.command, press.letter) {
            (true, Some('z')) if !press.shift => editor.document.undo(),
            (true, Some('z' | 'y')) => editor.document.redo(),
            (true, Some('s')) => _ = requests.write(Request::Save(None)),
            (true, Some('o')) => editor.wanted_dialog = Some(Dialog::Open),
            (false, Some('w')) => editor.tool = Tool::Wall,
            (false, Some('t')) => editor.tool = Tool::Trap,
            (false, Some('b')) => editor.tool = Tool::Fire,
            (false, Some('e')) => editor.tool = Tool::Erase,
            (false, Some('p')) => {
                _ = sent.write(SendBoard {
                    to: Screen::Play,
                    board: editor.board(),
                })
            }
            _ => {}
        }
    }
}

fn read_window(
    mut drops: EventReader<FileDragAndDrop>,
    mut closes: EventReader<WindowCloseRequested>,
    mut requests: EventWriter<Request>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            requests.write(Request::Replace(Replacement::File(path_buf.clone())));
        }
    }
    requests.write_batch(closes.read().map(|_| Request::Replace(Replacement::Quit)));
}

fn receive_board(
    mut boards: EventReader<OpenBoard>,
    mut editor: ResMut<Editor>,
    mut requests: EventWriter<Request>,
) {
    for board in boards.read() {
        match *board {
            // The map in hand has come back, so it keeps its file and its history.
            OpenBoard::Edit(ref map, q) if **map == *editor.document.map() => editor.q = q,
            OpenBoard::Edit(ref map, q) => {
                _ = requests.write(Request::Replace(Replacement::Board(map.clone(), q)))
            }
            _ => {}
        }
    }
}

fn serve_requests(
    mut requests: EventReader<Request>,
    mut editor: ResMut<Editor>,
    mut notice: ResMut<Notice>,
    current: Res<State<Screen>>,
    mut screen: ResMut<NextState<Screen>>,
    mut exit: EventWriter<AppExit>,
) {
    for request in requests.read().cloned() {
        let proceed = match request {
            Request::Replace(replacement) => {
                editor.pending = Some(replacement);
                if *current.get() != Screen::Edit {
                    screen.set(Screen::Edit);
                }
                !editor.document.is_modified()
            }
            Request::Discard => true,
            Request::Save(path) => editor.save(path, &mut notice),
        };
        match editor.pending.take_if(|_| proceed) {
            Some(Replacement::Quit) => {
                editor.document.give_up_changes();
                exit.write(AppExit::Success);
            }
            Some(replacement) => editor.replace(replacement, &mut notice),
            None => {}
        }
    }
}

impl Editor {
    pub fn board(&self) -> Board {
        Board::Map(Arc::new(self.document.map().clone()), self.q)
    }

    /// Says whether the map is now safe on disk.
    fn save(&mut self, path: Option<PathBuf>, notice: &mut Notice) -> bool {
        let Some(path) = path.or_else(|| self.document.path.clone()) else {
            self.wanted_dialog = Some(Dialog::Save);
            return false;
        };
        let saved = notice.report(self.document.save(&path)).is_some();
        if saved {
            notice.tell(format!("Saved {}", path.display()));
        }
        saved
    }

    fn replace(&mut self, replacement: Replacement, notice: &mut Notice) {
        notice.text = None;
        let document = match replacement {
            Replacement::Blank(size) => Some(Document::blank(size)),
            Replacement::File(path) => notice.report(Document::open(&path)),
            Replacement::Lesson(index) => {
                self.q = Probability::percent(LESSONS[index].q);
                notice
                    .report(LESSONS[index].text.parse())
                    .map(Document::new)
            }
            Replacement::Board(map, q) => {
                self.q = q;
                notice.report(Document::drawable(Arc::unwrap_or_clone(map)))
            }
            Replacement::Quit => None,
        };
        if let Some(document) = document {
            self.document = document;
        }
    }
}
