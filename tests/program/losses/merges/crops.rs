//! Edits of terrain that the other side has cropped.

use super::*;

#[test]
fn a_prop_whose_first_tile_is_cropped_still_merges() {
    let project = Project::new("--tiles 3x1", r#"Prop(model: "tree", at: (700, 50))"#).in_git(true);
    let id = project.first_id("props");
    let set = |fields: &str| format!("SetProp(id: {id}, {fields}),");
    project.commit(&(set("at: (250, 50)") + "Crop(east: 2)"));
    project.fork(&set("scale: 2"), &set("at: (200, 50), scale: 3"));
    assert!(!project.merge("git merge theirs"));
    let printed = project.fails("caldera check map");
    assert!(printed.contains("both sides changed the prop"), "{printed}");
    assert!(printed.contains("1 error"), "{printed}");
    project.edit(&format!("Resolve(take: Ours, conflict: Prop(id: {id}, near: (250, 50)))"));
    project.run("caldera vcs resolve map");
    assert_eq!(project.prop_xs_and_scales(), [(200.0, 2.0)]);
    project.assert_passes_check();
}

#[test]
fn work_in_a_cropped_tile_is_a_conflict_that_either_side_can_win() {
    for (side, is_kept) in [("Ours", false), ("Theirs", true)] {
        let project = Project::new("--tiles 2x1", "").in_git(true);
        project.fork("Crop(east: 1)", &(stamp(400, 100, 5) + r#"Prop(model: "tree", at: (400, 50))"#));
        assert!(!project.merge("git merge theirs"));
        assert!(project.fails("caldera check map").contains("cropped"));
        project.take(side);
        assert_eq!(
            project.map().contains(400.0, 100.0).then(|| project.height(400, 100)),
            is_kept.then_some(5.0)
        );
        assert_eq!(project.props().len(), usize::from(is_kept));
        project.assert_passes_check();
    }
}

/// A map whose two eastern tiles, which `Crop(east: 1)` removes, each have a hill and two trees.
fn with_eastern_tiles() -> Project {
    let trees = [(400, 50), (410, 50), (400, 300), (410, 300)]
        .map(|at| format!(r#"Prop(model: "tree", at: {at:?}),"#));
    Project::new("--tiles 2x2", &(trees.concat() + &stamp(400, 100, 7) + &stamp(400, 400, 9)))
}

/// Two scripts, each of which changes one file of an eastern tile: its terrain, or its props.
fn eastern_edits(project: &Project) -> [String; 2] {
    let [one, other] = [400.0, 410.0].map(|x| {
        let props = project.props();
        format!("\"{:016x}\"", props.iter().find(|prop| prop.position()[..2] == [x, 50.0]).unwrap().id())
    });
    [stamp(460, 200, 5), format!("SetProp(id: {one}, scale: 2), RemoveProp(id: {other})")]
}

fn eastern_contents(project: &Project) -> ([f64; 3], Vec<(f64, f64)>) {
    ([(400, 100), (400, 400), (460, 200)].map(|(x, y)| project.height(x, y)), project.prop_xs_and_scales())
}

#[test]
fn taking_the_work_in_a_cropped_tile_restores_the_terrain_and_props_around_it() {
    for (work, is_ours, has_driver) in
        [(0, true, true), (1, false, true), (0, false, false), (1, true, false)]
    {
        let project = with_eastern_tiles().in_git(has_driver);
        let unmerged = with_eastern_tiles();
        let work = &eastern_edits(&project)[work];
        unmerged.edit(work);
        let [ours, theirs] = if is_ours { [work, "Crop(east: 1)"] } else { ["Crop(east: 1)", work] };
        project.fork(ours, theirs);
        assert!(!project.merge("git merge theirs"));
        project.take(if is_ours { "Ours" } else { "Theirs" });
        assert_eq!(eastern_contents(&project), eastern_contents(&unmerged));
        project.assert_passes_check();
    }
}

#[test]
fn taking_the_work_in_a_cropped_tile_brings_back_the_rest_in_subversion_too() {
    for (work, is_ours) in [(0, true), (1, true), (0, false), (1, false)] {
        let project = with_eastern_tiles().in_subversion();
        let unmerged = with_eastern_tiles();
        let work = &eastern_edits(&project)[work];
        unmerged.edit(work);
        let [ours, theirs] = if is_ours { [work, "Crop(east: 1)"] } else { ["Crop(east: 1)", work] };
        project.edit_other_checkout(theirs);
        project.run("svn commit other --message work");
        project.edit(ours);
        assert!(!project.merge("svn update map --accept postpone"));
        project.edit(if is_ours { "Resolve(take: Ours)" } else { "Resolve(take: Theirs)" });
        project.run("caldera vcs resolve map");
        assert_eq!(eastern_contents(&project), eastern_contents(&unmerged));
        project.assert_passes_check();
    }
}

#[test]
fn a_prop_that_is_moved_into_a_cropped_tile_goes_back_if_the_crop_is_taken() {
    for (our_scale, side, expected) in
        [(1, "Ours", (240.0, 1.0)), (2, "Ours", (240.0, 2.0)), (2, "Theirs", (600.0, 2.0))]
    {
        let project = Project::new("--tiles 3x1", r#"Prop(model: "tree", at: (240, 50))"#).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields}),", project.first_id("props"));
        project.fork(&(set(&format!("scale: {our_scale}")) + "Crop(east: 1)"), &set("at: (600, 50)"));
        assert!(!project.merge("git merge theirs"));
        project.take(side);
        assert_eq!(project.prop_xs_and_scales(), [expected]);
        project.assert_passes_check();
    }
}

#[test]
fn a_crop_leaves_a_prop_that_either_side_has_moved_out() {
    for (made_at, is_moved_by_us) in [(600, true), (600, false), (100, true), (100, false)] {
        let project =
            Project::new("--tiles 3x1", &format!(r#"Prop(model: "tree", at: ({made_at}, 50))"#)).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields}),", project.first_id("props"));
        project.commit(&set("at: (600, 50)"));
        if is_moved_by_us {
            project.fork(&(set("at: (300, 50)") + "Crop(east: 1)"), &set("scale: 2"));
        } else {
            project.fork("Crop(east: 1)", &set("at: (300, 50), scale: 2"));
        }
        assert!(project.merge("git merge theirs"));
        assert_eq!(project.prop_xs_and_scales(), [(300.0, 2.0)]);
        project.assert_passes_check();
    }
}
