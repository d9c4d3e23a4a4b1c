//! Several boards in a row, for the report.

use maud::html;

use super::{
    Race, Theme,
    board::{Board, marker, svg},
};
use crate::{strategy::Style, world::Tick};

/// Square mazes side by side under their titles, then a legend of strategies and the lines of a caption.
pub(in crate::lab) fn strip(
    panels: &[(String, &Race, Tick)],
    legend: &[(String, Style)],
    caption: &[String],
) -> String {
    const WIDTH: usize = 1600;
    const MARGIN: usize = 32;
    const GAP: usize = 48;
    const TOP: usize = 70;
    const LINE: usize = 36;
    let side = (WIDTH - 2 * MARGIN + GAP) / panels.len().max(1) - GAP;
    let legend_y = TOP + side + 44;
    let caption_y = legend_y + if legend.is_empty() { 10 } else { 54 };
    let height = caption_y + LINE * caption.len();
    let palette = Theme::Light.palette();
    let body = html! {
        rect width=(WIDTH) height=(height) fill=(palette.paper) {}
        @for (number, (title, race, tick)) in panels.iter().enumerate() {
            @let scale = side as f64 / f64::from(race.maze.size().width);
            @let board = Board { race, palette };
            g transform=(format!("translate({} {TOP})", MARGIN + (side + GAP) * number)) {
                text y="-18" font-size="28" fill=(palette.ink) { (title) }
                g transform=(format!("scale({scale:.4})")) { (board.ground()) (board.scene(*tick)) }
            }
        }
        @for (number, (label, style)) in legend.iter().enumerate() {
            g transform=(format!("translate({} {legend_y})", MARGIN + 14 + (side + GAP) * number)) {
                g transform="scale(12)" { (marker(*style, palette)) }
                text x="28" y="10" font-size="28" fill=(palette.ink) { (label) }
            }
        }
        @for (number, line) in caption.iter().enumerate() {
            text x=(MARGIN) y=(caption_y + LINE * number) font-size="24" fill=(palette.faint) { (line) }
        }
    };
    svg([WIDTH, height], &body)
}
