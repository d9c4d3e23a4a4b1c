//! From the roles of symbols to a map, and the checks for a second plausible reading.

use super::{
    Legend, dialect,
    grid::{Grid, Position, Symbol},
    legend::{Role, spell},
};
use crate::world::{Cell, Ground, Map, Maze, ParseError, Passages, ends::border};

/// A grid with a role for each of its symbols.
pub(super) struct Reading<'a> {
    grid: &'a Grid,
    roles: Vec<Role>,
    legend: &'a Legend,
}

impl<'a> Reading<'a> {
    /// Checks that there are cells, and at most one of each end.
    pub fn new(grid: &'a Grid, roles: Vec<Role>, legend: &'a Legend) -> Result<Self, ParseError> {
        if grid.cells.is_empty() {
            return Err(Position::FIRST.error("the map is empty"));
        }
        let reading = Self {
            grid,
            roles,
            legend,
        };
        for end in [Role::Start, Role::Goal] {
            let mut found: Vec<_> = (reading.list_symbols(end))
                .flat_map(|symbol| {
                    symbol
                        .positions
                        .iter()
                        .map(|&position| (position, &symbol.text))
                })
                .collect();
            found.sort();
            if let Some((position, text)) = found.get(1) {
                return Err(position.error(format!(
                    "a second {end} `{}`; a map has only one. {}",
                    spell(text),
                    dialect::format_legend_hint(grid, [text.as_str()], legend)
                )));
            }
        }
        Ok(reading)
    }

