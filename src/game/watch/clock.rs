//! The pace of a race: one run of `FixedUpdate` is one tick, and the speed control sets the timestep.
//!
//! The simulation keeps a tick ahead of the playhead, since drawing glides towards the next tick
//! and shows the plans that lead there.

use std::time::Duration;

use bevy::prelude::*;

use super::{Export, Race};
use crate::{
    game::{
        Screen,
        activity::Activity,
        driver,
        recording::{Recording, Runners},
    },
    sim::plan_ahead,
    world::Tick,
};

pub(super) fn plugin(app: &mut App) {
    let watching = || in_state(Screen::Watch);
    app.add_systems(
        RunFixedMainLoop,
        set_timestep
            .in_set(RunFixedMainLoopSystem::BeforeFixedMainLoop)
            .run_if(watching()),
    )
    .add_systems(OnExit(Screen::Watch), restore_timestep)
    .add_systems(FixedUpdate, play_tick.run_if(watching().and(is_playing)));
}

fn is_playing(race: Res<Race>, activity: Res<Activity>) -> bool {
    race.timeline.playing && activity.is_attended()
}

fn set_timestep(race: Res<Race>, activity: Res<Activity>, mut fixed: ResMut<Time<Fixed>>) {
    let timestep = Duration::from_secs_f64(1.0 / race.timeline.speed);
    // Time saved up while paused, or at a lower speed, would come out as a burst of ticks.
    let kept = if is_playing(race, activity) {
        fixed.overstep_fraction_f64()
    } else {
        0.0
    };
    let excess = fixed.overstep().saturating_sub(timestep.mul_f64(kept));
    fixed.discard_overstep(excess);
    fixed.set_timestep(timestep);
}

/// Other screens should not pay for a thousand idle runs a second.
fn restore_timestep(mut fixed: ResMut<Time<Fixed>>) {
    fixed.set_timestep(Time::<Fixed>::default().timestep());
}

fn play_tick(world: &mut World) {
    let recorded = world.resource::<Recording>().tick;
    let timeline = &mut world.resource_mut::<Race>().into_inner().timeline;
    timeline.take_step(recorded);
    // After a rewind, the next tick is on record already.
    if timeline.step() == recorded && driver::has_time(world) {
        driver::tick(world);
    }
}

/// Runs the schedule directly, as far as a paused playhead, the search for a parting or an export needs it.
pub(super) fn seek(world: &mut World) {
    if !world.resource::<Activity>().is_attended() || !driver::is_in_play(world) {
        return;
    }
    let race = world.resource::<Race>();
    let destination = if race.seeking_parting || world.resource::<Export>().is_waiting() {
        Some(Tick::MAX)
    } else {
        race.timeline.destination()
    };
    let Some(destination) = destination else {
        // So that a slow planner is ready when its tick falls due.
        return plan_ahead(world);
    };
    // The budget for fixed runs has lapsed unused.
    driver::renew_deadline(world);
    let is_behind = |world: &World| world.resource::<Recording>().tick <= destination;
    while is_behind(world) && driver::tick(world) && driver::has_time(world) {}
    if is_behind(world) {
        world.resource_mut::<Activity>().animate();
    }
}

pub(super) fn move_playhead(
    time: Res<Time>,
    fixed: Res<Time<Fixed>>,
    runners: Runners,
    mut race: ResMut<Race>,
    mut activity: ResMut<Activity>,
) {
    if !activity.is_attended() || runners.recording.agents.is_empty() {
        return;
    }
    let recorded = runners.recording.tick;
    let timeline = &mut race.timeline;
    if timeline.playing {
        timeline.interpolate(fixed.overstep_fraction_f64(), recorded);
    } else {
        timeline.glide(time.delta_secs_f64(), recorded);
    }
    if runners.is_over() {
        timeline.stop_at_end(recorded);
    }
    if timeline.is_moving() {
        activity.animate();
    }
}
