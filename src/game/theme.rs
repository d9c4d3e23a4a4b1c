//! Colours, type and spacing.

use bevy::prelude::Result;
use bevy_egui::{
    EguiContexts,
    egui::{
        Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, Ui,
        Visuals,
        ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8},
        epaint::AlphaFromCoverage,
        style::ScrollStyle,
        vec2,
    },
};

use crate::{puzzle::Medal, sim::Outcome, strategy::Style};

pub const PANEL_WIDTH: f32 = 330.0;
pub const PANEL_MARGIN: f32 = 14.0;
/// A window that is narrower, and upright, is laid out for a thumb.
const PHONE_WIDTH: f32 = 600.0;

pub struct Palette {
    /// Behind the boards. `board.wgsl` has the same colour, and those of `explored` and `fringe`.
    pub backdrop: Color32,
    pub panel: Color32,
    pub card: Color32,
    pub line: Color32,
    hover: Color32,
    selection: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub good: Color32,
    pub bad: Color32,
    pub gold: Color32,
    pub person: Color32,
    /// Behind words on a board.
    pub plate: Color32,
    pub explored: Color32,
    pub fringe: Color32,
}

pub const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub const DARK: Palette = Palette {
    backdrop: rgb(0x0c0d12),
    panel: rgb(0x171921),
    card: rgb(0x21242f),
    line: rgb(0x2e3240),
    hover: rgb(0x40465a),
    selection: rgb(0x8f4514),
    text: rgb(0xe6e7ee),
    faint: rgb(0xa2a7b8),
    accent: rgb(0xff9d42),
    good: rgb(0x5fe3c0),
    bad: rgb(0xff866b),
    gold: rgb(0xffd85e),
    person: rgb(0x7cc4ff),
    plate: Color32::from_black_alpha(215),
    explored: rgb(0x124d85),
    fringe: rgb(0xf5e04d),
};

/// For projectors.
const LIGHT: Palette = Palette {
    backdrop: rgb(0xffffff),
    panel: rgb(0xf4f2ee),
    card: rgb(0xebe8e2),
    line: rgb(0xd8d6d0),
    hover: rgb(0xc4c2bc),
    selection: rgb(0xffc896),
    text: rgb(0x14141a),
    faint: rgb(0x4a4a55),
    accent: rgb(0xf07d14),
    good: rgb(0x007a59),
    bad: rgb(0xc22e0e),
    gold: rgb(0x966a00),
    person: rgb(0x0a6cc9),
    plate: Color32::WHITE,
    explored: rgb(0xa6cef0),
    fringe: rgb(0xe68c00),
};

/// Whatever knows which theme is on.
pub trait Themed {
    fn palette(&self) -> &'static Palette;
}

impl Themed for Context {
    fn palette(&self) -> &'static Palette {
        Palette::of(self.theme())
    }
}

impl Themed for Ui {
    fn palette(&self) -> &'static Palette {
        self.ctx().palette()
    }
}

pub fn is_phone(context: &Context) -> bool {
    let size = context.screen_rect().size();
    size.x < PHONE_WIDTH && size.x < size.y
}

/// The sizes of controls, which depend on the window.
pub(super) fn size_controls(context: &Context) {
    let (height, padding, icon) = if is_phone(context) {
        (44.0, vec2(12.0, 4.0), 24.0)
    } else {
        (24.0, vec2(9.0, 4.0), 18.0)
    };
    context.all_styles_mut(|style| {
        style.spacing.interact_size.y = height;
        style.spacing.button_padding = padding;
        style.spacing.icon_width = icon;
    });
}

pub fn colour(style: Style) -> Color32 {
    Color32::from_rgb(style.colour[0], style.colour[1], style.colour[2])
}

pub fn metal(medal: Medal) -> Color32 {
    match medal {
        Medal::Gold => rgb(0xffcf40),
        Medal::Silver => rgb(0xcfd6e4),
        Medal::Bronze => rgb(0xd98e55),
    }
}

impl Palette {
    fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    pub fn outcome(&self, outcome: Outcome) -> Color32 {
        if outcome == Outcome::Escaped {
            self.good
        } else {
            self.bad
        }
    }

    /// `colour`, with this `opacity` over the backdrop.
    pub fn translucent(&self, colour: Color32, opacity: f32) -> Color32 {
        if self.backdrop != Color32::WHITE {
            return colour.gamma_multiply(opacity);
        }
        // Bevy blends in linear light, where egui's own way would turn any colour over white to grey.
        let [red, green, blue, _] = colour
            .to_array()
            .map(|part| gamma_u8_from_linear_f32(opacity * linear_f32_from_gamma_u8(part)));
        Color32::from_rgba_premultiplied(red, green, blue, (255.0 * opacity) as u8)
    }

    pub fn bar_frame(&self) -> Frame {
        Frame::new()
            .fill(self.panel)
            .inner_margin(Margin::symmetric(14, 7))
    }

    pub fn panel_frame(&self) -> Frame {
        Frame::new().fill(self.panel).inner_margin(PANEL_MARGIN)
    }

    pub fn card_frame(&self) -> Frame {
        Frame::new()
            .fill(self.card)
            .corner_radius(8)
            .inner_margin(10)
    }

    fn tint(&self, visuals: &mut Visuals) {
        visuals.panel_fill = self.panel;
        visuals.window_fill = self.panel;
        visuals.extreme_bg_color = self.backdrop;
        visuals.weak_text_color = Some(self.faint);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = self.selection;
        visuals.selection.stroke = Stroke::new(1.0_f32, self.text);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0_f32, self.line);
        for (widget, fill) in [
            (&mut widgets.noninteractive, self.card),
            (&mut widgets.inactive, self.line),
            (&mut widgets.hovered, self.hover),
            (&mut widgets.active, self.hover),
            (&mut widgets.open, self.hover),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = self.text;
            widget.corner_radius = CornerRadius::same(4);
        }
    }
}

pub(super) fn install(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    // The interface scale is a saved setting, and these keys zoom the board.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Heading, FontId::proportional(23.0)),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Small, FontId::proportional(13.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.icon_width_inner = 10.0;
        style.spacing.slider_width = 140.0;
        // Always in view, so that it shows that there is more below.
        style.spacing.scroll = ScrollStyle {
            floating_width: 4.0,
            dormant_handle_opacity: 0.5,
            ..ScrollStyle::floating()
        };
    });
    for theme in [Theme::Dark, Theme::Light] {
        context.style_mut_of(theme, |style| Palette::of(theme).tint(&mut style.visuals));
    }
    // Bevy blends in linear light, which thins dark type on a pale ground.
    context.style_mut_of(Theme::Light, |style| {
        style.visuals.text_alpha_from_coverage = AlphaFromCoverage::Gamma(0.35)
    });
    Ok(())
}
