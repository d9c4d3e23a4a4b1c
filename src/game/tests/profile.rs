use std::fs;

use super::*;
use crate::game::{
    notice::Notice,
    profile::{Escape, Profile},
};

const STORED: &str = include_str!("../../../tests/stored/format-1/progress.toml");

/// Opens the game on saved progress, changes a setting, and returns it with its data folder.
fn open_and_change(saved: &str) -> (Harness, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("progress.toml"), saved).unwrap();
    let mut game = Harness::new(Screen::Play, None, None, Some(folder.path()));
    game.world_mut().send_event(Order::SetRealTime(true));
    game.until(|game| game.world().contains_resource::<Session>());
    (game, folder)
}

#[test]
fn released_progress_opens_whole_at_the_next_level() {
    let (game, folder) = open_and_change(STORED);
    assert_eq!(game.get::<Session>().challenge, Challenge::Level(2));
    let reopened = Profile::open(Some(folder.path()), &mut Notice::default());
    assert_eq!(
        reopened.records["level-2"].best,
        Some(Escape {
            assisted: true,
            steps: 31,
            medal: None
        })
    );
    assert_eq!(
        (
            reopened.records.len(),
            reopened.preferences.ui_scale,
            reopened.preferences.real_time
        ),
        (3, 1.25, true)
    );
}

#[test]
fn format_2_progress_opens_whole() {
    let stored = include_str!("../../../tests/stored/format-2/progress.toml");
    let (_game, directory) = open_and_change(stored);
    let saved = fs::read_to_string(directory.path().join("progress.toml")).unwrap();
    let expected = stored.replace("real_time = false", "real_time = true");
    assert_ne!(expected, stored);
    assert_eq!(saved.parse::<toml::Table>(), expected.parse());
}

#[test]
fn an_escape_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Harness::new(
        Screen::Play,
        Some(drawn("S.G#F", 0)),
        None,
        Some(folder.path()),
    );
    game.get_mut::<Session>().challenge = Challenge::Level(4);
    game.tap(&[KeyCode::ArrowRight]);
    game.until(|game| !game.endings().is_empty());
    let record = Profile::open(Some(folder.path()), &mut Notice::default()).records["level-5"];
    assert_eq!(
        (record.tries, record.best),
        (
            1,
            Some(Escape {
                assisted: false,
                steps: 2,
                medal: Some(crate::puzzle::Medal::Gold)
            })
        )
    );
}

#[test]
fn a_damaged_file_is_set_aside() {
    let (game, folder) = open_and_change("format = 1\n[records");
    assert_eq!(
        fs::read_to_string(folder.path().join("progress.damaged-1.toml")).unwrap(),
        "format = 1\n[records"
    );
    assert!(game.get::<Notice>().is_problem && folder.path().join("progress.toml").exists());
}

#[test]
fn a_newer_file_is_left_alone() {
    let (game, folder) = open_and_change("format = 3\nrecords = 7");
    assert_eq!(
        fs::read_to_string(folder.path().join("progress.toml")).unwrap(),
        "format = 3\nrecords = 7"
    );
    assert!(
        game.get::<Notice>()
            .text
            .as_ref()
            .unwrap()
            .contains("newer firemaze")
    );
}

#[test]
fn a_released_star_outlasts_a_medal_won_with_help() {
    let (mut game, folder) = open_and_change(STORED);
    game.order(Order::SetRealTime(false));
    let best = || {
        Profile::open(Some(folder.path()), &mut Notice::default()).records["level-1"]
            .best
            .unwrap()
    };
    game.open(&Challenge::Level(0));
    game.tap(&[KeyCode::Space, KeyCode::KeyZ]);
    game.walk_to_par();
    assert_eq!(
        (best().assisted, best().steps, best().medal),
        (false, 18, None)
    );
    game.open(&Challenge::Level(0));
    game.walk_to_par();
    assert_eq!(
        (best().assisted, best().medal),
        (false, Some(crate::puzzle::Medal::Gold))
    );
}
