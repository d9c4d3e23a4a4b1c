//! The open cells around the goal, as a compact graph.

use std::time::Duration;

use super::{Clock, Stopped};
use crate::world::{Cell, Direction, Ground, Maze};

/// The node that stands for every wall.
pub(super) const WALL: u32 = 0;
pub(super) const GOAL: u32 = 1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub cell: Cell,
    /// Moves to the goal if there were no fire and no traps.
    pub distance: u32,
    pub is_floor: bool,
}

/// Nodes are numbered outward from the goal, which keeps neighbours close in memory.
#[derive(Debug, Default)]
pub(super) struct Network {
    maze: Option<Maze>,
    numbers: Vec<u32>,
    /// What building it has taken.
    time: Duration,
    pub nodes: Vec<Node>,
    /// The neighbours of each node, by direction.
    pub links: Vec<[u32; 4]>,
}

impl Network {
    /// Builds the graph unless it is there already, and returns the time that earlier calls gave to it.
    /// If time runs out, the next call carries on.
    pub fn cover(&mut self, maze: &Maze, clock: &mut Clock) -> Result<Duration, Stopped> {
        let is_new = self.maze.as_ref() != Some(maze);
        let earlier = if is_new { Duration::ZERO } else { self.time };
        if is_new || self.links.len() < self.nodes.len() {
            let started = quanta::Instant::now();
            let built = self.build(maze, is_new, clock);
            self.time = earlier + started.elapsed();
            built?;
        }
        Ok(earlier)
    }

    fn build(&mut self, maze: &Maze, is_new: bool, clock: &mut Clock) -> Result<(), Stopped> {
        let size = maze.size();
        if is_new {
            self.maze = Some(maze.clone());
            self.numbers = vec![WALL; size.area()];
            self.numbers[size.index(maze.goal)] = GOAL;
            self.nodes = vec![
                Node::default(),
                Node {
                    cell: maze.goal,
                    distance: 0,
                    is_floor: true,
                },
            ];
            self.links = vec![[WALL; 4]];
        }
        while let Some(&Node { cell, distance, .. }) = self.nodes.get(self.links.len()) {
            clock.check()?;
            self.links.push(Direction::ALL.map(|way| {
                let cell = cell.step(way);
                let ground = maze.ground(cell);
                if ground == Ground::Wall {
                    return WALL;
                }
                let number = &mut self.numbers[size.index(cell)];
                if *number == WALL {
                    *number = self.nodes.len() as u32;
                    self.nodes.push(Node {
                        cell,
                        distance: distance + 1,
                        is_floor: ground == Ground::Floor,
                    });
                }
                *number
            }));
        }
        Ok(())
    }

    /// The moves from the farthest node to the goal.
    pub fn depth(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.distance as usize)
    }

    /// The first nodes: those at most so many `moves` from the goal.
    pub fn within(&self, moves: usize) -> &[Node] {
        let count = (self.nodes).partition_point(|node| node.distance as usize <= moves);
        &self.nodes[..count]
    }

    /// The node of `cell`, or [`WALL`] if it has none.
    pub fn node(&self, cell: Cell) -> u32 {
        let size = self.maze.as_ref().map(Maze::size).unwrap_or_default();
        if size.contains(cell) {
            self.numbers[size.index(cell)]
        } else {
            WALL
        }
    }
}
