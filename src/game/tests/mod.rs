//! The game's logic through its real plugin, with injected input and no graphics.

mod address;
mod edit;
mod handover;
mod modes;
mod play;
mod profile;
mod rescues;
mod search;
mod watch;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::{
    ecs::system::SystemState,
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    state::app::StatesPlugin,
    time::TimeUpdateStrategy,
};

use super::{
    GamePlugin, Screen,
    driver::PreparedTrial,
    play::{Challenge, Order, Phase, PreparedPuzzle, Session},
    recording::{Recording, Runners},
};
use crate::{
    puzzle::Puzzle,
    sim::{Fate, Outcome, Source, Trial},
    strategy::Entrant,
    world::{Cell, Direction, Probability, Seed},
};

#[derive(Deref, DerefMut)]
struct Harness(App);

fn drawn(map: &str, q: u8) -> Trial {
    Trial::new(
        Source::Map(Arc::new(map.parse().unwrap())),
        Probability::percent(q),
        Seed(0),
    )
}

impl Harness {
    fn new(
        screen: Screen,
        trial: Option<Trial>,
        racers: Option<Vec<Entrant>>,
        data_folder: Option<&Path>,
    ) -> Self {
        let puzzle = trial.clone().filter(|_| screen == Screen::Play);
        let race = trial.filter(|_| screen == Screen::Watch);
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin, InputPlugin))
            .add_plugins(GamePlugin {
                screen,
                puzzle: puzzle.map(|trial| PreparedPuzzle::prepare(trial.into()).unwrap()),
                race: race.map(|trial| PreparedTrial::prepare(trial, &[]).unwrap()),
                racers,
                data_folder: data_folder.map(Path::to_owned),
            })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                20,
            )));
        let mut harness = Self(app);
        harness.frames(2);
        harness
    }

    /// With a step for each tap.
    fn playing(map: &str, q: u8) -> Self {
        let mut game = Self::new(Screen::Play, Some(drawn(map, q)), None, None);
        game.order(Order::SetRunCorridors(false));
        game
    }

    /// On a map in which `P` is a person.
    fn rescuing(map: &str, q: u8) -> Self {
        let mut people = Vec::new();
        for (y, row) in (0..).zip(map.lines()) {
            people.extend(row.match_indices('P').map(|(x, _)| Cell::new(x as u32, y)));
        }
        let mut game = Self::new(Screen::Play, Some(drawn("S.G#F", 0)), None, None);
        let trial = drawn(&map.replace('P', "."), q);
        game.open(&Challenge::Given(Puzzle {
            people,
            ..trial.into()
        }));
        game
    }

    fn order(&mut self, order: Order) {
        self.world_mut().send_event(order);
        self.frames(2);
    }

    fn session(&self) -> &Session {
        self.get::<Session>()
    }

    fn open(&mut self, challenge: &Challenge) {
        self.order(Order::Open(challenge.clone()));
        self.until_dealt();
        assert_eq!(self.session().challenge, *challenge);
    }

    fn until_dealt(&mut self) {
        self.until(|game| *game.get::<State<Phase>>() == Phase::Running);
    }

    /// Takes single steps through these cells, from the second on.
    fn walk(&mut self, trail: &[Cell]) {
        self.key(KeyCode::ShiftLeft, ButtonState::Pressed);
        for &[from, to] in trail.array_windows() {
            let keys = [
                KeyCode::ArrowUp,
                KeyCode::ArrowRight,
                KeyCode::ArrowDown,
                KeyCode::ArrowLeft,
            ];
            let way = Direction::ALL.iter().position(|&way| from.step(way) == to);
            self.tap(&[keys[way.unwrap()]]);
        }
        self.key(KeyCode::ShiftLeft, ButtonState::Released);
        self.frames(2);
    }

    fn walk_to_par(&mut self) {
        let trail = self.session().board.par.clone().unwrap().trail;
        self.walk(&trail[self.tick() as usize..]);
    }

    fn wait_for_death(&mut self) {
        while self.endings().is_empty() {
            self.tap(&[KeyCode::Space]);
        }
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    /// Runs frames while work goes on in the background.
    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(
                started.elapsed() < Duration::from_secs(60),
                "gave up waiting"
            );
            self.update();
            std::thread::yield_now();
        }
        self.frames(2);
    }

    fn get<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    fn of_trial<C: Component>(&self) -> &C {
        let trial = **self.get::<crate::sim::SharedTrial>();
        self.world().get(trial).unwrap()
    }

    fn get_mut<R: Resource>(&mut self) -> Mut<'_, R> {
        self.world_mut().resource_mut()
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let name = format!("{key_code:?}");
        let logical_key = name
            .strip_prefix("Key")
            .map_or(Key::Dead(None), |letter| Key::Character(letter.into()));
        self.labelled_key(key_code, logical_key, state);
    }

    fn labelled_key(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) {
        self.world_mut().send_event(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.key(key, ButtonState::Pressed);
            self.key(key, ButtonState::Released);
            self.frames(3);
        }
    }

    fn tick(&self) -> u32 {
        self.get::<Recording>().tick
    }

    fn endings(&self) -> Vec<(Outcome, u32)> {
        let fates = self
            .get::<Recording>()
            .agents
            .iter()
            .map(|&agent| self.world().get::<Fate>(agent).unwrap());
        fates
            .flat_map(|fate| fate.as_ref())
            .map(|finish| (finish.outcome, finish.steps))
            .collect()
    }

    fn with_runners<T>(&mut self, look: impl FnOnce(Runners) -> T) -> T {
        look(SystemState::<Runners>::new(self.world_mut()).get(self.world()))
    }
}
