//! Frames are drawn only while something is going on.

use std::time::Duration;

use bevy::{
    prelude::*,
    time::TimeReceiver,
    window::{WindowEvent, WindowFocused},
    winit::{UpdateMode, WinitSettings},
};
use web_time::Instant;

use crate::task::Task;

/// Input passes through egui, a screen's logic and the renderer, which takes a few frames.
const FRAMES_TO_SETTLE: u8 = 4;
const ENGAGED_FOR: Duration = Duration::from_secs(8);
const SMOOTH_FRAME: Duration = Duration::from_millis(22);
const SLOWEST_POLL: Duration = Duration::from_millis(400);
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    // With it, a frame's time is the end of the frame before, which may be long ago.
    // The wait would then fall between a press and its release, and be taken for a long press.
    app.world_mut().remove_resource::<TimeReceiver>();
    app.add_systems(PreUpdate, notice_input)
        .add_systems(Last, set_update_mode);
}

#[derive(Resource, Debug)]
pub(super) struct Activity {
    frames_owed: u8,
    next_frame: Duration,
    animating: bool,
    last_input: Instant,
    /// None until the window has had the focus, which it never gets without a window manager.
    focused: Option<bool>,
}

impl Default for Activity {
    fn default() -> Self {
        Self {
            frames_owed: 2 * FRAMES_TO_SETTLE,
            next_frame: LONGEST_SLEEP,
            animating: false,
            last_input: Instant::now(),
            focused: None,
        }
    }
}

impl Activity {
    /// Something has changed: draw a few more frames.
    pub fn stir(&mut self) {
        self.frames_owed = self.frames_owed.max(FRAMES_TO_SETTLE);
    }

    /// Something is moving: draw the next frame at once, if anyone is looking.
    pub fn animate(&mut self) {
        self.animating = true;
    }

    /// The result of the task in `slot`, once. Until then it keeps frames coming, more slowly the longer it takes.
    pub fn poll<T: Send + 'static>(
        &mut self,
        slot: &mut Option<Task<anyhow::Result<T>>>,
    ) -> Option<anyhow::Result<T>> {
        let task = slot.as_mut()?;
        self.next_frame = self
            .next_frame
            .min(task.started.elapsed() / 4)
            .min(SLOWEST_POLL);
        let result = task.wait(Duration::ZERO)?;
        *slot = None;
        self.stir();
        Some(result.unwrap_or_else(|panicked| Err(panicked.into())))
    }

    /// Whether flames on a still board should flicker: for a while after any input, and only
    /// briefly where a `frame` is slow, as it is without a graphics card.
    pub fn is_engaged(&self, frame: Duration) -> bool {
        self.last_input.elapsed()
            < if frame < SMOOTH_FRAME {
                ENGAGED_FOR
            } else {
                ENGAGED_FOR / 10
            }
    }

    /// Clocks stop while the window is in the background.
    pub fn is_attended(&self) -> bool {
        self.focused != Some(false)
    }
}

fn notice_input(mut events: EventReader<WindowEvent>, mut activity: ResMut<Activity>) {
    for event in events.read() {
        if let &WindowEvent::WindowFocused(WindowFocused { focused, .. }) = event {
            activity.focused = activity
                .focused
                .or(focused.then_some(true))
                .map(|_| focused);
        }
        // Raw mouse motion arrives from all over the desktop.
        if !matches!(event, WindowEvent::MouseMotion(_)) {
            activity.stir();
            activity.last_input = Instant::now();
        }
    }
}

fn set_update_mode(mut activity: ResMut<Activity>, mut settings: ResMut<WinitSettings>) {
    if std::mem::take(&mut activity.animating) && activity.is_attended() {
        activity.stir();
    }
    activity.frames_owed = activity.frames_owed.saturating_sub(1);
    let wait = std::mem::replace(&mut activity.next_frame, LONGEST_SLEEP);
    let wait = if activity.is_attended() {
        wait
    } else {
        wait.max(Duration::from_secs(3))
    };
    let mode = if activity.frames_owed > 0 {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(wait)
    };
    *settings = WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    };
}
