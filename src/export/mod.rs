//! Taking a map to other programs. Knows nothing of the GPU.

mod axes;
mod geotiff;
mod godot;
mod lava_json;
mod lava_kit;
mod manifest;
mod props;
mod rasters;
mod region;
mod scene;
mod shader_translation;
mod staged_output;
mod textures;
mod tiling;
mod unity;
mod unreal;

use std::path::Path;

pub(crate) use staged_output::Exported;

use crate::bake::Source;
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::progress::Monitor;
use crate::world::Part;
use region::Plot;
use staged_output::Delivery;

/// What to type into an engine's import dialog.
pub(crate) const GUIDE: &str = "import.txt";
/// The share of an export's time that its first look at the land takes.
const SURVEY: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Target {
    /// RAW heights and splat maps, with holes, textures, props and lava
    Unity,
    /// PNG heights and layers, with the same
    Unreal,
    /// EXR heights and a control map for Terrain3D, with the same
    Godot,
    /// Heights in metres, for GIS tools and terrain generators
    Geotiff,
    /// The baked land, coloured, with its props and lava, as one scene
    Gltf,
    /// The ramp, the look, the shapes and the shaders, with a page on using them
    Lava,
}

/// Writes the whole map, or `area`, into `folder`. Nothing is written unless all is.
pub(crate) fn export(
    source: Source,
    target: Target,
    area: Option<Area>,
    folder: &Path,
    monitor: &Monitor,
) -> Result<Exported> {
    let contents = source.contents;
    match target {
        Target::Geotiff => {}
        Target::Gltf => contents.require_visible_lava()?,
        Target::Lava => contents.require(&[Part::Lava, Part::Look, Part::Spawns])?,
        Target::Unity | Target::Unreal | Target::Godot => {
            contents.require_visible_lava().and(contents.require(&[Part::Spawns]))?
        }
    }
    let delivery = Delivery::begin(folder)?;
    let write = match target {
        Target::Unity => unity::write,
        Target::Unreal => unreal::write,
        Target::Godot => godot::write,
        Target::Geotiff => geotiff::write,
        Target::Gltf => {
            let notes = scene::write(source, area, &delivery, monitor)?;
            return delivery.finish(notes);
        }
        Target::Lava => {
            ensure!(area.is_none(), "the lava kit is of the whole map, so it takes no area");
            lava_kit::write(contents, "", &delivery)?;
            return delivery.finish(Vec::new());
        }
    };
    let plot = Plot::survey(source, area, &monitor.part(0.0..SURVEY))?;
    if target != Target::Geotiff {
        plot.require_listed_materials()?;
    }
    let notes = write(&plot, &delivery, &monitor.part(SURVEY..1.0))?;
    monitor.report(1.0)?;
    delivery.finish(notes)
}

#[cfg(test)]
mod tests;
