//! Paints the leaf and needle textures for the foliage cards of tree crowns.

use glam::{Vec2, Vec3, Vec4};

use crate::math::hash::Random;

const SIDE: usize = 256;
const TWIG: Vec3 = Vec3::new(0.5, 0.25, 0.3);

struct FoliageCanvas(Vec<Vec4>);

impl FoliageCanvas {
    fn new() -> Self {
        Self(vec![Vec4::ZERO; SIDE * SIDE])
    }

    /// Paints a pointed blade with one half in shade. Positions run from 0 to 1.
    fn blade(&mut self, from: Vec2, to: Vec2, width: f32, colour: Vec3) {
        let texel = |position: Vec2| {
            (position * SIDE as f32).clamp(Vec2::ONE, Vec2::splat(SIDE as f32 - 2.0)).as_usizevec2()
        };
        let first = texel(from.min(to) - width);
        let last = texel(from.max(to) + width);
        let axis = to - from;
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let offset = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32 - from;
            let along = offset.dot(axis) / axis.length_squared();
            let aside = axis.normalize().perp_dot(offset);
            let half_width = 2.0 * width * along.clamp(0.0, 1.0).powf(0.75) * (1.0 - along) - 0.001;
            let coverage = ((half_width - aside.abs()) * SIDE as f32 + 0.5).clamp(0.0, 1.0);
            let under = &mut self.0[y * SIDE + x];
            let lit = colour * (0.75 + 0.25 * along) * if aside > 0.0 { 1.0 } else { 0.8 };
            let opacity = under.w + coverage * (1.0 - under.w);
            *under = under.truncate().lerp(lit, coverage / opacity.max(1e-6)).extend(opacity);
        }
    }
}

fn tone(random: &mut Random, light: f32) -> Vec3 {
    Vec3::new(random.range(0.7, 1.0), 1.0, random.range(0.6, 1.0)) * light * random.range(0.7, 1.0)
}

/// Twigs spread from the middle; the leaves painted first lie deepest, and are darkest.
pub(super) fn leaves() -> Vec<Vec4> {
    const TWIGS: u8 = 26;
    let mut canvas = FoliageCanvas::new();
    let mut random = Random::new(1);
    for twig in 0..TWIGS {
        let angle = 2.4 * f32::from(twig);
        let light = 0.4 + 0.6 * f32::from(twig) / f32::from(TWIGS);
        let root = 0.5 + Vec2::from_angle(angle + random.range(-0.6, 0.6)) * random.range(0.0, 0.16);
        let tip = 0.5 + Vec2::from_angle(angle) * random.range(0.2, 0.4);
        canvas.blade(root, tip, 0.007, TWIG * light);
        for leaf in 0..8_u8 {
            let stalk = root.lerp(tip, f32::from(leaf + 1) / 8.0);
            let aside = random.range(0.3, 1.2) * if leaf % 2 == 0 { 1.0 } else { -1.0 };
            let extent = Vec2::from_angle(angle + aside) * random.range(0.065, 0.095);
            canvas.blade(stalk, stalk + extent, 0.04, tone(&mut random, light));
        }
    }
    canvas.0
}

/// Paints a conifer branch that runs from the middle of the first row to the middle of the last.
pub(super) fn needles() -> Vec<Vec4> {
    const SHOOTS: u8 = 22;
    let mut canvas = FoliageCanvas::new();
    let mut random = Random::new(2);
    canvas.blade(Vec2::new(0.5, -0.2), Vec2::new(0.5, 0.95), 0.025, TWIG);
    for shoot in 0..SHOOTS {
        let along = f32::from(shoot) / f32::from(SHOOTS);
        let side = if shoot % 2 == 0 { 1.0 } else { -1.0 };
        let root = Vec2::new(0.5, 0.04 + 0.86 * along);
        let length = (0.25 + 1.1 * along).min(0.62 * (1.08 - along).sqrt()) * random.range(0.7, 1.0);
        let tip = root + Vec2::new(0.8 * side, 0.42) * length;
        let light = random.range(0.7, 1.0);
        canvas.blade(root, tip, 0.008, TWIG);
        for needle in 0..70_u8 {
            let out = f32::from(needle) / 70.0;
            let turn = random.range(0.3, 0.9) * if needle % 2 == 0 { 1.0 } else { -1.0 };
            let stalk = root.lerp(tip, out);
            let heading = Vec2::from_angle(turn).rotate((tip - root).normalize());
            canvas.blade(
                stalk,
                stalk + heading * random.range(0.03, 0.05),
                0.009,
                tone(&mut random, light * (0.55 + 0.6 * out)).min(Vec3::ONE),
            );
        }
    }
    canvas.0
}
