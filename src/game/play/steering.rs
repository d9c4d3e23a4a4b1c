//! From keys and clicks to the player's [`Intent`].

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    Order, Phase, PlaySet, Plight,
    surroundings::{Ahead, Sight},
};
use crate::{
    game::{
        activity::Activity,
        driver::Player,
        keys::Presses,
        profile::{Preferences, Profile},
    },
    sim::{Fate, Intent, Position},
    strategy::Decision,
    world::{Cell, Direction, Move},
};

/// A key is held for this many ticks' time before it repeats, so that a tap makes one step.
const RUNS_BEFORE_REPEAT: u8 = 2;

/// Each move with its key and its letter.
const KEYS: [(Move, KeyCode, Option<char>); 5] = [
    (Move::Go(Direction::Up), KeyCode::ArrowUp, Some('w')),
    (Move::Go(Direction::Right), KeyCode::ArrowRight, Some('d')),
    (Move::Go(Direction::Down), KeyCode::ArrowDown, Some('s')),
    (Move::Go(Direction::Left), KeyCode::ArrowLeft, Some('a')),
    (Move::Stay, KeyCode::Space, None),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Steering>()
        .add_systems(Update, plan_walk.in_set(PlaySet::Follow))
        .add_systems(OnExit(Phase::Running), |mut steering: ResMut<Steering>| {
            steering.stop()
        });
}

#[derive(Clone, Copy, Debug)]
struct Tap {
    action: Move,
    /// Whether it goes on along a corridor.
    runs_on: bool,
}

impl Tap {
    fn single(action: Move) -> Self {
        Self {
            action,
            runs_on: false,
        }
    }
}

#[derive(Resource, Debug, Default)]
pub(in crate::game) struct Steering {
    taps: VecDeque<Tap>,
    /// The latest step of a run along a corridor.
    heading: Option<Direction>,
    held: Option<(KeyCode, Move)>,
    /// A cell that was clicked.
    pub destination: Option<Cell>,
    /// The steps left towards it.
    walk: VecDeque<Direction>,
    /// Until the held key repeats.
    runs_to_wait: u8,
    /// A tap is waiting, which should not wait for the timestep.
    is_urgent: bool,
    /// In real time, whether the clock has started and is not paused.
    pub running: bool,
    /// The way that the player last tried to go, and how lately that was a bump, from 1 down to 0.
    pub facing: Option<(Direction, f32)>,
}

impl Steering {
    pub fn is_busy(&self) -> bool {
        let is_under_way = self.heading.is_some() || !self.walk.is_empty() || self.held.is_some();
        is_under_way || !self.taps.is_empty() || self.running
    }

    /// The rest of a walk, once its first step has been taken.
    fn planned_steps(&self) -> impl Iterator<Item = Direction> {
        self.walk.iter().copied().filter(|_| self.taps.is_empty())
    }

    /// Whether a tick should come at once. It says so once for each tap.
    pub(super) fn take_urgency(&mut self) -> bool {
        std::mem::take(&mut self.is_urgent)
    }

    /// As if its key had been tapped.
    pub fn press(&mut self, action: Move, preferences: Preferences) {
        self.tap(
            Tap {
                action,
                runs_on: preferences.run_corridors,
            },
            preferences.real_time,
        );
    }

    fn tap(&mut self, tap: Tap, real_time: bool) {
        // Against the clock, only the first tap is urgent, and a second corrects the first rather than queueing.
        self.is_urgent |= !self.running;
        self.running = real_time;
        if real_time {
            self.taps.clear();
        }
        self.taps.push_back(tap);
        self.walk.clear();
    }

    /// The next step along a corridor, if the player is running along one and it goes on.
    fn run_on(&mut self, ahead: impl FnOnce(Direction) -> Ahead) -> Option<Tap> {
        let heading = self.heading.take()?;
        let way = match ahead(heading) {
            Ahead::Way(way) => way,
            Ahead::Choice => return None,
            Ahead::Danger => {
                self.halt();
                return None;
            }
        };
        // Taps that only say what the run does anyway would carry the player past the next choice.
        let is_needless = |tap: &mut Tap| [way, heading].map(Move::Go).contains(&tap.action);
        while self.taps.pop_front_if(is_needless).is_some() {}
        match self.taps.front().map(|tap| tap.action) {
            Some(Move::Stay) => self.halt(),
            Some(Move::Go(back)) if back == heading.opposite() => {}
            _ => {
                return Some(Tap {
                    action: Move::Go(way),
                    runs_on: true,
                });
            }
        }
        None
    }

    /// Drops whatever was decided before the player could see what has just happened.
    fn halt(&mut self) {
        self.heading = None;
        self.held = None;
        self.taps.clear();
        self.walk.clear();
    }

