//! Random edits of every kind.

use crate::team_model::designer::Rng;
use crate::team_model::oracle::{LANDFORM_CENTRE, LAYER_STEPS, LAYERED_POINT, Snapshot, TEST_POINTS};

/// The x of the road's lane and of the river's. Both cross a tile border, and neither is ever cropped.
pub const LANES: [i32; 2] = [90, 170];
/// The y of each of a spline's control points.
pub const CONTROL_POINT_YS: [i32; 3] = [180, 250, 330];

/// Returns one random edit that is valid on the map. A generator returns `None` if its choice does not apply.
pub fn script(snapshot: &Snapshot, rng: &mut Rng) -> String {
    loop {
        let edit = match rng.below(28) {
            0..6 => terrain(snapshot, rng),
            6 => landform(rng),
            7..12 => prop(snapshot, rng),
            12..14 => shape_or_spawn(snapshot, rng),
            14..17 => spline(snapshot, rng),
            17..20 => setting(snapshot, rng),
            20 => revised_landform(snapshot, rng),
            21..27 => layer(snapshot, rng),
            _ => resize(snapshot, rng),
        };
        if let Some(edit) = edit {
            return edit;
        }
    }
}

fn test_point(snapshot: &Snapshot, rng: &mut Rng) -> Option<[i32; 2]> {
    rng.pick(&TEST_POINTS).filter(|point| snapshot.contains(point.map(f64::from)))
}

fn terrain(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let [x, y] = test_point(snapshot, rng)?;
    let metres = rng.unique(1.0, 60.0);
    let materials =
        ["rock", "snow", "grass", if snapshot.ids("material").is_empty() { "rock" } else { "moss" }];
    let brush = match rng.below(8) {
        0..4 => format!("Flatten({metres})"),
        4 => format!("Flatten({}), sheet: Underside", -metres),
        5 => rng.pick(&["CutHole", "FillHole"])?.into(),
        _ => format!("Paint({:?})", rng.pick(&materials)?),
    };
    Some(format!(
        "Stroke(brush: {brush}, path: [({x}, {y})], radius: 5.5, hardness: 1, strength: 1, seconds: 30)"
    ))
}

fn layer(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let (name, step) = rng.pick(&LAYER_STEPS)?;
    let [x, y] = LAYERED_POINT;
    let stroke = |brush: &str, radius: i32| {
        let stroke = format!(
            "Stroke(brush: {brush}, path: [({x}, {y})], radius: {radius}, hardness: 1, strength: 1, seconds: 30)"
        );
        format!("OnLayer(layer: {name:?}, edit: {stroke})")
    };
    let raise = stroke(&format!("Stamp({})", step * (1 + rng.below(15)) as f64), 5);
    let Some(fields) = snapshot.0.get(&format!("layer {name}")) else {
        return Some(format!("AddLayer(name: {name:?}), {raise}"));
    };
    let is_visible = fields[0] == "true";
    Some(match rng.below(7) {
        0 => format!("RemoveLayer({name:?})"),
        1..5 if is_visible => format!("{}, {raise}", stroke("EraseLayer", 9)),
        _ => format!("SetLayer(layer: {name:?}, visible: {})", !is_visible),
    })
}

