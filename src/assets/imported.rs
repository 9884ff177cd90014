//! Bakes a material's imported images to the same two textures that a recipe produces.

use glam::{Vec2, Vec3};
use image::imageops::FilterType;

use super::MaterialTextures;
use super::canvas::TextureCanvas;
use super::noise_field::{self, SIZE};
use super::texture::{self, FAR_METRES, NEAR_METRES};
use crate::error::{Error, Result};
use crate::formats::images;
use crate::lava::Colour;
use crate::world::{Attachment, Material, MaterialImages, NormalMapConvention};

const ROUGHNESS: f32 = 0.85;
/// The height in metres from black to white in a height map, used for slopes when there is no normal map.
const HEIGHT_RANGE_METRES: f32 = 0.06;
/// The far texture is the same image at eight times the size and this strength, which hides the tiling.
const FAR_STRENGTH: f32 = 0.45;

/// Everything that a material's textures depend on, which serves as their cache key.
#[derive(Clone, PartialEq)]
pub(super) struct ImportedTextureSource {
    images: MaterialImages,
    is_present: Vec<bool>,
}

/// Decodes an image to rows from south to north, with channels from 0 to 1.
fn texels(Attachment { name, bytes }: &Attachment) -> Result<Vec<Vec3>> {
    let png = bytes.as_ref().ok_or_else(|| Error::new(format_args!("images/{name} is missing")))?;
    let image = images::decode(png).map_err(|cause| Error::new(format_args!("images/{name}: {cause}")))?;
    let square = image.resize_exact(SIZE as u32, SIZE as u32, FilterType::Triangle).flipv().into_rgb32f();
    Ok(square.pixels().map(|pixel| Vec3::from(pixel.0)).collect())
}

fn placeholder_checkerboard() -> Vec<Vec3> {
    let colour = |index| {
        if (noise_field::texel(index) / (SIZE as i32 / 4)).element_sum() % 2 == 0 {
            Vec3::new(0.8, 0.2, 0.7)
        } else {
            Vec3::splat(0.35)
        }
    };
    (0..SIZE * SIZE).map(colour).collect()
}

impl ImportedTextureSource {
    pub fn of(material: &Material) -> Option<Self> {
        Some(Self {
            images: material.images.clone()?,
            is_present: material.image_files().map(|image| image.bytes.is_some()).collect(),
        })
    }

    pub fn bake(&self) -> MaterialTextures {
        let MaterialImages { colour, normal, height, normals } = &self.images;
        let mut problem = None;
        let mut read = |image: Option<&Attachment>| {
            texels(image?).map_err(|cause| problem.get_or_insert(cause).clone()).ok()
        };
        let colours = read(Some(colour)).unwrap_or_else(placeholder_checkerboard);
        let normal_texels = read(normal.as_ref());
        let heights = read(height.as_ref());
        let linear: Vec<f32> = (0..=u8::MAX).map(|level| Colour([level; 3]).to_linear().x).collect();
        let near = TextureCanvas {
            side_metres: NEAR_METRES,
            heights: heights
                .as_ref()
                .unwrap_or(&colours)
                .iter()
                .map(|grey| HEIGHT_RANGE_METRES * grey.element_sum() / 3.0)
                .collect(),
            colours: colours
                .iter()
                .map(|colour| colour.map(|channel| linear[(channel * 255.0).round() as usize]))
                .collect(),
        };
        let green = if *normals == NormalMapConvention::OpenGl { 1.0 } else { -1.0 };
        let gradient =
            |texel: &Vec3| (0.5 - texel.truncate()) * Vec2::new(1.0, green) / (texel.z - 0.5).max(0.1);
        let gradients = normal_texels.map_or_else(
            || texture::gradients(&near),
            |normal_texels| normal_texels.iter().map(gradient).collect(),
        );
        let mean = near.mean_colour();
        let muted = |colour: &Vec3| {
            mean * (1.0 + FAR_STRENGTH * (colour.element_sum() / mean.element_sum().max(1e-4) - 1.0))
        };
        let far = TextureCanvas {
            side_metres: FAR_METRES,
            colours: near.colours.iter().map(muted).collect(),
            heights: near.heights.clone(),
        };
        let far_gradients = gradients.iter().map(|gradient| gradient * FAR_STRENGTH).collect();
        MaterialTextures {
            problem,
            ..MaterialTextures::of([far, near], [far_gradients, gradients], ROUGHNESS)
        }
    }
}
