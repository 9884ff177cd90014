//! Groups images into materials by the naming conventions of Unreal, Unity, Substance, Quixel, Poliigon, ambientCG and
//! Poly Haven.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureRole {
    Colour,
    Normal,
    /// A height map, with the band that holds the height if it is channel-packed.
    Height(Option<&'static str>),
    /// Roughness, occlusion, a packed map, a preview and the like.
    Unused,
}

/// Words that name a role anywhere in a file name. If two images have the same role, the earlier word wins.
const WORDS: [(TextureRole, &str); 4] = [
    (TextureRole::Colour, "basecolor basecolour albedo basemap maintex color colour col alb diffuse diff"),
    (TextureRole::Normal, "normal normals normalgl normaldx nor nrm norm nrml nml"),
    (TextureRole::Height(None), "displacement displace disp height heightmap hgt parallax"),
    (
        TextureRole::Unused,
        "roughness rgh glossiness smoothness ao occlusion ambientocclusion cavity curvature metalness metallic \
         specular spec refl reflection reflectivity opacity transparency translucency transmission emission emissive \
         sss thickness orm rma mra mrao aorm maskmap preview thumb thumbnail",
    ),
];
/// Words that could also be part of a set's name, as in `Rough_Rock`, and so count only as a suffix.
const ENDINGS: [(TextureRole, &str); 6] = [
    (TextureRole::Colour, "bc dif d c b a"),
    (TextureRole::Normal, "n nm"),
    (TextureRole::Height(None), "h ht dp bump"),
    (TextureRole::Height(Some("3")), "ord ordp"),
    (TextureRole::Height(Some("1")), "dpr"),
    (TextureRole::Unused, "rough gloss mask masks alpha fuzz sphere arm mr ms rm r m s e o"),
];
/// Maps that may be packed into the alpha of a colour or normal map, as in `AlbedoTransparency`.
const PACKED_ALPHA_WORDS: &str = "transparency opacity alpha smoothness roughness rgh height ht bump";
/// Qualifiers that make a colour or normal map a different kind of map, as in `SpecularColor`.
const OTHER_KINDS: &str = "specular spec emissive emission scattering subsurface sheen bent detail";
const FORMAT_WORDS: &str =
    "png jpg jpeg tif tiff tga exr map tex texture base mixed hires srgb linear raw bit seamless";
/// Map names used by Substance's export presets for Unreal and Unity.
const UNREAL_ENDINGS: [&str; 1] = ["occlusionroughnessmetallic"];
const UNITY_ENDINGS: [&str; 5] =
    ["albedotransparency", "metallicsmoothness", "specularsmoothness", "maskmap", "basemap"];

fn is_in(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|entry| entry == word)
}

fn look_up(table: &[(TextureRole, &str)], word: &str) -> Option<(TextureRole, usize)> {
    let mut all =
        table.iter().flat_map(|&(role, words)| words.split_whitespace().map(move |entry| (role, entry)));
    all.clone().position(|(_, entry)| entry == word).and_then(|rank| Some((all.nth(rank)?.0, rank)))
}

/// Splits a name into lower-case words at separators and capitals: `T_MossyRock_AO` gives `t`, `mossy`, `rock` and
/// `ao`.
fn words_of(stem: &str) -> Vec<String> {
    let stem = [("OpenGL", "_gl"), ("OpenGl", "_gl"), ("DirectX", "_dx"), ("ORDp", "ORD"), ("DpR", "DPR")]
        .iter()
        .fold(stem.to_owned(), |stem, (whole, word)| stem.replace(whole, word));
    let letters = Vec::from_iter(stem.chars());
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| letters[before]);
        let starts_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && before.is_some_and(|before| before.is_lowercase() || starts_word) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
        .to_lowercase()
        .split(['_', '-', ' ', '.'])
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

fn convention(word: &str) -> Option<bool> {
    match word {
        "dx" | "directx" | "normaldx" => Some(true),
        "gl" | "ogl" | "opengl" | "normalgl" => Some(false),
        _ => None,
    }
}

