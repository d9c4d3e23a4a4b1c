//! The driver with no window.

use std::time::Duration;

use bevy::{
    app::Plugins,
    ecs::{entity_disabling::Disabled, event::event_update_system},
    prelude::*,
};

use super::{
    Agent, Burn, CurrentTrial, Fate, Finish, InTrial, Intent, Planner, Position, PreparedMaze,
    SetupError, SharedTrial, SimPlugin, ThinkingTime, TickSchedule, Trail, Trial, VisibleFire,
    cells::{MazeChange, SpareCells},
    current::spawn_trial,
    start::TrialStarter,
};
use crate::{
    search::Searcher,
    strategy::{Cancel, Decision, Entrant, Observation, SharedLog},
    world::{Cell, Move, Tick},
};

/// The minimum number of steps and trial starts between two updates of the event buffers.
const EVENT_UPDATE_INTERVAL: usize = 4096;

/// A headless Bevy app that plays trials, with one agent for each entrant.
///
/// ```
/// use firemaze::{sim::{Simulation, Source, Trial}, world::{Probability, Recipe, Seed}};
///
/// let recipe = Recipe::new(30, Probability::percent(30));
/// let trial = Trial::new(Source::Generated(recipe), Probability::percent(20), Seed(7));
/// for (finish, thinking) in Simulation::new(&["replan".parse()?, "ember".parse()?]).run(&trial)? {
///     println!("{} after {} moves and {thinking:?}", finish.outcome, finish.steps);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A caller can also move agents of its own, a tick at a time:
///
/// ```
/// use firemaze::{sim::{Outcome, Simulation, Source, Trial}, world::{Direction, Map, Move, Probability, Seed}};
///
/// let map: Map = "S..G#F".parse()?;
/// let mut simulation = Simulation::new(&[]);
/// let me = simulation.add_agent("me");
/// simulation.reset(&Trial::new(Source::Map(map.into()), Probability::ONE, Seed(0)))?;
/// while let Some(seen) = simulation.observe(me) {
///     assert_eq!(seen.position.x, seen.tick);
///     simulation.set_move(me, Move::Go(Direction::Right));
///     simulation.step()?;
/// }
/// assert_eq!(simulation.finish(me).map(|finish| finish.outcome), Some(Outcome::Escaped));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Simulation {
    /// Taken out of its `App`, which cannot be sent to another thread.
    world: World,
    /// Taken out of the world, since looking it up would cost as much as a small tick.
    schedule: Schedule,
    /// Kept for the same reason.
    queries: Queries,
    starter: TrialStarter,
    /// Those of the entrants, then the caller's.
    agents: Vec<Entity>,
    entrants: Vec<Entrant>,
    searcher: Searcher,
    /// The latest maze, with a trial that is played in it.
    latest: Option<(Trial, PreparedMaze)>,
    cancel: Cancel,
    /// Steps and trial starts since the event buffers were last updated.
    operation_count: usize,
}

