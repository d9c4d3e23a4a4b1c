//! The descriptions that the report shares with the manual.

use itertools::Itertools;
use maud::{Markup, PreEscaped};

const METHODS: &str = include_str!("../../../docs/methods.md");

/// The section of `docs/methods.md` that has this heading, without the heading.
pub(super) fn method(heading: &str) -> Markup {
    let markdown = METHODS
        .lines()
        .skip_while(|line| line.strip_prefix("## ") != Some(heading))
        .skip(1)
        .take_while(|line| !line.starts_with("## "))
        .join("\n");
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&markdown));
    PreEscaped(html)
}
