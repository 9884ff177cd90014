//! Telling the images of a material apart by their names, as ambientCG, Poly Haven and others give them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Colour,
    Normal {
        points_down: bool,
    },
    Height,
    /// Roughness, occlusion, a preview and the like.
    Unused,
}

/// What a file's name says.
#[derive(Debug, PartialEq)]
pub(crate) struct Named {
    /// What the files of one set share: "rock023" for `Rock023_1K-PNG_Color`.
    pub set: String,
    /// None where the name does not say.
    pub role: Option<Role>,
}

fn role_of(word: &str, next: &str) -> Option<Role> {
    Some(match word {
        "color" | "colour" | "col" | "albedo" | "alb" | "diff" | "diffuse" | "basecolor" | "basecolour" => {
            Role::Colour
        }
        "normal" | "normals" | "nor" | "nrm" | "norm" => {
            Role::Normal { points_down: matches!(next, "dx" | "directx") }
        }
        "normalgl" => Role::Normal { points_down: false },
        "normaldx" => Role::Normal { points_down: true },
        "height" | "heightmap" | "disp" | "displacement" | "bump" => Role::Height,
        "roughness" | "rough" | "ao" | "ambientocclusion" | "occlusion" | "arm" | "orm" | "metalness"
        | "metallic" | "spec" | "specular" | "gloss" | "opacity" | "emission" | "mask" | "preview" => {
            Role::Unused
        }
        _ => return None,
    })
}

/// Takes a file's name without its extension.
pub(crate) fn recognise(stem: &str) -> Named {
    let lower = stem.to_lowercase();
    let words: Vec<&str> = lower.split(['_', '-', ' ', '.']).filter(|word| !word.is_empty()).collect();
    // The last such word decides, because a set may be called "rough_rock".
    let found =
        (0..words.len()).rev().find_map(|i| Some((i, role_of(words[i], words.get(i + 1).unwrap_or(&""))?)));
    let is_packaging = |word: &&str| {
        matches!(*word, "png" | "jpg" | "base")
            || word.strip_suffix('k').is_some_and(|size| size.parse::<u8>().is_ok())
    };
    let set = words[..found.map_or(words.len(), |(index, _)| index)]
        .iter()
        .copied()
        .filter(|word| !is_packaging(word));
    Named { set: set.collect::<Vec<_>>().join(" "), role: found.map(|(_, role)| role) }
}
