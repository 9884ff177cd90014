//! The edit that imports a heightmap and its weight maps into a map.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::edit::Transaction;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::paint::operation::PaintOperation;
use crate::edit::transaction::create_land;
use crate::error::{Error, Result, ensure, within};
use crate::formats::ImportNote;
use crate::formats::heightmap::{
    Encoding, Heightmap, HeightmapOptions, HeightmapScaling, ScaledHeightmap, WeightRaster,
};
use crate::formats::raster::{ByteOrder, Unit};
use crate::math::interpolate::smoothstep;
use crate::world::{
    Contents, Grid, Ground, HeightPatch, MapFloor, MaterialKey, PatchCoord, SampleRect, is_default,
    round_height,
};

/// Weights that were rounded to bytes may sum to as little as this and still mean full coverage.
const FULL_WEIGHT_THRESHOLD: f32 = 0.98;

/// An import that is further than this above or below the ground is probably a mistake.
const HEIGHT_WARNING_METRES: f64 = 100.0;

/// The decoded contents of an import's files. They are not stored in scripts or in the history.
#[derive(Clone, Default)]
pub(crate) struct ImportSources {
    pub heightmap: Option<Arc<Heightmap>>,
    pub weights: Vec<Arc<WeightRaster>>,
}

impl fmt::Debug for ImportSources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Sources")
    }
}

impl PartialEq for ImportSources {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImportLand {
    pub file: String,
    /// The position of the heightmap's south-west corner.
    #[serde(default)]
    pub at: DVec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cell: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heights: Option<(f64, f64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vertical_unit: Option<Unit>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip_y: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Option<Encoding>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub band: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_data: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub raw_size: Option<(u32, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub byte_order: Option<ByteOrder>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub alone: bool,
    /// The width in metres of the edge over which the heightmap fades into the existing terrain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feather: Option<f64>,
    /// Whether to extend the heightmap's edges to those of the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole_map: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub auto_paint: bool,
    /// Weight maps, each with the materials of its channels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paint: Vec<(String, Vec<String>)>,
    #[serde(skip)]
    pub sources: ImportSources,
}

/// One channel of a weight map.
struct WeightMapChannel<'a> {
    material: MaterialKey,
    weights: &'a WeightRaster,
    channel: usize,
}

impl ImportLand {
    pub const FEATHER: RangeInclusive<f64> = 0.0..=1024.0;

    /// Returns the feather width. The default is 16 m, or less for a small heightmap.
    pub fn feather(&self, relief: &ScaledHeightmap) -> f64 {
        self.feather.unwrap_or((relief.extent().min_element() / 4.0).min(16.0))
    }

    pub fn heightmap_options(&self) -> HeightmapOptions {
        let &Self { encoding, raw_size, byte_order, smooth, alone, .. } = self;
        HeightmapOptions {
            encoding,
            band: self.band.clone(),
            no_data: self.no_data,
            raw_size,
            byte_order,
            smooth,
            alone,
        }
    }

    /// Returns the heightmap scaled to metres. `step` is the map's sample spacing.
    pub fn scaled_heightmap(&self, step: f64) -> Result<ScaledHeightmap<'_>> {
        let &Self { cell, heights, vertical_unit, flip_y, level, .. } = self;
        let heightmap = self.sources.heightmap.as_ref();
        let heightmap =
            heightmap.ok_or_else(|| Error::new(format_args!("{} has not been read", self.file)))?;
        ScaledHeightmap::new(
            heightmap,
            HeightmapScaling { cell_size: cell, heights, vertical_unit, flip_y, base_height: level },
            step,
        )
    }

    fn weight_channels(&self, contents: &Contents) -> Result<Vec<WeightMapChannel<'_>>> {
        let mut weight_channels = Vec::new();
        for ((_, names), weights) in self.paint.iter().zip(&self.sources.weights) {
            for (channel, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
                weight_channels.push(WeightMapChannel {
                    material: contents.materials.named(name)?.key,
                    weights,
                    channel,
                });
            }
        }
        Ok(weight_channels)
    }

