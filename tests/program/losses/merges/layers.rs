//! Layers, landforms and woods in merges.

use super::*;

fn on_detail(edit: &str) -> String {
    format!(r#"OnLayer(layer: "detail", edit: {}),"#, edit.trim_end_matches(','))
}

#[test]
fn keeping_a_layer_that_the_other_side_removed_restores_all_of_it() {
    for (side, has_driver) in [("Ours", true), ("Theirs", true), ("Theirs", false)] {
        let layer = [
            r#"AddLayer(name: "detail"),"#,
            &on_detail(&stamp(100, 100, 5)),
            &on_detail(&stamp(400, 100, 7)),
        ];
        let project = Project::new("--tiles 2x1", &layer.concat()).in_git(has_driver);
        project.fork(r#"RemoveLayer("detail")"#, &on_detail(&stamp(160, 160, 3)));
        assert!(!project.merge("git merge theirs"));
        assert!(project.fails("caldera check map").contains("detail"));
        project.take(side);
        let heights = [(100, 100), (400, 100), (160, 160)].map(|(x, y)| project.height(x, y));
        assert_eq!(heights, if side == "Ours" { [0.0; 3] } else { [5.0, 7.0, 3.0] });
        project.assert_passes_check();
    }
}

#[test]
fn a_mountain_that_one_side_moved_and_the_other_lowered_is_both() {
    let mountain = format!(r#"Mountain(name: "peak", {}, height: 40),"#, rectangle([60, 60, 200, 200]));
    let [moved, lowered] =
        ["shift: (150, 0)", "height: 20"].map(|field| format!(r#"SetLandform(landform: "peak", {field}),"#));
    let project = Project::new("--tiles 2x1", &mountain).in_git(true);
    project.fork(&moved, &lowered);
    assert!(project.merge("git merge theirs"));
    let both = Project::new("--tiles 2x1", &[mountain, moved, lowered].concat());
    for x in [130, 250, 280] {
        assert_eq!(project.height(x, 130), both.height(x, 130));
    }
    project.assert_passes_check();
}

#[test]
fn a_wood_makes_way_for_a_road_from_the_other_side() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    let wood =
        format!(r#"Scatter(name: "wood", model: "tree", spacing: 5, {})"#, rectangle([60, 60, 200, 200]));
    project.fork(&wood, "Road(path: [(20, 128), (240, 128)], width: 8)");
    assert!(project.merge("git merge --no-commit theirs"));
    let props = project.props();
    assert!(props.len() > 100 && props.iter().all(|prop| (prop.position()[1] - 128.0).abs() > 4.0));
}

#[test]
fn two_changes_to_a_road_merge_in_a_tile_with_hand_work_on_a_mountain() {
    let land = format!("Mountain({}, height: 9), {}", rectangle([150, 20, 230, 100]), stamp(190, 60, 3));
    let road = r#"Road(name: "lane", path: [(60, 20), (60, 128), (60, 240)], width: 4),"#;
    let project = Project::new("--tiles 1x1", &[road, &land].concat()).in_git(true);
    project.fork(
        r#"MovePoint(spline: "lane", index: 0, to: (75, 20))"#,
        r#"SetSpline(spline: "lane", width: 7)"#,
    );
    assert!(project.merge("git merge theirs"));
    assert_eq!([project.material(75, 20), project.material(60, 20)], ["gravel", "grass"]);
    project.assert_passes_check();
}

#[test]
fn subversion_knows_which_side_removed_a_layer() {
    let [removal, work] = [r#"RemoveLayer("detail")"#, &on_detail(&stamp(160, 160, 3))];
    for [ours, theirs] in [[removal, work], [work, removal]] {
        let layer = r#"AddLayer(name: "detail"),"#.to_owned() + &on_detail(&stamp(100, 100, 5));
        let project = Project::new("--tiles 1x1", &layer).in_subversion();
        project.edit_other_checkout(theirs);
        project.run("svn commit other --message work");
        project.edit(ours);
        assert!(!project.merge("svn update map --accept postpone"));
        project.edit("Resolve(take: Ours)");
        assert_eq!(project.height(160, 160), if ours == work { 3.0 } else { 0.0 });
    }
}

#[test]
fn two_designers_of_whom_one_kept_a_removed_layer_conflict_again() {
    let layer = r#"AddLayer(name: "detail"),"#.to_owned() + &on_detail(&stamp(100, 100, 5));
    let project = Project::new("--tiles 1x1", &layer).in_git(true);
    project.fork(r#"RemoveLayer("detail")"#, &on_detail(&stamp(160, 160, 3)));
    project.merge_each_other();
    assert!(!project.merge("git merge --no-commit main"));
    project.take("Ours");
    assert_eq!([project.height(100, 100), project.height(160, 160)], [5.0, 3.0]);
}

#[test]
fn a_contested_layer_is_restored_whole_after_other_work_in_its_tile() {
    let layers =
        r#"AddLayer(name: "other"), AddLayer(name: "detail"),"#.to_owned() + &on_detail(&stamp(100, 100, 5));
    let project = Project::new("--tiles 1x1", &layers).in_git(true);
    project.fork(r#"SetLayer(layer: "detail", locked: true)"#, r#"RemoveLayer("detail")"#);
    assert!(!project.merge("git merge theirs"));
    project.edit(&format!(r#"OnLayer(layer: "other", edit: {})"#, stamp(200, 200, 1).trim_end_matches(',')));
    project.take("Ours");
    assert_eq!([project.height(100, 100), project.height(200, 200)], [5.0, 1.0]);
}
