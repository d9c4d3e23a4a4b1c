//! How one screen hands a board to another.

use std::sync::Arc;

use anyhow::Result;
use bevy::prelude::*;

use super::{
    Screen,
    activity::Activity,
    driver::{Entries, Prepare, PreparedTrial, check_drawable},
    notice::Notice,
    platform, search,
};
use crate::{
    puzzle::Puzzle,
    sim::{Source, Trial},
    strategy::Entrant,
    task::Task,
    world::{Ground, Map, Probability, Seed},
};

pub(super) fn plugin(app: &mut App) {
    app.add_event::<SendBoard>()
        .add_event::<OpenBoard>()
        .init_resource::<Handover>()
        .add_systems(Update, (convert_boards, go_to_destination).chain());
}

/// What a screen has on show.
#[derive(Clone, Debug)]
pub(super) enum Board {
    /// With one particular fire.
    Puzzle(Puzzle),
    Map(Arc<Map>, Probability),
}

/// Asks for a board to be shown on a screen, in whatever form that screen takes.
#[derive(Event, Clone, Debug)]
pub(super) struct SendBoard {
    pub to: Screen,
    pub board: Board,
}

/// Shows a board on a screen. Each screen listens for its own.
#[derive(Event, Clone, Debug)]
pub(super) enum OpenBoard {
    Play(Puzzle),
    /// With these racers, or else with those of the last race.
    Watch(Trial, Option<Vec<Entrant>>),
    Search(Arc<Map>, Probability),
    Edit(Arc<Map>, Probability),
    Lab(Arc<Map>),
}

#[derive(Resource, Default)]
pub(super) struct Handover {
    /// Each trip of a map to Play or Watch gets a new fire.
    trips: u64,
    /// A generated maze, for a screen that takes maps.
    finding: Option<Task<Result<Entries>>>,
    destination: Option<Screen>,
}

impl Handover {
    pub fn is_busy(&self) -> bool {
        self.destination.is_some()
    }
}

impl Board {
    /// A map gets the fire of `seed`.
    pub fn into_puzzle(self, seed: Seed) -> Puzzle {
        match self {
            Self::Puzzle(puzzle) => puzzle,
            Self::Map(map, q) => Trial::new(Source::Map(map), q, seed).into(),
        }
    }
}

fn open_map(to: Screen, map: Arc<Map>, q: Probability) -> Result<OpenBoard> {
    check_drawable(map.maze.size())?;
    Ok(match to {
        Screen::Search => {
            search::check_size(map.maze.size())?;
            OpenBoard::Search(map, q)
        }
        Screen::Lab => OpenBoard::Lab(map),
        _ => OpenBoard::Edit(map, q),
    })
}

fn with_first_fire(prepared: &PreparedTrial) -> Arc<Map> {
    let mut map = prepared.maze.map().clone();
    map.fires = prepared.maze.outbreak(&prepared.trial).cells;
    // A map file has no symbol for a burning trap.
    for &cell in &map.fires {
        map.maze.set(cell, Ground::Floor);
    }
    Arc::new(map)
}

fn convert_boards(
    mut sent: EventReader<SendBoard>,
    mut handover: ResMut<Handover>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
    mut boards: EventWriter<OpenBoard>,
) {
    if let Some(SendBoard { to, board }) = sent.read().last().cloned() {
        *handover = Handover {
            trips: handover.trips + 1,
            ..default()
        };
        let puzzle = board.into_puzzle(Seed(handover.trips));
        match (to, puzzle.trial.source.clone()) {
            (Screen::Play, _) => _ = boards.write(OpenBoard::Play(puzzle)),
            (Screen::Watch, _) => _ = boards.write(OpenBoard::Watch(puzzle.trial, None)),
            (_, Source::Map(map)) => {
                _ = boards.write_batch(notice.report(open_map(to, map, puzzle.trial.q)))
            }
            (_, Source::Generated(_)) => {
                handover.destination = Some(to);
                handover.finding = Some(platform::start(Prepare {
                    trial: puzzle.trial,
                    racers: Vec::new(),
                }));
            }
        }
    }
    if handover.is_busy()
        && let Some(found) = activity.poll(&mut handover.finding)
        && let Some(to) = handover.destination.take()
    {
        let board = found
            .and_then(|(prepared, _)| open_map(to, with_first_fire(&prepared), prepared.trial.q));
        boards.write_batch(notice.report(board));
    }
}

fn go_to_destination(
    mut boards: EventReader<OpenBoard>,
    current: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    for board in boards.read() {
        let destination = match board {
            OpenBoard::Play(_) => Screen::Play,
            OpenBoard::Watch(..) => Screen::Watch,
            OpenBoard::Search(..) => Screen::Search,
            OpenBoard::Edit(..) => Screen::Edit,
            OpenBoard::Lab(_) => Screen::Lab,
        };
        if *current != destination {
            next.set(destination);
        }
    }
}
