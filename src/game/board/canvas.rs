//! Drawing on top of a board: places, trails and routes.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Response, Stroke, StrokeKind, Vec2, vec2};

use crate::{
    game::theme::{Palette, Themed},
    world::{Cell, Size},
};

/// Older steps of a very long trail are left out, to keep frames short.
const LONGEST_TRAIL: usize = 12_000;
/// So are the later steps of a very long plan.
const MOST_DOTS: usize = 1000;

pub(in crate::game) struct Canvas {
    pub painter: Painter,
    pub response: Response,
    pub(super) origin: Pos2,
    /// Points a cell.
    pub scale: f32,
    pub(super) size: Size,
    pub(super) seconds: f32,
}

impl Themed for Canvas {
    fn palette(&self) -> &'static Palette {
        self.painter.ctx().palette()
    }
}

impl Canvas {
    /// The middle of `cell`, in cells.
    pub fn middle(cell: Cell) -> Vec2 {
        vec2(cell.x as f32 + 0.5, cell.y as f32 + 0.5)
    }

    /// Where an agent with this trail is at `now`, in cells.
    pub fn along(trail: &[Cell], now: f64) -> Vec2 {
        let at = |tick: usize| {
            trail
                .get(tick)
                .or(trail.last())
                .map_or(Vec2::ZERO, |&cell| Self::middle(cell))
        };
        at(now as usize) + (at(now as usize + 1) - at(now as usize)) * now.fract() as f32
    }

    pub fn point(&self, place: Vec2) -> Pos2 {
        self.origin + place * self.scale
    }

    /// A length in cells, but never too small to see.
    pub fn length(&self, cells: f32, least: f32) -> f32 {
        (cells * self.scale).max(least)
    }

    pub fn cell_at(&self, point: Pos2) -> Option<Cell> {
        let place = (point - self.origin) / self.scale;
        let visible = self.response.rect.contains(point) && place.min_elem() >= 0.0;
        Some(Cell::new(place.x as u32, place.y as u32))
            .filter(|&cell| visible && self.size.contains(cell))
    }

    pub fn hovered(&self) -> Option<Cell> {
        self.cell_at(self.response.hover_pos()?)
    }

    pub fn outline(&self, cell: Cell, colour: Color32) {
        let rect = Rect::from_center_size(
            self.point(Self::middle(cell)),
            Vec2::splat(self.length(1.0, 6.0)),
        );
        self.painter
            .rect_stroke(rect, self.scale / 6.0, (2.0, colour), StrokeKind::Middle);
    }

    /// Screen points for `places`, less those too close together to tell apart.
    fn thinned(&self, places: impl Iterator<Item = Vec2>, spacing: f32) -> Vec<Pos2> {
        let mut points: Vec<_> = places.map(|place| self.point(place)).collect();
        points.dedup_by(|next, kept| next.distance_sq(*kept) < spacing * spacing);
        points
    }

    pub fn line(&self, places: impl Iterator<Item = Vec2>, cells: f32, colour: Color32) {
        let points = self.thinned(places, 2.0);
        let stroke = Stroke::new(self.length(cells, 1.6), colour);
        // A mitre has no length where a path doubles back, so break the line there.
        let mut from = 0;
        for end in 1..points.len() {
            if points
                .get(end + 1)
                .is_none_or(|&next| (next - points[end]).dot(points[end] - points[end - 1]) < -1e-3)
            {
                self.painter.line(points[from..=end].to_vec(), stroke);
                from = end;
            }
        }
    }

    /// The way that an agent has come, up to `now`. `lane` shifts it so that shared ways show side by side.
    pub fn trail(&self, trail: &[Cell], now: f64, lane: Vec2, colour: Color32) {
        let walked = &trail[..trail.len().min(now as usize + 1)];
        let places = walked[walked.len().saturating_sub(LONGEST_TRAIL)..]
            .iter()
            .map(|&cell| Self::middle(cell));
        self.line(
            places
                .chain([Self::along(trail, now)])
                .map(|place| place + lane),
            0.11,
            colour,
        );
    }

    /// The way that an agent means to go, as dots.
    pub fn plan(&self, cells: impl Iterator<Item = Cell>, lane: Vec2, colour: Color32) {
        let radius = self.length(0.085, 1.3);
        let points = self.thinned(cells.map(|cell| Self::middle(cell) + lane), 6.0);
        for point in points
            .into_iter()
            .filter(|&point| self.response.rect.contains(point))
            .take(MOST_DOTS)
        {
            self.painter.circle(
                point,
                radius + 0.5,
                colour,
                (1.0, Color32::from_black_alpha(150)),
            );
        }
    }

    /// The shift of lane `index` of `count`, in cells.
    pub fn lane(&self, index: usize, count: usize) -> Vec2 {
        let gap = self
            .length(0.14, 2.0)
            .min(self.length(0.7, 8.0) / count as f32)
            / self.scale;
        vec2(1.0, -1.0) * gap * (index as f32 - (count as f32 - 1.0) / 2.0)
    }
}
