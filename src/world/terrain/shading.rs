//! What a shader reads of the land's shape. The editor and the baked mesh share it, and so look alike.

use std::borrow::Cow;

use glam::IVec2;

use crate::world::{HeightField, SampleRect, SampleStep};

/// In metres, and under a patch's side.
pub(crate) const CAVITY_RADIUS: f64 = 20.0;
/// The distances over which hollowness is measured, with their weights.
const CAVITY_SCALES: [(f64, f32); 3] = [(2.0, 0.9), (7.0, 1.0), (CAVITY_RADIUS, 0.8)];

/// For each sample of a square, its normal and how hollow it is, with 128 for zero and 127 steps to 1.
pub(crate) fn normal_cavity_texels(
    field: &HeightField,
    square: SampleRect,
    step: SampleStep,
) -> Vec<[u8; 4]> {
    let hollows = cavity(field, square, (CAVITY_RADIUS / step.metres()) as i32, step.metres());
    let mut texels = Vec::with_capacity(hollows.len());
    square.samples().for_each(|sample| {
        let normal = (-field.gradient(field.rect.closest_sample(sample), 1)).extend(1.0).normalize();
        texels.push(
            (normal.extend(hollows[texels.len()]) * 127.0 + 128.5).to_array().map(|channel| channel as u8),
        );
    });
    texels
}

/// Whether land with this texel needs the side projections: its normal's z is under 0.71.
pub(crate) fn is_steep(texel: [u8; 4]) -> bool {
    texel[2] < 128 + 90
}

/// From −1 on a crest to 1 in a gully: how far each sample lies under the ground on opposite sides of it.
fn cavity(field: &HeightField, owned: SampleRect, margin: i32, step: f64) -> Vec<f32> {
    let (padded, side) = (owned.expanded(margin), owned.size().x as usize);
    let heights: Cow<[f32]> = match field.rect == padded {
        true => Cow::Borrowed(&field.heights),
        false => padded.samples().map(|sample| field.at(sample)).collect(),
    };
    let mut hollows = vec![0.0; side * side];
    for (y, hollows) in hollows.chunks_exact_mut(side).enumerate() {
        let row =
            |offset: IVec2| &heights[padded.index_of(owned.min + IVec2::new(0, y as i32) + offset)..][..side];
        for (metres, weight) in CAVITY_SCALES {
            let (straight, diagonal) = ((metres / step) as i32, (0.71 * metres / step) as i32);
            let scale = weight / (4.0 * metres as f32);
            for offset in
                [(straight, 0), (0, straight), (diagonal, diagonal), (diagonal, -diagonal)].map(IVec2::from)
            {
                let around = row(offset).iter().zip(row(-offset)).zip(row(IVec2::ZERO));
                hollows
                    .iter_mut()
                    .zip(around)
                    .for_each(|(hollow, ((a, b), here))| *hollow += (a + b - 2.0 * here) * scale);
            }
        }
    }
    hollows.into_iter().map(|hollow| hollow / (1.0 + hollow.abs())).collect()
}

/// Above 127 exactly at the samples in holes, and graded so that the rim between them is round.
pub(crate) fn hole_coverage(holes: &HeightField, sample: IVec2) -> u8 {
    let around = SampleRect { min: sample, max: sample }
        .expanded(1)
        .samples()
        .map(|other| holes.at(other))
        .sum::<f32>()
        / 9.0;
    (255.0 * if holes.at(sample) > 0.0 { around.max(0.6) } else { around.min(0.4) }) as u8
}
