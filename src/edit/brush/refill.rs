//! Keeping auto-paint true to the landforms and splines under it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::mask::BrushMask;
use super::spared_paint::{SparedPaint, spared_share};
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::paint::operation::coat_by_rules;
use crate::edit::paint::terrain_attributes::TerrainAttributes;
use crate::edit::spline::{self, BedCover};
use crate::edit::{Brush, Polygon, Stroke, Transaction, landform};
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::math::interpolate::smoothstep;
use crate::math::polygon;
use crate::world::{
    AutoPaintFill, BASE_LAYER, Contents, EntryKey, Ground, Landform, PatchCoord, Sheet, SplatPatch, Spline,
    StackPosition, TileSource, coat,
};

/// An object forgets the fills before these last ones.
const MAX_FILLS: usize = 8;
/// A weaker fill only shades the paint that was there.
const MIN_STRENGTH: f32 = 0.5;

/// If a stroke is a fill of auto-paint, notes it on the landforms and splines that it covers.
pub(super) fn remember(stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
    let Transaction { contents, layer, work_area, .. } = transaction;
    let is_fill = stroke.brush == Brush::AutoPaint && stroke.path.is_empty() && stroke.sheet == Sheet::Ground;
    if !is_fill
        || stroke.strength < MIN_STRENGTH
        || work_area.is_some()
        || BrushMask::from_stroke(stroke, &contents.materials)?.is_some()
    {
        return Ok(());
    }
    let outline = stroke.outline.as_ref().map(|corners| polygon::outline(corners, stroke.smooth));
    let fill = AutoPaintFill {
        layer: *layer,
        rank: contents.top_rank(*layer),
        rules: contents.rules.keyed(&contents.materials)?,
        seed: stroke.seed(),
        feather: if outline.is_some() { stroke.radius } else { 0.0 },
        outline: outline.unwrap_or_default(),
    };
    let layers = contents.layers.clone();
    let height = |layer| StackPosition::of(EntryKey::hand(layer, 0), &layers);
    let area = (!fill.outline.is_empty()).then(|| Area::from_points(fill.outline.iter().copied()));
    change_fills(contents, |fills, layer, bounds| {
        if height(layer) <= height(fill.layer) && area.is_none_or(|area| area.intersection(bounds).is_some())
        {
            fills.retain(|earlier| earlier.layer != fill.layer || area.is_some());
            fills.drain(..fills.len().saturating_sub(MAX_FILLS - 1));
            fills.push(fill.clone());
        }
    })
}

/// Changes the fills of each landform and spline. `change` is also given the object's layer and bounds.
pub(in crate::edit) fn change_fills(
    contents: &mut Contents,
    change: impl Fn(&mut Vec<AutoPaintFill>, ShapeId, Area),
) -> Result<()> {
    let changed = |fills: &[AutoPaintFill], layer, bounds| {
        let mut new = fills.to_vec();
        change(&mut new, layer, bounds);
        (new != fills).then_some(new)
    };
    for old in contents.landforms.clone().list() {
        if let Some(auto_paint) = changed(&old.auto_paint, old.layer, old.full_bounds()) {
            Arc::make_mut(&mut contents.landforms).put(Landform { auto_paint, ..old.clone() })?;
        }
    }
    for old in contents.splines.clone().list() {
        if let Some(auto_paint) = changed(&old.auto_paint, old.layer, old.rough_bounds()) {
            Arc::make_mut(&mut contents.splines).put(Spline { auto_paint, ..old.clone() })?;
        }
    }
    Ok(())
}

/// Lays the fills again over each landform and spline that has changed since `before`.
pub(in crate::edit) fn follow_objects(before: &Contents, transaction: &mut Transaction) -> Result<()> {
    let now = transaction.contents.clone();
    let grid = now.grid();
    let mut due: Vec<(&AutoPaintFill, BTreeSet<PatchCoord>)> = Vec::new();
    let mut changed = Vec::new();
    for old in before.landforms.list().iter().filter(|old| !old.auto_paint.is_empty()) {
        let new = now.landforms.get(old.id);
        if !new.is_some_and(|new| new.has_same_land(old)) {
            let footprints = new.into_iter().chain([old]).map(|version| landform::footprint(version, grid));
            changed.push((&old.auto_paint, footprints.collect::<Result<Vec<_>>>()?));
        }
    }
    for old in before.splines.list().iter().filter(|old| !old.auto_paint.is_empty()) {
        let new = now.splines.get(old.id);
        if !new.is_some_and(|new| new.has_same_bed(old)) {
            changed.push((
                &old.auto_paint,
                new.into_iter().chain([old]).map(|version| spline::footprint(version, grid)).collect(),
            ));
        }
    }
    for (fills, footprints) in changed {
        for fill in
            fills.iter().filter(|fill| fill.layer == BASE_LAYER || now.layers.get(fill.layer).is_some())
        {
            let patches = footprints.iter().flatten().copied();
            match due.iter_mut().find(|(other, _)| *other == fill) {
                Some((_, others)) => others.extend(patches),
                None => due.push((fill, patches.collect())),
            }
        }
    }
    if due.is_empty() || before.grid() != grid {
        return Ok(());
    }
    for (fill, patches) in due {
        let patches = transaction.filter_allowed(Vec::from_iter(patches));
        lay(fill, coats(fill, &patches, before, transaction)?, before, transaction)?;
    }
    transaction.follow_objects(&[])
}

