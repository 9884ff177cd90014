//! Two designers on one map, through real git and real Subversion, and a lead who reviews a contractor's copy.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use caldera::Map;

use crate::common::{PROGRAM, Sandbox, expect};

/// A folder name that breaks if a shell expands it, or if Subversion reads its `@` as a peg revision.
const MAP: &str = "the $(world) 'of' @ours";

#[derive(Clone, Copy, PartialEq)]
enum System {
    Git,
    Subversion,
}

/// A repository with the working copies `west` and `east`.
struct Team {
    sandbox: Sandbox,
    system: System,
}

fn map_of(copy: &str) -> String {
    format!("{copy}/{MAP}")
}

fn stamp(x: i32, metres: i32) -> String {
    format!("Stroke(brush: Stamp({metres}), path: [({x}, 100)], radius: 12),")
}

impl Team {
    fn start(system: System, script: &str) -> Self {
        let team = Self { sandbox: Sandbox::new(), system };
        let server = format!("file://{}", team.sandbox.path("server").display());
        team.run(".", ["git init --bare -b main server", "svnadmin create server"], 0);
        for copy in ["west", "east"] {
            team.run(
                ".",
                [&format!("git clone {server} {copy}"), &format!("svn checkout {server} {copy}")],
                0,
            );
            if copy == "west" {
                team.sandbox.ok(&["new", &map_of(copy), "--tiles", "2x2"]);
                team.edit(copy, script);
            }
            team.sandbox.ok(&["vcs", "setup", &map_of(copy)]);
            if copy == "west" {
                team.publish(copy);
            }
        }
        team
    }

    /// Runs the first command under git or the second under Subversion, and asserts its exit status.
    fn run(&self, folder: &str, commands: [&str; 2], status: i32) -> String {
        let words = Vec::from_iter(commands[self.system as usize].split(' '));
        let mut command = self.sandbox.command(words[0], &words[1..]);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), folder.replace('.', "lead"))
                .env(format!("GIT_{role}_EMAIL"), "designer@example.com");
        }
        command
            .current_dir(self.sandbox.path(folder))
            .env("HOME", self.sandbox.path(""))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        String::from_utf8(expect(&mut command, status).stdout).unwrap()
    }

    fn edit(&self, copy: &str, script: &str) {
        self.sandbox.apply(&map_of(copy), format!("[{script}]"));
    }

    fn commit(&self, copy: &str) {
        self.run(copy, ["git add --all", "svn add --force ."], 0);
        self.run(copy, ["git commit --allow-empty -m work", "svn status"], 0);
    }

    fn publish(&self, copy: &str) {
        self.commit(copy);
        self.run(copy, ["git push origin HEAD:main", "svn commit -m work"], 0);
    }

    /// Merges in the other designer's work, by the steps in the manual.
    fn pull(&self, copy: &str, is_clean: bool) {
        self.commit(copy);
        let status = i32::from(!is_clean && self.system == System::Git);
        self.run(
            copy,
            ["git pull --no-rebase --no-edit origin main", "svn update --accept postpone"],
            status,
        );
        self.caldera(&["vcs", "resolve", &map_of(copy)], i32::from(!is_clean));
    }

    fn caldera(&self, arguments: &[&str], status: i32) -> String {
        let mut command = self.sandbox.command(PROGRAM, arguments);
        String::from_utf8(expect(command.env("HOME", self.sandbox.path("")), status).stdout).unwrap()
    }

    fn open(&self, copy: &str) -> Map {
        Map::open(self.sandbox.path(&map_of(copy))).unwrap()
    }

    fn assert_copies_converge(&self) {
        self.publish("east");
        self.pull("west", true);
        assert!(self.sandbox.files(&map_of("west")) == self.sandbox.files(&map_of("east")));
        self.caldera(&["check", &map_of("west")], 0);
        assert_eq!(self.run("west", ["git status --porcelain", "svn status"], 0), "");
    }
}

#[test]
fn two_designers_on_one_tile_both_keep_their_work() {
    let work = |x: i32, material: &str| {
        let paint =
            format!("Stroke(brush: Paint({material:?}), path: [({x}, 100)], radius: 9, strength: 1),");
        let objects = format!(
            r#"Prop(model: "tree", at: ({x}, 50)), Lava(kind: Puddle, centre: ({x}, 200), radius: 5),"#
        );
        // The second tile has no file yet, so both add it.
        stamp(x, 5) + &stamp(256 + x, 5) + &paint + &objects
    };
    for system in [System::Git, System::Subversion] {
        let team = Team::start(system, &stamp(20, 3));
        team.edit("west", &work(100, "rock"));
        team.edit("east", &work(200, "snow"));
        team.publish("west");
        team.pull("east", true);
        team.assert_copies_converge();
        let map = team.open("west");
        assert_eq!(
            [20.0, 100.0, 200.0, 356.0, 456.0].map(|x| map.height(x, 100.0).unwrap()),
            [3.0, 5.0, 5.0, 5.0, 5.0]
        );
        assert_eq!([100.0, 200.0].map(|x| map.materials(x, 100.0).unwrap()[0].0), ["rock", "snow"]);
        assert_eq!(map.shapes().count(), 2);
        assert_eq!(map.props([0.0; 2], [512.0; 2]).unwrap().len(), 2);
    }
}

