//! Saving the race on show as a picture or a film.

use std::path::PathBuf;

use anyhow::Result;
use bevy::prelude::*;

use crate::{
    game::{
        Screen,
        activity::Activity,
        notice::Notice,
        platform::{self, Job},
        recording::Runners,
    },
    lab::{self, PictureFormat, Racer, Theme},
    sim::{CurrentTrial, TrialStarted},
    task::{Control, Task},
    world::Tick,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Export>()
        .add_systems(OnExit(Screen::Watch), |mut export: ResMut<Export>| {
            export.wanted = None
        })
        .add_systems(Update, save_picture);
}

#[derive(Resource, Default)]
pub(in crate::game) struct Export {
    pub theme: Theme,
    /// The file and its tick, while the race is played to its end.
    wanted: Option<(PathBuf, PictureFormat, Tick)>,
    /// Where the picture that is being drawn will go.
    path: PathBuf,
    drawing: Option<Task<Result<Vec<u8>>>>,
}

impl Export {
    /// A GIF gets the whole race, and a picture the tick on show.
    pub fn request(&mut self, path: PathBuf, on_show: Tick) -> lab::Result<()> {
        let format = PictureFormat::of(&path)?;
        let tick = match format {
            PictureFormat::Gif => Tick::MAX,
            PictureFormat::Svg | PictureFormat::Png => on_show,
        };
        self.wanted = Some((path, format, tick));
        Ok(())
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.is_waiting() || self.drawing.is_some()
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::game) struct DrawRace {
    race: lab::Race,
    format: PictureFormat,
    tick: Tick,
    theme: Theme,
}

impl Job for DrawRace {
    type Output = Vec<u8>;

    fn run(self, control: &Control) -> Result<Vec<u8>> {
        Ok(self
            .race
            .encode(self.format, self.tick, self.theme, control)?)
    }
}

/// It draws what was recorded, since a bot need not play the same way twice.
pub(super) fn save_finished_race(
    mut starts: EventReader<TrialStarted>,
    mut export: ResMut<Export>,
    mut notice: ResMut<Notice>,
    current: Option<Single<&CurrentTrial>>,
    runners: Runners,
) {
    if starts.read().count() > 0 && export.wanted.take().is_some() {
        notice.complain("nothing was exported, since another race began");
    }
    let Some(current) = current.filter(|_| runners.is_over()) else {
        return;
    };
    let Some((path, format, tick)) = export.wanted.take() else {
        return;
    };
    let racers = runners.iter().map(|runner| Racer {
        name: runner.name.into(),
        style: runner.style,
        trail: runner.trail.into(),
        finish: runner.finish.cloned(),
        is_route: false,
    });
    let ignitions = runners.recording.ignitions.values().into();
    let race = lab::Race::recorded(
        current.trial(),
        current.maze().clone(),
        ignitions,
        racers.collect(),
    );
    let theme = export.theme;
    export.path = path;
    export.drawing = Some(platform::start(DrawRace {
        race,
        format,
        tick,
        theme,
    }));
}

fn save_picture(
    mut export: ResMut<Export>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    let Some(drawn) = activity.poll(&mut export.drawing) else {
        return;
    };
    let saved = drawn.and_then(|bytes| platform::save_file(&export.path, &bytes));
    if notice.report(saved).is_some() {
        notice.tell(format!("Saved {}", export.path.display()));
    }
}
