//! The rules of `docs/architecture.md`.

use std::path::Path;

use crate::common;

/// From the top: each module, and what it may not name.
const LAYERS: [(&str, &[&str]); 23] = [
    ("error", &["wgpu", "egui", "winit"]),
    ("math", &["wgpu", "egui", "winit"]),
    ("progress", &["wgpu", "egui", "winit"]),
    ("lava", &["wgpu", "egui", "winit", "fs", "Path"]),
    ("world", &["wgpu", "egui", "winit", "fs", "Path"]),
    ("store", &["wgpu", "egui", "winit"]),
    ("map", &["wgpu", "egui", "winit"]),
    ("nav", &["wgpu", "egui", "winit"]),
    ("formats", &["wgpu", "egui", "winit", "fs", "Path", "Document"]),
    ("assets", &["wgpu", "egui", "winit"]),
    ("vcs", &["wgpu", "egui", "winit"]),
    ("edit", &["wgpu", "egui", "winit", "fs", "Path", "Instant", "SystemTime"]),
    ("script", &["wgpu", "egui", "winit"]),
    ("mergetool", &["wgpu", "egui", "winit"]),
    ("bake", &["wgpu", "egui", "winit", "Instant", "SystemTime"]),
    ("check", &["wgpu", "egui", "winit"]),
    ("export", &["wgpu", "egui", "winit"]),
    ("view", &["wgpu", "egui", "winit"]),
    ("render", &["egui", "winit"]),
    ("capture", &["wgpu", "egui", "winit"]),
    ("editor", &["wgpu", "egui", "winit", "Instant"]),
    ("ui", &[]),
    ("cli", &[]),
];

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn layer_of(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.0 == name)
}

/// The top-level modules in a line's `crate::` paths, including the form `crate::{one, other}`.
fn modules_named(line: &str) -> impl Iterator<Item = &str> {
    let paths = line.split("crate::").skip(1);
    let paths =
        paths.flat_map(|rest| rest.strip_prefix('{').map_or(vec![rest], |list| list.split(", ").collect()));
    paths.filter_map(|path| path.split(|letter| !is_name(letter)).next())
}

#[test]
fn each_module_uses_only_those_above_it() {
    let is_test = |file: &Path| file.to_string_lossy().contains("test");
    let sources = common::files(&common::in_project("src"));
    for (file, bytes) in sources
        .iter()
        .filter(|(file, _)| !is_test(file) && !["lib.rs", "main.rs"].map(Path::new).contains(&file.as_path()))
    {
        let module = file.iter().next().unwrap().to_string_lossy();
        let layer =
            layer_of(module.trim_end_matches(".rs")).unwrap_or_else(|| panic!("{module} has no layer"));
        for line in
            std::str::from_utf8(bytes).unwrap().lines().filter(|line| !line.trim_start().starts_with("//"))
        {
            for used in modules_named(line) {
                assert!(
                    layer_of(&used.to_lowercase()).is_some_and(|used| used <= layer),
                    "{}: {line}",
                    file.display()
                );
            }
            // The XML parser's type shares its name with a map's.
            let names = line.replace("roxmltree::Document", "");
            assert!(
                !names.split(|letter| !is_name(letter)).any(|word| LAYERS[layer].1.contains(&word)),
                "{}: {line}",
                file.display()
            );
        }
    }
}
