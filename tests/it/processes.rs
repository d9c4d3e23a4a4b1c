//! Starting and ending a bot's process, with a program that every system has.

use crate::support::Folder;

#[test]
fn a_bot_that_keeps_exiting_is_restarted_and_nothing_hangs() {
    let folder = Folder::new();
    folder.write("map.txt", "S..G#F");
    folder.write(
        "replies.txt",
        "{\"protocol\":1}\n{\"id\":1,\"moves\":\"RRR\"}\n",
    );
    let print = if cfg!(windows) { "cmd /c type" } else { "cat" };
    let batch = format!(
        "batch --map map.txt --fires 4 --q 0 --threads 1 --strategies replan --bot 'bot={print} replies.txt' --out out"
    );
    let (_, messages) = folder.outputs(&batch, 0);
    let outcomes: Vec<_> = folder
        .trials("out")
        .iter()
        .skip(1)
        .step_by(2)
        .map(|row| row["outcome"].clone())
        .collect();
    assert_eq!(outcomes, ["escaped", "error", "error", "error"]);
    assert!(
        messages.contains("`bot` ended (exit")
            && messages.contains("error in 2 trials: `bot` answered turn 1 when asked for turn 3"),
        "{messages}"
    );
}

#[test]
#[cfg(windows)]
fn a_tournament_bot_cannot_open_the_results_on_windows() {
    const SEED: &str = "8675309112358";
    let directory = Folder::new();
    directory.write("map.txt", "S..G#F");
    directory.write(
        "bots/reader/replies.txt",
        "{\"protocol\":1}\n{\"id\":1,\"moves\":\"RRR\"}\n",
    );
    // What it prints before its greeting goes to its log.
    let script = "@echo off\r\ntype ..\\..\\map.txt\r\ntype ..\\..\\out\\tournament.toml\r\n\
                  type ..\\..\\out\\entries\\reader\\sweep.toml\r\ntype ..\\..\\out\\entries\\oracle\\trials.csv\r\n\
                  echo.\r\ntype replies.txt\r\n";
    directory.write("bots/reader/bot.cmd", script);
    directory.run(&format!(
        "tournament bots --map map.txt --fires 1 --q 0 --seed {SEED} --out out"
    ));
    let log = directory.read("out/logs/reader.log");
    assert!(log.contains("S..G#F") && !log.contains(SEED), "{log}");
    let leaderboard = directory.read("out/leaderboard.csv");
    let row = leaderboard.lines().find(|row| row.contains("reader"));
    assert!(
        row.is_some_and(|row| row.starts_with("1,reader,1.0,") && row.ends_with(",true")),
        "{leaderboard}"
    );
}
