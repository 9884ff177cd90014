//! Props and models in a map's folder.

use std::fs;
use std::path::PathBuf;

use caldera::Map;
use serde_json::json;

use crate::common::{PROGRAM, Sandbox, differing, expect};

const HUT: &str = r#"[ImportModel(name: "../hut", file: "source/hut.gltf"), Prop(model: "../HUT", at: (100, 100), turn: 90, scale: 2)]"#;

/// Writes a glTF model of one triangle, with its buffer and its texture in files beside it.
fn write_hut(sandbox: &Sandbox) {
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }], "images": [{ "uri": "wall.png" }], "buffers": [{ "uri": "hut.bin", "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    });
    fs::create_dir(sandbox.path("source")).unwrap();
    sandbox.write("source/hut.gltf", model.to_string());
    sandbox.write(
        "source/hut.bin",
        [-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0].map(f32::to_le_bytes).as_flattened(),
    );
    image::RgbImage::new(2, 2).save(sandbox.path("source/wall.png")).unwrap();
}

fn stderr(sandbox: &Sandbox, arguments: &[&str], status: i32) -> String {
    String::from_utf8(expect(&mut sandbox.command(PROGRAM, arguments), status).stderr).unwrap()
}

#[test]
fn a_model_travels_with_the_map_and_a_game_lists_its_props() {
    let sandbox = Sandbox::with_map("hills");
    write_hut(&sandbox);
    sandbox.apply("map", HUT);
    fs::remove_dir_all(sandbox.path("source")).unwrap();
    fs::rename(sandbox.path("map"), sandbox.path("moved")).unwrap();
    assert!(
        !stderr(&sandbox, &["render", "moved", "-o", "a.png", "--size", "32x32"], 0).contains("placeholder")
    );

    let map = Map::open(sandbox.path("moved")).unwrap();
    let [hut] = &map.props([100.0; 2], [f64::INFINITY; 2]).unwrap()[..] else { panic!("one prop") };
    assert_eq!(
        (hut.model(), hut.position(), hut.scale()),
        ("../hut", [100.0, 100.0, map.height(100.0, 100.0).unwrap()], 2.0)
    );
    assert!((hut.rotation()[2] - 0.5_f64.sqrt()).abs() < 1e-6);
    assert!(map.props([0.0; 2], [99.0; 2]).unwrap().is_empty());
    assert!(hut.file().unwrap().starts_with(sandbox.path("moved/models")));
    assert!(fs::read(hut.file().unwrap()).unwrap().starts_with(b"glTF"));
    let listed = &sandbox.json(&["info", "moved", "--props"])["props"][0];
    assert_eq!(listed["at"], json!(hut.position()));
    assert_eq!(listed["id"], format!("{:016x}", hut.id()));
    assert!(sandbox.json(&["info", "moved"])["props"].is_null());
}

#[test]
fn a_missing_texture_is_named_and_changes_nothing() {
    let sandbox = Sandbox::with_map("flat");
    write_hut(&sandbox);
    fs::remove_file(sandbox.path("source/wall.png")).unwrap();
    sandbox.write("script.ron", HUT);
    let before = sandbox.files("map");
    assert!(
        stderr(&sandbox, &["apply", "map", "script.ron"], 1)
            .contains(r#"hut.gltf: the model's texture "wall.png" is missing"#)
    );
    assert!(sandbox.files("map") == before);
}

#[test]
fn props_of_a_missing_or_unlisted_model_are_saved_untouched() {
    let sandbox = Sandbox::with_map("flat");
    write_hut(&sandbox);
    sandbox.apply("map", HUT);
    let text = || fs::read_to_string(sandbox.path("map/props/0_0.ron")).unwrap();
    let line = text().lines().nth(2).unwrap().to_owned();
    fs::remove_dir_all(sandbox.path("map/models")).unwrap();
    for (list, cause) in
        [(fs::read(sandbox.path("map/models.ron")).unwrap(), "is missing"), (b"[]".into(), "does not list")]
    {
        sandbox.write("map/models.ron", &list);
        assert!(stderr(&sandbox, &["render", "map", "-o", "a.png", "--size", "32x32"], 0).contains(cause));
        sandbox.apply("map", r#"[Scatter(model: "tree", spacing: 9, radius: 40, path: [(100, 100)])]"#);
        assert!(text().contains(&line));
        assert!(fs::read(sandbox.path("map/models.ron")).unwrap() == list);
    }
}

#[test]
fn a_damaged_prop_file_is_named_and_kept_and_leaves_the_terrain_usable() {
    let sandbox = Sandbox::with_map("flat");
    sandbox.apply("map", r#"[Prop(model: "tree", at: (9, 9))]"#);
    sandbox.write("map/props/0_0.ron", "(props: [\n<<<<<<< ours\n");
    let before = sandbox.files("map");
    sandbox.write("script.ron", r#"[Prop(model: "tree", at: (20, 9))]"#);
    for arguments in [["apply", "map", "script.ron"], ["info", "map", "--props"]] {
        assert!(stderr(&sandbox, &arguments, 1).contains("0_0.ron: line 2"));
    }
    sandbox.apply("map", "[Stroke(brush: Raise, path: [(9, 9)], radius: 5)]");
    assert_eq!(differing(&before, &sandbox.files("map")), [PathBuf::from("tiles/0_0.tile")]);
}

#[test]
fn a_map_cannot_name_a_model_outside_its_folder() {
    let sandbox = Sandbox::with_map("flat");
    sandbox.write(
        "map/models.ron",
        r#"[(key: "1", name: "a", file: "../../a.glb", bounds: ((0, 0, 0), (1, 1, 1)))]"#,
    );
    assert!(stderr(&sandbox, &["info", "map"], 1).contains("in the map's models folder"));
}
