//! F3 shows performance figures, and F12 saves a screenshot.

use std::{path::PathBuf, time::Duration};

use anyhow::Context;
use bevy::{
    diagnostic::{EntityCountDiagnosticsPlugin, FrameTimeDiagnosticsPlugin},
    prelude::*,
    render::{
        diagnostic::RenderDiagnosticsPlugin,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use iyes_perf_ui::{
    entries::{PerfUiFramerateEntries, PerfUiRenderEntries},
    prelude::*,
};

use crate::game::{activity::Activity, keys::Presses, notice::Notice};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        FrameTimeDiagnosticsPlugin::default(),
        EntityCountDiagnosticsPlugin,
        RenderDiagnosticsPlugin,
    ))
    .add_plugins(PerfUiPlugin)
    .add_systems(
        Update,
        (
            toggle_performance.before(iyes_perf_ui::PerfUiSet::Setup),
            take_screenshot,
        ),
    );
    if std::env::var_os("FIREMAZE_LOG_FRAMES").is_some() {
        app.add_systems(Last, log_frames);
    }
}

/// Prints, for each hundred frames, the time from the clock's update in `First` to here in `Last`.
fn log_frames(time: Res<Time<Real>>, mut costs: Local<Vec<Duration>>, mut since: Local<Duration>) {
    costs.extend(time.last_update().map(|start| start.elapsed()));
    if costs.len() == 100 {
        let worst = costs.iter().copied().max().unwrap_or_default();
        let mean = costs.drain(..).sum::<Duration>() / 100;
        let frame = (time.elapsed() - std::mem::replace(&mut *since, time.elapsed())) / 100;
        eprintln!(
            "main schedule: mean {mean:.2?}, worst {worst:.2?}; whole frame: mean {frame:.2?}"
        );
    }
}

fn toggle_performance(
    mut commands: Commands,
    presses: Res<Presses>,
    overlay: Option<Single<Entity, With<PerfUiRoot>>>,
    mut activity: ResMut<Activity>,
) {
    match (
        presses
            .iter()
            .any(|press| press.code == KeyCode::F3 && !press.repeat),
        overlay,
    ) {
        (true, Some(overlay)) => commands.entity(*overlay).despawn(),
        (true, None) => {
            // A cell is an entity, so a large count is no cause for red.
            let entities = PerfUiEntryEntityCount {
                color_gradient: ColorGradient::single(Color::WHITE),
                threshold_highlight: None,
                digits: 8,
                ..default()
            };
            let root = PerfUiRoot {
                position: PerfUiPosition::TopLeft,
                margin: 64.0,
                background_color: Color::BLACK,
                inner_background_color_highlight: Color::NONE,
                ..default()
            };
            commands.spawn((
                root,
                PerfUiFramerateEntries::default(),
                PerfUiRenderEntries::default(),
                entities,
            ));
        }
        (false, Some(_)) => activity.animate(),
        (false, None) => {}
    }
}

fn take_screenshot(
    mut commands: Commands,
    presses: Res<Presses>,
    pending: Query<&Screenshot>,
    mut activity: ResMut<Activity>,
) {
    if presses
        .iter()
        .any(|press| press.code == KeyCode::F12 && !press.repeat)
    {
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_screenshot);
    }
    if !pending.is_empty() {
        activity.stir();
    }
}

fn save_screenshot(captured: Trigger<ScreenshotCaptured>, mut notice: ResMut<Notice>) {
    let path = (1..)
        .map(|number| PathBuf::from(format!("firemaze-{number}.png")))
        .find(|path| !path.exists())
        .unwrap_or_default();
    let save = || {
        anyhow::Ok(
            captured
                .0
                .clone()
                .try_into_dynamic()?
                .to_rgb8()
                .save(&path)?,
        )
    };
    if notice
        .report(save().with_context(|| format!("cannot save {}", path.display())))
        .is_some()
    {
        notice.tell(format!(
            "Saved {}",
            std::path::absolute(&path).unwrap_or(path).display()
        ));
    }
}
