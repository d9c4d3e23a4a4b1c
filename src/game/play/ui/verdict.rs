//! The end of a game, in words.

use bevy_egui::egui::{Button, RichText, Ui};

use super::{
    Game,
    panel::{buttons, count_people},
};
use crate::{
    game::{
        play::{Challenge, Ending, Order, Phase, Session, daily, run::Tally},
        profile::Profile,
        shell::widgets,
        theme::{self, Themed},
    },
    puzzle::{LEVELS, Medal},
    sim::{Finish, Outcome},
    world::Tick,
};

pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    session: &Session,
    ending: &Ending,
    finish: &Finish,
    profile: &Profile,
) -> Option<Order> {
    let is_phone = theme::is_phone(ui.ctx());
    let with_key = |label: &str, key| {
        if is_phone {
            label.into()
        } else {
            format!("{label} ({key})")
        }
    };
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| {
            if let Some(medal) = ending.medal {
                widgets::medal_badge(ui, medal, 30.0);
            }
            let colour = ending.medal.map_or(ui.palette().bad, theme::metal);
            ui.label(
                RichText::new(headline(ending, finish))
                    .size(26.0)
                    .color(colour),
            );
        });
        ui.label(story(session, ending, finish));
        let par = compare_with_par(session, ending);
        let last_chance = (ending.review.as_ref())
            .filter(|_| ending.medal.is_none())
            .map(|review| last_chance(review.last_chance));
        for lesson in last_chance.into_iter().chain(par) {
            ui.colored_label(ui.palette().gold, lesson);
        }
        match ending.tally {
            Some(tally) => _ = ui.label(RichText::new(score(tally, ending)).size(18.0)),
            None if is_phone => {}
            None => show_ghosts(ui, session, ending),
        }
    });

    let onward = widgets::primary(&with_key(next_step(session, ending, profile), "Enter"));
    let ghosts = Button::new(with_key("Ghosts", "G")).selected(*game.phase == Phase::Replaying);
    let order = buttons(
        ui,
        [
            (onward, true, Order::Continue),
            (ghosts, ending.review.is_some(), Order::ToggleGhosts),
        ],
    );
    let second_row = ui.horizontal(|ui| {
        let has_moved = finish.steps > 0;
        let order = buttons(
            ui,
            [
                (Button::new("Undo"), has_moved, Order::Undo),
                (Button::new("Retry"), has_moved, Order::Retry),
            ],
        );
        if let Challenge::Daily(date) = session.challenge
            && ui.button("Copy result").clicked()
        {
            widgets::copy(ui.ctx(), daily::result(profile, date), "your result");
        }
        order
    });
    // On a phone they would push the buttons out of view.
    if is_phone && ending.tally.is_none() {
        ui.scope(|ui| show_ghosts(ui, session, ending));
    }
    order.or(second_row.inner)
}

/// The state of the game in one line.
pub(super) fn caption(game: &Game) -> String {
    let finish = game.player().and_then(|player| player.finish);
    match (&game.session, game.ending.as_ref().zip(finish)) {
        (Some(session), Some((ending, finish))) => format!(
            "{}. {}",
            headline(ending, finish),
            story(session, ending, finish)
        ),
        _ if game.people.is_empty() => format!("Move {}", game.tick()),
        _ => format!("Move {}: {}", game.tick(), count_people(game)),
    }
}

fn headline(ending: &Ending, finish: &Finish) -> String {
    match (ending.medal, finish.outcome) {
        (Some(medal), _) => medal.to_string(),
        (None, Outcome::Burned) => "Burned".into(),
        (None, Outcome::CutOff) => "Cut off".into(),
        (None, Outcome::Trapped) => "Trapped".into(),
        (None, _) => "Out of time".into(),
    }
}

fn story(session: &Session, ending: &Ending, finish: &Finish) -> String {
    let steps = finish.steps;
    match finish.outcome {
        Outcome::Escaped => {
            let help = if session.assisted { ", assisted" } else { "" };
            let saved = match session.board.puzzle.people.len() {
                0 => String::new(),
                people => format!(", saving {} of {people}", ending.saved),
            };
            let moves = if steps == 1 { "move" } else { "moves" };
            format!("Out in {steps} {moves}{saved}{help}.")
        }
        Outcome::Burned => format!("The fire caught you on move {steps}."),
        Outcome::CutOff => format!("After move {steps} the fire had closed every way out."),
        Outcome::Trapped => format!("You stepped on spikes on move {steps}."),
        Outcome::Timeout | Outcome::Error => format!("This board allows {steps} moves."),
    }
}

fn compare_with_par(session: &Session, ending: &Ending) -> Option<String> {
    let par = session.board.par.as_ref()?.saved;
    match ending.medal {
        Some(Medal::Gold) => Some("Nobody could have saved more.".into()),
        _ if par == 0 => None,
        _ => Some(format!("Par was {par}, by the gold line.")),
    }
}

fn last_chance(turn: Option<Tick>) -> String {
    match turn {
        Some(0) => "Escape was possible only before your first move.".into(),
        Some(turn) => format!("Escape was last possible after move {turn}."),
        None => "Nobody could have escaped this fire.".into(),
    }
}

fn score(tally: Tally, ending: &Ending) -> String {
    let Tally {
        score,
        gained,
        to_beat,
    } = tally;
    match ending.medal {
        Some(_) => format!("+{gained}, for a score of {score}"),
        None if score > to_beat => format!("The run ends on {score}, your best yet."),
        None => format!("The run ends on {score}. Your best is {to_beat}."),
    }
}

fn show_ghosts(ui: &mut Ui, session: &Session, ending: &Ending) {
    let Some(review) = &ending.review else {
        return widgets::busy(ui, "Asking the AIs…");
    };
    let has_people = !session.board.puzzle.people.is_empty();
    widgets::section(
        ui,
        if has_people {
            "Same fire, straight out"
        } else {
            "On the same fire"
        },
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 20.0;
    for ghost in &review.ghosts {
        widgets::standing(ui, &ghost.name, ghost.style, ghost.finish.as_ref(), "");
    }
}

fn next_step(session: &Session, ending: &Ending, profile: &Profile) -> &'static str {
    match (&session.challenge, ending.medal) {
        (Challenge::Level(index), Some(_)) if index + 1 < LEVELS.len() => "Next level",
        (Challenge::Level(_), Some(_)) => "Daily board",
        (Challenge::Deck { .. }, _) if profile.run.is_some() => "Next deck",
        (Challenge::Deck { .. }, _) => "New run",
        _ => "New board",
    }
}
