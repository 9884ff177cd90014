use std::fs;
use std::process::Stdio;

use crate::common::{files, in_project};
use crate::{Site, stamp};

impl Site {
    /// Kills a save of these edits and of `tiles/0_0.tile` when that has moved into place, and the rest has not.
    fn interrupt(&self, edits: &str) {
        let (old, tile) = (self.0.files("map"), self.0.path("map/tiles/0_0.tile"));
        let others = String::from_iter((0..16).map(|i| stamp(i % 4 * 256 + 30, i / 4 * 256 + 30, 1)));
        self.0.write("killed.ron", format!("[{others} {edits}]"));
        for _ in 0..200 {
            let before = fs::read(&tile).unwrap();
            let mut child =
                self.command("caldera apply map killed.ron").stdout(Stdio::null()).spawn().unwrap();
            while fs::read(&tile).unwrap() == before && child.try_wait().unwrap().is_none() {}
            child.kill().and_then(|()| child.wait()).unwrap();
            if !self.0.path("map/tiles/3_3.tile").exists() {
                return;
            }
            self.map();
            for name in self.0.files("map").keys() {
                let path = self.0.path("map").join(name);
                old.get(name)
                    .map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes))
                    .unwrap();
            }
        }
        panic!("the save could not be interrupted");
    }
}

#[test]
fn an_interrupted_save_merges_with_what_has_come_in_since() {
    let site = Site::new("--tiles 4x4", &stamp(99, 99, 1)).in_git(true);
    site.run("git checkout -b theirs");
    site.commit(&(stamp(900, 900, 7) + "Lava(kind: Puddle, centre: (400, 400), radius: 9)"));
    site.run("git checkout main");
    site.interrupt("Lava(kind: Puddle, centre: (100, 400), radius: 9)");
    site.run("git checkout theirs -- map/lava.ron map/tiles/3_3.tile");
    assert_eq!([site.height(900, 900), site.height(798, 798)], [7.0, 1.0]);
    assert!([100.0, 400.0].iter().all(|&x| site.map().is_lava(x, 400.0, 0.0).unwrap()));
    site.assert_is_sound();
}

#[test]
fn a_commit_of_half_a_save_fails_the_check_until_the_rest_is_committed() {
    let site = Site::new("--tiles 4x4", &stamp(99, 99, 1)).in_git(true);
    site.interrupt("");
    ["git add map", "git commit --message half", "git clone . clone"]
        .iter()
        .for_each(|line| drop(site.run(line)));
    assert!(site.fails("caldera check clone/map").contains("half saved"));
    assert!(site.fails("caldera export clone/map --for geotiff -o out").contains("half saved"));
    site.commit("");
    site.run("git -C clone pull");
    site.run("caldera check clone/map");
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
        let (site, file) = (Site::new("--tiles 1x1", puddle), format!("map/{name}"));
        site.0.write(&file, "(oops");
        site.edit(&(stamp(100, 100, 5) + "SlopeLimit(30)"));
        assert!(site.height(100, 100) == 5.0 && site.text(&file) == "(oops", "{name}");
        assert!(site.fails("caldera check map").contains(name));
        assert_eq!(site.map().is_lava(50.0, 50.0, 0.0).ok(), (name != "lava.ron").then_some(true));

        assert!(site.edit(replacement).contains(&format!("replaced the damaged {name}")));
        assert!(site.0.files("map/.caldera/damaged").into_values().eq([b"(oops"]));
        site.assert_is_sound();
    }
}

#[test]
fn replacing_a_damaged_list_keeps_the_entries_that_can_be_read() {
    let puddles = [50, 100, 150].map(|x| format!("Lava(kind: Puddle, centre: ({x}, 50), radius: 5),"));
    let site = Site::new("--tiles 1x1", &puddles.concat());
    site.0.write("map/lava.ron", site.text("map/lava.ron").replacen("Puddle", "Poodle", 1));
    site.edit("Lava(kind: Puddle, centre: (200, 50), radius: 5)");
    assert_eq!(site.map().shapes().count(), 3);
}

#[test]
fn a_file_that_is_newer_than_the_maps_format_is_read_and_kept() {
    let site = Site::new("--tiles 2x2", r#"Road(name: "lane", path: [(30, 10), (250, 10)], width: 3)"#);
    let header = files(&in_project("tests/formats/2")).remove(std::path::Path::new("map.ron")).unwrap();
    site.0.write("map/map.ron", header);
    site.edit("Spawn(at: (50, 50))");
    assert!(site.text("map/splines.ron").contains("lane"));
}

#[test]
fn a_lava_file_larger_than_any_script_opens_again() {
    let keys = |value: &str| String::from_iter((0..256).map(|key| format!("({key}.5,{value}),")));
    let tracks = format!("scale: [{}], shift: [{}]", keys("1.125"), keys("(10.125,20.125)"));
    let site = Site::new("--tiles 1x1", "");
    for y in [50, 150] {
        let puddle = |i: i32| format!("Lava(kind: Puddle, centre: ({}, {y}), radius: 3, {tracks}),", i / 4);
        site.edit(&String::from_iter((0..800).map(puddle)));
    }
    assert!(site.text("map/lava.ron").len() > 16 << 20 && site.map().shapes().count() == 1600);
}
