//! Batches through the real binary: their files, resuming, shards and refusals.

use std::{fs, process::Stdio};

use firemaze::{sim::TrialCoder, world::Map};

use crate::support::{Folder, assert_code_replays, eventually, number, rows};

const SMALL: &str = "batch --dim 12 --mazes 7 --fires 3 --q 0.1:0.5:0.2 --strategies replan,EMBER,oracle --seed 18446744073709551615";
const LONG: &str = "batch --dim 30 --mazes 1500 --q 0.1,0.3 --strategies replan,plan-once";

#[test]
fn a_batch_writes_its_files_and_each_code_replays_its_row() {
    let folder = Folder::new();
    let (table, messages) = folder.outputs(&format!("{SMALL} --out out"), 0);
    assert!(
        table.contains("oracle (ceiling)") && table.contains("discarded"),
        "{table}"
    );
    assert_eq!(
        messages, "Results are in out\n",
        "there is no progress bar off a terminal"
    );
    assert!(
        folder
            .read("out/trials.csv")
            .starts_with("dim,p,q,maze,fire,strategy,outcome,steps,think_us,code")
    );
    assert!(
        folder
            .read("out/success.svg")
            .contains("dim 12, p = 0.3, 7 mazes × 3 fires")
    );
    assert!(["success", "cost"].iter().all(|name| {
        fs::read(folder.path(&format!("out/{name}.png")))
            .unwrap()
            .starts_with(b"\x89PNG")
    }));

    let trials = folder.trials("out");
    assert_eq!(trials.len(), 7 * 3 * 3 * 3);
    for row in &trials {
        assert_code_replays(row);
    }
    for point in rows(folder.path("out/summary.csv")) {
        let own = trials.iter().filter(|row| {
            row["strategy"] == point["strategy"] && number(row, "q") == number(&point, "q")
        });
        assert_eq!(
            own.filter(|row| row["outcome"] == "escaped").count() as f64,
            number(&point, "escaped")
        );
        assert!(
            number(&point, "ci_low") <= number(&point, "rate")
                && number(&point, "rate") <= number(&point, "ci_high")
        );
    }
}

#[test]
fn threads_and_stored_settings_change_nothing() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --threads 1 --out one"));
    folder.run("batch --config one/sweep.toml --threads 2 --out two");
    assert_eq!(folder.trials("one"), folder.trials("two"));
    folder.run("batch --config one/sweep.toml --mazes 2 --out fewer");
    assert_eq!(folder.trials("fewer"), folder.trials("one")[..2 * 27]);
}

#[test]
fn a_map_batch_keeps_its_map_and_large_maps_travel_beside_their_codes() {
    let folder = Folder::new();
    folder.write("large.txt", folder.run("maze --dim 90 --p 0.2 --seed 1"));
    folder.run("batch --map large.txt --fires 2 --q 0.2 --strategies replan --out first");
    fs::remove_file(folder.path("large.txt")).unwrap();
    folder.run("batch --config first/sweep.toml --out second");
    assert_eq!(folder.trials("first"), folder.trials("second"));

    let code = &folder.trials("first")[0]["code"];
    assert!(
        TrialCoder::decode(code, None)
            .unwrap_err()
            .to_string()
            .contains("--map")
    );
    assert!(
        TrialCoder::decode(code, "S.G".parse().ok())
            .unwrap_err()
            .to_string()
            .contains("another map")
    );
    assert!(TrialCoder::decode(code, Map::load(&folder.path("first/map.txt")).ok()).is_ok());
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_rows() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let expected = folder.trials("out");
    let text = folder.read("out/trials.csv");
    let header = text.find('\n').unwrap();
    for length in [
        0,
        9,
        header,
        header + 1,
        header + 30,
        text[..3000].rfind('\n').unwrap() + 1,
        3000,
        text.len() - 2,
        text.len() - 1,
        text.len(),
    ] {
        folder.write("out/trials.csv", &text[..length]);
        folder.run(&format!("{SMALL} --out out"));
        assert_eq!(folder.trials("out"), expected, "cut at {length}");
    }
}