    fn covered_samples(&self, relief: &ScaledHeightmap, grid: Grid) -> Result<SampleRect> {
        if self.whole_map {
            return Ok(grid.samples());
        }
        let DVec2 { x, y } = self.at;
        grid.samples_between(self.at, self.at + relief.extent())
            .ok_or_else(|| Error::new(format_args!("at {x}, {y} the heightmap lies off the map")))
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        ensure!(self.at.is_finite(), "`at` must have finite coordinates");
        if let Some(feather) = self.feather {
            within("feather", feather, Self::FEATHER)?;
        }
        self.weight_channels(contents)?;
        self.covered_samples(&self.scaled_heightmap(contents.grid().step.metres())?, contents.grid())?;
        Ok(())
    }

    /// Returns warnings about importing into this map, or an error if the import is impossible.
    pub fn notes(&self, contents: &Contents, ground: Ground) -> Result<Vec<ImportNote>> {
        self.check(contents)?;
        let grid = contents.grid();
        let relief = self.scaled_heightmap(grid.step.metres())?;
        let mut notes = relief.notes.clone();
        if !grid.contains(self.at) || !grid.contains(self.at + relief.extent() - 1e-3) {
            notes.push(ImportNote::new("Part of it lies off the map, and is left out"));
        }
        let ground_height = ground.height(grid.nearest_point(self.at + relief.extent() / 2.0))?;
        let (lowest, highest) = relief.range();
        if self.level.is_none()
            && !(lowest - HEIGHT_WARNING_METRES..=highest + HEIGHT_WARNING_METRES).contains(&ground_height)
        {
            let message = format!(
                "It lies from {lowest:.0} to {highest:.0} m, and the ground there at {ground_height:.0} m"
            );
            notes.push(ImportNote::with_option("--level M", message));
        }
        if grid.floor != MapFloor::Sky && relief.range().0 <= grid.floor.height().into() {
            let message =
                format!("There is no land where it lies under the map's floor, at {} m", grid.floor.height());
            notes.push(ImportNote::with_option("--level M", message));
        }
        Ok(notes)
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let relief = self.scaled_heightmap(grid.step.metres())?;
        let weight_channels = self.weight_channels(&transaction.contents)?;
        let rules = if self.auto_paint {
            Some(PaintOperation::from_rules(&transaction.contents.rules, 0, &transaction.contents.materials)?)
        } else {
            None
        };
        let patches = self.covered_samples(&relief, grid)?.patches(grid.step).collect();
        let importer = HeightmapImporter { import: self, grid, relief, weight_channels, rules };
        transaction.in_blocks(patches, |patches, transaction| importer.apply(patches, transaction))
    }
}

struct HeightmapImporter<'a> {
    import: &'a ImportLand,
    grid: Grid,
    relief: ScaledHeightmap<'a>,
    weight_channels: Vec<WeightMapChannel<'a>>,
    rules: Option<PaintOperation>,
}

