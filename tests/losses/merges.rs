use std::fs;

use crate::{Site, square, stamp};

const RIVER: &str = r#"River(name: "v", path: [(20, 50), (120, 50), (240, 50)], width: 8, lava: true)"#;

impl Site {
    pub fn in_git(self, is_set_up: bool) -> Self {
        self.run("git init --initial-branch main");
        if is_set_up {
            self.run("caldera vcs setup map");
        }
        self.commit("");
        self
    }

    /// With a second checkout in `other`.
    fn in_subversion(self) -> Self {
        self.run("svnadmin create server");
        let url = format!("file://{}", self.0.path("server").display());
        self.run(&format!("svn checkout {url} map"));
        for line in ["caldera vcs setup map", "svn add --force map", "svn commit map --message start"] {
            self.run(line);
        }
        self.run(&format!("svn checkout {url} other"));
        self
    }

    fn edit_the_other(&self, edits: &str) {
        self.0.write("script.ron", format!("[{edits}]"));
        self.run("caldera apply other script.ron");
        self.run("svn add --force other");
    }

    pub fn commit(&self, edits: &str) {
        self.edit(edits);
        self.run("git add map");
        self.run("git commit --allow-empty --message work");
    }

    /// Commits each side's edits, theirs on a branch of that name.
    fn fork(&self, ours: &str, theirs: &str) {
        self.run("git checkout -b theirs");
        self.commit(theirs);
        self.run("git checkout main");
        self.commit(ours);
    }

    /// Returns whether all is resolved.
    fn merge(&self, command: &str) -> bool {
        self.command(command).output().unwrap();
        self.command("caldera vcs resolve map").output().unwrap().status.success()
    }

    fn take(&self, side: &str) {
        self.edit(&format!("Resolve(take: {side})"));
        self.run("caldera vcs resolve map");
        self.commit("");
    }

    /// Each branch keeps its own side. It ends on theirs.
    fn merge_each_other(&self) {
        self.run("git tag ours");
        for (branch, other) in [("main", "theirs"), ("theirs", "ours")] {
            self.run(&format!("git checkout {branch}"));
            assert!(!self.merge(&format!("git merge {other}")));
            self.take("Ours");
        }
    }

    /// The x and the scale of each prop.
    fn places_and_scales(&self) -> Vec<(f64, f64)> {
        self.props().iter().map(|prop| (prop.position()[0], prop.scale())).collect()
    }

    /// Commits a time for every puddle to appear at.
    fn time_the_lava(&self, seconds: i32) {
        let timed = format!("kind: Puddle, appears: {seconds},");
        self.0.write("map/lava.ron", self.text("map/lava.ron").replace("kind: Puddle,", &timed));
        self.commit("");
    }

    fn first_id(&self, list: &str) -> String {
        self.0.json(&["info", "map", "--props"])[list][0]["id"].to_string()
    }
}

#[test]
fn a_merge_that_is_abandoned_and_begun_again_has_both_sides() {
    for is_set_up in [true, false] {
        let site = Site::new("--tiles 1x1", &stamp(20, 200, 1)).in_git(is_set_up);
        site.fork(&stamp(100, 100, 5), &(stamp(100, 100, 8) + &stamp(20, 20, 3)));
        assert!(!site.merge("git merge theirs"));
        site.edit("Resolve(take: Ours)");
        site.run("git reset --hard");
        site.commit(&stamp(200, 200, 2));
        assert!(!site.merge("git merge theirs"));
        site.take("Theirs");
        assert_eq!([20, 100, 200].map(|place| site.height(place, place)), [3.0, 8.0, 2.0]);
    }
}

#[test]
fn two_who_settled_one_conflict_differently_conflict_again() {
    for is_set_up in [true, false] {
        let site = Site::new("--tiles 1x1", &stamp(20, 200, 1)).in_git(is_set_up);
        site.fork(&stamp(100, 100, 5), &stamp(100, 100, 8));
        site.merge_each_other();
        assert!(!site.merge("git merge main"));
        site.take("Theirs");
        assert_eq!(site.height(100, 100), 5.0);
    }
}

#[test]
fn two_who_settled_a_prop_in_different_tiles_conflict_again() {
    for (is_set_up, side, x) in [(true, "Ours", 300.0), (true, "Theirs", 200.0), (false, "Ours", 300.0)] {
        let site = Site::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(is_set_up);
        let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50))", site.first_id("props"));
        site.fork(&to(200), &to(300));
        site.merge_each_other();
        assert!(!site.merge("git merge main"));
        site.take(side);
        assert_eq!(Vec::from_iter(site.props().iter().map(|prop| prop.position()[0])), [x]);
    }
}

