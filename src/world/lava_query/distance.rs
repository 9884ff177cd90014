//! The distance to the nearest lava. A shoreline consists of outlines, arenas' outer circles, pools' contours and the
//! fronts of pours, so the search walks those, nearest first, and tests whether each candidate point really has lava.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::error::Result;
use crate::lava::{Area, BLOCK_SIDE, Kind, PlacedShape, Pour, cells_of_block, nearest_on_segment};
use crate::world::{LavaQuery, PATCH_METRES, PatchCoord};

/// Where another shape hides part of an edge, the rest is sampled at this spacing, in metres.
const EDGE_STEP: f64 = 0.25;
const MAX_STEPS: f64 = 256.0;
/// How far to either side of an edge to test for lava, in metres.
const NUDGE: f64 = 1e-3;
const REACH_EDGES: u32 = 360;
const BISECTIONS: u32 = 10;

struct LavaDistanceSearch<'a> {
    query: LavaQuery<'a>,
    from: DVec2,
    seconds: f64,
    /// The shortest distance found so far.
    best: f64,
}

impl LavaQuery<'_> {
    /// The horizontal distance to lava in metres: 0 inside it, and `None` if none is nearer than `limit`.
    pub fn distance_to_lava(self, from: DVec2, seconds: f64, limit: f64) -> Result<Option<f64>> {
        let from = self.ground.grid.nearest_point(from);
        if self.is_lava(from, seconds)? {
            return Ok(Some(0.0));
        }
        let present = self.shapes.iter().filter(|placed| placed.shape.exists_at(seconds));
        let mut near: Vec<(f64, &PlacedShape)> = present
            .map(|placed| (placed.bounds(seconds, seconds).distance(from), placed))
            .filter(|&(lower_bound, _)| lower_bound < limit)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut search = LavaDistanceSearch { query: self, from, seconds, best: limit };
        // Search edges first: they are cheap, and their result bounds the contour search.
        for step in [LavaDistanceSearch::along_edges, LavaDistanceSearch::along_contour] {
            for &(lower_bound, placed) in &near {
                if lower_bound < search.best {
                    step(&mut search, placed)?;
                }
            }
        }
        for pour in self.pours.list() {
            search.in_pour(pour)?;
        }
        Ok((search.best < limit).then_some(search.best))
    }
}