#[test]
fn an_overlap_keeps_both_sides_until_one_is_taken() {
    for system in [System::Git, System::Subversion] {
        let team = Team::start(system, &stamp(20, 3));
        team.edit("west", &(stamp(100, 5) + &stamp(200, 5) + "SlopeLimit(20)"));
        team.edit("east", &(stamp(100, 8) + &stamp(200, 8) + "SlopeLimit(30)"));
        team.publish("west");
        team.pull("east", false);
        let east = map_of("east");
        assert_eq!(team.caldera(&["check", &east], 1).matches("conflict: both sides").count(), 3);
        assert_eq!(team.open("east").height(100.0, 100.0).unwrap(), 8.0);

        team.edit("east", "Resolve(take: Theirs, conflict: Land(at: (100, 100)))");
        team.caldera(&["vcs", "resolve", &east], 1);
        team.edit("east", "Resolve(take: Ours)");
        team.caldera(&["vcs", "resolve", &east], 0);
        team.assert_copies_converge();
        let map = team.open("west");
        assert_eq!(
            ([100.0, 200.0].map(|x| map.height(x, 100.0).unwrap()), map.slope_limit()),
            ([5.0, 8.0], 30.0)
        );
    }
}

#[test]
fn git_diff_says_which_patch_changed() {
    let team = Team::start(System::Git, &stamp(300, 3));
    team.edit("west", &stamp(400, 5));
    let diff = team.run("west", ["git diff", ""], 0);
    assert!(diff.contains("\n+patch at 384,96: ground 0.00 to 5.00 m"), "{diff}");
}

#[test]
fn a_lead_checks_a_contractors_copy_and_sees_what_it_changed() {
    let sandbox = Sandbox::with_map("hills");
    sandbox.write("wide.ron", "[Stroke(brush: Raise, path: [(100, 128), (300, 128)], radius: 40)]");
    let accept = |map, status| {
        expect(
            &mut sandbox.command(PROGRAM, &["check", map, "--against", "map", "--area", "64,64,256,256"]),
            status,
        )
    };
    for (name, area_option, status) in
        [("careful", &["--area", "64,64,256,256"][..], 0), ("careless", &[], 1)]
    {
        sandbox.ok(&["new", name, "--tiles", "2x2", "--template", "hills"]);
        sandbox.ok(&[&["apply", name, "wide.ron"], area_option].concat());
        accept(name, status);
    }
    let difference = sandbox.json(&["diff", "map", "careful", "-o", "review.png"]);
    assert_eq!(difference["tiles"].as_array().unwrap().len(), 1);
    assert_eq!(difference["tiles"][0]["land"][0]["what"], "ground");
    let review = image::open(sandbox.path("review.png")).unwrap().to_rgb8();
    let raised = review
        .enumerate_pixels()
        .filter(|(x, _, colour)| *x > review.width() * 2 / 3 && colour[0] / 2 > colour[1]);
    assert!(raised.count() > 5000);
}

#[test]
fn a_killed_save_leaves_the_old_map_or_the_new() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "5x5"]);
    let corners =
        Vec::from_iter((0..25).map(|tile| [tile % 5, tile / 5].map(|along| f64::from(along * 256 + 99))));
    let dabs =
        corners.iter().map(|[x, y]| format!("Stroke(brush: Stamp(1), path: [({x}, {y})], radius: 4),"));
    sandbox.write("raise.ron", format!("[{}]", String::from_iter(dabs)));
    let mut kills = 0;
    for attempt in 0..40 {
        let mut child =
            sandbox.command(PROGRAM, &["apply", "map", "raise.ron"]).stdout(Stdio::null()).spawn().unwrap();
        // Kill the save as soon as it has staged a tile, or has committed the staged tiles.
        let trigger =
            format!("map/.caldera/{}/tiles/{}_2.tile", ["staging", "committed"][attempt % 2], attempt % 5);
        let start = Instant::now();
        while !sandbox.path(&trigger).exists() && child.try_wait().unwrap().is_none() {
            assert!(start.elapsed().as_secs() < 60);
        }
        child.kill().unwrap();
        kills += usize::from(!child.wait().unwrap().success());
        let map = Map::open(sandbox.path("map")).unwrap();
        let heights = Vec::from_iter(corners.iter().map(|&[x, y]| map.height(x, y).unwrap()));
        assert!(heights.iter().all(|&height| height == heights[0]), "{heights:?}");
        let _ = fs::remove_dir_all(sandbox.path("map/.caldera/staging"));
    }
    assert!(kills > 0);
}

#[test]
fn two_scripts_at_once_both_keep_their_work() {
    let sandbox = Sandbox::with_map("flat");
    let xs = [20, 60, 100, 140, 180, 220];
    let children = xs.map(|x| {
        sandbox.write(&format!("{x}.ron"), format!("[{}]", stamp(x, 5)));
        sandbox
            .command(PROGRAM, &["apply", "map", &format!("{x}.ron")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    });
    let succeeded = children.map(|mut child| child.wait().unwrap().success());
    let map = Map::open(sandbox.path("map")).unwrap();
    assert!(succeeded.contains(&true));
    assert_eq!(xs.map(|x| map.height(x.into(), 100.0).unwrap() == 5.0), succeeded);
}
