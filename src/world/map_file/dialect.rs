//! The usual meanings of symbols, as two tables: one for the ground, and one for the ends.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use strum::VariantNames;

use super::{
    Legend,
    grid::{Grid, Symbol},
    legend::{
        Role::{self, Fire, Floor, Goal, Start, Trap, Wall},
        spell,
    },
};
use crate::world::ParseError;

type Meanings = &'static [(&'static str, Role)];

/// Those that firemaze writes, in either case.
pub(super) const OWN_SYMBOLS: &str = ".#^SGFsgf";

const GROUNDS: &[Meanings] = &[
    &[
        ("#", Wall),
        (".", Floor),
        (" ", Floor),
        ("^", Trap),
        ("F", Fire),
    ],
    &[("%", Wall), (".", Floor), (" ", Floor)],
    &[("1", Wall), ("0", Floor), ("F", Fire)],
    &[
        ("+", Wall),
        ("-", Wall),
        ("|", Wall),
        (" ", Floor),
        ("^", Trap),
        ("F", Fire),
    ],
    &[("black", Wall), ("white", Floor), ("transparent", Floor)],
];

/// These come before the ground, so Pacman's dot is his goal.
const ENDS: &[Meanings] = &[
    &[("S", Start), ("G", Goal)],
    &[("S", Start), ("E", Goal)],
    &[("A", Start), ("B", Goal)],
    &[("P", Start), (".", Goal)],
];

/// `E` is the floor at a warehouse's end points, and `W` is water.
const MOVING_AI: Meanings = &[
    (".", Floor),
    ("G", Floor),
    ("S", Floor),
    ("E", Floor),
    ("@", Wall),
    ("O", Wall),
    ("T", Wall),
    ("W", Wall),
];

/// Pairs of a wall and a floor that people also use the other way round. A legend that turns one turns both.
pub(super) const REVERSIBLE: [[&str; 2]; 2] = [["1", "0"], ["black", "white"]];

/// The role of each symbol of a text map or a picture.
pub(super) fn usual_roles(grid: &Grid, legend: &Legend) -> Result<Vec<Role>, ParseError> {
    roles(
        grid,
        legend,
        iproduct!(GROUNDS, ENDS).map(|(ground, ends)| [*ends, *ground]),
    )
}

pub(super) fn moving_ai_roles(grid: &Grid, legend: &Legend) -> Result<Vec<Role>, ParseError> {
    roles(grid, legend, [[&[] as Meanings, MOVING_AI]].into_iter())
}

/// Takes the first dialect that explains the most cells. It must explain them all.
fn roles(
    grid: &Grid,
    legend: &Legend,
    dialects: impl Iterator<Item = [Meanings; 2]>,
) -> Result<Vec<Role>, ParseError> {
    let read = |dialect: [Meanings; 2]| -> Vec<Option<Role>> {
        let role = |symbol: &Symbol| {
            let mut usual = dialect.into_iter().flatten();
            let usual = usual.find(|(text, _)| text.eq_ignore_ascii_case(&symbol.text));
            get_given_role(legend, &symbol.text).or(usual.map(|&(_, role)| role))
        };
        grid.symbols.iter().map(role).collect()
    };
    let unexplained = |roles: &Vec<Option<Role>>| -> usize {
        let symbols = grid.symbols.iter().zip(roles);
        symbols
            .filter(|(_, role)| role.is_none())
            .map(|(symbol, _)| symbol.count)
            .sum()
    };
    let best = dialects
        .map(read)
        .min_by_key(unexplained)
        .unwrap_or_default();
    let roles: Option<Vec<_>> = best.iter().copied().collect();
    roles.ok_or_else(|| {
        let symbols = grid.symbols.iter().zip(&best);
        let unknown = symbols
            .filter_map(|(symbol, role)| role.is_none().then_some(symbol))
            .collect_vec();
        let texts = unknown.iter().map(|symbol| symbol.text.as_str());
        unknown[0].positions[0].error(format!(
            "unknown symbol{} {}. {}",
            if unknown.len() > 1 { "s" } else { "" },
            texts
                .clone()
                .map(|text| format!("`{}`", spell(text)))
                .format(", "),
            format_legend_hint(grid, texts, legend)
        ))
    })
}

/// Whether `text` has a visible symbol for floor, in which case white space in it is not floor.
pub(super) fn has_floor_symbol(text: &str, legend: &Legend) -> bool {
    let defaults = [".", "0", "1", "false", "False"]
        .into_iter()
        .filter(|&symbol| {
            get_given_role(legend, symbol).map_or(symbol != "1", |role| role == Floor)
        });
    let mut symbols = defaults.chain(legend.symbols(Floor));
    legend.role(" ").is_none()
        && symbols.any(|symbol| {
            [
                symbol,
                &symbol.to_ascii_lowercase(),
                &symbol.to_ascii_uppercase(),
            ]
            .iter()
            .any(|spelling| text.contains(spelling))
        })
}

/// The role that `legend` gives `symbol`, directly or by giving the other role to its counterpart.
pub(super) fn get_given_role(legend: &Legend, symbol: &str) -> Option<Role> {
    let by_reversal = REVERSIBLE.iter().find_map(|&[wall, floor]| {
        if symbol == wall
            && legend.role(floor) == Some(Wall)
            && legend.symbols(Floor).next().is_none()
        {
            Some(Floor)
        } else if symbol == floor
            && legend.role(wall) == Some(Floor)
            && legend.symbols(Wall).next().is_none()
        {
            Some(Wall)
        } else {
            None
        }
    });
    legend.role(symbol).or(by_reversal)
}

/// Lists the symbols of `grid` with their counts, and asks for the meanings of `undecided`. It suggests none.
pub(super) fn format_legend_hint<'a>(
    grid: &Grid,
    undecided: impl IntoIterator<Item = &'a str>,
    legend: &Legend,
) -> String {
    let counts = (grid.symbols.iter())
        .sorted_by_key(|symbol| Reverse(symbol.count))
        .map(|symbol| format!("`{}` × {}", spell(&symbol.text), symbol.count));
    format!(
        "The {} cells are {}. Add {}, with one of {} for each `?`",
        grid.size,
        counts.format(", "),
        legend.flag_with_placeholders(undecided),
        Role::VARIANTS.join(", ")
    )
}