impl LavaDistanceSearch<'_> {
    fn is_lava(&self, position: DVec2) -> Result<bool> {
        self.query.is_lava(position, self.seconds)
    }

    fn along_edges(&mut self, placed: &PlacedShape) -> Result<()> {
        let pose = placed.shape.pose(self.seconds);
        self.along_loop(placed.outline(self.seconds).world_points(pose).collect())?;
        let Some(reach) = placed.shape.reach else { return Ok(()) };
        let corner =
            |index| pose.centre + DVec2::from_angle(TAU * f64::from(index) / f64::from(REACH_EDGES)) * reach;
        self.along_loop((0..REACH_EDGES).map(corner).collect())
    }

    fn along_loop(&mut self, corners: Vec<DVec2>) -> Result<()> {
        let edge = |(&start, &end)| (nearest_on_segment(self.from, start, end), start, end);
        let mut edges: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).map(edge).collect();
        edges.sort_by(|a, b| a.0.distance_squared(self.from).total_cmp(&b.0.distance_squared(self.from)));
        for (nearest, start, end) in edges {
            if nearest.distance(self.from) >= self.best {
                break;
            }
            let nudge = (end - start).perp().normalize_or_zero() * NUDGE;
            let steps = (start.distance(end) / EDGE_STEP).ceil().clamp(1.0, MAX_STEPS);
            let others = (0..steps as u32).map(|step| start.lerp(end, f64::from(step) / steps));
            for position in [nearest].into_iter().chain(others) {
                if position.distance(self.from) < self.best
                    && (self.is_lava(position + nudge)? || self.is_lava(position - nudge)?)
                {
                    self.best = position.distance(self.from);
                }
            }
        }
        Ok(())
    }

    /// Tests the samples on the lava's side of a shape's level, in growing rings of patches.
    fn along_contour(&mut self, placed: &PlacedShape) -> Result<()> {
        let grid = self.query.ground.grid;
        let Some(level) = placed.shape.pose(self.seconds).level else { return Ok(()) };
        let Some(area) = placed.bounds(self.seconds, self.seconds).intersection(grid.area()) else {
            return Ok(());
        };
        let may_be_lava = |height: f32| (f64::from(height) < level) != (placed.shape.kind == Kind::Clearing);
        let middle = (self.from / PATCH_METRES).floor().as_ivec2();
        let furthest = (area.min - self.from).abs().max((area.max - self.from).abs()).max_element();
        for ring in 0..=(furthest / PATCH_METRES) as i32 + 1 {
            if f64::from(ring - 1) * PATCH_METRES >= self.best {
                break;
            }
            let rim = (-ring..ring.max(1))
                .flat_map(|along| [(along, -ring), (ring, along), (-along, ring), (-ring, -along)]);
            for patch in rim.map(|(east, north)| PatchCoord::new(middle.x + east, middle.y + north)) {
                let square = Area { min: patch.south_west(), max: patch.south_west() + PATCH_METRES };
                if square.intersection(area).is_some_and(|part| part.distance(self.from) < self.best) {
                    self.in_patch(patch, may_be_lava)?;
                }
            }
        }
        Ok(())
    }

    fn in_patch(&mut self, patch: PatchCoord, may_be_lava: impl Fn(f32) -> bool) -> Result<()> {
        let grid = self.query.ground.grid;
        let tile = self.query.ground.tiles.tile(patch.tile())?;
        let index = patch.index_in_tile();
        let columns = tile.ground.heights[index]
            .iter()
            .zip(tile.underside.heights[index].iter())
            .zip(tile.holes[index].iter());
        let support_height = |((&top, &offset), &is_hole): ((&f32, &f32), &bool)| {
            if is_hole || grid.floor.thickness(top, offset) <= 0.0 { f32::NEG_INFINITY } else { top }
        };
        let heights: Vec<f32> = columns.map(support_height).collect();
        if !heights.iter().any(|&height| may_be_lava(height)) {
            return Ok(());
        }
        let samples = patch.samples(grid.step).samples().zip(heights.iter());
        for position in
            samples.filter(|&(_, &height)| may_be_lava(height)).map(|(sample, _)| grid.position(sample))
        {
            self.approach(position, grid.step.metres())?;
        }
        Ok(())
    }

    /// Tests a pour's cells, in its nearest blocks first.
    fn in_pour(&mut self, pour: &Pour) -> Result<()> {
        let Some(flow) = pour.flow.as_ref().filter(|_| pour.area().distance(self.from) < self.best) else {
            return Ok(());
        };
        let field = flow.field();
        let tick = pour.tick(field, self.seconds);
        let mut blocks = Vec::from_iter(field.blocks.iter().map(|(&at, block)| {
            let min = DVec2::from(at.map(|blocks| f64::from(blocks * BLOCK_SIDE))) - 1.0;
            (Area { min, max: min + f64::from(BLOCK_SIDE + 1) }.distance(self.from), at, block)
        }));
        blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (lower_bound, at, block) in blocks {
            if lower_bound >= self.best {
                break;
            }
            for (position, cell) in cells_of_block(at.into()).zip(block.cells.iter()) {
                if cell.cover_at(tick) > 0.0 {
                    self.approach(position.as_dvec2(), 1.0)?;
                }
            }
        }
        Ok(())
    }

    /// If a sample of a grid with this spacing is lava, finds the shore just short of it by bisection.
    fn approach(&mut self, sample: DVec2, spacing: f64) -> Result<()> {
        if sample.distance(self.from) >= self.best + spacing || !self.is_lava(sample)? {
            return Ok(());
        }
        let mut dry = sample.move_towards(self.from, 2.0 * spacing);
        let mut wet = sample;
        for _ in 0..BISECTIONS {
            let between = dry.midpoint(wet);
            if self.is_lava(between)? {
                wet = between;
            } else {
                dry = between;
            }
        }
        self.best = self.best.min(wet.distance(self.from));
        Ok(())
    }
}
