//! The WGSL files, embedded. Each names what it uses from the others in `#import` lines, in `naga_oil`'s syntax.

macro_rules! embed {
    ($($path:literal),+ $(,)?) => {
        [$(($path, include_str!(concat!("../../shaders/", $path, ".wgsl")))),+]
    };
}

/// Each file's path in `shaders/`, without its extension, and its source.
pub(crate) const FILES: &[(&str, &str)] = &embed![
    "common/cascade",
    "common/debug_view",
    "common/depth",
    "common/frame",
    "common/fullscreen",
    "common/haze",
    "common/light",
    "common/sky",
    "lava/classic",
    "lava/composite",
    "lava/heat",
    "lava/kit",
    "lava/lava_map",
    "lava/pool",
    "lava/shore",
    "lava/wedge",
    "post/overlay",
    "post/post",
    "props/instance",
    "props/prop",
    "props/shadow",
    "terrain/baked",
    "terrain/debug_view",
    "terrain/far",
    "terrain/gaps",
    "terrain/ground",
    "terrain/ground_vertex",
    "terrain/lighting",
    "terrain/material",
    "terrain/patch",
    "terrain/shadow",
    "terrain/splat",
];

pub(crate) fn source(path: &str) -> &'static str {
    let file = FILES.iter().find(|(listed, _)| *listed == path);
    file.unwrap_or_else(|| panic!("shaders/{path}.wgsl is not embedded")).1
}

/// The lava kit's shader: its three files joined into plain WGSL, with the names that games rely on.
pub(crate) fn lava_kit() -> String {
    let mut joined = String::new();
    for path in ["lava/heat", "lava/classic", "lava/kit"] {
        let paragraphs = source(path).split("\n\n").filter(|paragraph| !paragraph.starts_with("#import"));
        joined += &Vec::from_iter(paragraphs).join("\n\n");
    }
    joined
}
