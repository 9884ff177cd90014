//! Multi-scale erosion (after Schott and others): coarse to fine, so that small gullies branch off large ones.
//!
//! Each scale is simulated in world-aligned blocks that have a margin and cross-fade into one another. So the result at
//! a position depends neither on the stroke's extent nor on threading, and the cost grows with the area.

mod hydraulic;
mod thermal;

use std::collections::{HashMap, HashSet};

use glam::IVec2;
use rayon::prelude::*;

use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::edit::{Brush, Stroke};
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::progress::Progress;
use crate::world::{Grid, Ground, PatchCoord, SampleRect};

/// A block's side, the width of its cross-fade, and the extra margin that is simulated, all in nodes.
const BLOCK: i32 = 128;
const FADE: i32 = 8;
const MARGIN: i32 = 16;
/// The largest features are about this many nodes of the coarsest scale across.
const NODES_PER_FEATURE: f32 = 6.0;
const MAX_SCALES: u32 = 5;

#[derive(Clone, Copy)]
enum ErosionKind {
    Hydraulic { seed: u64 },
    Thermal { max_gradient: f32 },
}

pub(super) struct Eroder {
    grid: Grid,
    kind: ErosionKind,
    /// The height change of each simulated block, in metres, for each scale. The finest scale is first, and each
    /// doubles the node spacing.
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

/// Returns the nodes of the next coarser scale that `nodes` are interpolated from.
fn coarser_nodes(nodes: SampleRect) -> SampleRect {
    SampleRect { min: nodes.min >> 1, max: nodes.max >> 1 }.expanded(2)
}

impl Eroder {
    pub fn new(stroke: &Stroke, grid: Grid) -> Self {
        let kind = match stroke.brush {
            Brush::Thermal(degrees) => {
                ErosionKind::Thermal { max_gradient: libm::tanf(degrees.to_radians()) }
            }
            _ => ErosionKind::Hydraulic { seed: stroke.seed() },
        };
        let spacing = (stroke.feature_size() / NODES_PER_FEATURE / grid.step.metres() as f32).max(1.0) as u32;
        Self { grid, kind, scales: vec![HashMap::new(); (spacing.ilog2() + 1).min(MAX_SCALES) as usize] }
    }

    fn clamp_to_map(&self, nodes: SampleRect, scale: usize) -> SampleRect {
        let SampleRect { min, max } = self.grid.samples();
        let map = SampleRect { min: min >> scale as u32, max: max >> scale as u32 };
        SampleRect { min: map.closest_sample(nodes.min), max: map.closest_sample(nodes.max) }
    }

    fn domain(&self, block: IVec2, scale: usize) -> SampleRect {
        self.clamp_to_map(block_interior(block).expanded(FADE + MARGIN), scale)
    }

    /// Simulates the blocks that [`Self::patch_delta`] needs for these patches.
    pub fn prepare(&mut self, patches: &[PatchCoord], ground: Ground, progress: &Progress) -> Result<()> {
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
                progress.check_cancelled()?;
                Ok((block, self.simulate(block, scale, ground)?))
            };
            let simulated: Vec<_> = blocks.into_par_iter().map(simulate).collect::<Result<_>>()?;
            self.scales[scale].extend(simulated);
        }
        Ok(())
    }

    /// The height change at `nodes` from this scale and all coarser ones, in metres.
    fn height_delta(&self, nodes: SampleRect, scale: usize) -> ScalarGrid {
        let mut change = ScalarGrid::from_fn(nodes, |_| 0.0);
        for block in blocks_over(nodes) {
            let added = &self.scales[scale][&block];
            let SampleRect { min, max } = block_interior(block);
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
        let nodes = self.domain(block, scale);
        let node_spacing = self.grid.step.metres() as f32 * (1 << scale) as f32;
        let mut base = Vec::new();
        for y in nodes.min.y..=nodes.max.y {
            let [min, max] = [nodes.min.x, nodes.max.x].map(|x| IVec2::new(x, y) << scale as u32);
            base.extend(ground.heightfield(SampleRect { min, max })?.heights.into_iter().step_by(1 << scale));
        }
        let inherited = (scale + 1 < self.scales.len())
            .then(|| self.height_delta(self.clamp_to_map(coarser_nodes(nodes), scale + 1), scale + 1));
        let coarse_delta = ScalarGrid::from_fn(nodes, |node| {
            inherited.as_ref().map_or(0.0, |coarse| coarse.sample_bicubic(node.as_dvec2() / 2.0).0)
        });
        // Heights are in units of the node spacing, so that every scale erodes alike, and relative to the block's first
        // node, which keeps precision.
        let values = base
            .iter()
            .zip(&coarse_delta.values)
            .map(|(height, change)| (height - base[0] + change) / node_spacing);
        let before = ScalarGrid { rect: nodes, values: values.collect() };
        let mut after = before.clone();
        match self.kind {
            ErosionKind::Hydraulic { seed } => {
                hydraulic::hydraulic_erosion(&mut after, seed.wrapping_add(scale as u64))
            }
            ErosionKind::Thermal { max_gradient } => thermal::thermal_erosion(&mut after, max_gradient),
        }
        let kept = self.clamp_to_map(block_interior(block).expanded(FADE), scale);
        Ok(ScalarGrid::from_fn(kept, |node| {
            coarse_delta.at(node) + (after.at(node) - before.at(node)) * node_spacing
        }))
    }

    /// Returns the height change of each sample of a prepared patch, in metres.
    pub fn patch_delta(&self, patch: PatchCoord) -> Vec<f32> {
        let change = self.height_delta(self.clamp_to_map(patch.samples(self.grid.step), 0), 0);
        self.grid.clamped_samples(patch).map(|sample| change.at(sample)).collect()
    }
}
