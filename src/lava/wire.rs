//! A shape in as few bytes as hold it exactly. `docs/format.md` gives the layout.

use super::shape::STEPS_PER_METRE;
use super::{Placed, Shape};

const HAS_LEVEL: u8 = 1 << 2;
const HAS_REACH: u8 = 1 << 3;
const HAS_KEYS: u8 = 1 << 4;

impl Shape {
    pub(super) fn to_wire(&self) -> Vec<u8> {
        let flag = |present: bool, bit: u8| if present { bit } else { 0 };
        let flags = self.kind as u8
            | flag(self.level.is_some(), HAS_LEVEL)
            | flag(self.reach.is_some(), HAS_REACH)
            | flag(!self.scale.is_empty(), HAS_KEYS);
        let mut bytes = vec![flags, self.radii.len() as u8];
        bytes.extend(self.rotation.to_le_bytes());
        for metres in
            [self.centre.x, self.centre.y, self.size].into_iter().chain(self.level).chain(self.reach)
        {
            // The limits on a shape keep every length within 24 signed bits.
            bytes.extend(&((metres * STEPS_PER_METRE) as i32).to_le_bytes()[..3]);
        }
        bytes.extend(&self.radii);
        if let Some(last) = self.scale.len().checked_sub(1) {
            bytes.push(last as u8);
            bytes.extend(
                self.scale.iter().flat_map(|&(seconds, factor)| [seconds, factor]).flat_map(f32::to_le_bytes),
            );
        }
        bytes
    }
}

impl Placed {
    pub fn to_wire(&self) -> Vec<u8> {
        [&self.id.0.to_le_bytes()[..], &self.order.to_le_bytes(), &self.shape.to_wire()].concat()
    }
}
