//! End-to-end tests of the edits, saves, merges and exports that could most easily lose or damage a designer's work.

mod edits;
mod exports;
mod merges;
mod saves;

use caldera::Map;

use crate::common::{PROGRAM, Sandbox, expect};

/// A sandbox with a map in `map`, optionally under version control.
struct Project {
    sandbox: Sandbox,
}

impl Project {
    /// Creates the map with `caldera new` and the given options, then applies the edits.
    fn new(options: &str, edits: &str) -> Self {
        let project = Self { sandbox: Sandbox::new() };
        project.run(&format!("caldera new map {options}"));
        project.edit(edits);
        project
    }

    /// Builds a command from a line whose arguments are separated by spaces.
    fn command(&self, line: &str) -> std::process::Command {
        let words = Vec::from_iter(line.split(' '));
        let mut command =
            self.sandbox.command(if words[0] == "caldera" { PROGRAM } else { words[0] }, &words[1..]);
        command.env("HOME", self.sandbox.path("")).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_EDITOR", "true");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "designer");
            command.env(format!("GIT_{role}_EMAIL"), "designer@example.com");
        }
        command
    }

    /// Runs a command, asserts its exit status, and returns its standard output followed by its standard error.
    fn run_expecting(&self, status: i32, line: &str) -> String {
        let output = expect(&mut self.command(line), status);
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn run(&self, line: &str) -> String {
        self.run_expecting(0, line)
    }

    fn fails(&self, line: &str) -> String {
        self.run_expecting(1, line)
    }

    fn edit(&self, edits: &str) -> String {
        self.sandbox.write("script.ron", format!("[{edits}]"));
        self.run("caldera apply map script.ron")
    }

    fn map(&self) -> Map {
        Map::open(self.sandbox.path("map")).unwrap()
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
        std::fs::read_to_string(self.sandbox.path(name)).unwrap()
    }

    fn assert_passes_check(&self) {
        let printed = self.run("caldera check map");
        assert!(printed.contains("0 errors, 0 warnings"), "{printed}");
    }

    /// The largest change in height from one metre to the next, along a west-to-east line.
    fn max_step(&self, x_range: std::ops::Range<i32>, y: i32) -> f64 {
        let map = self.map();
        let height = |x: i32| map.height(x.into(), y.into()).unwrap();
        x_range.map(|x| (height(x + 1) - height(x)).abs()).fold(0.0, f64::max)
    }
}

fn stamp(x: i32, y: i32, metres: i32) -> String {
    format!("Stroke(brush: Stamp({metres}), path: [({x}, {y})], radius: 12),")
}

fn rectangle([west, south, east, north]: [i32; 4]) -> String {
    format!("outline: {:?}", [(west, south), (east, south), (east, north), (west, north)])
}
