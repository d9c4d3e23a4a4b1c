//! The people who wait to be rescued. They are no part of the simulation, and only follow it.

use bevy::prelude::*;

use super::{Moment, MomentKind};
use crate::{
    game::driver::Player,
    sim::{Burn, CurrentTrial, Fate, Outcome, Position, TickSchedule, TickSet},
    world::{Cell, Tick},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Person, Plight)>().add_systems(
        TickSchedule,
        (pick_up_people, lose_people)
            .chain()
            .after(TickSet::Resolve),
    );
}

/// Somebody who was in the maze when the fire began.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[require(Plight, Name::new("person"))]
pub(in crate::game) struct Person {
    /// Where they wait.
    pub cell: Cell,
}

#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
pub(in crate::game) enum Plight {
    #[default]
    Waiting,
    /// With the player since this tick, and saved if the player gets out.
    Following(Tick),
    Lost,
}

impl Plight {
    pub fn is_following(self) -> bool {
        matches!(self, Self::Following(_))
    }
}

/// Replaces all people with ones who wait on `cells`.
pub(super) fn place_people(world: &mut World, cells: &[Cell]) {
    let mut people = world.query_filtered::<Entity, With<Person>>();
    for person in people.iter(world).collect::<Vec<_>>() {
        world.despawn(person);
    }
    world.spawn_batch(cells.iter().map(|&cell| Person { cell }));
}

fn pick_up_people(
    current: Single<&CurrentTrial>,
    player: Single<(&Position, &Fate), With<Player>>,
    mut people: Query<(&Person, &mut Plight)>,
    mut moments: EventWriter<Moment>,
) {
    let (position, fate) = *player;
    if fate
        .as_ref()
        .is_some_and(|finish| finish.outcome == Outcome::Burned)
    {
        return;
    }
    for (person, mut plight) in &mut people {
        if *plight == Plight::Waiting && person.cell == **position {
            *plight = Plight::Following(current.tick());
            moments.write(MomentKind::Rescue.at(person.cell));
        }
    }
}

fn lose_people(
    current: Single<&CurrentTrial>,
    burns: Query<&Burn>,
    mut people: Query<(&Person, &mut Plight)>,
    mut moments: EventWriter<Moment>,
) {
    for (person, mut plight) in &mut people {
        if *plight == Plight::Waiting && current.ignition(person.cell, &burns).is_some() {
            *plight = Plight::Lost;
            moments.write(MomentKind::Loss.at(person.cell));
        }
    }
}
