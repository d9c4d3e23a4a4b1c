//! Play's board.

use bevy_egui::egui::{Ui, Vec2, vec2};

use super::{Game, coach, effects, swipe::Swipe};
use crate::{
    game::{
        board::{Boards, Canvas, Picture, Scene, Viewport},
        layer::Layer,
        play::{Challenge, GhostReplay, Plight, Session, Steering, review::Review},
        recording::Runner,
        theme::{self, Themed},
    },
    puzzle::Medal,
    sim::Outcome,
    world::{Cell, Direction, Move, Route, Tick},
};

/// On larger boards, finding the way to each cell under the pointer would slow the frame.
const MAX_PREVIEWED_CELLS: usize = 128 * 128;
/// Between those who follow the player, in ticks.
const FOLLOWING_GAP: f64 = 0.62;

/// What the mouse or a finger is doing.
#[derive(Default)]
pub(super) struct Pointer {
    preview: Preview,
    swipe: Swipe,
}

/// The walk that a click would start.
#[derive(Default)]
struct Preview {
    /// Its ends, and the stamp of the fire that it avoids.
    key: Option<(Cell, Cell, u64)>,
    route: Option<Route>,
}

pub(super) fn draw(
    ui: &mut Ui,
    boards: &mut Boards,
    viewport: &mut Viewport,
    pointer: &mut Pointer,
    game: &Game,
    replay: Option<&GhostReplay>,
    steering: &mut Steering,
) {
    let (Some(session), Some(player)) = (&game.session, game.player()) else {
        return;
    };
    let recording = &game.runners.recording;
    let replay = replay.zip(game.review());
    let now = boards.moment(
        replay.map_or(game.stride.moment(game.tick()), |(replay, _)| {
            replay.position
        }),
    );
    let ignitions = replay.map_or(&recording.ignitions, |(_, review)| &review.ignitions);
    let is_paused = boards.profile.preferences.real_time && !steering.running;
    let scene = Scene {
        ground: &recording.ground,
        picture: Picture::Fire {
            ignitions,
            seen: session.seen.as_ref().filter(|_| game.ending.is_none()),
            forecast: game.hint().and_then(|hint| hint.insight.forecast.as_ref()),
        },
        now,
        alive: replay.map_or(boards.user_is_engaged() && !is_paused, |(replay, _)| {
            replay.is_moving()
        }),
    };
    viewport.focus = Some(Canvas::along(player.trail, now));
    let canvas = boards.show(ui, 0, ui.max_rect(), viewport, scene);
    let palette = canvas.palette();

    canvas.exit(session.maze().goal);
    canvas.trail(
        player.trail,
        now,
        Vec2::ZERO,
        palette.text.gamma_multiply(0.3),
    );
    let hint = game.hint().filter(|hint| hint.tick == game.tick());
    if let Some(route) = hint.and_then(|hint| hint.insight.route.as_ref()) {
        canvas.plan(route.cells(), Vec2::ZERO, palette.good);
    }
    match &game.ending {
        None => match pointer.swipe.follow(&canvas.response) {
            Some(way) => steering.press(Move::Go(way), boards.profile.preferences),
            None => point_and_click(&canvas, &mut pointer.preview, game, player, steering),
        },
        Some(ending) if ending.medal != Some(Medal::Gold) => draw_way_to_par(&canvas, session),
        Some(_) => {}
    }
    draw_people(&canvas, game, player, ignitions, now);
    if let Some((_, review)) = replay {
        draw_ghosts(&canvas, review, now);
    }
    draw_player(&canvas, player, steering, now, boards.reduced_motion());
    if replay.is_none() {
        draw_words(
            &canvas,
            game,
            session,
            player,
            boards.profile.preferences.run_corridors,
        );
    }
    for effect in &game.effects {
        effects::draw(&canvas, effect, boards.reduced_motion());
    }
}

