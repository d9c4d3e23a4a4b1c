//! 95 % confidence intervals.

mod clustered;
mod escapes;

pub(crate) use escapes::{Comparison, Escapes};
use statrs::distribution::{ContinuousCDF, StudentsT};

const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// A value with its 95 % interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The share that this one leaves.
    pub fn complement(self) -> Self {
        Self {
            value: 1.0 - self.value,
            low: 1.0 - self.high,
            high: 1.0 - self.low,
        }
    }

    pub fn exactly(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
        }
    }
}

/// The quantile of Student's distribution for a 95 % interval from a sample of this size.
fn student_quantile(sample: f64) -> f64 {
    let freedom = (sample - 1.0).max(1.0);
    let student = StudentsT::new(0.0, 1.0, freedom)
        .ok()
        .filter(|_| freedom < 1e4);
    student.map_or(NORMAL_QUANTILE, |student| student.inverse_cdf(0.975))
}

/// Student's interval for the mean of so many independent values, from their sum and their sum of squares.
pub(crate) fn mean(count: f64, sum: f64, squares: f64) -> Estimate {
    let value = sum / count;
    let variance = (squares - value * sum).max(0.0) / (count - 1.0).max(1.0);
    let reach = student_quantile(count) * (variance / count).sqrt();
    Estimate {
        value,
        low: value - reach,
        high: value + reach,
    }
}

/// Wilson's score interval for a `rate` seen in so many independent trials.
pub(crate) fn wilson(rate: f64, trials: f64) -> Estimate {
    let weight = NORMAL_QUANTILE.powi(2) / trials;
    let centre = (rate + weight / 2.0) / (1.0 + weight);
    let reach = (rate * (1.0 - rate) * weight + weight * weight / 4.0).sqrt() / (1.0 + weight);
    Estimate {
        value: rate,
        low: (centre - reach).max(0.0).min(rate),
        high: (centre + reach).min(1.0).max(rate),
    }
}

/// Six decimal places, so that files show 0.000012 and not a tail of noise.
pub(crate) fn tidy(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
