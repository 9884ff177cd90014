//! One time step of Bingham shallow flow (the lubrication model of Balmforth and others), on one block of cells.
//!
//! With bed b, depth h and surface s = b + h, the flux between two cells tends to
//!
//! ```text
//! q = −K Y² (3h − Y)/2 ∇s        Y = max(0, h − τ / (ρg |∇s|))
//! ```
//!
//! A plain explicit step must be shorter than 1 / 4Kh³, which a deep pond makes tiny. Here each flux instead relaxes
//! towards that value, just slowly enough to be stable at any step, much as in the local inertial flood model of Bates
//! and others. Steady flow is unchanged, and the step is limited only by the lava's speed. A relaxed flux has
//! inertia, so ripples would grow in a pond; divergence damping removes them.

use std::array;

use glam::IVec2;

use super::bed::BedBlock;
use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::kernels::simd::with_simd;
use crate::lava::{BLOCK_CELLS, BLOCK_SIDE, Vent};

const SIDE: usize = BLOCK_SIDE as usize;
/// The cells in a row of a block with its border.
pub(super) const ROW: usize = SIDE + 2;
pub(super) const PADDED_CELLS: usize = ROW * ROW;

/// A thinner film sticks where it is, in metres.
pub(super) const FILM: f32 = 0.01;
/// The share of a cell's lava that may leave by one face in one step, so that no depth turns negative.
pub(super) const MAX_OUTFLOW: f32 = 0.25;
/// The model holds only for gentle slopes. On a cliff, lava runs as it does on this gradient.
const MAX_SLOPE: f32 = 2.0;
/// The limit on diffusivity times the step, in m². A pond that needed more would slosh for too long.
const MAX_DIFFUSION: f32 = 40.0;
/// In metres.
const POND_DEPTH: f32 = 1.2;
/// Each step takes eight times this share off a ripple of one cell. Over 1/16 is unstable.
const DAMPING: f32 = 0.045;
/// The size of the patches of stiffer and weaker lava, in metres.
const LOBE_METRES: f64 = 7.0;

pub(super) type Padded = [f32; PADDED_CELLS];
pub(super) type Cells = [f32; BLOCK_CELLS];

/// A block's cells and the ring round them, in rows from the south.
pub(super) fn padded_cells(block: IVec2) -> [IVec2; PADDED_CELLS] {
    array::from_fn(|index| block * BLOCK_SIDE - 1 + IVec2::new((index % ROW) as i32, (index / ROW) as i32))
}

/// The index in a [`Padded`] of the block's own cell with this index.
pub(super) const fn padded_index(cell: usize) -> usize {
    (cell / SIDE + 1) * ROW + cell % SIDE + 1
}

/// Copies a block's depths and the nearest of its neighbours'. They are given in rows from the south-west.
#[inline(always)]
pub(super) fn gather(around: [&Cells; 9]) -> Padded {
    let mut padded = [0.0; PADDED_CELLS];
    for (y, row) in padded.chunks_exact_mut(ROW).enumerate() {
        let blocks = &around[3 * y.div_ceil(SIDE)..];
        let start = (y + SIDE - 1) % SIDE * SIDE;
        row[0] = blocks[0][start + SIDE - 1];
        row[1..=SIDE].copy_from_slice(&blocks[1][start..start + SIDE]);
        row[SIDE + 1] = blocks[2][start];
    }
    padded
}

/// `f32::min` and `max` handle NaN, which makes them several instructions in a vector loop.
#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The faces between each cell and the next along one axis. Neighbouring blocks each keep a copy of the faces that
/// they share, and compute the same values for them.
pub(super) struct Faces {
    /// How much lower the next cell's bed is.
    drop: Padded,
    /// Towards the next cell, in m²/s.
    pub flux: Padded,
}

impl Faces {
    fn new(bed: &BedBlock, next: usize) -> Self {
        let drop = |i: usize| {
            let j = (i + next).min(PADDED_CELLS - 1);
            let drop = (bed.ground[i] - bed.ground[j]) + (bed.obstacles[i] - bed.obstacles[j]);
            if drop.is_nan() { 0.0 } else { drop.clamp(-1e4, 1e4) }
        };
        Self { drop: array::from_fn(drop), flux: [0.0; PADDED_CELLS] }
    }

    /// The fall of the surface across each face. It is 0 where the higher side is dry, such as a bank.
    #[inline(always)]
    fn slopes<const NEXT: usize>(&self, depth: &Padded) -> Padded {
        let mut slopes = [0.0; PADDED_CELLS];
        for i in 0..PADDED_CELLS - NEXT {
            let fall = self.drop[i] + (depth[i] - depth[i + NEXT]);
            let upstream = if fall > 0.0 { depth[i] } else { depth[i + NEXT] };
            slopes[i] = if upstream > FILM { max(min(fall, MAX_SLOPE), -MAX_SLOPE) } else { 0.0 };
        }
        slopes
    }

