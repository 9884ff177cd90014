//! How props block or carry an agent. Their solid triangles are rasterised into spans, as in Mononen's Recast. A flood
//! fill from the open ground then finds the reachable surfaces. Unlike Recast, each cell keeps only the highest.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};

use super::cells::centre_of;
use crate::bake::BakeProp;
use crate::error::Result;
use crate::nav::{CELL_METRES, NavAgent};
use crate::world::{Ground, PropAlignment, SampleRect};

const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Heights closer than this, in metres, count as one surface.
const MERGE_DISTANCE: f32 = 0.05;

#[derive(Clone, Copy)]
struct SolidSpan {
    bottom: f32,
    top: f32,
    /// Whether its top is level enough to stand on.
    is_walkable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum WalkSurface {
    Ground,
    Deck(f32),
}

/// The surfaces of a cell that a prop overlaps.
struct CellSurfaces {
    /// The height of the terrain, or −∞ where there is none.
    ground: f32,
    /// The surfaces with headroom, from the lowest up, each with whether the flood fill has reached it.
    surfaces: Vec<(WalkSurface, bool)>,
}

/// The part of a convex polygon where one coordinate lies in a cell.
fn clip_to_cell(polygon: &[DVec3], axis: usize, cell: i32) -> Vec<DVec3> {
    let low = f64::from(cell) * CELL_METRES;
    let high = f64::from(cell + 1) * CELL_METRES;
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if (low..=high).contains(&from[axis]) {
            kept.push(from);
        }
        let crossed = if from[axis] < to[axis] { [low, high] } else { [high, low] };
        let crossed = crossed.into_iter().filter(|&line| (from[axis] - line) * (to[axis] - line) < 0.0);
        kept.extend(crossed.map(|line| from.lerp(to, (line - from[axis]) / (to[axis] - from[axis]))));
    }
    kept
}

fn extent(polygon: &[DVec3], axis: usize) -> [f64; 2] {
    polygon
        .iter()
        .fold([f64::MAX, f64::MIN], |[min, max], point| [min.min(point[axis]), max.max(point[axis])])
}

fn rasterise_props(
    props: &[BakeProp],
    within: SampleRect,
    agent: NavAgent,
) -> BTreeMap<[i32; 2], Vec<SolidSpan>> {
    let mut spans = BTreeMap::<_, Vec<SolidSpan>>::new();
    let max_gradient = f64::from(agent.max_gradient());
    let cells = |polygon: &[DVec3], axis: usize| {
        let [first, last] = extent(polygon, axis).map(|metres| (metres / CELL_METRES).floor() as i32);
        first.max(within.min[axis])..=last.min(within.max[axis])
    };
    for BakeProp { model, placement, .. } in props {
        for triangle in model.collider().into_iter().flat_map(|solid| solid.triangles()) {
            let corners = [triangle.a, triangle.b, triangle.c]
                .map(|local| placement.local_to_world(local.to_array().into()));
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let is_walkable = normal.truncate().length() <= max_gradient * normal.z.abs();
            for (y, strip) in cells(&corners, 1).map(|y| (y, clip_to_cell(&corners, 1, y))) {
                for (x, piece) in cells(&strip, 0)
                    .map(|x| (x, clip_to_cell(&strip, 0, x)))
                    .filter(|piece| !piece.1.is_empty())
                {
                    let [bottom, top] = extent(&piece, 2).map(|metres| metres as f32);
                    merge_span(spans.entry([x, y]).or_default(), SolidSpan { bottom, top, is_walkable });
                }
            }
        }
    }
    spans
}

/// Inserts a span, merging it with any that it touches, so that the list stays sorted and disjoint.
fn merge_span(spans: &mut Vec<SolidSpan>, mut new: SolidSpan) {
    let bottom = new.bottom - MERGE_DISTANCE;
    let top = new.top + MERGE_DISTANCE;
    for old in spans.extract_if(.., |old| old.top >= bottom && old.bottom <= top) {
        let top = new.top.max(old.top);
        let is_walkable = [old, new].iter().any(|span| span.is_walkable && span.top > top - MERGE_DISTANCE);
        new = SolidSpan { bottom: new.bottom.min(old.bottom), top, is_walkable };
    }
    spans.insert(spans.partition_point(|old| old.top < new.top), new);
}

impl CellSurfaces {
    fn of(spans: &[SolidSpan], ground: f32, agent: NavAgent) -> Self {
        let has_headroom = |height: f32| {
            spans
                .iter()
                .all(|span| span.top <= height + agent.step_height || span.bottom >= height + agent.height)
        };
        let decks =
            spans.iter().filter(|span| span.is_walkable && span.top > ground && has_headroom(span.top));
        let surfaces = has_headroom(ground)
            .then_some(WalkSurface::Ground)
            .into_iter()
            .chain(decks.map(|span| WalkSurface::Deck(span.top)));
        Self { ground, surfaces: surfaces.map(|surface| (surface, false)).collect() }
    }

