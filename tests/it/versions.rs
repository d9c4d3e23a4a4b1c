//! One version's rows never pass for another's.

use std::num::NonZero;

use firemaze::{
    lab::{Control, Settings, Sweep},
    strategy::{Decision, Entrant, Observation, Strategy},
    world::{Direction, Move},
};

use crate::support::{Folder, Row, endings, generated, simulation};

fn outcomes(rows: &[Row], strategy: &str) -> Vec<String> {
    rows.iter()
        .filter(|row| row["strategy"] == strategy)
        .map(|row| row["outcome"].clone())
        .collect()
}

/// Walks right after waiting for so many ticks.
struct Walker(u32);

impl Strategy for Walker {
    fn decide(&mut self, observation: &Observation) -> Decision {
        Decision::Move(if observation.tick < self.0 {
            Move::Stay
        } else {
            Move::Go(Direction::Right)
        })
    }
}

fn create_walker(wait_ticks: u32) -> Entrant {
    Entrant::new("walker", move || Walker(wait_ticks))
}

fn create_described_walker(wait_ticks: u32) -> Entrant {
    create_walker(wait_ticks).with_parameters(format!("wait={wait_ticks}"))
}

fn create_sweep(folder: &Folder, walker: Entrant, shard: &str) -> Sweep {
    folder.write("map.txt", "S..G#F");
    let settings = Settings {
        map: Some(folder.path("map.txt")),
        fires: NonZero::new(200),
        q: "0.5".parse().ok(),
        strategies: Some(vec!["replan".into()]),
        shard: shard.parse().ok(),
        ..Settings::default()
    };
    settings.resolve().unwrap().with(walker)
}

#[test]
fn a_changed_rust_strategy_plays_again_or_is_refused() {
    let folder = Folder::new();
    let control = Control::default();
    let out = folder.path("out");
    let [old, new] =
        [0, 99].map(|wait_ticks| create_sweep(&folder, create_described_walker(wait_ticks), "0/1"));
    old.run(&out, &control).unwrap();
    new.run(&out, &control).unwrap();
    assert_eq!(outcomes(&folder.trials("out"), "walker"), ["timeout"; 200]);
    assert_eq!(
        outcomes(&folder.trials("out/earlier/1"), "walker"),
        ["escaped"; 200]
    );

    folder.interrupt("out");
    let before = folder.read("out/trials.csv");
    let refusal = old.run(&out, &control).unwrap_err().to_string();
    assert!(refusal.contains("its parameters differ"), "{refusal}");
    assert_eq!(folder.read("out/trials.csv"), before);
    old.fresh().run(&out, &control).unwrap();
    assert_eq!(outcomes(&folder.trials("out"), "walker"), ["escaped"; 200]);
    assert_eq!(folder.read("out/earlier/2/trials.csv"), before);
}

#[test]
fn a_rust_strategy_resumes_only_if_its_parameters_are_known() {
    let without_captures = || Entrant::new("walker", || Walker(0));
    for (first, second, is_replayed) in [
        (without_captures(), without_captures(), false),
        (
            create_described_walker(0),
            create_described_walker(0),
            false,
        ),
        (create_walker(99), create_walker(0), true),
    ] {
        let folder = Folder::new();
        let run = |walker| {
            create_sweep(&folder, walker, "0/1").run(&folder.path("out"), &Control::default())
        };
        run(first).unwrap();
        folder.interrupt("out");
        run(second).unwrap();
        assert_eq!(outcomes(&folder.trials("out"), "walker"), ["escaped"; 200]);
        assert_eq!(folder.path("out/earlier").exists(), is_replayed);
    }
}

#[test]
fn merge_refuses_shards_that_may_play_differently() {
    let folder = Folder::new();
    let run = |walker, shard: &str, out| {
        create_sweep(&folder, walker, shard)
            .run(&folder.path(out), &Control::default())
            .unwrap()
    };
    run(create_walker(0), "0/2", "a");
    run(create_described_walker(1), "1/2", "b");
    folder.refuses("merge a b --out out", 1, "`Entrant::with_parameters`");
    run(create_described_walker(0), "0/2", "a");
    folder.refuses(
        "merge a b --out out",
        1,
        "between a and b, `walker` has changed: its parameters differ",
    );
    run(create_described_walker(1), "0/2", "a");
    folder.run("merge a b --out out");
    folder.run("merge a b --out out");
    assert!(
        !folder.path("out/earlier").exists(),
        "the same rows need no second copy"
    );

    let first = folder.read("out/trials.csv");
    run(create_described_walker(2), "0/2", "a");
    run(create_described_walker(2), "1/2", "b");
    folder.run("merge a b --out out");
    assert_eq!(folder.read("out/earlier/1/trials.csv"), first);
}

