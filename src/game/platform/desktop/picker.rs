//! The dialog that asks for a path.

use std::path::PathBuf;

use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog};

use crate::game::shell::hold_keys;

pub struct FilePicker {
    dialog: FileDialog,
    is_open: bool,
}

impl FilePicker {
    pub fn new(title: Option<&str>, may_overwrite: bool) -> Self {
        let mut dialog = FileDialog::new()
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO)
            .default_size([760.0, 440.0])
            .allow_file_overwrite(may_overwrite);
        dialog.config_mut().title = title.map(String::from);
        Self {
            dialog,
            is_open: false,
        }
    }

    pub fn ask_to_open(&mut self) {
        self.dialog.pick_file();
        self.is_open = true;
    }

    pub fn ask_to_save(&mut self, usual_name: &str) {
        self.dialog.config_mut().default_file_name = usual_name.into();
        self.dialog.save_file();
        self.is_open = true;
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn is_saving(&self) -> bool {
        self.dialog.mode() == egui_file_dialog::DialogMode::SaveFile
    }

    /// Draws the dialog if it is open, and returns the path once the user has picked one.
    pub fn show(&mut self, context: &egui::Context) -> Option<PathBuf> {
        // By itself the dialog ignores Esc while its name field has the focus, as it does from the start.
        if self.is_open
            && context
                .input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape))
        {
            self.is_open = false;
        }
        if !self.is_open {
            return None;
        }
        hold_keys(context);
        self.dialog.update(context);
        self.is_open = self.dialog.state() == DialogState::Open;
        self.dialog.take_picked()
    }
}
