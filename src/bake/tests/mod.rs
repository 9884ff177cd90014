mod light;
mod mesh;
mod navigation;
mod run;

use glam::{DVec2, IVec2};

use super::*;
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, flat, grid, map};
use crate::world::{Grid, SampleStep};

const ORIGIN: TileCoord = TileCoord::new(0, 0);
/// This island straddles the border between the first two tiles.
const ISLAND: &str =
    "Island(outline: [(200, 80), (310, 70), (320, 170), (190, 180)], height: 40, depth: 25, seed: 2)";

fn two_tiles(template: Template, step: SampleStep, script: &str) -> Document {
    edited(map(template, Grid::new(ORIGIN, IVec2::new(2, 1), step).unwrap()), script)
}

/// A disc of ground at this height, with sheer sides.
fn mesa(height: f32, at: (i32, i32), radius: i32) -> String {
    format!(
        "Stroke(brush: Flatten({height}), path: [{at:?}], radius: {radius}, strength: 1, hardness: 1, seconds: 5),"
    )
}
