//! A game can tell failures apart without reading their text.

use std::fs;

use caldera::{Error, ErrorKind, Map, Message, Navigation};

use crate::common::Sandbox;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";

fn query(sandbox: &Sandbox) -> Result<bool, Error> {
    let map = Map::open(sandbox.path("map"))?;
    map.height(10.0, 10.0)?;
    map.is_lava(10.0, 10.0, 0.0)
}

#[test]
fn each_fault_in_a_map_has_its_kind_and_names_its_file() {
    let sandbox = Sandbox::with_map("hills");
    let cases = [
        ("map.ron", Some("(format: 99)"), ErrorKind::NewerFormat),
        ("map.ron", Some("(format: "), ErrorKind::Damaged),
        ("materials.ron", None, ErrorKind::NotFound),
        ("lava.ron", None, ErrorKind::NotFound),
        ("lava.ron", Some("[(id: "), ErrorKind::Damaged),
        ("lava.ron", Some("<<<<<<< ours\n[]\n=======\n[]\n>>>>>>> theirs\n"), ErrorKind::UnresolvedMerge),
        ("tiles/0_0.tile", Some("CALDTILE"), ErrorKind::Damaged),
        ("tiles/0_0.tile", Some(LFS_POINTER), ErrorKind::LfsPointer),
    ];
    for (name, contents, kind) in cases {
        let file = sandbox.path("map").join(name);
        let original = fs::read(&file).unwrap();
        match contents {
            Some(contents) => fs::write(&file, contents).unwrap(),
            None => fs::remove_file(&file).unwrap(),
        }
        let error = query(&sandbox).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert_eq!(error.file(), Some(file.as_path()), "{error}");
        fs::write(&file, original).unwrap();
    }
    query(&sandbox).unwrap();
}

#[test]
fn bad_arguments_missing_folders_and_bad_messages_differ() {
    let sandbox = Sandbox::with_map("flat");
    let map = Map::open(sandbox.path("map")).unwrap();
    assert_eq!(map.height(f64::NAN, 0.0).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(Message::decode(&[255, 1]).err().unwrap().kind(), ErrorKind::Damaged);
    for folder in ["nowhere", "map/tiles"] {
        assert_eq!(Map::open(sandbox.path(folder)).err().unwrap().kind(), ErrorKind::NotFound);
        assert_eq!(Navigation::open(sandbox.path(folder)).err().unwrap().kind(), ErrorKind::NotFound);
    }
}
