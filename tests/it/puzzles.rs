//! Par, dealing and codes, against literal implementations of what they promise.

use std::{collections::HashSet, sync::Arc};

use firemaze::{
    puzzle::{Demands, LEVELS, Level, Promise, Puzzle, PuzzleError, Terms},
    search::{Algorithm, Searcher},
    sim::{PreparedMaze, Simulation, Source, Trial, TrialCoder},
    task::Control,
    world::{Cell, Ground, Map, Maze, Move, Probability, Recipe, Seed, Tick},
};
use itertools::Itertools;

fn deal(level: Level, seed: u64) -> (Puzzle, PreparedMaze) {
    level.terms(Seed(seed)).deal(&Control::default()).unwrap()
}

/// When each cell ignites in the real simulation.
fn ignitions(trial: &Trial, maze: &Maze) -> Vec<Tick> {
    use bevy::prelude::*;
    use firemaze::sim::{Agent, Burn, Intent, MazeCell, SimPlugin, TickSchedule, start_trial};

    let mut app = App::new();
    let world = app.add_plugins(SimPlugin).world_mut();
    let prepared = PreparedMaze::prepare(trial, &mut Searcher::default()).unwrap();
    start_trial(world, &prepared, trial);
    for _ in 0..trial.step_cap(maze.size()) {
        // A fresh agent each tick keeps the fire going after the last has died.
        let agent = world
            .spawn((
                Agent,
                Intent(Some(firemaze::strategy::Decision::Move(Move::Stay))),
            ))
            .id();
        world.run_schedule(TickSchedule);
        world.despawn(agent);
    }
    let mut ticks = vec![Tick::MAX; maze.size().area()];
    for (cell, burn) in world.query::<(&MazeCell, &Burn)>().iter(world) {
        ticks[maze.size().index(cell.cell())] = burn.since().unwrap_or(Tick::MAX);
    }
    ticks
}

/// The tick and the number saved of every escape, by trying every move, waits included, at every tick.
fn escapes(puzzle: &Puzzle, maze: &Maze) -> Vec<(Tick, usize)> {
    let ignitions = ignitions(&puzzle.trial, maze);
    let mut states = HashSet::from([(maze.start, 0u8)]);
    let mut escapes = Vec::new();
    for tick in 1..=puzzle.trial.step_cap(maze.size()) {
        let mut next = HashSet::new();
        for (&(cell, group), action) in states.iter().cartesian_product(Move::ALL) {
            let cell = cell.after(action);
            if maze.ground(cell) != Ground::Floor || ignitions[maze.size().index(cell)] < tick {
                continue;
            }
            let found = puzzle.people.iter().position(|&person| person == cell);
            let group = group | found.map_or(0, |person| 1 << person);
            if cell == maze.goal {
                escapes.push((tick, group.count_ones() as usize));
            } else if ignitions[maze.size().index(cell)] > tick {
                next.insert((cell, group));
            }
        }
        states = next;
    }
    escapes
}

#[test]
fn par_is_the_most_that_any_sequence_of_moves_saves() {
    let mut pars = HashSet::new();
    for seed in 0..150 {
        let recipe = Recipe {
            traps: Probability::percent(5),
            ..Recipe::new(8, Probability::percent(20))
        };
        let q = Probability::percent([10, 20, 40][seed as usize % 3]);
        let mut trial = Trial::new(Source::Generated(recipe), q, Seed(seed));
        trial.max_steps = (seed % 5 == 0).then_some(20);
        let prepared = PreparedMaze::prepare(&trial, &mut Searcher::default()).unwrap();
        let maze = &prepared.map().maze;
        let cells = [5, 18, 33, 46, 58].map(|index| maze.size().cell(index));
        let people = cells
            .into_iter()
            .filter(|&cell| maze.floor().contains(cell))
            .take(4);
        let puzzle = Puzzle {
            people: people.collect(),
            ..trial.into()
        };

        let best = escapes(&puzzle, maze)
            .into_iter()
            .min_by_key(|&(tick, saved)| (4 - saved, tick));
        let par = puzzle
            .par(&prepared)
            .map(|par| (par.trail.len() as Tick - 1, par.saved));
        assert_eq!(par, best, "seed {seed}");
        pars.insert(par.map(|(_, saved)| saved));
    }
    assert_eq!(pars.len(), 6, "every par, and no escape, must have come up");
}

#[test]
fn every_tip_holds_on_the_boards_of_its_level() {
    for (level, seed) in LEVELS.into_iter().cartesian_product(0..6) {
        let terms = level.terms(Seed(seed));
        let Some(promise) = terms.demands.unwrap().promise else {
            continue;
        };
        let (puzzle, prepared) = deal(level, seed);
        let maze = &prepared.map().maze;
        let escapes = escapes(&puzzle, maze);
        let par = escapes.iter().map(|&(_, saved)| saved).max().unwrap();
        let shortest =
            Searcher::default().search(Algorithm::Bfs, maze.floor(), maze.start, maze.goal);
        let holds = match promise {
            Promise::EveryoneCanBeSaved => par == terms.people,
            Promise::SomeoneMustBeLeft => par < terms.people,
            Promise::ShortestWayBurns => {
                escapes[0].0 as usize > shortest.route.unwrap().steps.len()
            }
        };
        assert!(holds, "{}, seed {seed}", level.name);
    }
}

/// Whether an agent that keeps to `trail` escapes.
fn survives(simulation: &mut Simulation, trial: &Trial, trail: &[Cell]) -> bool {
    let me = simulation.agents().next().unwrap();
    simulation.reset(trial).unwrap();
    for &[from, to] in trail.array_windows() {
        let action = Move::ALL
            .into_iter()
            .find(|&action| from.after(action) == to);
        simulation.set_move(me, action.unwrap());
        simulation.step().unwrap();
    }
    simulation.finish(me).unwrap().outcome == firemaze::sim::Outcome::Escaped
}

