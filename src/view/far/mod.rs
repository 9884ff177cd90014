//! The terrain beyond the active region, drawn as a quadtree of pyramid nodes that get finer towards the camera.

mod node;
mod world_map;

use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt};
pub(crate) use node::{FarMaterials, FarNode};
use rayon::prelude::*;
pub(crate) use world_map::WorldMapImage;

use super::{ActiveRegion, Bounds, Camera, CameraProjection, Frustum};
use crate::lava::Area;
use crate::store::pyramid::{CELLS, Pyramid, PyramidNodeId, TEXELS};
use crate::world::{Grid, MAX_HEIGHT};

/// A node is split while it is nearer than this many times its side.
const SPLIT_DISTANCE: f64 = 1.6;

#[derive(Clone, Default)]
pub(crate) struct FarNodeSet {
    pub nodes: Vec<Arc<FarNode>>,
}

/// The nodes that cover a map, nearest to `eye` first. Those in the active region are single tiles, so that they can be
/// left out.
fn select_nodes(
    grid: Grid,
    region: ActiveRegion,
    eye: DVec3,
    wants_finer: impl Fn(PyramidNodeId) -> bool,
) -> Vec<PyramidNodeId> {
    if region.area() == grid.area() {
        return Vec::new();
    }
    let mut open = Vec::from_iter(PyramidNodeId::covering(grid, PyramidNodeId::TOP_LEVEL));
    let mut chosen = Vec::new();
    while let Some(id) = open.pop() {
        if id.level > 0 && (id.intersects(region.area()) || wants_finer(id)) {
            open.extend(id.children(grid).map(|(_, child)| child));
        } else {
            chosen.push(id);
        }
    }
    chosen.sort_by_cached_key(|id| (id.area().distance(eye.truncate()) as u32, id.south_west_tile));
    chosen
}

impl FarNodeSet {
    pub const MAX_NODES: usize = 24 * 24;

    /// The nodes for an eye whose z is its height above the ground. They suit any view direction.
    pub fn nodes_around(eye: DVec3, region: ActiveRegion, grid: Grid) -> Vec<PyramidNodeId> {
        let Area { min, max } = region.area();
        let wants_finer = |id: PyramidNodeId| {
            let from_region = id.area().distance(id.area().centre().clamp(min, max));
            from_region.min(id.area().distance(eye.truncate())).hypot(eye.z)
                < SPLIT_DISTANCE * id.side_metres()
        };
        select_nodes(grid, region, eye, wants_finer)
    }

    /// The approximate ground height, or `None` where no node is loaded.
    pub fn height(&self, position: DVec2) -> Option<f64> {
        let node = self.nodes.iter().find(|node| node.area().contains(position))?;
        let at = (position - node.id.area().min) / node.id.side_metres() * CELLS as f64;
        let cell = at.floor().clamp(DVec2::ZERO, DVec2::splat(CELLS as f64 - 1.0));
        let corner = |x: usize, y: usize| {
            f64::from(node.corners[(cell.y as usize + y) * (CELLS + 1) + cell.x as usize + x][0])
        };
        let row = |y: usize| corner(0, y).lerp(corner(1, y), at.x - cell.x);
        Some(row(0).lerp(row(1), at.y - cell.y))
    }

    /// Builds every node that one frame of size `pixels` shows, and blocks until they are ready.
    pub fn build_visible(
        camera: &Camera,
        pixels: [u32; 2],
        region: ActiveRegion,
        ground_height: f64,
        pyramid: &Pyramid,
        far_materials: &FarMaterials,
    ) -> Self {
        let ids = match camera.projection {
            CameraProjection::Perspective => {
                Self::nodes_around(camera.eye - DVec3::Z * ground_height, region, pyramid.grid)
            }
            CameraProjection::TopDown(size) => {
                let visible =
                    Area { min: camera.eye.truncate() - size / 2.0, max: camera.eye.truncate() + size / 2.0 };
                let extent_on_map =
                    visible.intersection(pyramid.grid.area()).map_or(0.0, |part| part.size().max_element());
                // Aim for a texel per pixel, unless that would take too many nodes.
                let min_side = (size.y / f64::from(pixels[1]) * TEXELS as f64).max(extent_on_map / 10.0);
                select_nodes(pyramid.grid, region, camera.eye, |id| {
                    id.intersects(visible) && id.side_metres() > min_side
                })
            }
        };
        let frustum =
            Frustum::new(camera.eye, camera.clip_from_relative(pixels[0] as f32 / pixels[1] as f32));
        let may_show = |id: &PyramidNodeId| {
            let Area { min, max } = id.area();
            let max_height = f64::from(MAX_HEIGHT);
            !id.intersects(region.area())
                && frustum
                    .intersects(Bounds { min: min.extend(-2.0 * max_height), max: max.extend(max_height) })
        };
        let ids = Vec::from_iter(ids.into_iter().filter(may_show));
        Self {
            nodes: ids
                .into_par_iter()
                .map(|id| Arc::new(FarNode::of(id, &pyramid.node(id), far_materials)))
                .collect(),
        }
    }
}
