//! The pace of Play: one run of `FixedUpdate` is one tick, if the player has a move to make.

use std::time::Duration;

use bevy::prelude::*;

use super::{Phase, PlaySet, Steering, steering};
use crate::{
    game::{Screen, activity::Activity, driver, profile::Profile},
    sim::TrialStarted,
    world::Tick,
};

/// Between the steps of a walk or a held key. It is also how long any step takes to draw.
const WALKING_TIMESTEP: Duration = Duration::from_millis(90);
const REAL_TIME_TIMESTEP: Duration = Duration::from_millis(280);

pub(super) fn plugin(app: &mut App) {
    let before_ticks = (steering::read_keys, hurry_tap)
        .chain()
        .in_set(RunFixedMainLoopSystem::BeforeFixedMainLoop);
    let each_run = (
        set_timestep,
        steering::write_intent.run_if(in_state(Phase::Running)),
        run_tick,
    )
        .chain();
    app.init_resource::<Stride>()
        .add_systems(
            RunFixedMainLoop,
            before_ticks.run_if(in_state(Screen::Play)),
        )
        .add_systems(FixedUpdate, each_run.run_if(in_state(Screen::Play)))
        .add_systems(Update, animate.in_set(PlaySet::Follow));
}

/// The player's latest step, as it is drawn.
#[derive(Resource, Debug, Default)]
pub(super) struct Stride {
    /// Whether the latest fixed run made a tick.
    is_under_way: bool,
    /// The share of the step that is still to be drawn.
    left: f64,
}

impl Stride {
    /// The moment to draw, given the latest `tick`.
    pub fn moment(&self, tick: Tick) -> f64 {
        (f64::from(tick) - self.left).max(0.0)
    }
}

/// Ends the present timestep in this frame, so that a tap is answered at once.
fn hurry_tap(
    time: Res<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut steering: ResMut<Steering>,
) {
    let elapsed = fixed.overstep() + time.delta();
    if !elapsed.is_zero() && steering.take_urgency() {
        fixed.set_timestep(elapsed);
    }
}

fn set_timestep(profile: Res<Profile>, mut fixed: ResMut<Time<Fixed>>) {
    fixed.set_timestep(if profile.preferences.real_time {
        REAL_TIME_TIMESTEP
    } else {
        WALKING_TIMESTEP
    });
}

fn run_tick(world: &mut World) {
    let has_ticked = driver::tick(world);
    world.resource_mut::<Stride>().is_under_way = has_ticked;
}

fn animate(
    time: Res<Time>,
    fixed: Res<Time<Fixed>>,
    mut starts: EventReader<TrialStarted>,
    mut stride: ResMut<Stride>,
    mut steering: ResMut<Steering>,
    mut activity: ResMut<Activity>,
) {
    if starts.read().count() > 0 {
        *stride = default();
        *steering = default();
    }
    let drawn = fixed.overstep().div_duration_f64(WALKING_TIMESTEP).min(1.0);
    stride.left = if stride.is_under_way {
        1.0 - drawn
    } else {
        0.0
    };
    if let Some((_, bump)) = &mut steering.facing {
        *bump = (*bump - 6.0 * time.delta_secs()).max(0.0);
    }
    if stride.is_under_way || steering.is_busy() {
        activity.animate();
    }
}
