//! The fixed route with the best score over the sampled futures.
//!
//! A best-first search. A partial route is ranked by the score that it would get if the rest were
//! chosen with hindsight in each future, which no real ending can beat. Ties go to shorter routes.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Candidate, Clock, Futures, LANES, Lanes, Stopped, Ticks, network::GOAL};
use crate::world::{Cell, Direction, Route};

/// The most offers that one search expands. A node may be expanded again on an earlier arrival,
/// and without a bound on that there would be none on memory.
pub(super) fn max_expanded(nodes: usize) -> usize {
    nodes + (nodes / 2).max(4096)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    score: u32,
    length: Reverse<u32>,
    arrival: u32,
    /// The expanded offer that this one extends.
    parent: u32,
    node: u32,
    way: u8,
}

#[derive(Debug, Default)]
pub struct Router<T> {
    fringe: BinaryHeap<Offer>,
    expanded: Vec<Offer>,
    /// For each expanded offer, a value for each batch.
    lateness: Vec<Lanes<T>>,
    /// The earliest arrival expanded at each node. Later offers score less, so only an earlier one can help.
    earliest: Vec<u32>,
}

impl<T: Ticks> Router<T> {
    pub fn best(
        &mut self,
        futures: &Futures<T>,
        from: Cell,
        arrival: u32,
        clock: &mut Clock,
    ) -> Result<Option<Candidate>, Stopped> {
        let first = Offer {
            score: 0,
            length: Reverse(0),
            arrival,
            parent: 0,
            node: futures.network.node(from),
            way: 0,
        };
        self.fringe.clear();
        self.fringe.push(first);
        // Place 0 holds the empty route that the first offer extends.
        self.expanded.clear();
        self.expanded.push(first);
        Lanes::make_room(
            &mut self.lateness,
            max_expanded(futures.network.nodes.len()) * futures.batches().len(),
        );
        self.lateness
            .resize(futures.batches().len(), Lanes::splat(T::MIN));
        self.earliest.clear();
        self.earliest.resize(futures.burning.len(), u32::MAX);

        if !explore(self, futures, clock)? {
            return Ok(None);
        }
        let best = self.last_expanded(futures, from);
        let scores_at_all = best.scores.iter().any(|&score| score > 0.0);
        Ok(scores_at_all.then_some(best))
    }

    fn last_expanded(&self, futures: &Futures<T>, from: Cell) -> Candidate {
        let kernel = futures.kernel;
        let batches = futures.batches().len();
        let lateness_of = |place: usize| &self.lateness[place * batches..][..batches];
        let last = self.expanded.len() - 1;
        let lineage = std::iter::successors(Some(&self.expanded[last]), |offer| {
            Some(&self.expanded[offer.parent as usize])
        });
        let mut offers: Vec<_> = lineage.take_while(|offer| offer.parent != 0).collect();
        offers.reverse();

        let with_hindsight: u32 = lateness_of(1).iter().map(|lanes| kernel.total(lanes)).sum();
        let full_marks = (batches * LANES) as f64 * kernel.full_marks();
        let regret = |offer: &&Offer| f64::from(with_hindsight - offer.score) / full_marks;
        let step = |offer: &&Offer| Direction::ALL[usize::from(offer.way)];
        let lateness = || lateness_of(last).iter().flat_map(|lanes| lanes.0);
        let worst: i32 = lateness().max().unwrap_or_default().into();
        Candidate {
            route: Route {
                start: from,
                steps: offers.iter().map(step).collect(),
            },
            scores: lateness().map(|late| kernel.share(late)).collect(),
            regrets: offers.iter().map(regret).collect(),
            slack: worst.min(0).unsigned_abs() as usize,
        }
    }
}

/// Expands offers until one reaches the goal, and says whether one did.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn explore<T: Ticks>(
    router: &mut Router<T>,
    futures: &Futures<T>,
    clock: &mut Clock,
) -> Result<bool, Stopped> {
    let Router {
        fringe,
        expanded,
        lateness,
        earliest,
    } = router;
    let batches = futures.batches();
    let network = &futures.network;
    let extend = |so_far: &Lanes<T>, there: &Lanes<T>, arrival: u32| {
        let arrival = T::clamped(arrival as usize);
        so_far.zip(&there.0, |so_far, there| {
            so_far.max(there.saturating_add(arrival))
        })
    };
    let mut repeats_left = max_expanded(network.nodes.len()) - network.nodes.len();

    while let Some(offer) = fringe.pop() {
        if offer.arrival >= earliest[offer.node as usize] {
            continue;
        }
        if earliest[offer.node as usize] != u32::MAX {
            if repeats_left == 0 {
                continue;
            }
            repeats_left -= 1;
        }
        clock.check()?;
        earliest[offer.node as usize] = offer.arrival;
        let parent = expanded.len() as u32;
        let own = lateness.len();
        expanded.push(offer);
        for (index, batch) in batches.iter().enumerate() {
            let so_far = &lateness[offer.parent as usize * batches.len() + index];
            lateness.push(extend(so_far, &batch[offer.node as usize], offer.arrival));
        }
        if offer.node == GOAL {
            return Ok(true);
        }

        let arrival = offer.arrival + 1;
        for (way, node) in (0..).zip(network.links[offer.node as usize]) {
            if !futures.is_passable(node) || arrival >= earliest[node as usize] {
                continue;
            }
            let mut score = 0;
            for (so_far, batch) in lateness[own..].iter().zip(batches) {
                score += futures
                    .kernel
                    .total(&extend(so_far, &batch[node as usize], arrival));
            }
            if score > 0 {
                let length = Reverse(arrival + network.nodes[node as usize].distance);
                fringe.push(Offer {
                    score,
                    length,
                    arrival,
                    parent,
                    node,
                    way,
                });
            }
        }
    }
    Ok(false)
}
