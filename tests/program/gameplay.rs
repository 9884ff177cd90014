//! Markers, phases and hazards, through the command line, the game library, a bake and every export.

use std::fs;

use caldera::{Map, Message, Navigation, Property};
use serde_json::{Value, json};

use crate::common::{Sandbox, in_project};

/// Text that would break a file in which it was not escaped.
const ODD: &str = "a\"b\\ </script> \n${x} ¶";

fn arena() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "1x1"]);
    let script = format!(
        r#"[Spawn(at: (9, 9)), MarkerKind(name: "chest", properties: {{"gold": 5}}),
        Marker(kind: "chest", name: {ODD:?}, at: (140, 100), turn: 90, team: "red", properties: {{{ODD:?}: {ODD:?}}}),
        Marker(kind: "never defined", name: "ring", at: (110, 110), radius: 6),
        Prop(model: "wall", name: {ODD:?}, size: (9, 1, 3), at: (60, 60), properties: {{"hp": 9}}),
        Lava(name: "Vent", kind: Puddle, centre: (200, 200), radius: 9, repeat: 20, appears: 15, ends: 20, warning: 3),
        Phase(name: {ODD:?}, start: 30), Play(run_speed: 11)]"#
    );
    sandbox.apply("map", script);
    sandbox
}

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&fs::read(sandbox.path(name)).unwrap()).unwrap()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["name"] == name)
        .unwrap_or_else(|| panic!("{name:?} is not in {list}"))
}

#[test]
fn a_game_reads_markers_zones_phases_props_and_warnings() {
    let sandbox = arena();
    let map = Map::open(sandbox.path("map")).unwrap();
    let chest = map.markers().find(|marker| marker.kind() == "chest").unwrap();
    assert_eq!((chest.name(), chest.team(), chest.facing()), (ODD, Some("red"), [1.0, 0.0]));
    assert_eq!(
        [chest.property("gold"), chest.property(ODD)],
        [Some(&Property::Number(5.0)), Some(&Property::Text(ODD.into()))]
    );
    assert_eq!((map.spawn_points(), map.markers().count()), (vec![[9.0, 9.0]], 3));
    assert_eq!([116.0, 116.1].map(|x| map.zones(x, 110.0).unwrap().count()), [1, 0]);
    assert_eq!(
        [29.9, 30.0].map(|seconds| map.phase_at(seconds).map(|phase| phase.name())),
        [None, Some(ODD)]
    );
    assert_eq!((map.play_settings().run_speed, map.timeline_length()), (11.0, 120.0));

    let mut client = Map::open(sandbox.path("map")).unwrap();
    client.clear_shapes();
    for message in map.snapshot() {
        client.apply(&Message::decode(&message.encode()).unwrap()).unwrap();
    }
    let warnings = [111.0, 113.0, 116.0]
        .map(|seconds| client.lava_warning(200.0, 200.0, seconds).unwrap().map(f64::round));
    assert_eq!(warnings, [None, Some(2.0), None]);
}

#[test]
fn a_baked_route_avoids_a_vent_only_while_it_erupts() {
    let sandbox = arena();
    sandbox.ok(&["bake", "map", "-o", "baked"]);
    let navigation = Navigation::open(sandbox.path("baked")).unwrap();
    let length = |seconds| {
        navigation.at_time(seconds).unwrap().route([180.0, 200.0], [220.0, 200.0]).unwrap().unwrap().length()
    };
    assert!(length(25.0) < 40.1 && length(37.0) > 43.0 && length(45.0) < 40.1);
    assert!(!navigation.is_walkable(64.0, 60.0).unwrap() && navigation.is_walkable(66.0, 60.0).unwrap());
}

#[test]
fn every_export_has_the_markers_and_text_stays_text() {
    let sandbox = arena();
    for target in ["unity", "unreal", "godot", "geotiff", "lava"] {
        sandbox.ok(&["export", "map", "--for", target, "-o", target]);
        let markers = &read_json(&sandbox, &format!("{target}/markers.json"))["markers"];
        assert_eq!(named(markers, ODD)["properties"], json!({ "gold": 5, ODD: ODD }), "{target}");
        assert_eq!(
            named(markers, "ring")["radius"],
            json!(if target == "unreal" { 600.0 } else { 6.0 }),
            "{target}"
        );
        assert_eq!(named(markers, "spawn")["kind"], "spawn");
        assert_eq!(
            read_json(&sandbox, &format!("{target}/arena.json"))["phases"],
            json!([{ "name": ODD, "start": 30.0 }])
        );
    }
    assert_eq!(
        named(&read_json(&sandbox, "unity/props.json")["props"], ODD)["properties"],
        json!({ "hp": 9 })
    );
    assert_eq!(named(&read_json(&sandbox, "unity/lava.json")["shapes"], "Vent")["repeat"], json!(20.0));

    sandbox.ok(&["export", "map", "--for", "gltf", "-o", "gltf"]);
    let glb = sandbox
        .files("gltf")
        .into_iter()
        .find(|file| file.0.extension().is_some_and(|end| end == "glb"))
        .unwrap()
        .1;
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let scene: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let extras = Vec::from_iter(
        scene["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|node| node["name"] == ODD)
            .map(|node| &node["extras"]["properties"]),
    );
    assert!(
        extras.contains(&&json!({ "hp": 9 })) && extras.contains(&&json!({ "gold": 5, ODD: ODD })),
        "{extras:?}"
    );
}

#[test]
fn the_duel_template_and_the_crucible_are_sound_fair_and_60_metres_across() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "duel", "--template", "duel", "--tiles", "2x1"]);
    for (folder, [x, y], players) in
        [(sandbox.path("duel"), [256.0, 128.0], 2), (in_project("maps/crucible"), [128.0, 128.0], 6)]
    {
        let map = Map::open(&folder).unwrap();
        let folder = folder.to_str().unwrap();
        assert_eq!([29.9, 30.1].map(|metres| map.is_lava(x + metres, y, 0.0).unwrap()), [false, true]);
        assert_eq!(
            (map.spawn_points().len(), &sandbox.json(&["fairness", folder])["fair"]),
            (players, &json!(true))
        );
        assert!(sandbox.ok(&["check", folder]).contains("0 errors, 0 warnings"));
    }
}
