use itertools::iproduct;
use strum::VariantArray;

use super::*;
use crate::{
    game::{
        Presenting,
        edit::{Editor, Tool},
        handover::{Board, SendBoard},
        lab::SweepForm,
        search::Viewer,
        watch::Race,
    },
    world::Map,
};

impl Harness {
    pub(super) fn send(&mut self, to: Screen, board: Board) {
        self.world_mut().send_event(SendBoard { to, board });
        self.frames(1);
        self.until(|game| *game.get::<State<Screen>>() == to);
    }

    fn map_on(&self, screen: Screen) -> Option<Map> {
        let map = match screen {
            Screen::Play => self.session().board.prepared.maze.map(),
            Screen::Watch => self.get::<Race>().current.as_ref()?.0.maze.map(),
            Screen::Search => &self.get::<Viewer>().comparison.as_ref()?.map,
            Screen::Edit => self.get::<Editor>().document.map(),
            Screen::Lab => self.get::<SweepForm>().map.as_ref()?,
        };
        Some(map.clone())
    }
}

#[test]
fn every_screen_takes_a_trial_and_a_map() {
    let generated = PreparedTrial::prepare(Trial::default(), &[]).unwrap();
    let map: Arc<Map> = Arc::new("S..\n.^.\nF.G".parse().unwrap());
    let boards = [
        (
            Board::Puzzle(generated.trial.clone().into()),
            &generated.maze.map().maze,
        ),
        (Board::Map(map.clone(), Probability::percent(40)), &map.maze),
    ];
    let mut game = Harness::playing("S.G#F", 0);
    for ((board, maze), &to) in iproduct!(&boards, Screen::VARIANTS) {
        game.send(to, board.clone());
        game.until(|game| game.map_on(to).is_some_and(|map| map.maze == **maze));
    }
}

#[test]
fn a_generated_board_reaches_the_editor_with_its_first_fire_and_waits_for_unsaved_work() {
    let mut game = Harness::new(Screen::Watch, Some(Trial::default()), None, None);
    let first_fire = game.of_trial::<crate::sim::VisibleFire>().cells()[0];
    let mut editor = game.get_mut::<Editor>();
    editor.document.press(Tool::Trap, Cell::new(1, 1));
    editor.document.release();
    let drawing = game.map_on(Screen::Edit);
    game.send(Screen::Edit, Board::Puzzle(Trial::default().into()));
    assert_eq!(game.map_on(Screen::Edit), drawing);
    game.world_mut()
        .send_event(crate::game::edit::Request::Discard);
    game.frames(2);
    assert_eq!(game.map_on(Screen::Edit).unwrap().fires, [first_fire]);
}

#[test]
fn the_lab_sweeps_a_map() {
    let mut game = Harness::playing("S.G#F", 0);
    // Fire on the only way stops everyone, unless it cannot spread.
    game.send(
        Screen::Lab,
        Board::Map(Arc::new("S...G\n###F#".parse().unwrap()), Probability::ONE),
    );
    game.get_mut::<SweepForm>().q = "0,1".into();
    game.tap(&[KeyCode::KeyR]);
    game.until(|game| !game.get::<SweepForm>().is_running());
    let summary = game
        .get::<SweepForm>()
        .run
        .as_ref()
        .unwrap()
        .live()
        .summary
        .clone()
        .unwrap();
    assert_eq!(summary.rows.len(), 8);
    for row in &summary.rows {
        assert_eq!((row.trials, row.rate), (1000, 1.0 - row.q.get()));
    }
}

#[test]
fn looking_at_a_board_in_play_on_another_screen_is_help() {
    let mut game = Harness::playing("S..G#F", 0);
    game.send(Screen::Watch, Board::Puzzle(Trial::default().into()));
    assert!(!game.session().assisted);
    let board = Board::Puzzle(game.session().board.puzzle.clone());
    game.send(Screen::Watch, board);
    assert!(game.session().assisted);
}

#[test]
fn a_presented_race_waits_to_be_started() {
    let mut game = Harness::new(Screen::Watch, Some(Trial::default()), None, None);
    let step = |game: &Harness| game.get::<Race>().timeline.step();
    game.until(|game| step(game) > 2);
    game.tap(&[KeyCode::KeyL]);
    game.frames(50);
    assert_eq!(step(&game), 0);
    game.tap(&[KeyCode::Space]);
    game.until(|game| step(game) > 2);

    game.tap(&[KeyCode::KeyN]);
    game.until(|game| game.get::<Race>().current.as_ref().unwrap().0.trial.maze == 1);
    game.frames(50);
    assert_eq!(step(&game), 0);
    game.tap(&[KeyCode::Escape]);
    assert!(!game.get::<Presenting>().0);
}
