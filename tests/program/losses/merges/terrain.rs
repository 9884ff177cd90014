//! Resolving conflicts in terrain, roads and rivers.

use super::*;

#[test]
fn a_side_is_taken_at_every_edge_and_corner() {
    let positions = [0, 128, 256].map(|x| [0, 128, 256].map(|y| (x, y))).concat();
    let stamps = |metres| String::from_iter(positions.iter().map(|&(x, y)| stamp(x, y, metres)));
    let project = Project::new("--tiles 1x1", "").in_git(true);
    project.fork(&stamps(5), &stamps(8));
    assert!(!project.merge("git merge theirs"));
    project.take("Theirs");
    assert!(positions.iter().all(|&(x, y)| project.height(x, y) == 8.0));
}

#[test]
fn a_side_is_feathered_across_a_tile_border() {
    let project = Project::new("--tiles 2x1", "").in_git(true);
    let stroke = |brush, x, radius| format!("Stroke(brush: {brush}, path: [({x}, 90)], radius: {radius})");
    project.fork(&stroke("Raise", 260, 50), &stroke("Lower", 228, 26));
    assert!(!project.merge("git merge theirs"));
    project.take("Theirs");
    assert!(project.height(228, 90) < -12.0);
    assert!(project.height(275, 90) > 15.0);
    assert!(project.max_step(200..300, 90) < 4.0, "{}", project.max_step(200..300, 90));
}

#[test]
fn a_side_that_continues_into_the_next_tile_is_not_applied_there_twice() {
    let project = Project::new("--tiles 2x1", "").in_git(true);
    let level = |metres, x, radius| {
        format!(
            "Stroke(brush: Flatten({metres}), path: [({x}, 90)], radius: {radius}, hardness: 1, strength: 1, seconds: 30)"
        )
    };
    project.fork(&level(2, 245, 10.6), &level(9, 256, 60.0));
    assert!(!project.merge("git merge theirs"));
    project.take("Theirs");
    assert!((230..280).all(|x| project.height(x, 90) == 9.0));
}

#[test]
fn different_fields_of_a_shape_and_of_a_road_merge() {
    let start = r#"Lava(kind: Puddle, centre: (50, 50), radius: 5), Road(name: "r", path: [(9, 200), (240, 200)], width: 4)"#;
    for has_driver in [true, false] {
        let project = Project::new("--tiles 1x1", start).in_git(has_driver);
        let id = project.first_id("lava");
        project.fork(
            &format!(
                r#"MoveLava(id: {id}, to: (150, 50)), MovePoint(spline: "r", index: 1, to: (240, 120))"#
            ),
            &format!(r#"ResizeLava(id: {id}, radius: 30), SetSpline(spline: "r", index: 0, width: 24)"#),
        );
        assert!(project.merge("git merge theirs"));
        assert!(project.map().is_lava(168.0, 50.0, 0.0).unwrap());
        assert_eq!([project.material(125, 165), project.material(220, 200)], ["gravel", "grass"]);
    }
}

#[test]
fn a_river_that_one_side_lengthens_or_shortens_has_the_other_sides_timing_throughout() {
    for point in ["index: 1, to: (120, 200)", "index: 2, to: (160, 50)"] {
        let project = Project::new("--tiles 1x1", RIVER).in_git(true);
        project.fork(&format!(r#"MovePoint(spline: "v", {point})"#), "");
        let puddles = project.map().shapes().count();
        project.run("git checkout theirs");
        project.commit_lava_start_time(90);
        assert!(project.merge("git merge main"));
        assert_eq!(
            [project.text("map/lava.ron").matches("appears: 90").count(), project.map().shapes().count()],
            [puddles; 2]
        );
    }
}

#[test]
fn a_rivers_timing_is_one_conflict_and_either_side_follows_its_spline() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    project.fork(RIVER, RIVER);
    project.commit_lava_start_time(30);
    project.run("git checkout theirs");
    project.commit_lava_start_time(90);
    project.run("git checkout main");
    project.merge_each_other();
    project.commit(r#"MovePoint(spline: "v", index: 1, to: (120, 120))"#);
    assert!(!project.merge("git merge main"));
    let printed = project.fails("caldera check map");
    assert!(printed.contains("the lava of the river"), "{printed}");
    assert!(printed.contains("1 error"), "{printed}");
    project.take("Theirs");
    assert_eq!([120.0, 50.0].map(|y| project.map().is_lava(120.0, y, 100.0).unwrap()), [true, false]);
    assert!(project.map().is_lava(20.0, 50.0, 60.0).unwrap());
}

#[test]
fn a_river_is_one_conflict_and_neither_sides_terrain_restores_the_rejected_bed() {
    for terrain_side in ["Ours", "Theirs"] {
        let project = Project::new(
            "--tiles 1x1",
            r#"River(name: "v", path: [(20, 128), (128, 128), (240, 128)], width: 8, lava: true)"#,
        )
        .in_git(true);
        let work = |y: i32, metres: i32| {
            format!(
                r#"Stroke(brush: Stamp({metres}), path: [(128, 128)], radius: 90), MovePoint(spline: "v", index: 1, to: (128, {y}))"#
            )
        };
        project.fork(&work(100, 4), &work(160, 2));
        assert!(!project.merge("git merge theirs"));
        let printed = project.fails("caldera check map");
        assert!(printed.lines().next().unwrap().contains("the river"), "{printed}");
        assert!(!printed.contains("puddle"), "{printed}");
        project
            .edit(&format!("Resolve(take: Ours, conflict: Item(Spline({})))", project.first_id("splines")));
        project.take(terrain_side);
        assert!(project.height(128, 100) < -1.0, "{terrain_side}");
        assert!(project.height(128, 160) > 0.5, "{terrain_side}");
        assert_eq!([project.material(128, 100), project.material(128, 160)], ["basalt", "grass"]);
    }
}

#[test]
fn taking_our_road_takes_their_bed_away() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    let road = r#"Road(name: "r", path: [(90, 20), (90, 120), (90, 230)], width: 4),"#;
    project.fork(road, &format!(r#"{road} MovePoint(spline: "r", index: 1, to: (70, 120))"#));
    assert!(!project.merge("git merge theirs"));
    project.take("Ours");
    assert_eq!([project.material(90, 120), project.material(70, 120)], ["gravel", "grass"]);
}

#[test]
fn removing_a_river_that_the_other_side_has_timed_is_one_conflict() {
    let project = Project::new("--tiles 1x1", RIVER).in_git(true);
    project.fork("", r#"Remove("v")"#);
    project.commit_lava_start_time(30);
    assert!(!project.merge("git merge theirs"));
    assert!(project.fails("caldera check map").contains("1 error"));
    project.edit(&format!("Resolve(take: Theirs, conflict: Item(Shape({})))", project.first_id("lava")));
    assert_eq!(project.map().shapes().count(), 0);
}
