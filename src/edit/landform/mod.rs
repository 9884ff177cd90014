//! Landforms: the edits that make and change them, and the generators that turn them into land.

mod change;
mod create;
mod island;
mod mountain;
mod pad;
mod stamp;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::stack::EntryPatch;
use super::transaction::create_land::closing_offset;
use super::transaction::spline_deltas::is_nonzero;
use super::transaction::work_area::border_falloff;
use super::{Polygon, Transaction};
use crate::error::Result;
use crate::lava::Area;
use crate::world::{
    Contents, EntryKey, Form, Grid, Ground, HeightBlend, HeightPatch, Landform, Layer, MapFloor, Named,
    PatchCoord, StackPosition, TileCoord, WorkArea, round_height,
};
use island::IslandShape;
use mountain::CachedRises;

pub(crate) use change::{CopyLandform, SetLandform};
pub(crate) use create::{Chasm, Island, Mountain, Pad, Stamp};

/// A landform's outline on the map. Distances are measured before its shift, so that a shift changes none of them.
struct PlacedOutline {
    oriented: Polygon,
    shift: DVec2,
}

impl PlacedOutline {
    fn new(landform: &Landform) -> Result<Self> {
        let Landform { placement, form, .. } = landform;
        let oriented =
            Vec::from_iter(landform.drawn_outline().into_iter().map(|point| placement.oriented(point)));
        let mut oriented = Polygon::new(&oriented)?;
        if form.cuts_land() && !landform.smooth {
            oriented = oriented.with_rounded_corners(island::CORNER_ROUNDING);
        }
        Ok(Self { oriented, shift: placement.shift })
    }

    fn signed_distances(&self, patch: PatchCoord, grid: Grid) -> Vec<f32> {
        self.oriented.shifted_signed_distances(self.shift, patch, grid)
    }

    fn perimeter_points(&self, spacing: f64) -> impl Iterator<Item = DVec2> {
        self.oriented.perimeter_points(spacing).map(|point| point + self.shift)
    }
}

pub(super) fn tiles_of(landform: &Landform, grid: Grid) -> BTreeSet<TileCoord> {
    let area = landform.bounds().intersection(grid.area());
    area.into_iter().flat_map(TileCoord::covering).collect()
}

/// The patches that a landform may change.
pub(super) fn footprint(landform: &Landform, grid: Grid) -> Result<BTreeSet<PatchCoord>> {
    let outline = PlacedOutline::new(landform)?;
    let reach = f64::from(landform.form.reach()) + PatchCoord::BOUNDING_RADIUS;
    let Area { min, max } = landform.bounds();
    let patches = grid.samples_between(min, max).into_iter().flat_map(|rect| rect.patches(grid.step));
    Ok(patches
        .filter(|patch| f64::from(outline.oriented.signed_distance(patch.centre() - outline.shift)) > -reach)
        .collect())
}

/// Checks a landform, and puts it in the list.
fn put(landform: Landform, contents: &mut Contents) -> Result<()> {
    contents.layers.require_editable(landform.layer)?;
    landform.check()?;
    Polygon::on_map(&landform.outline_on_map(), contents.grid())?;
    Arc::make_mut(&mut contents.landforms).put(landform)
}

pub(super) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let &Landform { id, layer, .. } = contents.landforms.named(name)?;
    contents.layers.require_editable(layer)?;
    Arc::make_mut(&mut contents.landforms).remove(id);
    Ok(())
}

/// Makes each new or changed landform that crosses the work area's border fade out there.
pub(super) fn confine_changed(before: &Contents, area: WorkArea, contents: &mut Contents) {
    if before.landforms == contents.landforms {
        return;
    }
    let limits = WorkArea::unbounded_at_map_edges(area.area(), contents.grid());
    for landform in Arc::make_mut(&mut contents.landforms).iter_mut() {
        let is_changed = before.landforms.get(landform.id).is_none_or(|old| !old.has_same_land(landform));
        let bounds = landform.bounds();
        if is_changed && !limits.contains_area(bounds) && limits.intersection(bounds).is_some() {
            landform.within = Some(area);
        }
    }
}

/// Gives the mean height of the ground along its outline to each pad or stamp that follows the ground, and has moved.
pub(super) fn level_to_ground(old: &Contents, transaction: &mut Transaction) -> Result<()> {
    if old.landforms == transaction.contents.landforms {
        return Ok(());
    }
    for landform in
        transaction.contents.landforms.clone().list().iter().filter(|landform| landform.follows_ground)
    {
        let before = old.landforms.get(landform.id);
        let is_in_place = |before: &Landform| {
            before.follows_ground
                && before.form.blend() == landform.form.blend()
                && before.outline_on_map() == landform.outline_on_map()
        };
        let mut landform = landform.clone();
        if before.is_some_and(is_in_place) || landform.form.level_mut().is_none() {
            continue;
        }
        // Higher layers ride on it, so they are no part of the ground that it follows.
        let land = transaction.land_below(EntryKey { rank: u32::MAX, ..landform.key() });
        let ground = Ground::new(transaction.contents.grid(), &land);
        let heights = PlacedOutline::new(&landform)?
            .perimeter_points(2.0)
            .map(|point| ground.height(point))
            .collect::<Result<Vec<_>>>()?;
        if let Some(level) = landform.form.level_mut() {
            *level = (heights.iter().sum::<f64>() / heights.len() as f64 * 100.0).round() as f32 / 100.0;
        }
        Arc::make_mut(&mut transaction.contents.landforms).put(landform)?;
    }
    Ok(())
}

