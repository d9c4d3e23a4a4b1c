//! Things that happen in play and deserve a moment on the board.

use std::time::Duration;

use bevy::prelude::*;

use super::PlaySet;
use crate::{
    game::{Screen, activity::Activity, driver::Player},
    puzzle::Medal,
    sim::{Burn, CurrentTrial, Fate, Outcome, TickSchedule, TickSet, Trail, TrialStarted},
    world::{Cell, Direction, Tick},
};

const SHOWN_FOR: Duration = Duration::from_millis(1600);

pub(super) fn plugin(app: &mut App) {
    app.add_event::<Moment>()
        .add_systems(TickSchedule, notice_near_miss.after(TickSet::Resolve))
        .add_systems(
            Update,
            (age_effects, start_effects).chain().in_set(PlaySet::Follow),
        );
}

#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) struct Moment {
    pub kind: MomentKind,
    pub cell: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) enum MomentKind {
    Rescue,
    /// The fire reached somebody first.
    Loss,
    /// The player stood beside the fire, and has got clear.
    NearMiss,
    Win(Medal),
}

impl MomentKind {
    pub(super) fn at(self, cell: Cell) -> Moment {
        Moment { kind: self, cell }
    }
}

/// A moment while it is on show.
#[derive(Component, Debug)]
pub(in crate::game) struct Effect {
    pub moment: Moment,
    pub timer: Timer,
}

fn notice_near_miss(
    current: Single<&CurrentTrial>,
    burns: Query<&Burn>,
    player: Single<(Ref<Trail>, &Fate), With<Player>>,
    mut moments: EventWriter<Moment>,
) {
    let (trail, fate) = player.into_inner();
    let Some(&[before, here]) = trail.last_chunk().filter(|_| trail.is_changed()) else {
        return;
    };
    let is_beside_fire = |cell: Cell, tick: Tick| {
        let ignitions = Direction::ALL.map(|way| current.ignition(cell.step(way), &burns));
        ignitions.into_iter().flatten().any(|since| since <= tick)
    };
    let tick = current.tick();
    let was_in_danger = is_beside_fire(before, tick - 1);
    let is_near_miss = match fate.as_ref().map(|finish| finish.outcome) {
        None => was_in_danger && !is_beside_fire(here, tick),
        Some(Outcome::Escaped) => was_in_danger || is_beside_fire(here, tick - 1),
        Some(_) => false,
    };
    if is_near_miss {
        moments.write(MomentKind::NearMiss.at(before));
    }
}

fn start_effects(
    mut commands: Commands,
    mut moments: EventReader<Moment>,
    mut activity: ResMut<Activity>,
) {
    for &moment in moments.read() {
        let timer = Timer::new(SHOWN_FOR, TimerMode::Once);
        commands.spawn((
            Name::new("effect"),
            Effect { moment, timer },
            StateScoped(Screen::Play),
        ));
        activity.stir();
    }
}

fn age_effects(
    mut commands: Commands,
    time: Res<Time>,
    mut starts: EventReader<TrialStarted>,
    mut effects: Query<(Entity, &mut Effect)>,
    mut activity: ResMut<Activity>,
) {
    let has_restarted = starts.read().count() > 0;
    for (entity, mut effect) in &mut effects {
        if effect.timer.tick(time.delta()).finished() || has_restarted {
            commands.entity(entity).despawn();
        }
        activity.animate();
    }
}
