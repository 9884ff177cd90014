//! The maps in the repository.

use std::fs;
use std::path::PathBuf;

use caldera::Map;
use serde_json::{Value, json};

use crate::common;
use crate::common::{Sandbox, differing, files, in_project};

/// Creates a sandbox whose `map` is a copy of one of the repository's maps.
fn copy_of(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files(&in_project(folder)) {
        let path = sandbox.path("map").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    sandbox
}

#[test]
fn each_sample_is_what_its_script_makes() {
    let sandbox = Sandbox::new();
    for name in ["arena", "landscape", "valley"] {
        sandbox.ok(&["new", name]);
        sandbox.apply(name, fs::read(in_project(&format!("maps/{name}.ron"))).unwrap());
        assert_eq!(
            differing(&sandbox.files(name), &files(&in_project(&format!("maps/{name}")))),
            Vec::<PathBuf>::new()
        );
    }
    sandbox.ok(&["new", "template", "--template", "arena"]);
    assert!(sandbox.files("template") == sandbox.files("arena"));
}

/// `tests/formats/1` is as the first release saved it, and must never be regenerated.
#[test]
fn a_map_of_format_1_opens_intact() {
    assert_is_the_format_1_map(&Map::open(in_project("tests/formats/1")).unwrap());
}

fn assert_is_the_format_1_map(map: &Map) {
    assert_eq!(
        [(40.0, 40.0), (256.0, 100.0), (150.0, 150.0)].map(|(x, y)| map.height(x, y).unwrap()),
        [10.0, -3.25, 0.0]
    );
    assert_eq!(map.materials(40.0, 40.0).unwrap(), [("rock", 223), ("snow", 32)]);
    let is_lava = |x, y, seconds| map.is_lava(x, y, seconds).unwrap();
    assert_eq!(
        [is_lava(128.0, 190.0, 0.0), is_lava(128.0, 190.0, 60.0), is_lava(128.0, 250.0, 0.0)],
        [false, true, false]
    );
    assert_eq!(
        [is_lava(255.0, 100.0, 0.0), is_lava(128.0, 128.0, 0.0), is_lava(128.0, 134.0, 0.0)],
        [true, false, true]
    );
}

#[test]
fn a_map_of_format_1_is_upgraded_only_when_its_text_changes_and_loses_nothing() {
    let sandbox = Sandbox::new();
    let original = files(&in_project("tests/formats/1"));
    fs::create_dir_all(sandbox.path("map/tiles")).unwrap();
    for (name, bytes) in &original {
        fs::write(sandbox.path("map").join(name), bytes).unwrap();
    }
    let before = sandbox.json(&["info", "map"]);
    sandbox.apply("map", "[Stroke(brush: Raise, path: [(200, 30)], radius: 3)]");
    assert_eq!(differing(&original, &sandbox.files("map")), [PathBuf::from("tiles/0_0.tile")]);
    sandbox.apply("map", "[Spawn(at: (100, 128))]");
    let after = sandbox.json(&["info", "map"]);
    assert_eq!(before["format"], 1);
    assert_eq!(after["format"], 6);
    assert_eq!(after["spawns"][0]["at"][0], 100.0);
    assert_eq!(before["lava"], after["lava"]);
    assert_is_the_format_1_map(&Map::open(sandbox.path("map")).unwrap());
}

/// `tests/formats/2` is as the second release saved it, and must never be regenerated.
#[test]
fn a_map_of_format_2_opens_intact() {
    let sandbox = Sandbox::new();
    let folder = in_project("tests/formats/2");
    let map = Map::open(&folder).unwrap();
    assert_eq!(
        (map.spawn_points(), map.height(40.0, 40.0).unwrap()),
        (vec![[100.0, 128.0], [156.0, 128.0]], 10.0)
    );
    let (_, pool) = map.shapes().nth(1).unwrap();
    assert_eq!((pool.centre(20.0), pool.level(20.0)), ([133.0, 125.0], Some(2.0)));
    assert_eq!(
        [4.0, 30.0, 50.0].map(|seconds| map.is_lava(162.0, 116.0, seconds).unwrap()),
        [false, true, false]
    );

    sandbox.ok(&["export", folder.to_str().unwrap(), "--for", "lava", "-o", "kit"]);
    let [look, shapes] = ["look", "shapes"].map(|name| {
        serde_json::from_slice::<Value>(&fs::read(sandbox.path(&format!("kit/{name}.json"))).unwrap())
            .unwrap()
    });
    // The file has #ff8020 at intensity 3, which that format drew as this yellow.
    assert_eq!(
        json!([look["speed"], look["ramp"].as_array().unwrap().last()]),
        json!([2.0, { "heat": 1.0, "colour": "#ffcc35", "intensity": 5.0, "blend": "Smooth", "space": "Oklab" }])
    );
    let [arena, pool] = [0, 1].map(|index| &shapes["shapes"][index]);
    assert_eq!(pool["name"], "Жерло \"1\"");
    assert!(pool["group"].is_string());
    assert_eq!(pool["group"], arena["group"]);
    assert_eq!(arena["scale"][0], json!({ "seconds": 0.0, "value": 1.0, "ease": "In" }));
}

/// `tests/formats/3` is as the third release saved it, and must never be regenerated.
#[test]
fn a_map_of_format_3_opens_intact_and_its_river_can_still_be_removed() {
    let sandbox = copy_of("tests/formats/3");
    let map = Map::open(sandbox.path("map")).unwrap();
    assert_eq!(
        [(200.0, 200.0), (30.0, 200.0), (100.0, 100.0)].map(|(x, y)| map.is_solid(x, y).unwrap()),
        [true, false, true]
    );
    assert_eq!(
        [(200.0, 200.0), (100.0, 100.0)].map(|(x, y)| map.underside(x, y).unwrap()),
        [Some(-20.0), None]
    );
    assert_eq!(map.materials(100.0, 100.0).unwrap(), [("мох", 255)]);
    assert!(map.height(60.0, 30.0).unwrap() < -1.9);
    assert!(map.is_lava(60.0, 30.0, 0.0).unwrap());

    sandbox.apply("map", r#"[Remove("flow"), RemoveBookmark("gate"), Stroke(brush: AutoPaint, path: [(150, 100)], radius: 9, strength: 1)]"#);
    let map = Map::open(sandbox.path("map")).unwrap();
    assert_eq!(map.height(60.0, 30.0).unwrap(), 0.0);
    assert!(!map.is_lava(60.0, 30.0, 0.0).unwrap());
    assert_eq!(
        [60.0, 150.0].map(|x| map.materials(x, x.min(130.0) - 30.0).unwrap()),
        [[("grass", 255)], [("sand", 255)]]
    );
    assert_eq!(sandbox.files("map/images").len(), 1);
    assert!(fs::read_to_string(sandbox.path("map/outlook.ron")).unwrap().contains("azimuth: 45"));
}

#[test]
fn a_first_prop_upgrades_a_map_of_format_3() {
    let sandbox = copy_of("tests/formats/3");
    let before = sandbox.json(&["info", "map"]);
    sandbox.apply("map", r#"[Prop(model: "tree", at: (100, 100))]"#);
    let after = sandbox.json(&["info", "map", "--props"]);
    assert_eq!(before["format"], 3);
    assert_eq!(after["format"], 6);
    assert_eq!(after["props"][0]["model"], "tree");
    assert!(["lava", "materials", "splines"].iter().all(|field| before[field] == after[field]));
}

/// `tests/formats/4` is as the fourth release saved it, and must never be regenerated.
#[test]
fn a_map_of_format_4_opens_intact() {
    let sandbox = copy_of("tests/formats/4");
    let map = Map::open(sandbox.path("map")).unwrap();
    let props = map.props([0.0; 2], [512.0; 2]).unwrap();
    let found: Vec<_> = props
        .iter()
        .map(|prop| (prop.model(), prop.position(), prop.scale(), prop.file().is_some()))
        .collect();
    assert_eq!(
        found,
        [
            ("bridge", [100.0, 20.0, 0.0], 1.0, false),
            ("знак", [40.0, 40.0, 10.5], 2.0, true),
            ("boulder", [300.0, 9.0, 0.0], 1.0, false)
        ]
    );
    assert_eq!(map.slope_limit(), 38.0);
    assert!((props[1].rotation()[2] - 0.5).abs() < 1e-6);
    let rendered = common::expect(
        &mut sandbox.command(common::PROGRAM, &["render", "map", "-o", "a.png", "--size", "32x32"]),
        0,
    );
    assert!(!String::from_utf8_lossy(&rendered.stderr).contains("placeholder"));
}

#[test]
fn the_sample_arena_is_fair_and_closes_in_over_two_minutes_at_any_size() {
    let sandbox = Sandbox::new();
    for tiles in ["4x4", "2x3"] {
        let info = sandbox.json(&["new", tiles, "--template", "arena", "--tiles", tiles]);
        let spawns = info["spawns"].as_array().unwrap();
        for (field, min) in [("distance_to_lava", 15.0), ("burns_at", 50.0)] {
            let values: Vec<f64> = spawns.iter().map(|spawn| spawn[field].as_f64().unwrap()).collect();
            assert_eq!(values.len(), 4, "{field}: {values:?}");
            assert!(
                values.iter().all(|value| *value > min && (value - values[0]).abs() < 1.0),
                "{field}: {values:?}"
            );
        }
    }
}

/// `tests/formats/5` is as the fifth release merged it, and must never be regenerated.
#[test]
fn a_map_of_format_5_opens_intact_with_both_sides_of_its_conflicts() {
    for (side, metres, scale, slope) in [("Ours", 5.0, 2.0, 20.0), ("Theirs", 8.0, 3.0, 30.0)] {
        let sandbox = copy_of("tests/formats/5");
        assert_eq!(
            Map::open(sandbox.path("map")).unwrap().materials(200.0, 200.0).unwrap(),
            [("gravel", 255)]
        );
        sandbox.apply("map", format!(r#"[Resolve(take: {side}), Remove("lane")]"#));
        let map = Map::open(sandbox.path("map")).unwrap();
        assert_eq!(map.materials(200.0, 200.0).unwrap(), [("rock", 218), ("snow", 37)]);
        let tree = &map.props([0.0; 2], [256.0; 2]).unwrap()[0];
        assert_eq!(
            (map.height(100.0, 100.0).unwrap(), tree.scale(), map.slope_limit()),
            (metres, scale, slope)
        );
        let checked = common::expect(&mut sandbox.command(common::PROGRAM, &["check", "map"]), 1);
        assert!(String::from_utf8_lossy(&checked.stdout).contains("budget of 0 to 4 m\n1 error,"));
    }
}