    /// `along` holds the slopes of these faces, and `across` those of the faces on the other axis, which are `OTHER`
    /// apart. `rise` is the rate at which each depth has been growing.
    #[inline(always)]
    fn relax<const NEXT: usize, const OTHER: usize>(
        &mut self,
        [depth, rise]: [&Padded; 2],
        [along, across]: [&Padded; 2],
        yield_depths: &Padded,
        mobility: f32,
        step: f32,
    ) {
        let max_speed = MAX_OUTFLOW / step;
        let max_diffusivity = MAX_DIFFUSION / step;
        for i in OTHER..PADDED_CELLS - ROW {
            let (here, next, slope) = (depth[i], depth[i + NEXT], along[i]);
            let sideways =
                0.25 * ((across[i] + across[i - OTHER]) + (across[i + NEXT] + across[i + NEXT - OTHER]));
            let steepness = (slope * slope + sideways * sideways).sqrt() + 1e-12;
            let (upstream, downstream, drop) =
                if slope > 0.0 { (here, next, self.drop[i]) } else { (next, here, -self.drop[i]) };
            // The mean of the two depths is the more accurate, but on a steep bed only the upstream one is stable.
            let centring = 0.5 * upstream / (upstream + 3.0 * max(drop, 0.0) + 1e-12);
            let over_sill = upstream + min(drop, 0.0);
            let face = max(min(over_sill, upstream - centring * max(upstream - downstream, 0.0)), 0.0);
            let plug = min(0.5 * (yield_depths[i] + yield_depths[i + NEXT]) / steepness, face);
            let sheared = face - plug;
            let diffusivity = mobility * (face * face * face - plug * plug * plug);
            let capped = min(diffusivity, max_diffusivity);
            let steady = 0.5 * mobility * sheared * sheared * (3.0 * face - sheared) * slope * capped
                / (diffusivity + 1e-20);
            // Von Neumann analysis allows any share under 4 / (8 D Δt + 2). In a pond D counts the plug too, or the
            // lava would stick and slip.
            let ponding = min(max(face - POND_DEPTH, 0.0), 1.0);
            let stiffness = min(diffusivity + ponding * mobility * plug * plug * plug, max_diffusivity);
            let share = min(3.0 / (8.0 * stiffness * step + 2.0), 1.0);
            let flux = self.flux[i]
                + share * (steady - self.flux[i])
                + (1.0 - share) * DAMPING * (rise[i] - rise[i + NEXT]);
            let flux = max(min(flux, here * max_speed), -next * max_speed);
            // Denormal numbers are slow, and a flux of exactly 0 lets a block sleep.
            self.flux[i] = if flux.abs() > 1e-9 { flux } else { 0.0 };
        }
    }
}

/// What one step did to a block.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockMotion {
    /// The highest speed out of any cell, in m/s.
    pub speed: f32,
    /// Whether any lava crossed any face.
    pub is_moving: bool,
}

pub(super) struct Block {
    pub east: Faces,
    pub north: Faces,
    yield_depths: Padded,
    /// The depths before the last step.
    last_depths: Padded,
    /// 1 on the land, and 0 where lava falls away.
    pub holds: Cells,
    pub obstacles: Cells,
    pub ground: Padded,
}

impl Block {
    pub fn new(at: IVec2, bed: &BedBlock, vent: &Vent) -> Self {
        let stiffness = |cell: IVec2| {
            let noise = signed_fbm(cell.as_dvec2() / LOBE_METRES, 0, 2);
            (1.0 + 2.0 * vent.roughness * noise).max(0.05)
        };
        Self {
            east: Faces::new(bed, 1),
            north: Faces::new(bed, ROW),
            yield_depths: padded_cells(at).map(|cell| vent.yield_depth() * stiffness(cell)),
            last_depths: [0.0; PADDED_CELLS],
            holds: array::from_fn(|cell| f32::from(bed.ground[padded_index(cell)].is_finite())),
            obstacles: array::from_fn(|cell| bed.obstacles[padded_index(cell)]),
            ground: bed.ground,
        }
    }

    /// Advances by `step` seconds from the depths `around` it, and writes its own new ones to `output`.
    pub fn advance(
        &mut self,
        around: [&Cells; 9],
        mobility: f32,
        [last_step, step]: [f32; 2],
        output: &mut Cells,
    ) -> BlockMotion {
        with_simd(
            #[inline(always)]
            move || {
                let depth = gather(around);
                let rise: Padded = array::from_fn(|i| (depth[i] - self.last_depths[i]) / last_step);
                self.last_depths = depth;
                let [east, north] = [self.east.slopes::<1>(&depth), self.north.slopes::<ROW>(&depth)];
                self.east.relax::<1, ROW>(
                    [&depth, &rise],
                    [&east, &north],
                    &self.yield_depths,
                    mobility,
                    step,
                );
                self.north.relax::<ROW, 1>(
                    [&depth, &rise],
                    [&north, &east],
                    &self.yield_depths,
                    mobility,
                    step,
                );
                let (east, north) = (&self.east.flux, &self.north.flux);
                // Positive floats sort as their bits do, and an integer maximum vectorises.
                let mut speeds = [0; SIDE];
                let mut fluxes = [0; SIDE];
                for y in 0..SIDE {
                    for x in 0..SIDE {
                        let (cell, i) = (y * SIDE + x, (y + 1) * ROW + x + 1);
                        let [left, right, down, up] = [east[i - 1], east[i], north[i - ROW], north[i]];
                        output[cell] =
                            max(depth[i] + step * ((left - right) + (down - up)), 0.0) * self.holds[cell];
                        let outflow = max(max(right, -left), max(up, -down));
                        speeds[x] = speeds[x].max((max(outflow, 0.0) / (depth[i] + FILM)).abs().to_bits());
                        fluxes[x] |= (left.abs() + right.abs() + down.abs() + up.abs()).to_bits();
                    }
                }
                let speed = f32::from_bits(speeds.into_iter().max().unwrap_or(0));
                BlockMotion { speed, is_moving: fluxes != [0; SIDE] }
            },
        )
    }
}
