//! Each screen's main path in a real window, with real key presses. The title bar tells the state.
//!
//! `xvfb-run -s '-screen 0 1280x800x24' cargo test --release window:: -- --ignored --test-threads 1`

use std::{
    process::{Child, Command},
    thread::sleep,
    time::Duration,
};

use crate::support::{Folder, eventually};

struct Window {
    child: Child,
    id: String,
}

fn xdotool(line: &str) -> String {
    let output = Command::new("xdotool")
        .args(line.split(' '))
        .output()
        .expect("xdotool is installed");
    String::from_utf8_lossy(&output.stdout).trim().into()
}

impl Window {
    fn open(folder: &Folder, line: &str, title: &str) -> Self {
        Self::open_with(folder.command(line), title)
    }

    fn open_with(mut command: Command, title: &str) -> Self {
        let child = command
            .env("DISPLAY", std::env::var("DISPLAY").expect("a display"))
            .spawn()
            .unwrap();
        let mut window = Self {
            child,
            id: String::new(),
        };
        window.id = eventually("a window", || {
            xdotool(&format!("search --onlyvisible --pid {}", window.child.id()))
                .lines()
                .next()
                .map(String::from)
        });
        xdotool(&format!("windowfocus --sync {}", window.id));
        window.expect(title);
        window
    }

    #[track_caller]
    fn expect(&self, title: &str) {
        let current = || xdotool(&format!("getwindowname {}", self.id));
        eventually(
            &format!("the title {title:?}; it was {:?}", current()),
            || current().contains(title).then_some(()),
        );
    }

    #[track_caller]
    fn press(&self, keys: &str, title: &str) {
        xdotool(&format!("key --delay 30 {keys}"));
        self.expect(title);
    }

