//! Line charts with confidence bands.

use std::path::Path;

use plotters::{
    coord::ranged1d::Ranged,
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    Axis,
    page::{
        Canvas, Chart, GREY, INK, Labels, MARGIN, PanelGrid, USUAL_HEIGHT, WIDTH, colour, font,
        frame, page, pixel,
    },
    save_image,
};
use crate::{
    lab::{
        Error, Result,
        files::write_csv,
        stats::{Estimate, tidy},
    },
    strategy::{Entrant, Style},
};

/// Of more panels than this, so many are shown, evenly spread.
const MAX_PANELS: usize = 24;
const LEGEND_ROW: i32 = 42;

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub title: String,
    /// The settings, then how to read it.
    pub caption: [String; 2],
    pub x: Axis,
    pub y: Axis,
    /// They share their axes, and each has the same series.
    pub panels: Vec<Panel>,
    /// A named value of x, marked with a line.
    pub landmark: Option<(f64, String)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub name: String,
    /// What the legend says.
    pub label: String,
    pub style: Style,
    pub dash: Dash,
    /// One of a crowd: a thin grey line, with no band and no name of its own in the legend.
    pub is_muted: bool,
    pub points: Vec<(f64, Estimate)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Dash {
    Solid,
    Dashed,
    Dotted,
}

impl Dash {
    pub const ALL: [Self; 3] = [Self::Solid, Self::Dashed, Self::Dotted];
}

impl Panel {
    /// The one panel of a figure, from the name and the points of each series.
    pub fn only<Name: AsRef<str>>(
        series: impl IntoIterator<Item = (Name, Vec<(f64, Estimate)>)>,
    ) -> Vec<Self> {
        let (names, points): (Vec<_>, Vec<_>) = series.into_iter().unzip();
        let styles = Style::for_all(names.iter().map(AsRef::as_ref));
        let series = itertools::izip!(&names, styles, points).map(|(name, style, points)| Series {
            points,
            ..Series::styled(name.as_ref(), style)
        });
        vec![Self {
            title: String::new(),
            series: series.collect(),
        }]
    }
}

impl Series {
    /// With no points yet.
    pub fn styled(name: &str, style: Style) -> Self {
        Self {
            name: name.into(),
            label: Entrant::label(name),
            style,
            dash: if style.dashed {
                Dash::Dashed
            } else {
                Dash::Solid
            },
            is_muted: false,
            points: Vec::new(),
        }
    }

    /// With no points yet.
    pub fn muted(name: &str) -> Self {
        Self {
            is_muted: true,
            ..Self::styled(name, Style::MUTED)
        }
    }

    fn draw_line(&self, area: &Canvas, points: Vec<(i32, i32)>, pen: Pen) -> anyhow::Result<()> {
        let stroke = colour(self.style).stroke_width(pen.width);
        match self.dash {
            Dash::Solid => area.draw(&PathElement::new(points, stroke))?,
            Dash::Dashed => area.draw(&DashedPathElement::new(points, 12, 9, stroke))?,
            Dash::Dotted => area.draw(&DashedPathElement::new(points, 4, 6, stroke))?,
        }
        Ok(())
    }

    fn marker(&self, (x, y): (i32, i32), pen: Pen) -> Polygon<(i32, i32)> {
        let offset = |unit: f32| (pen.marker_radius * unit).round() as i32;
        let corners = self
            .style
            .shape
            .corners()
            .map(|(dx, dy)| (x + offset(dx), y + offset(dy)));
        Polygon::new(corners.collect::<Vec<_>>(), colour(self.style))
    }
}

#[derive(Clone, Copy)]
struct Pen {
    width: u32,
    marker_radius: f32,
    /// Past this many points, markers would merge into a smear.
    max_markers: usize,
}

impl Pen {
    const LARGE: Self = Self {
        width: 4,
        marker_radius: 8.0,
        max_markers: 26,
    };
    const SMALL: Self = Self {
        width: 3,
        marker_radius: 5.5,
        max_markers: 13,
    };
}

impl Figure {
    /// Writes `name.svg` and `name.png`, and returns the first.
    pub fn save(&self, folder: &Path, name: &str) -> Result<String> {
        save_image(folder, name, self.svg().map_err(Error::internal)?)
    }

    /// Writes the plotted numbers.
    pub fn save_csv(&self, path: &Path) -> Result<()> {
        #[derive(serde::Serialize)]
        struct Row<'a> {
            series: &'a str,
            x: f64,
            y: f64,
            ci_low: f64,
            ci_high: f64,
        }

