//! Props that both sides move, change or remove.

use super::*;

#[test]
fn two_designers_who_resolved_a_prop_in_different_tiles_conflict_again() {
    for (has_driver, side, x) in [(true, "Ours", 300.0), (true, "Theirs", 200.0), (false, "Ours", 300.0)] {
        let project = Project::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(has_driver);
        let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50))", project.first_id("props"));
        project.fork(&to(200), &to(300));
        project.merge_each_other();
        assert!(!project.merge("git merge main"));
        project.take(side);
        assert_eq!(Vec::from_iter(project.props().iter().map(|prop| prop.position()[0])), [x]);
    }
}

#[test]
fn two_designers_who_gave_a_moved_prop_different_scales_conflict_again() {
    for has_driver in [true, false] {
        let project = Project::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(has_driver);
        let set = |fields: &str| format!("SetProp(id: {}, {fields})", project.first_id("props"));
        project.fork(&set("at: (300, 50), scale: 2"), &set("scale: 3"));
        project.merge_each_other();
        assert_eq!(project.prop_xs_and_scales(), [(300.0, 3.0)]);
        project.fails("git merge main");
        project.fails("caldera vcs resolve map");
        project.take("Theirs");
        assert_eq!(project.prop_xs_and_scales(), [(300.0, 2.0)]);
    }
}

#[test]
fn a_prop_that_both_sides_move_is_one_conflict_and_keeps_its_other_changes() {
    for (our_x, side, x) in
        [(290, "Ours", 290.0), (290, "Theirs", 300.0), (600, "Ours", 600.0), (600, "Theirs", 300.0)]
    {
        let project = Project::new("--tiles 3x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields})", project.first_id("props"));
        project.fork(&set(&format!("at: ({our_x}, 50), scale: 2")), &set("at: (300, 50)"));
        assert!(!project.merge("git merge theirs"));
        assert!(project.fails("caldera check map").contains("1 error"));
        assert_eq!(project.prop_xs_and_scales(), [(our_x.into(), 2.0)]);
        project.take(side);
        assert_eq!(project.prop_xs_and_scales(), [(x, 2.0)]);
    }
}

#[test]
fn removing_a_prop_that_both_sides_moved_alike_is_a_conflict() {
    let project = Project::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
    let id = project.first_id("props");
    let moved = format!("SetProp(id: {id}, at: (300, 50)),");
    project.fork(&moved, &format!("{moved} RemoveProp(id: {id})"));
    assert!(!project.merge("git merge theirs"));
    project.take("Theirs");
    assert_eq!(project.prop_xs_and_scales(), []);
}

#[test]
fn a_moved_prop_that_is_changed_in_a_text_editor_merges_too() {
    let project = Project::new("--tiles 3x1", r#"Prop(model: "tree", at: (250, 50), scale: 2)"#).in_git(true);
    let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50))", project.first_id("props"));
    project.commit(&to(300));
    project.fork("", &to(600));
    project
        .sandbox
        .write("map/props/1_0.ron", project.text("map/props/1_0.ron").replace("scale: 2", "scale: 4"));
    project.commit("");
    assert!(project.merge("git merge theirs"));
    assert_eq!(project.prop_xs_and_scales(), [(600.0, 4.0)]);
}

#[test]
fn a_prop_that_one_kept_and_one_removed_conflicts_again_whatever_git_makes_of_the_lines() {
    for has_driver in [true, false] {
        let trees = [20, 40, 60].map(|x| format!(r#"Prop(model: "tree", at: ({x}, 20)),"#)).concat();
        let project = Project::new("--tiles 1x1", &trees).in_git(has_driver);
        let mut ids = Vec::from_iter(project.props().iter().map(|prop| format!("\"{:016x}\"", prop.id())));
        ids.sort();
        // Changing the removed prop's neighbours puts their lines between the conflict markers in git's base too.
        let scales = String::from_iter(ids.iter().map(|id| format!("SetProp(id: {id}, scale: 2),")));
        project.fork(&scales, &format!("RemoveProp(id: {})", ids[1]));
        project.merge_each_other();
        assert!(!project.merge("git merge --no-commit main"));
        project.take("Theirs");
        assert_eq!(project.props().iter().filter(|prop| prop.scale() == 2.0).count(), 3);
    }
}

#[test]
fn a_prop_moved_over_a_border_keeps_the_other_sides_change() {
    for (has_driver, moved_by_us) in [(true, true), (true, false), (false, true), (false, false)] {
        let project = Project::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(has_driver);
        let id = project.first_id("props");
        let mut edits = ["scale: 2", "at: (300, 50)"].map(|field| format!("SetProp(id: {id}, {field})"));
        edits.rotate_left(usize::from(moved_by_us));
        project.fork(&edits[0], &edits[1]);
        assert!(project.merge("git merge theirs"));
        assert_eq!(project.prop_xs_and_scales(), [(300.0, 2.0)]);
    }
}

#[test]
fn a_prop_that_went_over_a_border_and_back_follows_the_other_sides_move() {
    let project = Project::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
    let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50)),", project.first_id("props"));
    project.fork(&(to(280) + &to(250)), &to(300));
    assert!(project.merge("git merge theirs"));
    assert_eq!(Vec::from_iter(project.props().iter().map(|prop| prop.position()[0])), [300.0]);
}

#[test]
fn reverting_an_earlier_move_of_a_prop_never_doubles_it() {
    for (side, position) in [("Ours", [300.0, 300.0]), ("Theirs", [250.0, 250.0])] {
        let project = Project::new("--tiles 2x2", r#"Prop(model: "tree", at: (250, 250))"#).in_git(true);
        let id = project.first_id("props");
        for to in [(300, 250), (300, 300)] {
            project.commit(&format!("SetProp(id: {id}, at: {to:?})"));
        }
        assert!(!project.merge("git revert HEAD^"));
        project.take(side);
        assert_eq!(
            Vec::from_iter(project.props().iter().map(|prop| prop.position())),
            [[position[0], position[1], 0.0]]
        );
    }
}
