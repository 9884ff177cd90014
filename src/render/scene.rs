//! What is to be drawn, and where.

use glam::{DVec3, UVec2};

use super::gpu::device::PassAttachments;
use crate::bake::BakedTerrain;
use crate::lava::{Area, FlowOffsets, LavaRenderMode, Pour};
use crate::view::{Camera, FarNodeSet, OverlayParams, PropInstance, ResidentTiles, Shading};
use crate::world::Contents;

/// The characters of a play-test.
#[derive(Clone, PartialEq)]
pub(crate) struct Character {
    /// The player's.
    pub feet: DVec3,
    /// All that moves: the player, the bots and their spells.
    pub limbs: Vec<PropInstance>,
    /// The fraction of the sky that reaches the character.
    pub sky_visibility: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub resident: &'a ResidentTiles,
    /// The terrain beyond the active region.
    pub far: Option<&'a FarNodeSet>,
    /// Drawn instead of the live terrain of its tiles, unless `baked_stats_only` is set.
    pub baked: Option<&'a BakedTerrain>,
    pub baked_stats_only: bool,
    pub contents: &'a Contents,
    pub camera: Camera,
    pub shading: Shading,
    /// The time at which the lava shapes' keyframes are evaluated.
    pub arena_seconds: f64,
    /// The time of the lava's flow animation.
    pub flow_seconds: f64,
    /// For each of the looks, or for none.
    pub flow_offsets: &'a [FlowOffsets],
    pub lava_mode: LavaRenderMode,
    pub skip_hidden_shapes: bool,
    /// Whether a gesture is under way, so that refining a draft would be wasted.
    pub is_interacting: bool,
    /// Whether a faint grid stands in for missing land.
    pub show_guide: bool,
    pub overlays: Option<&'a OverlayParams>,
    /// A prop that has yet to be placed.
    pub ghost: Option<&'a PropInstance>,
    pub character: Option<&'a Character>,
}

impl<'a> Scene<'a> {
    /// A shaded scene at time 0, with nothing optional.
    pub fn new(land: &'a ResidentTiles, contents: &'a Contents, camera: Camera) -> Self {
        Self {
            resident: land,
            far: None,
            baked: None,
            baked_stats_only: false,
            contents,
            camera,
            shading: Shading::Shaded,
            arena_seconds: 0.0,
            flow_seconds: 0.0,
            flow_offsets: &[],
            lava_mode: LavaRenderMode::Simplex,
            skip_hidden_shapes: false,
            is_interacting: false,
            show_guide: false,
            overlays: None,
            ghost: None,
            character: None,
        }
    }

    /// The pours that reach into an area, and are not hidden.
    pub(super) fn pours_in(&self, area: Area) -> impl Iterator<Item = &'a Pour> {
        let skips_hidden = self.skip_hidden_shapes;
        self.contents.pours.overlapping(area).filter(move |pour| !(skips_hidden && pour.hidden))
    }
}

/// A rectangle of a texture that takes sRGB values as they are. The rest of the texture is cleared.
pub(crate) struct RenderTarget<'a> {
    pub view: &'a wgpu::TextureView,
    pub origin: UVec2,
    pub size: UVec2,
}

impl RenderTarget<'_> {
    pub(super) fn begin_pass<'e>(
        &self,
        label: &str,
        load: wgpu::LoadOp<wgpu::Color>,
        encoder: &'e mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'e> {
        let mut pass = PassAttachments::colour(self.view, load).begin_pass(label, encoder);
        let origin = self.origin.as_vec2();
        let size = self.size.as_vec2();
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
        pass.set_scissor_rect(self.origin.x, self.origin.y, self.size.x, self.size.y);
        pass
    }
}
