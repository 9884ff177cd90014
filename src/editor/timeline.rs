//! The arena's clock, and the clock that the lava flows by.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::lava::{Keyframe, KeyframeChannel, LATTICES, Look};

const DEFAULT_LENGTH: f64 = 120.0;
/// Keys made by hand fall on these.
const TICKS_PER_SECOND: f64 = 10.0;

pub(crate) struct Timeline {
    /// After the arena's start.
    pub seconds: f64,
    pub is_playing: bool,
    pub loops: bool,
    pub speed: f64,
    /// The timeline is this long, unless a key lies later.
    pub min_length: f64,
    /// Whether dragging a handle makes a key.
    pub auto_key: bool,
    pub shows_onion_skin: bool,
    /// With their times counted from the earliest.
    pub(super) copied: Vec<(KeyframeChannel, Keyframe)>,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            is_playing: false,
            loops: false,
            speed: 1.0,
            min_length: DEFAULT_LENGTH,
            auto_key: false,
            shows_onion_skin: true,
            copied: Vec::new(),
        }
    }
}

pub(crate) fn to_tick(seconds: f64) -> f64 {
    (seconds * TICKS_PER_SECOND).round() / TICKS_PER_SECOND
}

/// Such as `1:05` or `0:02.5`.
pub(crate) fn format_time(seconds: f64) -> String {
    let tenths = (seconds.abs() * 10.0).round() as u64;
    let fraction = if tenths.is_multiple_of(10) { String::new() } else { format!(".{}", tenths % 10) };
    format!("{}{}:{:02}{fraction}", if seconds < 0.0 { "-" } else { "" }, tenths / 600, tenths / 10 % 60)
}

impl Timeline {
    pub(super) fn advance(&mut self, elapsed: f64, length: f64) {
        self.seconds += if self.is_playing { elapsed * self.speed } else { 0.0 };
        if self.is_playing && self.loops {
            self.seconds %= length;
        }
        self.seconds = self.seconds.min(length);
        self.is_playing &= self.seconds < length;
    }

    pub(super) fn pause_on_tick(&mut self) {
        (self.seconds, self.is_playing) = (to_tick(self.seconds), false);
    }
}

/// Without its offsets, dragging the look's speed, scale or direction would fling the lava across the map.
pub(super) struct FlowClock {
    pub is_on: bool,
    pub seconds: f64,
    pub offsets: [DVec3; LATTICES],
    look: Arc<Look>,
}

impl FlowClock {
    pub fn new(look: &Arc<Look>) -> Self {
        Self { is_on: true, seconds: 0.0, offsets: [DVec3::ZERO; LATTICES], look: look.clone() }
    }

    /// A change of look leaves the pattern where it was at `focus`.
    pub fn advance(&mut self, elapsed: f64, look: &Arc<Look>, focus: DVec2) {
        if !Arc::ptr_eq(look, &self.look) {
            for ((offset, old), new) in self.offsets.iter_mut().zip(self.look.lattices()).zip(look.lattices())
            {
                *offset += old.at(focus, self.seconds) - new.at(focus, self.seconds);
            }
            self.look = look.clone();
        }
        self.seconds += if self.is_on { elapsed } else { 0.0 };
    }
}
