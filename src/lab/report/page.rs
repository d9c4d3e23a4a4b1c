//! The page around the sections, and the parts that they are made of.

use maud::{Markup, PreEscaped, html};

use super::Report;
use crate::lab::html::document;
pub(super) use crate::lab::html::percent;

pub(super) struct Section {
    pub name: &'static str,
    pub title: &'static str,
    pub body: Markup,
}

impl Section {
    fn anchor(&self) -> String {
        self.name.to_lowercase().replace(' ', "-")
    }
}

pub(super) fn render(report: &Report, sections: &[Section]) -> Markup {
    let body = html! {
        header {
            h1 { "This Maze is on Fire" }
            @if let Some(author) = &report.author { p.author { (author) } }
            p.lead {
                "An agent crosses a random maze while a fire spreads through it. Every result here was measured by "
                code { "firemaze report --preset " (report.preset) " --seed " (report.seed) }
                @if !report.bots.is_empty() { " with " code { "--bot" } }
                " (version " (env!("CARGO_PKG_VERSION")) "). Intervals are at 95 %. Times depend on the machine."
            }
            nav { @for section in sections { a href={ "#" (section.anchor()) } { (section.name) } } }
        }
        @for section in sections {
            section id=(section.anchor()) {
                h2 { (section.name) span { ": " (section.title) } }
                (section.body)
            }
        }
    };
    document(
        "This Maze is on Fire: report",
        report.author.as_deref(),
        &body,
    )
}

/// A figure, with the names of its files beside the page.
pub(super) fn figure(name: &str, description: &str, svg: &str) -> Markup {
    html! {
        figure {
            div role="img" aria-label=(description) { (PreEscaped(svg)) }
            figcaption { (description) span.files { " Files: " code { (name) ".svg" } ", " code { ".png" } ", " code { ".csv" } "." } }
        }
    }
}

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Markup {
    html! {
        div.table { table {
            thead { tr { @for cell in header { th { (cell) } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

pub(super) fn count(number: f64) -> String {
    indicatif::HumanCount(number.round() as u64).to_string()
}

/// "a, b and c".
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}
