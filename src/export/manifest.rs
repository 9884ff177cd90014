//! The files that every engine export has besides heights and paint: props, lava, markers, settings and the import guide.

use glam::IVec2;
use serde_json::{Value, json};

use super::axes::EngineAxes;
use super::file_names::IMPORT_GUIDE_FILE;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use super::textures::ExportedMaterial;
use super::{lava_json, markers, props};
use crate::error::Result;
use crate::progress::Progress;

/// The fraction of the progress bar given to the terrain's images.
pub(super) const RASTER_PROGRESS_FRACTION: f32 = 0.9;

pub(super) fn padding_note(padding: IVec2, reason: &str) -> Option<String> {
    (padding != IVec2::ZERO).then(|| {
        format!(
            "{reason}, so it is padded with its edge: by {} samples on the east and {} on the south.",
            padding.x, padding.y
        )
    })
}

/// The target-specific parts of `settings.json` and the import guide.
pub(super) struct Manifest {
    pub target: &'static str,
    pub axes: EngineAxes,
    /// The target's own fields of `settings.json`.
    pub settings: Value,
    pub layers: Vec<ExportedMaterial>,
    /// How to import the heights and the paint.
    pub instructions: String,
    pub notes: Vec<String>,
}

impl Manifest {
    /// Adds the props, the lava, the markers, `settings.json` and `import.txt`. Returns the notes.
    pub fn write(
        self,
        region: &ExportRegion,
        output: &StagedOutput,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let Self { target, axes, mut settings, layers, instructions: mut text, mut notes } = self;
        notes.extend(props::write_props(
            region,
            axes,
            output,
            &progress.subrange(RASTER_PROGRESS_FRACTION..1.0),
        )?);
        lava_json::write(region, axes, output)?;
        markers::write(region.source, region.area(), axes, output)?;
        if region.stats.has_underside {
            notes.push("Its terrain has one surface, so the underside is left out.".into());
        }
        notes.push(
            "The sun, the haze and the colour that varies over tens of metres are left to the engine.".into(),
        );

        notes.extend(output.stale_files_note(&["settings.json", IMPORT_GUIDE_FILE]));

        let area = region.area();
        for (field, value) in [
            ("target", json!(target)),
            ("axes", json!(axes.description)),
            ("area", json!([area.min.x, area.min.y, area.max.x, area.max.y])),
            ("origin", json!(axes.origin)),
            ("step", json!(region.step())),
            ("layers", json!(layers)),
            ("notes", json!(notes)),
        ] {
            settings[field] = value;
        }
        output.put_json("settings.json", &settings)?;
        if region.stats.has_tint {
            text += "\nTINT\nA tint image has an sRGB colour for each sample, with its strength as alpha. In the terrain's material, give the\n\
                     albedo that colour at the albedo's own brightness, and mix that in by the strength.\n";
        }
        text += &format!("\nPROPS, LAVA AND MARKERS\nAxes: {}.\n", axes.description);
        text += if output.has("models/") {
            "props.json has each prop's model, position, rotation (a quaternion: x, y, z, w) and scale, for a script to place.\n\
             models/ has the models.\n"
        } else {
            "props.json has nothing to place.\n"
        };
        text += if output.has("lava_kit/") {
            "lava.json has the spawn points, the pours, and each shape's outline, reach, level and keys.\n\
             Lava lies inside a puddle and outside an arena. lava_kit/ has its shaders.\n"
        } else {
            "lava.json has any spawn points. There is no lava.\n"
        };
        text += "markers.json has the spawn points, pickups and zones, and arena.json the phases and play settings.\n";
        text += &format!("\nGOOD TO KNOW\n{}\n", notes.join("\n"));
        output.put(IMPORT_GUIDE_FILE, text.as_bytes())?;
        Ok(notes)
    }
}
