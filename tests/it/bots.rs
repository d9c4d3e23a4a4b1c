//! Outside bots, as shell scripts that behave and misbehave.

use std::{
    process::{Command, Stdio},
    time::Duration,
};

use firemaze::{
    sim::{Outcome, Simulation},
    strategy::Entrant,
};

use crate::support::{Folder, drawn, endings, eventually, in_repository};

/// Walks right, except that `mischief` runs on the second trial that it ever meets.
fn bot(mischief: &str) -> Folder {
    let folder = Folder::new();
    folder.write("map.txt", "S..G#F\n#.####");
    folder.write(
        "bot.sh",
        format!(
            r#"echo $$ >> pids
            while read -r line; do echo "$line" >> heard; case $line in
                *hello*) echo '{{"protocol": 1}}' ;;
                *turn*) id=${{line#*\"id\":}}; id=${{id%%,*}}; echo >> turns
                    if [ $(wc -l < turns) -eq 2 ]; then {mischief}; fi
                    echo "{{\"id\": $id, \"moves\": \"RRR\"}}" ;;
            esac; done"#
        ),
    );
    folder
}

const BATCH: &str = "batch --map map.txt --fires 4 --q 0.5 --threads 1 --strategies replan --bot 'a <b> & \"c\"=sh bot.sh' --out out";

fn outcomes(folder: &Folder) -> Vec<String> {
    folder
        .trials("out")
        .iter()
        .filter(|row| row["strategy"] == "a <b> & \"c\"")
        .map(|row| row["outcome"].clone())
        .collect()
}

fn wait_until_all_have_ended(folder: &Folder) {
    // A zombie has ended, though it may wait long for a container's init to collect it.
    let running = |pid: &str| {
        let state = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        !state.contains(") Z ")
            && Command::new("sh")
                .args(["-c", &format!("kill -0 {pid}")])
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
    };
    eventually("the bots to end", || {
        (!folder.read("pids").lines().any(running)).then_some(())
    });
}

