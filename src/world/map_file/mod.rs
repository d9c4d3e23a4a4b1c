//! Map files as people have them.
//!
//! A file is split into a grid of symbols, a table or a legend gives each symbol a role, and the
//! roles make a map. A file with two plausible readings is refused, and the error shows how to choose.

mod array;
mod dialect;
mod drawing;
mod grid;
mod legend;
mod lists;
mod moving_ai;
mod picture;
mod reading;
mod split;
mod table;

use std::path::Path;

use grid::{Grid, Position};
use itertools::Itertools;
pub use legend::{Legend, LegendError};
use reading::Reading;

use super::{
    BitGrid, Cell, End, LoadError, Map, ParseError,
    text::{Line, decode, read_bytes},
};

const NOT_TEXT: &str =
    "it is not text, a PNG or a NumPy array. Save it as one of those, for example as CSV";

/// A map, and what else its file says.
#[derive(Clone, Debug)]
pub struct MapFile {
    /// An end that the file does not mark may be blocked; see [`Self::end`].
    pub map: Map,
    /// The water of a Moving AI map, which `map` takes for wall.
    pub water: BitGrid,
    /// Whether it is written as firemaze writes maps, so that saving over it loses nothing.
    pub is_own_format: bool,
    /// The symbols that were read as walls, as a legend spells them.
    wall_symbols: Vec<String>,
    /// Sentences on how cells were merged or cropped, and on which symbol has another usual meaning.
    notes: Vec<String>,
}

impl MapFile {
    /// Reads a text map, a matrix, a drawing, a Moving AI map, a NumPy array or a PNG.
    pub fn load(path: &Path, legend: Option<&Legend>) -> Result<Self, LoadError> {
        Self::of_bytes(path, &read_bytes(path)?, legend)
    }

    /// As [`Self::load`], from what the file at `path` holds.
    pub(crate) fn of_bytes(
        path: &Path,
        bytes: &[u8],
        legend: Option<&Legend>,
    ) -> Result<Self, LoadError> {
        let none = Legend::default();
        let from_binary = |grid: Result<Grid, ParseError>| {
            let file = Self::from_grid(&grid?, legend.unwrap_or(&none))?;
            Ok(Self {
                is_own_format: false,
                ..file
            })
        };
        let file = if bytes.starts_with(picture::SIGNATURE) {
            from_binary(
                picture::split(bytes, legend.unwrap_or(&none)).map_err(|source| {
                    LoadError::Picture {
                        path: path.into(),
                        source,
                    }
                })?,
            )
        } else if bytes.starts_with(array::SIGNATURE) {
            from_binary(array::split(bytes).map_err(|source| LoadError::Array {
                path: path.into(),
                source,
            })?)
        } else {
            Self::parse(&decode(bytes), legend)
        };
        file.map_err(|source| LoadError::Map {
            path: path.into(),
            source,
        })
    }

    /// As [`Self::load`], from text.
    pub fn parse(text: &str, legend: Option<&Legend>) -> Result<Self, ParseError> {
        let none = Legend::default();
        let legend = legend.unwrap_or(&none);
        if text.contains('\0') {
            return Err(Position::FIRST.error(NOT_TEXT));
        }
        if Line::all(text).next().is_some_and(moving_ai::is_header) {
            return Self::from_moving_ai(&moving_ai::split(text)?, legend);
        }
        let mut file = Self::from_grid(&split::split(text, legend)?, legend)?;
        file.is_own_format &= !text.contains([',', ';', '[']);
        Ok(file)
    }

    /// Moves the start to `from` and the goal to `to`, where they are given. A replaced end becomes floor.
    ///
    /// # Errors
    /// If a given cell is outside the map or cannot be stood on, or if both ends would be one cell.
    pub fn set_ends(&mut self, from: Option<Cell>, to: Option<Cell>) -> Result<(), LoadError> {
        let maze = &self.map.maze;
        let (size, start, goal) = (
            maze.size(),
            from.unwrap_or(maze.start),
            to.unwrap_or(maze.goal),
        );
        for (option, cell) in [("--from", from), ("--to", to)] {
            let Some(cell) = cell else { continue };
            let cause = match self.map.obstacle(cell) {
                _ if !size.contains(cell) => {
                    format!("is outside the {size} map; columns and rows count from 0")
                }
                Some(obstacle) => self.append_notes(format!("is {obstacle}.")),
                None if start == goal => "is both the start and the goal".into(),
                None => continue,
            };
            return Err(LoadError::InvalidEnd {
                option,
                cell,
                cause,
            });
        }
        self.map.maze.start = start;
        self.map.maze.goal = goal;
        Ok(())
    }

