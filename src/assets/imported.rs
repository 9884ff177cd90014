//! A material's own images, baked to the same two textures as a recipe.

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
/// The metres from black to white in a height image, where there is no normal image to say.
const HEIGHT_RANGE_METRES: f32 = 0.06;
/// The far texture is the image again, eight times as large and this much as strong, which breaks up its repeat.
const FAR_STRENGTH: f32 = 0.45;

/// All that a material's textures depend on.
#[derive(Clone, PartialEq)]
pub(super) struct ImportedTextureSource {
    images: MaterialImages,
    is_present: Vec<bool>,
}

/// Rows from the south, with channels from 0 to 1.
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
        let (MaterialImages { colour, normal, height, normals }, mut problem) = (&self.images, None);
        let mut read = |image: Option<&Attachment>| {
            texels(image?).map_err(|cause| problem.get_or_insert(cause).clone()).ok()
        };
        let (colours, bends, heights) = (
            read(Some(colour)).unwrap_or_else(placeholder_checkerboard),
            read(normal.as_ref()),
            read(height.as_ref()),
        );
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
        let gradients =
            bends.map_or_else(|| texture::gradients(&near), |bends| bends.iter().map(gradient).collect());
        let mean = near.mean_colour();
        let muted = |colour: &Vec3| {
            mean * (1.0 + FAR_STRENGTH * (colour.element_sum() / mean.element_sum().max(1e-4) - 1.0))
        };
        let far = TextureCanvas {
            side_metres: FAR_METRES,
            colours: near.colours.iter().map(muted).collect(),
            heights: near.heights.clone(),
        };
        let gentler = gradients.iter().map(|gradient| gradient * FAR_STRENGTH).collect();
        MaterialTextures { problem, ..MaterialTextures::of([far, near], [gentler, gradients], ROUGHNESS) }
    }
}
