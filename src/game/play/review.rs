//! After the end: when escape was last possible, and how the strategies did on the same fire.

use anyhow::Result;

use super::PreparedPuzzle;
use crate::{
    game::{layer::Layer, platform::Job},
    lab::{Race, Racer},
    sim::Hindsight,
    strategy::{BuiltIn, Entrant, Knowledge},
    task::Control,
    world::{Cell, Tick},
};

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct Review {
    /// The last turn after which some sequence of moves still escaped.
    pub last_chance: Option<Tick>,
    pub ghosts: Vec<Racer>,
    /// The fire until the ghosts, the player and the route to par are all done.
    pub ignitions: Layer,
    pub length: Tick,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct ReviewGame {
    pub board: PreparedPuzzle,
    pub trail: Vec<Cell>,
}

impl Job for ReviewGame {
    type Output = Review;

    fn run(self, control: &Control) -> Result<Review> {
        let Self { board, trail } = &self;
        let prepared = &board.prepared;
        let map = prepared.maze.map();
        let last_chance = Hindsight::new(&prepared.maze, &prepared.trial).last_chance(trail);

        let is_quick = |row: &&BuiltIn| map.maze.size().area() <= row.quick_cells;
        let is_comparable = |row: &&BuiltIn| board.puzzle.fog || row.knows != Knowledge::Neighbours;
        let mut entrants: Vec<_> = BuiltIn::all()
            .filter(is_quick)
            .filter(is_comparable)
            .map(Entrant::from)
            .collect();
        entrants.retain(|entrant| entrant.admit(map).is_ok());

        let places = board
            .par
            .iter()
            .map(|par| par.trail.len())
            .fold(trail.len(), usize::max);
        let least_ticks = places as Tick - 1;
        let race = Race::play(&prepared.trial, &entrants, least_ticks, &control.cancel)?;
        Ok(Review {
            last_chance,
            length: race.length().max(least_ticks),
            ghosts: race.racers,
            ignitions: Layer::new(map.maze.size(), race.ignitions),
        })
    }
}
