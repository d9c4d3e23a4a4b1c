//! What long commands share: a progress bar and a clean stop on Ctrl-C.

use std::{
    num::NonZero,
    path::Path,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{
    lab,
    task::{Control, Progress},
    terminal::{escape_controls, log_message},
};

const REDRAW: Duration = Duration::from_millis(100);

/// Runs `job` under a bar, which shows only on a terminal. A first Ctrl-C asks it to stop; a second ends the process.
pub(super) fn supervise<T>(
    threads: Option<NonZero<usize>>,
    job: impl FnOnce(&Control) -> lab::Result<T>,
) -> Result<T> {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left")?;
    let bar = ProgressBar::new(0).with_style(style);
    let mut control = Control::default();
    control.threads = threads.unwrap_or(control.threads);
    control.messages = Arc::new({
        let bar = bar.clone();
        move |message| bar.suspend(|| log_message(message))
    });

    // Not SIGHUP, which `nohup` must be able to keep ignored.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, control.cancel.flag())?;
        signal_hook::flag::register(signal, control.cancel.flag())?;
    }
    let result = thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        if !bar.is_hidden() {
            scope.spawn(|| redraw_until(ended, &bar, &control.progress));
        }
        job(&control)
    });
    bar.finish_and_clear();
    result.map_err(super::settings::classify)
}

/// Keeps `bar` up to date until the other end of `ended` is dropped.
fn redraw_until(ended: Receiver<()>, bar: &ProgressBar, progress: &Progress) {
    while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        let is_new_part =
            bar.length() != Some(progress.total()) || progress.done() < bar.position();
        bar.set_message(escape_controls(&progress.label()));
        bar.set_length(progress.total());
        bar.set_position(progress.done());
        if is_new_part {
            bar.reset_eta();
        }
    }
}

pub(super) fn announce(folder: &Path) {
    log_message(format_args!("Results are in {}", folder.display()));
}
