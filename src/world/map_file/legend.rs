//! What the symbols of a map file stand for, as a user gives it.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{VariantArray, VariantNames};

use crate::{terminal::quote_argument, world::UnknownName};

/// What a symbol can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Role {
    Wall,
    Floor,
    Start,
    Goal,
    Fire,
    Trap,
}

/// Symbols that are awkward to type in a legend, and their names there.
const SPELLED_OUT: [(&str, &str); 2] = [(" ", "space"), (",", "comma")];

/// A longer symbol comes from some other kind of file, and is cut short in messages.
const MAX_SHOWN_BYTES: usize = 32;

/// Meanings for the symbols of a map file, written `wall=1,floor=0`. They come before the usual ones.
///
/// ```
/// use firemaze::world::{Cell, MapFile};
///
/// let file = MapFile::parse("2 0 1\n1 0 3", Some(&"start=2,goal=3".parse()?))?;
/// assert_eq!(file.map.maze.goal, Cell::new(2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Legend(Vec<(Role, String)>);

/// What is wrong with a legend.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum LegendError {
    #[error(
        "`{0}` is not NAME=SYMBOL, as in wall=1,floor=0. Write a space or a comma as that word"
    )]
    NotAnEntry(String),
    #[error(transparent)]
    Name(#[from] UnknownName),
    #[error("`{0}` is given two meanings")]
    TwoMeanings(String),
}

/// One spelling for all the ways to write a symbol: `1`, `1.0e+00` and `True` are the same.
pub(super) fn normalise(symbol: &str) -> String {
    // These select how an emoji is drawn, and keyboards differ on whether they type them.
    let symbol = symbol.trim_end_matches(['\u{fe0e}', '\u{fe0f}']);
    let number = symbol
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite());
    match (number, symbol.to_ascii_lowercase().as_str()) {
        (Some(number), _) => (number + 0.0).to_string(),
        (_, "true" | "np.true_") => "1".into(),
        (_, "false" | "np.false_") => "0".into(),
        _ if symbol.chars().all(char::is_whitespace) && symbol != "\t" => " ".into(),
        _ => symbol.into(),
    }
}

/// A symbol as a legend writes it.
pub(super) fn spell(symbol: &str) -> String {
    match SPELLED_OUT.iter().find(|(awkward, _)| *awkward == symbol) {
        Some((_, name)) => (*name).into(),
        None if symbol.len() > MAX_SHOWN_BYTES => {
            spell(&symbol[..symbol.floor_char_boundary(MAX_SHOWN_BYTES)]) + "…"
        }
        None if symbol.contains(char::is_control) => symbol.escape_debug().collect(),
        None => symbol.into(),
    }
}

impl Legend {
    /// The entry in the symbol's own case comes first.
    pub(super) fn role(&self, symbol: &str) -> Option<Role> {
        let exact = self.0.iter().find(|(_, own)| own == symbol);
        let any_case = || {
            self.0
                .iter()
                .find(|(_, own)| own.eq_ignore_ascii_case(symbol))
        };
        exact.or_else(any_case).map(|&(role, _)| role)
    }

    pub(super) fn symbols(&self, role: Role) -> impl Iterator<Item = &str> {
        let entries = self.0.iter().filter(move |(own, _)| *own == role);
        entries.map(|(_, symbol)| symbol.as_str())
    }

    /// The flag that gives this legend with `more` in it, to show in a message.
    pub(super) fn flag_with<'a>(&self, more: impl IntoIterator<Item = (Role, &'a str)>) -> String {
        let mut legend = self.clone();
        for (role, symbol) in more {
            legend.0.retain(|(_, own)| own != symbol);
            legend.0.push((role, symbol.into()));
        }
        format!("--legend {}", quote_argument(&legend.to_string()))
    }

    /// As [`Self::flag_with`], with `?` for the meaning of each of `symbols`.
    pub(super) fn flag_with_placeholders<'a>(
        &self,
        symbols: impl IntoIterator<Item = &'a str>,
    ) -> String {
        let symbols = symbols.into_iter().collect_vec();
        let decided = self
            .0
            .iter()
            .filter(|(_, own)| !symbols.contains(&own.as_str()));
        let entries = decided
            .map(|(role, symbol)| format!("{role}={}", spell(symbol)))
            .chain(symbols.iter().map(|symbol| format!("?={}", spell(symbol))))
            .join(",");
        format!("--legend {}", quote_argument(&entries))
    }
}

impl FromStr for Legend {
    type Err = LegendError;

    fn from_str(text: &str) -> Result<Self, LegendError> {
        let mut entries: Vec<(Role, String)> = Vec::new();
        // Windows's cmd passes single quotes on.
        let unquoted = text
            .strip_prefix('\'')
            .and_then(|text| text.strip_suffix('\''));
        for entry in unquoted.unwrap_or(text).split_terminator(',') {
            let (name, symbol) = entry
                .split_once('=')
                .filter(|(_, symbol)| !symbol.is_empty())
                .ok_or_else(|| LegendError::NotAnEntry(entry.into()))?;
            let place = UnknownName::find(
                "kind of cell",
                name,
                <Role as VariantNames>::VARIANTS.into(),
            )?;
            let role = <Role as VariantArray>::VARIANTS[place];
            let symbol = symbol.trim();
            let spelled = SPELLED_OUT
                .iter()
                .find(|(_, name)| name.eq_ignore_ascii_case(symbol));
            let symbol = normalise(spelled.map_or(symbol, |(awkward, _)| awkward));
            if entries
                .iter()
                .any(|(other, own)| *own == symbol && *other != role)
            {
                return Err(LegendError::TwoMeanings(spell(&symbol)));
            }
            entries.push((role, symbol));
        }
        if entries.is_empty() {
            return Err(LegendError::NotAnEntry(text.into()));
        }
        Ok(Self(entries))
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.0.iter();
        entries
            .map(|(role, symbol)| format!("{role}={}", spell(symbol)))
            .format(",")
            .fmt(f)
    }
}
