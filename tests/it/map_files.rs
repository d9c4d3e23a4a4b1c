//! Map files as other programs write them, and legends.

use firemaze::world::{Cell, Ground, Legend, Map, MapFile, Maze, Size};
use itertools::Itertools;
use proptest::{collection::vec, prelude::*};

use crate::{
    parsers::{damaged, variants},
    support::{Folder, cases},
};

/// Walls and floor from corner to corner, with a wall on each side, so that it cannot be read the other way round.
pub fn any_matrix() -> impl Strategy<Value = Map> {
    (3..12u32, 3..12u32, vec(any::<bool>(), 144)).prop_map(|(width, height, walls)| {
        let size = Size::new(width, height);
        let mut maze = Maze::filled(size, Ground::Floor);
        let sides = [(1, 0), (0, 1), (width - 1, 1)].map(|(x, y)| Cell::new(x, y));
        for (cell, is_wall) in size.cells().zip(walls) {
            if (is_wall || sides.contains(&cell)) && cell != maze.start && cell != maze.goal {
                maze.set(cell, Ground::Wall);
            }
        }
        maze.into()
    })
}

/// A maze inside a wall, with its ends at the top left and the bottom right of the inside.
pub fn any_drawing() -> impl Strategy<Value = Map> {
    any_matrix().prop_map(|inner| {
        let wall = "#".repeat(inner.maze.size().width as usize + 2);
        let rows = inner.rows().map(|row| format!("#{row}#")).join("\n");
        format!("{wall}\n{rows}\n{wall}").parse().unwrap()
    })
}

/// The rows of `map`, with its cells written as `wall` and `floor` and joined by `separator`.
fn matrix_rows(map: &Map, [wall, floor]: [&str; 2], separator: &str) -> Vec<String> {
    let cell = |mark| if mark == '#' { wall } else { floor };
    map.rows()
        .map(|row| row.chars().map(cell).join(separator))
        .collect()
}

fn matrix_forms(map: &Map) -> Vec<String> {
    let bits = ["1", "0"];
    let lines = |symbols, separator| matrix_rows(map, symbols, separator).join("\n") + "\n";
    let nested =
        |symbols, separator, between: &str| matrix_rows(map, symbols, separator).join(between);
    let Size { width, height } = map.maze.size();
    let floats = ["1.000000000000000000e+00", "0.000000000000000000e+00"];
    let indexed = (matrix_rows(map, bits, ",").iter().enumerate())
        .map(|(y, row)| format!("{y},{row}\n"))
        .join("");
    vec![
        lines(bits, ""),
        lines(bits, " "),
        lines(bits, "\t"),
        lines(bits, ","),
        lines(bits, ";"),
        lines(bits, ", ").replace('\n', ",\n"),
        lines(["\"1\"", "\"0\""], ","),
        lines(["TRUE", "FALSE"], ","),
        lines(["True", "False"], " "),
        lines(floats, " "),
        lines(floats, "\t"),
        format!("# my maze, saved (today)\n{}", lines(floats, ",")),
        format!("{height} {width}\n{}", lines(bits, "  ")),
        format!("# {height}x{width}\n{}", lines(floats, " ")),
        format!(",{}\n{indexed}", (0..width).join(",")),
        format!(",{}\n{indexed}", (0..width).join(",")).replace(',', "\t"),
        format!("{}\n{}", (0..width).join(" "), lines(bits, " ")),
        format!("# p=0.3\n{}", lines(bits, " ")),
        format!("sep=;\n{}", lines(bits, ";")),
        format!(
            "[[{}]]",
            nested(["np.int64(1)", "np.int64(0)"], ", ", "], [")
        ),
        format!("[[{}]]", nested(["np.True_", "np.False_"], ", ", "], [")),
        format!("[array([{}])]", nested(bits, ", ", "]), array([")),
        format!("[[{}]]", nested(["true", "false"], ", ", "], [")),
        format!("[[{}]]\n", nested(["1.", "0."], " ", "]\n [")),
        format!(
            "[\n  [\n    {}\n  ]\n]\n",
            nested(bits, ",\n    ", "\n  ],\n  [\n    ")
        ),
        format!(
            "map = np.array([[{}]], dtype=int)\n",
            nested(bits, ", ", "],\n\n  [")
        ),
        format!(
            "int maze[{height}][{width}] = {{{{{}}}}};\n",
            nested(bits, ",", "},\n{")
        ),
    ]
}

