//! The marks of strategies and medals, on boards, in plots and beside words.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};

use super::theme;
use crate::{puzzle::Medal, strategy::Style};

/// A strategy's shape in its colour, ringed so that it shows on fire and on floor.
pub(super) fn marker(painter: &Painter, centre: Pos2, radius: f32, style: Style, opacity: f32) {
    let outline = |radius: f32| {
        style
            .shape
            .corners()
            .map(|(x, y)| centre + vec2(x, y) * radius)
            .collect()
    };
    let rim = Stroke::new(
        (radius / 7.0).clamp(1.0, 2.0),
        Color32::WHITE.gamma_multiply(opacity),
    );
    painter.add(egui::Shape::convex_polygon(
        outline(radius + 2.0),
        Color32::BLACK.gamma_multiply(0.7 * opacity),
        Stroke::NONE,
    ));
    painter.add(egui::Shape::convex_polygon(
        outline(radius),
        theme::colour(style).gamma_multiply(opacity),
        rim,
    ));
}

/// A disc of its metal with its place on it, so that it does not rest on colour.
pub(super) fn medal(painter: &Painter, centre: Pos2, radius: f32, medal: Medal, opacity: f32) {
    let metal = theme::metal(medal);
    let ink = metal
        .lerp_to_gamma(Color32::BLACK, 0.72)
        .gamma_multiply(opacity);
    painter.circle(centre, radius, metal.gamma_multiply(opacity), (1.0, ink));
    if radius > 10.0 {
        painter.circle_stroke(
            centre,
            0.8 * radius,
            (radius / 16.0, ink.gamma_multiply(0.45)),
        );
    }
    let place = match medal {
        Medal::Gold => "1",
        Medal::Silver => "2",
        Medal::Bronze => "3",
    };
    let font = FontId::proportional((1.2 * radius).max(11.0).round());
    painter.text(centre, Align2::CENTER_CENTER, place, font, ink);
}
