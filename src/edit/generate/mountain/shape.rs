//! A mountain's broad shape, on a coarse lattice.

use glam::{DVec2, FloatExt, IVec2, Vec2};

use super::{MountainStyle, drainage};
use crate::edit::Polygon;
use crate::edit::brush::mask::smoothstep;
use crate::edit::kernels::fractal_noise::signed_fbm;
use crate::edit::kernels::scalar_grid::ScalarGrid;
use crate::error::Result;
use crate::progress::Progress;
use crate::world::SampleRect;

/// About as many nodes as this cover the outline's bounds, unless that would put them closer than the least spacing.
const NODES: f64 = 26_000.0;
const MIN_SPACING: f64 = 1.5;
/// As shares of the way from a volcano's middle to its foot, and of its height.
const CRATER_RADIUS: f32 = 0.17;
const CRATER_DEPTH: f32 = 0.26;

pub(super) struct MountainShape {
    origin: DVec2,
    /// Metres between nodes.
    pub spacing: f64,
    /// How far its heart lies inside the outline.
    pub inradius: f32,
    /// From 0 to 1.
    heights: ScalarGrid,
}

fn normalised(mut lattice: ScalarGrid) -> ScalarGrid {
    let highest = lattice.values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    lattice.values.iter_mut().for_each(|value| *value /= highest);
    lattice
}

impl MountainShape {
    pub fn new(polygon: &Polygon, style: MountainStyle, seed: u64, monitor: &Progress) -> Result<Self> {
        let ((heart, girth), size) =
            (polygon.largest_inscribed_circle(), polygon.bounds.max - polygon.bounds.min);
        let spacing = (size.element_product() / NODES)
            .sqrt()
            .max(MIN_SPACING)
            .min(f64::from(girth) / 3.0)
            .max(size.max_element() / 1000.0);
        let origin = polygon.bounds.min - spacing;
        let rect = SampleRect { min: IVec2::ZERO, max: (size / spacing).ceil().as_ivec2() + 2 };
        let place = |node: IVec2| origin + node.as_dvec2() * spacing;
        let noise = |node, girths: f32, which: u64, octaves| {
            signed_fbm(
                (place(node) - origin) / f64::from(girth * girths),
                seed.wrapping_mul(97).wrapping_add(10 * which),
                octaves,
            )
        };
        // From 0 at a foot that wanders inside the outline, to about 1.
        let inward = ScalarGrid::from_fn(rect, |node| {
            let depth = polygon.signed_distance(place(node)) / girth;
            if depth > 0.0 {
                depth - 0.1 * (1.0 + 1.4 * noise(node, 0.5, 0, 3)).max(0.1) * (1.0 - depth)
            } else {
                depth
            }
        });
        // From 0 at the heart to 1 at the foot, in circles near the heart.
        let outward = |node: IVec2| {
            let from_heart = place(node).distance(heart) as f32 / girth;
            let by_outline = from_heart / (from_heart + inward.at(node).max(1e-4));
            from_heart.min(1.0).lerp(by_outline, smoothstep(0.15, 0.6, by_outline))
        };
        let uplift = ScalarGrid::from_fn(rect, |node| match (inward.at(node), style) {
            (..=0.0, _) => 0.0,
            (_, MountainStyle::Volcano) => 0.04 + (1.0 - outward(node)).powi(2),
            (inward, _) => (0.25 + smoothstep(0.0, 0.6, inward)) * (1.0 + 0.9 * noise(node, 0.7, 1, 2)),
        });
        let carved = if style == MountainStyle::Volcano {
            normalised(drainage::stream_power_heights(&uplift, |_| 1.0, seed, monitor)?)
        } else {
            // Winding bands of soft rock gather the streams into a few large valleys.
            let hardness = |node| libm::expf(7.5 * noise(node, 0.6, 3, 2).abs().min(0.4) - 1.5);
            ridges_and_valleys(
                &uplift,
                hardness,
                if style == MountainStyle::Downs { 0.25 } else { 1.0 },
                seed,
                monitor,
            )?
        };
        let heights = ScalarGrid::from_fn(rect, |node| {
            let (carved, inward) = (carved.at(node), inward.at(node).max(0.0));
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
        Ok(Self { origin, spacing, inradius: girth, heights: normalised(heights) })
    }

    /// The share of the full height, and its change per metre.
    pub fn sample(&self, place: DVec2) -> (f32, Vec2) {
        let (height, gradient) = self.heights.sample_bicubic((place - self.origin) / self.spacing);
        (height, gradient / self.spacing as f32)
    }
}

/// Broad valleys and spurs from a coarser lattice, with this much `detail` of the small valleys that drain to them.
fn ridges_and_valleys(
    uplift: &ScalarGrid,
    hardness: impl Fn(IVec2) -> f32,
    detail: f32,
    seed: u64,
    monitor: &Progress,
) -> Result<ScalarGrid> {
    const STRIDE: i32 = 4;
    let (rect, few) = (uplift.rect, SampleRect { min: IVec2::ZERO, max: uplift.rect.max / STRIDE + 1 });
    let coarse = ScalarGrid::from_fn(few, |node| uplift.at(node * STRIDE));
    let coarse =
        normalised(drainage::stream_power_heights(&coarse, |node| hardness(node * STRIDE), seed, monitor)?);
    let broad =
        ScalarGrid::from_fn(rect, |node| coarse.sample_bicubic(node.as_dvec2() / f64::from(STRIDE)).0);
    let fine = normalised(drainage::stream_power_heights(
        uplift,
        |node| 0.02 + 3.0 * broad.at(node),
        seed,
        monitor,
    )?);
    let share = |height: f32| detail * (0.27 + 0.23 * smoothstep(0.05, 0.5, height));
    Ok(normalised(ScalarGrid::from_fn(rect, |node| {
        broad.at(node).lerp(fine.at(node), share(broad.at(node)))
    })))
}

/// A slope of scree, two cliffs with a ledge between them, and a flat top.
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
