//! A model as upright columns, which are quick to stamp among the occluders.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::occluders::OccluderMap;
use crate::assets::props::{Model, Submesh};
use crate::formats::mesh::Vertex;
use crate::world::{PropTransform, SampleRect};

/// Of solid parts, and of leaves.
const OPACITIES: [f32; 2] = [1.0, 0.75];

struct OccluderColumn {
    is_foliage: bool,
    ends: [Vec3; 2],
}

pub(super) struct ModelOccluder {
    columns: Vec<OccluderColumn>,
    /// Of a column, in the model's own metres.
    width: f32,
}

/// Places all over a triangle, no further apart than `spacing` unless it is huge, that its texture does not cut away.
fn sample_triangle([a, b, c]: [Vertex; 3], part: &Submesh, spacing: f32) -> impl Iterator<Item = Vec3> {
    let longest = [(a, b), (b, c), (c, a)]
        .map(|(from, to)| from.position.distance(to.position))
        .into_iter()
        .fold(0.0, f32::max);
    let (count, texture) = (((longest / spacing).ceil() as u32).clamp(1, 512), &part.material.texture);
    let side = texture.side() as i32;
    (0..=count)
        .flat_map(move |first| {
            (0..=count - first).map(move |second| Vec2::new(first as f32, second as f32) / count as f32)
        })
        .filter_map(move |shares| {
            let uv = a.uv + (b.uv - a.uv) * shares.x + (c.uv - a.uv) * shares.y;
            let texel = (uv * side as f32).floor().as_ivec2().rem_euclid(IVec2::splat(side));
            let is_there = !part.material.is_alpha_tested
                || texture.mips[0][(texel.y * side + texel.x) as usize][3] >= 128;
            is_there.then(|| {
                a.position + (b.position - a.position) * shares.x + (c.position - a.position) * shares.y
            })
        })
}

impl ModelOccluder {
    pub fn of(model: &Model) -> Self {
        let plan = (model.bounds[1] - model.bounds[0]).xy().max_element().max(1e-3);
        let (width, mut found) = (0.5_f32.clamp(plan / 256.0, plan / 8.0), BTreeMap::<_, [f32; 2]>::new());
        for part in &model.lods[1] {
            for place in
                part.mesh.triangle_vertices().flat_map(|corners| sample_triangle(corners, part, width / 2.0))
            {
                let [low, high] = found
                    .entry((
                        part.material.is_alpha_tested,
                        (place.xy() / width).round().as_ivec2().to_array(),
                    ))
                    .or_insert([place.z; 2]);
                (*low, *high) = (low.min(place.z), high.max(place.z));
            }
        }
        let column = |((is_leafy, cell), heights): ((bool, [i32; 2]), [f32; 2])| OccluderColumn {
            is_foliage: is_leafy,
            ends: heights.map(|height| (IVec2::from(cell).as_vec2() * width).extend(height)),
        };
        Self { columns: found.into_iter().map(column).collect(), width }
    }

    /// Into the solid layer and the leafy one, each of which is made over `rect` when first needed.
    pub fn stamp(
        &self,
        placement: PropTransform,
        step: f64,
        rect: SampleRect,
        layers: &mut [Option<OccluderMap>; 2],
    ) {
        // Each takes the samples in a wider square, or a turned column would leave gaps and a thin wall slip through.
        let reach = (0.71 * f64::from(self.width) * placement.scale / step).max(0.6);
        for OccluderColumn { is_foliage: is_leafy, ends } in &self.columns {
            let [low, high] = ends.map(|end| placement.local_to_world(end.as_dvec3()));
            let (at, kind) = (low.midpoint(high).truncate() / step, usize::from(*is_leafy));
            let taken =
                SampleRect { min: (at - reach).ceil().as_ivec2(), max: (at + reach).floor().as_ivec2() };
            for sample in taken.intersection(rect).into_iter().flat_map(SampleRect::samples) {
                let layer = layers[kind].get_or_insert_with(|| OccluderMap::empty(rect, OPACITIES[kind]));
                layer.include(sample, low.z.min(high.z) as f32, low.z.max(high.z) as f32);
            }
        }
    }
}
