//! The Ship: corridors grown from one cell, with half of their dead ends opened into loops.

use super::{Definition, Ends, random::take_at_random};
use crate::world::{
    BitGrid, Cell, Direction, Ground, Maze, RandomMaze, Recipe, Size, Stream, Terrain, seed::pick,
};

pub(super) const LAYOUT: Definition = Definition {
    name: "ship",
    dims: 3..=10_000,
    has_wall_density: false,
    usual_ends: Ends::Random,
    generate,
};

/// A cell's state is its number of open neighbours, plus at most one of these two.
const OPEN: u8 = 8;
const OUTSIDE: u8 = 16;
/// Blocked, with one open neighbour.
const CANDIDATE: u8 = 1;
const DEAD_END: u8 = OPEN + 1;

fn generate(recipe: Recipe, mut stream: Stream) -> RandomMaze {
    let size = recipe.size();
    let mut ship = Ship::blocked(size);
    ship.grow_corridors(&mut stream);
    ship.open_dead_ends(&mut stream);
    let mut maze = ship.to_maze();
    [maze.start, maze.goal] = match recipe.ends {
        Ends::Random => draw_ends(&maze, &mut stream),
        Ends::Corners => {
            let corners = [Cell::new(0, 0), size.far_corner()];
            connect(&mut maze, corners[0], [Direction::Right, Direction::Down]);
            connect(&mut maze, corners[1], [Direction::Left, Direction::Up]);
            corners
        }
    };
    RandomMaze::whole(with_traps(maze, recipe, &mut stream))
}

/// The cells in reading order, inside a ring of [`OUTSIDE`] ones that spares neighbours a test.
struct Ship {
    size: Size,
    padded: Size,
    states: Vec<u8>,
}

impl Ship {
    fn blocked(size: Size) -> Self {
        let padded = Size::new(size.width + 2, size.height + 2);
        let mut states = vec![OUTSIDE; padded.area()];
        let rows = states.chunks_mut(padded.width as usize).skip(1);
        for row in rows.take(size.height as usize) {
            row[1..=size.width as usize].fill(0);
        }
        Self {
            size,
            padded,
            states,
        }
    }

    fn index(&self, cell: Cell) -> u32 {
        self.padded.index(Cell::new(cell.x + 1, cell.y + 1)) as u32
    }

    fn state(&self, index: u32) -> u8 {
        self.states[index as usize]
    }

    fn neighbours(&self, index: u32) -> [u32; 4] {
        Direction::ALL.map(|way| self.padded.step(index, way))
    }

    fn open(&mut self, index: u32) {
        self.states[index as usize] += OPEN;
        for neighbour in self.neighbours(index) {
            self.states[neighbour as usize] += 1;
        }
    }

    /// Takes from `list` one of the cells that are still in `state`, uniformly.
    ///
    /// Those that have left it are dropped when they are drawn, so each costs one draw in all.
    fn draw(&self, list: &mut Vec<u32>, state: u8, stream: &mut Stream) -> Option<u32> {
        while !list.is_empty() {
            let index = list.swap_remove(pick(stream, list.len()));
            if self.state(index) == state {
                return Some(index);
            }
        }
        None
    }

    fn grow_corridors(&mut self, stream: &mut Stream) {
        let mut off_rim = |side: u32| {
            let drawn = 1 + pick(stream, side.saturating_sub(2) as usize) as u32;
            drawn.min(side - 1)
        };
        let first = Cell::new(off_rim(self.size.width), off_rim(self.size.height));
        let mut next = Some(self.index(first));
        let mut candidates = Vec::new();
        while let Some(index) = next {
            self.open(index);
            let neighbours = self.neighbours(index).into_iter();
            candidates.extend(neighbours.filter(|&cell| self.state(cell) == CANDIDATE));
            next = self.draw(&mut candidates, CANDIDATE, stream);
        }
    }

    /// A blocked cell beside a dead end has a second open neighbour, so opening it makes no new dead end.
    fn open_dead_ends(&mut self, stream: &mut Stream) {
        let indices = 0..self.states.len() as u32;
        let mut dead_ends: Vec<_> = indices
            .filter(|&index| self.state(index) == DEAD_END)
            .collect();
        let mut left = dead_ends.len();
        let wanted = left / 2;
        while left > wanted
            && let Some(dead_end) = self.draw(&mut dead_ends, DEAD_END, stream)
        {
            let neighbours = self.neighbours(dead_end);
            let mut blocked = neighbours
                .into_iter()
                .filter(|&cell| self.state(cell) < OPEN);
            let place = pick(stream, blocked.clone().count());
            if let Some(wall) = blocked.nth(place) {
                let beside = self.neighbours(wall).into_iter();
                left -= beside.filter(|&cell| self.state(cell) == DEAD_END).count();
                self.open(wall);
            }
        }
    }

    fn to_maze(&self) -> Maze {
        let mut maze = Maze::filled(self.size, Ground::Wall);
        self.size.cells().for_each(|cell| {
            let is_open = self.state(self.index(cell)) & OPEN != 0;
            maze.floor.set(cell, is_open);
        });
        maze
    }
}

/// Two different open cells, drawn uniformly.
fn draw_ends(maze: &Maze, stream: &mut Stream) -> [Cell; 2] {
    let size = maze.size();
    let mut open_cells = std::iter::repeat_with(|| size.cell(pick(stream, size.area())))
        .take_while(|_| size.area() > 1)
        .filter(|&cell| maze.floor.contains(cell));
    let start = open_cells.next().unwrap_or_default();
    [
        start,
        open_cells.find(|&cell| cell != start).unwrap_or(start),
    ]
}

/// Opens `corner`, and a staircase inward from it until that touches the corridors.
fn connect(maze: &mut Maze, corner: Cell, inward: [Direction; 2]) {
    let mut cell = corner;
    for way in inward.into_iter().cycle() {
        let is_connected = inward
            .iter()
            .any(|&way| maze.floor.contains(cell.step(way)));
        maze.set(cell, Ground::Floor);
        cell = cell.step(way);
        if is_connected || !maze.size().contains(cell) {
            return;
        }
    }
}

fn with_traps(mut maze: Maze, recipe: Recipe, stream: &mut Stream) -> Maze {
    let size = maze.size();
    let (floor, traps) = BitGrid::corners(size)
        .map(|corner| {
            let mut floor = maze.floor.page(corner);
            let traps = take_at_random(&mut floor, recipe.traps, stream);
            (floor, traps)
        })
        .unzip();
    maze.floor = BitGrid::from_pages(size, floor);
    maze.traps = BitGrid::from_pages(size, traps);
    for end in [maze.start, maze.goal] {
        maze.set(end, Ground::Floor);
    }
    maze
}
