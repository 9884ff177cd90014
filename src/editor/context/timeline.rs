//! The arena's clock.

use crate::lava::{Keyframe, KeyframeChannel};

/// Keys made by hand fall on these.
const TICKS_PER_SECOND: f64 = 10.0;

pub(crate) struct Timeline {
    /// After the arena's start.
    pub seconds: f64,
    pub is_playing: bool,
    pub loops: bool,
    pub speed: f64,
    /// Whether dragging a handle makes a key.
    pub auto_key: bool,
    pub shows_onion_skin: bool,
    /// With their times counted from the earliest.
    pub copied: Vec<(KeyframeChannel, Keyframe)>,
    /// The seconds by which a drag under way has moved the selected keys.
    pub key_offset: f64,
    pub closing: ClosingPlan,
}

/// How Close in shrinks an arena.
#[derive(Clone, Copy)]
pub(crate) struct ClosingPlan {
    /// Otherwise it shrinks steadily, over the whole timeline.
    pub has_phases: bool,
    pub phases: u8,
    /// How long the shore moves in each phase.
    pub moving_seconds: f32,
    pub warning_seconds: f32,
    pub final_scale: f32,
}

impl Default for Timeline {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            is_playing: false,
            loops: false,
            speed: 1.0,
            auto_key: false,
            shows_onion_skin: true,
            copied: Vec::new(),
            key_offset: 0.0,
            closing: ClosingPlan {
                has_phases: true,
                phases: 3,
                moving_seconds: 10.0,
                warning_seconds: 5.0,
                final_scale: 0.25,
            },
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
    pub fn advance(&mut self, elapsed: f64, length: f64) {
        self.seconds += if self.is_playing { elapsed * self.speed } else { 0.0 };
        if self.is_playing && self.loops {
            self.seconds %= length;
        }
        self.seconds = self.seconds.min(length);
        self.is_playing &= self.seconds < length;
    }

    pub fn pause_on_tick(&mut self) {
        self.seconds = to_tick(self.seconds);
        self.is_playing = false;
    }

    /// At the end, it plays from the start.
    pub fn play_or_pause(&mut self, length: f64) {
        if self.is_playing {
            self.pause_on_tick();
        } else {
            self.is_playing = true;
            self.seconds %= length;
        }
    }
}