fn drawing_forms(map: &Map) -> Vec<String> {
    let own = map.to_string();
    let with = |symbols: &str| -> String {
        let symbol = |mark| {
            "#.SG"
                .find(mark)
                .and_then(|place| symbols.chars().nth(place))
        };
        own.chars()
            .map(|mark| symbol(mark).unwrap_or(mark))
            .collect()
    };
    let spread = |text: String, separator: &str| {
        text.lines()
            .map(|row| row.chars().join(separator) + "\n")
            .join("")
    };
    let mut forms: Vec<_> = ["# SG", "# SE", "# AB", "% P.", "% SG", "#.SE", "10SG"]
        .map(with)
        .into();
    forms.push(spread(with("# SE"), " "));
    forms.push(spread(with("# SE"), ",").replace(' ', ""));
    forms.push(with("# AB").replace(' ', "\u{a0}"));
    forms
}

pub fn png(map: &Map, [wall, floor]: [[u8; 3]; 2]) -> Vec<u8> {
    let size = map.maze.size();
    let pixel = |cell| {
        if map.maze.floor().contains(cell) {
            floor
        } else {
            wall
        }
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<_> = size.cells().flat_map(pixel).collect();
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    bytes
}

pub fn read(text: &str, legend: &str) -> Result<Map, String> {
    let legend = (!legend.is_empty()).then(|| legend.parse().unwrap());
    let file = MapFile::parse(text, legend.as_ref()).map_err(|error| error.to_string())?;
    file.into_playable().map_err(|error| error.to_string())
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn matrices_are_read_in_all_their_forms(map in any_matrix()) {
        for text in matrix_forms(&map).iter().flat_map(|form| variants(form)) {
            prop_assert_eq!(&read(&text, ""), &Ok(map.clone()), "{:?}", text);
        }
    }

    #[test]
    fn drawings_are_read_in_all_their_forms(map in any_drawing()) {
        for text in drawing_forms(&map).iter().flat_map(|form| variants(form)) {
            prop_assert_eq!(&read(&text, ""), &Ok(map.clone()), "{:?}", text);
        }
    }

    #[test]
    fn a_legend_reads_any_symbols(map in any_drawing(), symbols in prop::sample::subsequence("0123#.SGx█*_;[".chars().collect_vec(), 4).prop_shuffle()) {
        let text: String = map.to_string().chars().map(|mark| "#.SG".find(mark).map_or(mark, |place| symbols[place])).collect();
        let legend = ["wall", "floor", "start", "goal"].iter().zip(&symbols).map(|(name, symbol)| format!("{name}={symbol}")).join(",");
        prop_assert_eq!(legend.parse::<Legend>()?.to_string(), legend.clone());
        prop_assert_eq!(read(&text, &legend), Ok(map));
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn damaged_files_are_read_whole_or_refused_with_a_place(
        text in damaged((any_matrix(), any_drawing(), any::<prop::sample::Index>()).prop_map(|(matrix, drawing, form)| {
            form.get(&[matrix_forms(&matrix), drawing_forms(&drawing)].concat()).clone()
        })),
        legend in damaged(Just("wall=1,floor=space".to_owned())),
        has_legend: bool,
    ) {
        let legend = legend.parse().ok().filter(|_| has_legend);
        match MapFile::parse(&text, legend.as_ref()) {
            Ok(file) => prop_assert!(file.map.maze.size().contains(file.map.maze.goal)),
            Err(error) => prop_assert!(error.line >= 1 && error.column >= 1),
        }
    }
}

#[test]
fn a_file_that_could_mean_two_things_is_refused_with_a_legend_that_works() {
    let swapped = "01000\n01110\n00010\n01110\n00010";
    for (text, cause, meant) in [
        ("####\n#SF#\n####", "`F` is fire here", "####\n#SG#\n####"),
        (
            "#####\nS   F\n###  ",
            "may be the finish or a fire",
            "#####\nS...G\n###..",
        ),
        ("110\n011", "`1` is a wall here", "S.#\n#.G"),
        (
            swapped,
            "looks like a wall",
            "#S###\n#...#\n###.#\n#...#\n###G#",
        ),
        (
            "S   #\n  # #\n    G",
            "5×3 if those are floor and 3×3",
            "S...#\n..#.#\n....G",
        ),
        (
            " A#\n ##\n B #",
            "4 wide if those are floor and 3 wide",
            ".S#.\n.##.\n.G.#",
        ),
        (
            "S110\n0010\nG110",
            "its cells join the start to the goal",
            "S..#\n##.#\nG..#",
        ),
    ] {
        let error = read(text, "").unwrap_err();
        assert!(error.contains(cause), "{error}");
        let legend = error.split('"').nth(1).unwrap();
        assert_eq!(read(text, legend), Ok(meant.parse().unwrap()), "{error}");
    }
    assert_eq!(read("110\n011", "wall=0"), read("S.#\n#.G", ""));
    for (text, cause) in [
        (
            "0 0 1\n0 0\n1 0 0",
            "line 2, column 3: this row has 2 cells",
        ),
        ("0010\n101\n0000", "this row has 3 cells"),
        ("[[0, 0], [0, 0], [0", "cut short"),
        ("%%%%%\n%P..%\n%%%%%", "a second goal `.`"),
        ("[]", "empty"),
    ] {
        let error = read(text, "").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_gap_in_the_right_wall_survives_an_editor_that_trims_lines() {
    let meant = "#S###\n#...#\n#.#.G\n#####".parse().unwrap();
    assert_eq!(read("# ###\n#   #\n# #\n#####", ""), Ok(meant));
}

#[test]
fn every_command_reads_pictures_and_takes_a_legend() {
    let folder = Folder::new();
    let map: Map = "#S###\n#...#\n#.#.#\n###G#".parse().unwrap();
    folder.write("own.txt", map.to_string());
    folder.write("black.png", png(&map, [[0, 0, 0], [255, 254, 255]]));
    folder.write("red.png", png(&map, [[255, 0, 0], [255; 3]]));
    folder.write("numbers.csv", "9,2,9,9,9\n9,0,0,0,9\n9,0,8,0,9\n9,9,9,3,9");
    folder.write("cut.png", &png(&map, [[0; 3], [255; 3]])[..50]);
    let outputs = |flags: &str| {
        folder.run(&format!(
            "batch {flags} --fires 5 --q 0.3 --out out --fresh"
        ));
        (
            folder.solve(flags),
            folder.run(&format!("exact {flags}")),
            folder.trials("out"),
        )
    };
    for flags in [
        "--map black.png",
        "--map red.png --legend 'wall=#ff0000'",
        "--map numbers.csv --legend 'wall=9, wall=8,start=2,goal=3'",
    ] {
        assert_eq!(outputs(flags), outputs("--map own.txt"), "{flags}");
    }
    folder.write(
        "sweep.toml",
        "map = 'red.png'\nlegend = 'wall=#ff0000'\nfires = 5\nq = 0.3",
    );
    folder.run("batch --config sweep.toml --out file");
    assert_eq!(folder.trials("file"), folder.trials("out"));

    folder.refuses("solve --map red.png", 1, "--legend \"?=#ff0000\"");
    folder.refuses("solve --map cut.png", 1, "not a usable picture");
    folder.write("dark.png", png(&map, [[0; 3], [1; 3]]));
    folder.refuses("solve --map dark.png", 1, "black all over");
    folder.write("maze.zip", b"PK\x03\x04\0\0");
    folder.refuses(
        "solve --map maze.zip",
        1,
        "not text, a PNG or a NumPy array",
    );
    folder.refuses(
        "solve --map own.txt --legend wal=1",
        2,
        "did you mean `wall`",
    );
    folder.refuses(
        "solve --map own.txt --legend wall=1,floor=1.0",
        2,
        "two meanings",
    );
    folder.refuses("batch --legend wall=1", 2, "no map is given");
}