#[test]
fn a_killed_run_locks_plots_and_resumes() {
    let folder = Folder::new();
    folder.run(&format!("{LONG} --out whole"));
    // This one could never finish, so it is certainly still running when the second starts.
    let endless = format!("{LONG} --out endless").replace("1500", "4000000000");
    let mut child = folder
        .command(&endless)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("rows", || {
        fs::metadata(folder.path("endless/trials.csv"))
            .ok()
            .filter(|file| file.len() > 20_000)
    });
    folder.refuses(&endless, 1, "another firemaze process");
    child.kill().and(child.wait()).unwrap();

    folder.run("plot endless");
    let counts: Vec<_> = rows(folder.path("endless/summary.csv"))
        .iter()
        .map(|row| number(row, "trials"))
        .collect();
    assert!(
        counts[0] - counts[3] <= 1.0 && folder.read("endless/success.svg").contains("Partial"),
        "{counts:?}"
    );

    let text = folder.read("endless/trials.csv");
    folder.write("cut/trials.csv", &text[..text.len().min(1_000_000)]);
    folder.write("cut/sweep.toml", folder.read("whole/sweep.toml"));
    folder.run(&format!("{LONG} --out cut"));
    assert_eq!(folder.trials("cut"), folder.trials("whole"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_work_so_far() {
    let folder = Folder::new();
    let child = folder
        .command("batch --dim 30 --mazes 4000000000 --out out")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("rows", || {
        fs::metadata(folder.path("out/trials.csv"))
            .ok()
            .filter(|file| file.len() > 20_000)
    });
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("same command resumes"),
        "{output:?}"
    );
    let counted: f64 = rows(folder.path("out/summary.csv"))
        .iter()
        .map(|row| number(row, "trials"))
        .sum();
    assert_eq!(counted, folder.trials("out").len() as f64);
}

#[test]
#[cfg(unix)]
fn a_run_under_nohup_survives_a_hangup() {
    let folder = Folder::new();
    let mut nohup = std::process::Command::new("nohup");
    // This one could never finish, so it is certainly running when the signal comes.
    let endless = LONG.replace("1500", "4000000000");
    nohup
        .args(crate::support::firemaze())
        .args(endless.split(' '))
        .arg("--out")
        .arg(folder.path("out"));
    let mut child = nohup
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let length = || fs::metadata(folder.path("out/trials.csv")).map_or(0, |file| file.len());
    eventually("rows", || (length() > 1000).then_some(()));
    let hang_up = std::process::Command::new("sh")
        .args(["-c", &format!("kill -HUP {}", child.id())])
        .status();
    assert!(hang_up.unwrap().success());
    let at_hangup = length();
    let survived = eventually("more rows, or an end", || match child.try_wait().unwrap() {
        Some(_) => Some(false),
        None => (length() > at_hangup + 3_000_000).then_some(true),
    });
    child.kill().and(child.wait()).unwrap();
    assert!(survived);
}

#[test]
fn other_results_are_never_overwritten() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let before = folder.read("out/trials.csv");
    folder.refuses(
        &format!("{SMALL} --p 0.2 --out out"),
        1,
        "`p` is 0.3 there and 0.2 here",
    );
    assert_eq!(folder.read("out/trials.csv"), before);

    folder.write("foreign/summary.csv", "mine");
    folder.refuses(&format!("{SMALL} --out foreign"), 1, "summary.csv exists");
    assert_eq!(folder.read("foreign/summary.csv"), "mine");
}

#[test]
fn shards_merge_into_the_rows_of_one_run() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out whole"));
    (0..4).for_each(|shard| _ = folder.run(&format!("{SMALL} --shard {shard}/4 --out s{shard}")));
    folder.run(&format!("{SMALL} --shard 3/4 --traps 0.1 --out odd"));
    folder.refuses(
        "merge s0 s2 --out out",
        1,
        "missing 2 of 4 shards: 1/4, 3/4",
    );
    folder.refuses("merge s0 s1 s1 s2 s3 --out out", 1, "shard 1/4 is repeated");
    folder.refuses(
        "merge s0 s1 s2 odd --out out",
        1,
        "odd does not match s0: `traps`",
    );

    let merged = folder.run("merge s3 s0 s2 s1 --out out");
    assert_eq!(folder.trials("out"), folder.trials("whole"));
    assert_eq!(
        merged.lines().take(9).collect::<Vec<_>>(),
        folder
            .run(&format!("{SMALL} --out whole"))
            .lines()
            .take(9)
            .collect::<Vec<_>>()
    );
    folder.write("s2/trials.csv", &folder.read("s2/trials.csv")[..900]);
    folder.refuses(
        "merge s0 s1 s2 s3 --out other",
        1,
        "shard 2/4 in s2 is unfinished",
    );
}

#[test]
fn more_shards_than_work_still_merge() {
    let folder = Folder::new();
    let sweep = "batch --dim 8 --mazes 1 --fires 2 --q 0.3";
    (0..3).for_each(|shard| _ = folder.run(&format!("{sweep} --shard {shard}/3 --out s{shard}")));
    folder.run("merge s0 s1 s2 --out out");
    assert_eq!(folder.trials("out").len(), 8);
}

#[test]
fn results_saved_by_a_spreadsheet_work_or_are_refused_by_name() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let text = folder.read("out/trials.csv");
    let summary = folder.read("out/summary.csv");
    let quoted: String = text
        .lines()
        .map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")))
        .collect();
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        quoted,
        text.trim_end().into(),
        format!("{text},,,,,,,,,,\n"),
    ] {
        folder.write("out/trials.csv", saved);
        folder.run("plot out");
        assert_eq!(folder.read("out/summary.csv"), summary);
    }

    let mut sorted: Vec<_> = text.lines().collect();
    sorted[1..].sort_unstable();
    for saved in [text.replace(',', ";"), sorted.join("\n")] {
        folder.write("out/trials.csv", &saved);
        folder.refuses("plot out", 1, "trials.csv is not as firemaze wrote it");
        folder.refuses(
            &format!("{SMALL} --out out"),
            1,
            "trials.csv is not as firemaze wrote it",
        );
        assert_eq!(folder.read("out/trials.csv"), saved);
    }
}

#[test]
fn a_stray_quote_never_hides_rows() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let text = folder.read("out/trials.csv");
    let field_starts = text.match_indices([',', '\n']).map(|(at, _)| at + 1);
    // Each field of the header and of one row, in a file with and without its last line end.
    for at in [0]
        .into_iter()
        .chain(field_starts.clone().take(10))
        .chain(field_starts.skip(500).take(11))
    {
        for whole in [&text, text.trim_end()] {
            let damaged = format!("{}\"{}", &whole[..at], &whole[at..]);
            folder.write("out/trials.csv", &damaged);
            folder.refuses("plot out", 1, "a quotation mark is not closed");
            assert_eq!(folder.read("out/trials.csv"), damaged);
        }
    }
    folder.refuses(
        &format!("{SMALL} --out out"),
        1,
        "a quotation mark is not closed",
    );
}
