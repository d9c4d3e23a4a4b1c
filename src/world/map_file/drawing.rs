//! Text with a character for each cell, or with several: doubled blocks and `+--+` lattices.

use std::ops::Range;

use itertools::{Either, Itertools};
use num_integer::gcd;
use unicode_segmentation::UnicodeSegmentation;

use super::{
    Legend,
    grid::{Grid, Symbol},
    legend::Role,
};
use crate::world::{ParseError, text::Line};

/// The grapheme clusters of `text`, so that an emoji of several code points is one cell.
pub(super) fn split_characters(text: &str) -> impl Iterator<Item = &str> {
    if text.is_ascii() {
        Either::Left((0..text.len()).map(|index| &text[index..=index]))
    } else {
        Either::Right(text.graphemes(true))
    }
}

/// A cell for each character that is not white space.
pub(super) fn split_marks<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Grid, ParseError> {
    let mut grid = Grid::new();
    for line in lines {
        grid.push_line(
            line,
            line.text.split_whitespace().flat_map(split_characters),
        )?;
    }
    Ok(grid)
}

/// A cell for each character, spaces too. `is_blank_floor` says that the text has no other symbol for floor.
pub(super) fn split(
    lines: &[Line],
    legend: &Legend,
    is_blank_floor: bool,
) -> Result<Grid, ParseError> {
    let count_characters = |text: &str| split_characters(text).count();
    let marked = lines
        .iter()
        .copied()
        .filter(|line| !line.text.trim().is_empty())
        .collect_vec();
    let left = marked
        .iter()
        .map(|line| line.indentation())
        .min()
        .unwrap_or(0);
    let right = marked
        .iter()
        .map(|line| count_characters(line.text.trim_end()))
        .max()
        .unwrap_or(0);
    // Editors drop the spaces at the end of a line. Where floor is written as dots, a short row has lost something else.
    let has_gaps =
        |line: &Line| line.indentation() > left || line.text.trim().contains(char::is_whitespace);
    let is_padded = is_blank_floor || marked.iter().any(has_gaps);
    let build_grid = |lines: &[Line], columns: Range<usize>| {
        let mut grid = Grid::new();
        for &line in lines {
            let padding = if is_padded { columns.len() } else { 0 };
            let row = split_characters(line.text.trim_end()).skip(columns.start);
            grid.push_line(line, row.pad_using(padding, |_| " "))?;
        }
        Ok(grid)
    };
    let content = build_grid(lines, left..right)?;
    let widths = || lines.iter().map(|line| count_characters(line.text));
    let full_width = widths().max().unwrap_or(0);

    if let Some(merged) = merge_lattice(&content) {
        return Ok(merged);
    }
    let crop_margin = |grid: &Grid| grid.crop_margin(" ").map(|(cropped, _)| cropped);
    let has_spaces = |grid: &Grid| grid.find(" ").is_some();
    let is_space_defined = legend.role(" ").is_some();
    let report_ambiguity = |column: usize, readings: String, remedy: &str| {
        let flag = legend.flag_with([(Role::Floor, " ")]);
        Err(lines[0].error(
            column,
            format!("{readings}. For the first, add {flag}; for the second, {remedy}"),
        ))
    };
    if let Some(compact) = remove_separators(&content) {
        if let Some(walled) = crop_margin(&compact) {
            return Ok(walled);
        } else if !is_space_defined && (!is_blank_floor || !has_spaces(&compact)) {
            return Ok(compact);
        } else if !is_space_defined {
            let (wide, narrow) = (content.size, compact.size);
            let readings = format!(
                "every second column is blank, so the map is {wide} if those are floor and {narrow} if they separate cells"
            );
            return report_ambiguity(left + 2, readings, "write floor as `.`");
        }
    }

    // Spaces that make all rows equally long are cells. Indentation and stray spaces may not be.
    let are_outer_spaces_cells = is_space_defined || left == 0 && widths().all_equal();
    let grid = match crop_margin(&content) {
        Some(walled) => walled,
        None if !is_blank_floor || (left, right) == (0, full_width) => content,
        None if are_outer_spaces_cells => build_grid(lines, 0..full_width)?,
        None if !has_spaces(&content) => content,
        None => {
            let readings = format!(
                "the outer columns are blank, so the map is {full_width} wide if those are floor and {} wide if they are a margin",
                right - left
            );
            return report_ambiguity(
                1,
                readings,
                "remove the indentation and the trailing spaces",
            );
        }
    };
    Ok(merge_doubled_blocks(grid))
}

