//! A small orthographic rasteriser (Pineda's edge functions), so that impostors and thumbnails need no GPU.

use glam::{Vec2, Vec3, Vec4};

use super::submesh::{MeshMaterial, Submesh};
use crate::formats::mesh::{Vertex, WrapMode};

/// The axes of an orthographic view. Azimuth is anticlockwise from east, and elevation is above the horizon.
#[derive(Clone, Copy)]
pub(super) struct OrthoView {
    pub right: Vec3,
    pub up: Vec3,
    pub towards_eye: Vec3,
}

impl OrthoView {
    pub fn new(azimuth: f32, elevation: f32) -> Self {
        let horizontal = Vec2::from_angle(azimuth);
        let (right, towards_eye) =
            (horizontal.perp().extend(0.0), (horizontal * elevation.cos()).extend(elevation.sin()));
        Self { right, up: towards_eye.cross(right), towards_eye }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fragment {
    pub colour: Vec3,
    pub normal: Vec3,
    pub ambient_occlusion: f32,
    pub emission: f32,
    nearness: f32,
}

fn texel(material: &MeshMaterial, mip: usize, uv: Vec2) -> Vec4 {
    let side = material.texture.side() as usize >> mip;
    let [x, y] = [0, 1].map(|axis| {
        let wrapped = match material.wrap[axis] {
            WrapMode::Repeat => uv[axis].rem_euclid(1.0),
            WrapMode::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            WrapMode::Clamp => uv[axis],
        };
        ((wrapped * side as f32) as usize).min(side - 1)
    });
    Vec4::from_array(material.texture.mips[mip][y * side + x].map(f32::from)) / 255.0
}

/// Renders a square image that extends `half_size` from `centre`, as rows from the top.
pub(super) fn rasterise(
    parts: &[Submesh],
    view: OrthoView,
    centre: Vec3,
    half_size: Vec2,
    side: usize,
) -> Vec<Option<Fragment>> {
    let mut image: Vec<Option<Fragment>> = vec![None; side * side];
    let project = |vertex: Vertex| {
        let offset = vertex.position - centre;
        (Vec2::new(offset.dot(view.right), -offset.dot(view.up)) / half_size + 1.0) * side as f32 / 2.0
    };
    for (corners, material) in
        parts.iter().flat_map(|part| part.mesh.triangle_vertices().map(|corners| (corners, &part.material)))
    {
        let [a, b, c] = corners.map(project);
        let area = (b - a).perp_dot(c - a);
        if area == 0.0 || (area > 0.0 && !material.is_two_sided) {
            continue;
        }
        let texels = (corners[1].uv - corners[0].uv).perp_dot(corners[2].uv - corners[0].uv)
            * material.texture.mips[0].len() as f32;
        let mip = ((texels / area).abs().log2() as usize / 2).min(material.texture.mips.len() - 1);
        let [first, end] = [a.min(b).min(c), a.max(b).max(c)]
            .map(|corner| corner.round().as_usizevec2().min([side; 2].into()));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let pixel = Vec2::new(x as f32, y as f32) + 0.5;
            let barycentric = Vec3::new(
                (c - b).perp_dot(pixel - b),
                (a - c).perp_dot(pixel - c),
                (b - a).perp_dot(pixel - a),
            ) / area;
            if barycentric.min_element() < 0.0 {
                continue;
            }
            let interpolate = |value: fn(&Vertex) -> Vec3| {
                (0..3).map(|i| value(&corners[i]) * barycentric[i]).sum::<Vec3>()
            };
            let nearness = interpolate(|vertex| vertex.position).dot(view.towards_eye);
            if image[y * side + x].is_some_and(|drawn| drawn.nearness >= nearness) {
                continue;
            }
            let [opacity, ambient_occlusion, emission] =
                interpolate(|vertex| Vec3::new(vertex.opacity, vertex.ambient_occlusion, vertex.emission))
                    .into();
            let encoded = texel(material, mip, interpolate(|vertex| vertex.uv.extend(0.0)).truncate());
            if !material.is_alpha_tested || encoded.w * opacity >= 0.5 {
                let side_seen = if area > 0.0 && !material.is_foliage { -1.0 } else { 1.0 };
                let colour = (encoded * encoded).truncate() * interpolate(|vertex| vertex.colour);
                let normal = side_seen * interpolate(|vertex| vertex.normal);
                image[y * side + x] = Some(Fragment {
                    colour,
                    normal: normal.normalize_or_zero(),
                    ambient_occlusion,
                    emission,
                    nearness,
                });
            }
        }
    }
    image
}

/// Halves an image. Each pixel holds the mean `value` of the fragments in its 2×2 block, with their coverage in w.
pub(super) fn downsample(image: &[Option<Fragment>], value: impl Fn(&Fragment) -> Vec3) -> Vec<Vec4> {
    let side = image.len().isqrt();
    let mean = |index: usize| {
        let corner = 2 * (index / (side / 2)) * side + 2 * (index % (side / 2));
        let four = [0, 1, side, side + 1].into_iter().filter_map(|offset| image[corner + offset].as_ref());
        let sum: Vec4 = four.map(|fragment| value(fragment).extend(1.0)).sum();
        (sum.truncate() / sum.w.max(1.0)).extend(sum.w / 4.0)
    };
    (0..image.len() / 4).map(mean).collect()
}
