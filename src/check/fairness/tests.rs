use super::{Comparison, Fairness, FairnessJudge};
use crate::store::MapSource;
use crate::testing::flat;

/// Judges an arena with so many players, all alike until `more` is applied.
fn judged(players: u8, more: &str) -> Fairness {
    let all = format!("symmetry: Fold(centre: (128, 128), count: {players})");
    let script = format!(
        r#"Symmetry(layout: Fold(centre: (128, 128), count: {players})),
        Lava(kind: Arena, centre: (128, 128), radius: 30, roughness: 0, scale: [(30, 1), (100, 0.3)], {all}),
        Lava(name: "vent", kind: Puddle, centre: (137, 122), radius: 2, repeat: 20, appears: 15, ends: 20, {all}),
        Marker(kind: "spawn", at: (128, 106), {all}), Marker(kind: "pickup", name: "heal", at: (134, 112), {all}),
        Marker(kind: "zone", at: (128, 128), radius: 5), Prop(model: "pillar", at: (128, 112), {all}), {more}"#
    );
    FairnessJudge::new().judge(MapSource::of(&flat(1, &script)), &mut || true).unwrap().unwrap()
}

fn uneven(report: &Fairness) -> Vec<&Comparison> {
    report.comparisons.iter().filter(|comparison| !comparison.is_fair()).collect()
}

#[test]
fn a_symmetric_arena_is_fair_in_every_measure_and_says_which() {
    for players in [2, 3, 5, 6] {
        let verdict = judged(players, "").verdict();
        assert_eq!(
            verdict,
            "Fair in distance to lava, time until it burns, time in hazards, safe ground nearby, cover, walk to heal, walk to zone.",
            "{players} players"
        );
    }
}

#[test]
fn lava_that_comes_late_to_one_player_is_found_where_and_when_it_comes() {
    for lava in ["appears: 20", "repeat: 20, appears: 10, ends: 20"] {
        let report = judged(4, &format!("Lava(kind: Puddle, centre: (121, 108), radius: 4, {lava})"));
        let [ground] = uneven(&report)
            .into_iter()
            .filter(|found| found.name == "Safe ground nearby")
            .collect::<Vec<_>>()[..]
        else {
            panic!("{}", report.verdict())
        };
        assert!(ground.is_behind(0) && !ground.is_behind(2), "{ground:?}");
        assert!(ground.seconds >= 10.0 && !ground.spots.is_empty());
        assert!(
            ground.spots.iter().filter(|spot| spot.distance((121.0, 108.0).into()) < 5.5).count() * 2
                > ground.spots.len()
        );
        assert_eq!((report.missing_copies.len(), report.missing_copies[0].vacant.len()), (1, 3));
    }
}

#[test]
fn a_wall_gives_one_player_cover_and_a_longer_walk() {
    let report = judged(2, r#"Prop(model: "wall", size: (16, 1, 3), at: (128, 116))"#);
    let [cover, walk] = uneven(&report)
        .into_iter()
        .filter(|found| ["Cover", "Walk to zone"].contains(&&*found.name))
        .collect::<Vec<_>>()[..]
    else {
        panic!("{}", report.verdict())
    };
    assert!(cover.spread() > 20.0, "{cover:?}");
    assert!(walk.is_behind(0) && walk.values[0] > walk.values[1] + 4.0, "{walk:?}");
}

#[test]
fn a_better_pickup_by_one_player_is_not_taken_for_the_same_kind() {
    let report =
        judged(4, r#"Marker(kind: "pickup", name: "mega", at: (124, 106), properties: {"heal": 100})"#);
    assert_eq!(report.verdict(), "Uneven in walk to mega.");
    assert!(!uneven(&report)[0].is_behind(0) && uneven(&report)[0].is_behind(1));
}

#[test]
fn a_hazard_on_one_spawn_point_puts_that_player_behind() {
    let vent = "Lava(kind: Puddle, centre: (128, 106), radius: 1, repeat: 20, appears: 15, ends: 20)";
    let rotor = "Lava(kind: Puddle, centre: (128, 102), radius: 1, pivot: (128, 104), turn: [(0, 0), (7, 360)], repeat: 7)";
    for (hazard, names) in
        [(vent, &["Time until it burns", "Time in hazards"][..]), (rotor, &["Time in hazards"])]
    {
        let report = judged(6, hazard);
        assert_eq!(Vec::from_iter(uneven(&report).iter().map(|found| &*found.name)), names);
        assert!(
            uneven(&report).iter().all(|found| (0..6).all(|player| found.is_behind(player) == (player == 0)))
        );
    }
    let central = "Lava(kind: Puddle, centre: (150, 128), radius: 3, pivot: (128, 128), turn: [(0, 0), (33, 360)], repeat: 33)";
    assert!(judged(6, central).is_fair(), "{}", judged(6, central).verdict());
}

#[test]
fn teams_that_mirror_each_other_are_fair_though_teammates_differ() {
    let judge = |teams: [&str; 2]| {
        let spawn = |y| {
            format!(
                r#"Marker(kind: "spawn", at: (128, {y}), teams: {teams:?}, symmetry: Fold(centre: (128, 128), count: 2)),"#
            )
        };
        let script = format!(r#"{}{}Marker(kind: "flag", at: (128, 128))"#, spawn(100), spawn(115));
        FairnessJudge::new().judge(MapSource::of(&flat(1, &script)), &mut || true).unwrap().unwrap()
    };
    assert!(judge(["red", "blue"]).is_fair());
    assert_eq!(judge(["", ""]).verdict(), "Uneven in walk to flag.");
}

#[test]
fn a_copy_that_has_strayed_is_named_with_the_place_that_it_left() {
    let at = |places: &[(i32, i32)]| {
        String::from_iter(places.iter().map(|at| format!(r#"Marker(kind: "flag", at: {at:?}),"#)))
    };
    let report = judged(4, &at(&[(138, 128), (128, 138), (118, 128), (125, 115)]));
    let [flag] = &report.missing_copies[..] else { panic!() };
    assert_eq!(
        (&*flag.summary(), &flag.at[..], &flag.vacant[..]),
        ("1 out of place", &[(125.0, 115.0).into()][..], &[(128.0, 118.0).into()][..])
    );
}

#[test]
fn a_shore_that_stops_on_a_ring_of_pickups_favours_nobody() {
    for millimetres in (-45..=45).step_by(15) {
        let radius = 20.0 + f64::from(millimetres) / 1000.0;
        let script = format!(
            r#"Lava(kind: Arena, centre: (128, 128), radius: {radius}, roughness: 0),
            Marker(kind: "spawn", at: (128, 114), symmetry: Fold(centre: (128, 128), count: 6)),
            Marker(kind: "pickup", at: (148, 128), symmetry: Fold(centre: (128, 128), count: 6))"#
        );
        let report =
            FairnessJudge::new().judge(MapSource::of(&flat(1, &script)), &mut || true).unwrap().unwrap();
        assert!(report.is_fair(), "{radius}: {}", report.verdict());
    }
}

#[test]
fn teams_of_different_sizes_are_uneven() {
    let script = r#"Marker(kind: "spawn", at: (128, 106), teams: ["red", "red", "blue"], symmetry: Fold(centre: (128, 128), count: 3))"#;
    let report = FairnessJudge::new().judge(MapSource::of(&flat(1, script)), &mut || true).unwrap().unwrap();
    assert_eq!(report.verdict(), "Uneven in team size.");
    assert_eq!(uneven(&report)[0].values, [2.0, 2.0, 1.0]);
}
