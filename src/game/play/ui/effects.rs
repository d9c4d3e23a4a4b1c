//! How moments look. With reduced motion they are only words and a medal, which neither move nor fade.

use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, Vec2, vec2};

use crate::{
    game::{
        board::Canvas,
        marker,
        play::{Effect, Moment, MomentKind},
        theme::{self, Themed},
    },
    puzzle::Medal,
};

const MEDAL_RADIUS: f32 = 54.0;

pub(super) fn draw(canvas: &Canvas, effect: &Effect, is_still: bool) {
    let Moment { kind, cell } = effect.moment;
    let palette = canvas.palette();
    let place = Canvas::middle(cell);
    let progress = (!is_still).then(|| effect.timer.fraction());
    let (words, colour) = match kind {
        MomentKind::Win(medal) => return celebrate(canvas, place, medal, progress),
        MomentKind::Rescue => ("With you!", palette.person),
        MomentKind::Loss => ("Too late", palette.bad),
        MomentKind::NearMiss => ("Close call!", palette.accent),
    };
    match (kind, progress) {
        (MomentKind::NearMiss, Some(progress)) => {
            sparks(canvas, place, 1.2, 2.5 * progress, [colour, palette.bad])
        }
        (_, Some(progress)) => ring(canvas, place, 2.0 * progress, colour),
        (_, None) => canvas.outline(cell, colour),
    }
    let rise = canvas.length(0.6, 10.0) + 16.0 + 20.0 * progress.unwrap_or(0.0);
    canvas.shout(
        place - vec2(0.0, rise / canvas.scale),
        words,
        colour,
        opacity(progress),
    );
}

/// Full until the last quarter.
fn opacity(progress: Option<f32>) -> f32 {
    progress.map_or(1.0, |progress| (4.0 * (1.0 - progress)).min(1.0))
}

fn celebrate(canvas: &Canvas, exit: Vec2, medal: Medal, progress: Option<f32>) {
    if let Some(progress) = progress {
        let reach = if medal == Medal::Gold { 5.0 } else { 2.5 };
        sparks(
            canvas,
            exit,
            reach,
            1.5 * progress,
            [canvas.palette().good, theme::metal(medal)],
        );
    }
    let drop = progress.map_or(0.0, |progress| {
        60.0 * (1.0 - 6.0 * progress).max(0.0).powi(2)
    });
    let centre = canvas.response.rect.center() - vec2(0.0, drop);
    let opacity = opacity(progress);
    let shade = canvas
        .palette()
        .translucent(canvas.palette().backdrop, 0.6 * opacity);
    canvas
        .painter
        .circle_filled(centre, 1.2 * MEDAL_RADIUS, shade);
    marker::medal(&canvas.painter, centre, MEDAL_RADIUS, medal, opacity);
}

/// It widens and fades as `progress` goes to 1.
fn ring(canvas: &Canvas, place: Vec2, progress: f32, colour: Color32) {
    if progress < 1.0 {
        let radius = canvas.length(1.6, 30.0) * (0.3 + 0.7 * progress.sqrt());
        let stroke = (4.0, colour.gamma_multiply(1.0 - progress));
        canvas
            .painter
            .circle_stroke(canvas.point(place), radius, stroke);
    }
}

/// They fly out by up to `reach` cells as `progress` goes to 1.
fn sparks(canvas: &Canvas, place: Vec2, reach: f32, progress: f32, colours: [Color32; 2]) {
    const COUNT: u8 = 24;
    for spark in (0..COUNT).filter(|_| progress < 1.0) {
        let distance = canvas.length(reach, 28.0 * reach)
            * progress.sqrt()
            * (0.6 + 0.2 * f32::from(spark % 3));
        let way = Vec2::angled(f32::from(spark) * TAU / f32::from(COUNT));
        let radius = (2.0 + reach) * (1.0 - progress);
        (canvas.painter).circle_filled(
            canvas.point(place) + way * distance,
            radius,
            colours[usize::from(spark % 2)],
        );
    }
}
