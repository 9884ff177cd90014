//! Recipes baked to texels, packed as `shaders/terrain/material.wgsl` reads them.

use std::iter;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::canvas::TextureCanvas;
use super::noise_field::{self, SIZE};
use super::recipe::MaterialRecipe;
use crate::error::Error;
use crate::math::hash;

pub(super) const FAR_METRES: f32 = 32.0;
pub(super) const NEAR_METRES: f32 = 4.0;
/// The largest brightness factor that the near texture can store.
const BRIGHTEST_DETAIL: f32 = 4.0;
const STEEPEST_GRADIENT: f32 = 2.0;

/// A square RGBA texture with its mip chain.
pub(crate) struct Texture {
    pub mips: Vec<Vec<[u8; 4]>>,
}

impl Texture {
    pub fn side(&self) -> u32 {
        self.mips[0].len().isqrt() as u32
    }

    /// Builds a texture from linear colours and alpha, storing the square root of the colour (gamma 2). Every mip
    /// preserves alpha-test coverage (after Castaño), or leaves would thin out with distance.
    pub(super) fn of_colours(texels: Vec<Vec4>) -> Self {
        let coverage = texels.iter().filter(|texel| texel.w >= 0.5).count() as f32 / texels.len() as f32;
        let mut texture = Self::alpha_weighted(texels, |colour| colour.map(f32::sqrt));
        if coverage < 1.0 {
            for mip in &mut texture.mips[1..] {
                let mut opacities: Vec<u8> = mip.iter().map(|texel| texel[3]).collect();
                let cutoff_rank = (((1.0 - coverage) * mip.len() as f32) as usize).min(mip.len() - 1);
                let gain = (129.0 / f32::from(*opacities.select_nth_unstable(cutoff_rank).1)).clamp(1.0, 4.0);
                mip.iter_mut().for_each(|texel| texel[3] = (f32::from(texel[3]) * gain) as u8);
            }
        }
        texture
    }

    /// Builds mips with alpha-weighted filtering. Transparent texels take the mean of the rest, so that no dark fringe
    /// shows around alpha-tested edges.
    pub(super) fn alpha_weighted(mut texels: Vec<Vec4>, encode: impl Fn(Vec3) -> Vec3) -> Self {
        const MEAN_WEIGHT: f32 = 1e-4;
        texels.iter_mut().for_each(|texel| *texel = (texel.truncate() * texel.w).extend(texel.w));
        let sum = texels.iter().map(|texel| texel.as_dvec4()).sum::<glam::DVec4>();
        let mean = (sum.truncate() / sum.w.max(1e-9)).as_vec3();
        Self::new(texels, |value| {
            encode((value.truncate() + MEAN_WEIGHT * mean) / (value.w + MEAN_WEIGHT)).extend(value.w)
        })
    }

    /// Builds the mip chain with a box filter. `encode` maps a filtered value to channels from 0 to 1.
    pub(super) fn new(texels: Vec<Vec4>, encode: impl Fn(Vec4) -> Vec4) -> Self {
        let halve = |larger: &Vec<Vec4>| {
            let side = larger.len().isqrt() / 2;
            let mean = |index: usize| {
                let corner = (index / side) * 4 * side + (index % side) * 2;
                [0, 1, 2 * side, 2 * side + 1].map(|offset| larger[corner + offset]).iter().sum::<Vec4>()
                    / 4.0
            };
            (side > 0).then(|| (0..side * side).map(mean).collect())
        };
        let bytes = |value: Vec4| encode(value).to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        Self {
            mips: iter::successors(Some(texels), halve)
                .map(|mip| mip.into_iter().map(bytes).collect())
                .collect(),
        }
    }
}

pub(crate) struct MaterialTexel {
    /// A linear colour.
    pub colour: Vec3,
    pub normal: Vec3,
    pub roughness: f32,
    pub height: u8,
}

/// Each pair is the far texture, then the near one.
pub(crate) struct MaterialTextures {
    /// The square root of the colour, and height.
    pub colour: [Texture; 2],
    /// The gradient that bends the normal, and roughness.
    pub normal_roughness: [Texture; 2],
    /// The error that these textures are a placeholder for.
    pub problem: Option<Error>,
}

impl MaterialTextures {
    pub(super) fn bake(name: &str, recipe: &MaterialRecipe) -> Self {
        let seed = hash::of_bytes(name.as_bytes());
        let far = TextureCanvas::from_recipe(&recipe.far, FAR_METRES, seed);
        let near = TextureCanvas::from_recipe(&recipe.near, NEAR_METRES, !seed);
        let gradients = [&far, &near].map(gradients);
        Self::of([far, near], gradients, recipe.roughness)
    }

