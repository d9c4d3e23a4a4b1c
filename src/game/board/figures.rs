//! What stands on a board: agents, the player, people, the start and the exit.

use bevy_egui::egui::{
    self, Align2, Color32, CornerRadius, FontId, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2,
};

use super::Canvas;
use crate::{
    game::{
        marker::marker,
        theme::{self, Themed},
    },
    sim::Outcome,
    strategy::Style,
    world::Cell,
};

impl Canvas {
    pub fn agent(&self, place: Vec2, style: Style, outcome: Option<Outcome>, opacity: f32) {
        let centre = self.point(place);
        let radius = self.length(0.36, 6.5);
        let lost = outcome.is_some_and(|end| end != Outcome::Escaped);
        marker(
            &self.painter,
            centre,
            radius,
            style,
            if lost { 0.75 * opacity } else { opacity },
        );
        if lost {
            self.cross(centre, 0.75 * radius);
        }
    }

    /// So many agents in one place, who have all lost or have all not.
    pub fn group(&self, place: Vec2, count: usize, outcome: Option<Outcome>) {
        let has_lost = outcome.is_some_and(|end| end != Outcome::Escaped);
        let (fill, ink) = if has_lost {
            (Color32::from_gray(70), theme::DARK.text)
        } else {
            (theme::DARK.text, Color32::BLACK)
        };
        let room = self.room_of(place);
        (self.painter).circle(
            room.center(),
            room.width() / 2.0,
            fill,
            (1.5, Color32::BLACK),
        );
        let font = FontId::proportional(0.68 * room.width());
        (self.painter).text(room.center(), Align2::CENTER_CENTER, count, font, ink);
    }

    /// The part of the screen that an agent or a group at `place` covers.
    pub fn room_of(&self, place: Vec2) -> Rect {
        Rect::from_center_size(self.point(place), Vec2::splat(self.length(0.9, 20.0)))
    }

    fn cross(&self, centre: Pos2, reach: f32) {
        for (width, colour) in [
            (reach / 3.0 + 2.5, Color32::BLACK),
            (reach / 3.0, Color32::WHITE),
        ] {
            for arm in [vec2(reach, reach), vec2(reach, -reach)] {
                self.painter
                    .line_segment([centre - arm, centre + arm], (width, colour));
            }
        }
    }

    /// The player, looking towards `gaze`.
    pub fn player(&self, place: Vec2, gaze: Vec2, lost: bool) {
        let centre = self.point(place);
        let radius = self.length(0.36, 7.0);
        let body = if lost {
            Color32::from_gray(90)
        } else {
            Color32::from_rgb(0xf2, 0xf8, 0xff)
        };
        self.painter.circle_filled(
            centre,
            1.5 * radius,
            Color32::from_rgb(0x9c, 0xd0, 0xff).gamma_multiply(0.14),
        );
        self.painter.circle(
            centre,
            radius,
            body,
            (radius / 6.0, Color32::from_rgb(0x10, 0x16, 0x26)),
        );
        if lost {
            return self.cross(centre, 0.5 * radius);
        }
        for side in [-0.34, 0.34] {
            let eye = centre + (vec2(side, -0.1) + 0.26 * gaze) * radius;
            self.painter.add(egui::Shape::ellipse_filled(
                eye,
                vec2(0.13, 0.22) * radius,
                Color32::from_rgb(0x10, 0x16, 0x26),
            ));
        }
    }

    pub fn start(&self, cell: Cell) {
        self.painter.circle_stroke(
            self.point(Self::middle(cell)),
            self.length(0.3, 4.0),
            (2.0, self.palette().faint),
        );
    }

    /// A lit doorway with a flag and a halo.
    pub fn exit(&self, cell: Cell) {
        let centre = self.point(Self::middle(cell));
        let half = self.length(0.46, 8.0);
        let door = Rect::from_center_size(centre, Vec2::splat(2.0 * half));
        let pulse = 1.0 + 0.25 * (3.0 * self.seconds).sin();
        for ring in 1..=4u8 {
            let glow = half * 0.22 * pulse * f32::from(ring);
            self.painter.rect_filled(
                door.expand(glow),
                half / 3.0 + glow,
                self.palette().translucent(theme::DARK.good, 0.07),
            );
        }
        self.painter.rect(
            door,
            half / 3.0,
            theme::DARK.good,
            (1.5, Color32::WHITE),
            StrokeKind::Inside,
        );
        let at = |x, y| centre + vec2(x, y) * half;
        let ink = Color32::from_rgb(0x06, 0x2b, 0x22);
        self.painter
            .line_segment([at(-0.38, -0.62), at(-0.38, 0.66)], (half / 6.0, ink));
        self.painter.add(egui::Shape::convex_polygon(
            vec![at(-0.38, -0.62), at(0.62, -0.22), at(-0.38, 0.18)],
            ink,
            Stroke::NONE,
        ));
    }

    /// Somebody who waves for help, in a halo.
    pub fn waiting_person(&self, cell: Cell) {
        let centre = self.point(Self::middle(cell));
        let half = self.length(0.44, 8.0);
        let colour = self.palette().person;
        let pulse = 1.2 + 0.12 * (4.0 * self.seconds).sin();
        self.painter.circle_filled(
            centre,
            pulse * half,
            self.palette().translucent(colour, 0.2),
        );
        for side in [-1.0, 1.0] {
            let wave = 0.14 * (7.0 * self.seconds).sin();
            let hand = vec2(side * (0.72 + wave), -0.42 + wave);
            let arm = [vec2(side * 0.25, 0.2), hand].map(|offset| centre + offset * half);
            self.painter.line_segment(arm, (0.22 * half, colour));
        }
        self.person(centre, half, colour);
    }

    /// Somebody on the move, a little smaller than the player.
    pub fn following_person(&self, place: Vec2) {
        self.person(
            self.point(place),
            self.length(0.3, 6.0),
            self.palette().person,
        );
    }

    pub fn lost_person(&self, cell: Cell) {
        let centre = self.point(Self::middle(cell));
        self.person(centre, self.length(0.4, 7.0), Color32::from_gray(120));
        self.cross(centre, self.length(0.14, 3.0));
    }

    fn person(&self, centre: Pos2, half: f32, colour: Color32) {
        let rim = Stroke::new(1.0_f32, self.palette().backdrop);
        let body = Rect::from_center_size(centre + vec2(0.0, 0.42) * half, vec2(0.86, 0.9) * half);
        let shoulders = CornerRadius {
            nw: (0.4 * half) as u8,
            ne: (0.4 * half) as u8,
            ..CornerRadius::same(1)
        };
        self.painter
            .rect(body, shoulders, colour, rim, StrokeKind::Outside);
        self.painter
            .circle(centre - vec2(0.0, 0.44) * half, 0.36 * half, colour, rim);
    }
}
