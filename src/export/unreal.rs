//! Exports for Unreal's Landscape.

use glam::{DVec3, IVec2};
use serde_json::json;

use super::axes::EngineAxes;
use super::file_names::material_file;
use super::manifest::{Manifest, RASTER_PROGRESS_FRACTION, padding_note};
use super::rasters::{self, HeightRange, RasterContent, RasterOutput};
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use super::textures::{self, TexturePacking};
use super::tiling::Tiling;
use crate::error::Result;
use crate::progress::Progress;

const MAX_COMPONENTS: i32 = 32;

/// How a landscape is divided into components, sections and quads.
#[derive(Clone, Copy)]
struct LandscapeLayout {
    quads: i32,
    /// The number of sections along each side of a component.
    sections: i32,
    components: IVec2,
}

impl LandscapeLayout {
    /// Returns the smallest layout that holds `cells`, among the component sizes that Epic recommends.
    fn holding(cells: IVec2) -> Self {
        let [largest, smaller @ ..] = [(127, 2), (127, 1), (63, 2), (63, 1)].map(|(quads, sections)| Self {
            quads,
            sections,
            components: (cells - 1) / (quads * sections) + 1,
        });
        let allowed = smaller.into_iter().filter(|other| other.components.max_element() <= MAX_COMPONENTS);
        let area = |layout: Self| layout.cells().element_product();
        allowed.fold(largest, |best, other| if area(other) < area(best) { other } else { best })
    }

    fn cells(self) -> IVec2 {
        self.components * self.quads * self.sections
    }
}

pub(super) fn write(
    region: &ExportRegion,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let fewest = Tiling::covering(region, IVec2::splat(MAX_COMPONENTS * 254)).count;
    let layout = LandscapeLayout::holding((region.rect.size() - 2) / fewest + 1);
    let tiling = Tiling::covering(region, layout.cells());
    let range = HeightRange::of(region);
    let axes = EngineAxes::UNREAL;
    let materials = region.used_materials(usize::MAX);
    let mut rasters = Vec::new();
    let mut terrains = Vec::new();
    let mut position_lines = String::new();
    for chunk in tiling.chunks(region) {
        let suffix = if tiling.is_single() {
            String::new()
        } else {
            format!("_x{}_y{}", chunk.coord.x, chunk.coord.y)
        };
        let mut add = |stem: &str, content| {
            let name = format!("{stem}{suffix}.png");
            rasters.push(RasterOutput { name: name.clone(), rect: chunk.rect, content });
            name
        };
        let heights = add("heights", RasterContent::Heights(range));
        let weights = Vec::from_iter(materials.iter().map(|material| {
            add(
                &format!("layer_{}", material_file(material, region.contents)),
                RasterContent::Weight(material.key),
            )
        }));
        let holes = region.stats.has_holes.then(|| add("holes", RasterContent::Holes { are_white: true }));
        let tint = region.stats.has_tint.then(|| add("tint", RasterContent::Tint));
        let (low, high) = (region.position(chunk.rect.min), region.position(chunk.rect.max));
        let [middle, corner] = [low.midpoint(high), low.with_y(high.y)]
            .map(|position| axes.position(position.extend(range.low + range.metres / 2.0)));
        position_lines += &format!(
            "    {heights}: X {}, Y {}, Z {}  (the actor then stands at X {}, Y {})\n",
            middle.x, middle.y, middle.z, corner.x, corner.y
        );
        terrains.push(json!({ "heights": heights, "weights": weights, "holes": holes, "tint": tint, "position": corner, "centre": middle }));
    }
    rasters::write_all(&rasters, region, output, &progress.subrange(0.0..RASTER_PROGRESS_FRACTION))?;
    let layers = textures::write(&materials, TexturePacking::DirectX, region.contents, output)?;

    let scale = DVec3::new(100.0 * region.step(), 100.0 * region.step(), range.metres * 100.0 / 512.0);
    let LandscapeLayout { quads, sections, components } = layout;
    let size = layout.cells() + 1;
    let suffix = if tiling.is_single() { "" } else { "_x…_y…" };
    let list = String::from_iter(layers.iter().zip(&materials).map(|(layer, material)| {
        let file = material_file(material, region.contents);
        let mapping = f64::from(layer.metres) / region.step();
        format!("    {:?}: layer_{file}{suffix}.png, Mapping Scale {mapping}, {}\n", layer.name, layer.colour)
    }));
    let holes = if region.stats.has_holes {
        "\nHOLES\nImport the holes image as the Visibility layer; white is a hole. The material needs a Landscape Visibility Mask.\n"
    } else {
        ""
    };
    let instructions = format!(
        "UNREAL

HEIGHTS
For each heights image, in Landscape mode choose Manage, New, Import from File. Decline to load tiles as one image.
    Flip Y Axis: off
    Scale: X {}, Y {}, Z {}
    Section Size: {quads}×{quads} Quads
    Sections Per Component: {sections}×{sections}
    Number of Components: {} × {}
    Overall Resolution: {} × {}
Location, which in this dialog is the landscape's middle:
{position_lines}
PAINT
Choose a material with these weight-blended layers, and give each its image under Layers. Normal maps are DirectX.
{list}{holes}",
        scale.x, scale.y, scale.z, components.x, components.y, size.x, size.y
    );
    let settings = json!({
        "low": range.low, "high": range.high(), "resolution": size, "scale": scale, "quads": quads, "sections": sections,
        "components": components, "padding": tiling.padding(region), "tiles": tiling.count, "terrains": terrains,
    });
    let padded = padding_note(
        tiling.padding(region),
        &format!("The nearest size of landscape is {}×{}", size.x, size.y),
    );
    let notes = padded.into_iter().chain([range.note()]).collect();
    Manifest { target: "unreal", axes, settings, layers, instructions, notes }.write(region, output, progress)
}
