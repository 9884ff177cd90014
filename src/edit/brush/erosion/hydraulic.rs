//! Particle-based hydraulic erosion: droplets run downhill, pick up sediment where they speed up, and deposit it where
//! they slow. Here noise also deflects the droplets, and banks are relaxed after each pass.

use glam::{DVec2, IVec2, Vec2, Vec4};

use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::math::hash;

/// Each step moves a droplet by one node.
const MAX_DROPLET_STEPS: u32 = 36;
/// Droplets are released in this many passes, each from a random subset of the nodes, so that no area erodes first.
const PASSES: u64 = 6;
const NODES_PER_DROPLET: u64 = 8;
const INERTIA: f32 = 0.25;
/// The sediment that a droplet can carry down a gradient of 1 at the end of its path. It gathers water as it goes, so
/// streams cut deeper than the slopes that feed them.
const SEDIMENT_CAPACITY: f32 = 2.2;
const EROSION_RATE: f32 = 0.12;
const DEPOSITION_RATE: f32 = 0.18;
/// Steeper ground counts as bare rock, and erodes no faster.
const MAX_GRADIENT: f32 = 0.9;
/// Veins of soft ground, this many nodes apart, deflect droplets, so that streams wind and join even on a smooth slope.
const VEIN_NODES: f64 = 6.0;
const VEIN_PULL: f32 = 5.0;
/// After each pass, new banks are limited to this gradient and smoothed by the fraction [`CREEP`].
const BANK_SLOPE: f32 = 0.45;
const CREEP: f32 = 0.15;

/// Heights are in units of the node spacing.
pub(super) fn hydraulic_erosion(terrain: &mut ScalarGrid, seed: u64) {
    let rect = terrain.rect;
    let before = terrain.clone();
    let vein =
        |node: IVec2| hash::value_noise(node.as_dvec2().rotate(DVec2::new(0.8, 0.6)) / VEIN_NODES, seed);
    let veins = ScalarGrid::from_fn(rect.expanded(1), vein);
    let pull =
        |node| Vec2::from(IVec2::AXES.map(|axis| veins.at(node - axis) - veins.at(node + axis))) * VEIN_PULL;
    let pulls: Vec<Vec2> = rect.samples().map(pull).collect();
    for pass in 0..PASSES {
        for node in rect.samples() {
            let random = hash::of_cell(node, seed);
            if (random >> 48) % NODES_PER_DROPLET == pass {
                let jitter = Vec2::new(hash::unit_float(random, 0), hash::unit_float(random, 1));
                simulate_droplet(
                    &mut terrain.values,
                    &pulls,
                    rect.size(),
                    (node - rect.min).as_vec2() + jitter,
                );
            }
        }
        relax_banks(terrain, &before);
    }
}

/// Collapses the banks of new channels, which widens them into valleys. Existing terrain keeps its sharp edges.
fn relax_banks(terrain: &mut ScalarGrid, before: &ScalarGrid) {
    let change = ScalarGrid {
        rect: terrain.rect,
        values: terrain.values.iter().zip(&before.values).map(|(now, was)| now - was).collect(),
    };
    for (height, node) in terrain.values.iter_mut().zip(change.rect.samples()) {
        let neighbours = Vec4::from(
            [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|offset| change.at(node + offset)),
        );
        let own = change.at(node);
        let mean = neighbours.element_sum() / 4.0;
        *height += (CREEP * (mean - own)).min(neighbours.min_element() + BANK_SLOPE - own);
    }
}

/// The four nodes around a position.
struct BilinearCell {
    corners: [usize; 4],
    fraction: Vec2,
}

impl BilinearCell {
    fn containing(position: Vec2, size: IVec2) -> Option<Self> {
        let cell = position.as_uvec2();
        let width = size.x as usize;
        let first = cell.y as usize * width + cell.x as usize;
        (position.cmpge(Vec2::ZERO).all() && position.cmplt((size - 1).as_vec2()).all()).then(|| Self {
            corners: [first, first + 1, first + width, first + width + 1],
            fraction: position - cell.as_vec2(),
        })
    }

    fn weights(&self) -> Vec4 {
        let Vec2 { x, y } = self.fraction;
        Vec4::new((1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y)
    }

    fn height(&self, heights: &[f32]) -> f32 {
        self.weights().dot(self.corners.map(|corner| heights[corner]).into())
    }

    fn downhill(&self, heights: &[f32]) -> Vec2 {
        let [south_west, south_east, north_west, north_east] = self.corners.map(|corner| heights[corner]);
        let Vec2 { x, y } = self.fraction;
        Vec2::new(
            (south_west - south_east) * (1.0 - y) + (north_west - north_east) * y,
            (south_west - north_west) * (1.0 - x) + (south_east - north_east) * x,
        )
    }
}

/// Returns `None` if the droplet leaves the grid or comes to rest early.
fn simulate_droplet(heights: &mut [f32], pulls: &[Vec2], size: IVec2, mut position: Vec2) -> Option<()> {
    let mut cell = BilinearCell::containing(position, size)?;
    let mut heading = Vec2::ZERO;
    let mut sediment: f32 = 0.0;
    for step in 1..=MAX_DROPLET_STEPS {
        let downhill = cell.downhill(heights);
        let steepness = downhill.length();
        let deflection = pulls[cell.corners[0]].reject_from(downhill);
        heading = (heading * INERTIA * (0.3 + steepness)
            + (downhill + deflection * steepness) * (1.0 - INERTIA))
            .try_normalize()?;
        let next = BilinearCell::containing(position + heading, size)?;
        // Use the actual height difference, not the gradient: a droplet must not dig below its next position, and it
        // fills a pit to get out.
        let fall = (cell.height(heights) - next.height(heights)).min(MAX_GRADIENT);
        let spare_capacity = SEDIMENT_CAPACITY * fall * step as f32 / MAX_DROPLET_STEPS as f32 - sediment;
        let eroded = if fall < 0.0 {
            fall.max(-sediment)
        } else if spare_capacity > 0.0 {
            (spare_capacity * EROSION_RATE).min(0.5 * fall)
        } else {
            spare_capacity * DEPOSITION_RATE
        };
        for (corner, amount) in cell.corners.into_iter().zip((cell.weights() * eroded).to_array()) {
            heights[corner] -= amount;
        }
        cell = next;
        sediment += eroded;
        position += heading;
    }
    Some(())
}
