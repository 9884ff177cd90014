//! Bridges: finding where a road crosses a river or a gap, and placing a bridge of that length there.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};

use super::bed::{SplineBed, lip_width, spans_of};
use super::footprint;
use crate::assets;
use crate::edit::Transaction;
use crate::edit::transaction::spline_deltas::is_nonzero;
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::math::hash;
use crate::world::{
    BridgeSpan, Contents, Ground, MapFloor, PatchSet, PlacedProp, PropAlignment, PropDetails, PropId,
    SPLINE_SAMPLE_SPACING, Spline, SplineKind, SplinePoint, Tile, TileCoord, TileSource, sample_spline,
};

/// The longest span in metres. A road with a longer one has no bridge there.
const MAX_SPAN: f64 = 250.0;
/// A bridge rests on the ground at least this many metres from a river's lip, or from the edge of the land.
const FOOTING: f32 = 2.0;
/// The deck reaches this far past each end of the span.
const OVERHANG: f32 = 1.0;

/// A bridge reaches past the parts of a river's banks that are steeper than this, in metres for each metre.
const MAX_APPROACH_GRADE: f32 = 0.25;

/// What lies under a sample of a road's centre line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Underfoot {
    Ground,
    /// Too near a gap for a bridge to rest on.
    Brink,
    Gap,
}

fn spans<'a>(road: &Spline, transaction: &'a Transaction) -> Result<Vec<BridgeSpan>> {
    let (contents, ground) = (&transaction.contents, transaction.ground_now());
    let bounds = road.rough_bounds();
    let river = |river: &'a Spline| {
        let SplineKind::River { depth, .. } = river.way else { return None };
        let is_near =
            !contents.layers.is_hidden(river.layer) && river.rough_bounds().intersection(bounds).is_some();
        is_near.then(|| (SplineBed::course(river, ground.grid), depth, river))
    };
    let rivers = Vec::from_iter(contents.splines.list().iter().filter_map(river));
    let centre_line = sample_spline(&road.points);
    let mut underfoot = Vec::new();
    for (index, sample) in centre_line.iter().enumerate() {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(centre_line.len() - 1)]
            .map(|other| centre_line[other].position);
        let ahead = (after - before).normalize_or_zero();
        let aside = ahead.perp() * f64::from(sample.half_width);
        let mut found = Underfoot::Ground;
        for (offset, worst) in
            [(DVec2::ZERO, Underfoot::Gap), (aside, Underfoot::Brink), (-aside, Underfoot::Brink)]
        {
            let position = sample.position + offset;
            for (river, depth, _) in &rivers {
                match river.edge_distance(position) {
                    Some((distance, _)) if distance < SPLINE_SAMPLE_SPACING as f32 / 2.0 => {
                        found = found.max(worst)
                    }
                    Some((distance, banks)) if distance < lip_width(banks, *depth) + FOOTING => {
                        found = found.max(Underfoot::Brink)
                    }
                    _ => {}
                }
            }
            let reach = ahead * f64::from(FOOTING);
            for (position, kind) in [
                (position, worst),
                (position + reach, Underfoot::Brink),
                (position - reach, Underfoot::Brink),
            ] {
                if !ground.column(position)?.is_land {
                    found = found.max(kind);
                }
            }
        }
        underfoot.push(found);
    }
    if !underfoot.contains(&Underfoot::Gap) {
        return Ok(Vec::new());
    }
    // The banks are worked out from the bare land, so that they do not depend on where the road has been.
    let land = transaction.land_without_splines();
    let bare = Ground::new(ground.grid, &land);
    let beds = rivers
        .iter()
        .map(|&(_, depth, river)| Ok((SplineBed::new(river, bare)?, depth)))
        .collect::<Result<Vec<_>>>()?;
    let height = |index: usize| -> Result<f32> {
        let position = centre_line[index].position;
        Ok(beds.iter().fold(bare.height(position)? as f32, |height, (bed, depth)| {
            bed.bank_height(position, *depth, height)
        }))
    };
    let is_on_banks = |index: &usize| {
        let edges = rivers.iter().filter_map(|(river, ..)| river.edge_distance(centre_line[*index].position));
        { edges }.any(|(distance, banks)| distance < SplinePoint::MAX_BANK_SCALE * banks)
    };
    // Walks out of a gorge to its rim.
    let rim = |foot: usize, outwards: &mut dyn Iterator<Item = usize>| -> Result<usize> {
        let (mut rim, mut last) = (foot, foot);
        for index in outwards.take_while(|index| underfoot[*index] == Underfoot::Ground && is_on_banks(index))
        {
            if height(index)? - height(last)? > MAX_APPROACH_GRADE * SPLINE_SAMPLE_SPACING as f32 {
                rim = index;
            }
            last = index;
        }
        Ok(rim)
    };
    let is_short = |&(first, last): &(usize, usize)| {
        centre_line[first].position.distance(centre_line[last].position) <= MAX_SPAN
    };
    let crossed = |position: DVec2| {
        let river = rivers.iter().find(|(river, ..)| {
            river.edge_distance(position).is_some_and(|(distance, _)| distance < FOOTING)
        });
        let gap = || {
            contents
                .landforms
                .list()
                .iter()
                .rfind(|landform| landform.form.cuts_land() && landform.bounds().contains(position))
        };
        river.map(|(.., river)| river.id).or_else(|| Some(gap()?.id))
    };
    let mut spans: Vec<BridgeSpan> = Vec::new();
    let mut start = 0;
    for run in underfoot.chunk_by(|a, b| (*a == Underfoot::Ground) == (*b == Underfoot::Ground)) {
        let end = start + run.len();
        // A road that ends in a river or in the air has nothing to cross to.
        let has_two_ends = start > 0 && end < underfoot.len();
        if run.contains(&Underfoot::Gap) && has_two_ends {
            let earliest = spans.last().map_or(0, |span| span.last as usize);
            let between_rims = (
                rim(start - 1, &mut (earliest..start - 1).rev())?,
                rim(end, &mut (end + 1..underfoot.len()))?,
            );
            let span = [between_rims, (start - 1, end)].into_iter().find(is_short);
            let over = crossed(centre_line[start.midpoint(end)].position);
            spans.extend(span.map(|(first, last)| BridgeSpan {
                first: first as u32,
                last: last as u32,
                over,
            }));
        }
        start = end;
    }
    Ok(spans)
}

