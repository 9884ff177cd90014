//! The contents that stand in for RON files that have not been read.

use glam::IVec2;

use crate::store::text;
use crate::world::{Contents, Grid, MapFloor, Material, SampleStep, TileCoord};

/// The smallest valid map: one tile, one material and a plain look.
pub(super) fn placeholder_contents() -> Contents {
    let grid = Grid {
        origin: TileCoord::default(),
        size: IVec2::ONE,
        step: SampleStep::Metre,
        floor: MapFloor::default(),
    };
    let grass = vec![Material { name: String::new(), ..Material::built_in("grass") }];
    let look = text::from_ron(r##"(format: 6, ramp: [(0, "#0c0202"), (0.5, "#c42203"), (1, "#ffb838")])"##)
        .expect("a plain look");
    Contents::new(grid, grass.try_into().expect("grass alone"), look)
}
