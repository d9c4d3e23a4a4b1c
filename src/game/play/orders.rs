//! What the player asks for besides moves.

use bevy::prelude::*;

use super::{Challenge, Ending, Phase, Session, open_challenge, return_to_board, run, session};
use crate::{
    game::{driver::Player, notice::Notice, profile::Profile},
    puzzle::LEVELS,
    sim::Trail,
};

#[derive(Event, Clone, Debug, PartialEq)]
pub(in crate::game) enum Order {
    Undo,
    Retry,
    ToggleHint,
    ToggleGhosts,
    NewBoard,
    /// After an escape the next level or deck, and after a loss another board.
    Continue,
    Open(Challenge),
    /// Go on with the run, or begin one.
    OpenRun,
    /// Go back to the board before.
    StopDealing,
    SetRealTime(bool),
    SetRunCorridors(bool),
}

pub(super) fn obey_orders(
    mut commands: Commands,
    mut orders: EventReader<Order>,
    phase: Res<State<Phase>>,
    mut session: Option<ResMut<Session>>,
    ending: Option<Res<Ending>>,
    player: Query<&Trail, With<Player>>,
    (mut profile, mut notice): (ResMut<Profile>, ResMut<Notice>),
) {
    let has_moved = player.iter().any(|trail| trail.len() > 1);
    let has_escaped = ending.as_ref().is_some_and(|ending| ending.medal.is_some());
    let has_review = ending.is_some_and(|ending| ending.review.is_some());
    for order in orders.read() {
        let mut next = None;
        match (order, **phase, session.as_deref_mut()) {
            (&Order::SetRealTime(on), ..) => profile.preferences.real_time = on,
            (&Order::SetRunCorridors(on), ..) => profile.preferences.run_corridors = on,
            (Order::Open(challenge), ..) => next = Some(challenge.clone()),
            (Order::StopDealing, Phase::Picking, Some(_)) => return_to_board(&mut commands),
            (Order::OpenRun, ..) => next = Some(run::present_deck(&mut profile)),
            (
                Order::Undo | Order::Retry | Order::ToggleHint | Order::NewBoard,
                _,
                Some(session),
            ) if run::at_stake(&profile, &session.challenge).is_some() => {
                notice.tell("A run has no undo, retry, hint or new board.")
            }
            (Order::NewBoard, _, Some(session)) => {
                next = Some(another_board(session, &mut profile))
            }
            (Order::Continue, Phase::Ended | Phase::Replaying, Some(session)) => {
                next = Some(match session.challenge {
                    Challenge::Level(index) if has_escaped && index + 1 < LEVELS.len() => {
                        Challenge::Level(index + 1)
                    }
                    Challenge::Level(_) if has_escaped => Challenge::today(),
                    _ => another_board(session, &mut profile),
                });
            }
            (Order::Undo | Order::Retry, phase, Some(session))
                if has_moved && phase != Phase::Picking =>
            {
                session.assisted = true;
                let moves = if *order == Order::Undo { 1 } else { usize::MAX };
                commands.queue(move |world: &mut World| session::undo(world, moves));
                commands.set_state(Phase::Running);
            }
            (Order::ToggleHint, Phase::Running, Some(session)) => session.hints_on.toggle(),
            (Order::ToggleGhosts, Phase::Ended, _) if has_review => {
                commands.set_state(Phase::Replaying)
            }
            (Order::ToggleGhosts, Phase::Replaying, _) => commands.set_state(Phase::Ended),
            _ => {}
        }
        if let Some(challenge) = next {
            notice.text = None;
            open_challenge(&mut commands, challenge, &profile);
        }
    }
}

fn another_board(session: &mut Session, profile: &mut Profile) -> Challenge {
    match session.challenge {
        Challenge::Level(_) => {
            session.count(profile);
            session.challenge.clone()
        }
        Challenge::Deck { .. } => run::present_deck(profile),
        _ => session.challenge.another_like_it(),
    }
}
