//! A mountain's base shape, on a coarse grid.

use glam::{DVec2, FloatExt, IVec2, Vec2};

use super::{MountainStyle, drainage};
use crate::edit::Polygon;
use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::error::Result;
use crate::math::interpolate::smoothstep;
use crate::progress::Progress;
use crate::world::SampleRect;

/// About this many nodes cover the outline's bounds, unless that would put them closer than [`MIN_SPACING`] metres.
const NODES: f64 = 26_000.0;
const MIN_SPACING: f64 = 1.5;
/// The crater's radius and depth, as fractions of the volcano's radius and height.
const CRATER_RADIUS: f32 = 0.17;
const CRATER_DEPTH: f32 = 0.26;

pub(super) struct MountainShape {
    origin: DVec2,
    /// Metres between nodes.
    pub spacing: f64,
    /// The radius of the outline's largest inscribed circle, in metres.
    pub inradius: f32,
    /// Heights normalised to run from 0 to 1.
    heights: ScalarGrid,
}

fn normalised(mut grid: ScalarGrid) -> ScalarGrid {
    let highest = grid.values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    for value in &mut grid.values {
        *value /= highest;
    }
    grid
}

impl MountainShape {
    pub fn new(polygon: &Polygon, style: MountainStyle, seed: u64, progress: &Progress) -> Result<Self> {
        let (centre, inradius) = polygon.largest_inscribed_circle();
        let size = polygon.bounds.max - polygon.bounds.min;
        let spacing = (size.element_product() / NODES)
            .sqrt()
            .max(MIN_SPACING)
            .min(f64::from(inradius) / 3.0)
            .max(size.max_element() / 1000.0);
        let origin = polygon.bounds.min - spacing;
        let rect = SampleRect { min: IVec2::ZERO, max: (size / spacing).ceil().as_ivec2() + 2 };
        let position = |node: IVec2| origin + node.as_dvec2() * spacing;
        let noise = |node, relative_size: f32, which: u64, octaves| {
            signed_fbm(
                (position(node) - origin) / f64::from(inradius * relative_size),
                seed.wrapping_mul(97).wrapping_add(10 * which),
                octaves,
            )
        };
        // This runs from 0 at the mountain's foot, which wanders inside the outline, to about 1.
        let inward = ScalarGrid::from_fn(rect, |node| {
            let distance = polygon.signed_distance(position(node)) / inradius;
            if distance > 0.0 {
                distance - 0.1 * (1.0 + 1.4 * noise(node, 0.5, 0, 3)).max(0.1) * (1.0 - distance)
            } else {
                distance
            }
        });
        // This runs from 0 at the centre to 1 at the foot, with circular contours near the centre.
        let outward = |node: IVec2| {
            let from_centre = position(node).distance(centre) as f32 / inradius;
            let by_outline = from_centre / (from_centre + inward.at(node).max(1e-4));
            from_centre.min(1.0).lerp(by_outline, smoothstep(0.15, 0.6, by_outline))
        };
        let uplift = ScalarGrid::from_fn(rect, |node| match (inward.at(node), style) {
            (..=0.0, _) => 0.0,
            (_, MountainStyle::Volcano) => 0.04 + (1.0 - outward(node)).powi(2),
            (inward, _) => (0.25 + smoothstep(0.0, 0.6, inward)) * (1.0 + 0.9 * noise(node, 0.7, 1, 2)),
        });
        let carved = if style == MountainStyle::Volcano {
            normalised(drainage::stream_power_heights(&uplift, |_| 1.0, seed, progress)?)
        } else {
            // Winding bands of soft rock gather the streams into a few large valleys.
            let hardness = |node| libm::expf(7.5 * noise(node, 0.6, 3, 2).abs().min(0.4) - 1.5);
            ridges_and_valleys(
                &uplift,
                hardness,
                if style == MountainStyle::Downs { 0.25 } else { 1.0 },
                seed,
                progress,
            )?
        };
        let heights = ScalarGrid::from_fn(rect, |node| {
            let carved = carved.at(node);
            let inward = inward.at(node).max(0.0);
            match style {
                MountainStyle::Alpine => carved,
                MountainStyle::Downs => {
                    0.7 * carved + 0.3 * smoothstep(0.0, 1.0, inward) * (1.0 + 0.8 * noise(node, 0.6, 2, 2))
                }
                MountainStyle::Mesa => {
                    mesa_profile(0.6 * carved.sqrt() + 0.45 * inward) * (1.0 + 0.04 * noise(node, 0.3, 2, 3))
                }
                MountainStyle::Volcano => {
                    volcano_profile(outward(node) * (1.0 + 0.1 * noise(node, 0.15, 2, 2)), carved)
                }
            }
        });
        Ok(Self { origin, spacing, inradius, heights: normalised(heights) })
    }

    /// Returns the fraction of the full height at `position`, and its gradient per metre.
    pub fn sample(&self, position: DVec2) -> (f32, Vec2) {
        let (height, gradient) = self.heights.sample_bicubic((position - self.origin) / self.spacing);
        (height, gradient / self.spacing as f32)
    }
}

/// Computes broad valleys and spurs on a coarser grid, and blends in the small valleys that drain to them by `detail`.
fn ridges_and_valleys(
    uplift: &ScalarGrid,
    hardness: impl Fn(IVec2) -> f32,
    detail: f32,
    seed: u64,
    progress: &Progress,
) -> Result<ScalarGrid> {
    const STRIDE: i32 = 4;
    let rect = uplift.rect;
    let coarse_rect = SampleRect { min: IVec2::ZERO, max: uplift.rect.max / STRIDE + 1 };
    let coarse = ScalarGrid::from_fn(coarse_rect, |node| uplift.at(node * STRIDE));
    let coarse =
        normalised(drainage::stream_power_heights(&coarse, |node| hardness(node * STRIDE), seed, progress)?);
    let broad =
        ScalarGrid::from_fn(rect, |node| coarse.sample_bicubic(node.as_dvec2() / f64::from(STRIDE)).0);
    let fine = normalised(drainage::stream_power_heights(
        uplift,
        |node| 0.02 + 3.0 * broad.at(node),
        seed,
        progress,
    )?);
    let blend = |height: f32| detail * (0.27 + 0.23 * smoothstep(0.05, 0.5, height));
    Ok(normalised(ScalarGrid::from_fn(rect, |node| {
        broad.at(node).lerp(fine.at(node), blend(broad.at(node)))
    })))
}

/// A mesa's height profile: a slope of scree, two cliffs with a ledge between them, and a flat top.
fn mesa_profile(inward: f32) -> f32 {
    let scree = (inward / 0.4).min(1.0);
    0.4 * scree * scree * scree
        + 0.24 * smoothstep(0.39, 0.42, inward)
        + 0.3 * smoothstep(0.47, 0.5, inward)
        + 0.06 * smoothstep(0.4, 0.8, inward)
}

fn volcano_profile(outward: f32, carved: f32) -> f32 {
    let up_the_flank = ((1.0 - outward) / (1.0 - CRATER_RADIUS)).max(0.0);
    let flank =
        (up_the_flank * up_the_flank).lerp(1.25 * carved, 0.45 * smoothstep(CRATER_RADIUS, 0.4, outward));
    flank.min(1.0 - CRATER_DEPTH + CRATER_DEPTH * (outward / CRATER_RADIUS).powi(3))
}