/// Finds the spans again for each road that has changed since `old`, or under which a river or the `moved` land has.
pub(in crate::edit) fn update_spans(
    old: &Contents,
    moved: &BTreeSet<TileCoord>,
    transaction: &mut Transaction,
) -> Result<()> {
    let contents = transaction.contents.clone();
    let grid = contents.grid();
    let roads =
        Vec::from_iter(contents.splines.list().iter().filter(|road| road.bridges || !road.spans.is_empty()));
    if roads.is_empty() {
        return Ok(());
    }
    let shown = |contents: &'_ Contents, id| {
        contents
            .splines
            .get(id)
            .filter(|river| !contents.layers.is_hidden(river.layer))
            .map(|river| (river.way, river.points.clone()))
    };
    let rivers = old
        .splines
        .list()
        .iter()
        .chain(contents.splines.list())
        .filter(|river| river.way != SplineKind::Road);
    let river_bounds = Vec::from_iter(rivers.clone().map(Spline::rough_bounds));
    let mut changed = Vec::new();
    if old.splines != contents.splines || old.layers != contents.layers {
        changed.extend(
            rivers
                .filter(|river| shown(old, river.id) != shown(&contents, river.id))
                .map(Spline::rough_bounds),
        );
    }
    let road_bounds = Vec::from_iter(roads.iter().map(|road| road.rough_bounds()));
    for &coord in moved
        .iter()
        .filter(|coord| road_bounds.iter().any(|bounds| bounds.intersection(coord.area()).is_some()))
    {
        let may_have_gaps = |tile: Arc<Tile>| {
            grid.floor == MapFloor::Sky || tile.underside.heights.iter().any(|offsets| is_nonzero(offsets))
        };
        let has_banks = river_bounds.iter().any(|bounds| bounds.intersection(coord.area()).is_some());
        if has_banks
            || may_have_gaps(transaction.tile(coord)?)
            || may_have_gaps(transaction.base.tile(coord)?)
        {
            changed.push(coord.area());
        }
    }
    for (road, bounds) in roads.into_iter().zip(road_bounds) {
        let is_laid = transaction.restack.forced.contains(&road.id)
            || old
                .splines
                .get(road.id)
                .is_none_or(|old| (&old.points, old.bridges) != (&road.points, road.bridges));
        let is_met = || changed.iter().any(|area| area.intersection(bounds).is_some());
        if is_laid || is_met() && footprint(road, grid).into_iter().all(|patch| transaction.allows(patch)) {
            let spans = if road.bridges { spans(road, transaction)? } else { Vec::new() };
            if spans != road.spans {
                Arc::make_mut(&mut transaction.contents.splines).put(Spline { spans, ..road.clone() })?;
            }
        }
    }
    Ok(())
}

