//! Tiling scalar fields: fractal Perlin noise, Voronoi (Worley) cells and a box blur.

use std::f32::consts::TAU;

use glam::{IVec2, UVec2, Vec2};

use crate::math::hash;

/// Texels along a side; a power of two.
pub(crate) const SIZE: usize = 512;

pub(super) type ScalarField = Vec<f32>;

/// The index of a texel, wrapping around the edges.
pub(super) fn index(texel: IVec2) -> usize {
    let wrapped = (texel & (SIZE as i32 - 1)).as_uvec2();
    wrapped.y as usize * SIZE + wrapped.x as usize
}

pub(super) fn texel(index: usize) -> IVec2 {
    IVec2::new((index % SIZE) as i32, (index / SIZE) as i32)
}

/// One random value for each cell of a lattice that wraps, with a border so that look-ups need not wrap.
struct NoiseLattice<T> {
    values: Vec<T>,
    width: i32,
}

impl<T: Copy> NoiseLattice<T> {
    fn new(cells: UVec2, seed: u64, value: impl Fn(u64) -> T) -> Self {
        let cells = cells.as_ivec2();
        let padded = (-1..=cells.y).flat_map(|y| (-1..=cells.x).map(move |x| IVec2::new(x, y)));
        Self {
            values: padded.map(|cell| value(hash::of_cell(cell.rem_euclid(cells), seed))).collect(),
            width: cells.x + 2,
        }
    }

    fn at(&self, cell: IVec2) -> T {
        self.values[((cell.y + 1) * self.width + cell.x + 1) as usize]
    }
}

/// The lattice cell that contains a texel, and the texel's position within it.
fn locate(texel: IVec2, cells: UVec2) -> (IVec2, Vec2) {
    let at = ((texel & (SIZE as i32 - 1)).as_vec2() + 0.5) * cells.as_vec2() / SIZE as f32;
    (at.as_ivec2(), at - at.as_ivec2().as_vec2())
}

/// Octaves of Perlin's gradient noise, from about −1 to 1. Each has `persistence` times the weight of the last.
pub(super) fn fractal_noise(mut cells: UVec2, octaves: u32, persistence: f32, seed: u64) -> ScalarField {
    let mut field = vec![0.0; SIZE * SIZE];
    let mut weight = 1.0_f32;
    let mut power = 0.0;
    for octave in 0..octaves {
        let seed = hash::mix(seed.wrapping_add(octave.into()));
        let gradients =
            NoiseLattice::new(cells, seed, |random| Vec2::from_angle(TAU * hash::unit_float(random, 0)));
        let shift = texel(seed as usize % field.len());
        for (index, value) in field.iter_mut().enumerate() {
            let (cell, within) = locate(texel(index) + shift, cells);
            let ease = within * within * (3.0 - 2.0 * within);
            let corner =
                |x, y| gradients.at(cell + IVec2::new(x, y)).dot(within - IVec2::new(x, y).as_vec2());
            let row = |y| corner(0, y) * (1.0 - ease.x) + corner(1, y) * ease.x;
            *value += weight * (row(0) * (1.0 - ease.y) + row(1) * ease.y);
        }
        power += weight * weight;
        cells *= 2;
        weight *= persistence;
    }
    let scale = 1.8 / f32::sqrt(power);
    field.iter_mut().for_each(|value| *value *= scale);
    field
}

/// A texel's position in a Voronoi pattern, measured in cells.
pub(super) struct VoronoiSample {
    pub random: u64,
    pub from_centre: Vec2,
    pub to_edge: f32,
}

/// Samples a Voronoi pattern at every texel, after displacing it by `warp`, in texels.
pub(super) fn voronoi(
    cells: UVec2,
    seed: u64,
    warp: impl Fn(usize) -> Vec2,
) -> impl Iterator<Item = VoronoiSample> {
    let sites = NoiseLattice::new(cells, seed, |random| {
        (Vec2::new(hash::unit_float(random, 0), hash::unit_float(random, 1)), random)
    });
    (0..SIZE * SIZE).map(move |index| {
        let moved = texel(index).as_vec2() + warp(index) + SIZE as f32;
        let (cell, within) = locate(moved.as_ivec2(), cells);
        let within = within + (moved - moved.as_ivec2().as_vec2()) * cells.as_vec2() / SIZE as f32;
        let near: [(Vec2, u64); 9] = std::array::from_fn(|neighbour| {
            let offset = IVec2::new(neighbour as i32 % 3, neighbour as i32 / 3) - 1;
            let (site, random) = sites.at(cell + offset);
            (within - offset.as_vec2() - site, random)
        });
        let closer = |a: (Vec2, u64), b: &(Vec2, u64)| {
            if b.0.length_squared() < a.0.length_squared() { *b } else { a }
        };
        let (from_centre, random) = near.iter().fold(near[0], closer);
        let bisector = |&(other, _): &(Vec2, u64)| {
            (other.length_squared() - from_centre.length_squared()) / (2.0 * other.distance(from_centre))
        };
        // The cell's own site gives NaN, which `min` ignores.
        VoronoiSample {
            random: hash::mix(random),
            from_centre,
            to_edge: near.iter().map(bisector).fold(1.0, f32::min),
        }
    })
}

/// Averages over a square that extends `radius` texels each way.
pub(super) fn box_blur(field: &[f32], radius: i32) -> ScalarField {
    let blur_and_transpose = |field: &[f32]| {
        let mut result = vec![0.0; field.len()];
        for y in 0..SIZE as i32 {
            let at = |x| field[index(IVec2::new(x, y))];
            let mut sum: f32 = (-radius..=radius).map(at).sum();
            for x in 0..SIZE as i32 {
                result[index(IVec2::new(y, x))] = sum / (2 * radius + 1) as f32;
                sum += at(x + radius + 1) - at(x - radius);
            }
        }
        result
    };
    blur_and_transpose(&blur_and_transpose(field))
}

/// The mean and the standard deviation.
pub(super) fn mean_and_deviation(field: &[f32]) -> (f32, f32) {
    let mean = field.iter().sum::<f32>() / field.len() as f32;
    let variance = field.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / field.len() as f32;
    (mean, variance.sqrt().max(1e-6))
}
