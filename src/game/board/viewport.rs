//! Which part of a board is in view: zoom, pan, fit and follow.

use bevy_egui::egui::{self, PointerButton, Pos2, Response, Ui, Vec2, vec2};

use crate::{game::keys::Presses, world::Size};

/// Points a cell.
const CLOSEST: f32 = 120.0;
const COMFORTABLE: f32 = 26.0;
const KEY_ZOOM: f32 = 1.4;
/// Room around a fitted board, in points.
const MARGIN: f32 = 22.0;

#[derive(Clone, Debug, Default)]
pub(in crate::game) struct Viewport {
    /// Points a cell. None fits the whole board.
    scale: Option<f32>,
    /// The scale last drawn.
    drawn: f32,
    /// In cells.
    centre: Vec2,
    size: Size,
    following: bool,
    /// Where the followed agent is, in cells.
    pub focus: Option<Vec2>,
    dragging: Dragging,
}

/// What a drag does, apart from one with the middle button or with two fingers, which always pans.
#[derive(Clone, Copy, Debug, Default)]
enum Dragging {
    #[default]
    Pans,
    Paints,
    /// A finger moves the player, and the mouse pans.
    Swipes,
}

impl Viewport {
    pub const HINTS: [(&str, &str); 2] = [("Wheel", "zoom"), ("F", "fit")];

    pub fn for_painting() -> Self {
        Self {
            dragging: Dragging::Paints,
            ..Self::default()
        }
    }

    pub fn for_swiping() -> Self {
        Self {
            dragging: Dragging::Swipes,
            ..Self::default()
        }
    }

    pub fn fit(&mut self) {
        self.scale = None;
        self.following = false;
    }

    /// Keeps the focus in the middle, close enough to see single cells.
    pub fn follow(&mut self, size: Size) {
        let scale = if size == self.size { self.drawn } else { 0.0 };
        self.scale = Some(scale.max(COMFORTABLE));
        self.following = true;
        self.size = size;
    }

    fn toggle_follow(&mut self) {
        if self.following {
            self.fit()
        } else {
            self.follow(self.size)
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (symbol, factor) in [("−", 1.0 / KEY_ZOOM), ("+", KEY_ZOOM)] {
                if ui.button(symbol).on_hover_text("Zoom").clicked() {
                    self.scale = Some(self.drawn * factor);
                }
            }
            if ui.button("Fit").clicked() {
                self.fit();
            }
            if self.focus.is_some()
                && ui
                    .add(egui::Button::new("Follow").selected(self.following))
                    .clicked()
            {
                self.toggle_follow();
            }
        });
    }

    pub(super) fn obey_keys(&mut self, presses: &Presses) {
        for press in presses.plain() {
            match press.letter {
                Some('f') => self.fit(),
                Some('c') if self.focus.is_some() => self.toggle_follow(),
                Some('+' | '=') => self.scale = Some(self.drawn * KEY_ZOOM),
                Some('-') => self.scale = Some(self.drawn / KEY_ZOOM),
                _ => {}
            }
        }
    }

    /// Takes the pointer's input, and returns where cell (0, 0) begins and the points a cell.
    pub(super) fn steer(&mut self, response: &Response, size: Size) -> (Pos2, f32) {
        if std::mem::replace(&mut self.size, size) != size {
            self.fit();
        }
        let rect = response.rect;
        let cells = vec2(size.width as f32, size.height as f32);
        let margin = MARGIN.min(0.03 * rect.size().min_elem());
        let fitted = ((rect.size() - Vec2::splat(2.0 * margin)) / cells)
            .min_elem()
            .clamp(1e-3, CLOSEST);
        let mut scale = self.scale.unwrap_or(fitted).clamp(fitted, CLOSEST);

        let pinch = response
            .ctx
            .multi_touch()
            .filter(|pinch| rect.contains(pinch.start_pos));
        if let Some(pointer) = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos()) {
            let factor = response
                .ctx
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
            let zoomed = (scale * factor).clamp(fitted, CLOSEST);
            // The cell under the pointer stays there.
            self.centre += (pointer - rect.center()) * (1.0 / scale - 1.0 / zoomed);
            scale = zoomed;
        }
        let pans = match self.dragging {
            Dragging::Pans => true,
            Dragging::Paints => response.dragged_by(PointerButton::Middle),
            Dragging::Swipes => !response.ctx.input(|input| input.any_touches()),
        };
        let shift = match pinch {
            Some(pinch) => pinch.translation_delta,
            None if pans => response.drag_delta(),
            None => Vec2::ZERO,
        };
        self.centre -= shift / scale;
        self.following &= shift == Vec2::ZERO;
        self.centre = self.focus.filter(|_| self.following).unwrap_or(self.centre);

        let slack =
            ((cells - (rect.size() - Vec2::splat(2.0 * margin)) / scale) / 2.0).max(Vec2::ZERO);
        self.centre = self.centre.clamp(cells / 2.0 - slack, cells / 2.0 + slack);
        self.scale = (scale > fitted).then_some(scale);
        self.drawn = scale;
        (rect.center() - self.centre * scale, scale)
    }
}
