//! Exports materials' textures as images for an engine's terrain layers.

use glam::{Vec3, Vec4};
use image::ExtendedColorType::{self, L8, Rgb8, Rgba8};
use serde::Serialize;

use super::file_names::material_file;
use super::staged_output::StagedOutput;
use crate::assets::{self, MaterialTexel};
use crate::error::{Error, Result};
use crate::formats::images::png;
use crate::lava::Colour;
use crate::world::{Contents, Material};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TexturePacking {
    /// The normal map's green channel points up the image.
    OpenGl,
    DirectX,
    /// Like `OpenGl`, with height in the colour map's alpha and roughness in the normal map's.
    Terrain3d,
}

#[derive(Serialize)]
pub(super) struct ExportedMaterial {
    pub name: String,
    /// The distance over which its textures repeat.
    pub metres: f32,
    pub colour: String,
    pub normal: String,
    pub height: String,
}

pub(super) fn srgb(linear: Vec3, alpha: u8) -> [u8; 4] {
    bytes(Colour::from_linear(linear.min(Vec3::ONE)).to_unit().extend(f32::from(alpha) / 255.0))
}

fn bytes(channels: Vec4) -> [u8; 4] {
    channels.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

pub(super) fn write(
    materials: &[&Material],
    packing: TexturePacking,
    contents: &Contents,
    output: &StagedOutput,
) -> Result<Vec<ExportedMaterial>> {
    let all = Vec::from_iter(contents.materials.list().iter().zip(assets::textures_of(&contents.materials)));
    let wanted = all.iter().filter(|(material, _)| materials.iter().any(|wanted| wanted.key == material.key));
    let mut layers = Vec::new();
    for (material, textures) in wanted {
        let texels = textures.detail_texels();
        let tint = material.finish.tint.to_linear();
        let image = |purpose: &str, kind: ExtendedColorType, pixel: &dyn Fn(&MaterialTexel) -> [u8; 4]| {
            let name = format!("textures/{}_{purpose}.png", material_file(material, contents));
            let pixels = Vec::from_iter(texels.iter().map(pixel));
            output.put(&name, &png(&pixels, texels.len().isqrt() as u32, kind)?)?;
            Ok::<_, Error>(name)
        };
        let kind = if packing == TexturePacking::Terrain3d { Rgba8 } else { Rgb8 };
        let green = Vec3::new(1.0, if packing == TexturePacking::DirectX { -1.0 } else { 1.0 }, 1.0);
        layers.push(ExportedMaterial {
            name: material.name.clone(),
            metres: material.finish.scale,
            colour: image("colour", kind, &|texel| srgb(texel.colour * tint, texel.height))?,
            normal: image("normal", kind, &|texel| {
                bytes((texel.normal * green / 2.0 + 0.5).extend(texel.roughness))
            })?,
            height: image("height", L8, &|texel| [texel.height; 4])?,
        });
    }
    Ok(layers)
}
