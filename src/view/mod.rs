//! Viewing a map: the camera, the resident tiles, the far terrain, and picking. Nothing here uses the GPU.

mod active_region;
mod camera;
mod far;
mod frustum;
mod lava;
mod overlays;
mod picking;
mod prop_instances;
mod resident_tiles;

pub(crate) use active_region::{ACTIVE_REGION_TILES, ActiveRegion};
pub(crate) use camera::{Camera, CameraProjection, Ray};
pub(crate) use far::{FarMaterials, FarNode, FarNodeSet, WorldMapImage};
pub(crate) use frustum::{Bounds, Frustum};
pub(crate) use lava::falls::{FallFinder, Strand};
pub(crate) use lava::pour_grid::PourGrid;
pub(crate) use overlays::{OverlayParams, OverlayTexture, SnapGrid};
pub(crate) use picking::{pick, pick_sheet};
pub(crate) use prop_instances::{PatchInstances, PropHit, PropInstance, PropInstances};
pub(crate) use resident_tiles::ResidentTiles;

/// The terrain's shading mode. `shaders/common/debug_view.wgsl` relies on these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Shading {
    /// The finished image
    #[default]
    Shaded = 0,
    /// Each level of detail in its own colour
    Lod = 1,
    /// Each shader variant in its own colour
    Variant = 2,
    /// From green on level ground to violet on cliffs
    Slope = 3,
    /// The triangles
    Wireframe = 4,
    /// Flat colours: ground white, underside grey, lava red, props green, nothing black
    Mask = 5,
}
