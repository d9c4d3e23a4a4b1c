//! The spread of fire, at a cost per ignition rather than per cell per tick.

use std::{hint::select_unpredictable, sync::Arc};

use rand::{Rng, SeedableRng};

use super::{Cell, DelayLaw, Direction, MazeTables, Passages, Probability, Stream, Tick};

/// Fire on its way into the cell with this index.
type Spark = u32;
/// Marks a spark whose delay was too long for the wheel, and is drawn again when it falls due.
const DELAYED: Spark = 1 << 31;
const SLOTS: usize = DelayLaw::LONGEST as usize + 1;

/// Everything that decides one fire in a given maze.
#[derive(Debug)]
pub(crate) struct Outbreak {
    /// The cells that burn at tick 0.
    pub cells: Vec<Cell>,
    pub q: Probability,
    /// The draws that spread it.
    pub stream: Stream,
}

/// The sparks in flight, in a timing wheel with a slot for each coming tick.
#[derive(Clone, Debug)]
pub(crate) struct Spread {
    law: DelayLaw,
    stream: Stream,
    wheel: [Vec<Spark>; SLOTS],
    /// Where a spark has landed already.
    struck: Vec<bool>,
    /// Room for the sparks that land in one tick, and for those that they throw.
    landed: Vec<u32>,
    thrown: Vec<Spark>,
    tick: Tick,
}

impl Default for Spread {
    fn default() -> Self {
        let law = DelayLaw::new(Probability::ZERO);
        let stream = Stream::from_seed([0; 32]);
        Self {
            law,
            stream,
            wheel: [const { Vec::new() }; SLOTS],
            struck: Vec::new(),
            landed: Vec::new(),
            thrown: Vec::new(),
            tick: 0,
        }
    }
}

impl Spread {
    /// Starts a new fire, and returns the indices of the cells that burn at tick 0.
    pub fn kindle(&mut self, passages: &Passages, outbreak: Outbreak) -> &[u32] {
        let size = passages.size;
        if self.law.q() != outbreak.q {
            self.law = DelayLaw::new(outbreak.q);
        }
        self.stream = outbreak.stream;
        self.tick = 0;
        self.wheel.iter_mut().for_each(Vec::clear);
        self.struck.clear();
        self.struck.resize(size.area(), false);
        self.wheel[0].extend(outbreak.cells.iter().map(|&cell| size.index(cell) as Spark));
        self.land_sparks(passages)
    }

    /// Adds a spark that lands in the next tick on the cell with this index, which can burn.
    pub fn add_spark(&mut self, index: usize) {
        self.wheel[(self.tick as usize + 1) % SLOTS].push(index as Spark);
    }

    /// Spreads the fire by one tick, and returns the indices of the cells that ignite.
    #[inline]
    pub fn advance(&mut self, passages: &Passages) -> &[u32] {
        self.tick += 1;
        self.land_sparks(passages)
    }

    fn is_spent(&self) -> bool {
        self.wheel.iter().all(Vec::is_empty)
    }

    /// Whether a spark is the first, and which ways lead on, are coin tosses that no processor
    /// predicts. So these loops always write, and only their counts depend on the answers.
    #[inline]
    fn land_sparks(&mut self, passages: &Passages) -> &[u32] {
        let due = &mut self.wheel[self.tick as usize % SLOTS];
        if due.is_empty() {
            return &[];
        }
        if self.landed.len() < due.len() {
            self.landed.resize(2 * due.len(), 0);
            self.thrown.resize(4 * self.landed.len() + 1, 0);
        }
        // Copies and plain slices can stay in registers while the loops write through pointers.
        let size = passages.size;
        let exits = &passages.exits[..];
        let struck = &mut self.struck[..];
        let landed = &mut self.landed[..];
        let thrown = &mut self.thrown[..];
        let mut landings = 0;
        let mut throws = 0;

        for spark in due.drain(..) {
            if spark & DELAYED != 0 {
                thrown[throws] = spark ^ DELAYED;
                throws += usize::from(!struck[(spark ^ DELAYED) as usize]);
                continue;
            }
            landed[landings] = spark;
            landings += usize::from(!std::mem::replace(&mut struck[spark as usize], true));
        }
        for &index in &landed[..landings] {
            let exits = exits[index as usize];
            let room = &mut thrown[throws..][..4];
            let mut count = 0;
            for way in Direction::ALL {
                let target =
                    select_unpredictable(exits.contains(way), size.step(index, way), index);
                room[count] = target;
                count += usize::from(!struck[target as usize]);
            }
            throws += count;
        }
        if !self.law.never_spreads() {
            self.launch(throws);
        }
        &self.landed[..landings]
    }

    /// Draws a delay for each of the first so many sparks that were thrown.
    #[inline]
    fn launch(&mut self, throws: usize) {
        let tick = self.tick as usize;
        let mut bytes = 0;
        for (number, &spark) in self.thrown[..throws].iter().enumerate() {
            bytes = if number % 8 == 0 {
                self.stream.next_u64()
            } else {
                bytes >> 8
            };
            let delay = self.law.draw(bytes as u8, &mut self.stream);
            let slot = (tick + usize::from(delay.min(DelayLaw::LONGEST))) % SLOTS;
            self.wheel[slot].push(if delay == DelayLaw::LATER {
                spark | DELAYED
            } else {
                spark
            });
        }
    }
}

/// When each cell of one trial will ignite, worked out only as far as it is asked.
#[derive(Debug)]
pub(crate) struct FireFuture {
    spread: Spread,
    tables: Arc<MazeTables>,
    ignitions: Vec<Tick>,
}

impl FireFuture {
    pub fn new(tables: Arc<MazeTables>, outbreak: Outbreak) -> Self {
        let mut spread = Spread::default();
        let mut ignitions = vec![Tick::MAX; tables.passages.exits.len()];
        for &index in spread.kindle(&tables.passages, outbreak) {
            ignitions[index as usize] = 0;
        }
        Self {
            spread,
            tables,
            ignitions,
        }
    }

    /// The ignition tick of every cell that burns by `tick`, in reading order. Others hold a later tick.
    pub fn until(&mut self, tick: Tick) -> &[Tick] {
        while self.spread.tick < tick && !self.spread.is_spent() {
            let next = self.spread.tick + 1;
            for &index in self.spread.advance(&self.tables.passages) {
                self.ignitions[index as usize] = next;
            }
        }
        &self.ignitions
    }
}
