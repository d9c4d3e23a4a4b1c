//! Lab's curves.

use bevy_egui::egui::{self, Color32, Pos2, Ui};
use egui_plot::{HLine, Line, LineStyle, PlotPoint, PlotResponse, PlotUi, Polygon, VLine};

use crate::{
    game::{
        marker::marker,
        shell::widgets,
        theme::{self, Themed},
    },
    lab::{Arrangement, Setting, Summary, SummaryRow},
    strategy::{Entrant, Style},
};

/// How near the pointer must be to a point, in points.
const REACH: f32 = 18.0;

/// The least room for a label on the x axis, in points.
const TICK_SPACING: f32 = 48.0;

/// A row of the summary, with its place there.
type Row<'a> = (usize, &'a SummaryRow);

struct Curve<'a> {
    style: Style,
    rows: Vec<Row<'a>>,
}

/// Shows one `panel` of the summary, and lets the user pick another. Returns the number of a point that was clicked.
pub(super) fn show(ui: &mut Ui, summary: Option<&Summary>, panel: &mut usize) -> Option<usize> {
    let rows = summary.map_or(&[][..], |summary| &summary.rows);
    let arrangement = Arrangement::of(&[rows], None);
    let x = arrangement.x;
    ui.heading(format!("Success against {}", x.meaning()));
    ui.weak(
        summary.map_or("Press Run, and the curves grow here.".into(), |summary| {
            summary.caption() + " Bands are 95 % intervals."
        }),
    );

    let panels = arrangement.group(rows.iter().enumerate(), |&(_, row)| row);
    let chosen = choose_panel(ui, &panels, panel);
    ui.spacing_mut().interact_size.y = 20.0;
    let names: Vec<_> = summary.into_iter().flat_map(Summary::names).collect();
    let mut curves = Vec::new();
    ui.horizontal_wrapped(|ui| {
        for (name, style) in names.iter().zip(Style::for_all(names.iter().copied())) {
            let own_rows = rows.iter().filter(|row| row.strategy == *name);
            let faults = match own_rows.map(|row| row.error).sum::<u64>() {
                0 => String::new(),
                count => format!(" (faults: {count})"),
            };
            widgets::legend_entry(ui, style, &(Entrant::label(name) + &faults));
            let own = chosen
                .iter()
                .copied()
                .filter(|(_, row)| row.strategy == *name);
            curves.push(Curve {
                style,
                rows: own.collect(),
            });
        }
    });

    let shown = show_curves(ui, x, rows, &curves);
    let clicked = show_points(ui, shown, x, &curves)?;
    summary.map(|summary| summary.point_of(clicked))
}

fn choose_panel<'a>(
    ui: &mut Ui,
    panels: &'a [(String, Vec<Row<'a>>)],
    place: &mut usize,
) -> &'a [Row<'a>] {
    if panels.len() > 1 {
        *place = (*place).min(panels.len() - 1);
        egui::ComboBox::from_id_salt("panel")
            .show_index(ui, place, panels.len(), |place| &panels[place].0);
    }
    panels
        .get(*place)
        .or(panels.first())
        .map_or(&[], |(_, rows)| rows)
}

/// Round values that cover those of `x`, up to ten steps of them in this `width`. Flammability always runs from 0 to 1.
fn ticks(x: Setting, rows: &[SummaryRow], width: f32) -> Vec<f64> {
    let (low, high) = match x.values(rows)[..] {
        [low, .., high] if x != Setting::Q => (low, high),
        _ => (0.0, 1.0),
    };
    let least = (high - low) / f64::from((width / TICK_SPACING).clamp(2.0, 10.0));
    let step = widgets::round_step(least);
    let first = (low / step + 1e-6).floor() as i64;
    let last = (high / step - 1e-6).ceil() as i64;
    (first..=last).map(|number| number as f64 * step).collect()
}

