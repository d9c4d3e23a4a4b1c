//! Rows of fields or words: CSV, TSV, and what NumPy and pandas write.

use itertools::Itertools;

use super::{Legend, grid::Grid};
use crate::world::{Map, ParseError, text::Line};

const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

pub(super) fn unquote(field: &str) -> &str {
    field.trim().trim_matches(['"', '\''])
}

/// The fields of `line` that are not empty, whichever separator it has.
pub(super) fn split_tokens(line: Line<'_>) -> impl Iterator<Item = &str> {
    line.text
        .split(SEPARATORS)
        .map(unquote)
        .filter(|token| !token.is_empty())
}

/// Removes the header in which pandas numbers the columns, and the index in which it numbers the rows.
pub(super) fn remove_labels<'a>(lines: &[Line<'a>], legend: &Legend) -> Vec<Line<'a>> {
    let [header, rows @ ..] = lines else {
        return Vec::new();
    };
    let is_numbered = split_tokens(*header)
        .zip(0..)
        .all(|(token, number)| token.parse() == Ok(number));
    if !is_numbered || rows.is_empty() {
        return lines.into();
    }
    let column_count = split_tokens(*header).count();
    let remove_index = |(line, number): (&Line<'a>, usize)| {
        let (index, text) = line.text.trim_start().split_once(SEPARATORS)?;
        let has_index = unquote(index).parse() == Ok(number)
            && (split_tokens(*line).count() > column_count
                || header.text.starts_with([',', ';', '\t']));
        has_index.then_some(Line { text, ..*line })
    };
    match rows.iter().zip(0..).map(remove_index).collect() {
        Some(rows) if column_count >= 2 => rows,
        // A first row of `0,1`, or of `0,1,2` where 2 is a symbol, is as likely to be cells.
        _ if column_count >= 3 && legend.role("2").is_none() => rows.into(),
        _ => lines.into(),
    }
}

/// A cell for each word.
pub(super) fn split_words(lines: &[Line]) -> Result<Grid, ParseError> {
    let mut grid = Grid::new();
    for &line in lines {
        grid.push_line(line, line.text.split_whitespace())?;
    }
    Ok(grid)
}

/// A cell for each field. An empty one counts as a space.
///
/// Spreadsheets add empty last columns and rows. Those are kept only where they can be floor.
pub(super) fn split_fields(
    lines: &[Line],
    delimiter: char,
    is_blank_floor: bool,
) -> Result<Grid, ParseError> {
    let build_grid = |lines: &[Line], width: usize| {
        let mut grid = Grid::new();
        for &line in lines {
            grid.push_line(line, line.text.split(delimiter).take(width).map(unquote))?;
        }
        Ok(grid)
    };
    let count_fields = |line: &Line| line.text.split(delimiter).take(Map::MAX_SIDE + 2).count();
    let count_filled = |line: &Line| {
        line.text
            .trim_end_matches([delimiter, ' ', '"'])
            .split_terminator(delimiter)
            .count()
    };
    let width = lines.iter().map(count_filled).max().unwrap_or(0);
    if !is_blank_floor {
        let height = lines
            .iter()
            .rposition(|line| count_filled(line) > 0)
            .map_or(0, |last| last + 1);
        return build_grid(&lines[..height], width);
    }
    // Where floor is written as a space, a delimiter with nothing after it only ends its row.
    let has_terminators = lines.iter().all(|line| line.text.ends_with(delimiter))
        && lines
            .iter()
            .any(|line| line.text.split(delimiter).contains(&" "));
    let field_count = lines.iter().map(count_fields).min().unwrap_or(0);
    let grid = build_grid(lines, width.max(field_count - usize::from(has_terminators)))?;
    Ok(grid.crop_margin(" ").map_or(grid, |(walled, _)| walled))
}
