//! The settings of a generated maze.

use super::{Ends, Layout, Probability, RandomMaze, Seed, Size};

/// The settings of a generated maze.
///
/// ```
/// use firemaze::world::{Layout, Recipe, Seed};
///
/// let recipe = Recipe { dim: 50, ..Recipe::default().with_layout(Layout::SHIP) };
/// let ship = recipe.maze(Seed(1)).build();
/// assert_ne!(ship.start, ship.goal);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    /// The length of a side, within [`Layout::dims`].
    pub dim: u32,
    /// The chance that a cell is a wall. It is 0 in a layout that has no use for it.
    pub p: Probability,
    /// The chance that a cell which is not a wall is a trap.
    pub traps: Probability,
    /// How the walls are laid out.
    pub layout: Layout,
    /// Where the start and the goal go.
    pub ends: Ends,
}

/// Settings that make no maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RecipeError {
    #[error("dim is {dim}, but a {layout} maze needs a dim of at least {}", layout.dims().start())]
    TooSmall { layout: Layout, dim: u32 },
    #[error("dim is {dim}, but a {layout} maze has a dim of at most {}", layout.dims().end())]
    TooLarge { layout: Layout, dim: u32 },
    #[error("the {0} layout decides its own walls, so leave out `p`")]
    NoWallDensity(Layout),
}

/// A board that fits a window.
impl Default for Recipe {
    fn default() -> Self {
        Self::new(31, Self::USUAL_P)
    }
}

impl Recipe {
    /// The assignment's wall density, and the default everywhere.
    pub const USUAL_P: Probability = Probability::percent(30);

    /// The assignment's maze, from corner to corner, with no traps.
    pub const fn new(dim: u32, p: Probability) -> Self {
        Self {
            dim,
            p,
            traps: Probability::ZERO,
            layout: Layout::RANDOM,
            ends: Ends::Corners,
        }
    }

    /// Changes the layout, and takes that layout's usual `p` and ends.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        let p = if layout.has_wall_density() {
            Self::USUAL_P
        } else {
            Probability::ZERO
        };
        Self {
            p,
            layout,
            ends: layout.usual_ends(),
            ..self
        }
    }

    /// Checks that the layout comes in this size.
    pub fn check(self) -> Result<(), RecipeError> {
        let Self { layout, dim, .. } = self;
        match layout.dims() {
            dims if dim < *dims.start() => Err(RecipeError::TooSmall { layout, dim }),
            dims if dim > *dims.end() => Err(RecipeError::TooLarge { layout, dim }),
            _ => Ok(()),
        }
    }

    /// Whether it has the assignment's layout and ends.
    pub(crate) fn is_assignment_maze(self) -> bool {
        self.layout == Layout::RANDOM && self.ends == Ends::Corners
    }

    /// The extent of its mazes.
    pub const fn size(self) -> Size {
        Size::new(self.dim, self.dim)
    }

    /// The first maze that `seed` gives, solvable or not.
    pub fn maze(self, seed: Seed) -> RandomMaze {
        self.attempt(seed, 0, 0)
    }

    /// Maze number `maze` of an experiment, after `attempt` others were discarded in its place.
    pub fn attempt(self, seed: Seed, maze: u64, attempt: u64) -> RandomMaze {
        self.layout.generate(self, seed.maze_stream(maze, attempt))
    }
}
