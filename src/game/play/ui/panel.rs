//! The board in play, in words, with its buttons.

use bevy_egui::egui::{Button, RichText, Ui};

use super::{Game, verdict};
use crate::game::{
    play::{Order, Phase, Plight, Session, Steering, run},
    profile::{Preferences, Profile},
    shell::widgets,
    theme::Themed,
};

/// Returns the order that the user gave, if any.
pub(super) fn show(
    ui: &mut Ui,
    game: &Game,
    steering: &Steering,
    profile: &Profile,
) -> Option<Order> {
    ui.add_space(4.0);
    if *game.phase == Phase::Picking {
        widgets::busy(ui, "Dealing a board…");
        let can_stop = game.session.is_some();
        return buttons(ui, [(Button::new("Cancel"), can_stop, Order::StopDealing)]);
    }
    let finish = game.player().and_then(|player| player.finish);
    let order = game.session.as_ref().and_then(|session| {
        let title = session.challenge.title();
        ui.weak(title.kind);
        ui.heading(title.name);
        match game.ending.as_ref().zip(finish) {
            Some((ending, finish)) => verdict::show(ui, game, session, ending, finish, profile),
            None => {
                ui.label(title.tip);
                show_progress(ui, game, session, profile)
            }
        }
    });
    let clock = (finish.is_none()).then_some(steering.running);
    order.or(show_options(ui, profile.preferences, clock))
}

/// A row of buttons, each with whether it is enabled. Returns the order of the one clicked.
pub(super) fn buttons<const N: usize>(
    ui: &mut Ui,
    buttons: [(Button, bool, Order); N],
) -> Option<Order> {
    let clicked = |ui: &mut Ui| {
        buttons.map(|(button, enabled, order)| {
            ui.add_enabled(enabled, button).clicked().then_some(order)
        })
    };
    ui.horizontal(clicked).inner.into_iter().flatten().next()
}

fn show_progress(ui: &mut Ui, game: &Game, session: &Session, profile: &Profile) -> Option<Order> {
    let run = run::at_stake(profile, &session.challenge);
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("Move {}", game.tick())).size(20.0));
            let help = if session.assisted { ", assisted" } else { "" };
            ui.weak(format!("fire q = {}{help}", session.board.puzzle.trial.q));
        });
        if !game.people.is_empty() {
            ui.colored_label(ui.palette().person, count_people(game));
        }
        if let Some(run) = run {
            ui.label(format!(
                "Score {}, best {}",
                run.score, profile.best_run.score
            ));
        }
        show_hint(ui, game);
    });
    if run.is_some() {
        ui.label(RichText::new(run::scoring()).small().weak());
        return None;
    }
    let has_moved = game.tick() > 0;
    buttons(
        ui,
        [
            (Button::new("Undo"), has_moved, Order::Undo),
            (Button::new("Retry"), has_moved, Order::Retry),
            (
                Button::new("Hint").selected(session.hints_on),
                true,
                Order::ToggleHint,
            ),
            (Button::new("New board"), true, Order::NewBoard),
        ],
    )
}

/// Such as "1 with you, 2 waiting".
pub(super) fn count_people(game: &Game) -> String {
    let count = |wanted| {
        game.people
            .iter()
            .filter(|(_, plight)| **plight == wanted)
            .count()
    };
    let counts = [
        (game.following(), "with you"),
        (count(Plight::Waiting), "waiting"),
        (count(Plight::Lost), "lost"),
    ];
    let parts = counts.into_iter().filter(|&(count, _)| count > 0);
    itertools::join(parts.map(|(count, words)| format!("{count} {words}")), ", ")
}

fn show_hint(ui: &mut Ui, game: &Game) {
    let Some(insight) = game.hint().map(|hint| &hint.insight) else {
        return;
    };
    if let Some(chance) = insight.chance {
        let text = format!(
            "The dotted way out has a {:.0} % chance.",
            100.0 * chance.get()
        );
        ui.colored_label(ui.palette().good, text);
    }
    let has_stripes = (insight.forecast.as_ref())
        .is_some_and(|forecast| forecast.risks.iter().any(|&risk| risk > 0));
    if has_stripes {
        ui.weak("Striped cells may burn before you reach them.");
    }
}

/// `clock` says whether real time is running, while the game is.
fn show_options(ui: &mut Ui, mut preferences: Preferences, clock: Option<bool>) -> Option<Order> {
    let mut order = None;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let corridors = ui.checkbox(&mut preferences.run_corridors, "Run along corridors");
        if corridors
            .on_hover_text("One press goes on to the next choice. With Shift it is one step")
            .changed()
        {
            order = Some(Order::SetRunCorridors(preferences.run_corridors));
        }
        let real_time = ui.checkbox(&mut preferences.real_time, "Real time");
        if real_time
            .on_hover_text("The fire does not wait for you")
            .changed()
        {
            order = Some(Order::SetRealTime(preferences.real_time));
        }
    });
    if let Some(is_running) = clock.filter(|_| preferences.real_time) {
        ui.weak(if is_running {
            "P pauses"
        } else {
            "Move to start the clock"
        });
    }
    order
}
