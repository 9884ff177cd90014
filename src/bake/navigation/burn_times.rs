//! When lava first reaches each cell.

use crate::bake::SampleGrid;
use crate::bake::lava_raster::LavaRasteriser;
use crate::lava::{PlacedShape, Pour};
use crate::nav::BurnTimes;

const SCAN_SECONDS: f64 = 0.1;
/// The limit on scans. A longer timeline is scanned at wider intervals, and some of its keys are skipped.
const MAX_SCANS: usize = 6000;
/// A cell that is safe at the start must still be safe at time 0.
const EARLIEST: f64 = 1e-3;

pub(super) type BurnTimesFn =
    fn(&LavaRasteriser, &[&PlacedShape], &[&Pour]) -> Option<(Vec<f32>, SampleGrid<u16>)>;

fn scan_interval(end: f64) -> f64 {
    SCAN_SECONDS * (end / SCAN_SECONDS / MAX_SCANS as f64).ceil()
}

/// Regular steps up to the last key, plus the keys themselves, at which lava may jump or reverse.
fn scan_times(shapes: &[&PlacedShape]) -> Vec<f64> {
    let key_times = shapes
        .iter()
        .flat_map(|placed| placed.shape.event_times())
        .map(f64::from)
        .filter(|&seconds| seconds > 0.0);
    let mut times = Vec::from_iter(key_times);
    times.sort_by(f64::total_cmp);
    times.dedup();
    let end = times.last().copied().unwrap_or(0.0);
    let interval = scan_interval(end);
    let keys = times.iter().copied().rev().step_by(times.len().div_ceil(MAX_SCANS).max(1));
    let steps = (1..).map(|scan| interval * f64::from(scan)).take_while(|&seconds| seconds < end);
    let mut times = Vec::from_iter(steps.chain(keys));
    times.sort_by(f64::total_cmp);
    times
}

/// Returns a list of times and each cell's index into it, or `None` if the lava never spreads. A time is that of the
/// last scan at which the cell was safe, so it is never late.
pub(super) fn first_burn_times(
    rasteriser: &LavaRasteriser,
    shapes: &[&PlacedShape],
    pours: &[&Pour],
) -> Option<(Vec<f32>, SampleGrid<u16>)> {
    let by_shapes = scan_shapes(rasteriser, shapes);
    if pours.is_empty() {
        return by_shapes;
    }
    let mut times = by_shapes.map_or(rasteriser.is_ground.map(|_| f32::INFINITY), |(seconds, indices)| {
        indices.map(|index| seconds.get(usize::from(index)).copied().unwrap_or(f32::INFINITY))
    });
    let longest = pours.iter().map(|pour| pour.end_time()).fold(SCAN_SECONDS, f64::max);
    let interval = scan_interval(longest);
    for pour in pours {
        for (point, position) in rasteriser.points_under(pour) {
            if let Some([from, _]) = pour.burn_span(position).filter(|&[_, until]| until > 0.0) {
                let time = &mut times.values[times.rect.index_of(point)];
                *time = time.min(((from / interval).floor() * interval).max(EARLIEST) as f32);
            }
        }
    }
    let mut seconds = Vec::from_iter(times.values.iter().copied().filter(|time| time.is_finite()));
    seconds.sort_by(f32::total_cmp);
    seconds.dedup();
    let index_of = |time: f32| seconds.binary_search_by(|listed| listed.total_cmp(&time));
    let indices = times.map(|time| index_of(time).map_or(BurnTimes::NEVER, |index| index as u16));
    (!seconds.is_empty()).then_some((seconds, indices))
}

fn scan_shapes(rasteriser: &LavaRasteriser, shapes: &[&PlacedShape]) -> Option<(Vec<f32>, SampleGrid<u16>)> {
    const BLOCK: usize = 64;
    let times = scan_times(shapes);
    let mut seconds = Vec::new();
    let mut last_scan = 0.0_f64;
    let mut burnt = rasteriser.rasterise(shapes, 0.0).values;
    let mut indices = rasteriser.is_ground.map(|_| BurnTimes::NEVER);
    for time in times {
        let burning = rasteriser.rasterise(shapes, time).values;
        let time_index = seconds.len() as u16;
        let mut has_spread = false;
        let blocks = burning.chunks(BLOCK).zip(burnt.chunks_mut(BLOCK)).zip(indices.values.chunks_mut(BLOCK));
        for ((burning, burnt), indices) in blocks {
            if burning.iter().zip(&*burnt).fold(false, |any, (&now, &before)| any | (now & !before)) {
                for ((&now, before), index) in
                    burning.iter().zip(burnt).zip(indices).filter(|((now, before), _)| **now && !**before)
                {
                    *before = now;
                    *index = time_index;
                    has_spread = true;
                }
            }
        }
        if has_spread {
            seconds.push(last_scan.max(EARLIEST) as f32);
        }
        last_scan = time;
        if has_spread && !burnt.contains(&false) {
            break;
        }
    }
    (!seconds.is_empty()).then_some((seconds, indices))
}
