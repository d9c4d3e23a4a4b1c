//! The leaderboard as one page that needs no other file.

use std::path::Path;

use maud::{Markup, html};

use super::Leaderboard;
use crate::{
    lab::{
        Result,
        batch::Standing,
        html::{document, percent},
    },
    strategy::Entrant,
    world::read_text,
};

/// The plots are read from `out`.
pub(super) fn render(leaderboard: &Leaderboard, out: &Path) -> Result<String> {
    let standings = leaderboard.summary.standings();
    let success = read_text(&out.join("success.svg"))?;
    let cost = read_text(&out.join("cost.svg"))?;
    let body = html! {
        header {
            h1 { "Tournament" }
            p.lead {
                "Bots ranked: " (leaderboard.count_ranked_bots()) ". Put out: " (leaderboard.out.len()) ". "
                "All met the same mazes and fires: " (leaderboard.summary.caption())
                @if let Some(confinement) = leaderboard.describe_confinement() { " " (confinement) }
            }
        }
        (ranking(&standings))
        p.lead {
            "Intervals are at 95 %, and a fault counts as a lost trial. “Level with” gives the ranks that these trials cannot "
            "tell from an entry: the interval of their paired difference holds zero. “Gap closed” is 0 % for replan and "
            "100 % for the oracle, which knows the fire’s future. The shaded rows are built-in yardsticks."
        }
        @if !leaderboard.out.is_empty() {
            h2 { "Out" }
            ul.out { @for (name, reason) in &leaderboard.out { li { b { bdi { (name) } } " " (reason) } } }
        }
        h2 { "Plots" }
        @for (description, svg) in [("Success", &success), ("Thinking time", &cost)] {
            figure role="img" aria-label=(description) { (maud::PreEscaped(svg)) }
        }
    };
    Ok(document("firemaze tournament", None, &body).into_string())
}

fn ranking(standings: &[Standing]) -> Markup {
    let rates = standings.iter().map(|standing| standing.rate);
    let least = rates.clone().map(|rate| rate.low).fold(1.0, f64::min);
    let most = rates.map(|rate| rate.high).fold(0.0, f64::max);
    let along = |rate: f64| format!("{:.1}%", 4.0 + 92.0 * (rate - least) / (most - least));
    html! {
        div.table { table.ranking {
            thead { tr {
                th { "rank" } th { "entry" } th { "escaped" } th { "interval" }
                th.scale { span { (percent(least)) } " " span { (percent(most)) } }
                th { "gap closed" } th { "µs a move" } th { "faults" } th { "level with" }
            } }
            tbody { @for standing in standings {
                @let rate = standing.rate;
                tr.yardstick[Entrant::is_built_in(standing.name)] {
                    td { (standing.rank) }
                    td { bdi { (Entrant::label(standing.name)) } }
                    td { (percent(rate.value)) }
                    td.faint { (format!("{:.1}–{:.1}", 100.0 * rate.low, 100.0 * rate.high)) }
                    td { svg width="140" height="14" aria-hidden="true" {
                        line x1=(along(rate.low)) x2=(along(rate.high)) y1="8" y2="8" {}
                        circle cx=(along(rate.value)) cy="8" r="3.5" {}
                    } }
                    td { (standing.gap_closed.map_or("–".into(), percent)) }
                    td { (format!("{:.1}", standing.think_us_per_move)) }
                    td.faint[standing.errors == 0] { (standing.errors) }
                    td { @if standing.level_with.is_empty() { "none" } @else { (standing.level_with) } }
                }
            } }
        } }
    }
}
