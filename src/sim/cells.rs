//! The cells, an entity each.

use std::{mem::take, sync::Arc};

use bevy::prelude::*;

use super::{Burn, CurrentTrial, PreparedMaze, Trial};
use crate::world::{Cell, Ground};

/// A cell of the maze. Other plugins can read it, but neither make nor change one.
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
pub struct MazeCell {
    cell: Cell,
    ground: Ground,
}

impl MazeCell {
    /// Where it is.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it is made of.
    pub fn ground(&self) -> Ground {
        self.ground
    }
}

/// What a trial does with the cell entities that a smaller maze does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpareCells {
    /// Queries match exactly the cells of the current maze.
    Despawn,
    /// A change of size spawns and despawns nothing, but queries also match the unused entities.
    Retain,
}

/// What [`lay_out`] changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MazeChange {
    None,
    Walls,
    Size,
}

/// Puts `trial` on the trial's `entity`, with an entity for each cell of `prepared`.
pub(super) fn lay_out(
    world: &mut World,
    entity: Entity,
    prepared: &PreparedMaze,
    trial: &Trial,
    spare_cells: SpareCells,
) -> MazeChange {
    let size = prepared.map().maze.size();
    let (mut cells, mut cell_pool) = match world.get_mut::<CurrentTrial>(entity) {
        Some(mut current) if current.maze().size() == size => {
            current.trial = trial.clone();
            current.tick = 0;
            if Arc::ptr_eq(&current.prepared.tables, &prepared.tables) {
                return MazeChange::None;
            }
            current.prepared = prepared.clone();
            return MazeChange::Walls;
        }
        Some(mut current) => (take(&mut current.cells), take(&mut current.cell_pool)),
        None => default(),
    };
    resize_pool(world, &mut cell_pool, size.area(), spare_cells);
    cells.resize(size.area(), Entity::PLACEHOLDER);
    let mut entities = cell_pool.iter();
    size.cells_by_tile().for_each(|cell| {
        cells[size.index(cell)] = *entities.next().expect("the pool covers the maze");
    });
    world.entity_mut(entity).insert(CurrentTrial {
        trial: trial.clone(),
        prepared: prepared.clone(),
        tick: 0,
        is_advancing: false,
        cells,
        cell_pool,
    });
    MazeChange::Size
}

/// Spawns or despawns entities at the end of `pool` until it has `cell_count`, or more if spare ones are retained.
fn resize_pool(
    world: &mut World,
    pool: &mut Vec<Entity>,
    cell_count: usize,
    spare_cells: SpareCells,
) {
    if spare_cells == SpareCells::Despawn {
        // In reverse, so that the remaining entities keep their table rows.
        for spare in pool.drain(cell_count.min(pool.len())..).rev() {
            world.despawn(spare);
        }
    }
    let blank = || MazeCell {
        cell: default(),
        ground: default(),
    };
    let added = (pool.len()..cell_count).map(|_| (blank(), Burn::UNBURNT));
    pool.extend(world.spawn_batch(added));
}

/// Makes the cell entities of `current` match its maze, after `change`.
pub(super) fn describe_cells(
    current: &CurrentTrial,
    cells: &mut Query<&mut MazeCell>,
    change: MazeChange,
) {
    let grounds = &current.prepared.tables.passages.grounds;
    let size = current.maze().size();
    match change {
        MazeChange::None => {}
        MazeChange::Walls => current.for_each_cell(cells, |mut component| {
            component.ground = grounds[size.index(component.cell)];
        }),
        MazeChange::Size => {
            let mut components = cells.iter_many_mut(&current.cell_pool);
            size.cells_by_tile().for_each(|cell| {
                if let Some(mut component) = components.fetch_next() {
                    let ground = grounds[size.index(cell)];
                    *component = MazeCell { cell, ground };
                }
            });
        }
    }
}