#[test]
fn two_who_gave_a_moved_prop_different_scales_conflict_again() {
    for is_set_up in [true, false] {
        let site = Site::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(is_set_up);
        let set = |fields: &str| format!("SetProp(id: {}, {fields})", site.first_id("props"));
        site.fork(&set("at: (300, 50), scale: 2"), &set("scale: 3"));
        site.merge_each_other();
        assert_eq!(site.places_and_scales(), [(300.0, 3.0)]);
        site.fails("git merge main");
        site.fails("caldera vcs resolve map");
        site.take("Theirs");
        assert_eq!(site.places_and_scales(), [(300.0, 2.0)]);
    }
}

#[test]
fn a_prop_that_both_sides_move_is_one_conflict_and_keeps_its_other_changes() {
    for (our_x, side, x) in
        [(290, "Ours", 290.0), (290, "Theirs", 300.0), (600, "Ours", 600.0), (600, "Theirs", 300.0)]
    {
        let site = Site::new("--tiles 3x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
        let set = |fields: &str| format!("SetProp(id: {}, {fields})", site.first_id("props"));
        site.fork(&set(&format!("at: ({our_x}, 50), scale: 2")), &set("at: (300, 50)"));
        assert!(!site.merge("git merge theirs"));
        assert!(site.fails("caldera check map").contains("1 error"));
        assert_eq!(site.places_and_scales(), [(our_x.into(), 2.0)]);
        site.take(side);
        assert_eq!(site.places_and_scales(), [(x, 2.0)]);
    }
}

#[test]
fn removing_a_prop_that_both_sides_moved_alike_is_a_conflict() {
    let site = Site::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
    let id = site.first_id("props");
    let moved = format!("SetProp(id: {id}, at: (300, 50)),");
    site.fork(&moved, &format!("{moved} RemoveProp(id: {id})"));
    assert!(!site.merge("git merge theirs"));
    site.take("Theirs");
    assert_eq!(site.places_and_scales(), []);
}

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
fn a_moved_prop_that_is_changed_in_a_text_editor_merges_too() {
    let site = Site::new("--tiles 3x1", r#"Prop(model: "tree", at: (250, 50), scale: 2)"#).in_git(true);
    let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50))", site.first_id("props"));
    site.commit(&to(300));
    site.fork("", &to(600));
    site.0.write("map/props/1_0.ron", site.text("map/props/1_0.ron").replace("scale: 2", "scale: 4"));
    site.commit("");
    assert!(site.merge("git merge theirs"));
    assert_eq!(site.places_and_scales(), [(600.0, 4.0)]);
}

#[test]
fn reverting_the_commit_that_added_a_tile_takes_back_only_its_work() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    site.commit(&stamp(50, 50, 5));
    site.commit(&stamp(200, 200, 3));
    assert!(site.merge("git revert HEAD^"));
    assert_eq!([50, 200].map(|place| site.height(place, place)), [0.0, 3.0]);
}

#[test]
fn a_criss_cross_merge_knows_that_an_ancestor_deleted_a_tile() {
    // In the second case the tile ends as it began, so git calls no driver.
    for (options, later, far_hill) in
        [("--no-edit", "", 3.0), ("--no-commit", stamp(200, 200, -3).as_str(), 0.0)]
    {
        let site = Site::new("--tiles 1x1", "").in_git(true);
        site.commit(&stamp(50, 50, 5));
        site.fork(&stamp(200, 200, 3), "");
        site.run("git tag ours");
        site.run("git checkout theirs");
        site.run("git revert HEAD^");
        for (branch, other) in [("main", "theirs"), ("theirs", "ours")] {
            site.run(&format!("git checkout {branch}"));
            assert!(site.merge(&format!("git merge {other}")));
            site.commit("");
        }
        // The ancestors have taken this hill away, so making it again is a change.
        site.commit(&(stamp(50, 50, 5) + later));
        assert!(site.merge(&format!("git merge {options} main")));
        assert_eq!([50, 200].map(|place| site.height(place, place)), [5.0, far_hill]);
    }
}