/// The even columns of `grid`, if all its odd columns are blank. Some programs print a space after every cell.
fn remove_separators(grid: &Grid) -> Option<Grid> {
    let space = grid.find(" ")?;
    let (width, height) = (grid.size.width as usize, grid.size.height as usize);
    let is_separated = width > 1
        && grid
            .cells()
            .all(|(cell, index)| cell.x % 2 == 0 || index == space);
    is_separated.then(|| grid.select((0..width).step_by(2), 0..height))
}

/// Terminal programs print each block character twice, so that cells look square. Any other `grid` stays as it is.
pub(super) fn merge_doubled_blocks(grid: Grid) -> Grid {
    let width = grid.size.width as usize;
    if width < 4 || width % 2 == 1 || !grid.symbols.iter().any(|symbol| is_block(&symbol.text)) {
        return grid;
    }
    let spans = (0..width).step_by(2).map(|x| x..x + 2).collect_vec();
    // Floor may be any character, so only a rare one is a marker.
    let is_marker = |symbol: &Symbol| {
        symbol.count <= 2 && !is_block(&symbol.text) || ["F", "^"].contains(&&*symbol.text)
    };
    let merged = merge_spans(&grid, &spans, is_marker);
    merged.map_or(grid, |merged| {
        merged.with_note("Two characters make one cell.")
    })
}

/// In a `+--+` lattice, each column of posts and each span between two of them becomes one column.
fn merge_lattice(grid: &Grid) -> Option<Grid> {
    let posts = [
        grid.find("+").unwrap_or(0),
        grid.find("-").and(grid.find("|"))?,
    ];
    let width = grid.size.width as usize;
    let post_columns = grid
        .cells()
        .filter(|(_, index)| posts.contains(index))
        .map(|(cell, _)| cell.x as usize);
    let pitch = post_columns.fold(width - 1, gcd);
    // A single span is a plain box around a drawing.
    if pitch < 3 || pitch == width - 1 {
        return None;
    }
    let mut spans = (0..width)
        .step_by(pitch)
        .flat_map(|x| [x..x + 1, x + 1..x + pitch])
        .collect_vec();
    spans.pop();
    let merged = merge_spans(grid, &spans, |symbol| symbol.text != "-")?;
    let [columns, rows] = merged.find_content(" ")?;
    Some(
        merged
            .select(columns, rows)
            .with_note("Each post and each wall between two posts is one cell."),
    )
}

fn is_block(symbol: &str) -> bool {
    symbol.starts_with(|character| ('\u{2580}'..='\u{259f}').contains(&character))
}

/// Each span must repeat one symbol, or hold a marker such as `S` on blank or light floor.
fn merge_spans(
    grid: &Grid,
    spans: &[Range<usize>],
    is_marker: fn(&Symbol) -> bool,
) -> Option<Grid> {
    let get_symbol = |index: u8| &grid.symbols[usize::from(index)];
    grid.merge_spans(spans, 0..grid.size.height as usize, |span| {
        let mut others = span
            .iter()
            .filter(|&&index| ![" ", "░"].contains(&&*get_symbol(index).text));
        let marker = others
            .all_equal_value()
            .ok()
            .filter(|&&index| is_marker(get_symbol(index)));
        marker.or(span.iter().all_equal_value().ok()).copied()
    })
}
