//! Each shader module, as the WGSL files that make it up.

#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! shader {
    ($name:literal: $($file:literal),+) => {
        Shader { name: $name, source: concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+) }
    };
}

pub(crate) const SHADOW: Shader = shader!("shadow": "common/frame", "terrain/patch", "terrain/shadow");
pub(crate) const LAVA_MAP: Shader = shader!("lava map": "common/frame", "lava/wedge", "lava/lava_map");
pub(crate) const LAND: Shader = shader!(
    "land": "common/frame", "common/fullscreen", "terrain/patch", "lava/wedge", "lava/shore", "common/haze", "common/light", "terrain/material", "terrain/lighting", "terrain/ground", "terrain/gaps", "lava/pool", "common/sky", "common/debug_view", "terrain/far"
);
pub(crate) const BAKED: Shader = shader!("baked": "common/frame", "lava/shore", "common/haze", "common/light", "terrain/material", "terrain/lighting", "common/debug_view", "terrain/baked");
pub(crate) const PROPS: Shader = shader!("props": "common/frame", "lava/shore", "common/haze", "common/light", "props/instance", "props/prop");
pub(crate) const PROP_SHADOW: Shader =
    shader!("prop shadow": "common/frame", "props/instance", "props/shadow");
pub(crate) const LAVA: Shader = shader!("lava": "common/frame", "common/fullscreen", "lava/shore", "common/haze", "lava/heat", "lava/classic", "common/depth_single", "lava/composite");
pub(crate) const LAVA_MULTISAMPLED: Shader = shader!("multisampled lava": "common/frame", "common/fullscreen", "lava/shore", "common/haze", "lava/heat", "lava/classic", "common/depth_multi", "lava/composite");
pub(crate) const MARKS: Shader =
    shader!("marks": "common/frame", "common/fullscreen", "common/depth_single", "post/overlay");
pub(crate) const MARKS_MULTISAMPLED: Shader =
    shader!("multisampled marks": "common/frame", "common/fullscreen", "common/depth_multi", "post/overlay");
pub(crate) const FINISH: Shader = shader!("finish": "common/fullscreen", "post/post");
pub(crate) const KIT: Shader = shader!("kit": "lava/heat", "lava/classic", "lava/kit");
