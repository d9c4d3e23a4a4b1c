use std::sync::{Mutex, mpsc};

use super::*;
use crate::{
    game::{
        lab::SweepForm,
        notice::Notice,
        search::Viewer,
        watch::{Race, default_trial},
    },
    search::{Algorithm, Searcher},
    sim::{CurrentTrial, Fire, PlanningDeadline, Simulation, TickSchedule, TickSet},
    strategy::{Cancel, Decision, Observation, Strategy},
    world::Cell,
};

fn watching(trial: Trial, racers: &[Entrant]) -> Harness {
    Harness::new(Screen::Watch, Some(trial), Some(racers.to_vec()), None)
}

fn finish(race: &mut Harness) -> Vec<(Outcome, u32)> {
    race.tap(&[KeyCode::End]);
    race.until(|race| race.endings().len() == race.get::<Recording>().agents.len());
    race.endings()
}

#[test]
fn the_window_and_the_batch_agree_on_every_trial() {
    let racers = Entrant::named(&[
        "plan-once",
        "replan",
        "ember",
        "flare:128",
        "backtrack",
        "explore",
        "oracle",
    ]);
    let mut batch = Simulation::new(&racers);
    for trial in (0..8).map(|maze| Trial {
        maze,
        q: Probability::percent(20),
        ..default_trial()
    }) {
        let expected: Vec<_> = batch
            .run(&trial)
            .unwrap()
            .iter()
            .map(|(finish, _)| (finish.outcome, finish.steps))
            .collect();
        assert_eq!(finish(&mut watching(trial, &racers)), expected);
    }
}

#[test]
fn the_first_race_on_show_is_one_that_looking_ahead_wins() {
    let endings = finish(&mut watching(
        default_trial(),
        &Entrant::named(&["replan", "ember"]),
    ));
    assert!(
        endings[0].0 != Outcome::Escaped && endings[1].0 == Outcome::Escaped,
        "{endings:?}"
    );
}

#[test]
fn frames_go_on_while_a_strategy_thinks() {
    struct Blocked(Arc<Mutex<mpsc::Receiver<()>>>);

    impl Strategy for Blocked {
        fn decide(&mut self, _: &Observation) -> Decision {
            self.0.lock().unwrap().recv().unwrap();
            Decision::GiveUp
        }
    }

    let (release, gate) = mpsc::channel();
    let gate = Arc::new(Mutex::new(gate));
    let mut race = watching(
        default_trial(),
        &[Entrant::new("blocked", move || Blocked(gate.clone()))],
    );
    race.frames(20);
    assert_eq!(race.endings(), []);
    release.send(()).unwrap();
    assert_eq!(finish(&mut race), [(Outcome::CutOff, 0)]);
}

