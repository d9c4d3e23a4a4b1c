//! One number for each future of a batch.

use std::{
    fmt::Debug,
    iter::Sum,
    ops::{Add, BitOr, BitXor, Neg, Sub},
};

/// The number of futures in a batch.
pub const LANES: usize = 64;

/// A count of ticks from now. `i16` is twice as fast as `i32`, and enough for all but the longest routes.
pub trait Ticks:
    Copy
    + Debug
    + Default
    + Ord
    + Send
    + Sync
    + Sum
    + From<i16>
    + Into<i32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + 'static
{
    const MIN: Self;
    /// The longest route that can be judged. The rest of the range is room for margins.
    const LONGEST: usize;

    /// `ticks`, or the most that fits.
    fn clamped(ticks: usize) -> Self;

    fn saturating_add(self, other: Self) -> Self;
}

macro_rules! impl_ticks {
    ($integer:ty, $longest:expr) => {
        impl Ticks for $integer {
            const MIN: Self = Self::MIN;
            const LONGEST: usize = $longest;

            #[inline(always)]
            fn clamped(ticks: usize) -> Self {
                ticks.min(Self::MAX as usize) as Self
            }

            #[inline(always)]
            fn saturating_add(self, other: Self) -> Self {
                Self::saturating_add(self, other)
            }
        }
    };
}

impl_ticks!(i16, 32_000);
impl_ticks!(i32, 1 << 26);

/// Ticks, one count a future. The plain loops over it compile to vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; LANES]);

impl<T: Ticks> Lanes<T> {
    #[inline(always)]
    pub const fn splat(ticks: T) -> Self {
        Self([ticks; LANES])
    }

    /// Empties `buffer` and gives it room for `count`. Growing later would copy it all in one go,
    /// which no deadline could interrupt.
    pub fn make_room(buffer: &mut Vec<Self>, count: usize) {
        buffer.clear();
        if buffer.capacity() < count {
            // Freed first, so that the old and the new are never held together.
            buffer.shrink_to_fit();
            buffer.reserve_exact(count);
        }
    }

    #[inline(always)]
    pub fn zip(&self, other: &[T; LANES], combine: impl Fn(T, T) -> T) -> Self {
        let mut result = *self;
        for (lane, &other) in result.0.iter_mut().zip(other) {
            *lane = combine(*lane, other);
        }
        result
    }

    /// Lowers each lane to at most `offer`'s, and says whether any fell.
    #[inline(always)]
    pub fn lower_to(&mut self, offer: &Self) -> bool {
        let mut fell = T::from(0);
        for (lane, &offer) in self.0.iter_mut().zip(&offer.0) {
            let lower = offer.min(*lane);
            fell = fell | (lower ^ *lane);
            *lane = lower;
        }
        fell != T::from(0)
    }

    #[inline(always)]
    pub fn is_anywhere_below(&self, bound: &Self) -> bool {
        let mut lowered = *bound;
        lowered.lower_to(self)
    }

    /// The mean of a few lanes.
    #[inline(always)]
    pub fn typical(&self) -> i32 {
        self.0[..8].iter().map(|&lane| lane.into()).sum::<i32>() >> 3
    }
}
