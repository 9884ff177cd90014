//! The budgets that a studio has set.

use std::path::Path;

use super::{Problem, Site, Subject};
use crate::error::Result;
use crate::store::TileFile;
use crate::world::{Band, Budgets, Part};

fn over(file: &Path, count: impl FnOnce() -> usize, of: &str, budget: Option<u32>) -> Option<Problem> {
    let (budget, count) = (budget?, count());
    (count > budget as usize)
        .then(|| Problem::error(file, format!("{count} {of}, which is over the budget of {budget}")))
}

pub(super) fn of_the_map(Subject { contents, .. }: &Subject) -> Vec<Problem> {
    Vec::from_iter(over(
        Part::Lava.name().as_ref(),
        || contents.lava.iter().len(),
        "lava shapes",
        contents.budgets.lava_shapes,
    ))
}

pub(super) fn of_a_tile(&Site { subject, coord, tile, ground, .. }: &Site) -> Result<Vec<Problem>> {
    let Budgets { props_per_tile, materials_per_tile, kilobytes_per_tile, heights, .. } =
        subject.contents.budgets;
    let ([land, props], grid) = (TileFile::BOTH.map(|file| file.name(coord)), ground.grid);
    let kilobytes = || {
        TileFile::Land.encode(tile, grid.step).ok().flatten().map_or(0, |bytes| bytes.len().div_ceil(1000))
    };
    let counts = [
        over(&props, || tile.props.as_ref().map_or(0, |props| props.count()), "props", props_per_tile),
        over(&land, || tile.materials().len(), "materials", materials_per_tile),
        over(&land, kilobytes, "KB", kilobytes_per_tile),
    ];
    let mut problems = Vec::from_iter(
        counts.into_iter().flatten().map(|problem| problem.at(grid.nearest_point(coord.centre()))),
    );
    if let Some((Band((low, high)), own)) = heights.zip(coord.samples(grid.step).overlap(grid.samples())) {
        let field = ground.field(own)?;
        let excess = |sample| (field.at(sample) - high).max(low - field.at(sample));
        let worst = own
            .samples()
            .filter(|&sample| excess(sample) > 0.0)
            .max_by(|&a, &b| excess(a).total_cmp(&excess(b)));
        problems.extend(worst.map(|sample| {
            let message = format!(
                "the ground reaches {:.1} m, which is outside the budget of {low} to {high} m",
                field.at(sample)
            );
            Problem::error(&land, message).at(grid.position(sample))
        }));
    }
    Ok(problems)
}
