use super::{samples_between, weight};
use crate::testing::{flat, height};

const DOME: &str = "Stroke(brush: Raise, path: [(128, 128)], radius: 100, hardness: 0, strength: 0.5),";

#[test]
fn water_cuts_gullies_into_a_smooth_hill_and_paints_their_sediment_below() {
    let erode =
        r#"Stroke(brush: Erode, everywhere: true, radius: 8, size: 30, strength: 1, sediment: "sand")"#;
    let (before, after) = (flat(1, DOME), flat(1, &format!("{DOME} {erode}")));
    let moved = |(x, y): (i32, i32)| height(&after, x, y) - height(&before, x, y);
    let ring = |radius: f64| {
        let position = |step: u32| glam::DVec2::from_angle(f64::from(step).to_radians()) * radius + 128.0;
        Vec::from_iter(
            (0..360).map(position).map(|at| height(&after, at.x, at.y) - height(&before, at.x, at.y)),
        )
    };
    // A blur would wear a round hill down equally on every side.
    let gullies = ring(55.0)
        .windows(9)
        .filter(|near| near[0].min(near[8]) > near[4] + 0.3 && near[3].min(near[5]) > near[4])
        .count();
    assert!(gullies >= 10, "{gullies} gullies");
    assert!(ring(45.0).iter().sum::<f64>() < -180.0);
    assert!(ring(100.0).iter().sum::<f64>() > 30.0);

    let all = samples_between((1, 1), (255, 255));
    assert!(all.clone().all(|(x, y)| weight(&after, "sand", x, y) == 0 || moved((x, y)) > 0.0));
    assert!(all.clone().filter(|&(x, y)| weight(&after, "sand", x, y) > 127).count() > 1000);
    let is_pit = |&(x, y): &(i32, i32)| {
        samples_between((x - 1, y - 1), (x + 1, y + 1))
            .all(|other| other == (x, y) || height(&after, other.0, other.1) > height(&after, x, y) + 0.15)
    };
    assert!(all.filter(is_pit).count() < 5);
}

#[test]
fn thermal_erosion_turns_a_cliff_into_scree_and_conserves_volume() {
    let tower = "Stroke(brush: Flatten(12), path: [(64, 64)], radius: 24, hardness: 0.95, strength: 1),";
    let thermal = "Stroke(brush: Thermal(30), everywhere: true, radius: 8, size: 30, strength: 1)";
    let maps = [flat(1, tower), flat(1, &format!("{tower} {thermal}"))];
    let [before, after] = maps
        .each_ref()
        .map(|map| samples_between((0, 0), (128, 128)).map(|(x, y)| height(map, x, y)).sum::<f64>());
    let steepest =
        (64..110).map(|x| height(&maps[1], x, 64) - height(&maps[1], x + 1, 64)).fold(0.0, f64::max);
    assert!((after / before - 1.0).abs() < 0.05, "{before} {after} {steepest}");
    assert!(steepest < 0.8, "{before} {after} {steepest}");
    assert_eq!(height(&maps[1], 200, 200), 0.0);
}
