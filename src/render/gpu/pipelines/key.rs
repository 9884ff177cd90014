//! What tells one pipeline from another.

use wgpu::TextureFormat;

use super::LavaPass;

/// The override that lets a terrain shader discard pixels.
pub(super) const CUT: &str = "terrain::patch::CUT";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PipelineKey {
    Shadow { cut: bool },
    Terrain { variant: ShaderVariant, is_debug_view: bool, samples: u32 },
    Baked { variant: ShaderVariant, is_debug_view: bool, samples: u32 },
    BakedWireframe { samples: u32 },
    Prop { purpose: PropPass, is_cut: bool, is_two_sided: bool, is_foliage: bool },
    Impostor(PropPass),
    Far { cut: bool, samples: u32 },
    Skirt { samples: u32 },
    HoleInterior { samples: u32 },
    Guide { samples: u32 },
    Overlay { samples: u32, format: TextureFormat },
    Sky { is_night: bool, samples: u32 },
    Lava { pass: LavaPass, samples: u32 },
    BloomPrefilter,
    BloomDownsample,
    BloomUpsample,
    ToneMap { format: TextureFormat, antialias: bool },
    Copy(TextureFormat),
}

/// A variant of the terrain shader. `cut` means that it discards pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ShaderVariant {
    Painted { materials: u8, triplanar: bool, cut: bool },
    Damaged,
}

impl ShaderVariant {
    pub fn is_cut(self) -> bool {
        matches!(self, Self::Painted { cut: true, .. })
    }

    /// The values of the shader's override constants.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        let Self::Painted { materials, triplanar, cut } = self else { return Vec::new() };
        vec![
            ("terrain::material::MATERIALS", materials.into()),
            ("terrain::material::TRIPLANAR", triplanar.into()),
            (CUT, cut.into()),
        ]
    }

    /// The cheapest variant that blends this many materials.
    pub fn painted(count: usize, triplanar: bool, cut: bool) -> Self {
        Self::Painted {
            materials: [1, 4].into_iter().find(|&max| count <= max.into()).unwrap_or(16),
            triplanar,
            cut,
        }
    }
}

/// What a pass draws props into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PropPass {
    Shadow,
    Opaque {
        samples: u32,
    },
    /// The main pass, blended so that what lies behind shows through.
    Ghost {
        samples: u32,
    },
}
