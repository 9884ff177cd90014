//! A CPU version of the terrain and lava shaders as seen from a distance, for viewers that have only textures.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, FloatExt, IVec2, Vec3, Vec4};

use crate::assets::{self, MaterialTextures, Texture};
use crate::bake::mesh::SheetTextures;
use crate::export::textures::srgb;
use crate::lava::{CLASSIC_TEXTURE_MOTIONS, CLASSIC_TEXTURES, Look, ShapeId};
use crate::world::{Contents, MaterialKey, MaterialParams, SampleStep, Tint};

/// These four constants must match `shaders/terrain/material.wgsl`.
const FAR_PER_NEAR: f64 = 8.0;
const VARIATION_METRES: f64 = 512.0;
const SHIFTS: f32 = 9.0;
const SHIFT: DVec2 = DVec2::new(0.618, 0.317);

pub(super) struct SceneColours<'a> {
    contents: &'a Contents,
    materials: HashMap<MaterialKey, (MaterialParams, Vec3, Arc<MaterialTextures>)>,
    variation: &'static Texture,
    noise_textures: OnceLock<[Texture; CLASSIC_TEXTURES]>,
    /// Each look's colours for 256 heats, from cold to hot.
    heat_colours: Vec<Vec<[u8; 4]>>,
}

/// Interpolates between the four grid values around `at`.
fn bilinear_sample(at: DVec2, value: impl Fn(IVec2) -> Vec4) -> Vec4 {
    let corner = at.floor().as_ivec2();
    let fraction = (at - at.floor()).as_vec2();
    let row = |first: IVec2| value(first).lerp(value(first + IVec2::X), fraction.x);
    row(corner).lerp(row(corner + IVec2::Y), fraction.y)
}

/// Samples a repeating texture at the UV `at`. `texels` chooses the mip level: the most texels that one repeat should
/// span.
fn sample_texture(texture: &Texture, at: DVec2, texels: f64) -> Vec4 {
    let mip = ((texture.side() / texels.max(1.0) as u32).max(1).ilog2() as usize).min(texture.mips.len() - 1);
    let side = (texture.side() >> mip) as i32;
    let texel = |at: IVec2| {
        Vec4::from(
            texture.mips[mip][((at.y & (side - 1)) * side + (at.x & (side - 1))) as usize].map(f32::from),
        )
    };
    bilinear_sample(at * f64::from(side) - 0.5, texel) / 255.0
}

impl<'a> SceneColours<'a> {
    pub const CRUST: [u8; 4] = [34, 33, 33, u8::MAX];

    pub fn of(contents: &'a Contents) -> Self {
        let listed = contents.materials.list().iter().zip(assets::textures_of(&contents.materials));
        let materials = listed.map(|(material, textures)| {
            (material.key, (material.finish, material.finish.tint.to_linear(), textures))
        });
        let heat_colours = |look: &Look| {
            Vec::from_iter(
                look.ramp.texels(256).into_iter().map(|[red, green, blue, _]| [red, green, blue, u8::MAX]),
            )
        };
        Self {
            contents,
            materials: materials.collect(),
            variation: assets::macro_variation_texture(),
            noise_textures: OnceLock::new(),
            heat_colours: contents.all_looks().map(heat_colours).collect(),
        }
    }

    pub fn terrain(&self, sheet_textures: &SheetTextures, position: DVec2, step: SampleStep) -> [u8; 4] {
        let at = position / step.metres();
        let rect = sheet_textures.normal_map.rect;
        let normal_and_cavity = (bilinear_sample(at, |sample| {
            Vec4::from(sheet_textures.normal_map.at(rect.closest_sample(sample)).map(f32::from))
        }) - 128.0)
            / 127.0;
        let noise = sample_texture(self.variation, position / VARIATION_METRES, f64::MAX);
        let mut sum = Vec4::ZERO;
        for (key, weights) in &sheet_textures.weights {
            let weight =
                bilinear_sample(at, |sample| Vec4::splat(weights.at(rect.closest_sample(sample)).into())).x
                    / 255.0;
            if weight <= 0.0 {
                continue;
            }
            let Some((params, tint, textures)) = self.materials.get(key) else { continue };
            let metres = f64::from(params.scale) * FAR_PER_NEAR;
            let far = |texels: f64| {
                sample_texture(
                    &textures.colour[0],
                    position / metres + f64::from((noise.x * SHIFTS).round()) * SHIFT,
                    texels,
                )
            };
            // Seen from above, a cliff's texture would be streaks.
            let texel = far(2.0 * metres).lerp(far(1.0), 1.0 - normal_and_cavity.z.smoothstep(0.3, 0.7));
            let blend_weight = (weight * (texel.w + 0.12)).powi(4).max(1e-30);
            sum += (texel.truncate() * texel.truncate() * tint).extend(1.0) * blend_weight;
        }
        let varied = (0.62 + 0.76 * noise.z) * (1.0 + (noise.w - 0.5) * Vec3::new(0.4, 0.16, -0.1));
        let cavity = normal_and_cavity.w * 0.3.lerp(1.0, normal_and_cavity.z.smoothstep(0.0, 0.6));
        let tint = sheet_textures
            .tint
            .as_ref()
            .map(|tint| bilinear_sample(at, |sample| tint.at(rect.closest_sample(sample)).premultiplied()));
        srgb(
            Tint::apply(tint.unwrap_or_default(), sum.truncate() / sum.w.max(1e-30) * varied)
                * (1.0 - 0.3 * cavity),
            u8::MAX,
        )
    }

    /// Returns the classic mode's emission far from any shore. It approximates `shaders/lava/classic.wgsl`.
    pub fn lava(&self, position: DVec2, look: Option<ShapeId>) -> [u8; 4] {
        let heat_colours = &self.heat_colours[self.contents.look_index(look)];
        let look = self.contents.look_of(look);
        let noise_textures = self.noise_textures.get_or_init(assets::classic_noise_textures);
        let noise_layer = |number: usize, bend: DVec2, by: f32| {
            let at = (position / f64::from(look.scale) + bend * f64::from(by * look.warp))
                / CLASSIC_TEXTURE_MOTIONS[number].0;
            2.0 * sample_texture(&noise_textures[number], at, f64::MAX).x - 1.0
        };
        let currents = noise_layer(0, DVec2::ZERO, 0.0);
        let eddies = noise_layer(1, DVec2::new(9.0, -5.0), currents);
        let plates = noise_layer(2, DVec2::new(-1.5, 2.5), eddies);
        let grain = noise_layer(3, DVec2::new(0.9, 0.5), plates);
        let stream = 1.0 - (currents + 0.25 * eddies).abs().smoothstep(0.0, 0.3);
        let melt = (0.38 + 0.5 * stream + 0.25 * eddies + 1.1 * (0.5 - look.crust)).clamp(0.0, 1.0);
        let margin = (plates + 0.45 * grain + 0.3 * eddies).abs();
        let open = 1.0 - margin.smoothstep(0.0, 0.06 + 1.5 * melt.powi(4));
        let through_crust =
            (0.05 + 0.24 * melt * melt) * (0.6 + 1.0 / (1.0 + 8.0 * margin)) * (1.0 + 0.8 * grain);
        let molten = 0.5 + 0.24 * melt + 0.1 * stream + 0.16 * grain + 0.1 * eddies;
        heat_colours[usize::from((255.0 * through_crust.lerp(molten, open)) as u8)]
    }
}
