//! Trial codes: a whole trial in one word.
//!
//! `FM`, the format's number and a dash, then Crockford base 32 of two postcard records and a 16-bit checksum.
//! A puzzle puts an appendix before the checksum, which a trial passes over.

use std::{
    fmt::NumBuffer,
    sync::{Arc, LazyLock},
};

use data_encoding::{Encoding, Specification};
use serde::{Deserialize, Serialize};

use super::{Format, Source, Trial};
use crate::world::{Ends, Layout, Map, Probability, Recipe, Seed, Tick};

const PREFIX: &str = "FM";
const MAX_MAP_BYTES: usize = 1 << 25;

static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
    specification.ignore = "-".into();
    specification.translate.from = "OIL".into();
    specification.translate.to = "011".into();
    specification.encoding().expect("32 distinct symbols")
});

#[derive(Serialize, Deserialize)]
enum Ground {
    Generated {
        dim: u32,
        p: Packed,
        traps: Packed,
    },
    /// The text map, deflated.
    Embedded(Vec<u8>),
    /// The checksum of a text map that is too long to embed.
    Elsewhere(u32),
    /// As `Generated`, with another layout or other ends than the assignment's.
    Arranged {
        dim: u32,
        p: Packed,
        traps: Packed,
        layout: u8,
        ends: u8,
    },
}

#[derive(Serialize, Deserialize)]
struct Draw {
    q: Packed,
    seed: u64,
    maze: u64,
    fire: u64,
    max_steps: Option<Tick>,
}

/// Whole percentages take one byte; anything else keeps all its bits.
#[derive(Serialize, Deserialize)]
struct Packed(u64);

impl Packed {
    fn new(value: Probability) -> Self {
        let percent = (value.get() * 100.0).round() as u8;
        Self(if Probability::percent(percent) == value {
            percent.into()
        } else {
            value.get().to_bits() + 101
        })
    }

    fn unpack(self) -> Option<Probability> {
        match self.0.checked_sub(101) {
            None => Some(Probability::percent(self.0 as u8)),
            Some(bits) => Probability::new(f64::from_bits(bits)).ok(),
        }
    }
}

/// Why a trial code cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CodeError {
    #[error("this is not a trial code; those start with {PREFIX}{}-", Format::CURRENT.number())]
    NotACode,
    #[error("this trial code comes from a newer firemaze; upgrade to open it")]
    Newer,
    #[error("this trial code is mistyped or cut short: its checksum does not match")]
    Mistyped,
    #[error(
        "this trial code's map is too large to fit in it; add --map with the map.txt of its batch"
    )]
    NeedsMap,
    #[error("this trial code was made for another map")]
    OtherMap,
}

/// Writes the codes of trials that share a [`Source`].
#[derive(Clone, Debug)]
pub struct TrialCoder {
    ground: Vec<u8>,
}

impl TrialCoder {
    /// Every row of a batch repeats its code, so a map is embedded there only up to this many bytes.
    const MAX_IN_ROW: usize = 320;

    /// With a map of so many bytes, a code still fits a line of Windows' `cmd`.
    const MAX_IN_COMMAND: usize = 4096;

    /// Codes that hold everything, however large the map.
    pub fn complete(source: &Source) -> Self {
        Self::new(source, usize::MAX)
    }

    /// Codes of bounded length. Those of a large map need the map beside them.
    pub fn bounded(source: &Source) -> Self {
        Self::new(source, Self::MAX_IN_ROW)
    }

    /// As [`Self::bounded`], but as long as any shell takes.
    pub fn for_commands(source: &Source) -> Self {
        Self::new(source, Self::MAX_IN_COMMAND)
    }

    fn new(source: &Source, max_bytes: usize) -> Self {
        let ground = match source {
            Source::Generated(recipe) if recipe.is_assignment_maze() => Ground::Generated {
                dim: recipe.dim,
                p: Packed::new(recipe.p),
                traps: Packed::new(recipe.traps),
            },
            Source::Generated(recipe) => Ground::Arranged {
                dim: recipe.dim,
                p: Packed::new(recipe.p),
                traps: Packed::new(recipe.traps),
                layout: recipe.layout.number(),
                ends: recipe.ends as u8,
            },
            Source::Map(map) => {
                let text = map.to_string();
                let effort = if text.len() < 1 << 16 { 9 } else { 1 };
                match miniz_oxide::deflate::compress_to_vec(text.as_bytes(), effort) {
                    deflated if deflated.len() <= max_bytes => Ground::Embedded(deflated),
                    _ => Ground::Elsewhere(crc32fast::hash(text.as_bytes())),
                }
            }
        };
        Self {
            ground: postcard::to_vec(&ground).expect("plain data"),
        }
    }

    /// The code of `trial`, whose source must be this coder's.
    pub fn encode(&self, trial: &Trial) -> String {
        self.encode_with(trial, &[])
    }

