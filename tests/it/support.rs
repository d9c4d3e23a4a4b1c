//! What the tests share.

use std::{
    collections::{HashMap, VecDeque},
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use firemaze::{
    sim::{Outcome, Simulation, Source, Trial, TrialCoder},
    world::{Cell, Direction, Maze, Probability, Recipe, Seed},
};
use proptest::test_runner::{Config, RngSeed};

pub type Row = HashMap<String, String>;

/// The same cases on every run. Set `PROPTEST_CASES` and `PROPTEST_RNG_SEED` to fuzz.
pub fn cases(count: u32) -> Config {
    let usual = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if std::env::var_os("PROPTEST_CASES").is_some() {
        usual
    } else {
        Config {
            cases: count,
            rng_seed: RngSeed::Fixed(1),
            ..usual
        }
    }
}

pub fn chance(value: f64) -> Probability {
    Probability::new(value).unwrap()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn generated(dim: u32, p: f64, q: f64, seed: u64) -> Trial {
    Trial::new(
        Source::Generated(Recipe::new(dim, chance(p))),
        chance(q),
        Seed(seed),
    )
}

pub fn drawn(map: &str, q: f64) -> Trial {
    Trial::new(
        Source::Map(Arc::new(map.parse().unwrap())),
        chance(q),
        Seed(0),
    )
}

pub fn simulation(names: &str) -> Simulation {
    Simulation::new(
        &names
            .split(',')
            .map(|name| name.parse().unwrap())
            .collect::<Vec<_>>(),
    )
}

pub fn endings(simulation: &mut Simulation, trial: &Trial) -> Vec<(Outcome, u32)> {
    simulation
        .run(trial)
        .unwrap()
        .into_iter()
        .map(|(finish, _)| (finish.outcome, finish.steps))
        .collect()
}

/// The code in a row of `trials.csv` opens a trial that ends as the row says.
#[track_caller]
pub fn assert_code_replays(row: &Row) {
    let (outcome, steps) = endings(
        &mut simulation(&row["strategy"]),
        &TrialCoder::decode(&row["code"], None).unwrap(),
    )[0];
    assert_eq!(
        [&outcome.to_string(), &steps.to_string()],
        [&row["outcome"], &row["steps"]]
    );
}

pub fn rows(path: impl AsRef<Path>) -> Vec<Row> {
    csv::Reader::from_path(path)
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Polls until `ready` gives something. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(
            started.elapsed() < Duration::from_secs(90),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The real binary, after the emulator that `FIREMAZE_TEST_RUNNER` names, if any.
pub fn firemaze() -> Vec<String> {
    std::env::var("FIREMAZE_TEST_RUNNER")
        .into_iter()
        .chain([env!("CARGO_BIN_EXE_firemaze").into()])
        .collect()
}

/// An empty folder in which to run the real binary.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Leaves a batch as a kill would: with only the first half of its rows.
    pub fn interrupt(&self, batch: &str) {
        let name = format!("{batch}/trials.csv");
        let text = self.read(&name);
        self.write(&name, &text[..text.len() / 2]);
    }

    /// The names in a folder, in order.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The rows of a batch, less the one column that is a measurement.
    pub fn trials(&self, batch: &str) -> Vec<Row> {
        let mut rows = rows(self.path(batch).join("trials.csv"));
        rows.iter_mut()
            .for_each(|row| _ = row.remove("think_us").unwrap());
        rows
    }

    pub fn command(&self, line: &str) -> Command {
        let program = firemaze();
        let mut command = Command::new(&program[0]);
        command
            .args(&program[1..])
            .args(shell_words::split(line).unwrap())
            .current_dir(self.0.path())
            .env("FIREMAZE_DATA_DIR", self.path("data"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    pub fn outputs(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.code() == Some(status) && !errors.contains("panicked"),
            "`{line}` ended with {}: {errors}",
            output.status
        );
        (out, errors)
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.outputs(line, 0).0
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, cause: &str) {
        let (_, errors) = self.outputs(line, status);
        assert!(
            errors.contains(cause),
            "`{line}` should mention {cause:?}, but said: {errors}"
        );
    }

    /// The answers of `solve`, less their times.
    #[track_caller]
    pub fn solve(&self, flags: &str) -> Vec<serde_json::Value> {
        let parse = |line| {
            let mut answer: serde_json::Value = serde_json::from_str(line).unwrap();
            assert!(
                answer
                    .as_object_mut()
                    .unwrap()
                    .remove("seconds")
                    .unwrap()
                    .is_number()
            );
            answer
        };
        self.run(&format!("solve --json {flags}"))
            .lines()
            .map(parse)
            .collect()
    }
}

/// The moves from each cell to `to` over cells that are `open`, by a plain breadth-first search.
pub fn distances(maze: &Maze, to: Cell, open: impl Fn(Cell) -> bool) -> Vec<Option<u32>> {
    let size = maze.size();
    let mut distances = vec![None; size.area()];
    let mut queue = VecDeque::from([(to, 0)]);
    while let Some((cell, moves)) = queue.pop_front() {
        if maze.floor().contains(cell) && open(cell) && distances[size.index(cell)].is_none() {
            distances[size.index(cell)] = Some(moves);
            queue.extend(Direction::ALL.map(|way| (cell.step(way), moves + 1)));
        }
    }
    distances
}

pub fn first_agent_sees(simulation: &Simulation) -> firemaze::strategy::Observation<'_> {
    let agent = simulation.agents().next().unwrap();
    simulation.observe_with_finish(agent).unwrap().0
}
