//! Results and codes that commit a852f22 wrote keep opening. Never regenerate `tests/stored/format-2`.

use std::fs;

use firemaze::{puzzle::Puzzle, sim::Simulation};
use itertools::Itertools;
use walkdir::WalkDir;

use crate::support::{Folder, Row, assert_code_replays, in_repository, rows};

const STORED: &str = "tests/stored/format-2";

/// A directory with a copy of every fixture, and of the bot that the batches name.
fn copy_fixtures() -> Folder {
    let (directory, root) = (Folder::new(), in_repository(STORED));
    let entries = WalkDir::new(&root).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        // The tournament's bots were in this directory.
        let text = fs::read_to_string(file.path()).unwrap();
        let class = directory
            .path("class")
            .display()
            .to_string()
            .replace('\\', "/");
        directory.write(
            file.path().strip_prefix(&root).unwrap().to_str().unwrap(),
            text.replace("/tmp/class", &class),
        );
    }
    directory.write("walker.sh", directory.read("class/walker.sh"));
    directory
}

/// The rows of `batch`, in the columns that format 2 had.
fn read_stored_columns(directory: &Folder, batch: &str) -> Vec<Row> {
    let mut trials = directory.trials(batch);
    trials.iter_mut().for_each(|row| _ = row.remove("moves"));
    trials
}

#[test]
fn each_directory_plots_the_summary_that_it_had() {
    let directory = copy_fixtures();
    for batch in ["grid", "ship", "map", "shard-0", "tournament"] {
        let read_tables =
            || ["summary", "paired"].map(|name| directory.read(&format!("{batch}/{name}.csv")));
        let expected = read_tables();
        directory.run(&format!("plot {batch}"));
        assert_eq!(read_tables(), expected, "{batch}");
    }
}

#[test]
fn a_batch_resumes_and_extends_with_its_stored_rows() {
    for batch in ["grid", "ship"] {
        let directory = copy_fixtures();
        let expected = directory.trials(batch);
        let command = format!("batch --config {batch}/sweep.toml");
        directory.interrupt(batch);
        directory.run(&format!("{command} --out {batch}"));
        assert_eq!(read_stored_columns(&directory, batch), expected);
        directory.run(&format!("{command} --fires 3 --out {batch}"));
        directory.run(&format!("{command} --fires 3 --out fresh"));
        assert_eq!(directory.trials(batch), directory.trials("fresh"));
        assert!(!directory.path(batch).join("earlier").exists());
    }
}

#[test]
fn shards_merge_unless_they_recorded_a_difference() {
    let directory = copy_fixtures();
    directory.run("merge shard-0 shard-1 --out merged");
    assert_eq!(
        read_stored_columns(&directory, "merged"),
        directory.trials("map")
    );
    directory.write(
        "shard-1/versions.toml",
        directory
            .read("shard-1/versions.toml")
            .replace("burned", "escaped"),
    );
    directory.refuses(
        "merge shard-0 shard-1 --out other",
        1,
        "the same trials end differently",
    );
}

#[test]
fn trial_codes_open_the_same_trials() {
    let directory = copy_fixtures();
    let trials = ["grid", "ship", "map"]
        .into_iter()
        .flat_map(|batch| directory.trials(batch));
    trials
        .filter(|row| row["strategy"] != "walker")
        .for_each(|row| assert_code_replays(&row));
}

#[test]
fn codes_with_people_open_with_their_people_fog_and_par() {
    for row in rows(in_repository(STORED).join("puzzles.csv")) {
        let puzzle = Puzzle::from_code(&row["code"], None).unwrap();
        let par = puzzle
            .par(&Simulation::new(&[]).prepare(&puzzle.trial).unwrap())
            .unwrap();
        let found = [
            puzzle.fog.to_string(),
            puzzle.people.iter().join(" "),
            par.saved.to_string(),
            (par.trail.len() - 1).to_string(),
        ];
        assert_eq!(
            found,
            ["fog", "people", "par_saved", "par_steps"].map(|column| row[column].clone())
        );
    }
}

#[cfg(unix)]
mod bots {
    use super::*;
    use crate::tournament::{WALK, enter, find_entry, read_leaderboard};

    #[test]
    fn losses_replays_a_bot_only_by_the_users_own_command() {
        let directory = copy_fixtures();
        directory.write(
            "walker.sh",
            format!("echo > started\n{}", directory.read("walker.sh")),
        );
        let losses = "losses map --strategy walker --json";
        let (output, messages) = directory.outputs(losses, 0);
        assert!(
            output.contains(r#""avoidable":true,"last_chance":null"#)
                && messages.contains("--bot \"walker=COMMAND\"")
        );
        assert!(!directory.path("started").exists());

        let replayed = directory.run(&format!("{losses} --bot 'walker=sh walker.sh'"));
        directory.run("batch --config map/sweep.toml --out new");
        assert_eq!(
            replayed,
            directory.run("losses new --strategy walker --json")
        );
        directory.refuses(
            &format!("{losses} --bot 'walker=sh absent.sh'"),
            0,
            "cannot start",
        );
        directory.refuses(
            &format!("{losses} --bot 'other=sh walker.sh'"),
            2,
            "--bot names `other`",
        );
    }

    #[test]
    fn the_stored_rows_of_a_bot_are_never_joined_with_new_ones() {
        let directory = copy_fixtures();
        let expected = directory.trials("map");
        directory.interrupt("map");
        directory.refuses(
            "batch --config map/sweep.toml --out map",
            0,
            "`walker` plays again",
        );
        assert_eq!(read_stored_columns(&directory, "map"), expected);

        directory.run("batch --config shard-1/sweep.toml --out new");
        directory.refuses(
            "merge shard-0 new --out merged",
            1,
            "`walker` may have changed",
        );
    }

    #[test]
    fn a_tournament_takes_a_late_bot_with_the_template_that_it_ran_under() {
        let directory = copy_fixtures();
        let expected = directory.trials("tournament");
        enter(&directory, "late.sh", WALK);
        directory.write("class/late.sh", directory.read("bots/late.sh"));
        directory.run("tournament class --out tournament");
        let mut trials = read_stored_columns(&directory, "tournament");
        trials.retain(|row| row["strategy"] != "late");
        assert_eq!(trials, expected);
        assert_eq!(
            find_entry(&read_leaderboard(&directory, "tournament"), "late")["status"],
            "ok"
        );
    }
}