fn landform(rng: &mut Rng) -> Option<String> {
    let [x, y] = LANDFORM_CENTRE;
    let seed = rng.below(1000);
    let outline =
        format!("outline: {:?}", [(x - 24, y - 20), (x + 24, y - 22), (x + 20, y + 24), (x - 22, y + 20)]);
    let brush = rng.pick(&[
        "Raise",
        "Smooth",
        "Noise",
        "Erode",
        "Gullies",
        "Sharpen",
        "Thermal(20)",
        "Terrace(2)",
        "AutoPaint",
        "Stamp(6)",
    ])?;
    Some(match rng.below(11) {
        4 => format!("Chasm({outline}, seed: {seed})"),
        5 => format!("Island({outline}, depth: 12, gap: 6, seed: {seed})"),
        6 => format!(
            r#"ImportLand(file: "hill.png", at: ({x}, {y}), cell: 1, heights: (0, {}), feather: 4)"#,
            1 + seed % 9
        ),
        7 => format!(r#"Prop(model: "house", at: ({}, {y}), fit_ground: true)"#, x + seed as i32 % 9),
        0 => format!("Mountain({outline}, height: 15, seed: {seed})"),
        1 => format!("CopyLand({outline}, to: ({}, {y}), turn: 90)", x + 4),
        2 => format!(r#"Scatter(model: "pine", {outline}, spacing: 18, seed: {seed})"#),
        3 => format!("ClearProps({outline})"),
        _ => format!("Stroke(brush: {brush}, path: [({x}, {y})], radius: 20, seed: {seed})"),
    })
}

fn revised_landform(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let id = rng.pick(&snapshot.ids("object"))?;
    Some(match rng.below(3) {
        0 => format!("Remove({id:?})"),
        _ => format!("SetLandform(landform: {id:?}, shift: ({}, 0))", rng.unique(-4.0, 4.0)),
    })
}

fn prop(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    // Mostly around the corner of four tiles, so that moves cross borders.
    let [x, y] = if rng.below(3) > 0 { [256, 256] } else { test_point(snapshot, rng)? };
    let at = [x, y].map(|metres| f64::from(metres) + rng.unique(-9.0, 9.0));
    if !snapshot.contains(at) || at[1] < 0.0 {
        return None;
    }
    let at = format!("({}, {})", at[0], at[1]);
    let ids = snapshot.ids("prop");
    let id = match rng.pick(&ids[..ids.len().min(3)]) {
        Some(id) if rng.below(5) > 0 => id,
        _ => return Some(format!(r#"Prop(model: "tree", at: {at})"#)),
    };
    Some(match rng.below(7) {
        0 => format!("RemoveProp(id: {id:?})"),
        1 | 2 => format!("SetProp(id: {id:?}, scale: {})", rng.unique(0.5, 9.0)),
        3 => format!("SetProp(id: {id:?}, turn: {})", rng.unique(1.0, 350.0)),
        _ => format!("SetProp(id: {id:?}, at: {at})"),
    })
}

fn shape_or_spawn(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let at = format!("({}, {})", rng.unique(10.0, 40.0), rng.unique(100.0, 150.0));
    let number = rng.unique(1.0, 9.0);
    let [shape, spawn] = ["shape", "spawn"].map(|kind| rng.pick(&snapshot.ids(kind)));
    Some(match rng.below(9) {
        0 => format!("Lava(kind: Clearing, centre: {at}, radius: 4)"),
        1 => format!("RemoveLava({:?})", shape?),
        2 | 3 => format!("MoveLava(id: {:?}, to: {at})", shape?),
        4 => format!("LevelLava(id: {:?}, level: {number})", shape?),
        5 => format!(r#"LabelLava(ids: [{:?}], name: "{number}")"#, shape?),
        6 => format!("Spawn(at: {at})"),
        7 => format!("MoveSpawn(id: {:?}, to: {at})", spawn?),
        _ => format!("RemoveSpawn({:?})", spawn?),
    })
}

fn spline(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let lane = rng.below(2);
    let is_in_lane = |id: &&str| {
        // The first field is the first point, as JSON: `[x,y]`.
        let first_point = &snapshot.0[&format!("spline {id}")][0];
        let x: i32 = first_point[1..].split('.').next().unwrap().parse().unwrap();
        x.abs_diff(LANES[lane]) < 30
    };
    let Some(id) = snapshot.ids("spline").into_iter().find(is_in_lane) else {
        let path = CONTROL_POINT_YS.map(|y| (LANES[lane], y));
        return Some(if lane == 0 {
            format!("Road(path: {path:?}, width: 4, banks: 2)")
        } else {
            format!("River(path: {path:?}, width: 4, banks: 2, lava: true)")
        });
    };
    let index = rng.below(3);
    Some(match rng.below(8) {
        0 => format!("Remove({id:?})"),
        1 => format!(r#"SetSpline(spline: {id:?}, name: "{}")"#, rng.unique(1.0, 99.0)),
        2 | 3 => format!("SetSpline(spline: {id:?}, width: {})", rng.unique(3.0, 8.0)),
        _ => format!(
            "MovePoint(spline: {id:?}, index: {index}, to: ({}, {}))",
            f64::from(LANES[lane]) + rng.unique(-14.0, 14.0),
            CONTROL_POINT_YS[index]
        ),
    })
}

fn setting(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let look = &snapshot.0["look"];
    let number = rng.unique(0.1, 5.0);
    Some(match rng.below(10) {
        5 => format!(
            "Bookmark(name: {:?}, eye: ({number}, 0, 50), target: (0, 0, 0))",
            rng.pick(&["gate", "peak"])?
        ),
        6 => format!("RemoveBookmark({:?})", rng.pick(&snapshot.ids("bookmark"))?),
        7 | 8 if snapshot.ids("model").is_empty() => r#"ImportModel(name: "hut", file: "hut.glb")"#.into(),
        7 => format!(r#"ScaleModel(model: "hut", scale: {number})"#),
        8 => r#"RemoveModel("hut")"#.into(),
        0 => format!("SlopeLimit({})", rng.unique(10.0, 80.0)),
        1 => format!(r##"Look(speed: {number}, glow: {}, ramp: [(0, "#ff0000")])"##, look[1]),
        2 => format!(r##"Look(speed: {}, glow: {number}, ramp: [(0, "#ff0000")])"##, look[0]),
        3 => format!("Daylight(azimuth: {})", rng.unique(0.0, 300.0)),
        4 => format!("Budgets(lava_shapes: {})", 500 + rng.below(1000)),
        _ if snapshot.ids("material").is_empty() => {
            r#"ImportMaterial(name: "moss", colour: "moss.png")"#.into()
        }
        _ => r#"RemoveMaterial("moss")"#.into(),
    })
}

fn resize(snapshot: &Snapshot, rng: &mut Rng) -> Option<String> {
    let [west, east, north] = snapshot.edges();
    let choices = [
        (west == 0, "Grow(west: 1)"),
        (west < 0, "Crop(west: 1)"),
        (east < 3, "Grow(east: 1)"),
        (east > 1, "Crop(east: 1)"),
        (north < 3, "Grow(north: 1)"),
        (north > 2, "Crop(north: 1)"),
    ];
    let (is_possible, edit) = rng.pick(&choices)?;
    is_possible.then(|| edit.into())
}
