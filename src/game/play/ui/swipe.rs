//! One finger drawn across the board is a move.

use bevy_egui::egui::{Event, Pos2, Response, TouchId, TouchPhase, Vec2};

use crate::world::Direction;

/// In points. Anything shorter is a tap that slipped.
const SHORTEST: f32 = 18.0;

/// The finger that came down alone on the board, and where.
#[derive(Default)]
pub(super) struct Swipe(Option<(TouchId, Pos2)>);

impl Swipe {
    /// Returns the way of a swipe that has just ended. It goes event by event, since a flick can fit in one frame.
    pub fn follow(&mut self, board: &Response) -> Option<Direction> {
        let (events, is_pinching) = board
            .ctx
            .input(|input| (input.events.clone(), input.multi_touch().is_some()));
        let mut swiped = None;
        for event in events {
            let Event::Touch { id, phase, pos, .. } = event else {
                continue;
            };
            match (phase, self.0) {
                (TouchPhase::Move, _) => {}
                (TouchPhase::Start, None) if board.rect.contains(pos) && !is_pinching => {
                    self.0 = Some((id, pos))
                }
                (TouchPhase::End, Some((finger, from))) if finger == id => {
                    swiped = direction(pos - from);
                    self.0 = None;
                }
                _ => self.0 = None,
            }
        }
        swiped
    }
}

fn direction(shift: Vec2) -> Option<Direction> {
    let along = |way: &Direction| {
        let (across, down) = way.offset();
        shift.dot(Vec2::new(across as f32, down as f32))
    };
    let nearest = Direction::ALL
        .into_iter()
        .max_by(|one, other| along(one).total_cmp(&along(other)));
    nearest.filter(|_| shift.length() >= SHORTEST)
}
