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

use crate::bake::MapSource;
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::progress::Progress;
use crate::world::MapPart;
use region::ExportRegion;
use staged_output::StagedOutput;

/// What to type into an engine's import dialog.
pub(crate) const IMPORT_GUIDE_FILE: &str = "import.txt";
/// The share of an export's time that its first look at the land takes.
const SCAN_PROGRESS_SHARE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ExportTarget {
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
    source: MapSource,
    target: ExportTarget,
    area: Option<Area>,
    folder: &Path,
    monitor: &Progress,
) -> Result<Exported> {
    let contents = source.contents;
    match target {
        ExportTarget::Geotiff => {}
        ExportTarget::Gltf => contents.require_visible_lava()?,
        ExportTarget::Lava => contents.require(&[MapPart::Lava, MapPart::Look, MapPart::Spawns])?,
        ExportTarget::Unity | ExportTarget::Unreal | ExportTarget::Godot => {
            contents.require_visible_lava().and(contents.require(&[MapPart::Spawns]))?
        }
    }
    let delivery = StagedOutput::begin(folder)?;
    let write = match target {
        ExportTarget::Unity => unity::write,
        ExportTarget::Unreal => unreal::write,
        ExportTarget::Godot => godot::write,
        ExportTarget::Geotiff => geotiff::write,
        ExportTarget::Gltf => {
            let notes = scene::write(source, area, &delivery, monitor)?;
            return delivery.commit(notes);
        }
        ExportTarget::Lava => {
            ensure!(area.is_none(), "the lava kit is of the whole map, so it takes no area");
            lava_kit::write(contents, "", &delivery)?;
            return delivery.commit(Vec::new());
        }
    };
    let plot = ExportRegion::scan(source, area, &monitor.part(0.0..SCAN_PROGRESS_SHARE))?;
    if target != ExportTarget::Geotiff {
        plot.require_listed_materials()?;
    }
    let notes = write(&plot, &delivery, &monitor.part(SCAN_PROGRESS_SHARE..1.0))?;
    monitor.report(1.0)?;
    delivery.commit(notes)
}

#[cfg(test)]
mod tests;
