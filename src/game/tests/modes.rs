use jiff::civil::date;

use super::*;
use crate::game::{
    notice::Notice,
    play::{Ending, daily},
    profile::{BestRun, Profile},
};

fn open_run(folder: &Path) -> Harness {
    let mut game = Harness::new(Screen::Play, Some(drawn("S.G#F", 0)), None, Some(folder));
    game.order(Order::OpenRun);
    game.until_dealt();
    game
}

fn deck(game: &Harness) -> u32 {
    match game.session().challenge {
        Challenge::Deck { number, .. } => number,
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn a_run_scores_each_deck_once_and_ends_at_the_first_death() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open_run(folder.path());
    let mut score = 0;
    for number in 1..=2 {
        assert_eq!(deck(&game), number);
        game.walk_to_par();
        score += 30 + 10 * game.get::<Ending>().saved as u32;
        assert_eq!(game.get::<Ending>().tally.unwrap().score, score);
        // Playing a finished deck again is only practice.
        game.tap(&[KeyCode::KeyR]);
        game.walk_to_par();
        game.tap(&[KeyCode::Enter]);
        game.until_dealt();
    }
    game.wait_for_death();
    let saved = Profile::open(Some(folder.path()), &mut Notice::default());
    assert_eq!(
        (saved.best_run, &saved.run),
        (BestRun { score, decks: 2 }, &None)
    );
    game.tap(&[KeyCode::Enter]);
    game.until_dealt();
    assert_eq!(deck(&game), 1);
}

#[test]
fn a_deck_takes_no_help_and_cannot_be_started_again_by_leaving() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open_run(folder.path());
    let puzzle = game.session().board.puzzle.clone();
    let trail = game.session().board.par.clone().unwrap().trail;
    game.walk(&trail[..4]);
    game.tap(&[KeyCode::KeyZ, KeyCode::KeyR, KeyCode::KeyH, KeyCode::KeyN]);
    assert!(game.tick() == 3 && !game.session().hints_on);

    game.open(&Challenge::Level(0));
    game.order(Order::OpenRun);
    game.until_dealt();
    game.walk(&trail[3..6]);
    assert_eq!(game.tick(), 5);

    game.world_mut().send_event(AppExit::Success);
    game.frames(1);
    let reopened = open_run(folder.path());
    assert_eq!(
        (reopened.tick(), &reopened.session().board.puzzle),
        (5, &puzzle)
    );
}

#[test]
fn the_streak_counts_days_in_a_row_and_the_result_holds_no_count_of_people_or_moves() {
    let mut game = Harness::playing("S.G#F", 0);
    for day in [date(2026, 12, 29), date(2026, 12, 31), date(2027, 1, 1)] {
        game.open(&Challenge::Daily(day));
        game.walk_to_par();
    }
    let today = date(2027, 1, 2);
    let streak = |game: &Harness, day| daily::streak(game.get::<Profile>(), day);
    let result = |game: &Harness, day| daily::result(game.get::<Profile>(), day);
    assert_eq!(
        [today, date(2027, 1, 3)].map(|day| streak(&game, day)),
        [2, 0]
    );
    assert_eq!(
        result(&game, date(2027, 1, 1)),
        "firemaze 2027-01-01: 🥇 gold, first go, streak 2"
    );

    game.open(&Challenge::Daily(today));
    game.wait_for_death();
    assert_eq!(
        result(&game, today),
        "firemaze 2027-01-02: 🔥 I did not get out"
    );
    game.open(&Challenge::Daily(today));
    game.walk_to_par();
    assert_eq!(
        result(&game, today),
        "firemaze 2027-01-02: 🥇 gold, with help, streak 3"
    );
}