const EMBER: &str =
    "batch --dim 10 --mazes 4 --fires 5 --q 0.2 --strategies replan,ember --out out";

#[test]
fn another_version_of_a_built_in_strategy_plays_again() {
    let folder = Folder::new();
    folder.run(EMBER);
    let expected = folder.trials("out");
    for is_interrupted in [false, true] {
        let versions = folder.read("out/versions.toml");
        folder.write(
            "out/versions.toml",
            versions.replace("ember]\nversion = 2", "ember]\nversion = 1"),
        );
        if is_interrupted {
            folder.interrupt("out");
        }
        let (_, messages) = folder.outputs(EMBER, 0);
        assert!(
            messages.contains("`ember` plays again") && messages.contains("versions 1 and 2"),
            "{messages}"
        );
        assert_eq!(folder.trials("out"), expected);
    }
}

#[test]
fn fresh_also_replaces_a_run_with_other_settings() {
    let folder = Folder::new();
    folder.run(EMBER);
    let first = folder.trials("out");
    folder.run(&format!("{EMBER} --seed 1 --fresh"));
    assert_ne!(folder.trials("out"), first);
    assert_eq!(folder.trials("out/earlier/1"), first);
    folder.run("plot out/earlier/1");
}

/// When this fails, raise the version of that strategy in `built_in.rs` as well as mending the number here.
#[test]
fn the_moves_of_each_version_are_pinned() {
    let checksums = Entrant::all_built_in().into_iter().map(|entrant| {
        let mut simulation = simulation(entrant.name());
        let dim = if entrant.name() == "exact" { 4 } else { 18 };
        let all: Vec<_> = (0..150)
            .map(|seed| endings(&mut simulation, &generated(dim, 0.25, 0.25, seed)))
            .collect();
        crc32fast::hash(format!("{all:?}").as_bytes())
    });
    assert_eq!(
        checksums.collect::<Vec<_>>(),
        [
            3044588569, 1716184226, 2243554281, 688107477, 551662399, 3898533239, 4050306712,
            3310146001, 3018097072
        ]
    );
}

#[cfg(unix)]
mod bots {
    use super::*;

