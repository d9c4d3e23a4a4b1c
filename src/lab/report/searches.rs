//! The sections on static searches: Problems 2 to 4, and MiFo.

use itertools::Itertools;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::{
    Run,
    methods::method,
    page::{Section, count, figure, percent, table},
    plan::Sample,
};
use crate::{
    lab::{
        Density, Explored, ExploredRow, Largest, LargestRow, Reach, Result, Study,
        files::write_csv,
        folder::{Claim, LockedFolder},
        manifest::Manifest,
        plot::{Bar, Bars},
        stats::tidy,
        study::{manifest, publish},
    },
    search::{Algorithm, Searcher},
    sim::PreparedMaze,
    world::{Probability, Recipe},
};

/// One search's means over solvable mazes at p = 0.3.
#[derive(Serialize, Deserialize)]
pub(super) struct Means {
    algorithm: Algorithm,
    length: f64,
    explored: f64,
    peak_fringe: f64,
    /// The share of mazes in which its path was a shortest one.
    shortest: f64,
}

/// Means for each of [`Algorithm::ALL`].
pub(super) fn compare(run: &Run) -> Result<[Means; 5]> {
    let Sample { dim, mazes } = run.plan.comparison;
    let mut searcher = Searcher::default();
    let mut sums = [[0.0; 4]; 5];
    run.control.progress.begin("searches", 0, mazes.into());
    for number in 0..mazes {
        run.control.check()?;
        let (maze, _) = PreparedMaze::first_solvable(
            Recipe::new(dim, Recipe::USUAL_P),
            run.seed,
            number.into(),
            &mut searcher,
        )?;
        let found: Vec<_> = Algorithm::ALL
            .iter()
            .map(|&kind| searcher.search(kind, &maze, maze.start(), maze.goal()))
            .collect();
        let least = found.iter().filter_map(|found| found.length()).min();
        for (sums, found) in sums.iter_mut().zip(&found) {
            let measures = [
                found.length().unwrap_or(0) as u64,
                found.explored,
                found.peak_fringe,
                (found.length() == least).into(),
            ];
            sums.iter_mut()
                .zip(measures)
                .for_each(|(sum, measure)| *sum += measure as f64);
        }
        run.control.progress.add(1);
    }
    Ok(std::array::from_fn(|index| {
        let [length, explored, peak_fringe, shortest] =
            sums[index].map(|sum| tidy(sum / f64::from(mazes)));
        Means {
            algorithm: Algorithm::ALL[index],
            length,
            explored,
            peak_fringe,
            shortest,
        }
    }))
}

/// A study with its place in the report's folder.
type Claimed<'a, S> = (S, Claim<'a, Manifest>);

/// The studies that the report runs.
pub(super) struct Studies<'a> {
    pub reach: Claimed<'a, Reach>,
    pub explored: Claimed<'a, Explored>,
    pub largest: Claimed<'a, Largest>,
}

impl<'a> Studies<'a> {
    pub fn claim(run: &Run, folder: &'a LockedFolder) -> Result<Self> {
        let density = |Sample { dim, mazes }, p: &str| {
            p.parse().map(|p| Density {
                dim,
                p,
                mazes,
                seed: run.seed,
            })
        };
        let largest = Largest {
            seconds: run.plan.largest_seconds,
            algorithms: Algorithm::ALL.into(),
            seed: run.seed,
        };
        Ok(Self {
            reach: claimed(Reach(density(run.plan.reach, "0:0.5:0.01")?), folder)?,
            explored: claimed(Explored(density(run.plan.explored, "0:0.5:0.02")?), folder)?,
            largest: claimed(largest, folder)?,
        })
    }
}

fn claimed<'a, S: Study>(study: S, folder: &'a LockedFolder) -> Result<Claimed<'a, S>> {
    let claim = Claim::take(folder, manifest(&study)?)?;
    Ok((study, claim))
}

fn comparison_sample(run: &Run) -> String {
    format!(
        "{} solvable mazes of dim {} at p = 0.3",
        run.plan.comparison.mazes, run.plan.comparison.dim
    )
}

pub(super) fn problem_2(
    run: &Run,
    (study, claim): &Claimed<Reach>,
    [dfs, bfs, ..]: &[Means; 5],
) -> Result<Section> {
    let (rows, svg) = publish(study, claim, || {
        run.remember(Reach::NAME, || study.measure(run.control))
    })?;
    let body = html! {
        h3 { "The search" }
        (method("DFS"))
        h3 { "How often there is a path" }
        p {
            @if let Some(half) = rows.iter().rev().take_while(|row| row.rate < 0.5).last() {
                "Fewer than half of the mazes have a path from p = " (half.p) " (" (percent(half.rate)) "). "
            }
            @if let Some(last) = rows.iter().rfind(|row| row.rate > 0.0) {
                "The highest density at which any had one is p = " (last.p) ". "
            }
            "The dashed line is the known limit for an endless grid, where the open cells stop forming one large cluster. "
            "Well below it, a maze that fails mostly does so because a few walls seal off a corner."
        }
        (figure("reach", "The chance that the goal can be reached from the start.", &svg))
        h3 { "Why DFS suits this question" }
        p {
            "Any path answers it, so the shortest one that BFS pays for is wasted. BFS has to sweep every cell nearer than "
            "the goal, which from corner to corner is nearly all of them; DFS can stop as soon as one branch gets through. "
            "Over " (comparison_sample(run)) ", DFS explored " (count(dfs.explored)) " cells on average and BFS "
            (count(bfs.explored)) ". With no path, both explore everything that the start can reach."
        }
    };
    Ok(Section {
        name: "Problem 2",
        title: "reachability",
        body,
    })
}

