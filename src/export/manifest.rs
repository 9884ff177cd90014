//! What every engine's export has, beside its heights and paint.

use glam::IVec2;
use serde_json::{Value, json};

use super::axes::EngineAxes;
use super::region::ExportRegion;
use super::staged_output::StagedOutput;
use super::textures::ExportedMaterial;
use super::{lava_json, props};
use crate::error::Result;
use crate::progress::Progress;
use crate::world::{Contents, Material};

/// The share of the time that the land's images take.
pub(super) const RASTER_PROGRESS_SHARE: f32 = 0.9;

/// Its number is its place in the map's list, which painting does not change.
pub(super) fn material_file(material: &Material, contents: &Contents) -> String {
    let number = contents.materials.list().iter().take_while(|listed| listed.key != material.key).count();
    file_name(number, &material.name)
}

/// A user's name as a file's, on any system. The number keeps it apart from those that differ only in what is dropped.
pub(super) fn file_name(number: usize, name: &str) -> String {
    let letter = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    format!("{number:02}_{}", String::from_iter(name.chars().take(40).map(letter)))
}

pub(super) fn padding_note(padding: IVec2, why: &str) -> Option<String> {
    (padding != IVec2::ZERO).then(|| {
        format!(
            "{why}, so it is padded with its edge: by {} samples on the east and {} on the south.",
            padding.x, padding.y
        )
    })
}

/// What one target has to say.
pub(super) struct Manifest {
    pub target: &'static str,
    pub axes: EngineAxes,
    /// Its own fields of `settings.json`.
    pub settings: Value,
    pub layers: Vec<ExportedMaterial>,
    /// How to import the heights and the paint.
    pub instructions: String,
    pub notes: Vec<String>,
}

impl Manifest {
    /// Adds the props, the lava, `settings.json` and `import.txt`. Returns the notes.
    pub fn write(
        self,
        plot: &ExportRegion,
        delivery: &StagedOutput,
        monitor: &Progress,
    ) -> Result<Vec<String>> {
        let Self { target, axes, mut settings, layers, instructions: mut text, mut notes } = self;
        notes.extend(props::write_props(plot, axes, delivery, &monitor.part(RASTER_PROGRESS_SHARE..1.0))?);
        lava_json::write(plot, axes, delivery)?;
        if plot.stats.has_underside {
            notes.push("Its terrain has one surface, so the underside is left out.".into());
        }
        notes.push(
            "The sun, the haze and the colour that varies over tens of metres are left to the engine.".into(),
        );

        notes.extend(delivery.stale_files_note(&["settings.json", super::IMPORT_GUIDE_FILE]));

        let area = plot.area();
        for (field, value) in [
            ("target", json!(target)),
            ("axes", json!(axes.description)),
            ("area", json!([area.min.x, area.min.y, area.max.x, area.max.y])),
            ("origin", json!(axes.origin)),
            ("step", json!(plot.step())),
            ("layers", json!(layers)),
            ("notes", json!(notes)),
        ] {
            settings[field] = value;
        }
        delivery.put_json("settings.json", &settings)?;
        text += &format!("\nPROPS AND LAVA\nAxes: {}.\n", axes.description);
        text += if delivery.has("models/") {
            "props.json has each prop's model, position, rotation (a quaternion: x, y, z, w) and scale, for a script to place.\n\
             models/ has the models.\n"
        } else {
            "props.json has nothing to place.\n"
        };
        text += if delivery.has("lava_kit/") {
            "lava.json has the spawn points, and each shape's outline, reach, level and keys.\n\
             Lava lies inside a puddle and outside an arena. lava_kit/ has its shaders.\n"
        } else {
            "lava.json has any spawn points. There is no lava.\n"
        };
        text += &format!("\nGOOD TO KNOW\n{}\n", notes.join("\n"));
        delivery.put(super::IMPORT_GUIDE_FILE, text.as_bytes()).map(|()| notes)
    }
}
