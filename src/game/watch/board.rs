//! Watch's racers, on the board.

use bevy_egui::egui::{Rect, Vec2, vec2};
use itertools::Itertools;

use super::ranking::{groups, is_crowd};
use crate::{
    game::{
        board::Canvas,
        recording::{Runner, Runners},
        theme::{self, Themed},
    },
    sim::Outcome,
    strategy::Entrant,
    world::Tick,
};

/// The trails of a crowd take turns in these lanes, which all lie inside a corridor. In cells.
const CROWD_LANES: [f32; 5] = [0.0, 0.13, -0.13, 0.26, -0.26];
/// A group's label names so many of its racers.
const NAMED: usize = 2;
const MAX_NAME: usize = 14;

pub(super) fn draw_racers(canvas: &Canvas, runners: &Runners, featured: Option<Runner>, now: f64) {
    if is_crowd(runners) {
        return draw_crowd(canvas, runners, featured, now);
    }
    let lane = |number| canvas.lane(number, runners.recording.agents.len());
    for (number, runner) in runners.iter().enumerate() {
        draw_trail_and_plan(canvas, runner, now, lane(number));
    }
    for (number, runner) in runners.iter().enumerate() {
        let place = Canvas::along(runner.trail, now) + lane(number);
        canvas.agent(place, runner.style, outcome(runner, now), 1.0);
    }
}

fn outcome(runner: Runner, now: f64) -> Option<Outcome> {
    runner.finish_by(now as Tick).map(|finish| finish.outcome)
}

fn draw_trail_and_plan(canvas: &Canvas, runner: Runner, now: f64, lane: Vec2) {
    let colour = theme::colour(runner.style);
    canvas.trail(runner.trail, now, lane, colour);
    let route = (runner.thought_in_play(now as Tick)).and_then(|thought| thought.route());
    canvas.plan(route.iter().flat_map(|route| route.cells()), lane, colour);
}

/// Only the featured racer has its plan drawn, and its trail at full strength.
fn draw_crowd(canvas: &Canvas, runners: &Runners, featured: Option<Runner>, now: f64) {
    for (runner, shift) in runners.iter().zip(CROWD_LANES.into_iter().cycle()) {
        if !is_same(&runner, featured) {
            let colour = theme::colour(runner.style).gamma_multiply(0.4);
            canvas.trail(runner.trail, now, vec2(shift, -shift), colour);
        }
    }
    if let Some(runner) = featured {
        draw_trail_and_plan(canvas, runner, now, Vec2::ZERO);
    }

    for group in featured_first(runners, featured, now).iter().rev() {
        let place = Canvas::along(group[0].trail, now);
        match group[..] {
            [runner] => canvas.agent(place, runner.style, outcome(runner, now), 1.0),
            _ => canvas.group(place, group.len(), outcome(group[0], now)),
        }
    }
}

fn is_same(runner: &Runner, featured: Option<Runner>) -> bool {
    featured.is_some_and(|other| other.entity == runner.entity)
}

/// The racers by their places. The featured one leads its group, and that group the rest.
fn featured_first<'a>(
    runners: &'a Runners,
    featured: Option<Runner>,
    now: f64,
) -> Vec<Vec<Runner<'a>>> {
    let mut groups = groups(runners, now);
    for group in &mut groups {
        group.sort_by_key(|runner| !is_same(runner, featured));
    }
    groups.sort_by_key(|group| !is_same(&group[0], featured));
    groups
}

pub(super) fn name_racers(canvas: &Canvas, runners: &Runners, featured: Option<Runner>, now: f64) {
    let groups = featured_first(runners, featured, now);
    let place = |group: &[Runner]| Canvas::along(group[0].trail, now);

    let mut taken: Vec<Rect> = groups
        .iter()
        .map(|group| canvas.room_of(place(group)))
        .collect();
    for group in &groups {
        let has_lost = outcome(group[0], now).is_some_and(|end| end != Outcome::Escaped);
        let colour = if has_lost {
            canvas.palette().faint
        } else {
            canvas.palette().text
        };
        taken.extend(canvas.label(place(group), &label(group), colour, &taken));
    }
    let pointer = canvas.response.hover_pos();
    let is_pointed_at = |group: &&Vec<Runner>| {
        pointer.is_some_and(|pointer| canvas.room_of(place(group)).contains(pointer))
    };
    let names = groups
        .iter()
        .filter(is_pointed_at)
        .flatten()
        .map(|runner| runner.name)
        .join(", ");
    if !names.is_empty() {
        canvas.response.clone().on_hover_text_at_pointer(names);
    }
}

/// Such as "ada, bo +5".
fn label(group: &[Runner]) -> String {
    let short = |runner: &Runner| Entrant::shorten(runner.name, MAX_NAME);
    let names = group.iter().take(NAMED).map(short).join(", ");
    match group.len().saturating_sub(NAMED) {
        0 => names,
        more => format!("{names} +{more}"),
    }
}
