//! The search for a trial that one strategy loses and another wins.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::{
    game::{
        driver::{Entries, Prepare},
        platform::Job,
    },
    sim::{Outcome, Simulation, Trial},
    strategy::Entrant,
    task::Control,
};

const MAX_TRIALS: u64 = 50_000;

#[derive(Serialize, Deserialize)]
pub(in crate::game) struct FindUpset {
    /// The race before the first that is tried.
    pub after: Prepare,
    pub loser: Entrant,
    pub winner: Entrant,
}

impl Job for FindUpset {
    type Output = Entries;

    fn run(self, control: &Control) -> Result<Self::Output> {
        let [mut loser, mut winner] = [&self.loser, &self.winner]
            .map(|entrant| Simulation::cancellable(std::slice::from_ref(entrant), &control.cancel));
        let escapes = |simulation: &mut Simulation, trial: &Trial| {
            anyhow::Ok(simulation.run(trial)?[0].0.outcome == Outcome::Escaped)
        };
        for number in 1..=MAX_TRIALS {
            control.check()?;
            control.progress.add(1);
            let trial = self.after.trial.following(number, 1);
            // The second plays only where the first has lost.
            if !escapes(&mut loser, &trial)? && escapes(&mut winner, &trial)? {
                return Prepare {
                    trial,
                    ..self.after
                }
                .run(control);
            }
        }
        bail!(
            "in {MAX_TRIALS} trials, {} never won where {} lost",
            self.winner.name(),
            self.loser.name()
        )
    }
}
