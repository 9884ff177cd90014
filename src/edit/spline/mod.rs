//! The edits of roads and rivers. Each changes the list of splines; the terrain then follows, through
//! [`reapply_splines`] for those in the bedrock and [`update_entries`] for the rest.

mod bed;
mod bridges;
mod cover;
mod delta_update;
mod deltas;
mod entries;
mod junctions;
mod manual_edits;
mod reapply;
mod river_lava;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::lava::looks;
use crate::error::{Result, ensure, within};
use crate::lava::{Area, ShapeId};
use crate::world::{BASE_LAYER, Contents, MaterialKey, Spline, SplineKind, SplinePoint, is_default};

pub(super) use bridges::{place_bridges, update_spans};
pub(super) use cover::BedCover;
pub(super) use delta_update::update_deltas_after_stroke;
pub(super) use entries::{footprint, tiles_of, update_entries};
pub(in crate::edit) use manual_edits::SplineReapply;
pub(super) use reapply::reapply_splines;
pub(super) use river_lava::{puddles_of, remove_river_lava, stow_hidden_lava};

fn default_depth() -> f32 {
    2.0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Road {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub path: Vec<DVec2>,
    pub width: f32,
    /// The width of the banks. Defaults to the road's width.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub banks: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    /// Whether it crosses rivers and gaps on bridges, as it does by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bridges: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct River {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The control points, from the source downstream.
    pub path: Vec<DVec2>,
    pub width: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub banks: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    #[serde(default = "default_depth")]
    pub depth: f32,
    #[serde(default)]
    pub lava: bool,
    /// The name of its lava's look, or empty for the map's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: String,
}

impl Road {
    pub(super) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        self.add(SplineKind::Road, "gravel", layer, contents).map(drop)
    }

    fn add(
        &self,
        way: SplineKind,
        default_material: &str,
        layer: ShapeId,
        contents: &mut Contents,
    ) -> Result<ShapeId> {
        let default_key = contents
            .materials
            .get(MaterialKey::built_in(default_material))
            .map_or(MaterialKey::GRASS, |material| material.key);
        let material = match &self.material {
            Some(name) => contents.materials.named(name)?.key,
            None => default_key,
        };
        let point = |&at| SplinePoint {
            at,
            width: self.width,
            banks: self.banks.unwrap_or(self.width),
            material,
            height: None,
        };
        let points: Vec<_> = self.path.iter().map(point).collect();
        let splines = &contents.splines;
        let numbers =
            self.path.iter().flat_map(DVec2::to_array).chain([self.width.into()]).flat_map(f64::to_le_bytes);
        let on_layer = layer.0.to_le_bytes().into_iter().filter(|_| layer != BASE_LAYER);
        let bytes: Vec<u8> = numbers
            .chain(self.name.bytes())
            .chain([u8::from(way == SplineKind::Road)])
            .chain(on_layer)
            .collect();
        let spline = Spline {
            hidden: false,
            locked: false,
            layer,
            rank: if layer == BASE_LAYER { 0 } else { contents.top_rank(layer) + 1 },
            bridges: self.bridges.unwrap_or(true),
            spans: Vec::new(),
            stowed_lava: Vec::new(),
            auto_paint: Vec::new(),
            id: ShapeId::from_hash(&bytes, |id| splines.get(id).is_some()),
            order: splines.list().last().map_or(1.0, |last| last.order.floor() + 1.0),
            name: self.name.trim().to_owned(),
            way,
            points,
            shapes: Vec::new(),
        };
        let id = spline.id;
        put(spline, contents)?;
        ensure!(
            Area::from_points(self.path.iter().copied()).intersection(contents.grid().area()).is_some(),
            "the path lies off the map"
        );
        Ok(id)
    }
}

impl River {
    pub(super) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let Self { name, path, width, banks, material, depth, lava, look } = self.clone();
        let id = Road { name, path, width, banks, material, bridges: Some(false) }.add(
            SplineKind::River { depth, lava },
            if lava { "basalt" } else { "gravel" },
            layer,
            contents,
        )?;
        if look.is_empty() { Ok(()) } else { set_look(id, &look, contents) }
    }
}

/// A river's look is that of its puddles, which new ones inherit.
fn set_look(river: ShapeId, look: &str, contents: &mut Contents) -> Result<()> {
    let mut puddles = contents.splines.get(river).map(|river| river.shapes.clone()).unwrap_or_default();
    puddles.retain(|&id| contents.lava.get(id).is_some());
    ensure!(!puddles.is_empty(), "only a river of `lava` has a `look`");
    looks::assign(&puddles, look, contents)
}

/// Changes the fields that are set, on the point at `index`, or on every point if there is no `index`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetSpline {
    pub spline: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub banks: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lava: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
    /// Clears an explicit `height`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_ground: bool,
    /// Swaps its ends, so that a river runs the other way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reverse: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bridges: Option<bool>,
    /// Moves it to the top of this layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<String>,
}

