//! EMBER's advice to the player.

use anyhow::Result;
use bevy::prelude::*;

use super::{Phase, PlaySet, Session};
use crate::{
    game::{
        activity::Activity,
        driver::{Player, PreparedTrial},
        notice::Notice,
        platform::{self, Job},
    },
    sim::{CurrentTrial, Position, TrialStarted, VisibleFire},
    strategy::{Ember, Entrant, FireView, Insight, Observation, Strategy},
    task::{Control, Task},
    world::{Cell, Seed, Tick},
};

pub(super) fn plugin(app: &mut App) {
    let advising = in_state(Phase::Running)
        .and(|session: Option<Res<Session>>| session.is_some_and(|session| session.hints_on));
    app.init_resource::<Hints>().add_systems(
        Update,
        (forget_advice, advise.run_if(advising))
            .chain()
            .in_set(PlaySet::Follow),
    );
}

#[derive(Resource, Default)]
pub(in crate::game) struct Hints {
    pub latest: Option<Hint>,
    asking: Option<Task<Result<Hint>>>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct Hint {
    /// When it was asked for.
    pub tick: Tick,
    pub insight: Insight,
}

fn forget_advice(
    mut starts: EventReader<TrialStarted>,
    session: Option<Res<Session>>,
    mut hints: ResMut<Hints>,
) {
    let is_wanted = session.is_some_and(|session| session.hints_on);
    if starts.read().count() > 0 || !is_wanted {
        *hints = default();
    }
}

fn advise(
    current: Single<&CurrentTrial>,
    fire: Single<&VisibleFire>,
    position: Single<&Position, With<Player>>,
    mut session: ResMut<Session>,
    mut hints: ResMut<Hints>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    let tick = current.tick();
    if hints.asking.is_none() && hints.latest.as_ref().is_none_or(|hint| hint.tick != tick) {
        hints.asking = Some(platform::start(AskEmber {
            prepared: session.board.prepared.clone(),
            burning: fire.cells().into(),
            position: ***position,
            tick,
        }));
    }
    if let Some(hint) = activity.poll(&mut hints.asking) {
        hints.latest = notice.report(hint);
        session.hints_on = hints.latest.is_some();
        session.assisted |= hints.latest.is_some();
    }
}

/// Where `ember` would step from `position`, and what it foresees. It sees the fire so far and no more.
#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct AskEmber {
    prepared: PreparedTrial,
    burning: Vec<Cell>,
    position: Cell,
    tick: Tick,
}

impl Job for AskEmber {
    type Output = Hint;

    fn run(self, control: &Control) -> Result<Hint> {
        let Self {
            prepared,
            burning,
            position,
            tick,
        } = self;
        prepared.admit(&Entrant::named(&["ember"]))?;
        let maze = &prepared.maze.map().maze;
        let mut ember = Ember::default();
        let seen = Observation {
            maze,
            fire: &FireView::new(maze.size(), &burning),
            q: prepared.trial.q,
            position,
            tick,
        };
        ember.prepare(&control.cancel);
        ember.begin(Seed::default().planner_stream(0, 0));
        ember.decide(&seen);
        Ok(Hint {
            tick,
            insight: ember.insight(&seen),
        })
    }
}
