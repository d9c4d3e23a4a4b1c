//! The flags of a trial, given as keywords from Python. Their checks and messages are thus the command line's.

use std::{ffi::OsString, num::NonZero};

use anyhow::Result;
use clap::Parser;

use super::{Usage, settings::positive, trial::TrialFlags};
use crate::{sim::Trial, world::Tick};

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Keywords {
    #[command(flatten)]
    trial: TrialFlags,
    #[arg(long, value_name = "TICKS", value_parser = positive::<NonZero<Tick>>)]
    max_steps: Option<NonZero<Tick>>,
}

/// The trial that these names and values describe. A name has `_` where its flag has `-`, and `from_` stands for `--from`.
pub(crate) fn trial_from_keywords(keywords: Vec<(String, OsString)>) -> Result<Trial> {
    let flags = keywords.into_iter().map(|(name, value)| {
        let mut flag = OsString::from(format!(
            "--{}=",
            name.trim_end_matches('_').replace('_', "-")
        ));
        flag.push(value);
        flag
    });
    let keywords = Keywords::try_parse_from(flags).map_err(without_help)?;
    Ok(Trial {
        max_steps: keywords.max_steps.map(NonZero::get),
        ..keywords.trial.trial(drop)?.unwrap_or_default()
    })
}

/// The first paragraph names the cause. The others are about the command.
fn without_help(error: clap::Error) -> Usage {
    let message = error.to_string();
    let cause = message.split("\n\n").next().unwrap_or_default();
    Usage::of(cause.trim_start_matches("error: "))
}
