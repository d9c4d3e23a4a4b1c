//! The board renderer that every screen shares: a shader for the cells, and egui for what stands on them.

mod canvas;
mod figures;
mod labels;
mod material;
mod viewport;

use std::sync::Arc;

use bevy::{
    asset::AssetEvents,
    ecs::system::SystemParam,
    prelude::*,
    render::view::{NoFrustumCulling, VisibilitySystems},
};
use bevy_egui::{
    EguiPostUpdateSet,
    egui::{self, Sense, Ui},
};
pub(super) use canvas::Canvas;
use material::{BoardMaterial, Uniforms};
pub(super) use viewport::Viewport;

use super::{activity::Activity, keys::Presses, layer::Layer, profile::Profile};
use crate::{strategy::Forecast, world::Size};

/// The most boards on screen at once: one for each search. Keys go to the first.
const SLOTS: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(material::plugin)
        .add_systems(Startup, spawn_slots)
        .add_systems(Update, hide_slots)
        // The panels decide where boards go, and both must show in the same frame.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::EndPass
                .before(TransformSystem::TransformPropagate)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(AssetEvents),
        );
}

/// What to draw on the ground.
pub(super) enum Picture<'a> {
    Fire {
        ignitions: &'a Layer,
        /// Fog lies on each cell until this tick.
        seen: Option<&'a Layer>,
        forecast: Option<&'a Arc<Forecast>>,
    },
    Search {
        explored: &'a Layer,
        discovered: &'a Layer,
    },
}

pub(super) struct Scene<'a> {
    pub ground: &'a Layer,
    pub picture: Picture<'a>,
    /// The tick or step to show.
    pub now: f64,
    /// Whether flames flicker.
    pub alive: bool,
}

/// A quad that shows one board.
#[derive(Component, Default)]
struct Slot {
    number: usize,
    /// The stamps of the layers in its textures.
    uploaded: [u64; 4],
    /// The forecast last shown, as a layer.
    risks: Option<(Arc<Forecast>, Layer)>,
    /// Seconds for which its flames have flickered.
    flicker: f32,
}

fn spawn_slots(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<BoardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    commands.spawn((Camera2d, Msaa::Off));
    let quad = meshes.add(Rectangle::new(1.0, 1.0));
    for number in 0..SLOTS {
        let material = MeshMaterial2d(materials.add(BoardMaterial::blank(&mut images)));
        commands.spawn((
            Slot {
                number,
                ..default()
            },
            Mesh2d(quad.clone()),
            material,
            NoFrustumCulling,
            Visibility::Hidden,
        ));
    }
}

fn hide_slots(mut slots: Query<&mut Visibility, With<Slot>>) {
    slots
        .iter_mut()
        .for_each(|mut visibility| *visibility = Visibility::Hidden);
}

type SlotParts = (
    &'static mut Slot,
    &'static MeshMaterial2d<BoardMaterial>,
    &'static mut Transform,
    &'static mut Visibility,
);

#[derive(SystemParam)]
pub(super) struct Boards<'w, 's> {
    slots: Query<'w, 's, SlotParts>,
    materials: ResMut<'w, Assets<BoardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    camera: Single<'w, &'static Camera>,
    time: Res<'w, Time<Real>>,
    pub profile: Res<'w, Profile>,
    presses: Res<'w, Presses>,
    activity: ResMut<'w, Activity>,
}

impl Boards<'_, '_> {
    pub fn reduced_motion(&self) -> bool {
        self.profile.preferences.reduced_motion
    }

    pub fn user_is_engaged(&self) -> bool {
        self.activity.is_engaged(self.time.delta())
    }

    /// The moment to draw: whole ticks only, if motion is reduced.
    pub fn moment(&self, position: f64) -> f64 {
        if self.reduced_motion() {
            position.floor()
        } else {
            position
        }
    }

