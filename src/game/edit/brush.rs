//! From the pointer to strokes on a map.

use bevy_egui::egui::{Event, PointerButton, Ui};

use super::Tool;
use crate::{game::board::Canvas, world::Cell};

#[derive(Clone, Copy, Debug)]
pub(in crate::game) enum Stroke {
    /// With the main button, or else with the one that erases.
    Begin {
        cell: Cell,
        is_main: bool,
    },
    Drag(Cell),
    End,
    /// It was the first finger of a pinch.
    Abandon,
}

/// This frame's strokes on `canvas`, event by event, so that a quick one in a slow frame still follows the pointer.
pub(in crate::game) fn strokes(ui: &Ui, canvas: &Canvas) -> Vec<Stroke> {
    if ui.input(|input| input.multi_touch().is_some()) {
        return vec![Stroke::Abandon];
    }
    let is_uncovered = |point| {
        let layer = ui.ctx().layer_id_at(point);
        layer.is_none_or(|layer| layer == ui.layer_id())
    };
    let stroke = |event| match event {
        Event::PointerButton {
            pos,
            button: button @ (PointerButton::Primary | PointerButton::Secondary),
            pressed: true,
            ..
        } => Some(Stroke::Begin {
            cell: canvas.cell_at(pos).filter(|_| is_uncovered(pos))?,
            is_main: button == PointerButton::Primary,
        }),
        Event::PointerMoved(point) if canvas.response.rect.contains(point) => {
            canvas.cell_at(point).map(Stroke::Drag)
        }
        Event::PointerMoved(_)
        | Event::PointerButton { .. }
        | Event::PointerGone
        | Event::WindowFocused(false) => Some(Stroke::End),
        _ => None,
    };
    let events = ui.input(|input| input.events.clone());
    events.into_iter().filter_map(stroke).collect()
}

impl super::Document {
    /// The main button paints with `tool`.
    pub fn follow(&mut self, stroke: Stroke, tool: Tool) {
        match stroke {
            Stroke::Begin { cell, is_main } => {
                self.press(if is_main { tool } else { Tool::Erase }, cell)
            }
            Stroke::Drag(cell) => self.drag(cell),
            Stroke::End => self.release(),
            Stroke::Abandon => self.abandon_stroke(),
        }
    }
}
