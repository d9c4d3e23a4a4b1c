//! Runs that are extended, whole or in shards, and killed on the way.

use std::collections::HashSet;

use crate::support::{Folder, rows};

const FIRST: &str =
    "dim = [7]\np = 0.35\nmazes = 4\nfires = 3\nq = [0.3]\nstrategies = ['replan', 'oracle']";
const ALL: &str = "--mazes 6 --fires 5 --q 0.1,0.3,0.5 --dim 5,7 --p 0.2,0.35 --traps 0,0.1 --strategies ember,oracle,replan";
/// No strategy thinks for this long, so a row that has it was not played again.
const KEPT: &str = "987654321";

fn batch(flags: &str) -> String {
    format!("batch --config first.toml {flags}")
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("first.toml", FIRST);
    folder
}

/// Marks each row of a batch, and returns how many there are.
fn mark_rows(folder: &Folder, out: &str) -> usize {
    let name = format!("{out}/trials.csv");
    let text = folder.read(&name);
    let mut lines: Vec<_> = text
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>())
        .collect();
    lines[1..].iter_mut().for_each(|fields| fields[8] = KEPT);
    folder.write(
        &name,
        lines
            .iter()
            .map(|fields| fields.join(",") + "\n")
            .collect::<String>(),
    );
    lines.len() - 1
}

fn marked_rows(folder: &Folder, out: &str) -> usize {
    folder
        .read(&format!("{out}/trials.csv"))
        .matches(KEPT)
        .count()
}

#[test]
fn a_run_that_grows_plays_only_what_is_missing_and_ends_as_a_fresh_one() {
    for flags in [
        "--mazes 6",
        "--fires 5",
        "--q 0.1,0.3,0.5",
        "--dim 5,7,9",
        "--p 0.2,0.35",
        "--traps 0,0.1",
        "--strategies ember,replan,buffer,oracle",
        "--strategies oracle,replan",
        ALL,
    ] {
        let folder = folder();
        folder.run(&batch("--out out"));
        let marked = mark_rows(&folder, "out");
        folder.run(&batch(&format!("{flags} --out out")));
        folder.run(&batch(&format!("{flags} --out fresh")));
        assert_eq!(folder.trials("out"), folder.trials("fresh"), "{flags}");
        assert_eq!(marked_rows(&folder, "out"), marked, "{flags}");
        assert_eq!(folder.list("out"), folder.list("fresh"), "{flags}");
        for file in ["sweep.toml", "paired.csv"] {
            assert_eq!(
                folder.read(&format!("out/{file}")),
                folder.read(&format!("fresh/{file}"))
            );
        }
    }
}

#[test]
fn a_run_never_shrinks_or_changes() {
    let folder = folder();
    folder.run(&batch("--out out"));
    let before = folder.read("out/trials.csv");
    for (flags, setting) in [
        ("--mazes 3 --fires 9", "`mazes` is 4 there and 3 here"),
        ("--q 0.1,0.5", "`q`"),
        ("--strategies replan,ember", "`strategies`"),
        ("--mazes 9 --seed 1", "`seed`"),
        ("--ends random", "`ends` is \"corners\" there"),
        ("--max-steps 50", "`max_steps`"),
    ] {
        folder.refuses(&batch(&format!("{flags} --out out")), 1, setting);
    }
    folder.refuses(&batch("--bot mine=no-such-program --out out"), 1, "mine");
    assert_eq!(folder.read("out/trials.csv"), before);
    folder.run(&batch("--out out"));
}

#[test]
fn an_extension_that_cannot_finish_can_be_undone_or_replaced() {
    let original = "batch --dim 30 --mazes 20 --fires 1 --q 0.3 --strategies replan";
    for p in ["0.3", "0.2,0.3"] {
        let folder = Folder::new();
        folder.run(&format!("{original} --out out"));
        let marked = mark_rows(&folder, "out");
        folder.refuses(
            &format!("{original} --p 0.3,0.52 --out out"),
            1,
            "stopped early",
        );
        folder.refuses(
            &format!("{original} --p 0.52 --out out"),
            1,
            "other settings",
        );
        folder.run(&format!("{original} --p {p} --out out"));
        folder.run(&format!("{original} --p {p} --out fresh"));
        assert_eq!(folder.trials("out"), folder.trials("fresh"));
        assert_eq!(marked_rows(&folder, "out"), marked);
        assert!(
            folder
                .trials("out/earlier/1")
                .iter()
                .any(|row| row["p"] == "0.52")
        );
        assert!(!folder.path("out/sweep.previous.toml").exists());
    }
}

#[test]
fn merge_advises_no_option_that_it_lacks() {
    let folder = folder();
    folder.run(&batch("--out one"));
    folder.run(&batch("--seed 1 --out other"));
    let (_, messages) = folder.outputs("merge one --out other", 1);
    assert!(
        messages.contains("`seed`") && !messages.contains("--fresh"),
        "{messages}"
    );
}

