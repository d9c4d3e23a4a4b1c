//! The things that the rules speak of: grids, mazes, map files, seeds and the spread of fire.

mod arena;
mod bits;
mod delay;
mod ends;
mod fire;
mod generate;
mod geometry;
mod map;
mod maze;
mod movingai;
mod names;
mod passages;
mod probability;
mod route;
mod scenario;
mod seed;
mod text;

pub(crate) use arena::Arena;
pub use bits::{BitGrid, Page, Terrain};
use delay::DelayLaw;
pub use ends::{BlockedEnd, End, Obstacle};
pub(crate) use fire::{FireFuture, Outbreak, Spread};
pub use generate::{RandomMaze, Recipe};
pub(crate) use geometry::Directions;
pub use geometry::{Cell, Direction, Move, Size, Tick};
pub use map::Map;
pub use maze::{Ground, Maze};
pub(crate) use movingai::water;
pub(crate) use names::unknown_name;
pub(crate) use passages::Passages;
pub use probability::{Probability, ProbabilityList};
pub use route::Route;
pub use scenario::{Query, Scenario};
pub use seed::{Seed, Stream};
pub use text::ParseError;
pub(crate) use text::read_text;
