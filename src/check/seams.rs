//! Reports cliffs along tile borders, which are left by a lost file or by a merge that changes the map's size.

use glam::IVec2;

use super::inputs::TileToCheck;
use super::problem::Problem;
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::SampleRect;

/// A height difference counts as a step if it exceeds this many metres plus [`ABRUPTNESS`] times the larger difference
/// beside it.
const MIN_STEP: f32 = 1.0;
const ABRUPTNESS: f32 = 4.0;
/// The length of border that must have a step for it to be reported, in metres.
const MIN_LENGTH: f64 = 16.0;

pub(super) fn cliffs(&TileToCheck { coord, ground, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let grid = ground.grid;
    let mut problems = Vec::new();
    let Some(rect) = coord.samples(grid.step).intersection(grid.samples()) else { return Ok(problems) };
    for (across, side) in [(IVec2::X, "west"), (IVec2::Y, "south")] {
        let border = SampleRect { min: rect.min, max: rect.min * across + rect.max * (1 - across) };
        let field = ground.heightfield(border.expanded(2))?;
        let step = |sample: IVec2| {
            let [before, step, after] = [-1, 0, 1]
                .map(|by| (field.at(sample + across * by) - field.at(sample + across * (by - 1))).abs());
            (step > MIN_STEP + ABRUPTNESS * before.max(after)).then_some((step, sample))
        };
        let steps = Vec::from_iter(border.samples().filter_map(step));
        let is_long = steps.len() as f64 * grid.step.metres() >= MIN_LENGTH;
        if !is_long {
            continue;
        }
        if let Some((metres, sample)) = steps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            let message = format!(
                "a cliff of {metres:.1} m along the tile's {side} edge; the land on one side may be lost"
            );
            problems
                .push(Problem::warning(TileFileKind::Land.name(coord), message).at(grid.position(sample)));
        }
    }
    Ok(problems)
}
