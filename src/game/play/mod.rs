//! Play: the user is the agent.

mod challenge;
mod clock;
pub(super) mod daily;
mod ending;
mod hints;
mod moments;
mod orders;
mod rescues;
mod review;
mod run;
mod session;
mod steering;
mod surroundings;
pub(super) mod ui;

use anyhow::Result;
use bevy::prelude::*;
pub(super) use challenge::Challenge;
pub(super) use ending::{Ending, GhostReplay};
pub(super) use hints::Hints;
pub(super) use moments::{Effect, Moment, MomentKind};
pub(super) use orders::Order;
pub(super) use rescues::{Person, Plight};
pub(super) use session::{PreparedPuzzle, Session};
pub(super) use steering::Steering;

#[cfg(target_family = "wasm")]
pub(super) use self::{challenge::Deal, hints::AskEmber, review::ReviewGame};
use super::{
    Screen,
    activity::Activity,
    handover::{Board, OpenBoard, SendBoard},
    notice::Notice,
    platform,
    profile::{Profile, Record},
};
use crate::{puzzle::LEVELS, task::Task};

pub(super) fn plugin(app: &mut App) {
    app.add_event::<Order>()
        .configure_sets(
            Update,
            (PlaySet::Orders, PlaySet::Follow)
                .chain()
                .run_if(in_state(Screen::Play)),
        )
        .add_plugins((
            session::plugin,
            steering::plugin,
            clock::plugin,
            hints::plugin,
            ending::plugin,
            rescues::plugin,
            moments::plugin,
            run::plugin,
        ))
        .add_systems(
            Update,
            (receive_board, count_look_ahead).before(PlaySet::Orders),
        )
        .add_systems(
            Update,
            (
                orders::obey_orders,
                start_picked_board.run_if(resource_exists::<Picking>),
            )
                .chain()
                .in_set(PlaySet::Orders),
        );
}

/// Where the game stands. It lasts through visits to other screens.
#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// A board is being picked. The one before stays on show, if there is one.
    Picking,
    Running,
    Ended,
    /// After the end, the strategies' ghosts run on the same fire.
    Replaying,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum PlaySet {
    /// Whatever changes which board is in play.
    Orders,
    /// Whatever follows from the moves made.
    Follow,
}

/// The search for the next board.
#[derive(Resource)]
struct Picking {
    challenge: Challenge,
    assisted: bool,
    task: Option<Task<Result<PreparedPuzzle>>>,
}

impl Picking {
    fn start(challenge: Challenge, profile: &Profile) -> Self {
        let tries = record(profile, &challenge).tries;
        Self {
            // The daily is one board, so a second go knows the fire.
            assisted: tries > 0 && matches!(challenge, Challenge::Daily(_)),
            task: Some(platform::start(challenge.deal(tries))),
            challenge,
        }
    }
}

/// The first level that the player has not won, or else the daily board.
fn next_challenge(profile: &Profile) -> Challenge {
    let mut levels = (0..LEVELS.len()).map(Challenge::Level);
    levels
        .find(|level| record(profile, level).best.is_none())
        .unwrap_or_else(Challenge::today)
}

/// Begins on `board`, or else on the next challenge.
pub(super) fn open_first_board(app: &mut App, board: Option<PreparedPuzzle>, profile: &Profile) {
    match board {
        Some(board) => {
            let challenge = Challenge::Given(board.puzzle.clone());
            app.insert_resource(Session::new(challenge, board, false))
                .insert_state(Phase::Running);
        }
        None => {
            app.insert_resource(Picking::start(next_challenge(profile), profile))
                .insert_state(Phase::Picking);
        }
    }
}

fn open_challenge(commands: &mut Commands, challenge: Challenge, profile: &Profile) {
    commands.insert_resource(Picking::start(challenge, profile));
    commands.set_state(Phase::Picking);
}

/// Stops dealing. The board before announces its ending again, if it had one.
fn return_to_board(commands: &mut Commands) {
    commands.remove_resource::<Picking>();
    commands.queue(|world: &mut World| session::undo(world, 0));
    commands.set_state(Phase::Running);
}

fn record(profile: &Profile, challenge: &Challenge) -> Record {
    challenge
        .key()
        .and_then(|key| profile.records.get(&key).copied())
        .unwrap_or_default()
}

fn receive_board(
    mut commands: Commands,
    mut boards: EventReader<OpenBoard>,
    profile: Res<Profile>,
) {
    for board in boards.read() {
        if let OpenBoard::Play(puzzle) = board {
            open_challenge(&mut commands, Challenge::Given(puzzle.clone()), &profile);
        }
    }
}

/// Another screen shows the fire's future, or what the fog hides.
fn count_look_ahead(
    mut sent: EventReader<SendBoard>,
    phase: Res<State<Phase>>,
    session: Option<ResMut<Session>>,
) {
    let Some(mut session) = session.filter(|_| *phase == Phase::Running) else {
        return sent.clear();
    };
    for SendBoard { to, board } in sent.read() {
        let is_in_play =
            matches!(board, Board::Puzzle(puzzle) if puzzle.trial == session.board.puzzle.trial);
        session.assisted |= is_in_play && *to != Screen::Play;
    }
}

fn start_picked_board(
    mut commands: Commands,
    profile: Res<Profile>,
    session: Option<Res<Session>>,
    mut picking: ResMut<Picking>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    let Some(picked) = activity.poll(&mut picking.task) else {
        return;
    };
    match notice.report(picked) {
        Some(board) => {
            let session = Session::new(picking.challenge.clone(), board, picking.assisted);
            let trail = run::trail_so_far(&profile, &session.challenge);
            commands.insert_resource(session);
            commands.queue(move |world: &mut World| session::start_over(world, &trail));
        }
        // A link that cannot be played should still leave something to play.
        None if session.is_none() && matches!(picking.challenge, Challenge::Given(_)) => {
            return open_challenge(&mut commands, next_challenge(&profile), &profile);
        }
        None => return return_to_board(&mut commands),
    }
    commands.set_state(Phase::Running);
}
