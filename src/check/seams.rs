//! Cliffs along the border of two tiles, as a lost file or a merge with a change of size leaves them.

use glam::IVec2;

use super::{Problem, TileToCheck};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::SampleRect;

/// A step is this many metres, and this many times the rise on either side of it.
const MIN_STEP: f32 = 1.0;
const ABRUPTNESS: f32 = 4.0;
/// The metres of border that must have one.
const MIN_LENGTH: f64 = 16.0;

pub(super) fn cliffs(&TileToCheck { coord, ground, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let (grid, mut problems) = (ground.grid, Vec::new());
    let Some(own) = coord.samples(grid.step).intersection(grid.samples()) else { return Ok(problems) };
    for (across, side) in [(IVec2::X, "west"), (IVec2::Y, "south")] {
        let border = SampleRect { min: own.min, max: own.min * across + own.max * (1 - across) };
        let field = ground.heightfield(border.expanded(2))?;
        let step = |sample: IVec2| {
            let [before, step, after] = [-1, 0, 1]
                .map(|by| (field.at(sample + across * by) - field.at(sample + across * (by - 1))).abs());
            (step > MIN_STEP + ABRUPTNESS * before.max(after)).then_some((step, sample))
        };
        let steps = Vec::from_iter(border.samples().filter_map(step));
        let is_long = steps.len() as f64 * grid.step.metres() >= MIN_LENGTH;
        let highest = steps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| is_long);
        problems.extend(highest.map(|(metres, sample)| {
            let message = format!(
                "a cliff of {metres:.1} m along the tile's {side} edge; the land on one side may be lost"
            );
            Problem::warning(TileFileKind::Land.name(coord), message).at(grid.position(sample))
        }));
    }
    Ok(problems)
}
