//! The edit that raises a mountain inside an outline, and paints it.

mod drainage;
mod shape;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use shape::MountainShape;

use crate::edit::kernels::gullies;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::paint::operation::PaintOperation;
use crate::edit::transaction::create_land;
use crate::edit::{Polygon, Transaction};
use crate::error::{Result, within};
use crate::math::hash::value_noise;
use crate::math::interpolate::smoothstep;
use crate::world::{AutoPaintRules, Contents, Grid, MAX_HEIGHT, PatchCoord, is_default, round_height};

/// The fraction of the mountain's height at which its paint has fully faded in.
const PAINTED_ABOVE: f32 = 0.035;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MountainStyle {
    #[default]
    Alpine,
    /// Rounded hills.
    Downs,
    Mesa,
    Volcano,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mountain {
    pub outline: Vec<DVec2>,
    /// The height of the peak above the existing ground, in metres.
    pub height: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: MountainStyle,
    #[serde(default)]
    pub seed: u64,
    /// Auto-paint rules to use instead of the map's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<AutoPaintRules>,
}

impl Mountain {
    fn paint_operation(&self, contents: &Contents) -> Result<PaintOperation> {
        PaintOperation::from_rules(
            self.rules.as_ref().unwrap_or(&contents.rules),
            self.seed,
            &contents.materials,
        )
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        within("height", self.height, 0.0..=MAX_HEIGHT)?;
        Polygon::on_map(&self.outline, contents.grid())?;
        self.paint_operation(contents)?;
        Ok(())
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let grid = transaction.contents.grid();
        let polygon = Polygon::new(&self.outline)?;
        let shape =
            MountainShape::new(&polygon, self.style, self.seed, &transaction.progress.subrange(0.0..0.1))?;
        transaction.progress = transaction.progress.subrange(0.1..1.0);
        transaction.in_blocks(polygon.patches(grid, 0.0), |patches, transaction| {
            self.apply_block(patches, &polygon, &shape, transaction)
        })
    }

    fn apply_block(
        &self,
        patches: &[PatchCoord],
        polygon: &Polygon,
        shape: &MountainShape,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let grid = transaction.contents.grid();
        let raised = transaction.par_map_patches(patches, 0.0..0.7, |patch| {
            let offsets = self.height_offsets(patch, polygon, shape, grid);
            let heights = transaction.ground_before().heights(patch)?;
            Ok(heights.iter().zip(offsets).map(|(height, rise)| round_height(height + rise)).collect())
        })?;
        for (patch, heights) in raised {
            create_land::set_heights_creating_land(patch, heights, transaction)?;
        }

        let operation = self.paint_operation(&transaction.contents)?;
        let painted = transaction.par_map_patches(patches, 0.7..1.0, |patch| {
            let before = transaction.ground_before().heights(patch)?;
            let now = transaction.ground_now().heights(patch)?;
            let opacity = |(before, now): (&f32, &f32)| {
                smoothstep(0.0, PAINTED_ABOVE * self.height + 0.01, now - before)
            };
            let opacity: Vec<f32> = before.iter().zip(now.iter()).map(opacity).collect();
            Ok(operation.apply(patch, &opacity, transaction.ground_now())?.quantise())
        })?;
        eviction::apply_splats(&PendingSplats::from_iter(painted), &operation.added_materials(), transaction)
    }

    /// Samples the base shape, domain-warped to hide its grid, and adds gullies that are finer than that grid.
    fn height_offsets(
        &self,
        patch: PatchCoord,
        polygon: &Polygon,
        shape: &MountainShape,
        grid: Grid,
    ) -> Vec<f32> {
        let spacing = shape.spacing;
        let step = grid.step.metres() as f32;
        let gully_size = (3.5 * spacing as f32).max(5.0 * step);
        let foot = (0.06 * shape.inradius).max(3.0 * step);
        let roughness = match self.style {
            MountainStyle::Mesa => 0.9,
            MountainStyle::Alpine | MountainStyle::Volcano => 0.65,
            MountainStyle::Downs => 0.2,
        };
        let rise = |(sample, distance): (_, f32)| {
            if distance <= 0.0 {
                return 0.0;
            }
            let position = grid.position(sample);
            let rotated = position.rotate(DVec2::new(0.8, 0.6)) / (3.0 * spacing);
            let warp =
                DVec2::from([self.seed, !self.seed].map(|seed| f64::from(value_noise(rotated, seed)) - 0.5));
            let (relative_height, gradient) = shape.sample(position + warp * (1.2 * spacing));
            let gully_offset = gullies::gully_noise(
                position,
                gradient * self.height,
                gully_size,
                (3.0 * step).max(gully_size / 3.0),
                self.seed,
            );
            ((relative_height * self.height
                + roughness * smoothstep(-0.2, 0.4, relative_height) * gully_offset)
                * smoothstep(0.0, foot, distance))
            .max(0.0)
        };
        grid.clamped_samples(patch).zip(polygon.signed_distances(patch, grid)).map(rise).collect()
    }
}
