//! After the last move: the record, the review and the ghosts.

use anyhow::Result;
use bevy::prelude::*;

use super::{
    Moment, MomentKind, Phase, PlaySet, Plight, Session,
    review::{Review, ReviewGame},
    run::{self, Tally},
};
use crate::{
    game::{
        activity::Activity,
        driver::Player,
        platform,
        profile::{Escape, Profile, Record},
        timeline::Timeline,
    },
    puzzle::Medal,
    sim::{AgentFinished, Outcome, Trail},
    task::Task,
    world::Tick,
};

pub(super) fn plugin(app: &mut App) {
    let each_frame = (
        note_ending.run_if(in_state(Phase::Running).and(resource_exists::<Session>)),
        follow_ending.run_if(resource_exists::<Ending>),
        run_ghosts.run_if(resource_exists::<GhostReplay>.and(resource_exists::<Ending>)),
    );
    app.add_systems(Update, each_frame.chain().in_set(PlaySet::Follow))
        .add_systems(OnEnter(Phase::Replaying), |mut commands: Commands| {
            commands.insert_resource(GhostReplay(Timeline::new(6.0, 200.0)))
        })
        .add_systems(OnExit(Phase::Replaying), |mut commands: Commands| {
            commands.remove_resource::<GhostReplay>()
        })
        .add_systems(OnEnter(Phase::Running), |mut commands: Commands| {
            commands.remove_resource::<Ending>()
        });
}

/// Present from the end of a game until the next one runs.
#[derive(Resource)]
pub(in crate::game) struct Ending {
    /// Every escape has one.
    pub medal: Option<Medal>,
    pub saved: usize,
    /// If a run was at stake.
    pub tally: Option<Tally>,
    pub review: Option<Review>,
    reviewing: Option<Task<Result<Review>>>,
}

/// Present in [`Phase::Replaying`].
#[derive(Resource, Deref, DerefMut)]
pub(in crate::game) struct GhostReplay(Timeline);

fn note_ending(
    mut commands: Commands,
    mut finishes: EventReader<AgentFinished>,
    players: Query<&Trail, With<Player>>,
    people: Query<&Plight>,
    session: Res<Session>,
    mut profile: ResMut<Profile>,
    mut moments: EventWriter<Moment>,
) {
    for finished in finishes.read() {
        let Ok(trail) = players.get(finished.agent) else {
            continue;
        };
        let has_escaped = finished.outcome == Outcome::Escaped;
        let saved = people
            .iter()
            .filter(|plight| has_escaped && plight.is_following())
            .count();
        let par = session.board.par.as_ref().map_or(0, |par| par.saved);
        let medal = has_escaped.then(|| Medal::earned(saved, par));
        moments.write_batch(medal.map(|medal| MomentKind::Win(medal).at(session.maze().goal)));
        if let Some(key) = session.challenge.key().filter(|_| has_escaped) {
            let best = Some(Escape {
                assisted: session.assisted,
                steps: trail.len() as Tick - 1,
                medal,
            });
            profile
                .records
                .entry(key)
                .or_default()
                .absorb(Record { tries: 0, best });
        }
        let board = session.board.clone();
        let trail = trail.to_vec();
        commands.insert_resource(Ending {
            medal,
            saved,
            tally: run::finish_deck(&mut profile, &session.challenge, medal, saved),
            review: None,
            reviewing: Some(platform::start(ReviewGame { board, trail })),
        });
        commands.set_state(Phase::Ended);
    }
}

fn follow_ending(mut ending: ResMut<Ending>, mut activity: ResMut<Activity>) {
    if let Some(review) = activity.poll(&mut ending.reviewing) {
        ending.review = review.ok();
    }
}

fn run_ghosts(
    time: Res<Time>,
    ending: Res<Ending>,
    mut replay: ResMut<GhostReplay>,
    mut activity: ResMut<Activity>,
) {
    if let Some(review) = ending
        .review
        .as_ref()
        .filter(|_| activity.is_attended() && replay.is_moving())
    {
        replay.advance(time.delta_secs_f64(), review.length);
        activity.animate();
    }
}