#[test]
fn leaving_a_race_stops_its_planners() {
    struct Endless(Cancel, mpsc::Sender<&'static str>);

    impl Strategy for Endless {
        fn prepare(&mut self, cancel: &Cancel) {
            self.0 = cancel.clone();
        }

        fn decide(&mut self, _: &Observation) -> Decision {
            self.1.send("thinking").unwrap();
            while !self.0.is_cancelled() {
                std::thread::yield_now();
            }
            self.1.send("stopped").unwrap();
            Decision::GiveUp
        }
    }

    let (sender, news) = mpsc::channel();
    let mut race = watching(
        default_trial(),
        &[Entrant::new("endless", move || {
            Endless(default(), sender.clone())
        })],
    );
    race.until(|_| news.try_recv() == Ok("thinking"));
    race.tap(&[KeyCode::Digit1]);
    race.until(|_| news.try_recv() == Ok("stopped"));
}

#[test]
fn the_record_of_a_long_corridor_grows_with_its_ticks_and_still_has_each_plan() {
    let corridor = format!("S{}G#F", ".".repeat(3999));
    let mut race = watching(drawn(&corridor, 10), &Entrant::named(&["replan"]));
    assert_eq!(finish(&mut race), [(Outcome::Escaped, 4000)]);
    let (bytes, plan) = race.with_runners(|runners| {
        let thoughts = runners.named("replan").unwrap().thoughts;
        (
            thoughts.bytes(),
            thoughts.at(1000).unwrap().route().unwrap(),
        )
    });
    assert!(bytes < 100 * 4000, "{bytes}");
    assert_eq!((plan.start.x, plan.steps.len()), (1001, 2999));
}

#[test]
fn an_upset_can_be_found_and_followed_to_where_the_two_part() {
    let mut race = watching(default_trial(), &Entrant::named(&["replan", "ember"]));
    race.tap(&[KeyCode::KeyU]);
    race.until(|race| race.get::<Race>().trial != default_trial());
    race.tap(&[KeyCode::KeyJ]);
    race.until(|race| {
        race.get::<Notice>().text.is_some() && !race.get::<Race>().timeline.is_moving()
    });
    let tick = race.get::<Race>().timeline.step();
    let together = race.with_runners(|runners| {
        let [replan, ember] = ["replan", "ember"].map(|name| runners.named(name).unwrap());
        [tick, tick + 1].map(|tick| replan.cell_at(tick) == ember.cell_at(tick))
    });
    assert_eq!(together, [true, false]);
    let endings = finish(&mut race);
    assert!(
        endings[0].0 != Outcome::Escaped && endings[1].0 == Outcome::Escaped,
        "{endings:?}"
    );
}

#[test]
fn the_viewer_shows_the_real_searches() {
    let mut viewer = Harness::new(Screen::Search, None, None, None);
    viewer.until(|viewer| viewer.get::<Viewer>().comparison.is_some());
    let comparison = viewer.get::<Viewer>().comparison.as_ref().unwrap();
    let maze = &comparison.map.maze;
    for recording in &comparison.searches {
        let found =
            Searcher::default().search(recording.algorithm, maze.floor(), maze.start, maze.goal);
        assert_eq!(recording.found, found);
        assert_eq!(
            recording
                .moves_to(maze.goal, comparison.steps())
                .map(|moves| moves as usize),
            found.length()
        );
        let peak = (0..=comparison.steps())
            .map(|step| u64::from(recording.fringe_at(step)))
            .max();
        assert!(recording.algorithm == Algorithm::Bfs || peak == Some(found.peak_fringe));
    }
}

#[test]
fn a_cancelled_sweep_saves_as_an_ordinary_folder() {
    let mut lab = Harness::new(Screen::Lab, None, None, None);
    let folder = tempfile::tempdir().unwrap();
    lab.get_mut::<SweepForm>().mazes = u32::MAX;
    lab.get_mut::<SweepForm>().dims = "20,30".into();
    lab.tap(&[KeyCode::KeyR]);
    lab.until(|lab| {
        lab.get::<SweepForm>()
            .run
            .as_ref()
            .unwrap()
            .live()
            .summary
            .as_ref()
            .is_some_and(|summary| summary.rows.len() == 88)
    });
    lab.tap(&[KeyCode::KeyX]);
    lab.until(|lab| !lab.get::<SweepForm>().is_running());
    lab.get_mut::<SweepForm>().save(folder.path());
    lab.until(|_| folder.path().join("cost.png").exists());
    crate::lab::redraw(folder.path()).unwrap();

    let board = lab
        .get::<SweepForm>()
        .run
        .as_ref()
        .unwrap()
        .example(3)
        .unwrap();
    lab.world_mut().send_event(board);
    lab.frames(2);
    assert!(
        *lab.get::<State<Screen>>() == Screen::Watch && lab.get::<Race>().trial.seed == Seed(0)
    );
    assert_eq!(lab.get::<Race>().trial.q, Probability::percent(30));
}

#[derive(Resource, Default)]
struct FixedRuns(u32);

#[test]
fn each_fixed_run_is_one_tick_at_the_speed_that_is_set() {
    let mut race = watching(
        drawn(&format!("S{}G#F", ".".repeat(500)), 0),
        &Entrant::named(&["replan"]),
    );
    // With no deadline, a busy machine cannot make the planner miss a run.
    let wait_for_planners = |mut deadline: ResMut<PlanningDeadline>| deadline.0 = None;
    race.init_resource::<FixedRuns>().add_systems(
        FixedFirst,
        (wait_for_planners, |mut runs: ResMut<FixedRuns>| runs.0 += 1),
    );
    for (speed, ticks_in_a_second) in [(10.0, 10), (200.0, 200)] {
        race.get_mut::<Race>().timeline.speed = speed;
        race.frames(10);
        let before = (race.tick(), race.get::<FixedRuns>().0);
        race.frames(50);
        let runs = race.get::<FixedRuns>().0 - before.1;
        assert_eq!(
            (race.tick() - before.0, runs),
            (ticks_in_a_second, ticks_in_a_second)
        );
        let between_ticks = race.get::<Time<Fixed>>().overstep_fraction_f64();
        assert_eq!(
            race.get::<Race>().timeline.position,
            f64::from(race.tick() - 1) + between_ticks
        );
    }
}

#[test]
fn a_fire_that_another_plugin_lights_is_drawn() {
    let mut race = watching(
        drawn("S......G#F\n#########.\n...#######", 100),
        &Entrant::named(&["replan"]),
    );
    let strike = |current: Single<&CurrentTrial>, mut fire: Single<&mut Fire>| {
        if current.tick() == 3 {
            fire.ignite(Cell::new(0, 2));
        }
    };
    race.add_systems(TickSchedule, strike.in_set(TickSet::Ignite));
    finish(&mut race);
    assert_eq!(
        [0, 1, 2].map(|x| race.get::<Recording>().ignitions.get(Cell::new(x, 2))),
        [4, 5, 6]
    );
}

#[cfg(unix)]
mod bots {
    use super::*;
    use crate::game::watch::Export;

    /// A bot that runs the file `bot.sh` in `folder`, after its greeting.
    fn bot(folder: &Path, script: &str) -> Entrant {
        let path = folder.join("bot.sh");
        std::fs::write(&path, format!("echo '{{\"protocol\":1}}'\n{script}")).unwrap();
        let command = vec!["sh".into(), path.display().to_string()];
        Entrant::bot("mine", command, Duration::from_secs(60))
    }

    const WALK: &str = r#"echo '{"id":1,"moves":"RRR"}'; cat >/dev/null"#;

    #[test]
    fn notes_values_and_standard_error_belong_to_their_ticks() {
        let script = r#"turn() { while read -r line; do case $line in *turn*) return;; esac; done; }
            turn; echo first >&2; echo '{"id":1,"moves":"RW","note":"going","values":[[0,4,null,1,0,0]]}'
            turn; echo second >&2; exit 3"#;
        let folder = tempfile::tempdir().unwrap();
        let mut race = watching(drawn("S..G#F", 0), &[bot(folder.path(), script)]);
        assert_eq!(finish(&mut race), [(Outcome::Error, 2)]);
        race.with_runners(|runners| {
            let mine = runners.named("mine").unwrap();
            let printed = [0, 1, 2].map(|tick| mine.printed_by(tick).unwrap());
            assert_eq!(
                printed,
                [
                    (0, "first\n".into()),
                    (0, "first\n".into()),
                    (2, "second\n".into())
                ]
            );
            let notes = [0, 1, 2].map(|tick| mine.thoughts.at(tick).unwrap().note());
            assert_eq!(notes, [Some("going"), Some("going"), None]);
            let values = mine.thoughts.at(1).unwrap().forecast().unwrap();
            assert_eq!(values.risks, [0, 255, 0, 64, 0, 0]);
        });
    }

    #[test]
    fn one_key_runs_the_edited_bot_on_the_same_trial() {
        let folder = tempfile::tempdir().unwrap();
        let mut race = watching(drawn("S..G#F", 0), &[bot(folder.path(), "exit 1")]);
        assert_eq!(finish(&mut race), [(Outcome::Error, 0)]);
        bot(folder.path(), WALK);
        race.tap(&[KeyCode::KeyB]);
        race.until(|race| race.endings() == [(Outcome::Escaped, 3)]);

        let path = folder.path().join("race.svg");
        race.get_mut::<Export>().request(path.clone(), 1).unwrap();
        race.until(|race| !race.get::<Export>().is_busy());
        let picture = std::fs::read_to_string(path).unwrap();
        assert!(picture.contains("Tick 1<") && picture.contains(">mine<"));
    }

    #[test]
    fn lab_runs_a_bot_and_saves_its_command() {
        let folder = tempfile::tempdir().unwrap();
        let give_up = r#"while read -r line; do case $line in *turn*) n=$((n+1)); echo "{\"id\":$n,\"moves\":\"\"}";; esac; done"#;
        let mut lab = watching(default_trial(), &[bot(folder.path(), give_up)]);
        let mine = lab.get::<Race>().offered.last().unwrap().clone();
        let mut form = lab.get_mut::<SweepForm>();
        form.strategies = vec![mine];
        form.mazes = 1;
        form.start().unwrap();
        lab.until(|lab| !lab.get::<SweepForm>().is_running());
        let out = folder.path().join("out");
        lab.get_mut::<SweepForm>().save(&out);
        lab.until(|lab| lab.get::<Notice>().text.is_some());
        let read = |name| std::fs::read_to_string(out.join(name)).unwrap();
        assert_eq!(read("trials.csv").matches(",mine,cut-off,").count(), 110);
        assert!(read("sweep.toml").contains("mine=sh ") && read("logs/mine.log").is_empty());
    }
}

#[test]
fn a_crowd_is_ranked_and_grouped() {
    use crate::{
        game::watch::ranking::{Ranking, groups},
        world::{Direction, Move},
    };

    /// Waits so many ticks and then walks right, or else gives up.
    struct Late(Option<u32>);

    impl Strategy for Late {
        fn decide(&mut self, seen: &Observation) -> Decision {
            match self.0 {
                None => Decision::GiveUp,
                Some(wait) if seen.tick < wait => Decision::Move(Move::Stay),
                Some(_) => Decision::Move(Move::Go(Direction::Right)),
            }
        }
    }

    let racers = [
        ("a", None),
        ("b", Some(9)),
        ("c", Some(2)),
        ("d", Some(0)),
        ("e", Some(2)),
    ];
    let racers = racers.map(|(name, wait)| Entrant::new(name, move || Late(wait)));
    let mut race = watching(drawn("S..G#F", 0), &racers);
    finish(&mut race);
    let ranking = Ranking::new(race.of_trial::<CurrentTrial>().maze());
    race.with_runners(|runners| {
        let ranked = ranking.at(&runners, 3).into_iter();
        let ranked: Vec<_> = ranked
            .map(|(rank, runner)| format!("{rank}{}", runner.name))
            .collect();
        assert_eq!(ranked, ["1d", "2c", "2e", "4b", "5a"]);
        let groups = groups(&runners, 3.0).into_iter();
        let groups: Vec<String> = groups
            .map(|group| group.iter().map(|runner| runner.name).collect())
            .collect();
        assert_eq!(groups, ["b", "ce", "d", "a"]);
    });
}
