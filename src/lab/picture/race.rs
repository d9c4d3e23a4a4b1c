//! What happened in a trial.

use crate::{
    lab::{self, Control},
    sim::{Finish, SetupError, Simulation, Source, Trial},
    strategy::{Cancel, Entrant, Style},
    world::{Cell, Maze, Tick},
};

/// What happened in a maze, ready to be drawn at any tick.
///
/// ```no_run
/// use firemaze::{lab::{Control, Race, Theme}, sim::Trial};
///
/// let control = Control::default();
/// let race = Race::run(&Trial::default(), &["ember".parse()?], &control)?;
/// race.save("race.gif".as_ref(), race.length(), Theme::Light, &control)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Race {
    #[serde(with = "as_map")]
    pub(crate) maze: Maze,
    /// The tick at which each cell ignited, in reading order.
    pub(crate) ignitions: Vec<Tick>,
    pub(crate) racers: Vec<Racer>,
    /// The trial's settings, in words.
    pub(super) caption: String,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Racer {
    pub name: String,
    pub style: Style,
    /// Where it stood at each tick.
    pub trail: Vec<Cell>,
    pub finish: Option<Finish>,
    /// Whether only its trail is drawn, with nobody at the end.
    pub is_route: bool,
}

impl Race {
    /// A maze with no fire and nobody in it.
    pub(crate) fn empty(maze: Maze) -> Self {
        Self {
            ignitions: vec![Tick::MAX; maze.size().area()],
            maze,
            racers: Vec::new(),
            caption: String::new(),
        }
    }

    /// Of a trial that has been played already.
    pub(crate) fn recorded(
        trial: &Trial,
        maze: Maze,
        ignitions: Vec<Tick>,
        racers: Vec<Racer>,
    ) -> Self {
        let board = match &trial.source {
            Source::Generated(recipe) if recipe.layout.has_wall_density() => {
                format!("dim {}, p = {}", recipe.dim, recipe.p)
            }
            Source::Generated(recipe) => format!("{}, dim {}", recipe.layout, recipe.dim),
            Source::Map(_) => format!("{} map", maze.size()),
        };
        let Trial { q, seed, fire, .. } = trial;
        Self {
            caption: format!(
                "{board}, q = {q}, seed {seed}, maze {}, fire {fire}",
                trial.maze
            ),
            maze,
            ignitions,
            racers,
        }
    }

    /// Plays `trial` to the end. A strategy that cannot work at all is among its [`Self::faults`].
    pub fn run(trial: &Trial, entrants: &[Entrant], control: &Control) -> lab::Result<Self> {
        let prepared = Simulation::new(entrants).prepare(trial)?;
        lab::room_for_worlds(prepared.map(), entrants)?;
        Ok(Self::play(trial, entrants, 0, &control.cancel)?)
    }

    /// Plays `trial`, and follows its fire up to the last finish or `least_ticks`, whichever is later.
    pub(crate) fn play(
        trial: &Trial,
        entrants: &[Entrant],
        least_ticks: Tick,
        cancel: &Cancel,
    ) -> Result<Self, SetupError> {
        let mut simulation = Simulation::cancellable(entrants, cancel);
        simulation.keep_trails();
        simulation.reset(trial)?;
        while !simulation.is_over() {
            simulation.step()?;
        }
        let styles = Style::for_all(entrants.iter().map(Entrant::name));
        let racers: Vec<_> = itertools::izip!(entrants, simulation.agents(), styles)
            .map(|(entrant, agent, style)| Racer {
                name: entrant.name().into(),
                style,
                trail: simulation.trail(agent).into(),
                finish: simulation.finish(agent).cloned(),
                is_route: false,
            })
            .collect();
        let finishes = racers.iter().flat_map(|racer| &racer.finish);
        let last = finishes
            .map(|finish| finish.steps)
            .fold(least_ticks, Tick::max);
        let prepared = simulation.prepare(trial)?;
        let ignitions = prepared.future(trial).until(last).into();
        Ok(Self::recorded(
            trial,
            prepared.map().maze.clone(),
            ignitions,
            racers,
        ))
    }

    /// Its last tick.
    pub fn length(&self) -> Tick {
        let lengths = self.racers.iter().map(|racer| racer.trail.len());
        lengths.max().unwrap_or(1).saturating_sub(1) as Tick
    }

    /// The name of each strategy that broke, and how.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &str)> {
        self.racers.iter().filter_map(|racer| {
            let fault = racer.finish.as_ref()?.fault.as_deref()?;
            Some((racer.name.as_str(), fault))
        })
    }

    /// Fails if a strategy could not work at all.
    pub fn check_all_started(&self) -> Result<(), SetupError> {
        self.racers.iter().try_for_each(|racer| {
            (racer.finish.iter()).try_for_each(|finish| finish.check_aborted(&racer.name))
        })
    }

    /// The number of cells that are alight at `tick`.
    pub(crate) fn burning(&self, tick: Tick) -> usize {
        self.ignitions
            .iter()
            .filter(|&&since| since <= tick)
            .count()
    }
}

impl Racer {
    pub(crate) fn finish_by(&self, tick: Tick) -> Option<&Finish> {
        self.finish.as_ref().filter(|finish| finish.steps <= tick)
    }
}

mod as_map {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::world::{Map, Maze};

    pub fn serialize<S: Serializer>(maze: &Maze, serializer: S) -> Result<S::Ok, S::Error> {
        Map::from(maze.clone()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Maze, D::Error> {
        Map::deserialize(deserializer).map(|map| map.maze)
    }
}
