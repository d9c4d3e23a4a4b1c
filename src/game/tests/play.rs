use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyD, KeyH, KeyR, KeyZ, Space};

use super::*;
use crate::game::{
    layer::NEVER,
    notice::Notice,
    play::{Ending, GhostReplay, Hints, Steering},
};

#[test]
fn bumping_a_wall_or_the_fire_costs_no_turn() {
    let mut game = Harness::playing("S.G\nF##", 0);
    game.tap(&[ArrowUp, ArrowDown, ArrowLeft]);
    assert_eq!(game.tick(), 0);
    game.tap(&[Space, KeyD, ArrowRight]);
    assert_eq!(game.endings(), [(Outcome::Escaped, 3)]);
}

#[test]
fn a_tap_is_answered_in_its_own_frame() {
    let mut game = Harness::playing("S.....G#F", 0);
    for tick in 1..=4 {
        game.key(ArrowRight, ButtonState::Pressed);
        game.key(ArrowRight, ButtonState::Released);
        game.frames(1);
        assert_eq!(game.tick(), tick);
    }
}

#[test]
fn a_held_key_stops_before_danger_and_a_tap_goes_on() {
    for (map, safe_steps) in [("S.....G\n####F##", 3), ("S...^.G\n.......\nF######", 3)] {
        let mut game = Harness::playing(map, 0);
        game.key(ArrowRight, ButtonState::Pressed);
        game.frames(200);
        assert_eq!(game.tick(), safe_steps);
        game.key(ArrowRight, ButtonState::Released);
        game.tap(&[ArrowRight]);
        assert_eq!(game.tick(), safe_steps + 1);
    }
}

#[test]
fn nothing_moves_after_a_key_is_released() {
    let mut game = Harness::playing(&format!("S{}G#F", ".".repeat(90)), 0);
    game.key(ArrowRight, ButtonState::Pressed);
    game.frames(40);
    game.key(ArrowRight, ButtonState::Released);
    let moves = game.tick();
    game.frames(100);
    assert!(
        moves > 3 && game.tick() == moves,
        "{moves}, then {}",
        game.tick()
    );
}

#[test]
fn a_click_walks_round_walls() {
    let mut game = Harness::playing("S#G#F\n...##", 0);
    game.get_mut::<Steering>().destination = Some(Cell::new(2, 0));
    game.frames(60);
    assert_eq!(game.endings(), [(Outcome::Escaped, 4)]);
}

#[test]
fn in_real_time_the_fire_waits_only_for_the_first_key() {
    let mut game = Harness::playing("F...S....G", 100);
    game.world_mut().send_event(Order::SetRealTime(true));
    game.frames(100);
    assert_eq!(game.tick(), 0);
    game.tap(&[Space]);
    game.frames(100);
    assert_eq!(game.endings(), [(Outcome::Burned, 4)]);
}

#[test]
fn undo_after_death_and_retry_meet_the_same_fire_and_count_as_help() {
    let mut game = Harness::playing("F.....\n......\n...S..\n......\n.....G", 40);
    let die = |game: &mut Harness| {
        while game.endings().is_empty() {
            game.tap(&[Space]);
        }
        (
            game.tick(),
            game.get::<Recording>().ignitions.values().to_vec(),
        )
    };
    let first = die(&mut game);
    assert!(!game.session().assisted);
    game.tap(&[KeyZ]);
    assert_eq!(
        (game.tick(), game.endings(), game.session().assisted),
        (first.0 - 1, vec![], true)
    );
    assert_eq!(die(&mut game), first);
    game.tap(&[KeyR]);
    assert_eq!(game.tick(), 0);
    assert_eq!(die(&mut game), first);
}

#[test]
fn a_hint_shows_a_way_out_and_counts_as_help() {
    let mut game = Harness::playing("S...G\n.###.\n....F", 10);
    game.tap(&[KeyH]);
    game.until(|game| game.get::<Hints>().latest.is_some());
    let insight = &game.get::<Hints>().latest.as_ref().unwrap().insight;
    assert_eq!(
        insight.route.as_ref().unwrap().cells().collect::<Vec<_>>(),
        [1, 2, 3, 4].map(|x| Cell::new(x, 0))
    );
    assert!(
        insight.forecast.as_ref().unwrap().risk(Cell::new(4, 1)) > 0.1 && game.session().assisted
    );
}

