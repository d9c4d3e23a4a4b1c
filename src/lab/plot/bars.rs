//! Horizontal bars on a logarithmic axis.

use std::path::Path;

use plotters::{
    coord::ranged1d::Ranged,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    Axis,
    page::{Canvas, INK, Labels, MARGIN, USUAL_HEIGHT, colour, font, frame, page, pixel},
    save_image,
};
use crate::{
    lab::{Error, Result},
    strategy::Style,
};

#[derive(Clone, Debug)]
pub(crate) struct Bars {
    pub title: String,
    pub caption: [String; 2],
    pub label: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bar {
    pub text: String,
    pub value: f64,
    /// Drawn lighter, as a second figure for the bar above it.
    pub is_pale: bool,
}

impl Bars {
    /// Writes `name.svg` and `name.png`, and returns the first.
    pub fn save(&self, folder: &Path, name: &str) -> Result<String> {
        let svg = page(&self.title, &self.caption, USUAL_HEIGHT, |area| {
            self.draw(area)
        });
        save_image(folder, name, svg.map_err(Error::internal)?)
    }

    fn draw(&self, area: &Canvas) -> anyhow::Result<()> {
        let extents = self
            .bars
            .iter()
            .flat_map(|bar| [bar.value / 30.0, bar.value]);
        let x = Axis::logarithmic(&self.label).fitted(extents);
        let rows = Axis::linear("").fitted([0.0, self.bars.len() as f64].into_iter());
        let labels = Labels {
            y_room: 0,
            y_count: 0,
            ..Labels::LARGE
        };
        let chart = frame(&area.margin(22, 0, 0, MARGIN), &x, &rows, labels)?;
        let text_size = (290 / self.bars.len().max(1)).min(33) as u32;
        for (row, bar) in self.bars.iter().rev().enumerate() {
            let at = |x, y| pixel(area, &chart, x, row as f64 + y);
            let foot = at(x.range().start, 0.15);
            let end = at(bar.value, 0.6);
            let above = at(x.range().start, 0.66);
            let fill = colour(Style::spare(0)).mix(if bar.is_pale { 0.4 } else { 1.0 });
            area.draw(&Rectangle::new([foot, end], fill.filled()))?;
            let label = font(text_size, &INK).pos(Pos::new(HPos::Left, VPos::Bottom));
            area.draw_text(&bar.text, &label, (above.0 + 12, above.1))?;
        }
        Ok(())
    }
}
