//! Hashes and random numbers that are the same on every platform and in every release.
//! Ids, seeds and saved maps depend on them. The mixer is SplitMix64 (Steele, Lea and Flood).

use glam::{DVec2, IVec2};

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_GAMMA);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(crate) const fn of_bytes(mut bytes: &[u8]) -> u64 {
    let mut hash = 0;
    while let [first, rest @ ..] = bytes {
        hash = mix(hash ^ *first as u64);
        bytes = rest;
    }
    hash
}

pub(crate) fn of_cell(cell: IVec2, seed: u64) -> u64 {
    mix(((cell.x as u32 as u64) << 32 | cell.y as u32 as u64) ^ seed.wrapping_mul(GOLDEN_GAMMA))
}

/// Extracts one of four independent numbers from 0 to 1 from a hash. `lane` is 0 to 3.
pub(crate) fn unit_float(hash: u64, lane: u32) -> f32 {
    f32::from((hash >> (16 * lane)) as u16) / 65535.0
}

/// Value noise from 0 to 1, with features one unit across.
pub(crate) fn value_noise(position: DVec2, seed: u64) -> f32 {
    let cell = position.floor();
    let fraction = (position - cell).as_vec2();
    let ease = fraction * fraction * (3.0 - 2.0 * fraction);
    let corner = |x, y| unit_float(of_cell(cell.as_ivec2() + IVec2::new(x, y), seed), 0);
    let row = |y| corner(0, y) * (1.0 - ease.x) + corner(1, y) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}

pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// The next number, from `low` to `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        low + (high - low) * unit_float(mix(self.0), 0)
    }
}