fn point_and_click(
    canvas: &Canvas,
    preview: &mut Preview,
    game: &Game,
    player: Runner,
    steering: &mut Steering,
) {
    if canvas.response.clicked() {
        let pointer = canvas.response.interact_pointer_pos();
        steering.destination = pointer.and_then(|point| canvas.cell_at(point));
    }
    let Some(cell) = canvas.hovered() else {
        return;
    };
    let colour = canvas.palette().text.gamma_multiply(0.35);
    canvas.outline(cell, colour);

    let ignitions = &game.runners.recording.ignitions;
    // A pointer that was only left on the board should not trail dots after a player who uses the keys.
    let has_moved = canvas
        .painter
        .ctx()
        .input(|input| input.pointer.delta() != Vec2::ZERO);
    let here = player.cell_at(game.tick());
    let key = Some((here, cell, ignitions.stamp()));
    if preview.key != key && has_moved && ignitions.size().area() <= MAX_PREVIEWED_CELLS {
        let route = game
            .sight
            .surroundings()
            .and_then(|surroundings| surroundings.route(here, cell));
        *preview = Preview { key, route };
    }
    if let Some(route) = preview.route.as_ref().filter(|_| preview.key == key) {
        canvas.plan(route.cells().skip(1), Vec2::ZERO, canvas.palette().faint);
    }
}

fn draw_way_to_par(canvas: &Canvas, session: &Session) {
    if let Some(par) = session.board.par.as_ref().filter(|par| par.saved > 0) {
        let places = par
            .trail
            .iter()
            .map(|&cell| Canvas::middle(cell) + Vec2::splat(0.16));
        canvas.line(places, 0.08, canvas.palette().gold);
    }
}

fn draw_people(canvas: &Canvas, game: &Game, player: Runner, ignitions: &Layer, now: f64) {
    let has_joined =
        |plight: &Plight| matches!(*plight, Plight::Following(since) if f64::from(since) <= now);
    for (person, _) in game.people.iter().filter(|(_, plight)| !has_joined(plight)) {
        if ignitions.get(person.cell) <= now as Tick {
            canvas.lost_person(person.cell);
        } else {
            canvas.waiting_person(person.cell);
        }
    }
    let followers = game
        .people
        .iter()
        .filter(|(_, plight)| has_joined(plight))
        .count();
    let lead = now.min(game.tick().into());
    for place in 1..=followers as u8 {
        let moment = (lead - FOLLOWING_GAP * f64::from(place)).max(0.0);
        canvas.following_person(Canvas::along(player.trail, moment));
    }
}

fn draw_ghosts(canvas: &Canvas, review: &Review, now: f64) {
    for (index, ghost) in review.ghosts.iter().enumerate() {
        let lane = canvas.lane(index, review.ghosts.len());
        let outcome = ghost.finish_by(now as Tick).map(|finish| finish.outcome);
        canvas.trail(
            &ghost.trail,
            now,
            lane,
            theme::colour(ghost.style).gamma_multiply(0.7),
        );
        canvas.agent(
            Canvas::along(&ghost.trail, now) + lane,
            ghost.style,
            outcome,
            0.8,
        );
    }
}

fn draw_player(canvas: &Canvas, player: Runner, steering: &Steering, now: f64, is_still: bool) {
    let finish = player.finish_by(now as Tick);
    let has_lost = finish.is_some_and(|finish| finish.outcome != Outcome::Escaped);
    let (way, bump) = steering.facing.unwrap_or((Direction::Right, 0.0));
    let (across, down) = way.offset();
    let gaze = vec2(across as f32, down as f32);
    let lean = if is_still { 0.0 } else { 0.16 * bump };
    canvas.player(
        Canvas::along(player.trail, now) + lean * gaze,
        gaze,
        has_lost,
    );
}

fn draw_words(
    canvas: &Canvas,
    game: &Game,
    session: &Session,
    player: Runner,
    runs_corridors: bool,
) {
    let palette = canvas.palette();
    match &game.ending {
        None if session.challenge == Challenge::Level(0) => {
            coach::draw(canvas, game, session, player, runs_corridors)
        }
        None if game.tick() == 0 => {
            canvas.tag(session.maze().start, "you", palette.text);
            canvas.tag(session.maze().goal, "exit", palette.good);
        }
        Some(ending) if ending.medal.is_none() => {
            if let Some(turn) = game.review().and_then(|review| review.last_chance) {
                canvas.outline(player.cell_at(turn), palette.gold);
                canvas.tag(player.cell_at(turn), "last chance", palette.gold);
            }
        }
        _ => {}
    }
}
