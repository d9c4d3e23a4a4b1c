//! Finds the lines of a text that hold cells, and chooses how to split them.

use itertools::Itertools;

use super::{
    Legend,
    dialect::{OWN_SYMBOLS, has_floor_symbol},
    drawing,
    grid::Grid,
    legend::normalise,
    lists::{self, OPENERS},
    table,
};
use crate::world::{Map, ParseError, text::Line};

pub(super) fn split(text: &str, legend: &Legend) -> Result<Grid, ParseError> {
    let mut lines = skip_comments(text, legend).peekable();
    // Excel takes the delimiter from such a line, and some programs write one for it.
    let declared = lines.next_if(|line| parse_declared_delimiter(*line).is_some());
    let first = *lines
        .peek()
        .ok_or_else(|| Line::FIRST.error(1, "the map is empty"))?;
    if OPENERS
        .into_iter()
        .any(|mark| is_syntax(mark, legend) && first.text.contains(mark))
    {
        check_not_abbreviated(lines.clone())?;
        return lists::split(lines);
    }

    // One row past the limit is enough to be refused, and a header may come before them.
    let lines = lines.take(Map::MAX_SIDE + 2).collect_vec();
    if is_row_of_values(first, legend) {
        check_not_abbreviated(lines.iter().copied())?;
    }
    let lines = skip_size_line(&lines);
    let rows = table::remove_labels(lines, legend);
    let has_header = rows.len() < lines.len();
    let grid = split_rows(
        text,
        rows,
        declared.and_then(parse_declared_delimiter),
        legend,
    )?;
    Ok(if has_header {
        grid.with_note("Its first row is taken for column numbers.")
    } else {
        grid
    })
}

/// Splits the `lines` of `text` that hold cells, by the `declared` delimiter if there is one.
fn split_rows<'a>(
    text: &'a str,
    mut lines: Vec<Line<'a>>,
    declared: Option<char>,
    legend: &Legend,
) -> Result<Grid, ParseError> {
    let is_blank_floor = !lines.iter().any(|line| has_floor_symbol(line.text, legend));
    let delimiter = declared.or_else(|| {
        let is_used = |mark| lines.iter().any(|line| line.text.trim().contains(mark));
        [';', ',', '\t']
            .into_iter()
            .find(|&mark| is_syntax(mark, legend) && is_used(mark))
    });
    if is_blank_floor {
        lines = insert_blank_rows(text, &lines, delimiter);
    }
    if let Some([_, below]) = lines
        .array_windows()
        .find(|[above, below]| below.number > above.number + 1)
    {
        let column = below.text.trim_end().chars().count().max(1);
        return Err(below.error(column, "a blank line above this row splits the map"));
    }

    match delimiter {
        Some(delimiter)
            if delimiter != '\t' || is_blank_floor && !is_row_of_values(lines[0], legend) =>
        {
            table::split_fields(&lines, delimiter, is_blank_floor)
        }
        _ if legend.role(" ").is_none() && is_spacing_insignificant(&lines, is_blank_floor) => {
            drawing::split_marks(lines.into_iter()).map(drawing::merge_doubled_blocks)
        }
        _ if is_row_of_values(lines[0], legend) => table::split_words(&lines),
        Some(tab) => table::split_fields(&lines, tab, is_blank_floor),
        None => drawing::split(&lines, legend, is_blank_floor),
    }
}

/// The lines of `text` from the first that is not a comment.
///
/// `#` is also a wall, so such a line is a comment only if it has a word, or stands above a matrix of numbers.
fn skip_comments<'a>(text: &'a str, legend: &Legend) -> impl Iterator<Item = Line<'a>> + Clone {
    let has_prefix = |line: &Line| line.text.trim_start().starts_with(['#', '/']);
    let first_row = Line::all(text).find(|line| !has_prefix(line));
    let numbers = first_row
        .into_iter()
        .flat_map(table::split_tokens)
        .take(Map::MAX_SIDE);
    let is_matrix = is_syntax('#', legend) && numbers.map(is_number).all_equal_value() == Ok(true);
    // NumPy starts each line of a header with `# `, and a row of walls has more of them.
    let is_matrix_header = move |line: &Line| {
        is_matrix
            && line
                .text
                .trim_start()
                .strip_prefix("# ")
                .is_some_and(|rest| !rest.contains('#'))
    };
    let is_word = |word: &str| {
        let is_symbol =
            |mark: char| OWN_SYMBOLS.contains(mark) || legend.role(&mark.to_string()).is_some();
        word.len() > 2
            && word.chars().all(char::is_alphabetic)
            && !word.chars().all_equal()
            && !word.chars().all(is_symbol)
    };
    Line::all(text).skip_while(move |line| {
        has_prefix(line) && (is_matrix_header(line) || line.text.split_whitespace().any(is_word))
    })
}

