//! Exports are read back with third-party libraries rather than with Caldera's importers.

mod engines;
mod importing;
mod scene;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::*;
use crate::script::Template;
use crate::store::{Document, MapSource};
use crate::testing::{flat, grid, map};

struct Out {
    folder: tempfile::TempDir,
    exported: Exported,
}

fn export_to(
    folder: &Path,
    document: &Document,
    target: ExportTarget,
    area: Option<[f64; 4]>,
    progress: &Progress,
) -> Result<Exported> {
    let area = area.map(|[x0, y0, x1, y1]| Area { min: (x0, y0).into(), max: (x1, y1).into() });
    export(MapSource::of(document), target, area, folder, progress)
}

impl Out {
    fn of(document: &Document, target: ExportTarget, area: Option<[f64; 4]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let exported = export_to(folder.path(), document, target, area, &Progress::default()).unwrap();
        Self { folder, exported }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Opens an image that `settings.json` names.
    fn image(&self, name: &Value) -> image::DynamicImage {
        image::open(self.path(name.as_str().unwrap())).unwrap()
    }

    fn says(&self, text: &str) -> bool {
        fs::read_to_string(self.path(IMPORT_GUIDE_FILE)).unwrap().contains(text)
    }
}

#[test]
fn an_export_that_fails_or_is_cancelled_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let document = flat(1, "");
    let out = folder.path().join("deep/out");
    let watcher = std::sync::Arc::new(std::sync::OnceLock::<Progress>::new());
    let watched = watcher.clone();
    let progress = Progress::with_listener(move |fraction| {
        if fraction > 0.9
            && let Some(progress) = watched.get()
        {
            progress.cancel();
        }
    });
    let cancelled = export_to(&out, &document, ExportTarget::Unity, None, watcher.get_or_init(|| progress));
    assert!(cancelled.unwrap_err().to_string().contains("cancelled"));
    let off =
        export_to(&out, &document, ExportTarget::Godot, Some([300.0, 0.0, 400.0, 9.0]), &Progress::default());
    assert!(off.unwrap_err().to_string().contains("off the map"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let (_kept, saved) = crate::testing::saved(document);
    let inside = export_to(saved.root().unwrap(), &saved, ExportTarget::Unity, None, &Progress::default());
    assert!(inside.unwrap_err().to_string().contains("a map's own folder"));
}

#[test]
fn stale_files_from_an_earlier_export_are_listed_and_kept() {
    let out =
        Out::of(&flat(1, "Stroke(brush: CutHole, path: [(50, 50)], radius: 9)"), ExportTarget::Unreal, None);
    assert!(!out.says("older files"));
    export_to(out.folder.path(), &flat(1, ""), ExportTarget::Unreal, None, &Progress::default()).unwrap();
    assert!(out.says("no part of this export: holes.png."));
    assert!(out.path("holes.png").exists());
}

#[test]
fn every_engine_gets_the_tint_of_the_visible_layers() {
    let script = r##"Stroke(brush: Tint("#d06020"), path: [(60, 128)], radius: 9, hardness: 1, strength: 1, seconds: 9),
        Prop(model: "tree", at: (60, 128)), AddLayer(name: "a"),
        OnLayer(layer: "a", edit: Stroke(brush: Tint("#0000ff"), everywhere: true, radius: 9)),
        OnLayer(layer: "a", edit: Prop(model: "house", at: (99, 99))), SetLayer(layer: "a", visible: false)"##;
    for target in [ExportTarget::Unity, ExportTarget::Unreal, ExportTarget::Godot] {
        let out = Out::of(&flat(1, script), target, None);
        let tint = out.image(&out.json("settings.json")["terrains"][0]["tint"]).into_rgba8();
        assert_eq!([tint[(60, 128)].0, tint[(160, 128)].0], [[0xd0, 0x60, 0x20, 255], [0; 4]]);
        let props = out.json("props.json")["props"].clone();
        assert_eq!(
            (props.as_array().unwrap().len(), &props[0]["foliage_tint"]["colour"]),
            (1, &"#d06020".into())
        );
    }
}
