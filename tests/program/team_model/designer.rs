//! One designer's working copy, and the Caldera operations that are the same in git and Subversion.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use caldera::Map;
use serde_json::Value;

use crate::common::{PROGRAM, Sandbox, files};
use crate::team_model::edits::{self, CONTROL_POINT_YS, LANES};
use crate::team_model::oracle::{MOSS, Merge, Snapshot};

/// The map in a duplicate of the whole working copy, relative to the original.
const DUPLICATE_MAP: &str = "../duplicate/map";

/// A linear congruential generator with Knuth's MMIX constants.
pub struct Rng(pub u64);

impl Rng {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }

    /// Returns a multiple of 1/8 above `low`. Another edit is unlikely to pick it, and every file stores it exactly.
    pub fn unique(&mut self, low: f64, high: f64) -> f64 {
        low + self.below(((high - low) * 8.0) as usize) as f64 / 8.0
    }
}

pub struct Designer<'a> {
    pub sandbox: &'a Sandbox,
    /// Also the name of the working copy's folder, which holds the map in `map`.
    pub name: &'static str,
}

impl<'a> Designer<'a> {
    /// Creates three designers, and the image and model files that their edits import.
    pub fn team(sandbox: &'a Sandbox) -> [Self; 3] {
        image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30])).save(sandbox.path("moss.png")).unwrap();
        let hill = image::GrayImage::from_fn(24, 24, |x, y| image::Luma([(x * y / 3) as u8]));
        hill.save(sandbox.path("hill.png")).unwrap();
        let hut = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/4/models/cad0501fcafea577.glb");
        fs::copy(hut, sandbox.path("hut.glb")).unwrap();
        ["west", "middle", "east"].map(|name| Self { sandbox, name })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.sandbox.path(self.name).join(name)
    }

    /// Builds a command from a line whose arguments are separated by spaces.
    fn command(&self, line: &str) -> Command {
        let words = Vec::from_iter(line.split(' '));
        let mut command =
            self.sandbox.command(if words[0] == "caldera" { PROGRAM } else { words[0] }, &words[1..]);
        fs::create_dir_all(self.path("")).unwrap();
        command
            .current_dir(self.path(""))
            .env("HOME", self.sandbox.path(""))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_EDITOR", "true");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), self.name)
                .env(format!("GIT_{role}_EMAIL"), "designer@example.com");
        }
        command
    }

    /// Runs a command that may fail, but must not panic.
    pub fn try_run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"), "{line}: {output:?}");
        output
    }

    pub fn run(&self, line: &str) -> String {
        let output = self.try_run(line);
        let streams =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        assert!(output.status.success(), "{}: {line}: {}", self.name, streams.concat());
        streams[0].trim().to_owned()
    }

    /// Kills a command after a random delay, unless it has finished. The delay starts when `trigger`, if any, exists.
    fn interrupt(&self, line: &str, rng: &mut Rng, trigger: Option<PathBuf>) {
        let mut child = self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let max_microseconds = if trigger.is_some() { 3_000 } else { 150_000 };
        while trigger.as_ref().is_some_and(|trigger| !trigger.exists()) && child.try_wait().unwrap().is_none()
        {
        }
        std::thread::sleep(Duration::from_micros(rng.below(max_microseconds) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn snapshot_of(&self, map: &str) -> Snapshot {
        let info: Value = serde_json::from_str(&self.run(&format!("caldera info {map} --json"))).unwrap();
        let mut snapshot = Snapshot::read(&self.path(map), &info);
        let hidden = info["layers"].as_array().unwrap().iter().filter(|layer| layer["visible"] == false);
        let showing = String::from_iter(
            hidden.map(|layer| format!("SetLayer(layer: {}, visible: true),", layer["name"])),
        );
        let shown = if showing.is_empty() { map } else { self.copy_of(map, "../shown") };
        if shown != map {
            self.apply(shown, &showing);
        }
        snapshot.read_layers([&self.path(map), &self.path(shown)], &info);
        snapshot
    }

    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_of("map")
    }

    fn apply(&self, map: &str, script: &str) {
        self.sandbox.write("script.ron", format!("[{script}]"));
        self.run(&format!("caldera apply {map} ../script.ron"));
    }

    /// Copies only the map's files that a commit would take, and returns the copy's path.
    fn copy_of(&self, map: &str, copy: &'static str) -> &'static str {
        let _ = fs::remove_dir_all(self.path(copy));
        for (name, bytes) in files(&self.path(map)) {
            let path = self.path(copy).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        copy
    }

    fn copy_map(&self) -> &'static str {
        self.copy_of("map", "../copy")
    }

    /// Copies the whole working copy, with its history and any merge in progress, and returns its map's path.
    fn duplicate(&self) -> &'static str {
        let _ = fs::remove_dir_all(self.sandbox.path("duplicate"));
        self.run("cp -a . ../duplicate");
        DUPLICATE_MAP
    }

    fn errors(&self, map: &str) -> Vec<String> {
        let found: Value =
            serde_json::from_slice(&self.try_run(&format!("caldera check {map} --json")).stdout).unwrap();
        let errors =
            found["problems"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error");
        errors.map(|problem| format!("{}: {}", problem["file"], problem["message"])).collect()
    }

    pub fn create_map(&self) {
        self.run("caldera new map --tiles 2x2");
        self.apply(
            "map",
            r#"Prop(model: "tree", at: (250, 250)), Lava(kind: Clearing, centre: (20, 120), radius: 4)"#,
        );
    }

    pub fn edit(&self, rng: &mut Rng) {
        let script = edits::script(&self.snapshot(), rng);
        println!("{}: {script}", self.name);
        self.apply("map", &script);
    }

    /// Kills a save. Once reopened, the map must be wholly old or wholly new; a half-saved copy must fail the check.
    pub fn edit_and_kill_the_save(&self, rng: &mut Rng) {
        let old = self.snapshot();
        let script = edits::script(&old, rng) + &format!(", SlopeLimit({})", rng.unique(10.0, 80.0));
        println!("{}: killed in {script}", self.name);
        self.apply(self.copy_map(), &script);
        let old_and_new = [files(&self.path("map")), files(&self.sandbox.path("copy"))];
        let trigger =
            self.path("map/.caldera").join(rng.pick(&["staging", "committed", "committed"]).unwrap());
        self.interrupt("caldera apply map ../script.ron", rng, Some(trigger));
        if !old_and_new.contains(&files(&self.path("map"))) {
            assert!(self.errors(self.copy_map()).iter().any(|error| error.contains("half saved")));
        }
        // Opening the map recovers the interrupted save.
        self.snapshot();
        assert!(old_and_new.contains(&files(&self.path("map"))));
    }

    /// Runs `vcs resolve`, sometimes after a killed run, and returns whether everything is resolved.
    fn resolve(&self, rng: &mut Rng) -> bool {
        if rng.below(3) == 0 {
            self.interrupt("caldera vcs resolve map", rng, None);
        }
        let output = self.try_run("caldera vcs resolve map");
        let printed = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
        assert!(!printed.contains("failed "), "{printed}");
        assert!(output.status.success() || printed.contains("still in conflict"), "{printed}");
        output.status.success()
    }

    /// Finishes a merge that version control has begun: checks the map against the oracle, then takes a random side of
    /// any conflicts. Returns whether that edited a map that version control already counted as resolved.
    pub fn finish_merge(&self, merge: &Merge, rng: &mut Rng) -> bool {
        let is_resolved = self.resolve(rng);
        let conflicts =
            Vec::from_iter(self.errors("map").into_iter().filter(|error| error.contains("conflict")));
        assert!(is_resolved || !conflicts.is_empty());
        let mut merge = merge.clone();
        let mut has_moss = false;
        let mut taken = ["Ours", "Theirs"].map(|side| {
            self.apply(self.duplicate(), &format!("Resolve(take: {side})"));
            self.assert_beds_follow_splines(DUPLICATE_MAP);
            let snapshot = self.snapshot_of(DUPLICATE_MAP);
            has_moss |= self.is_moss_painted(DUPLICATE_MAP, &snapshot);
            snapshot
        });
        // A material that is in use survives its removal, so ignore it here. The last check fails if it is unlisted.
        let ignore_moss = |snapshot: &mut Snapshot| snapshot.0.retain(|name, _| !has_moss || name != MOSS);
        for snapshot in merge.versions.iter_mut().chain(&mut taken) {
            ignore_moss(snapshot);
        }
        if let Err(mismatch) = merge.verify(!conflicts.is_empty(), taken.each_ref()) {
            let [base, ours, theirs] = &merge.versions;
            let changes = [ours, theirs].map(|side| side.differences(base));
            panic!("{}: {mismatch}\nconflicts: {conflicts:#?}\nchanges: {changes:#?}", self.name);
        }
        if !conflicts.is_empty() {
            assert!(!self.try_run("caldera export map --for geotiff -o ../export").status.success());
            let side = rng.below(2);
            println!("{}: takes side {} in {conflicts:?}", self.name, side + 1);
            self.apply("map", &format!("Resolve(take: {})", ["Ours", "Theirs"][side]));
            assert!(self.resolve(rng));
            let mut resolved = self.snapshot();
            ignore_moss(&mut resolved);
            assert_eq!(resolved.differences(&taken[side]), [""; 0]);
        }
        assert_eq!(self.errors("map"), [""; 0]);
        is_resolved && !conflicts.is_empty()
    }

    /// Returns whether moss is painted anywhere, not only at a test point. This modifies the map in `copy`.
    fn is_moss_painted(&self, copy: &str, snapshot: &Snapshot) -> bool {
        if !snapshot.0.contains_key(MOSS) {
            return self.errors(copy).iter().any(|error| error.contains("does not list"));
        }
        let tiles = || files(&self.path(copy)).into_iter().filter(|(name, _)| name.starts_with("tiles"));
        let before = Vec::from_iter(tiles());
        self.apply(copy, r#"RemoveMaterial("moss")"#);
        !tiles().eq(before)
    }

    /// Asserts that each lane has a bed, and the river's lane lava, at its spline's points and nowhere else across it.
    fn assert_beds_follow_splines(&self, map: &str) {
        let snapshot = self.snapshot_of(map);
        let map = Map::open(self.path(map)).unwrap();
        let points = snapshot
            .ids("spline")
            .into_iter()
            .flat_map(|id| snapshot.0[&format!("spline {id}")][..3].to_vec());
        let points = Vec::from_iter(points.map(|point| serde_json::from_str::<[f64; 2]>(&point).unwrap()));
        for (lane, y) in [0, 1].into_iter().flat_map(|lane| CONTROL_POINT_YS.map(|y| (lane, f64::from(y)))) {
            for x in (LANES[lane] - 20..=LANES[lane] + 20).map(f64::from) {
                let distance = points
                    .iter()
                    .filter(|point| point[1] == y)
                    .map(|point| (point[0] - x).abs())
                    .fold(f64::MAX, f64::min);
                let is_bed = map.materials(x, y).unwrap()[0].0 != "grass";
                let is_lava = map.is_lava(x, y, 0.0).unwrap();
                if distance <= 0.6 {
                    assert!(is_bed, "no bed at {x},{y}");
                    assert_eq!(
                        is_lava,
                        lane == 1,
                        "the bed at {x},{y} must be lava only in the river's lane"
                    );
                }
                if distance >= 12.0 {
                    assert!(!is_bed, "an old bed's paint at {x},{y}");
                    assert!(!is_lava, "an old bed's lava at {x},{y}");
                    assert_eq!(map.height(x, y).unwrap(), 0.0, "an old bed's height at {x},{y}");
                }
            }
        }
    }
}
