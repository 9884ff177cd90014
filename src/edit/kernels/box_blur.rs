//! A separable box blur of the terrain's heights, using running sums. A wide blur is computed on a downsampled grid and
//! interpolated bilinearly, which keeps it cheap.

use glam::IVec2;
use rayon::prelude::*;

use super::simd;
use crate::error::Result;
use crate::world::{Grid, PatchCoord, SampleRect};

/// The grid is downsampled only as far as leaves this many nodes within the blur's radius.
const MIN_NODES_IN_RADIUS: i32 = 6;
/// The minimum rows of patches per parallel job. Fewer are not worth waking another thread for.
const BANDS_PER_JOB: usize = 4;

pub(crate) struct BoxBlur {
    grid: Grid,
    /// Nodes lie at the samples that are multiples of this power of two.
    spacing: i32,
    nodes: SampleRect,
    heights: Vec<f32>,
}

impl BoxBlur {
    /// Blurs `area` with a box that extends about `radius` samples in each direction.
    pub fn compute<P: AsRef<[f32]>>(
        area: SampleRect,
        radius: i32,
        grid: Grid,
        heights_of: impl Fn(PatchCoord) -> Result<P> + Sync,
    ) -> Result<Self> {
        let spacing = (1 << (radius / MIN_NODES_IN_RADIUS).max(1).ilog2()).min(grid.step.patch_side() as i32);
        let in_nodes = |rect: SampleRect| SampleRect {
            min: rect.min.div_euclid(IVec2::splat(spacing)),
            max: rect.max.div_euclid(IVec2::splat(spacing)),
        };
        let nodes = in_nodes(area.expanded(radius + spacing));
        let map = in_nodes(grid.samples());
        let nodes = SampleRect { min: map.closest_sample(nodes.min), max: map.closest_sample(nodes.max) };
        let [first, last] = [nodes.min, nodes.max].map(|node| grid.step.locate(node * spacing).0);
        let band = |y: i32| {
            let coords = Vec::from_iter((first.x..=last.x).map(|x| PatchCoord { x, y }));
            let patches: Vec<P> = coords.iter().map(|&patch| heights_of(patch)).collect::<Result<_>>()?;
            let owned = coords[0].samples(grid.step);
            let side = grid.step.patch_side();
            let owned_nodes = in_nodes(owned);
            let [west, east] = [nodes.min.x, nodes.max.x].map(|x| (x * spacing - owned.min.x) as usize);
            let mut line = Vec::with_capacity(side * patches.len());
            let rows = (owned_nodes.min.y.max(nodes.min.y)..=owned_nodes.max.y.min(nodes.max.y)).map(|y| {
                let start = (y * spacing - owned.min.y) as usize * side;
                line.clear();
                for patch in &patches {
                    line.extend_from_slice(&patch.as_ref()[start..][..side]);
                }
                downsample_row(&line[west..=east], spacing as usize)
            });
            Ok(rows.collect())
        };
        let bands: Vec<Vec<Vec<f32>>> = (first.y..last.y + 1)
            .into_par_iter()
            .with_min_len(BANDS_PER_JOB)
            .map(band)
            .collect::<Result<_>>()?;
        let heights = box_blur(&Vec::from_iter(bands.into_iter().flatten()), (radius / spacing) as usize);
        Ok(Self { grid, spacing, nodes, heights })
    }

    /// Returns the blurred height of each sample that a patch owns. Samples outside the blurred area get the nearest
    /// value in it.
    pub fn patch_values(&self, patch: PatchCoord) -> Vec<f32> {
        let side = self.grid.step.patch_side();
        let first = patch.samples(self.grid.step).min;
        let spacing = self.spacing as usize;
        let first_node = first / self.spacing;
        let at =
            |node: IVec2| self.heights[self.nodes.index_of(self.nodes.closest_sample(first_node + node))];
        let per_step = 1.0 / spacing as f32;
        let mut lines = vec![0.0; side * (side / spacing + 1)];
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

/// Averages one row of samples down to nodes. The rows between nodes are skipped: the blur still averages a dozen rows
/// or more, which is a close enough approximation.
fn downsample_row(line: &[f32], spacing: usize) -> Vec<f32> {
    let mean = |centre: usize| {
        let half = (spacing / 2).min(centre).min(line.len() - 1 - centre);
        line[centre - half..=centre + half].iter().sum::<f32>() / (2 * half + 1) as f32
    };
    (0..line.len()).step_by(spacing).map(mean).collect()
}

/// Blurs equally long rows into one row-major buffer, clamping at the edges.
fn box_blur(rows: &[Vec<f32>], radius: usize) -> Vec<f32> {
    let width = rows[0].len();
    let scale = 1.0 / ((2 * radius + 1) as f64).powi(2);
    let row = |y: usize| &rows[y.saturating_sub(radius).min(rows.len() - 1)];
    // Running sums need `f64`: in `f32`, rounding error would make the result depend on where the sum began.
    let mut columns = vec![0.0_f64; width];
    let add = |columns: &mut [f64], y: usize, sign: f64| {
        columns.iter_mut().zip(row(y)).for_each(|(sum, &height)| *sum += sign * f64::from(height));
    };
    for y in 0..2 * radius {
        add(&mut columns, y, 1.0);
    }
    let mut blurred = Vec::with_capacity(width * rows.len());
    for y in 0..rows.len() {
        add(&mut columns, y + 2 * radius, 1.0);
        let column = |x: usize| columns[x.saturating_sub(radius).min(width - 1)];
        let mut sum: f64 = (0..=2 * radius).map(column).sum();
        for x in 0..width {
            blurred.push((sum * scale) as f32);
            sum += column(x + 2 * radius + 1) - column(x);
        }
        add(&mut columns, y, -1.0);
    }
    blurred
}
