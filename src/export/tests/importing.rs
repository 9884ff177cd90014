//! Tests of importing heightmap files into a map.

use std::fs;

use glam::DVec2;
use tempfile::TempDir;

use super::*;
use crate::edit::ImportLand;
use crate::script::{self, from_heightmap, heightmap_file};
use crate::testing::{height, png16, same_map};
use crate::world::MaterialKey;

fn folder_with(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn new_map(mut import: ImportLand, folder: &Path) -> Document {
    heightmap_file::load_import_sources(&mut import, folder, &Progress::default()).unwrap();
    from_heightmap::make(&import, from_heightmap::step_for(&import).unwrap(), &Progress::default()).unwrap()
}

fn scripted(mut document: Document, script: &str, folder: &Path) -> Result<Document> {
    fs::write(folder.join("script.ron"), script).unwrap();
    script::run(&script::read(&folder.join("script.ron"))?, &mut document, &Progress::default())?;
    Ok(document)
}

fn splat_weights(document: &Document, x: f64, y: f64) -> Vec<(MaterialKey, u8)> {
    document.ground().splat_weights(DVec2::new(x, y)).unwrap()
}

#[test]
fn a_new_map_is_just_large_enough_and_continues_the_edge() {
    let folder = folder_with(&[("a.png", png16(301, 101, |x, y| (10 * x + y) as u16))]);
    let import =
        ImportLand { file: "a.png".into(), heights: Some((-3000.0, 3553.5)), ..ImportLand::default() };
    let document = new_map(import.clone(), folder.path());
    assert_eq!(document.contents.grid().size.to_array(), [2, 1]);
    let positions = [(0, 0), (0, 100), (300, 0), (512, 0), (512, 256), (7, 200)];
    let heights = [-2990.0, -3000.0, -2690.0, -2690.0, -2700.0, -2993.0];
    assert_eq!(positions.map(|(x, y)| height(&document, x, y)), heights);
    assert!(document.ground().column(DVec2::new(0.0, 100.0)).unwrap().is_land);
    let flipped = new_map(ImportLand { flip_y: true, level: Some(5.0), ..import }, folder.path());
    assert_eq!([0, 100].map(|y| height(&flipped, 0, y)), [5.0, 15.0]);
}

#[test]
fn an_import_into_a_map_is_feathered_inside_its_edge_and_leaves_the_rest() {
    let folder = folder_with(&[("mesa.png", png16(101, 101, |_, _| u16::MAX))]);
    let script = r#"[ImportLand(file: "mesa.png", at: (200, -20), heights: (0, 30), feather: 20)]"#;
    let document = scripted(flat(2, ""), script, folder.path()).unwrap();
    let across = [199, 200, 210, 220, 280, 290, 300, 301].map(|x| height(&document, x, 30));
    assert_eq!(across, [0.0, 0.0, 15.0, 30.0, 30.0, 15.0, 0.0, 0.0]);
    assert_eq!([0, 70, 81].map(|y| height(&document, 250, y)), [30.0, 15.0, 0.0]);
    let off = scripted(flat(1, ""), &script.replace("200", "900"), folder.path());
    assert!(off.err().unwrap().to_string().contains("lies off the map"));
}

#[test]
fn a_mask_lies_over_auto_paint_which_follows_the_height_of_the_land() {
    let ridge = png16(257, 257, |x, _| if x < 128 { 0 } else { (x - 128) as u16 * 500 });
    let mask = png16(33, 33, |_, y| if y < 16 { u16::MAX / 5 } else { 0 });
    let folder = folder_with(&[("a.png", ridge), ("sand.png", mask)]);
    let paint = vec![("sand.png".into(), vec!["Sand".into()])];
    let import = ImportLand {
        file: "a.png".into(),
        heights: Some((2000.0, 2300.0)),
        auto_paint: true,
        paint,
        ..ImportLand::default()
    };
    let document = new_map(import, folder.path());
    assert_eq!(splat_weights(&document, 40.0, 40.0), [(MaterialKey::GRASS, 255)]);
    assert_eq!(splat_weights(&document, 200.0, 40.0), [(MaterialKey::ROCK, 255)]);
    assert!(splat_weights(&document, 40.0, 200.0).contains(&(MaterialKey::built_in("sand"), 52)));
}

#[test]
fn naming_any_tile_of_a_tiled_heightmap_imports_all_of_it() {
    let tile = |x: u32| png16(129, 129, move |across, down| (128 * x + across + down) as u16);
    let other = png16(4, 4, |_, _| 0);
    let folder = folder_with(&[("a_x0_y0.png", tile(0)), ("A_X1_Y0.PNG", tile(1)), ("b_x2_y0.png", other)]);
    let heights = Some((0.0, 65_535.0));
    let import = ImportLand { file: "A_X1_Y0.PNG".into(), heights, ..ImportLand::default() };
    assert_eq!([0, 256].map(|x| height(&new_map(import.clone(), folder.path()), x, 128)), [0.0, 256.0]);
    assert_eq!(height(&new_map(ImportLand { alone: true, ..import }, folder.path()), 0, 128), 128.0);
}

#[test]
fn a_geotiff_and_splat_maps_round_trip_a_map() {
    let hills = map(Template::Hills, grid(1));
    let geotiff = Out::of(&hills, ExportTarget::Geotiff, None);
    let unity = Out::of(&hills, ExportTarget::Unity, None);
    let names = Vec::from_iter(hills.contents.materials.list().iter().map(|material| material.name.clone()));
    let file = |number| unity.path(&format!("splat{number}.png")).display().to_string();
    let paint = names.chunks(4).enumerate().map(|(number, four)| (file(number), four.into())).collect();
    let mut again = new_map(
        ImportLand { file: "heights.tif".into(), paint, ..ImportLand::default() },
        geotiff.folder.path(),
    );
    for position in hills.contents.grid().samples().samples().step_by(7).map(|sample| sample.as_dvec2()) {
        assert_eq!(height(&again, position.x, position.y), height(&hills, position.x, position.y));
        assert_eq!(
            splat_weights(&again, position.x, position.y),
            splat_weights(&hills, position.x, position.y),
            "at {position}"
        );
    }
    again.contents = hills.contents.clone();
    assert!(same_map(&again, &hills));
}
