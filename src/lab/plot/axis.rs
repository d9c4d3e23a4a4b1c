//! Axes that fit themselves to the data.

use std::ops::Range;

use plotters::coord::{
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::RangedCoordf64,
};

use crate::lab::stats::tidy;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scale {
    Linear,
    Percent,
    /// With a tick at each power of this base.
    Logarithmic(u8),
    /// Logarithmic and fitted closely, with ticks at round sizes.
    Sizes,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub label: String,
    scale: Scale,
    low: f64,
    high: f64,
}

impl Axis {
    fn new(label: &str, scale: Scale) -> Self {
        Self {
            label: label.into(),
            scale,
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
        }
    }

    pub fn linear(label: &str) -> Self {
        Self::new(label, Scale::Linear)
    }

    /// Shows fractions as percentages.
    pub fn percent(label: &str) -> Self {
        Self::new(label, Scale::Percent)
    }

    pub fn logarithmic(label: &str) -> Self {
        Self::new(label, Scale::Logarithmic(10))
    }

    pub fn doubling(label: &str) -> Self {
        Self::new(label, Scale::Logarithmic(2))
    }

    pub fn sizes(label: &str) -> Self {
        Self::new(label, Scale::Sizes)
    }

    /// Shows at least this range.
    pub fn spanning(self, low: f64, high: f64) -> Self {
        Self {
            low: self.low.min(low),
            high: self.high.max(high),
            ..self
        }
    }

    /// Widened to hold `values`, with a margin so that markers clear the frame.
    pub(super) fn fitted(&self, values: impl Iterator<Item = f64>) -> Self {
        let axis = values
            .filter(|value| value.is_finite())
            .fold(self.clone(), |axis, value| axis.spanning(value, value));
        let (low, high) = if axis.low <= axis.high {
            (axis.low, axis.high)
        } else {
            (1.0, 1.0)
        };
        if self.scale == Scale::Sizes {
            let margin = (high / low).max(2.0).powf(0.04);
            return Self {
                low: low / margin,
                high: high * margin,
                ..axis
            };
        }
        if let Scale::Logarithmic(base) = self.scale {
            let base = f64::from(base);
            let nudge = 1e-9;
            let low = (low.max(1e-6).log(base) + nudge).floor();
            let high = (high.max(1e-6).log(base) - nudge).ceil();
            return Self {
                low: base.powf(low - 0.08),
                high: base.powf(high.max(low + 1.0) + 0.08),
                ..axis
            };
        }
        let margin = if high > low {
            0.025 * (high - low)
        } else {
            0.1
        };
        Self {
            low: low - margin,
            high: high + margin,
            ..axis
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let scaled = |value: f64| {
            if let Scale::Logarithmic(_) | Scale::Sizes = self.scale {
                value.max(self.low).log10()
            } else {
                value
            }
        };
        RangedCoordf64::from(scaled(self.low)..scaled(self.high)).map(&scaled(*value), pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match self.scale {
            Scale::Logarithmic(base) if hint.max_num_points() > 0 => (-20..40)
                .map(|power| f64::from(base).powi(power))
                .filter(|tick| self.range().contains(tick))
                .collect(),
            Scale::Sizes if self.high > 6.0 * self.low => (0..5)
                .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
                .filter(|tick| self.range().contains(tick))
                .collect(),
            _ => RangedCoordf64::from(self.range()).key_points(hint),
        }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        match self.scale {
            Scale::Percent => format!("{} %", tidy(100.0 * value)),
            _ if value.abs() >= 1e4 => {
                indicatif::HumanCount(value.abs().round() as u64).to_string()
            }
            _ => tidy(*value).to_string(),
        }
    }
}
