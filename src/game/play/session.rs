//! One board being played.

use bevy::prelude::*;

use super::{Challenge, Moment, PlaySet, rescues::place_people};
use crate::{
    game::{
        Error, Screen,
        driver::{self, Player, PreparedTrial},
        layer::{Layer, NEVER},
        profile::Profile,
    },
    puzzle::{Par, Puzzle},
    search::{Algorithm, Searcher},
    sim::{CurrentTrial, Intent, Position, TickSchedule, TickSet, Trail, VisibleFire},
    strategy::Decision,
    world::{Cell, Direction, Maze, Move, Size, Tick},
};

/// How far the player sees in fog, in cells.
const SIGHT: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Play), resume)
        .add_systems(OnExit(Screen::Play), suspend)
        .add_systems(
            TickSchedule,
            (
                give_up_when_cut_off.in_set(TickSet::Plan),
                lift_fog.in_set(TickSet::Resolve),
            ),
        )
        .add_systems(
            Update,
            count_try
                .in_set(PlaySet::Follow)
                .run_if(resource_exists::<Session>),
        );
}

/// A puzzle with its maze found and its par worked out.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct PreparedPuzzle {
    pub puzzle: Puzzle,
    pub prepared: PreparedTrial,
    /// None where there is nobody to save or no way out. It tells of the fire's future, so it shows only after the end.
    pub par: Option<Par>,
}

impl PreparedPuzzle {
    pub fn prepare(puzzle: Puzzle) -> Result<Self, Error> {
        let prepared = PreparedTrial::prepare(puzzle.trial.clone(), &[])?;
        puzzle.check(&prepared.maze)?;
        Ok(Self::new(puzzle, prepared))
    }

    pub(super) fn new(puzzle: Puzzle, prepared: PreparedTrial) -> Self {
        let has_people = !puzzle.people.is_empty();
        let par = has_people.then(|| puzzle.par(&prepared.maze)).flatten();
        Self {
            puzzle,
            prepared,
            par,
        }
    }
}

/// With the player's [`Trail`], this is the whole state of a game.
#[derive(Resource)]
pub(in crate::game) struct Session {
    pub challenge: Challenge,
    pub board: PreparedPuzzle,
    /// In fog, the tick at which each cell was first seen.
    pub seen: Option<Layer>,
    /// The player has had a hint, or a look at this fire.
    pub assisted: bool,
    pub hints_on: bool,
    /// Whether this board has been counted among the tries at its challenge.
    counted: bool,
    /// The player's trail, while another screen may be using the simulation.
    suspended_trail: Vec<Cell>,
}

impl Session {
    pub fn new(challenge: Challenge, board: PreparedPuzzle, assisted: bool) -> Self {
        let seen = board.puzzle.fog.then(Layer::default);
        Self {
            challenge,
            board,
            seen,
            assisted,
            hints_on: false,
            counted: false,
            suspended_trail: Vec::new(),
        }
    }

    pub fn maze(&self) -> &Maze {
        &self.board.prepared.maze.map().maze
    }

    /// Adds this board to the tries at its challenge, once.
    pub fn count(&mut self, profile: &mut Profile) {
        if let Some(key) = self.challenge.key().filter(|_| !self.counted) {
            let record = profile.records.entry(key).or_default();
            record.tries = record.tries.saturating_add(1);
        }
        self.counted = true;
    }

    fn see_around(&mut self, cell: Cell, tick: Tick) {
        let Some(seen) = &mut self.seen else { return };
        let square = Size::new(2 * SIGHT + 1, 2 * SIGHT + 1).cells();
        let near = square.map(|at| {
            Cell::new(
                (cell.x + at.x).wrapping_sub(SIGHT),
                (cell.y + at.y).wrapping_sub(SIGHT),
            )
        });
        seen.stamp_once(
            near.filter(|other| other.manhattan(cell) < 2 * u64::from(SIGHT)),
            tick,
        );
    }
}

fn player_trail(world: &mut World) -> Vec<Cell> {
    let mut trails = world.query_filtered::<&Trail, With<Player>>();
    trails
        .iter(world)
        .flat_map(|trail| trail.iter().copied())
        .collect()
}

fn suspend(world: &mut World) {
    let trail = player_trail(world);
    if let Some(mut session) = world.get_resource_mut::<Session>() {
        session.suspended_trail = trail;
    }
    place_people(world, &[]);
}

fn resume(world: &mut World) {
    let trail = world
        .get_resource_mut::<Session>()
        .map(|mut session| std::mem::take(&mut session.suspended_trail));
    start_over(world, &trail.unwrap_or_default());
}

/// Takes back the last so many `moves`.
pub(super) fn undo(world: &mut World, moves: usize) {
    let trail = player_trail(world);
    start_over(world, &trail[..trail.len().saturating_sub(moves)]);
}

/// Starts the session's trial, and walks the player along `trail` on the same fire.
pub(super) fn start_over(world: &mut World, trail: &[Cell]) {
    let Some(mut session) = world.get_resource_mut::<Session>() else {
        return driver::clear(world);
    };
    let prepared = session.board.prepared.clone();
    let people = session.board.puzzle.people.clone();
    let maze = &prepared.maze.map().maze;
    if let Some(seen) = &mut session.seen {
        *seen = Layer::filled(maze.size(), NEVER);
    }
    session.see_around(maze.start, 0);

    driver::begin(world, &prepared, &[]);
    place_people(world, &people);
    let mut intents = world.query_filtered::<&mut Intent, With<Player>>();
    for &[from, to] in trail.array_windows() {
        let way = Direction::ALL.into_iter().find(|&way| from.step(way) == to);
        for mut intent in intents.iter_mut(world) {
            intent.0 = Some(Decision::Move(way.map_or(Move::Stay, Move::Go)));
        }
        driver::tick(world);
    }
    // The player has seen these already.
    world.resource_mut::<Events<Moment>>().clear();
}

/// Spares the player a walk with no way out. It looks once after each move.
fn give_up_when_cut_off(
    current: Single<&CurrentTrial>,
    fire: Single<&VisibleFire>,
    mut players: Query<(Ref<Position>, &mut Intent), With<Player>>,
    mut searcher: Local<Searcher>,
) {
    let maze = current.maze();
    for (position, mut intent) in players
        .iter_mut()
        .filter(|(position, _)| position.is_changed())
    {
        if searcher
            .search(
                Algorithm::Greedy,
                &fire.passable(maze),
                **position,
                maze.goal,
            )
            .route
            .is_none()
        {
            intent.0 = Some(Decision::GiveUp);
        }
    }
}

fn lift_fog(
    current: Single<&CurrentTrial>,
    players: Query<&Position, With<Player>>,
    session: Option<ResMut<Session>>,
) {
    if let (Some(mut session), Ok(position)) = (session, players.single()) {
        session.see_around(**position, current.tick());
    }
}

fn count_try(
    trail: Single<&Trail, With<Player>>,
    mut session: ResMut<Session>,
    mut profile: ResMut<Profile>,
) {
    if !session.counted && (trail.len() > 1 || session.assisted) {
        session.count(&mut profile);
    }
}
