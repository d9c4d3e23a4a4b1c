//! The sections on burning mazes: Problems 5 to 8, and MiFo's two scenarios.

use maud::{Markup, html};

use super::{
    Run,
    methods::method,
    page::{Section, count, figure, percent, table},
    pictures,
    words::{label, mean_rate, overview, paired, points, short_label, verdict},
};
use crate::{
    lab::{
        Result, Summary, SummaryRow,
        plot::{Axis, Figure, Panel},
        stats::Estimate,
    },
    strategy::Exact,
};

/// About where looking ahead gains the most.
const BUDGET_Q: &str = "0.25";
const MAIN: [&str; 4] = ["plan-once", "replan", "ember", "oracle"];

fn publish(run: &Run, name: &str, description: &str, plot: &Figure) -> Result<Markup> {
    plot.save_csv(&run.out.join(name).with_extension("csv"))?;
    Ok(figure(name, description, &plot.save(run.out, name)?))
}

/// The paired difference of two strategies against `q`.
fn lead(summary: &Summary, strategy: &str, baseline: &str) -> Vec<(f64, Estimate)> {
    let rows = paired(summary, strategy, baseline);
    rows.map(|row| (row.q.get(), row.estimate())).collect()
}

fn differences(summary: &Summary, title: &str, panels: Vec<Panel>) -> Figure {
    Figure {
        title: title.into(),
        caption: [
            summary.caption(),
            "Paired on the same fires. Bands are 95 % confidence intervals, clustered by maze."
                .into(),
        ],
        x: Axis::linear("flammability q"),
        y: Axis::percent("difference in trials escaped").spanning(0.0, 0.01),
        panels,
        landmark: None,
    }
}

pub(super) fn main_sweep(run: &Run) -> Result<Summary> {
    run.sweep("main", run.plan.main, run.plan.main_q, &MAIN, run.bots)
}

/// The names of the user's own strategies.
fn own(main: &Summary) -> impl Iterator<Item = &str> {
    main.names().filter(|name| !MAIN.contains(name))
}

pub(super) fn problem_5(run: &Run, main: &Summary) -> Result<Section> {
    let cost = |name| main.think_us_per_move(name);
    let body = html! {
        p {
            "Now the maze burns. In each tick the agent moves or waits, and then each open cell with k burning neighbours "
            "ignites with probability 1 − (1−q)" sup { "k" } ". The agent knows the maze, q and the fire so far."
        }
        (pictures::fire(run)?)
        p {
            b { "Strategy 1" } " (" code { "plan-once" } ") finds one shortest path around the first fire, and follows it blindly. "
            b { "Strategy 2" } " (" code { "replan" } ") keeps to a shortest path around the present fire, and gives up when there is none. "
            "Neither asks where the fire will be. " b { "Strategy 3" } " (" code { "ember" } ") does."
        }
        h3 { "Strategy 3: EMBER" }
        (method("EMBER"))
        h3 { "What looking ahead buys" }
        (pictures::turn(run)?)
        h3 { "What it costs" }
        p {
            "A move takes EMBER " (format!("{:.1}", cost("ember"))) " µs on average, "
            (format!("{:.0}", cost("ember") / cost("replan"))) " times as long as Strategy 2. "
            "The oracle is shown the real future, so it is a ceiling and not a strategy that anyone could use. “Gap closed” is a "
            "strategy’s escapes less Strategy 2’s, as a share of the same figure for the oracle. The table pools all q."
        }
        @for name in own(main) {
            p {
                b { (name) } " is an outside program, entered with " code { "--bot" } ". It escaped in " (percent(mean_rate(main, name)))
                " of the same trials. A move took it " (format!("{:.1}", cost(name))) " µs, with the time to pass messages."
                @let errors = main.total(name, |row| row.error as f64);
                @if errors > 0.0 { " In " (count(errors)) " trials it crashed, hung or made an illegal move, and those count as lost." }
            }
        }
        (overview(main))
        (publish(run, "cost", "The thinking time of a trial.", &main.charts().cost().labelled(label))?)
    };
    Ok(Section {
        name: "Problem 5",
        title: "a strategy that looks ahead",
        body,
    })
}

