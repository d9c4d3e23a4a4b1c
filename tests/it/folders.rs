//! Nobody's file is overwritten, and no temporary file stays for good.

use std::fs::File;

use crate::support::Folder;

const SWEEP: &str = "# My own.\ndim = 8\nmazes = 2\nq = 0.3\n";

#[test]
fn a_hand_written_sweep_does_not_vouch_for_the_files_beside_it() {
    for stamp in ["", "format = 1\n"] {
        for name in [
            "summary.csv",
            "paired.csv",
            "success.png",
            "cost.svg",
            "trials.csv",
            "versions.toml",
        ] {
            let folder = Folder::new();
            folder.write("a/sweep.toml", format!("{SWEEP}{stamp}"));
            folder.write(&format!("a/{name}"), "mine");
            folder.refuses("batch --config a/sweep.toml --out a", 1, name);
            assert_eq!(folder.read(&format!("a/{name}")), "mine");
        }
    }
}

#[test]
fn a_hand_written_sweep_runs_and_resumes_in_its_own_folder_and_is_never_touched() {
    let folder = Folder::new();
    folder.write("a/sweep.toml", SWEEP);
    folder.run("batch --config a/sweep.toml --out a");
    let whole = folder.trials("a");
    folder.interrupt("a");
    folder.run("batch --config a/sweep.toml --out a");
    assert_eq!(folder.trials("a"), whole);
    folder.run("batch --config a/sweep.toml --out a --fresh");
    folder.refuses(
        "batch --config a/sweep.toml --mazes 3 --out a --fresh",
        1,
        "`mazes` is 2 there and 3 here",
    );
    assert_eq!(folder.read("a/sweep.toml"), SWEEP);
}

#[test]
fn deleting_the_rows_starts_again_and_keeps_the_rest() {
    let folder = Folder::new();
    let batch = "batch --dim 8 --mazes 2 --q 0.3 --out out";
    folder.run(batch);
    let summary = folder.read("out/summary.csv");
    std::fs::remove_file(folder.path("out/trials.csv")).unwrap();
    folder.run(batch);
    assert_eq!(
        (
            folder.read("out/earlier/1/summary.csv"),
            folder.trials("out").len()
        ),
        (summary, 80)
    );
}

#[test]
fn studies_and_the_report_leave_unrelated_settings_files_alone() {
    for (command, name) in [
        ("study reach --mazes 5", "reach.toml"),
        ("report", "report.toml"),
        ("report", "largest.toml"),
    ] {
        for text in [
            "",
            "title = 'mine'",
            "format = 1\ntitle = 'mine'",
            "not TOML",
        ] {
            let folder = Folder::new();
            folder.write(&format!("out/{name}"), text);
            folder.refuses(&format!("{command} --out out"), 1, name);
            assert_eq!(folder.read(&format!("out/{name}")), text);
            assert_eq!(folder.list("out"), [".lock", name]);
        }
    }
}

#[test]
fn the_next_run_removes_what_a_killed_one_left_but_not_what_a_live_one_is_writing() {
    let folder = Folder::new();
    let [dead, live] = [".firemaze-partial-dead", ".firemaze-partial-live"];
    folder.write(&format!("out/{dead}"), "half a plot");
    folder.write(
        &format!("out/{dead}.d/trials.csv"),
        "a sweep from the window",
    );
    let writer = File::create(folder.path("out").join(live)).unwrap();
    writer.lock().unwrap();
    folder.run("study reach --dim 5 --mazes 5 --out out");
    assert_eq!(
        folder.list("out"),
        [
            live,
            ".lock",
            "reach.csv",
            "reach.png",
            "reach.svg",
            "reach.toml"
        ]
    );
}
