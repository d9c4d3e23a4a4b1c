//! Maps in the format of the Moving AI benchmarks.

use super::{drawing, grid::Grid};
use crate::world::{BitGrid, Cell, Maze, ParseError, Passages, text::Line};

pub(super) fn is_header(line: Line) -> bool {
    let keyword = line.text.split_whitespace().next().unwrap_or_default();
    ["type", "height", "width", "map"]
        .iter()
        .any(|known| keyword.eq_ignore_ascii_case(known))
        // A Python list may be called `map`.
        && !line.text.contains('=')
}

pub(super) fn split(text: &str) -> Result<Grid, ParseError> {
    let header = Line::all(text).take_while(|&line| is_header(line));
    let rows = Line::all(text).skip_while(|&line| is_header(line));
    let grid = drawing::split_marks(rows)?;
    check_header(header.clone(), "height", grid.size.height)?;
    check_header(header, "width", grid.size.width)?;
    Ok(grid)
}

/// Water leads only to water.
pub(super) fn water(grid: &Grid) -> BitGrid {
    let places = ["W", "w"].map(|text| grid.find(text));
    if places == [None; 2] {
        return BitGrid::default();
    }
    let mut water = BitGrid::new(grid.size);
    grid.cells()
        .for_each(|(cell, place)| water.set(cell, places.contains(&Some(place))));
    water
}

fn check_header<'a>(
    mut header: impl Iterator<Item = Line<'a>>,
    name: &str,
    found: u32,
) -> Result<(), ParseError> {
    let line = header
        .find(|line| {
            line.text
                .trim_start()
                .to_ascii_lowercase()
                .starts_with(name)
        })
        .ok_or_else(|| Line::FIRST.error(1, format!("the header has no `{name}` line")))?;
    let stated = line.text.trim()[name.len()..].trim_start();
    if stated.parse() == Ok(found) {
        return Ok(());
    }
    let cause = format!("the header gives a {name} of `{stated}`, but the rows make it {found}");
    Err(line.error(line.column_of(stated), cause))
}

/// The format has no start or goal, and its corners are often blocked or sealed off. Take the
/// cells of the largest region that are nearest to them.
pub(super) fn place_ends(maze: &mut Maze) {
    let size = maze.size();
    let passages = Passages::new(maze);
    let mut closed = passages.walls();
    let largest = size
        .cells()
        .map(|cell| passages.region(cell, &mut closed))
        .max_by_key(Vec::len)
        .unwrap_or_default();
    let cells = || largest.iter().map(|&index| size.cell(index as usize));
    let diagonal = |cell: &Cell| (cell.x + cell.y, *cell);
    maze.start = cells().min_by_key(diagonal).unwrap_or(maze.start);
    maze.goal = cells().max_by_key(diagonal).unwrap_or(maze.goal);
}
