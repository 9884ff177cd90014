//! The edit that raises a mountain inside an outline, and paints it.

mod drainage;
mod shape;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::edit::brush::mask::smoothstep;
use crate::edit::brush::repainter::PaintOperation;
use crate::edit::kernels::gullies;
use crate::edit::paint::eviction::{self, PendingSplats};
use crate::edit::transaction::create_land;
use crate::edit::{Polygon, Transaction};
use crate::error::{Result, within};
use crate::math::hash::value_noise;
use crate::world::{AutoPaintRules, Contents, Grid, MAX_HEIGHT, PatchCoord, is_default, round_height};
use shape::MountainShape;

/// As a share of the mountain's height: its paint has faded in by here.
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
    /// Of its peak, above the ground that was there.
    pub height: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: MountainStyle,
    #[serde(default)]
    pub seed: u64,
    /// In place of the map's.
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
        self.paint_operation(contents).map(drop)
    }

    pub(crate) fn apply(&self, transaction: &mut Transaction) -> Result<()> {
        let (grid, polygon) = (transaction.contents.grid(), Polygon::new(&self.outline)?);
        let massif =
            MountainShape::new(&polygon, self.style, self.seed, &transaction.progress.part(0.0..0.1))?;
        transaction.progress = transaction.progress.part(0.1..1.0);
        transaction.in_blocks(polygon.patches(grid, 0.0), |patches, transaction| {
            self.apply_block(patches, &polygon, &massif, transaction)
        })
    }

    fn apply_block(
        &self,
        patches: &[PatchCoord],
        polygon: &Polygon,
        massif: &MountainShape,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let grid = transaction.contents.grid();
        let raised = transaction.par_map_patches(patches, 0.0..0.7, |patch| {
            let rises = self.height_offsets(patch, polygon, massif, grid);
            let heights = transaction.ground_before().heights(patch)?;
            Ok(heights.iter().zip(rises).map(|(height, rise)| round_height(height + rise)).collect())
        })?;
        raised.into_iter().try_for_each(|(patch, heights)| {
            create_land::set_heights_creating_land(patch, heights, transaction)
        })?;

        let recolour = self.paint_operation(&transaction.contents)?;
        let painted = transaction.par_map_patches(patches, 0.7..1.0, |patch| {
            let (before, now) =
                (transaction.ground_before().heights(patch)?, transaction.ground_now().heights(patch)?);
            let cover = |(before, now): (&f32, &f32)| {
                smoothstep(0.0, PAINTED_ABOVE * self.height + 0.01, now - before)
            };
            let cover: Vec<f32> = before.iter().zip(now.iter()).map(cover).collect();
            Ok(recolour.apply(patch, &cover, transaction.ground_now())?.quantise())
        })?;
        eviction::apply_splats(&PendingSplats::from_iter(painted), &recolour.added_materials(), transaction)
    }

    /// The massif, bent so that its lattice does not show, and cut by gullies finer than that.
    fn height_offsets(
        &self,
        patch: PatchCoord,
        polygon: &Polygon,
        massif: &MountainShape,
        grid: Grid,
    ) -> Vec<f32> {
        let (spacing, step) = (massif.spacing, grid.step.metres() as f32);
        let (gully_size, foot) =
            ((3.5 * spacing as f32).max(5.0 * step), (0.06 * massif.inradius).max(3.0 * step));
        let roughness = match self.style {
            MountainStyle::Mesa => 0.9,
            MountainStyle::Alpine | MountainStyle::Volcano => 0.65,
            MountainStyle::Downs => 0.2,
        };
        let rise = |(sample, depth): (_, f32)| {
            if depth <= 0.0 {
                return 0.0;
            }
            let place = grid.position(sample);
            let turned = place.rotate(DVec2::new(0.8, 0.6)) / (3.0 * spacing);
            let bend =
                DVec2::from([self.seed, !self.seed].map(|seed| f64::from(value_noise(turned, seed)) - 0.5));
            let (share, gradient) = massif.sample(place + bend * (1.2 * spacing));
            let cut = gullies::gully_noise(
                place,
                gradient * self.height,
                gully_size,
                (3.0 * step).max(gully_size / 3.0),
                self.seed,
            );
            ((share * self.height + roughness * smoothstep(-0.2, 0.4, share) * cut)
                * smoothstep(0.0, foot, depth))
            .max(0.0)
        };
        grid.clamped_samples(patch).zip(polygon.signed_distances(patch, grid)).map(rise).collect()
    }
}