/// One run of a landform's generator.
struct Generation<'a> {
    landform: &'a Landform,
    outline: PlacedOutline,
    grid: Grid,
    patches: BTreeSet<PatchCoord>,
}

impl Generation<'_> {
    /// The position as drawn of each sample of a patch.
    fn drawn_positions(&self, patch: PatchCoord) -> impl Iterator<Item = DVec2> {
        let to_drawn = self.landform.placement.to_drawn();
        self.grid.clamped_samples(patch).map(move |sample| to_drawn(self.grid.position(sample)))
    }

    fn confined(&self, patch: PatchCoord, mut output: EntryPatch) -> EntryPatch {
        if let Some(falloff) = self.landform.within.and_then(|area| border_falloff(area, patch, self.grid)) {
            output.fade(&falloff);
        }
        output
    }

    fn write(
        &self,
        part: Range<f32>,
        transaction: &mut Transaction,
        generate: impl Fn(PatchCoord) -> Result<EntryPatch> + Sync,
    ) -> Result<()> {
        transaction.write_entry(
            self.landform.key(),
            self.landform.form.blend(),
            self.patches.iter().copied(),
            part,
            generate,
        )
    }
}

/// The underside's offsets that make land under a rise of the ground, where there was none.
fn creating_land(patch: PatchCoord, rises: &[f32], below: Ground) -> Result<Option<HeightPatch>> {
    let floor = below.grid.floor;
    let offsets = below.underside_offsets(patch)?;
    if floor != MapFloor::Sky && !is_nonzero(&offsets) {
        return Ok(None);
    }
    let tops = below.heights(patch)?;
    Ok(Some(
        (0..rises.len())
            .map(|i| round_height(closing_offset(floor.thickness(tops[i], offsets[i]), rises[i])))
            .collect(),
    ))
}

/// Generates a landform's entries if it has changed since `applied`, or else those of its patches under which the land
/// has.
pub(super) fn update_entries(
    landform: &Landform,
    applied: &Transaction,
    transaction: &mut Transaction,
) -> Result<()> {
    let grid = transaction.contents.grid();
    let key = landform.key();
    let before = applied.contents.landforms.get(landform.id).filter(|before| !before.hidden);
    let is_forced = transaction.restack.forced.contains(&landform.id);
    let is_changed = is_forced || before.is_none_or(|before| !before.has_same_land(landform));
    let moved = transaction
        .restack
        .moved_below(StackPosition::of(key, &transaction.contents.layers), landform.bounds());
    if !is_changed && (moved.is_empty() || landform.form.blend() != HeightBlend::Add) {
        return Ok(());
    }
    let mut patches = footprint(landform, grid)?;
    if is_changed {
        let tiles =
            before.into_iter().chain([landform]).flat_map(|landform| tiles_of(landform, grid)).collect();
        let left = &transaction.entry_footprint(key, &tiles)? - &patches;
        transaction.write_entry(key, landform.form.blend(), left, 0.0..0.0, |_| Ok(EntryPatch::default()))?;
    } else if patches.is_disjoint(&moved) {
        return Ok(());
    } else if !matches!(landform.form, Form::Island { .. }) {
        patches = &patches & &moved;
    }
    let generation = Generation { landform, outline: PlacedOutline::new(landform)?, grid, patches };
    let land = transaction.land_below(key);
    let below = Ground::new(grid, &land);
    match landform.form {
        Form::Mountain { height, style, ref paint } => {
            let cached =
                before.filter(|_| !is_forced).and_then(|before| CachedRises::new(before, landform, applied));
            mountain::generate(&generation, height, style, paint, cached, below, transaction)
        }
        Form::Stamp { ref shape, radius, height, level, .. } => {
            stamp::generate(&generation, shape, radius, height, level, below, transaction)
        }
        Form::Pad { level, banks, material, .. } => {
            pad::generate(&generation, level, banks, material, transaction)
        }
        Form::Island { depth, level, gap } => island::generate_island(
            &generation,
            IslandShape { depth, height: level, seed: landform.seed },
            gap,
            below,
            transaction,
        ),
        Form::Chasm => island::generate_chasm(&generation, below, transaction),
    }
}

/// Hides the props whose ground an island or a chasm has just taken, and brings back those that have it again.
pub(super) fn update_support(before: &Contents, transaction: &mut Transaction) -> Result<()> {
    let contents = transaction.contents.clone();
    if before.landforms == contents.landforms && before.layers == contents.layers {
        return Ok(());
    }
    let cuts_land = |landform: &&Landform| landform.form.cuts_land();
    for landform in before.landforms.list().iter().chain(contents.landforms.list()).filter(cuts_land) {
        let [old, new] = [before, &contents].map(|contents| {
            contents
                .landforms
                .get(landform.id)
                .map(|landform| (landform, contents.layers.get(landform.layer).map(Layer::blend)))
        });
        if old != new {
            super::props::update_support(landform.id, landform.bounds(), transaction)?;
        }
    }
    Ok(())
}