/// Whether a word is a size, bit depth, variant or format: `2k`, `1024x1024`, `16bit`, `var1`, `lod0` or `png`.
fn is_format_word(word: &str) -> bool {
    let bare = word.replace(|letter: char| letter.is_ascii_digit(), "");
    let is_size =
        word.parse::<u32>().is_ok_and(|size| size == 1001 || (size >= 128 && size.is_power_of_two()));
    is_size || is_in(FORMAT_WORDS, word) || (bare != word && is_in("k x px bit var lod", &bare))
}

/// The set and role parsed from one file's name.
struct ParsedTextureName {
    set: Vec<String>,
    role: Option<TextureRole>,
    /// Lower is better.
    rank: usize,
    /// The single letter that gave the role, if any. It may only distinguish variants.
    letter: Option<String>,
    is_green_down: Option<bool>,
}

/// Finds the word that names the role, and returns its index, the role and its rank.
fn role_word(words: &[String]) -> Option<(usize, TextureRole, usize)> {
    let is_trailing =
        |word: &String| is_format_word(word) || word.parse::<u8>().is_ok() || convention(word).is_some();
    let last = words.iter().rposition(|word| !is_trailing(word) || look_up(&WORDS, word).is_some())?;
    let role_at = |index: usize| {
        let word = words[index].as_str();
        let with_next = words.get(index + 1).and_then(|next| look_up(&WORDS, &format!("{word}{next}")));
        let plain =
            with_next.or(look_up(&WORDS, word.trim_end_matches(|letter: char| letter.is_ascii_digit())));
        // Between otherwise equal maps, prefer the 16-bit one.
        let is_16_bit = words[index..].iter().any(|word| word.contains("16") && !word.ends_with('k'));
        let plain = plain.map(|(role, rank)| (role, 2 * rank + usize::from(!is_16_bit)));
        let is_suffix = index == last && (index > 0 || word.len() > 2);
        let ending = if is_suffix { look_up(&ENDINGS, word) } else { None };
        plain.or(ending.map(|(role, rank)| (role, 1000 + rank))).map(|(role, rank)| (index, role, rank))
    };
    // The last match wins, because a set may be called `normal_stone`.
    let (index, role, rank) = (0..words.len()).rev().find_map(role_at)?;
    let Some(before) = index.checked_sub(1) else { return Some((index, role, rank)) };
    Some(match role_at(before) {
        Some((_, main_role @ (TextureRole::Colour | TextureRole::Normal), rank))
            if is_in(PACKED_ALPHA_WORDS, &words[index]) =>
        {
            (before, main_role, rank + 1)
        }
        _ if role != TextureRole::Unused && is_in(OTHER_KINDS, &words[before]) && before > 0 => {
            (before, TextureRole::Unused, rank)
        }
        _ => (index, role, rank),
    })
}

fn parse_name(stem: &str) -> ParsedTextureName {
    let mut words = words_of(stem);
    // Poliigon ends each name with its workflow, as in `_COL_2K_METALNESS`.
    if let [before @ .., size, workflow] = &words[..]
        && is_format_word(size)
        && is_in("metalness specular", workflow)
        && role_word(before).is_some()
    {
        words.pop();
    }
    let found = role_word(&words);
    let (before, after) =
        found.map_or((&words[..], &[][..]), |(index, ..)| (&words[..index], &words[index + 1..]));
    let is_name = |word: &&String| !is_format_word(word) && convention(word).is_none();
    let mut set = Vec::from_iter(before.iter().filter(is_name).cloned());
    if found.is_some_and(|(_, role, _)| role == TextureRole::Unused) {
        // As in `OcclusionRoughnessMetallic`.
        while set.pop_if(|word| word == "ambient" || look_up(&WORDS[3..], word).is_some()).is_some() {}
    }
    let is_first = set.is_empty();
    let is_number = |word: &&String| word.parse::<u8>().is_ok_and(|number| ![8, 16, 32].contains(&number));
    let is_role = |word: &&String| look_up(&WORDS, word).is_some();
    set.extend(
        after.iter().filter(is_name).filter(|word| is_number(word) || (is_first && !is_role(word))).cloned(),
    );
    let is_unreal = set.len() > 1 && set[0] == "t";
    let stated = words.iter().rev().find_map(|word| convention(word));
    let letter = found.map(|(index, ..)| words[index].clone()).filter(|word| word.len() == 1);
    ParsedTextureName {
        set: set.split_off(is_unreal.into()),
        role: found.map(|(_, role, _)| role),
        rank: found.map_or(0, |(.., rank)| rank),
        letter,
        is_green_down: stated.or(is_unreal.then_some(true)),
    }
}

