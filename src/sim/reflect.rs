//! Makes the simulation's components readable by inspectors.
//!
//! The types from `world` are described here, since that layer does not know Bevy.

use bevy::{prelude::*, reflect::impl_reflect};

use super::{
    Agent, Burn, CurrentTrial, Fate, Fire, InTrial, Intent, LastInsight, MazeCell, Planner,
    Position, ThinkingTime, Trail, VisibleFire,
};
use crate::world::{Cell, Ground, Outcome};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(MazeCell, Burn, CurrentTrial, Fire, VisibleFire)>()
        .register_type::<(Agent, InTrial, Position, Intent, Fate, Trail)>()
        .register_type::<(Planner, LastInsight, ThinkingTime)>();
}

impl_reflect! {
    #[type_path = "firemaze::world"]
    struct Cell {
        x: u32,
        y: u32,
    }
}

impl_reflect! {
    #[type_path = "firemaze::world"]
    enum Ground {
        Floor,
        Wall,
        Trap,
    }
}

impl_reflect! {
    #[type_path = "firemaze::world"]
    enum Outcome {
        Escaped,
        Burned,
        CutOff,
        Trapped,
        Timeout,
        Error,
    }
}
