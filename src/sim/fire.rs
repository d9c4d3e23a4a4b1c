//! The fire, and the flat view of it that strategies read.

use std::{hint::black_box, sync::Arc};

use bevy::{
    ecs::{entity::Entities, system::SystemParam},
    prelude::*,
};

use super::CurrentTrial;
use crate::{
    strategy::FireView,
    world::{Cell, Ground, Spread, Tick},
};

/// The entities of so many cells stay in a processor's cache.
const CACHED_CELLS: usize = 1 << 14;

/// Whether a cell is alight. Other plugins can read it, and set it through [`Fire::ignite`].
#[derive(Component, Reflect, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct Burn(Option<Tick>);

impl Burn {
    pub(super) const UNBURNT: Self = Self(None);

    /// The tick at which the cell ignited, if it has.
    pub fn since(&self) -> Option<Tick> {
        self.0
    }
}

/// The one fire that all agents of a trial meet.
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
pub struct Fire {
    #[reflect(ignore)]
    spread: Spread,
    /// The cells that other plugins have asked to light.
    requested: Vec<Cell>,
}

impl Fire {
    pub(super) fn new() -> Self {
        Self {
            spread: Spread::default(),
            requested: Vec::new(),
        }
    }

    /// Lights `cell` when the fire next spreads, unless it is a wall or alight already.
    ///
    /// From there it spreads like any other fire. The oracle does not foresee it.
    pub fn ignite(&mut self, cell: Cell) {
        self.requested.push(cell);
    }
}

/// A flat copy of every [`Burn`] of a trial, written only as a cell ignites. Background planners borrow it.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component)]
pub struct VisibleFire(#[reflect(ignore)] pub(super) Arc<FireView>);

impl std::ops::Deref for VisibleFire {
    type Target = FireView;

    fn deref(&self) -> &FireView {
        &self.0
    }
}

/// The one writer of [`Burn`] and [`VisibleFire`].
#[derive(SystemParam)]
pub(super) struct Burning<'w, 's> {
    burns: Query<'w, 's, &'static mut Burn>,
    entities: &'w Entities,
}

impl Burning<'_, '_> {
    /// Puts out the last fire, and lights the first cells of that of `current`.
    pub fn kindle(&mut self, current: &CurrentTrial, fire: &mut Fire, visible: &mut VisibleFire) {
        current.for_each_cell(&mut self.burns, |mut burn| *burn = Burn::UNBURNT);
        Arc::make_mut(&mut visible.0).clear(current.maze().size());
        fire.requested.clear();
        let outbreak = current.prepared.outbreak(&current.trial);
        let passages = &current.prepared.tables.passages;
        self.light(current, visible, fire.spread.kindle(passages, outbreak));
    }

    /// Lights the cells with these indices, in the present tick.
    #[inline]
    fn light(&mut self, current: &CurrentTrial, visible: &mut VisibleFire, indices: &[u32]) {
        let entities = &current.cells[..];
        if entities.len() > CACHED_CELLS {
            // Finding an entity waits on memory. In a loop this short, the waits of many overlap.
            for &index in indices {
                black_box(self.entities.get(entities[index as usize]));
            }
        }
        for &index in indices {
            if let Ok(mut burn) = self.burns.get_mut(entities[index as usize]) {
                burn.0 = Some(current.tick);
            }
        }
        let size = current.maze().size();
        let view = Arc::make_mut(&mut visible.0);
        view.next_tick();
        for &index in indices {
            view.add(size.cell(index as usize));
        }
    }
}

pub(super) fn spread_fire(
    mut trials: Query<(&mut CurrentTrial, &mut Fire, &mut VisibleFire)>,
    mut burning: Burning,
) {
    for (mut current, fire, mut visible) in &mut trials {
        if !current.is_advancing {
            continue;
        }
        let Fire { spread, requested } = fire.into_inner();
        while let Some(cell) = requested.pop() {
            if current.maze().ground(cell) != Ground::Wall {
                spread.add_spark(current.maze().size().index(cell));
            }
        }
        current.tick += 1;
        let ignited = spread.advance(&current.prepared.tables.passages);
        burning.light(&current, &mut visible, ignited);
    }
}
