//! Heightmap import and engine export, by mouse.

use std::fs;
use std::sync::Arc;

use super::land::Dropped;
use super::*;
use crate::testing::{eventually, png16};
use crate::ui::dialogs::dropped_files;
use crate::world::NormalMapConvention;

impl TestApp {
    fn drop_file(&mut self, name: &str, bytes: &[u8]) {
        let path = self.path(name);
        fs::write(&path, bytes).unwrap();
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }

    pub(super) fn height(&self, x: f64, y: f64) -> f64 {
        self.editor().context.map.committed().ground().height((x, y).into()).unwrap()
    }
}

#[test]
fn a_dropped_heightmap_is_shown_first_then_painted_and_exported() {
    let mut app = TestApp::new();
    app.drop_file("Alps.PNG", &png16(401, 201, |x, _| 163 * x as u16));
    app.wait_to_show("401 × 201 samples make 400 × 200 m, in 2 × 1 tiles");
    assert!(app.shows("white 64 m"));
    assert!(!app.editor().context.map.has_unsaved_work());
    app.drop_file("ash_mask.png", &png16(8, 8, |_, _| u16::MAX));
    app.wait_to_show("ash_mask.png");
    eventually(|| {
        app.settle();
        app.shows("Weight map 1").then_some(())
    });
    app.click("Import");
    app.settle();
    let ground = app.editor().context.map.committed().ground();
    assert_eq!(
        ground.splat_weights((9.0, 9.0).into()).unwrap(),
        [(crate::world::MaterialKey::built_in("ash"), 255)]
    );
    assert!((app.height(400.0, 9.0) - 63.67).abs() < 0.01);
    assert!(app.editor().context.map.has_unsaved_work());

    for (target, file) in [
        ("Unity", "heights.raw"),
        ("Unreal", "heights.png"),
        ("Godot", "heights.exr"),
        ("GeoTIFF", "heights.tif"),
        ("glTF", "scene.glb"),
    ] {
        app.choose(&["File", "Export…"]);
        app.click(target);
        app.click("Choose a Folder…");
        app.enter_path(target);
        app.wait_to_show("Exported");
        assert!(app.path(target).join(file).is_file());
        app.click("Done");
    }
}

#[test]
fn importing_into_the_open_map_is_one_undo_step() {
    let mut app = TestApp::new();
    fs::write(app.path("hill.r16"), [0_u16, 0, 0, 0, 30_001, 0, 0, 0, 0].map(u16::to_le_bytes).concat())
        .unwrap();
    app.choose(&["File", "Import Heightmap…"]);
    app.enter_path("hill.r16");
    app.wait_to_show("3×3 samples of 16 bits");
    app.click("This Map");
    app.click("Import");
    app.settle();
    assert_eq!(app.editor().context.map.history().0, ["Import Heightmap"]);
}

#[test]
fn a_truncated_file_is_explained_and_cannot_be_imported() {
    let mut app = TestApp::new();
    app.drop_file("cut.raw", &[0; 1000]);
    app.wait_to_show("cut.raw: its 1000 bytes are not a square of 16-bit samples");
    assert!(!app.shows("--raw-size"));
    assert!(app.shows("Samples per row"));
    app.click("Import");
    assert!(app.shows("Import Heightmap"));
    assert!(!app.editor().context.map.has_unsaved_work());
}

fn input(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name)
}

#[test]
fn the_size_of_a_raw_file_is_taken_from_those_that_fit() {
    let mut app = TestApp::new();
    app.drop_file("bytes.raw", &[9; 64 * 64]);
    app.wait_to_show("would fit");
    app.choose(&["Size menu", "64 × 64 at 8 bits"]);
    app.wait_to_show("64 × 64 samples make");
}

#[test]
fn the_command_that_converts_a_file_names_it_in_full() {
    let mut app = TestApp::new();
    app.drop_file("land.img", b"EHFA_HEADER_TAG");
    app.wait_to_show("Copy Command");
    assert!(app.shows(&format!("-of GTiff {} ", app.path("land.img").display())));
}

