//! What is to be drawn, and where.

use glam::{DVec3, UVec2};

use super::gpu::device::Attachments;
use crate::bake::BakedLand;
use crate::lava::{LATTICES, Mode};
use crate::view::{Camera, FarLand, Marks, Posed, Resident, Shading};
use crate::world::Contents;

/// The character of a play-test.
#[derive(Clone, PartialEq)]
pub(crate) struct Figure {
    pub feet: DVec3,
    pub limbs: Vec<Posed>,
    /// How much of the sky reaches it.
    pub openness: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub land: &'a Resident,
    /// What lies beyond the window.
    pub far: Option<&'a FarLand>,
    /// Drawn in place of the live land of its tiles, unless it is only to be counted.
    pub baked: Option<&'a BakedLand>,
    pub only_counts_baked: bool,
    pub contents: &'a Contents,
    pub camera: Camera,
    pub shading: Shading,
    /// The time that the shapes' keys are read at.
    pub arena_seconds: f64,
    /// The time that the lava flows by.
    pub flow_seconds: f64,
    /// Cells added to each lattice of the look.
    pub flow_offsets: &'a [DVec3],
    pub mode: Mode,
    pub hides_hidden_shapes: bool,
    /// Whether a gesture is under way, so that sharpening a draft would be wasted.
    pub is_changing: bool,
    /// Whether a faint grid stands in for missing land.
    pub shows_guide: bool,
    pub marks: Option<&'a Marks>,
    /// A prop that has yet to be placed.
    pub ghost: Option<&'a Posed>,
    pub figure: Option<&'a Figure>,
}

impl<'a> Scene<'a> {
    /// Shaded, and still at time 0.
    pub fn new(land: &'a Resident, contents: &'a Contents, camera: Camera) -> Self {
        Self {
            land,
            far: None,
            baked: None,
            only_counts_baked: false,
            contents,
            camera,
            shading: Shading::Shaded,
            arena_seconds: 0.0,
            flow_seconds: 0.0,
            flow_offsets: &[DVec3::ZERO; LATTICES],
            mode: Mode::Simplex,
            hides_hidden_shapes: false,
            is_changing: false,
            shows_guide: false,
            marks: None,
            ghost: None,
            figure: None,
        }
    }
}

/// A rectangle of a texture that takes sRGB values as they are. The rest of the texture is cleared.
pub(crate) struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Target<'_> {
    pub(super) fn begin<'e>(
        &self,
        label: &str,
        load: wgpu::LoadOp<wgpu::Color>,
        encoder: &'e mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'e> {
        let mut pass = Attachments::colour(self.view, load).begin(label, encoder);
        let (corner, size) = (self.corner.as_vec2(), self.size.as_vec2());
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.set_scissor_rect(self.corner.x, self.corner.y, self.size.x, self.size.y);
        pass
    }
}
