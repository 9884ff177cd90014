use crate::{Site, square, stamp};

const CUTTING: &str = r#"
    Stroke(brush: Stamp(30), path: [(128, 128)], radius: 40),
    Road(name: "r", path: [(20, 128), (236, 128)], width: 8),
    SetSpline(spline: "r", index: 0, height: 0), SetSpline(spline: "r", index: 1, height: 0),
"#;

#[test]
fn moving_a_road_leaves_later_work_on_its_far_end_and_on_other_roads() {
    let site = Site::new(
        "--tiles 3x1",
        r#"Road(name: "a", path: [(40, 20), (40, 200), (200, 220), (400, 220), (740, 220)], width: 6),
        Road(path: [(10, 128), (750, 128)], width: 8),
        Stroke(brush: Paint("snow"), path: [(700, 100), (700, 240)], radius: 10, strength: 1, seconds: 9),
        Stroke(brush: Lower, path: [(600, 100), (600, 240)], radius: 8, seconds: 9)"#,
    );
    let far = |site: &Site| [128, 220].map(|y| (site.height(600, y), site.material(700, y)));
    let before = far(&site);
    site.edit(r#"MovePoint(spline: "a", index: 0, to: (70, 20))"#);
    assert!(before[1].0 < -1.0 && before[1].1 == "snow" && far(&site) == before);
    assert_eq!([site.material(40, 22), site.material(70, 22)], ["grass", "gravel"]);
}

#[test]
fn removing_a_road_raises_no_ridge_from_land_that_was_levelled_since() {
    for levelling in [
        "Stroke(brush: Flatten(0), everywhere: true, radius: 9, strength: 1, seconds: 5)",
        "Stroke(brush: Ramp, path: [(128, 20), (128, 240)], radius: 100, hardness: 0.9)",
        r#"ImportLand(file: "level/heights.tif", at: (0, 0))"#,
    ] {
        let site = Site::new("--tiles 1x1", "");
        site.run("caldera export map --for geotiff -o level");
        site.edit(&format!(r#"{CUTTING} {levelling}, Remove("r")"#));
        assert!(site.height(128, 128).abs() < 0.5, "{levelling}: {}", site.height(128, 128));
    }
}

#[test]
fn removing_a_road_raises_no_ridge_on_an_island_that_was_made_since() {
    let site = Site::new(
        "--tiles 1x1",
        &format!("{CUTTING} Island({}, depth: 30, height: 0)", square([60, 60, 200, 200])),
    );
    let before = site.height(128, 128);
    site.edit(r#"Remove("r")"#);
    assert!((site.height(128, 128) - before).abs() < 0.1);
}

#[test]
fn lava_reaches_a_lengthened_river_in_order() {
    let site = Site::new(
        "--tiles 2x1",
        r#"River(name: "v", path: [(20, 99), (120, 99), (240, 99)], width: 8, lava: true)"#,
    );
    let text = site.text("map/lava.ron");
    let timed = text
        .lines()
        .enumerate()
        .map(|(i, line)| line.replace("kind: Puddle,", &format!("kind: Puddle, appears: {i},")) + "\n");
    site.0.write("map/lava.ron", String::from_iter(timed));
    site.edit(r#"AddPoint(spline: "v", index: 3, at: (480, 99))"#);
    let map = site.map();
    let arrival =
        |x: i32| (0..99).find(|&seconds| map.is_lava(x.into(), 99.0, seconds.into()).unwrap()).unwrap();
    assert!((20..480).step_by(5).map(arrival).is_sorted() && arrival(470) > 15);
}

#[test]
fn removing_a_road_after_smoothing_leaves_the_smoothed_hill() {
    let smooth = "Stroke(brush: Smooth, path: [(128, 128)], radius: 70, strength: 1, seconds: 5)";
    let site = Site::new("--tiles 1x1", &format!(r#"{CUTTING} {smooth}, Remove("r")"#));
    let plain = Site::new(
        "--tiles 1x1",
        &format!("Stroke(brush: Stamp(30), path: [(128, 128)], radius: 40), {smooth}"),
    );
    for y in (110..146).step_by(3) {
        let heights = [&site, &plain].map(|site| site.height(128, y));
        assert!((heights[0] - heights[1]).abs() < 1.5, "at {y}: {heights:?}");
    }
}

#[test]
fn a_lava_river_keeps_its_keys_when_its_course_changes() {
    let site = Site::new(
        "--tiles 1x1",
        r#"River(name: "v", path: [(128, 20), (128, 120), (128, 236)], width: 8, lava: true)"#,
    );
    site.0.write(
        "map/lava.ron",
        site.text("map/lava.ron").replace("kind: Puddle,", "kind: Puddle, appears: 30,"),
    );
    for (edit, x) in [
        (r#"MovePoint(spline: "v", index: 1, to: (60, 120))"#, 60.0),
        (r#"SetSpline(spline: "v", width: 12)"#, 60.0),
        (r#"RemovePoint(spline: "v", index: 1)"#, 128.0),
    ] {
        site.edit(edit);
        assert_eq!(
            [29.0, 31.0].map(|seconds| site.map().is_lava(x, 120.0, seconds).unwrap()),
            [false, true],
            "{edit}"
        );
    }
}

#[test]
fn a_fifth_material_spares_a_road_and_apply_says_what_went() {
    let dab = |material: &str, x: i32, radius: i32| {
        format!(
            "Stroke(brush: Paint({material:?}), path: [({x}, 52)], radius: {radius}, strength: 1, hardness: 0.9),"
        )
    };
    let site = Site::new("--tiles 1x1", &(dab("dirt", 41, 8) + &dab("rock", 56, 7)));
    site.edit("Road(path: [(5, 34), (250, 34)], width: 2, banks: 1)");
    let said = site.edit(&dab("sand", 48, 2));
    assert!(said.contains("evicted") && said.contains("rock"), "{said}");
    assert_eq!([site.material(48, 34), site.material(48, 52)], ["gravel", "sand"]);
}

#[test]
fn erosion_under_any_limit_leaves_no_needles_or_pits() {
    let mountain = format!("Mountain({}, height: 110, seed: 4)", square([20, 20, 236, 236]));
    let site = Site::new("--tiles 1x1", &mountain);
    let before = site.0.files("map");
    for brush in ["Erode", "Thermal(25)", "Gullies"] {
        for limit in [
            "slope: (15, 90)",
            "slope: (30, 45), softness: 0.1",
            "height: (30, 60)",
            "curvature: (0, 1)",
            "patchy: (6, 0.5)",
            r#"on: "rock""#,
        ] {
            site.edit(&format!("Stroke(brush: {brush}, everywhere: true, radius: 20, size: 50, {limit})"));
            let said = site.run("caldera check map");
            assert!(said.contains("0 warnings") && site.0.files("map") != before, "{brush}, {limit}: {said}");
            before.iter().for_each(|(name, bytes)| site.0.write(&format!("map/{}", name.display()), bytes));
        }
    }
}

#[test]
fn props_go_with_the_land_that_is_taken() {
    let (wood, middle) = (square([30, 30, 480, 220]), square([200, 80, 300, 170]));
    for edit in [format!("Chasm({middle})"), format!("Island({middle}, depth: 30)")] {
        let site = Site::new("--tiles 2x1", &format!(r#"Scatter(model: "pine", spacing: 9, {wood})"#));
        let before = site.props();
        site.edit(&edit);
        let map = site.map();
        let standing =
            before.iter().filter(|prop| map.is_solid(prop.position()[0], prop.position()[1]).unwrap());
        assert!(site.props().len() < before.len());
        assert!(site.props().iter().map(|prop| prop.id()).eq(standing.map(|prop| prop.id())));
    }
}

#[test]
fn clearing_props_keeps_to_its_limits() {
    let all = square([10, 10, 246, 246]);
    let plateau =
        "Stroke(brush: Flatten(20), path: [(128, 128)], radius: 60, hardness: 1, strength: 1, seconds: 9)";
    let site = Site::new("--tiles 1x1", &format!(r#"{plateau}, Scatter(model: "pine", spacing: 9, {all})"#));
    let count = |metres: f64| site.props().iter().filter(|prop| prop.position()[2] == metres).count();
    let [low, high] = [0.0, 20.0].map(count);
    site.edit(&format!("ClearProps({all}, height: (10, 99))"));
    assert!(high > 20 && [0.0, 20.0].map(count) == [low, 0]);
}

#[test]
fn a_spawn_point_on_a_bridge_is_sound_and_is_exported_on_the_deck() {
    let site = Site::new(
        "--tiles 1x1",
        "River(path: [(128, 5), (128, 250)], width: 6, lava: true), Spawn(at: (128, 128))",
    );
    assert!(site.fails("caldera check map").contains("spawn point"));
    site.edit(r#"Prop(model: "bridge", at: (128, 128), turn: 90)"#);
    site.assert_is_sound();
    site.run("caldera export map --for unity -o out");
    let lava: serde_json::Value = serde_json::from_str(&site.text("out/lava.json")).unwrap();
    assert!(site.height(128, 128) < -1.0 && lava["spawns"][0][1].as_f64().unwrap() >= 0.0);
}

#[test]
fn a_paste_that_overlaps_its_source_has_no_plinth() {
    let hill = "Stroke(brush: Stamp(20), path: [(100, 128)], radius: 30),";
    let site = Site::new("--tiles 1x1", &(stamp(9, 9, 1) + hill));
    site.edit(&format!("CopyLand({}, to: (145, 128))", square([55, 83, 145, 173])));
    let heights = [145, 177].map(|x| site.height(x, 128));
    assert!((heights[0] - 20.0).abs() < 0.3 && heights[1].abs() < 0.3, "{heights:?}");
}
