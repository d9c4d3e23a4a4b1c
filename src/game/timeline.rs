//! A playhead: play, pause, step, rewind and speed.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::keys::Presses;

#[derive(Clone, Debug)]
pub(super) struct Timeline {
    /// In steps. Between whole numbers while gliding from one to the next.
    pub position: f64,
    pub playing: bool,
    /// Steps a second.
    pub speed: f64,
    pub speeds: RangeInclusive<f64>,
    /// Where a paused playhead is heading.
    rest: f64,
}

impl Timeline {
    /// Steps a second at which a single step glides.
    const GLIDE: f64 = 10.0;

    pub fn new(speed: f64, fastest: f64) -> Self {
        Self {
            position: 0.0,
            playing: true,
            speed,
            speeds: 1.0..=fastest,
            rest: 0.0,
        }
    }

    /// The last whole step.
    pub fn step(&self) -> u32 {
        self.position as u32
    }

    /// The step that it is heading for, if it is paused.
    pub fn destination(&self) -> Option<u32> {
        (!self.playing).then(|| self.rest.ceil() as u32)
    }

    pub fn is_moving(&self) -> bool {
        self.playing || self.position != self.rest
    }

    /// Pauses at `step`, at once or as soon as it exists.
    pub fn seek(&mut self, step: f64) {
        self.playing = false;
        self.rest = step.max(0.0);
    }

    /// Pauses at `step`, which exists, with no glide.
    pub fn jump(&mut self, step: u32) {
        self.position = step.into();
        self.seek(self.position);
    }

    pub fn step_by(&mut self, steps: f64) {
        self.seek(
            if self.playing {
                self.position.round()
            } else {
                self.rest
            } + steps,
        );
    }

    pub fn restart(&mut self) {
        self.position = 0.0;
        self.rest = 0.0;
        self.playing = true;
    }

    /// Goes back to the start and pauses, unless it has been paused short of the `end`.
    pub fn wait_for_start(&mut self, end: Option<u32>) {
        if self.playing || end.is_some_and(|end| self.step() >= end) {
            self.jump(0);
        }
    }

    /// What Space would do, for a presentation.
    pub fn prompt(&self, end: Option<u32>) -> &'static str {
        match self.step() {
            _ if self.playing => "Space pauses",
            0 => "Press Space to start",
            step if end.is_some_and(|end| step >= end) => {
                "Space starts again, and N brings the next maze"
            }
            _ => "Space goes on, and the arrows step",
        }
    }

    /// Pauses or resumes. At the `end` it starts again.
    pub fn toggle(&mut self, end: Option<u32>) {
        match self.playing {
            true => self.seek(self.position.ceil()),
            false if end.is_some_and(|end| self.step() >= end) => self.restart(),
            false => self.playing = true,
        }
    }

    /// Moves on by `seconds` through a finished recording of this `length`.
    pub fn advance(&mut self, seconds: f64, length: u32) {
        if self.playing {
            self.position = (self.position + self.speed * seconds).min(length.into());
        } else {
            self.glide(seconds, length);
        }
        self.stop_at_end(length);
    }

    /// Moves a paused playhead towards its destination, but not past the `available` steps. A long way is jumped.
    pub fn glide(&mut self, seconds: f64, available: u32) {
        let gap = self.rest - self.position;
        let stride = Self::GLIDE * seconds;
        let next = if gap.abs() > 2.0 || gap.abs() <= stride {
            self.rest
        } else {
            self.position + stride.copysign(gap)
        };
        self.position = next.min(available.into());
    }

    /// Pauses if it has reached the `end`.
    pub fn stop_at_end(&mut self, end: u32) {
        let end = f64::from(end);
        if self.position == end && (self.playing || self.rest > end) {
            self.seek(end);
        }
    }

    /// For a playhead on the fixed timestep: one run has passed.
    pub fn take_step(&mut self, available: u32) {
        self.position = (self.position.floor() + 1.0).min(available.into());
    }

    /// For a playhead on the fixed timestep: this `fraction` of the next run has passed.
    pub fn interpolate(&mut self, fraction: f64, available: u32) {
        self.position = (self.position.floor() + fraction).min(available.into());
    }

    pub fn obey_keys(&mut self, presses: &Presses, end: Option<u32>) {
        for press in presses.plain() {
            match (press.code, press.letter) {
                (KeyCode::Space, _) if !press.repeat => self.toggle(end),
                (KeyCode::ArrowRight, _) => self.step_by(1.0),
                (KeyCode::ArrowLeft, _) => self.step_by(-1.0),
                (KeyCode::ArrowUp, _) => self.speed = (self.speed * 2.0).min(*self.speeds.end()),
                (KeyCode::ArrowDown, _) => {
                    self.speed = (self.speed / 2.0).max(*self.speeds.start())
                }
                (KeyCode::Home, _) | (_, Some('r')) => self.seek(0.0),
                (KeyCode::End, _) => self.seek(u32::MAX.into()),
                _ => {}
            }
        }
    }
}