        let rows = self.series().flat_map(|series| {
            series.points.iter().map(|&(x, y)| Row {
                series: &series.name,
                x,
                y: tidy(y.value),
                ci_low: tidy(y.low),
                ci_high: tidy(y.high),
            })
        });
        write_csv(path, rows)
    }

    /// Gives each series the label that `label` makes of its name.
    #[must_use]
    pub fn labelled(mut self, label: impl Fn(&str) -> String) -> Self {
        for series in self.panels.iter_mut().flat_map(|panel| &mut panel.series) {
            series.label = label(&series.name);
        }
        self
    }

    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    fn svg(&self) -> anyhow::Result<String> {
        let count = self.panels.len();
        let shown: Vec<_> = (0..count.min(MAX_PANELS))
            .map(|place| &self.panels[place * (count - 1) / (count.min(MAX_PANELS) - 1).max(1)])
            .collect();
        let mut caption = self.caption.clone();
        if shown.len() < count {
            caption[1] +=
                &format!(" Only {MAX_PANELS} of {count} panels are shown; summary.csv has all.");
        }
        let points = || self.series().flat_map(|series| &series.points);
        let x = self.x.fitted(points().map(|&(x, _)| x));
        let y = self.y.fitted(points().flat_map(|(_, y)| [y.low, y.high]));

        let legend = self.legend();
        let top = legend.last().map_or(22, |&(_, (_, y))| y + 36);
        let grid = PanelGrid::new(shown.len());
        let height = (top + grid.height()).max(USUAL_HEIGHT);
        page(&self.title, &caption, height, |area| {
            draw_legend(area, &legend)?;
            let area = area.margin(top, 0, 0, 0);
            if shown.len() <= 1 {
                let chart = frame(&area, &x, &y, Labels::LARGE)?;
                self.draw_landmark(&area, &chart, &x, &y)?;
                return shown
                    .iter()
                    .try_for_each(|panel| draw_panel(&area, &chart, panel, Pen::LARGE));
            }
            let titles = shown.iter().map(|panel| &panel.title);
            for (area, panel) in grid
                .draw(&area, [&x.label, &y.label], titles)?
                .iter()
                .zip(&shown)
            {
                draw_panel(
                    area,
                    &frame(area, &x, &y, Labels::SMALL)?,
                    panel,
                    Pen::SMALL,
                )?;
            }
            Ok(())
        })
    }

    /// Each series with its place in the rows above the chart. A lone series needs no legend.
    fn legend(&self) -> Vec<(Series, (i32, i32))> {
        let all = self.panels.first().map_or(&[][..], |panel| &panel.series);
        let named = all
            .iter()
            .filter(|series| !series.is_muted && all.len() > 1);
        let muted = all.iter().filter(|series| series.is_muted).count();
        let crowd = (muted > 0).then(|| Series::muted(&format!("{muted} others")));
        let mut x = 0;
        let mut y = 22;
        let mut legend = Vec::new();
        for series in named.cloned().chain(crowd) {
            let width = 116 + 13 * series.label.chars().count() as i32;
            if x + width > WIDTH - MARGIN {
                x = 0;
                y += LEGEND_ROW;
            }
            legend.push((series, (x, y)));
            x += width;
        }
        legend
    }

    fn draw_landmark(
        &self,
        area: &Canvas,
        chart: &Chart,
        x: &Axis,
        y: &Axis,
    ) -> anyhow::Result<()> {
        let Some((at, name)) = self
            .landmark
            .as_ref()
            .filter(|(at, _)| x.range().contains(at))
        else {
            return Ok(());
        };
        let foot = pixel(area, chart, *at, y.range().start);
        let head = pixel(area, chart, *at, y.range().end);
        area.draw(&DashedPathElement::new(
            vec![foot, head],
            4,
            8,
            GREY.stroke_width(2),
        ))?;
        let (side, gap) = if head.0 < WIDTH - 320 {
            (HPos::Left, 12)
        } else {
            (HPos::Right, -12)
        };
        let text = font(30, &GREY).pos(Pos::new(side, VPos::Top));
        for (line, down) in name.lines().zip((40..).step_by(34)) {
            area.draw_text(line, &text, (head.0 + gap, head.1 + down))?;
        }
        Ok(())
    }
}

fn draw_legend(area: &Canvas, legend: &[(Series, (i32, i32))]) -> anyhow::Result<()> {
    let text = font(33, &INK).pos(Pos::new(HPos::Left, VPos::Center));
    for &(ref series, (x, y)) in legend {
        series.draw_line(area, vec![(x, y), (x + 56, y)], Pen::LARGE)?;
        if !series.is_muted {
            area.draw(&series.marker((x + 28, y), Pen::LARGE))?;
        }
        area.draw_text(&series.label, &text, (x + 68, y))?;
    }
    Ok(())
}

fn draw_panel(area: &Canvas, chart: &Chart, panel: &Panel, pen: Pen) -> anyhow::Result<()> {
    let at = |x, y| pixel(area, chart, x, y);
    let (muted, named): (Vec<_>, Vec<_>) = panel.series.iter().partition(|series| series.is_muted);
    for series in muted {
        let line: Vec<_> = series.points.iter().map(|&(x, y)| at(x, y.value)).collect();
        if let [point] = line[..] {
            area.draw(&series.marker(point, Pen::SMALL))?;
        }
        series.draw_line(area, line, Pen { width: 1, ..pen })?;
    }
    for series in &named {
        let upper = series.points.iter().map(|&(x, y)| at(x, y.high));
        let lower = series.points.iter().rev().map(|&(x, y)| at(x, y.low));
        let band: Vec<_> = upper.chain(lower).collect();
        let colour = colour(series.style);
        match band.len() {
            // A lone point has no band to fill.
            2 => area.draw(&PathElement::new(band, colour.mix(0.3).stroke_width(12)))?,
            _ => area.draw(&Polygon::new(band, colour.mix(0.2)))?,
        }
    }
    // Last first, so that the ceiling lies under the strategies that nearly reach it.
    for series in named.iter().rev() {
        let line: Vec<_> = series.points.iter().map(|&(x, y)| at(x, y.value)).collect();
        series.draw_line(area, line.clone(), pen)?;
        for &point in line
            .iter()
            .step_by(line.len().div_ceil(pen.max_markers).max(1))
        {
            area.draw(&series.marker(point, pen))?;
        }
    }
    Ok(())
}
