//! Approximates a model by vertical columns, which are quick to stamp into an occluder map.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::occluders::OccluderMap;
use crate::assets::props::{Model, Submesh};
use crate::formats::mesh::Vertex;
use crate::world::{PropTransform, SampleRect};

/// The opacity of solid parts, and of foliage.
const OPACITIES: [f32; 2] = [1.0, 0.75];

struct OccluderColumn {
    is_foliage: bool,
    ends: [Vec3; 2],
}

pub(super) struct ModelOccluder {
    columns: Vec<OccluderColumn>,
    /// The width of a column, in model space.
    width: f32,
}

/// Points covering a triangle, at most `spacing` apart unless it is huge, leaving out those that fail the alpha test.
fn sample_triangle([a, b, c]: [Vertex; 3], part: &Submesh, spacing: f32) -> impl Iterator<Item = Vec3> {
    let longest = [(a, b), (b, c), (c, a)]
        .map(|(from, to)| from.position.distance(to.position))
        .into_iter()
        .fold(0.0, f32::max);
    let count = ((longest / spacing).ceil() as u32).clamp(1, 512);
    let texture = &part.material.texture;
    let side = texture.side() as i32;
    (0..=count)
        .flat_map(move |first| {
            (0..=count - first).map(move |second| Vec2::new(first as f32, second as f32) / count as f32)
        })
        .filter_map(move |weights| {
            let uv = a.uv + (b.uv - a.uv) * weights.x + (c.uv - a.uv) * weights.y;
            let texel = (uv * side as f32).floor().as_ivec2().rem_euclid(IVec2::splat(side));
            let is_opaque = !part.material.is_alpha_tested
                || texture.mips[0][(texel.y * side + texel.x) as usize][3] >= 128;
            is_opaque.then(|| {
                a.position + (b.position - a.position) * weights.x + (c.position - a.position) * weights.y
            })
        })
}

impl ModelOccluder {
    pub fn of(model: &Model) -> Self {
        let footprint = (model.bounds[1] - model.bounds[0]).xy().max_element().max(1e-3);
        let width = 0.5_f32.clamp(footprint / 256.0, footprint / 8.0);
        let mut found = BTreeMap::<_, [f32; 2]>::new();
        for part in &model.lods[1] {
            for point in
                part.mesh.triangle_vertices().flat_map(|corners| sample_triangle(corners, part, width / 2.0))
            {
                let [low, high] = found
                    .entry((
                        part.material.is_alpha_tested,
                        (point.xy() / width).round().as_ivec2().to_array(),
                    ))
                    .or_insert([point.z; 2]);
                *low = low.min(point.z);
                *high = high.max(point.z);
            }
        }
        let column = |((is_foliage, cell), heights): ((bool, [i32; 2]), [f32; 2])| OccluderColumn {
            is_foliage,
            ends: heights.map(|height| (IVec2::from(cell).as_vec2() * width).extend(height)),
        };
        Self { columns: found.into_iter().map(column).collect(), width }
    }

    /// Stamps the columns into the solid map and the foliage map. Each is created over `rect` when first needed.
    pub fn stamp(
        &self,
        placement: PropTransform,
        step: f64,
        rect: SampleRect,
        maps: &mut [Option<OccluderMap>; 2],
    ) {
        // Widen each column, or a rotated one would leave gaps and a thin wall would fall between samples.
        let half_width = (0.71 * f64::from(self.width) * placement.scale / step).max(0.6);
        for OccluderColumn { is_foliage, ends } in &self.columns {
            let [low, high] = ends.map(|end| placement.local_to_world(end.as_dvec3()));
            let at = low.midpoint(high).truncate() / step;
            let kind = usize::from(*is_foliage);
            let covered = SampleRect {
                min: (at - half_width).ceil().as_ivec2(),
                max: (at + half_width).floor().as_ivec2(),
            };
            for sample in covered.intersection(rect).into_iter().flat_map(SampleRect::samples) {
                let map = maps[kind].get_or_insert_with(|| OccluderMap::empty(rect, OPACITIES[kind]));
                map.include(sample, low.z.min(high.z) as f32, low.z.max(high.z) as f32);
            }
        }
    }
}