pub(super) fn problem_3(run: &Run, (study, claim): &Claimed<Explored>) -> Result<Section> {
    let (rows, svg) = publish(study, claim, || {
        run.remember(Explored::NAME, || study.measure(run.control))
    })?;
    let unsolvable: u32 = rows.iter().map(|row| row.unsolvable).sum();
    let unsolvable_difference: u64 = rows.iter().map(|row| row.unsolvable_difference).sum();
    let body = html! {
        p {
            "BFS takes cells off its fringe in order of their moves from the start. A* takes them in order of f: those moves plus "
            "the straight line from the cell to the goal. Both stop at the goal, with a shortest path. A cell counts as explored "
            "when it is taken."
        }
        @if let Some(peak) = rows.iter().max_by(|a, b| a.difference.total_cmp(&b.difference)) {
            p {
                "A* saves the most at p = " (peak.p) ": " (count(peak.difference)) " cells on average, "
                (percent(peak.difference / peak.bfs)) " of the " (count(peak.bfs)) " that BFS explores."
            }
        }
        p {
            "A* explores every cell whose f is below "
            "the length of the shortest path, and none whose f is above it. A straight line is a loose bound for an agent "
            "that cannot move diagonally, so most cells fall below. Cells whose f equals that length are ties, and A* "
            "skips those that it has not taken when it reaches the goal."
            @if let Some(open) = rows.first().filter(|row| row.p == Probability::ZERO) {
                " At p = 0 no f is above, and all " (count(open.difference)) " cells that A* saves are ties."
            }
        }
        (figure("explored", "The mean of cells explored by BFS minus cells explored by A*.", &svg))
        h3 { "Why the curve rises and then falls" }
        (curve_shape(&rows))
        h3 { "When there is no path" }
        p {
            "Neither search can stop before its fringe is empty, so both explore the start's whole component and the "
            "difference should be zero. Of the mazes here, " (count(unsolvable.into())) " had no path, and their differences "
            "add up to " (unsolvable_difference) "."
        }
    };
    Ok(Section {
        name: "Problem 3",
        title: "BFS against A*",
        body,
    })
}

/// Problem 3's curve as the product of two factors.
fn curve_shape(rows: &[ExploredRow]) -> Markup {
    let shown = rows.iter().step_by(3).map(|row| {
        let solvable = f64::from(row.mazes - row.unsolvable) / f64::from(row.mazes);
        let saving = if solvable > 0.0 {
            count(row.difference / solvable)
        } else {
            "none to measure".into()
        };
        [
            row.p.to_string(),
            percent(solvable),
            saving,
            count(row.difference),
        ]
    });
    html! {
        p {
            "A* saves nothing in a maze with no path, so the mean is the share of mazes that have one, times the saving in those. "
            "The saving grows with p at first. Walls force detours, so more cells take many moves to reach and yet are still far "
            "from the goal. Their f is above the length of the shortest path, and A* skips them while BFS does not. But the share "
            "with a path shrinks, and drops to nothing near the dashed line. That pulls the curve back down to zero."
        }
        (table(["p", "mazes with a path", "cells saved in those", "cells saved in all"], shown))
    }
}

/// Why Euclidean A* and BFS reach the sizes that they do.
fn astar_against_bfs(rows: &[LargestRow], [_, bfs_means, astar_means, ..]: &[Means; 5]) -> Markup {
    let row = |algorithm| rows.iter().find(|row| row.algorithm == algorithm);
    let speed = |row: &LargestRow| count(row.explored as f64 / row.seconds / 1e6);
    html! {
        @if let Some((bfs, astar)) = row(Algorithm::Bfs).zip(row(Algorithm::Astar)) {
            h3 { @if astar.dim < bfs.dim { "Why A* reaches a smaller maze than BFS" } @else { "A* against BFS" } }
            p {
                "With the straight line as its guide, A* still explores " (percent(astar_means.explored / bfs_means.explored))
                " as many cells as BFS, for the reason given under Problem 3. And each cell costs it more. It takes cells one at a "
                "time, works out a square root for each, and keeps its fringe in order. BFS needs no order within a layer, so here it "
                "moves up to 64 cells with one operation on a machine word. In their largest mazes BFS explored " (speed(bfs))
                " million cells a second, and A* " (speed(astar)) " million."
            }
        }
    }
}

