//! Work that is easily lost or spoilt, through the program itself.
#![cfg(all(feature = "editor", unix))]

#[path = "../common/mod.rs"]
mod common;
mod edits;
mod exports;
mod merges;
mod saves;

use caldera::Map;
use common::{PROGRAM, Sandbox, expect};

/// A map in `map`, and maybe a repository round it.
struct Site(Sandbox);

impl Site {
    /// `options` are those of `new`.
    fn new(options: &str, edits: &str) -> Self {
        let site = Self(Sandbox::new());
        site.run(&format!("caldera new map {options}"));
        site.edit(edits);
        site
    }

    /// Its words are split at spaces.
    fn command(&self, line: &str) -> std::process::Command {
        let words = Vec::from_iter(line.split(' '));
        let mut command = self.0.command(if words[0] == "caldera" { PROGRAM } else { words[0] }, &words[1..]);
        command.env("HOME", self.0.path("")).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_EDITOR", "true");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "designer");
            command.env(format!("GIT_{role}_EMAIL"), "designer@example.com");
        }
        command
    }

    /// All that it prints.
    fn ends_with(&self, status: i32, line: &str) -> String {
        let output = expect(&mut self.command(line), status);
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn run(&self, line: &str) -> String {
        self.ends_with(0, line)
    }

    fn fails(&self, line: &str) -> String {
        self.ends_with(1, line)
    }

    fn edit(&self, edits: &str) -> String {
        self.0.write("script.ron", format!("[{edits}]"));
        self.run("caldera apply map script.ron")
    }

    fn map(&self) -> Map {
        Map::open(self.0.path("map")).unwrap()
    }

    fn height(&self, x: i32, y: i32) -> f64 {
        self.map().height(x.into(), y.into()).unwrap()
    }

    fn material(&self, x: i32, y: i32) -> String {
        self.map().materials(x.into(), y.into()).unwrap()[0].0.to_owned()
    }

    fn props(&self) -> Vec<caldera::Prop> {
        self.map().props([f64::MIN; 2], [f64::MAX; 2]).unwrap()
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path(name)).unwrap()
    }

    fn assert_is_sound(&self) {
        let said = self.run("caldera check map");
        assert!(said.contains("0 errors, 0 warnings"), "{said}");
    }

    /// The largest step from one metre to the next, along a line to the east.
    fn steepest(&self, along: std::ops::Range<i32>, y: i32) -> f64 {
        let map = self.map();
        let height = |x: i32| map.height(x.into(), y.into()).unwrap();
        along.map(|x| (height(x + 1) - height(x)).abs()).fold(0.0, f64::max)
    }
}

fn stamp(x: i32, y: i32, metres: i32) -> String {
    format!("Stroke(brush: Stamp({metres}), path: [({x}, {y})], radius: 12),")
}

fn square([west, south, east, north]: [i32; 4]) -> String {
    format!("outline: {:?}", [(west, south), (east, south), (east, north), (west, north)])
}
