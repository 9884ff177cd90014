//! Hydraulic erosion: drops of rain run downhill, take up ground where they speed up, and leave it where they slow.

use glam::{DVec2, IVec2, Vec2, Vec4};

use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::math::hash;

/// Each drop takes up to this many steps of one node.
const MAX_DROPLET_STEPS: u32 = 36;
/// Rain falls in so many showers, each on a share of the nodes, so that no part of the land is worn first.
const PASSES: u64 = 6;
const NODES_PER_DROPLET: u64 = 8;
const INERTIA: f32 = 0.25;
/// What a drop can carry down a slope of 1 at the end of its run. It gathers water as it goes, so streams cut
/// deeper than the slopes that feed them.
const SEDIMENT_CAPACITY: f32 = 2.2;
const EROSION_RATE: f32 = 0.12;
const DEPOSITION_RATE: f32 = 0.18;
/// Steeper ground is bare rock, and wears no faster.
const MAX_GRADIENT: f32 = 0.9;
/// Veins of soft ground, this far apart, pull drops aside. So streams wind and join even on a smooth slope.
const VEIN_NODES: f64 = 6.0;
const VEIN_PULL: f32 = 5.0;
/// After each shower, a bank is no steeper than this, and is smoothed by this share.
const BANK_SLOPE: f32 = 0.45;
const CREEP: f32 = 0.15;

/// Heights are in nodes.
pub(super) fn hydraulic_erosion(land: &mut ScalarGrid, seed: u64) {
    let (rect, before) = (land.rect, land.clone());
    let vein =
        |node: IVec2| hash::value_noise(node.as_dvec2().rotate(DVec2::new(0.8, 0.6)) / VEIN_NODES, seed);
    let veins = ScalarGrid::from_fn(rect.expanded(1), vein);
    let pull =
        |node| Vec2::from(IVec2::AXES.map(|axis| veins.at(node - axis) - veins.at(node + axis))) * VEIN_PULL;
    let pulls: Vec<Vec2> = rect.samples().map(pull).collect();
    for shower in 0..PASSES {
        for node in rect.samples() {
            let random = hash::of_cell(node, seed);
            if (random >> 48) % NODES_PER_DROPLET == shower {
                let within = Vec2::new(hash::unit_float(random, 0), hash::unit_float(random, 1));
                simulate_droplet(&mut land.values, &pulls, rect.size(), (node - rect.min).as_vec2() + within);
            }
        }
        relax_banks(land, &before);
    }
}

/// The banks of new cuts give way, which opens them into valleys. Land that was there before keeps its edges.
fn relax_banks(land: &mut ScalarGrid, before: &ScalarGrid) {
    let change = ScalarGrid {
        rect: land.rect,
        values: land.values.iter().zip(&before.values).map(|(now, was)| now - was).collect(),
    };
    for (height, node) in land.values.iter_mut().zip(change.rect.samples()) {
        let around =
            Vec4::from([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| change.at(node + way)));
        let (own, mean) = (change.at(node), around.element_sum() / 4.0);
        *height += (CREEP * (mean - own)).min(around.min_element() + BANK_SLOPE - own);
    }
}

/// The four nodes round a place.
struct BilinearCell {
    corners: [usize; 4],
    fraction: Vec2,
}

impl BilinearCell {
    fn containing(at: Vec2, size: IVec2) -> Option<Self> {
        let (cell, width) = (at.as_uvec2(), size.x as usize);
        let first = cell.y as usize * width + cell.x as usize;
        (at.cmpge(Vec2::ZERO).all() && at.cmplt((size - 1).as_vec2()).all()).then(|| Self {
            corners: [first, first + 1, first + width, first + width + 1],
            fraction: at - cell.as_vec2(),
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
        let ([south_west, south_east, north_west, north_east], Vec2 { x, y }) =
            (self.corners.map(|corner| heights[corner]), self.fraction);
        Vec2::new(
            (south_west - south_east) * (1.0 - y) + (north_west - north_east) * y,
            (south_west - north_west) * (1.0 - x) + (south_east - north_east) * x,
        )
    }
}

/// Returns none where the drop leaves the land or comes to rest.
fn simulate_droplet(heights: &mut [f32], pulls: &[Vec2], size: IVec2, mut at: Vec2) -> Option<()> {
    let (mut cell, mut heading, mut load) = (BilinearCell::containing(at, size)?, Vec2::ZERO, 0.0);
    for step in 1..=MAX_DROPLET_STEPS {
        let downhill = cell.downhill(heights);
        let (steepness, aside) = (downhill.length(), pulls[cell.corners[0]].reject_from(downhill));
        heading = (heading * INERTIA * (0.3 + steepness) + (downhill + aside * steepness) * (1.0 - INERTIA))
            .try_normalize()?;
        let next = BilinearCell::containing(at + heading, size)?;
        // The true fall, and not the slope: a drop must not dig below where it goes, and it fills a pit to get out.
        let fall = (cell.height(heights) - next.height(heights)).min(MAX_GRADIENT);
        let spare = SEDIMENT_CAPACITY * fall * step as f32 / MAX_DROPLET_STEPS as f32 - load;
        let taken = match () {
            () if fall < 0.0 => fall.max(-load),
            () if spare > 0.0 => (spare * EROSION_RATE).min(0.5 * fall),
            () => spare * DEPOSITION_RATE,
        };
        cell.corners
            .into_iter()
            .zip((cell.weights() * taken).to_array())
            .for_each(|(corner, share)| heights[corner] -= share);
        (cell, load, at) = (next, load + taken, at + heading);
    }
    Some(())
}
