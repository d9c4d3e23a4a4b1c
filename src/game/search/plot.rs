//! Explored cells and the size of the fringe, against steps.

use bevy_egui::egui::{Color32, FontId, Label, Rect, RichText, TextStyle, Ui, UiBuilder};
use egui_plot::{Line, Points};

use super::{Comparison, SearchTrace};
use crate::{
    game::{
        shell::widgets,
        theme::{self, Themed},
    },
    strategy::Style,
};

/// The most points on one curve.
const POINTS: u32 = 240;
const TITLE_HEIGHT: f32 = 20.0;
const LEAST_FOR_LONG_TITLE: f32 = 150.0;

/// Of the search with this place among the five.
pub(super) fn colour(place: usize) -> Color32 {
    theme::colour(Style::spare(place))
}

/// The curves up to `step`, of all searches or of the `only` one.
pub(super) fn draw(
    ui: &mut Ui,
    pane: Rect,
    comparison: &Comparison,
    only: Option<usize>,
    step: u32,
) {
    let searches: Vec<_> = (comparison.searches.iter().enumerate())
        .filter(|&(place, _)| only.is_none_or(|only| only == place))
        .collect();
    let pane = pane.shrink(6.0);
    let (first, second) = if pane.aspect_ratio() > 1.8 {
        pane.split_left_right_at_fraction(0.5)
    } else {
        pane.split_top_bottom_at_fraction(0.5)
    };
    let curves = Curves { searches, step };
    curves.draw(ui, first.shrink(3.0), "Explored cells", |_, step| step);
    curves.draw(
        ui,
        second.shrink(3.0),
        "Fringe size",
        SearchTrace::fringe_at,
    );
}

struct Curves<'a> {
    searches: Vec<(usize, &'a SearchTrace)>,
    step: u32,
}

impl Curves<'_> {
    fn draw(&self, ui: &mut Ui, rect: Rect, title: &str, value: fn(&SearchTrace, u32) -> u32) {
        let last_step = |search: &SearchTrace| search.found.explored as u32;
        let curve = |search: &SearchTrace, end: u32| -> Vec<[f64; 2]> {
            let stride = (last_step(search) / POINTS + 1) as usize;
            let steps = (0..end).step_by(stride).chain([end]);
            steps
                .map(|step| [step.into(), value(search, step).into()])
                .collect()
        };
        // The axes are those of the finished curves, so that they keep still.
        let whole = (self.searches.iter()).flat_map(|(_, search)| curve(search, last_step(search)));
        let [right, top] = whole.fold([1.0f64; 2], |[right, top], [x, y]| {
            [right.max(x), top.max(y)]
        });

        let mut ui = ui.new_child(UiBuilder::new().id_salt(title).max_rect(rect));
        ui.spacing_mut().item_spacing.y = 0.0;
        let title = if rect.width() < LEAST_FOR_LONG_TITLE {
            title.into()
        } else {
            format!("{title}, by step")
        };
        ui.add(Label::new(RichText::new(&title).size(14.0)).truncate());
        ui.style_mut()
            .text_styles
            .insert(TextStyle::Body, FontId::proportional(12.0));
        let rim = ui.palette().line;
        ui.visuals_mut().widgets.noninteractive.bg_stroke.color = rim;
        let plot = widgets::still_plot((title, right.to_bits(), top.to_bits()))
            .height((rect.height() - TITLE_HEIGHT).max(1.0))
            .min_size([1.0, 1.0].into())
            .default_x_bounds(0.0, 1.05 * right)
            .default_y_bounds(0.0, 1.12 * top)
            .x_grid_spacer(move |_| marks(right))
            .y_grid_spacer(move |_| marks(top))
            .y_axis_min_width(34.0);
        plot.show(&mut ui, |plot| {
            // The longest first, since all run along one line of explored cells.
            let mut searches = self.searches.clone();
            searches.sort_by_key(|(_, search)| std::cmp::Reverse(last_step(search)));
            for (place, search) in searches {
                let points = curve(search, self.step.min(last_step(search)));
                let head = points[points.len() - 1];
                plot.line(
                    Line::new("", points)
                        .stroke((1.8, colour(place)))
                        .allow_hover(false),
                );
                plot.points(
                    Points::new("", head)
                        .color(colour(place))
                        .radius(3.5_f32)
                        .allow_hover(false),
                );
            }
        });
    }
}

/// Nought and up to four round numbers, none above `most`.
fn marks(most: f64) -> Vec<egui_plot::GridMark> {
    let step = widgets::round_step(most / 4.0).max(1.0);
    widgets::axis_marks(
        (0..=(most / step) as u32).map(|number| f64::from(number) * step),
        most,
    )
}
