//! `firemaze tournament`, with shell scripts for bots.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::{Folder, Row, in_repository, number, rows};

/// The fire is walled off, so three steps right always escape.
pub const MAP: &str = "S..G#F";
pub const WALK: &str = "moves=RRR";
const PLAY: &str = "tournament bots --map map.txt --fires 40 --q 0.5 --bot-timeout 1 --threads 2";

/// Adds a bot that runs `turn` before each reply, and notes in `starts` each time that it is started.
pub fn enter(folder: &Folder, file: &str, turn: &str) {
    let name = format!("bots/{file}");
    let script = format!(
        r#"#!/bin/sh
        echo "${{0##*/}}" >> starts
        while read -r line; do case $line in
            *hello*) echo '{{"protocol": 1}}' ;;
            *trial*) seed=${{line#*\"seed\":}}; seed=${{seed%?}} ;;
            *turn*) id=${{line#*\"id\":}}; id=${{id%%,*}}; {turn}
                echo "{{\"id\": $id, \"moves\": \"$moves\"}}" ;;
        esac; done"#
    );
    folder.write(&name, script);
    fs::set_permissions(folder.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn class() -> Folder {
    let folder = Folder::new();
    folder.write("map.txt", MAP);
    enter(&folder, "walker.sh", WALK);
    enter(
        &folder,
        "gambler.sh",
        "moves=RRR; [ $((seed % 2)) = 0 ] || moves=",
    );
    enter(&folder, "crasher.sh", "echo oops >&2; exit 1");
    folder
}

pub fn read_leaderboard(folder: &Folder, out: &str) -> Vec<Row> {
    rows(folder.path(out).join("leaderboard.csv"))
}

pub fn find_entry<'a>(board: &'a [Row], name: &str) -> &'a Row {
    let row = board.iter().find(|row| row["strategy"] == name);
    row.unwrap_or_else(|| panic!("no {name} in {board:?}"))
}

/// The bots that have been started since the last call.
pub fn take_started(folder: &Folder) -> Vec<String> {
    let mut names: Vec<_> = folder.read("starts").lines().map(String::from).collect();
    folder.write("starts", "");
    names.sort();
    names.dedup();
    names
}

#[test]
fn bots_are_ranked_on_the_rows_of_an_ordinary_batch() {
    let folder = class();
    let table = folder.run(&format!("{PLAY} --seed 5 --out out"));
    let board = read_leaderboard(&folder, "out");
    let column = |name: &str| board.iter().map(|row| &*row[name]).collect::<Vec<_>>();
    assert_eq!(
        column("strategy"),
        ["replan", "ember", "walker", "oracle", "gambler", "crasher"]
    );
    assert_eq!(column("rank"), ["1", "1", "1", "1", "5", "6"]);
    assert_eq!(column("level_with"), ["1", "1", "1", "1", "", ""]);
    assert_eq!(column("faults"), ["0", "0", "0", "0", "0", "40"]);
    assert_eq!(column("status"), ["ok"; 6]);
    assert!(table.contains("5 gambler") && folder.read("out/logs/crasher.log").contains("oops"));

    folder.run("batch --config out/sweep.toml --out together");
    assert_eq!(folder.trials("out"), folder.trials("together"));
    let summary = rows(folder.path("together/summary.csv"));
    for name in ["rate", "ci_low", "ci_high"] {
        assert_eq!(
            number(find_entry(&board, "gambler"), name),
            number(find_entry(&summary, "gambler"), name)
        );
    }
    assert!(
        folder
            .run("losses out --strategy gambler")
            .contains("0 were hopeless")
    );
    folder.refuses(
        "batch --config out/sweep.toml --fresh --out out",
        1,
        "tournament.toml",
    );
    folder.refuses(&format!("{PLAY} --out together"), 1, "not from this run");
}

#[test]
fn broken_bots_are_put_out_and_can_be_corrected_without_replaying_the_others() {
    let folder = class();
    enter(&folder, "typo.sh", "if");
    // It plays well for long enough to be handed many trials at once.
    enter(
        &folder,
        "sleeper.sh",
        "moves=RRR; [ $id -lt 9 ] || { echo >> hangs; sleep 600; }",
    );
    folder.write("bots/script.js", "");
    folder.write("bots/.DS_Store", "");
    folder.run(&format!("{PLAY} --out out"));
    let first = read_leaderboard(&folder, "out");
    assert_eq!(first.len(), 9);
    for (name, reason) in [
        ("typo", "cannot start"),
        ("sleeper", "keeps hanging"),
        ("script", "--run"),
    ] {
        assert!(
            find_entry(&first, name)["status"].contains(reason),
            "{first:?}"
        );
        assert!(folder.read("out/index.html").contains(reason));
    }
    assert!(
        folder.read("hangs").lines().count() <= 6,
        "three on each thread"
    );

    take_started(&folder);
    enter(&folder, "typo.sh", WALK);
    enter(&folder, "crasher.sh", WALK);
    enter(&folder, "late.sh", WALK);
    folder.run("tournament bots --out out");
    assert_eq!(take_started(&folder), ["crasher.sh", "late.sh", "typo.sh"]);
    let second = read_leaderboard(&folder, "out");
    for name in ["typo", "crasher", "late"] {
        assert_eq!(find_entry(&second, name)["rate"], "1.0");
    }
    for (name, column) in [("gambler", "think_us_per_move"), ("sleeper", "status")] {
        assert_eq!(
            find_entry(&first, name)[column],
            find_entry(&second, name)[column]
        );
    }
    assert_eq!(folder.read("out/logs/crasher.log"), "");
    assert!(
        folder
            .read("out/entries/crasher/earlier/1/logs/crasher.log")
            .contains("oops")
    );
}

#[test]
fn a_seed_is_drawn_once_and_kept() {
    let folder = class();
    fs::remove_file(folder.path("bots/crasher.sh")).unwrap();
    let seed = |flags: &str| {
        folder.run(&format!("{PLAY} {flags}"));
        folder.trials(flags.rsplit(' ').next().unwrap())[0]["seed"].clone()
    };
    let first = seed("--out one");
    assert_ne!(first, seed("--out two"));
    assert_eq!(first, seed("--out one"));
    folder.refuses(&format!("{PLAY} --seed 1 --out one"), 1, "`seed`");

    folder.run("tournament bots --fires 50 --out one");
    folder.run(&format!(
        "tournament bots --map map.txt --fires 50 --q 0.5 --seed {first} --out whole"
    ));
    assert_eq!(folder.trials("one"), folder.trials("whole"));
    assert_ne!(first, seed("--fresh --out one"));
}

#[test]
fn shards_merge_into_the_same_tournament() {
    let folder = class();
    enter(&folder, "typo.sh", "if");
    // One of the shards has no trials.
    let play = "tournament bots --map map.txt --fires 2 --q 0.5,1";
    folder.refuses(&format!("{play} --shard 0/3 --out s0"), 2, "share a seed");
    folder.run(&format!("{play} --seed 5 --out whole"));
    for shard in 0..3 {
        folder.run(&format!("{play} --seed 5 --shard {shard}/3 --out s{shard}"));
    }
    folder.refuses("merge s0 s2 --out merged", 1, "missing 1 of 3");
    folder.run("merge s2 s0 s1 --out merged");
    assert_eq!(folder.trials("merged"), folder.trials("whole"));
    let ranks = |out| {
        read_leaderboard(&folder, out)
            .into_iter()
            .map(|row| ["rank", "strategy", "status"].map(|key| row[key].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(ranks("merged"), ranks("whole"));
    assert_eq!(
        folder
            .read("merged/logs/crasher.log")
            .matches("oops")
            .count(),
        4
    );
}

#[test]
fn odd_file_names_stay_text_and_stay_apart() {
    let folder = Folder::new();
    folder.write("map.txt", MAP);
    let names = [
        ("=1+1.sh", "_1+1"),
        ("@SUM(A1).sh", "_@SUM(A1)"),
        ("-x.sh", "_-x"),
        ("<img src=x>.sh", "<img src_x>"),
        ("a, \"b\" $(touch ran).sh", "a, \"b\" $(touch ran)"),
        ("two\nlines.sh", "two_lines"),
        ("12345.sh", "12345"),
        ("Ember.sh", "Ember.sh"),
        ("twin.bash", "twin"),
        ("twin.sh", "twin.sh"),
        ("nul.sh", "nul"),
        ("学生.sh", "学生"),
    ];
    for (file, _) in names {
        enter(&folder, file, WALK);
    }
    folder.run(&format!("{PLAY} --run 'sh {{}}' --out out"));
    let board = read_leaderboard(&folder, "out");
    for (_, name) in names {
        assert_eq!(find_entry(&board, name)["rate"], "1.0");
    }
    let page = folder.read("out/index.html");
    assert!(page.contains("&lt;img src_x&gt;") && !page.contains("<img") && !page.contains("href"));
    assert!(folder.read("out/success.svg").contains("7 others") && !folder.path("ran").exists());
    assert_eq!(folder.list("out/logs").len(), names.len());
    enter(&folder, "typo.sh", "if");
    folder.run("render --map map.txt --bots bots --out race.svg");
    assert!(folder.read("race.svg").contains("&lt;img src_x&gt;"));

    folder.refuses("tournament bots --run sh", 2, "{}");
    folder.refuses("tournament nowhere", 1, "cannot read the folder");
}

#[test]
#[ignore = "needs python3"]
fn a_bot_named_after_a_python_module_spoils_no_other() {
    let folder = Folder::new();
    let example = fs::read_to_string(in_repository("examples/bot.py")).unwrap();
    folder.write("bots/json.py", "raise SystemExit('no')");
    folder.write("bots/helpers/__init__.py", "");
    folder.write(
        "bots/good.py",
        format!("import helpers\nif __name__ != '__main__': exit()\n{example}"),
    );
    folder.run("tournament bots --dim 8 --mazes 5 --q 0 --out out");
    let board = read_leaderboard(&folder, "out");
    assert_eq!(
        find_entry(&board, "good")["rate"],
        find_entry(&board, "replan")["rate"]
    );
    assert!(find_entry(&board, "json")["status"].starts_with("cannot start"));
}
