//! Ignition times: shortest distances from the burning cells, with the delays as lengths.
//!
//! An agent needs a tick for each move that is left. So fire that reaches a cell no sooner than the
//! goal's own time less that cell's distance stops nobody, there or further on, and is not followed.

use super::{
    Clock, Futures, Lanes, Scope, Stopped, Ticks,
    delays::Delays,
    network::{GOAL, Node},
    worklist::Rule,
};

struct Spreading<'a, T> {
    nodes: &'a [Node],
    delays: &'a Delays<T>,
    salt: u64,
    scope: Scope,
}

impl<T: Ticks> Spreading<'_, T> {
    /// How long before the goal `node` must ignite to matter.
    #[inline(always)]
    fn lead(&self, node: u32) -> T {
        match self.scope {
            Scope::Routes => {
                T::clamped(self.nodes[node as usize].distance.saturating_sub(1) as usize)
            }
            Scope::Everywhere => T::from(0),
        }
    }
}

impl<T: Ticks> Rule<T> for Spreading<'_, T> {
    #[inline(always)]
    fn offer(&self, node: u32, ignition: &Lanes<T>, way: usize, _: u32) -> Lanes<T> {
        ignition.zip(self.delays.of(node, way, self.salt), T::saturating_add)
    }

    /// As in A*, so that the goal's time is known early.
    #[inline(always)]
    fn rank(&self, node: u32, ignition: &Lanes<T>) -> i32 {
        ignition.typical() + self.lead(node).into()
    }

    #[inline(always)]
    fn matters(&self, node: u32, ignitions: &[Lanes<T>]) -> bool {
        let lead = self.lead(node);
        let latest = Lanes(ignitions[GOAL as usize].0.map(|goal| goal - lead));
        (self.scope == Scope::Everywhere) | ignitions[node as usize].is_anywhere_below(&latest)
    }
}

/// Fills in `futures.ignitions`, for the batch that `salt` stands for.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn spread<T: Ticks>(
    futures: &mut Futures<T>,
    salt: u64,
    clock: &mut Clock,
) -> Result<(), Stopped> {
    let Futures {
        network,
        delays,
        worklist,
        burning,
        ignitions,
        ..
    } = futures;
    let rule = Spreading {
        nodes: &network.nodes,
        delays,
        salt,
        scope: futures.scope,
    };
    let now = T::from(0);
    let horizon = futures.horizon;
    let four_delays = (4.0 / futures.q.get()).min(64.0) as u32;
    worklist.reset(burning.len(), 0..horizon.into(), four_delays);
    Lanes::make_room(ignitions, burning.len());
    for (node, (&alight, links)) in (0..).zip(burning.iter().zip(&network.links)) {
        clock.check()?;
        let latest = (horizon - rule.lead(node)).max(now);
        ignitions.push(Lanes::splat(if alight { now } else { latest }));
        if alight && latest > now && links.iter().any(|&next| !burning[next as usize]) {
            worklist.push(node, rule.rank(node, &Lanes::splat(now)));
        }
    }
    worklist.settle(ignitions, &network.links, clock, rule)
}
