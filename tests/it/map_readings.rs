//! No cell of a map is dropped, merged or inverted on a guess, and every command says how it read the map.

use firemaze::world::{Cell, Ground, Map, MapFile, Maze, Size};
use itertools::Itertools;
use proptest::prelude::*;

use crate::{
    map_files::{any_matrix, png, read},
    support::{Folder, cases},
};

/// A maze with a wall around it, from the gap at the top to the one at the bottom.
const WALLED: &str = "#S#####\n#...#.#\n###.#.#\n#.....#\n#.#####\n#.....#\n#####G#";

fn load_bytes(bytes: &[u8]) -> Result<Map, String> {
    let directory = Folder::new();
    directory.write("map", bytes);
    let file = MapFile::load(&directory.path("map"), None);
    file.and_then(MapFile::into_playable)
        .map_err(|error| format!("{:#}", anyhow::Error::from(error)))
}

/// A picture of `map` with cell `index` from pixel `get_offset(index)`, inside a white margin.
fn create_enlarged_png(map: &Map, get_offset: impl Fn(u32) -> u32, margin: u32) -> Vec<u8> {
    let size = map.maze.size();
    let [width, height] = [size.width, size.height].map(|side| get_offset(side) + 2 * margin);
    let mut pixels = Maze::filled(Size::new(width, height), Ground::Floor);
    for cell in size.cells() {
        let [columns, rows] =
            [cell.x, cell.y].map(|index| get_offset(index)..get_offset(index + 1));
        for (x, y) in columns.cartesian_product(rows) {
            pixels.set(Cell::new(x + margin, y + margin), map.maze.ground(cell));
        }
    }
    png(&pixels.into(), [[0; 3], [255; 3]])
}

