//! Exports that must be complete, and must not destroy files that are already in the folder.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::losses::Project;

#[test]
fn lava_json_has_every_field_that_decides_where_lava_is() {
    let arena = "Lava(kind: Arena, centre: (145, 210), radius: 6, reach: 14, level: 2, scale: [(0, 1, Smooth), (9, 0.5)],
        shift: [(0, (0, 0), Hold), (5, (1, 2))], rise: [(3, 1, In)], pulls: {2: [(1, 2, Out)]})";
    let project = Project::new("--tiles 1x1", arena);
    project.run("caldera export map --for unreal -o out");
    let lava: Value = serde_json::from_str(&project.text("out/lava.json")).unwrap();
    let shape = &lava["shapes"][0];
    assert_eq!(json!([shape["reach"], shape["level"]]), json!([1400.0, 200.0]));
    assert_eq!(shape["scale"][0], json!({ "seconds": 0.0, "value": 1.0, "ease": "Smooth" }));
    assert_eq!(shape["shift"][1]["value"], json!([100.0, -200.0, 0.0]));
    assert_eq!(shape["rise"], json!([{ "seconds": 3.0, "value": 100.0, "ease": "In" }]));
    assert_eq!(
        shape["pulls"],
        json!([{ "point": 2, "keys": [{ "seconds": 1.0, "value": 2.0, "ease": "Out" }] }])
    );
    assert_eq!(shape["control_points"].as_array().unwrap().len(), 12);
}

#[test]
fn every_older_file_is_named_and_kept() {
    let project = Project::new(
        "--tiles 1x1",
        r#"Prop(model: "inn", at: (50, 50)), Lava(kind: Puddle, centre: (9, 9), radius: 5)"#,
    );
    project.run("caldera export map --for unity -o out");
    let first = project.sandbox.files("out");
    fs::remove_dir_all(project.sandbox.path("map")).unwrap();
    project.run("caldera new map --tiles 1x1");
    project.edit(r#"Prop(model: "pine", at: (50, 50))"#);
    let exported = project.sandbox.json(&["export", "map", "--for", "godot", "-o", "out"]);
    let notes = exported["notes"].to_string();
    for name in first.keys().map(|name| name.to_str().unwrap()) {
        let is_replaced = exported["files"].as_array().unwrap().contains(&name.into());
        let is_named = notes.contains(&format!(" {name}"))
            || name.starts_with("lava_kit/") && notes.contains("lava_kit/");
        assert_ne!(is_replaced, is_named, "{name}: {notes}");
        assert!(project.sandbox.path("out").join(name).exists(), "{name}: {notes}");
    }
}

#[test]
fn the_next_export_clears_what_a_killed_one_left() {
    let project = Project::new("--tiles 2x2", "");
    fs::create_dir(project.sandbox.path("out")).unwrap();
    let hidden = || {
        let entries = fs::read_dir(project.sandbox.path("out")).unwrap().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with('.')).count()
    };
    let mut child =
        project.command("caldera export map --for unity -o out").stdout(Stdio::null()).spawn().unwrap();
    while hidden() == 0 && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(hidden(), 1);
    project.run("caldera export map --for geotiff -o out");
    assert_eq!(hidden(), 0);
}