pub(super) fn problem_6(run: &Run, main: &Summary) -> Result<Section> {
    let mut pairs = vec![
        ("replan", "plan-once"),
        ("ember", "replan"),
        ("oracle", "ember"),
    ];
    pairs.extend(own(main).map(|name| (name, "replan")));
    let series = pairs.iter().map(|&(strategy, baseline)| {
        let name = format!("{} minus {}", short_label(strategy), short_label(baseline));
        (name, lead(main, strategy, baseline))
    });
    let gains = differences(main, "Paired differences in success", Panel::only(series));
    pairs.extend(own(main).map(|name| (name, "ember")));
    let ceiling = |row: Option<&SummaryRow>| percent(row.map_or(0.0, |row| row.rate));
    let body = html! {
        p {
            "All strategies met the same mazes and the same fires. Mazes with no path were discarded (" (count(main.discarded as f64))
            " of them), and each fire began on a cell from which it could reach the start."
        }
        (publish(run, "success", "Success against flammability, under the oracle's ceiling.", &main.charts().success().labelled(label))?)
        h3 { "Where they really differ" }
        p { "A strategy is called better or worse only where the interval of the paired difference leaves out zero." }
        ul { @for (strategy, baseline) in pairs { li { (verdict(main, strategy, baseline)) } } }
        (publish(run, "paired", "The gain from each step up.", &gains)?)
        h3 { "Why" }
        p {
            "At q = 0 the fire never moves, so any path around it works, and " (ceiling(main.of("oracle").next())) " escape: a trial "
            "is lost only if the fire is on a cell that every route crosses. At q = 1 it moves as fast as the agent, and even the oracle escapes in only "
            (ceiling(main.of("oracle").last())) " of trials. Choices matter in between: Strategy 1 walks into fire that it "
            "could see, and Strategy 2 avoids only the cells that burn now, however soon those on its route will."
        }
        h3 { "Why strategies fail" }
        (failures(run, main)?)
    };
    Ok(Section {
        name: "Problem 6",
        title: "success against flammability",
        body,
    })
}

/// Splits each strategy's losses into those that the oracle shares and those that it avoids.
fn failures(run: &Run, main: &Summary) -> Result<Markup> {
    let hopeless = 1.0 - mean_rate(main, "oracle");
    let avoidable = |name| mean_rate(main, "oracle") - mean_rate(main, name);
    let avoidable_share = |name| percent(avoidable(name) / (hopeless + avoidable(name)));
    let strategies = || main.names().filter(|&name| name != "oracle");
    let rows = strategies().map(|name| {
        let trials = main.total(name, |row| row.trials as f64);
        let share =
            |of: fn(&SummaryRow) -> u64| percent(main.total(name, |row| of(row) as f64) / trials);
        [
            label(name),
            percent(hopeless + avoidable(name)),
            percent(hopeless),
            percent(avoidable(name)),
            share(|row| row.burned),
            share(|row| row.cut_off),
        ]
    });

    // The oracle's losses are all hopeless, and its lead over a strategy is all avoidable.
    let lost = main
        .of("oracle")
        .map(|row| (row.q.get(), row.estimate().complement()));
    let mut series = vec![("oracle", lost.collect())];
    series.extend(
        MAIN[..3]
            .iter()
            .map(|&name| (name, avoidable_losses(main, name))),
    );
    let plot = Figure {
        y: Axis::percent("trials lost").spanning(0.0, 1.0),
        ..differences(main, "Hopeless and avoidable losses", Panel::only(series))
    };
    let plot = plot.labelled(|name| match name {
        "oracle" => "hopeless".into(),
        name => format!("avoidable, {}", short_label(name)),
    });
    Ok(html! {
        p {
            "A trial is " b { "hopeless" } " from the start if no sequence of moves escapes its fire, which is exactly when the oracle loses. "
            "Any other loss is " b { "avoidable" } ", at least with hindsight. Over all q, " (percent(hopeless)) " of the trials were hopeless. "
            "Of Strategy 1’s losses " (avoidable_share("plan-once")) " were avoidable, of Strategy 2’s " (avoidable_share("replan"))
            ", and of Strategy 3’s " (avoidable_share("ember")) ". The last two columns say how the losses came: the agent burned, or "
            "it was cut off because the goal was alight or no route was left."
        }
        (table(["strategy", "lost", "hopeless", "avoidable", "burned", "cut off"], rows))
        (publish(run, "losses", "Losses that nobody could avoid, and those that each strategy adds.", &plot)?)
    })
}

/// The share of trials that `strategy` loses and the oracle wins, against `q`.
fn avoidable_losses(summary: &Summary, strategy: &str) -> Vec<(f64, Estimate)> {
    let mut losses = lead(summary, "oracle", strategy);
    // Nobody escapes where the oracle does not.
    for (_, estimate) in &mut losses {
        estimate.low = estimate.low.max(0.0);
    }
    losses
}

