//! Parts of a sweep.

use std::{fmt, ops::Range, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

/// One of several equal parts of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Shard {
    pub(super) index: u32,
    pub(super) count: u32,
}

impl Shard {
    /// The only part of one.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The first fire of `maze` that this shard plays. It then plays every `count`-th one.
    ///
    /// This does not depend on how many mazes and fires there are, so a shard keeps its trials when the sweep grows.
    pub(super) fn first_fire(self, maze: u64) -> u64 {
        let count = u64::from(self.count);
        (u64::from(self.index) + maze % count * self.stride()) % count
    }

    /// Near `count` over the golden ratio, so that a few mazes of a few fires still spread over all
    /// shards. It has no factor in common with `count`, so that `count` mazes begin on every fire once.
    fn stride(self) -> u64 {
        let count = u64::from(self.count);
        let near = count * 618 / 1000;
        (near..count)
            .find(|&stride| num_integer::gcd(stride, count) == 1)
            .unwrap_or(1)
    }

    /// In format 1 a shard has one run of the `total` pairs of a maze and a fire.
    pub(super) fn run_of(self, total: u64) -> Range<u64> {
        let bound =
            |part: u32| (u128::from(total) * u128::from(part) / u128::from(self.count)) as u64;
        bound(self.index)..bound(self.index + 1)
    }
}

/// This text is not a shard.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a shard; write I/N, with I from 0 to N-1")]
pub struct ShardError(pub String);

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Some(Self {
                    index: index.trim().parse().ok()?,
                    count: count.trim().parse().ok()?,
                })
            })
            .filter(|shard| shard.index < shard.count)
            .ok_or_else(|| ShardError(text.into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
