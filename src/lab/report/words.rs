//! What the report says of strategies, and of the differences between them.

use maud::{Markup, html};

use super::page::{count, list, percent, table};
use crate::{
    lab::{PairedRow, Summary},
    strategy::Entrant,
};

/// What the assignment and the MiFo paper call a strategy.
fn title(name: &str) -> Option<&'static str> {
    match name {
        "plan-once" => Some("Strategy 1"),
        "replan" => Some("Strategy 2"),
        "ember" => Some("Strategy 3"),
        _ if name == "flare" || name.starts_with("flare:") => Some("Strategy 4"),
        _ => None,
    }
}

/// For a legend or a table: "Strategy 2 (replan)".
pub(super) fn label(name: &str) -> String {
    title(name).map_or_else(|| Entrant::label(name), |title| format!("{title} ({name})"))
}

/// For a pair of names: "Strategy 2".
pub(super) fn short_label(name: &str) -> String {
    title(name).map_or_else(|| Entrant::label(name), String::from)
}

/// The rows of `strategy` less `baseline`, which must be named before it in the sweep.
pub(super) fn paired<'a>(
    summary: &'a Summary,
    strategy: &'a str,
    baseline: &'a str,
) -> impl Iterator<Item = PairedRow<'a>> + Clone {
    let rows = summary.paired();
    rows.filter(move |row| row.strategy == strategy && row.baseline == baseline)
}

/// Says where two strategies really differ: where the interval of their paired difference excludes zero.
pub(super) fn verdict(summary: &Summary, strategy: &str, baseline: &str) -> Markup {
    let rows = paired(summary, strategy, baseline);
    let at =
        |test: fn(&PairedRow) -> bool| list(rows.clone().filter(|row| test(row)).map(|row| row.q));
    let better = at(|row| row.ci_low > 0.0);
    let worse = at(|row| row.ci_high < 0.0);
    let level = at(|row| row.ci_low <= 0.0 && row.ci_high >= 0.0);
    let peak = rows
        .clone()
        .filter(|row| row.ci_low > 0.0)
        .max_by(|a, b| a.difference.total_cmp(&b.difference));
    html! {
        b { (label(strategy)) " against " (label(baseline)) "." } " "
        @if let Some(peak) = peak {
            "Better at q = " (better) ". Its largest such lead is " (points(peak.difference)) " points, at " (peak.q)
            " (interval " (points(peak.ci_low)) " to " (points(peak.ci_high)) "). "
        }
        @if !worse.is_empty() { "Worse at q = " (worse) ". " }
        @if !level.is_empty() { "This sample cannot tell them apart at q = " (level) "." }
    }
}

/// A difference of shares in percentage points.
pub(super) fn points(difference: f64) -> String {
    // Adding zero turns the −0 of a tiny loss into 0.
    format!("{:.2}", (1e4 * difference).round() / 100.0 + 0.0)
}

pub(super) fn mean_rate(summary: &Summary, strategy: &str) -> f64 {
    summary.total(strategy, |row| row.escaped as f64)
        / summary.total(strategy, |row| row.trials as f64)
}

pub(super) fn overview(summary: &Summary) -> Markup {
    let rows = summary.names().map(|name| {
        let gap = summary
            .gap_closed(name)
            .map_or("none to close".into(), percent);
        let trial =
            summary.total(name, |row| row.think_us_per_trial) / summary.of(name).count() as f64;
        [
            label(name),
            percent(mean_rate(summary, name)),
            gap,
            format!("{:.2}", summary.think_us_per_move(name)),
            if trial < 10.0 {
                format!("{trial:.1}")
            } else {
                count(trial)
            },
        ]
    });
    table(
        [
            "strategy",
            "escaped",
            "gap closed",
            "µs a move",
            "µs a trial",
        ],
        rows,
    )
}
