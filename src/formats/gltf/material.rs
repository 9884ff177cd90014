//! The subset of a glTF material that is rendered: base colour, its texture and the alpha test.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::Index;
use gltf::json::material::{AlphaMode, Material};
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use image::{ImageReader, RgbaImage};

use super::{GltfDocument, invalid_model};
use crate::error::{Error, Result, ensure};
use crate::formats::images;
use crate::formats::mesh::WrapMode;

const MAX_TEXTURE_SIDE: u32 = 8192;
const MAX_TEXTURES: usize = 64;
/// Larger textures are downscaled to this size.
const DOWNSCALED_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GltfMaterialState {
    pub image: Option<usize>,
    pub wrap: [WrapMode; 2],
    /// Whether the texture is magnified with nearest-neighbour filtering.
    pub is_pixelated: bool,
    pub is_alpha_tested: bool,
    pub is_two_sided: bool,
}

/// A material's render state, and the factors that are baked into its vertices.
pub(super) struct GltfMaterial {
    pub state: GltfMaterialState,
    pub colour: Vec3,
    pub opacity: f32,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

impl GltfMaterial {
    pub fn of(file: &GltfDocument, index: Option<Index<Material>>) -> Result<Self> {
        let fallback = Material::default();
        let material = index.map_or(Ok(&fallback), |index| file.get(index))?;
        let metallic = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let (factor, texture) = match extensions.and_then(|all| all.pbr_specular_glossiness.as_ref()) {
            Some(glossy) => (Vec4::from(glossy.diffuse_factor.0), &glossy.diffuse_texture),
            None => (Vec4::from(metallic.base_color_factor.0), &metallic.base_color_texture),
        };
        // Alpha blending is not supported, so blended materials are alpha-tested instead.
        let cutoff = match material.alpha_mode {
            Valid(AlphaMode::Mask) => Some(material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0)),
            Valid(AlphaMode::Blend) if texture.is_some() => Some(0.4 * factor.w),
            _ => None,
        };
        let cutoff = cutoff.filter(|&cutoff| cutoff > 0.0);
        let mut converted = Self {
            state: GltfMaterialState {
                is_alpha_tested: cutoff.is_some(),
                is_two_sided: material.double_sided,
                ..GltfMaterialState::default()
            },
            colour: factor.truncate(),
            opacity: cutoff.map_or(1.0, |cutoff| factor.w * 0.5 / cutoff),
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
        };
        let Some(info) = texture else { return Ok(converted) };
        let texture = file.get(info.index)?;
        converted.state.image = Some(texture.source.value());
        converted.uv_set = info.tex_coord;
        if let Some(sampler) = texture.sampler.map(|sampler| file.get(sampler)).transpose()? {
            converted.state.is_pixelated = matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest)));
            converted.state.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Valid(WrappingMode::ClampToEdge) => WrapMode::Clamp,
                Valid(WrappingMode::MirroredRepeat) => WrapMode::Mirror,
                _ => WrapMode::Repeat,
            });
        }
        if let Some(transform) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) {
            let scale = Vec2::from(transform.scale.0);
            let offset = Vec2::from(transform.offset.0);
            converted.uv_transform =
                Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset);
            converted.uv_set = transform.tex_coord.unwrap_or(converted.uv_set);
        }
        Ok(converted)
    }
}

pub(super) fn images(file: &GltfDocument, numbers: BTreeSet<usize>) -> Result<BTreeMap<usize, RgbaImage>> {
    ensure!(
        numbers.len() <= MAX_TEXTURES,
        "the model has {} colour textures, but the limit is {MAX_TEXTURES}",
        numbers.len()
    );
    let read = |number: usize| {
        let view = file.get(Index::<gltf::json::Image>::new(number as u32))?.buffer_view;
        let bytes =
            file.view_bytes(view.ok_or_else(|| invalid_model(format_args!("image {number} has no data")))?)?;
        let texture_error = |cause| Error::new(format_args!("the model's texture {number}: {cause}"));
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok();
        if let Some((width, height)) = reader.and_then(|reader| reader.into_dimensions().ok()) {
            ensure!(
                width.max(height) <= MAX_TEXTURE_SIDE,
                "the model's texture {number} is {width}×{height} pixels, but the limit is {MAX_TEXTURE_SIDE} a side"
            );
        }
        let image = images::decode(bytes).map_err(texture_error)?;
        let (width, height) = (image.width().min(DOWNSCALED_SIDE), image.height().min(DOWNSCALED_SIDE));
        let is_small = (width, height) == (image.width(), image.height());
        Ok((number, if is_small { image } else { image.thumbnail_exact(width, height) }.into_rgba8()))
    };
    numbers.into_iter().map(read).collect()
}
