//! Cutting thought short.

use std::time::Duration;

use web_time::Instant;

use crate::strategy::Cancel;

const CALLS_BETWEEN_CHECKS: u32 = 128;

/// Time ran out, or the answer is no longer wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// Where the time comes from. Tests put in one of their own.
pub type TimeSource = fn() -> Instant;

/// Stops long loops at a deadline, if there is one, or on cancellation.
pub struct Clock {
    deadline: Option<Instant>,
    now: TimeSource,
    cancel: Cancel,
    calls_left: u32,
}

impl Clock {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            deadline: None,
            now: Instant::now,
            cancel: cancel.clone(),
            calls_left: 0,
        }
    }

    /// Also stops once `limit` has passed by `now`.
    pub fn limited(self, limit: Duration, now: TimeSource) -> Self {
        Self {
            deadline: now().checked_add(limit),
            now,
            ..self
        }
    }

    /// Cheap enough to call for every node. Once it has failed, it always does.
    #[inline(always)]
    pub fn check(&mut self) -> Result<(), Stopped> {
        match self.calls_left.checked_sub(1) {
            Some(calls_left) => self.calls_left = calls_left,
            None => self.check_now()?,
        }
        Ok(())
    }

    #[cold]
    fn check_now(&mut self) -> Result<(), Stopped> {
        if self.cancel.is_cancelled()
            || self
                .deadline
                .is_some_and(|deadline| (self.now)() >= deadline)
        {
            return Err(Stopped);
        }
        self.calls_left = CALLS_BETWEEN_CHECKS;
        Ok(())
    }
}
