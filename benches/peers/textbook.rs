//! The assignment's algorithms as a good programmer would first write them: flat arrays with a
//! border of wall, reused buffers and a fast generator. Each strategy meets a fire of its own,
//! stepped over the whole grid, and Strategy 2 searches afresh every tick.

use firemaze::world::{Cell, Maze};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Wall,
    Fire,
}

const UNSEEN: u32 = u32::MAX;

pub struct Textbook {
    stride: usize,
    start: usize,
    goal: usize,
    maze: Vec<State>,
    grid: Vec<State>,
    next: Vec<State>,
    parents: Vec<u32>,
    queue: Vec<u32>,
    /// The cells still to walk, last first.
    path: Vec<usize>,
    /// Cells connected to the start.
    origins: Vec<u32>,
    rng: Xoshiro256PlusPlus,
}

impl Textbook {
    pub fn new(source: &Maze, seed: u64) -> Self {
        let stride = source.size().width as usize + 2;
        let index = |cell: Cell| (cell.y as usize + 1) * stride + cell.x as usize + 1;
        let mut maze = vec![State::Wall; stride * (source.size().height as usize + 2)];
        source
            .size()
            .cells()
            .filter(|&cell| source.floor().contains(cell))
            .for_each(|cell| maze[index(cell)] = State::Open);
        let start = index(source.start);
        let goal = index(source.goal);
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let grid = maze.clone();
        let next = maze.clone();
        let parents = vec![UNSEEN; maze.len()];
        let mut textbook = Self {
            stride,
            start,
            goal,
            maze,
            grid,
            next,
            parents,
            queue: vec![],
            path: vec![],
            origins: vec![],
            rng,
        };
        textbook.search(start, 0);
        textbook.origins = textbook
            .queue
            .iter()
            .copied()
            .filter(|&cell| ![start, goal].contains(&(cell as usize)))
            .collect();
        textbook
    }

    pub fn draw_origin(&mut self) -> usize {
        self.origins[self.rng.random_range(0..self.origins.len())] as usize
    }

    /// Whether Strategy 2 (or else Strategy 1) escapes a fire that starts at `origin`.
    pub fn escapes(&mut self, origin: usize, q: f64, replan: bool) -> bool {
        let ignition = [0, 1, 2, 3, 4].map(|k| 1.0 - (1.0 - q).powi(k));
        self.grid.copy_from_slice(&self.maze);
        self.grid[origin] = State::Fire;
        let mut position = self.start;
        self.search(position, self.goal);
        while let Some(next) = self
            .path
            .pop()
            .filter(|&next| self.grid[next] == State::Open)
        {
            position = next;
            if position == self.goal {
                return true;
            }
            self.advance_fire(&ignition);
            if self.grid[position] == State::Fire || self.grid[self.goal] == State::Fire {
                return false;
            }
            if replan {
                self.search(position, self.goal);
            }
        }
        false
    }

    fn advance_fire(&mut self, ignition: &[f64; 5]) {
        self.next.copy_from_slice(&self.grid);
        for cell in self.stride..self.grid.len() - self.stride {
            if self.grid[cell] == State::Open {
                let around = [cell - 1, cell + 1, cell - self.stride, cell + self.stride];
                let burning = around
                    .iter()
                    .filter(|&&beside| self.grid[beside] == State::Fire)
                    .count();
                if burning > 0 && self.rng.random::<f64>() < ignition[burning] {
                    self.next[cell] = State::Fire;
                }
            }
        }
        std::mem::swap(&mut self.grid, &mut self.next);
    }

    fn search(&mut self, from: usize, to: usize) {
        self.parents.fill(UNSEEN);
        self.path.clear();
        self.queue.clear();
        self.queue.push(from as u32);
        self.parents[from] = from as u32;
        let mut head = 0;
        while let Some(&cell) = self.queue.get(head) {
            let mut cell = cell as usize;
            if cell == to {
                while cell != from {
                    self.path.push(cell);
                    cell = self.parents[cell] as usize;
                }
                return;
            }
            for beside in [cell + 1, cell + self.stride, cell - 1, cell - self.stride] {
                if self.grid[beside] == State::Open && self.parents[beside] == UNSEEN {
                    self.parents[beside] = cell as u32;
                    self.queue.push(beside as u32);
                }
            }
            head += 1;
        }
    }
}