#[test]
fn a_bot_lives_across_trials_and_hears_the_maze_once() {
    let folder = bot(":");
    folder.run(BATCH);
    assert_eq!(outcomes(&folder), ["escaped"; 4]);
    let heard = folder.read("heard");
    assert_eq!(
        ["hello", "maze", "trial", "turn"]
            .map(|kind| heard.matches(&format!("\"type\":\"{kind}\"")).count()),
        [1, 1, 4, 4]
    );
    assert!(
        heard.contains(r#""rows":["S..G#.","#)
            && heard.contains(r#""tick":0,"position":[0,0],"fire":[[5,0]]"#),
        "{heard}"
    );
    assert!(
        folder
            .read("out/success.svg")
            .contains("a &lt;b&gt; &amp; &quot;c&quot;")
    );
}

#[test]
fn each_fault_costs_one_row_and_is_explained() {
    for (mischief, flags, cause) in [
        (
            "echo oops >&2; exit 3",
            "",
            "ended (exit status: 3)\n  | oops",
        ),
        (
            "sleep 600 & echo $! >> pids; wait",
            "--bot-timeout 2",
            "gave no reply within 2s",
        ),
        ("cat /dev/zero", "", "flooded standard output"),
        ("yes >&2", "", "flooded standard error"),
        (
            r#"echo "{\"id\": $id, \"moves\": \"R\", \"values\": [[1, 2]]}""#,
            "",
            "not 2 rows of 6 numbers",
        ),
        (
            r#"echo "{\"id\": $id, \"moves\": \"R\", \"values\": [NaN]}""#,
            "",
            "send null",
        ),
        ("yes", "", "printed \"y\""),
        (r#"echo '{"id": 0, "moves": "R"}'"#, "", "answered turn 0"),
        (
            r#"echo "{\"id\": $id, \"moves\": \"RX\"}""#,
            "",
            "sent the move 'X'",
        ),
        (
            r#"echo "{\"id\": $id, \"moves\": \"D\"}""#,
            "",
            "into the wall at 0,1",
        ),
        (
            r#"echo "{\"id\": $id, \"moves\": \"RU\"}""#,
            "",
            "off the grid",
        ),
    ] {
        let folder = bot(mischief);
        let (_, messages) = folder.outputs(&format!("{BATCH} {flags}"), 0);
        assert!(messages.contains(cause), "{mischief}: {messages}");
        assert_eq!(
            outcomes(&folder),
            ["escaped", "error", "escaped", "escaped"],
            "{mischief}"
        );
        wait_until_all_have_ended(&folder);
    }
}

/// The text under each heading of a log, with that heading's first word.
fn sections(log: &str) -> Vec<(&str, &str)> {
    let sections = log.split("== ").skip(1);
    sections
        .map(|section| {
            (
                section.split(' ').next().unwrap(),
                section.split_once('\n').unwrap().1,
            )
        })
        .collect()
}

fn talker(script: &str) -> Folder {
    let folder = bot(":");
    folder.write(
        "bot.sh",
        folder
            .read("bot.sh")
            .replace("echo >> turns", &format!("echo >> turns; {script}")),
    );
    folder
}

/// A folder with a copy of an example as `bot.py`.
fn with_example(name: &str) -> Folder {
    let folder = Folder::new();
    let example = std::fs::read(in_repository("examples").join(name)).unwrap();
    folder.write("bot.py", example);
    folder
}

const LOGGED: &str =
    "batch --map map.txt --q 0.5 --threads 1 --strategies replan --bot 'mine=sh bot.sh' --out out";

#[test]
fn the_log_has_what_was_printed_in_each_trial_under_its_code() {
    let folder = talker("echo turn $id >&2; [ $id != 2 ] || exit 3");
    folder.write("bot.sh", folder.read("bot.sh") + "\necho bye >&2");
    folder.run(&format!("{LOGGED} --fires 3"));
    let trials = folder.trials("out");
    let code = |trial: usize| &*trials[2 * trial]["code"];
    let expected = [
        (code(0), "turn 1\n"),
        (code(1), "turn 2\nfault: ended (exit status: 3)\n"),
        (code(2), "turn 3\n"),
        ("After", "bye\n"),
    ];
    assert_eq!(sections(&folder.read("out/logs/mine.log")), expected);

    folder.run(&format!("{LOGGED} --fires 3"));
    for log in ["out/logs/mine.log", "out/earlier/1/logs/mine.log"] {
        assert_eq!(
            sections(&folder.read(log)),
            expected,
            "each run has a log of its own"
        );
    }
}

#[test]
fn chatter_neither_fills_the_disk_nor_hides_a_fault() {
    let folder = talker("yes chatter | head -c 400000 >&2; [ $id != 12 ] || exit 3");
    folder.run(&format!("{LOGGED} --fires 12"));
    let log = folder.read("out/logs/mine.log");
    assert!(log.len() <= 2 << 20 && log.contains("bytes left out"));
    assert!(log.contains("error at step 0\nfault: ended (exit status: 3)"));
}

#[test]
fn a_repeated_fault_is_printed_once_with_a_count_and_a_code() {
    let folder = talker("echo KeyError: $id >&2; exit 1");
    let (_, messages) = folder.outputs(&format!("{LOGGED} --fires 30"), 0);
    let code = &folder.trials("out")[0]["code"];
    assert_eq!(messages.matches("KeyError").count(), 1, "{messages}");
    assert!(
        messages.contains("error in 30 trials: `mine` ended"),
        "{messages}"
    );
    let command = format!(
        "watch --code {code} --tick 0 --strategies mine,replan,oracle --bot \"mine=sh bot.sh\""
    );
    assert!(messages.contains(&command), "{messages}");
}

#[test]
fn only_a_bot_that_asks_is_told_how_each_trial_ended() {
    for (greeting, ends) in [
        (r#""protocol": 1"#, 0),
        (r#""protocol": 1, "wants": ["end", "news"]"#, 4),
    ] {
        let folder = bot(":");
        folder.write(
            "bot.sh",
            folder.read("bot.sh").replace(r#""protocol": 1"#, greeting),
        );
        folder.run(BATCH);
        let heard = folder.read("heard");
        let end = r#"{"type":"end","outcome":"escaped","steps":3}"#;
        assert_eq!(
            [heard.matches(end).count(), heard.matches("\"end\"").count()],
            [ends; 2]
        );
        assert_eq!(outcomes(&folder), ["escaped"; 4]);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_example_that_explains_itself_has_no_faults() {
    let folder = with_example("explained.py");
    folder.run(
        "batch --dim 12 --mazes 10 --q 0.3 --strategies replan --bot 'py=python3 bot.py' --out out",
    );
    let trials = folder.trials("out");
    let own = || trials.iter().filter(|row| row["strategy"] == "py");
    assert!(own().all(|row| row["outcome"] != "error"));
    assert_eq!(
        folder.read("out/logs/py.log").matches("lost with").count(),
        own().filter(|row| row["outcome"] != "escaped").count()
    );
}

#[test]
fn a_bot_that_cannot_start_stops_the_run_and_can_be_corrected() {
    let folder = bot(":");
    folder.refuses(
        &BATCH.replace("sh bot.sh", "./absent"),
        1,
        "failed to run `./absent`",
    );
    folder.refuses(&BATCH.replace("sh bot.sh", "sh absent.sh"), 1, "absent.sh");
    folder.refuses(
        &BATCH.replace("sh bot.sh", r#"echo {\"protocol\":2}"#),
        1,
        "speaks protocol 2",
    );
    folder.run(BATCH);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stuck_bot_does_not_outlive_a_killed_run() {
    let folder = bot("touch stuck; exec sleep 600");
    let mut child = folder
        .command(&format!("{BATCH} --bot-timeout 600"))
        .spawn()
        .unwrap();
    eventually("the bot to hang", || {
        folder.path("stuck").exists().then_some(())
    });
    child.kill().and(child.wait()).unwrap();
    wait_until_all_have_ended(&folder);
}

#[test]
fn a_bot_has_time_to_save_when_its_input_ends() {
    let folder = bot(":");
    folder.write(
        "bot.sh",
        folder.read("bot.sh") + "\necho bye; sleep 0.3; echo saved > model",
    );
    folder.run(BATCH);
    assert_eq!(folder.read("model"), "saved\n");
}

#[test]
fn a_bot_that_ignores_the_end_of_its_input_is_ended() {
    let folder = bot(":");
    folder.write(
        "bot.sh",
        folder.read("bot.sh") + "\nsleep 600 & echo $! >> pids; wait",
    );
    folder.run(&format!("{BATCH} --bot-timeout 2"));
    wait_until_all_have_ended(&folder);
}

#[test]
fn a_bot_is_started_before_its_thinking_is_timed() {
    let folder = bot(":");
    let script = format!("cd '{}' && . ./bot.sh", folder.path("").display());
    let entrant = Entrant::bot(
        "bot",
        ["sh", "-c", &script].map(String::from).into(),
        Duration::from_secs(60),
    );
    let mut simulation = Simulation::new(&[entrant]);
    simulation.reset(&drawn("S..G#F", 0.0)).unwrap();
    assert_eq!(
        folder.read("heard"),
        "{\"type\":\"hello\",\"protocol\":1}\n"
    );
}

#[test]
fn a_bot_can_wait_give_up_and_commit() {
    // The fire reaches the corridor at tick 2, just ahead of an agent that sets out at once.
    let map = "S...G\n###.#\n###F#";
    for (reply, q, ending, turns) in [
        (r#""moves": "WWRRRR""#, 0.0, (Outcome::Escaped, 6), 1),
        (r#""moves": """#, 0.0, (Outcome::CutOff, 0), 1),
        (
            r#""moves": "RRRR", "commit": true"#,
            1.0,
            (Outcome::Burned, 2),
            1,
        ),
        // Without `commit` it is asked again when fire lands on its moves, and then gives up.
        (r#""moves": "RRRR""#, 1.0, (Outcome::CutOff, 2), 2),
    ] {
        let folder = Folder::new();
        folder.write(
            "replies",
            format!(
                "{{\"protocol\": 1}}\n{{\"id\": 1, {reply}}}\n{{\"id\": 2, \"moves\": \"\"}}\n"
            ),
        );
        let script = format!(
            "cd '{}' && cat replies && cat > heard",
            folder.path("").display()
        );
        let entrant = Entrant::bot(
            "bot",
            ["sh", "-c", &script].map(String::from).into(),
            Duration::from_secs(60),
        );
        assert_eq!(
            endings(&mut Simulation::new(&[entrant]), &drawn(map, q)),
            [ending],
            "{reply}"
        );
        assert_eq!(
            folder.read("heard").matches("\"turn\"").count(),
            turns,
            "{reply}"
        );
    }
}

#[test]
fn a_first_move_into_fire_is_a_fault_unless_the_bot_commits_to_it() {
    for (commit, outcome) in [(false, Outcome::Error), (true, Outcome::Burned)] {
        let reply = format!(r#"{{"id": 1, "moves": "D", "commit": {commit}}}"#);
        let script = format!(r#"echo '{{"protocol": 1}}'; echo '{reply}'; cat > /dev/null"#);
        let command = ["sh", "-c", &script].map(String::from).into();
        let bot = Entrant::bot("bot", command, Duration::from_secs(60));
        let trial = drawn("S.G\nF##", 0.0);
        assert_eq!(
            endings(&mut Simulation::new(&[bot]), &trial),
            [(outcome, 0)]
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_does_as_well_as_replan() {
    let folder = with_example("bot.py");
    folder.run(
        "batch --dim 15 --traps 0.03 --mazes 60 --q 0,0.3 --strategies replan --bot 'py=python3 bot.py' --out out",
    );
    let trials = folder.trials("out");
    let (frozen, burning): (Vec<_>, Vec<_>) =
        trials.chunks(2).partition(|pair| pair[0]["q"] == "0");
    assert!(frozen.iter().all(|pair| {
        ["outcome", "steps"]
            .iter()
            .all(|&column| pair[0][column] == pair[1][column])
    }));
    let [replan, bot] = [0, 1].map(|side| {
        burning
            .iter()
            .filter(|pair| pair[side]["outcome"] == "escaped")
            .count()
    });
    assert!(
        replan.abs_diff(bot) < 40 && trials.iter().all(|row| row["outcome"] != "error"),
        "{replan} and {bot}"
    );
}
