//! Sorting images into materials by their names, as Unreal, Unity, Substance, Quixel, Poliigon, ambientCG and Poly
//! Haven give them.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureRole {
    Colour,
    Normal,
    /// With its band, in a packed map.
    Height(Option<&'static str>),
    /// Roughness, occlusion, a packed map, a preview and the like.
    Unused,
}

/// Words that name a role wherever they stand. Of two images in one role, the earlier word's is taken.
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
/// Words that may as well be part of a set's name, as in `Rough_Rock`, and so count only at the end.
const ENDINGS: [(TextureRole, &str); 6] = [
    (TextureRole::Colour, "bc dif d c b a"),
    (TextureRole::Normal, "n nm"),
    (TextureRole::Height(None), "h ht dp bump"),
    (TextureRole::Height(Some("3")), "ord ordp"),
    (TextureRole::Height(Some("1")), "dpr"),
    (TextureRole::Unused, "rough gloss mask masks alpha fuzz sphere arm mr ms rm r m s e o"),
];
/// What is packed into the alpha of a colour or a normal map, as in `AlbedoTransparency`.
const PACKED_ALPHA_WORDS: &str = "transparency opacity alpha smoothness roughness rgh height ht bump";
/// What makes a colour another map's, as in `SpecularColor`, or a normal another kind's.
const OTHER_KINDS: &str = "specular spec emissive emission scattering subsurface sheen bent detail";
const FORMAT_WORDS: &str =
    "png jpg jpeg tif tiff tga exr map tex texture base mixed hires srgb linear raw bit seamless";
/// What Substance's presets for Unreal and for Unity call their maps.
const UNREAL_ENDINGS: [&str; 1] = ["occlusionroughnessmetallic"];
const UNITY_ENDINGS: [&str; 5] =
    ["albedotransparency", "metallicsmoothness", "specularsmoothness", "maskmap", "basemap"];

fn is_in(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|own| own == word)
}

fn look_up(table: &[(TextureRole, &str)], word: &str) -> Option<(TextureRole, usize)> {
    let mut all =
        table.iter().flat_map(|&(role, words)| words.split_whitespace().map(move |own| (role, own)));
    all.clone().position(|(_, own)| own == word).and_then(|rank| Some((all.nth(rank)?.0, rank)))
}