#[test]
fn a_material_that_outlasts_the_revert_of_its_import_keeps_its_image() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30])).save(site.0.path("moss.png")).unwrap();
    site.commit(r#"ImportMaterial(name: "moss", colour: "moss.png")"#);
    site.commit(r#"SetMaterial(material: "moss", scale: 9)"#);
    assert!(!site.merge("git revert HEAD^"));
    site.take("Ours");
    site.assert_is_sound();
    assert!(site.run("git ls-files map/images").contains(".png"));
}

/// With the material "moss" and the model "hut" in it.
fn with_imports() -> Site {
    let site = Site::new("--tiles 2x1", "");
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30])).save(site.0.path("moss.png")).unwrap();
    let hut = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/4/models/cad0501fcafea577.glb");
    fs::copy(hut, site.0.path("hut.glb")).unwrap();
    site.edit(
        r#"ImportMaterial(name: "moss", colour: "moss.png"), ImportModel(name: "hut", file: "hut.glb")"#,
    );
    site
}

const USES: &str = r#"Stroke(brush: Paint("moss"), path: [(256, 60)], radius: 6, strength: 1, seconds: 30),
    Prop(model: "hut", at: (300, 200))"#;
const REMOVALS: &str = r#"RemoveMaterial("moss"), RemoveModel("hut")"#;