/// Whether `mark` can be a bracket or a delimiter, because `legend` does not make it a symbol.
fn is_syntax(mark: char, legend: &Legend) -> bool {
    legend.role(mark.encode_utf8(&mut [0; 4])).is_none()
}

fn is_number(word: &str) -> bool {
    normalise(word).parse::<f64>().is_ok()
}

/// The delimiter in a line such as `sep=;`.
fn parse_declared_delimiter(line: Line) -> Option<char> {
    let (key, value) = line.text.trim_matches([' ', '"']).split_once('=')?;
    value
        .chars()
        .next()
        .filter(|_| key.trim().eq_ignore_ascii_case("sep"))
}

/// Skips a first line such as `5 8` or `# 5x8` that only gives the size of the rest.
fn skip_size_line<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let [first, next, _, ..] = lines else {
        return lines;
    };
    let header = first.text.trim_start();
    let numbers = header
        .trim_prefix("# ")
        .split([' ', '\t', ',', 'x'])
        .filter(|word| !word.is_empty());
    let stated: Option<Vec<usize>> = numbers.take(3).map(|word| word.parse().ok()).collect();
    let is_size = stated
        .is_some_and(|stated| stated.len() <= 2 && stated.contains(&(lines.len() - 1)))
        && first.text.trim().len() < next.text.trim().len();
    &lines[usize::from(is_size)..]
}

/// Adds to `rows` each blank line of `text` among or next to them that is exactly as wide as they are.
fn insert_blank_rows<'a>(
    text: &'a str,
    rows: &[Line<'a>],
    delimiter: Option<char>,
) -> Vec<Line<'a>> {
    let measure_width = |line: &Line| match delimiter {
        Some(delimiter) => line.text.matches(delimiter).count(),
        None => line.text.chars().count(),
    };
    let width = rows.iter().map(measure_width).max();
    let blank_rows = Line::all_with_blank(text)
        .filter(|line| line.text.trim().is_empty() && Some(measure_width(line)) == width)
        .take(Map::MAX_SIDE);
    let merged = blank_rows
        .merge_by(rows.iter().copied(), |one, other| one.number < other.number)
        .collect_vec();
    let blocks = merged.chunk_by(|above, below| above.number + 1 == below.number);
    blocks
        .filter(|block| block.iter().any(|line| !line.text.trim().is_empty()))
        .flatten()
        .copied()
        .collect()
}

/// NumPy and pandas print `...` in place of the middle of a large array.
fn check_not_abbreviated<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<(), ParseError> {
    let ellipsis = lines.find_map(|line| {
        let mut words = line.text.split([' ', '\t', ',']);
        Some((line, words.find(|&word| word == "...")?))
    });
    ellipsis.map_or(Ok(()), |(line, word)| {
        let cause = "NumPy or pandas has shortened this array, and `...` stands for the cells that are missing. \
                     Write it with numpy.save, numpy.savetxt or to_csv";
        Err(line.error(line.column_of(word), cause))
    })
}

/// Whether each row has as many marks, with white space between all of them or none, and none of it can be floor.
fn is_spacing_insignificant(lines: &[Line], is_blank_floor: bool) -> bool {
    let count_marks = |line: &Line| {
        let (words, marks) = (line.text.split_whitespace()).fold((0, 0), |(words, marks), word| {
            (words + 1, marks + drawing::split_characters(word).count())
        });
        (words == 1 || words == marks).then_some(marks)
    };
    let is_rectangle = matches!(lines.iter().map(count_marks).all_equal_value(), Ok(Some(_)));
    let is_aligned = || lines.iter().map(|line| line.indentation()).all_equal();
    let is_own = || {
        lines
            .iter()
            .all(|line| line.marks().all(|(_, mark)| OWN_SYMBOLS.contains(mark)))
    };
    let has_gap = |line: &Line| {
        ["  ", "\t\t"]
            .iter()
            .any(|gap| line.text.trim().contains(gap))
    };
    let has_uniform_spacing = || {
        lines.iter().map(|line| line.text.trim().len()).all_equal() && !lines.iter().any(has_gap)
    };
    is_rectangle
        && match is_blank_floor {
            true => {
                is_own()
                    && has_uniform_spacing()
                    && (is_aligned() || lines[0].text.trim().contains(' '))
            }
            // In firemaze's own maps, indentation never counts.
            false => is_aligned() || is_own(),
        }
}

/// Whether `line` has a number, a truth value or a word of the legend among other words.
fn is_row_of_values(line: Line, legend: &Legend) -> bool {
    let is_value = |word: &str| {
        is_number(word)
            || drawing::split_characters(word).count() > 1 && legend.role(word).is_some()
    };
    let mut words = line.text.split_whitespace();
    legend.role(" ").is_none() && words.clone().count() > 1 && words.any(is_value)
}
