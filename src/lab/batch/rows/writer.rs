//! Adding rows.

use std::{
    fmt::NumBuffer,
    fs::File,
    io::{Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use csv::ByteRecord;
use strum::VariantNames;

use super::{Column, Moves, Record};
use crate::{
    lab::{
        Error, Result, Sweep,
        batch::{Codes, Tally},
        files::get_csv_prefix,
        temporary::Draft,
    },
    sim::Format,
};

pub(crate) struct RowWriter<'a, W: Write = File> {
    path: PathBuf,
    csv: csv::Writer<W>,
    sweep: &'a Sweep,
    pub(in crate::lab::batch) codes: Codes<'a>,
    sources: Vec<SourceFields>,
    q: Vec<String>,
    row: ByteRecord,
}

/// What all rows from one source share, as text.
struct SourceFields {
    /// The columns before `q`.
    first: [String; 2],
    /// The columns between `discarded` and `moves`.
    last: [String; Column::Moves as usize - Column::REQUIRED],
}

impl SourceFields {
    fn new(sweep: &Sweep, source: usize) -> Self {
        let measures = sweep.mazes.measures(source);
        let labels = sweep.labels(source);
        Self {
            first: [measures.dim.to_string(), measures.p.to_string()],
            last: [
                measures.traps.to_string(),
                labels.layout.into(),
                labels.ends,
                labels.map,
                labels.seed.to_string(),
                labels.max_steps.to_string(),
                labels.format.number().to_string(),
            ],
        }
    }
}

/// Writes `records` to a draft that is to replace `path`, and counts them.
pub(crate) fn draft_rows(
    path: &Path,
    sweep: &Sweep,
    records: impl Iterator<Item = Result<Record>>,
) -> Result<(Draft, Tally)> {
    let draft = Draft::beside(path).map_err(Error::unwritable(path))?;
    let file = draft.file().try_clone().map_err(Error::unwritable(path))?;
    let mut writer = RowWriter::new(path, file, sweep, true)?;
    let mut tally = Tally::new(sweep);
    for record in records {
        let record = record?;
        writer.write(&record)?;
        tally.add(&record);
    }
    writer.flush()?;
    Ok((draft, tally))
}

impl<'a> RowWriter<'a> {
    /// Opens `path` for more rows after its first `kept` bytes, cutting off anything torn that follows them.
    pub fn append(path: &Path, sweep: &'a Sweep, kept: u64) -> Result<Self> {
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path);
        let file = file.and_then(|mut file| {
            file.set_len(kept)
                .and(file.seek(SeekFrom::End(0)))
                .map(|_| file)
        });
        Self::new(
            path,
            file.map_err(Error::unwritable(path))?,
            sweep,
            kept == 0,
        )
    }
}

impl<'a, W: Write> RowWriter<'a, W> {
    /// `path` is the name of `file` in messages.
    pub fn new(path: &Path, mut file: W, sweep: &'a Sweep, needs_header: bool) -> Result<Self> {
        if needs_header {
            file.write_all(get_csv_prefix(&sweep.strategies))
                .map_err(Error::unwritable(path))?;
        }
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_writer(file);
        if needs_header {
            csv.write_record(Column::VARIANTS)
                .map_err(Error::unwritable(path))?;
        }
        let sources = 0..sweep.mazes.source_count();
        Ok(Self {
            path: path.into(),
            csv,
            sweep,
            codes: Codes::new(sweep),
            sources: sources
                .map(|source| SourceFields::new(sweep, source))
                .collect(),
            q: sweep.q.iter().map(ToString::to_string).collect(),
            row: ByteRecord::new(),
        })
    }

    pub fn write(&mut self, record: &Record) -> Result<()> {
        let place = record.place;
        let source = &self.sources[place.source];
        let code = self.codes.of(place);
        // A maze's discards stand on its first row alone, so that the column adds up. Format 1 repeats them.
        let repeats_discards = self.sweep.format() == Format::V1;
        let mut is_first_row = place.opens_maze();
        for (name, entry) in self.sweep.strategies.iter().zip(&record.entries) {
            let Some(entry) = entry else { continue };
            let shows_discards = std::mem::take(&mut is_first_row) || repeats_discards;
            let discarded = if shows_discards { record.discarded } else { 0 };
            self.row.clear();
            self.row.extend(&source.first);
            self.row.extend([
                &self.q[place.q],
                place.maze.format_into(&mut NumBuffer::new()),
                place.fire.format_into(&mut NumBuffer::new()),
                name,
                entry.outcome.into(),
                entry.steps.format_into(&mut NumBuffer::new()),
                (entry.thinking.as_micros() as u64).format_into(&mut NumBuffer::new()),
                &code,
                discarded.format_into(&mut NumBuffer::new()),
            ]);
            self.row.extend(&source.last);
            self.row
                .extend([entry.moves.as_ref().map_or(Moves::ABSENT, Moves::as_field)]);
            self.csv
                .write_byte_record(&self.row)
                .map_err(Error::unwritable(&self.path))?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.csv.flush().map_err(Error::unwritable(&self.path))
    }
}
