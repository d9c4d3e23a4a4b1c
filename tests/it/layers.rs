//! The architecture: imports point down only.

use std::{fs, path::Path};

use crate::support::in_repository;

const LAYERS: [&str; 10] = [
    "python", "cli", "game", "lab", "puzzle", "sim", "strategy", "search", "world", "task",
];

/// The code of every file under `folder`, without comments.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |path: &Path| {
        fs::read_to_string(path)
            .unwrap()
            .lines()
            .map(|line| line.split("//").next().unwrap())
            .collect()
    };
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![(path.display().to_string(), read(&path))]
            }
        })
        .collect()
}

#[test]
fn no_layer_imports_one_above_it() {
    for (depth, layer) in LAYERS.into_iter().enumerate() {
        for (path, code) in sources(&in_repository("src").join(layer)) {
            let offender = LAYERS[..depth].iter().find(|above| {
                [" ", "{", "::"]
                    .iter()
                    .any(|before| code.contains(&format!("{before}{above}::")))
            });
            assert_eq!(offender, None, "{path}");
        }
    }
}

#[test]
fn the_lowest_four_layers_never_name_bevy() {
    for layer in &LAYERS[LAYERS.len() - 4..] {
        for (path, code) in sources(&in_repository("src").join(layer)) {
            assert!(!code.contains("bevy"), "{path}");
        }
    }
}
