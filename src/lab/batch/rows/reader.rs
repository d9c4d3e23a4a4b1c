//! Reading rows back.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use csv::ByteRecord;
use strum::VariantNames;

use super::{Column, Entry, Moves, Record, file::RowFile};
use crate::{
    lab::{
        Error, Result, Sweep,
        batch::{Mazes, Place, mazes::place_in},
        files::UNCLOSED_QUOTE,
    },
    sim::{Format, Source, TrialCoder},
    world::LoadError,
};

/// Yields the trials of a file, checking that each belongs to its sweep and comes in order.
/// A last row that was cut short is passed over.
pub(crate) struct RowReader<'a> {
    path: PathBuf,
    csv: csv::Reader<RowFile>,
    sweep: &'a Sweep,
    header: ByteRecord,
    /// Where each of the required columns is in this file.
    positions: [usize; Column::REQUIRED],
    /// Files of formats 1 and 2 have no such column.
    moves_position: Option<usize>,
    row: ByteRecord,
    /// The first row of the next trial.
    pending: Option<Row>,
    /// The place of the latest row.
    latest: Option<Place>,
    /// Its code, where the sweep has several sources.
    latest_code: Vec<u8>,
    whole_lines_only: bool,
    /// Whether the strategies of every trial so far came in the sweep's order.
    pub is_in_order: bool,
    /// Where the last trial that has all its rows ends.
    pub complete_length: u64,
}

struct Row {
    place: Place,
    /// The place of its strategy in the sweep.
    column: usize,
    entry: Entry,
    discarded: u64,
    /// Where it ends in the file.
    end: u64,
}

impl<'a> RowReader<'a> {
    pub fn open(path: &Path, sweep: &'a Sweep) -> Result<Self> {
        let file = RowFile::open(path).map_err(|source| LoadError::Unreadable {
            path: path.into(),
            source,
        })?;
        let mut reader = Self {
            path: path.into(),
            csv: csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .buffer_capacity(1 << 16)
                .from_reader(file),
            sweep,
            header: ByteRecord::new(),
            positions: Default::default(),
            moves_position: None,
            row: ByteRecord::new(),
            pending: None,
            latest: None,
            latest_code: Vec::new(),
            whole_lines_only: false,
            is_in_order: true,
            complete_length: 0,
        };
        if reader.next_row()? && !reader.is_torn_header() {
            reader.header = reader.row.clone();
            reader.header.trim();
            let find_position = |name: &str| {
                reader
                    .header
                    .iter()
                    .position(|field| field.eq_ignore_ascii_case(name.as_bytes()))
            };
            reader.moves_position = find_position(Column::Moves.into());
            for (position, name) in reader.positions.iter_mut().zip(Column::VARIANTS) {
                *position = find_position(name).ok_or_else(|| {
                    Error::damaged(path, None, format!("it has no column `{name}`"))
                })?;
            }
        }
        Ok(reader)
    }

    /// For a caller that will write the file: a last line with no end is dropped, however whole it looks.
    pub fn for_adding(self) -> Result<Self> {
        let names = Column::VARIANTS.iter().map(|name| name.as_bytes());
        let is_as_written = self.header.len() <= names.len()
            && (self.header.iter().zip(names)).all(|(own, name)| own.eq_ignore_ascii_case(name));
        if !is_as_written {
            let cause = "its columns have changed, so rows cannot be added";
            return Err(Error::damaged(&self.path, None, cause));
        }
        Ok(Self {
            whole_lines_only: true,
            ..self
        })
    }

    /// Whether it has every column that is written today.
    pub fn has_all_columns(&self) -> bool {
        self.header.len() == Column::VARIANTS.len()
    }