    fn list_symbols(&self, role: Role) -> impl Iterator<Item = &'a Symbol> {
        let symbols = self.grid.symbols.iter().zip(&self.roles);
        symbols
            .filter(move |&(_, &own)| own == role)
            .map(|(symbol, _)| symbol)
    }

    pub fn list_wall_symbols(&self) -> Vec<String> {
        self.list_symbols(Role::Wall)
            .map(|symbol| spell(&symbol.text))
            .collect()
    }

    pub fn is_own_format(&self) -> bool {
        let is_own =
            |symbol: &Symbol| symbol.text.len() == 1 && dialect::OWN_SYMBOLS.contains(&symbol.text);
        *self.legend == Legend::default() && self.grid.symbols.iter().all(is_own)
    }

    /// The map, from corner to corner, and the ends that are marked.
    pub fn build_map(&self) -> (Map, [Option<Cell>; 2]) {
        let mut map = Map::from(Maze::filled(self.grid.size, Ground::Wall));
        let mut ends = [None; 2];
        self.grid.cells().for_each(|(cell, index)| {
            let role = self.roles[index];
            map.maze
                .floor
                .set(cell, !matches!(role, Role::Wall | Role::Trap));
            match role {
                Role::Wall | Role::Floor => {}
                Role::Start => ends[0] = Some(cell),
                Role::Goal => ends[1] = Some(cell),
                Role::Fire => map.fires.push(cell),
                Role::Trap => map.maze.set(cell, Ground::Trap),
            }
        });
        (map, ends)
    }

    /// A lone `F` in a map with no goal, which may stand for the finish.
    fn find_possible_finish(&self) -> Option<&Symbol> {
        let mut fires = self.list_symbols(Role::Fire);
        let lone = fires
            .next()
            .filter(|symbol| symbol.count == 1 && fires.next().is_none());
        lone.filter(|symbol| {
            !self.roles.contains(&Role::Goal) && self.legend.role(&symbol.text).is_none()
        })
    }

    /// The wall and floor symbols, if they are a pair in [`dialect::REVERSIBLE`] and the legend defines neither.
    fn find_reversible_pair(&self) -> Option<[&'static str; 2]> {
        dialect::REVERSIBLE.into_iter().find(|pair| {
            self.grid.find(pair[0]).is_some()
                && pair.iter().all(|symbol| self.legend.role(symbol).is_none())
        })
    }

    fn is_enclosed_by(&self, wall: &str) -> bool {
        self.grid
            .find_enclosure()
            .is_some_and(|enclosure| self.grid.symbols[enclosure.wall].text == wall)
    }

    fn format_pair_flag(&self, wall: &str, floor: &str) -> String {
        self.legend
            .flag_with([(Role::Wall, wall), (Role::Floor, floor)])
    }

    /// Refuses a grid whose other reading is at least as plausible as `map`.
    pub fn check_unambiguous(&self, map: &Map) -> Result<(), ParseError> {
        if let Some(symbol) = self
            .find_possible_finish()
            .filter(|_| !self.is_own_format())
        {
            let [finish, fire] =
                [Role::Goal, Role::Fire].map(|role| self.legend.flag_with([(role, &*symbol.text)]));
            let cause = format!(
                "`{}` may be the finish or a fire. Add {finish} or {fire}",
                symbol.text
            );
            return Err(symbol.positions[0].error(cause));
        }
        if let Some([wall, floor]) = self.find_reversible_pair()
            && !self.is_enclosed_by(wall)
            && let Some(evidence) = self.find_evidence_of_reversal(&map.maze, [wall, floor])
        {
            return Err(Position::FIRST.error(format!(
                "`{wall}` is usually a wall, but here it may be open: {evidence}. Add {} or {}",
                self.format_pair_flag(floor, wall),
                self.format_pair_flag(wall, floor)
            )));
        }
        let find_unnamed = |symbol| {
            self.grid
                .find(symbol)
                .filter(|_| self.legend.role(symbol).is_none())
        };
        if let (Some(dots), Some(spaces)) = (find_unnamed("."), find_unnamed(" "))
            && self.roles[dots] == Role::Floor
        {
            return Err(self.grid.symbols[spaces].positions[0].error(format!(
                "floor is written `.`, so a space among the cells may be a slip. {}",
                dialect::format_legend_hint(self.grid, [" "], self.legend)
            )));
        }
        Ok(())
    }

    /// Compares `maze` with the one in which the symbols of `pair` have swapped roles.
    fn find_evidence_of_reversal(&self, maze: &Maze, pair: [&str; 2]) -> Option<&'static str> {
        let pair = pair.map(|symbol| self.grid.find(symbol));
        let is_swapped = |cell| pair.contains(&Some(self.grid.get_symbol_index(cell)));
        let build_reversed = || {
            let mut reversed = maze.clone();
            for cell in maze.size().cells().filter(|&cell| is_swapped(cell)) {
                reversed.floor.set(cell, !maze.floor.contains(cell));
            }
            reversed
        };

        let size = maze.size();
        let is_wall = |cell: &Cell| maze.ground(*cell) == Ground::Wall;
        let inner_area = (size.width.saturating_sub(2) * size.height.saturating_sub(2)) as usize;
        if size.width.min(size.height) >= 5
            && border(maze).filter(is_wall).count() <= 2
            && 5 * (size.area() - maze.open_cells()) > 2 * inner_area
            && measure_region(&build_reversed(), size.cells().find(is_wall)?).share == 1.0
        {
            return Some("its cells are joined like corridors, and the border looks like a wall");
        }
        if is_swapped(maze.start) && is_swapped(maze.goal) {
            return None;
        }
        let reversed = measure_region(&build_reversed(), maze.start);
        (reversed.has_goal && reversed.share > measure_region(maze, maze.start).share)
            .then_some("its cells join the start to the goal")
    }

    /// A sentence on a symbol that was given one of two usual meanings, with the flag for the other.
    pub fn describe_alternative(&self, maze: &Maze) -> Option<String> {
        if let Some(symbol) = self.find_possible_finish() {
            let flag = self.legend.flag_with([(Role::Goal, &*symbol.text)]);
            return Some(format!(
                "`{}` is fire here; if it is the finish, add {flag}.",
                symbol.text
            ));
        }
        let [wall, floor] = self.find_reversible_pair()?;
        // A wall around the maze settles it, unless that leaves no route between two open ends.
        let are_ends_open = [maze.start, maze.goal]
            .iter()
            .all(|&end| maze.floor().contains(end));
        if self.is_enclosed_by(wall)
            && (!are_ends_open || measure_region(maze, maze.start).has_goal)
        {
            return None;
        }
        let flag = self.format_pair_flag(floor, wall);
        Some(format!(
            "`{wall}` is a wall here; if it is open, add {flag}."
        ))
    }
}

/// The open cells that are connected to one cell.
struct Region {
    /// Their share of all open cells.
    share: f64,
    has_goal: bool,
}

fn measure_region(maze: &Maze, origin: Cell) -> Region {
    let passages = Passages::new(maze);
    let indices = passages.region(origin, &mut passages.walls());
    Region {
        share: indices.len() as f64 / maze.open_cells() as f64,
        has_goal: indices.contains(&(maze.size().index(maze.goal) as u32)),
    }
}
