//! Lab: a sweep whose curves grow as it runs.

mod plot;
pub(super) mod ui;

use std::{
    collections::HashMap, fmt::Display, num::NonZero, path::Path, str::FromStr, sync::Arc,
    time::Duration,
};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use web_time::Instant;

use super::{
    Screen,
    activity::Activity,
    driver::check_drawable,
    handover::{Board, OpenBoard},
    keys::Presses,
    notice::Notice,
    platform::SweepRun,
};
use crate::{
    lab::{self, BotCommand, Place, Record, Settings, Summary, Sweep},
    sim::Trial,
    strategy::Entrant,
    task::Task,
    world::{Map, Recipe, Seed, Size},
};

const REFRESH: Duration = Duration::from_millis(150);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SweepForm>().add_systems(
        Update,
        (
            read_keys.run_if(in_state(Screen::Lab)),
            receive_board,
            finish_jobs,
        ),
    );
}

/// The form, and the sweep that was last started from it.
#[derive(Resource)]
pub(super) struct SweepForm {
    /// A map to use instead of random mazes.
    pub map: Option<Arc<Map>>,
    pub fires_on_map: u32,
    /// Only its layout and ends count. The lists stand for the rest.
    pub recipe: Recipe,
    pub dims: String,
    pub p: String,
    pub traps: String,
    pub mazes: u32,
    pub fires: u32,
    pub q: String,
    pub seed: Seed,
    pub strategies: Vec<Entrant>,
    pub run: Option<SweepRun>,
    saving: Option<Task<Result<String>>>,
}

impl Default for SweepForm {
    fn default() -> Self {
        let strategies = Entrant::usual();
        Self {
            map: None,
            fires_on_map: Settings::DEFAULT_FIRES_ON_MAP,
            recipe: Recipe::default(),
            dims: "30".into(),
            p: Recipe::USUAL_P.to_string(),
            traps: "0".into(),
            mazes: 200,
            fires: Settings::DEFAULT_FIRES,
            q: "0:1:0.1".into(),
            seed: Seed(0),
            strategies,
            run: None,
            saving: None,
        }
    }
}

/// What there is to show of a sweep so far.
#[derive(Default)]
pub(super) struct Live {
    refreshed: Option<Instant>,
    pub summary: Option<Arc<Summary>>,
    /// For each point by its number, a trial to watch, and whether some strategies escape it and some do not.
    examples: HashMap<usize, (bool, Place)>,
}

impl Live {
    /// Whether a new summary is due.
    pub fn is_stale(&self) -> bool {
        self.refreshed.is_none_or(|when| when.elapsed() > REFRESH)
    }

    pub fn update(&mut self, sweep: &Sweep, records: &[Record], summary: Option<Summary>) {
        for record in records {
            self.consider(record, sweep.point(record.place));
        }
        if let Some(summary) = summary {
            self.summary = Some(Arc::new(summary));
            self.refreshed = Some(Instant::now());
        }
    }

    fn consider(&mut self, record: &Record, point: usize) {
        let columns = 0..record.entries.len();
        let escapes = columns.filter(|&column| record.escaped(column)).count();
        let candidate = (escapes > 0 && escapes < record.entries.len(), record.place);
        let example = self.examples.entry(point).or_insert(candidate);
        if candidate.0 && !example.0 {
            *example = candidate;
        }
    }
}

impl SweepRun {
    /// One of the trials behind a point, for Watch.
    pub fn example(&self, point: usize) -> Option<OpenBoard> {
        let &(_, place) = self.live().examples.get(&point)?;
        Some(OpenBoard::Watch(
            self.sweep.trial(place),
            self.sweep.entrants().ok(),
        ))
    }
}

fn parse_list<List: FromStr<Err: Display>>(name: &str, text: &str) -> Result<List> {
    text.parse()
        .map_err(|cause| anyhow!("the list of {name} is wrong: {cause}"))
}

