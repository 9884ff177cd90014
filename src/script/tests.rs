use std::path::Path;

use super::Sample;
use crate::progress::Monitor;
use crate::store::Document;
use crate::testing::same_map;

#[test]
fn each_sample_is_the_map_of_its_name() {
    for (sample, name) in
        [(Sample::Arena, "arena"), (Sample::Landscape, "landscape"), (Sample::Valley, "valley")]
    {
        let saved = Document::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("maps").join(name)).unwrap();
        assert!(same_map(&sample.make(&Monitor::default()).unwrap(), &saved), "{name}");
    }
}
