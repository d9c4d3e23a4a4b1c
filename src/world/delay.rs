//! How long fire takes to cross from a cell to its neighbour.
//!
//! A burning cell tries each neighbour with probability `q` every tick, which is the same as
//! `1 − (1−q)^k` for a cell with `k` burning neighbours. The wait for one success is geometric.

use rand::Rng;

use super::Probability;

/// The geometric distribution, in integers so that every platform draws the same delays.
#[derive(Clone, Debug)]
pub(crate) struct DelayLaw {
    q: Probability,
    /// `within[d]` is the chance of a delay of at most `d + 1`, in units of 2⁻⁶⁴.
    within: [u64; Self::LONGEST as usize],
    /// The delay for each first byte of a random number, or 0 where that byte does not settle it.
    by_first_byte: [u8; 256],
}

impl DelayLaw {
    /// The longest delay drawn at once. The distribution has no memory, so a longer one is this
    /// many ticks and then a fresh draw.
    pub const LONGEST: u8 = 63;
    /// Stands for every delay past [`Self::LONGEST`].
    pub const LATER: u8 = Self::LONGEST + 1;

    pub fn new(q: Probability) -> Self {
        let mut law = Self {
            q,
            within: [u64::MAX; Self::LONGEST as usize],
            by_first_byte: [1; 256],
        };
        let Ok(chance) = u64::try_from(q.threshold()) else {
            return law;
        };
        let mut below = 0u64;
        for bound in &mut law.within {
            below += ((u128::from(!below) * u128::from(chance)) >> 64) as u64;
            *bound = below;
        }

        law.by_first_byte = [0; 256];
        let mut first_byte = 0;
        for (delay, bound) in (1..).zip(law.within) {
            if let Some(bytes) = law
                .by_first_byte
                .get_mut(first_byte..(bound >> 56) as usize)
            {
                bytes.fill(delay);
            }
            first_byte = bound.div_ceil(1 << 56) as usize;
            if first_byte == 256 {
                break;
            }
        }
        law.by_first_byte[first_byte..].fill(Self::LATER);
        law
    }

    pub fn q(&self) -> Probability {
        self.q
    }

    pub fn never_spreads(&self) -> bool {
        self.q == Probability::ZERO
    }

    /// The delay that a uniform 64-bit number stands for.
    fn quantile(&self, number: u64) -> u8 {
        match self.by_first_byte[(number >> 56) as usize] {
            0 => self.within.partition_point(|&bound| bound <= number) as u8 + 1,
            delay => delay,
        }
    }

    /// A delay from one random byte, with more from `rng` in the few cases that need it.
    #[inline]
    pub fn draw(&self, byte: u8, rng: &mut impl Rng) -> u8 {
        match self.by_first_byte[usize::from(byte)] {
            0 => self.quantile(u64::from(byte) << 56 | rng.next_u64() >> 8),
            delay => delay,
        }
    }
}
