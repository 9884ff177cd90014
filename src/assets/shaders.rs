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

pub(crate) const SHADOW: Shader = shader!("shadow": "frame", "patch", "shadow");
pub(crate) const LAVA_MAP: Shader = shader!("lava map": "frame", "wedge", "lava_map");
pub(crate) const LAND: Shader = shader!(
    "land": "frame", "screen", "patch", "wedge", "shore", "haze", "light", "material", "land", "ground", "gaps", "pool", "sky", "inspect", "far"
);
pub(crate) const BAKED: Shader =
    shader!("baked": "frame", "shore", "haze", "light", "material", "land", "inspect", "baked");
pub(crate) const PROPS: Shader = shader!("props": "frame", "shore", "haze", "light", "instance", "prop");
pub(crate) const PROP_SHADOW: Shader = shader!("prop shadow": "frame", "instance", "prop_shadow");
pub(crate) const LAVA: Shader =
    shader!("lava": "frame", "screen", "shore", "haze", "heat", "classic", "depth_single", "lava");
pub(crate) const LAVA_MULTISAMPLED: Shader = shader!("multisampled lava": "frame", "screen", "shore", "haze", "heat", "classic", "depth_multi", "lava");
pub(crate) const MARKS: Shader = shader!("marks": "frame", "screen", "depth_single", "marks");
pub(crate) const MARKS_MULTISAMPLED: Shader =
    shader!("multisampled marks": "frame", "screen", "depth_multi", "marks");
pub(crate) const FINISH: Shader = shader!("finish": "screen", "finish");
pub(crate) const KIT: Shader = shader!("kit": "heat", "classic", "kit");