impl SetSpline {
    pub(super) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let material = self
            .material
            .as_ref()
            .map(|name| contents.materials.named(name).map(|named| named.key))
            .transpose()?;
        let id = contents.splines.named(&self.spline)?.id;
        let layer = self
            .layer
            .as_ref()
            .map(|name| contents.layers.find(name))
            .transpose()?
            .map(|layer| (layer.id, contents.top_rank(layer.id) + 1));
        change(&self.spline, false, contents, |spline| {
            ensure!(self.bridges.is_none() || spline.way == SplineKind::Road, "only a road has `bridges`");
            spline.bridges = self.bridges.unwrap_or(spline.bridges);
            if let Some(place) = layer.filter(|&(layer, _)| layer != spline.layer) {
                (spline.layer, spline.rank) = place;
            }
            let chosen = match self.index {
                Some(index) => {
                    point_of(spline, index)?;
                    index..index + 1
                }
                None => 0..spline.points.len(),
            };
            for point in &mut spline.points[chosen] {
                point.width = self.width.unwrap_or(point.width);
                point.banks = self.banks.unwrap_or(point.banks);
                point.material = material.unwrap_or(point.material);
                if self.height.is_some() || self.follows_ground {
                    point.height = self.height;
                }
            }
            spline.name = self.name.as_ref().unwrap_or(&spline.name).trim().to_owned();
            if self.reverse {
                spline.points.reverse();
            }
            if let SplineKind::River { depth, lava } = spline.way {
                spline.way =
                    SplineKind::River { depth: self.depth.unwrap_or(depth), lava: self.lava.unwrap_or(lava) };
            } else {
                ensure!(self.depth.is_none() && self.lava.is_none(), "only a river has `depth` and `lava`");
            }
            Ok(())
        })?;
        self.look.as_ref().map_or(Ok(()), |look| set_look(id, look, contents))
    }
}

fn point_of(spline: &mut Spline, index: usize) -> Result<&mut SplinePoint> {
    within("index", index, 0..=spline.points.len() - 1)?;
    Ok(&mut spline.points[index])
}

pub(super) fn move_point(
    name: &str,
    index: usize,
    to: DVec2,
    is_alone: bool,
    contents: &mut Contents,
) -> Result<()> {
    change(name, !is_alone, contents, |spline| {
        point_of(spline, index)?.at = to;
        Ok(())
    })
}

/// Inserts a point at `index`, with the width, banks and material of its neighbours.
pub(super) fn add_point(name: &str, index: usize, at: DVec2, contents: &mut Contents) -> Result<()> {
    change(name, true, contents, |Spline { points, .. }| {
        within("index", index, 0..=points.len())?;
        let (before, after) = (points[index.saturating_sub(1)], points[index.min(points.len() - 1)]);
        let width = before.width.midpoint(after.width);
        let banks = before.banks.midpoint(after.banks);
        points.insert(
            index,
            SplinePoint {
                at,
                width,
                banks,
                height: before.height.zip(after.height).map(|(a, b)| a.midpoint(b)),
                ..before
            },
        );
        Ok(())
    })
}

pub(super) fn remove_point(name: &str, index: usize, contents: &mut Contents) -> Result<()> {
    change(name, true, contents, |spline| {
        point_of(spline, index)?;
        ensure!(spline.points.len() > 2, "a road or river needs two points; remove all of it instead");
        spline.points.remove(index);
        Ok(())
    })
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let spline = contents.splines.named(name)?.clone();
    contents.layers.require_editable(spline.layer)?;
    remove_with_lava(&spline, contents)
}

pub(super) fn remove_with_lava(spline: &Spline, contents: &mut Contents) -> Result<()> {
    Arc::make_mut(&mut contents.splines).remove(spline.id);
    river_lava::remove_river_lava(spline, contents)
}

fn change(
    name: &str,
    moves_junctions: bool,
    contents: &mut Contents,
    change: impl FnOnce(&mut Spline) -> Result<()>,
) -> Result<()> {
    let old = contents.splines.named(name)?.clone();
    contents.layers.require_editable(old.layer)?;
    let mut spline = old.clone();
    change(&mut spline)?;
    if spline == old {
        return Ok(());
    }
    put(spline, contents)?;
    if moves_junctions { junctions::follow(old, contents) } else { Ok(()) }
}

fn put(spline: Spline, contents: &mut Contents) -> Result<()> {
    contents.layers.require_editable(spline.layer)?;
    let is_renamed = contents.splines.get(spline.id).is_none_or(|old| old.name != spline.name);
    let is_taken = contents.splines.named(&spline.name).is_ok_and(|other| other.id != spline.id);
    ensure!(!(is_renamed && is_taken), "there is a road or river {:?} already", spline.name);
    put_with_lava(spline, contents)
}

pub(super) fn put_with_lava(mut spline: Spline, contents: &mut Contents) -> Result<()> {
    // The first `put` validates the points before the puddles are built from them.
    Arc::make_mut(&mut contents.splines).put(spline.clone())?;
    river_lava::restore_stowed(&mut spline, contents)?;
    spline.shapes = river_lava::rebuild_puddles(&spline, contents)?;
    Arc::make_mut(&mut contents.splines).put(spline)?;
    stow_hidden_lava(contents)
}