fn show_curves(ui: &mut Ui, x: Setting, rows: &[SummaryRow], curves: &[Curve]) -> PlotResponse<()> {
    let grid = ui.palette().line;
    let ticks = ticks(x, rows, ui.available_width());
    let low = ticks[0];
    let high = ticks[ticks.len() - 1];
    let margin = 0.02 * (high - low);
    let marks = widgets::axis_marks(ticks.iter().copied(), high - low);
    let step = if ui.available_height() < 10.0 * TICK_SPACING {
        20
    } else {
        10
    };
    let percentages = widgets::axis_marks((0..=100).step_by(step).map(f64::from), 100.0);
    widgets::still_plot(("success", low.to_bits(), high.to_bits()))
        .x_axis_label(x.axis_label())
        .y_axis_label("trials escaped (%)")
        .y_grid_spacer(move |_| percentages.clone())
        .x_grid_spacer(move |_| marks.clone())
        .x_axis_formatter(|mark, _| format!("{}", (mark.value * 1e9).round() / 1e9))
        .show_background(false)
        .default_x_bounds(low - margin, high + margin)
        .default_y_bounds(-2.0, 102.0)
        .grid_spacing(30.0..=600.0)
        .show(ui, |plot| {
            // Its own grid takes the colour of text, and outshines the curves.
            for &tick in &ticks {
                plot.vline(VLine::new("", tick).color(grid).allow_hover(false));
            }
            for percent in (0..=100).step_by(10) {
                plot.hline(HLine::new("", percent).color(grid).allow_hover(false));
            }
            for curve in curves {
                show_curve(plot, x, curve);
            }
        })
}

fn show_curve(plot: &mut PlotUi, x: Setting, curve: &Curve) {
    let at = |row: &SummaryRow, rate: f64| [x.value(row), 100.0 * rate];
    let colour = theme::colour(curve.style);
    let band = plot.ctx().palette().translucent(colour, 0.2);
    // egui fills only convex shapes, so a band is a run of four-sided pieces.
    for [(_, left), (_, right)] in curve.rows.array_windows() {
        let corners = vec![
            at(left, left.ci_high),
            at(right, right.ci_high),
            at(right, right.ci_low),
            at(left, left.ci_low),
        ];
        plot.polygon(
            Polygon::new("", corners)
                .fill_color(band)
                .stroke((0.0, Color32::TRANSPARENT))
                .allow_hover(false),
        );
    }
    let points: Vec<_> = curve
        .rows
        .iter()
        .map(|(_, row)| at(row, row.rate))
        .collect();
    let style = if curve.style.dashed {
        LineStyle::dashed_loose()
    } else {
        LineStyle::Solid
    };
    plot.line(
        Line::new("", points)
            .stroke((2.0, colour))
            .style(style)
            .allow_hover(false),
    );
}

/// Draws the markers, and returns the place of the row whose marker was clicked.
fn show_points(ui: &Ui, shown: PlotResponse<()>, x: Setting, curves: &[Curve]) -> Option<usize> {
    let point = |row: &SummaryRow| -> Pos2 {
        let point = PlotPoint::new(x.value(row), 100.0 * row.rate);
        shown.transform.position_from_point(&point)
    };
    let pointer = shown.response.hover_pos();
    let distance = |row| pointer.map_or(f32::INFINITY, |pointer| pointer.distance(point(row)));
    let nearest = (curves.iter().flat_map(|curve| &curve.rows))
        .filter(|(_, row)| distance(row) < REACH)
        .min_by(|one, other| distance(one.1).total_cmp(&distance(other.1)));
    for curve in curves.iter().rev() {
        for &(place, row) in &curve.rows {
            let is_nearest = nearest.is_some_and(|&(nearest, _)| nearest == place);
            let radius = if is_nearest { 8.0 } else { 4.5 };
            marker(ui.painter(), point(row), radius, curve.style, 1.0);
        }
    }
    let &(place, row) = nearest?;
    let tip = format!(
        "{} at {x} = {}\n{} of {} escaped ({:.1} %)\nClick to watch a trial",
        Entrant::label(&row.strategy),
        x.value(row),
        row.escaped,
        row.trials,
        100.0 * row.rate
    );
    shown
        .response
        .on_hover_text_at_pointer(tip)
        .clicked()
        .then_some(place)
}
