//! Work in land that the other side has cropped.

use super::*;

#[test]
fn a_prop_whose_first_tile_is_cropped_still_merges() {
    let site = Site::new("--tiles 3x1", r#"Prop(model: "tree", at: (700, 50))"#).in_git(true);
    let id = site.first_id("props");
    let set = |fields: &str| format!("SetProp(id: {id}, {fields}),");
    site.commit(&(set("at: (250, 50)") + "Crop(east: 2)"));
    site.fork(&set("scale: 2"), &set("at: (200, 50), scale: 3"));
    assert!(!site.merge("git merge theirs"));
    let said = site.fails("caldera check map");
    assert!(said.contains("both sides changed the prop") && said.contains("1 error"), "{said}");
    site.edit(&format!("Resolve(take: Ours, conflict: Prop(id: {id}, near: (250, 50)))"));
    site.run("caldera vcs resolve map");
    assert_eq!(site.places_and_scales(), [(200.0, 2.0)]);
    site.assert_is_sound();
}

#[test]
fn work_in_a_cropped_tile_is_a_conflict_that_either_side_can_win() {
    for (side, is_kept) in [("Ours", false), ("Theirs", true)] {
        let site = Site::new("--tiles 2x1", "").in_git(true);
        site.fork("Crop(east: 1)", &(stamp(400, 100, 5) + r#"Prop(model: "tree", at: (400, 50))"#));
        assert!(!site.merge("git merge theirs"));
        assert!(site.fails("caldera check map").contains("cropped"));
        site.take(side);
        assert_eq!(site.map().contains(400.0, 100.0).then(|| site.height(400, 100)), is_kept.then_some(5.0));
        assert_eq!(site.props().len(), usize::from(is_kept));
        site.assert_is_sound();
    }
}

/// Two tiles that a crop of the east takes, each with a hill and two trees.
fn with_an_east() -> Site {
    let trees = [(400, 50), (410, 50), (400, 300), (410, 300)]
        .map(|at| format!(r#"Prop(model: "tree", at: {at:?}),"#));
    Site::new("--tiles 2x2", &(trees.concat() + &stamp(400, 100, 7) + &stamp(400, 400, 9)))
}

/// Each changes one file of one of those tiles.
fn works_in_the_east(site: &Site) -> [String; 2] {
    let [one, other] = [400.0, 410.0].map(|x| {
        let props = site.props();
        format!("\"{:016x}\"", props.iter().find(|prop| prop.position()[..2] == [x, 50.0]).unwrap().id())
    });
    [stamp(460, 200, 5), format!("SetProp(id: {one}, scale: 2), RemoveProp(id: {other})")]
}

fn east_of(site: &Site) -> ([f64; 3], Vec<(f64, f64)>) {
    ([(400, 100), (400, 400), (460, 200)].map(|(x, y)| site.height(x, y)), site.places_and_scales())
}

#[test]
fn taking_the_work_in_a_cropped_tile_brings_back_all_the_land_and_props_round_it() {
    for (work, is_ours, is_set_up) in [(0, true, true), (1, false, true), (0, false, false), (1, true, false)]
    {
        let (site, alone) = (with_an_east().in_git(is_set_up), with_an_east());
        let work = &works_in_the_east(&site)[work];
        alone.edit(work);
        let [ours, theirs] = if is_ours { [work, "Crop(east: 1)"] } else { ["Crop(east: 1)", work] };
        site.fork(ours, theirs);
        assert!(!site.merge("git merge theirs"));
        site.take(if is_ours { "Ours" } else { "Theirs" });
        assert_eq!(east_of(&site), east_of(&alone));
        site.assert_is_sound();
    }
}

#[test]
fn taking_the_work_in_a_cropped_tile_brings_back_the_rest_in_subversion_too() {
    for (work, is_ours) in [(0, true), (1, true), (0, false), (1, false)] {
        let (site, alone) = (with_an_east().in_subversion(), with_an_east());
        let work = &works_in_the_east(&site)[work];
        alone.edit(work);
        let [ours, theirs] = if is_ours { [work, "Crop(east: 1)"] } else { ["Crop(east: 1)", work] };
        site.edit_the_other(theirs);
        site.run("svn commit other --message work");
        site.edit(ours);
        assert!(!site.merge("svn update map --accept postpone"));
        site.edit(if is_ours { "Resolve(take: Ours)" } else { "Resolve(take: Theirs)" });
        site.run("caldera vcs resolve map");
        assert_eq!(east_of(&site), east_of(&alone));
        site.assert_is_sound();
    }
}

#[test]
fn a_prop_that_is_moved_into_a_cropped_tile_goes_back_if_the_crop_is_taken() {
    for (our_scale, side, found) in
        [(1, "Ours", (240.0, 1.0)), (2, "Ours", (240.0, 2.0)), (2, "Theirs", (600.0, 2.0))]
    {
        let site = Site::new("--tiles 3x1", r#"Prop(model: "tree", at: (240, 50))"#).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields}),", site.first_id("props"));
        site.fork(&(set(&format!("scale: {our_scale}")) + "Crop(east: 1)"), &set("at: (600, 50)"));
        assert!(!site.merge("git merge theirs"));
        site.take(side);
        assert_eq!(site.places_and_scales(), [found]);
        site.assert_is_sound();
    }
}

#[test]
fn a_crop_leaves_a_prop_that_either_side_has_moved_out() {
    for (made_at, is_moved_by_us) in [(600, true), (600, false), (100, true), (100, false)] {
        let site =
            Site::new("--tiles 3x1", &format!(r#"Prop(model: "tree", at: ({made_at}, 50))"#)).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields}),", site.first_id("props"));
        site.commit(&set("at: (600, 50)"));
        match is_moved_by_us {
            true => site.fork(&(set("at: (300, 50)") + "Crop(east: 1)"), &set("scale: 2")),
            false => site.fork("Crop(east: 1)", &set("at: (300, 50), scale: 2")),
        }
        assert!(site.merge("git merge theirs"));
        assert_eq!(site.places_and_scales(), [(300.0, 2.0)]);
        site.assert_is_sound();
    }
}
