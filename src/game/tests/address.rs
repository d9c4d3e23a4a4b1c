use super::*;
use crate::game::{
    address::{self, AddressChanged, Navigated},
    notice::Notice,
    watch::Race,
};

/// A browser's history, as the game writes it.
#[derive(Resource, Default)]
struct Entries(Vec<String>);

fn browse() -> Harness {
    let keep = |mut changes: EventReader<AddressChanged>, mut entries: ResMut<Entries>| {
        for change in changes.read() {
            if !change.is_new_entry {
                entries.0.pop();
            }
            entries.0.push(change.text.clone());
        }
    };
    let mut game = Harness::new(Screen::Play, None, None, None);
    address::plugin(&mut game);
    game.init_resource::<Entries>().add_systems(Last, keep);
    game.until(|game| !game.get::<Entries>().0.is_empty());
    game
}

impl Harness {
    /// Goes to `text`, and returns the address that the game settles on.
    fn navigate(&mut self, text: &str, is_own: bool) -> String {
        self.get_mut::<Entries>().0.push("pending".into());
        self.world_mut().send_event(Navigated {
            text: text.into(),
            is_own,
        });
        self.until(|game| game.address() != "pending");
        self.address()
    }

    fn address(&self) -> String {
        self.get::<Entries>().0.last().unwrap().clone()
    }
}

#[test]
fn a_link_opens_its_board_on_its_screen_and_adds_nothing_to_the_history() {
    let mut game = browse();
    let code = String::from(drawn("S..\n...\nF.G", 30));
    let links = [
        (format!("watch/{code}/ember,replan"), Screen::Watch),
        (format!("search/{code}"), Screen::Search),
        (format!("edit/{code}"), Screen::Edit),
        (code, Screen::Play),
        ("run".into(), Screen::Play),
        ("lab".into(), Screen::Lab),
    ];
    for (link, screen) in &links {
        assert_eq!(game.navigate(link, false), *link);
        assert_eq!(game.get::<State<Screen>>().get(), screen);
    }
    assert_eq!(game.get::<Entries>().0.len(), 1 + links.len());
    let compared = game.get::<Race>().compared().unwrap();
    assert_eq!(compared.map(Entrant::name), ["replan", "ember"]);
}

#[test]
fn back_finds_a_game_as_it_was_left_and_another_player_gets_the_same_board() {
    let mut game = browse();
    let level = game.address();
    game.tap(&[KeyCode::Space, KeyCode::Digit5]);
    game.until(|game| game.address() == "lab");
    assert_eq!(game.navigate(&level, true), level);
    assert_eq!(game.tick(), 1);

    let fifth = game.navigate("level-5", false);
    let mut other = browse();
    other.navigate(&fifth, false);
    assert_eq!(
        other.session().challenge,
        Challenge::Given(game.session().board.puzzle.clone())
    );
}

#[test]
fn a_damaged_link_gives_a_message_and_leaves_a_board() {
    let code = String::from(Trial::default());
    let mut game = browse();
    let level = game.address();
    for link in [
        &code[..code.len() - 2],
        "level-13",
        "watch/x",
        &format!("watch/{code}/emberr"),
        "a/b/c/d",
    ] {
        game.get_mut::<Notice>().text = None;
        assert_eq!(game.navigate(link, false), level);
        assert!(
            game.get::<Notice>()
                .text
                .as_ref()
                .unwrap()
                .starts_with("This link is damaged")
        );
    }
}
