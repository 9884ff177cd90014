//! What the tests of several modules share.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec2;
use proptest::test_runner::{Config, RngSeed};

use crate::edit::Edit;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::{Document, merge, text};
use crate::world::{Attachment, Grid, PlacedProp, PropTransform, SampleStep, Tile, TileCoord, TileSource};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn grid(tiles: i32) -> Grid {
    Grid::new(TileCoord::default(), IVec2::splat(tiles), SampleStep::Metre).unwrap()
}

pub fn map(template: Template, grid: Grid) -> Document {
    template.make(grid, 1, &Progress::default()).unwrap()
}

/// Takes a script without its brackets.
pub fn edits(script: &str) -> Vec<Edit> {
    text::from_ron(&format!("[{script}]")).unwrap()
}

pub fn edited(mut document: Document, script: &str) -> Document {
    script::run(&edits(script), &mut document, &Progress::default()).unwrap();
    document
}

/// A flat map of so many tiles a side, after a script.
pub fn flat(tiles: i32, script: &str) -> Document {
    edited(map(Template::Flat, grid(tiles)), script)
}

pub fn height(document: &Document, x: impl Into<f64>, y: impl Into<f64>) -> f64 {
    document.ground().height((x.into(), y.into()).into()).unwrap()
}

pub fn tiles(document: &Document) -> Vec<Tile> {
    document
        .contents
        .grid()
        .stored_tiles()
        .map(|coord| Tile::clone(&document.tiles.tile(coord).unwrap()))
        .collect()
}

/// Without printing megabytes if they differ.
pub fn same_map(one: &Document, other: &Document) -> bool {
    one.contents == other.contents && tiles(one) == tiles(other)
}

/// Every prop, with where it stands.
pub fn props(document: &Document) -> Vec<(PlacedProp, PropTransform)> {
    let all =
        tiles(document).into_iter().flat_map(|tile| Vec::from_iter(tile.props.unwrap().iter().copied()));
    all.map(|prop| (prop, prop.transform(document.ground()).unwrap())).collect()
}

/// With a model of this name.
pub fn with_model(mut document: Document, name: &str, glb: Vec<u8>) -> Document {
    let import = Edit::ImportModel { name: name.into(), file: Attachment::model(glb) };
    script::run(&[import], &mut document, &Progress::default()).unwrap();
    document
}

/// In a folder that lasts as long as the first of these.
pub fn saved(mut document: Document) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    document.save_as(folder.path()).unwrap();
    (folder, document)
}

/// Takes the base, ours and theirs.
pub fn merge(versions: [&Document; 3]) -> Document {
    let merged = Document::untitled(merge::contents(versions.map(|version| &version.contents)));
    for coord in
        BTreeSet::from_iter(versions.iter().flat_map(|version| version.contents.grid().stored_tiles()))
    {
        let tiles = versions.map(|version| version.tiles.tile(coord).unwrap());
        let tile =
            merge::tiles(coord, tiles.each_ref().map(Arc::as_ref), merged.contents.header.material_limit);
        merged.tiles.replace(vec![(coord, Arc::new(tile.unwrap()).into())]).unwrap();
    }
    merged
}

/// One flat tile after a script, and then after each of two others, merged.
pub fn merged(base: &str, ours: &str, theirs: &str) -> Document {
    let (folder, base) = saved(flat(1, base));
    let [ours, theirs] = [ours, theirs].map(|script| edited(Document::open(folder.path()).unwrap(), script));
    merge([&base, &ours, &theirs])
}

/// For what another thread brings about.
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let tries = (0..12_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(5)));
    tries.into_iter().find_map(|_| found()).expect("it never came true")
}

/// A 16-bit PNG of these codes, with rows from the north.
pub fn png16(width: u32, height: u32, code: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::ImageBuffer::from_fn(width, height, |x, y| image::Luma([code(x, y)]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}
