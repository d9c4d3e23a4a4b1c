//! What the report and the leaderboard share.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A page that needs no other file.
pub(super) fn document(title: &str, author: Option<&str>, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                @if let Some(author) = author { meta name="author" content=(author); }
                title { (title) }
                style { (PreEscaped(include_str!("../../assets/page.css"))) }
            }
            body { (body) }
        }
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}\u{a0}%", 100.0 * share)
}
