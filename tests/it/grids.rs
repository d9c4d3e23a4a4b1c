//! Batches over several settings: their rows, columns, plots and table.

use crate::support::{Folder, Row, assert_code_replays, number, rows};

const SAMPLE: &str = "--mazes 5 --fires 2 --q 0.2,0.4 --strategies replan,ember --seed 3";

fn concatenated(folder: &Folder, runs: &[&str], file: &str) -> Vec<Row> {
    runs.iter()
        .flat_map(|run| rows(folder.path(run).join(file)))
        .collect()
}

#[test]
fn each_cell_of_a_grid_has_the_rows_of_a_run_of_its_own() {
    let folder = Folder::new();
    folder.run(&format!(
        "batch {SAMPLE} --dim 6:10:4 --p 0.3,0.2 --traps 0,0.05 --out grid"
    ));
    let grid = folder.trials("grid");
    grid.iter().for_each(assert_code_replays);
    for (dim, p, traps) in itertools::iproduct!(["6", "10"], ["0.2", "0.3"], ["0", "0.05"]) {
        folder.run(&format!(
            "batch {SAMPLE} --dim {dim} --p {p} --traps {traps} --out one --fresh"
        ));
        let is_own = |row: &&Row| [&row["dim"], &row["p"], &row["traps"]] == [dim, p, traps];
        assert!(
            grid.iter().filter(is_own).eq(&folder.trials("one")),
            "{dim} {p} {traps}"
        );
        let paired = rows(folder.path("grid/paired.csv"));
        assert!(
            rows(folder.path("one/paired.csv"))
                .iter()
                .all(|row| paired.contains(row))
        );
    }

    folder.write(
        "sweep.toml",
        "dim = '6:10:4'\np = [0.2, 0.3]\ntraps = [0, 0.05]",
    );
    folder.run(&format!("batch {SAMPLE} --config sweep.toml --out file"));
    folder.run("batch --config grid/sweep.toml --out stored");
    assert!(folder.trials("file") == grid && folder.trials("stored") == grid);
}

#[test]
fn discards_add_up_to_the_number_that_is_printed() {
    let folder = Folder::new();
    let table = folder.run(&format!("batch {SAMPLE} --dim 9,12 --p 0.38 --out out"));
    let sum: f64 = folder
        .trials("out")
        .iter()
        .map(|row| number(row, "discarded"))
        .sum();
    assert!(
        sum > 10.0 && table.contains(&format!("no path: {sum}.")),
        "{sum} {table}"
    );
}

#[test]
fn the_rows_of_different_runs_can_be_told_apart() {
    let folder = Folder::new();
    folder.write("one.txt", "S..\n.#.\n..G");
    folder.write("other.txt", "S..\n..#\n..G");
    let runs = [
        "--dim 3",
        "--dim 3 --traps 0.01",
        "--dim 3 --seed 1",
        "--dim 3 --ends random",
        "--dim 3 --layout ship",
        "--dim 3 --max-steps 9",
        "--map one.txt",
        "--map other.txt",
    ];
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    for (flags, name) in runs.iter().zip(names) {
        folder.run(&format!(
            "batch {flags} --q 0.3 --fires 2 --strategies replan,oracle --out {name}"
        ));
    }
    let settings = [
        "layout",
        "ends",
        "map",
        "dim",
        "p",
        "traps",
        "seed",
        "max_steps",
        "format",
    ];
    for file in ["trials.csv", "summary.csv", "paired.csv"] {
        let all = concatenated(&folder, &names, file);
        let mut experiments: Vec<_> = all
            .iter()
            .map(|row| settings.map(|column| &row[column]))
            .collect();
        experiments.sort();
        experiments.dedup();
        assert_eq!(experiments.len(), runs.len(), "{file}");
        assert!(
            all.iter()
                .flat_map(Row::values)
                .all(|field| !field.is_empty())
        );
    }
}

#[test]
fn plots_follow_what_varies() {
    let folder = Folder::new();
    for (flags, success, cost) in [
        (
            "--dim 8 --q 0.3 --p 0.1,0.2",
            "Success against wall density",
            "time against wall density",
        ),
        (
            "--dim 5,8 --q 0.3",
            "Success against maze size",
            "time against maze size",
        ),
        ("--dim 5,8 --q 0.1,0.2,0.3", "dim = 8", "q = 0.2"),
        (
            "--dim 5 --p 0:0.4:0.05",
            "against flammability and wall density",
            "p = 0.35",
        ),
        (
            "--dim 4:8:1 --p 0:0.4:0.1",
            "Only 24 of 25 panels",
            "Only 24 of 105 panels",
        ),
    ] {
        folder.run(&format!(
            "batch {flags} --mazes 2 --fires 1 --strategies replan --out out --fresh"
        ));
        assert!(folder.read("out/success.svg").contains(success), "{flags}");
        assert!(folder.read("out/cost.svg").contains(cost), "{flags}");
    }
}

#[test]
fn several_folders_are_drawn_together_and_left_as_they_are() {
    let folder = Folder::new();
    folder.run(&format!("batch {SAMPLE} --dim 8 --out runs/mazes"));
    folder.run(&format!(
        "batch {SAMPLE} --dim 8 --layout ship --out 'runs/&ships&'"
    ));
    let before = folder.read("runs/mazes/success.svg");
    folder.run("plot runs/mazes 'runs/&ships&' --out both");
    let svg = folder.read("both/success.svg");
    assert!(svg.contains("ember, mazes") && svg.contains("replan, &amp;ships&amp;"));
    folder.run("plot runs/mazes --out both");
    folder.refuses(
        "plot runs/mazes 'runs/&ships&' --out runs/mazes",
        1,
        "success.svg exists",
    );
    folder.refuses("plot runs/mazes runs --out both", 1, "runs holds no batch");
    assert_eq!(folder.read("runs/mazes/success.svg"), before);
}

#[test]
fn the_table_of_many_strategies_is_narrow_in_natural_order_and_names_real_differences() {
    let flares: Vec<_> = (1..=20)
        .rev()
        .map(|number| format!("flare:{}", 64 * number))
        .collect();
    let line = format!(
        "batch --dim 7 --mazes 60 --fires 2 --strategies oracle,{},plan-once",
        flares.join(",")
    );
    let table = Folder::new().run(&line);
    assert!(
        table.lines().all(|line| line.chars().count() <= 100),
        "{table}"
    );
    let places = [
        "plan-once",
        "flare:64 ",
        "flare:192 ",
        "flare:1024 ",
        "oracle",
    ]
    .map(|name| table.find(name).unwrap());
    assert!(places.is_sorted(), "{table}");

    let ranked = |name: &str| table.lines().rfind(|line| line.contains(name)).unwrap();
    assert!(
        ranked("plan-once").starts_with(" 22 ") && ranked("plan-once").ends_with("none"),
        "{table}"
    );
    assert!(!ranked("flare:128 ").ends_with("none"), "{table}");
}

#[test]
fn bad_lists_and_huge_grids_are_refused() {
    let folder = Folder::new();
    folder.refuses("batch --dim 10,1", 2, "`1` is not a dim");
    folder.refuses("batch --dim 20:10:5", 2, "FROM at most TO");
    folder.refuses("batch --dim 10:20:0", 2, "STEP above 0");
    folder.refuses(
        "batch --dim 2:4096:1 --p 0:0.3:0.001",
        1,
        "at most 100000 combinations",
    );
    folder.refuses(
        "batch --dim 40 --p 0.3,0.9 --out out",
        1,
        "too rare at p = 0.9",
    );
    assert!(!folder.path("out").exists());
}
