//! When lava first reaches each cell.

use crate::bake::SampleGrid;
use crate::bake::lava_raster::LavaRasteriser;
use crate::lava::PlacedShape;
use crate::nav::BurnTimes;

const SCAN_SECONDS: f64 = 0.1;
/// A longer timeline is scanned less often, and its keys are not all visited.
const MAX_SCANS: usize = 6000;

pub(super) type BurnTimesFn = fn(&LavaRasteriser, &[&PlacedShape]) -> Option<(Vec<f32>, SampleGrid<u16>)>;

/// Even steps to the last key, and the keys themselves, at which lava may jump or turn back.
fn scan_times(shapes: &[&PlacedShape]) -> Vec<f64> {
    let moments = shapes
        .iter()
        .flat_map(|placed| placed.shape.event_times())
        .map(f64::from)
        .filter(|&seconds| seconds > 0.0);
    let mut times = Vec::from_iter(moments);
    times.sort_by(f64::total_cmp);
    times.dedup();
    let end = times.last().copied().unwrap_or(0.0);
    let interval = SCAN_SECONDS * (end / SCAN_SECONDS / MAX_SCANS as f64).ceil();
    let keys = times.iter().copied().rev().step_by(times.len().div_ceil(MAX_SCANS).max(1));
    let steps = (1..).map(|scan| interval * f64::from(scan)).take_while(|&seconds| seconds < end);
    let mut times = Vec::from_iter(steps.chain(keys));
    times.sort_by(f64::total_cmp);
    times
}

/// A list of times, and each cell's place in it; none if the lava never moves. A time is that of the last scan at
/// which the cell was safe, so it is never late.
pub(super) fn first_burn_times(
    bed: &LavaRasteriser,
    shapes: &[&PlacedShape],
) -> Option<(Vec<f32>, SampleGrid<u16>)> {
    const BLOCK: usize = 64;
    let (times, mut seconds, mut safe) = (scan_times(shapes), Vec::new(), 0.0_f64);
    let (mut burnt, mut firsts) =
        (bed.rasterise(shapes, 0.0).values, bed.is_ground.map(|_| BurnTimes::NEVER));
    for time in times {
        let (burning, number, mut has_spread) =
            (bed.rasterise(shapes, time).values, seconds.len() as u16, false);
        let blocks = burning.chunks(BLOCK).zip(burnt.chunks_mut(BLOCK)).zip(firsts.values.chunks_mut(BLOCK));
        for ((burning, burnt), firsts) in blocks {
            if burning.iter().zip(&*burnt).fold(false, |any, (&now, &before)| any | (now & !before)) {
                for ((&now, before), first) in
                    burning.iter().zip(burnt).zip(firsts).filter(|((now, before), _)| **now && !**before)
                {
                    (*before, *first, has_spread) = (now, number, true);
                }
            }
        }
        // What is open at the start is open at time 0.
        seconds.extend(has_spread.then_some(safe.max(1e-3) as f32));
        safe = time;
        if has_spread && !burnt.contains(&false) {
            break;
        }
    }
    (!seconds.is_empty()).then_some((seconds, firsts))
}
