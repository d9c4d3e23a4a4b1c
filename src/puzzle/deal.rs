//! Finding boards worth playing. Most random ones are hopeless or trivial.

use rand::SeedableRng;

use super::{
    Puzzle, PuzzleError, check_room,
    choices::{PossibleFires, Survey},
    group::Groups,
    placing::Places,
    rescue::RescueSearch,
};
use crate::{
    search::Searcher,
    sim::{PreparedMaze, Trial},
    task::Control,
    world::{Cell, FireFuture, Stream, Tick},
};

const FIRES_A_MAZE: u64 = 8;
const PLACINGS_A_FIRE: usize = 24;
const TRIALS_TO_FIND_ROOM: u64 = 100;
/// Wasting so many moves beyond the spare ones must cost par, or the fire would be no threat.
const DAWDLE: Tick = 12;
/// Dealing gives up after so many arrivals of the rescue search.
const MAX_WORK: u64 = 100_000_000;
/// What setting up a trial counts as, besides one for each cell.
const WORK_A_TRIAL: u64 = 1000;
/// Strict demands are those of levels, which are known to be met and must not fail.
const MAX_STRICT_WORK: u64 = 50 * MAX_WORK;

/// A board's possible fires are surveyed in stages, so that most boards are dropped after a few.
struct Stage {
    fires: usize,
    /// The other figures are in per cent of the fires.
    least_escapable: usize,
    least_worth_fetching: usize,
    least_for_gold: usize,
    most_for_fixed_route: usize,
}

/// The last stage leaves three standard errors between what it measures and a half.
#[rustfmt::skip]
const STAGES: [Stage; 4] = [
    Stage { fires: 8, least_escapable: 75, least_worth_fetching: 0, least_for_gold: 0, most_for_fixed_route: 75 },
    Stage { fires: 32, least_escapable: 80, least_worth_fetching: 6, least_for_gold: 15, most_for_fixed_route: 53 },
    Stage { fires: 96, least_escapable: 83, least_worth_fetching: 10, least_for_gold: 20, most_for_fixed_route: 46 },
    Stage { fires: 400, least_escapable: 85, least_worth_fetching: 10, least_for_gold: 22, most_for_fixed_route: 42 },
];

/// What to deal.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Terms {
    /// Trials are tried from this one on.
    pub first: Trial,
    /// The number of people.
    pub people: usize,
    /// Whether there is fog.
    pub fog: bool,
    /// With none, the first trial is dealt however hopeless it is.
    pub demands: Option<Demands>,
}

/// What makes a board fair and tense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Demands {
    /// Par is still within reach of a player who wastes so many moves.
    pub spare_moves: Tick,
    /// The least number of real choices of whom to fetch. From three up, no route that is fixed
    /// at the start may earn gold on most of the board's possible fires.
    pub choices: usize,
    /// Something that holds on the fire that is dealt.
    pub promise: Option<Promise>,
}

impl Demands {
    fn is_strict(self) -> bool {
        self.choices >= 3
    }
}

/// A claim that a level's tip makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Promise {
    /// Par is everyone.
    EveryoneCanBeSaved,
    /// Par is less than everyone.
    SomeoneMustBeLeft,
    /// No shortest way to the exit survives.
    ShortestWayBurns,
}

impl Terms {
    /// The first board that meets these terms, with its maze. It is the same on every machine.
    pub fn deal(&self, control: &Control) -> Result<(Puzzle, PreparedMaze), PuzzleError> {
        let mut searcher = Searcher::default();
        let mut trial = self.first.clone();
        let mut prepared = PreparedMaze::prepare(&trial, &mut searcher)?;
        if self.people == 0 && self.demands.is_none() {
            return Ok((self.puzzle(trial, Vec::new()), prepared));
        }
        check_room(self.people, prepared.map().maze.size())?;
        let is_strict = self.demands.is_some_and(Demands::is_strict);
        let max_work = if is_strict { MAX_STRICT_WORK } else { MAX_WORK };
        let mut work = 0;
        let mut has_room = false;
        for number in 1.. {
            let mut candidate = Candidate::new(&prepared, &trial);
            let people = candidate.find_people(self, control)?;
            if let Some(people) = people {
                return Ok((self.puzzle(trial, people), prepared));
            }
            work += candidate.work;
            has_room |= candidate.has_room;
            let is_cramped = !has_room && number > TRIALS_TO_FIND_ROOM;
            if work > max_work || is_cramped || self.demands.is_none() {
                break;
            }
            let next = self.first.following(number, FIRES_A_MAZE);
            if !next.shares_maze_with(&trial) {
                prepared = PreparedMaze::prepare(&next, &mut searcher)?;
            }
            trial = next;
        }
        Err(if has_room {
            PuzzleError::TooRare
        } else {
            PuzzleError::NoRoom
        })
    }

