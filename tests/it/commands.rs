//! The real binary: what it prints, and how it refuses.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, number, rows};

#[test]
fn a_printed_maze_solves_as_its_seed_does() {
    let folder = Folder::new();
    let maze = "--dim 70 --p 0.2 --traps 0.02 --seed 18446744073709551615";
    folder.write(
        "plan d'été/my maze.txt",
        folder.run(&format!("maze {maze}")),
    );
    let answers = folder.solve("--map \"plan d'été/my maze.txt\"");
    assert_eq!(answers, folder.solve(maze));
    assert_eq!(
        answers
            .iter()
            .map(|answer| answer["algorithm"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["dfs", "bfs", "astar", "astar-manhattan", "greedy"]
    );
}

#[test]
fn solve_prints_paths_and_treats_unreachable_as_an_answer() {
    let folder = Folder::new();
    // UTF-16, as PowerShell's `>` writes it.
    folder.write(
        "map.txt",
        "\u{feff}S.#.\r\n^.FG"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let there = json!({"algorithm": "bfs", "reachable": true, "length": 2, "explored": 3, "peak_fringe": 1, "from": [0, 0], "to": [1, 1], "path": [[0, 0], [1, 0], [1, 1]]});
    assert_eq!(
        folder.solve("--map map.txt --algorithms BFS --to 1,1 --path"),
        [there]
    );
    for answer in folder.solve("--map map.txt") {
        assert_eq!(
            (&answer["reachable"], &answer["length"], &answer["explored"]),
            (&json!(false), &json!(null), &json!(3))
        );
    }
    folder.write(
        "map.scen",
        "version 1\n0 x 4 2 2 0 0 0 0\n0 x 4 2 1 1 0 0 0\n",
    );
    let lengths: Vec<_> = folder
        .solve("--map map.txt --scen map.scen --algorithms astar")
        .iter()
        .map(|answer| answer["length"].as_u64())
        .collect();
    assert_eq!(lengths, [None, Some(2)]);
}

#[test]
fn exact_prints_the_best_chance_for_each_q() {
    let folder = Folder::new();
    // The agent needs two moves, so it escapes unless the goal ignites in the first tick.
    folder.write("map.txt", "S.GF");
    assert_eq!(
        folder.run("exact --map map.txt --q 0,0.25,1"),
        "q,probability\n0,1.000000\n0.25,0.750000\n1,0.000000\n"
    );
    folder.write("large.txt", folder.run("maze --dim 6 --p 0"));
    folder.refuses(
        "exact --map large.txt",
        1,
        "at most 30 open cells, and this maze has 36",
    );
}

#[test]
fn bad_usage_is_explained_with_status_2() {
    let folder = Folder::new();
    for (line, cause) in [
        ("batch --p 1.5", "from 0 to 1"),
        ("batch --q -0.1", "from 0 to 1"),
        ("maze --p NaN", "from 0 to 1"),
        ("batch --q 0:1:0", "step is 0"),
        ("batch --q 0:1:1e-300", "at most 10001"),
        ("batch --mazes 0", "from 1 to"),
        ("batch --dim 1", "from 2 to 4096"),
        ("batch --dim 5000", "from 2 to 4096"),
        ("batch --shard 2/2", "from 0 to N-1"),
        ("batch --strategies replan,embre", "did you mean `ember`?"),
        ("batch --strategies flare:soon", "not a budget"),
        ("batch --bot =cmd", "start with a letter"),
        ("batch --bot '@SUM(A1)=cmd'", "start with a letter"),
        ("batch --bot Replan=cmd", "built-in"),
        ("solve --algorithms a-star", "did you mean `astar`?"),
        ("solve --dim 10 --to 10,0", "outside the 10×10 maze"),
        ("watch --code FM1-01J1W0000000003WBN", "mistyped"),
        ("play --code FM2-01J1W0000000003WBM", "mistyped"),
        ("play --code FM3-01J1W0000000003WBM", "newer firemaze"),
    ] {
        folder.refuses(line, 2, cause);
    }
}

#[test]
fn impossible_work_is_explained_with_status_1_and_leaves_nothing() {
    let folder = Folder::new();
    for (name, text) in [
        ("walled.txt", "S#G"),
        ("cramped.txt", "SG"),
        ("ragged.txt", "S..\n.G"),
        ("typo.toml", "mazez = 5"),
        ("nan.toml", "p = nan"),
        ("file", ""),
    ] {
        folder.write(name, text);
    }
    for (line, cause) in [
        ("batch --p 0.7 --out out", "too rare at p = 0.7"),
        ("batch --map walled.txt --out out", "no route"),
        ("batch --map cramped.txt --out out", "nowhere for a fire"),
        ("batch --map ragged.txt --out out", "line 2, column 2"),
        ("batch --map absent.txt --out out", "cannot read absent.txt"),
        (
            "batch --config typo.toml --out out",
            "unknown field `mazez`",
        ),
        ("batch --config file --out out", "file is empty"),
        ("batch --config nan.toml --out out", "not a probability"),
        (
            "batch --strategies exact --out out",
            "at most 30 open cells",
        ),
        (
            "batch --strategies exact --dim 6 --out out",
            "at most 30 open cells",
        ),
        ("batch --out file/out", "cannot write to the folder"),
        ("plot .", "holds no results"),
    ] {
        folder.refuses(line, 1, cause);
        assert!(!folder.path("out").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_points_to_the_headless_commands() {
    for line in ["", "play --dim 9", "watch"] {
        Folder::new().refuses(line, 1, "`firemaze batch`");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for line in [
        "maze --dim 2000",
        "solve --dim 5000 --p 0 --algorithms dfs --path --json",
        "completions bash",
    ] {
        let mut child = folder
            .command(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn every_command_shows_an_example_of_itself() {
    let folder = Folder::new();
    let commands = "play,watch,maze,solve,batch,merge,plot,exact,study,study reach,study explored,study largest,report,completions";
    for command in commands.split(',') {
        assert!(
            folder
                .run(&format!("{command} --help"))
                .contains(&format!("Example:\n  firemaze {command} ")),
            "{command}"
        );
    }
}

#[test]
fn studies_share_a_folder_and_can_be_redrawn() {
    let folder = Folder::new();
    folder.run("study reach --dim 20 --p 0,1 --mazes 30 --out out");
    folder.run("study explored --dim 20 --p 0.2,0.9 --mazes 30 --out out");
    folder.run("study largest --seconds 0.05 --algorithms bfs --out out");
    assert_eq!(
        folder.read("out/reach.csv"),
        "dim,p,mazes,rate,ci_low,ci_high\n20,0.0,30,1.0,0.886487,1.0\n20,1.0,30,0.0,0.0,0.113513\n"
    );
    let explored = rows(folder.path("out/explored.csv"));
    assert!(number(&explored[0], "difference") > 0.0 && number(&explored[1], "difference") == 0.0);
    assert!(
        number(&explored[1], "ci_high") > 0.0,
        "a sample with no path does not show that there is none"
    );
    let largest = &rows(folder.path("out/largest.csv"))[0];
    assert_eq!(
        [&largest["limited_by"], &largest["whole_limited_by"]],
        ["time"; 2]
    );
    assert!(number(largest, "whole_peak_bytes") >= number(largest, "whole_dim").powi(2) / 8.0);

    let figure = folder.read("out/reach.svg");
    folder.write("out/reach.svg", "");
    folder.run("plot out");
    assert_eq!(folder.read("out/reach.svg"), figure);
    folder.refuses(
        "study reach --dim 21 --p 0,1 --mazes 30 --out out",
        1,
        "`dim` is 20 there and 21 here",
    );
}

#[test]
#[ignore = "takes most of a minute, and needs Python"]
fn the_report_is_whole_and_self_contained() {
    let folder = Folder::new();
    // It is killed once its first measurements are in, and must not take them again.
    let mut child = folder.command("report --out out").spawn().unwrap();
    let first = format!(
        "out/measurements/searches-{}.json",
        env!("CARGO_PKG_VERSION")
    );
    crate::support::eventually("measurements", || {
        folder.path(&first).exists().then_some(())
    });
    child.kill().and(child.wait()).unwrap();
    let trials = folder.read("out/measurements/main/trials.csv");
    folder.run("report --out out");
    assert_eq!(folder.read("out/measurements/main/trials.csv"), trials);

    let quitter = r#"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"id": message["id"], "moves": ""}), flush=True)
"#;
    folder.write("bot.py", quitter);
    folder.run("report --author '<Ada> & Co' --bot 'mine=python3 bot.py' --out out");
    assert_eq!(folder.read("out/measurements/main/logs/mine.log"), "");
    let page = folder.read("out/index.html");
    for phrase in [
        "&lt;Ada&gt; &amp; Co",
        "Depth-first search follows",
        "Find the deadlines",
        "Choose the move",
        "double the futures",
        "Strategy 1 (plan-once)",
        "were hopeless",
        "mine minus Strategy 2",
    ] {
        assert!(page.contains(phrase), "{phrase}");
    }
    for heading in (1..=8)
        .map(|number| format!("<h2>Problem {number}"))
        .chain(["<h2>MiFo".into()])
    {
        assert!(page.contains(&heading), "{heading}");
    }
    assert!(
        ["NaN", "inf ", "src=", "href=\"http", "<script"]
            .iter()
            .all(|bad| !page.contains(bad))
    );
    assert!(
        page.contains("all 197 cells that A* saves are ties")
            && page.contains("Drawing the whole maze first")
    );
    let figures: Vec<_> = page
        .split("Files: <code>")
        .skip(1)
        .map(|rest| rest.split_once('.').unwrap().0)
        .collect();
    assert_eq!((figures.len(), page.matches("<svg").count()), (14, 14));
    for file in figures
        .iter()
        .flat_map(|name| ["svg", "png", "csv"].map(|extension| format!("out/{name}.{extension}")))
    {
        assert!(folder.path(&file).exists(), "{file}");
    }
}