impl HeightmapImporter<'_> {
    fn apply(&self, patches: &[PatchCoord], transaction: &mut Transaction) -> Result<()> {
        let mut added_materials =
            self.rules.as_ref().map(PaintOperation::added_materials).unwrap_or_default();
        added_materials.extend(self.weight_channels.iter().map(|channel| channel.material));
        let heights_progress = if added_materials.is_empty() { 1.0 } else { 0.2 };
        let shaped = transaction
            .par_map_patches(patches, 0.0..heights_progress, |patch| self.heights(patch, transaction))?;
        for (patch, heights) in shaped {
            create_land::set_heights_creating_land(patch, heights, transaction)?;
            let tile = transaction.ground_before().tiles.tile(patch.tile())?;
            transaction.fade_spline_deltas(&tile, patch, || self.opacity(&self.sample_coordinates(patch)))?;
        }
        if added_materials.is_empty() {
            return Ok(());
        }
        let painted = transaction.par_map_patches(patches, heights_progress..1.0, |patch| {
            Ok(self.paint(patch, transaction)?.quantise())
        })?;
        eviction::apply_splats(&PendingSplats::from_iter(painted), &added_materials, transaction)
    }

    /// Returns the x of each of a patch's columns and the y of each row, in metres from the heightmap's corner.
    fn sample_coordinates(&self, patch: PatchCoord) -> [Vec<f64>; 2] {
        let owned = patch.samples(self.grid.step);
        let map = self.grid.samples();
        [0, 1].map(|axis| {
            let samples = (owned.min[axis]..=owned.max[axis]).map(|sample| sample.min(map.max[axis]));
            samples.map(|sample| f64::from(sample) * self.grid.step.metres() - self.import.at[axis]).collect()
        })
    }

    /// Returns the import's opacity at each sample. Edges at the map's border have nothing to fade into, so stay
    /// opaque.
    fn opacity(&self, coordinates: &[Vec<f64>; 2]) -> Vec<f32> {
        let import = self.import;
        let extent = self.relief.extent();
        let feather = import.feather(&self.relief);
        let (west, east) = (self.grid.south_west() - import.at, self.grid.north_east() - import.at);
        let fade = |inside: f64, is_border: bool| {
            if is_border || import.whole_map || inside >= feather - 1e-6 {
                1.0
            } else if inside <= 0.0 {
                0.0
            } else {
                smoothstep(0.0, feather as f32, inside as f32)
            }
        };
        let [columns, rows] = [0, 1].map(|axis| {
            let along =
                |&at: &f64| fade(at, west[axis] >= 0.0) * fade(extent[axis] - at, east[axis] <= extent[axis]);
            Vec::from_iter(coordinates[axis].iter().map(along))
        });
        rows.iter().flat_map(|row| columns.iter().map(move |column| row * column)).collect()
    }

    fn heights(&self, patch: PatchCoord, transaction: &Transaction) -> Result<HeightPatch> {
        let coordinates = self.sample_coordinates(patch);
        let new = self.relief.resample(&coordinates[0], &coordinates[1], self.grid.step.metres());
        let old = transaction.ground_before().heights(patch)?;
        let opacity = self.opacity(&coordinates);
        let mixed =
            |((old, new), opacity): ((&f32, f32), f32)| round_height(old * (1.0 - opacity) + new * opacity);
        Ok(old.iter().zip(new).zip(opacity).map(mixed).collect())
    }

    fn paint(&self, patch: PatchCoord, transaction: &Transaction) -> Result<WeightPlanes> {
        let coordinates = self.sample_coordinates(patch);
        let opacity = self.opacity(&coordinates);
        let mut weights = match &self.rules {
            Some(rules) => rules.apply(patch, &opacity, transaction.ground_now())?,
            None => WeightPlanes::from_splat(&*transaction.ground_now().splat(patch)?),
        };
        let positions =
            coordinates[1].iter().flat_map(|&y| coordinates[0].iter().map(move |&x| DVec2::new(x, y)));
        let positions = Vec::from_iter(positions.map(|position| self.relief.source_uv(position)));
        let plane = |channel: &WeightMapChannel| {
            Vec::from_iter(positions.iter().map(|&position| channel.weights.at(channel.channel, position)))
        };
        let planes = Vec::from_iter(self.weight_channels.iter().map(plane));
        let totals = Vec::from_iter(
            (0..opacity.len()).map(|index| planes.iter().map(|plane| plane[index]).sum::<f32>()),
        );
        // Weights that sum to less than 1, as a lone mask's do, leave the rest to the paint beneath.
        let coverage = totals
            .iter()
            .zip(&opacity)
            .map(|(&total, opacity)| opacity * (total / FULL_WEIGHT_THRESHOLD).min(1.0));
        let coverage = Vec::from_iter(coverage);
        weights.attenuate(&coverage);
        for (channel, plane) in self.weight_channels.iter().zip(planes) {
            for (index, weight) in weights.plane_mut(channel.material).iter_mut().enumerate() {
                *weight += 255.0 * coverage[index] * plane[index] / totals[index].max(f32::MIN_POSITIVE);
            }
        }
        Ok(weights)
    }
}
