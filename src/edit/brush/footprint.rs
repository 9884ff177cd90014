//! The ways in which a brush meets the land: in dabs, along a line, or over an area.

use std::collections::BTreeMap;

use glam::DVec2;

use super::dabs::{self, Dab};
use super::mask::smoothstep;
use super::tip::BrushTip;
use crate::edit::{Brush, Polygon, Stroke};
use crate::error::Result;
use crate::lava::{Area, nearest_on_segment};
use crate::world::PatchCoord;

pub(super) enum Footprint {
    Dabs { dabs: Vec<Dab>, by_patch: BTreeMap<PatchCoord, Vec<u32>> },
    Line([DVec2; 2]),
    Inside { polygon: Polygon, seconds: f32 },
    Everywhere { seconds: f32 },
}

impl Footprint {
    pub fn from_dabs(dabs: Vec<Dab>, tip: &BrushTip) -> Self {
        let mut by_patch: BTreeMap<PatchCoord, Vec<u32>> = BTreeMap::new();
        for (index, &dab) in (0..).zip(&dabs) {
            tip.patches(dab).for_each(|patch| by_patch.entry(patch).or_default().push(index));
        }
        Self::Dabs { dabs, by_patch }
    }

    /// None for a stroke that travels along its path in ticks.
    pub fn instantaneous(stroke: &Stroke, tip: &BrushTip) -> Result<Option<Self>> {
        let seconds = stroke.seconds.unwrap_or(1.0) as f32;
        Ok(Some(match (&stroke.brush, &stroke.outline) {
            (_, Some(outline)) => Self::Inside { polygon: Polygon::new(outline)?, seconds },
            _ if stroke.everywhere => Self::Everywhere { seconds },
            (Brush::Ramp, _) => Self::Line([stroke.path[0], stroke.path[1]]),
            (Brush::Stamp(_), _) => {
                let presses = (0..)
                    .zip(&stroke.path)
                    .map(|(number, &centre)| Dab::jittered(centre, 1.0, number, stroke));
                Self::from_dabs(dabs::symmetry_copies(presses.collect(), stroke).concat(), tip)
            }
            _ => return Ok(None),
        }))
    }

    pub fn patches(&self, tip: &BrushTip) -> Vec<PatchCoord> {
        let grid = tip.grid;
        match self {
            Self::Dabs { by_patch, .. } => by_patch.keys().copied().collect(),
            Self::Line(ends) => {
                let Area { min, max } = Area::from_points(*ends).expanded(tip.radius.into());
                let all = grid.samples_between(min, max).into_iter().flat_map(|rect| rect.patches(grid.step));
                let gap = |patch: &PatchCoord| {
                    nearest_on_segment(patch.centre(), ends[0], ends[1]).distance(patch.centre())
                };
                all.filter(|patch| gap(patch) < f64::from(tip.radius) + PatchCoord::BOUNDING_RADIUS).collect()
            }
            Self::Inside { polygon, .. } => polygon.patches(grid, 0.0),
            Self::Everywhere { .. } => grid.samples().patches(grid.step).collect(),
        }
    }

    /// Adds its seconds at full strength to each sample of a patch.
    pub fn accumulate(&self, tip: &BrushTip, patch: PatchCoord, exposure: &mut [f32]) {
        match self {
            Self::Dabs { dabs, by_patch } => {
                by_patch[&patch]
                    .iter()
                    .for_each(|&index| tip.accumulate(dabs[index as usize], patch, exposure));
            }
            Self::Line([from, to]) => {
                for (exposure, sample) in exposure.iter_mut().zip(tip.grid.clamped_samples(patch)) {
                    let place = tip.grid.position(sample);
                    *exposure += tip
                        .falloff(nearest_on_segment(place, *from, *to).distance(place) as f32 / tip.radius);
                }
            }
            Self::Inside { polygon, seconds } => {
                for (exposure, depth) in exposure.iter_mut().zip(polygon.signed_distances(patch, tip.grid)) {
                    *exposure += seconds * smoothstep(0.0, tip.radius, depth);
                }
            }
            Self::Everywhere { seconds } => exposure.iter_mut().for_each(|exposure| *exposure += seconds),
        }
    }
}
