//! The Ship and random ends.

use std::num::NonZero;

use firemaze::{
    lab::{Control, Settings},
    world::{Cell, Direction, Ends, Layout, Map, Maze, Recipe, Seed},
};
use proptest::prelude::*;

use crate::support::{
    Folder, assert_code_replays, cases, chance, distances, in_repository, number, rows,
};

fn ship(dim: u32) -> Recipe {
    Recipe {
        dim,
        ..Recipe::default().with_layout(Layout::SHIP)
    }
}

fn open_neighbours(maze: &Maze, cell: Cell) -> usize {
    let beside = Direction::ALL.map(|way| cell.step(way));
    beside
        .iter()
        .filter(|&&cell| maze.floor().contains(cell))
        .count()
}

#[test]
fn ships_have_the_reference_shape() {
    const SHIPS: u64 = 1500;
    let reference = rows(in_repository("tests/reference/ship.csv"));
    for row in [&reference[0], &reference[reference.len() - 1]] {
        let mut open_cells = 0;
        let mut dead_ends = 0;
        for seed in 0..SHIPS {
            let maze = ship(number(row, "dim") as u32).maze(Seed(seed)).build();
            let open = maze
                .size()
                .cells()
                .filter(|&cell| maze.floor().contains(cell));
            dead_ends += open
                .filter(|&cell| open_neighbours(&maze, cell) == 1)
                .count();
            open_cells += maze.open_cells();
        }
        for (sum, column, slack) in [
            (open_cells, "open_cells", 1.2),
            (dead_ends, "dead_ends_after", 0.6),
        ] {
            let mean = sum as f64 / SHIPS as f64;
            assert!(
                (mean - number(row, column)).abs() < slack,
                "{column} {mean} for {row:?}"
            );
        }
    }
}

#[test]
fn rates_on_ships_match_the_reference() {
    const TRIALS: u32 = 20_000;
    let settings = Settings {
        layout: Some(Layout::SHIP),
        dim: Some(20),
        mazes: NonZero::new(TRIALS),
        fires: NonZero::new(1),
        q: Some("0.1,0.3,0.5,0.7,1".parse().unwrap()),
        strategies: Some(
            ["plan-once", "replan", "buffer", "oracle"]
                .map(String::from)
                .into(),
        ),
        seed: Some(Seed(5)),
        ..Settings::default()
    };
    let summary = settings
        .resolve()
        .unwrap()
        .tally(&Control::default())
        .unwrap();
    assert_eq!((summary.rows.len(), summary.discarded), (20, 0));
    for (ours, theirs) in summary
        .rows
        .iter()
        .zip(rows(in_repository("tests/reference/ship.csv")))
    {
        assert_eq!(
            (&ours.strategy, ours.q.get()),
            (&theirs["strategy"], number(&theirs, "q"))
        );
        let own_error = (ours.rate * (1.0 - ours.rate) / f64::from(TRIALS)).sqrt();
        let error = own_error.hypot(number(&theirs, "standard_error"));
        assert!(
            (ours.rate - number(&theirs, "rate")).abs() < 3.5 * error,
            "{ours:?} {theirs:?}"
        );
    }
}

proptest! {
#![proptest_config(cases(300))]

#[test]
fn a_ship_is_one_piece_with_two_ends(dim in 3..40u32, corners: bool, seed: u64) {
    let ends = if corners { Ends::Corners } else { Ends::Random };
    let maze = Recipe { ends, ..ship(dim) }.maze(Seed(seed)).build();
    let reached = distances(&maze, maze.goal, |_| true);
    prop_assert_eq!(reached.iter().flatten().count(), maze.open_cells());
    prop_assert!(reached[maze.size().index(maze.start)] > Some(0));
    prop_assert!(!corners || (maze.start, maze.goal) == (Cell::new(0, 0), maze.size().far_corner()));
}

}

#[test]
fn random_ends_fall_evenly_and_leave_the_walls_alone() {
    let corners = Recipe::new(4, chance(0.5));
    let mut counts = [[0u32; 16]; 16];
    for seed in (0..24_000).map(Seed) {
        let maze = Recipe {
            ends: Ends::Random,
            ..corners
        }
        .maze(seed)
        .build();
        let usual = corners.maze(seed).build();
        let ends = [maze.start, maze.goal, usual.start, usual.goal];
        let mut others = maze.size().cells().filter(|cell| !ends.contains(cell));
        assert!(others.all(|cell| maze.ground(cell) == usual.ground(cell)));
        assert!(Map::from(maze.clone()).check_ends().is_ok());
        counts[maze.size().index(maze.start)][maze.size().index(maze.goal)] += 1;
    }
    for (start, goal) in itertools::iproduct!(0..16, 0..16) {
        let expected = if start == goal { 0..1 } else { 60..145 };
        assert!(expected.contains(&counts[start][goal]), "{counts:?}");
    }
}

#[test]
fn ends_that_are_walled_in_together_are_discarded() {
    let folder = Folder::new();
    folder.run("batch --dim 2,3 --p 0.6 --ends random --mazes 200 --fires 1 --q 0.3 --out out");
    folder.refuses("batch --dim 3 --p 1 --ends random", 1, "too rare");
}

#[test]
fn ships_and_random_ends_are_pinned() {
    let random_ends = Recipe {
        ends: Ends::Random,
        ..Recipe::default()
    };
    let trapped = Recipe {
        ends: Ends::Corners,
        traps: chance(0.1),
        ..ship(70)
    };
    let text = [ship(70), trapped, random_ends]
        .map(|recipe| Map::from(recipe.maze(Seed(3)).build()).to_string());
    assert_eq!(crc32fast::hash(text.concat().as_bytes()), 2_033_087_606);
}

#[test]
fn every_command_takes_a_layout_and_ends() {
    let folder = Folder::new();
    for flags in [
        "--layout ship",
        "--layout SHIP --ends corners",
        "--ends random --p 0.1",
    ] {
        let flags = format!("--dim 14 --seed 2 {flags}");
        folder.write("map.txt", folder.run(&format!("maze {flags}")));
        let answers = folder.solve(&flags);
        assert!(answers[0]["reachable"] == true && answers == folder.solve("--map map.txt"));

        folder.run(&format!(
            "batch {flags} --mazes 3 --q 0.3 --strategies buffer --out out --fresh"
        ));
        folder.trials("out").iter().for_each(assert_code_replays);
        folder.run("batch --config out/sweep.toml --out again --fresh");
        assert_eq!(folder.trials("again"), folder.trials("out"));
    }
    for command in ["maze", "solve", "batch"] {
        folder.refuses(
            &format!("{command} --layout ship --p 0.2"),
            2,
            "leave out `p`",
        );
        folder.refuses(&format!("{command} --layout ship --dim 2"), 2, "at least 3");
        folder.refuses(&format!("{command} --layout boat"), 2, "ship");
    }
    folder.refuses("solve --layout ship --dim 20000", 2, "at most 10000");
    folder.refuses(
        "batch --layout ship --traps 1 --ends corners --dim 9",
        1,
        "too rare",
    );
}
