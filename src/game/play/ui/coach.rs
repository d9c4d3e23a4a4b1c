//! The first level's prompts. Each names one thing to do, and gives way when that is done.

use super::Game;
use crate::game::{
    board::Canvas,
    play::{Plight, Session},
    recording::Runner,
    theme::{self, Themed},
};

pub(super) fn draw(
    canvas: &Canvas,
    game: &Game,
    session: &Session,
    player: Runner,
    runs_corridors: bool,
) {
    let palette = canvas.palette();
    let here = player.cell_at(game.tick());
    let exit = session.maze().goal;
    let Some((person, plight)) = game.people.iter().next() else {
        return;
    };
    let is_in_danger = game
        .sight
        .surroundings()
        .is_some_and(|surroundings| surroundings.is_beside_fire(here));
    if is_in_danger {
        return canvas.bubble(
            here,
            "Too close! A cell beside the fire may catch after any move.",
            palette.bad,
        );
    }
    match plight {
        Plight::Waiting if game.tick() == 0 => {
            let context = canvas.painter.ctx();
            let is_touched =
                theme::is_phone(context) || context.input(|input| input.has_touch_screen());
            let text = match (is_touched, runs_corridors) {
                (true, _) => "Swipe right, or tap where you want to go.",
                (false, true) => "Press the right arrow. One press takes you to the next choice.",
                (false, false) => "Press the right arrow.",
            };
            canvas.bubble(here, text, palette.text)
        }
        Plight::Waiting => {
            canvas.bubble(
                person.cell,
                "Help! Reach me before the fire does.",
                palette.person,
            );
            if let Some(&fire) = session.board.prepared.maze.map().fires.first() {
                canvas.bubble(fire, "Fire spreads only when you move.", palette.accent);
            }
        }
        Plight::Following(_) => canvas.bubble(
            exit,
            "Now get out. Only those whom you lead here are saved.",
            palette.good,
        ),
        Plight::Lost => canvas.bubble(exit, "Too late for them. Get out, or retry.", palette.good),
    }
}
