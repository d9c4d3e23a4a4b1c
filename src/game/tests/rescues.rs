use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, KeyZ, Space};

use super::*;
use crate::{
    game::play::{Effect, Ending, MomentKind, Plight, Steering},
    puzzle::{LEVELS, Medal},
};

impl Harness {
    fn plights(&mut self) -> Vec<Plight> {
        let mut people = self.world_mut().query::<&Plight>();
        people.iter(self.world()).copied().collect()
    }

    fn moments(&mut self) -> Vec<MomentKind> {
        let mut effects = self.world_mut().query::<&Effect>();
        effects
            .iter(self.world())
            .map(|effect| effect.moment.kind)
            .collect()
    }

    fn stepping(map: &str, q: u8) -> Self {
        let mut game = Self::rescuing(map, q);
        game.order(Order::SetRunCorridors(false));
        game
    }
}

#[test]
fn medals_follow_from_who_was_saved_and_who_could_have_been() {
    // The fire reaches the third person at tick 3, as soon as anybody could.
    let map = "F..PPPS.G";
    for (fetched, medal) in [(0, Medal::Bronze), (1, Medal::Silver), (2, Medal::Gold)] {
        let mut game = Harness::stepping(map, 100);
        game.tap(&vec![ArrowLeft; fetched]);
        game.tap(&vec![ArrowRight; fetched + 2]);
        let ending = game.get::<Ending>();
        assert_eq!((ending.saved, ending.medal), (fetched, Some(medal)));
        assert!(game.moments().contains(&MomentKind::Win(medal)));
    }
}

#[test]
fn nobody_is_saved_by_a_player_who_burns() {
    let mut game = Harness::stepping("F..PS.G", 100);
    game.tap(&[ArrowLeft]);
    assert_eq!(game.plights(), [Plight::Following(1)]);
    assert_eq!(game.moments(), [MomentKind::Rescue]);
    game.wait_for_death();
    let ending = game.get::<Ending>();
    assert_eq!((ending.saved, ending.medal), (0, None));
}

#[test]
fn undo_and_other_screens_put_people_back_as_they_were() {
    let mut game = Harness::stepping("F.P#####\n########\nPS.....G", 100);
    game.tap(&[ArrowLeft, Space]);
    assert_eq!(game.plights(), [Plight::Lost, Plight::Following(1)]);
    game.tap(&[KeyCode::Digit3]);
    assert_eq!(game.plights(), []);
    game.tap(&[KeyCode::Digit1]);
    assert_eq!(
        (game.plights(), game.moments()),
        (vec![Plight::Lost, Plight::Following(1)], vec![])
    );
    game.tap(&[KeyZ, KeyZ]);
    assert_eq!(game.plights(), [Plight::Waiting; 2]);
}

#[test]
fn getting_clear_of_the_fire_is_a_near_miss() {
    let mut game = Harness::stepping("S.F\n#.#\n#.#\n#.G", 0);
    game.tap(&[ArrowRight, Space]);
    assert_eq!(game.moments(), []);
    game.tap(&[ArrowDown, ArrowDown]);
    assert_eq!(game.moments(), [MomentKind::NearMiss]);
    game.frames(100);
    assert_eq!(game.moments(), []);
}

#[test]
fn a_click_does_not_walk_through_the_exit() {
    let mut game = Harness::stepping("SGP#F\n...##", 0);
    game.get_mut::<Steering>().destination = Some(Cell::new(2, 0));
    game.frames(60);
    assert_eq!(
        (game.endings(), game.plights()),
        (vec![], vec![Plight::Following(4)])
    );
}

#[test]
fn the_way_to_par_earns_gold_on_every_level() {
    let mut game = Harness::playing("S.G#F", 0);
    for challenge in (0..LEVELS.len())
        .map(Challenge::Level)
        .chain([Challenge::today()])
    {
        game.open(&challenge);
        game.walk_to_par();
        let par = game.session().board.par.as_ref().unwrap().saved;
        let ending = game.get::<Ending>();
        assert_eq!(
            (ending.saved, ending.medal),
            (par, Some(Medal::Gold)),
            "{challenge:?}"
        );
    }
    let daily = game.session().board.puzzle.clone();
    game.tap(&[KeyCode::KeyN]);
    game.until(|game| game.session().board.puzzle != daily);
}
