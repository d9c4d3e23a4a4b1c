//! Trials in progress, an entity each.

use bevy::{
    ecs::{component::HookContext, query::QueryData, world::DeferredWorld},
    prelude::*,
};

use super::{Fire, PreparedMaze, Trial, VisibleFire};
use crate::world::{Cell, Maze, Tick};

/// The entity of the trial that agents join unless they are given another. The window has no other.
#[derive(Resource, Clone, Copy, Debug, Deref)]
pub struct SharedTrial(Entity);

impl FromWorld for SharedTrial {
    fn from_world(world: &mut World) -> Self {
        Self(spawn_trial(world))
    }
}

/// The entity of the trial that an agent plays.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Deref)]
#[component(on_add = join_shared_trial)]
#[reflect(Component)]
pub struct InTrial(pub(super) Entity);

/// It stands for the [`SharedTrial`] until it is added to an agent.
impl Default for InTrial {
    fn default() -> Self {
        Self(Entity::PLACEHOLDER)
    }
}

fn join_shared_trial(mut world: DeferredWorld, context: HookContext) {
    let shared = **world.resource::<SharedTrial>();
    if let Some(mut trial) = world.get_mut::<InTrial>(context.entity)
        && *trial == InTrial::default()
    {
        trial.0 = shared;
    }
}

/// It gets its [`CurrentTrial`] when it is first started.
pub(super) fn spawn_trial(world: &mut World) -> Entity {
    let components = (Name::new("trial"), Fire::new(), VisibleFire::default());
    world.spawn(components).id()
}

/// A trial in progress, and the way from a cell to its entity.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, from_reflect = false)]
pub struct CurrentTrial {
    #[reflect(ignore)]
    pub(super) trial: Trial,
    #[reflect(ignore)]
    pub(super) prepared: PreparedMaze,
    pub(super) tick: Tick,
    /// Whether an agent has moved in this run of the schedule, so that a tick passes.
    pub(super) is_advancing: bool,
    /// In reading order.
    #[reflect(ignore)]
    pub(super) cells: Vec<Entity>,
    /// The same entities in spawn order, followed by any spare ones.
    ///
    /// They are assigned tile by tile, so that the cells along the edge of a fire are close in memory.
    #[reflect(ignore)]
    pub(super) cell_pool: Vec<Entity>,
}

impl CurrentTrial {
    /// Its settings.
    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// How many ticks have passed.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whether a tick passes in the current run of the schedule. It is set by [`TickSet::Move`](super::TickSet::Move).
    pub fn is_advancing(&self) -> bool {
        self.is_advancing
    }

    /// The maze being played.
    pub fn maze(&self) -> &Maze {
        &self.prepared.map().maze
    }

    /// That maze, as it was prepared.
    pub fn prepared(&self) -> &PreparedMaze {
        &self.prepared
    }

    /// The entity of `cell`, if it is on the grid.
    pub fn entity(&self, cell: Cell) -> Option<Entity> {
        let size = self.maze().size();
        size.contains(cell).then(|| self.cells[size.index(cell)])
    }

    /// The tick at which `cell` ignited, if it has.
    #[cfg(feature = "screens")]
    pub(crate) fn ignition(&self, cell: Cell, burns: &Query<&super::Burn>) -> Option<Tick> {
        burns.get(self.entity(cell)?).ok()?.since()
    }

    /// The tick at which agents still in play time out.
    pub fn step_cap(&self) -> Tick {
        self.trial.step_cap(self.maze().size())
    }

    /// Calls `visit` on each of its cells, in no particular order.
    #[inline]
    pub(super) fn for_each_cell<Data: QueryData>(
        &self,
        cells: &mut Query<Data>,
        mut visit: impl FnMut(Data::Item<'_>),
    ) {
        // A pass over the whole table is several times as fast as finding each entity.
        if cells.iter().len() == self.cells.len() {
            return cells.iter_mut().for_each(visit);
        }
        let mut own = cells.iter_many_mut(&self.cell_pool[..self.cells.len()]);
        while let Some(cell) = own.fetch_next() {
            visit(cell);
        }
    }
}

pub(super) fn any_is_advancing(trials: Query<&CurrentTrial>) -> bool {
    trials.iter().any(|current| current.is_advancing)
}
