//! The edit that raises a mountain inside an outline, and paints it.

mod drainage;
mod shape;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::edit::brush::mask::smoothstep;
use crate::edit::brush::repainter::Recolour;
use crate::edit::kernels::gullies;
use crate::edit::paint::eviction::{self, Wishes};
use crate::edit::transaction::create_land;
use crate::edit::{Polygon, Transaction};
use crate::error::{Result, within};
use crate::math::hash::value_noise;
use crate::world::{Contents, Grid, MAX_HEIGHT, PatchCoord, Rules, is_default, round_height};
use shape::Massif;

/// As a share of the mountain's height: its paint has faded in by here.
const PAINTED_ABOVE: f32 = 0.035;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Style {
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
    pub style: Style,
    #[serde(default)]
    pub seed: u64,
    /// In place of the map's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
}

impl Mountain {
    fn recolour(&self, contents: &Contents) -> Result<Recolour> {
        Recolour::by(self.rules.as_ref().unwrap_or(&contents.rules), self.seed, &contents.materials)
    }

    pub(crate) fn check(&self, contents: &Contents) -> Result<()> {
        within("height", self.height, 0.0..=MAX_HEIGHT)?;
        Polygon::on_map(&self.outline, contents.grid())?;
        self.recolour(contents).map(drop)
    }

    pub(crate) fn raise(&self, transaction: &mut Transaction) -> Result<()> {
        let (grid, polygon) = (transaction.contents.grid(), Polygon::new(&self.outline)?);
        let massif = Massif::new(&polygon, self.style, self.seed, &transaction.monitor.part(0.0..0.1))?;
        transaction.monitor = transaction.monitor.part(0.1..1.0);
        transaction.in_blocks(polygon.patches(grid, 0.0), |patches, transaction| {
            self.raise_part(patches, &polygon, &massif, transaction)
        })
    }

    fn raise_part(
        &self,
        patches: &[PatchCoord],
        polygon: &Polygon,
        massif: &Massif,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let grid = transaction.contents.grid();
        let raised = transaction.for_patches(patches, 0.0..0.7, |patch| {
            let rises = self.rises(patch, polygon, massif, grid);
            let heights = transaction.before().heights(patch)?;
            Ok(heights.iter().zip(rises).map(|(height, rise)| round_height(height + rise)).collect())
        })?;
        raised
            .into_iter()
            .try_for_each(|(patch, heights)| create_land::set_growing(patch, heights, transaction))?;

        let recolour = self.recolour(&transaction.contents)?;
        let painted = transaction.for_patches(patches, 0.7..1.0, |patch| {
            let (before, now) = (transaction.before().heights(patch)?, transaction.now().heights(patch)?);
            let cover = |(before, now): (&f32, &f32)| {
                smoothstep(0.0, PAINTED_ABOVE * self.height + 0.01, now - before)
            };
            let cover: Vec<f32> = before.iter().zip(now.iter()).map(cover).collect();
            Ok(recolour.over(patch, &cover, transaction.now())?.rounded())
        })?;
        eviction::lay_paint(&Wishes::from_iter(painted), &recolour.brings(), transaction)
    }

    /// The massif, bent so that its lattice does not show, and cut by gullies finer than that.
    fn rises(&self, patch: PatchCoord, polygon: &Polygon, massif: &Massif, grid: Grid) -> Vec<f32> {
        let (spacing, step) = (massif.spacing, grid.step.metres() as f32);
        let (gully_size, foot) =
            ((3.5 * spacing as f32).max(5.0 * step), (0.06 * massif.girth).max(3.0 * step));
        let roughness = match self.style {
            Style::Mesa => 0.9,
            Style::Alpine | Style::Volcano => 0.65,
            Style::Downs => 0.2,
        };
        let rise = |(sample, depth): (_, f32)| {
            if depth <= 0.0 {
                return 0.0;
            }
            let place = grid.position(sample);
            let turned = place.rotate(DVec2::new(0.8, 0.6)) / (3.0 * spacing);
            let bend =
                DVec2::from([self.seed, !self.seed].map(|seed| f64::from(value_noise(turned, seed)) - 0.5));
            let (share, gradient) = massif.at(place + bend * (1.2 * spacing));
            let cut = gullies::octaves(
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
        grid.samples_of(patch).zip(polygon.depths(patch, grid)).map(rise).collect()
    }
}
