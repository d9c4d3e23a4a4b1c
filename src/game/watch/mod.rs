//! Watch: strategies race on one fire.

mod board;
mod clock;
mod export;
pub(super) mod ranking;
mod standings;
pub(super) mod ui;
mod upset;

use anyhow::Result;
use bevy::prelude::*;
#[cfg(target_family = "wasm")]
pub(super) use export::DrawRace;
pub(super) use export::Export;
pub(super) use upset::FindUpset;

use super::{
    Presenting, Screen,
    activity::Activity,
    driver::{self, Entries, Prepare, PreparedTrial},
    handover::OpenBoard,
    keys::Presses,
    notice::Notice,
    platform, presentation,
    recording::Runners,
    timeline::Timeline,
};
use crate::{
    sim::{Trial, TrialStarted},
    strategy::Entrant,
    task::Task,
    world::{Seed, Tick},
};

pub(super) fn plugin(app: &mut App) {
    let each_frame = (
        start_prepared_race,
        rewind_for_new_trial,
        wait_for_start.run_if(presentation::has_begun),
        read_keys,
        clock::seek,
        seek_parting,
        clock::move_playhead,
        export::save_finished_race,
    );
    app.add_plugins((clock::plugin, export::plugin))
        .add_systems(OnEnter(Screen::Watch), restart)
        // So that no racer thinks on unseen.
        .add_systems(OnExit(Screen::Watch), driver::clear)
        .add_systems(
            Update,
            (
                receive_board,
                each_frame.chain().run_if(in_state(Screen::Watch)),
            )
                .chain(),
        );
}

/// For [`watch_with_plugins`](super::watch_with_plugins): opens the race paused at a tick, if one is given.
#[derive(Clone, Copy, Debug)]
pub struct PausedAt(pub Option<Tick>);

impl Plugin for PausedAt {
    fn build(&self, app: &mut App) {
        app.world_mut().resource_mut::<Race>().opening_tick = self.0;
    }
}

/// A race that shows the point of looking ahead: `ember` escapes, and `replan` does not.
pub(super) fn default_trial() -> Trial {
    Trial {
        seed: Seed(47),
        ..Trial::default()
    }
}

#[derive(Resource)]
pub(super) struct Race {
    /// What the panel shows, which becomes the race once its maze is ready.
    pub trial: Trial,
    pub racers: Vec<Entrant>,
    /// The built-in strategies and any that came from the command line.
    pub offered: Vec<Entrant>,
    /// The race on the board.
    pub current: Option<Entries>,
    preparing: Option<Task<Result<Entries>>>,
    pub timeline: Timeline,
    /// Two racers to compare, by their places.
    pub pair: [usize; 2],
    seeking_parting: bool,
    /// Whether `preparing` looks for an upset.
    is_seeking_upset: bool,
    /// Where the next race is to begin, paused.
    opening_tick: Option<Tick>,
}

impl Race {
    pub fn new(prepared: Option<PreparedTrial>, racers: Option<Vec<Entrant>>) -> Self {
        let racers = racers.unwrap_or_else(Entrant::usual);

        let mut race = Self {
            trial: prepared
                .as_ref()
                .map_or_else(default_trial, |prepared| prepared.trial.clone()),
            pair: [0, 1],
            current: prepared.map(|prepared| (prepared, racers.clone())),
            offered: [Entrant::all_built_in(), Entrant::named(&["flare:10s"])].concat(),
            racers: Vec::new(),
            preparing: None,
            timeline: Timeline::new(8.0, 1000.0),
            seeking_parting: false,
            is_seeking_upset: false,
            opening_tick: None,
        };
        race.enter(racers);
        race
    }

    fn enter(&mut self, racers: Vec<Entrant>) {
        let new = racers.iter().filter(|racer| {
            self.offered
                .iter()
                .all(|known| known.name() != racer.name())
        });
        self.offered.extend(new.cloned().collect::<Vec<_>>());
        let place = |name| racers.iter().position(|racer| racer.name() == name);
        self.pair = place("replan")
            .zip(place("ember"))
            .map_or([0, 1], Into::into);
        self.racers = racers;
    }

    /// Starts a race on `trial` as soon as its maze is found.
    pub fn open(&mut self, trial: Trial) {
        self.trial = trial;
        self.is_seeking_upset = false;
        self.preparing = Some(platform::start(self.set_up()));
    }

