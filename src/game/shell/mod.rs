//! What surrounds every screen: the top bar, the theme and the panels' frame.

mod focus;
mod fonts;
mod pointer;
mod top_bar;
pub(super) mod widgets;

use bevy::{ecs::system::SystemParam, prelude::*, window::PrimaryWindow};
use bevy_egui::{
    EguiClipboard, EguiContextSettings, EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{self, Align, Frame, Layout, Margin, RichText, TopBottomPanel, Ui},
};
pub(super) use focus::hold_keys;
use strum::VariantArray;
use widgets::Sharing;

use super::{
    Presenting, Screen,
    handover::{Board, SendBoard},
    notice::Notice,
    profile::Profile,
    theme::{self, Themed},
    timeline::Timeline,
};
use crate::world::Seed;

const UI_SCALES: [f32; 5] = [0.8, 1.0, 1.25, 1.5, 2.0];
/// A presentation is laid out as if the window had this height, so that its labels grow with the projector.
const PRESENTATION_HEIGHT: f32 = 520.0;
/// A phone on its side is lower.
const LEAST_HEIGHT_FOR_HINTS: f32 = 440.0;
/// Of the height.
const PHONE_PANEL_SHARE: f32 = 0.38;

pub(super) fn plugin(app: &mut App) {
    let frame = (
        theme::install.run_if(run_once),
        apply_preferences,
        top_bar::draw.run_if(resource_equals(Presenting(false))),
    );
    app.add_plugins((
        EguiPlugin::default(),
        focus::plugin,
        fonts::plugin,
        pointer::plugin,
    ))
    .add_systems(Update, scale_ui)
    .add_systems(EguiPrimaryContextPass, frame.chain().before(ScreenUi));
    for &screen in Screen::VARIANTS {
        app.add_systems(OnExit(screen), |mut notice: ResMut<Notice>| {
            notice.text = None
        });
    }
}

/// The system that draws the current screen. egui may run it twice a frame, so it leaves the simulation alone.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScreenUi;

/// Lays a screen out: controls at the foot, a panel at the side, and the rest for the board.
/// In a presentation there is only a caption.
#[derive(SystemParam)]
pub(super) struct Shell<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    window: Single<'w, &'static mut Window, With<PrimaryWindow>>,
    clipboard: ResMut<'w, EguiClipboard>,
    screen: Res<'w, State<Screen>>,
    presenting: ResMut<'w, Presenting>,
    boards: EventWriter<'w, SendBoard>,
    pub notice: ResMut<'w, Notice>,
}

impl Shell<'_, '_> {
    pub fn is_presenting(&self) -> bool {
        self.presenting.0
    }

    /// Sets the window's title and draws the key `hints`.
    pub fn open(&mut self, title: &str, hints: &[(&str, &str)]) -> Result<egui::Context> {
        let title = format!("{title} - firemaze");
        if self.window.title != title {
            self.window.title = title;
        }
        let context = self.contexts.ctx_mut()?.clone();
        let has_room =
            !theme::is_phone(&context) && context.screen_rect().height() >= LEAST_HEIGHT_FOR_HINTS;
        if has_room && !self.is_presenting() {
            TopBottomPanel::bottom("hints")
                .frame(context.palette().bar_frame())
                .show(&context, |ui| widgets::hints(ui, hints));
        }
        Ok(context)
    }

    /// Below `contents`, and always in view, are the notice and the ways to share a board.
    /// Returns what the user wants done with the board, if the screen `has_board`.
    pub fn side_panel(
        &mut self,
        context: &egui::Context,
        has_board: bool,
        contents: impl FnOnce(&mut Ui, &mut Notice),
    ) -> Option<Sharing> {
        if self.is_presenting() {
            return None;
        }
        let sharing = if theme::is_phone(context) {
            self.panel_below(context, has_board, contents)
        } else {
            self.panel_beside(context, has_board, contents)
        };
        widgets::copy_requested_text(context, &mut self.clipboard, &mut self.notice);
        sharing
    }

    /// There is no room to keep the ways to share in view, so they follow `contents`.
    fn panel_below(
        &mut self,
        context: &egui::Context,
        has_board: bool,
        contents: impl FnOnce(&mut Ui, &mut Notice),
    ) -> Option<Sharing> {
        let panel = TopBottomPanel::bottom("below")
            .exact_height(PHONE_PANEL_SHARE * context.screen_rect().height())
            .frame(Frame::new().fill(context.palette().panel));
        let shown = panel.show(context, |ui| {
            let frame = ui.palette().bar_frame();
            let margin = if self.notice.text.is_some() {
                frame.inner_margin
            } else {
                Margin::ZERO
            };
            frame
                .inner_margin(margin)
                .show(ui, |ui| widgets::notice(ui, &mut self.notice));
            let area = egui::ScrollArea::vertical()
                .id_salt(**self.screen)
                .auto_shrink(false);
            let all = |ui: &mut Ui| {
                contents(ui, &mut self.notice);
                ui.separator();
                self.sharing(ui, has_board)
            };
            area.show(ui, |ui| frame.show(ui, all).inner).inner
        });
        shown.inner
    }

