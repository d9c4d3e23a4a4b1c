//! Delays for every edge in every future, without drawing or storing them.

use std::{sync::LazyLock, time::Duration};

use rand::{Rng, SeedableRng};

use super::{LANES, Ticks};
use crate::world::{Probability, Stream};

const POOL: usize = 1 << 12;
/// More moves than any route has.
const LONGEST_DELAY: usize = 2 * super::MAX_CELLS;

/// A fixed shuffle of the pool's places.
static SHUFFLE: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut stream = Stream::from_seed([0; 32]);
    let mut places: Vec<_> = (0..POOL as u16)
        .map(|place| (stream.next_u64(), place))
        .collect();
    places.sort_unstable();
    places.into_iter().map(|(_, place)| place).collect()
});

/// Evenly spaced quantiles of the geometric distribution, shuffled into a ring.
///
/// An edge takes 64 in a row from a place that its hash picks. Within one future, delays are
/// therefore independent, and their distribution is right to one part in 8,192.
#[derive(Debug, Default)]
pub(super) struct Delays<T> {
    q: Option<Probability>,
    pool: Vec<T>,
    /// What filling the pool took.
    time: Duration,
}

impl<T: Ticks> Delays<T> {
    /// Returns the time that an earlier call took, if that has done the work.
    pub fn tune(&mut self, q: Probability) -> Duration {
        if self.q.replace(q) == Some(q) {
            return self.time;
        }
        let started = quanta::Instant::now();
        self.pool.resize(POOL + LANES, T::from(0));
        // Any delay past the farthest horizon is as good as never.
        let never = (T::LONGEST + 100).min(LONGEST_DELAY);
        let stays = 1.0 - q.get();
        let mut delay = 1;
        let mut longer = stays;
        for (rank, &place) in SHUFFLE.iter().enumerate() {
            while longer > 1.0 - (rank as f64 + 0.5) / POOL as f64 && delay < never {
                delay += 1;
                longer *= stays;
            }
            self.pool[usize::from(place)] = T::clamped(delay);
        }
        self.pool.copy_within(..LANES, POOL);
        self.time = started.elapsed();
        Duration::ZERO
    }

    /// The delays of the edge out of `node` in direction number `way`, in the batch that `salt` stands for.
    #[inline(always)]
    pub fn of(&self, node: u32, way: usize, salt: u64) -> &[T; LANES] {
        const ODD: u64 = 0xd6e8_feb8_6659_fd93;
        let mix = |hash: u64| (hash ^ hash >> 32).wrapping_mul(ODD);
        let hash = mix(mix(salt.wrapping_add(u64::from(node))));
        let place = (hash >> (52 - 12 * way)) as usize % POOL;
        self.pool[..POOL + LANES][place..]
            .first_chunk()
            .expect("the ring's start is repeated at its end")
    }
}