impl SweepForm {
    pub fn is_running(&self) -> bool {
        self.run
            .as_ref()
            .is_some_and(|run| run.progress().is_some())
    }

    /// The map, or else the sweep's first maze. Its fire is the usual one, since a sweep often begins with none.
    pub fn board(&self) -> Result<Board> {
        let q = Trial::default().q;
        Ok(match &self.map {
            Some(map) => Board::Map(map.clone(), q),
            None => Board::Puzzle(
                Trial {
                    q,
                    ..self.sweep()?.trial(Place::default())
                }
                .into(),
            ),
        })
    }

    fn maze_settings(&self) -> Result<Settings> {
        if self.map.is_some() {
            return Ok(Settings {
                fires: NonZero::new(self.fires_on_map),
                ..default()
            });
        }
        let layout = self.recipe.layout;
        Ok(Settings {
            layout: Some(layout),
            ends: Some(self.recipe.ends),
            dim_list: Some(parse_list("sizes", &self.dims)?),
            p_list: layout
                .has_wall_density()
                .then(|| parse_list("p", &self.p))
                .transpose()?,
            traps_list: Some(parse_list("traps", &self.traps)?),
            mazes: NonZero::new(self.mazes),
            fires: NonZero::new(self.fires),
            ..default()
        })
    }

    fn sweep(&self) -> Result<Sweep> {
        let settings = Settings {
            q: Some(parse_list("q", &self.q)?),
            strategies: Some(
                self.strategies
                    .iter()
                    .map(|entrant| entrant.name().into())
                    .collect(),
            ),
            seed: Some(self.seed),
            bots: self.strategies.iter().filter_map(BotCommand::of).collect(),
            bot_timeout: (self.strategies.iter().find_map(Entrant::as_bot))
                .map(|(_, timeout)| timeout.as_secs_f64()),
            ..self.maze_settings()?
        };
        let is_in_rust =
            |entrant: &&Entrant| entrant.built_in().is_none() && entrant.as_bot().is_none();
        let in_rust = self.strategies.iter().filter(is_in_rust).cloned();
        Ok(in_rust.fold(settings.resolve_on(self.map.clone())?, Sweep::with))
    }

    pub fn start(&mut self) -> Result<()> {
        let sweep = self.sweep()?;
        check_drawable(Size::new(sweep.largest_dim(), sweep.largest_dim()))?;
        self.run = Some(SweepRun::start(sweep)?);
        Ok(())
    }

    pub fn cancel(&self) {
        self.run.iter().for_each(SweepRun::cancel);
    }

    pub fn save(&mut self, folder: &Path) {
        self.saving = self.run.as_ref().map(|run| run.save(folder));
    }
}

fn read_keys(presses: Res<Presses>, mut settings: ResMut<SweepForm>, mut notice: ResMut<Notice>) {
    for press in presses.plain() {
        match press.letter {
            Some('r') if !settings.is_running() => _ = notice.report(settings.start()),
            Some('x') => settings.cancel(),
            _ => {}
        }
    }
}

fn receive_board(mut boards: EventReader<OpenBoard>, mut settings: ResMut<SweepForm>) {
    for board in boards.read() {
        if let OpenBoard::Lab(map) = board {
            settings.map = Some(map.clone());
        }
    }
}

fn finish_jobs(
    mut settings: ResMut<SweepForm>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    if let Some(Err(error)) = settings
        .run
        .as_mut()
        .and_then(|run| run.poll(&mut activity))
    {
        match error.downcast_ref().map(lab::Error::reason) {
            Some(lab::Error::Interrupted(_)) => {
                notice.tell("Cancelled. The trials so far can be saved.")
            }
            _ => notice.complain(error.root_cause()),
        }
    }
    if let Some(message) = activity
        .poll(&mut settings.saving)
        .and_then(|saved| notice.report(saved))
    {
        notice.tell(message);
    }
}
