//! Looking at a map: the camera, the tiles at hand, the far land, and picking. Knows nothing of the GPU.

mod active_region;
mod camera;
mod far;
mod frustum;
mod overlays;
mod picking;
mod prop_instances;
mod resident_tiles;

pub(crate) use active_region::{WINDOW_TILES, Window};
pub(crate) use camera::{Camera, Lens, Ray};
pub(crate) use far::{Chart, Dress, FarLand, FarNode};
pub(crate) use frustum::{Bounds, Frustum};
pub(crate) use overlays::{Marks, Wash};
pub(crate) use picking::{pick, pick_sheet};
pub(crate) use prop_instances::{Hit, Posed, Stand, Standing};
pub(crate) use resident_tiles::Resident;

/// What the land is drawn to show. `shaders/inspect.wgsl` knows them by these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Shading {
    /// The finished picture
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
