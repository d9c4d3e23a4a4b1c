//! What the plots share.

use egui_plot::{GridMark, Plot};

/// A plot that the pointer neither moves nor measures, with no grid of its own.
pub fn still_plot(id: impl std::hash::Hash) -> Plot<'static> {
    Plot::new(id)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps
        .find(|&step| step >= least * 0.999)
        .unwrap_or(10.0 * power)
}

/// Marks that are all labelled. egui fades a label whose step is narrow, so each claims the whole `range`.
pub fn axis_marks(values: impl Iterator<Item = f64>, range: f64) -> Vec<GridMark> {
    values
        .map(|value| GridMark {
            value,
            step_size: range,
        })
        .collect()
}
