//! A mountain's ridges and valleys, as the land that rivers leave when uplift and erosion balance: each place lies
//! above the one it drains to, by a slope that falls with the area upstream (the stream-power law, after
//! Cordonnier and others).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use glam::IVec2;

use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::error::Result;
use crate::math::hash;
use crate::progress::Progress;

const ITERATIONS: u64 = 14;
/// How far each round moves the land towards the balance.
const RELAXATION: f32 = 0.4;
/// Below this many nodes of drainage, a slope is a hillside and no stream.
const HILLSIDE_NODES: f32 = 3.0;

/// Heights in nodes. Land rises where `uplift` is above zero, which it is not on the lattice's border. The first
/// streams keep to where `hardness` is low.
pub(super) fn stream_power_heights(
    uplift: &ScalarGrid,
    hardness: impl Fn(IVec2) -> f32,
    seed: u64,
    monitor: &Progress,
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
    let around =
        |node: usize| neighbours.map(|(offset, distance)| (node.wrapping_add_signed(offset), distance));
    let (uplift, rect) = (&uplift.values, uplift.rect);
    let mut heights = initial_heights(uplift, &ScalarGrid::from_fn(rect, hardness).values, seed, around);
    let mut order: Vec<usize> = (0..uplift.len()).filter(|&node| uplift[node] > 0.0).collect();
    let (mut outlets, mut balanced) = (vec![(0, 1.0); uplift.len()], vec![0.0; uplift.len()]);
    for _ in 0..ITERATIONS {
        monitor.check_cancelled()?;
        order.sort_by_cached_key(|&node| heights[node].to_bits());
        let mut drained = vec![1.0_f32; uplift.len()];
        for &node in order.iter().rev() {
            // A little chance keeps the streams off the lattice's eight directions.
            let (luck, mut steepest) = (hash::mix(seed ^ node as u64).to_le_bytes(), f32::MIN);
            for ((other, distance), luck) in around(node).into_iter().zip(luck) {
                let fall = (heights[node] - heights[other]) / distance * (200.0 + f32::from(luck));
                if fall > steepest {
                    (steepest, outlets[node]) = (fall, (other, distance));
                }
            }
            drained[outlets[node].0] += drained[node];
        }
        for &node in &order {
            let (outlet, distance) = outlets[node];
            let fourth_root = (1.0 + drained[node] / HILLSIDE_NODES).sqrt().sqrt();
            balanced[node] = balanced[outlet] + distance * uplift[node] / (fourth_root * fourth_root.sqrt());
        }
        order.iter().for_each(|&node| heights[node] += (balanced[node] - heights[node]) * RELAXATION);
    }
    // Neighbouring basins need not agree on the height of the ridge between them.
    for &node in &order {
        let held = around(node).map(|(other, distance)| heights[other] + distance * 1.1 * uplift[node]);
        heights[node] = held.into_iter().fold(heights[node], f32::min);
    }
    Ok(ScalarGrid { rect, values: heights })
}

/// Land without pits to start from: the cheapest way in from the edge, over ground of random cost (Dijkstra).
fn initial_heights(
    uplift: &[f32],
    hardness: &[f32],
    seed: u64,
    around: impl Fn(usize) -> [(usize, f32); 8],
) -> Vec<f32> {
    let mut heights: Vec<f32> =
        uplift.iter().map(|&uplift| if uplift > 0.0 { f32::MAX } else { 0.0 }).collect();
    let cost = |node: usize| {
        uplift[node]
            * hardness[node]
            * (0.02 + 0.6 * hash::unit_float(hash::mix(!seed ^ node as u64), 0).powi(2))
    };
    let is_shore =
        |&node: &usize| uplift[node] > 0.0 && around(node).iter().any(|&(other, _)| uplift[other] <= 0.0);
    let mut front: BinaryHeap<_> =
        (0..uplift.len()).filter(is_shore).map(|node| Reverse((cost(node).to_bits(), node))).collect();
    while let Some(Reverse((bits, node))) = front.pop() {
        if heights[node] == f32::MAX {
            heights[node] = f32::from_bits(bits);
            for (other, distance) in around(node).into_iter().filter(|&(other, _)| heights[other] == f32::MAX)
            {
                front.push(Reverse(((heights[node] + distance * cost(other)).to_bits(), other)));
            }
        }
    }
    heights
}
