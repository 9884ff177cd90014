//! Exports for Godot's Terrain3D plug-in.

use std::cmp::Reverse;

use exr::prelude::{Compression, Encoding, Image, SpecificChannels, Vec2, WritableImage};
use glam::{DVec2, IVec2, Vec3Swizzles};
use serde_json::json;

use super::axes::EngineAxes;
use super::manifest::{Manifest, RASTER_PROGRESS_FRACTION, padding_note};
use super::rasters::{self, RasterContent, RasterOutput};
use super::region::{ExportRegion, FirstRow, TerrainSample};
use super::staged_output::StagedOutput;
use super::textures::{self, TexturePacking};
use super::tiling::Tiling;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::world::{MaterialKey, SampleRect};

const MAX_TEXTURES: usize = 32;
/// Terrain3D's limit on regions along one side, half of them on each side of the origin.
const MAX_REGIONS: i32 = 32;
/// The longest side of one image. The importer holds a whole image in memory, at 12 bytes a pixel.
const MAX_PIXELS: i32 = 4096;

/// Packs a sample into Terrain3D's control map format: the two strongest textures, their blend, and a hole bit.
fn control_word(sample: TerrainSample, textures: &[MaterialKey]) -> u32 {
    let mut strongest = [(0_u32, 0_u32); 3];
    for (material, weight) in sample.splat_weights() {
        if let Some(id) = textures.iter().position(|&key| key == material) {
            strongest[2] = (weight.into(), id as u32);
            strongest.sort_by_key(|&(weight, _)| Reverse(weight));
        }
    }
    let [(base_weight, base), (overlay_weight, overlay), _] = strongest;
    let total = base_weight + overlay_weight;
    let (overlay, blend) =
        if overlay_weight == 0 { (base, 0) } else { (overlay, (255 * overlay_weight + total / 2) / total) };
    base << 27 | overlay << 22 | blend << 14 | u32::from(sample.is_hole_or_void()) << 2
}

fn write_exr(
    name: &str,
    size: IVec2,
    output: &StagedOutput,
    pixel: impl Fn(usize) -> [f32; 3] + Sync,
) -> Result<()> {
    let size = size.as_usizevec2();
    let channels = SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(pixel(y * size.x + x)));
    let encoding = Encoding { compression: Compression::ZIP16, ..Encoding::UNCOMPRESSED };
    let image = Image::from_encoded_channels((size.x, size.y), encoding, channels);
    output.write(name, |file| image.write().to_buffered(file).map_err(Error::new))
}

/// Chooses the map position of Godot's origin. The export's north-west corner must lie on a region's corner, and all of
/// it within [`MAX_REGIONS`].
fn origin(region: &ExportRegion, region_size: i32, regions: IVec2) -> DVec2 {
    let corner = IVec2::new(region.rect.min.x, -region.rect.max.y);
    let is_in_bounds = (corner / region_size).min_element() >= -MAX_REGIONS / 2
        && (corner / region_size + regions).max_element() <= MAX_REGIONS / 2;
    if corner % region_size == IVec2::ZERO && is_in_bounds {
        return DVec2::ZERO;
    }
    region.position((corner + regions / 2 * region_size) * IVec2::new(1, -1))
}

