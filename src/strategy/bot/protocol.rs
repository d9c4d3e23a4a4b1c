//! The lines that pass between firemaze and a bot.

use std::str::FromStr;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::world::{Cell, Direction, Map, Move, Outcome, Probability, Size, Tick};

pub(super) const VERSION: u32 = 1;
/// A note is cut to so many characters.
const MAX_NOTE: usize = 200;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Message<'a> {
    Hello {
        protocol: u32,
    },
    Maze {
        width: u32,
        height: u32,
        start: Cell,
        goal: Cell,
        rows: Vec<String>,
    },
    Trial {
        q: Probability,
        seed: u32,
    },
    Turn {
        id: u64,
        tick: Tick,
        position: Cell,
        fire: &'a [Cell],
    },
    End {
        outcome: Outcome,
        steps: Tick,
    },
}

impl Message<'_> {
    pub fn maze(map: &Map) -> Self {
        let Size { width, height } = map.maze.size();
        Self::Maze {
            width,
            height,
            start: map.maze.start,
            goal: map.maze.goal,
            rows: map.rows().collect(),
        }
    }

    pub fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("messages hold only numbers and text");
        line.push(b'\n');
        line
    }
}

/// A bot's answer to one turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct BotReply {
    /// The `id` of the turn that it answers.
    pub id: u64,
    /// The moves to make. None means that it gives up.
    pub moves: Vec<Move>,
    /// Keep to the moves even when fire lands on them.
    pub commit: bool,
    pub note: Option<String>,
    pub values: Option<Values>,
}

/// A number or nothing for each cell.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "`values` must be rows of numbers")]
pub(super) enum Values {
    Rows(Vec<Vec<Option<f64>>>),
    Flat(Vec<Option<f64>>),
}

impl Values {
    /// In reading order, if they fit a maze of this size.
    pub fn flatten(self, size: Size) -> Result<Vec<Option<f64>>, String> {
        let flat = match self {
            Self::Rows(rows) if rows.iter().all(|row| row.len() == size.width as usize) => {
                rows.concat()
            }
            Self::Rows(_) => Vec::new(),
            Self::Flat(flat) => flat,
        };
        if flat.len() == size.area() {
            return Ok(flat);
        }
        let Size { width, height } = size;
        Err(format!(
            "sent `values` that are not {height} rows of {width} numbers"
        ))
    }
}

impl FromStr for BotReply {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Written {
            id: u64,
            moves: String,
            #[serde(default)]
            commit: bool,
            note: Option<String>,
            values: Option<Values>,
        }

        let Written {
            id,
            moves,
            commit,
            note,
            values,
        } = read(line)?;
        let moves = moves
            .chars()
            .map(|letter| match letter.to_ascii_uppercase() {
                'U' => Ok(Move::Go(Direction::Up)),
                'R' => Ok(Move::Go(Direction::Right)),
                'D' => Ok(Move::Go(Direction::Down)),
                'L' => Ok(Move::Go(Direction::Left)),
                'W' => Ok(Move::Stay),
                _ => Err(format!(
                    "sent the move {letter:?}; the moves are U, R, D, L and W"
                )),
            });
        Ok(Self {
            id,
            moves: moves.collect::<Result<_, _>>()?,
            commit,
            note: note.map(|note| note.chars().take(MAX_NOTE).collect()),
            values,
        })
    }
}

/// A bot's answer to `hello`.
#[derive(Debug, Deserialize)]
pub(super) struct Greeting {
    protocol: u32,
    /// Anything at all, since unknown fields of a greeting have always been ignored.
    #[serde(default)]
    wants: serde_json::Value,
}

impl Greeting {
    /// The greeting that ends `line`, or `None` for other text, such as a library's banner.
    pub fn find(line: &str) -> Option<Result<Self, String>> {
        let (prefix, reply) = line.split_at(line.find('{')?);
        let greeting = read::<Self>(reply);
        let is_reply = greeting.is_ok() || prefix.is_empty() && reply.contains("\"protocol\"");
        is_reply.then(|| {
            greeting.and_then(|greeting| match greeting.protocol {
                VERSION => Ok(greeting),
                other => Err(format!("speaks protocol {other}, not {VERSION}")),
            })
        })
    }

    pub fn wants_end(&self) -> bool {
        let mut wanted = self.wants.as_array().into_iter().flatten();
        wanted.any(|message| message == "end")
    }
}

fn read<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    let shorten = |text: &str| text.trim().chars().take(100).collect::<String>();
    serde_json::from_str(line).map_err(|error| {
        // Python writes these for such numbers.
        let is_not_finite = line.contains("Infinity") || line.contains("NaN");
        let cause = if is_not_finite && error.is_syntax() {
            "JSON has no Infinity or NaN; send null".into()
        } else {
            shorten(&error.to_string())
        };
        format!(
            "printed {:?}, which is not a reply ({cause})",
            shorten(line)
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn replies_come_back(id: u64, moves in vec(0..5usize, 0..30), commit: bool) {
            let letters: String = moves.iter().map(|&index| &"URDLW"[index..=index]).collect();
            let line = serde_json::json!({ "id": id, "moves": letters, "commit": commit });
            let moves = moves.iter().map(|&index| Move::ALL[index]).collect();
            prop_assert_eq!(line.to_string().parse(), Ok(BotReply { id, moves, commit, ..BotReply::default() }));
        }

        #[test]
        fn damaged_replies_are_read_or_explained(at in 0..22usize, removed in 0..4usize, inserted in ".{0,3}") {
            let mut line = r#"{"id":1,"moves":"RDW"}"#.to_owned();
            line.replace_range(at..line.len().min(at + removed), &inserted);
            prop_assert!(line.parse::<BotReply>().err().is_none_or(|cause| cause.starts_with("printed") || cause.starts_with("sent")));
        }
    }
}
