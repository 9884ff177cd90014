//! A mountain's ridges and valleys, from the steady state of the stream-power law (after Cordonnier and others), in
//! which uplift and river erosion balance. Each node lies above the one it drains to, by a slope that falls as the
//! drainage area grows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use glam::IVec2;

use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::error::Result;
use crate::math::hash;
use crate::progress::Progress;

const ITERATIONS: u64 = 14;
/// The fraction of the way to the steady state that each iteration moves the heights.
const RELAXATION: f32 = 0.4;
/// A node whose drainage area is smaller than this many nodes is a hillside rather than a stream.
const HILLSIDE_NODES: f32 = 3.0;

/// Returns heights in units of the node spacing. Land rises where `uplift` is positive, which it must not be on the
/// grid's border. The initial streams follow low `hardness`.
pub(super) fn stream_power_heights(
    uplift: &ScalarGrid,
    hardness: impl Fn(IVec2) -> f32,
    seed: u64,
    progress: &Progress,
) -> Result<ScalarGrid> {
    let width = uplift.rect.size().x as isize;
    let neighbours = [
        (1, 1.0),
        (-1, 1.0),
        (width, 1.0),
        (-width, 1.0),
        (width + 1, SQRT_2),
        (width - 1, SQRT_2),
        (1 - width, SQRT_2),
        (-1 - width, SQRT_2),
    ];
    let neighbours_of =
        |node: usize| neighbours.map(|(offset, distance)| (node.wrapping_add_signed(offset), distance));
    let (uplift, rect) = (&uplift.values, uplift.rect);
    let mut heights =
        initial_heights(uplift, &ScalarGrid::from_fn(rect, hardness).values, seed, neighbours_of);
    let mut order: Vec<usize> = (0..uplift.len()).filter(|&node| uplift[node] > 0.0).collect();
    let mut outlets = vec![(0, 1.0); uplift.len()];
    let mut steady_state = vec![0.0; uplift.len()];
    for _ in 0..ITERATIONS {
        progress.check_cancelled()?;
        order.sort_by_cached_key(|&node| heights[node].to_bits());
        let mut drainage_area = vec![1.0_f32; uplift.len()];
        for &node in order.iter().rev() {
            // Random weights keep the streams from aligning with the grid's eight directions.
            let jitter = hash::mix(seed ^ node as u64).to_le_bytes();
            let mut steepest = f32::MIN;
            for ((other, distance), jitter) in neighbours_of(node).into_iter().zip(jitter) {
                let fall = (heights[node] - heights[other]) / distance * (200.0 + f32::from(jitter));
                if fall > steepest {
                    steepest = fall;
                    outlets[node] = (other, distance);
                }
            }
            drainage_area[outlets[node].0] += drainage_area[node];
        }
        for &node in &order {
            let (outlet, distance) = outlets[node];
            let fourth_root = (1.0 + drainage_area[node] / HILLSIDE_NODES).sqrt().sqrt();
            steady_state[node] =
                steady_state[outlet] + distance * uplift[node] / (fourth_root * fourth_root.sqrt());
        }
        for &node in &order {
            heights[node] += (steady_state[node] - heights[node]) * RELAXATION;
        }
    }
    // Neighbouring basins need not agree on the height of the ridge between them.
    for &node in &order {
        let max_heights =
            neighbours_of(node).map(|(other, distance)| heights[other] + distance * 1.1 * uplift[node]);
        heights[node] = max_heights.into_iter().fold(heights[node], f32::min);
    }
    Ok(ScalarGrid { rect, values: heights })
}

/// Returns starting heights without pits: the cost of the cheapest path from the edge, over ground of random cost
/// (Dijkstra's algorithm).
fn initial_heights(
    uplift: &[f32],
    hardness: &[f32],
    seed: u64,
    neighbours_of: impl Fn(usize) -> [(usize, f32); 8],
) -> Vec<f32> {
    let mut heights: Vec<f32> =
        uplift.iter().map(|&uplift| if uplift > 0.0 { f32::MAX } else { 0.0 }).collect();
    let cost = |node: usize| {
        uplift[node]
            * hardness[node]
            * (0.02 + 0.6 * hash::unit_float(hash::mix(!seed ^ node as u64), 0).powi(2))
    };
    let is_boundary = |&node: &usize| {
        uplift[node] > 0.0 && neighbours_of(node).iter().any(|&(other, _)| uplift[other] <= 0.0)
    };
    let mut frontier: BinaryHeap<_> =
        (0..uplift.len()).filter(is_boundary).map(|node| Reverse((cost(node).to_bits(), node))).collect();
    while let Some(Reverse((bits, node))) = frontier.pop() {
        if heights[node] == f32::MAX {
            heights[node] = f32::from_bits(bits);
            for (other, distance) in
                neighbours_of(node).into_iter().filter(|&(other, _)| heights[other] == f32::MAX)
            {
                frontier.push(Reverse(((heights[node] + distance * cost(other)).to_bits(), other)));
            }
        }
    }
    heights
}
