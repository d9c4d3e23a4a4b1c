//! What there is to play: the levels, the daily board and the decks of a run.

use std::sync::Arc;

use super::{Demands, Promise, Terms};
use crate::{
    sim::{Source, Trial},
    world::{Ends, Layout, Map, Probability, Recipe, Seed, Tick},
};

/// A kind of board.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// Its title.
    pub name: &'static str,
    /// A line of advice. It states a rule of the game, or else the promise among its demands.
    pub tip: &'static str,
    mazes: Mazes,
    /// In per cent.
    q: u8,
    /// In per cent.
    traps: u8,
    people: usize,
    fog: bool,
    demands: Demands,
}

#[derive(Clone, Copy, Debug)]
enum Mazes {
    Drawn(&'static str),
    /// With so many per cent of walls.
    Random {
        dim: u32,
        walls: u8,
    },
    Ship {
        dim: u32,
    },
}

const fn random(dim: u32, walls: u8) -> Mazes {
    Mazes::Random { dim, walls }
}

const fn ship(dim: u32) -> Mazes {
    Mazes::Ship { dim }
}

/// In order.
#[rustfmt::skip]
pub const LEVELS: [Level; 12] = {
    use Promise::{EveryoneCanBeSaved, ShortestWayBurns, SomeoneMustBeLeft};
    [
        Level::new("First spark", Mazes::Drawn(include_str!("../../assets/maps/first-spark.txt")), 24, 6)
            .people(1).choices(1).promise(EveryoneCanBeSaved)
            .tip("Fetch who waits, then reach the flag."),
        Level::new("Wide berth", random(11, 32), 20, 5)
            .people(2).choices(2).promise(EveryoneCanBeSaved)
            .tip("Both can be saved. Cells beside the fire are the next to go."),
        Level::new("Hard choice", ship(13), 25, 4)
            .people(3).promise(SomeoneMustBeLeft)
            .tip("You cannot save them all. Know when to leave."),
        Level::new("The long way", random(15, 33), 22, 3)
            .people(3).promise(ShortestWayBurns)
            .tip("The shortest way out will not last."),
        Level::new("Mind your step", random(17, 27), 25, 3)
            .traps(8).people(3)
            .tip("Spikes kill you, and fire runs straight over them."),
        Level::new("Below deck", ship(19), 30, 3)
            .tip("Walls hold fire back. Count its way, not its distance."),
        Level::new("Smoke", random(13, 22), 15, 6)
            .fog().people(3)
            .tip("You see only what is near, but the fire glows and people call out."),
        Level::new("Dry timber", random(21, 34), 35, 2)
            .promise(SomeoneMustBeLeft)
            .tip("The fire is quick, and somebody must be left. Choose who."),
        Level::new("Draught", ship(23), 30, 2)
            .choices(4)
            .tip("Who is worth fetching depends on how the fire turns. Watch it."),
        Level::new("Blind spikes", random(17, 20), 18, 5)
            .fog().traps(6)
            .tip("Smoke and spikes together. A wrong turn costs moves."),
        Level::new("Flashover", random(25, 36), 50, 1)
            .tip("Each move, a cell beside the fire has at least an even chance to catch."),
        Level::new("Inferno", random(23, 23), 25, 4)
            .fog().traps(5).choices(4)
            .tip("In smoke, spikes show only when you are near."),
    ]
};

impl Level {
    /// The kind of the daily board.
    pub const DAILY: Self = Self::new("Daily board", ship(21), 30, 2)
        .choices(4)
        .tip("Everyone gets this board and this fire today.");

    /// The deck of a run with this `number`, from 1. Decks grow and burn faster up to the twentieth, and then fill with smoke.
    pub fn deck(number: u32) -> Self {
        let depth = number.clamp(1, 20) - 1;
        let dim = 12 + depth;
        let q = 20 + depth as u8;
        let spare_moves = 5u32.saturating_sub(depth / 3);
        let is_ship = number % 2 == 1;
        let mazes = if is_ship { ship(dim) } else { random(dim, 32) };
        let mut deck = Self::new("Run", mazes, q, spare_moves)
            .tip("One life and no undo. Leave while you can.");
        if number < 4 {
            deck = deck.people(3);
        }
        if number > 20 {
            deck = deck.fog();
        }
        if number > 4 && !is_ship {
            deck = deck.traps(3);
        }
        deck
    }

    /// The terms on which it is dealt from `seed`.
    pub fn terms(&self, seed: Seed) -> Terms {
        let traps = Probability::percent(self.traps);
        let source = match self.mazes {
            Mazes::Drawn(text) => {
                Source::Map(Arc::new(text.parse::<Map>().expect("a built-in map")))
            }
            Mazes::Random { dim, walls } => Source::Generated(Recipe {
                traps,
                ..Recipe::new(dim, Probability::percent(walls))
            }),
            Mazes::Ship { dim } => Source::Generated(Recipe {
                dim,
                traps,
                // A long way across gives time to see how the fire turns. With random ends, gold was mostly luck.
                ends: Ends::Corners,
                ..Recipe::default().with_layout(Layout::SHIP)
            }),
        };
        Terms {
            first: Trial::new(source, Probability::percent(self.q), seed),
            people: self.people,
            fog: self.fog,
            demands: Some(self.demands),
        }
    }

    /// With four people, three real choices, no traps and no fog.
    const fn new(name: &'static str, mazes: Mazes, q: u8, spare_moves: Tick) -> Self {
        Self {
            name,
            tip: "",
            mazes,
            q,
            traps: 0,
            people: 4,
            fog: false,
            demands: Demands {
                spare_moves,
                choices: 3,
                promise: None,
            },
        }
    }

    const fn tip(self, tip: &'static str) -> Self {
        Self { tip, ..self }
    }

    const fn traps(self, traps: u8) -> Self {
        Self { traps, ..self }
    }

    const fn people(self, people: usize) -> Self {
        Self { people, ..self }
    }

    const fn fog(self) -> Self {
        Self { fog: true, ..self }
    }

    const fn choices(mut self, choices: usize) -> Self {
        self.demands.choices = choices;
        self
    }

    const fn promise(mut self, promise: Promise) -> Self {
        self.demands.promise = Some(promise);
        self
    }
}
