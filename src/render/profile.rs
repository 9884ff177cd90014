//! Quality levels, and the rendering settings behind them.

use serde::{Deserialize, Serialize};

use super::Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Quality {
    Full,
    /// Like `Full`, with post-process antialiasing instead of multisampling.
    Fast,
    /// A draft while anything changes. Once all is still, it is refined to full quality a strip per frame.
    Draft,
}

impl Quality {
    pub fn default_for(gpu: &Gpu) -> Self {
        if gpu.is_software() { Self::Draft } else { Self::Full }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RenderProfile {
    /// A target with more pixels than this is rendered at a lower resolution and upscaled.
    pub max_pixels: u32,
    pub msaa_samples: u32,
    /// On rough terrain, an LOD's range is this many times its sample spacing.
    pub lod_range_factor: f64,
    pub shadows: ShadowMode,
    pub shadow_map_size: u32,
    pub lava_map_size: u32,
    /// Enables soft shadows and blended texture shifts.
    pub high_quality: bool,
    /// Draws every patch at full detail with the heaviest shader, as a baseline.
    pub brute_force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ShadowMode {
    /// Cascades fitted to the view, drawn from the same triangles as the frame.
    Cascaded,
    /// One coarse map of the whole active region, which stays valid when the camera moves.
    Fixed,
    None,
}

impl RenderProfile {
    pub const FULL: Self = Self {
        max_pixels: u32::MAX,
        msaa_samples: 4,
        lod_range_factor: 256.0,
        shadows: ShadowMode::Cascaded,
        shadow_map_size: 2048,
        lava_map_size: 1024,
        high_quality: true,
        brute_force: false,
    };

    /// Without multisampling, small triangles cost much less.
    pub const FAST: Self = Self { msaa_samples: 1, lod_range_factor: 320.0, ..Self::FULL };

    pub const DRAFT: Self = Self {
        max_pixels: 160_000,
        msaa_samples: 1,
        lod_range_factor: 64.0,
        shadows: ShadowMode::Fixed,
        shadow_map_size: 768,
        lava_map_size: 256,
        high_quality: false,
        brute_force: false,
    };
}
