//! A box blur of the ground. A wide one is worked out on a coarser lattice, which keeps it cheap.

use glam::IVec2;
use rayon::prelude::*;

use super::simd;
use crate::error::Result;
use crate::world::{Grid, PatchCoord, SampleRect};

/// The blur reaches at least this many nodes of the lattice each way, unless they are the samples themselves.
const MIN_NODES_IN_RADIUS: i32 = 6;
/// Rows of patches. Fewer are not worth waking another thread for.
const BANDS_PER_JOB: usize = 4;

pub(crate) struct BoxBlur {
    grid: Grid,
    /// Nodes lie at the samples that are multiples of this power of two.
    spacing: i32,
    nodes: SampleRect,
    heights: Vec<f32>,
}

impl BoxBlur {
    /// Over `area`, the mean of the square that reaches about `reach` samples each way.
    pub fn compute<P: AsRef<[f32]>>(
        area: SampleRect,
        reach: i32,
        grid: Grid,
        heights_of: impl Fn(PatchCoord) -> Result<P> + Sync,
    ) -> Result<Self> {
        let spacing = (1 << (reach / MIN_NODES_IN_RADIUS).max(1).ilog2()).min(grid.step.patch_side() as i32);
        let in_nodes = |rect: SampleRect| SampleRect {
            min: rect.min.div_euclid(IVec2::splat(spacing)),
            max: rect.max.div_euclid(IVec2::splat(spacing)),
        };
        let nodes = in_nodes(area.expanded(reach + spacing));
        let map = in_nodes(grid.samples());
        let nodes = SampleRect { min: map.closest_sample(nodes.min), max: map.closest_sample(nodes.max) };
        let [first, last] = [nodes.min, nodes.max].map(|node| grid.step.locate(node * spacing).0);
        let band = |y: i32| {
            let coords = Vec::from_iter((first.x..=last.x).map(|x| PatchCoord { x, y }));
            let patches: Vec<P> = coords.iter().map(|&patch| heights_of(patch)).collect::<Result<_>>()?;
            let owned = coords[0].samples(grid.step);
            let (side, own) = (grid.step.patch_side(), in_nodes(owned));
            let [west, east] = [nodes.min.x, nodes.max.x].map(|x| (x * spacing - owned.min.x) as usize);
            let mut line = Vec::with_capacity(side * patches.len());
            let rows = (own.min.y.max(nodes.min.y)..=own.max.y.min(nodes.max.y)).map(|y| {
                let start = (y * spacing - owned.min.y) as usize * side;
                line.clear();
                patches.iter().for_each(|patch| line.extend_from_slice(&patch.as_ref()[start..][..side]));
                downsample_row(&line[west..=east], spacing as usize)
            });
            Ok(rows.collect())
        };
        let bands: Vec<Vec<Vec<f32>>> = (first.y..last.y + 1)
            .into_par_iter()
            .with_min_len(BANDS_PER_JOB)
            .map(band)
            .collect::<Result<_>>()?;
        let heights = box_blur(&Vec::from_iter(bands.into_iter().flatten()), (reach / spacing) as usize);
        Ok(Self { grid, spacing, nodes, heights })
    }

    /// For each sample that a patch owns. Those outside the blurred area get the nearest value in it.
    pub fn patch_values(&self, patch: PatchCoord) -> Vec<f32> {
        let (side, first) = (self.grid.step.patch_side(), patch.samples(self.grid.step).min);
        let (spacing, first_node) = (self.spacing as usize, first / self.spacing);
        let at =
            |node: IVec2| self.heights[self.nodes.index_of(self.nodes.closest_sample(first_node + node))];
        let (per_step, mut lines) = (1.0 / spacing as f32, vec![0.0; side * (side / spacing + 1)]);
        for (y, line) in (0..).zip(lines.chunks_exact_mut(side)) {
            let mut west = at(IVec2::new(0, y));
            for (x, run) in (1..).zip(line.chunks_exact_mut(spacing)) {
                let east = at(IVec2::new(x, y));
                (0_u8..)
                    .zip(run)
                    .for_each(|(i, height)| *height = west + (east - west) * per_step * f32::from(i));
                west = east;
            }
        }
        let mut blurred = vec![0.0; side * side];
        simd::with_simd(
            #[inline(always)]
            || {
                for (node, rows) in blurred.chunks_exact_mut(side * spacing).enumerate() {
                    let (south, north) = lines[node * side..].split_at(side);
                    for (i, row) in (0_u8..).zip(rows.chunks_exact_mut(side)) {
                        for ((height, south), north) in row.iter_mut().zip(south).zip(north) {
                            *height = south + (north - south) * (f32::from(i) * per_step);
                        }
                    }
                }
            },
        );
        blurred
    }
}

/// A node takes the mean along its own row of samples only. The rows between are left out: the blur then averages
/// over a dozen rows or more, which is close enough to all of them.
fn downsample_row(line: &[f32], spacing: usize) -> Vec<f32> {
    let mean = |centre: usize| {
        let half = (spacing / 2).min(centre).min(line.len() - 1 - centre);
        line[centre - half..=centre + half].iter().sum::<f32>() / (2 * half + 1) as f32
    };
    (0..line.len()).step_by(spacing).map(mean).collect()
}

/// Past the edges, the rows and columns there are repeated.
fn box_blur(rows: &[Vec<f32>], reach: usize) -> Vec<f32> {
    let (width, scale) = (rows[0].len(), 1.0 / ((2 * reach + 1) as f64).powi(2));
    let row = |y: usize| &rows[y.saturating_sub(reach).min(rows.len() - 1)];
    // Running sums need `f64`: in `f32` they would leave a trace of where the square began.
    let mut columns = vec![0.0_f64; width];
    let add = |columns: &mut [f64], y: usize, sign: f64| {
        columns.iter_mut().zip(row(y)).for_each(|(sum, &height)| *sum += sign * f64::from(height));
    };
    (0..2 * reach).for_each(|y| add(&mut columns, y, 1.0));
    let mut blurred = Vec::with_capacity(width * rows.len());
    for y in 0..rows.len() {
        add(&mut columns, y + 2 * reach, 1.0);
        let column = |x: usize| columns[x.saturating_sub(reach).min(width - 1)];
        let mut sum: f64 = (0..=2 * reach).map(column).sum();
        for x in 0..width {
            blurred.push((sum * scale) as f32);
            sum += column(x + 2 * reach + 1) - column(x);
        }
        add(&mut columns, y, -1.0);
    }
    blurred
}
