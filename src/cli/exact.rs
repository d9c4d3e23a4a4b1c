//! `firemaze exact`.

use std::{io::Write, path::PathBuf};

use anyhow::Result;

use super::shared::MapFlags;
use crate::{strategy::Exact, terminal::log_message, world::ProbabilityList};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A map file. Without `F`, the chance is the mean over every first fire
    #[arg(long, value_name = "FILE")]
    map: PathBuf,
    #[command(flatten)]
    map_flags: MapFlags,
    /// Flammabilities, as 0.1,0.3 or FROM:TO:STEP
    #[arg(long, value_name = "LIST", default_value = "0:1:0.1")]
    q: ProbabilityList,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let map = self
            .map_flags
            .load(Some(&self.map), log_message)?
            .expect("a path is given");
        for (row, &q) in self.q.iter().enumerate() {
            let chance = Exact::chance(&map, q)?;
            writeln!(
                out,
                "{}{q},{chance:.6}",
                if row == 0 { "q,probability\n" } else { "" }
            )?;
            out.flush()?;
        }
        Ok(())
    }
}
