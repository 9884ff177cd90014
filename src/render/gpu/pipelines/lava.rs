//! The lava's pipelines, in the order in which a frame uses them.

use wgpu::{BlendFactor, BlendOperation, BlendState, TextureFormat};

use super::spec::{PipelineSpec, blend_by, blend_with, instance_layout};
use super::{BindGroupLayouts, GBUFFER_FORMAT, HDR_FORMAT, OWNER_FORMAT, PipelineKey};
use crate::lava::LavaRenderMode;
use crate::render::gpu::shader_composer::Shader;
use crate::render::gpu::vertex_formats::{
    OccluderInstance, PourBlockInstance, RiverInstance, StrandInstance, WedgeInstance,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LavaPass {
    Shore {
        clears: bool,
        has_level: bool,
    },
    PourShore,
    Owner {
        has_level: bool,
    },
    PourOwner,
    WarningMap {
        clears: bool,
        has_level: bool,
    },
    RiverCurrent,
    PourCurrent,
    LightSource,
    /// It is mixed into its target by the blend constant.
    LightBlur,
    GlowMap,
    Occluder,
    Pool,
    Bank {
        is_coarse: bool,
    },
    Pour,
    DebugStrand,
    Glow {
        has_one_look: bool,
    },
    GBuffer,
    Surface(LavaRenderMode),
    Heat(LavaRenderMode, TextureFormat),
    Warning,
    Strand,
    Splash,
    FallGlow,
    FallLight,
    Smoke,
    Embers,
    HeatHaze,
}

impl LavaPass {
    /// `samples` are the scene's, if the pass draws into the scene or has its depth bound.
    pub fn key(self, samples: u32) -> PipelineKey {
        PipelineKey::Lava { pass: self, samples }
    }

    pub(super) fn spec(self, samples: u32, layouts: &BindGroupLayouts) -> PipelineSpec<'_> {
        let BindGroupLayouts { frame, cascade, lighting, lava_maps, pour, post_source: source, .. } = layouts;
        let wedges = instance_layout::<WedgeInstance>(&WedgeInstance::ATTRIBUTES);
        let blocks = instance_layout::<PourBlockInstance>(&PourBlockInstance::ATTRIBUTES);
        let strands = instance_layout::<StrandInstance>(&StrandInstance::ATTRIBUTES);
        let over = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let depth = Some(Default::default());
        let mesh = |path, groups: &[_], [vertex, fragment]: [&'static str; 2], instances| {
            let shader = Shader::new(path);
            PipelineSpec {
                vertex: (shader, vertex),
                instances,
                ..PipelineSpec::full_screen(shader, groups, fragment, HDR_FORMAT)
            }
        };
        let in_scene = |path, groups: &[_], stages, instances| PipelineSpec {
            depth,
            samples,
            ..mesh(path, groups, stages, instances)
        };
        let all_groups = [frame, layouts.lava(samples), lava_maps, source];
        let screen = |path, fragment| {
            PipelineSpec::full_screen(
                Shader::new(path).with_samples(samples),
                &all_groups,
                fragment,
                HDR_FORMAT,
            )
        };
        let with_vertices = |path, vertex, instances, spec| PipelineSpec {
            vertex: (Shader::new(path).with_samples(samples), vertex),
            instances,
            ..spec
        };
        let effect = |path, vertex, instances, fragment_path, fragment| {
            with_vertices(
                path,
                vertex,
                instances,
                PipelineSpec { blend: over, ..screen(fragment_path, fragment) },
            )
        };
        let in_mode = |mode, fragment| PipelineSpec {
            layouts: vec![frame, layouts.lava(samples), &layouts.lava_gbuffer],
            constants: vec![("CLASSIC", (mode == LavaRenderMode::Classic).into())],
            ..screen("lava/surface", fragment)
        };
        match self {
            Self::Shore { clears, has_level } => PipelineSpec {
                constants: vec![("HAS_LEVEL", has_level.into())],
                blend: blend_with(if clears { BlendOperation::Min } else { BlendOperation::Max }),
                ..mesh("lava/lava_map", &[frame, cascade], ["vs_lava_map", "fs_lava_map"], wedges)
            },
            Self::PourShore => PipelineSpec {
                blend: blend_with(BlendOperation::Max),
                ..mesh(
                    "lava/pour_maps",
                    &[frame, cascade, pour],
                    ["vs_pour_cascade", "fs_pour_shore"],
                    blocks,
                )
            },
            Self::Owner { has_level } => PipelineSpec {
                constants: vec![("HAS_LEVEL", has_level.into())],
                fragment: Some(("fs_owner", OWNER_FORMAT)),
                depth,
                ..mesh("lava/lava_map", &[frame, cascade], ["vs_lava_map", ""], wedges)
            },
            Self::PourOwner => PipelineSpec {
                fragment: Some(("fs_pour_owner", OWNER_FORMAT)),
                depth,
                ..mesh("lava/pour_maps", &[frame, cascade, pour], ["vs_pour_cascade", ""], blocks)
            },
            Self::WarningMap { clears, has_level } => PipelineSpec {
                constants: vec![("HAS_LEVEL", has_level.into())],
                blend: blend_with(if clears { BlendOperation::Min } else { BlendOperation::Max }),
                ..mesh("lava/lava_map", &[frame, cascade], ["vs_lava_map", "fs_warning_map"], wedges)
            },
            Self::RiverCurrent => {
                let stretches = instance_layout::<RiverInstance>(&RiverInstance::ATTRIBUTES);
                PipelineSpec {
                    blend: over,
                    // It keeps how far a pour over it has cooled.
                    write_mask: !wgpu::ColorWrites::BLUE,
                    ..mesh("lava/river", &[frame], ["vs_river", "fs_river"], stretches)
                }
            }
            Self::PourCurrent => PipelineSpec {
                blend: over,
                ..mesh(
                    "lava/pour_maps",
                    &[frame, cascade, pour],
                    ["vs_pour_region", "fs_pour_current"],
                    blocks,
                )
            },
            Self::LightSource => screen("lava/light_pyramid", "fs_light_source"),
            Self::LightBlur => PipelineSpec {
                blend: blend_by(BlendFactor::Constant, BlendFactor::OneMinusConstant),
                ..screen("lava/light_pyramid", "fs_light_blur")
            },
            Self::GlowMap => {
                with_vertices("lava/glow_map", "vs_glow_map", None, screen("lava/glow_map", "fs_glow_map"))
            }
            Self::Occluder => {
                let props = instance_layout::<OccluderInstance>(&OccluderInstance::ATTRIBUTES);
                let darkens = PipelineSpec {
                    blend: blend_by(BlendFactor::Zero, BlendFactor::Src),
                    ..screen("lava/glow_map", "fs_occluder")
                };
                with_vertices("lava/glow_map", "vs_occluder", props, darkens)
            }
            Self::Pool => in_scene("lava/pool", &[frame, lighting], ["vs_pool", "fs_pool"], wedges),
            Self::Bank { is_coarse } => PipelineSpec {
                constants: vec![("IS_COARSE", is_coarse.into())],
                ..in_scene("lava/pool", &[frame, lighting], ["vs_bank", "fs_bank"], wedges)
            },
            Self::Pour => in_scene("lava/pour", &[frame, lighting, pour], ["vs_pour", "fs_pour"], blocks),
            Self::DebugStrand => in_scene("lava/strand", &[frame], ["vs_strand", "fs_debug_strand"], strands),
            Self::Glow { has_one_look } => PipelineSpec {
                depth,
                constants: vec![("HAS_ONE_LOOK", has_one_look.into())],
                ..screen("lava/prepass", "fs_glow")
            },
            Self::GBuffer => PipelineSpec {
                fragment: Some(("fs_gbuffer", GBUFFER_FORMAT)),
                colour_targets: 2,
                depth,
                depth_test: wgpu::CompareFunction::Less,
                writes_depth: false,
                ..screen("lava/prepass", "")
            },
            Self::Surface(mode) => PipelineSpec {
                depth,
                depth_test: wgpu::CompareFunction::Equal,
                writes_depth: false,
                ..with_vertices("lava/surface", "vs_lava", None, in_mode(mode, "fs_lava"))
            },
            Self::Heat(mode, format) => {
                PipelineSpec { fragment: Some(("fs_heat", format)), ..in_mode(mode, "") }
            }
            Self::Warning => PipelineSpec {
                blend: over,
                // The alpha is the lava's, for the bloom.
                write_mask: wgpu::ColorWrites::COLOR,
                layouts: vec![frame, layouts.lava(samples), source],
                ..screen("lava/warning_decal", "fs_warning")
            },
            Self::Strand => effect("lava/strand", "vs_strand", strands, "lava/fall", "fs_strand"),
            Self::Splash => effect("lava/fall", "vs_splash", strands, "lava/sprite", "fs_spark"),
            Self::FallGlow => effect("lava/fall", "vs_fall_glow", strands, "lava/sprite", "fs_puff"),
            Self::FallLight => {
                effect("lava/fall_light", "vs_fall_light", strands, "lava/fall_light", "fs_fall_light")
            }
            Self::Smoke => effect("lava/particles", "vs_smoke", None, "lava/sprite", "fs_puff"),
            Self::Embers => effect("lava/particles", "vs_ember", None, "lava/sprite", "fs_spark"),
            Self::HeatHaze => PipelineSpec {
                layouts: vec![frame, layouts.lava(samples), source, source],
                ..screen("lava/heat_haze", "fs_heat_haze")
            },
        }
    }
}