    /// The next step of a walk or a held key. Both end before a step that `is_dangerous`.
    fn carry_on(&mut self, is_dangerous: impl Fn(Move) -> bool) -> Option<Move> {
        if self.walk.is_empty() && self.runs_to_wait > 0 {
            self.runs_to_wait -= 1;
            return None;
        }
        let action = self
            .walk
            .pop_front()
            .map(Move::Go)
            .or(self.held.map(|(_, action)| action))?;
        if is_dangerous(action) {
            self.halt();
            return None;
        }
        Some(action)
    }

    fn stop(&mut self) {
        *self = Self {
            facing: self.facing,
            ..default()
        };
    }
}

pub(super) fn read_keys(
    presses: Res<Presses>,
    down: Res<ButtonInput<KeyCode>>,
    profile: Res<Profile>,
    phase: Res<State<Phase>>,
    mut steering: ResMut<Steering>,
    mut orders: EventWriter<Order>,
) {
    for press in presses.iter() {
        let is_pressed = |code, letter: Option<char>| {
            code == press.code || letter.is_some() && letter == press.letter
        };
        let action = KEYS
            .iter()
            .find(|&&(_, code, letter)| is_pressed(code, letter) && !press.command);
        match (action, press.letter, press.code) {
            (Some(_), ..) if press.repeat || *phase != Phase::Running => {}
            (Some(&(action, ..)), ..) => {
                let mut preferences = profile.preferences;
                preferences.run_corridors &= !press.shift;
                steering.press(action, preferences);
                steering.runs_to_wait = if profile.preferences.real_time {
                    0
                } else {
                    RUNS_BEFORE_REPEAT
                };
                steering.held = Some((press.code, action));
            }
            (_, Some('z' | 'u'), _) | (.., KeyCode::Backspace) => _ = orders.write(Order::Undo),
            _ if press.repeat || press.command => {}
            (_, Some('r'), _) => _ = orders.write(Order::Retry),
            (_, Some('h'), _) => _ = orders.write(Order::ToggleHint),
            (_, Some('n'), _) => _ = orders.write(Order::NewBoard),
            (_, Some('g'), _) => _ = orders.write(Order::ToggleGhosts),
            (.., KeyCode::Enter) => _ = orders.write(Order::Continue),
            (_, Some('p'), _) | (.., KeyCode::Escape) => steering.stop(),
            _ => {}
        }
    }
    steering.held = steering.held.filter(|&(key, _)| down.pressed(key));
}

fn plan_walk(
    mut steering: ResMut<Steering>,
    sight: Sight,
    player: Single<&Position, With<Player>>,
    profile: Res<Profile>,
) {
    let Some(destination) = steering.destination.take() else {
        return;
    };
    let route = sight
        .surroundings()
        .and_then(|surroundings| surroundings.route(***player, destination));
    let mut walk = VecDeque::from(route.unwrap_or_default().steps);
    steering.halt();
    // The click itself is a decision, so its first step is taken even beside the fire.
    if let Some(first) = walk.pop_front() {
        steering.tap(Tap::single(Move::Go(first)), profile.preferences.real_time);
    }
    steering.walk = walk;
}

pub(super) fn write_intent(
    player: Single<(&Position, &Fate, &mut Intent), With<Player>>,
    profile: Res<Profile>,
    activity: Res<Activity>,
    sight: Sight,
    news: Query<&Plight, Changed<Plight>>,
    mut steering: ResMut<Steering>,
) {
    let (position, fate, mut intent) = player.into_inner();
    let is_in_play = fate.is_none() && activity.is_attended();
    let Some(surroundings) = sight.surroundings().filter(|_| is_in_play) else {
        return steering.stop();
    };
    let real_time = profile.preferences.real_time;
    steering.running &= real_time;
    if real_time && !steering.running {
        return;
    }

    let is_under_way = steering.heading.is_some() || !steering.walk.is_empty();
    let is_barred = surroundings.is_barred(**position, steering.planned_steps());
    if is_barred || is_under_way && news.iter().any(|&plight| plight == Plight::Lost) {
        steering.halt();
    } else if news.iter().any(|plight| plight.is_following()) {
        steering.heading = None;
    }
    let is_dangerous = |action| surroundings.is_dangerous(position.after(action));
    let tap = steering
        .run_on(|heading| surroundings.ahead(**position, heading))
        .or_else(|| steering.taps.pop_front())
        .or_else(|| steering.carry_on(is_dangerous).map(Tap::single));
    steering.is_urgent = !real_time && !steering.taps.is_empty();

    let mut action = tap.map(|tap| tap.action);
    if let Some(Tap {
        action: Move::Go(way),
        runs_on,
    }) = tap
    {
        let bumped = surroundings.is_blocked(position.step(way));
        steering.facing = Some((way, f32::from(bumped)));
        steering.heading = (runs_on && !bumped).then_some(way);
        action = action.filter(|_| !bumped);
    }
    intent.0 = action
        .or(real_time.then_some(Move::Stay))
        .map(Decision::Move);
}