    const BATCH: &str = "batch --map map.txt --fires 40 --q 0.5 --threads 1 --strategies replan --bot 'mine=sh bot.sh log.txt' --out out";
    const BOT: &str = r#". ./lib/plan.sh
        while read -r line; do echo "$line" >> "$1"; case $line in
            *hello*) echo '{"protocol": 1}' ;;
            *turn*) id=${line#*\"id\":}; id=${id%%,*}; before_turn
                echo "{\"id\": $id, \"moves\": \"$(cat moves)\"}" ;;
        esac; done"#;

    fn with_bot() -> Folder {
        let folder = Folder::new();
        folder.write("map.txt", "S..G#F");
        folder.write("bot.sh", BOT);
        folder.write("lib/plan.sh", "before_turn() { :; }");
        folder.write("moves", "RRR");
        folder.write("log.txt", "");
        folder
    }

    #[test]
    fn repeating_a_finished_batch_plays_the_bot_again_and_keeps_everything_else() {
        let folder = with_bot();
        folder.run(BATCH);
        let first = folder.read("out/trials.csv");
        folder.write("moves", "");
        folder.run(BATCH);
        assert_eq!(outcomes(&folder.trials("out"), "mine"), ["cut-off"; 40]);
        assert_eq!(folder.read("out/earlier/1/trials.csv"), first);
        let built_in = |text: &str| {
            text.lines()
                .filter(|line| line.contains("replan"))
                .collect::<String>()
        };
        assert_eq!(built_in(&folder.read("out/trials.csv")), built_in(&first));

        let second = folder.read("out/trials.csv");
        folder.write("bot.sh", "(");
        folder.refuses(BATCH, 1, "cannot start");
        assert_eq!(
            folder.read("out/trials.csv"),
            second,
            "a bot that cannot start displaces nothing"
        );
    }

    #[test]
    fn an_interrupted_batch_resumes_only_with_the_same_bot() {
        for (file, edit, change) in [
            ("bot.sh", "\n# A comment.", "the file bot.sh differs"),
            (
                "lib/plan.sh",
                "\n# A comment.",
                "the file lib/plan.sh differs",
            ),
            ("moves", "\r", "the file moves differs"),
        ] {
            let folder = with_bot();
            folder.run(BATCH);
            let whole = folder.trials("out");
            let original = folder.read(file);
            folder.interrupt("out");
            folder.write(file, format!("{original}{edit}"));
            folder.refuses(BATCH, 1, change);

            folder.write(file, original);
            folder.write("unrelated.sh", "true");
            folder.run(BATCH);
            assert_eq!(folder.trials("out"), whole);
        }
    }

    #[test]
    fn merge_names_the_file_that_changed() {
        let folder = with_bot();
        folder.run(&BATCH.replace("--out out", "--shard 0/2 --out a"));
        folder.write("lib/plan.sh", "before_turn() { true; }");
        folder.run(&BATCH.replace("--out out", "--shard 1/2 --out b"));
        folder.refuses("merge a b --out out", 1, "the file lib/plan.sh differs");
    }

    #[test]
    fn merge_refuses_a_bot_whose_data_has_changed_and_ignores_its_log() {
        let folder = with_bot();
        let run_shard = |index| {
            folder.run(&BATCH.replace("--out out", &format!("--shard {index}/2 --out s{index}")))
        };
        run_shard(0);
        run_shard(1);
        folder.run("merge s0 s1 --out out");
        folder.write("moves", "WRRR");
        run_shard(1);
        folder.refuses("merge s0 s1 --out out", 1, "the file moves differs");
    }

    #[test]
    fn a_scratch_file_stops_neither_resuming_nor_merging() {
        let folder = with_bot();
        folder.write("lib/plan.sh", "echo $$ > debug.txt; before_turn() { :; }");
        for index in [0, 1, 0] {
            let shard = BATCH.replace("--out out", &format!("--shard {index}/2 --out s{index}"));
            folder.run(&shard);
            folder.interrupt(&format!("s{index}"));
            folder.run(&shard);
        }
        folder.run("merge s0 s1 --out out");
    }

    #[test]
    fn a_file_that_the_bot_created_is_a_change_when_it_is_replaced() {
        let folder = with_bot();
        std::fs::remove_file(folder.path("moves")).unwrap();
        folder.write(
            "lib/plan.sh",
            "[ -f moves ] || printf RRR > moves; before_turn() { :; }",
        );
        folder.run(BATCH);
        folder.write("moves", "WRRR");
        folder.refuses(&BATCH.replace("40", "50"), 0, "`mine` plays again");
    }

    #[test]
    fn data_that_is_rewritten_during_a_run_is_a_change() {
        let folder = with_bot();
        folder.write(
            "lib/plan.sh",
            "before_turn() { [ $id != 9 ] || { until [ -s out/trials.csv ]; do sleep 0.01; done; printf WRRR > moves; }; }",
        );
        folder.run(BATCH);
        let (_, messages) = folder.outputs(&BATCH.replace("40", "50"), 0);
        assert!(messages.contains("`mine` plays again"), "{messages}");
        assert!(
            folder
                .trials("out")
                .iter()
                .all(|row| row["strategy"] == "replan" || row["steps"] == "4")
        );
    }

    #[test]
    fn a_bot_that_was_edited_in_mid_run_is_not_restarted() {
        let folder = with_bot();
        folder.write(
            "lib/plan.sh",
            "before_turn() { [ $id -lt 5 ] || { echo >> lib/plan.sh; exit; }; }",
        );
        folder.refuses(BATCH, 1, "lib/plan.sh was edited while it ran");
        assert_eq!(
            outcomes(&folder.trials("out"), "mine"),
            ["escaped", "escaped", "escaped", "escaped", "error"]
        );
    }

    #[test]
    #[ignore = "needs python3"]
    fn the_modules_and_packages_that_a_python_bot_imports_are_part_of_it() {
        let bot =
            std::fs::read_to_string(crate::support::in_repository("examples/bot.py")).unwrap();
        for (command, file) in [
            ("python3 my/bot.py", "my/helper.py"),
            ("python3 my/bot.py", "my/tools/deep/more.py"),
            ("python3 -m my.bot", "my/helper.py"),
        ] {
            let folder = Folder::new();
            folder.write(
                "my/bot.py",
                format!("import sys; sys.path.append('my')\nimport os, helper\n{bot}"),
            );
            folder.write("my/helper.py", "from tools.deep import (\n    more,\n)");
            folder.write("my/tools/deep/more.py", "");
            let batch = format!(
                "batch --dim 8 --mazes 3 --q 0.3 --strategies replan --bot 'py={command}' --out out"
            );
            folder.run(&batch);
            folder.interrupt("out");
            folder.write(file, folder.read(file) + "\nUNUSED = 1");
            folder.refuses(&batch, 1, &format!("{} differs", file.trim_prefix("my/")));
        }
    }
}
