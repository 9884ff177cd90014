//! A coarse picture of the whole map that says which look the far terrain's lava has.

use glam::{DVec2, UVec2};

use crate::lava::Area;
use crate::render::drawables::far::FarRenderer;
use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::store::pyramid::TEXELS;

const SIDE: u32 = 1024;

pub(crate) struct FarLooks {
    pub view: wgpu::TextureView,
    /// The far terrain's revision that it shows, or `None` while it is blank.
    revision: Option<u64>,
}

impl FarLooks {
    pub fn new(gpu: &Gpu) -> Self {
        let view =
            TextureSpec::sampled("far looks", UVec2::splat(SIDE), wgpu::TextureFormat::R8Unorm).create(gpu);
        Self { view, revision: None }
    }

    pub fn update(&mut self, far: &FarRenderer, map: Area, gpu: &Gpu) {
        let revision = far.nodes().any(|node| node.lava_looks > 1).then_some(far.revision);
        if std::mem::replace(&mut self.revision, revision) == revision {
            return;
        }
        let mut looks = vec![0_u8; (SIDE * SIDE) as usize];
        let to_texel = |position: DVec2| {
            ((position - map.min) / map.size() * f64::from(SIDE)).as_uvec2().min(UVec2::splat(SIDE - 1))
        };
        // Filtering draws lava up to a texel from where it lies, so a margin is filled first.
        for reach in [1.5, 0.5] {
            for node in far.nodes().filter(|node| node.lava_looks > 0) {
                let metres = node.id.side_metres() / TEXELS as f64;
                let texels = node.texels[0].iter().zip(&node.texels[1]).enumerate();
                for (index, (_, &[.., look])) in texels.filter(|(_, (colour, _))| colour[3] > 0) {
                    let centre = node.id.area().min
                        + (DVec2::new((index % TEXELS) as f64, (index / TEXELS) as f64) + 0.5) * metres;
                    let [min, max] = [-reach, reach].map(|texels| to_texel(centre + texels * metres));
                    for y in min.y..=max.y {
                        looks[(y * SIDE + min.x) as usize..=(y * SIDE + max.x) as usize].fill(look);
                    }
                }
            }
        }
        gpu.write_texture(self.view.texture().as_image_copy(), SIDE, &looks);
    }
}
