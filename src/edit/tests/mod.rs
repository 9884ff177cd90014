mod channels;
mod confining;
mod erosion;
mod examples;
mod history;
mod landforms;
mod large;
mod layers;
mod markers;
mod merging_layers;
mod painting;
mod pouring;
mod props;
mod repainting;
mod resolving;
mod revising;
mod roads;
mod scattering;
mod sculpting;
mod splines;
mod toolbox;
mod woods;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use proptest::prelude::*;

use super::{Brush, Edit, Stroke, Transaction};
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, edits, grid, map, tiles};
use crate::world::{Tile, TileCoord, ValueRange};

const MATERIALS: [&str; 8] = ["grass", "dirt", "sand", "gravel", "rock", "basalt", "ash", "snow"];

fn any_paint() -> impl Strategy<Value = Brush> {
    prop::sample::select(&MATERIALS).prop_map(|name| Brush::Paint(name.into()))
}

/// Any brush that follows a path of any length.
fn any_brush() -> impl Strategy<Value = Brush> {
    let mut brushes = examples::brushes();
    brushes.retain(|brush| !matches!(brush, Brush::Ramp | Brush::Stamp(_) | Brush::EraseLayer));
    prop_oneof![2 => prop::sample::select(brushes), 1 => any_paint()]
}

/// Strokes around 256,256, which is the corner of four tiles, or of a map of one tile.
fn any_stroke(brush: impl Strategy<Value = Brush>) -> impl Strategy<Value = Stroke> {
    let path = prop::collection::vec((215.0..297.0, 215.0..297.0).prop_map(DVec2::from), 1..4);
    let slope = prop::option::weighted(0.2, Just(ValueRange((0.0, 20.0))));
    (brush, path, 0.5..24.0_f32, 0.02..1.0_f32, 0.0..1.0_f32, 0.1..1.5, slope).prop_map(
        |(brush, path, radius, strength, hardness, seconds, slope)| Stroke {
            strength,
            hardness,
            slope,
            seconds: Some(seconds),
            ..Stroke::new(brush, radius, path)
        },
    )
}

/// The samples of a rectangle, including both corners.
fn samples_between(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = (i32, i32)> + Clone {
    (from.1..=to.1).flat_map(move |y| (from.0..=to.0).map(move |x| (x, y)))
}

fn weight(document: &Document, material: &str, x: i32, y: i32) -> u8 {
    let key = document.contents.materials.named(material).unwrap().key;
    let weights = document.ground().splat_weights((f64::from(x), f64::from(y)).into()).unwrap();
    weights.into_iter().find(|entry| entry.0 == key).map_or(0, |entry| entry.1)
}

fn refusal(document: &Document, script: &str) -> String {
    let edit: Edit = edits(script).remove(0);
    edit.prepare(document).err().unwrap_or_else(|| panic!("{script} was accepted")).to_string()
}

fn previewed(transaction: &Transaction) -> BTreeMap<TileCoord, Arc<Tile>> {
    transaction.preview().tiles.iter().map(|(coord, handle)| (*coord, handle.load().unwrap())).collect()
}

/// Whether two maps have the same finished land and show the same props.
fn look_alike(one: &Document, other: &Document) -> bool {
    let shown = |document| {
        Vec::from_iter(crate::testing::props(document).into_iter().map(|(prop, _)| (prop.model, prop.at)))
    };
    tiles(one).iter().zip(&tiles(other)).all(|(one, other)| one.has_same_samples(other))
        && shown(one) == shown(other)
}

/// The greatest difference between two maps' heights, in metres.
fn height_difference(one: &Document, other: &Document) -> f32 {
    let heights = |document| {
        tiles(document)
            .into_iter()
            .flat_map(|tile| Vec::from_iter(tile.ground.heights.iter().flat_map(|patch| patch.to_vec())))
    };
    heights(one).zip(heights(other)).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
}

fn hills(script: &str) -> Document {
    edited(map(Template::Hills, grid(2)), script)
}
