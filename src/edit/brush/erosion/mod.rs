//! Erosion at several scales, coarse to fine, so that small gullies branch off large ones (after Schott and others).
//!
//! Each scale is simulated in blocks that are fixed to the world, have a margin, and fade into one another. So the
//! result at a place depends neither on the stroke's extent nor on threads, and the cost grows with the area.

mod hydraulic;
mod thermal;

use std::collections::{HashMap, HashSet};

use glam::IVec2;
use rayon::prelude::*;

use super::mask::smoothstep;
use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::edit::{Brush, Stroke};
use crate::error::Result;
use crate::progress::Progress;
use crate::world::{Grid, Ground, PatchCoord, SampleRect};

/// In nodes: a block's side, how far it fades into the next, and how much further it is simulated.
const BLOCK: i32 = 128;
const FADE: i32 = 8;
const MARGIN: i32 = 16;
/// The largest features are about this many nodes of the coarsest scale across.
const NODES_PER_FEATURE: f32 = 6.0;
const MAX_SCALES: u32 = 5;

#[derive(Clone, Copy)]
enum ErosionKind {
    Hydraulic { seed: u64 },
    Thermal { steepest: f32 },
}

pub(super) struct Eroder {
    grid: Grid,
    kind: ErosionKind,
    /// The finest first, each with nodes twice as far apart: the metres that every block adds.
    scales: Vec<HashMap<IVec2, ScalarGrid>>,
}

fn block_interior(block: IVec2) -> SampleRect {
    SampleRect { min: block * BLOCK, max: block * BLOCK + BLOCK - 1 }
}

fn blocks_over(nodes: SampleRect) -> impl Iterator<Item = IVec2> {
    let SampleRect { min, max } = nodes.expanded(FADE);
    SampleRect { min: min.div_euclid(IVec2::splat(BLOCK)), max: max.div_euclid(IVec2::splat(BLOCK)) }
        .samples()
}

/// The nodes of the next coarser scale that these are interpolated from.
fn coarser_nodes(nodes: SampleRect) -> SampleRect {
    SampleRect { min: nodes.min >> 1, max: nodes.max >> 1 }.expanded(2)
}

impl Eroder {
    pub fn new(stroke: &Stroke, grid: Grid) -> Self {
        let process = match stroke.brush {
            Brush::Thermal(degrees) => ErosionKind::Thermal { steepest: libm::tanf(degrees.to_radians()) },
            _ => ErosionKind::Hydraulic { seed: stroke.seed() },
        };
        let spacing = (stroke.feature_size() / NODES_PER_FEATURE / grid.step.metres() as f32).max(1.0) as u32;
        Self {
            grid,
            kind: process,
            scales: vec![HashMap::new(); (spacing.ilog2() + 1).min(MAX_SCALES) as usize],
        }
    }

    fn clamp_to_map(&self, nodes: SampleRect, scale: usize) -> SampleRect {
        let SampleRect { min, max } = self.grid.samples();
        let map = SampleRect { min: min >> scale as u32, max: max >> scale as u32 };
        SampleRect { min: map.closest_sample(nodes.min), max: map.closest_sample(nodes.max) }
    }

    fn domain(&self, block: IVec2, scale: usize) -> SampleRect {
        self.clamp_to_map(block_interior(block).expanded(FADE + MARGIN), scale)
    }

    /// Simulates whatever [`Self::over`] needs for these patches.
    pub fn prepare(&mut self, patches: &[PatchCoord], ground: Ground, monitor: &Progress) -> Result<()> {
        let mut wanted: Vec<SampleRect> = patches.iter().map(|patch| patch.samples(self.grid.step)).collect();
        let mut missing = Vec::new();
        for (scale, done) in self.scales.iter().enumerate() {
            let blocks = wanted.iter().flat_map(|&nodes| blocks_over(self.clamp_to_map(nodes, scale)));
            let blocks: HashSet<IVec2> = blocks.filter(|block| !done.contains_key(block)).collect();
            wanted = blocks.iter().map(|&block| coarser_nodes(self.domain(block, scale))).collect();
            missing.push(blocks);
        }
        for (scale, blocks) in missing.into_iter().enumerate().rev() {
            let simulate = |block| {
                monitor.check_cancelled().and_then(|()| Ok((block, self.simulate(block, scale, ground)?)))
            };
            let simulated: Vec<_> = blocks.into_par_iter().map(simulate).collect::<Result<_>>()?;
            self.scales[scale].extend(simulated);
        }
        Ok(())
    }

    /// The metres that this scale and the coarser ones add to some nodes of the map.
    fn height_delta(&self, nodes: SampleRect, scale: usize) -> ScalarGrid {
        let mut change = ScalarGrid::from_fn(nodes, |_| 0.0);
        for block in blocks_over(nodes) {
            let (added, SampleRect { min, max }) = (&self.scales[scale][&block], block_interior(block));
            let ramp = |inside: i32| smoothstep(-FADE as f32, FADE as f32, inside as f32 + 0.5);
            for node in block_interior(block)
                .expanded(FADE)
                .intersection(nodes)
                .into_iter()
                .flat_map(SampleRect::samples)
            {
                let inside = (node - min).min(max - node);
                change.values[nodes.index_of(node)] += ramp(inside.x) * ramp(inside.y) * added.at(node);
            }
        }
        change
    }

    fn simulate(&self, block: IVec2, scale: usize, ground: Ground) -> Result<ScalarGrid> {
        let (nodes, metres) =
            (self.domain(block, scale), self.grid.step.metres() as f32 * (1 << scale) as f32);
        let mut base = Vec::new();
        for y in nodes.min.y..=nodes.max.y {
            let [min, max] = [nodes.min.x, nodes.max.x].map(|x| IVec2::new(x, y) << scale as u32);
            base.extend(ground.heightfield(SampleRect { min, max })?.heights.into_iter().step_by(1 << scale));
        }
        let inherited = (scale + 1 < self.scales.len())
            .then(|| self.height_delta(self.clamp_to_map(coarser_nodes(nodes), scale + 1), scale + 1));
        let so_far = ScalarGrid::from_fn(nodes, |node| {
            inherited.as_ref().map_or(0.0, |coarse| coarse.sample_bicubic(node.as_dvec2() / 2.0).0)
        });
        // In nodes, so that each scale is worn alike, and from the block's own level, which keeps precision.
        let values =
            base.iter().zip(&so_far.values).map(|(height, change)| (height - base[0] + change) / metres);
        let before = ScalarGrid { rect: nodes, values: values.collect() };
        let mut after = before.clone();
        match self.kind {
            ErosionKind::Hydraulic { seed } => {
                hydraulic::hydraulic_erosion(&mut after, seed.wrapping_add(scale as u64))
            }
            ErosionKind::Thermal { steepest } => thermal::thermal_erosion(&mut after, steepest),
        }
        let kept = self.clamp_to_map(block_interior(block).expanded(FADE), scale);
        Ok(ScalarGrid::from_fn(kept, |node| so_far.at(node) + (after.at(node) - before.at(node)) * metres))
    }

    /// The metres that erosion adds to each sample of a prepared patch.
    pub fn patch_delta(&self, patch: PatchCoord) -> Vec<f32> {
        let change = self.height_delta(self.clamp_to_map(patch.samples(self.grid.step), 0), 0);
        self.grid.clamped_samples(patch).map(|sample| change.at(sample)).collect()
    }
}
