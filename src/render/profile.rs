//! How much work a picture gets.

use serde::{Deserialize, Serialize};

use super::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Quality {
    Full,
    /// Full, with edges smoothed afterwards in place of multisampling.
    Fast,
    /// A quick picture while anything changes; once all is still, the full one, a part each frame.
    Draft,
}

impl Quality {
    pub fn suited_to(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::Draft } else { Self::Full }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Profile {
    /// A target with more pixels than this gets a smaller picture, stretched.
    pub most_pixels: u32,
    pub samples: u32,
    /// On rough land, a level of detail reaches this many times its own spacing.
    pub spacings_in_range: f64,
    pub shadows: Shadows,
    pub shadow_map_size: u32,
    pub lava_map_size: u32,
    /// Soft shadows, and blended texture shifts.
    pub fine: bool,
    /// Draws every patch at full detail with the heaviest shader, as a baseline.
    pub brute_force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shadows {
    /// Fitted to the view, from the same triangles as the picture.
    Cascaded,
    /// One coarse map of the whole window, which outlasts any move of the camera.
    Fixed,
    None,
}

impl Profile {
    pub const FULL: Self = Self {
        most_pixels: u32::MAX,
        samples: 4,
        spacings_in_range: 256.0,
        shadows: Shadows::Cascaded,
        shadow_map_size: 2048,
        lava_map_size: 1024,
        fine: true,
        brute_force: false,
    };

    /// Without multisampling, small triangles cost much less.
    pub const FAST: Self = Self { samples: 1, spacings_in_range: 320.0, ..Self::FULL };

    pub const QUICK: Self = Self {
        most_pixels: 160_000,
        samples: 1,
        spacings_in_range: 64.0,
        shadows: Shadows::Fixed,
        shadow_map_size: 768,
        lava_map_size: 256,
        fine: false,
        brute_force: false,
    };
}
