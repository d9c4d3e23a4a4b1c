//! A maze with its first fires, and its text form.

use std::{fmt, path::Path, str::FromStr};

use super::{BitGrid, Cell, LoadError, MapFile, Maze, ParseError};

/// A maze and the cells that burn at first. With none, each trial draws its own.
///
/// ```
/// use firemaze::world::{Cell, Map};
///
/// let map: Map = "S.#\n.F.\n^.G".parse()?;
/// assert_eq!(map.fires, [Cell::new(1, 1)]);
/// # Ok::<(), firemaze::world::ParseError>(())
/// ```
#[derive(
    Clone, Debug, PartialEq, Eq, serde_with::SerializeDisplay, serde_with::DeserializeFromStr,
)]
pub struct Map {
    /// The walls, traps, start and goal.
    pub maze: Maze,
    /// The burning cells, in reading order.
    pub fires: Vec<Cell>,
}

impl Map {
    /// The longest side that a map file may have.
    pub const MAX_SIDE: usize = 65_536;

    /// Reads a map file of any kind that needs no legend. [`MapFile`] has more to offer.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        MapFile::load(path, None).map(|file| file.map)
    }

    /// The burning cells as a set.
    pub fn burning(&self) -> BitGrid {
        let mut burning = BitGrid::new(self.maze.size());
        self.fires.iter().for_each(|&cell| burning.set(cell, true));
        burning
    }

    /// The rows of the text form, without line ends.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let maze = &self.maze;
        // An end that is only a corner by default may be a wall, a trap or alight, and stays so.
        let ends = [(maze.start, b'S'), (maze.goal, b'G')]
            .into_iter()
            .filter(|&(end, _)| maze.floor().contains(end));
        let mut marks: Vec<_> = ends
            .chain(self.fires.iter().map(|&fire| (fire, b'F')))
            .collect();
        marks.sort_by_key(|(cell, _)| cell.y);
        let mut marks = marks.into_iter().peekable();
        (0..maze.size().height).map(move |y| {
            let mut row = vec![0; maze.size().width as usize];
            maze.write_row(y, &mut row, *b".#^");
            while let Some((cell, mark)) = marks.next_if(|(cell, _)| cell.y == y) {
                row[cell.x as usize] = mark;
            }
            String::from_utf8(row).expect("the marks are ASCII")
        })
    }
}

impl From<Maze> for Map {
    fn from(maze: Maze) -> Self {
        Self {
            maze,
            fires: Vec::new(),
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{row}"))
    }
}

impl FromStr for Map {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        MapFile::parse(text, None).map(|file| file.map)
    }
}
