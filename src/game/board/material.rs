//! The shader's inputs.

#![allow(dead_code, reason = "`ShaderType` derives checks that nothing calls")]

use bevy::{
    asset::{RenderAssetUsages, load_internal_asset, weak_handle},
    prelude::*,
    render::render_resource::{
        AsBindGroup, Extent3d, ShaderRef, ShaderType, TextureDimension, TextureFormat,
    },
    sprite::{Material2d, Material2dPlugin},
};

use crate::game::layer::Layer;

const SHADER: Handle<Shader> = weak_handle!("6f1c2a54-9d0b-4c7e-8a35-b2e41f7d90c6");

// The bits of `Uniforms::style`, as in `board.wgsl`.
pub(super) const SEARCH: u32 = 1;
pub(super) const FOG: u32 = 2;
pub(super) const FORECAST: u32 = 4;
pub(super) const LIGHT: u32 = 8;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../../../assets/board.wgsl", Shader::from_wgsl);
    app.add_plugins(Material2dPlugin::<BoardMaterial>::default());
}

/// Described in `board.wgsl`.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub(super) struct Uniforms {
    pub corner: Vec2,
    pub span: Vec2,
    pub step: u32,
    pub fraction: f32,
    pub seconds: f32,
    pub pixel: f32,
    pub style: u32,
    pub padding: Vec2,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug)]
pub(super) struct BoardMaterial {
    #[uniform(0)]
    pub uniforms: Uniforms,
    #[texture(1, sample_type = "u_int")]
    ground: Handle<Image>,
    #[texture(2, sample_type = "u_int")]
    taken: Handle<Image>,
    #[texture(3, sample_type = "u_int")]
    seen: Handle<Image>,
    #[texture(4, sample_type = "u_int")]
    risk: Handle<Image>,
}

impl BoardMaterial {
    pub fn blank(images: &mut Assets<Image>) -> Self {
        let [ground, taken, seen, risk] = [(); 4].map(|()| images.add(image(&Layer::default())));
        Self {
            uniforms: default(),
            ground,
            taken,
            seen,
            risk,
        }
    }

    pub fn textures(&self) -> [&Handle<Image>; 4] {
        [&self.ground, &self.taken, &self.seen, &self.risk]
    }
}

impl Material2d for BoardMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

pub(super) fn image(layer: &Layer) -> Image {
    let size = Extent3d {
        width: layer.size().width,
        height: layer.size().height,
        depth_or_array_layers: 1,
    };
    let texels: Vec<_> = layer
        .values()
        .iter()
        .map(|value| value.to_le_bytes())
        .collect();
    Image::new(
        size,
        TextureDimension::D2,
        texels.into_flattened(),
        TextureFormat::R32Uint,
        RenderAssetUsages::RENDER_WORLD,
    )
}
