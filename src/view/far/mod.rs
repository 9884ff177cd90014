//! The land beyond the window: which nodes of the pyramid to draw, and each as it is to be drawn.

mod node;
mod world_map;

use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt};
use rayon::prelude::*;

pub(crate) use node::{FarMaterials, FarNode};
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

/// The nodes that cover a map, nearest to `eye` first. Those in the window are single tiles, so they can be left out.
fn select_nodes(
    grid: Grid,
    window: ActiveRegion,
    eye: DVec3,
    wants_finer: impl Fn(PyramidNodeId) -> bool,
) -> Vec<PyramidNodeId> {
    if window.area() == grid.area() {
        return Vec::new();
    }
    let (mut open, mut chosen) =
        (Vec::from_iter(PyramidNodeId::covering(grid, PyramidNodeId::TOP_LEVEL)), Vec::new());
    while let Some(id) = open.pop() {
        if id.level > 0 && (id.intersects(window.area()) || wants_finer(id)) {
            open.extend(id.children(grid).map(|(_, child)| child));
        } else {
            chosen.push(id);
        }
    }
    chosen.sort_by_cached_key(|id| (id.area().distance(eye.truncate()) as u32, id.first));
    chosen
}

impl FarNodeSet {
    pub const MAX_NODES: usize = 24 * 24;

    /// For an eye whose z is its height above the ground. They serve whichever way it looks.
    pub fn nodes_around(eye: DVec3, window: ActiveRegion, grid: Grid) -> Vec<PyramidNodeId> {
        let Area { min, max } = window.area();
        let wants_finer = |id: PyramidNodeId| {
            let from_window = id.area().distance(id.area().centre().clamp(min, max));
            from_window.min(id.area().distance(eye.truncate())).hypot(eye.z)
                < SPLIT_DISTANCE * id.side_metres()
        };
        select_nodes(grid, window, eye, wants_finer)
    }

    /// Roughly, and none where no node is at hand.
    pub fn height(&self, place: DVec2) -> Option<f64> {
        let node = self.nodes.iter().find(|node| node.area().contains(place))?;
        let at = (place - node.id.area().min) / node.id.side_metres() * CELLS as f64;
        let cell = at.floor().clamp(DVec2::ZERO, DVec2::splat(CELLS as f64 - 1.0));
        let corner = |x: usize, y: usize| {
            f64::from(node.corners[(cell.y as usize + y) * (CELLS + 1) + cell.x as usize + x][0])
        };
        let row = |y: usize| corner(0, y).lerp(corner(1, y), at.x - cell.x);
        Some(row(0).lerp(row(1), at.y - cell.y))
    }

    /// All that one picture of this many `pixels` shows. It waits for whatever has to be built.
    pub fn build_visible(
        camera: &Camera,
        pixels: [u32; 2],
        window: ActiveRegion,
        ground_height: f64,
        pyramid: &Pyramid,
        dress: &FarMaterials,
    ) -> Self {
        let ids = match camera.projection {
            CameraProjection::Perspective => {
                Self::nodes_around(camera.eye - DVec3::Z * ground_height, window, pyramid.grid)
            }
            CameraProjection::TopDown(size) => {
                let seen =
                    Area { min: camera.eye.truncate() - size / 2.0, max: camera.eye.truncate() + size / 2.0 };
                let on_the_map =
                    seen.intersection(pyramid.grid.area()).map_or(0.0, |part| part.size().max_element());
                // Fine enough for a pixel, if that many fit.
                let least = (size.y / f64::from(pixels[1]) * TEXELS as f64).max(on_the_map / 10.0);
                select_nodes(pyramid.grid, window, camera.eye, |id| {
                    id.intersects(seen) && id.side_metres() > least
                })
            }
        };
        let frustum =
            Frustum::new(camera.eye, camera.clip_from_relative(pixels[0] as f32 / pixels[1] as f32));
        let may_show = |id: &PyramidNodeId| {
            let (Area { min, max }, highest) = (id.area(), f64::from(MAX_HEIGHT));
            !id.intersects(window.area())
                && frustum.intersects(Bounds { min: min.extend(-2.0 * highest), max: max.extend(highest) })
        };
        let ids = Vec::from_iter(ids.into_iter().filter(may_show));
        Self {
            nodes: ids
                .into_par_iter()
                .map(|id| Arc::new(FarNode::of(id, &pyramid.node(id), dress)))
                .collect(),
        }
    }
}
