//! A trial as it stands, in pixels and with no legend.

use anyhow::Result;
use bevy::ecs::entity::Entity;
use maud::html;

use super::{
    Race, Racer, Theme,
    board::{Board, svg},
};
use crate::{
    lab::plot::rasterise,
    sim::{CurrentTrial, Simulation},
    strategy::Style,
};

/// The pixels along the longer side of a board whose cells leave a choice.
const BOARD: u32 = 512;
const MARGIN: u32 = 8;

/// A picture, row by row, with a byte each for red, green and blue.
pub(crate) struct Frame {
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

impl Frame {
    /// Draws `agent`, which must keep a trail, in its `current` trial.
    pub fn draw(simulation: &Simulation, current: &CurrentTrial, agent: Entity) -> Result<Self> {
        let racer = Racer {
            name: String::new(),
            style: Style::spare(0),
            trail: simulation.trail(agent).into(),
            finish: simulation.finish(agent).cloned(),
            is_route: false,
        };
        let race = Race {
            ignitions: simulation.ignitions(agent),
            racers: vec![racer],
            ..Race::empty(current.maze().clone())
        };

        let size = race.maze.size();
        let scale = (BOARD / size.width.max(size.height)).max(1);
        // Video encoders want even sides.
        let [width, height] = [size.width, size.height]
            .map(|side| (side * scale + 2 * MARGIN).next_multiple_of(2) as usize);
        let palette = Theme::default().palette();
        let board = Board {
            race: &race,
            palette,
        };
        let body = html! {
            rect width=(width) height=(height) fill=(palette.wall) {}
            g transform=(format!("translate({MARGIN} {MARGIN}) scale({scale})")) { (board.ground()) (board.scene(current.tick())) }
        };
        let picture = rasterise(&svg([width, height], &body), None)?;
        Ok(Self {
            width,
            height,
            bytes: super::film::colours(&picture).flatten().collect(),
        })
    }
}