/// The role implied by a name alone. A single-letter suffix is too ambiguous to count.
pub(crate) fn role(stem: &str) -> Option<TextureRole> {
    Some(parse_name(stem)).filter(|parsed| parsed.letter.is_none())?.role
}

/// Whether a normal map's green points down, if its name or the other names in its set imply that.
pub(crate) fn is_green_down<'a>(normal: &str, set: impl Iterator<Item = &'a str>) -> Option<bool> {
    let joined = Vec::from_iter(set.map(|stem| words_of(stem).concat()));
    let has = |endings: &[&str]| joined.iter().any(|name| endings.iter().any(|ending| name.contains(ending)));
    parse_name(normal)
        .is_green_down
        .or(has(&UNREAL_ENDINGS).then_some(true))
        .or(has(&UNITY_ENDINGS).then_some(false))
}

/// The images of one material.
#[derive(Debug, Default)]
pub(crate) struct TextureSet {
    /// The set's name, which is empty if the images are named only by role.
    pub name: String,
    /// Each image's index and role, with the best candidate for a role first.
    pub images: Vec<(usize, TextureRole)>,
}

/// Groups a folder's images by their names without extensions. `picked` is an image that the user chose individually,
/// which is never discarded as an unknown kind of map.
pub(crate) fn group_into_sets(stems: &[String], picked: Option<usize>) -> Vec<TextureSet> {
    let mut all = Vec::from_iter(stems.iter().map(|stem| parse_name(stem)));
    // `Rock_A`, `Rock_B` and `Rock_C` are three rocks.
    let mut letters: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for parsed in all.iter().filter(|parsed| parsed.role == Some(TextureRole::Colour)) {
        letters.entry(parsed.set.concat()).or_default().extend(parsed.letter.clone());
    }
    for parsed in &mut all {
        let are_variants = |letters: &Vec<String>| letters.iter().any(|letter| *letter != letters[0]);
        if let Some(letter) =
            parsed.letter.take_if(|_| letters.get(&parsed.set.concat()).is_some_and(are_variants))
        {
            parsed.set.push(letter);
            parsed.role = None;
        }
    }

    let mut sets: BTreeMap<String, TextureSet> = BTreeMap::new();
    let mut order = Vec::from_iter(all.iter().enumerate());
    order
        .sort_by_key(|(_, parsed)| (parsed.role.is_none(), parsed.rank, parsed.is_green_down != Some(false)));
    let keys = |has_role: fn(TextureRole) -> bool| {
        BTreeSet::from_iter(
            all.iter().filter(|parsed| parsed.role.is_some_and(has_role)).map(|parsed| parsed.set.concat()),
        )
    };
    let with_colour = keys(|role| role == TextureRole::Colour);
    let with_others = keys(|role| role != TextureRole::Colour);
    for (index, parsed) in order {
        let mut key = parsed.set.concat();
        let mut role = parsed.role.unwrap_or(TextureRole::Colour);
        // A map of an unknown kind, such as `Slate_Anisotropy`, beside a set that names its roles.
        let parent = parsed.set[..parsed.set.len().saturating_sub(1)].concat();
        let is_lone = parsed.role.is_none() && !with_colour.contains(&key) && !with_others.contains(&key);
        let is_beside_set =
            !parent.is_empty() && with_colour.contains(&parent) && with_others.contains(&parent);
        if is_lone && is_beside_set && picked != Some(index) {
            key = parent;
            role = TextureRole::Unused;
        }
        let set =
            sets.entry(key).or_insert_with(|| TextureSet { name: parsed.set.join(" "), images: Vec::new() });
        set.images.push((index, role));
    }
    sets.into_values().collect()
}
