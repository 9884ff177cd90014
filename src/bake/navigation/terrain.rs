//! Finds where an agent can stand on bare terrain.

use glam::{IVec2, Vec2};

use crate::bake::{SampleGrid, TerrainSamples};
use crate::nav::{CELL_METRES, NavAgent};
use crate::world::SampleRect;

/// In metres. Steep ground that runs for longer counts as a slope and not a step, however little it rises.
pub(super) const MAX_STEP_LENGTH: f64 = 4.0;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// Tests the squares between four samples. Each square is named by its south-west sample.
struct SlopeTest<'a> {
    terrain: &'a TerrainSamples,
    agent: NavAgent,
    /// The maximum rise from one sample to the next.
    max_rise: f32,
}

impl SlopeTest<'_> {
    /// The greatest rise east and north along a square's edges. It ignores the diagonal, so that mirrored ground gives
    /// mirrored data.
    fn rise(&self, square: IVec2) -> Vec2 {
        let [first, east, north, last] = CORNERS.map(|corner| self.terrain.tops.at(square + corner));
        Vec2::new(east - first, north - first).abs().max(Vec2::new(last - north, last - east).abs())
    }

    fn is_steep(&self, square: IVec2) -> bool {
        self.rise(square).length() > self.max_rise
    }

    /// Whether the steep ground through a square is low enough, from foot to crest, to step over.
    fn is_step(&self, square: IVec2) -> bool {
        let rise = self.rise(square);
        let max_squares = (MAX_STEP_LENGTH / self.terrain.grid.step.metres()) as i32;
        let is_low_along = |direction: IVec2| {
            let end = |direction: IVec2| {
                (1..=max_squares).find(|&count| !self.is_steep(square + direction * count))
            };
            end(-direction).zip(end(direction)).is_some_and(|(back, ahead)| {
                let climbed: f32 = (1 - back..ahead)
                    .map(|count| self.rise(square + direction * count).dot(direction.as_vec2()))
                    .sum();
                climbed <= self.agent.step_height
            })
        };
        rise.max_element() <= self.agent.step_height
            && (rise.x >= rise.y && is_low_along(IVec2::X) || rise.y >= rise.x && is_low_along(IVec2::Y))
    }

    fn is_walkable(&self, square: IVec2) -> bool {
        let map = self.terrain.grid.samples();
        CORNERS.iter().all(|&corner| {
            map.closest_sample(square + corner) == square + corner
                && self.terrain.thickness(square + corner) > 0.0
        }) && (!self.is_steep(square) || self.is_step(square))
    }
}

pub(super) fn walkable_cells(
    terrain: &TerrainSamples,
    cells: SampleRect,
    agent: NavAgent,
) -> SampleGrid<bool> {
    let step = terrain.grid.step.metres();
    let slope_test = SlopeTest { terrain, agent, max_rise: agent.max_gradient() * step as f32 * 1.0001 };
    let per_square = (step / CELL_METRES) as i32;
    let shift = per_square.ilog2();
    let rect = SampleRect { min: cells.min >> shift, max: (cells.max >> shift) + 1 };
    let is_walkable = SampleGrid::from_fn(rect, |square| slope_test.is_walkable(square));
    // A hole covers the cells whose nearest sample is a hole.
    let is_solid = SampleGrid::from_fn(rect, |sample| terrain.holes.at(sample) == 0.0);
    SampleGrid::from_fn(cells, |cell| {
        is_walkable.at(cell >> shift) & is_solid.at((cell + per_square / 2) >> shift)
    })
}