fn bridges_of(road: &Spline) -> Vec<PlacedProp> {
    if road.spans.is_empty() {
        return Vec::new();
    }
    let centre_line = sample_spline(&road.points);
    let bridge = |(number, (first, last)): (usize, (usize, usize))| {
        let [from, to] = [first, last].map(|index| centre_line[index]);
        let (at, across) = (from.position.midpoint(to.position), to.position - from.position);
        let span = (across.length() as f32).max(1.0);
        let length = span + 2.0 * OVERHANG;
        let width = 2.0 * from.half_width.max(to.half_width);
        let scale = (length.max(width) / PlacedProp::SIZE.end()).max(1.0);
        let size = Vec3::new(width, length, (0.06 * span).clamp(0.5, 3.0)) / scale;
        let TileCoord { x, y } = TileCoord::containing(at);
        // Its id does not depend on the road's other crossings, so that changes by hand stay with it.
        let over = road.spans[number].over;
        let earlier = road.spans[..number].iter().filter(|span| span.over == over).count();
        let crossing =
            hash::mix(u64::from(road.id.0) << 32 | over.map_or(0, |id| id.0.into())) ^ earlier as u64;
        let prop = PlacedProp {
            id: PropId(hash::of_cell(IVec2::new(x, y), hash::mix(crossing))),
            turn: libm::atan2(-across.x, across.y).to_degrees() as f32,
            scale,
            stance: PropAlignment::Spanning((span / scale * 100.0).round() / 100.0),
            layer: road.layer,
            owner: Some(road.id),
            ..PlacedProp::new(assets::props::BRIDGE, at)
        };
        prop.with_details(PropDetails { size: Some(size), ..PropDetails::default() }).rounded()
    };
    spans_of(road, centre_line.len()).enumerate().map(bridge).collect()
}

/// Whether a bridge that was placed by hand already stands where this one would.
fn is_bridged_by_hand(bridge: &PlacedProp, ground: Ground) -> Result<bool> {
    let PropAlignment::Spanning(span) = bridge.stance else { return Ok(false) };
    let reach = f64::from(span * bridge.scale) / 2.0;
    for patch in ground.grid.patches_in(Area::from_points([bridge.at]).expanded(reach)) {
        let is_there = |other: &PlacedProp| {
            other.owner.is_none()
                && matches!(other.stance, PropAlignment::Spanning(_))
                && other.at.distance(bridge.at) < reach
        };
        if ground.props(patch)?.iter().any(is_there) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Makes the bridges match the roads' spans.
pub(in crate::edit) fn place_bridges(
    before: &Contents,
    forced: &BTreeSet<ShapeId>,
    transaction: &mut Transaction,
) -> Result<()> {
    let contents = transaction.contents.clone();
    let bridged =
        before.splines.list().iter().chain(contents.splines.list()).filter(|road| !road.spans.is_empty());
    let changed_tiles = transaction.tiles_with_changed_props.clone();
    for id in BTreeSet::from_iter(bridged.map(|road| road.id)) {
        let [old, new] = [before, &contents].map(|contents| contents.splines.get(id));
        let is_near_change = |road: &Spline| {
            changed_tiles.iter().any(|tile| tile.area().intersection(road.rough_bounds()).is_some())
        };
        let is_changed = old != new || forced.contains(&id);
        if !is_changed && !new.is_some_and(is_near_change) {
            continue;
        }
        let [old_bridges, bridges] = [old, new].map(|road| road.map(bridges_of).unwrap_or_default());
        let mut tiles = BTreeSet::from_iter(old_bridges.iter().chain(&bridges).map(PlacedProp::tile));
        tiles.retain(|&tile| {
            contents.grid().stores_tile(tile)
                && (is_changed || tile.neighbourhood().any(|near| changed_tiles.contains(&near)))
        });
        // After a merge, the other side's bridges may stand in tiles that neither list knows of.
        tiles.extend(changed_tiles.iter().filter(|_| forced.contains(&id)));
        for coord in tiles {
            let mut wanted = Vec::new();
            for bridge in
                bridges.iter().filter(|bridge| bridge.tile() == coord && contents.grid().contains(bridge.at))
            {
                if !is_bridged_by_hand(bridge, transaction.ground_now())? {
                    wanted.push(bridge.clone());
                }
            }
            transaction.set_owned_props(id, coord, PatchSet::ALL, wanted)?;
        }
    }
    Ok(())
}
