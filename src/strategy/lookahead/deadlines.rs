//! How late an agent that knew the future would be, worked back from the goal.

use super::{Clock, Futures, Lanes, Stopped, Ticks, network::GOAL, worklist::Rule};

const BUCKET_TICKS: u32 = 8;

/// An agent must leave a cell before it ignites, and in time for a neighbour.
struct Deadlines<'a, T> {
    ignitions: &'a [Lanes<T>],
}

impl<T: Ticks> Rule<T> for Deadlines<'_, T> {
    #[inline(always)]
    fn offer(&self, _: u32, onward: &Lanes<T>, _: usize, next: u32) -> Lanes<T> {
        onward.zip(&self.ignitions[next as usize].0, |onward, ignition| {
            onward.max(-ignition) + T::from(1)
        })
    }
}

/// Fills `lateness` for each node, in the futures of the latest batch.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn look_back<T: Ticks>(
    futures: &mut Futures<T>,
    lateness: &mut Vec<Lanes<T>>,
    clock: &mut Clock,
) -> Result<(), Stopped> {
    let Futures {
        network,
        worklist,
        burning,
        ignitions,
        kernel,
        position,
        ..
    } = futures;
    let from_goal = network.nodes[network.node(*position) as usize].distance;
    Lanes::make_room(lateness, burning.len());
    for (node, &alight) in network.nodes.iter().zip(burning.iter()) {
        clock.check()?;
        // Anything later than this would score nothing even by the straightest way here.
        let moves = (position.manhattan(node.cell) as u32).max(from_goal.abs_diff(node.distance));
        let soonest = T::clamped((moves as usize).min(T::LONGEST));
        lateness.push(Lanes::splat(if alight || !node.is_floor {
            T::MIN
        } else {
            T::from(kernel.grace) - soonest
        }));
    }

    let values = -futures.horizon.into()..kernel.grace.into();
    worklist.reset(burning.len(), values, BUCKET_TICKS);
    let exit = &mut lateness[GOAL as usize];
    if exit.lower_to(&Lanes(ignitions[GOAL as usize].0.map(|ticks| -ticks))) {
        worklist.push(GOAL, exit.typical());
    }
    worklist.settle(lateness, &network.links, clock, Deadlines { ignitions })
}
