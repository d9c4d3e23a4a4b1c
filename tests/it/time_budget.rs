//! The bound on the time that a bot can cost, and what a bot is told when it does not start.

use crate::{
    support::Folder,
    tournament::{MAP, WALK, enter, find_entry, read_leaderboard},
};

/// So many that no test would end if each cost a timeout.
const TRIALS: &str = "--map map.txt --fires 100000 --q 0.5 --threads 2 --bot-timeout 1";
const BATCH: &str = "batch --strategies replan --bot 'mine=sh bots/mine.sh' --out out";
/// The bot waits and replies slowly for ever, within its first trial.
const SLOW: &str = "sleep 0.3; moves=W";

fn create_bot(turn: &str) -> Folder {
    let directory = Folder::new();
    directory.write("map.txt", MAP);
    enter(&directory, "mine.sh", turn);
    directory
}

#[test]
fn a_batch_stops_for_a_bot_that_never_answers_a_turn() {
    let (_, messages) = create_bot("continue").outputs(&format!("{BATCH} {TRIALS}"), 1);
    assert!(
        messages.contains("keeps hanging") && messages.contains("flush"),
        "{messages}"
    );
}

#[test]
fn a_batch_stops_for_a_slow_bot_and_names_the_option_that_allows_it() {
    let directory = create_bot(SLOW);
    directory.refuses(
        &format!("{BATCH} {TRIALS} --max-steps 100000"),
        1,
        "which --bot-timeout",
    );
}

#[test]
fn a_stopped_batch_finishes_with_a_higher_timeout() {
    let directory = create_bot(&format!("sleep 0.3; {WALK}"));
    let batch = format!("{BATCH} --map map.txt --fires 14 --q 0.5 --threads 1");
    directory.refuses(&format!("{batch} --bot-timeout 1"), 1, "time reserve");
    directory.run(&format!("{batch} --bot-timeout 60"));
    assert!(
        directory
            .trials("out")
            .iter()
            .map(|row| &row["outcome"])
            .eq(["escaped"; 28])
    );
}

#[test]
fn a_slow_bot_is_put_out_of_a_tournament_and_the_others_are_ranked() {
    let directory = create_bot(SLOW);
    enter(&directory, "walker.sh", WALK);
    directory.run(&format!(
        "tournament bots {} --out out",
        TRIALS.replace("100000", "200")
    ));
    let leaderboard = read_leaderboard(&directory, "out");
    assert!(find_entry(&leaderboard, "mine")["status"].starts_with("keeps taking over 50ms"));
    assert_eq!(find_entry(&leaderboard, "walker")["rate"], "1.0");
}

#[test]
fn only_a_bot_whose_greeting_was_buffered_is_told_to_flush() {
    for (script, is_told_to_flush) in [
        ("sleep 600", false),
        (r#"cat > /dev/null; echo '{"protocol": 1}'"#, true),
    ] {
        let directory = create_bot(WALK);
        directory.write("bots/mine.sh", script);
        let (_, messages) = directory.outputs(&format!("{BATCH} {TRIALS}"), 1);
        assert!(messages.contains("raise --bot-timeout"), "{messages}");
        assert_eq!(messages.contains("flush"), is_told_to_flush, "{messages}");
    }
}
