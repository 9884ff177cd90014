//! Hillshading for top-down maps.

use glam::{Vec2, Vec3};

pub(crate) const LAVA: [u8; 3] = [0xe8, 0x5a, 0x14];
pub(crate) const HOLE: [u8; 3] = [0x14, 0x1b, 0x28];
/// The light comes from the north-west, as on a printed map: light from below would make hills look like hollows.
const TOWARDS_LIGHT: Vec3 = Vec3::new(-0.52, 0.52, 0.68);
const EXAGGERATION: f32 = 1.6;

/// The shaded sRGB colour of ground with this linear albedo and this gradient, east and north.
pub(crate) fn shaded_relief(albedo: Vec3, gradient: Vec2) -> [u8; 3] {
    let light =
        0.3 + 1.35 * (-gradient * EXAGGERATION).extend(1.0).normalize().dot(TOWARDS_LIGHT).max(0.0).powi(2);
    // Compress the albedo's range, so that both black ash and white snow show their relief.
    let paler = (albedo + 0.035) / (albedo + 0.62);
    ((paler * light).map(f32::sqrt) * 255.0).to_array().map(|channel| channel as u8)
}
