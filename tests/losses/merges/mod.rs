mod crops;
mod imports;
mod land;
mod props;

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
