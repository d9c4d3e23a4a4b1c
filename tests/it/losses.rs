//! `firemaze losses`.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::Folder;

fn losses(folder: &Folder, strategy: &str) -> Vec<Value> {
    let lines = folder.run(&format!("losses out --json --strategy {strategy}"));
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_loss_is_avoidable_exactly_when_the_oracle_escapes() {
    let folder = Folder::new();
    let batch = "batch --dim 8,12 --traps 0.03 --mazes 30 --fires 3 --q 0.2,0.5 --max-steps 24";
    folder.run(&format!("{batch} --strategies oracle --out ceiling"));
    folder.run(&format!(
        "{batch} --strategies plan-once,ember,backtrack --out out"
    ));
    let escapes = |batch, strategy| -> HashMap<_, _> {
        let rows = folder.trials(batch).into_iter();
        rows.filter(|row| row["strategy"] == strategy)
            .map(|row| (row["code"].clone(), row["outcome"] == "escaped"))
            .collect()
    };
    let oracle = escapes("ceiling", "oracle");
    for strategy in ["plan-once", "backtrack"] {
        let own = escapes("out", strategy);
        let losses = losses(&folder, strategy);
        assert_eq!(
            losses.len(),
            own.values().filter(|&&escaped| !escaped).count()
        );
        for loss in &losses {
            let code = loss["code"].as_str().unwrap();
            assert!(!own[code] && loss["avoidable"] == oracle[code], "{loss}");
            assert_eq!(loss["last_chance"].is_u64(), oracle[code], "{loss}");
            assert!(
                loss["last_chance"].as_u64() <= loss["steps"].as_u64(),
                "{loss}"
            );
        }
        assert!(losses.is_sorted_by_key(|loss| loss["avoidable"] == false));
        let first = losses[0]["code"].as_str().unwrap();
        assert!(
            escapes("out", "ember")[first],
            "one that a fair strategy wins comes first"
        );
        let table = folder.run(&format!("losses out --strategy {strategy} --top 2"));
        assert_eq!(table.matches("firemaze watch").count(), 2);
        assert!(table.contains(losses[0]["command"].as_str().unwrap()));
    }
    folder.refuses(
        "losses out --strategy replan",
        2,
        "plan-once, ember, backtrack",
    );
    folder.refuses("losses nowhere --strategy replan", 1, "holds no batch");
}

#[test]
#[cfg(unix)]
fn the_last_chance_is_the_last_tick_with_a_way_out() {
    use serde_json::json;

    // The goal ignites at tick 5, so there are exactly two moves to spare.
    for (moves, expected) in [
        ("WWWWW", json!(["cut-off", true, 2])),
        ("RWWWW", json!(["cut-off", true, 3])),
        // It gives up, or breaks, while the way is still open.
        ("", json!(["cut-off", true, 0])),
        ("RR", json!(["error", true, 2])),
    ] {
        let folder = Folder::new();
        folder.write("map.txt", "S..G....F");
        folder.write(
            "replies",
            format!("{{\"protocol\":1}}\n{{\"id\":1,\"moves\":\"{moves}\"}}\n"),
        );
        folder.run("batch --map map.txt --q 1 --fires 1 --strategies replan --bot 'mine=cat replies' --out out");
        let found = losses(&folder, "mine");
        let verdict = ["outcome", "avoidable", "last_chance"].map(|key| &found[0][key]);
        assert_eq!(json!(verdict), expected, "{moves}");

        // The command's flags are those of `render` too, which needs no display.
        let command = found[0]["command"].as_str().unwrap();
        assert!(
            command.contains(&format!("--tick {}", expected[2])),
            "{command}"
        );
        folder.run(&(command.replace("firemaze watch", "render") + " --out case.svg"));
        assert!(folder.read("case.svg").contains(">mine<"));

        // The moves are stored, so the bot is not needed.
        std::fs::remove_file(folder.path("replies")).unwrap();
        assert_eq!(losses(&folder, "mine"), found);
    }
}
