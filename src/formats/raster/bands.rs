//! Selects among a file's bands, or an EXR's channels, by name.

use super::{BandRequest, Raster};
use crate::error::{Error, Result, ensure};
use crate::formats::ImportNote;
use crate::formats::note::BAND;

pub(super) const RGB: [&str; 3] = ["red", "green", "blue"];
pub(super) const ALPHA: &str = "alpha";
/// Words that name a height band, the most likely first.
const HEIGHT_WORDS: [&str; 13] = [
    "height",
    "heights",
    "heightmap",
    "heightfield",
    "elevation",
    "elev",
    "dtm",
    "dem",
    "dsm",
    "altitude",
    "displacement",
    "terrain",
    "ground",
];
const MAX_BANDS: usize = 1024;
const MAX_LISTED: usize = 8;

fn has_word(name: &str, word: &str) -> bool {
    name.split(|letter: char| !letter.is_alphabetic()).any(|part| part.eq_ignore_ascii_case(word))
}

pub(super) fn is_height_name(name: &str) -> bool {
    HEIGHT_WORDS.iter().any(|word| has_word(name, word))
}

/// The default name of an unnamed band.
pub(super) fn numbered(index: usize) -> String {
    format!("band {}", index + 1)
}

/// The bands that are read, in the order of a [`Raster`]'s channels.
pub(super) struct BandSelection {
    pub kept: Vec<usize>,
    names: Vec<String>,
    note: Option<ImportNote>,
}

/// Each band's layer and channel in lower case: `ViewLayer.Combined.R` is `viewlayer.combined` and `r`.
struct BandNames(Vec<(String, String)>);

impl BandNames {
    fn find(&self, layer: &str, channel: &str) -> Option<usize> {
        let is_match = |name: &str| name == channel || name == &channel[..1];
        self.0.iter().position(|(band_layer, name)| band_layer == layer && is_match(name))
    }

    fn rgb(&self, layer: &str) -> Option<Vec<usize>> {
        RGB.iter().map(|channel| self.find(layer, channel)).collect()
    }

    fn alpha_of(&self, band: usize) -> Option<usize> {
        self.find(&self.0[band].0, ALPHA).filter(|&alpha| alpha != band)
    }

    /// The RGB bands of the default layer, or else of Blender's Combined pass, or else of any layer.
    fn colours(&self) -> Option<Vec<usize>> {
        let layers = || self.0.iter().map(|(layer, _)| layer.as_str());
        let combined = layers().find(|layer| layer.ends_with("combined"));
        self.rgb("").or_else(|| self.rgb(combined?)).or_else(|| layers().find_map(|layer| self.rgb(layer)))
    }

    /// The bands named as heights: by exact channel name, or else by a word in a channel's name or in a layer's.
    fn named_height(&self) -> Option<Vec<usize>> {
        let first = |is_match: fn(&(String, String), &str) -> bool| {
            let is_height = |word| {
                self.0
                    .iter()
                    .position(|band| !["a", ALPHA].contains(&band.1.as_str()) && is_match(band, word))
            };
            HEIGHT_WORDS.into_iter().find_map(is_height)
        };
        let channel =
            first(|(_, name), word| name == word).or_else(|| first(|(_, name), word| has_word(name, word)));
        channel.map(|band| vec![band]).or_else(|| {
            let band = first(|(layer, _), word| has_word(layer, word))?;
            self.rgb(&self.0[band].0).or(Some(vec![band]))
        })
    }

    /// The band to use as greyscale: luminance, red or depth, or else the first that is not alpha.
    fn grey(&self) -> usize {
        let named = ["y", "r", "z"].iter().find_map(|grey| self.0.iter().position(|(_, name)| name == grey));
        named.or(self.0.iter().position(|(_, name)| name != "a" && name != ALPHA)).unwrap_or(0)
    }
}

fn list(names: &[String]) -> String {
    let more = if names.len() > MAX_LISTED { " and more" } else { "" };
    names[..names.len().min(MAX_LISTED)].join(", ") + more
}

pub(super) fn check_count(bands: usize) -> Result<()> {
    ensure!((1..=MAX_BANDS).contains(&bands), "it has {bands} bands, and must have from 1 to {MAX_BANDS}");
    Ok(())
}

pub(super) fn choose(names: Vec<String>, request: BandRequest) -> Result<BandSelection> {
    check_count(names.len())?;
    let split = |name: &String| {
        let name = name.to_lowercase();
        name.rsplit_once('.')
            .map_or((String::new(), name.clone()), |(layer, channel)| (layer.into(), channel.into()))
    };
    let parts = BandNames(names.iter().map(split).collect());
    let is_unnamed = names.iter().enumerate().all(|(index, name)| *name == numbered(index) || name == ALPHA);
    let grey = || vec![parts.grey()];
    let mut kept = match request {
        BandRequest::Named(name) => {
            let name = name.trim().to_lowercase();
            let numbered = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let band = (names.iter().position(|candidate| candidate.to_lowercase() == name))
                .or(numbered.filter(|&band| band < names.len()))
                .or(parts.0.iter().position(|(_, candidate)| *candidate == name));
            let absent = || Error::new(format_args!("it has no band {name:?}, only {}", list(&names)));
            vec![band.ok_or_else(absent)?]
        }
        BandRequest::Height => parts.named_height().or_else(|| parts.colours()).unwrap_or_else(grey),
        BandRequest::Colour => {
            let in_order = (is_unnamed || (names.len() >= 3 && parts.named_height().is_none()))
                .then(|| Vec::from_iter(0..names.len().min(4)));
            parts.colours().or(in_order).or_else(|| parts.named_height()).unwrap_or_else(grey)
        }
    };
    let first = kept[0];
    let taken = kept.len();
    kept.extend(parts.alpha_of(first).filter(|alpha| !kept.contains(alpha) && taken % 2 == 1));

    let layer = names[first].rsplit_once('.').map(|(layer, _)| layer);
    let was_ambiguous = kept.len() < names.len() || (layer.is_some() && names.len() > 1);
    let note = (request == BandRequest::Height && was_ambiguous).then(|| {
        let taken = if taken == 1 { &names[first] } else { layer.unwrap_or("its colour") };
        let text =
            format!("It has {} bands ({}), and the land is read from {taken}", names.len(), list(&names));
        ImportNote::with_option(BAND, text)
    });
    Ok(BandSelection { kept, names, note })
}

impl BandSelection {
    pub fn apply_to(self, raster: &mut Raster) {
        raster.notes.extend(self.note);
        raster.bands = self.names;
    }
}
