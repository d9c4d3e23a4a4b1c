//! The daily board's streak, and its result as text.

use std::iter::successors;

use jiff::civil::Date;

use super::{Challenge, record};
use crate::{game::profile::Profile, puzzle::Medal};

pub(super) fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

/// The days in a row, up to `date`, on which the daily board was escaped. `date` itself may still be to come.
pub(in crate::game) fn streak(profile: &Profile, date: Date) -> usize {
    let is_escaped = |day: &Date| record(profile, &Challenge::Daily(*day)).best.is_some();
    let days = successors(Some(date), |day| day.yesterday().ok());
    days.skip(usize::from(!is_escaped(&date)))
        .take_while(is_escaped)
        .count()
}

/// It holds no count of people or moves, since those would tell others the par and the way.
pub(in crate::game) fn result(profile: &Profile, date: Date) -> String {
    let Some(best) = record(profile, &Challenge::Daily(date)).best else {
        return format!("firemaze {date}: 🔥 I did not get out");
    };
    let medal = match best.medal {
        Some(Medal::Gold) => "🥇 gold",
        Some(Medal::Silver) => "🥈 silver",
        Some(Medal::Bronze) => "🥉 bronze",
        None => "I got out",
    };
    let help = if best.assisted {
        "with help"
    } else {
        "first go"
    };
    format!(
        "firemaze {date}: {medal}, {help}, streak {}",
        streak(profile, date)
    )
}