#[test]
fn beyond_the_first_levels_no_fixed_route_earns_gold_on_most_fires() {
    const FIRES: u64 = 300;
    let mut simulation = Simulation::new(&[]);
    let me = simulation.add_agent("me");
    let levels = LEVELS[2..]
        .iter()
        .copied()
        .chain([Level::DAILY, Level::deck(1), Level::deck(6)]);
    for level in levels {
        let (dealt, prepared) = deal(level, 77);
        simulation.reset(&dealt.trial).unwrap();
        // The same board as a map, so that other seeds give other fires from the same first cell.
        let mut map = prepared.map().clone();
        map.fires = simulation.observe(me).unwrap().fire.cells().into();
        let source = Source::Map(Arc::new(map));
        let on_fire = |seed| Puzzle {
            trial: Trial::new(source.clone(), dealt.trial.q, Seed(seed)),
            ..dealt.clone()
        };
        let prepared = simulation.prepare(&on_fire(0).trial).unwrap();
        let fires = (0..FIRES)
            .map(on_fire)
            .filter_map(|puzzle| Some((puzzle.par(&prepared)?, puzzle.trial)));
        let fires = fires.collect_vec();
        assert!(fires.len() as u64 > FIRES * 3 / 4, "{}", level.name);

        // Each fire's own best route is a candidate, and the commonest are tried.
        let routes = fires
            .iter()
            .map(|(par, _)| (par.saved, &par.trail))
            .counts();
        let commonest = routes
            .iter()
            .sorted_by_key(|&(route, count)| (count, route))
            .rev();
        for (&(saved, trail), _) in commonest.take(8) {
            let golds = fires.iter().filter(|(par, trial)| {
                par.saved == saved && survives(&mut simulation, trial, trail)
            });
            assert!((golds.count() as u64) < FIRES / 2, "{}", level.name);
        }
    }
}

#[test]
fn the_daily_board_and_the_decks_are_pinned() {
    let boards = [deal(Level::DAILY, 20_270_104), deal(Level::deck(6), 6)];
    assert_eq!(
        boards.map(|(puzzle, _)| puzzle.code()),
        [
            "FM2-0CAG000100F9H66N1430E0000G606408049H80YC08",
            "FM2-008J00RS0R0GC0000G5040052050W01P6R"
        ]
    );
}

#[test]
fn decks_grow_harder_on_both_layouts() {
    let decks = (1..=21)
        .map(|number| Level::deck(number).terms(Seed(0)))
        .collect_vec();
    let recipe = |terms: &Terms| match terms.first.source {
        Source::Generated(recipe) => recipe,
        Source::Map(_) => panic!("decks are generated"),
    };
    for [deck, next] in decks.array_windows() {
        let has_grown = recipe(next).dim > recipe(deck).dim && next.first.q > deck.first.q;
        assert!(has_grown || next.fog && !deck.fog);
        assert!(next.demands.unwrap().spare_moves <= deck.demands.unwrap().spare_moves);
        assert_ne!(recipe(deck).layout, recipe(next).layout);
    }
}

#[test]
fn a_code_carries_people_and_fog_and_still_opens_as_a_trial() {
    for level in [LEVELS[0], LEVELS[6]] {
        let (puzzle, _) = deal(level, 1);
        assert_eq!(
            Puzzle::from_code(&puzzle.code(), None).as_ref(),
            Ok(&puzzle)
        );
        assert_eq!(TrialCoder::decode(&puzzle.code(), None), Ok(puzzle.trial));
    }
    let trial = Trial::default();
    assert_eq!(
        Puzzle::from(trial.clone()).code(),
        TrialCoder::complete(&trial.source).encode(&trial)
    );
}

#[test]
fn people_who_do_not_fit_are_refused() {
    let map: Map = "S.#^....G#F\n.........##".parse().unwrap();
    let trial = Trial::new(Source::Map(Arc::new(map)), Probability::ZERO, Seed(0));
    let prepared = PreparedMaze::prepare(&trial, &mut Searcher::default()).unwrap();
    let check = |columns: &[u32]| {
        let people = columns.iter().map(|&x| Cell::new(x, 0)).collect();
        Puzzle {
            people,
            ..trial.clone().into()
        }
        .check(&prepared)
    };
    assert_eq!(check(&[1, 4, 5, 6]), Ok(()));
    assert_eq!(check(&[1, 4, 5, 6, 7]), Err(PuzzleError::TooManyPeople(5)));
    for x in [0, 1, 2, 3, 8, 99] {
        assert_eq!(check(&[1, x]), Err(PuzzleError::Misplaced(Cell::new(x, 0))));
    }
}

#[test]
fn terms_that_no_board_meets_get_an_answer() {
    let refusal = |dim, q, people| {
        let source = Source::Generated(Recipe::new(dim, Recipe::USUAL_P));
        let terms = Terms {
            first: Trial::new(source, Probability::percent(q), Seed(0)),
            people,
            fog: false,
            demands: Some(Demands {
                spare_moves: 2,
                choices: 2,
                promise: None,
            }),
        };
        terms.deal(&Control::default()).unwrap_err()
    };
    assert_eq!(refusal(3, 20, 4), PuzzleError::NoRoom);
    assert_eq!(refusal(21, 0, 2), PuzzleError::TooRare);
    std::assert_matches!(refusal(300, 20, 1), PuzzleError::TooLarge(_));
}
