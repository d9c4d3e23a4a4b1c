//! The whole assignment, answered in one page from one run.

mod methods;
mod page;
mod pictures;
mod plan;
mod run;
mod searches;
mod strategies;
mod words;

use std::path::{Path, PathBuf};

use page::Section;
pub use plan::Preset;
use run::{MEASUREMENTS, Run};
use searches::Studies;

use super::{
    BotCommand, Control, Error, Result,
    files::write_atomically,
    folder::{Claim, LockedFolder},
    manifest::Manifest,
};
use crate::world::Seed;

const PAGE: &str = "index.html";
/// Besides those of the studies.
const FIGURES: [&str; 11] = [
    "mazes",
    "fire",
    "turn",
    "success",
    "cost",
    "paired",
    "losses",
    "optimum",
    "budget",
    "scenarios",
    "searches",
];

/// The settings of a report.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// How large its experiments are.
    pub preset: Preset,
    /// Decides every maze and fire.
    pub seed: Seed,
    /// The user's own strategies, for Problems 5 and 6.
    pub bots: Vec<BotCommand>,
    /// Who signs it.
    pub author: Option<String>,
}

impl Report {
    /// Takes the measurements that `out` does not hold yet, writes each figure there as SVG, PNG and CSV,
    /// and returns the path of the page.
    pub fn write(&self, out: &Path, control: &Control) -> Result<PathBuf> {
        let run = Run {
            plan: self.preset.plan(),
            seed: self.seed,
            bots: &self.bots,
            out,
            control,
        };
        let folder = LockedFolder::take(out)?;
        // Every claim comes first, so that a refusal costs no work.
        let studies = Studies::claim(&run, &folder)?;
        Claim::take(&folder, self.manifest()?)?.begin()?;
        if self.preset == Preset::Full {
            let length = self.preset.length();
            control.say(&format!(
                "The full report takes {length}. If it is stopped, the same command carries on."
            ));
        }

        let sections = sections(&run, &studies).map_err(|error| match error {
            Error::Interrupted(_) => Error::StoppedEarly {
                folder: out.into(),
                was_fresh: false,
                source: Box::new(error),
            },
            other => other,
        })?;
        let path = out.join(PAGE);
        write_atomically(
            &path,
            page::render(self, &sections).into_string().as_bytes(),
        )?;
        Ok(path)
    }

    fn manifest(&self) -> Result<Manifest> {
        #[derive(serde::Serialize)]
        struct Settings {
            preset: Preset,
            seed: Seed,
        }

        let settings = Settings {
            preset: self.preset,
            seed: self.seed,
        };
        let figures = itertools::iproduct!(FIGURES, ["svg", "png", "csv"]);
        let figures = figures.map(|(name, extension)| format!("{name}.{extension}"));
        let outputs = figures.chain([PAGE, MEASUREMENTS].map(String::from));
        Manifest::new("report.toml".into(), &settings, outputs.collect())
    }
}

fn sections(run: &Run, studies: &Studies) -> Result<[Section; 9]> {
    // First, so that a bot that cannot start is found at once.
    let main = strategies::main_sweep(run)?;
    let comparison = run.remember("searches", || searches::compare(run))?;
    Ok([
        pictures::problem_1(run)?,
        searches::problem_2(run, &studies.reach, &comparison)?,
        searches::problem_3(run, &studies.explored)?,
        searches::problem_4(run, &studies.largest, &comparison)?,
        strategies::problem_5(run, &main)?,
        strategies::problem_6(run, &main)?,
        strategies::problem_7(run)?,
        strategies::problem_8(run)?,
        searches::mifo(run, &comparison, strategies::scenarios(run)?)?,
    ])
}
