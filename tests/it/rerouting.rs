//! What strategies keep from one search or trial to the next changes no rule, and hides no cost.

use std::time::Duration;

use firemaze::{
    sim::{Simulation, Source, Trial},
    strategy::{
        Buffer, Decision, Ember, Entrant, FireView, Observation, PlanOnce, Replan, Strategy,
    },
    world::{Cell, Direction, Ends, Ground, Layout, Maze, Move, Recipe, Seed, Size, Stream},
};
use proptest::prelude::{Just, prop_oneof, proptest};
use rand::SeedableRng;

use crate::support::{cases, chance, distances, generated};

/// Checks each move against the rule as it is written.
struct Checked<S> {
    strategy: S,
    wants_margin: bool,
}

impl<S: Strategy> Strategy for Checked<S> {
    fn begin(&mut self, stream: Stream) {
        self.strategy.begin(stream);
    }

    fn decide(&mut self, seen: &Observation) -> Decision {
        let size = seen.maze.size();
        let beside_fire = |cell: Cell| {
            Direction::ALL
                .iter()
                .any(|&way| seen.fire.is_burning(cell.step(way)))
        };
        let is_avoided = |cell| self.wants_margin && cell != seen.position && beside_fire(cell);
        let rules = [
            distances(seen.maze, seen.maze.goal, |cell| {
                seen.can_enter(cell) && !is_avoided(cell)
            }),
            distances(seen.maze, seen.maze.goal, |cell| seen.can_enter(cell)),
        ];
        let rule = rules
            .iter()
            .find(|moves| moves[size.index(seen.position)].is_some());
        let decision = self.strategy.decide(seen);
        let is_right = match (&decision, rule) {
            (&Decision::Move(Move::Go(way)), Some(moves)) => {
                let next = moves[size.index(seen.position.step(way))];
                next.map(|moves| moves + 1) == moves[size.index(seen.position)]
            }
            (decision, rule) => *decision == Decision::GiveUp && rule.is_none(),
        };
        if is_right {
            decision
        } else {
            Decision::Abort(format!("{decision:?} at tick {}", seen.tick))
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn replan_and_buffer_follow_their_rules_at_every_step(
        dim in 4..30u32,
        layout in prop_oneof![Just(Layout::RANDOM), Just(Layout::SHIP)],
        corners: bool,
        q in 0.0..0.6,
        seed: u64,
    ) {
        let ends = if corners { Ends::Corners } else { Ends::Random };
        let recipe = Recipe { traps: chance(0.01), ends, ..Recipe::new(dim, chance(0.2)).with_layout(layout) };
        let trial = Trial::new(Source::Generated(recipe), chance(q), Seed(seed));
        let mut simulation = Simulation::new(&[
            Entrant::new("no-margin", || Checked { strategy: Replan::default(), wants_margin: false }),
            Entrant::new("margin", || Checked { strategy: Buffer::default(), wants_margin: true }),
        ]);
        for fire in 0..8 {
            simulation.run(&Trial { maze: fire / 4, fire, ..trial.clone() })?;
        }
    }
}

/// What `strategy` asks to be charged for the first move of a new trial, with a fire on its straightest way.
fn reused_time(strategy: &mut dyn Strategy, side: u32) -> Duration {
    let maze = Maze::filled(Size::new(side, side), Ground::Floor);
    let fire = FireView::new(maze.size(), &[Cell::new(side - 1, 1)]);
    strategy.begin(Stream::seed_from_u64(0));
    strategy.decide(&Observation {
        maze: &maze,
        fire: &fire,
        q: chance(0.1),
        position: maze.start,
        tick: 0,
    });
    strategy.take_reused_time()
}

#[test]
fn each_later_trial_in_a_maze_is_charged_alike_for_what_the_first_worked_out() {
    let strategies: [Box<dyn Strategy>; 3] = [
        Box::<PlanOnce>::default(),
        Box::<Replan>::default(),
        Box::<Ember>::default(),
    ];
    for mut strategy in strategies {
        let [first, second, third] = [(); 3].map(|()| reused_time(&mut *strategy, 40));
        assert_eq!(first, Duration::ZERO);
        assert!(second > Duration::ZERO);
        assert_eq!(second, third);
        assert_eq!(strategy.take_reused_time(), Duration::ZERO);
    }
    let mut replan = Replan::default();
    reused_time(&mut replan, 40);
    assert_eq!(reused_time(&mut replan, 41), Duration::ZERO);
}

#[test]
fn reused_time_counts_as_thinking() {
    const DAY: Duration = Duration::from_secs(86_400);
    struct Thrifty;

    impl Strategy for Thrifty {
        fn decide(&mut self, _: &Observation) -> Decision {
            Decision::GiveUp
        }

        fn take_reused_time(&mut self) -> Duration {
            DAY
        }
    }

    let mut simulation = Simulation::new(&[Entrant::new("thrifty", || Thrifty)]);
    let results = simulation.run(&generated(8, 0.2, 0.3, 1)).unwrap();
    assert!((DAY..2 * DAY).contains(&results[0].1));
}
