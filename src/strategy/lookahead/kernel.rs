//! From how late a route is to what it scores.

use super::{Lanes, Ticks};
use crate::world::Probability;

/// Turns how late a route is in one future into a score.
///
/// Counting survivors alone would favour a route that scrapes past the sampled fires by luck.
/// A ramp gives part marks to near misses and full marks only to a margin, which is worth many futures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kernel {
    /// Late by this many ticks scores nothing.
    pub grace: i16,
    /// Early by this many ticks scores in full.
    pub margin: i16,
}

impl Kernel {
    /// A ramp for judging routes of about `length` moves on so many batches. Each side is about
    /// the standard deviation of one delay, and less for short routes and large samples, where
    /// blurring costs more than it gains. At `q = 1` it is a plain step.
    pub fn new(q: Probability, length: usize, batches: usize) -> Self {
        let deviation = ((1.0 - q.get()).sqrt() / q.get()).min(12.0);
        let side =
            (deviation * (length as f64 / 20.0).min(1.0) / (batches as f64).sqrt()).round() as i16;
        Self {
            grace: side + 1,
            margin: side,
        }
    }

    #[inline(always)]
    fn score<T: Ticks>(self, lateness: T) -> T {
        let grace = T::from(self.grace);
        grace - lateness.max(T::from(-self.margin)).min(grace)
    }

    /// The score as a share of full marks.
    pub fn share(self, lateness: impl Ticks) -> f64 {
        f64::from(self.score(lateness).into()) / self.full_marks()
    }

    pub fn full_marks(self) -> f64 {
        f64::from(self.grace + self.margin)
    }

    #[inline(always)]
    pub fn total<T: Ticks>(self, lateness: &Lanes<T>) -> u32 {
        lateness
            .0
            .iter()
            .map(|&lane| self.score(lane))
            .sum::<T>()
            .into() as u32
    }
}