#[test]
fn a_material_and_a_model_outlast_their_removal_if_the_other_side_has_used_them() {
    for (ours, theirs) in [(USES, REMOVALS), (REMOVALS, USES)] {
        let site = with_imports().in_git(true);
        site.fork(ours, theirs);
        site.run("git merge theirs");
        assert!(site.fails("caldera check map").contains("`caldera vcs resolve` restores it"));
        let said = site.run("caldera vcs resolve map");
        assert!(said.contains(r#"the material "moss""#) && said.contains(r#"the model "hut""#), "{said}");
        site.assert_is_sound();
        assert_eq!((site.material(256, 60), site.props().len()), ("moss".into(), 1));
        assert_eq!(site.run("git diff --name-only"), "");
    }
}

#[test]
fn a_material_and_a_model_outlast_their_removal_in_subversion() {
    let site = with_imports().in_subversion();
    site.edit_the_other(REMOVALS);
    site.run("svn delete other/images other/models");
    site.run("svn commit other --message removals");
    site.edit(USES);
    site.run("svn update map");
    site.run("caldera vcs resolve map");
    site.assert_is_sound();
    assert_eq!((site.material(256, 60), site.props().len()), ("moss".into(), 1));
}

#[test]
fn a_removal_that_nothing_contradicts_stands() {
    let site = with_imports().in_git(true);
    site.commit(USES);
    site.fork(&stamp(100, 200, 3), REMOVALS);
    assert!(site.merge("git merge theirs"));
    site.assert_is_sound();
    assert!(!site.text("map/materials.ron").contains("moss") && site.props().is_empty());
}

#[test]
fn a_new_rule_and_a_new_road_keep_a_material_that_the_other_side_removed_or_renamed() {
    let rule = r#"Rules([(material: "moss")])"#;
    let road = r#"Road(path: [(20, 60), (120, 60)], width: 6, material: "moss")"#;
    let renaming = r#"SetMaterial(material: "moss", name: "fern")"#;
    for (ours, theirs, name) in [(rule, REMOVALS, "moss"), (road, REMOVALS, "moss"), (rule, renaming, "fern")]
    {
        let site = with_imports().in_git(true);
        site.fork(ours, theirs);
        assert!(site.merge("git merge theirs"));
        site.assert_is_sound();
        assert!(site.text("map/materials.ron").contains(name));
        assert_eq!(site.text("map/rules.ron").contains(name), ours == rule);
    }
}

#[test]
fn a_prop_that_one_kept_and_one_removed_conflicts_again_whatever_git_makes_of_the_lines() {
    for is_set_up in [true, false] {
        let trees = [20, 40, 60].map(|x| format!(r#"Prop(model: "tree", at: ({x}, 20)),"#)).concat();
        let site = Site::new("--tiles 1x1", &trees).in_git(is_set_up);
        let mut ids = Vec::from_iter(site.props().iter().map(|prop| format!("\"{:016x}\"", prop.id())));
        ids.sort();
        // The lines on either side of it then stand in git's base too, between the markers.
        let scales = String::from_iter(ids.iter().map(|id| format!("SetProp(id: {id}, scale: 2),")));
        site.fork(&scales, &format!("RemoveProp(id: {})", ids[1]));
        site.merge_each_other();
        assert!(!site.merge("git merge --no-commit main"));
        site.take("Theirs");
        assert_eq!(site.props().iter().filter(|prop| prop.scale() == 2.0).count(), 3);
    }
}

#[test]
fn a_small_tile_in_git_lfs_merges_with_a_large_one() {
    let site = Site::new("--tiles 1x1", "Stroke(brush: CutHole, path: [(9, 9)], radius: 2)");
    ["git init", "git lfs install --local --skip-repo"].iter().for_each(|line| drop(site.run(line)));
    site.0.write(".gitattributes", "*.tile filter=lfs diff=lfs merge=lfs -text\n");
    site.run("git symbolic-ref HEAD refs/heads/main");
    let site = site.in_git(true);
    let noise = "Stroke(brush: Noise, path: [(60, 200)], radius: 40),";
    site.fork("Stroke(brush: CutHole, path: [(9, 19)], radius: 2)", &(stamp(200, 100, 3) + noise));
    site.run("git merge theirs");
    assert!(site.run("git cat-file blob HEAD:map/tiles/0_0.tile").starts_with("version https://git-lfs"));
    assert!(site.height(200, 100) == 3.0 && !site.map().is_solid(9.0, 19.0).unwrap());
}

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
fn a_prop_moved_over_a_border_keeps_the_other_sides_change() {
    for (is_set_up, moved_by_us) in [(true, true), (true, false), (false, true), (false, false)] {
        let site = Site::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(is_set_up);
        let id = site.first_id("props");
        let mut edits = ["scale: 2", "at: (300, 50)"].map(|field| format!("SetProp(id: {id}, {field})"));
        edits.rotate_left(usize::from(moved_by_us));
        site.fork(&edits[0], &edits[1]);
        assert!(site.merge("git merge theirs"));
        assert_eq!(site.places_and_scales(), [(300.0, 2.0)]);
    }
}

#[test]
fn a_prop_that_went_over_a_border_and_back_follows_the_other_sides_move() {
    let site = Site::new("--tiles 2x1", r#"Prop(model: "tree", at: (250, 50))"#).in_git(true);
    let to = |x: i32| format!("SetProp(id: {}, at: ({x}, 50)),", site.first_id("props"));
    site.fork(&(to(280) + &to(250)), &to(300));
    assert!(site.merge("git merge theirs"));
    assert_eq!(Vec::from_iter(site.props().iter().map(|prop| prop.position()[0])), [300.0]);
}

#[test]
fn reverting_an_earlier_move_of_a_prop_never_doubles_it() {
    for (side, place) in [("Ours", [300.0, 300.0]), ("Theirs", [250.0, 250.0])] {
        let site = Site::new("--tiles 2x2", r#"Prop(model: "tree", at: (250, 250))"#).in_git(true);
        let id = site.first_id("props");
        [(300, 250), (300, 300)].iter().for_each(|to| site.commit(&format!("SetProp(id: {id}, at: {to:?})")));
        assert!(!site.merge("git revert HEAD^"));
        site.take(side);
        assert_eq!(
            Vec::from_iter(site.props().iter().map(|prop| prop.position())),
            [[place[0], place[1], 0.0]]
        );
    }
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

#[test]
fn a_conflict_stops_a_bake_and_an_export_unless_it_is_allowed() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    site.fork(&stamp(100, 100, 5), &stamp(100, 100, 8));
    assert!(!site.merge("git merge theirs"));
    for command in ["caldera bake map --only nav -o out", "caldera export map --for geotiff -o out"] {
        let said = site.fails(command);
        assert!(said.contains("0_0.tile") && said.contains("--allow-conflicts"), "{said}");
        assert!(!site.0.path("out").exists());
        site.run(&format!("{command} --allow-conflicts"));
        fs::remove_dir_all(site.0.path("out")).unwrap();
    }
}

#[test]
fn check_names_a_forest_that_a_merge_puts_in_a_road() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    let forest = format!(r#"Scatter(model: "pine", spacing: 8, {})"#, square([20, 20, 200, 200]));
    site.fork(r#"Road(name: "lane", path: [(5, 99), (250, 99)], width: 12)"#, &forest);
    assert!(site.merge("git merge theirs"));
    assert!(site.run("caldera check map").contains(r#"in the road "lane""#));
}

#[test]
fn two_materials_that_a_merge_by_lines_gives_one_name_both_stay() {
    let site = Site::new("--tiles 1x1", "").in_git(false);
    let rename = |material: &str| format!(r#"SetMaterial(material: "{material}", name: "mud")"#);
    site.fork(&rename("dirt"), &rename("ash"));
    site.run("git merge theirs");
    let materials = site.0.json(&["info", "map"])["materials"].as_array().unwrap().clone();
    let muds = materials.iter().filter(|name| name.as_str().unwrap().starts_with("mud"));
    assert_eq!((materials.len(), muds.count()), (8, 2));
}
