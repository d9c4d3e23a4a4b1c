//! A rectangle of symbols that have no meaning yet.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::legend::normalise;
use crate::world::{Cell, Map, ParseError, Size, text::Line};

/// As many as the largest file has bytes. Short rows that are padded could otherwise make far more.
const MAX_CELLS: usize = 1 << 28;
/// A maze has a few symbols. This many come from some other kind of file.
const MAX_SYMBOLS: usize = 64;

/// A line and a column, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(pub usize, pub usize);

impl Position {
    pub const FIRST: Self = Self(1, 1);

    pub fn error(self, cause: impl Into<String>) -> ParseError {
        ParseError {
            line: self.0,
            column: self.1,
            cause: cause.into(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Symbol {
    pub text: String,
    pub count: usize,
    /// Where the first two are.
    pub positions: Vec<Position>,
}

/// A wall around a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Enclosure {
    /// The index of its symbol.
    pub wall: usize,
    pub gap_count: usize,
}

#[derive(Debug)]
pub(super) struct Grid {
    pub size: Size,
    /// In order of first appearance.
    pub symbols: Vec<Symbol>,
    /// In reading order, the index of each cell's symbol.
    pub cells: Vec<u8>,
    /// A sentence for each step that merged or cropped cells of the file.
    pub notes: Vec<String>,
    /// The index of the symbol for each spelling seen. Those of one byte, nearly all, are kept apart for speed.
    by_byte: [Option<u8>; 128],
    by_text: FxHashMap<Box<str>, u8>,
}

impl Grid {
    pub fn new() -> Self {
        Self {
            size: Size::default(),
            symbols: Vec::new(),
            cells: Vec::new(),
            notes: Vec::new(),
            by_byte: [None; 128],
            by_text: FxHashMap::default(),
        }
    }

    /// Adds a row, given each cell's spelling and a way to find where that is.
    pub fn push_row<'a>(
        &mut self,
        row: impl Iterator<Item = &'a str>,
        position: impl Fn(usize, &'a str) -> Position,
    ) -> Result<(), ParseError> {
        let mut last = None;
        for (x, text) in row.enumerate() {
            if x == Map::MAX_SIDE
                || self.size.height as usize == Map::MAX_SIDE
                || self.cells.len() == MAX_CELLS
            {
                return Err(position(x, text).error(format!(
                    "a side of a map is at most {} cells, and the whole at most {MAX_CELLS}",
                    Map::MAX_SIDE
                )));
            }
            let index = self.intern(text).ok_or_else(|| {
                position(x, text)
                    .error(format!("over {MAX_SYMBOLS} different symbols make no maze"))
            })?;
            let symbol = &mut self.symbols[usize::from(index)];
            symbol.count += 1;
            if symbol.count <= 2 {
                symbol.positions.push(position(x, text));
            }
            self.cells.push(index);
            last = Some((x, text));
        }
        let Some((x, text)) = last else { return Ok(()) };
        let width = x as u32 + 1;
        if self.size.height > 0 && width != self.size.width {
            let above = self.size.width;
            let cause = format!("this row has {width} cells, but the rows above have {above}");
            return Err(position(x, text).error(cause));
        }
        self.size = Size::new(width, self.size.height + 1);
        Ok(())
    }

    /// Adds a row whose cells are slices of `line`. A cell that is not stands at the line's end.
    pub fn push_line<'a>(
        &mut self,
        line: Line<'a>,
        row: impl Iterator<Item = &'a str>,
    ) -> Result<(), ParseError> {
        let within = line.text.as_bytes().as_ptr_range();
        self.push_row(row, |_, text| {
            let end = &line.text[line.text.len()..];
            let text = if within.contains(&text.as_ptr()) {
                text
            } else {
                end
            };
            Position(line.number, line.column_of(text))
        })
    }

    #[inline]
    fn intern(&mut self, spelling: &str) -> Option<u8> {
        let known = match *spelling.as_bytes() {
            [byte] => self.by_byte[usize::from(byte & 127)],
            _ => self.by_text.get(spelling).copied(),
        };
        known.or_else(|| self.learn(spelling))
    }

    #[cold]
    fn learn(&mut self, spelling: &str) -> Option<u8> {
        let text = normalise(spelling);
        let index = self.find(&text).unwrap_or(self.symbols.len());
        if index == MAX_SYMBOLS {
            return None;
        }
        if index == self.symbols.len() {
            self.symbols.push(Symbol {
                text,
                count: 0,
                positions: Vec::new(),
            });
        }
        match *spelling.as_bytes() {
            [byte] => self.by_byte[usize::from(byte & 127)] = Some(index as u8),
            _ => _ = self.by_text.insert(spelling.into(), index as u8),
        }
        Some(index as u8)
    }

    /// The index of the symbol with this text.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.symbols.iter().position(|symbol| symbol.text == text)
    }

    /// Each cell, with the index of its symbol.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, usize)> {
        let size = self.size;
        size.cells()
            .map(move |cell| (cell, self.get_symbol_index(cell)))
    }