/// A fill's paint, where the ground has changed or a bed has gone. It spares hand paint and beds.
fn coats(
    fill: &AutoPaintFill,
    patches: &[PatchCoord],
    before: &Contents,
    transaction: &Transaction,
) -> Result<BTreeMap<PatchCoord, SplatPatch>> {
    let contents = &transaction.contents;
    let grid = contents.grid();
    let (old, new) = (Ground::new(grid, &*transaction.base), transaction.ground_now());
    let rules =
        Vec::from_iter(fill.rules.iter().copied().filter(|rule| contents.materials.get(rule.0).is_some()));
    let outline = (!fill.outline.is_empty()).then(|| Polygon::new(&fill.outline)).transpose()?;
    let (old_beds, spared) =
        (BedCover::new(before, fill.layer), SparedPaint::new(true, fill.layer, contents));
    let coat = |&patch: &PatchCoord| {
        let on_old_beds = old_beds.opacity(patch, grid);
        let [old_heights, new_heights] = [old.heights(patch)?, new.heights(patch)?];
        let is_changed =
            |index: usize| f32::from(on_old_beds[index] > 0.0 || old_heights[index] != new_heights[index]);
        let mut opacity = Vec::from_iter((0..on_old_beds.len()).map(is_changed));
        for (opacity, distance) in
            opacity.iter_mut().zip(outline.iter().flat_map(|outline| outline.signed_distances(patch, grid)))
        {
            *opacity *= smoothstep(0.0, fill.feather, distance);
        }
        spared.apply(patch, new, &mut opacity)?;
        Ok((patch, coat_by_rules(&rules, fill.seed, TerrainAttributes::for_patch(patch, new)?, &opacity)))
    };
    patches.par_iter().map(coat).collect()
}

fn lay(
    fill: &AutoPaintFill,
    coats: BTreeMap<PatchCoord, SplatPatch>,
    before: &Contents,
    transaction: &mut Transaction,
) -> Result<()> {
    let key = EntryKey::hand(fill.layer, fill.rank);
    let [old_beds, new_beds] =
        [before, &transaction.contents].map(|contents| BedCover::new(contents, fill.layer));
    let grid = before.grid();
    let origin = |&patch: &PatchCoord| {
        Ok((patch, transaction.tile(patch.tile())?.entry_or_empty(key).paint_origin(patch.index_in_tile())))
    };
    let origins: Vec<_> =
        coats.keys().filter(|_| key != EntryKey::BEDROCK).map(origin).collect::<Result<_>>()?;
    transaction.on_projection(key, |own| {
        let painted = |(&patch, paint)| {
            let mut earlier = own.ground_now().splat(patch)?;
            if key != EntryKey::BEDROCK {
                // A bed that has come under the fill shows through it.
                let [old, new] = [&old_beds, &new_beds].map(|beds| beds.opacity(patch, grid));
                let arrived = Vec::from_iter(
                    old.iter().zip(new).map(|(&old, new)| if new > old { spared_share(new) } else { 0.0 }),
                );
                earlier = Arc::new(coat::erased(&earlier, &arrived));
            }
            Ok((patch, Arc::new(coat::over(paint, 1.0, &earlier))))
        };
        let painted: PendingSplats = coats.iter().map(painted).collect::<Result<_>>()?;
        if key == EntryKey::BEDROCK {
            return eviction::apply_splats(
                &painted,
                &Vec::from_iter(fill.rules.iter().map(|rule| rule.0)),
                own,
            );
        }
        painted.into_iter().try_for_each(|(patch, splat)| own.set_splat(patch, splat))
    })?;
    for (patch, origin) in origins {
        let index = patch.index_in_tile();
        if transaction.tile(patch.tile())?.entry(key).is_some_and(|entry| entry.paint_origin(index) != origin)
        {
            transaction.tile_mut(patch.tile())?.stack_mut().entry_mut(key).set_paint_origin(index, origin);
        }
    }
    Ok(())
}