    pub(super) fn of([far, near]: [TextureCanvas; 2], gradients: [Vec<Vec2>; 2], roughness: f32) -> Self {
        let mean = near.mean_colour().max(Vec3::splat(1e-4));
        Self {
            colour: [colour_texture(&far, Vec3::ONE), colour_texture(&near, 1.0 / (BRIGHTEST_DETAIL * mean))],
            normal_roughness: gradients.map(|gradients| relief_texture(&gradients, roughness)),
            problem: None,
        }
    }

    pub(super) fn mean_colour(&self) -> Vec3 {
        let encoded =
            self.colour[0].mips.last().map_or(Vec4::ZERO, |mip| Vec4::from(mip[0].map(f32::from)) / 255.0);
        (encoded * encoded).truncate()
    }

    /// The near texture tinted by the far one's mean colour, as rows from north to south.
    pub fn detail_texels(&self) -> Vec<MaterialTexel> {
        let side = self.colour[1].side() as usize;
        let mean = self.mean_colour();
        let texel = |index: usize| {
            let (colour, relief) = (self.colour[1].mips[0][index], self.normal_roughness[1].mips[0][index]);
            let [encoded, relief] =
                [colour, relief].map(|texel| Vec4::from(texel.map(f32::from)).truncate() / 255.0);
            let gradient = (relief.truncate() - 0.5) * 2.0 * STEEPEST_GRADIENT;
            let normal = (-gradient).extend(1.0).normalize();
            MaterialTexel {
                colour: encoded * encoded * BRIGHTEST_DETAIL * mean,
                normal,
                roughness: relief.z,
                height: colour[3],
            }
        };
        (0..side).rev().flat_map(|row| row * side..(row + 1) * side).map(texel).collect()
    }

    /// A lit close-up of the material, as sRGB rows of `side` pixels.
    pub fn swatch(&self, side: usize) -> Vec<[u8; 3]> {
        let unit = |texture: &Texture, mip: usize, at: IVec2| {
            Vec4::from_array(texture.mips[mip][at.y as usize * (SIZE >> mip) + at.x as usize].map(f32::from))
                / 255.0
        };
        let pixel = |index: usize| {
            let at = IVec2::new((index % side) as i32, (index / side) as i32);
            let encoded =
                unit(&self.colour[0], 2, at / 4).truncate() * unit(&self.colour[1], 1, at).truncate();
            let gradient = (unit(&self.normal_roughness[1], 1, at).truncate().truncate() - 0.5)
                * 2.0
                * STEEPEST_GRADIENT;
            let light =
                0.55 + 1.1 * (-gradient).extend(1.0).normalize().dot(Vec3::new(-0.55, -0.55, 0.63)).max(0.0);
            (encoded * (BRIGHTEST_DETAIL * light).sqrt() * 255.0).to_array().map(|channel| channel as u8)
        };
        (0..side * side).map(pixel).collect()
    }
}

fn colour_texture(canvas: &TextureCanvas, scale: Vec3) -> Texture {
    let (mean, deviation) = noise_field::mean_and_deviation(&canvas.heights);
    let texel = |(colour, height): (&Vec3, &f32)| {
        (colour * scale).extend(0.5 + (height - mean) / (5.0 * deviation).max(1e-6))
    };
    let texels = canvas.colours.iter().zip(&canvas.heights).map(texel).collect();
    Texture::new(texels, |value| value.truncate().map(f32::sqrt).extend(value.w))
}

/// The height gradient at each texel, by central differences.
pub(super) fn gradients(canvas: &TextureCanvas) -> Vec<Vec2> {
    let gradient = |index: usize| {
        let height = |offset: IVec2| canvas.heights[noise_field::index(noise_field::texel(index) + offset)];
        let difference =
            Vec2::new(height(IVec2::X) - height(-IVec2::X), height(IVec2::Y) - height(-IVec2::Y));
        difference * canvas.texels_per_metre() / 2.0
    };
    (0..SIZE * SIZE).map(gradient).collect()
}

fn relief_texture(gradients: &[Vec2], roughness: f32) -> Texture {
    let texel = |gradient: &Vec2| {
        (0.5 + gradient.clamp_length_max(STEEPEST_GRADIENT) / (2.0 * STEEPEST_GRADIENT))
            .extend(roughness)
            .extend(1.0)
    };
    Texture::new(gradients.iter().map(texel).collect(), |value| value)
}

/// Noise over 512 m. Red and green choose how the far and near textures are shifted; blue and alpha tint the ground.
pub(super) fn generate_macro_variation() -> Texture {
    let shapes = [(8, 2, 0.4), (36, 1, 0.5), (4, 7, 0.68), (6, 7, 0.55)];
    let channels = shapes.map(|(cells, octaves, persistence)| {
        noise_field::fractal_noise(UVec2::splat(cells), octaves, persistence, cells.into())
    });
    let texel =
        |index: usize| 0.5 + 0.4 * Vec4::from_array(channels.each_ref().map(|channel| channel[index]));
    Texture::new((0..SIZE * SIZE).map(texel).collect(), |value| value)
}
