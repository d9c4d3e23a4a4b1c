//! The nodes whose neighbours have yet to hear of a change.

use std::ops::Range;

use super::{Clock, Lanes, Stopped, Ticks};

const MAX_BUCKETS: u32 = 1 << 15;

/// A bucket queue by rank. Any order gives the same result, but lowest first is near to
/// Dijkstra's order in every lane, so a node is passed on only about twice.
#[derive(Debug, Default)]
pub(super) struct Worklist {
    buckets: Vec<Vec<u32>>,
    /// The buckets outside this range are empty.
    filled: Range<usize>,
    /// The bucket being worked through.
    due: Vec<u32>,
    /// The nodes that it has lowered, and spare room after them.
    lowered: Vec<u32>,
    /// Whether each node has changed since it was last taken. It may be in several buckets.
    waiting: Vec<bool>,
    /// The rank that goes in the first bucket.
    base: i32,
    shift: u32,
}

impl Worklist {
    /// Empties the list, for `ranks` in buckets about `width` wide.
    pub fn reset(&mut self, nodes: usize, ranks: Range<i32>, width: u32) {
        for bucket in std::mem::take(&mut self.filled) {
            self.buckets[bucket].clear();
        }
        self.waiting.clear();
        self.waiting.resize(nodes, false);
        let least_width = (ranks.len() as u32)
            .div_ceil(MAX_BUCKETS)
            .next_power_of_two();
        self.base = ranks.start;
        self.shift = width.max(least_width).ilog2();
    }

    #[inline(always)]
    pub fn push(&mut self, node: u32, rank: i32) {
        let bucket = ((rank - self.base).max(0) >> self.shift) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.waiting[node as usize] = true;
        self.buckets[bucket].push(node);
        let others = if self.filled.is_empty() {
            bucket..bucket
        } else {
            self.filled.clone()
        };
        self.filled = others.start.min(bucket)..others.end.max(bucket + 1);
    }

    /// Lowers `values` until no node can offer a neighbour less.
    ///
    /// Whether an offer is taken is a coin toss that no processor predicts. So each loop here
    /// always writes, and only its count depends on the answer.
    #[inline(always)]
    pub fn settle<T: Ticks>(
        &mut self,
        values: &mut [Lanes<T>],
        links: &[[u32; 4]],
        clock: &mut Clock,
        rule: impl Rule<T>,
    ) -> Result<(), Stopped> {
        let mut due = std::mem::take(&mut self.due);
        let mut lowered = std::mem::take(&mut self.lowered);
        while let Some(bucket) = self.filled.next() {
            due.clear();
            std::mem::swap(&mut due, &mut self.buckets[bucket]);
            let mut kept = 0;
            for place in 0..due.len() {
                let node = due[place];
                due[kept] = node;
                let is_waiting = std::mem::take(&mut self.waiting[node as usize]);
                kept += usize::from(is_waiting & rule.matters(node, values));
            }

            lowered.resize(lowered.len().max(4 * kept + 1), 0);
            let mut count = 0;
            for &node in &due[..kept] {
                clock.check()?;
                let value = values[node as usize];
                for (way, &next) in links[node as usize].iter().enumerate() {
                    let offer = rule.offer(node, &value, way, next);
                    lowered[count] = next;
                    count += usize::from(values[next as usize].lower_to(&offer));
                }
            }
            for &node in &lowered[..count] {
                self.push(node, rule.rank(node, &values[node as usize]));
            }
        }
        self.due = due;
        self.lowered = lowered;
        Ok(())
    }
}

/// How values pass from a node to its neighbours.
pub(super) trait Rule<T: Ticks> {
    /// What `node`, which has this `value`, offers to `next`, its neighbour in direction number `way`.
    fn offer(&self, node: u32, value: &Lanes<T>, way: usize, next: u32) -> Lanes<T>;

    /// The lowest rank is taken first.
    #[inline(always)]
    fn rank(&self, _node: u32, value: &Lanes<T>) -> i32 {
        value.typical()
    }

    /// Whether anything could come of its offers.
    #[inline(always)]
    fn matters(&self, _node: u32, _values: &[Lanes<T>]) -> bool {
        true
    }
}
