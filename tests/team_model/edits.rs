//! Random edits of every kind.

use crate::designer::Dice;
use crate::ledger::{Ledger, PLOTS, WILDS};

/// The middle of the road's lane, and of the river's. Both cross a border of tiles, and neither is ever cropped.
pub const LANES: [i32; 2] = [90, 170];
pub const ALONG_A_LANE: [i32; 3] = [180, 250, 330];

pub fn script(ledger: &Ledger, dice: &mut Dice) -> String {
    loop {
        let edit = match dice.below(22) {
            0..6 => land(ledger, dice),
            6 => wilds(dice),
            7..12 => prop(ledger, dice),
            12..14 => shape_or_spawn(ledger, dice),
            14..17 => spline(ledger, dice),
            17..20 => setting(ledger, dice),
            20 => wilds(dice),
            _ => size(ledger, dice),
        };
        if let Some(edit) = edit {
            return edit;
        }
    }
}

fn plot(ledger: &Ledger, dice: &mut Dice) -> Option<[i32; 2]> {
    Some(dice.pick(&PLOTS)?).filter(|plot| ledger.contains(plot.map(f64::from)))
}

fn land(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    let ([x, y], metres) = (plot(ledger, dice)?, dice.unique(1.0, 60.0));
    let materials =
        ["rock", "snow", "grass", if ledger.ids("material").is_empty() { "rock" } else { "moss" }];
    let brush = match dice.below(8) {
        0..4 => format!("Flatten({metres})"),
        4 => format!("Flatten({}), sheet: Underside", -metres),
        5 => dice.pick(&["CutHole", "FillHole"])?.into(),
        _ => format!("Paint({:?})", dice.pick(&materials)?),
    };
    Some(format!(
        "Stroke(brush: {brush}, path: [({x}, {y})], radius: 5.5, hardness: 1, strength: 1, seconds: 30)"
    ))
}

fn wilds(dice: &mut Dice) -> Option<String> {
    let ([x, y], seed) = (WILDS, dice.below(1000));
    let outline =
        format!("outline: {:?}", [(x - 24, y - 20), (x + 24, y - 22), (x + 20, y + 24), (x - 22, y + 20)]);
    let brush = dice.pick(&[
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
    Some(match dice.below(11) {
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

fn prop(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    // Mostly round the corner of four tiles, so that moves cross borders.
    let [x, y] = if dice.below(3) > 0 { [256, 256] } else { plot(ledger, dice)? };
    let at = [x, y].map(|metres| f64::from(metres) + dice.unique(-9.0, 9.0));
    let at = (ledger.contains(at) && at[1] >= 0.0).then(|| format!("({}, {})", at[0], at[1]))?;
    let ids = ledger.ids("prop");
    let Some(id) = dice.pick(&ids[..ids.len().min(3)]).filter(|_| dice.below(5) > 0) else {
        return Some(format!(r#"Prop(model: "tree", at: {at})"#));
    };
    Some(match dice.below(7) {
        0 => format!("RemoveProp(id: {id:?})"),
        1 | 2 => format!("SetProp(id: {id:?}, scale: {})", dice.unique(0.5, 9.0)),
        3 => format!("SetProp(id: {id:?}, turn: {})", dice.unique(1.0, 350.0)),
        _ => format!("SetProp(id: {id:?}, at: {at})"),
    })
}

fn shape_or_spawn(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    let (at, number) =
        (format!("({}, {})", dice.unique(10.0, 40.0), dice.unique(100.0, 150.0)), dice.unique(1.0, 9.0));
    let [shape, spawn] = ["shape", "spawn"].map(|kind| dice.pick(&ledger.ids(kind)));
    Some(match dice.below(9) {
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

fn spline(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    let lane = dice.below(2);
    let is_in_lane = |id: &&str| {
        ledger.0[&format!("spline {id}")][0][1..]
            .split('.')
            .next()
            .unwrap()
            .parse::<i32>()
            .unwrap()
            .abs_diff(LANES[lane])
            < 30
    };
    let Some(id) = ledger.ids("spline").into_iter().find(is_in_lane) else {
        let path = ALONG_A_LANE.map(|y| (LANES[lane], y));
        return Some(
            [
                format!("Road(path: {path:?}, width: 4, banks: 2)"),
                format!("River(path: {path:?}, width: 4, banks: 2, lava: true)"),
            ][lane]
                .clone(),
        );
    };
    let index = dice.below(3);
    Some(match dice.below(8) {
        0 => format!("Remove({id:?})"),
        1 => format!(r#"SetSpline(spline: {id:?}, name: "{}")"#, dice.unique(1.0, 99.0)),
        2 | 3 => format!("SetSpline(spline: {id:?}, width: {})", dice.unique(3.0, 8.0)),
        _ => format!(
            "MovePoint(spline: {id:?}, index: {index}, to: ({}, {}))",
            f64::from(LANES[lane]) + dice.unique(-14.0, 14.0),
            ALONG_A_LANE[index]
        ),
    })
}

fn setting(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    let (look, number) = (&ledger.0["look"], dice.unique(0.1, 5.0));
    Some(match dice.below(10) {
        5 => format!(
            "Bookmark(name: {:?}, eye: ({number}, 0, 50), target: (0, 0, 0))",
            dice.pick(&["gate", "peak"])?
        ),
        6 => format!("RemoveBookmark({:?})", dice.pick(&ledger.ids("bookmark"))?),
        7 | 8 if ledger.ids("model").is_empty() => r#"ImportModel(name: "hut", file: "hut.glb")"#.into(),
        7 => format!(r#"ScaleModel(model: "hut", scale: {number})"#),
        8 => r#"RemoveModel("hut")"#.into(),
        0 => format!("SlopeLimit({})", dice.unique(10.0, 80.0)),
        1 => format!(r##"Look(speed: {number}, glow: {}, ramp: [(0, "#ff0000")])"##, look[1]),
        2 => format!(r##"Look(speed: {}, glow: {number}, ramp: [(0, "#ff0000")])"##, look[0]),
        3 => format!("Daylight(azimuth: {})", dice.unique(0.0, 300.0)),
        4 => format!("Budgets(lava_shapes: {})", 500 + dice.below(1000)),
        _ if ledger.ids("material").is_empty() => {
            r#"ImportMaterial(name: "moss", colour: "moss.png")"#.into()
        }
        _ => r#"RemoveMaterial("moss")"#.into(),
    })
}

fn size(ledger: &Ledger, dice: &mut Dice) -> Option<String> {
    let [west, east, north] = ledger.edges();
    let ways = [
        (west == 0, "Grow(west: 1)"),
        (west < 0, "Crop(west: 1)"),
        (east < 3, "Grow(east: 1)"),
        (east > 1, "Crop(east: 1)"),
        (north < 3, "Grow(north: 1)"),
        (north > 2, "Crop(north: 1)"),
    ];
    dice.pick(&ways).filter(|way| way.0).map(|way| way.1.into())
}