    fn set_up(&self) -> Prepare {
        Prepare {
            trial: self.trial.clone(),
            racers: self.racers.clone(),
        }
    }

    pub fn has_bots(&self) -> bool {
        self.racers.iter().any(|racer| racer.as_bot().is_some())
    }

    pub fn is_preparing(&self) -> bool {
        self.preparing.is_some()
    }

    /// Runs the same trial again. Every race starts its bots anew, so they run as they are now written.
    pub fn reload(&mut self) {
        self.open(self.trial.clone());
    }

    pub fn open_next(&mut self) {
        self.open(self.trial.following(1, 1));
    }

    /// The two racers being compared.
    pub fn compared(&self) -> Option<[&Entrant; 2]> {
        let [first, second] = self
            .pair
            .map(|place| self.racers.get(place).or(self.racers.last()));
        Some([first?, second?]).filter(|[first, second]| first.name() != second.name())
    }

    /// Looks for the next trial that the first of the pair loses and the second wins.
    pub fn find_upset(&mut self) {
        if let Some([loser, winner]) = self.compared().map(|pair| pair.map(Entrant::clone)) {
            self.is_seeking_upset = true;
            self.preparing = Some(platform::start(FindUpset {
                after: self.set_up(),
                loser,
                winner,
            }));
        }
    }

    pub fn jump_to_parting(&mut self) {
        self.seeking_parting = true;
        self.timeline.seek(self.timeline.position.floor());
    }
}

/// Play may have used the simulation meanwhile.
fn restart(world: &mut World) {
    world.resource_scope(|world, mut race: Mut<Race>| {
        match &race.current {
            Some((prepared, racers)) => driver::begin(world, prepared, racers),
            None => driver::clear(world),
        }
        if race.current.is_none() && !race.is_preparing() {
            let trial = race.trial.clone();
            race.open(trial);
        }
    });
}

fn receive_board(mut boards: EventReader<OpenBoard>, mut race: ResMut<Race>) {
    for board in boards.read() {
        if let OpenBoard::Watch(trial, racers) = board.clone() {
            racers.into_iter().for_each(|racers| race.enter(racers));
            race.open(trial);
        }
    }
}

fn rewind_for_new_trial(
    mut starts: EventReader<TrialStarted>,
    presenting: Res<Presenting>,
    mut race: ResMut<Race>,
) {
    if starts.read().count() > 0 {
        race.timeline.restart();
        race.seeking_parting = false;
        if let Some(tick) = race.opening_tick.take().or(presenting.0.then_some(0)) {
            race.timeline.seek(tick.into());
        }
    }
}

fn wait_for_start(runners: Runners, mut race: ResMut<Race>) {
    race.timeline
        .wait_for_start(runners.is_over().then_some(runners.recording.tick));
}

fn read_keys(presses: Res<Presses>, runners: Runners, mut race: ResMut<Race>) {
    race.timeline.obey_keys(
        &presses,
        runners.is_over().then_some(runners.recording.tick),
    );
    for press in presses.plain().filter(|press| !press.repeat) {
        match press.letter {
            Some('n') => race.open_next(),
            Some('b') => race.reload(),
            Some('j') => race.jump_to_parting(),
            Some('u') => race.find_upset(),
            _ => {}
        }
    }
}

fn start_prepared_race(
    mut commands: Commands,
    mut race: ResMut<Race>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    let Some(prepared) = activity.poll(&mut race.preparing) else {
        return;
    };
    notice.text = None;
    if let Some((prepared, racers)) = notice.report(prepared) {
        race.trial = prepared.trial.clone();
        race.current = Some((prepared, racers));
        commands.queue(restart);
    } else if let Some((_, racers)) = &race.current {
        race.racers = racers.clone();
    }
}

fn seek_parting(mut race: ResMut<Race>, runners: Runners, mut notice: ResMut<Notice>) {
    let Some([first, second]) = race
        .compared()
        .map(|pair| pair.map(|racer| racer.name().to_owned()))
        .filter(|_| race.seeking_parting)
    else {
        race.seeking_parting = false;
        return;
    };
    match runners.parting(&first, &second) {
        // Stop where they last stand together, with both plans on show.
        Some(tick) => {
            race.timeline.seek(f64::from(tick - 1));
            notice.tell(format!("{first} and {second} part on move {tick}."));
        }
        None if runners.is_over() => {
            notice.tell(format!("{first} and {second} never part in this trial."))
        }
        None => return,
    }
    race.seeking_parting = false;
}
