use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::bake::run::BakeSummary;
use crate::progress::Progress;
use crate::store::{Document, MapSource};
use crate::testing::saved;

fn files(folder: &Path) -> BTreeMap<PathBuf, u32> {
    let folders =
        fs::read_dir(folder).unwrap().flat_map(|inner| fs::read_dir(inner.unwrap().path()).unwrap());
    let entry = |path: PathBuf| {
        (path.strip_prefix(folder).unwrap().to_owned(), crc32fast::hash(&fs::read(&path).unwrap()))
    };
    folders.map(|file| entry(file.unwrap().path())).collect()
}

fn baked(document: &Document, folder: &Path) -> BakeSummary {
    bake(
        MapSource::of(document),
        &BakeSettings::defaults_for(&document.contents),
        folder,
        &Progress::default(),
    )
    .unwrap()
}

fn fresh(document: &Document) -> BTreeMap<PathBuf, u32> {
    let folder = tempfile::tempdir().unwrap();
    baked(document, folder.path());
    files(folder.path())
}

#[test]
fn after_each_kind_of_edit_only_what_it_affects_is_baked_and_all_equals_a_fresh_bake() {
    let strip = Grid::new(ORIGIN, IVec2::new(4, 1), SampleStep::Metre).unwrap();
    let mut document = map(Template::Flat, strip);
    let folder = tempfile::tempdir().unwrap();
    assert_eq!((baked(&document, folder.path()).baked, baked(&document, folder.path()).reused), (12, 12));
    let steps = [
        (r#"Stroke(brush: Paint("ash"), path: [(128, 128)], radius: 9)"#, 1..=1),
        ("Stroke(brush: Lower, path: [(128, 128)], radius: 5)", 3..=4),
        (&mesa(200.0, (100, 128), 40), 6..=6),
        (r#"Prop(model: "house", at: (510, 100))"#, 4..=4),
        ("Lava(kind: Puddle, centre: (900, 100), radius: 9)", 2..=2),
        ("Lava(kind: Puddle, centre: (900, 200), radius: 9, scale: [(1, 0.0), (2, 1.0)])", 1..=1),
        ("Stroke(brush: CutHole, path: [(768, 30)], radius: 4)", 6..=7),
        (ISLAND, 6..=8),
        ("SlopeLimit(30)", 4..=4),
        ("Daylight(azimuth: 100, elevation: 12)", 4..=4),
        ("Grow(west: 1)", 5..=9),
    ];
    for (script, expected) in steps {
        document = edited(document, script);
        let summary = baked(&document, folder.path());
        assert!(expected.contains(&summary.baked), "{script}: {summary}");
        assert!(files(folder.path()) == fresh(&document), "{script}");
    }
}

#[test]
fn a_cancelled_bake_resumes_and_a_damaged_file_is_rebaked() {
    let document = two_tiles(Template::Hills, SampleStep::Metre, "");
    let folder = tempfile::tempdir().unwrap();
    let progress = Progress::default();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    progress.cancel();
    assert!(
        one_thread
            .install(|| bake(
                MapSource::of(&document),
                &BakeSettings::defaults_for(&document.contents),
                folder.path(),
                &progress
            ))
            .is_err()
    );
    let resumed = one_thread.install(|| baked(&document, folder.path()));
    assert_eq!((resumed.reused, resumed.baked), (1, 5));
    fs::write(folder.path().join("lod2/1_0.glb"), "cut short").unwrap();
    fs::remove_file(folder.path().join("light/0_0.png")).unwrap();
    assert_eq!(baked(&document, folder.path()).baked, 2);
    assert!(files(folder.path()) == fresh(&document));
}

#[test]
fn results_that_are_no_longer_needed_go_and_other_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    baked(&two_tiles(Template::Flat, SampleStep::Metre, ISLAND), folder.path());
    assert!(folder.path().join("underlight/0_0.png").exists());
    let theirs = ["mesh/7_7.glb", "nav/notes.txt", "light/1_0.png", "records/9_9.nav.json"];
    for name in theirs {
        fs::write(folder.path().join(name), "theirs").unwrap();
    }
    let smaller = flat(1, "");
    assert_eq!(baked(&smaller, folder.path()).removed, 3);
    let mut expected = fresh(&smaller);
    expected.extend(theirs.map(|name| (name.into(), crc32fast::hash(b"theirs"))));
    assert_eq!(files(folder.path()), expected);
}

#[test]
fn an_untracked_file_in_the_way_is_backed_up() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("nav")).unwrap();
    fs::write(folder.path().join("nav/0_0.nav"), "theirs").unwrap();
    assert_eq!(baked(&flat(1, ""), folder.path()).baked, 3);
    assert_eq!(fs::read(folder.path().join("replaced/nav/0_0.nav")).unwrap(), b"theirs");
}

#[test]
fn a_damaged_tile_is_named_and_all_that_does_not_depend_on_it_is_baked() {
    let strip = Grid::new(ORIGIN, IVec2::new(10, 1), SampleStep::Metre).unwrap();
    let (root, _) = saved(map(Template::Flat, strip));
    let folder = tempfile::tempdir().unwrap();
    fs::write(root.path().join("tiles/0_0.tile"), "nonsense").unwrap();
    let summary = baked(&Document::open(root.path()).unwrap(), folder.path());
    assert!(summary.require_no_failures().unwrap_err().to_string().contains("0_0.tile"));
    assert_eq!(summary.errors.len(), 1);
    let exists = ["mesh/1_0.glb", "mesh/2_0.glb", "nav/2_0.nav", "light/8_0.png", "light/9_0.png"]
        .map(|name| folder.path().join(name).exists());
    assert_eq!((exists, summary.failed, summary.baked), ([false, true, true, false, true], 13, 17));
    let inside = bake(
        MapSource::of(&flat(1, "")),
        &BakeSettings::defaults_for(&flat(1, "").contents),
        root.path(),
        &Progress::default(),
    );
    assert!(inside.unwrap_err().to_string().contains("a map's own folder"));
}

#[test]
fn shards_cover_every_tile_once_and_evenly() {
    let grid = Grid::new(TileCoord::new(-4, 3), IVec2::new(19, 7), SampleStep::Metre).unwrap();
    for count in [1, 3, 200] {
        let shards = Vec::from_iter(
            (1..=count).map(|number| format!("{number}/{count}").parse::<Shard>().unwrap().tiles(grid)),
        );
        assert!(shards.iter().all(|shard| shard.len().abs_diff(133 / count) <= 1));
        let mut all = shards.concat();
        let mut wanted = Vec::from_iter(grid.tiles());
        all.sort();
        wanted.sort();
        assert_eq!(all, wanted);
    }
}
