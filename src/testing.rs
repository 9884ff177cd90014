//! What the tests of several modules share.

use glam::IVec2;
use proptest::test_runner::{Config, RngSeed};

use crate::edit::Edit;
use crate::script::{self, Template};
use crate::store::{Document, text};
use crate::world::{Attachment, Grid, Placement, Prop, Step, Tile, TileCoord, Tiles};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn grid(tiles: i32) -> Grid {
    Grid::new(TileCoord::default(), IVec2::splat(tiles), Step::Metre).unwrap()
}

pub fn map(template: Template, grid: Grid) -> Document {
    template.make(grid, 1, &mut |_| Ok(())).unwrap()
}

/// Takes a script without its brackets.
pub fn edits(script: &str) -> Vec<Edit> {
    text::from_ron(&format!("[{script}]")).unwrap()
}

pub fn edited(mut document: Document, script: &str) -> Document {
    script::run(&edits(script), &mut document, &mut |_| Ok(())).unwrap();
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
pub fn props(document: &Document) -> Vec<(Prop, Placement)> {
    let all =
        tiles(document).into_iter().flat_map(|tile| Vec::from_iter(tile.props.unwrap().iter().copied()));
    all.map(|prop| (prop, prop.placement(document.ground()).unwrap())).collect()
}

/// With a model of this name.
pub fn with_model(mut document: Document, name: &str, glb: Vec<u8>) -> Document {
    let import = Edit::ImportModel { name: name.into(), file: Attachment::model(glb) };
    script::run(&[import], &mut document, &mut |_| Ok(())).unwrap();
    document
}
