//! Exports a map to engines and other programs. Does not depend on the GPU.

mod axes;
mod file_names;
mod geotiff;
mod godot;
mod lava_json;
mod lava_kit;
mod manifest;
mod markers;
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

use axes::EngineAxes;
pub(crate) use file_names::IMPORT_GUIDE_FILE;
use region::ExportRegion;
pub(crate) use staged_output::Exported;
use staged_output::StagedOutput;

use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::MapPart;

/// The fraction of the progress bar given to the first scan of the terrain.
const SCAN_PROGRESS_FRACTION: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ExportTarget {
    /// RAW heights and splat maps, with holes, textures, props and lava
    Unity,
    /// PNG heights and weight layers, with holes, textures, props and lava
    Unreal,
    /// EXR heights and a control map for Terrain3D, with textures, props and lava
    Godot,
    /// Heights in metres, for GIS tools and terrain generators
    Geotiff,
    /// The baked terrain, coloured, with its props and lava, as one scene
    Gltf,
    /// The lava's ramp, look, shapes and shaders, with a guide to using them
    Lava,
}

/// Writes the whole map, or `area`, into `folder`. Either all files are written or none.
pub(crate) fn export(
    source: MapSource,
    target: ExportTarget,
    area: Option<Area>,
    folder: &Path,
    progress: &Progress,
) -> Result<Exported> {
    let contents = source.contents;
    match target {
        ExportTarget::Geotiff => {}
        ExportTarget::Gltf | ExportTarget::Unity | ExportTarget::Unreal | ExportTarget::Godot => {
            contents.require_visible_lava()?;
            contents.require(&[MapPart::Layers])?;
        }
        ExportTarget::Lava => {
            contents.require(&MapPart::LAVA)?;
            contents.require(&[MapPart::Look, MapPart::Looks, MapPart::Splines])?;
        }
    }
    contents.require(&MapPart::MARKERS)?;
    contents.require(&[MapPart::Arena])?;
    let output = StagedOutput::begin(folder)?;
    let write = match target {
        ExportTarget::Unity => unity::write,
        ExportTarget::Unreal => unreal::write,
        ExportTarget::Godot => godot::write,
        ExportTarget::Geotiff => geotiff::write,
        ExportTarget::Gltf => {
            let notes = scene::write(source, area, &output, progress)?;
            return output.commit(notes);
        }
        ExportTarget::Lava => {
            ensure!(area.is_none(), "the lava kit is of the whole map, so it takes no area");
            lava_kit::write(contents, "", &output)?;
            markers::write(source, contents.grid().area(), EngineAxes::MAP, &output)?;
            return output.commit(Vec::new());
        }
    };
    let region = ExportRegion::scan(source, area, &progress.subrange(0.0..SCAN_PROGRESS_FRACTION))?;
    if target != ExportTarget::Geotiff {
        region.require_listed_materials()?;
    }
    let notes = write(&region, &output, &progress.subrange(SCAN_PROGRESS_FRACTION..1.0))?;
    progress.report(1.0)?;
    output.commit(notes)
}

#[cfg(test)]
mod tests;
