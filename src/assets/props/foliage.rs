//! Sprays of leaves and of needles, painted for the cards that crowns are made of.

use glam::{Vec2, Vec3, Vec4};

use crate::math::hash::Random;

const SIDE: usize = 256;
const TWIG: Vec3 = Vec3::new(0.5, 0.25, 0.3);

struct FoliageCanvas(Vec<Vec4>);

impl FoliageCanvas {
    fn new() -> Self {
        Self(vec![Vec4::ZERO; SIDE * SIDE])
    }

    /// A pointed blade, one half of which is in shade. Places run from 0 to 1.
    fn blade(&mut self, from: Vec2, to: Vec2, width: f32, colour: Vec3) {
        let texel = |place: Vec2| {
            (place * SIDE as f32).clamp(Vec2::ONE, Vec2::splat(SIDE as f32 - 2.0)).as_usizevec2()
        };
        let (first, last, axis) = (texel(from.min(to) - width), texel(from.max(to) + width), to - from);
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let offset = (Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32 - from;
            let (along, aside) =
                (offset.dot(axis) / axis.length_squared(), axis.normalize().perp_dot(offset));
            let half_width = 2.0 * width * along.clamp(0.0, 1.0).powf(0.75) * (1.0 - along) - 0.001;
            let cover = ((half_width - aside.abs()) * SIDE as f32 + 0.5).clamp(0.0, 1.0);
            let (under, lit) = (
                &mut self.0[y * SIDE + x],
                colour * (0.75 + 0.25 * along) * if aside > 0.0 { 1.0 } else { 0.8 },
            );
            let opacity = under.w + cover * (1.0 - under.w);
            *under = under.truncate().lerp(lit, cover / opacity.max(1e-6)).extend(opacity);
        }
    }
}

fn tone(random: &mut Random, light: f32) -> Vec3 {
    Vec3::new(random.range(0.7, 1.0), 1.0, random.range(0.6, 1.0)) * light * random.range(0.7, 1.0)
}

/// Twigs spread from the middle; the leaves painted first lie deepest, and are darkest.
pub(super) fn leaves() -> Vec<Vec4> {
    const TWIGS: u8 = 26;
    let (mut spray, mut random) = (FoliageCanvas::new(), Random::new(1));
    for twig in 0..TWIGS {
        let (angle, light) = (2.4 * f32::from(twig), 0.4 + 0.6 * f32::from(twig) / f32::from(TWIGS));
        let root = 0.5 + Vec2::from_angle(angle + random.range(-0.6, 0.6)) * random.range(0.0, 0.16);
        let tip = 0.5 + Vec2::from_angle(angle) * random.range(0.2, 0.4);
        spray.blade(root, tip, 0.007, TWIG * light);
        for leaf in 0..8_u8 {
            let stalk = root.lerp(tip, f32::from(leaf + 1) / 8.0);
            let aside = random.range(0.3, 1.2) * if leaf % 2 == 0 { 1.0 } else { -1.0 };
            let reach = Vec2::from_angle(angle + aside) * random.range(0.065, 0.095);
            spray.blade(stalk, stalk + reach, 0.04, tone(&mut random, light));
        }
    }
    spray.0
}

/// A bough that grows from the middle of the first row to that of the last.
pub(super) fn needles() -> Vec<Vec4> {
    const SHOOTS: u8 = 22;
    let (mut spray, mut random) = (FoliageCanvas::new(), Random::new(2));
    spray.blade(Vec2::new(0.5, -0.2), Vec2::new(0.5, 0.95), 0.025, TWIG);
    for shoot in 0..SHOOTS {
        let (along, side) = (f32::from(shoot) / f32::from(SHOOTS), if shoot % 2 == 0 { 1.0 } else { -1.0 });
        let root = Vec2::new(0.5, 0.04 + 0.86 * along);
        let reach = (0.25 + 1.1 * along).min(0.62 * (1.08 - along).sqrt()) * random.range(0.7, 1.0);
        let tip = root + Vec2::new(0.8 * side, 0.42) * reach;
        let light = random.range(0.7, 1.0);
        spray.blade(root, tip, 0.008, TWIG);
        for needle in 0..70_u8 {
            let out = f32::from(needle) / 70.0;
            let turn = random.range(0.3, 0.9) * if needle % 2 == 0 { 1.0 } else { -1.0 };
            let (stalk, heading) =
                (root.lerp(tip, out), Vec2::from_angle(turn).rotate((tip - root).normalize()));
            spray.blade(
                stalk,
                stalk + heading * random.range(0.03, 0.05),
                0.009,
                tone(&mut random, light * (0.55 + 0.6 * out)).min(Vec3::ONE),
            );
        }
    }
    spray.0
}
