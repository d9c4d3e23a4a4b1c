//! Who can be saved from a fire that is known in advance.
//!
//! A breadth-first search over pairs of a cell and the group that has been picked up. Fire only
//! grows, so whatever works after a late arrival also works after an earlier one. Hence only the
//! first arrival at each pair matters, waiting never helps, and the answer is exact.

use super::{
    Par,
    group::{Group, Groups},
};
use crate::{
    sim::{PreparedMaze, Trial},
    world::{Cell, Direction, FireFuture, Ground, MazeTables, Tick},
};

pub(super) struct RescueSearch<'a> {
    tables: &'a MazeTables,
    step_cap: Tick,
    everyone: Group,
    /// Who waits on each cell, in reading order.
    waiting: Vec<Group>,
    /// The groups with which each cell has been reached.
    reached: Vec<Groups>,
    /// In order of time.
    arrivals: Vec<Arrival>,
    /// The first arrival on the exit with each group, in order of time.
    escapes: Vec<Arrival>,
    /// Arrivals in all runs so far. It stands in for time, which would differ between machines.
    pub work: u64,
}

#[derive(Clone, Copy)]
struct Arrival {
    index: u32,
    group: Group,
    /// The place in `arrivals` of the one before.
    previous: u32,
}

impl<'a> RescueSearch<'a> {
    pub fn new(prepared: &'a PreparedMaze, trial: &Trial, people: &[Cell]) -> Self {
        let size = prepared.map().maze.size();
        let mut waiting = vec![Group::default(); size.area()];
        let mut everyone = Group::default();
        for (person, &cell) in people.iter().enumerate() {
            waiting[size.index(cell)] = Group::of(person);
            everyone = everyone.joined(Group::of(person));
        }
        Self {
            tables: &prepared.tables,
            step_cap: trial.step_cap(size),
            everyone,
            waiting,
            reached: vec![Groups::default(); size.area()],
            arrivals: Vec::new(),
            escapes: Vec::new(),
            work: 0,
        }
    }

    /// The groups that can be led out of `fire` by a player who wastes `spare` moves on the way.
    ///
    /// Once everyone is out it stops, and may leave out smaller groups.
    pub fn run(&mut self, fire: &mut FireFuture, spare: Tick) -> Groups {
        let maze = &self.tables.map.maze;
        let start = maze.size().index(maze.start);
        let nobody = Group::default();
        self.reached.fill(Groups::default());
        self.reached[start].insert(nobody);
        self.escapes.clear();
        self.arrivals.clear();
        self.arrivals.push(Arrival {
            index: start as u32,
            group: nobody,
            previous: 0,
        });

        let goal = maze.size().index(maze.goal);
        let mut layer = 0..1;
        // Moves are never more costly to waste than at the start.
        for tick in spare + 1..=self.step_cap {
            let ignitions = fire.until(tick);
            // A player leaves by the exit before the fire moves, so it may ignite in that same tick.
            let is_closed = ignitions[goal] < tick;
            if is_closed || layer.is_empty() || self.reached[goal].contains(self.everyone) {
                break;
            }
            for place in layer.clone() {
                self.step_from(place, tick, ignitions);
            }
            layer = layer.end..self.arrivals.len();
        }
        self.work += self.arrivals.len() as u64;
        self.reached[goal]
    }

    fn step_from(&mut self, place: usize, tick: Tick, ignitions: &[Tick]) {
        let MazeTables { map, passages, .. } = self.tables;
        let size = map.maze.size();
        let goal = size.index(map.maze.goal);
        let from = self.arrivals[place];
        let exits = passages.exits[from.index as usize];
        for way in Direction::ALL
            .into_iter()
            .filter(|&way| exits.contains(way))
        {
            let index = size.step(from.index, way) as usize;
            let group = from.group.joined(self.waiting[index]);
            if !self.reached[index].insert(group) {
                continue;
            }
            let arrival = Arrival {
                index: index as u32,
                group,
                previous: place as u32,
            };
            if index == goal {
                self.escapes.push(arrival);
            } else if ignitions[index] > tick && passages.grounds[index] == Ground::Floor {
                self.arrivals.push(arrival);
            }
        }
    }

    /// The best escape of the latest run.
    pub fn par(&self) -> Option<Par> {
        // Of equals this takes the last, so they go from the slowest to the quickest.
        let best = (self.escapes.iter().rev()).max_by_key(|escape| escape.group.len())?;
        Some(Par {
            saved: best.group.len(),
            trail: self.trail(best),
        })
    }

    /// The moves of the latest run's quickest escape.
    pub fn fewest_moves(&self) -> Option<usize> {
        Some(self.trail(self.escapes.first()?).len() - 1)
    }

    fn trail(&self, escape: &Arrival) -> Vec<Cell> {
        let size = self.tables.map.maze.size();
        let mut trail = vec![size.cell(escape.index as usize)];
        let mut place = escape.previous as usize;
        while place > 0 {
            trail.push(size.cell(self.arrivals[place].index as usize));
            place = self.arrivals[place].previous as usize;
        }
        trail.push(self.tables.map.maze.start);
        trail.reverse();
        trail
    }
}
