//! One board with its legend beside it.

use maud::{Markup, html};

use super::{
    Race, Theme,
    board::{self, Board, svg},
};
use crate::{
    strategy::Entrant,
    world::{Ground, Tick},
};

const MARGIN: usize = 28;
/// The most pixels along a side of the board.
const BOARD: usize = 800;
const LEGEND_WIDTH: usize = 400;
const TITLE_HEIGHT: usize = 64;
const KEY_ROW: usize = 32;
const CAPTION_HEIGHT: usize = 40;
/// Longer names are cut short.
const MAX_NAME: usize = 18;

pub(super) struct Sheet<'a> {
    board: Board<'a>,
    /// Pixels a cell.
    scale: f64,
    /// The left edge of the legend.
    left: usize,
    /// The height of a racer's row in the legend.
    row: usize,
    pub size: [usize; 2],
}

impl<'a> Sheet<'a> {
    pub fn new(race: &'a Race, theme: Theme) -> Self {
        let cells = race.maze.size();
        let scale = BOARD as f64 / f64::from(cells.width.max(cells.height));
        // Whole pixels keep all corridors as wide, and are worth a smaller board while cells are large.
        let scale = if scale >= 4.0 { scale.floor() } else { scale };
        let [width, height] =
            [cells.width, cells.height].map(|side| (f64::from(side) * scale).ceil() as usize);
        let mut sheet = Self {
            board: Board {
                race,
                palette: theme.palette(),
            },
            scale,
            left: width + 2 * MARGIN,
            row: if race.racers.len() > 12 { 24 } else { 40 },
            size: [0; 2],
        };
        let legend = sheet.key_top() + KEY_ROW * sheet.key().len();
        sheet.size = [
            (sheet.left + LEGEND_WIDTH + MARGIN).max(BOARD),
            legend.max(MARGIN + height) + CAPTION_HEIGHT + MARGIN / 2,
        ];
        sheet
    }

    /// The picture at `tick`.
    pub fn whole(&self, tick: Tick) -> String {
        svg(
            self.size,
            &html! { (self.fixed_parts()) (self.moving_parts(tick)) },
        )
    }

    /// What all ticks share.
    pub fn backdrop(&self) -> String {
        svg(self.size, &self.fixed_parts())
    }

    /// What goes over the backdrop at `tick`.
    pub fn overlay(&self, tick: Tick) -> String {
        svg(self.size, &self.moving_parts(tick))
    }

    fn fixed_parts(&self) -> Markup {
        let Board { race, palette } = self.board;
        let [width, height] = self.size;
        html! {
            rect width=(width) height=(height) fill=(palette.paper) {}
            g transform=(self.board_transform()) { (self.board.ground()) }
            g fill=(palette.ink) font-size=(self.font_size()) {
                @for (number, racer) in race.racers.iter().enumerate() {
                    text x=(self.left + 34) y=(self.baseline(number)) { (Entrant::shorten(&Entrant::label(&racer.name), MAX_NAME)) }
                }
            }
            g fill=(palette.faint) font-size="20" {
                @for (number, (label, mark)) in self.key().into_iter().enumerate() {
                    g transform=(format!("translate({} {})", self.left + 12, self.key_top() + KEY_ROW * number + KEY_ROW / 2)) {
                        g transform="scale(20)" { (mark) }
                        text x="22" y="7" { (label) }
                    }
                }
                text x=(MARGIN) y=(height - MARGIN + 6) { (race.caption) }
            }
        }
    }

    fn moving_parts(&self, tick: Tick) -> Markup {
        let Board { race, palette } = self.board;
        let font = self.font_size();
        html! {
            g transform=(self.board_transform()) { (self.board.scene(tick)) }
            text x=(self.left) y=(MARGIN + 30) font-size="38" fill=(palette.ink) { "Tick " (tick) }
            @for (number, racer) in race.racers.iter().enumerate() {
                @let y = self.baseline(number);
                g transform=(format!("translate({} {}) scale({})", self.left + 12, y - font / 3, font * 2 / 5)) {
                    (self.board.agent(racer, tick))
                }
                @if let Some(finish) = racer.finish_by(tick) {
                    text x=(self.left + LEGEND_WIDTH) y=(y) text-anchor="end" font-size=(font.min(20)) fill=(palette.faint) { (finish) }
                }
            }
        }
    }

    /// What the board's marks mean.
    fn key(&self) -> Vec<(&'static str, Markup)> {
        let Board { race, palette } = self.board;
        let swatch =
            |fill| html! { rect x="-0.48" y="-0.48" width="0.96" height="0.96" fill=(fill) {} };
        let mut key = vec![
            ("start", board::start(palette)),
            ("goal", board::goal(palette)),
            ("wall", swatch(palette.wall)),
            ("just ignited", swatch(palette.flame)),
            ("burning for longer", swatch(palette.burnt)),
        ];
        let maze = &race.maze;
        if maze
            .size()
            .cells()
            .any(|cell| maze.ground(cell) == Ground::Trap)
        {
            key.push(("trap", swatch(palette.trap)));
        }
        key
    }

    fn board_transform(&self) -> String {
        format!("translate({MARGIN} {MARGIN}) scale({:.5})", self.scale)
    }

    fn font_size(&self) -> usize {
        (self.row * 3 / 4).min(23)
    }

    fn baseline(&self, racer: usize) -> usize {
        MARGIN + TITLE_HEIGHT + self.row * racer + self.font_size()
    }

    fn key_top(&self) -> usize {
        self.baseline(self.board.race.racers.len())
    }
}
