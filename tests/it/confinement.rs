//! What a tournament's bots can reach on Linux.

use std::fs;

use crate::{
    support::Folder,
    tournament::{WALK, enter, find_entry, read_leaderboard},
    tournament_entries::create_class,
};

const SEED: &str = "8675309112358";
const PLAY: &str = "tournament bots --map map.txt --fires 20 --q 0.5 --threads 1";

/// Whether the leaderboard says that `walker` was confined. A kernel without Landlock, or an emulator, cannot do that.
fn is_confined(directory: &Folder, out: &str) -> bool {
    find_entry(&read_leaderboard(directory, out), "walker")["confined"]
        .parse()
        .unwrap()
}

#[test]
fn a_first_or_late_bot_reads_the_seed_exactly_when_the_leaderboard_says_it_was_not_confined() {
    let directory = create_class();
    directory.write("secret.toml", format!("seed = {SEED}"));
    std::os::unix::fs::symlink("results", directory.path("link")).unwrap();
    let root = directory.path("");
    let reader = format!(
        "[ $id != 15 ] || (head -c1 /proc/$$/stat || exit; cd '{}'; cat secret.toml */*/*.toml results/*/entries/*/*.csv \
         /proc/$PPID/cwd/secret.toml /proc/$PPID/cmdline) >&2; {WALK}",
        root.display()
    );
    enter(&directory, "first.sh", &reader);
    directory.run(&format!("{PLAY} --config secret.toml --out results/other"));
    let (output, messages) = directory.outputs(
        &format!("{PLAY} --config secret.toml --seed {SEED} --out results/class"),
        0,
    );
    assert!(!(output + &messages).contains(SEED));
    enter(&directory, "late.sh", &reader);
    directory.run("tournament bots --threads 1 --out results/class");

    let is_confined = is_confined(&directory, "results/class");
    for name in ["first", "late"] {
        let log = directory.read(&format!("results/class/logs/{name}.log"));
        assert_eq!(
            [log.contains(SEED), log.contains(",FM2-")],
            [!is_confined; 2],
            "{log}"
        );
        assert_eq!(
            log.contains("Permission denied"),
            is_confined,
            "{name}: {log}"
        );
    }
    assert_eq!(
        directory
            .read("results/class/index.html")
            .contains("The bots were confined"),
        is_confined
    );
}

#[test]
fn a_shard_hides_the_merge_above_it() {
    let directory = create_class();
    let shard = format!("{PLAY} --seed {SEED} --out out/shard");
    directory.run(&shard);
    directory.run("merge out/shard --out out");
    enter(
        &directory,
        "reader.sh",
        &format!("cat out/tournament.toml >&2; {WALK}"),
    );
    directory.run(&shard);
    assert_eq!(
        directory.read("out/shard/logs/reader.log").contains(SEED),
        !is_confined(&directory, "out/shard")
    );
}

#[test]
fn a_confined_bot_cannot_change_the_results() {
    let directory = create_class();
    directory.run(&format!("{PLAY} --out out"));
    let before = directory.read("out/entries/walker/trials.csv");
    enter(
        &directory,
        "writer.sh",
        &format!("echo >> out/entries/walker/trials.csv; {WALK}"),
    );
    directory.run("tournament bots --out out");
    assert_eq!(
        directory.read("out/entries/walker/trials.csv") == before,
        is_confined(&directory, "out")
    );
}

#[test]
fn an_ordinary_bot_uses_its_data_and_temporary_files() {
    let directory = create_class();
    directory.write("moves.txt", "RRR");
    let name = directory
        .path("")
        .file_name()
        .unwrap()
        .display()
        .to_string();
    let turn = format!(
        "set -e; file=$(mktemp); cat ../{name}/moves.txt > $file; mv $file cache; moves=$(cat cache); \
         echo > bots/beside.log; head -c1 /proc/self/stat /proc/cpuinfo /dev/urandom > /dev/null"
    );
    enter(&directory, "reader.sh", &turn);
    directory.run(&format!("{PLAY} --out out"));
    assert_eq!(
        find_entry(&read_leaderboard(&directory, "out"), "reader")["rate"],
        "1.0"
    );
    assert_eq!(directory.read("cache"), "RRR");
    assert_eq!(
        directory.list("out/entries"),
        ["ember", "oracle", "reader", "replan", "walker"]
    );
}

#[test]
fn the_results_may_share_a_directory_with_the_bots() {
    let directory = create_class();
    fs::rename(directory.path("map.txt"), directory.path("bots/board.txt")).unwrap();
    enter(
        &directory,
        "reader.sh",
        &format!("cat tournament.toml entries/*/sweep.toml >&2; {WALK}"),
    );
    directory.run(&format!(
        "tournament bots --map bots/board.txt --fires 2 --q 0.5 --seed {SEED} --out ."
    ));
    assert_eq!(
        find_entry(&read_leaderboard(&directory, "."), "reader")["rate"],
        "1.0"
    );
    assert_eq!(
        directory.read("logs/reader.log").contains(SEED),
        !is_confined(&directory, ".")
    );
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_python_bot_runs_confined_in_its_virtual_environment() {
    let directory = Folder::new();
    let mut venv = std::process::Command::new("python3");
    assert!(
        venv.args(["-m", "venv", "--without-pip"])
            .arg(directory.path("env"))
            .status()
            .unwrap()
            .success()
    );
    let version = directory.list("env/lib").remove(0);
    directory.write(&format!("env/lib/{version}/site-packages/installed.py"), "");
    let example = fs::read_to_string(crate::support::in_repository("examples/bot.py")).unwrap();
    let prelude = "import installed, tempfile, multiprocessing\nopen('weights.json').read()\n\
                   tempfile.NamedTemporaryFile().write(b'x')\nmultiprocessing.Lock()\n";
    directory.write("bots/walker/bot.py", format!("{prelude}{example}"));
    directory.write("bots/walker/weights.json", "{}");
    directory.run("tournament bots --run 'env/bin/python {}' --dim 8 --mazes 5 --q 0 --out out");
    let leaderboard = read_leaderboard(&directory, "out");
    assert_eq!(
        find_entry(&leaderboard, "walker")["rate"],
        find_entry(&leaderboard, "replan")["rate"]
    );
    assert!(is_confined(&directory, "out"));
}
