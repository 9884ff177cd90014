//! Laying a heightmap, and its paint, into a map.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::edit::brush::repainter::PaintOperation;
use crate::edit::kernels::weight_planes::WeightPlanes;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::transaction::create_land;
use crate::error::{Error, Result, ensure, within};
use crate::formats::ImportNote;
use crate::formats::heightmap::{
    Encoding, Heightmap, HeightmapOptions, HeightmapScaling, ScaledHeightmap, WeightRaster,
};
use crate::formats::raster::{ByteOrder, Unit};
use crate::world::{
    Contents, Grid, Ground, HeightPatch, MapFloor, MaterialKey, PatchCoord, SampleRect, is_default,
    round_height,
};

/// Weights that were rounded to bytes may sum to this little, and still mean the whole.
const FULL_WEIGHT_THRESHOLD: f32 = 0.98;

/// An import that is further than this above or below the ground is probably a mistake.
const HEIGHT_WARNING_METRES: f64 = 100.0;

/// What an import's files hold. It is no part of a script, nor of the history.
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
    /// Of its south-west corner.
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
    /// The metres inside its edge over which it fades into the land that was there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feather: Option<f64>,
    /// Its edge continues to the map's.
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

    /// 16 m unless it is given, or the heightmap is too small for that.
    pub fn feather(&self, relief: &ScaledHeightmap) -> f64 {
        self.feather.unwrap_or((relief.extent().min_element() / 4.0).min(16.0))
    }

    pub fn decoding(&self) -> HeightmapOptions {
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

    /// `step` is that of the map.
    pub fn relief(&self, step: f64) -> Result<ScaledHeightmap<'_>> {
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
        let mut layers = Vec::new();
        for ((_, names), weights) in self.paint.iter().zip(&self.sources.weights) {
            for (channel, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
                layers.push(WeightMapChannel {
                    material: contents.materials.named(name)?.key,
                    weights,
                    channel,
                });
            }
        }
        Ok(layers)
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
        ensure!(self.at.is_finite(), "`at` is not a place");
        self.feather.map_or(Ok(()), |feather| within("feather", feather, Self::FEATHER))?;
        self.weight_channels(contents)?;
        self.covered_samples(&self.relief(contents.grid().step.metres())?, contents.grid()).map(drop)
    }

    /// What the user should know before it goes into this map. Fails if it cannot.
    pub fn notes(&self, contents: &Contents, ground: Ground) -> Result<Vec<ImportNote>> {
        self.check(contents)?;
        let grid = contents.grid();
        let relief = self.relief(grid.step.metres())?;
        let mut notes = relief.notes.clone();
        if !grid.contains(self.at) || !grid.contains(self.at + relief.extent() - 1e-3) {
            notes.push(ImportNote::new("Part of it lies off the map, and is left out"));
        }
        let (there, (lowest, highest)) =
            (ground.height(grid.nearest_point(self.at + relief.extent() / 2.0))?, relief.range());
        if self.level.is_none()
            && !(lowest - HEIGHT_WARNING_METRES..=highest + HEIGHT_WARNING_METRES).contains(&there)
        {
            let apart =
                format!("It lies from {lowest:.0} to {highest:.0} m, and the ground there at {there:.0} m");
            notes.push(ImportNote::with_option("--level M", apart));
        }
        if grid.floor != MapFloor::Sky && relief.range().0 <= grid.floor.height().into() {
            let sunk =
                format!("There is no land where it lies under the map's floor, at {} m", grid.floor.height());
            notes.push(ImportNote::with_option("--level M", sunk));
        }
        Ok(notes)
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let (relief, layers) =
            (self.relief(grid.step.metres())?, self.weight_channels(&transaction.contents)?);
        let rules =
            PaintOperation::from_rules(&transaction.contents.rules, 0, &transaction.contents.materials);
        let rules = self.auto_paint.then_some(rules).transpose()?;
        let patches = self.covered_samples(&relief, grid)?.patches(grid.step).collect();
        let laying = HeightmapImporter { import: self, grid, relief, weight_channels: layers, rules };
        transaction.in_blocks(patches, |patches, transaction| laying.apply(patches, transaction))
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
        let mut brought = self.rules.as_ref().map(PaintOperation::added_materials).unwrap_or_default();
        brought.extend(self.weight_channels.iter().map(|layer| layer.material));
        let shaping = if brought.is_empty() { 1.0 } else { 0.2 };
        let shaped =
            transaction.par_map_patches(patches, 0.0..shaping, |patch| self.heights(patch, transaction))?;
        for (patch, heights) in shaped {
            create_land::set_heights_creating_land(patch, heights, transaction)?;
            let tile = transaction.ground_before().tiles.tile(patch.tile())?;
            transaction.fade_traces(&tile, patch, || self.opacity(&self.sample_coordinates(patch)))?;
        }
        if brought.is_empty() {
            return Ok(());
        }
        let painted = transaction
            .par_map_patches(patches, shaping..1.0, |patch| Ok(self.paint(patch, transaction)?.quantise()))?;
        eviction::apply_splats(&PendingSplats::from_iter(painted), &brought, transaction)
    }

    /// The patch's columns and rows, in metres from the heightmap's corner.
    fn sample_coordinates(&self, patch: PatchCoord) -> [Vec<f64>; 2] {
        let (own, map) = (patch.samples(self.grid.step), self.grid.samples());
        [0, 1].map(|axis| {
            let samples = (own.min[axis]..=own.max[axis]).map(|sample| sample.min(map.max[axis]));
            samples.map(|sample| f64::from(sample) * self.grid.step.metres() - self.import.at[axis]).collect()
        })
    }

    /// How far each sample is replaced. An edge at the map's border has nothing to fade into.
    fn opacity(&self, lines: &[Vec<f64>; 2]) -> Vec<f32> {
        let (import, extent) = (self.import, self.relief.extent());
        let feather = import.feather(&self.relief);
        let (west, east) = (self.grid.south_west() - import.at, self.grid.north_east() - import.at);
        let fade = |inside: f64, is_border: bool| match inside {
            _ if is_border || import.whole_map || inside >= feather - 1e-6 => 1.0,
            ..=0.0 => 0.0,
            _ => smoothstep(0.0, feather as f32, inside as f32),
        };
        let [columns, rows] = [0, 1].map(|axis| {
            let along =
                |&at: &f64| fade(at, west[axis] >= 0.0) * fade(extent[axis] - at, east[axis] <= extent[axis]);
            Vec::from_iter(lines[axis].iter().map(along))
        });
        rows.iter().flat_map(|row| columns.iter().map(move |column| row * column)).collect()
    }

    fn heights(&self, patch: PatchCoord, transaction: &Transaction) -> Result<HeightPatch> {
        let lines = self.sample_coordinates(patch);
        let new = self.relief.resample(&lines[0], &lines[1], self.grid.step.metres());
        let (old, cover) = (transaction.ground_before().heights(patch)?, self.opacity(&lines));
        let mixed = |((old, new), cover): ((&f32, f32), f32)| round_height(old * (1.0 - cover) + new * cover);
        Ok(old.iter().zip(new).zip(cover).map(mixed).collect())
    }

    fn paint(&self, patch: PatchCoord, transaction: &Transaction) -> Result<WeightPlanes> {
        let lines = self.sample_coordinates(patch);
        let cover = self.opacity(&lines);
        let mut shares = match &self.rules {
            Some(rules) => rules.apply(patch, &cover, transaction.ground_now())?,
            None => WeightPlanes::from_splat(&*transaction.ground_now().splat(patch)?),
        };
        let places = lines[1].iter().flat_map(|&y| lines[0].iter().map(move |&x| DVec2::new(x, y)));
        let places = Vec::from_iter(places.map(|place| self.relief.source_uv(place)));
        let plane = |layer: &WeightMapChannel| {
            Vec::from_iter(places.iter().map(|&place| layer.weights.at(layer.channel, place)))
        };
        let planes = Vec::from_iter(self.weight_channels.iter().map(plane));
        let totals = Vec::from_iter(
            (0..cover.len()).map(|index| planes.iter().map(|plane| plane[index]).sum::<f32>()),
        );
        // Weights that sum to less than 1, as a lone mask's do, leave the rest to the paint beneath.
        let taken =
            totals.iter().zip(&cover).map(|(&total, cover)| cover * (total / FULL_WEIGHT_THRESHOLD).min(1.0));
        let taken = Vec::from_iter(taken);
        shares.attenuate(&taken);
        for (layer, plane) in self.weight_channels.iter().zip(planes) {
            for (index, share) in shares.plane_mut(layer.material).iter_mut().enumerate() {
                *share += 255.0 * taken[index] * plane[index] / totals[index].max(f32::MIN_POSITIVE);
            }
        }
        Ok(shares)
    }
}