    /// Shows `scene` in `rect`, which the user can zoom and pan, and returns a canvas for drawing on it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        number: usize,
        rect: egui::Rect,
        viewport: &mut Viewport,
        scene: Scene,
    ) -> Canvas {
        let size = scene.ground.size();
        let response = ui.interact(
            rect,
            ui.id().with(("board", number)),
            Sense::CLICK | Sense::DRAG,
        );
        if number == 0 && ui.ctx().current_pass_index() == 0 {
            viewport.obey_keys(&self.presses);
        }
        let (origin, scale) = viewport.steer(&response, size);
        let animate = scene.alive && !self.reduced_motion();
        if animate {
            self.activity.animate();
        }

        let mut seconds = 0.0;
        let window = self.camera.logical_viewport_size().unwrap_or_default();
        if let Some((mut slot, material, mut transform, mut visibility)) = self
            .slots
            .iter_mut()
            .find(|(slot, ..)| slot.number == number)
            && let Some(material) = self.materials.get_mut(material)
            && rect.is_positive()
        {
            // Only the part of `rect` that the maze and its glow cover is worth shading.
            let extent = egui::vec2(size.width as f32, size.height as f32) * scale;
            let quad = egui::Rect::from_min_size(origin, extent)
                .expand(scale.max(4.0))
                .intersect(rect);
            let pixels = window.x / ui.ctx().screen_rect().width();
            let corner = (quad.min - origin) / scale;
            let centre = Vec2::new(quad.center().x, -quad.center().y) * pixels
                + window * Vec2::new(-0.5, 0.5);
            *transform = Transform::from_translation(centre.extend(0.0))
                .with_scale(Vec3::new(quad.width(), quad.height(), 1.0) * pixels);
            *visibility = Visibility::Visible;

            slot.flicker = (slot.flicker
                + if animate {
                    self.time.delta_secs().min(0.1)
                } else {
                    0.0
                })
                % 3600.0;
            seconds = slot.flicker;
            let mut style = slot.upload(&scene, size, material, &mut self.images);
            if !ui.visuals().dark_mode {
                style |= material::LIGHT;
            }
            material.uniforms = Uniforms {
                corner: Vec2::new(corner.x, corner.y),
                span: Vec2::new(quad.width(), quad.height()) / scale,
                step: scene.now as u32,
                fraction: scene.now.fract() as f32,
                seconds,
                pixel: 1.0 / (scale * ui.ctx().pixels_per_point()),
                style,
                padding: Vec2::ZERO,
            };
        }
        Canvas {
            painter: ui.painter_at(rect),
            response,
            origin,
            scale,
            size,
            seconds,
        }
    }
}

impl Slot {
    /// Brings the textures up to date, and returns the shader's flags for `scene`.
    fn upload(
        &mut self,
        scene: &Scene,
        size: Size,
        material: &BoardMaterial,
        images: &mut Assets<Image>,
    ) -> u32 {
        let (layers, flags) = match scene.picture {
            Picture::Search {
                explored,
                discovered,
            } => ([Some(explored), Some(discovered), None], material::SEARCH),
            Picture::Fire {
                ignitions,
                seen,
                forecast,
            } => {
                let kept = self
                    .risks
                    .take()
                    .filter(|(shown, _)| forecast.is_some_and(|new| Arc::ptr_eq(shown, new)));
                let as_layer = |new: &Arc<Forecast>| {
                    (
                        new.clone(),
                        Layer::new(size, new.risks.iter().map(|&risk| risk.into()).collect()),
                    )
                };
                self.risks = kept.or_else(|| forecast.map(as_layer));
                let flags =
                    seen.map_or(0, |_| material::FOG) | forecast.map_or(0, |_| material::FORECAST);
                (
                    [
                        Some(ignitions),
                        seen,
                        self.risks.as_ref().map(|(_, layer)| layer),
                    ],
                    flags,
                )
            }
        };
        let layers = std::iter::once(Some(scene.ground)).chain(layers);
        for ((layer, uploaded), texture) in layers.zip(&mut self.uploaded).zip(material.textures())
        {
            if let Some(layer) =
                layer.filter(|layer| std::mem::replace(uploaded, layer.stamp()) != layer.stamp())
            {
                images.insert(texture, material::image(layer));
            }
        }
        flags
    }
}