/// In lower case, split at separators and at capitals: `T_MossyRock_AO` has `t`, `mossy`, `rock` and `ao`.
fn words_of(stem: &str) -> Vec<String> {
    let stem = [("OpenGL", "_gl"), ("OpenGl", "_gl"), ("DirectX", "_dx"), ("ORDp", "ORD"), ("DpR", "DPR")]
        .iter()
        .fold(stem.to_owned(), |stem, (whole, word)| stem.replace(whole, word));
    let (letters, mut spaced) = (Vec::from_iter(stem.chars()), String::new());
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

/// A size, a depth, a variant or a format: `2k`, `1024x1024`, `16bit`, `var1`, `lod0` or `png`.
fn is_format_word(word: &str) -> bool {
    let bare = word.replace(|letter: char| letter.is_ascii_digit(), "");
    let is_size =
        word.parse::<u32>().is_ok_and(|size| size == 1001 || (size >= 128 && size.is_power_of_two()));
    is_size || is_in(FORMAT_WORDS, word) || (bare != word && is_in("k x px bit var lod", &bare))
}

/// What one file's name says.
struct ParsedTextureName {
    set: Vec<String>,
    role: Option<TextureRole>,
    /// Lower is better.
    rank: usize,
    /// The one letter that gave its role, which may only tell variants apart.
    letter: Option<String>,
    is_green_down: Option<bool>,
}

/// The word that names its role.
fn role_word(words: &[String]) -> Option<(usize, TextureRole, usize)> {
    let is_trailing =
        |word: &String| is_format_word(word) || word.parse::<u8>().is_ok() || convention(word).is_some();
    let last = words.iter().rposition(|word| !is_trailing(word) || look_up(&WORDS, word).is_some())?;
    let role_at = |index: usize| {
        let word = words[index].as_str();
        let with_next = words.get(index + 1).and_then(|next| look_up(&WORDS, &format!("{word}{next}")));
        let plain =
            with_next.or(look_up(&WORDS, word.trim_end_matches(|letter: char| letter.is_ascii_digit())));
        // Of two alike, 16 bits are better.
        let is_deep = words[index..].iter().any(|word| word.contains("16") && !word.ends_with('k'));
        let plain = plain.map(|(role, rank)| (role, 2 * rank + usize::from(!is_deep)));
        let ending = look_up(&ENDINGS, word).filter(|_| index == last && (index > 0 || word.len() > 2));
        plain.or(ending.map(|(role, rank)| (role, 1000 + rank))).map(|(role, rank)| (index, role, rank))
    };
    // The last decides, because a set may be called `normal_stone`.
    let (index, role, rank) = (0..words.len()).rev().find_map(role_at)?;
    let Some(before) = index.checked_sub(1) else { return Some((index, role, rank)) };
    Some(match role_at(before) {
        Some((_, own @ (TextureRole::Colour | TextureRole::Normal), rank))
            if is_in(PACKED_ALPHA_WORDS, &words[index]) =>
        {
            (before, own, rank + 1)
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

/// What a name says by itself. One letter says too little.
pub(crate) fn role(stem: &str) -> Option<TextureRole> {
    Some(parse_name(stem)).filter(|named| named.letter.is_none())?.role
}

/// Whether a normal map's green points down, if its name or those of its set tell.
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
    /// Empty where the images are named by their roles alone.
    pub name: String,
    /// Each image's number and role, the best of a role first.
    pub images: Vec<(usize, TextureRole)>,
}

/// Takes the names of a folder's images, without their extensions, and the one that was `picked` by itself.
pub(crate) fn group_into_sets(stems: &[String], picked: Option<usize>) -> Vec<TextureSet> {
    let mut all = Vec::from_iter(stems.iter().map(|stem| parse_name(stem)));
    // `Rock_A`, `Rock_B` and `Rock_C` are three rocks.
    let mut letters: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for named in all.iter().filter(|named| named.role == Some(TextureRole::Colour)) {
        letters.entry(named.set.concat()).or_default().extend(named.letter.clone());
    }
    for named in &mut all {
        let are_variants = |letters: &Vec<String>| letters.iter().any(|letter| *letter != letters[0]);
        if let Some(letter) =
            named.letter.take_if(|_| letters.get(&named.set.concat()).is_some_and(are_variants))
        {
            named.set.push(letter);
            named.role = None;
        }
    }

    let mut sets: BTreeMap<String, TextureSet> = BTreeMap::new();
    let mut order = Vec::from_iter(all.iter().enumerate());
    order.sort_by_key(|(_, named)| (named.role.is_none(), named.rank, named.is_green_down != Some(false)));
    let keys = |is_it: fn(TextureRole) -> bool| {
        BTreeSet::from_iter(
            all.iter().filter(|named| named.role.is_some_and(is_it)).map(|named| named.set.concat()),
        )
    };
    let (with_colour, with_others) =
        (keys(|role| role == TextureRole::Colour), keys(|role| role != TextureRole::Colour));
    for (index, named) in order {
        let (mut key, mut role) = (named.set.concat(), named.role.unwrap_or(TextureRole::Colour));
        // A map of an unknown kind, such as `Slate_Anisotropy`, beside a set that names its roles.
        let parent = named.set[..named.set.len().saturating_sub(1)].concat();
        let is_lone = named.role.is_none() && !with_colour.contains(&key) && !with_others.contains(&key);
        let is_beside_set =
            !parent.is_empty() && with_colour.contains(&parent) && with_others.contains(&parent);
        if is_lone && is_beside_set && picked != Some(index) {
            (key, role) = (parent, TextureRole::Unused);
        }
        let set =
            sets.entry(key).or_insert_with(|| TextureSet { name: named.set.join(" "), images: Vec::new() });
        set.images.push((index, role));
    }
    sets.into_values().collect()
}
