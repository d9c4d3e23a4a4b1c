//! The `moves` column: where a strategy that is not built in went, so that nothing has to run it again.
//!
//! A move is its index in [`Move::ALL`]. Three make a byte, as base-5 digits with the first move lowest. The field is `P`
//! and those bytes in unpadded base64url, or `Z` and the same after raw DEFLATE. The letter keeps it text in a spreadsheet.

use data_encoding::BASE64URL_NOPAD;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};

use crate::world::{Cell, Maze, Move, Tick};

const MOVES_PER_BYTE: usize = 3;
const BASE: u8 = Move::ALL.len() as u8;
/// Fewer bytes are not worth the set-up of a compressor.
const MIN_COMPRESSED_BYTES: usize = 256;
const COMPRESSION_LEVEL: u8 = 6;

/// The encoded moves of one trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Moves(Box<str>);

impl Moves {
    /// The field of a row whose moves are not stored.
    pub(super) const ABSENT: &str = "none";

    /// The moves along `trail`, which has the position at each tick. `None` if it is empty.
    pub fn from_trail(trail: &[Cell]) -> Option<Self> {
        trail.first()?;
        let find_digit = |&[from, to]: &[Cell; 2]| {
            (0..BASE).find(|&digit| from.after(Move::ALL[usize::from(digit)]) == to)
        };
        let digits: Vec<u8> = trail
            .array_windows()
            .map(find_digit)
            .collect::<Option<_>>()?;
        let pack = |digits: &[u8]| digits.iter().rfold(0, |byte, digit| byte * BASE + digit);
        let packed: Vec<u8> = digits.chunks(MOVES_PER_BYTE).map(pack).collect();
        let (prefix, bytes) = match packed.len() {
            ..MIN_COMPRESSED_BYTES => ('P', packed),
            _ => ('Z', compress_to_vec(&packed, COMPRESSION_LEVEL)),
        };
        Some(Self(
            format!("{prefix}{}", BASE64URL_NOPAD.encode(&bytes)).into(),
        ))
    }

    pub(super) fn from_field(field: &str) -> Option<Self> {
        (!field.is_empty() && field != Self::ABSENT).then(|| Self(field.into()))
    }

    pub(super) fn as_field(&self) -> &str {
        &self.0
    }

    /// The position at each tick, or `None` unless these are `step_count` moves that stay inside `maze`.
    pub fn decode_trail(&self, maze: &Maze, step_count: Tick) -> Option<Vec<Cell>> {
        let byte_count = (step_count as usize).div_ceil(MOVES_PER_BYTE);
        let (prefix, text) = self.0.split_at_checked(1)?;
        let bytes = BASE64URL_NOPAD.decode(text.as_bytes()).ok()?;
        let packed = match prefix {
            "P" => bytes,
            "Z" => decompress_to_vec_with_limit(&bytes, byte_count).ok()?,
            _ => return None,
        };
        let digits = packed
            .iter()
            .flat_map(|byte| [1, BASE, BASE * BASE].map(|weight| byte / weight % BASE));
        let mut trail = vec![maze.start];
        for digit in digits.take(step_count as usize) {
            let next = trail.last()?.after(Move::ALL[usize::from(digit)]);
            trail.push(maze.size().contains(next).then_some(next)?);
        }
        (packed.len() == byte_count).then_some(trail)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::world::{Ground, Size};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn trails_round_trip(indices in vec(0..5usize, 0..2000)) {
            let maze = Maze::filled(Size::new(9, 7), Ground::Floor);
            let mut trail = vec![maze.start];
            for index in indices {
                let next = trail[trail.len() - 1].after(Move::ALL[index]);
                trail.extend(maze.size().contains(next).then_some(next));
            }
            let moves = Moves::from_trail(&trail).unwrap();
            let step_count = trail.len() as Tick - 1;
            prop_assert!(moves.as_field().len() <= 3 + trail.len() / 2);
            prop_assert_eq!(moves.decode_trail(&maze, step_count + 3), None);
            prop_assert_eq!(moves.decode_trail(&maze, step_count), Some(trail));
        }
    }
}
