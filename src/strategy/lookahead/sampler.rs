//! Batches of futures, conditioned on the present fire.

use std::{collections::VecDeque, time::Duration};

use rand::Rng;

use super::{
    Candidate, Clock, Ensemble, Kernel, LANES, Lanes, Router, Scope, Stopped, Ticks,
    deadlines::look_back,
    delays::Delays,
    ignitions::spread,
    network::{GOAL, Network, Node, WALL},
    worklist::Worklist,
};
use crate::{
    strategy::{Forecast, Observation},
    world::{Cell, Probability, Route, Size, Stream},
};

/// Times are relative to now.
#[derive(Debug, Default)]
pub struct Futures<T> {
    pub(super) network: Network,
    pub(super) kernel: Kernel,
    pub(super) delays: Delays<T>,
    pub(super) worklist: Worklist,
    router: Router<T>,
    pub(super) scope: Scope,
    pub(super) q: Probability,
    /// The moves on the route in hand.
    length: usize,
    pub(super) position: Cell,
    /// A goal that outlasts this many ticks is taken to ignite then.
    pub(super) horizon: T,
    /// For each node that is simulated. The others are too far from the goal to matter.
    pub(super) burning: Vec<bool>,
    /// When each node ignites, in the latest batch.
    pub(super) ignitions: Vec<Lanes<T>>,
    /// For each batch and node: how late an agent that stood there now would be, in the best case
    /// of knowing that future. It can escape from there at `t` ticks from now if this plus `t` is at most 0.
    batches: Vec<Vec<Lanes<T>>>,
    in_use: usize,
}

impl<T: Ticks> Futures<T> {
    pub(super) fn batches(&self) -> &[Vec<Lanes<T>>] {
        &self.batches[..self.in_use]
    }

    #[inline(always)]
    pub(super) fn is_passable(&self, node: u32) -> bool {
        !self.burning[node as usize] && self.network.nodes[node as usize].is_floor
    }

    fn add_batch(&mut self, stream: &mut Stream, clock: &mut Clock) -> Result<(), Stopped> {
        self.burn(stream, clock)?;
        if self.in_use == self.batches.len() {
            self.batches.push(Vec::new());
        }
        let mut lateness = std::mem::take(&mut self.batches[self.in_use]);
        let looked = look_back(self, &mut lateness, clock);
        self.batches[self.in_use] = lateness;
        looked?;
        self.in_use += 1;
        self.kernel = Kernel::new(self.q, self.length, self.in_use);
        Ok(())
    }

    /// The tick at which `cell` ignites in each future of the latest batch, up to the horizon.
    #[cfg(test)]
    pub(super) fn ignitions(&self, cell: Cell) -> [i32; LANES] {
        self.ignitions[self.network.node(cell) as usize]
            .0
            .map(Into::into)
    }
}

impl<T: Ticks> Ensemble for Futures<T> {
    fn capacity(&self) -> usize {
        T::LONGEST
    }

    fn reset(
        &mut self,
        seen: &Observation,
        scope: Scope,
        length: usize,
        longest: usize,
        clock: &mut Clock,
    ) -> Result<Duration, Stopped> {
        self.in_use = 0;
        let kept = self.network.cover(seen.maze, clock)? + self.delays.tune(seen.q);
        self.scope = scope;
        self.q = seen.q;
        self.length = length;
        self.kernel = Kernel::new(seen.q, length, 1);
        self.position = seen.position;
        let horizon = longest.min(T::LONGEST) + self.kernel.margin as usize + 1;
        self.horizon = T::clamped(horizon);
        let simulated = match scope {
            Scope::Routes => self.network.within(horizon + self.kernel.grace as usize),
            Scope::Everywhere => &self.network.nodes,
        };
        self.burning.clear();
        for nodes in simulated.chunks(64) {
            clock.check()?;
            let is_burning = |node: &Node| seen.fire.is_burning(node.cell);
            self.burning.extend(nodes.iter().map(is_burning));
        }
        self.burning[WALL as usize] = true;
        Ok(kept)
    }

    fn cells(&self) -> usize {
        self.network.nodes.len()
    }

    fn depth(&self) -> usize {
        self.network.depth()
    }

    fn bytes_per_batch(&self) -> usize {
        self.cells() * size_of::<Lanes<T>>()
    }

    fn burn(&mut self, stream: &mut Stream, clock: &mut Clock) -> Result<(), Stopped> {
        spread(self, stream.next_u64(), clock)
    }

    fn grow(
        &mut self,
        wanted: usize,
        stream: &mut Stream,
        clock: &mut Clock,
    ) -> Result<(), Stopped> {
        (self.in_use..wanted).try_for_each(|_| self.add_batch(stream, clock))
    }

    fn horizon_binds(&self) -> bool {
        let here = &self.batches[self.in_use - 1][self.network.node(self.position) as usize];
        let mut lanes = here.0.iter().zip(self.ignitions[GOAL as usize].0);
        lanes.any(|(&late, goal_burns)| late > T::from(0) && goal_burns == self.horizon)
    }

    fn best_route(
        &mut self,
        from: Cell,
        arrival: u32,
        clock: &mut Clock,
    ) -> Result<Option<Candidate>, Stopped> {
        let mut router = std::mem::take(&mut self.router);
        let best = router.best(self, from, arrival, clock);
        self.router = router;
        best
    }

    fn hindsight(&self, cell: Cell) -> Vec<f64> {
        let node = self.network.node(cell) as usize;
        let lateness = self.batches().iter().flat_map(|batch| batch[node].0);
        lateness
            .map(|late| self.kernel.share(late.saturating_add(T::from(1))))
            .collect()
    }

    fn survivors(&self, route: &Route) -> usize {
        let mut alive = [true; LANES];
        for (arrival, cell) in (1..self.horizon.into()).zip(route.cells()) {
            let node = self.network.node(cell);
            for (alive, &ignition) in alive.iter_mut().zip(&self.ignitions[node as usize].0) {
                *alive &= ignition.into() + i32::from(node == GOAL) > arrival;
            }
        }
        alive.into_iter().filter(|&alive| alive).count()
    }

    fn forecast(&self, size: Size) -> Forecast {
        let mut risks = vec![0; size.area()];
        let mut reached = self.burning.clone();
        let mut queue = VecDeque::from([(self.network.node(self.position), T::from(0))]);
        while let Some((node, arrival)) = queue.pop_front() {
            let burnt = self.ignitions[node as usize]
                .0
                .iter()
                .filter(|&&ticks| ticks <= arrival && ticks < self.horizon);
            risks[size.index(self.network.nodes[node as usize].cell)] =
                (burnt.count() * 255 / LANES) as u8;
            for next in self.network.links[node as usize] {
                if self.network.nodes[next as usize].is_floor
                    && !std::mem::replace(&mut reached[next as usize], true)
                {
                    queue.push_back((next, arrival.saturating_add(T::from(1))));
                }
            }
        }
        Forecast { size, risks }
    }
}
