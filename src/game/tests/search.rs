use super::*;
use crate::game::{edit::brush::Stroke, handover::Board, search::Viewer};

#[test]
fn a_wall_that_is_drawn_is_searched_round_at_once_and_can_be_cleared() {
    let mut game = Harness::playing("S.G#F", 0);
    game.send(
        Screen::Search,
        Board::Map(
            Arc::new("S...G\n.....\n.....".parse().unwrap()),
            Probability::ZERO,
        ),
    );
    let mut lengths = Vec::new();
    for _ in 0..2 {
        game.until(|game| !game.get::<Viewer>().is_preparing());
        let begin = Stroke::Begin {
            cell: Cell::new(2, 0),
            is_main: true,
        };
        for stroke in [begin, Stroke::Drag(Cell::new(2, 1)), Stroke::End] {
            game.get_mut::<Viewer>().paint(stroke);
        }
        game.frames(1);
        game.until(|game| !game.get::<Viewer>().is_preparing());
        let viewer = game.get::<Viewer>();
        let comparison = viewer.comparison.as_ref().unwrap();
        assert_eq!(viewer.timeline.step(), comparison.steps());
        lengths.push(comparison.searches[1].found.length().unwrap());
    }
    assert_eq!(lengths, [8, 4]);
}
