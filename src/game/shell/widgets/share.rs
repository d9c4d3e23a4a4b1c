//! Sending a board to another screen, and copying and entering codes.

use bevy_egui::{
    EguiClipboard,
    egui::{self, Button, Ui},
};
use strum::VariantArray;

use super::text_field;
use crate::{
    game::{Screen, notice::Notice, platform},
    puzzle::Puzzle,
};

/// Longer codes would not fit in a notice.
const MAX_SHOWN: usize = 80;

/// What to do with the board on show.
#[derive(Clone, Copy, Debug)]
pub(in crate::game) enum Sharing {
    Send(Screen),
    CopyCode,
}

#[derive(Clone, Default)]
struct TextToCopy {
    text: String,
    /// What the notice calls it.
    name: String,
}

/// Returns what the user wants done with the board of `screen`, and the puzzle of a code that was entered.
pub(in crate::game) fn share(
    ui: &mut Ui,
    screen: Screen,
    has_board: bool,
    notice: &mut Notice,
) -> (Option<Sharing>, Option<Puzzle>) {
    let mut sharing = None;
    let mut offer = |ui: &mut Ui, label: String, choice| {
        if ui.add_enabled(has_board, Button::new(label)).clicked() {
            sharing = Some(choice);
        }
    };
    ui.spacing_mut().item_spacing.x = 5.0;
    ui.spacing_mut().button_padding.x -= 2.0;
    ui.horizontal_wrapped(|ui| {
        ui.weak("Take to");
        for &other in Screen::VARIANTS.iter().filter(|&&other| other != screen) {
            offer(ui, other.to_string(), Sharing::Send(other));
        }
    });
    let entered = ui.horizontal(|ui| {
        offer(ui, "Copy code".into(), Sharing::CopyCode);
        enter_code(ui, notice)
    });
    (sharing, entered.inner)
}

fn enter_code(ui: &mut Ui, notice: &mut Notice) -> Option<Puzzle> {
    let id = egui::Id::new("code");
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let field = text_field(ui, &mut text, ui.available_width() - 74.0)
        .id(id.with("field"))
        .hint_text("Paste a code");
    let has_left_field = ui.add(field).lost_focus();
    let is_entered = ui.button("Open").clicked()
        || has_left_field && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let opened = is_entered
        .then(|| notice.report(Puzzle::from_code(&text, None)))
        .flatten();
    if opened.is_some() {
        text.clear();
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    opened
}

/// Asks for `text` to go on the clipboard. The notice calls it by `name`.
pub fn copy(context: &egui::Context, text: String, name: &str) {
    let name = name.into();
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, TextToCopy { text, name }));
}

pub fn copy_code(context: &egui::Context, code: String) {
    let name = if code.len() < MAX_SHOWN {
        &code
    } else {
        "this board's code"
    };
    copy(context, code.clone(), name);
}

pub fn copy_requested_text(
    context: &egui::Context,
    clipboard: &mut EguiClipboard,
    notice: &mut Notice,
) {
    let Some(TextToCopy { text, name }) = context.data_mut(|data| data.remove_temp(egui::Id::NULL))
    else {
        return;
    };
    if notice
        .report(platform::copy(clipboard, &text, &name))
        .is_some()
    {
        notice.tell(format!("Copied {name}"));
    }
}
