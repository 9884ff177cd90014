//! Which of the bare ground an agent can stand on.

use glam::{IVec2, Vec2};

use crate::bake::{SampleGrid, TerrainSamples};
use crate::nav::{CELL_METRES, NavAgent};
use crate::world::SampleRect;

/// In metres. Steep ground that goes on for longer is a slope, however little it rises.
pub(super) const MAX_STEP_LENGTH: f64 = 4.0;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// The map's squares between four samples, each known by its south-west one.
struct SlopeTest<'a> {
    terrain: &'a TerrainSamples,
    agent: NavAgent,
    /// The most that the ground may rise from one sample to the next.
    max_rise: f32,
}

impl SlopeTest<'_> {
    /// The greatest rise east and north along its edges. It takes no side between the two diagonals, so that
    /// mirrored ground gives mirrored data.
    fn rise(&self, square: IVec2) -> Vec2 {
        let [first, east, north, last] = CORNERS.map(|corner| self.terrain.tops.at(square + corner));
        Vec2::new(east - first, north - first).abs().max(Vec2::new(last - north, last - east).abs())
    }

    fn is_steep(&self, square: IVec2) -> bool {
        self.rise(square).length() > self.max_rise
    }

    /// Whether the steep ground through a square is low enough, from foot to crest, to step over.
    fn is_step(&self, square: IVec2) -> bool {
        let (rise, most) = (self.rise(square), (MAX_STEP_LENGTH / self.terrain.grid.step.metres()) as i32);
        let is_low_along = |way: IVec2| {
            let end = |way: IVec2| (1..=most).find(|&count| !self.is_steep(square + way * count));
            end(-way).zip(end(way)).is_some_and(|(back, on)| {
                let climbed: f32 =
                    (1 - back..on).map(|count| self.rise(square + way * count).dot(way.as_vec2())).sum();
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

pub(super) fn walkable_cells(slab: &TerrainSamples, cells: SampleRect, agent: NavAgent) -> SampleGrid<bool> {
    let step = slab.grid.step.metres();
    let (squares, per_square) = (
        SlopeTest { terrain: slab, agent, max_rise: agent.max_gradient() * step as f32 * 1.0001 },
        (step / CELL_METRES) as i32,
    );
    let shift = per_square.ilog2();
    let rect = SampleRect { min: cells.min >> shift, max: (cells.max >> shift) + 1 };
    let is_passable = SampleGrid::from_fn(rect, |square| squares.is_walkable(square));
    // A hole takes the places that are nearest to its samples.
    let is_whole = SampleGrid::from_fn(rect, |sample| slab.holes.at(sample) == 0.0);
    SampleGrid::from_fn(cells, |cell| {
        is_passable.at(cell >> shift) & is_whole.at((cell + per_square / 2) >> shift)
    })
}
