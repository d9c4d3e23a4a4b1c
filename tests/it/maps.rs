//! Maps whose start or goal is not plain floor.

use serde_json::json;

use crate::support::Folder;

fn with_map(map: &str) -> Folder {
    let folder = Folder::new();
    folder.write("map.txt", map);
    folder
}

#[test]
fn an_unmarked_end_that_is_blocked_is_an_error_in_every_command() {
    for (map, cause) in [
        (
            "####\n#SF#\n####",
            "marks no goal, and the corner at 3,2 is a wall",
        ),
        (
            "^..\n..G",
            "marks no start, and the corner at 0,0 is a trap",
        ),
        ("S..\n..F", "marks no goal, and the corner at 2,1 is alight"),
        (
            "#.##\n....\n##.#",
            "marks no start, and the corner at 0,0 is a wall",
        ),
    ] {
        for command in ["solve", "exact", "batch --out out", "play"] {
            if command != "play" || cfg!(feature = "gui") {
                with_map(map).refuses(&format!("{command} --map map.txt"), 1, cause);
            }
        }
    }
}

#[test]
fn such_a_map_still_answers_queries_of_the_users_own() {
    let answers =
        with_map("####\n#..#\n####").solve("--map map.txt --from 1,1 --to 2,1 --algorithms bfs");
    assert_eq!(answers[0]["length"], 1);
}

#[test]
fn two_gaps_in_a_walled_border_are_the_ends() {
    let answer = &with_map("###.#\n#...#\n..#.#\n#####").solve("--map map.txt --algorithms bfs")[0];
    assert_eq!(
        [&answer["from"], &answer["to"], &answer["length"]],
        [&json!([3, 0]), &json!([0, 2]), &json!(5)]
    );
}

#[test]
fn water_leads_to_water_and_a_blocked_end_is_named() {
    let folder = with_map("type octile\nheight 2\nwidth 5\nmap\nW.@WW\nWWWW.");
    let queries =
        ["0 0 4 0", "1 0 0 0", "2 0 1 0", "1 0 4 1"].map(|ends| format!("0 map 5 2 {ends} 0\n"));
    folder.write("map.scen", queries.concat());
    for algorithm in ["bfs", "astar", "dfs"] {
        let answers = folder.solve(&format!(
            "--map map.txt --scen map.scen --algorithms {algorithm}"
        ));
        let found: Vec<_> = answers
            .iter()
            .map(|answer| (answer["length"].as_u64(), answer["reason"].as_str()))
            .collect();
        let water = "the goal is water, which leads only to water";
        assert_eq!(
            found,
            [
                (Some(6), None),
                (None, Some(water)),
                (None, Some("the start is a wall")),
                (None, None)
            ]
        );
    }
    assert!(
        folder
            .run("solve --dim 20000 --p 1 --to 1,0 --algorithms bfs")
            .contains("the goal is a wall")
    );
}