    /// The cell of `end`, if it can be stood on.
    pub fn end(&self, end: End) -> Result<Cell, LoadError> {
        self.map.end(end).map_err(|blocked| LoadError::BlockedEnd {
            blocked,
            advice: self.append_notes(
                "Give --from and --to, or mark the start `S` and the goal `G`.".into(),
            ),
        })
    }

    /// The map, if both of its ends can be stood on.
    pub fn into_playable(self) -> Result<Map, LoadError> {
        self.end(End::Start)?;
        self.end(End::Goal)?;
        Ok(self.map)
    }

    /// Says how the file at `path` was read: its size, wall symbols, share of walls, start and goal.
    pub fn describe(&self, path: &Path) -> String {
        let maze = &self.map.maze;
        self.describe_with_ends(path, &format!("start {}, goal {}", maze.start, maze.goal))
    }

    /// As [`Self::describe`], with `ends` in place of the map's own.
    pub(crate) fn describe_with_ends(&self, path: &Path, ends: &str) -> String {
        let size = self.map.maze.size();
        let wall_count = size.area() - self.map.maze.open_cells();
        let walls = match wall_count {
            0 => "no walls".into(),
            _ => format!(
                "wall {} ({:.1} % of cells)",
                self.wall_symbols
                    .iter()
                    .map(|symbol| format!("`{symbol}`"))
                    .format(" "),
                100.0 * wall_count as f64 / size.area() as f64
            ),
        };
        self.append_notes(format!(
            "Read {} as {size}: {walls}, {ends}.",
            path.display()
        ))
    }

    fn append_notes(&self, sentence: String) -> String {
        [&sentence].into_iter().chain(&self.notes).join(" ")
    }

    fn from_moving_ai(grid: &Grid, legend: &Legend) -> Result<Self, ParseError> {
        let reading = Reading::new(grid, dialect::moving_ai_roles(grid, legend)?, legend)?;
        let (mut map, [start, goal]) = reading.build_map();
        moving_ai::place_ends(&mut map.maze);
        map.maze.start = start.unwrap_or(map.maze.start);
        map.maze.goal = goal.unwrap_or(map.maze.goal);
        let mut water = moving_ai::water(grid);
        if legend.role("W").is_some() {
            water = BitGrid::default();
        }
        Ok(Self {
            water,
            is_own_format: false,
            wall_symbols: reading.list_wall_symbols(),
            ..map.into()
        })
    }

    fn from_grid(grid: &Grid, legend: &Legend) -> Result<Self, ParseError> {
        let reading = Reading::new(grid, dialect::usual_roles(grid, legend)?, legend)?;
        let (mut map, [start, goal]) = reading.build_map();
        let corners = [map.maze.start, map.maze.goal];
        [map.maze.start, map.maze.goal] = match (start, goal) {
            (None, None) => map.border_gaps().unwrap_or(corners),
            _ => [start.unwrap_or(corners[0]), goal.unwrap_or(corners[1])],
        };
        reading.check_unambiguous(&map)?;
        if map.maze.start == map.maze.goal {
            let cause = "the start and the goal are the same cell; mark them `S` and `G`";
            return Err(Position::FIRST.error(cause));
        }
        Ok(Self {
            is_own_format: reading.is_own_format(),
            wall_symbols: reading.list_wall_symbols(),
            notes: grid
                .notes
                .iter()
                .cloned()
                .chain(reading.describe_alternative(&map.maze))
                .collect(),
            ..map.into()
        })
    }
}

impl From<Map> for MapFile {
    fn from(map: Map) -> Self {
        Self {
            map,
            water: BitGrid::default(),
            is_own_format: true,
            wall_symbols: vec!["#".into()],
            notes: Vec::new(),
        }
    }
}