pub(super) fn problem_4(
    run: &Run,
    (study, claim): &Claimed<Largest>,
    means: &[Means; 5],
) -> Result<Section> {
    let seconds = study.seconds;
    // One search at a time, since each takes minutes in the full report.
    let measure = |&algorithm| {
        let one = Largest {
            algorithms: vec![algorithm],
            ..study.clone()
        };
        run.remember(&format!("{}-{algorithm}", Largest::NAME), || {
            one.measure(run.control)
        })
    };
    let (rows, svg) = publish(study, claim, || {
        study.algorithms.iter().map(measure).flatten_ok().collect()
    })?;
    let megabytes = |bytes: usize| count(bytes as f64 / 1e6);
    let whole = rows.iter().filter_map(|row| {
        let time = format!("{:.2}", row.whole_seconds?);
        let limit = row.whole_limited_by?.to_string();
        Some([
            row.algorithm.to_string(),
            count(row.whole_dim?.into()),
            time,
            megabytes(row.whole_peak_bytes?),
            limit,
        ])
    });
    let reached = rows.iter().map(|row| {
        let time = format!("{:.2}", row.seconds);
        let limit = row.limited_by.to_string();
        let [dim, explored, fringe] =
            [row.dim.into(), row.explored, row.peak_fringe].map(|number: u64| count(number as f64));
        [
            row.algorithm.to_string(),
            dim,
            time,
            megabytes(row.peak_bytes),
            limit,
            explored,
            fringe,
        ]
    });
    let dim = f64::from(run.plan.comparison.dim);
    let fringes = means.iter().map(|row| {
        [
            row.algorithm.to_string(),
            count(row.peak_fringe),
            format!("{:.1}", row.peak_fringe / dim),
        ]
    });
    let body = html! {
        @if seconds < 60.0 {
            p.note { "This preset allows " (seconds) " s a maze, not the assignment's minute. " code { "--preset full" } " uses the minute." }
        }
        p {
            "Each search solved ever larger solvable mazes at p = 0.3, one of each size, until a larger one had run out of "
            "time or memory or was expected to. The answer depends on how much of the maze is drawn, so there are two."
        }
        (figure("largest", "The largest maze that each search solved.", &svg))
        h3 { "Drawing the whole maze first" }
        p { "The time and memory cover every cell of the maze, the search and its path. Compare these with other programs." }
        (table(["search", "largest dim", "seconds", "MB", "limited by"], whole))
        h3 { "Drawing walls only where the search goes" }
        p {
            "Here each square of 64×64 cells is drawn when the search first needs it, and the rest of the maze never exists. "
            "That helps most the searches that explore least. For the others, the luck of the maze can matter as much."
        }
        (table(["search", "largest dim", "seconds", "MB", "limited by", "cells explored", "peak fringe"], reached))
        (astar_against_bfs(&rows, means))
        h3 { "How large the fringe gets" }
        p {
            "The fringe is the cells found but not yet explored, so it can never pass dim². It should be far smaller, since it "
            "is only the rim of what has been explored. For BFS the figure is its largest layer. These are means over " (comparison_sample(run)) "."
        }
        (table(["search", "peak fringe", "as a multiple of dim"], fringes))
    };
    Ok(Section {
        name: "Problem 4",
        title: "the largest mazes",
        body,
    })
}

pub(super) fn mifo(run: &Run, means: &[Means; 5], scenarios: Markup) -> Result<Section> {
    let [dfs, bfs, _, astar, greedy] = means;
    write_csv(&run.out.join("searches.csv"), means)?;
    let bar = |row: &Means| Bar {
        text: format!(
            "{}: {} cells, for a path of {} moves",
            row.algorithm,
            count(row.explored),
            count(row.length)
        ),
        value: row.explored,
        is_pale: false,
    };
    let bars = Bars {
        title: "Cells explored by each search".into(),
        caption: [
            format!("{}, seed {}.", comparison_sample(run), run.seed),
            "Means, from corner to corner.".into(),
        ],
        label: "cells explored".into(),
        bars: means.iter().map(bar).collect(),
    };
    let body = html! {
        p {
            "MiFo is the agent of a short paper, “A Search Algorithm to Solve a Maze”, and is no part of the assignment. It crosses a "
            "grid of walls and traps from a chosen start to a chosen goal. The paper sets two scenarios, one in which the maze is "
            "unknown and one in which it is known, and argues for A* over greedy search and DFS. This section measures both comparisons."
        }
        (scenarios)
        h3 { "A* against greedy search and DFS" }
        p {
            "A* with the Manhattan distance found a shortest path in " (percent(astar.shortest)) " of the mazes, and explored "
            (percent(astar.explored / bfs.explored)) " as many cells as BFS. Greedy search ignores the moves so far: it explored "
            (percent(greedy.explored / astar.explored)) " as many cells as A*, but its paths were "
            (percent(greedy.length / astar.length - 1.0)) " longer, and shortest in " (percent(greedy.shortest)) " of the mazes. "
            "The paths of DFS were " (percent(dfs.length / astar.length - 1.0)) " longer."
        }
        (figure("searches", "The five searches on the same mazes.", &bars.save(run.out, "searches")?))
    };
    Ok(Section {
        name: "MiFo",
        title: "known and unknown mazes",
        body,
    })
}