    fn height(&self, surface: WalkSurface) -> f32 {
        if let WalkSurface::Deck(height) = surface { height } else { self.ground }
    }

    fn highest_reached(&self) -> Option<WalkSurface> {
        self.surfaces.iter().rfind(|surface| surface.1).map(|surface| surface.0)
    }
}

/// The cells of `rect` that props occupy, each with the height of the deck there, or NaN if it is blocked.
pub(super) fn occupied_cells(
    props: &[BakeProp],
    rect: SampleRect,
    agent: NavAgent,
    ground: Ground,
) -> Result<Vec<(IVec2, f32)>> {
    // The margin reaches one end of a bridge from anywhere on it.
    let within = rect.expanded((f64::from(*PropAlignment::SPAN.end()) / 2.0 / CELL_METRES) as i32 + 8);
    let ground_height = |cell: IVec2| Ok(ground.column(centre_of(cell))?.support_height() as f32);
    let surfaces_of = |(cell, spans): ([i32; 2], Vec<SolidSpan>)| {
        Ok((cell, CellSurfaces::of(&spans, ground_height(cell.into())?, agent)))
    };
    let mut occupied: BTreeMap<[i32; 2], CellSurfaces> =
        rasterise_props(props, within, agent).into_iter().map(surfaces_of).collect::<Result<_>>()?;
    let climb = agent.step_height + agent.max_gradient() * CELL_METRES as f32;

    // Seed the flood fill from the bare cells beside props, and from decks that have no ground under them.
    let mut bare = BTreeMap::new();
    let mut flood = Vec::new();
    for (&cell, column) in &occupied {
        let decks = column
            .surfaces
            .iter()
            .filter(|surface| column.ground.is_infinite() && surface.0 != WalkSurface::Ground);
        flood.extend(decks.map(|&(surface, _)| (IVec2::from(cell), surface, column.height(surface))));
        for next in NEIGHBOURS
            .map(|offset| IVec2::from(cell) + offset)
            .into_iter()
            .filter(|next| !occupied.contains_key(&next.to_array()))
        {
            bare.insert(next.to_array(), ground_height(next)?);
        }
    }
    flood.extend(bare.iter().map(|(&cell, &height)| (IVec2::from(cell), WalkSurface::Ground, height)));
    while let Some((cell, from, height)) = flood.pop() {
        for next in NEIGHBOURS.map(|offset| cell + offset) {
            let Some(CellSurfaces { ground, surfaces }) = occupied.get_mut(&next.to_array()) else {
                continue;
            };
            for (surface, is_reached) in surfaces.iter_mut().filter(|surface| !surface.1) {
                let next_height =
                    if let WalkSurface::Deck(next_height) = *surface { next_height } else { *ground };
                *is_reached =
                    [from, *surface] == [WalkSurface::Ground; 2] || (next_height - height).abs() <= climb;
                if *is_reached {
                    flood.push((next, *surface, next_height));
                }
            }
        }
    }

    // Where a deck meets another height, block the lower cell: the edge is a drop from one side and a wall from the
    // other.
    let kept = occupied.iter().map(|(&cell, column)| {
        (cell, column.highest_reached().map(|surface| (surface, column.height(surface))))
    });
    let kept: BTreeMap<_, _> = kept
        .chain(bare.into_iter().map(|(cell, height)| (cell, Some((WalkSurface::Ground, height)))))
        .collect();
    let outcome = |(&cell, entry): (&[i32; 2], &Option<(WalkSurface, f32)>)| {
        let (cell, Some((surface, height))) = (IVec2::from(cell), *entry) else {
            return Some((cell.into(), f32::NAN));
        };
        let is_ledge = |offset: IVec2| {
            let next = kept.get(&(cell + offset).to_array()).copied().flatten();
            next.is_some_and(|(other, above)| {
                [surface, other] != [WalkSurface::Ground; 2] && above - height > climb
            })
        };
        if NEIGHBOURS.into_iter().any(is_ledge) {
            Some((cell, f32::NAN))
        } else {
            (surface != WalkSurface::Ground).then_some((cell, height))
        }
    };
    let is_wanted = |&(cell, _): &(IVec2, f32)| {
        rect.closest_sample(cell) == cell && ground.grid.contains(centre_of(cell))
    };
    Ok(kept.iter().filter_map(outcome).filter(is_wanted).collect())
}