    pub(crate) fn encode_with(&self, trial: &Trial, appendix: &[u8]) -> String {
        let &Trial {
            q,
            seed: Seed(seed),
            maze,
            fire,
            max_steps,
            format,
            ..
        } = trial;
        let mut bytes = Vec::with_capacity(self.ground.len() + 48);
        bytes.extend(&self.ground);
        postcard::to_extend(
            &Draw {
                q: Packed::new(q),
                seed,
                maze,
                fire,
                max_steps,
            },
            &mut bytes,
        )
        .expect("plain data");
        bytes.extend(appendix);
        bytes.extend(checksum(format, &bytes));
        let mut code = String::with_capacity(8 + 2 * bytes.len());
        code.extend([
            PREFIX,
            format.number().format_into(&mut NumBuffer::new()),
            "-",
        ]);
        BASE32.encode_append(&bytes, &mut code);
        code
    }

    /// The format of a code as firemaze wrote it.
    pub(crate) fn format_of(code: &str) -> Option<Format> {
        split_prefix(code).ok().map(|(format, _)| format)
    }

    /// The trial that `code` stands for. `map` is needed only when the code does not hold its map.
    pub fn decode(code: &str, map: Option<Map>) -> Result<Trial, CodeError> {
        Self::decode_with_appendix(code, map).map(|(trial, _)| trial)
    }

    pub(crate) fn decode_with_appendix(
        code: &str,
        map: Option<Map>,
    ) -> Result<(Trial, Vec<u8>), CodeError> {
        let code = code
            .split_whitespace()
            .collect::<String>()
            .to_ascii_uppercase();
        let (format, body) = split_prefix(code.trim_matches(['"', '\'', '`', '.']))?;
        let bytes = BASE32
            .decode(body.as_bytes())
            .map_err(|_| CodeError::Mistyped)?;
        let (payload, _) = bytes
            .split_last_chunk()
            .filter(|(payload, sum)| checksum(format, payload) == **sum)
            .ok_or(CodeError::Mistyped)?;
        let ((ground, draw), appendix): ((Ground, Draw), _) =
            postcard::take_from_bytes(payload).map_err(|_| CodeError::Mistyped)?;

        let source = match ground {
            Ground::Generated { dim, p, traps } => Source::Generated(unpack(dim, p, traps)?),
            Ground::Arranged {
                dim,
                p,
                traps,
                layout,
                ends,
            } => Source::Generated(Recipe {
                layout: Layout::all().nth(layout.into()).ok_or(CodeError::Newer)?,
                ends: Ends::from_repr(ends).ok_or(CodeError::Newer)?,
                ..unpack(dim, p, traps)?
            }),
            Ground::Embedded(deflated) => {
                Source::Map(Arc::new(inflate(&deflated).ok_or(CodeError::Mistyped)?))
            }
            Ground::Elsewhere(sum) => match map {
                Some(map) if crc32fast::hash(map.to_string().as_bytes()) == sum => {
                    Source::Map(Arc::new(map))
                }
                Some(_) => return Err(CodeError::OtherMap),
                None => return Err(CodeError::NeedsMap),
            },
        };
        let Draw {
            q,
            seed,
            maze,
            fire,
            max_steps,
        } = draw;
        let trial = Trial {
            source,
            q: q.unpack().ok_or(CodeError::Mistyped)?,
            seed: Seed(seed),
            maze,
            fire,
            max_steps,
            format,
        };
        Ok((trial, appendix.into()))
    }
}

/// Its code.
impl From<Trial> for String {
    fn from(trial: Trial) -> Self {
        TrialCoder::complete(&trial.source).encode(&trial)
    }
}

impl TryFrom<String> for Trial {
    type Error = CodeError;

    fn try_from(code: String) -> Result<Self, CodeError> {
        TrialCoder::decode(&code, None)
    }
}

fn unpack(dim: u32, p: Packed, traps: Packed) -> Result<Recipe, CodeError> {
    Ok(Recipe {
        traps: traps.unpack().ok_or(CodeError::Mistyped)?,
        ..Recipe::new(dim, p.unpack().ok_or(CodeError::Mistyped)?)
    })
}

/// The format of `code`, and what follows its prefix.
fn split_prefix(code: &str) -> Result<(Format, &str), CodeError> {
    let (number, body) = code
        .strip_prefix(PREFIX)
        .and_then(|rest| rest.split_once('-'))
        .ok_or(CodeError::NotACode)?;
    match number.parse::<u32>() {
        Ok(number) if number > Format::CURRENT.number() => Err(CodeError::Newer),
        number => Ok((
            number
                .ok()
                .and_then(Format::from_repr)
                .ok_or(CodeError::NotACode)?,
            body,
        )),
    }
}

/// It depends on the format, so that a mistyped prefix cannot open another fire.
fn checksum(format: Format, bytes: &[u8]) -> [u8; 2] {
    let salt = format.number() - Format::V1.number();
    ((crc32fast::hash(bytes) ^ salt) as u16).to_le_bytes()
}

fn inflate(deflated: &[u8]) -> Option<Map> {
    let text = miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, MAX_MAP_BYTES).ok()?;
    String::from_utf8(text).ok()?.parse().ok()
}