    /// Moves to the next row that is not empty.
    fn next_row(&mut self) -> Result<bool> {
        while self
            .csv
            .read_byte_record(&mut self.row)
            .map_err(|error| LoadError::Unreadable {
                path: self.path.clone(),
                source: error.into(),
            })?
        {
            // An open quote runs to the end of the file, where it would pass for a row that was cut short.
            let spans_lines = || {
                self.row
                    .iter()
                    .any(|field| field.trim_ascii().iter().any(|byte| b"\r\n".contains(byte)))
            };
            if self.is_at_end() && spans_lines() {
                return Err(self.complaint(UNCLOSED_QUOTE));
            }
            if !self.row.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_at_end(&self) -> bool {
        self.csv.position().byte() >= self.csv.get_ref().length
    }

    fn is_unfinished_line(&self) -> bool {
        self.csv.get_ref().is_ragged && self.is_at_end()
    }

    /// Any other lone line may be somebody's own file.
    fn is_torn_header(&self) -> bool {
        let names = Column::VARIANTS.concat();
        self.is_unfinished_line() && names.as_bytes().starts_with(self.row.as_slice())
    }

    /// The error for something wrong with the present row.
    fn complaint(&self, cause: impl ToString) -> Error {
        let line = self.row.position().map(csv::Position::line);
        Error::damaged(&self.path, line, cause)
    }

    fn text(&self, column: Column) -> Result<&str> {
        let name: &str = column.into();
        let field = (self.row.get(self.positions[column as usize]))
            .ok_or_else(|| self.complaint(format!("`{name}` is missing")))?;
        std::str::from_utf8(field.trim_ascii()).map_err(|error| self.complaint(error))
    }

    fn field<T: FromStr>(&self, column: Column) -> Result<T> {
        let name: &str = column.into();
        let text = self.text(column)?;
        text.parse()
            .map_err(|_| self.complaint(format!("`{name}` is {text:?}")))
    }

    /// The place of the present row. Its source comes from its code, since older files have no `traps`.
    fn place(&mut self) -> Result<Place> {
        let maze = self.field(Column::Maze)?;
        let fire = self.field(Column::Fire)?;
        let q = self.field(Column::Q)?;
        let is_same_draw =
            (self.latest).is_some_and(|place| place.maze == maze && place.fire == fire);
        let mut place = place_in(&self.sweep.q, q)
            .filter(|_| is_same_draw || self.sweep.plays(maze, fire))
            .map(|q| Place {
                maze,
                source: self.latest.map_or(0, |latest| latest.source),
                fire,
                q,
            })
            .ok_or_else(|| {
                self.complaint(format!(
                    "sweep.toml has no maze {maze}, fire {fire} at q {q}"
                ))
            })?;

        let code = self.text(Column::Code)?;
        let may_differ = self.sweep.mazes.source_count() > 1 && code.as_bytes() != self.latest_code;
        if self.latest.is_none() || may_differ {
            place = (self.with_source_of(code, place))
                .ok_or_else(|| self.complaint("its code is not that of a trial in sweep.toml"))?;
            self.latest_code = code.into();
        }
        Ok(place)
    }

    /// `place` with the source that `code` names, if the code is then that of its trial.
    fn with_source_of(&self, code: &str, mut place: Place) -> Option<Place> {
        let map = match &self.sweep.mazes {
            Mazes::Map(map) => Some((**map).clone()),
            Mazes::Generated(_) => None,
        };
        let trial = TrialCoder::decode(code, map).ok()?;
        if let (Mazes::Generated(grid), Source::Generated(recipe)) =
            (&self.sweep.mazes, &trial.source)
        {
            place.source = grid.number_of(*recipe)?;
        }
        (trial == self.sweep.trial(place)).then_some(place)
    }

    fn parse_row(&mut self) -> Result<Row> {
        let place = self.place()?;
        if self.latest.replace(place) > Some(place) {
            return Err(self.complaint("this row belongs before the one above it"));
        }
        let strategy = self.text(Column::Strategy)?;
        let column = (self.sweep.strategies.iter())
            .position(|name| name == strategy)
            .ok_or_else(|| self.complaint(format!("sweep.toml has no strategy {strategy:?}")))?;
        let moves = self
            .moves_position
            .and_then(|position| self.row.get(position));
        let moves = moves.and_then(|field| std::str::from_utf8(field.trim_ascii()).ok());
        Ok(Row {
            place,
            column,
            entry: Entry {
                outcome: self.field(Column::Outcome)?,
                steps: self.field(Column::Steps)?,
                thinking: Duration::from_micros(self.field(Column::ThinkUs)?),
                moves: moves.and_then(Moves::from_field),
                fault: None,
                printed: String::new(),
            },
            discarded: self.field(Column::Discarded)?,
            end: self.csv.position().byte(),
        })
    }

    fn read_row(&mut self) -> Result<Option<Row>> {
        if !self.next_row()? {
            return Ok(None);
        }
        let row = self.parse_row();
        if self.is_unfinished_line() && (self.whole_lines_only || row.is_err()) {
            return Ok(None);
        }
        row.map(Some)
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        if self.pending.is_none() {
            self.pending = self.read_row()?;
        }
        let Some(place) = self.pending.as_ref().map(|row| row.place) else {
            return Ok(None);
        };
        let mut record = Record {
            place,
            discarded: 0,
            entries: vec![None; self.sweep.strategies.len()],
        };
        let mut previous_column = 0;
        let mut end = 0;
        while let Some(row) = self.pending.take_if(|row| row.place == place) {
            if record.entries[row.column].replace(row.entry).is_some() {
                return Err(self.complaint("this row is there twice"));
            }
            record.discarded = record.discarded.max(row.discarded);
            self.is_in_order &= row.column >= previous_column;
            previous_column = row.column;
            end = row.end;
            self.pending = self.read_row()?;
        }
        if record.is_complete() {
            self.complete_length = end;
        }
        Ok(Some(record))
    }
}

impl Iterator for RowReader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.next_record().transpose()
    }
}

/// The format of the first trial code in the file at `path`, if it has one.
pub(crate) fn stored_format(path: &Path) -> Option<Format> {
    let mut csv = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .flexible(true)
        .from_path(path)
        .ok()?;
    let place = csv
        .headers()
        .ok()?
        .iter()
        .position(|name| name.eq_ignore_ascii_case("code"))?;
    TrialCoder::format_of(csv.records().next()?.ok()?.get(place)?)
}
