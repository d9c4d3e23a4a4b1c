//! Play's board and panel.

mod board;
mod coach;
mod effects;
mod menu;
mod panel;
mod swipe;
mod verdict;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{EguiPrimaryContextPass, egui::RichText};

use super::{
    Effect, Ending, GhostReplay, Hints, Order, Person, Phase, Plight, Session, Steering,
    clock::Stride, hints::Hint, review::Review, run, surroundings::Sight,
};
use crate::{
    game::{
        Screen,
        board::{Boards, Viewport},
        handover::Board,
        recording::{Runner, Runners},
        shell::{self, ScreenUi, Shell},
        theme,
    },
    sim::Trial,
    world::Tick,
};

/// Larger boards open zoomed in on the player.
const MAX_FITTED_SIDE: u32 = 60;
const HINTS: [(&str, &str); 11] = [
    ("Arrows or WASD", "move"),
    ("Shift", "one step"),
    ("Space", "wait"),
    ("Click", "walk"),
    ("Z", "undo"),
    ("R", "retry"),
    ("H", "hint"),
    ("N", "new board"),
    Viewport::HINTS[0],
    Viewport::HINTS[1],
    ("C", "follow"),
];

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        draw.in_set(ScreenUi).run_if(in_state(Screen::Play)),
    );
}

struct View {
    viewport: Viewport,
    /// The trial that the viewport was set up for.
    trial: Option<Trial>,
    menu: menu::Menu,
    pointer: board::Pointer,
}

impl Default for View {
    fn default() -> Self {
        Self {
            viewport: Viewport::for_swiping(),
            trial: None,
            menu: default(),
            pointer: default(),
        }
    }
}

/// All that the board and the panel show.
#[derive(SystemParam)]
struct Game<'w, 's> {
    phase: Res<'w, State<Phase>>,
    session: Option<Res<'w, Session>>,
    ending: Option<Res<'w, Ending>>,
    hints: Res<'w, Hints>,
    stride: Res<'w, Stride>,
    runners: Runners<'w, 's>,
    people: Query<'w, 's, (&'static Person, &'static Plight)>,
    effects: Query<'w, 's, &'static Effect>,
    sight: Sight<'w, 's>,
}

impl Game<'_, '_> {
    fn player(&self) -> Option<Runner<'_>> {
        self.runners.iter().next()
    }

    fn tick(&self) -> Tick {
        self.runners.recording.tick
    }

    fn review(&self) -> Option<&Review> {
        self.ending.as_ref()?.review.as_ref()
    }

    fn following(&self) -> usize {
        self.people
            .iter()
            .filter(|(_, plight)| plight.is_following())
            .count()
    }

    fn status(&self) -> String {
        match self.player().and_then(|player| player.finish) {
            _ if *self.phase == Phase::Picking => "dealing".into(),
            Some(finish) => finish.to_string(),
            None => format!("move {}", self.tick()),
        }
    }

    /// The latest advice, if it is wanted.
    fn hint(&self) -> Option<&Hint> {
        let is_wanted = self.ending.is_none()
            && self
                .session
                .as_ref()
                .is_some_and(|session| session.hints_on);
        self.hints.latest.as_ref().filter(|_| is_wanted)
    }
}

fn draw(
    mut shell: Shell,
    mut boards: Boards,
    game: Game,
    mut steering: ResMut<Steering>,
    mut replay: Option<ResMut<GhostReplay>>,
    mut orders: EventWriter<Order>,
    mut view: Local<View>,
) -> Result {
    let context = shell.open(&format!("Play: {}", game.status()), &HINTS)?;
    let View {
        viewport,
        trial,
        menu,
        pointer,
    } = &mut *view;
    let profile = &boards.profile;
    // Another screen would show a deck's fire in advance.
    let shared = game
        .session
        .as_ref()
        .filter(|session| run::at_stake(profile, &session.challenge).is_none());
    let sharing = shell.side_panel(&context, shared.is_some(), |ui, _| {
        let current = game.session.as_ref().map(|session| &session.challenge);
        // On a phone only the top of the panel is in view, and the game in hand matters most.
        let is_phone = theme::is_phone(ui.ctx());
        if !is_phone {
            orders.write_batch(menu.show(ui, profile, current));
        }
        orders.write_batch(panel::show(ui, &game, &steering, profile));
        if is_phone {
            orders.write_batch(menu.show(ui, profile, current));
        }
        viewport.buttons(ui);
    });
    if let Some((sharing, session)) = sharing.zip(shared) {
        shell.share(
            &context,
            sharing,
            Board::Puzzle(session.board.puzzle.clone()),
        );
    }
    let prompt = if game.ending.is_some() {
        "Enter goes on, and G shows the ghosts"
    } else {
        "The arrows move"
    };
    shell.caption(&context, prompt, |ui| {
        ui.vertical_centered(|ui| ui.label(RichText::new(verdict::caption(&game)).size(22.0)));
    });

    let Some(session) = &game.session else {
        return Ok(());
    };
    let puzzle = &session.board.puzzle;
    if trial.as_ref() != Some(&puzzle.trial) {
        *trial = Some(puzzle.trial.clone());
        menu.follow(session);
        let size = session.maze().size();
        if size.width.max(size.height) > MAX_FITTED_SIDE {
            viewport.follow(size)
        } else {
            viewport.fit()
        }
    }
    if let (Some(replay), Some(review)) = (&mut replay, game.review()) {
        shell.transport(&context, replay, "move", review.length, true);
    }
    shell::centre(&context, |ui| {
        board::draw(
            ui,
            &mut boards,
            viewport,
            pointer,
            &game,
            replay.as_deref(),
            &mut steering,
        )
    });
    Ok(())
}
