//! A plugin from outside the crate that lights cells in mid-trial.
//!
//! ```text
//! cargo run --release --example lightning
//! cargo run --release --example lightning -- watch
//! ```

use bevy::prelude::*;
use firemaze::{
    sim::{
        Burn, CurrentTrial, Fire, MazeCell, Outcome, Simulation, Source, TickSchedule, TickSet,
        Trial,
    },
    strategy::Entrant,
    world::{Cell, Ground, Probability, Recipe, Seed, Tick},
};

const TICKS_BETWEEN_STRIKES: Tick = 15;
const TRIALS: u64 = 1000;

/// The plugin.
pub fn lightning(app: &mut App) {
    app.add_systems(TickSchedule, strike.in_set(TickSet::Ignite));
}

/// In each trial, ignites the unburnt floor cell that is nearest the middle of the maze.
fn strike(mut trials: Query<(&CurrentTrial, &mut Fire)>, cells: Query<(&MazeCell, &Burn)>) {
    for (current, mut fire) in &mut trials {
        if !current.is_advancing() || !(current.tick() + 1).is_multiple_of(TICKS_BETWEEN_STRIKES) {
            continue;
        }
        let size = current.maze().size();
        let middle = Cell::new(size.width / 2, size.height / 2);
        let target = cells
            .iter_many(size.cells().filter_map(|cell| current.entity(cell)))
            .filter(|(cell, burn)| cell.ground() == Ground::Floor && burn.since().is_none())
            .map(|(cell, _)| cell.cell())
            .min_by_key(|&cell| (cell.manhattan(middle), cell));
        if let Some(target) = target {
            fire.ignite(target);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let racers: Vec<Entrant> = vec!["plan-once".parse()?, "replan".parse()?, "ember".parse()?];
    let first = Trial::new(
        Source::Generated(Recipe::new(31, Probability::percent(25))),
        Probability::percent(15),
        Seed(1),
    );

    #[cfg(feature = "gui")]
    if std::env::args().any(|argument| argument == "watch") {
        return Ok(firemaze::game::watch_with_plugins(
            Some(first),
            racers,
            lightning,
        )?);
    }

    for (weather, mut simulation) in [
        ("calm", Simulation::new(&racers)),
        ("lightning", Simulation::with_plugins(&racers, lightning)),
    ] {
        let mut escapes = vec![0; racers.len()];
        for maze in 0..TRIALS {
            for (count, (finish, _)) in escapes.iter_mut().zip(simulation.run(&Trial {
                maze,
                ..first.clone()
            })?) {
                *count += u64::from(finish.outcome == Outcome::Escaped);
            }
        }
        for (racer, count) in racers.iter().zip(escapes) {
            println!("{weather}: {} escaped {count} of {TRIALS}", racer.name());
        }
    }
    Ok(())
}
