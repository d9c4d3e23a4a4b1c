//! What the player can ask to play.

use anyhow::Result;
use jiff::civil::Date;

use super::PreparedPuzzle;
use crate::{
    game::{driver::PreparedTrial, platform::Job},
    puzzle::{LEVELS, Level, Puzzle, Terms},
    task::Control,
    world::Seed,
};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::game) enum Challenge {
    /// An index into [`LEVELS`].
    Level(usize),
    Daily(Date),
    /// Of the run with this seed.
    Deck {
        seed: Seed,
        number: u32,
    },
    Custom(Terms),
    /// Exactly this board.
    Given(Puzzle),
}

/// How a challenge is introduced.
pub(super) struct Title {
    pub kind: String,
    pub name: String,
    pub tip: &'static str,
}

impl Challenge {
    pub fn today() -> Self {
        Self::Daily(super::daily::today())
    }

    /// Its name in the saved progress.
    pub fn key(&self) -> Option<String> {
        match self {
            Self::Level(index) => Some(format!("level-{}", index + 1)),
            Self::Daily(date) => Some(format!("daily-{date}")),
            Self::Deck { .. } | Self::Custom(_) | Self::Given(_) => None,
        }
    }

    pub(super) fn title(&self) -> Title {
        let of_level = |kind, level: Level| Title {
            kind,
            name: level.name.into(),
            tip: level.tip,
        };
        match *self {
            Self::Level(index) => of_level(
                format!("Level {} of {}", index + 1, LEVELS.len()),
                LEVELS[index],
            ),
            Self::Daily(date) => of_level(date.to_string(), Level::DAILY),
            Self::Deck { number, .. } => Title {
                name: format!("Deck {number}"),
                ..of_level("Run".into(), Level::deck(number))
            },
            Self::Custom(_) | Self::Given(_) => Title {
                kind: "Free play".into(),
                name: "Custom board".into(),
                tip: "Each time you move, the fire may spread.",
            },
        }
    }

    /// The terms of the board that follows so many `tries`. For a given board, those of others like it.
    fn terms(&self, tries: u32) -> Terms {
        match *self {
            Self::Level(index) => {
                LEVELS[index].terms(Seed(u64::from(tries) * 100 + index as u64 + 1))
            }
            Self::Daily(date) => {
                let digits =
                    date.year() as u64 * 10_000 + date.month() as u64 * 100 + date.day() as u64;
                Level::DAILY.terms(Seed(digits))
            }
            Self::Deck { seed, number } => {
                Level::deck(number).terms(Seed(seed.0.wrapping_add(number.into())))
            }
            Self::Custom(ref terms) => terms.clone(),
            Self::Given(ref puzzle) => Terms {
                first: puzzle.trial.clone(),
                people: puzzle.people.len(),
                fog: puzzle.fog,
                demands: None,
            },
        }
    }

    /// A custom board of the same kind.
    pub(super) fn another_like_it(&self) -> Self {
        // Not the next seed, which would be tomorrow's daily board.
        let stride = if let Self::Daily(_) = self {
            1_000_000_000
        } else {
            1
        };
        let mut terms = self.terms(0);
        terms.first.seed.0 = terms.first.seed.0.wrapping_add(stride);
        Self::Custom(terms)
    }

    /// Its board for a player who has had so many `tries` at it.
    pub(super) fn deal(&self, tries: u32) -> Deal {
        match self {
            Self::Given(puzzle) => Deal::Given(puzzle.clone()),
            _ => Deal::To(self.terms(tries)),
        }
    }
}

/// Gets a board ready to play.
#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::game) enum Deal {
    Given(Puzzle),
    To(Terms),
}

impl Job for Deal {
    type Output = PreparedPuzzle;

    fn run(self, control: &Control) -> Result<PreparedPuzzle> {
        match self {
            Self::Given(puzzle) => Ok(PreparedPuzzle::prepare(puzzle)?),
            Self::To(terms) => {
                let (puzzle, maze) = terms.deal(control)?;
                let prepared = PreparedTrial::new(puzzle.trial.clone(), maze, &[])?;
                Ok(PreparedPuzzle::new(puzzle, prepared))
            }
        }
    }
}
