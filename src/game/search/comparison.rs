//! What the five searches did on one maze.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    game::{
        layer::{Layer, NEVER},
        platform::Job,
    },
    search::{Algorithm, Found, Searcher, Trace},
    sim::PreparedMaze,
    task::Control,
    world::{Cell, Direction, Ground, Map, Maze, Recipe, Seed},
};

/// Runs the five searches on a maze.
#[derive(Serialize, Deserialize)]
pub(in crate::game) enum Compare {
    Drawn(Map),
    Random {
        recipe: Recipe,
        seed: Seed,
        solvable_only: bool,
    },
}

impl Job for Compare {
    type Output = Comparison;

    fn run(self, _: &Control) -> Result<Comparison> {
        let map = match self {
            Self::Drawn(map) => map,
            Self::Random {
                recipe,
                seed,
                solvable_only: true,
            } => {
                let (maze, _) =
                    PreparedMaze::first_solvable(recipe, seed, 0, &mut Searcher::default())?;
                maze.build().into()
            }
            Self::Random { recipe, seed, .. } => recipe.maze(seed).build().into(),
        };
        Ok(Comparison::new(Arc::new(map)))
    }
}

/// As its map, since searching again is quicker than reading five traces.
impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.map.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Comparison {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Map::deserialize(deserializer).map(|map| Self::new(Arc::new(map)))
    }
}

pub(in crate::game) struct Comparison {
    pub map: Arc<Map>,
    pub ground: Layer,
    pub searches: Vec<SearchTrace>,
}

impl Comparison {
    pub(super) fn new(map: Arc<Map>) -> Self {
        // Fire stops a search as a wall does.
        let mut maze = map.maze.clone();
        map.fires
            .iter()
            .for_each(|&cell| maze.set(cell, Ground::Wall));
        let searches = Algorithm::ALL
            .iter()
            .map(|&algorithm| SearchTrace::new(algorithm, &maze))
            .collect();
        Self {
            ground: Layer::ground(&maze),
            searches,
            map,
        }
    }

    pub fn steps(&self) -> u32 {
        self.searches
            .iter()
            .map(|search| search.found.explored as u32)
            .max()
            .unwrap_or(0)
    }
}

/// What one real search did. Step `n` is the moment after it explored its `n`-th cell.
pub(in crate::game) struct SearchTrace {
    pub algorithm: Algorithm,
    pub found: Found,
    pub trace: Trace,
    pub explored: Layer,
    pub discovered: Layer,
    /// The size of the fringe at each step.
    fringe: Vec<u32>,
}

impl SearchTrace {
    fn new(algorithm: Algorithm, maze: &Maze) -> Self {
        let mut trace = Trace::default();
        let found =
            Searcher::default().observe(algorithm, maze.floor(), maze.start, maze.goal, &mut trace);
        let mut explored = Layer::filled(maze.size(), NEVER);
        let mut discovered = Layer::filled(maze.size(), NEVER);
        let mut fringe =
            vec![discovered.stamp_once(trace.0.first().map(|&(cell, _)| cell), 0) as u32];
        for (step, &(cell, _)) in (1..).zip(&trace.0) {
            explored.stamp_once([cell], step);
            let beside = Direction::ALL
                .map(|way| cell.step(way))
                .into_iter()
                .filter(|&next| cell != maze.goal && maze.floor().contains(next));
            fringe.push(fringe[step as usize - 1] + discovered.stamp_once(beside, step) as u32 - 1);
        }
        Self {
            algorithm,
            found,
            trace,
            explored,
            discovered,
            fringe,
        }
    }

    pub fn fringe_at(&self, step: u32) -> u32 {
        self.fringe[(step as usize).min(self.fringe.len() - 1)]
    }

    /// The moves from the start that this search has for `cell` at `step`, if it has come across it.
    pub fn moves_to(&self, cell: Cell, step: u32) -> Option<u32> {
        let explored = |cell| {
            Some(self.explored.get(cell))
                .filter(|&when| when <= step)
                .map(|when| (when, self.trace.0[when as usize - 1].1))
        };
        if self.discovered.get(cell) > step {
            return None;
        }
        let ways_in = Direction::ALL
            .into_iter()
            .filter_map(|way| explored(cell.step(way)));
        let parent = match self.algorithm {
            Algorithm::Dfs => ways_in.max(),
            Algorithm::Greedy => ways_in.min(),
            _ => ways_in.min_by_key(|&(_, moves)| moves),
        };
        Some(explored(cell).map_or(parent.map_or(0, |(_, moves)| moves + 1), |(_, moves)| moves))
    }
}
