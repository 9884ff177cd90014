//! What props do to an agent. Their solid triangles become spans in each cell, as in Mononen's Recast; then a flood
//! from the open ground finds the floors that can be reached, and the highest in each cell is kept.

use std::collections::BTreeMap;

use glam::{DVec3, IVec2};

use super::centre_of;
use crate::bake::BakeProp;
use crate::error::Result;
use crate::nav::{CELL_METRES, NavAgent};
use crate::world::{Ground, PropAlignment, SampleRect};

const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Heights nearer than this, in metres, are one surface.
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

/// A cell with something of a prop in it.
struct CellSurfaces {
    /// −∞ where there is none.
    ground: f32,
    /// Those with headroom, from the lowest up; and whether each has been reached.
    surfaces: Vec<(WalkSurface, bool)>,
}

/// The part of a convex polygon where one coordinate lies in a cell.
fn clip_to_cell(polygon: &[DVec3], axis: usize, cell: i32) -> Vec<DVec3> {
    let (low, high, mut kept) =
        (f64::from(cell) * CELL_METRES, f64::from(cell + 1) * CELL_METRES, Vec::new());
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((low..=high).contains(&from[axis]).then_some(from));
        let crossed = if from[axis] < to[axis] { [low, high] } else { [high, low] };
        let crossed = crossed.into_iter().filter(|&line| (from[axis] - line) * (to[axis] - line) < 0.0);
        kept.extend(crossed.map(|line| from.lerp(to, (line - from[axis]) / (to[axis] - from[axis]))));
    }
    kept
}

fn extent(polygon: &[DVec3], axis: usize) -> [f64; 2] {
    polygon
        .iter()
        .fold([f64::MAX, f64::MIN], |[least, most], point| [least.min(point[axis]), most.max(point[axis])])
}

fn rasterise_props(
    fixtures: &[BakeProp],
    within: SampleRect,
    agent: NavAgent,
) -> BTreeMap<[i32; 2], Vec<SolidSpan>> {
    let (mut all, steepest) = (BTreeMap::<_, Vec<SolidSpan>>::new(), f64::from(agent.max_gradient()));
    let cells = |polygon: &[DVec3], axis: usize| {
        let [first, last] = extent(polygon, axis).map(|metres| (metres / CELL_METRES).floor() as i32);
        first.max(within.min[axis])..=last.min(within.max[axis])
    };
    for BakeProp { model, placement, .. } in fixtures {
        for triangle in model.solid().into_iter().flat_map(|solid| solid.triangles()) {
            let corners = [triangle.a, triangle.b, triangle.c]
                .map(|own| placement.local_to_world(own.to_array().into()));
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let is_gentle = normal.truncate().length() <= steepest * normal.z.abs();
            for (y, strip) in cells(&corners, 1).map(|y| (y, clip_to_cell(&corners, 1, y))) {
                for (x, piece) in cells(&strip, 0)
                    .map(|x| (x, clip_to_cell(&strip, 0, x)))
                    .filter(|piece| !piece.1.is_empty())
                {
                    let [bottom, top] = extent(&piece, 2).map(|metres| metres as f32);
                    merge_span(
                        all.entry([x, y]).or_default(),
                        SolidSpan { bottom, top, is_walkable: is_gentle },
                    );
                }
            }
        }
    }
    all
}

/// Keeps the spans apart, and in order.
fn merge_span(spans: &mut Vec<SolidSpan>, mut new: SolidSpan) {
    let (bottom, top) = (new.bottom - MERGE_DISTANCE, new.top + MERGE_DISTANCE);
    for old in spans.extract_if(.., |old| old.top >= bottom && old.bottom <= top) {
        let top = new.top.max(old.top);
        let is_gentle = [old, new].iter().any(|span| span.is_walkable && span.top > top - MERGE_DISTANCE);
        new = SolidSpan { bottom: new.bottom.min(old.bottom), top, is_walkable: is_gentle };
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
        let floors = has_headroom(ground)
            .then_some(WalkSurface::Ground)
            .into_iter()
            .chain(decks.map(|span| WalkSurface::Deck(span.top)));
        Self { ground, surfaces: floors.map(|floor| (floor, false)).collect() }
    }

    fn height(&self, floor: WalkSurface) -> f32 {
        if let WalkSurface::Deck(height) = floor { height } else { self.ground }
    }

    fn highest_reached(&self) -> Option<WalkSurface> {
        self.surfaces.iter().rfind(|floor| floor.1).map(|floor| floor.0)
    }
}

