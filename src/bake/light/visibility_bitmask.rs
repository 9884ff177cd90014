//! Therrien's visibility bitmask: which bands of elevation are hidden in one direction.

use super::min_max::fast_max;

/// One bit for each of 32 bands of elevation, spaced so that each gives level ground equal light.
#[derive(Clone, Copy, Default)]
pub(super) struct VisibilityBitmask(u32);

impl VisibilityBitmask {
    fn below(slope: f32) -> u32 {
        let squared = fast_max(slope, 0.0).powi(2);
        ((1_u64 << (32.0 * squared / (1.0 + squared) + 0.5) as u32) - 1) as u32
    }

    /// Marks the bands between two slopes as hidden.
    pub fn occlude(&mut self, low: f32, high: f32) {
        self.0 |= Self::below(high) & !Self::below(low);
    }

    pub fn visible_fraction_above(self, horizon: f32) -> f32 {
        if self.0 == 0 {
            return 1.0;
        }
        let above = !Self::below(horizon);
        1.0 - (self.0 & above).count_ones() as f32 / above.count_ones().max(1) as f32
    }
}