#[test]
fn the_ending_names_the_last_chance_and_how_the_strategies_did() {
    // The goal ignites at tick 5, so there are exactly two moves to spare.
    let mut game = Harness::playing("S..G....F", 100);
    game.tap(&[Space; 5]);
    game.until(|game| {
        game.world()
            .get_resource::<Ending>()
            .is_some_and(|ending| ending.review.is_some())
    });
    let review = game.get::<Ending>().review.as_ref().unwrap();
    assert_eq!(
        (game.endings(), review.last_chance),
        (vec![(Outcome::CutOff, 5)], Some(2))
    );
    assert!(
        review.ghosts.len() == 6
            && review
                .ghosts
                .iter()
                .all(|ghost| ghost.trail.last() == Some(&Cell::new(3, 0)))
    );

    game.tap(&[KeyCode::KeyG]);
    game.until(|game| game.get::<GhostReplay>().step() == 5);
    game.tap(&[KeyZ]);
    assert!(
        *game.get::<State<Phase>>() == Phase::Running
            && !game.world().contains_resource::<GhostReplay>()
    );
}

#[test]
fn the_game_ends_when_no_way_out_is_left() {
    let mut game = Harness::playing("S....G\n###F##", 100);
    game.tap(&[ArrowRight, ArrowRight]);
    assert_eq!(game.endings(), [(Outcome::CutOff, 1)]);
}

#[test]
fn a_refused_hint_is_no_help() {
    let row = ".".repeat(2100);
    let rows = vec![row.as_str(); 2098].join("\n");
    let mut game = Harness::playing(&format!("SG{}\n{rows}\n{}F", &row[2..], &row[1..]), 10);
    game.tap(&[KeyH]);
    game.until(|game| game.get::<Notice>().is_problem);
    assert!(!game.session().assisted && !game.session().hints_on);
}

/// Presses each key once the player has come to rest, and returns the tick after each.
fn ticks_after(game: &mut Harness, keys: &[KeyCode]) -> Vec<u32> {
    let press = |&key| {
        game.tap(&[key]);
        game.until(|game| !game.get::<Steering>().is_busy());
        game.tick()
    };
    keys.iter().map(press).collect()
}

#[test]
fn one_press_runs_round_bends_and_past_dead_ends_to_the_next_choice() {
    let mut game = Harness::rescuing("S..####P##F\n##.##.#.###\n##........G", 0);
    // To the fork, to the person, and out, since the way back to the start is now a dead end.
    assert_eq!(
        ticks_after(&mut game, &[ArrowRight, ArrowUp, ArrowDown]),
        [9, 11, 16]
    );
    assert_eq!(game.endings(), [(Outcome::Escaped, 16)]);
}

#[test]
fn a_run_neither_nears_the_fire_nor_leaves_anyone_unasked() {
    let mut past_fire = Harness::rescuing("S.......G\n######F##", 0);
    assert_eq!(ticks_after(&mut past_fire, &[ArrowRight; 3]), [1, 2, 3]);
    let mut with_waiting = Harness::rescuing("P.S....G#F", 0);
    assert_eq!(ticks_after(&mut with_waiting, &[ArrowRight; 2]), [4, 5]);
    // The person burns at tick 3.
    let mut with_news = Harness::rescuing("F..P##########\n##############\nS............G", 100);
    assert_eq!(ticks_after(&mut with_news, &[ArrowRight]), [3]);
}

#[test]
fn a_run_in_fog_does_not_tell_a_dead_end_that_is_out_of_sight() {
    let map = "S.......G#F\n###.#######\n###.#######\n###.#######\n###.#######";
    for (fog, tick) in [(false, 8), (true, 3)] {
        let mut game = Harness::rescuing(map, 0);
        game.open(&Challenge::Given(Puzzle {
            fog,
            ..drawn(map, 0).into()
        }));
        assert_eq!(ticks_after(&mut game, &[ArrowRight]), [tick]);
    }
}

#[test]
fn taps_during_a_run_do_not_overshoot_and_space_stops_it() {
    let map = "########P###\nS..........G\n############\nF###########";
    let mut game = Harness::rescuing(map, 0);
    game.tap(&[ArrowRight, ArrowRight]);
    assert_eq!(ticks_after(&mut game, &[ArrowRight]), [8]);
    game.tap(&[KeyR, ArrowRight]);
    assert_eq!(ticks_after(&mut game, &[Space]), [1]);
}

