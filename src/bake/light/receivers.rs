//! The samples that a lightmap is baked for.

use glam::Vec2;

use crate::bake::{SampleGrid, TerrainSamples};
use crate::world::Sheet;

/// The samples of one sheet, which receive light.
pub(super) struct LightReceivers {
    pub heights: SampleGrid<f32>,
    /// The rise per metre east and north.
    pub gradients: [SampleGrid<f32>; 2],
    /// The metres between samples.
    pub step: f32,
}

impl LightReceivers {
    /// Keeps a surface from shading itself.
    const BIAS: f32 = 0.05;

    pub fn for_sheet(sheet: Sheet, terrain: &TerrainSamples, is_inverted: bool) -> Self {
        let sign = if is_inverted { -1.0 } else { 1.0 };
        let (field, offset) = match sheet {
            Sheet::Ground => (&terrain.tops, Self::BIAS),
            Sheet::Underside => (&terrain.underside_offsets, terrain.grid.floor.height() - Self::BIAS),
        };
        let gradients: SampleGrid<Vec2> =
            SampleGrid::from_fn(terrain.tile_rect, |sample| field.gradient(sample, 1) * sign);
        Self {
            heights: SampleGrid::from_fn(terrain.tile_rect, |sample| (field.at(sample) + offset) * sign),
            gradients: [gradients.map(|gradient| gradient.x), gradients.map(|gradient| gradient.y)],
            step: terrain.grid.step.metres() as f32,
        }
    }
}
