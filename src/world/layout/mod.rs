//! The kinds of generated maze, one a file. Everything else learns of them from the table here.

mod random;
mod ship;

use std::{fmt, ops::RangeInclusive, str::FromStr};

pub(super) use random::Pages;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{VariantArray, VariantNames};

use super::{RandomMaze, Recipe, Stream, UnknownName};

/// Trial codes hold a layout's place here, so new ones go at the end.
static TABLE: &[Definition] = &[random::LAYOUT, ship::LAYOUT];

struct Definition {
    name: &'static str,
    dims: RangeInclusive<u32>,
    /// Whether `p` means anything to it.
    has_wall_density: bool,
    usual_ends: Ends,
    generate: fn(Recipe, Stream) -> RandomMaze,
}

/// How the walls of a generated maze are laid out.
#[derive(Clone, Copy, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Layout(u8);

impl Layout {
    /// Each cell is a wall with probability `p`.
    pub const RANDOM: Self = Self(0);
    /// Corridors one cell wide, as in "This Ship is on Fire".
    pub const SHIP: Self = Self(1);

    /// Every layout.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u8).map(Self)
    }

    /// Its name on the command line and in files.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The lengths that a side may have.
    pub fn dims(self) -> RangeInclusive<u32> {
        self.definition().dims.clone()
    }

    /// Whether it has a use for `p`.
    pub fn has_wall_density(self) -> bool {
        self.definition().has_wall_density
    }

    /// Where the start and the goal go unless somebody says otherwise.
    pub fn usual_ends(self) -> Ends {
        self.definition().usual_ends
    }

    /// The number that stands for it in trial codes.
    pub(crate) fn number(self) -> u8 {
        self.0
    }

    pub(super) fn generate(self, recipe: Recipe, stream: Stream) -> RandomMaze {
        (self.definition().generate)(recipe, stream)
    }

    fn definition(self) -> &'static Definition {
        &TABLE[usize::from(self.0)]
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Layout").field(&self.name()).finish()
    }
}

impl FromStr for Layout {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let names = Self::all().map(Self::name).collect();
        UnknownName::find("layout", text, names).map(|place| Self(place as u8))
    }
}

/// Where the start and the goal of a generated maze go.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::FromRepr,
    VariantArray,
    VariantNames,
    SerializeDisplay,
    DeserializeFromStr,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Ends {
    /// Top left and bottom right.
    Corners = 0,
    /// Two different cells, drawn uniformly.
    Random = 1,
}

impl FromStr for Ends {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let names = <Self as VariantNames>::VARIANTS.into();
        UnknownName::find("choice of ends", text, names)
            .map(|place| <Self as VariantArray>::VARIANTS[place])
    }
}