    fn puzzle(&self, trial: Trial, people: Vec<Cell>) -> Puzzle {
        Puzzle {
            trial,
            people,
            fog: self.fog,
        }
    }
}

/// One trial, on which placings of people are tried.
struct Candidate<'a> {
    prepared: &'a PreparedMaze,
    trial: &'a Trial,
    places: Places,
    stream: Stream,
    fire: FireFuture,
    possible: PossibleFires<'a>,
    has_room: bool,
    work: u64,
}

impl<'a> Candidate<'a> {
    fn new(prepared: &'a PreparedMaze, trial: &'a Trial) -> Self {
        let mut stream = trial.seed.puzzle_stream(trial.maze, trial.fire);
        Self {
            prepared,
            trial,
            places: Places::new(prepared, trial),
            possible: PossibleFires::new(prepared, trial, Stream::from_rng(&mut stream)),
            stream,
            fire: prepared.future(trial),
            has_room: false,
            work: WORK_A_TRIAL + prepared.map().maze.size().area() as u64,
        }
    }

    fn find_people(
        &mut self,
        terms: &Terms,
        control: &Control,
    ) -> Result<Option<Vec<Cell>>, PuzzleError> {
        let placings = if terms.people == 0 {
            1
        } else {
            PLACINGS_A_FIRE
        };
        for _ in 0..placings {
            control.check()?;
            let Some(people) = self.places.draw(terms.people, &mut self.stream) else {
                continue;
            };
            self.has_room = true;
            let Some(demands) = terms.demands else {
                return Ok(Some(people));
            };
            let mut search = RescueSearch::new(self.prepared, self.trial, &people);
            let verdict = self.judge(&mut search, people.len(), demands);
            self.work += search.work;
            match verdict {
                Ok(()) => return Ok(Some(people)),
                Err(Flaw::Fire) => break,
                Err(Flaw::Placing) => {}
            }
        }
        Ok(None)
    }

    /// By the fire that would be dealt. It returns the groups that earn gold with moves to spare.
    fn judge_fire(
        &mut self,
        search: &mut RescueSearch,
        people: usize,
        demands: Demands,
    ) -> Result<Groups, Flaw> {
        let par = search.run(&mut self.fire, 0).most().ok_or(Flaw::Fire)?;
        match demands.promise {
            Some(Promise::EveryoneCanBeSaved) => Flaw::Placing.unless(par == people)?,
            Some(Promise::SomeoneMustBeLeft) => Flaw::Placing.unless(par < people)?,
            Some(Promise::ShortestWayBurns) => {
                Flaw::Fire.unless(search.fewest_moves() > Some(self.places.fewest_moves))?
            }
            None => {}
        }
        let unhurried = search.run(&mut self.fire, demands.spare_moves).largest();
        Flaw::Placing.unless(unhurried.most().ok_or(Flaw::Fire)? == par)?;
        // Gold for walking straight out would be no puzzle.
        Flaw::Placing.unless(par >= people.div_ceil(2))?;
        let dawdling = search
            .run(&mut self.fire, demands.spare_moves + DAWDLE)
            .most();
        Flaw::Placing.unless(dawdling < Some(par))?;
        Ok(unhurried)
    }

    fn judge(
        &mut self,
        search: &mut RescueSearch,
        people: usize,
        demands: Demands,
    ) -> Result<(), Flaw> {
        let golden = self.judge_fire(search, people, demands)?;

        let is_strict = demands.is_strict();
        let stages = if is_strict { &STAGES[..] } else { &STAGES[..2] };
        let mut survey = Survey::default();
        for stage in stages {
            survey.extend_to(stage.fires, search, &mut self.possible);
            Flaw::Fire.unless(survey.escapable() >= stage.least_escapable)?;
            let is_worth_fetching =
                |person| survey.worth_fetching(person) >= stage.least_worth_fetching;
            Flaw::Placing.unless((0..people).all(is_worth_fetching))?;
            // Gold must not rest on a freak of this one fire.
            let is_fair_bet = |group| survey.equals_par(group) >= stage.least_for_gold;
            Flaw::Placing.unless(golden.iter().any(is_fair_bet))?;
            let needs_watching = survey.best_fixed_route() <= stage.most_for_fixed_route;
            Flaw::Placing.unless(needs_watching || !is_strict)?;
        }
        Flaw::Placing.unless(survey.choices() >= demands.choices)
    }
}

/// What is wrong with a board.
#[derive(Clone, Copy)]
enum Flaw {
    /// No other placing of people would help.
    Fire,
    Placing,
}

impl Flaw {
    fn unless(self, is_fine: bool) -> Result<(), Self> {
        if is_fine { Ok(()) } else { Err(self) }
    }
}
