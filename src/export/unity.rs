//! Exports for Unity's Terrain.

use glam::{DVec3, IVec2};
use serde_json::json;

use super::axes::EngineAxes;
use super::manifest::{Manifest, RASTER_PROGRESS_FRACTION, padding_note};
use super::rasters::{self, HeightRange, RasterContent, RasterOutput};
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use super::textures::{self, TexturePacking};
use super::tiling::Tiling;
use crate::error::Result;
use crate::progress::Progress;
use crate::world::SampleRect;

const MAX_CELLS: i32 = 4096;

fn tiling(region: &ExportRegion) -> Tiling {
    let longest = region.rect.size().max_element() - 1;
    if longest <= MAX_CELLS {
        return Tiling::covering(
            region,
            IVec2::splat(longest.cast_unsigned().next_power_of_two().max(32).cast_signed()),
        );
    }
    let [large, small] =
        [MAX_CELLS, MAX_CELLS / 2].map(|cells| Tiling::covering(region, IVec2::splat(cells)));
    let padded = |tiling: &Tiling| (tiling.count * tiling.cells).as_dvec2().element_product();
    // Each terrain is set up by hand, so having fewer is worth some padding.
    if padded(&small) < 0.6 * padded(&large) { small } else { large }
}

pub(super) fn write(
    region: &ExportRegion,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let tiling = tiling(region);
    let range = HeightRange::of(region);
    let axes = EngineAxes::UNITY;
    let materials = Vec::from_iter(region.contents.materials.list());
    let mut rasters = Vec::new();
    let mut terrains = Vec::new();
    let mut position_lines = String::new();
    for chunk in tiling.chunks(region) {
        let (x, z) = (chunk.coord.x, tiling.count.y - 1 - chunk.coord.y);
        let suffix = if tiling.is_single() { String::new() } else { format!("_{x}_{z}") };
        let mut add = |name: String, rect, content| {
            rasters.push(RasterOutput { name: name.clone(), rect, content });
            name
        };
        let heights = add(format!("heights{suffix}.raw"), chunk.rect, RasterContent::RawHeights(range));
        let splats = Vec::from_iter(materials.chunks(4).enumerate().map(|(number, four)| {
            let keys = four.iter().map(|material| material.key).collect();
            add(format!("splat{number}{suffix}.png"), chunk.rect, RasterContent::Weights(keys))
        }));
        let cells = SampleRect { max: chunk.rect.max - 1, ..chunk.rect };
        let holes = region
            .stats
            .has_holes
            .then(|| add(format!("holes{suffix}.png"), cells, RasterContent::Holes { are_white: false }));
        let tint =
            region.stats.has_tint.then(|| add(format!("tint{suffix}.png"), chunk.rect, RasterContent::Tint));
        let position = axes.position(region.position(chunk.rect.min).extend(range.low));
        position_lines += &format!("    {heights}: X {}, Y {}, Z {}\n", position.x, position.y, position.z);
        terrains.push(json!({ "heights": heights, "weights": splats, "holes": holes, "tint": tint, "position": position }));
    }
    rasters::write_all(&rasters, region, output, &progress.subrange(0.0..RASTER_PROGRESS_FRACTION))?;
    let layers = textures::write(&materials, TexturePacking::OpenGl, region.contents, output)?;

    let cells = tiling.cells.x;
    let resolution = tiling.cells.x + 1;
    let side = f64::from(tiling.cells.x) * region.step();
    let list = String::from_iter(layers.iter().enumerate().map(|(number, layer)| {
        let splat = number / 4;
        let channel = ['R', 'G', 'B', 'A'][number % 4];
        format!("    splat{splat} {channel}: {:?}, Size {} m, {}\n", layer.name, layer.metres, layer.colour)
    }));
    let holes = if region.stats.has_holes {
        format!(
            "\nHOLES\nThe holes image is {cells}×{cells}, and white where there is ground. Unity has no dialog for it: in a\n\
             script, fill a bool[{cells}, {cells}] with [z, x] = image.GetPixel(x, z).r > 0.5, and give that to \
             TerrainData.SetHoles.\n"
        )
    } else {
        String::new()
    };
    let instructions = format!(
        "UNITY

HEIGHTS
For each RAW file, make a Terrain, and in its Terrain Settings choose Import Raw:
    Depth: Bit 16
    Resolution: {resolution}
    Byte Order: Windows
    Flip Vertically: off
    Terrain Size: X {side}, Y {height}, Z {side}
Then set the Position of its Transform:
{position_lines}
PAINT
Add these Terrain Layers in this order. Each has a normal map beside its colour.
{list}Import the splat images with sRGB and Alpha Is Transparency off, Read/Write on and no compression. Set Control
Texture Resolution to {cells}, and load them in the Terrain Tools package: Terrain Toolbox, Terrain Utilities, Splatmaps.
{holes}",
        height = range.metres
    );
    let settings = json!({
        "low": range.low, "high": range.high(), "resolution": resolution, "size": DVec3::new(side, range.metres, side),
        "padding": tiling.padding(region), "tiles": tiling.count, "terrains": terrains,
    });
    let padded = padding_note(tiling.padding(region), &format!("A terrain is {resolution} samples square"));
    let notes = padded.into_iter().chain([range.note()]).collect();
    Manifest { target: "unity", axes, settings, layers, instructions, notes }.write(region, output, progress)
}
