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
    "common/tint",
    "common/tone_map",
    "lava/classic",
    "lava/crust",
    "lava/edge",
    "lava/fall",
    "lava/fall_light",
    "lava/gbuffer",
    "lava/glow",
    "lava/glow_map",
    "lava/heat",
    "lava/heat_haze",
    "lava/kit",
    "lava/lava_map",
    "lava/layers",
    "lava/light_map",
    "lava/light_pyramid",
    "lava/look",
    "lava/maps",
    "lava/noise",
    "lava/particles",
    "lava/pool",
    "lava/pour",
    "lava/pour_grid",
    "lava/pour_maps",
    "lava/prepass",
    "lava/relief",
    "lava/river",
    "lava/screen",
    "lava/shore",
    "lava/slot",
    "lava/smoke",
    "lava/sprite",
    "lava/strand",
    "lava/surface",
    "lava/warning",
    "lava/warning_decal",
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

/// The lava kit's shader: its files joined into plain WGSL, with the names that games rely on.
pub(crate) fn lava_kit() -> String {
    let mut joined = String::new();
    let of_lava = ["noise", "look", "layers", "edge", "relief", "heat", "classic", "crust", "warning", "kit"];
    for path in ["common/tone_map".into()].into_iter().chain(of_lava.map(|name| format!("lava/{name}"))) {
        let paragraphs = source(&path).split("\n\n").filter(|paragraph| !paragraph.starts_with("#import"));
        joined += &Vec::from_iter(paragraphs).join("\n\n");
        joined.push('\n');
    }
    joined
}
