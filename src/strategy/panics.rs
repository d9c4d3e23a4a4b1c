//! Turning a strategy's panic into a message.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `work`, and returns the place and message of its panic if there is one.
#[inline]
pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(keep_caught_panics_quiet);

    let result = CATCHING.with(|catching| {
        let outer = catching.replace(true);
        // The caller throws away whatever `work` was changing.
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        catching.set(outer);
        result
    });
    result.map_err(|_| CAUGHT.take().unwrap_or_else(|| "panicked".into()))
}

/// Whether a panic on this thread, now, would only end one trial.
pub(crate) fn is_catching_panics() -> bool {
    CATCHING.get()
}

/// A strategy that panics in every trial would otherwise bury the terminal. Other panics print as before.
fn keep_caught_panics_quiet() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_catching_panics() {
            return usual(panic);
        }
        let place = panic
            .location()
            .map_or(String::new(), |location| format!(" at {location}"));
        CAUGHT.set(Some(format!(
            "panicked{place}: {}",
            panic.payload_as_str().unwrap_or("no message")
        )));
    }));
}
