//! The figures that show mazes: samples, a fire, and a trial in which looking ahead pays.

use maud::{Markup, html};
use serde::Serialize;

use super::{
    Run,
    page::{Section, figure, list, percent},
    words::label,
};
use crate::{
    lab::{
        Error, Result,
        files::write_csv,
        picture::{Race, Racer, strip},
        plot::save_image,
        stats::tidy,
    },
    search::{Algorithm, Searcher},
    sim::{Outcome, Source, Trial, TrialCoder},
    strategy::{Cancel, Entrant, Style},
    world::{Cell, Probability, Recipe, Tick},
};

const DIM: u32 = 30;
const Q: Probability = Probability::percent(30);
const ENDS: &str = "The blue ring is the start and the green square is the goal.";
const FLAMES: &str = "Red cells have just ignited, and pale ones have burnt for longer.";

fn publish(
    run: &Run,
    name: &str,
    description: &str,
    svg: String,
    rows: &[impl Serialize],
) -> Result<Markup> {
    write_csv(&run.out.join(name).with_extension("csv"), rows)?;
    Ok(figure(name, description, &save_image(run.out, name, svg)?))
}

pub(super) fn problem_1(run: &Run) -> Result<Section> {
    #[derive(Serialize)]
    struct Row {
        dim: u32,
        p: Probability,
        walls: f64,
        shortest_path: Option<usize>,
    }

    let (races, rows): (Vec<_>, Vec<_>) = [10, 30, 50]
        .map(Probability::percent)
        .into_iter()
        .map(|p| {
            let maze = Recipe::new(DIM, p).maze(run.seed).build();
            let found =
                Searcher::default().search(Algorithm::Bfs, maze.floor(), maze.start, maze.goal);
            let row = Row {
                dim: DIM,
                p,
                walls: tidy(1.0 - maze.open_cells() as f64 / maze.size().area() as f64),
                shortest_path: found.length(),
            };
            let mut race = Race::empty(maze);
            race.racers.extend(found.route.map(|route| Racer {
                name: String::new(),
                style: Style::spare(1),
                trail: route.cells().collect(),
                finish: None,
                is_route: true,
            }));
            (race, row)
        })
        .unzip();
    let panels = races.iter().zip(&rows).map(|(race, row)| {
        let path = (row.shortest_path)
            .map_or("no path".into(), |length| format!("shortest path {length}"));
        (format!("p = {}: {path}", row.p), race, Tick::MAX - 1)
    });
    let caption = format!("dim {DIM}, one maze for each p, seed {}. {ENDS}", run.seed);
    let svg = strip(&panels.collect::<Vec<_>>(), &[], &[caption]);

    let body = html! {
        p {
            "Each cell becomes a wall with probability p, independently, except the top left start and the bottom right "
            "goal. In the three mazes below, walls came to " (list(rows.iter().map(|row| percent(row.walls)))) " of the cells."
        }
        (publish(run, "mazes", "Sample mazes at p = 0.1, 0.3 and 0.5.", svg, &rows)?)
    };
    Ok(Section {
        name: "Problem 1",
        title: "generating mazes",
        body,
    })
}

fn trial(run: &Run, maze: u64) -> Trial {
    let source = Source::Generated(Recipe::new(DIM, Recipe::USUAL_P));
    Trial {
        maze,
        ..Trial::new(source, Q, run.seed)
    }
}

fn settings(run: &Run) -> String {
    format!(
        "dim {DIM}, p = {}, q = {Q}, seed {}.",
        Recipe::USUAL_P,
        run.seed
    )
}

pub(super) fn fire(run: &Run) -> Result<Markup> {
    #[derive(Serialize)]
    struct Row {
        tick: Tick,
        burning: usize,
    }

    let ticks = [0, 20, 40, 60];
    let race = Race::play(&trial(run, 0), &[], ticks[3], &Cancel::default())?;
    let rows = ticks.map(|tick| Row {
        tick,
        burning: race.burning(tick),
    });
    let panels = (rows.each_ref()).map(|row| {
        (
            format!("Tick {}: {} alight", row.tick, row.burning),
            &race,
            row.tick,
        )
    });
    let svg = strip(&panels, &[], &[format!("{} {FLAMES}", settings(run))]);
    publish(run, "fire", "One fire, spreading.", svg, &rows)
}

