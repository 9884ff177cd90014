//! Geomorphing in the style of Strugar's CDLOD, but on a regular grid of patches, with a fractional LOD stored at each
//! patch corner.
//!
//! A patch's level is the integer part of its lowest corner. Its vertices interpolate the corners, and morph over the
//! upper half of that level. No crack opens as long as neighbouring corners differ by under half a level: where two
//! levels meet, the finer has morphed all the way and the coarser has not begun.

use glam::{DVec2, IVec2, Vec4};

use super::DrawablePatch;
use super::patch_data::COARSER_LEVELS;
use crate::view::ActiveRegion;
use crate::world::{PATCH_METRES, PatchCoord};

/// The maximum difference between neighbouring corners. `shaders/terrain/patch.wgsl` needs it to be under a half.
const MAX_LOD_STEP: f32 = 0.47;
/// Smooth terrain switches to each level up to this many times nearer than rough terrain does.
const MAX_RANGE_SHRINK: f32 = 4.0;
/// The minimum ratio of one level's start to the previous one's, which leaves it room to morph.
const MIN_RANGE_GROWTH: f32 = 1.4;

/// The inputs that decide one frame's LODs.
#[derive(Clone, Copy)]
pub(super) struct LodRanges {
    /// `None` in an orthographic view, where only `terrain_distance` counts.
    pub eye: Option<DVec2>,
    pub terrain_distance: f64,
    /// The distance in metres at which the finest level ends on rough terrain. Each further level ends twice as far
    /// away.
    pub finest: f32,
    /// The distance from which an error of one metre is too small to see.
    pub distance_per_error: f32,
    pub coarsest: usize,
}

impl LodRanges {
    /// Uses one `terrain_distance` for the whole frame, so that it changes slowly across a patch whatever the relief.
    pub fn distance(&self, position: DVec2) -> f32 {
        self.eye.map_or(0.0, |eye| eye.distance(position)).hypot(self.terrain_distance) as f32
    }

    /// The distance at which each level starts, from the second level on.
    fn level_starts(&self, patch: &DrawablePatch) -> [f32; COARSER_LEVELS] {
        let mut rough_start = self.finest / 2.0;
        let mut previous = 0.0;
        patch.lod_errors.map(|metres| {
            rough_start *= 2.0;
            // The outline of a hole or a gap moves with the level, however smooth the terrain.
            let invisible_from = if patch.is_cut() { f32::MAX } else { metres * self.distance_per_error };
            previous = invisible_from
                .clamp(rough_start / MAX_RANGE_SHRINK, rough_start)
                .max(MIN_RANGE_GROWTH * previous);
            previous
        })
    }

    fn level_at(&self, position: DVec2, starts: &[f32]) -> f32 {
        let distance = self.distance(position);
        let level = starts[..self.coarsest].partition_point(|&start| start <= distance);
        if level == self.coarsest {
            return level as f32;
        }
        let end = starts[level];
        let start = level.checked_sub(1).map_or(end / 2.0, |finer| starts[finer]);
        level as f32 + ((distance - start) / (end - start)).max(0.0)
    }
}

#[derive(Clone)]
pub(super) struct CornerLods {
    first: PatchCoord,
    size: IVec2,
    corners: Vec<f32>,
}

impl CornerLods {
    const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

    pub fn uniform(level: usize, region: ActiveRegion) -> Self {
        let [first, last] = region.corner_patches();
        let size = IVec2::new(last.x - first.x, last.y - first.y) + 1;
        Self { first, size, corners: vec![level as f32; size.element_product() as usize] }
    }

    pub fn from_ranges(ranges: &LodRanges, patches: &[DrawablePatch], region: ActiveRegion) -> Self {
        let mut levels = Self::uniform(ranges.coarsest, region);
        for patch in patches {
            let starts = ranges.level_starts(patch);
            for corner in Self::CORNERS {
                let position = patch.coord.south_west() + corner.as_dvec2() * PATCH_METRES;
                let index = levels.index(levels.offset_of(patch.coord) + corner);
                levels.corners[index] = levels.corners[index].min(ranges.level_at(position, &starts));
            }
        }
        levels.limit_steps();
        levels
    }

    /// Lowers corners until none is too far above a neighbour. Two sweeps suffice, as in a distance transform.
    fn limit_steps(&mut self) {
        let count = self.size.element_product();
        let behind = [(-1, 0), (-1, -1), (0, -1), (1, -1)];
        let forwards = (0..count).map(|index| (index, 1));
        for (index, direction) in forwards.chain((0..count).rev().map(|index| (index, -1))) {
            let corner = IVec2::new(index % self.size.x, index / self.size.x);
            let neighbours = behind.map(|offset| corner + IVec2::from(offset) * direction);
            let allowed = neighbours.map(|neighbour| self.at(neighbour) + MAX_LOD_STEP);
            self.corners[index as usize] = allowed.into_iter().fold(self.at(corner), f32::min);
        }
    }

    fn index(&self, corner: IVec2) -> usize {
        let corner = corner.clamp(IVec2::ZERO, self.size - 1);
        (corner.y * self.size.x + corner.x) as usize
    }

    fn at(&self, corner: IVec2) -> f32 {
        self.corners[self.index(corner)]
    }

    /// The patch's offset from the active region's south-west corner, in patches.
    pub fn offset_of(&self, patch: PatchCoord) -> IVec2 {
        IVec2::new(patch.x - self.first.x, patch.y - self.first.y)
    }

    /// The LODs at the south-west, south-east, north-west and north-east corners.
    pub fn patch_corners(&self, patch: PatchCoord) -> Vec4 {
        Self::CORNERS.map(|corner| self.at(self.offset_of(patch) + corner)).into()
    }
}
