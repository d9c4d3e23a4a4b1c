//! What all figures share: the page, the panels on it, and a pair of axes.

use anyhow::Result;
use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::Axis;
use crate::strategy::Style;

pub(super) const WIDTH: i32 = 1600;
pub(super) const MARGIN: i32 = 48;
/// The height between the title and the caption, unless a figure needs more.
pub(super) const USUAL_HEIGHT: i32 = 800;
const TITLE_HEIGHT: i32 = 96;
const CAPTION_LINE: i32 = 36;
const PANEL_HEIGHT: i32 = 320;
/// The room for the name of an axis that panels share.
const AXIS_NAME: i32 = 48;

pub(super) const INK: RGBColor = RGBColor(0x14, 0x14, 0x1a);
pub(super) const GREY: RGBColor = RGBColor(0x4a, 0x4a, 0x55);
const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xea);

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

pub(super) fn font(size: u32, colour: &'static RGBColor) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).color(colour)
}

pub(super) fn colour(style: Style) -> RGBColor {
    RGBColor(style.colour[0], style.colour[1], style.colour[2])
}

/// A white page with a title above and a caption below. `body` draws between them, in so much `height`.
pub(super) fn page(
    title: &str,
    caption: &[String],
    height: i32,
    body: impl FnOnce(&Canvas) -> Result<()>,
) -> Result<String> {
    let lines: Vec<_> = caption.iter().flat_map(|part| part.lines()).collect();
    let caption_height = 32 + CAPTION_LINE * lines.len() as i32;
    let size = (
        WIDTH as u32,
        (TITLE_HEIGHT + height + caption_height) as u32,
    );
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    canvas.fill(&WHITE)?;
    canvas.draw_text(title, &font(50, &INK), (MARGIN, 36))?;
    let longest = lines
        .iter()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(1);
    let text = font((3400 / longest.max(1)).min(29) as u32, &GREY);
    for (number, line) in (0..).zip(lines) {
        let top = TITLE_HEIGHT + height + 20 + number * CAPTION_LINE;
        canvas.draw_text(line, &text, (MARGIN, top))?;
    }
    body(&canvas.margin(TITLE_HEIGHT, caption_height, MARGIN, MARGIN))?;
    canvas.present()?;
    drop(canvas);
    // A shape with an opacity gets a layer of its own, which doubles the time to rasterise.
    Ok(super::replace_invalid_xml(
        &svg.replace("<polygon opacity=", "<polygon fill-opacity="),
    ))
}

/// Panels in rows, with the names of the axes that they share.
#[derive(Clone, Copy)]
pub(super) struct PanelGrid {
    rows: usize,
    columns: usize,
}

impl PanelGrid {
    pub fn new(panels: usize) -> Self {
        let columns = match panels {
            0..=3 => panels.max(1),
            4 => 2,
            5 | 6 | 9 => 3,
            _ => 4,
        };
        Self {
            rows: panels.div_ceil(columns).max(1),
            columns,
        }
    }

    /// The least height that it needs.
    pub fn height(self) -> i32 {
        (self.rows as i32 * PANEL_HEIGHT + AXIS_NAME).max(USUAL_HEIGHT - 80)
    }

    /// Names the axes along the edges of `area`, and returns the area of each panel, below its title.
    pub fn draw<'a>(
        self,
        area: &Canvas<'a>,
        [x_name, y_name]: [&str; 2],
        titles: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Canvas<'a>>> {
        let (width, height) = area.dim_in_pixel();
        let name = font(35, &INK).pos(Pos::new(HPos::Center, VPos::Center));
        area.draw_text(
            x_name,
            &name,
            (width as i32 / 2 + AXIS_NAME, height as i32 - 16),
        )?;
        let upright = name.transform(FontTransform::Rotate270);
        area.draw_text(y_name, &upright, (14, (height as i32 - AXIS_NAME) / 2))?;

        let cells = area
            .margin(0, AXIS_NAME, AXIS_NAME, 0)
            .split_evenly((self.rows, self.columns));
        let mut panels = Vec::new();
        for (cell, title) in cells.iter().zip(titles) {
            let title = title.as_ref();
            let room = cell.dim_in_pixel().0 as i32 - Labels::SMALL.y_room;
            let size = (room * 5 / 2 / title.chars().count().max(1) as i32).min(30);
            cell.draw_text(title, &font(size as u32, &INK), (Labels::SMALL.y_room, 12))?;
            panels.push(cell.margin(44, 4, 0, 14));
        }
        Ok(panels)
    }
}

/// How a pair of axes is labelled.
#[derive(Clone, Copy)]
pub(super) struct Labels {
    pub size: u32,
    pub x_room: i32,
    pub y_room: i32,
    pub x_count: usize,
    pub y_count: usize,
    pub names_axes: bool,
}

impl Labels {
    /// For a chart that has the page to itself.
    pub const LARGE: Self = Self {
        size: 31,
        x_room: 96,
        y_room: 160,
        x_count: 12,
        y_count: 9,
        names_axes: true,
    };
    /// For a panel.
    pub const SMALL: Self = Self {
        size: 24,
        x_room: 40,
        y_room: 88,
        x_count: 6,
        y_count: 6,
        names_axes: false,
    };
}

pub(super) fn frame<'a, 'b>(
    area: &Canvas<'b>,
    x: &Axis,
    y: &Axis,
    labels: Labels,
) -> Result<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(area)
        .x_label_area_size(labels.x_room)
        .y_label_area_size(labels.y_room)
        .build_cartesian_2d(x.clone(), y.clone())?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .x_labels(labels.x_count)
        .y_labels(labels.y_count)
        .bold_line_style(GRID.stroke_width(2))
        .axis_style(GREY.stroke_width(2))
        .set_all_tick_mark_size(8)
        .label_style(font(labels.size, &INK))
        .axis_desc_style(font(35, &INK));
    if labels.names_axes {
        mesh.x_desc(&x.label).y_desc(&y.label);
    }
    mesh.draw()?;
    Ok(chart)
}

/// Where the point `(x, y)` of `chart` is in `area`.
pub(super) fn pixel(area: &Canvas, chart: &Chart, x: f64, y: f64) -> (i32, i32) {
    let (left, top) = area.get_base_pixel();
    let (x, y) = chart.backend_coord(&(x, y));
    (x - left, y - top)
}
