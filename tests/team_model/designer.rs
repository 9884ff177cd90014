//! One designer's working copy, and what they do with Caldera whatever the version control.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use caldera::Map;
use serde_json::Value;

use crate::common::{PROGRAM, Sandbox, files};
use crate::edits::{self, ALONG_A_LANE, LANES};
use crate::ledger::{Ledger, MOSS, Merge};

const TWIN: &str = "../twin/map";

/// Knuth's linear congruential generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }

    /// One that another edit is unlikely to have, and that every file keeps exactly.
    pub fn unique(&mut self, low: f64, high: f64) -> f64 {
        low + self.below(((high - low) * 8.0) as usize) as f64 / 8.0
    }
}

pub struct Designer<'a> {
    pub sandbox: &'a Sandbox,
    /// Its folder, in which the map is `map`.
    pub name: &'static str,
}

impl<'a> Designer<'a> {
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

    /// Its words are split at spaces.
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

    pub fn attempt(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"), "{line}: {output:?}");
        output
    }

    pub fn run(&self, line: &str) -> String {
        let output = self.attempt(line);
        let said = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        assert!(output.status.success(), "{}: {line}: {}", self.name, said.concat());
        said[0].trim().to_owned()
    }

    /// Kills it at a random moment, unless it is done by then.
    fn interrupt(&self, line: &str, dice: &mut Dice, sign: Option<PathBuf>) {
        let mut child = self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let most_microseconds = if sign.is_some() { 3_000 } else { 150_000 };
        while sign.as_ref().is_some_and(|sign| !sign.exists()) && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(dice.below(most_microseconds) as u64));
        child.kill().and_then(|()| child.wait()).unwrap();
    }

    fn ledger_of(&self, map: &str) -> Ledger {
        Ledger::of(
            &self.path(map),
            &serde_json::from_str(&self.run(&format!("caldera info {map} --json"))).unwrap(),
        )
    }

    pub fn ledger(&self) -> Ledger {
        self.ledger_of("map")
    }

    fn apply(&self, map: &str, script: &str) {
        self.sandbox.write("script.ron", format!("[{script}]"));
        self.run(&format!("caldera apply {map} ../script.ron"));
    }

    /// Of the map's files alone, as a commit takes them.
    fn copy(&self) -> &'static str {
        let _ = fs::remove_dir_all(self.sandbox.path("copy"));
        for (name, bytes) in files(&self.path("map")) {
            let path = self.sandbox.path("copy").join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
        }
        "../copy"
    }

    /// Of the whole working copy, with its history and the merge under way.
    fn twin(&self) -> &'static str {
        let _ = fs::remove_dir_all(self.sandbox.path("twin"));
        self.run("cp -a . ../twin");
        TWIN
    }

    fn errors(&self, map: &str) -> Vec<String> {
        let found: Value =
            serde_json::from_slice(&self.attempt(&format!("caldera check {map} --json")).stdout).unwrap();
        let errors =
            found["problems"].as_array().unwrap().iter().filter(|problem| problem["severity"] == "error");
        errors.map(|problem| format!("{}: {}", problem["file"], problem["message"])).collect()
    }

    pub fn make_the_map(&self) {
        self.run("caldera new map --tiles 2x2");
        self.apply(
            "map",
            r#"Prop(model: "tree", at: (250, 250)), Lava(kind: Clearing, centre: (20, 120), radius: 4)"#,
        );
    }

    pub fn edit(&self, dice: &mut Dice) {
        let script = edits::script(&self.ledger(), dice);
        println!("{}: {script}", self.name);
        self.apply("map", &script);
    }

    /// The map is then wholly old or wholly new, and a copy of anything else fails the check.
    pub fn edit_and_be_killed(&self, dice: &mut Dice) {
        let old = self.ledger();
        let script = edits::script(&old, dice) + &format!(", SlopeLimit({})", dice.unique(10.0, 80.0));
        println!("{}: killed in {script}", self.name);
        self.apply(self.copy(), &script);
        let whole = [files(&self.path("map")), files(&self.sandbox.path("copy"))];
        let sign = self.path("map/.caldera").join(dice.pick(&["staging", "committed", "committed"]).unwrap());
        self.interrupt("caldera apply map ../script.ron", dice, Some(sign));
        if !whole.contains(&files(&self.path("map"))) {
            assert!(self.errors(self.copy()).iter().any(|error| error.contains("half saved")));
        }
        self.ledger();
        assert!(whole.contains(&files(&self.path("map"))));
    }

    /// Returns whether all is resolved.
    fn resolve(&self, dice: &mut Dice) -> bool {
        if dice.below(3) == 0 {
            self.interrupt("caldera vcs resolve map", dice, None);
        }
        let output = self.attempt("caldera vcs resolve map");
        let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
        assert!(
            !said.contains("failed ") && (output.status.success() || said.contains("still in conflict")),
            "{said}"
        );
        output.status.success()
    }

    /// After version control has done its part of a merge. Holds the map to the ledger, and takes a side. Returns
    /// whether that was an edit of a map that version control had finished with.
    pub fn settle(&self, merge: &Merge, dice: &mut Dice) -> bool {
        let is_resolved = self.resolve(dice);
        let conflicts =
            Vec::from_iter(self.errors("map").into_iter().filter(|error| error.contains("conflict")));
        assert!(is_resolved || !conflicts.is_empty());
        let (mut merge, mut has_moss) = (merge.clone(), false);
        let mut taken = ["Ours", "Theirs"].map(|side| {
            self.apply(self.twin(), &format!("Resolve(take: {side})"));
            self.assert_beds_follow_splines(TWIN);
            let ledger = self.ledger_of(TWIN);
            has_moss |= self.has_paint_of_moss(TWIN, &ledger);
            ledger
        });
        // It then outlasts its removal. The check below fails if it is not listed.
        let leave_moss_out = |ledger: &mut Ledger| ledger.0.retain(|name, _| !has_moss || name != MOSS);
        merge.versions.iter_mut().chain(&mut taken).for_each(leave_moss_out);
        if let Err(fault) = merge.verify(!conflicts.is_empty(), taken.each_ref()) {
            let [base, ours, theirs] = &merge.versions;
            let changes = [ours, theirs].map(|side| side.differences(base));
            panic!("{}: {fault}\nconflicts: {conflicts:#?}\nchanges: {changes:#?}", self.name);
        }
        if !conflicts.is_empty() {
            assert!(!self.attempt("caldera export map --for geotiff -o ../export").status.success());
            let side = dice.below(2);
            println!("{}: takes side {} in {conflicts:?}", self.name, side + 1);
            self.apply("map", &format!("Resolve(take: {})", ["Ours", "Theirs"][side]));
            assert!(self.resolve(dice));
            let mut settled = self.ledger();
            leave_moss_out(&mut settled);
            assert_eq!(settled.differences(&taken[side]), [""; 0]);
        }
        assert_eq!(self.errors("map"), [""; 0]);
        is_resolved && !conflicts.is_empty()
    }

    /// Anywhere, and not only on a plot. It spoils the copy.
    fn has_paint_of_moss(&self, copy: &str, ledger: &Ledger) -> bool {
        if !ledger.0.contains_key(MOSS) {
            return self.errors(copy).iter().any(|error| error.contains("does not list"));
        }
        let tiles = || files(&self.path(copy)).into_iter().filter(|(name, _)| name.starts_with("tiles"));
        let before = Vec::from_iter(tiles());
        self.apply(copy, r#"RemoveMaterial("moss")"#);
        !tiles().eq(before)
    }

    /// Each lane has a bed, and lava, at the points of its spline and nowhere else across it.
    fn assert_beds_follow_splines(&self, map: &str) {
        let (ledger, map) = (self.ledger_of(map), Map::open(self.path(map)).unwrap());
        let points =
            ledger.ids("spline").into_iter().flat_map(|id| ledger.0[&format!("spline {id}")][..3].to_vec());
        let points = Vec::from_iter(points.map(|point| serde_json::from_str::<[f64; 2]>(&point).unwrap()));
        for (lane, y) in [0, 1].into_iter().flat_map(|lane| ALONG_A_LANE.map(|y| (lane, f64::from(y)))) {
            for x in (LANES[lane] - 20..=LANES[lane] + 20).map(f64::from) {
                let distance = points
                    .iter()
                    .filter(|point| point[1] == y)
                    .map(|point| (point[0] - x).abs())
                    .fold(f64::MAX, f64::min);
                let is_bed = map.materials(x, y).unwrap()[0].0 != "grass";
                let is_lava = map.is_lava(x, y, 0.0).unwrap();
                assert!(distance > 0.6 || is_bed && is_lava == (lane == 1), "no bed at {x},{y}");
                assert!(
                    distance < 12.0 || !is_bed && !is_lava && map.height(x, y).unwrap() == 0.0,
                    "an old bed at {x},{y}"
                );
            }
        }
    }
}
