//! A map being edited, with its history.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    game::{driver::check_drawable, layer::Layer, platform},
    search::{Algorithm, Searcher},
    world::{Cell, Ground, Map, MapFile, Maze, Route, Size},
};

const MAX_UNDO: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(in crate::game) enum Tool {
    Wall,
    Trap,
    Fire,
    Erase,
    Start,
    Goal,
}

pub(in crate::game) struct Document {
    map: Map,
    /// The map as it was opened or last saved. A recovered map has neither.
    saved: Option<Map>,
    /// Where saving writes without asking.
    pub path: Option<PathBuf>,
    undone: Vec<Map>,
    history: Vec<Map>,
    /// The tool of the stroke under way, where it has got to, and the map before it.
    stroke: Option<(Tool, Cell, Map)>,
    pub ground: Layer,
    pub fires: Layer,
    /// A shortest way out, around the fire as drawn.
    pub route: Option<Route>,
}

impl Document {
    pub fn new(map: Map) -> Self {
        let mut document = Self {
            saved: Some(map.clone()),
            map,
            path: None,
            undone: Vec::new(),
            history: Vec::new(),
            stroke: None,
            ground: Layer::default(),
            fires: Layer::default(),
            route: None,
        };
        document.refresh();
        document
    }

    /// Refuses a map that is too large to show.
    pub fn drawable(map: Map) -> Result<Self> {
        check_drawable(map.maze.size())?;
        Ok(Self::new(map))
    }

    pub fn unsaved(map: Map) -> Self {
        Self {
            saved: None,
            ..Self::new(map)
        }
    }

    pub fn blank(size: Size) -> Self {
        Self::new(Maze::filled(size, Ground::Floor).into())
    }

    pub fn open(path: &Path) -> Result<Self> {
        let MapFile {
            map, is_own_format, ..
        } = platform::open_map(path)?;
        // Saving writes a text map, which must not replace a file of another kind unasked.
        let is_text = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
        Ok(Self {
            path: (is_text && is_own_format).then(|| path.into()),
            ..Self::drawable(map)?
        })
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        platform::save_file(path, self.map.to_string().as_bytes())?;
        self.saved = Some(self.map.clone());
        self.path = Some(path.into());
        Ok(())
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.map)
    }

    /// Lets the map's changes be lost.
    pub fn give_up_changes(&mut self) {
        self.saved = Some(self.map.clone());
    }

    /// A number that is new after every change.
    pub fn revision(&self) -> u64 {
        self.ground.stamp()
    }

    pub fn is_painting(&self) -> bool {
        self.stroke.is_some()
    }

    /// Begins a stroke. On the start or the goal, any tool drags that instead.
    pub fn press(&mut self, tool: Tool, cell: Cell) {
        self.release();
        let tool = match cell {
            _ if cell == self.map.maze.start => Tool::Start,
            _ if cell == self.map.maze.goal => Tool::Goal,
            _ => tool,
        };
        self.stroke = Some((tool, cell, self.map.clone()));
        self.paint(tool, cell);
        self.refresh();
    }

    /// Carries the stroke to `cell`, leaving no gaps however fast the pointer moves.
    pub fn drag(&mut self, cell: Cell) {
        let Some((tool, at, _)) = self.stroke.as_mut().filter(|(_, at, _)| *at != cell) else {
            return;
        };
        let tool = *tool;
        let from = std::mem::replace(at, cell);
        let steps = if matches!(tool, Tool::Start | Tool::Goal) {
            1
        } else {
            from.x.abs_diff(cell.x).max(from.y.abs_diff(cell.y))
        };
        for step in 1..=steps {
            let between = |a: u32, b: u32| (a * (steps - step) + b * step + steps / 2) / steps;
            self.paint(
                tool,
                Cell::new(between(from.x, cell.x), between(from.y, cell.y)),
            );
        }
        self.refresh();
    }

    pub fn release(&mut self) {
        if let Some((.., before)) = self
            .stroke
            .take()
            .filter(|(.., before)| *before != self.map)
        {
            self.history
                .drain(..self.history.len().saturating_sub(MAX_UNDO - 1));
            self.history.push(before);
            self.undone.clear();
        }
    }

    /// Takes back the stroke under way.
    pub fn abandon_stroke(&mut self) {
        if let Some((.., before)) = self.stroke.take() {
            self.map = before;
            self.refresh();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.release();
        self.undone.extend(
            self.history
                .pop()
                .map(|earlier| std::mem::replace(&mut self.map, earlier)),
        );
        self.refresh();
    }

    pub fn redo(&mut self) {
        self.release();
        self.history.extend(
            self.undone
                .pop()
                .map(|later| std::mem::replace(&mut self.map, later)),
        );
        self.refresh();
    }

    fn paint(&mut self, tool: Tool, cell: Cell) {
        let Map { maze, fires } = &mut self.map;
        let fire = fires.binary_search_by_key(&(cell.y, cell.x), |fire| (fire.y, fire.x));
        let clear = maze.ground(cell) == Ground::Floor && fire.is_err();
        let ground = match tool {
            _ if cell == maze.start || cell == maze.goal => return,
            Tool::Start => return maze.start = if clear { cell } else { maze.start },
            Tool::Goal => return maze.goal = if clear { cell } else { maze.goal },
            Tool::Wall => Ground::Wall,
            Tool::Trap => Ground::Trap,
            Tool::Fire | Tool::Erase => Ground::Floor,
        };
        maze.set(cell, ground);
        match (fire, tool == Tool::Fire) {
            (Err(place), true) => fires.insert(place, cell),
            (Ok(place), false) => _ = fires.remove(place),
            _ => {}
        }
    }

    fn refresh(&mut self) {
        let maze = &self.map.maze;
        let burning = self.map.burning();
        self.ground = Layer::ground(maze);
        self.fires = Layer::first_fires(&self.map);
        self.route = Searcher::default()
            .search(
                Algorithm::Bfs,
                &maze.floor().without(&burning),
                maze.start,
                maze.goal,
            )
            .route;
    }
}
