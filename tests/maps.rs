//! The maps in the repository.
#![cfg(feature = "editor")]

mod common;

use std::fs;
use std::path::PathBuf;

use caldera::Map;
use common::{Sandbox, differing, files, in_project};

#[test]
fn each_sample_is_what_its_script_makes() {
    let sandbox = Sandbox::new();
    for name in ["arena", "landscape"] {
        sandbox.ok(&["new", name]);
        sandbox.apply(name, fs::read(in_project(&format!("maps/{name}.ron"))).unwrap());
        assert_eq!(
            differing(&sandbox.files(name), &files(&in_project(&format!("maps/{name}")))),
            Vec::<PathBuf>::new()
        );
    }
    sandbox.ok(&["new", "template", "--template", "arena"]);
    assert!(sandbox.files("template") == sandbox.files("arena"));
}

/// `tests/formats/1` is as the first release saved it, and must never be made again.
#[test]
fn a_map_of_format_1_opens_whole() {
    let map = Map::open(in_project("tests/formats/1")).unwrap();
    assert_eq!(
        [(40.0, 40.0), (256.0, 100.0), (150.0, 150.0)].map(|(x, y)| map.height(x, y).unwrap()),
        [10.0, -3.25, 0.0]
    );
    assert_eq!(map.materials(40.0, 40.0).unwrap(), [("rock", 223), ("snow", 32)]);
    let burns = |x, y, seconds| map.is_lava(x, y, seconds).unwrap();
    assert_eq!(
        [burns(128.0, 190.0, 0.0), burns(128.0, 190.0, 60.0), burns(128.0, 250.0, 0.0)],
        [false, true, false]
    );
    assert_eq!(
        [burns(255.0, 100.0, 0.0), burns(128.0, 128.0, 0.0), burns(128.0, 134.0, 0.0)],
        [true, false, true]
    );
}
