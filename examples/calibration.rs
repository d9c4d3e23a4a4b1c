//! How well EMBER's stated chance of escape, at its first move, matches what then happens.
//!
//! `cargo run --release --example calibration -- [DIM] [TRIALS]`

use std::sync::mpsc::{Sender, channel};

use firemaze::{
    sim::{Outcome, Simulation, Source, Trial},
    strategy::{Decision, Ember, Entrant, Observation, Strategy},
    world::{Probability, Recipe, Seed, Stream},
};

struct Reporting(Ember, Sender<f64>);

impl Strategy for Reporting {
    fn begin(&mut self, stream: Stream) {
        self.0.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let decision = self.0.decide(seen);
        if seen.tick == 0 {
            let _ = self
                .1
                .send(self.0.insight(seen).chance.map_or(0.0, Probability::get));
        }
        decision
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |place, default| {
        std::env::args()
            .nth(place)
            .map_or(Ok(default), |text| text.parse::<u32>())
    };
    let recipe = Recipe::new(argument(1, 50)?, Probability::percent(30));
    let trials = argument(2, 30_000)?;
    let (sender, chances) = channel();
    let mut simulation = Simulation::new(&[Entrant::new("ember", move || {
        Reporting(Ember::default(), sender.clone())
    })]);

    // For each fifth of the scale: trials, the sum of stated chances, and escapes.
    let mut bins = [[0.0; 3]; 5];
    for number in 0..trials {
        let q = Probability::percent(10 + 10 * (number % 6) as u8);
        let trial = Trial {
            maze: number.into(),
            ..Trial::new(Source::Generated(recipe), q, Seed(2027))
        };
        let escaped = simulation.run(&trial)?[0].0.outcome == Outcome::Escaped;
        let chance = chances.recv()?;
        let bin = &mut bins[((5.0 * chance) as usize).min(4)];
        *bin = [bin[0] + 1.0, bin[1] + chance, bin[2] + f64::from(escaped)];
    }
    println!("| Stated chance | Trials | Mean stated | Escaped |\n|---|--:|--:|--:|");
    for (low, [trials, stated, escapes]) in (0..).step_by(20).zip(bins) {
        println!(
            "| {low} to {} % | {trials} | {:.1} % | {:.1} % |",
            low + 20,
            100.0 * stated / trials,
            100.0 * escapes / trials
        );
    }
    Ok(())
}
