//! The ceiling: an agent that knows the fire's future.

use super::{Decision, Insight, Observation, Strategy, follower::RouteFollower};
use crate::world::{Cell, Direction, FireFuture, Maze, Route, Tick};

/// Escapes exactly when some sequence of moves could, and otherwise gives up at once.
#[derive(Debug, Default)]
pub(super) struct Oracle {
    follower: RouteFollower,
}

impl Oracle {
    pub fn foresee(&mut self, maze: &Maze, mut future: FireFuture) {
        self.follower.follow(
            escape_route(maze, &mut future, maze.start, 0).unwrap_or_default(),
            maze.size(),
        );
    }
}

impl Strategy for Oracle {
    fn decide(&mut self, _: &Observation) -> Decision {
        self.follower.advance().into()
    }

    fn insight(&mut self, _: &Observation) -> Insight {
        self.follower.insight()
    }
}

/// The quickest escape for an agent that stands on `from` after `tick`.
///
/// Waiting never helps with hindsight, so this is a breadth-first search that may enter a cell
/// only before it burns.
pub(crate) fn escape_route(
    maze: &Maze,
    future: &mut FireFuture,
    from: Cell,
    mut tick: Tick,
) -> Option<Route> {
    let size = maze.size();
    let mut unvisited = maze.floor().clone();
    let mut arrivals = vec![Direction::Up; size.area()];
    let mut layer = vec![from];
    let mut next = Vec::new();
    unvisited.set(from, false);

    while !layer.is_empty() {
        tick += 1;
        let ignitions = future.until(tick);
        // An agent leaves by the goal before the fire moves, so the goal may ignite in that same tick.
        if ignitions[size.index(maze.goal)] < tick {
            break;
        }
        for cell in layer.drain(..) {
            for way in Direction::ALL {
                let beside = cell.step(way);
                if !unvisited.contains(beside) {
                    continue;
                }
                unvisited.set(beside, false);
                arrivals[size.index(beside)] = way;
                if beside == maze.goal {
                    return Some(Route::traced(from, beside, |cell| {
                        arrivals[size.index(cell)]
                    }));
                }
                if ignitions[size.index(beside)] > tick {
                    next.push(beside);
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
    }
    None
}
