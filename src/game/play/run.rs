//! A run: deck after deck, until the first death.

use bevy::prelude::*;

use super::{Challenge, Phase, PlaySet, Session};
use crate::{
    game::{
        driver::Player,
        profile::{BestRun, Profile, Run},
    },
    puzzle::Medal,
    sim::Trail,
    world::{Cell, Seed},
};

const POINTS_FOR_DECK: u32 = 10;
const POINTS_FOR_PERSON: u32 = 10;
const POINTS_FOR_GOLD: u32 = 20;

pub(super) fn plugin(app: &mut App) {
    let playing = in_state(Phase::Running).and(resource_exists::<Session>);
    app.add_systems(Update, keep_place.in_set(PlaySet::Follow).run_if(playing));
}

/// Where a run stands after a deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) struct Tally {
    pub score: u32,
    /// On this deck.
    pub gained: u32,
    /// The best score from before this run.
    pub to_beat: u32,
}

impl Run {
    fn challenge(&self) -> Challenge {
        Challenge::Deck {
            seed: self.seed,
            number: self.deck,
        }
    }
}

pub(super) fn scoring() -> String {
    format!(
        "A deck is worth {POINTS_FOR_DECK} points, each person saved {POINTS_FOR_PERSON}, and gold {POINTS_FOR_GOLD} more."
    )
}

/// The deck that the player's run has reached. If there is no run, one begins.
pub(super) fn present_deck(profile: &mut Profile) -> Challenge {
    let to_beat = profile.best_run.score;
    let begin = || Run {
        seed: Seed(jiff::Timestamp::now().as_microsecond() as u64),
        deck: 1,
        score: 0,
        to_beat,
        trail: Vec::new(),
    };
    profile.run.get_or_insert_with(begin).challenge()
}

/// The run that depends on how `challenge` ends, if one does.
pub(super) fn at_stake<'a>(profile: &'a Profile, challenge: &Challenge) -> Option<&'a Run> {
    profile
        .run
        .as_ref()
        .filter(|run| run.challenge() == *challenge)
}

/// The player's way so far on `challenge`, if it is a deck that was left half played.
pub(super) fn trail_so_far(profile: &Profile, challenge: &Challenge) -> Vec<Cell> {
    at_stake(profile, challenge).map_or(Vec::new(), |run| run.trail.clone())
}

/// Scores the end of `challenge`, if a run is at stake. With no `medal` that run is over.
pub(super) fn finish_deck(
    profile: &mut Profile,
    challenge: &Challenge,
    medal: Option<Medal>,
    saved: usize,
) -> Option<Tally> {
    let mut run = at_stake(profile, challenge)?.clone();
    let gained = medal.map_or(0, |medal| {
        let bonus = if medal == Medal::Gold {
            POINTS_FOR_GOLD
        } else {
            0
        };
        POINTS_FOR_DECK + POINTS_FOR_PERSON * saved as u32 + bonus
    });
    run.score = run.score.saturating_add(gained);
    let tally = Tally {
        score: run.score,
        gained,
        to_beat: run.to_beat,
    };
    if medal.is_some() {
        profile.best_run = profile.best_run.max(BestRun {
            score: run.score,
            decks: run.deck,
        });
        run.deck = run.deck.saturating_add(1);
        run.trail.clear();
    }
    profile.run = medal.map(|_| run);
    Some(tally)
}

/// So that leaving a deck is no way to start it again.
fn keep_place(
    trail: Single<&Trail, (With<Player>, Changed<Trail>)>,
    session: Res<Session>,
    mut profile: ResMut<Profile>,
) {
    // A write to disk for each move would be felt. It goes with the next one, or at exit.
    let run = profile.bypass_change_detection().run.as_mut();
    if let Some(run) = run.filter(|run| run.challenge() == session.challenge) {
        run.trail = trail.to_vec();
    }
}
