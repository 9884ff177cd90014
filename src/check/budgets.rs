//! Checks a map against the budgets that a studio has set.

use std::path::Path;

use super::inputs::{MapToCheck, TileToCheck};
use super::problem::Problem;
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{Budgets, MapPart, ValueRange};

fn over_budget(
    file: &Path,
    count: impl FnOnce() -> usize,
    unit: &str,
    budget: Option<u32>,
) -> Option<Problem> {
    let budget = budget?;
    let count = count();
    (count > budget as usize)
        .then(|| Problem::error(file, format!("{count} {unit}, which is over the budget of {budget}")))
}

pub(super) fn check_map_budgets(MapToCheck { contents, .. }: &MapToCheck) -> Vec<Problem> {
    Vec::from_iter(over_budget(
        MapPart::Lava.file_name().as_ref(),
        || contents.lava.iter().len(),
        "lava shapes",
        contents.budgets.lava_shapes,
    ))
}

pub(super) fn check_tile_budgets(
    &TileToCheck { map, coord, tile, ground, .. }: &TileToCheck,
) -> Result<Vec<Problem>> {
    let Budgets { props_per_tile, materials_per_tile, kilobytes_per_tile, heights, .. } =
        *map.contents.budgets;
    let [land, props] = TileFileKind::BOTH.map(|file| file.name(coord));
    let grid = ground.grid;
    let kilobytes = || {
        TileFileKind::Land
            .encode(tile, grid.step)
            .ok()
            .flatten()
            .map_or(0, |bytes| bytes.len().div_ceil(1000))
    };
    let counts = [
        over_budget(&props, || tile.props.as_ref().map_or(0, |props| props.count()), "props", props_per_tile),
        over_budget(&land, || tile.materials().len(), "materials", materials_per_tile),
        over_budget(&land, kilobytes, "KB", kilobytes_per_tile),
    ];
    let mut problems = Vec::from_iter(
        counts.into_iter().flatten().map(|problem| problem.at(grid.nearest_point(coord.centre()))),
    );
    if let Some((ValueRange((low, high)), rect)) =
        heights.zip(coord.samples(grid.step).intersection(grid.samples()))
    {
        let field = ground.heightfield(rect)?;
        let excess = |sample| (field.at(sample) - high).max(low - field.at(sample));
        let worst = rect
            .samples()
            .filter(|&sample| excess(sample) > 0.0)
            .max_by(|&a, &b| excess(a).total_cmp(&excess(b)));
        if let Some(sample) = worst {
            let message = format!(
                "the ground reaches {:.1} m, which is outside the budget of {low} to {high} m",
                field.at(sample)
            );
            problems.push(Problem::error(&land, message).at(grid.position(sample)));
        }
    }
    Ok(problems)
}
