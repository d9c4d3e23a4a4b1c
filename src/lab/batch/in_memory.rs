//! A sweep where there are neither threads nor files. One side plays the trials, and the other keeps their rows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    MAP, Mazes, Record, RowWriter, SETTINGS, Settings, Summary, Sweep, TRIALS, Tally, VERSIONS,
    Versions, rows::TimeRounding, workers::record_trial,
};
use crate::{
    lab::{Control, Error, Result},
    sim::Simulation,
    world::Map,
};

/// A sweep of built-in strategies, as its folder would describe it.
#[derive(Serialize, Deserialize)]
pub(crate) struct PortableSweep {
    settings: String,
    map: Option<Map>,
}

impl PortableSweep {
    pub fn new(sweep: &Sweep) -> Result<Self> {
        let map = match &sweep.mazes {
            Mazes::Map(map) => Some(Map::clone(map)),
            Mazes::Generated(_) => None,
        };
        let settings = toml::to_string(&sweep.settings()).map_err(Error::internal)?;
        Ok(Self { settings, map })
    }

    /// Plays every trial on this thread, and hands them to `deliver` in order.
    pub fn play(self, control: &Control, mut deliver: impl FnMut(Record)) -> Result<()> {
        let settings: Settings = toml::from_str(&self.settings).map_err(Error::internal)?;
        let sweep = settings.resolve_on(self.map.map(Arc::new))?;
        let mut simulation = Simulation::new(&sweep.preflight(control)?.entrants);
        let columns: Vec<_> = (0..sweep.strategies.len()).collect();
        for place in sweep.places() {
            deliver(record_trial(&sweep, &mut simulation, place, &columns)?);
        }
        Ok(())
    }
}

pub(crate) struct ResultsInMemory {
    sweep: Sweep,
    tally: Tally,
    rounding: TimeRounding,
    rows: Vec<u8>,
}

impl ResultsInMemory {
    pub fn new(sweep: &Sweep) -> Self {
        Self {
            sweep: sweep.clone(),
            tally: Tally::new(sweep),
            rounding: TimeRounding::default(),
            rows: Vec::new(),
        }
    }

    /// Takes the next trials.
    pub fn add(&mut self, records: &mut [Record]) -> Result<()> {
        let needs_header = self.rows.is_empty();
        let mut writer =
            RowWriter::new(TRIALS.as_ref(), &mut self.rows, &self.sweep, needs_header)?;
        for record in records {
            self.rounding.apply(record);
            self.tally.add(record);
            writer.write(record)?;
        }
        writer.flush()
    }

    pub fn trials(&self) -> u64 {
        self.tally.trials()
    }

    pub fn summary(&self) -> Summary {
        self.tally.summary()
    }

    /// The name and the bytes of each file that `plot` needs to make the rest of a results folder.
    pub fn files(&self) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let PortableSweep { settings, map } = PortableSweep::new(&self.sweep)?;
        let versions = toml::to_string(&Versions::measure(&self.sweep, &self.sweep.entrants()?))
            .map_err(Error::internal)?;
        let mut files = vec![
            (SETTINGS, settings.into()),
            (VERSIONS, versions.into()),
            (TRIALS, self.rows.clone()),
        ];
        files.extend(map.map(|map| (MAP, map.to_string().into())));
        Ok(files)
    }
}
