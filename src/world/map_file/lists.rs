//! Nested lists, as Python, NumPy, JSON, C and Java write them.

use itertools::{Either, Itertools};

use super::{
    grid::{Grid, Position},
    table::unquote,
};
use crate::world::{Map, ParseError, text::Line};

pub(super) const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];

/// A row for each innermost pair of brackets.
pub(super) fn split<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Grid, ParseError> {
    let mut grid = Grid::new();
    // The values since the last opening bracket, unless one has closed since.
    let mut row: Option<Vec<(&str, Position)>> = None;
    let mut depth = 0;
    // The square brackets and braces that have closed since the last row did.
    let mut closed_count = 0;
    let mut has_line_break = false;
    let mut position = Position::FIRST;
    for (number, line) in lines.enumerate() {
        // What comes before `maze[4][4] = {` declares it.
        let declaration = line
            .text
            .split_once('=')
            .filter(|(name, _)| number == 0 && !name.contains(','));
        let code = declaration.map_or(line.text, |(_, value)| value);
        position = Position(line.number, line.column_of(code));
        let is_bracket = |mark| OPENERS.contains(&mark) || CLOSERS.contains(&mark);
        let mut pieces = code.split_inclusive(is_bracket).peekable();
        while let Some(piece) = pieces.next() {
            // NumPy prints a scalar inside a list as `np.int64(0)`.
            let before_type = piece.trim_suffix('(').trim_end_matches(is_name_character);
            let is_call =
                row.is_some() && piece.ends_with('(') && before_type.len() + 1 < piece.len();
            let scalar =
                pieces.next_if(|next| is_call && next.ends_with(')') && !next.contains(','));
            if let Some(row) = &mut row {
                let values = match scalar {
                    Some(scalar) => [before_type, scalar.trim_suffix(')')],
                    None => [piece.trim_suffix(is_bracket), ""],
                };
                let capacity = (Map::MAX_SIDE + 1).saturating_sub(row.len());
                let items = values.into_iter().flat_map(list_items);
                row.extend(items.take(capacity).map(|item| (item, position)));
            }
            if let Some(scalar) = scalar {
                position.1 += scalar.chars().count();
            } else if piece.ends_with(OPENERS) {
                depth += 1;
                row = Some(Vec::new());
            } else if piece.ends_with(CLOSERS) {
                depth -= 1;
                match row.take().filter(|row| !row.is_empty()) {
                    Some(_) if closed_count > 0 => {
                        let cause =
                            "this list is outside the list of rows; a map has two dimensions";
                        return Err(position.error(cause));
                    }
                    Some(row) => {
                        has_line_break |=
                            !row.iter().map(|(_, Position(line, _))| line).all_equal();
                        grid.push_row(row.iter().map(|&(item, _)| item), |x, _| row[x].1)?
                    }
                    None => {
                        closed_count += usize::from(!piece.ends_with(')') && !grid.cells.is_empty())
                    }
                }
            }
            position.1 += piece.chars().count();
        }
    }
    if depth != 0 {
        return Err(position.error("the brackets do not match; is the file cut short?"));
    }
    if grid.size.height == 1 && has_line_break {
        return Err(position.error("this is one list over several lines; give each row brackets of its own, or remove them all"));
    }
    Ok(grid)
}

fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let has_commas = text.contains(',');
    // NumPy separates strings by spaces, and a string may be a space.
    if !has_commas && text.contains('\'') {
        return Either::Left(text.split('\'').skip(1).step_by(2));
    }
    let items = text.split(move |mark: char| mark == ',' || !has_commas && mark.is_whitespace());
    Either::Right(items.filter(|item| !item.trim().is_empty()).map(unquote))
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._".contains(character)
}
