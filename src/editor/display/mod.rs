//! How the map is drawn in the view. None of it is saved with the map.

mod terrain_overlays;

use glam::{DVec2, DVec3};
pub(crate) use terrain_overlays::OverlayKind;
use terrain_overlays::TerrainOverlays;

use super::ToolContext;
use crate::lava::{FlowLattice, FlowOffsets, LATTICES, LavaRenderMode, ShapeId};
use crate::view::{PropInstance, Shading};
use crate::world::{Contents, MapFloor};

pub(crate) struct DisplaySettings {
    pub shading: Shading,
    pub lava_mode: LavaRenderMode,
    pub flow: FlowClock,
    pub overlays: TerrainOverlays,
    /// While baked and live terrain are compared: whether the baked is drawn.
    pub shows_baked: Option<bool>,
    /// The prop that a click would place.
    pub ghost: Option<PropInstance>,
}

impl DisplaySettings {
    pub(super) fn new() -> Self {
        Self {
            shading: Shading::Shaded,
            lava_mode: LavaRenderMode::default(),
            flow: FlowClock { is_on: true, seconds: 0.0, offsets: Vec::new(), looks: Vec::new() },
            overlays: TerrainOverlays::default(),
            shows_baked: None,
            ghost: None,
        }
    }
}

/// Whether to draw the grid that stands for missing land. It would hide a chasm, so there it waits for the pointer.
pub(super) fn needs_guide(cx: &ToolContext) -> bool {
    let terrain = cx.map.committed();
    let is_gap =
        |position: DVec3| terrain.ground().column(position.truncate()).is_ok_and(|column| !column.is_land);
    cx.tool.info().mode.edits_terrain()
        && (terrain.grid.floor == MapFloor::Sky || cx.view.hover.is_some_and(is_gap))
}

/// The clock that the lava's pattern moves by.
pub(crate) struct FlowClock {
    pub is_on: bool,
    pub seconds: f64,
    /// Without these, dragging the look's speed, scale or direction would fling the lava across the map.
    pub offsets: Vec<FlowOffsets>,
    /// The looks that the offsets belong to.
    looks: Vec<(Option<ShapeId>, [FlowLattice; LATTICES])>,
}

impl FlowClock {
    /// A change of look leaves the pattern where it was at `focus`.
    pub(super) fn advance(&mut self, elapsed: f64, contents: &Contents, focus: DVec2) {
        let ids = [None].into_iter().chain(contents.looks.list().iter().map(|named| Some(named.id)));
        let looks = Vec::from_iter(ids.map(|id| (id, contents.look_of(id).lattices())));
        if looks != self.looks {
            let carried_over = |(id, new): &(_, [FlowLattice; LATTICES])| {
                let Some(index) = self.looks.iter().position(|(old, _)| old == id) else {
                    return FlowOffsets::default();
                };
                let at = |lattice: FlowLattice| lattice.evaluate(focus, self.seconds);
                FlowOffsets(std::array::from_fn(|i| {
                    self.offsets[index].0[i] + (at(self.looks[index].1[i]) - at(new[i]))
                }))
            };
            self.offsets = looks.iter().map(carried_over).collect();
            self.looks = looks;
        }
        if self.is_on {
            self.seconds += elapsed;
        }
    }
}
