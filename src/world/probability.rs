//! Probabilities, alone and in lists.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A number from 0 to 1, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Probability(f64);

/// What is wrong with a probability, or with a list of them.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProbabilityError {
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error("{0} is not a probability; it must be from 0 to 1")]
    OutOfRange(f64),
    #[error("`{0}` is neither a number nor FROM:TO:STEP")]
    NotAnItem(String),
    #[error("the step is {0}; it must be a number above 0")]
    Step(f64),
    #[error("the range starts at {from}, past its end at {to}")]
    Backwards { from: f64, to: f64 },
    #[error("the list is empty")]
    EmptyList,
    #[error("a list holds at most {} values", ProbabilityList::MAX_LEN)]
    LongList,
}

/// For `?` in a function whose errors are text.
impl From<ProbabilityError> for String {
    fn from(error: ProbabilityError) -> Self {
        error.to_string()
    }
}

impl Probability {
    /// Never.
    pub const ZERO: Self = Self(0.0);
    /// Always.
    pub const ONE: Self = Self(1.0);

    /// Refuses anything outside 0 to 1, and NaN.
    pub fn new(value: f64) -> Result<Self, ProbabilityError> {
        if (0.0..=1.0).contains(&value) {
            Ok(Self(value.abs()))
        } else {
            Err(ProbabilityError::OutOfRange(value))
        }
    }

    /// So many hundredths, up to certainty.
    pub const fn percent(hundredths: u8) -> Self {
        Self((hundredths as f64 / 100.0).min(1.0))
    }

    /// The plain number.
    pub const fn get(self) -> f64 {
        self.0
    }

    /// The probability in units of 2⁻⁶⁴. Sampling with integers gives the same draws on any platform.
    pub(crate) fn threshold(self) -> u128 {
        (self.0 * (1u128 << 64) as f64) as u128
    }
}

impl TryFrom<f64> for Probability {
    type Error = ProbabilityError;

    fn try_from(value: f64) -> Result<Self, ProbabilityError> {
        Self::new(value)
    }
}

impl FromStr for Probability {
    type Err = ProbabilityError;

    fn from_str(text: &str) -> Result<Self, ProbabilityError> {
        Self::new(number(text)?)
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn number(text: &str) -> Result<f64, ProbabilityError> {
    text.trim()
        .parse()
        .map_err(|_| ProbabilityError::NotANumber(text.trim().into()))
}

/// Distinct probabilities in rising order, written `0.1,0.3` or `FROM:TO:STEP`.
///
/// ```
/// let list: firemaze::world::ProbabilityList = "0.4:0.6:0.05".parse()?;
/// assert_eq!(list.to_string(), "0.4,0.45,0.5,0.55,0.6");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written")]
pub struct ProbabilityList(Vec<Probability>);

impl ProbabilityList {
    /// The most values that a list may hold.
    pub const MAX_LEN: usize = 10_001;

    /// Sorts the values and drops repeats.
    pub fn new(mut values: Vec<Probability>) -> Result<Self, ProbabilityError> {
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        values.dedup();
        match values.len() {
            0 => Err(ProbabilityError::EmptyList),
            1..=Self::MAX_LEN => Ok(Self(values)),
            _ => Err(ProbabilityError::LongList),
        }
    }

    fn range(from: &str, to: &str, step: &str) -> Result<Vec<Probability>, ProbabilityError> {
        let from = from.parse::<Probability>()?.0;
        let to = to.parse::<Probability>()?.0;
        let step = number(step)?;
        if !(step > 0.0 && step.is_finite()) {
            return Err(ProbabilityError::Step(step));
        }
        if from > to {
            return Err(ProbabilityError::Backwards { from, to });
        }
        let steps = ((to - from) / step + 1e-9).floor();
        if steps >= Self::MAX_LEN as f64 {
            return Err(ProbabilityError::LongList);
        }
        // Twelve digits hide the error of binary fractions: 0.15, not 0.15000000000000002.
        (0..=steps as u32)
            .map(|i| format!("{:.11e}", (from + f64::from(i) * step).min(to)).parse())
            .collect()
    }
}

impl From<Probability> for ProbabilityList {
    fn from(value: Probability) -> Self {
        Self(vec![value])
    }
}

impl std::ops::Deref for ProbabilityList {
    type Target = [Probability];

    fn deref(&self) -> &[Probability] {
        &self.0
    }
}

impl FromStr for ProbabilityList {
    type Err = ProbabilityError;

    fn from_str(text: &str) -> Result<Self, ProbabilityError> {
        let mut values = Vec::new();
        for item in text.split(',').filter(|item| !item.trim().is_empty()) {
            match item.split(':').collect::<Vec<_>>()[..] {
                [value] => values.push(value.parse()?),
                [from, to, step] => values.extend(Self::range(from, to, step)?),
                _ => return Err(ProbabilityError::NotAnItem(item.into())),
            }
            if values.len() > 2 * Self::MAX_LEN {
                return Err(ProbabilityError::LongList);
            }
        }
        Self::new(values)
    }
}

impl fmt::Display for ProbabilityList {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self
                .iter()
                .map(Probability::to_string)
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, a list of numbers or \"FROM:TO:STEP\""
)]
enum Written {
    One(f64),
    Many(Vec<f64>),
    Text(String),
}

impl TryFrom<Written> for ProbabilityList {
    type Error = ProbabilityError;

    fn try_from(written: Written) -> Result<Self, ProbabilityError> {
        match written {
            Written::One(value) => Self::new(vec![Probability::new(value)?]),
            Written::Many(values) => Self::new(
                values
                    .into_iter()
                    .map(Probability::new)
                    .collect::<Result<_, _>>()?,
            ),
            Written::Text(text) => text.parse(),
        }
    }
}
