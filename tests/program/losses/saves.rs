//! Interrupted saves, and maps with damaged or unusual files.

use std::fs;
use std::process::Stdio;

use crate::common::{files, in_project};
use crate::losses::{Project, stamp};

impl Project {
    /// Applies the edits with a stamp on every tile, and kills the save after `0_0.tile` is installed but before
    /// `3_3.tile` is. If the kill comes too late, it restores the map and tries again.
    fn interrupt_save(&self, edits: &str) {
        let old = self.sandbox.files("map");
        let tile = self.sandbox.path("map/tiles/0_0.tile");
        let others = String::from_iter((0..16).map(|i| stamp(i % 4 * 256 + 30, i / 4 * 256 + 30, 1)));
        self.sandbox.write("killed.ron", format!("[{others} {edits}]"));
        for _ in 0..200 {
            let before = fs::read(&tile).unwrap();
            let mut child =
                self.command("caldera apply map killed.ron").stdout(Stdio::null()).spawn().unwrap();
            while fs::read(&tile).unwrap() == before && child.try_wait().unwrap().is_none() {}
            child.kill().unwrap();
            child.wait().unwrap();
            if !self.sandbox.path("map/tiles/3_3.tile").exists() {
                return;
            }
            // Opening the map finishes the save.
            self.map();
            for name in self.sandbox.files("map").keys() {
                let path = self.sandbox.path("map").join(name);
                match old.get(name) {
                    Some(bytes) => fs::write(&path, bytes).unwrap(),
                    None => fs::remove_file(&path).unwrap(),
                }
            }
        }
        panic!("the save could not be interrupted");
    }
}

#[test]
fn an_interrupted_save_merges_with_what_has_come_in_since() {
    let project = Project::new("--tiles 4x4", &stamp(99, 99, 1)).in_git(true);
    project.run("git checkout -b theirs");
    project.commit(&(stamp(900, 900, 7) + "Lava(kind: Puddle, centre: (400, 400), radius: 9)"));
    project.run("git checkout main");
    project.interrupt_save("Lava(kind: Puddle, centre: (100, 400), radius: 9)");
    project.run("git checkout theirs -- map/lava.ron map/tiles/3_3.tile");
    assert_eq!([project.height(900, 900), project.height(798, 798)], [7.0, 1.0]);
    assert!([100.0, 400.0].iter().all(|&x| project.map().is_lava(x, 400.0, 0.0).unwrap()));
    project.assert_passes_check();
}

#[test]
fn a_commit_of_half_a_save_fails_the_check_until_the_rest_is_committed() {
    let project = Project::new("--tiles 4x4", &stamp(99, 99, 1)).in_git(true);
    project.interrupt_save("");
    for line in ["git add map", "git commit --message half", "git clone . clone"] {
        project.run(line);
    }
    assert!(project.fails("caldera check clone/map").contains("half saved"));
    assert!(project.fails("caldera export clone/map --for geotiff -o out").contains("half saved"));
    project.commit("");
    project.run("git -C clone pull");
    project.run("caldera check clone/map");
}

#[test]
fn a_damaged_file_stops_only_what_needs_it() {
    let puddle = "Lava(kind: Puddle, centre: (50, 50), radius: 5)";
    for (name, replacement) in [
        ("look.ron", r##"Ramp([(0, "#ff0000")])"##),
        ("rules.ron", r#"Rules([(material: "sand")])"#),
        ("outlook.ron", "Daylight(azimuth: 9)"),
        ("lava.ron", puddle),
        ("spawns.ron", r#"Salvage("spawns.ron")"#),
    ] {
        let project = Project::new("--tiles 1x1", puddle);
        let file = format!("map/{name}");
        project.sandbox.write(&file, "(oops");
        project.edit(&(stamp(100, 100, 5) + "SlopeLimit(30)"));
        assert_eq!(project.height(100, 100), 5.0, "{name}");
        assert_eq!(project.text(&file), "(oops", "{name}");
        assert!(project.fails("caldera check map").contains(name));
        assert_eq!(project.map().is_lava(50.0, 50.0, 0.0).ok(), (name != "lava.ron").then_some(true));

        assert!(project.edit(replacement).contains(&format!("replaced the damaged {name}")));
        assert!(project.sandbox.files("map/.caldera/damaged").into_values().eq([b"(oops"]));
        project.assert_passes_check();
    }
}

#[test]
fn replacing_a_damaged_list_keeps_the_entries_that_can_be_read() {
    let puddles = [50, 100, 150].map(|x| format!("Lava(kind: Puddle, centre: ({x}, 50), radius: 5),"));
    let project = Project::new("--tiles 1x1", &puddles.concat());
    project.sandbox.write("map/lava.ron", project.text("map/lava.ron").replacen("Puddle", "Poodle", 1));
    project.edit("Lava(kind: Puddle, centre: (200, 50), radius: 5)");
    assert_eq!(project.map().shapes().count(), 3);
}

#[test]
fn a_file_that_is_newer_than_the_maps_format_is_read_and_kept() {
    let project = Project::new("--tiles 2x2", r#"Road(name: "lane", path: [(30, 10), (250, 10)], width: 3)"#);
    let header = files(&in_project("tests/formats/2")).remove(std::path::Path::new("map.ron")).unwrap();
    project.sandbox.write("map/map.ron", header);
    project.edit("Spawn(at: (50, 50))");
    assert!(project.text("map/splines.ron").contains("lane"));
}

#[test]
fn a_lava_file_larger_than_any_script_opens_again() {
    let keyframes = |value: &str| String::from_iter((0..256).map(|key| format!("({key}.5,{value}),")));
    let tracks = format!("scale: [{}], shift: [{}]", keyframes("1.125"), keyframes("(10.125,20.125)"));
    let project = Project::new("--tiles 1x1", "");
    for y in [50, 150] {
        let puddle = |i: i32| format!("Lava(kind: Puddle, centre: ({}, {y}), radius: 3, {tracks}),", i / 4);
        project.edit(&String::from_iter((0..800).map(puddle)));
    }
    assert!(project.text("map/lava.ron").len() > 16 << 20);
    assert_eq!(project.map().shapes().count(), 1600);
}
