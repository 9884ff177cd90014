//! Edits that must leave earlier and later work intact.

use crate::losses::{Project, rectangle, stamp};

/// A hill with a level road cut through it.
const CUTTING: &str = r#"
    Stroke(brush: Stamp(30), path: [(128, 128)], radius: 40),
    Road(name: "r", path: [(20, 128), (236, 128)], width: 8),
    SetSpline(spline: "r", index: 0, height: 0), SetSpline(spline: "r", index: 1, height: 0),
"#;

#[test]
fn moving_a_road_leaves_later_work_on_its_far_end_and_on_other_roads() {
    let project = Project::new(
        "--tiles 3x1",
        r#"Road(name: "a", path: [(40, 20), (40, 200), (200, 220), (400, 220), (740, 220)], width: 6),
        Road(path: [(10, 128), (750, 128)], width: 8),
        Stroke(brush: Paint("snow"), path: [(700, 100), (700, 240)], radius: 10, strength: 1, seconds: 9),
        Stroke(brush: Lower, path: [(600, 100), (600, 240)], radius: 8, seconds: 9)"#,
    );
    let far = |project: &Project| [128, 220].map(|y| (project.height(600, y), project.material(700, y)));
    let before = far(&project);
    project.edit(r#"MovePoint(spline: "a", index: 0, to: (70, 20))"#);
    assert!(before[1].0 < -1.0);
    assert_eq!(before[1].1, "snow");
    assert_eq!(far(&project), before);
    assert_eq!([project.material(40, 22), project.material(70, 22)], ["grass", "gravel"]);
}

#[test]
fn removing_a_road_raises_no_ridge_from_land_that_was_levelled_since() {
    for levelling in [
        "Stroke(brush: Flatten(0), everywhere: true, radius: 9, strength: 1, seconds: 5)",
        "Stroke(brush: Ramp, path: [(128, 20), (128, 240)], radius: 100, hardness: 0.9)",
        r#"ImportLand(file: "level/heights.tif", at: (0, 0))"#,
    ] {
        let project = Project::new("--tiles 1x1", "");
        project.run("caldera export map --for geotiff -o level");
        project.edit(&format!(r#"{CUTTING} {levelling}, Remove("r")"#));
        assert!(project.height(128, 128).abs() < 0.5, "{levelling}: {}", project.height(128, 128));
    }
}

#[test]
fn removing_a_road_raises_no_ridge_on_an_island_that_was_made_since() {
    let project = Project::new(
        "--tiles 1x1",
        &format!("{CUTTING} Island({}, depth: 30, height: 0)", rectangle([60, 60, 200, 200])),
    );
    let before = project.height(128, 128);
    project.edit(r#"Remove("r")"#);
    assert!((project.height(128, 128) - before).abs() < 0.1);
}

#[test]
fn lava_reaches_a_lengthened_river_in_order() {
    let project = Project::new(
        "--tiles 2x1",
        r#"River(name: "v", path: [(20, 99), (120, 99), (240, 99)], width: 8, lava: true)"#,
    );
    let text = project.text("map/lava.ron");
    let timed = text
        .lines()
        .enumerate()
        .map(|(i, line)| line.replace("kind: Puddle,", &format!("kind: Puddle, appears: {i},")) + "\n");
    project.sandbox.write("map/lava.ron", String::from_iter(timed));
    project.edit(r#"AddPoint(spline: "v", index: 3, at: (480, 99))"#);
    let map = project.map();
    let arrival =
        |x: i32| (0..99).find(|&seconds| map.is_lava(x.into(), 99.0, seconds.into()).unwrap()).unwrap();
    assert!((20..480).step_by(5).map(arrival).is_sorted());
    assert!(arrival(470) > 15);
}

#[test]
fn removing_a_road_after_smoothing_leaves_the_smoothed_hill() {
    let smooth = "Stroke(brush: Smooth, path: [(128, 128)], radius: 70, strength: 1, seconds: 5)";
    let project = Project::new("--tiles 1x1", &format!(r#"{CUTTING} {smooth}, Remove("r")"#));
    let without_road = Project::new(
        "--tiles 1x1",
        &format!("Stroke(brush: Stamp(30), path: [(128, 128)], radius: 40), {smooth}"),
    );
    for y in (110..146).step_by(3) {
        let heights = [&project, &without_road].map(|project| project.height(128, y));
        assert!((heights[0] - heights[1]).abs() < 1.5, "at {y}: {heights:?}");
    }
}

#[test]
fn a_lava_river_keeps_its_keyframes_when_its_spline_changes() {
    let project = Project::new(
        "--tiles 1x1",
        r#"River(name: "v", path: [(128, 20), (128, 120), (128, 236)], width: 8, lava: true)"#,
    );
    project.sandbox.write(
        "map/lava.ron",
        project.text("map/lava.ron").replace("kind: Puddle,", "kind: Puddle, appears: 30,"),
    );
    for (edit, x) in [
        (r#"MovePoint(spline: "v", index: 1, to: (60, 120))"#, 60.0),
        (r#"SetSpline(spline: "v", width: 12)"#, 60.0),
        (r#"RemovePoint(spline: "v", index: 1)"#, 128.0),
    ] {
        project.edit(edit);
        assert_eq!(
            [29.0, 31.0].map(|seconds| project.map().is_lava(x, 120.0, seconds).unwrap()),
            [false, true],
            "{edit}"
        );
    }
}

#[test]
fn a_fifth_material_spares_a_road_and_apply_names_the_evicted_one() {
    let dab = |material: &str, x: i32, radius: i32| {
        format!(
            "Stroke(brush: Paint({material:?}), path: [({x}, 52)], radius: {radius}, strength: 1, hardness: 0.9),"
        )
    };
    let project = Project::new("--tiles 1x1", &(dab("dirt", 41, 8) + &dab("rock", 56, 7)));
    project.edit("Road(path: [(5, 34), (250, 34)], width: 2, banks: 1)");
    let printed = project.edit(&dab("sand", 48, 2));
    assert!(printed.contains("evicted"), "{printed}");
    assert!(printed.contains("rock"), "{printed}");
    assert_eq!([project.material(48, 34), project.material(48, 52)], ["gravel", "sand"]);
}

#[test]
fn erosion_under_any_mask_leaves_no_spikes_or_pits() {
    let mountain = format!("Mountain({}, height: 110, seed: 4)", rectangle([20, 20, 236, 236]));
    let project = Project::new("--tiles 1x1", &mountain);
    let before = project.sandbox.files("map");
    for brush in ["Erode", "Thermal(25)", "Gullies"] {
        for mask in [
            "slope: (15, 90)",
            "slope: (30, 45), softness: 0.1",
            "height: (30, 60)",
            "curvature: (0, 1)",
            "patchy: (6, 0.5)",
            r#"on: "rock""#,
        ] {
            project.edit(&format!("Stroke(brush: {brush}, everywhere: true, radius: 20, size: 50, {mask})"));
            let printed = project.run("caldera check map");
            assert!(printed.contains("0 warnings"), "{brush}, {mask}: {printed}");
            assert!(project.sandbox.files("map") != before, "{brush}, {mask}: {printed}");
            for (name, bytes) in &before {
                project.sandbox.write(&format!("map/{}", name.display()), bytes);
            }
        }
    }
}

#[test]
fn props_are_removed_with_the_ground_under_them() {
    let wood = rectangle([30, 30, 480, 220]);
    let middle = rectangle([200, 80, 300, 170]);
    for edit in [format!("Chasm({middle})"), format!("Island({middle}, depth: 30)")] {
        let project = Project::new("--tiles 2x1", &format!(r#"Scatter(model: "pine", spacing: 9, {wood})"#));
        let before = project.props();
        project.edit(&edit);
        let map = project.map();
        let supported =
            before.iter().filter(|prop| map.is_solid(prop.position()[0], prop.position()[1]).unwrap());
        assert!(project.props().len() < before.len());
        assert!(project.props().iter().map(|prop| prop.id()).eq(supported.map(|prop| prop.id())));
    }
}

#[test]
fn clearing_props_respects_its_mask() {
    let all = rectangle([10, 10, 246, 246]);
    let plateau =
        "Stroke(brush: Flatten(20), path: [(128, 128)], radius: 60, hardness: 1, strength: 1, seconds: 9)";
    let project =
        Project::new("--tiles 1x1", &format!(r#"{plateau}, Scatter(model: "pine", spacing: 9, {all})"#));
    let count = |metres: f64| project.props().iter().filter(|prop| prop.position()[2] == metres).count();
    let [low, high] = [0.0, 20.0].map(count);
    project.edit(&format!("ClearProps({all}, height: (10, 99))"));
    assert!(high > 20);
    assert_eq!([0.0, 20.0].map(count), [low, 0]);
}

#[test]
fn a_spawn_point_on_a_bridge_is_valid_and_is_exported_on_top_of_it() {
    let project = Project::new(
        "--tiles 1x1",
        "River(path: [(128, 5), (128, 250)], width: 6, lava: true), Spawn(at: (128, 128))",
    );
    assert!(project.fails("caldera check map").contains("spawn point"));
    project.edit(r#"Prop(model: "bridge", at: (128, 128), turn: 90)"#);
    project.assert_passes_check();
    project.run("caldera export map --for unity -o out");
    let lava: serde_json::Value = serde_json::from_str(&project.text("out/lava.json")).unwrap();
    assert!(project.height(128, 128) < -1.0);
    assert!(lava["spawns"][0][1].as_f64().unwrap() >= 0.0);
}

#[test]
fn a_paste_that_overlaps_its_source_has_no_plinth() {
    let hill = "Stroke(brush: Stamp(20), path: [(100, 128)], radius: 30),";
    let project = Project::new("--tiles 1x1", &(stamp(9, 9, 1) + hill));
    project.edit(&format!("CopyLand({}, to: (145, 128))", rectangle([55, 83, 145, 173])));
    let heights = [145, 177].map(|x| project.height(x, 128));
    assert!((heights[0] - 20.0).abs() < 0.3, "{heights:?}");
    assert!(heights[1].abs() < 0.3, "{heights:?}");
}

#[test]
fn a_stamp_of_an_image_can_be_moved_by_a_later_script() {
    let project = Project::new("--tiles 1x1", "");
    image::GrayImage::from_pixel(8, 8, image::Luma([255])).save(project.sandbox.path("mesa.png")).unwrap();
    project.edit(r#"Stamp(name: "mesa", shape: Image("mesa.png"), at: (60, 100), radius: 30, height: 10)"#);
    project.edit(r#"SetLandform(landform: "mesa", shift: (100, 0))"#);
    assert_eq!([project.height(60, 100), project.height(160, 100)], [0.0, 10.0]);
}

#[test]
fn a_damaged_list_of_woods_can_be_salvaged_and_blocks_no_reading() {
    let project = Project::new("--tiles 1x1", &stamp(100, 100, 5));
    project.sandbox.write("map/woods.ron", "junk");
    assert!(project.run("caldera probe map 100,100").contains('5'));
    project.edit(r#"Salvage("woods.ron")"#);
    project.assert_passes_check();
}

#[test]
fn a_material_that_limits_a_wood_is_not_removed() {
    let project = Project::new("--tiles 1x1", "");
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30]))
        .save(project.sandbox.path("moss.png"))
        .unwrap();
    project.edit(&format!(
        r#"ImportMaterial(name: "moss", colour: "moss.png"), Scatter(name: "grove", model: "tree", spacing: 9, on: "moss", {})"#,
        rectangle([20, 20, 200, 200])
    ));
    project.sandbox.write("removal.ron", r#"[RemoveMaterial("moss")]"#);
    assert!(project.fails("caldera apply map removal.ron").contains("grove"));
}
