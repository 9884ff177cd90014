//! The bed that a pour runs on: the ground, with rocks and buildings standing on it.

use std::array;

use glam::{DVec2, IVec2, Vec2};

use super::block::{PADDED_CELLS, padded_cells};
use crate::assets::props::PlacementInfo;
use crate::error::Result;
use crate::lava::{Area, BLOCK_SIDE, FlowField};
use crate::math::hash;
use crate::world::{Ground, Models, PATCH_METRES, PlacedProp};

/// The bed of one block, with a border of one cell.
pub(crate) struct BedBlock {
    /// −∞ off the land, where lava falls away.
    pub ground: [f32; PADDED_CELLS],
    /// The height of a prop above the ground.
    pub obstacles: [f32; PADDED_CELLS],
}

#[derive(Clone, Copy)]
pub(crate) struct Bed<'a> {
    pub ground: Ground<'a>,
    pub models: &'a Models,
}

/// A prop's height at a position. A building fills its footprint, and any other prop is a dome within it.
fn obstacle_height(prop: &PlacedProp, info: &PlacementInfo, position: DVec2) -> f32 {
    let Some(height) = info.obstacle_height else { return 0.0 };
    let [min, max] = info.footprint;
    let heading = prop.heading();
    let local = heading.with_y(-heading.y).rotate(position - prop.at).as_vec2() / prop.scale;
    let from_middle = (local - min.midpoint(max)) / ((max - min) / 2.0).max(Vec2::splat(1e-3));
    let profile = if info.is_box {
        f32::from(from_middle.abs().max_element() < 1.0)
    } else {
        (1.0 - from_middle.length_squared()).max(0.0).sqrt()
    };
    if profile > 0.0 { (profile * height * prop.scale + prop.offset.min(0.0)).max(0.0) } else { 0.0 }
}

impl Bed<'_> {
    /// Lava passes under a prop that is lifted higher than this, in metres.
    const CLEARANCE: f32 = 1.0;

    pub fn block(self, block: IVec2) -> Result<BedBlock> {
        let grid = self.ground.grid;
        let positions = padded_cells(block).map(|cell| cell.as_dvec2());
        let mut bed = BedBlock { ground: [f32::NEG_INFINITY; PADDED_CELLS], obstacles: [0.0; PADDED_CELLS] };
        for (height, &position) in bed.ground.iter_mut().zip(&positions) {
            if grid.contains(position) {
                *height = self.ground.column(position)?.support_height() as f32;
            }
        }
        let area = Area { min: positions[0], max: positions[PADDED_CELLS - 1] };
        for patch in grid.patches_in(area.expanded(PATCH_METRES)) {
            for prop in self.ground.props(patch)?.iter().filter(|prop| prop.offset < Self::CLEARANCE) {
                let info = PlacementInfo::of(prop.variant(), self.models);
                if info.obstacle_height.is_some()
                    && area.distance(prop.at) < f64::from(1.5 * info.radius() * prop.scale)
                {
                    bed.obstacles =
                        array::from_fn(|i| bed.obstacles[i].max(obstacle_height(prop, &info, positions[i])));
                }
            }
        }
        Ok(bed)
    }

    /// A hash of the bed at the vent, and under and beside a flow. While it holds, pouring again gives that flow.
    pub fn key(self, vent: DVec2, field: &FlowField) -> Result<u64> {
        let is_on_land = self.ground.grid.contains(vent) && self.ground.column(vent)?.is_solid();
        let mut key = u64::from(is_on_land);
        for (&at, block) in &field.blocks {
            let bed = self.block(at.into())?;
            let is_wet = |cell: IVec2| {
                let within = cell - IVec2::from(at) * BLOCK_SIDE;
                within.min_element() >= 0
                    && within.max_element() < BLOCK_SIDE
                    && block.cells[(within.y * BLOCK_SIDE + within.x) as usize].cover > 0
            };
            for (index, cell) in padded_cells(at.into()).into_iter().enumerate() {
                if (0..9).any(|neighbour| is_wet(cell + IVec2::new(neighbour % 3, neighbour / 3) - 1)) {
                    let [ground, obstacle] = [bed.ground[index], bed.obstacles[index]].map(f32::to_bits);
                    key = hash::mix(key ^ (u64::from(ground) << 32 | u64::from(obstacle)));
                }
            }
        }
        Ok(key)
    }
}
