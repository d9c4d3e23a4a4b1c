//! A share over two settings, as colour.

use std::path::Path;

use plotters::{
    prelude::*,
    style::{
        colors::colormaps::ViridisRGB,
        text_anchor::{HPos, Pos, VPos},
    },
};

use super::{
    Axis,
    page::{Canvas, INK, Labels, PanelGrid, font, frame, page, pixel},
    save_image,
};
use crate::lab::{Error, Result};

const SCALE_HEIGHT: i32 = 80;

#[derive(Clone, Debug)]
pub(crate) struct HeatMap {
    pub title: String,
    pub caption: [String; 2],
    /// The name of each axis, and its values in rising order.
    pub x: (String, Vec<f64>),
    pub y: (String, Vec<f64>),
    pub scale_label: String,
    pub panels: Vec<HeatPanel>,
}

#[derive(Clone, Debug)]
pub(crate) struct HeatPanel {
    pub title: String,
    /// An x, a y, and the share there.
    pub cells: Vec<(f64, f64, f64)>,
}

impl HeatMap {
    /// Writes `name.svg` and `name.png`, and returns the first.
    pub fn save(&self, folder: &Path, name: &str) -> Result<String> {
        let grid = PanelGrid::new(self.panels.len());
        let svg = page(
            &self.title,
            &self.caption,
            SCALE_HEIGHT + grid.height(),
            |area| {
                self.draw_scale(area)?;
                let titles = self.panels.iter().map(|panel| &panel.title);
                let below = area.margin(SCALE_HEIGHT, 0, 0, 0);
                let areas = grid.draw(&below, [&self.x.0, &self.y.0], titles)?;
                (areas.iter().zip(&self.panels))
                    .try_for_each(|(area, panel)| self.draw_panel(area, panel))
            },
        );
        save_image(folder, name, svg.map_err(Error::internal)?)
    }

    fn draw_scale(&self, area: &Canvas) -> anyhow::Result<()> {
        const STEP: i32 = 5;
        let left = 40 + 13 * self.scale_label.chars().count() as i32;
        let name = font(33, &INK).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(&self.scale_label, &name, (0, 22))?;
        let tick = font(24, &INK).pos(Pos::new(HPos::Center, VPos::Top));
        for percent in 0..=100 {
            let x = left + percent * STEP;
            let fill = ViridisRGB::get_color(f64::from(percent) / 100.0).filled();
            area.draw(&Rectangle::new([(x, 8), (x + STEP, 36)], fill))?;
            if percent % 25 == 0 {
                area.draw_text(&format!("{percent} %"), &tick, (x + STEP / 2, 44))?;
            }
        }
        Ok(())
    }

    fn draw_panel(&self, area: &Canvas, panel: &HeatPanel) -> anyhow::Result<()> {
        let x_edges = edges(&self.x.1);
        let y_edges = edges(&self.y.1);
        let axis = |edges: &[f64]| Axis::linear("").spanning(edges[0], edges[edges.len() - 1]);
        let chart = frame(area, &axis(&x_edges), &axis(&y_edges), Labels::SMALL)?;
        for &(x, y, share) in &panel.cells {
            let column = self.x.1.partition_point(|&value| value < x);
            let row = self.y.1.partition_point(|&value| value < y);
            let top_left = pixel(area, &chart, x_edges[column], y_edges[row + 1]);
            let bottom_right = pixel(area, &chart, x_edges[column + 1], y_edges[row]);
            let fill = ViridisRGB::get_color(share).filled();
            area.draw(&Rectangle::new([top_left, bottom_right], fill))?;
        }
        Ok(())
    }
}

/// The borders of the cells around two or more rising `values`: half way between them, and as far beyond the ends.
fn edges(values: &[f64]) -> Vec<f64> {
    let mut edges: Vec<_> = values
        .array_windows()
        .map(|[low, high]| low.midpoint(*high))
        .collect();
    edges.push(2.0 * values[values.len() - 1] - edges[edges.len() - 1]);
    edges.insert(0, 2.0 * values[0] - edges[0]);
    edges
}
