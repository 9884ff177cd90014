//! The area that a brush covers: a set of dabs, a line, a polygon or the whole map.

use std::collections::BTreeMap;

use glam::DVec2;

use super::dabs::{self, Dab};
use super::tip::BrushTip;
use crate::edit::{Brush, Polygon, Stroke};
use crate::error::Result;
use crate::lava::{Area, nearest_on_segment};
use crate::math::interpolate::smoothstep;
use crate::math::polygon;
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
            for patch in tip.patches(dab) {
                by_patch.entry(patch).or_default().push(index);
            }
        }
        Self::Dabs { dabs, by_patch }
    }

    /// Returns the footprint of a stroke that applies all at once, or `None` if it travels along its path in ticks.
    pub fn instantaneous(stroke: &Stroke, tip: &BrushTip) -> Result<Option<Self>> {
        let seconds = stroke.seconds.unwrap_or(1.0) as f32;
        Ok(Some(match (&stroke.brush, &stroke.outline) {
            (_, Some(outline)) => {
                Self::Inside { polygon: Polygon::new(&polygon::outline(outline, stroke.smooth))?, seconds }
            }
            _ if stroke.everywhere => Self::Everywhere { seconds },
            (Brush::Ramp, _) => Self::Line([stroke.path[0], stroke.path[1]]),
            (Brush::Stamp(_), _) => {
                let stamps = (0..)
                    .zip(&stroke.path)
                    .map(|(number, &centre)| Dab::jittered(centre, 1.0, number, stroke));
                Self::from_dabs(dabs::symmetry_copies(stamps.collect(), stroke).concat(), tip)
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
                let distance_to_line = |patch: &PatchCoord| {
                    nearest_on_segment(patch.centre(), ends[0], ends[1]).distance(patch.centre())
                };
                all.filter(|patch| {
                    distance_to_line(patch) < f64::from(tip.radius) + PatchCoord::BOUNDING_RADIUS
                })
                .collect()
            }
            Self::Inside { polygon, .. } => polygon.patches(grid, 0.0),
            Self::Everywhere { .. } => grid.samples().patches(grid.step).collect(),
        }
    }

    /// Adds the footprint's brush time, in seconds at full strength, to each sample of a patch.
    pub fn accumulate(&self, tip: &BrushTip, patch: PatchCoord, totals: &mut [f32]) {
        match self {
            Self::Dabs { dabs, by_patch } => {
                for &index in &by_patch[&patch] {
                    tip.accumulate(dabs[index as usize], patch, totals);
                }
            }
            Self::Line([from, to]) => {
                for (total, sample) in totals.iter_mut().zip(tip.grid.clamped_samples(patch)) {
                    let position = tip.grid.position(sample);
                    *total += tip.falloff(
                        nearest_on_segment(position, *from, *to).distance(position) as f32 / tip.radius,
                    );
                }
            }
            Self::Inside { polygon, seconds } => {
                for (total, distance) in totals.iter_mut().zip(polygon.signed_distances(patch, tip.grid)) {
                    *total += seconds * smoothstep(0.0, tip.radius, distance);
                }
            }
            Self::Everywhere { seconds } => {
                for total in totals {
                    *total += seconds;
                }
            }
        }
    }
}
