//! Data from released versions keeps opening. Never regenerate `tests/stored`; add a folder for each new format.

use std::fs;

use crate::support::{Folder, Row, assert_code_replays, in_repository, rows};

fn copy(batch: &str) -> Folder {
    let folder = Folder::new();
    for file in fs::read_dir(in_repository("tests/stored/format-1").join(batch))
        .unwrap()
        .map(Result::unwrap)
    {
        folder.write(
            &format!("out/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    folder
}

/// The rows of a batch, in the columns that format 1 had.
fn old_columns(folder: &Folder, batch: &str) -> Vec<Row> {
    let old = "dim,p,q,maze,fire,strategy,outcome,steps,code,discarded";
    let mut rows = folder.trials(batch);
    for row in &mut rows {
        row.retain(|column, _| old.split(',').any(|name| name == column));
    }
    rows
}

#[test]
fn an_old_folder_grows_and_its_shards_merge() {
    let folder = copy("generated");
    let stored = folder.trials("out");
    folder.run("batch --config out/sweep.toml --out out");
    assert_eq!(folder.trials("out"), stored, "nothing was to be added");

    // In format 1 a shard is a run of the rows.
    let text = folder.read("out/trials.csv");
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (index, part) in lines[1..].chunks(stored.len() / 2).enumerate() {
        folder.write(
            &format!("s{index}/trials.csv"),
            [&lines[..1], part].concat().concat(),
        );
        let settings = format!("{}shard = \"{index}/2\"\n", folder.read("out/sweep.toml"));
        folder.write(&format!("s{index}/sweep.toml"), settings);
    }
    folder.run("merge s0 s1 --out merged");
    assert_eq!(old_columns(&folder, "merged"), stored);
    folder.refuses(
        "batch --config s0/sweep.toml --mazes 9 --out s0",
        1,
        "`mazes`",
    );

    let more = "batch --config merged/sweep.toml --traps 0,0.05 --mazes 4";
    folder.run(&format!("{more} --out out"));
    folder.run(&format!("{more} --out fresh"));
    assert_eq!(folder.trials("out"), folder.trials("fresh"));
    let grown = old_columns(&folder, "out");
    assert!(stored.iter().all(|row| grown.contains(row)));
}

#[test]
fn a_shard_from_before_a_strategy_changed_does_not_merge_with_one_from_after() {
    let folder = copy("generated");
    let text = folder.read("out/trials.csv");
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    folder.write("old/trials.csv", lines[..=lines.len() / 2].concat());
    let settings = format!("{}shard = \"0/2\"\n", folder.read("out/sweep.toml"));
    folder.write("old/sweep.toml", settings);
    folder.run("batch --config out/sweep.toml --shard 1/2 --out new");
    folder.refuses("merge old new --out merged", 1, "versions 1 and 2");
}

#[test]
fn results_folders_plot_and_resume() {
    for batch in ["generated", "drawn"] {
        let folder = copy(batch);
        let stored = folder.trials("out");
        let summary = rows(folder.path("out/summary.csv"));
        folder.run("plot out");
        let redrawn = rows(folder.path("out/summary.csv"));
        assert_eq!(redrawn.len(), summary.len());
        for (now, then) in redrawn.iter().zip(&summary) {
            assert!(
                ["q", "strategy", "trials", "escaped"]
                    .iter()
                    .all(|&column| now[column] == then[column])
            );
        }
        folder.interrupt("out");
        folder.run("batch --config out/sweep.toml --out out");
        assert_eq!(old_columns(&folder, "out"), stored);
        folder.run("batch --config out/sweep.toml --out again");
        assert_eq!(old_columns(&folder, "again"), stored);
    }
}

#[test]
fn an_old_folder_keeps_its_fires_when_nothing_but_its_rows_names_the_format() {
    let folder = copy("generated");
    let stored = folder.trials("out");
    folder.write(
        "out/sweep.toml",
        folder
            .read("out/sweep.toml")
            .replace("format = 1", "# Written by hand."),
    );
    folder.interrupt("out");
    folder.run("batch --config out/sweep.toml --out out");
    assert_eq!(old_columns(&folder, "out"), stored);

    folder.run("batch --config out/sweep.toml --out out --fresh");
    assert!(
        folder
            .trials("out")
            .iter()
            .all(|row| row["code"].starts_with("FM2-"))
    );
    assert_eq!(old_columns(&folder, "out/earlier/2"), stored);
}

#[test]
fn the_flags_of_an_old_run_find_its_folder_and_finish_it() {
    let flags = "batch --dim 9 --traps 0.05 --mazes 3 --fires 2 --q 0.15,0.333 --strategies plan-once,replan,oracle \
                 --seed 18446744073709551615";
    let folder = copy("generated");
    let default = "results/batch-2f161aa3";
    let stored = folder.trials("out");
    fs::create_dir(folder.path("results")).unwrap();
    fs::rename(folder.path("out"), folder.path(default)).unwrap();
    folder.interrupt(default);
    folder.run(flags);
    assert_eq!(old_columns(&folder, default), stored);
}

#[test]
fn an_old_study_is_redrawn_and_kept_when_it_is_run_again() {
    let folder = copy("largest");
    let stored = folder.read("out/largest.csv");
    folder.run("plot out");
    assert!(
        folder
            .read("out/largest.svg")
            .contains("bfs, walls as reached")
    );
    folder.run("study largest --seconds 0.05 --algorithms bfs --out out");
    assert_eq!(folder.read("out/earlier/1/largest.csv"), stored);
}

#[test]
fn trial_codes_open_the_same_trials() {
    for row in ["generated", "drawn"]
        .into_iter()
        .flat_map(|batch| copy(batch).trials("out"))
    {
        assert_code_replays(&row);
    }
}

#[test]
fn results_from_a_newer_version_are_refused_and_left_alone() {
    let folder = copy("generated");
    let newer = folder
        .read("out/sweep.toml")
        .replace("format = 1", "format = 3\nwind = 3");
    folder.write("out/sweep.toml", &newer);
    let before = folder.read("out/trials.csv");
    for line in [
        "plot out",
        "batch --dim 9 --out out",
        "batch --config out/sweep.toml --out other",
        "merge out --out other",
    ] {
        folder.refuses(line, 1, "from a newer firemaze");
    }
    assert_eq!(
        (folder.read("out/sweep.toml"), folder.read("out/trials.csv")),
        (newer, before)
    );
}
