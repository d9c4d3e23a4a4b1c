//! A maze, its fire and its agents as SVG, with a side of one unit for each cell.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Race, Racer, theme::Palette};
use crate::{
    sim::Outcome,
    strategy::Style,
    world::{Cell, Ground, Tick},
};

/// A cell is drawn as flame for so many ticks after it ignites, and as burnt from then on.
const FLAME_TICKS: Tick = 5;
/// Trails lie side by side in this share of a corridor, in so many lanes at most.
const LANES_WIDTH: f64 = 0.6;
const MAX_LANES: usize = 6;
/// In a maze with a longer side than this, marks are drawn larger than a cell, so that they show.
const TRUE_TO_SCALE: f64 = 50.0;

pub(super) struct Board<'a> {
    pub race: &'a Race,
    pub palette: &'a Palette,
}

impl Board<'_> {
    /// What never changes.
    pub fn ground(&self) -> Markup {
        let maze = &self.race.maze;
        let size = maze.size();
        let ground = |ground| self.region(|cell| maze.ground(cell) == ground);
        html! {
            rect width=(size.width) height=(size.height) fill="none" stroke=(self.palette.wall) stroke-width=(0.24 * self.zoom()) {}
            g shape-rendering="crispEdges" {
                rect width=(size.width) height=(size.height) fill=(self.palette.floor) {}
                path d=(ground(Ground::Wall)) fill=(self.palette.wall) {}
                path d=(ground(Ground::Trap)) fill=(self.palette.trap) {}
            }
        }
    }

    /// What goes over the ground at `tick`.
    pub fn scene(&self, tick: Tick) -> Markup {
        let Race {
            maze,
            ignitions,
            racers,
            ..
        } = self.race;
        let age = |cell| tick.checked_sub(ignitions[maze.size().index(cell)]);
        let at = |cell: Cell| format!("translate({} {}) scale({:.3})", cell.x, cell.y, self.zoom());
        let lanes = racers.len().min(MAX_LANES);
        let in_lane = |number: usize| {
            let shift = LANES_WIDTH * (((number % lanes) as f64 + 0.5) / lanes as f64 - 0.5);
            let shift = shift * (self.zoom() / 2.0).max(1.0);
            format!("translate({shift:.3} {:.3})", -shift)
        };
        html! {
            g shape-rendering="crispEdges" {
                path d=(self.region(|cell| age(cell) >= Some(FLAME_TICKS))) fill=(self.palette.burnt) {}
                path d=(self.region(|cell| age(cell).is_some_and(|age| age < FLAME_TICKS))) fill=(self.palette.flame) {}
            }
            g transform="translate(0.5 0.5)" {
                g transform=(at(maze.start)) { (start(self.palette)) }
                g transform=(at(maze.goal)) { (goal(self.palette)) }
                @for (number, racer) in racers.iter().enumerate() {
                    g transform=(in_lane(number)) { (self.trail(racer, tick)) }
                }
                // Last first, so that the oracle lies under those who keep up with it.
                @for (number, racer) in racers.iter().enumerate().rev().filter(|(_, racer)| !racer.is_route) {
                    @let cell = racer.trail[(tick as usize).min(racer.trail.len() - 1)];
                    g transform=(format!("{} {} scale(0.55)", in_lane(number), at(cell))) { (self.agent(racer, tick)) }
                }
            }
        }
    }

    /// A racer's shape, crossed out once it has lost.
    pub fn agent(&self, racer: &Racer, tick: Tick) -> Markup {
        let is_lost =
            (racer.finish_by(tick)).is_some_and(|finish| finish.outcome != Outcome::Escaped);
        html! {
            (marker(racer.style, self.palette))
            @if is_lost { path d="M-1 -1L1 1M-1 1L1 -1" stroke=(self.palette.ink) stroke-width="0.3" stroke-linecap="round" {} }
        }
    }

    fn trail(&self, racer: &Racer, tick: Tick) -> Markup {
        let walked = racer.trail.iter().take((tick as usize).saturating_add(1));
        let points = walked
            .map(|cell| format!("{},{}", cell.x, cell.y))
            .join(" ");
        let lanes = self.race.racers.len().min(MAX_LANES);
        let width = (0.8 / lanes as f64).min(0.27) * self.zoom();
        html! {
            polyline points=(points) fill="none" stroke=(hex(racer.style)) stroke-width=(format!("{width:.3}")) stroke-linejoin="round" stroke-linecap="round" {}
        }
    }

    fn zoom(&self) -> f64 {
        let size = self.race.maze.size();
        (f64::from(size.width.max(size.height)) / TRUE_TO_SCALE).max(1.0)
    }

    /// The outline of the cells that are `inside`, as runs along the rows.
    fn region(&self, inside: impl Fn(Cell) -> bool) -> String {
        let cells = self.race.maze.size().cells().filter(|&cell| inside(cell));
        let runs = cells
            .map(|cell| (cell, 1))
            .coalesce(|(first, length), (next, one)| {
                if next == Cell::new(first.x + length, first.y) {
                    Ok((first, length + one))
                } else {
                    Err(((first, length), (next, one)))
                }
            });
        runs.map(|(first, length)| format!("M{} {}h{length}v1h-{length}z", first.x, first.y))
            .collect()
    }
}

pub(super) fn start(palette: &Palette) -> Markup {
    html! { circle r="0.38" fill="none" stroke=(palette.start) stroke-width="0.2" {} }
}

pub(super) fn goal(palette: &Palette) -> Markup {
    html! { rect x="-0.38" y="-0.38" width="0.76" height="0.76" fill="none" stroke=(palette.goal) stroke-width="0.2" {} }
}

fn hex(style: Style) -> String {
    let [red, green, blue] = style.colour;
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A strategy's shape, of about unit radius.
pub(super) fn marker(style: Style, palette: &Palette) -> Markup {
    let points = style
        .shape
        .corners()
        .map(|(x, y)| format!("{x:.3},{y:.3}"))
        .join(" ");
    html! { polygon points=(points) fill=(hex(style)) stroke=(palette.ink) stroke-width="0.14" {} }
}

/// A picture of this size in pixels.
pub(super) fn svg([width, height]: [usize; 2], body: &Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox=(format!("0 0 {width} {height}")) font-family="sans-serif" { (body) }
    };
    crate::lab::plot::replace_invalid_xml(&svg.into_string())
}