pub(super) fn write(
    region: &ExportRegion,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let regions_of = |side: i32| Tiling::covering(region, IVec2::splat(side));
    let region_size =
        [256, 512, 1024, 2048].into_iter().find(|&side| regions_of(side).count.max_element() <= MAX_REGIONS);
    let region_size = region_size
        .ok_or_else(|| Error::new("Terrain3D holds 65,536 samples a side at most; export an area"))?;
    let regions = regions_of(region_size);
    let tiling = regions_of(MAX_PIXELS);
    let axes = EngineAxes::GODOT.with_origin(origin(region, region_size, regions.count));
    let padded = SampleRect {
        min: region.rect.min - IVec2::Y * regions.padding(region),
        max: region.rect.max + IVec2::X * regions.padding(region),
    };
    // If all materials fit, a texture id is an index into the map's list, and so is the same in every export.
    let listed = region.contents.materials.list();
    let materials = if listed.len() <= MAX_TEXTURES {
        listed.iter().collect()
    } else {
        region.used_materials(MAX_TEXTURES)
    };
    let keys = Vec::from_iter(materials.iter().map(|material| material.key));

    let chunks = tiling.chunks(region);
    let mut terrains = Vec::new();
    let mut position_lines = String::new();
    for (done, chunk) in chunks.iter().enumerate() {
        // Regions share no border, so the south row and the east column belong to the next.
        let whole = chunk.rect.intersection(padded).unwrap_or(chunk.rect);
        let rect = SampleRect { min: whole.min + IVec2::Y, max: whole.max - IVec2::X };
        let mut pixels = Vec::with_capacity(rect.size().element_product() as usize);
        let progress = progress.subrange(0.0..RASTER_PROGRESS_FRACTION).nth_subrange(done, chunks.len());
        region.for_each_row(rect, FirstRow::North, &progress.subrange(0.0..0.3), |row| {
            pixels.extend(row.iter().map(|&sample| (sample.height(), control_word(sample, &keys))));
            Ok(())
        })?;
        let suffix = if tiling.is_single() {
            String::new()
        } else {
            format!("_x{}_y{}", chunk.coord.x, chunk.coord.y)
        };
        let [heights, control] = ["heights", "control"].map(|stem| format!("{stem}{suffix}.exr"));
        write_exr(&heights, rect.size(), output, |index| [pixels[index].0; 3])?;
        progress.report(0.8)?;
        write_exr(&control, rect.size(), output, |index| [f32::from_bits(pixels[index].1), 0.0, 0.0])?;
        let tint = region.stats.has_tint.then(|| format!("tint{suffix}.png"));
        if let Some(name) = tint.clone() {
            rasters::write_all(
                &[RasterOutput { name, rect, content: RasterContent::Tint }],
                region,
                output,
                &progress.subrange(1.0..1.0),
            )?;
        }
        let position = axes.position(region.position(rect.min.with_y(rect.max.y)).extend(0.0));
        let DVec2 { x, y: z } = position.xz();
        position_lines += &format!(
            "    Height File Name: {heights}   Control File Name: {control}   Import Position: {x}, {z}\n"
        );
        terrains.push(json!({ "heights": heights, "control": control, "tint": tint, "position": position, "resolution": rect.size() }));
    }
    let layers = textures::write(&materials, TexturePacking::Terrain3d, region.contents, output)?;

    let list = String::from_iter(layers.iter().enumerate().map(|(id, layer)| {
        format!("    {id}: {:?}, UV Scale {}, {}\n", layer.name, 1.0 / layer.metres, layer.colour)
    }));
    let instructions = format!(
        "GODOT, WITH TERRAIN3D

HEIGHTS, PAINT AND HOLES
Open addons/terrain_3d/tools/importer.tscn, and select its Importer:
    Region Size: {region_size}
    Vertex Spacing: {step}
    Import Scale: 1
    Height Offset: 0
Run Import for each line, and then Save To Disk. Give your own Terrain3D node that directory, size and spacing.
{position_lines}
TEXTURES
Add these texture assets with these ids. A colour image has height in its alpha, and the normal map beside it roughness.
{list}",
        step = region.step()
    );
    let left_out = region.used_materials(usize::MAX).len().saturating_sub(MAX_TEXTURES);
    let notes = [
        padding_note(regions.padding(region), &format!("A region is {region_size} samples square")),
        (regions.padding(region).min_element() == 0).then(|| "Regions share no border, so the last row and column are left out.".into()),
        (axes.origin != DVec2::ZERO).then(|| {
            format!("To fit the regions, Godot's origin is at {}, {} of the map. Props and lava are moved with it.", axes.origin.x, axes.origin.y)
        }),
        (region.stats.max_materials_per_sample > 2).then(|| "A sample blends two textures, so the weaker of three or four are left out.".into()),
        (left_out > 0).then(|| format!("It takes {MAX_TEXTURES} textures, so the {left_out} rarest materials are left out.")),
    ];
    let settings = json!({ "region_size": region_size, "padding": regions.padding(region), "tiles": tiling.count, "terrains": terrains });
    let notes = notes.into_iter().flatten().collect();
    Manifest { target: "godot", axes, settings, layers, instructions, notes }.write(region, output, progress)
}
