//! The address of what is on show, for links and for a browser's history.
//!
//! | Address | Opens |
//! |---|---|
//! | `CODE` | That board in Play |
//! | `level-3/CODE` | The same. In the player's own history, it is that level. |
//! | `daily`, `run` | Today's board, or the player's run |
//! | `watch/CODE/replan,ember` | That race. The racers may be left out. |
//! | `search/CODE`, `edit/CODE`, `lab/CODE` | That board on that screen |
//! | `watch`, `lab` and so on | That screen |

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bevy::{ecs::system::SystemParam, prelude::*};
use itertools::Itertools;
use strum::VariantArray;

use super::{
    Screen,
    activity::Activity,
    edit::Editor,
    handover::{Board, Handover, OpenBoard, SendBoard},
    lab::SweepForm,
    notice::Notice,
    play::{Challenge, Order, Phase, Session},
    recording::Recording,
    search::Viewer,
    watch::Race,
};
use crate::{
    puzzle::{LEVELS, Puzzle},
    strategy::Entrant,
    world::{Probability, Seed},
};

/// A change passes through events and states, and is not over until it has been still for so many frames.
const FRAMES_TO_SETTLE: u8 = 3;
/// In a link. Each has a worker of its own.
const MAX_RACERS: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_event::<Navigated>()
        .add_event::<AddressChanged>()
        .init_resource::<History>()
        .add_systems(PreUpdate, follow_address)
        .add_systems(PostUpdate, update_address);
}

/// The user has followed a link, reloaded, or gone back or forward.
#[derive(Event, Clone, Debug)]
pub(super) struct Navigated {
    pub text: String,
    /// Whether the game wrote it, in this tab.
    pub is_own: bool,
}

#[derive(Event, Clone, Debug, PartialEq, Eq)]
pub(super) struct AddressChanged {
    pub text: String,
    /// Whether Back should lead to the address before.
    pub is_new_entry: bool,
}

#[derive(Resource, Default)]
struct History {
    /// The screen and the revision of its board that were last seen.
    shown: Option<(Screen, u64)>,
    frames_to_wait: u8,
    /// The address last written, unless the user has navigated since.
    written: Option<(Screen, String)>,
}

/// What each screen has on show.
#[derive(SystemParam)]
struct Screens<'w> {
    current: Res<'w, State<Screen>>,
    handover: Res<'w, Handover>,
    recording: Res<'w, Recording>,
    phase: Res<'w, State<Phase>>,
    session: Option<Res<'w, Session>>,
    race: Res<'w, Race>,
    viewer: Res<'w, Viewer>,
    editor: Res<'w, Editor>,
    lab: Res<'w, SweepForm>,
}

impl Screens<'_> {
    /// A number that changes with the board on show. There is none while it is changing.
    fn revision(&self) -> Option<u64> {
        let (is_busy, revision) = match **self.current {
            Screen::Play => (*self.phase == Phase::Picking, self.recording.ground.stamp()),
            Screen::Watch => (self.race.is_preparing(), self.recording.ground.stamp()),
            Screen::Search => (
                self.viewer.is_preparing(),
                self.viewer.comparison.as_ref()?.ground.stamp(),
            ),
            Screen::Edit => (
                self.editor.document.is_painting(),
                self.editor.document.revision(),
            ),
            Screen::Lab => (
                false,
                self.lab
                    .map
                    .as_ref()
                    .map_or(0, |map| Arc::as_ptr(map).addr() as u64),
            ),
        };
        (!is_busy && !self.handover.is_busy()).then_some(revision)
    }

    fn address(&self, screen: Screen) -> Option<String> {
        let code = |board: Board| board.into_puzzle(Seed::default()).code();
        Some(match screen {
            Screen::Play => {
                let session = self.session.as_ref()?;
                let code = session.board.puzzle.code();
                match session.challenge {
                    Challenge::Level(index) => format!("level-{}/{code}", index + 1),
                    Challenge::Daily(_) => format!("daily/{code}"),
                    // A deck's code would show its fire in advance.
                    Challenge::Deck { .. } => "run".into(),
                    Challenge::Custom(_) | Challenge::Given(_) => code,
                }
            }
            Screen::Watch => {
                let (prepared, racers) = self.race.current.as_ref()?;
                let names = racers.iter().map(Entrant::name).join(",");
                format!("watch/{}/{names}", String::from(prepared.trial.clone()))
            }
            Screen::Search => format!("search/{}", code(self.viewer.board()?)),
            Screen::Edit => format!("edit/{}", code(self.editor.board())),
            Screen::Lab => match &self.lab.map {
                Some(map) => format!("lab/{}", code(Board::Map(map.clone(), Probability::ZERO))),
                None => "lab".into(),
            },
        })
    }
}