#[test]
fn fog_lifts_only_around_the_player_and_falls_again_on_undo() {
    let mut game = Harness::playing("S.G#F", 0);
    game.open(&Challenge::Given(Puzzle {
        fog: true,
        ..drawn("S......G#F", 0).into()
    }));
    let in_sight = |game: &Harness| {
        game.session()
            .seen
            .as_ref()
            .unwrap()
            .values()
            .iter()
            .filter(|&&tick| tick != NEVER)
            .count()
    };
    game.tap(&[ArrowRight]);
    assert_eq!(in_sight(&game), 4);
    game.tap(&[KeyZ]);
    assert_eq!(in_sight(&game), 3);
}

#[test]
fn a_game_survives_a_visit_to_another_screen() {
    let mut game = Harness::playing("S...G#F", 0);
    game.tap(&[ArrowRight, ArrowRight, KeyCode::Digit2]);
    game.until(|game| game.get::<Recording>().agents.len() == 4);
    game.tap(&[KeyCode::Digit1, ArrowRight, ArrowRight]);
    assert_eq!(
        (game.endings(), game.session().assisted),
        (vec![(Outcome::Escaped, 4)], false)
    );
}

#[test]
fn letter_keys_do_what_the_hints_say_on_any_layout() {
    use KeyCode::{KeyG, KeyS, KeyW};
    // The place and label of the keys for right, up, undo and retry.
    let azerty = [(KeyD, "d"), (KeyZ, "w"), (KeyW, "z"), (KeyR, "r")];
    let colemak = [(KeyG, "d"), (KeyW, "w"), (KeyZ, "z"), (KeyS, "r")];
    let russian = [(KeyD, "в"), (KeyW, "Ц"), (KeyZ, "я"), (KeyR, "к")];
    for layout in [azerty, colemak, russian] {
        let mut game = Harness::playing("...G#F\n....##\nS...##\n....##", 0);
        let places = layout.map(|(code, label)| {
            game.labelled_key(code, Key::Character(label.into()), ButtonState::Pressed);
            game.labelled_key(code, Key::Character(label.into()), ButtonState::Released);
            game.frames(3);
            (
                game.tick(),
                game.with_runners(|runners| {
                    runners
                        .named("you")
                        .unwrap()
                        .trail
                        .last()
                        .unwrap()
                        .to_string()
                }),
            )
        });
        assert_eq!(
            places,
            [(1, "1,2"), (2, "1,1"), (1, "1,2"), (0, "0,2")]
                .map(|(tick, cell)| (tick, cell.into()))
        );
    }
}

#[test]
fn a_click_in_the_fog_walks_until_an_obstacle_comes_into_sight() {
    let map = "S......#..G\n...........\n###########\nF##########";
    let mut game = Harness::playing(map, 0);
    game.open(&Challenge::Given(Puzzle {
        fog: true,
        ..drawn(map, 0).into()
    }));
    game.get_mut::<Steering>().destination = Some(Cell::new(9, 0));
    game.frames(100);
    assert_eq!(game.tick(), 5);
}

#[test]
fn dealing_can_be_stopped_and_the_game_goes_on() {
    let mut game = Harness::playing("S...G#F", 0);
    game.tap(&[ArrowRight]);
    // With no spread, no board is ever tense.
    let mut terms = crate::puzzle::Level::DAILY.terms(Seed(0));
    terms.first.q = Probability::ZERO;
    game.order(Order::Open(Challenge::Custom(terms)));
    assert_eq!(*game.get::<State<Phase>>(), Phase::Picking);
    game.order(Order::StopDealing);
    game.tap(&[ArrowRight]);
    assert_eq!(game.tick(), 2);
}

#[test]
fn shift_counts_only_for_the_keys_pressed_while_it_is_down() {
    use ButtonState::{Pressed, Released};

    let mut game = Harness::new(Screen::Play, Some(drawn("S.....G#F", 0)), None, None);
    // All in one frame.
    game.key(KeyCode::ShiftLeft, Pressed);
    game.key(KeyCode::ArrowRight, Pressed);
    game.key(KeyCode::ArrowRight, Released);
    game.key(KeyCode::ShiftLeft, Released);
    game.frames(30);
    assert_eq!(game.tick(), 1);

    game.key(KeyCode::ShiftLeft, Pressed);
    game.frames(1);
    game.key(KeyCode::ShiftLeft, Released);
    game.tap(&[KeyCode::ArrowRight]);
    game.frames(100);
    assert_eq!(game.endings(), [(Outcome::Escaped, 6)]);
}
