//! How much there is to decide on a board, judged by many of the fires that it could have.

use rand::SeedableRng;

use super::{
    group::{Group, Groups},
    rescue::RescueSearch,
};
use crate::{
    sim::{PreparedMaze, Trial},
    world::{FireFuture, Outbreak, Stream},
};

/// A choice is real if it is needed on at least one fire in so many.
const RAREST_CHOICE: usize = 10;

/// Fires that start where a trial's does and spread by other draws. Each is drawn when it is first needed.
pub(super) struct PossibleFires<'a> {
    prepared: &'a PreparedMaze,
    trial: &'a Trial,
    seeds: Stream,
    fires: Vec<FireFuture>,
}

impl<'a> PossibleFires<'a> {
    pub fn new(prepared: &'a PreparedMaze, trial: &'a Trial, seeds: Stream) -> Self {
        Self {
            prepared,
            trial,
            seeds,
            fires: Vec::new(),
        }
    }

    fn get(&mut self, number: usize) -> &mut FireFuture {
        while self.fires.len() <= number {
            let outbreak = Outbreak {
                stream: Stream::from_rng(&mut self.seeds),
                ..self.prepared.outbreak(self.trial)
            };
            self.fires
                .push(FireFuture::new(self.prepared.tables.clone(), outbreak));
        }
        &mut self.fires[number]
    }
}

/// For each fire so far, the groups whose rescue would equal par.
#[derive(Default)]
pub(super) struct Survey(Vec<Groups>);

impl Survey {
    pub fn extend_to(
        &mut self,
        count: usize,
        search: &mut RescueSearch,
        fires: &mut PossibleFires,
    ) {
        for number in self.0.len()..count {
            self.0.push(search.run(fires.get(number), 0).largest());
        }
    }

    /// The fires, in per cent, from which there is a way out.
    pub fn escapable(&self) -> usize {
        self.percent(|best| best != Groups::default())
    }

    /// The fires, in per cent, on which `person` is among those of some best rescue.
    pub fn worth_fetching(&self, person: usize) -> usize {
        self.percent(|best| best.iter().any(|group| group.has(person)))
    }

    /// The fires, in per cent, on which `group` can be saved and equals par.
    pub fn equals_par(&self, group: Group) -> usize {
        self.percent(|best| best.contains(group))
    }

    /// No route that is fixed at the start equals par on more fires than this, in per cent.
    ///
    /// Such a route picks up the same group on every fire that it survives.
    pub fn best_fixed_route(&self) -> usize {
        Group::all()
            .map(|group| self.equals_par(group))
            .max()
            .unwrap_or(0)
    }

    /// The number of real choices of whom to fetch: groups that equal par on fires where none of the others does.
    pub fn choices(&self) -> usize {
        let mut left = self.0.clone();
        let mut choices = 0;
        loop {
            let wins = |group: Group| left.iter().filter(|best| best.contains(group)).count();
            match Group::all().max_by_key(|&group| wins(group)) {
                Some(group) if wins(group) * RAREST_CHOICE >= self.0.len().max(1) => {
                    left.retain(|best| !best.contains(group));
                    choices += 1;
                }
                _ => return choices,
            }
        }
    }

    fn percent(&self, is_counted: impl Fn(Groups) -> bool) -> usize {
        let count = self.0.iter().filter(|&&best| is_counted(best)).count();
        100 * count / self.0.len().max(1)
    }
}