fn create_npy(dtype: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [
        b"\x93NUMPY\x01\0",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn each_kind_of_text_gives_its_cells() {
    for (text, legend, expected) in [
        ("A##B\n ## \n    \n", "", "S##G\n.##.\n...."),
        ("    \n ## \nA##B\n", "", "....\n.##.\nS##G"),
        ("S#G\n   \n###\n", "", "S#G\n...\n###"),
        ("A #  \n#### \n# B  \n", "", "S.#..\n####.\n#.G.."),
        ("S  \n # \n  G", "", "S..\n.#.\n..G"),
        ("S, ,#,G\n#, ,#, \n , , , \n", "", "S.#G\n#.#.\n...."),
        ("S,,,\n#,#,#,\nG,,,\n", "", "S...\n###.\nG..."),
        ("S\t#\tG\n\t#\t\n\t\t\n", "", "S#G\n.#.\n..."),
        ("S, ,#,\n#, ,G,\n", "", "S.#\n#.G"),
        ("0,1,0,,\n0,0,0,,\n,,,,\n", "", "S#.\n..G"),
        ("# FFF #\n#S   G#\n#######", "", "#.FFF.#\n#S...G#\n#######"),
        ("░░██░░\n░░░░░░", "wall=█,floor=░", "S#.\n..G"),
        ("████████\n██S   G \n████████", "wall=█", "####\n#S.G\n####"),
        ("░░█░\n░░░░", "wall=█,floor=░", "S.#.\n...G"),
        ("██████\n█S  G█\n██████", "wall=█", "######\n#S..G#\n######"),
        ("#,#,#,#\n#,S,G,#\n#,#,#,#\n,,,\n", "", "####\n#SG#\n####"),
        ("####\n0000\nS00G", "floor=0", "####\n....\nS..G"),
        ("    \n# ##\n#  #\n## #\n    \n", "", "#S##\n#..#\n##G#"),
        ("S\t#\t\n#\tG\t", "", "S#.\n#G."),
        ("\t0\t1\t2\n0\tS\t\t#\n1\t#\t\tG", "", "S.#\n#.G"),
        ("[['S' ' ' '#']\n ['#' ' ' 'G']]", "", "S.#\n#.G"),
        ("..##..\n......", "", "S.##..\n.....G"),
        (
            "🟩⬜️⬛️\n⬛⬜️🟥",
            "wall=⬛,floor=⬜️,start=🟩,goal=🟥",
            "S.#\n#.G",
        ),
        (
            "+---+---+\n| S     |\n+---+   +\n| G     |\n+---+---+",
            "",
            "#####\n#S..#\n###.#\n#G..#\n#####",
        ),
        ("  +  +--+\n  |     |\n  +--+  +", "", "#S###\n#...#\n###G#"),
        ("+-----+\n|S   G|\n+-----+", "", "#######\n#S...G#\n#######"),
    ] {
        assert_eq!(
            read(text, legend),
            Ok(expected.parse().unwrap()),
            "{text:?}"
        );
    }
}

#[test]
fn an_array_that_is_not_all_there_or_not_flat_is_refused() {
    for (text, cause) in [
        ("[[0 0 ... 0 0]\n [0 0 ... 0 0]]", "shortened"),
        ("[[0 0]\n ...\n [0 0]]", "shortened"),
        ("0 0 ... 0\n0 0 ... 0", "shortened"),
        ("[[[0], [0]], [[1], [0]]]", "two dimensions"),
        ("[0 0\n 1 0]", "one list over several lines"),
    ] {
        let error = read(text, "").unwrap_err();
        assert!(
            error.contains(cause) && !error.contains("--legend"),
            "{error}"
        );
    }
}

#[test]
fn a_hint_counts_the_symbols_and_suggests_no_meaning() {
    for (text, counts, legend) in [
        ("XXXX\nS  E\nXXXX", "`X` × 8, `space` × 2", "?=X"),
        ("2 0 1\n1 0 3", "`0` × 2, `1` × 2, `2` × 1", "?=2,?=3"),
        ("░░██░░\n░░░░░░", "`░` × 5, `█` × 1", "?=░,?=█"),
        ("#####\nS. .G\n#####", "`space` × 1", "?=space"),
        ("%%%%%\n%P..%\n%%%%%", "`.` × 2", "?=."),
    ] {
        let error = read(text, "").unwrap_err();
        assert!(
            error.contains(counts) && error.contains(&format!("--legend \"{legend}\"")),
            "{error}"
        );
    }
    let error = read("1,1,1,1\n1,0,0,1\n1,1,1,1", "").unwrap_err();
    assert!(
        error.contains("--from") && !error.contains("--legend"),
        "{error}"
    );
}

#[test]
fn an_enlarged_picture_is_reduced_or_refused() {
    let map: Map = WALLED.parse().unwrap();
    for (scale, margin) in [(2, 0), (8, 0), (8, 8), (8, 5), (1, 1)] {
        assert_eq!(
            load_bytes(&create_enlarged_png(&map, |index| scale * index, margin)),
            Ok(map.clone())
        );
    }
    let uneven = create_enlarged_png(&map, |index| 15 * index / 2, 0);
    assert!(
        load_bytes(&uneven)
            .unwrap_err()
            .contains("enlarged unevenly")
    );
    let unwalled = create_enlarged_png(
        &"S#.#\n...#\n#.#G\n#...".parse().unwrap(),
        |index| 4 * index,
        4,
    );
    assert!(
        load_bytes(&unwalled)
            .unwrap_err()
            .contains("a margin or floor")
    );
}

#[test]
fn an_obstacle_or_a_room_on_open_floor_is_not_cropped() {
    for text in [
        "S......\n.......\n..###..\n..###..\n..###..\n.......\n......G",
        "S......\n.#####.\n.#...#.\n.##.##.\n.......\n.......\n.......\n.......\n......G",
    ] {
        let map: Map = text.parse().unwrap();
        assert_eq!(
            load_bytes(&create_enlarged_png(&map, |index| index, 0)),
            Ok(map)
        );
    }
}

#[test]
fn a_malformed_numpy_file_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (
            create_npy("|u1", false, "2, 2, 2", &[0; 8]),
            "two dimensions",
        ),
        (
            create_npy("|u1", false, "99999, 99999", &[0; 8]),
            "too short",
        ),
        (
            create_npy("<i8", false, "2, 2", &[0; 8]),
            "not a usable NumPy array",
        ),
        (create_npy("|O", false, "2, 2", &[0; 8]), "astype"),
        (
            create_npy("|u1", false, &"(".repeat(100), &[]),
            "not plain values",
        ),
    ] {
        let error = load_bytes(&bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn numpy_files_are_read_in_any_type_and_order(map in any_matrix(), is_fortran: bool) {
        let size = map.maze.size();
        let mut cells = size.cells().collect_vec();
        if is_fortran {
            cells.sort();
        }
        let types: [(&str, &[u8], &[u8]); 5] = [
            ("|b1", &[1], &[0]),
            ("<i8", &1i64.to_le_bytes(), &[0; 8]),
            (">u2", &[0, 1], &[0; 2]),
            ("<f4", &1f32.to_le_bytes(), &[0; 4]),
            ("<U1", b"#\0\0\0", b".\0\0\0"),
        ];
        for (dtype, wall, floor) in types {
            let elements = cells.iter().map(|&cell| if map.maze.floor().contains(cell) { floor } else { wall });
            let bytes = create_npy(dtype, is_fortran, &format!("{}, {}", size.height, size.width), &elements.collect_vec().concat());
            prop_assert_eq!(load_bytes(&bytes), Ok(map.clone()));
        }
    }

    #[test]
    fn a_drawing_with_blank_floor_is_read_whole_or_refused(map in any_matrix(), blank_rows in 0..3usize, blank_columns in 0..3usize) {
        let width = map.maze.size().width as usize + blank_columns;
        let rows = map.rows().chain(vec![String::new(); blank_rows]).map(|row| format!("{row:.<width$}")).collect_vec();
        let expected: Map = rows.join("\n").parse()?;
        for separator in ["", ",", "\t"] {
            let text = rows.iter().map(|row| row.chars().join(separator).replace('.', " ")).join("\n");
            match read(&text, "") {
                // Only a wall around the maze shows that the columns outside it are a margin.
                Ok(found) if found != expected => prop_assert_eq!(found.maze.open_cells(), map.maze.open_cells(), "{:?}", text),
                Ok(_) => {}
                Err(error) => prop_assert!(error.contains("floor=space"), "{}", error),
            }
        }
    }
}

#[test]
fn every_command_takes_ends_and_says_how_it_read_the_map() {
    let directory = Folder::new();
    directory.write(
        "walled.csv",
        "1,1,1,1,1\n1,0,0,0,1\n1,1,1,0,1\n1,0,1,0,1\n1,0,0,0,1\n1,1,1,1,1",
    );
    directory.write(
        "sweep.toml",
        "map = 'walled.csv'\nfrom = '1,1'\nto = [3, 4]",
    );
    let flags = "--map walled.csv --from 1,1 --to 3,4";
    for (line, status) in [
        (format!("solve {flags}"), 0),
        (format!("exact {flags}"), 0),
        (format!("render {flags} --out race.svg"), 0),
        (
            format!("batch {flags} --q 0 --fires 40 --strategies oracle --out flags"),
            0,
        ),
        (
            "batch --config sweep.toml --q 0 --fires 40 --strategies oracle --out file".into(),
            0,
        ),
        // There is no display.
        #[cfg(target_os = "linux")]
        (format!("play {flags}"), 1),
        #[cfg(target_os = "linux")]
        (format!("watch {flags}"), 1),
    ] {
        let expected = "Read walled.csv as 5×6: wall `1` (70.0 % of cells), start 1,1, goal 3,4.\n";
        directory.refuses(&line, status, expected);
    }
    let trials = directory.trials("flags");
    assert_eq!(trials, directory.trials("file"));
    assert_eq!(
        trials
            .iter()
            .find(|row| row["outcome"] == "escaped")
            .unwrap()["steps"],
        "5"
    );
}

#[test]
fn ends_that_cannot_be_used_are_bad_usage() {
    let directory = Folder::new();
    directory.write("map.txt", "S.#\nF.G");
    for (flags, cause) in [
        (
            "--map map.txt --from 3,0",
            "--from 3,0 is outside the 3×2 map",
        ),
        ("--map map.txt --to 2,0", "--to 2,0 is a wall"),
        ("--map map.txt --from 0,1", "is alight"),
        ("--map map.txt --to 0,0", "both the start and the goal"),
        ("--to 1,1", "--to applies to a map"),
    ] {
        for command in ["batch", "render --out race.svg"] {
            directory.refuses(&format!("{command} {flags}"), 2, cause);
        }
    }
}

#[test]
fn a_matrix_that_could_be_inverted_is_read_with_a_note() {
    let directory = Folder::new();
    directory.write("map.csv", "0,1,0\n0,0,0");
    directory.refuses(
        "solve --map map.csv",
        0,
        "if it is open, add --legend \"wall=0,floor=1\"",
    );
}
