//! Taking a side of land, roads and rivers.

use super::*;

#[test]
fn a_side_is_taken_at_every_edge_and_corner() {
    let places = [0, 128, 256].map(|x| [0, 128, 256].map(|y| (x, y))).concat();
    let stamps = |metres| String::from_iter(places.iter().map(|&(x, y)| stamp(x, y, metres)));
    let site = Site::new("--tiles 1x1", "").in_git(true);
    site.fork(&stamps(5), &stamps(8));
    assert!(!site.merge("git merge theirs"));
    site.take("Theirs");
    assert!(places.iter().all(|&(x, y)| site.height(x, y) == 8.0));
}

#[test]
fn a_side_fades_across_the_border_of_a_tile() {
    let site = Site::new("--tiles 2x1", "").in_git(true);
    let stroke = |brush, x, radius| format!("Stroke(brush: {brush}, path: [({x}, 90)], radius: {radius})");
    site.fork(&stroke("Raise", 260, 50), &stroke("Lower", 228, 26));
    assert!(!site.merge("git merge theirs"));
    site.take("Theirs");
    assert!(site.height(228, 90) < -12.0 && site.height(275, 90) > 15.0);
    assert!(site.steepest(200..300, 90) < 4.0, "{}", site.steepest(200..300, 90));
}

#[test]
fn a_side_that_goes_on_in_the_next_tile_is_not_added_to_it_again() {
    let site = Site::new("--tiles 2x1", "").in_git(true);
    let level = |metres, x, radius| {
        format!(
            "Stroke(brush: Flatten({metres}), path: [({x}, 90)], radius: {radius}, hardness: 1, strength: 1, seconds: 30)"
        )
    };
    site.fork(&level(2, 245, 10.6), &level(9, 256, 60.0));
    assert!(!site.merge("git merge theirs"));
    site.take("Theirs");
    assert!((230..280).all(|x| site.height(x, 90) == 9.0));
}

#[test]
fn different_fields_of_a_shape_and_of_a_road_merge() {
    let start = r#"Lava(kind: Puddle, centre: (50, 50), radius: 5), Road(name: "r", path: [(9, 200), (240, 200)], width: 4)"#;
    for is_set_up in [true, false] {
        let site = Site::new("--tiles 1x1", start).in_git(is_set_up);
        let id = site.first_id("lava");
        site.fork(
            &format!(
                r#"MoveLava(id: {id}, to: (150, 50)), MovePoint(spline: "r", index: 1, to: (240, 120))"#
            ),
            &format!(r#"ResizeLava(id: {id}, radius: 30), SetSpline(spline: "r", index: 0, width: 24)"#),
        );
        assert!(site.merge("git merge theirs"));
        assert!(site.map().is_lava(168.0, 50.0, 0.0).unwrap());
        assert_eq!([site.material(125, 165), site.material(220, 200)], ["gravel", "grass"]);
    }
}

#[test]
fn a_river_that_one_side_lengthens_or_shortens_has_the_other_sides_timing_throughout() {
    for point in ["index: 1, to: (120, 200)", "index: 2, to: (160, 50)"] {
        let site = Site::new("--tiles 1x1", RIVER).in_git(true);
        site.fork(&format!(r#"MovePoint(spline: "v", {point})"#), "");
        let puddles = site.map().shapes().count();
        site.run("git checkout theirs");
        site.time_the_lava(90);
        assert!(site.merge("git merge main"));
        assert_eq!(
            [site.text("map/lava.ron").matches("appears: 90").count(), site.map().shapes().count()],
            [puddles; 2]
        );
    }
}

#[test]
fn a_rivers_timing_is_one_conflict_and_either_side_lies_on_its_course() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    site.fork(RIVER, RIVER);
    site.time_the_lava(30);
    site.run("git checkout theirs");
    site.time_the_lava(90);
    site.run("git checkout main");
    site.merge_each_other();
    site.commit(r#"MovePoint(spline: "v", index: 1, to: (120, 120))"#);
    assert!(!site.merge("git merge main"));
    let said = site.fails("caldera check map");
    assert!(said.contains("the lava of the river") && said.contains("1 error"), "{said}");
    site.take("Theirs");
    assert_eq!([120.0, 50.0].map(|y| site.map().is_lava(120.0, y, 100.0).unwrap()), [true, false]);
    assert!(site.map().is_lava(20.0, 50.0, 60.0).unwrap());
}

#[test]
fn a_river_is_one_conflict_and_no_side_of_the_land_brings_the_other_course_back() {
    for land in ["Ours", "Theirs"] {
        let site = Site::new(
            "--tiles 1x1",
            r#"River(name: "v", path: [(20, 128), (128, 128), (240, 128)], width: 8, lava: true)"#,
        )
        .in_git(true);
        let work = |y: i32, metres: i32| {
            format!(
                r#"Stroke(brush: Stamp({metres}), path: [(128, 128)], radius: 90), MovePoint(spline: "v", index: 1, to: (128, {y}))"#
            )
        };
        site.fork(&work(100, 4), &work(160, 2));
        assert!(!site.merge("git merge theirs"));
        let said = site.fails("caldera check map");
        assert!(said.lines().next().unwrap().contains("the river") && !said.contains("puddle"), "{said}");
        site.edit(&format!("Resolve(take: Ours, conflict: Item(Spline({})))", site.first_id("splines")));
        site.take(land);
        assert!(site.height(128, 100) < -1.0 && site.height(128, 160) > 0.5, "{land}");
        assert_eq!([site.material(128, 100), site.material(128, 160)], ["basalt", "grass"]);
    }
}

#[test]
fn taking_our_road_takes_their_bed_away() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    let road = r#"Road(name: "r", path: [(90, 20), (90, 120), (90, 230)], width: 4),"#;
    site.fork(road, &format!(r#"{road} MovePoint(spline: "r", index: 1, to: (70, 120))"#));
    assert!(!site.merge("git merge theirs"));
    site.take("Ours");
    assert_eq!([site.material(90, 120), site.material(70, 120)], ["gravel", "grass"]);
}

#[test]
fn removing_a_river_that_the_other_side_has_timed_is_one_conflict() {
    let site = Site::new("--tiles 1x1", RIVER).in_git(true);
    site.fork("", r#"Remove("v")"#);
    site.time_the_lava(30);
    assert!(!site.merge("git merge theirs"));
    assert!(site.fails("caldera check map").contains("1 error"));
    site.edit(&format!("Resolve(take: Theirs, conflict: Item(Shape({})))", site.first_id("lava")));
    assert_eq!(site.map().shapes().count(), 0);
}
