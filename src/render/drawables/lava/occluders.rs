//! The props that shade the ground from the lava's light.

use glam::{DVec2, DVec3, Vec4, Vec4Swizzles};

use crate::assets::props::PlacementInfo;
use crate::lava::Area;
use crate::render::gpu::vertex_formats::OccluderInstance;
use crate::view::PropInstances;
use crate::world::Models;

/// Lava lies low, so a shadow is this many times as long as its prop is high, up to a limit in metres.
const SHADOW_PER_HEIGHT: f32 = 5.0;
const MAX_SHADOW: f32 = 30.0;

/// The solid props that span a texel or more of a cascade. `square` is its entry of `lava_squares`.
pub(crate) fn in_cascade(
    props: &PropInstances,
    models: &Models,
    (cascade, square): (usize, Vec4),
    texels: u32,
    eye: DVec3,
) -> Vec<OccluderInstance> {
    let half_side = 1.0 / f64::from(square.z);
    let area = Area::from_points([eye.truncate() + square.xy().as_dvec2()])
        .expanded(half_side + f64::from(MAX_SHADOW));
    let min_radius = half_side / f64::from(texels);
    let patches = props.patches().filter(|patch| area.distance(patch.bounds.centre().truncate()) < 32.0);
    let large = patches.flat_map(|patch| patch.props()).filter(|(_, instance)| instance.radius > min_radius);
    let occluders = large.filter_map(|(prop, _)| {
        let info = PlacementInfo::of(prop.variant(), models);
        let height =
            info.obstacle_height.filter(|height| prop.offset < 0.5 * height * prop.scale)? * prop.scale;
        let [min, max] = info.footprint.map(|corner| corner * prop.scale);
        let centre: DVec2 = prop.at + prop.heading().rotate(min.midpoint(max).as_dvec2()) - eye.truncate();
        let half_size = (max - min) * if info.is_box { 0.58 } else { 0.5 };
        Some(OccluderInstance {
            centre_and_axis: [centre.as_vec2(), prop.heading().as_vec2()],
            sizes_and_cascade: [
                half_size.x,
                half_size.y,
                (SHADOW_PER_HEIGHT * height).min(MAX_SHADOW),
                cascade as f32,
            ],
        })
    });
    occluders.collect()
}