/// A trial in which Strategy 2 and EMBER walk together, part, and only EMBER escapes.
struct Turn {
    trial: Trial,
    race: Race,
    /// The last tick at which they are in the same cell.
    parting: Tick,
    /// The tick at which Strategy 2 burns.
    death: Tick,
    escape: Tick,
}

impl Turn {
    /// The ticks that it takes for a picture to show the two together, and then apart.
    const VISIBLE: Tick = 6;
    const MAX_TRIES: u64 = 100_000;

    fn find(run: &Run, entrants: &[Entrant]) -> Result<Self> {
        for maze in 0..Self::MAX_TRIES {
            run.control.check()?;
            let trial = trial(run, maze);
            let race = Race::play(&trial, entrants, 0, &Cancel::default())?;
            if let Some(turn) = Self::of(trial, race) {
                return Ok(turn);
            }
        }
        Err(Error::internal("no trial shows EMBER turning away"))
    }

    fn of(trial: Trial, race: Race) -> Option<Self> {
        let [replan, ember] = &race.racers[..] else {
            return None;
        };
        let ending = |racer: &Racer, outcome| {
            let finish = racer
                .finish
                .as_ref()
                .filter(|finish| finish.outcome == outcome);
            finish.map(|finish| finish.steps)
        };
        let death = ending(replan, Outcome::Burned)?;
        let escape = ending(ember, Outcome::Escaped)?;
        let together = replan
            .trail
            .iter()
            .zip(&ember.trail)
            .take_while(|(one, other)| one == other);
        let parting = together.count() as Tick - 1;
        let is_visible =
            parting >= Self::VISIBLE && death >= parting + Self::VISIBLE && escape > death;
        is_visible.then_some(Self {
            trial,
            race,
            parting,
            death,
            escape,
        })
    }
}

pub(super) fn turn(run: &Run) -> Result<Markup> {
    #[derive(Serialize)]
    struct Row<'a> {
        strategy: &'a str,
        tick: usize,
        x: u32,
        y: u32,
    }

    let names = ["replan", "ember"];
    let entrants = [names[0].parse()?, names[1].parse()?];
    let Turn {
        trial,
        race,
        parting,
        death,
        escape,
    } = Turn::find(run, &entrants)?;
    let racers = || names.into_iter().zip(&race.racers);
    let rows = racers().flat_map(|(strategy, racer)| {
        let trail = racer.trail.iter().enumerate();
        trail.map(move |(tick, &Cell { x, y })| Row {
            strategy,
            tick,
            x,
            y,
        })
    });
    let panels = [
        (
            format!("Tick {parting}: they are about to part"),
            &race,
            parting,
        ),
        (format!("Tick {death}: Strategy 2 burns"), &race, death),
        (format!("Tick {escape}: EMBER escapes"), &race, escape),
    ];
    let legend: Vec<_> = racers()
        .map(|(name, racer)| (label(name), racer.style))
        .collect();
    let svg = strip(
        &panels,
        &legend,
        &[format!("{} {ENDS}", settings(run)), FLAMES.into()],
    );
    Ok(html! {
        p {
            "In the trial below, Strategy 2 and EMBER walk together for " (parting) " ticks. Strategy 2 then keeps to a "
            "shortest path, which is not burning yet, and the fire catches it at tick " (death) ". EMBER turns away, and escapes at tick "
            (escape) ". This trial was picked to show that: it is the first such among " (trial.maze + 1) " tried. "
            code { "firemaze watch --code " (TrialCoder::complete(&trial.source).encode(&trial)) } " plays it."
        }
        (publish(run, "turn", "EMBER turns away, and Strategy 2 dies.", svg, &rows.collect::<Vec<_>>())?)
    })
}
