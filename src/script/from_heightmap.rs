//! A new map made from a heightmap.

use glam::DVec2;

use crate::assets;
use crate::edit::{Edit, ImportLand};
use crate::error::{Error, Result, ensure};
use crate::formats::heightmap::ScaledHeightmap;
use crate::progress::Progress;
use crate::store::Document;
use crate::world::{
    AutoPaintRule, AutoPaintRules, Grid, MAX_HEIGHT, MapFloor, SampleStep, TerrainFilter, TileCoord,
    ValueRange,
};

/// Chooses the sample spacing: half a metre only if the source is that detailed.
pub(crate) fn step_for(import: &ImportLand) -> Result<SampleStep> {
    let is_fine = import.scaled_heightmap(1.0)?.cell_size.max_element() <= 0.5;
    SampleStep::try_from(if is_fine { 0.5 } else { 1.0 })
}

/// The smallest grid that holds the heightmap.
pub(crate) fn grid_for(relief: &ScaledHeightmap, step: SampleStep) -> Result<Grid> {
    let extent = relief.extent();
    let tiles = relief.tiles();
    let largest_cell = relief.cell_size.max_element() * f64::from(Grid::MAX_TILES) / tiles.max_element();
    ensure!(
        tiles.max_element() <= Grid::MAX_TILES.into(),
        Error::with_flag_hints(|flag| format!(
            "at {:.1}×{:.1} km it needs {}×{} tiles, and a map has at most {} a side. Give it a cell of {} m or less{}, \
             or import part of it into an existing map{}",
            extent.x / 1000.0,
            extent.y / 1000.0,
            tiles.x,
            tiles.y,
            Grid::MAX_TILES,
            (largest_cell * 100.0).floor() / 100.0,
            flag("--cell M"),
            flag("--at X,Y")
        ))
    );
    let grid = Grid::new(TileCoord::default(), tiles.as_ivec2(), step)?;
    Ok(Grid { floor: MapFloor::under(relief.range().0 as f32), ..grid })
}

/// Scales the rules' rock and snow lines to this height range. Low terrain gets neither rock nor snow.
fn fit_rules_to_heights(rules: &AutoPaintRules, (lowest, highest): (f64, f64)) -> AutoPaintRules {
    /// The peak height, in metres, that the default rules are designed for.
    const PEAK: f32 = 170.0;
    const MIN_RELIEF: f32 = 500.0;
    let relief = ((highest - lowest) as f32).max(MIN_RELIEF);
    let fit = |line: f32| (lowest as f32 + line / PEAK * relief).round().clamp(-MAX_HEIGHT, MAX_HEIGHT);
    let rule = |rule: &AutoPaintRule| {
        let height = rule
            .terrain_filter()
            .height
            .map(|ValueRange((low, high))| ValueRange((fit(low), fit(high).max(high))));
        AutoPaintRule::new(&rule.material, TerrainFilter { height, ..rule.terrain_filter() })
    };
    AutoPaintRules(rules.0.iter().map(rule).collect())
}

pub(crate) fn make(import: &ImportLand, step: SampleStep, progress: &Progress) -> Result<Document> {
    let relief = import.scaled_heightmap(step.metres())?;
    let mut contents = assets::new_contents(grid_for(&relief, step)?);
    contents.rules = fit_rules_to_heights(&contents.rules, relief.range()).into();
    let mut document = Document::untitled(contents);
    let edit = Edit::ImportLand(ImportLand { at: DVec2::ZERO, whole_map: true, ..import.clone() });
    edit.prepare_with_progress(&document, progress.clone())?.commit_without_undo(&mut document)?;
    Ok(document)
}
