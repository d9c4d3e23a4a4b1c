//! Going to tick 0 of a trial, with the entities of the last one.

use bevy::{
    ecs::system::{SystemParam, SystemState},
    prelude::*,
};

use super::{
    AgentFinished, CurrentTrial, Fire, MazeCell, PreparedMaze, SharedTrial, Trial, TrialStarted,
    VisibleFire,
    agent::{Starter, place_agents},
    cells::{MazeChange, SpareCells, describe_cells, lay_out},
    fire::Burning,
};

/// Sets the cells, fire and agents of the [`SharedTrial`] to tick 0 of `trial`.
pub fn start_trial(world: &mut World, maze: &PreparedMaze, trial: &Trial) {
    let entity = **world.resource::<SharedTrial>();
    TrialStarter::new(world).start(world, entity, maze, trial);
}

/// Keeps its queries, since making them costs more than a small trial.
pub(super) struct TrialStarter {
    state: SystemState<Parts<'static, 'static>>,
    pub spare_cells: SpareCells,
}

#[derive(SystemParam)]
struct Parts<'w, 's> {
    trials: Query<
        'w,
        's,
        (
            &'static CurrentTrial,
            &'static mut Fire,
            &'static mut VisibleFire,
        ),
    >,
    cells: Query<'w, 's, &'static mut MazeCell>,
    burning: Burning<'w, 's>,
    agents: Query<'w, 's, Starter>,
    starts: ResMut<'w, Events<TrialStarted>>,
    finishes: ResMut<'w, Events<AgentFinished>>,
}

impl TrialStarter {
    pub fn new(world: &mut World) -> Self {
        Self {
            state: SystemState::new(world),
            spare_cells: SpareCells::Despawn,
        }
    }

    /// Starts `trial` on the trial's `entity`, and returns how its maze changed.
    pub fn start(
        &mut self,
        world: &mut World,
        entity: Entity,
        maze: &PreparedMaze,
        trial: &Trial,
    ) -> MazeChange {
        let change = lay_out(world, entity, maze, trial, self.spare_cells);
        let mut parts = self.state.get_mut(world);
        let (current, mut fire, mut visible) =
            parts.trials.get_mut(entity).expect("it has been laid out");
        describe_cells(current, &mut parts.cells, change);
        parts.burning.kindle(current, &mut fire, &mut visible);
        place_agents(entity, current, &mut parts.agents);

        // Readers must not take an earlier finish for this trial's. Bevy cannot remove one trial's events alone.
        if parts.trials.iter().len() == 1 {
            parts.finishes.clear();
            parts.starts.clear();
        }
        parts.starts.send(TrialStarted { trial: entity });
        change
    }
}