#[test]
fn a_border_of_zeros_is_reported_and_filled_as_no_data() {
    let mut app = TestApp::new();
    app.drop_file("a.asc", b"ncols 3 nrows 2 cellsize 2 0 1500 1510 0 1520 1530");
    app.wait_to_show("Its value 0 lies far from all other land");
    assert!(app.shows("Heights from 0.0 to 1530.0 m"));
    app.click("Treat 0 as no data");
    app.wait_to_show("Heights from 1500.0 to 1530.0 m");
}

#[test]
fn a_band_a_unit_and_a_range_are_chosen_by_mouse() {
    let mut app = TestApp::new();
    app.drop_file("layers.exr", &fs::read(input("heightmaps/layers.exr")).unwrap());
    app.wait_to_show("Heights from 100.0 to 140.0 m");
    app.click("Vertical unit menu");
    app.tap(Key::Escape, Key::Escape, Modifiers::NONE);
    assert!(app.shows("Import Heightmap"));
    assert!(!app.shows("Decimetres"));
    app.choose(&["Vertical unit menu", "Decimetres"]);
    app.wait_to_show("Heights from 10.0 to 14.0 m");
    app.click("Highest");
    app.enter("50");
    app.wait_to_show("Heights from 10.0 to 50.0 m");
    app.choose(&["Band menu", "debris"]);
    app.wait_to_show("Heights from 0.0 to 3.0 m");
}

#[test]
fn each_tools_texture_set_becomes_one_material() {
    let mut app = TestApp::new();
    app.harness.input_mut().dropped_files.push(Arc::new(Dropped(input("sets"))));
    app.wait_for(|app| app.editor().context.map.contents().materials.list().len() > 8);
    let added = app.editor().context.map.contents().materials.list()[8..].iter().map(|material| {
        let images = material.images.as_ref().unwrap();
        assert!(images.normal.is_some(), "{}", material.name);
        (material.name.as_str(), images.height.is_some(), images.normals == NormalMapConvention::DirectX)
    });
    let wanted = [
        ("scree", true, false),
        ("ground peat001", true, false),
        ("abcdefg", true, false),
        ("slate", true, true),
        ("moss", true, false),
        ("cliff", true, true),
        ("clay", false, false),
    ];
    assert_eq!(Vec::from_iter(added), wanted);
}

#[test]
fn dropped_files_are_classified_by_name() {
    let sorted = |names: &[&str]| dropped_files::classify(names.iter().map(PathBuf::from).collect(), false);
    let heightmap = |file: &str, masks: &[&str]| dropped_files::DroppedFiles::Heightmap {
        file: file.into(),
        weight_maps: masks.iter().map(PathBuf::from).collect(),
    };
    assert_eq!(sorted(&["a_x1_y0.png", "a_x0_y0.png"]), heightmap("a_x0_y0.png", &[]));
    assert_eq!(sorted(&["flow.png", "land.R32", "notes.txt"]), heightmap("land.R32", &["flow.png"]));
    assert_eq!(sorted(&["Snow.png", "Height.png"]), heightmap("Height.png", &["Snow.png"]));
    assert_eq!(sorted(&["W020N90.HDR", "W020N90.DEM"]), heightmap("W020N90.DEM", &[]));
    assert_eq!(sorted(&["a.hdr", "a.bil", "a.prj"]), heightmap("a.bil", &[]));
    assert_eq!(sorted(&["fire.GPL"]), dropped_files::DroppedFiles::Ramp("fire.GPL".into()));
    assert_eq!(
        dropped_files::classify(vec!["strip.png".into()], true),
        dropped_files::DroppedFiles::Ramp("strip.png".into())
    );
    for names in [&["moss_color.png", "moss_height.png"][..], &["moss.jpg"], &["mud.png", "clay.png"]] {
        assert!(matches!(sorted(names), dropped_files::DroppedFiles::Materials(_)), "{names:?}");
    }
}