    pub fn get_symbol_index(&self, cell: Cell) -> usize {
        self.cells[self.size.index(cell)].into()
    }

    /// The symbol index of each cell in row `y`.
    pub fn get_row(&self, y: usize) -> &[u8] {
        let width = self.size.width as usize;
        &self.cells[y * width..][..width]
    }

    /// The wall around the grid, if one symbol forms most of each side and leaves at most one gap in it.
    pub fn find_enclosure(&self) -> Option<Enclosure> {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        if width.min(height) < 3 {
            return None;
        }
        let [top, bottom] = [0, height - 1].map(|y| self.get_row(y).to_vec());
        let [left, right] =
            [0, width - 1].map(|x| (0..height).map(|y| self.get_row(y)[x]).collect());
        let sides = [top, bottom, left, right];
        let count_gaps = |side: &Vec<u8>, wall: usize| {
            let gaps = side
                .split(|&index| usize::from(index) == wall)
                .filter(|gap| !gap.is_empty());
            let gap_length = gaps.at_most_one().ok()?.map_or(0, <[u8]>::len);
            (2 * gap_length < side.len()).then_some(usize::from(gap_length > 0))
        };
        (0..self.symbols.len())
            .filter(|&wall| self.symbols[wall].text != " ")
            .find_map(|wall| {
                let gap_count = sides
                    .iter()
                    .map(|side| count_gaps(side, wall))
                    .sum::<Option<_>>()?;
                Some(Enclosure { wall, gap_count })
            })
    }

    /// The grid without its outer columns and rows of the symbol `background`, if a wall then surrounds it.
    ///
    /// Only such a wall shows that those cells are a margin and not floor.
    pub fn crop_margin(&self, background: &str) -> Option<(Self, Enclosure)> {
        let [columns, rows] = self.find_content(background)?;
        let cropped = self.select(columns, rows);
        let enclosure = cropped.find_enclosure()?;
        if cropped.symbols.len() == 1 || cropped.symbols[enclosure.wall].text == background {
            return None;
        }
        Some(match cropped.size == self.size {
            true => (cropped, enclosure),
            false => (
                cropped.with_note("The margin outside its wall is cropped."),
                enclosure,
            ),
        })
    }

    /// The columns and the rows that remain without the outer ones that hold only the symbol `background`.
    pub fn find_content(&self, background: &str) -> Option<[Range<usize>; 2]> {
        let background = self.find(background);
        let is_content = |&index: &u8| Some(index.into()) != background;
        let extents = (0..self.size.height as usize).filter_map(|y| {
            let row = self.get_row(y);
            Some([
                row.iter().position(is_content)?..row.iter().rposition(is_content)? + 1,
                y..y + 1,
            ])
        });
        extents.reduce(|[columns, rows], [row_columns, last_row]| {
            [
                columns.start.min(row_columns.start)..columns.end.max(row_columns.end),
                rows.start..last_row.end,
            ]
        })
    }

    /// A grid with a cell for each span of columns in each of `rows`, or `None` if `merge` refuses a span.
    ///
    /// `merge` takes the symbol indices of one span, and returns that of the new cell.
    pub fn merge_spans(
        &self,
        spans: &[Range<usize>],
        rows: impl Iterator<Item = usize>,
        merge: impl Fn(&[u8]) -> Option<u8>,
    ) -> Option<Self> {
        let mut merged = Self::new();
        merged.notes.clone_from(&self.notes);
        for y in rows {
            let row = self.get_row(y);
            let symbols: Option<Vec<_>> = (spans.iter())
                .map(|span| Some(&self.symbols[usize::from(merge(&row[span.clone()])?)]))
                .collect();
            let symbols = symbols?;
            let texts = symbols.iter().map(|symbol| symbol.text.as_str());
            merged
                .push_row(texts, |x, _| symbols[x].positions[0])
                .ok()?;
        }
        Some(merged)
    }

    /// The cells in these `columns` and `rows`.
    pub fn select(
        &self,
        columns: impl Iterator<Item = usize>,
        rows: impl Iterator<Item = usize>,
    ) -> Self {
        let spans = columns.map(|x| x..x + 1).collect_vec();
        self.merge_spans(&spans, rows, |span| Some(span[0]))
            .expect("a part of a grid is within the limits")
    }

    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}
