//! Published path lengths on the Moving AI benchmarks, which are not part of this repository.

use crate::support::Folder;

fn lengths(map: &str, scenario: &str, algorithm: &str) -> Vec<(u64, f64)> {
    let folder =
        std::env::var("MOVINGAI_DIR").expect("set MOVINGAI_DIR to a folder of Moving AI maps");
    let answers = Folder::new().solve(&format!(
        "--map '{folder}/{map}' --scen '{folder}/{scenario}' --algorithms {algorithm}"
    ));
    let text = std::fs::read_to_string(format!("{folder}/{scenario}")).unwrap();
    let published: Vec<f64> = text
        .lines()
        .skip(1)
        .filter_map(|line| line.split_whitespace().last()?.parse().ok())
        .collect();
    assert_eq!(answers.len(), published.len());
    answers
        .iter()
        .map(|answer| answer["length"].as_u64().unwrap())
        .zip(published)
        .collect()
}

#[test]
#[ignore = "needs MOVINGAI_DIR"]
fn corridor_mazes_have_their_published_lengths() {
    let small = ("maze-128-128-1.map", "maze-128-128-1-random-1.scen");
    let large = ("maze512-1-0.map", "maze512-1-0.map.scen");
    for ((map, scenario), algorithm) in [
        (small, "bfs"),
        (small, "astar"),
        (small, "astar-manhattan"),
        (large, "bfs"),
    ] {
        assert!(
            lengths(map, scenario, algorithm)
                .iter()
                .all(|&(ours, published)| ours as f64 == published),
            "{map}, {algorithm}"
        );
    }
}

#[test]
#[ignore = "needs MOVINGAI_DIR"]
fn the_first_fifty_queries_of_random_32_have_their_published_sum() {
    let lengths = lengths(
        "random-32-32-10.map",
        "random-32-32-10-random-1.scen",
        "astar-manhattan",
    );
    let first = || lengths[..50].iter().map(|&(ours, _)| ours);
    assert_eq!((first().sum::<u64>(), first().max()), (1113, Some(53)));
}
