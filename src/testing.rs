//! Helpers shared by the tests of several modules.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec2;
use proptest::test_runner::{Config, RngSeed};

use crate::edit::{Edit, Transaction};
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::{Document, merge, text};
use crate::world::{Attachment, Grid, PlacedProp, PropTransform, SampleStep, Tile, TileCoord, TileSource};

/// A proptest configuration that generates the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn grid(tiles: i32) -> Grid {
    Grid::new(TileCoord::default(), IVec2::splat(tiles), SampleStep::Metre).unwrap()
}

pub fn map(template: Template, grid: Grid) -> Document {
    template.make(grid, 1, &Progress::default()).unwrap()
}

/// Parses a script that is written without its outer brackets.
pub fn edits(script: &str) -> Vec<Edit> {
    text::from_ron(&format!("[{script}]")).unwrap()
}

pub fn edited(mut document: Document, script: &str) -> Document {
    script::run(&edits(script), &mut document, &Progress::default()).unwrap();
    document
}

/// A flat map, `tiles` tiles on a side, with a script applied.
pub fn flat(tiles: i32, script: &str) -> Document {
    edited(map(Template::Flat, grid(tiles)), script)
}

/// One tile that rises by `gradient` metres for each metre north, from 0.
pub fn sloping(gradient: f64) -> Document {
    let mut document = flat(1, "");
    let grid = document.contents.grid();
    let mut transaction = Transaction::begin(&document);
    for patch in grid.patches_in(grid.area()) {
        let heights = grid.clamped_samples(patch).map(|sample| (gradient * f64::from(sample.y)) as f32);
        transaction.set_heights(patch, heights.collect()).unwrap();
    }
    transaction.commit_without_undo(&mut document).unwrap();
    document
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

/// Compares two maps. Unlike `assert_eq!`, it does not print megabytes if they differ.
pub fn same_map(one: &Document, other: &Document) -> bool {
    one.contents == other.contents && tiles(one) == tiles(other)
}

/// Every prop, with its world transform.
pub fn props(document: &Document) -> Vec<(PlacedProp, PropTransform)> {
    let all =
        tiles(document).into_iter().flat_map(|tile| Vec::from_iter(tile.props.unwrap().iter().cloned()));
    all.map(|prop| (prop.clone(), prop.transform(document.ground()).unwrap())).collect()
}

/// Imports a model under the given name.
pub fn with_model(mut document: Document, name: &str, glb: Vec<u8>) -> Document {
    let import = Edit::ImportModel { name: name.into(), file: Attachment::model(glb) };
    script::run(&[import], &mut document, &Progress::default()).unwrap();
    document
}

/// Saves the map in a temporary folder, which lasts until the returned `TempDir` is dropped.
pub fn saved(mut document: Document) -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    document.save_as(folder.path()).unwrap();
    (folder, document)
}

/// Three-way merges the base, ours and theirs.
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

/// Applies `base` to one flat tile, branches it with `ours` and `theirs`, and merges the branches.
pub fn merged(base: &str, ours: &str, theirs: &str) -> Document {
    let (folder, base) = saved(flat(1, base));
    let [ours, theirs] = [ours, theirs].map(|script| edited(Document::open(folder.path()).unwrap(), script));
    merge([&base, &ours, &theirs])
}

/// Polls for a result from another thread, and panics after about a minute.
pub fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        std::thread::sleep(std::time::Duration::from_millis(5));
        if let Some(value) = poll() {
            return value;
        }
    }
    panic!("timed out waiting for another thread")
}

/// A 16-bit greyscale PNG of raw sample values, with rows from the north.
pub fn png16(width: u32, height: u32, value: impl Fn(u32, u32) -> u16) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::ImageBuffer::from_fn(width, height, |x, y| image::Luma([value(x, y)]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}