    fn panel_beside(
        &mut self,
        context: &egui::Context,
        has_board: bool,
        contents: impl FnOnce(&mut Ui, &mut Notice),
    ) -> Option<Sharing> {
        let width = (0.45 * context.screen_rect().width()).min(theme::PANEL_WIDTH);
        let panel = egui::SidePanel::right("side")
            .exact_width(width)
            .resizable(false)
            .frame(Frame::new().fill(context.palette().panel));
        let shown = panel.show(context, |ui| {
            let frame = ui.palette().panel_frame();
            let footer = TopBottomPanel::bottom("footer")
                .frame(ui.palette().bar_frame().fill(ui.palette().card));
            let sharing = footer.show_inside(ui, |ui| {
                ui.scope(|ui| widgets::notice(ui, &mut self.notice));
                self.sharing(ui, has_board)
            });
            egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                frame.show(ui, |ui| {
                    ui.set_width(theme::PANEL_WIDTH - 2.0 * theme::PANEL_MARGIN);
                    contents(ui, &mut self.notice);
                });
            });
            sharing.inner
        });
        shown.inner
    }

    fn sharing(&mut self, ui: &mut Ui, has_board: bool) -> Option<Sharing> {
        let screen = **self.screen;
        let (sharing, entered) = widgets::share(ui, screen, has_board, &mut self.notice);
        self.boards.write_batch(entered.map(|puzzle| SendBoard {
            to: screen,
            board: Board::Puzzle(puzzle),
        }));
        sharing
    }

    pub fn share(&mut self, context: &egui::Context, sharing: Sharing, board: Board) {
        match sharing {
            Sharing::Send(to) => _ = self.boards.write(SendBoard { to, board }),
            Sharing::CopyCode => {
                widgets::copy_code(context, board.into_puzzle(Seed::default()).code())
            }
        }
    }

    pub fn transport(
        &self,
        context: &egui::Context,
        timeline: &mut Timeline,
        unit: &str,
        length: u32,
        is_final: bool,
    ) {
        if !self.is_presenting() {
            widgets::transport(context, timeline, unit, length, is_final);
        }
    }

    /// In a presentation, shows `contents` above the board and a `prompt` below it.
    pub fn caption(
        &mut self,
        context: &egui::Context,
        prompt: &str,
        contents: impl FnOnce(&mut Ui),
    ) {
        if !self.is_presenting() {
            return;
        }
        let bare = |panel: TopBottomPanel| {
            let frame = Frame::new().inner_margin(Margin::symmetric(14, 3));
            panel
                .frame(frame)
                .show_separator_line(false)
                .min_height(0.0)
        };
        bare(TopBottomPanel::top("caption")).show(context, contents);
        bare(TopBottomPanel::bottom("prompt")).show(context, |ui| {
            widgets::notice(ui, &mut self.notice);
            ui.horizontal(|ui| {
                ui.label(prompt);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let leave = egui::Button::new(RichText::new("Esc leaves").small().weak());
                    if ui.add(leave.frame(false)).clicked() {
                        self.presenting.0 = false;
                    }
                });
            });
        });
    }
}

/// The space that the panels leave. It has no fill, so that the boards beneath show.
pub(super) fn centre<R>(context: &egui::Context, contents: impl FnOnce(&mut Ui) -> R) -> R {
    egui::CentralPanel::default()
        .frame(Frame::NONE)
        .show(context, contents)
        .inner
}

fn scale_ui(
    profile: Res<Profile>,
    presenting: Res<Presenting>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut settings: Single<&mut EguiContextSettings>,
) {
    // Only offered values, whatever the file says.
    let chosen = UI_SCALES
        .into_iter()
        .rfind(|&scale| scale <= profile.preferences.ui_scale);
    settings.scale_factor = chosen.unwrap_or(1.0);
    if presenting.0 {
        // In quarters, since each scale has its type drawn anew.
        let fitted =
            (4.0 * window.height().min(window.width()) / PRESENTATION_HEIGHT).round() / 4.0;
        settings.scale_factor = settings.scale_factor.max(fitted);
    }
}

fn apply_preferences(
    mut contexts: EguiContexts,
    profile: Res<Profile>,
    presenting: Res<Presenting>,
    mut clear: ResMut<ClearColor>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::from_dark_mode(!presenting.0));
    theme::size_controls(context);
    let animation_time = if profile.preferences.reduced_motion {
        0.0
    } else {
        0.1
    };
    context.all_styles_mut(|style| style.animation_time = animation_time);
    let [red, green, blue, _] = context.palette().backdrop.to_array();
    clear.0 = Color::srgb_u8(red, green, blue);
    Ok(())
}
