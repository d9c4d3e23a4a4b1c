//! One colour and one shape for each strategy, in plots and in the window alike.

use std::f32::consts::TAU;

use super::{BuiltIn, Knowledge};

/// A marker. Shapes differ so that nothing depends on colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Shape {
    Circle,
    Square,
    Diamond,
    TriangleUp,
    TriangleDown,
    TriangleRight,
    TriangleLeft,
    Pentagon,
    Hexagon,
}

impl Shape {
    /// The corners of a convex marker of roughly unit radius, clockwise with y down.
    pub fn corners(self) -> impl Iterator<Item = (f32, f32)> {
        let (count, turn, radius) = match self {
            Self::Circle => (20, 0.0, 1.0),
            Self::Square => (4, 0.125, 1.22),
            Self::Diamond => (4, 0.0, 1.25),
            Self::TriangleUp => (3, 0.0, 1.35),
            Self::TriangleDown => (3, 0.5, 1.35),
            Self::TriangleRight => (3, 0.25, 1.35),
            Self::TriangleLeft => (3, 0.75, 1.35),
            Self::Pentagon => (5, 0.0, 1.13),
            Self::Hexagon => (6, 0.25, 1.1),
        };
        (0..count).map(move |corner| {
            let (sin, cos) = (TAU * (turn + corner as f32 / count as f32)).sin_cos();
            (radius * sin, -radius * cos)
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Style {
    pub colour: [u8; 3],
    pub shape: Shape,
    pub dashed: bool,
}

/// For every other name, in turn.
const SPARE: [(u32, Shape); 6] = [
    (0x4477dd, Shape::Circle),
    (0xee6677, Shape::Square),
    (0x44aa99, Shape::TriangleUp),
    (0xaa4499, Shape::Pentagon),
    (0x999933, Shape::Diamond),
    (0xb5835a, Shape::TriangleRight),
];

impl Style {
    /// For one of a crowd.
    pub const MUTED: Self = Self::new(0xb9bcc6, Shape::Circle);

    pub(super) const fn new(rgb: u32, shape: Shape) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self {
            colour: [red, green, blue],
            shape,
            dashed: false,
        }
    }

    /// The style of each name in a list.
    pub fn for_all<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut others = 0;
        let style = |name| match BuiltIn::named(name) {
            Some(built_in) => Self {
                dashed: built_in.knows == Knowledge::Future,
                ..built_in.style
            },
            None => {
                others += 1;
                Self::spare(others - 1)
            }
        };
        names.into_iter().map(style).collect()
    }

    /// The style with this number among those that no built-in strategy has.
    pub fn spare(number: usize) -> Self {
        let (rgb, _) = SPARE[number % SPARE.len()];
        // Shifting the shapes each time round keeps the pairs distinct.
        let (_, shape) = SPARE[(number + number / SPARE.len()) % SPARE.len()];
        Self::new(rgb, shape)
    }
}
