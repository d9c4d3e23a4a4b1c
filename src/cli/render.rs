//! `firemaze render`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use strum::VariantNames;

use super::{Usage, job, racers::RaceFlags, shared::one_of, trial::TrialFlags};
use crate::{
    lab::{PictureFormat, Race, Theme},
    terminal::log_message,
    world::Tick,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    trial: TrialFlags,
    #[command(flatten)]
    racers: RaceFlags,
    /// The tick to draw, or at which a GIF ends [default: the last]
    #[arg(long, value_name = "N")]
    tick: Option<Tick>,
    /// What to draw on
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Theme>(Theme::VARIANTS.iter().copied()))]
    theme: Theme,
    /// Where to write: .svg or .png for one tick, .gif for the race
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        PictureFormat::of(&self.out).map_err(Usage::of)?;
        if let Some(map) = &self.trial.map
            && same_file::is_same_file(map, &self.out).unwrap_or(false)
        {
            bail!(Usage(format!(
                "--out {} is the file that --map reads; choose another --out",
                self.out.display()
            )));
        }
        let trial = self.trial.trial(log_message)?.unwrap_or_default();
        let is_class = self.racers.folder.is_some();
        let entrants = self.racers.entrants()?;
        job::supervise(None, |control| {
            let race = Race::run(&trial, &entrants, control)?;
            // One broken bot must not cost a class its film.
            if !is_class {
                race.check_all_started()?;
            }
            for (name, fault) in race.faults() {
                control.say(&format!("`{name}` {fault}"));
            }
            let last = race.length();
            if self.tick > Some(last) {
                control.say(&format!("The race ends at tick {last}, so that is drawn."));
            }
            race.save(&self.out, self.tick.unwrap_or(last), self.theme, control)
        })
    }
}