    fn point(&self, x: u32, y: u32) {
        xdotool(&format!("mousemove --window {} {x} {y}", self.id));
        sleep(Duration::from_millis(500));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

#[test]
#[ignore = "needs a display and xdotool"]
fn play_reaches_the_exit_by_keys_and_by_click() {
    let folder = Folder::new();
    folder.write("map.txt", "S.###\n#.#F#\n#.###\n#.G##");
    let window = Window::open(&folder, "play --map map.txt --q 1", "Play: move 0");
    window.press("Down shift+Right", "move 1");
    window.press("space shift+s shift+Down", "move 4");
    window.press("Down", "escaped in 6");
    window.press("z", "move 5");
    window.press("r", "move 0");
    // The goal.
    window.point(475, 585);
    xdotool("click 1");
    window.expect("escaped in 5");
    window.press("r", "move 0");
    // Typing in the field for a code must not steer.
    window.point(1125, 750);
    xdotool("click 1");
    sleep(Duration::from_secs(1));
    xdotool("type dsss3");
    sleep(Duration::from_secs(1));
    window.press("Escape", "move 0");
    sleep(Duration::from_secs(1));
    window.press("shift+d", "move 1 ");
    window.press("F3 F12", "move 1 ");
    eventually("a screenshot", || {
        folder.path("firemaze-1.png").exists().then_some(())
    });
}

#[test]
#[ignore = "needs a display and xdotool"]
fn watch_ends_a_batchs_trial_as_the_batch_did() {
    let folder = Folder::new();
    folder.run("batch --dim 20 --mazes 1 --fires 1 --q 0.1 --strategies ember --out out");
    let row = &folder.trials("out")[0];
    let window = Window::open(
        &folder,
        &format!("watch --strategies ember --code {}", row["code"]),
        "Watch",
    );
    window.press("End", &format!("finished at tick {} ", row["steps"]));
    window.press("r", "paused at tick 0 ");
    window.press("Right Right Right Left", "paused at tick 2 ");
    drop(window);
    let at_tick = format!("watch --code {} --tick 3", row["code"]);
    Window::open(&folder, &at_tick, "paused at tick 3 ");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn search_steps_and_the_lab_runs() {
    let folder = Folder::new();
    let window = Window::open(&folder, "", "Play: move 0");
    window.press("3", "Search: running");
    window.press("r", "step 0 of");
    window.press("Right Right", "step 2 of");
    window.press("5", "Lab: ready");
    window.press("r", "Lab: done");
    // The points at q = 1, where nearly nobody escapes.
    window.point(919, 690);
    xdotool("click 1");
    window.expect("Watch");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn edit_paints_saves_and_plays() {
    let folder = Folder::new();
    let window = Window::open(&folder, "", "Play: move 0");
    window.press("4", "Edit: Untitled -");
    window.point(100, 170);
    // All within a frame or two, and the stroke must still begin where it was pressed.
    xdotool("mousedown 1 mousemove_relative 100 0 mousemove_relative 100 0 mouseup 1");
    window.expect("(unsaved)");
    // Esc closes the dialog, and while it is open the screen gets no keys.
    for keys in ["ctrl+s", "Escape", "ctrl+o", "2", "Escape"] {
        window.press(keys, "(unsaved)");
        sleep(Duration::from_secs(1));
    }
    window.press("2", "Watch");
    window.press("4", "(unsaved)");
    // So quick that Ctrl is up again before the frame begins.
    xdotool("key --delay 0 ctrl+s");
    sleep(Duration::from_secs(2));
    window.press("Return", "Edit: maze.txt -");
    assert!(
        folder
            .read("maze.txt")
            .lines()
            .take(3)
            .any(|row| row[..10].contains("####")),
        "{}",
        folder.read("maze.txt")
    );
    window.press("p", "Play: move 0");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn tab_does_not_take_the_keys_from_the_game() {
    let folder = Folder::new();
    folder.write("map.txt", "S...G#F");
    let window = Window::open(&folder, "play --map map.txt", "Play: move 0");
    for (keys, title) in [
        ("shift+Right", "move 1 "),
        ("space", "move 2 "),
        ("z", "move 1 "),
    ] {
        xdotool("key Tab");
        sleep(Duration::from_secs(1));
        window.press(keys, title);
    }
}

#[test]
#[ignore = "needs a display, xdotool and Mesa's OpenGL"]
fn it_draws_on_opengl_3_3() {
    let folder = Folder::new();
    let mut command = folder.command("watch --dim 10");
    command.envs([
        ("WGPU_BACKEND", "gl"),
        ("MESA_GL_VERSION_OVERRIDE", "3.3"),
        ("MESA_GLSL_VERSION_OVERRIDE", "330"),
    ]);
    // It gives up within its first frames if it cannot draw properly.
    Window::open_with(command, "Watch").press("End", "finished");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_killed_window_leaves_no_sweep_behind_for_long() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("tmp")).unwrap();
    let open = || {
        let mut command = folder.command("");
        command.env("TMPDIR", folder.path("tmp"));
        Window::open_with(command, "Play: move 0")
    };
    let window = open();
    window.press("5", "Lab: ready");
    window.press("r", "Lab: running");
    drop(window);
    assert!(!folder.list("tmp").is_empty());
    let _window = open();
    assert_eq!(folder.list("tmp"), [""; 0]);
}

#[test]
#[ignore = "needs a display and xdotool"]
fn drawing_frames_takes_no_more_and_more_memory() {
    let folder = Folder::new();
    folder.write("map.txt", format!("S{}G#F", ".".repeat(300)));
    let window = Window::open(&folder, "watch --map map.txt --strategies replan", "Watch");
    // Each step draws several frames.
    let kilobytes_after = |step: u32| -> u64 {
        window.press("r", "paused at tick 0 ");
        (1..=step).for_each(|tick| window.press("Right", &format!("paused at tick {tick} ")));
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", window.child.id())).unwrap();
        status
            .split_whitespace()
            .skip_while(|&word| word != "RssAnon:")
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    };
    let before = kilobytes_after(3);
    let after = kilobytes_after(30);
    assert!(after < before + 40_000, "{before} kB, then {after} kB");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_click_counts_after_the_window_has_gone_idle() {
    let folder = Folder::new();
    let window = Window::open(&folder, "", "Play: move 0");
    window.press("5", "Lab: ready");
    // The tab for Edit.
    window.point(378, 22);
    sleep(Duration::from_secs(3));
    xdotool("mousedown 1 sleep 0.15 mouseup 1");
    window.expect("Edit");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn the_first_level_takes_three_presses_and_its_board_goes_to_other_screens() {
    let folder = Folder::new();
    let window = Window::open(&folder, "", "Play: move 0");
    window.press("Right", "move 4 ");
    window.press("Down", "move 16 ");
    window.press("Right", "escaped in 22");
    // The third and the last of the buttons that take a board elsewhere.
    for (x, title) in [(1176, "Edit"), (1215, "Lab: ready")] {
        window.point(x, 720);
        xdotool("click 1");
        window.expect(title);
    }
    window.press("r", "Lab: done");
}

#[test]
#[ignore = "needs a display and xdotool"]
fn a_presented_race_waits_for_space() {
    let folder = Folder::new();
    let window = Window::open(&folder, "watch --present --dim 10", "paused at tick 0 ");
    sleep(Duration::from_secs(1));
    window.expect("paused at tick 0 ");
    window.press("space", "finished");
}
