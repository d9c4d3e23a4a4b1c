//! The one message on show.

use bevy::prelude::*;

/// Stays at the top of the side panel until dismissed, replaced, or the screen changes.
#[derive(Resource, Debug, Default)]
pub(super) struct Notice {
    pub text: Option<String>,
    pub is_problem: bool,
}

impl Notice {
    pub fn tell(&mut self, text: impl Into<String>) {
        *self = Self {
            text: Some(text.into()),
            is_problem: false,
        };
    }

    pub fn complain(&mut self, problem: impl std::fmt::Display) {
        let mut text = format!("{problem:#}");
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        *self = Self {
            text: Some(text),
            is_problem: true,
        };
    }

    /// The value, or `None` after showing the error.
    pub fn report<T>(&mut self, result: Result<T, impl std::fmt::Display>) -> Option<T> {
        result.map_err(|problem| self.complain(problem)).ok()
    }
}
