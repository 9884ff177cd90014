use std::path::Path;

use super::SampleMap;
use crate::progress::Progress;
use crate::store::Document;
use crate::testing::same_map;

#[test]
fn each_sample_is_the_map_of_its_name() {
    for (sample, name) in [
        (SampleMap::Arena, "arena"),
        (SampleMap::Crucible, "crucible"),
        (SampleMap::Landscape, "landscape"),
        (SampleMap::Valley, "valley"),
    ] {
        let saved = Document::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("maps").join(name)).unwrap();
        assert!(same_map(&sample.make(&Progress::default()).unwrap(), &saved), "{name}");
    }
}
