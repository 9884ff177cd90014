//! Merges through real git and real Subversion.

mod crops;
mod imports;
mod layers;
mod props;
mod terrain;

use std::fs;

use crate::losses::{Project, rectangle, stamp};

const RIVER: &str = r#"River(name: "v", path: [(20, 50), (120, 50), (240, 50)], width: 8, lava: true)"#;

impl Project {
    /// Commits the map to a new git repository, with or without the merge driver.
    pub fn in_git(self, has_driver: bool) -> Self {
        self.run("git init --initial-branch main");
        if has_driver {
            self.run("caldera vcs setup map");
        }
        self.commit("");
        self
    }

    /// Commits the map to a new Subversion repository, and makes a second checkout in `other`.
    fn in_subversion(self) -> Self {
        self.run("svnadmin create server");
        let url = format!("file://{}", self.sandbox.path("server").display());
        self.run(&format!("svn checkout {url} map"));
        for line in ["caldera vcs setup map", "svn add --force map", "svn commit map --message start"] {
            self.run(line);
        }
        self.run(&format!("svn checkout {url} other"));
        self
    }

    fn edit_other_checkout(&self, edits: &str) {
        self.sandbox.write("script.ron", format!("[{edits}]"));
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

    /// Runs a merging command and then `vcs resolve`, and returns whether everything is resolved.
    fn merge(&self, command: &str) -> bool {
        self.command(command).output().unwrap();
        self.command("caldera vcs resolve map").output().unwrap().status.success()
    }

    fn take(&self, side: &str) {
        self.edit(&format!("Resolve(take: {side})"));
        self.run("caldera vcs resolve map");
        self.commit("");
    }

    /// Makes a criss-cross merge in which each branch keeps its own side, and leaves `theirs` checked out.
    fn merge_each_other(&self) {
        self.run("git tag ours");
        for (branch, other) in [("main", "theirs"), ("theirs", "ours")] {
            self.run(&format!("git checkout {branch}"));
            assert!(!self.merge(&format!("git merge {other}")));
            self.take("Ours");
        }
    }

    /// The x and the scale of each prop.
    fn prop_xs_and_scales(&self) -> Vec<(f64, f64)> {
        self.props().iter().map(|prop| (prop.position()[0], prop.scale())).collect()
    }

    /// Sets the time at which every puddle appears, and commits.
    fn commit_lava_start_time(&self, seconds: i32) {
        let timed = format!("kind: Puddle, appears: {seconds},");
        self.sandbox.write("map/lava.ron", self.text("map/lava.ron").replace("kind: Puddle,", &timed));
        self.commit("");
    }

    fn first_id(&self, list: &str) -> String {
        self.sandbox.json(&["info", "map", "--props"])[list][0]["id"].to_string()
    }
}

#[test]
fn a_merge_that_is_abandoned_and_begun_again_has_both_sides() {
    for has_driver in [true, false] {
        let project = Project::new("--tiles 1x1", &stamp(20, 200, 1)).in_git(has_driver);
        project.fork(&stamp(100, 100, 5), &(stamp(100, 100, 8) + &stamp(20, 20, 3)));
        assert!(!project.merge("git merge theirs"));
        project.edit("Resolve(take: Ours)");
        project.run("git reset --hard");
        project.commit(&stamp(200, 200, 2));
        assert!(!project.merge("git merge theirs"));
        project.take("Theirs");
        assert_eq!([20, 100, 200].map(|xy| project.height(xy, xy)), [3.0, 8.0, 2.0]);
    }
}

#[test]
fn two_designers_who_resolved_one_conflict_differently_conflict_again() {
    for has_driver in [true, false] {
        let project = Project::new("--tiles 1x1", &stamp(20, 200, 1)).in_git(has_driver);
        project.fork(&stamp(100, 100, 5), &stamp(100, 100, 8));
        project.merge_each_other();
        assert!(!project.merge("git merge main"));
        project.take("Theirs");
        assert_eq!(project.height(100, 100), 5.0);
    }
}

#[test]
fn reverting_the_commit_that_added_a_tile_takes_back_only_its_work() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    project.commit(&stamp(50, 50, 5));
    project.commit(&stamp(200, 200, 3));
    assert!(project.merge("git revert HEAD^"));
    assert_eq!([50, 200].map(|xy| project.height(xy, xy)), [0.0, 3.0]);
}

#[test]
fn a_criss_cross_merge_knows_that_an_ancestor_deleted_a_tile() {
    // In the second case the tile ends as it began, so git calls no driver.
    for (options, later, far_hill) in
        [("--no-edit", "", 3.0), ("--no-commit", stamp(200, 200, -3).as_str(), 0.0)]
    {
        let project = Project::new("--tiles 1x1", "").in_git(true);
        project.commit(&stamp(50, 50, 5));
        project.fork(&stamp(200, 200, 3), "");
        project.run("git tag ours");
        project.run("git checkout theirs");
        project.run("git revert HEAD^");
        for (branch, other) in [("main", "theirs"), ("theirs", "ours")] {
            project.run(&format!("git checkout {branch}"));
            assert!(project.merge(&format!("git merge {other}")));
            project.commit("");
        }
        // The merge bases have removed this hill, so making it again is a change.
        project.commit(&(stamp(50, 50, 5) + later));
        assert!(project.merge(&format!("git merge {options} main")));
        assert_eq!([50, 200].map(|xy| project.height(xy, xy)), [5.0, far_hill]);
    }
}

#[test]
fn a_small_tile_in_git_lfs_merges_with_a_large_one() {
    let project = Project::new("--tiles 1x1", "Stroke(brush: CutHole, path: [(9, 9)], radius: 2)");
    project.run("git init");
    project.run("git lfs install --local --skip-repo");
    project.sandbox.write(".gitattributes", "*.tile filter=lfs diff=lfs merge=lfs -text\n");
    project.run("git symbolic-ref HEAD refs/heads/main");
    let project = project.in_git(true);
    let noise = "Stroke(brush: Noise, path: [(60, 200)], radius: 40),";
    project.fork("Stroke(brush: CutHole, path: [(9, 19)], radius: 2)", &(stamp(200, 100, 3) + noise));
    project.run("git merge theirs");
    assert!(project.run("git cat-file blob HEAD:map/tiles/0_0.tile").starts_with("version https://git-lfs"));
    assert_eq!(project.height(200, 100), 3.0);
    assert!(!project.map().is_solid(9.0, 19.0).unwrap());
}

#[test]
fn a_conflict_stops_a_bake_and_an_export_unless_it_is_allowed() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    project.fork(&stamp(100, 100, 5), &stamp(100, 100, 8));
    assert!(!project.merge("git merge theirs"));
    for command in ["caldera bake map --only nav -o out", "caldera export map --for geotiff -o out"] {
        let printed = project.fails(command);
        assert!(printed.contains("0_0.tile"), "{printed}");
        assert!(printed.contains("--allow-conflicts"), "{printed}");
        assert!(!project.sandbox.path("out").exists());
        project.run(&format!("{command} --allow-conflicts"));
        fs::remove_dir_all(project.sandbox.path("out")).unwrap();
    }
}

#[test]
fn check_names_a_forest_that_a_merge_puts_in_a_road() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    let forest = format!(r#"Scatter(model: "pine", spacing: 8, {})"#, rectangle([20, 20, 200, 200]));
    project.fork(r#"Road(name: "lane", path: [(5, 99), (250, 99)], width: 12)"#, &forest);
    assert!(project.merge("git merge theirs"));
    assert!(project.run("caldera check map").contains(r#"in the road "lane""#));
}
