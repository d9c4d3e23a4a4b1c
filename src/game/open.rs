//! Opening the window on a desktop.

use bevy::app::Plugins;

use super::{
    Error, GamePlugin, Screen,
    driver::PreparedTrial,
    platform::{self, storage},
    play::PreparedPuzzle,
    watch::default_trial,
};
use crate::{puzzle::Puzzle, sim::Trial, strategy::Entrant};

/// Opens the window on `puzzle`, or on the player's next level. Returns when it is closed.
pub fn play(puzzle: Option<Puzzle>) -> Result<(), Error> {
    platform::run(
        GamePlugin {
            screen: Screen::Play,
            puzzle: puzzle.map(PreparedPuzzle::prepare).transpose()?,
            race: None,
            racers: None,
            data_folder: storage::folder(),
        },
        (),
    )
}

/// Opens the window on a race between `racers`, on `trial` or a default one. Returns when it is closed.
pub fn watch(trial: Option<Trial>, racers: Vec<Entrant>) -> Result<(), Error> {
    watch_with_plugins(trial, racers, ())
}

/// As [`watch`], with `plugins` of your own added to the app.
pub fn watch_with_plugins<Marker>(
    trial: Option<Trial>,
    racers: Vec<Entrant>,
    plugins: impl Plugins<Marker>,
) -> Result<(), Error> {
    let prepared = PreparedTrial::prepare(trial.unwrap_or_else(default_trial), &racers)?;
    let data_folder = storage::folder();
    platform::run(
        GamePlugin {
            screen: Screen::Watch,
            puzzle: None,
            race: Some(prepared),
            racers: Some(racers),
            data_folder,
        },
        plugins,
    )
}
