//! The normal, cavity and hole data that terrain shaders read. The editor and the baked mesh share it, so they look
//! alike.

use std::borrow::Cow;

use glam::IVec2;

use crate::world::{HeightField, SampleRect, SampleStep};

/// The largest cavity radius in metres. It is less than a patch's side.
pub(crate) const CAVITY_RADIUS: f64 = 20.0;
/// The radii in metres at which cavity is measured, with their weights.
const CAVITY_SCALES: [(f64, f32); 3] = [(2.0, 0.9), (7.0, 1.0), (CAVITY_RADIUS, 0.8)];

/// Packs each sample's normal (RGB) and cavity (A) as `128 + 127 × value`.
pub(crate) fn normal_cavity_texels(
    field: &HeightField,
    square: SampleRect,
    step: SampleStep,
) -> Vec<[u8; 4]> {
    let cavities = cavity(field, square, (CAVITY_RADIUS / step.metres()) as i32, step.metres());
    let mut texels = Vec::with_capacity(cavities.len());
    square.samples().for_each(|sample| {
        let normal = (-field.gradient(field.rect.closest_sample(sample), 1)).extend(1.0).normalize();
        texels.push(
            (normal.extend(cavities[texels.len()]) * 127.0 + 128.5).to_array().map(|channel| channel as u8),
        );
    });
    texels
}

/// Whether this texel needs the side projections of triplanar mapping: its normal's z is under 0.71.
pub(crate) fn is_steep(texel: [u8; 4]) -> bool {
    texel[2] < 128 + 90
}

/// A multi-scale Laplacian: how far each sample lies below the ground on opposite sides of it. It ranges from −1 on a
/// crest to 1 in a gully.
fn cavity(field: &HeightField, owned: SampleRect, margin: i32, step: f64) -> Vec<f32> {
    let padded = owned.expanded(margin);
    let side = owned.size().x as usize;
    let heights: Cow<[f32]> = if field.rect == padded {
        Cow::Borrowed(&field.heights)
    } else {
        padded.samples().map(|sample| field.at(sample)).collect()
    };
    let mut cavities = vec![0.0; side * side];
    for (y, cavities) in cavities.chunks_exact_mut(side).enumerate() {
        let row =
            |offset: IVec2| &heights[padded.index_of(owned.min + IVec2::new(0, y as i32) + offset)..][..side];
        for (metres, weight) in CAVITY_SCALES {
            let (straight, diagonal) = ((metres / step) as i32, (0.71 * metres / step) as i32);
            let scale = weight / (4.0 * metres as f32);
            for offset in
                [(straight, 0), (0, straight), (diagonal, diagonal), (diagonal, -diagonal)].map(IVec2::from)
            {
                let neighbours = row(offset).iter().zip(row(-offset)).zip(row(IVec2::ZERO));
                cavities
                    .iter_mut()
                    .zip(neighbours)
                    .for_each(|(cavity, ((a, b), here))| *cavity += (a + b - 2.0 * here) * scale);
            }
        }
    }
    cavities.into_iter().map(|cavity| cavity / (1.0 + cavity.abs())).collect()
}

/// A hole mask that is above 127 exactly at hole samples, and graded so that the interpolated rim is rounded.
pub(crate) fn hole_coverage(holes: &HeightField, sample: IVec2) -> u8 {
    let mean = SampleRect { min: sample, max: sample }
        .expanded(1)
        .samples()
        .map(|other| holes.at(other))
        .sum::<f32>()
        / 9.0;
    (255.0 * if holes.at(sample) > 0.0 { mean.max(0.6) } else { mean.min(0.4) }) as u8
}