#[test]
fn growth_carries_on_from_wherever_a_kill_left_it() {
    let folder = folder();
    folder.run(&batch("--out first"));
    folder.run(&batch(&format!("{ALL} --out fresh")));
    let expected = folder.trials("fresh");
    let marked = mark_rows(&folder, "first");

    // The rows that the growth adds, as it writes them.
    let key = |line: &str| [5, 9].map(|field| line.split(',').nth(field).unwrap().to_owned());
    let first = folder.read("first/trials.csv");
    let stored: HashSet<_> = first.lines().skip(1).map(key).collect();
    let fresh = folder.read("fresh/trials.csv");
    let added: String = fresh
        .split_inclusive('\n')
        .filter(|line| !stored.contains(&key(line)))
        .collect();

    let cuts = [0, 20, 200, added.len() / 3, added.len() - 1, added.len()];
    let states = cuts.map(|cut| (&first, Some(&added[..cut])));
    let others = [(&first, None), (&fresh, Some(&added[..]))];
    for (number, (trials, added)) in states.into_iter().chain(others).enumerate() {
        let out = format!("out{number}");
        folder.write(
            &format!("{out}/sweep.toml"),
            folder.read("fresh/sweep.toml"),
        );
        folder.write(&format!("{out}/trials.csv"), trials);
        if let Some(added) = added {
            folder.write(&format!("{out}/trials.added.csv"), added);
        }
        folder.run(&batch(&format!("{ALL} --out {out}")));
        assert_eq!(folder.trials(&out), expected, "state {number}");
        assert!(trials != &first || marked_rows(&folder, &out) == marked);
        assert!(!folder.path(&out).join("trials.added.csv").exists());
    }

    // A growth that was cut short can itself be extended.
    folder.write("out0/trials.csv", &first);
    folder.write("out0/trials.added.csv", &added[..added.len() / 2]);
    folder.run("plot out0");
    assert!(folder.read("out0/success.svg").contains("Partial"));
    let more = ALL.replace("0.1,0.3,0.5", "0,0.1,0.3,0.5");
    folder.run(&batch(&format!("{more} --out out0")));
    folder.run(&batch(&format!("{more} --out more")));
    assert_eq!(folder.trials("out0"), folder.trials("more"));
}

#[test]
fn shards_grow_without_trading_trials() {
    let folder = folder();
    let shards = ["s0", "s1", "s2"];
    let run_all = |flags: &str| {
        for (index, out) in shards.iter().enumerate() {
            folder.run(&batch(&format!("{flags} --shard {index}/3 --out {out}")));
        }
    };
    run_all("");
    folder.run("merge s0 s1 s2 --out merged");
    let marked: usize = shards.iter().map(|out| mark_rows(&folder, out)).sum();
    run_all(ALL);
    folder.run("merge s0 s1 s2 --out merged");
    folder.run(&batch(&format!("{ALL} --out fresh")));
    assert_eq!(folder.trials("merged"), folder.trials("fresh"));
    assert_eq!(marked_rows(&folder, "merged"), marked);
}

#[test]
fn shards_share_the_work_evenly_in_any_shape_of_sweep() {
    for (shape, shards, most) in [
        ("--mazes 12 --fires 1", 4, 3),
        ("--mazes 1 --fires 12", 6, 2),
        ("--mazes 3 --fires 4", 12, 2),
    ] {
        let folder = folder();
        let counts: Vec<_> = (0..shards)
            .map(|index| {
                folder.run(&batch(&format!(
                    "{shape} --strategies replan --shard {index}/{shards} --out s{index}"
                )));
                rows(folder.path(&format!("s{index}/trials.csv"))).len()
            })
            .collect();
        assert!(
            counts.iter().sum::<usize>() == 12 && counts.iter().all(|&count| count <= most),
            "{counts:?}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_bot_joins_a_finished_run_and_plays_again_only_if_it_has_changed() {
    let folder = folder();
    let script = r#"while read -r line; do case $line in
        *hello*) echo '{"protocol": 1}' ;;
        *turn*) id=${line#*\"id\":}; echo "{\"id\": ${id%%,*}, \"moves\": \"WWWWWWWW\"}" ;;
    esac; done"#;
    folder.write("bot.sh", script);
    folder.run(&batch("--out out"));
    folder.run(&batch("--bot 'mine=sh bot.sh' --out out"));
    let marked = mark_rows(&folder, "out");
    folder.run(&batch("--bot 'mine=sh bot.sh' --fires 4 --out out"));
    assert!(
        marked_rows(&folder, "out") == marked
            && !std::fs::exists(folder.path("out/earlier")).unwrap()
    );

    folder.write("bot.sh", script.replace("WWWWWWWW", "WWWW"));
    folder.run(&batch("--bot 'mine=sh bot.sh' --fires 5 --out out"));
    folder.run(&batch("--bot 'mine=sh bot.sh' --fires 5 --out fresh"));
    assert_eq!(folder.trials("out"), folder.trials("fresh"));
    assert_eq!(marked_rows(&folder, "out"), marked * 2 / 3);
    assert_eq!(marked_rows(&folder, "out/earlier/1"), marked);
}
