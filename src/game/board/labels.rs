//! Words on a board.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Color32, FontId, Galley, Rect, StrokeKind, Vec2, vec2};

use super::Canvas;
use crate::{game::theme::Themed, world::Cell};

/// Around words on the board.
const PLATE_MARGIN: Vec2 = vec2(4.0, 1.0);
const BUBBLE_MARGIN: Vec2 = vec2(10.0, 6.0);
const BUBBLE_WIDTH: f32 = 250.0;

impl Canvas {
    /// Words on a plate beside `place`, on a side that is clear of `taken` if there is one. Returns the plate.
    pub fn label(&self, place: Vec2, text: &str, colour: Color32, taken: &[Rect]) -> Option<Rect> {
        let galley = (self.painter).layout_no_wrap(text.into(), FontId::proportional(14.0), colour);
        let size = galley.size() + 2.0 * PLATE_MARGIN;
        let room = self.room_of(place).expand(2.0);
        let sides = [
            Align2::LEFT_CENTER.anchor_size(room.right_center(), size),
            Align2::RIGHT_CENTER.anchor_size(room.left_center(), size),
            Align2::CENTER_BOTTOM.anchor_size(room.center_top(), size),
            Align2::CENTER_TOP.anchor_size(room.center_bottom(), size),
            Align2::LEFT_BOTTOM.anchor_size(room.right_top(), size),
            Align2::RIGHT_TOP.anchor_size(room.left_bottom(), size),
        ];
        let plate = sides.into_iter().find(|plate| {
            self.response.rect.contains_rect(*plate)
                && !taken.iter().any(|other| other.intersects(*plate))
        })?;
        self.plate(plate.shrink2(PLATE_MARGIN), galley, colour);
        Some(plate)
    }

    fn plate(&self, rect: Rect, galley: Arc<Galley>, colour: Color32) {
        (self.painter).rect_filled(rect.expand2(PLATE_MARGIN), 4.0, self.palette().plate);
        self.painter.galley(rect.min, galley, colour);
    }

    /// A word on a plate beside `cell`, on the side with more room.
    pub fn tag(&self, cell: Cell, text: &str, colour: Color32) {
        let centre = self.point(Self::middle(cell));
        let area = self.response.rect;
        let (anchor, side) = if centre.y + self.length(0.5, 9.0) + 20.0 < area.bottom() {
            (Align2::CENTER_TOP, 1.0)
        } else {
            (Align2::CENTER_BOTTOM, -1.0)
        };
        let galley = self
            .painter
            .layout_no_wrap(text.into(), FontId::proportional(14.0), colour);
        let rect = anchor.anchor_size(
            centre + vec2(0.0, side * (self.length(0.5, 9.0) + 3.0)),
            galley.size(),
        );
        self.plate(rect, galley, colour);
    }

    /// A sentence in a bubble above `cell`, or below it where there is no room.
    pub fn bubble(&self, cell: Cell, text: &str, colour: Color32) {
        let palette = self.palette();
        let area = self.response.rect.shrink(4.0);
        let width = BUBBLE_WIDTH.min(area.width() - 2.0 * BUBBLE_MARGIN.x);
        let galley =
            self.painter
                .layout(text.into(), FontId::proportional(16.0), palette.text, width);
        let size = galley.size() + 2.0 * BUBBLE_MARGIN;
        let room = self.room_of(Self::middle(cell));
        let gap = vec2(0.0, 12.0);
        let (foot, anchor, stem) = if room.top() - gap.y - size.y > area.top() {
            (room.center_top(), Align2::CENTER_BOTTOM, -gap)
        } else {
            (room.center_bottom(), Align2::CENTER_TOP, gap)
        };
        let rect = anchor.anchor_size(foot + stem, size);
        let shift = (area.left() - rect.left()).max(0.0) + (area.right() - rect.right()).min(0.0);
        let rect = rect.translate(vec2(shift, 0.0));
        self.painter
            .line_segment([foot, foot + stem], (2.0, colour));
        self.painter
            .rect(rect, 8.0, palette.panel, (1.5, colour), StrokeKind::Inside);
        self.painter
            .galley(rect.min + BUBBLE_MARGIN, galley, palette.text);
    }

    /// A word or two in large type, centred on `place`.
    pub fn shout(&self, place: Vec2, text: &str, colour: Color32, opacity: f32) {
        let colour = colour.gamma_multiply(opacity);
        let galley = self
            .painter
            .layout_no_wrap(text.into(), FontId::proportional(20.0), colour);
        let area = self
            .response
            .rect
            .shrink2(galley.size() / 2.0 + BUBBLE_MARGIN);
        let centre = self.point(place).min(area.max).max(area.min);
        let rect = Rect::from_center_size(centre, galley.size());
        let fill = self.palette().translucent(self.palette().plate, opacity);
        self.painter
            .rect_filled(rect.expand2(2.0 * PLATE_MARGIN), 8.0, fill);
        self.painter.galley(rect.min, galley, colour);
    }
}