/// The cells of `rect` that props take: each with the height of the deck there, or NaN if they block it.
pub(super) fn occupied_cells(
    fixtures: &[BakeProp],
    rect: SampleRect,
    agent: NavAgent,
    ground: Ground,
) -> Result<Vec<(IVec2, f32)>> {
    // From anywhere on a bridge, one of its ends is no further than this.
    let within = rect.expanded((f64::from(*PropAlignment::SPAN.end()) / 2.0 / CELL_METRES) as i32 + 8);
    let footing = |cell: IVec2| Ok(ground.column(centre_of(cell))?.support_height() as f32);
    let stack = |(cell, spans): ([i32; 2], Vec<SolidSpan>)| {
        Ok((cell, CellSurfaces::of(&spans, footing(cell.into())?, agent)))
    };
    let mut stacks: BTreeMap<[i32; 2], CellSurfaces> =
        rasterise_props(fixtures, within, agent).into_iter().map(stack).collect::<Result<_>>()?;
    let climb = agent.step_height + agent.max_gradient() * CELL_METRES as f32;

    // The bare cells beside props, and the cells with no ground under them, where a deck is all there is.
    let mut bare = BTreeMap::new();
    let mut flood = Vec::new();
    for (&cell, stack) in &stacks {
        let decks = stack
            .surfaces
            .iter()
            .filter(|floor| stack.ground.is_infinite() && floor.0 != WalkSurface::Ground);
        flood.extend(decks.map(|&(floor, _)| (IVec2::from(cell), floor, stack.height(floor))));
        for next in NEIGHBOURS
            .map(|way| IVec2::from(cell) + way)
            .into_iter()
            .filter(|next| !stacks.contains_key(&next.to_array()))
        {
            bare.insert(next.to_array(), footing(next)?);
        }
    }
    flood.extend(bare.iter().map(|(&cell, &height)| (IVec2::from(cell), WalkSurface::Ground, height)));
    while let Some((cell, from, height)) = flood.pop() {
        for next in NEIGHBOURS.map(|way| cell + way) {
            let Some(CellSurfaces { ground, surfaces: floors }) = stacks.get_mut(&next.to_array()) else {
                continue;
            };
            for (floor, is_reached) in floors.iter_mut().filter(|floor| !floor.1) {
                let own = if let WalkSurface::Deck(own) = *floor { own } else { *ground };
                *is_reached = [from, *floor] == [WalkSurface::Ground; 2] || (own - height).abs() <= climb;
                flood.extend(is_reached.then_some((next, *floor, own)));
            }
        }
    }

    // Where a deck meets another height, the lower cell is closed: a drop to one side, and a wall to the other.
    let kept = stacks
        .iter()
        .map(|(&cell, stack)| (cell, stack.highest_reached().map(|floor| (floor, stack.height(floor)))));
    let kept: BTreeMap<_, _> = kept
        .chain(bare.into_iter().map(|(cell, height)| (cell, Some((WalkSurface::Ground, height)))))
        .collect();
    let outcome = |(&cell, own): (&[i32; 2], &Option<(WalkSurface, f32)>)| {
        let (cell, Some((floor, height))) = (IVec2::from(cell), *own) else {
            return Some((cell.into(), f32::NAN));
        };
        let is_ledge = |way: IVec2| {
            let next = kept.get(&(cell + way).to_array()).copied().flatten();
            next.is_some_and(|(other, above)| {
                [floor, other] != [WalkSurface::Ground; 2] && above - height > climb
            })
        };
        if NEIGHBOURS.into_iter().any(is_ledge) {
            Some((cell, f32::NAN))
        } else {
            (floor != WalkSurface::Ground).then_some((cell, height))
        }
    };
    let is_wanted = |&(cell, _): &(IVec2, f32)| {
        rect.closest_sample(cell) == cell && ground.grid.contains(centre_of(cell))
    };
    Ok(kept.iter().filter_map(outcome).filter(is_wanted).collect())
}
