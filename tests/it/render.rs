//! `firemaze render`.

use std::{fs::File, io::BufReader};

use crate::support::Folder;

/// The goal ignites at tick 5, and `replan` is there at tick 3.
const BOARD: &str = "render --map map.txt --q 1 --strategies replan";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("map.txt", "S..G....F");
    folder
}

/// Its width, and its pixels as red, green, blue and opacity.
fn read_png(folder: &Folder, name: &str) -> (usize, Vec<u8>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (
        reader.next_frame(&mut pixels).unwrap().width as usize,
        pixels,
    )
}

#[test]
fn a_picture_shows_its_tick_in_either_theme() {
    let folder = folder();
    for (theme, paper) in [("light", 255), ("dark", 12)] {
        folder.run(&format!("{BOARD} --tick 2 --theme {theme} --out tick.PNG"));
        let (width, pixels) = read_png(&folder, "tick.PNG");
        // Near the top of each of the nine cells, which are 88 pixels wide.
        let is_alight = |cell: usize| {
            let pixel = &pixels[4 * (32 * width + 28 + 88 * cell + 4)..];
            pixel[0] > 200 && pixel[2] < 60
        };
        assert_eq!(
            (0..9).filter(|&cell| is_alight(cell)).collect::<Vec<_>>(),
            [6, 7, 8]
        );
        assert_eq!(pixels[0], paper);
    }
    folder.run(&format!("{BOARD} --tick 2 --out early.svg"));
    let (_, message) = folder.outputs(&format!("{BOARD} --tick 4000000000 --out late.svg"), 0);
    assert!(message.contains("ends at tick 3") && folder.read("late.svg").contains("escaped in 3"));
    assert!(
        folder.read("early.svg").contains(">replan<")
            && !folder.read("early.svg").contains("escaped")
    );
}

#[test]
fn a_film_has_a_frame_a_tick_and_ends_as_the_picture_does() {
    let folder = folder();
    folder.run(&format!("{BOARD} --out race.gif"));
    folder.run(&format!("{BOARD} --out end.png"));
    let (width, picture) = read_png(&folder, "end.png");

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut film = options
        .read_info(File::open(folder.path("race.gif")).unwrap())
        .unwrap();
    let mut screen = vec![0; picture.len()];
    let mut frames = 0;
    while let Some(frame) = film.read_next_frame().unwrap() {
        frames += 1;
        let band = screen[4 * width * usize::from(frame.top)..].chunks_mut(4);
        for (shown, new) in band
            .zip(frame.buffer.chunks(4))
            .filter(|(_, new)| new[3] > 0)
        {
            shown.copy_from_slice(new);
        }
    }
    let wrong = screen
        .iter()
        .zip(&picture)
        .filter(|(one, other)| one.abs_diff(**other) > 40);
    assert_eq!(frames, 4);
    assert!(wrong.count() < 100);
}

#[test]
fn bad_requests_are_refused_and_write_nothing() {
    let folder = folder();
    folder.refuses(&format!("{BOARD} --out race.mp4"), 2, ".svg, .png or .gif");
    folder.refuses(
        &format!("{BOARD} --out nowhere/race.png"),
        1,
        "cannot write",
    );
    folder.refuses(
        &format!("{BOARD} --bot x=./absent --out race.png"),
        1,
        "cannot start",
    );
    folder.refuses("render --strategies exact --out race.png", 1, "at most");
    assert_eq!(folder.list(""), ["map.txt"]);
}

#[test]
fn the_map_is_never_overwritten() {
    let folder = Folder::new();
    folder.run("render --dim 5 --out maze.png");
    let before = std::fs::read(folder.path("maze.png")).unwrap();
    folder.refuses(
        "render --map maze.png --out ./maze.png",
        2,
        "the file that --map reads",
    );
    assert_eq!(std::fs::read(folder.path("maze.png")).unwrap(), before);
}