struct Queries {
    fates: QueryState<&'static Fate>,
    agents: QueryState<(&'static InTrial, &'static Position, &'static Fate)>,
    trials: QueryState<(&'static CurrentTrial, &'static VisibleFire)>,
    intents: QueryState<
        (Entity, &'static InTrial, &'static Fate, &'static mut Intent),
        Without<Planner>,
    >,
}

/// Each agent's finish and thinking time, in order.
pub type Results = Vec<(Finish, Duration)>;

impl Simulation {
    /// Builds the app and spawns the agents.
    pub fn new(entrants: &[Entrant]) -> Self {
        Self::cancellable(entrants, &Cancel::default())
    }

    /// As [`Self::new`], with `plugins` that add systems to [`TickSchedule`]. No other schedule is run.
    pub fn with_plugins<Marker>(entrants: &[Entrant], plugins: impl Plugins<Marker>) -> Self {
        Self::build(entrants, plugins, &Cancel::default())
    }

    /// As [`Self::new`]. Once `cancel` is raised, trials fail with [`SetupError::Cancelled`].
    pub fn cancellable(entrants: &[Entrant], cancel: &Cancel) -> Self {
        let mut simulation = Self::build(entrants, (), cancel);
        // Only a plugin could have commands to apply, and looking for them is a few per cent of a small trial.
        simulation.schedule.set_apply_final_deferred(false);
        simulation
    }

    fn build<Marker>(entrants: &[Entrant], plugins: impl Plugins<Marker>, cancel: &Cancel) -> Self {
        let mut app = App::new();
        app.add_plugins(SimPlugin).add_plugins(plugins);
        app.finish();
        let mut world = std::mem::take(app.world_mut());
        let schedule = world
            .resource_mut::<Schedules>()
            .remove(TickSchedule)
            .expect("`SimPlugin` adds it");
        let spawn = |entrant: &Entrant| {
            world
                .spawn((
                    Agent,
                    Name::new(entrant.name().to_owned()),
                    Planner::inline(entrant, cancel),
                ))
                .id()
        };
        let agents = entrants.iter().map(spawn).collect();
        let searcher = Searcher::default();
        Self {
            queries: Queries {
                fates: world.query(),
                agents: world.query(),
                trials: world.query(),
                intents: world.query_filtered(),
            },
            starter: TrialStarter::new(&mut world),
            world,
            schedule,
            agents,
            entrants: entrants.into(),
            searcher,
            latest: None,
            cancel: cancel.clone(),
            operation_count: 0,
        }
    }

    /// Keeps the cell entities of the largest maze so far, so that trials of several sizes can alternate cheaply.
    ///
    /// Queries then also match unused cells, so it is only for a simulation with no plugins.
    pub(crate) fn retain_spare_cells(&mut self) {
        self.starter.spare_cells = SpareCells::Retain;
    }

    /// Adds an agent that the caller moves with [`Self::set_move`]. Call [`Self::reset`] before the next step.
    pub fn add_agent(&mut self, name: &str) -> Entity {
        let agent = self.world.spawn((Agent, Name::new(name.to_owned()))).id();
        self.agents.push(agent);
        agent
    }

    /// As [`Self::add_agent`], but it plays trials of its own, which [`Self::reset_trial_of`] starts.
    ///
    /// One step advances them all, which for dozens of small trials is far faster than a simulation each.
    pub fn add_solo_agent(&mut self, name: &str) -> Entity {
        let trial = InTrial(spawn_trial(&mut self.world));
        let agent = self.add_agent(name);
        self.world.entity_mut(agent).insert(trial);
        agent
    }

    /// From the next trial on, only the entrants at these places take part.
    pub(crate) fn enter_only(&mut self, places: &[usize]) {
        for (place, &agent) in self.agents[..self.entrants.len()].iter().enumerate() {
            let mut agent = self.world.entity_mut(agent);
            if places.contains(&place) {
                agent.remove::<Disabled>();
            } else {
                agent.insert(Disabled);
            }
        }
    }

    /// The log of each entrant that is a bot. They outlive the simulation, and so hold what the bots print as they exit.
    pub(crate) fn bot_logs(&self) -> Vec<Option<SharedLog>> {
        let log = |(entrant, &agent): (&Entrant, &Entity)| {
            let planner = entrant.as_bot().and(self.world.get::<Planner>(agent))?;
            planner.log().cloned()
        };
        self.entrants.iter().zip(&self.agents).map(log).collect()
    }

    /// `false` for a disabled agent, and for a solo agent whose trial has not been started.
    fn takes_part(&self, agent: Entity) -> bool {
        let agent = self.world.entity(agent);
        let is_active = |trial: &InTrial| {
            self.world.get::<CurrentTrial>(**trial).is_some()
                || **trial == **self.world.resource::<SharedTrial>()
        };
        !agent.contains::<Disabled>() && agent.get().is_some_and(is_active)
    }

    /// Makes the present agents keep a [`Trail`], from the next trial on.
    pub fn keep_trails(&mut self) {
        for &agent in &self.agents {
            self.world.entity_mut(agent).insert(Trail::default());
        }
        self.update_queries();
    }

    /// As [`Self::keep_trails`], for only the entrants that are not built in.
    pub(crate) fn keep_outside_trails(&mut self) {
        for (entrant, &agent) in self.entrants.iter().zip(&self.agents) {
            if entrant.built_in().is_none() {
                self.world.entity_mut(agent).insert(Trail::default());
            }
        }
        self.update_queries();
    }

    /// The maze of `trial`, which is kept for the trials that share it.
    pub fn prepare(&mut self, trial: &Trial) -> Result<PreparedMaze, SetupError> {
        if let Some((_, maze)) = self
            .latest
            .as_ref()
            .filter(|(latest, _)| latest.shares_maze_with(trial))
        {
            return Ok(maze.clone());
        }
        let maze = PreparedMaze::prepare(trial, &mut self.searcher)?;
        maze.admit(&self.entrants)?;
        self.latest = Some((trial.clone(), maze.clone()));
        Ok(maze)
    }

    /// Goes to tick 0 of `trial`, with all agents but the solo ones.
    pub fn reset(&mut self, trial: &Trial) -> Result<(), SetupError> {
        self.start(**self.world.resource::<SharedTrial>(), trial)
    }

    /// Goes to tick 0 of `trial`, with `agent` and all who share its fire.
    ///
    /// # Panics
    /// If `agent` is none of this simulation's.
    pub fn reset_trial_of(&mut self, agent: Entity, trial: &Trial) -> Result<(), SetupError> {
        let entity = self.world.get::<InTrial>(agent).expect("it is an agent");
        self.start(**entity, trial)
    }

    fn start(&mut self, entity: Entity, trial: &Trial) -> Result<(), SetupError> {
        let maze = self.prepare(trial)?;
        self.operation_count += 1;
        // An event survives one update, so this leaves time to start every solo trial and then step.
        if self.operation_count > EVENT_UPDATE_INTERVAL + self.agents.len() {
            self.update_event_buffers();
        }
        let change = self.starter.start(&mut self.world, entity, &maze, trial);
        if change == MazeChange::Size && self.starter.spare_cells == SpareCells::Despawn {
            // Each despawned cell has left a removal event for each of its components.
            self.world.clear_trackers();
        }
        self.update_queries();
        Ok(())
    }

    /// Drops old events and removal events, as the end of a frame does in a windowed app.
    #[cold]
    fn update_event_buffers(&mut self) {
        self.operation_count = 0;
        self.world
            .run_system_cached(event_update_system)
            .expect("the system has no parameter that can be missing");
        self.world.clear_trackers();
    }

    /// Lets the queries that are used through `&self` find entities that have gained or lost a component.
    fn update_queries(&mut self) {
        self.queries.agents.update_archetypes(&self.world);
        self.queries.trials.update_archetypes(&self.world);
    }

    /// What `agent` may know, while it is in play.
    #[inline]
    pub fn observe(&self, agent: Entity) -> Option<Observation<'_>> {
        let (seen, finish) = self.observe_with_finish(agent)?;
        finish.is_none().then_some(seen)
    }

    /// What `agent` may know once its trial has started, and how that ended for it, if it has.
    #[inline]
    pub fn observe_with_finish(&self, agent: Entity) -> Option<(Observation<'_>, Option<&Finish>)> {
        let (trial, position, fate) = self.queries.agents.get_manual(&self.world, agent).ok()?;
        let (current, fire) = self.queries.trials.get_manual(&self.world, **trial).ok()?;
        let seen = Observation {
            maze: current.maze(),
            fire,
            q: current.trial.q,
            position: **position,
            tick: current.tick,
        };
        Some((seen, fate.as_ref()))
    }

    /// The trial that `agent` plays, once it has started.
    pub fn trial_of(&self, agent: Entity) -> Option<&CurrentTrial> {
        self.world.get(**self.world.get::<InTrial>(agent)?)
    }

    /// Sets the move that `agent`, one of the caller's, makes in the next step.
    #[inline]
    pub fn set_move(&mut self, agent: Entity, action: Move) {
        if let Ok((.., mut intent)) = self.queries.intents.get_mut(&mut self.world, agent) {
            intent.0 = Some(Decision::Move(action));
        }
    }

    /// Plays one tick. Each of the caller's agents that is in play must have been given a move.
    pub fn step(&mut self) -> Result<(), SetupError> {
        if self.queries.trials.iter(&self.world).next().is_none() {
            return Err(SetupError::NotStarted);
        }
        self.advance()
    }

    #[inline]
    fn advance(&mut self) -> Result<(), SetupError> {
        if self.agents.len() > self.entrants.len() {
            self.check_moves()?;
        }
        self.schedule.run(&mut self.world);
        self.operation_count += 1;
        self.update_queries();
        // Also if the trial has ended, since its last moves may have been hurried.
        if self.cancel.is_cancelled() {
            Err(SetupError::Cancelled)
        } else {
            Ok(())
        }
    }

    fn check_moves(&mut self) -> Result<(), SetupError> {
        for (agent, trial, fate, intent) in self.queries.intents.iter(&self.world) {
            let has_started = || self.world.get::<CurrentTrial>(**trial).is_some();
            if fate.is_none() && intent.0.is_none() && has_started() {
                return Err(SetupError::NoMove(agent));
            }
        }
        Ok(())
    }

    /// Whether every agent has finished. A solo agent whose trial has not been started does not count.
    pub fn is_over(&self) -> bool {
        self.agents
            .iter()
            .all(|&agent| self.finish(agent).is_some() || !self.takes_part(agent))
    }

    /// How the trial ended for `agent`, if it has.
    pub fn finish(&self, agent: Entity) -> Option<&Finish> {
        self.world.get::<Fate>(agent)?.as_ref()
    }

    /// Where `agent` has stood at each tick. It is empty without [`Self::keep_trails`].
    pub fn trail(&self, agent: Entity) -> &[Cell] {
        self.world.get::<Trail>(agent).map_or(&[], |trail| trail)
    }

    /// The tick at which each cell of `agent`'s trial has ignited, or else [`Tick::MAX`], in reading order.
    pub fn ignitions(&self, agent: Entity) -> Vec<Tick> {
        let cells = self
            .trial_of(agent)
            .into_iter()
            .flat_map(|current| &current.cells);
        let ignition = |&cell| self.world.get::<Burn>(cell)?.since();
        cells
            .map(|cell| ignition(cell).unwrap_or(Tick::MAX))
            .collect()
    }

    /// Plays `trial` to the end. A solo agent whose trial has not been started has no result.
    pub fn run(&mut self, trial: &Trial) -> Result<Results, SetupError> {
        self.reset(trial)?;
        let mut results = Results::with_capacity(self.agents.len());
        // One agent at a time, so that each tick looks up only one fate.
        for place in 0..self.agents.len() {
            let agent = self.agents[place];
            if !self.takes_part(agent) {
                continue;
            }
            let finish = loop {
                match self
                    .queries
                    .fates
                    .get(&self.world, agent)
                    .map(|fate| fate.as_ref())
                {
                    Ok(Some(finish)) => break finish.clone(),
                    _ => self.advance()?,
                }
            };
            self.check_agent(agent)?;
            results.push((
                finish,
                self.world
                    .get::<ThinkingTime>(agent)
                    .map_or(Duration::ZERO, |time| time.0),
            ));
        }
        Ok(results)
    }

    /// Fails if a strategy has said in this trial that it cannot work at all.
    pub(crate) fn check_aborted(&self) -> Result<(), SetupError> {
        self.agents().try_for_each(|agent| self.check_agent(agent))
    }

    fn check_agent(&self, agent: Entity) -> Result<(), SetupError> {
        match (self.finish(agent), self.world.get::<Name>(agent)) {
            (Some(finish), Some(name)) => finish.check_aborted(name),
            _ => Ok(()),
        }
    }

    /// The entity of each entrant in order, and then of each added agent.
    pub fn agents(&self) -> impl Iterator<Item = Entity> {
        self.agents.iter().copied()
    }

    /// The entities and their components.
    pub fn world(&self) -> &World {
        &self.world
    }
}