pub(super) fn problem_7(run: &Run) -> Result<Section> {
    let strategies = ["replan", "ember", "flare", "exact", "oracle"];
    let tiny = run.sweep("tiny", run.plan.tiny, "0.1:0.6:0.1", &strategies, &[])?;
    let shortfalls = strategies[..3]
        .iter()
        .map(|&name| (name, lead(&tiny, "exact", name)));
    let title = "How far each strategy falls short of the optimum";
    let plot = differences(&tiny, title, Panel::only(shortfalls)).labelled(label);
    let lead = |name| points(mean_rate(&tiny, "exact") - mean_rate(&tiny, name));
    let body = html! {
        p {
            "EMBER samples a few futures, and judges a route as if it could never change it. With no limit on computing, neither "
            "is needed: dynamic programming over every state gives the policy with the highest possible chance, waiting and "
            "turning back included. That policy is " code { "exact" } "."
        }
        h3 { "The recurrence" }
        (method("The exact policy"))
        h3 { "What it gains" }
        p {
            "The number of states grows exponentially, so " code { "exact" } " takes at most " (Exact::MAX_CELLS) " open cells. "
            "On mazes of dim " (run.plan.tiny.dim) ", its lead in trials escaped is " (lead("ember")) " points over EMBER, "
            (lead("flare")) " over Problem 8’s FLARE and " (lead("replan")) " over Strategy 2. A lead below zero is the luck of the sample. "
            "On average, no strategy that cannot see the future can close more of the gap to the oracle."
        }
        ul { @for baseline in &strategies[..3] { li { (verdict(&tiny, "exact", baseline)) } } }
        (overview(&tiny))
        (publish(run, "optimum", "The success of exact minus that of each strategy.", &plot)?)
    };
    Ok(Section {
        name: "Problem 7",
        title: "with unlimited resources",
        body,
    })
}

pub(super) fn problem_8(run: &Run) -> Result<Section> {
    let budgets = run.plan.budgets;
    let flares: Vec<_> = budgets
        .iter()
        .map(|futures| format!("flare:{futures}"))
        .collect();
    let flares: Vec<_> = flares.iter().map(String::as_str).collect();
    let strategies = [&["replan", "ember"], &flares[..], &["oracle"]].concat();
    let summary = run.sweep("budget", run.plan.budget, BUDGET_Q, &strategies, &[])?;
    let at = |futures: u32, name| {
        let losses = avoidable_losses(&summary, name).into_iter();
        losses.map(move |(_, estimate)| (f64::from(futures), estimate))
    };
    let flare = budgets
        .iter()
        .zip(&flares)
        .flat_map(|(&futures, name)| at(futures, name));
    let ember = budgets.iter().flat_map(|&futures| at(futures, "ember"));
    let panels = Panel::only([("flare", flare.collect()), ("ember", ember.collect())]);
    let title = format!("Avoidable deaths against FLARE's budget, at q = {BUDGET_Q}");
    let plot = Figure {
        x: Axis::doubling("budget (futures a move)"),
        y: Axis::percent("trials lost that the oracle wins").spanning(0.0, 0.0),
        ..differences(&summary, &title, panels)
    };
    let largest = flares.last().unwrap_or(&"flare");
    let body = html! {
        p {
            "With a deadline, the agent needs a move at every moment, and a better one the longer it thinks. EMBER’s cost is "
            "fixed by the maze, so it could neither use spare time nor stop early. " b { "Strategy 4" } " (" code { "flare" } ") does both."
        }
        h3 { "Strategy 4: FLARE" }
        (method("FLARE"))
        h3 { "What it gains" }
        p.note {
            "The budget here is a count of futures, which repeats exactly and takes far less than ten seconds a move. "
            code { "flare:10s" } " runs against the clock."
        }
        (overview(&summary))
        p { (verdict(&summary, largest, "ember")) }
        (publish(run, "budget", "FLARE at each budget, with EMBER for comparison.", &plot.labelled(label))?)
    };
    Ok(Section {
        name: "Problem 8",
        title: "ten seconds a move",
        body,
    })
}

pub(super) fn scenarios(run: &Run) -> Result<Markup> {
    let strategies = ["backtrack", "explore", "plan-once"];
    let summary = run.sweep(
        "scenarios",
        run.plan.scenarios,
        "0:0.5:0.05",
        &strategies,
        &[],
    )?;
    let steps = |name| summary.of(name).next().map_or(0.0, |row| row.mean_steps);
    let plot = Figure {
        title: "Success with and without a map".into(),
        ..summary.charts().success()
    };
    let plot = plot.labelled(|name| match name {
        "plan-once" => "Scenario B (Strategy 1)".into(),
        name => format!("Scenario A ({name})"),
    });
    Ok(html! {
        h3 { "Scenario A against Scenario B" }
        p {
            "In Scenario B (" code { "plan-once" } ") the agent knows the maze and plans a shortest path. In Scenario A it senses "
            "only its four neighbours: " code { "backtrack" } " walks back from dead ends, and " code { "explore" } " plans over "
            "what it has seen. With the fire frozen, a trial took " (count(steps("plan-once"))) " moves on average in Scenario B, "
            (count(steps("backtrack"))) " when backtracking and " (count(steps("explore"))) " when exploring."
        }
        ul { li { (verdict(&summary, "plan-once", "backtrack")) } li { (verdict(&summary, "explore", "backtrack")) } }
        (publish(run, "scenarios", "The two scenarios when the fire spreads.", &plot)?)
    })
}
