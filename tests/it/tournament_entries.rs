//! What counts as an entry of a tournament, and when one plays again.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::{
    support::Folder,
    tournament::{MAP, WALK, enter, find_entry, read_leaderboard, take_started},
};

const PLAY: &str = "tournament bots --map map.txt --fires 10 --q 0.5 --seed 1";

pub fn create_class() -> Folder {
    let directory = Folder::new();
    directory.write("map.txt", MAP);
    enter(&directory, "walker.sh", WALK);
    directory
}

fn get_rate(directory: &Folder, name: &str) -> String {
    find_entry(&read_leaderboard(directory, "out"), name)["rate"].clone()
}

fn list_bots(directory: &Folder) -> Vec<String> {
    let bots = read_leaderboard(directory, "out")
        .into_iter()
        .filter(|row| row["is_yardstick"] == "false");
    let mut names: Vec<_> = bots.map(|row| row["strategy"].clone()).collect();
    names.sort();
    names
}

fn set_mode(directory: &Folder, name: &str, mode: u32) {
    fs::set_permissions(directory.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_bot_plays_again_when_a_file_that_it_reads_changes() {
    for (turn, file) in [
        (
            "moves=$(cat ${0%/*}/$(echo weights).json)",
            "bots/weights.json",
        ),
        (
            "moves=$(cat ${0%/*}/$(echo lib)/deep/moves)",
            "bots/lib/deep/moves",
        ),
        ("moves=$(cat 'outside/moves')", "outside/moves"),
    ] {
        for flags in ["", "--fires 20"] {
            let directory = create_class();
            enter(&directory, "reader.sh", turn);
            directory.write(file, "W");
            directory.run(&format!("{PLAY} --out out"));
            assert_eq!(get_rate(&directory, "reader"), "0.0");
            directory.write(file, "RRR");
            let (_, messages) = directory.outputs(&format!("tournament bots {flags} --out out"), 0);
            assert_eq!(get_rate(&directory, "reader"), "1.0", "{file} {flags}");
            assert!(messages.contains("`reader` plays again"), "{messages}");
        }
    }
}

#[test]
fn a_bot_plays_again_when_a_file_that_it_names_arrives() {
    let directory = create_class();
    enter(&directory, "reader.sh", "moves=$(cat ${0%/*}/'moves.txt')");
    directory.run(&format!("{PLAY} --out out"));
    take_started(&directory);
    directory.write("bots/moves.txt", "RRR");
    directory.run("tournament bots --out out");
    assert_eq!(
        (get_rate(&directory, "reader"), take_started(&directory)),
        ("1.0".into(), vec!["reader.sh".into()])
    );
}

#[test]
fn correcting_the_data_that_one_bot_names_replays_no_other() {
    let directory = create_class();
    std::os::unix::fs::symlink("bots", directory.path("link")).unwrap();
    enter(
        &directory,
        "reader.sh",
        "moves=$(cat ${0%/*}/'weights.json')",
    );
    directory.write("bots/weights.json", "W");
    directory.run(&format!("{} --out out", PLAY.replace("bots", "link")));
    take_started(&directory);
    directory.write("bots/weights.json", "RRR");
    directory.run("tournament link --out out");
    assert_eq!(take_started(&directory), ["reader.sh"]);
}

#[test]
fn the_tournaments_own_settings_file_and_another_path_to_its_bots_change_nothing() {
    let directory = create_class();
    directory.run(&format!("{PLAY} --out out"));
    take_started(&directory);
    for line in [
        "tournament bots --config out/sweep.toml --out out",
        "tournament out/../bots --out out",
    ] {
        directory.run(line);
        assert_eq!(
            (list_bots(&directory), take_started(&directory)),
            (vec!["walker".into()], vec![])
        );
    }
}

#[test]
fn shards_do_not_merge_after_a_data_file_has_changed() {
    let directory = create_class();
    for (shard, weights) in ["1", "2"].into_iter().enumerate() {
        directory.write("bots/weights.json", weights);
        directory.run(&format!("{PLAY} --shard {shard}/2 --out s{shard}"));
    }
    directory.refuses("merge s0 s1 --out out", 1, "the file weights.json differs");
    assert!(!directory.path("out").exists());
}

#[test]
fn a_subdirectory_is_one_entry_whose_data_is_its_own() {
    let directory = create_class();
    enter(&directory, "ann.lee/bot", "moves=$(cat moves)");
    enter(&directory, "ann.lee/helper.sh", WALK);
    enter(&directory, "shared/helper.sh", WALK);
    directory.write("bots/ann.lee/moves", "W");
    directory.run(&format!("{PLAY} --out out"));
    assert_eq!(
        (list_bots(&directory), get_rate(&directory, "ann.lee")),
        (vec!["ann.lee".into(), "walker".into()], "0.0".into())
    );

    take_started(&directory);
    directory.write("bots/ann.lee/moves", "RRR");
    directory.write("bots/README.md", "Late rules");
    directory.run("tournament bots --out out");
    assert_eq!(
        (get_rate(&directory, "ann.lee"), take_started(&directory)),
        ("1.0".into(), vec![])
    );
    directory.run("batch --config out/sweep.toml --out together");
    assert_eq!(directory.trials("out"), directory.trials("together"));
}

#[test]
fn documents_and_data_are_not_entries() {
    for flags in ["", "--run 'sh {}'"] {
        let directory = create_class();
        for name in ["bots/README.md", "bots/weights.json", "bots/LICENSE"] {
            directory.write(name, "text");
            set_mode(&directory, name, 0o755);
        }
        directory.run(&format!("{PLAY} {flags} --out out"));
        assert_eq!(list_bots(&directory), ["walker"]);
    }
}

#[test]
fn a_later_run_keeps_and_prints_the_run_template_and_other_bots() {
    let directory = create_class();
    enter(&directory, "../teacher.sh", WALK);
    set_mode(&directory, "bots/walker.sh", 0o644);
    directory.run(&format!(
        "{PLAY} --run 'sh {{}}' --bot 'walker=sh teacher.sh' --out out"
    ));
    take_started(&directory);
    enter(&directory, "late.sh", WALK);
    set_mode(&directory, "bots/late.sh", 0o644);
    let (_, messages) = directory.outputs("tournament bots --strategies buffer --out out", 0);
    assert_eq!(take_started(&directory), ["late.sh"]);
    assert_eq!(
        ["late", "walker", "walker.sh"].map(|name| get_rate(&directory, name)),
        ["1.0"; 3]
    );
    assert!(
        messages.contains("--run \"sh {}\"") && messages.contains("--bot \"walker=sh "),
        "{messages}"
    );
}

#[test]
fn a_tournament_that_ranks_no_bot_fails() {
    let directory = create_class();
    set_mode(&directory, "bots/walker.sh", 0o644);
    directory.refuses(&format!("{PLAY} --out out"), 1, "no bot is ranked");
}

#[test]
fn a_banner_before_the_greeting_is_logged() {
    let directory = create_class();
    let banner = "#!/bin/sh\necho somelib 1.0; echo '{\"level\": 1}'; printf loading...";
    directory.write(
        "bots/walker.sh",
        directory
            .read("bots/walker.sh")
            .replace("#!/bin/sh", banner),
    );
    directory.run(&format!("{PLAY} --out out"));
    assert_eq!(get_rate(&directory, "walker"), "1.0");
    assert!(
        directory
            .read("out/logs/walker.log")
            .contains("somelib 1.0\n{\"level\": 1}")
    );
}

#[test]
fn an_extension_that_cannot_finish_leaves_the_original_command_working() {
    let directory = create_class();
    let original = "tournament bots --dim 30 --mazes 20 --fires 1 --q 0.3 --out out";
    directory.run(original);
    let expected = directory.trials("out");
    directory.refuses(&format!("{original} --p 0.3,0.52"), 1, "too rare");
    take_started(&directory);
    directory.run(original);
    assert_eq!(
        (directory.trials("out"), take_started(&directory)),
        (expected, vec![])
    );
}

#[test]
// APFS refuses a name with a noncharacter.
#[cfg(target_os = "linux")]
fn a_name_that_xml_forbids_is_published_and_drawn() {
    let directory = create_class();
    enter(&directory, "a\u{ffff}b.sh", WALK);
    directory.run(&format!("{PLAY} --out out"));
    assert_eq!(get_rate(&directory, "a\u{ffff}b"), "1.0");
    directory.run("render --map map.txt --bots bots --out race.png");
}

#[test]
fn a_table_starts_with_a_byte_order_mark_exactly_when_a_name_is_not_ascii() {
    let directory = create_class();
    let have_marks = || {
        directory.run(&format!("{PLAY} --out out"));
        ["leaderboard", "summary", "paired", "trials"].map(|name| {
            directory
                .read(&format!("out/{name}.csv"))
                .starts_with('\u{feff}')
        })
    };
    assert_eq!(have_marks(), [false; 4]);
    enter(&directory, "Søren.sh", WALK);
    assert_eq!(have_marks(), [true; 4]);

    let batch = "batch --config out/sweep.toml --out together";
    directory.run(batch);
    directory.interrupt("together");
    directory.run(batch);
    assert_eq!(directory.trials("out"), directory.trials("together"));
}

#[test]
fn level_with_lists_each_rank_once() {
    let directory = create_class();
    // The last four tie, and the paired trials tell `leader` from `inside` and `twin` alone.
    for (name, wins) in [
        ("leader", "$id -le 40"),
        ("inside", "$id -le 28"),
        ("outside", "$id -gt 72"),
        ("twin", "$id -le 28"),
        ("whole", "$id -gt 72"),
    ] {
        enter(
            &directory,
            &format!("{name}.sh"),
            &format!("moves=; [ {wins} ] && moves=RRR"),
        );
    }
    directory.run("tournament bots --map map.txt --fires 100 --q 0.5 --threads 1 --out out");
    let leaderboard = read_leaderboard(&directory, "out");
    assert_eq!(
        find_entry(&leaderboard, "inside")["rank"],
        find_entry(&leaderboard, "outside")["rank"]
    );
    assert_eq!(find_entry(&leaderboard, "leader")["level_with"], "5 to 6");
}

#[test]
#[ignore = "needs python3"]
fn a_module_that_a_bot_reaches_through_sys_path_is_part_of_it() {
    let example = fs::read_to_string(crate::support::in_repository("examples/bot.py")).unwrap();
    for (search_path, file) in [
        ("here / 'lib'", "bots/lib/plan.py"),
        ("here.parent / 'lib'", "lib/plan.py"),
        ("here.parent", "plan.py"),
        ("here / '..' / 'lib' / 'deep'", "lib/deep/plan.py"),
        ("here", "bots/plan.py"),
    ] {
        let directory = create_class();
        let prelude = format!(
            "import sys, pathlib\nhere = pathlib.Path(__file__).parent\nsys.path.append(str({search_path}))\nimport plan\n"
        );
        directory.write(
            "bots/mine.py",
            prelude + &example.replace("\"moves\": moves", "\"moves\": plan.MOVES"),
        );
        directory.write(file, "MOVES = ''");
        directory.run(&format!("{PLAY} --out out"));
        assert_eq!(get_rate(&directory, "mine"), "0.0");
        directory.run("tournament bots --out out");
        assert!(
            !directory.path("out/entries/mine/earlier").exists(),
            "{file}"
        );
        directory.write(file, "MOVES = 'RRR'");
        directory.run("tournament bots --out out");
        assert_eq!(get_rate(&directory, "mine"), "1.0", "{file}");
    }
}
