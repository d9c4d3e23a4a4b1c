//! An observation as planes of 0 and 1: walls, traps, fire, the agent and the goal.

use std::str::FromStr;

use crate::{
    sim::PreparedMaze,
    strategy::Observation,
    world::{Cell, Ground, Size},
};

const WALL: usize = 0;
const TRAP: usize = 1;
const FIRE: usize = 2;
const AGENT: usize = 3;
const GOAL: usize = 4;
const PLANES: usize = 5;
/// So many planes are kept for the whole board. The others have one cell each.
const KEPT: usize = 3;

/// The side of a square that has the agent in its middle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window(u32);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a window; use an odd whole number from 3 to {max}", max = Window::MAX_SIDE)]
pub(super) struct WindowError(String);

impl Window {
    /// It shows the largest generated maze from any cell.
    const MAX_SIDE: u32 = 2 * PreparedMaze::MAX_DIM - 1;
}

impl FromStr for Window {
    type Err = WindowError;

    fn from_str(text: &str) -> Result<Self, WindowError> {
        match text.parse() {
            Ok(side @ 3..=Self::MAX_SIDE) if side % 2 == 1 => Ok(Self(side)),
            _ => Err(WindowError(text.into())),
        }
    }
}

/// Writes the observations of one trial after another.
#[derive(Debug)]
pub(super) struct Planes {
    window: Option<Window>,
    board: Size,
    kept: Vec<u8>,
    /// How many of the burning cells `kept` has.
    known_fires: usize,
}

impl Planes {
    /// For boards of this size. With no window, it shows the whole board.
    pub fn new(board: Size, window: Option<Window>) -> Self {
        Self {
            window,
            board,
            kept: Vec::new(),
            known_fires: 0,
        }
    }

    /// The planes, rows and columns of an observation.
    pub fn shape(&self) -> [usize; 3] {
        let view = self.view();
        [PLANES, view.height as usize, view.width as usize]
    }

    /// The length of an observation.
    pub fn bytes(&self) -> usize {
        PLANES * self.view().area()
    }

    fn view(&self) -> Size {
        self.window
            .map_or(self.board, |Window(side)| Size::new(side, side))
    }

    /// Starts a trial in a maze with these `grounds`, in reading order.
    pub fn begin(&mut self, grounds: &[Ground]) {
        self.kept.clear();
        self.kept.resize(KEPT * grounds.len(), 0);
        for (plane, kind) in [(WALL, Ground::Wall), (TRAP, Ground::Trap)] {
            let cells = &mut self.kept[plane * grounds.len()..];
            for (cell, &ground) in cells.iter_mut().zip(grounds) {
                *cell = u8::from(ground == kind);
            }
        }
        self.known_fires = 0;
    }

    /// Fills `out`, which has [`Self::bytes`] zeros.
    #[inline]
    pub fn write(&mut self, seen: &Observation, out: &mut [u8]) {
        for &cell in &seen.fire.cells()[self.known_fires..] {
            self.kept[FIRE * self.board.area() + self.board.index(cell)] = 1;
        }
        self.known_fires = seen.fire.cells().len();

        let [agent, goal] = match self.window {
            None => {
                out[..self.kept.len()].copy_from_slice(&self.kept);
                [seen.position, seen.maze.goal]
            }
            Some(window) => {
                self.copy_around(seen.position, window, out);
                [seen.position, seen.maze.goal].map(|cell| nearest_in(window, seen.position, cell))
            }
        };
        let view = self.view();
        out[AGENT * view.area() + view.index(agent)] = 1;
        out[GOAL * view.area() + view.index(goal)] = 1;
    }

    /// What lies off the board shows as wall.
    fn copy_around(&self, middle: Cell, Window(side): Window, out: &mut [u8]) {
        let view = self.view();
        let reach = side / 2;
        let left = middle.x.saturating_sub(reach);
        let top = middle.y.saturating_sub(reach);
        let width = ((middle.x + reach + 1).min(self.board.width) - left) as usize;
        let bottom = (middle.y + reach + 1).min(self.board.height);

        out[WALL * view.area()..][..view.area()].fill(1);
        for y in top..bottom {
            let from = self.board.index(Cell::new(left, y));
            let to = view.index(Cell::new(left + reach - middle.x, y + reach - middle.y));
            for plane in 0..KEPT {
                let row = &self.kept[plane * self.board.area() + from..][..width];
                out[plane * view.area() + to..][..width].copy_from_slice(row);
            }
        }
    }
}

/// The cell of the window around `middle` that is nearest to `cell`, so that a far goal shows on its rim.
fn nearest_in(Window(side): Window, middle: Cell, cell: Cell) -> Cell {
    let place = |middle: u32, at: u32| (at + side / 2).saturating_sub(middle).min(side - 1);
    Cell::new(place(middle.x, cell.x), place(middle.y, cell.y))
}
