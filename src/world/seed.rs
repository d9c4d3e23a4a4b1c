//! Seeds, and the independent random streams that grow from them.

use std::{fmt, str::FromStr};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize, Serializer};

/// A repeatable stream of random numbers.
pub type Stream = ChaCha8Rng;

/// The number from which an experiment's mazes and fires all follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Written")]
pub struct Seed(pub u64);

/// This text is not a seed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a seed; use a whole number from 0 to {max}", max = u64::MAX)]
pub struct SeedError(pub String);

enum Purpose {
    Maze = 1,
    Fire = 2,
    Planner = 3,
    Spread = 4,
    Puzzle = 5,
    #[cfg(feature = "python")]
    Successors = 6,
}

impl Seed {
    /// The walls and traps of one attempt at maze number `maze`.
    pub(crate) fn maze_stream(self, maze: u64, attempt: u64) -> Stream {
        self.stream(Purpose::Maze, maze, attempt)
    }

    /// Where a fire starts.
    pub(crate) fn fire_stream(self, maze: u64, fire: u64) -> Stream {
        self.stream(Purpose::Fire, maze, fire)
    }

    /// How a fire spreads. Other `settings` give another key, and so independent draws.
    pub(crate) fn spread_stream(self, maze: u64, fire: u64, settings: [u64; 4]) -> Stream {
        let mut keys = self.stream(Purpose::Spread, maze, fire);
        keyed(settings.map(|setting| setting ^ keys.next_u64()))
    }

    /// Where people wait, and the other fires that their board is judged by.
    pub(crate) fn puzzle_stream(self, maze: u64, fire: u64) -> Stream {
        self.stream(Purpose::Puzzle, maze, fire)
    }

    /// The stream of a planner. It is keyed by cipher output, since a stream reveals its key
    /// and the plain key would lead to the fire.
    pub(crate) fn planner_stream(self, maze: u64, fire: u64) -> Stream {
        Stream::from_rng(&mut self.stream(Purpose::Planner, maze, fire))
    }

    /// The seeds that come after this one. None of them leads back to it, or on to the next.
    #[cfg(feature = "python")]
    pub(crate) fn successor_stream(self) -> Stream {
        self.stream(Purpose::Successors, 0, 0)
    }

    fn stream(self, purpose: Purpose, first: u64, second: u64) -> Stream {
        keyed([self.0, purpose as u64, first, second])
    }
}

/// A number below `count`, drawn uniformly.
///
/// Not `random_range`, whose method may change between releases and move every stored maze and fire.
#[inline]
pub(crate) fn pick(stream: &mut Stream, count: usize) -> usize {
    ((u128::from(stream.next_u64()) * count as u128) >> 64) as usize
}

fn keyed(key: [u64; 4]) -> Stream {
    let words = key.map(u64::to_le_bytes);
    Stream::from_seed(std::array::from_fn(|byte| words[byte / 8][byte % 8]))
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = SeedError;

    fn from_str(text: &str) -> Result<Self, SeedError> {
        text.trim()
            .parse()
            .map(Self)
            .map_err(|_| SeedError(text.into()))
    }
}

/// TOML integers stop at 2⁶³, so larger seeds are stored as text.
impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(self.0) {
            Ok(small) => serializer.serialize_i64(small),
            Err(_) => serializer.collect_str(self),
        }
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a seed: a whole number from 0 to 18446744073709551615"
)]
enum Written {
    Number(u64),
    Text(String),
}

impl TryFrom<Written> for Seed {
    type Error = SeedError;

    fn try_from(written: Written) -> Result<Self, SeedError> {
        match written {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse(),
        }
    }
}