/// Where an address leads.
enum Destination {
    Screen(Screen),
    Order(Order),
    Race(Puzzle, Vec<Entrant>),
    Board(Screen, Puzzle),
}

impl Destination {
    fn of(address: &str, is_own: bool) -> Result<Self> {
        let puzzle = |code| Puzzle::from_code(code, None);
        let parts = address.trim_matches('/').split('/').collect_vec();
        let level = parts[0].strip_prefix("level-").map(|number| {
            let index = number
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1));
            index
                .filter(|&index| index < LEVELS.len())
                .context("there is no such level")
        });
        Ok(
            match (level.transpose()?, parts[0].parse().ok(), &parts[..]) {
                (Some(_), _, [_, code]) if !is_own => Self::Board(Screen::Play, puzzle(code)?),
                (Some(index), ..) => Self::Order(Order::Open(Challenge::Level(index))),
                (_, _, [""]) => Self::Screen(Screen::Play),
                (_, _, ["daily", ..]) => Self::Order(Order::Open(Challenge::today())),
                (_, _, ["run"]) => Self::Order(Order::OpenRun),
                (_, Some(screen), [_]) => Self::Screen(screen),
                (_, Some(screen), [_, code]) => Self::Board(screen, puzzle(code)?),
                (_, Some(Screen::Watch), [_, code, names]) => {
                    let racers: Vec<Entrant> = names.split(',').map(str::parse).try_collect()?;
                    let racers = racers
                        .into_iter()
                        .unique_by(|racer| racer.name().to_owned());
                    let racers = racers.collect_vec();
                    ensure!(
                        racers.len() <= MAX_RACERS,
                        "it has over {MAX_RACERS} racers"
                    );
                    Self::Race(puzzle(code)?, racers)
                }
                _ => Self::Board(Screen::Play, puzzle(address)?),
            },
        )
    }
}

fn follow_address(
    mut commands: Commands,
    mut navigations: EventReader<Navigated>,
    screens: Screens,
    mut history: ResMut<History>,
    mut notice: ResMut<Notice>,
) {
    let Some(Navigated { text, is_own }) = navigations.read().last() else {
        return;
    };
    *history = History::default();
    // A screen that still has this board keeps its game or its playhead.
    let is_there = |screen: &&Screen| screens.address(**screen).as_ref() == Some(text);
    let destination = match Screen::VARIANTS.iter().find(is_there) {
        Some(&screen) => Ok(Destination::Screen(screen)),
        None => Destination::of(text, *is_own).context("this link is damaged"),
    };
    let mut go_to = |screen| {
        if *screens.current != screen {
            commands.set_state(screen);
        }
    };
    match notice.report(destination) {
        Some(Destination::Screen(screen)) => go_to(screen),
        Some(Destination::Order(order)) => {
            go_to(Screen::Play);
            commands.send_event(order);
        }
        Some(Destination::Race(puzzle, racers)) => {
            _ = commands.send_event(OpenBoard::Watch(puzzle.trial, Some(racers)))
        }
        Some(Destination::Board(to, puzzle)) => {
            _ = commands.send_event(SendBoard {
                to,
                board: Board::Puzzle(puzzle),
            })
        }
        None => {}
    }
}

fn update_address(
    screens: Screens,
    mut history: ResMut<History>,
    mut activity: ResMut<Activity>,
    mut changes: EventWriter<AddressChanged>,
) {
    let screen = **screens.current;
    let shown = screens.revision().map(|revision| (screen, revision));
    if std::mem::replace(&mut history.shown, shown) != shown {
        history.frames_to_wait = FRAMES_TO_SETTLE;
    }
    if history.frames_to_wait == 0 || shown.is_none() {
        return;
    }
    activity.stir();
    history.frames_to_wait -= 1;
    let Some(text) = (history.frames_to_wait == 0)
        .then(|| screens.address(screen))
        .flatten()
    else {
        return;
    };
    let is_new_entry = match history.written.replace((screen, text.clone())) {
        Some((_, before)) if before == text => return,
        // Strokes are for Undo, not for Back.
        Some((before, _)) => before != screen || matches!(screen, Screen::Play | Screen::Watch),
        None => false,
    };
    changes.write(AddressChanged { text, is_new_entry });
}
