//! Units of length and angle, by their names and their EPSG codes.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

/// What heights may be measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Unit {
    #[value(name = "m", aliases = ["metre", "metres", "meter", "meters"])]
    Metre,
    #[value(name = "dm")]
    Decimetre,
    #[value(name = "cm")]
    Centimetre,
    #[value(name = "mm")]
    Millimetre,
    #[value(name = "ft", aliases = ["foot", "feet"])]
    Foot,
    #[value(name = "us-ft")]
    SurveyFoot,
}

impl Unit {
    pub fn metres(self) -> f64 {
        match self {
            Self::Metre => 1.0,
            Self::Decimetre => 0.1,
            Self::Centimetre => 0.01,
            Self::Millimetre => 0.001,
            Self::Foot => 0.3048,
            Self::SurveyFoot => 1200.0 / 3937.0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Metre => "Metres",
            Self::Decimetre => "Decimetres",
            Self::Centimetre => "Centimetres",
            Self::Millimetre => "Millimetres",
            Self::Foot => "Feet",
            Self::SurveyFoot => "US survey feet",
        }
    }

    pub fn of(metres: f64) -> Option<Self> {
        let all = <Self as clap::ValueEnum>::value_variants();
        all.iter().copied().find(|unit| (unit.metres() / metres - 1.0).abs() < 1e-7)
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase).collect()
}

/// The metres in the kind of foot that a text mentions, as in `NAD83 / Texas Central (ftUS)` or `Foot_US`.
pub(super) fn feet_mentioned(text: &str) -> Option<f64> {
    let words = words(text);
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    let unit = if has(&["us", "survey", "ftus", "usft"]) { Unit::SurveyFoot } else { Unit::Foot };
    has(&["ft", "foot", "feet", "ftus", "usft"]).then(|| unit.metres())
}

/// The metres in a band's unit, which is free text such as `cm`, `Meter` or `metres above sea level`.
pub(super) fn metres_of_name(name: &str) -> Option<f64> {
    let of_word = |word: &String| {
        let symbol = match word.replace("meter", "metre").trim_end_matches('s') {
            "metre" | "masl" | "gpm" => "m",
            "kilometre" => "km",
            "decimetre" => "dm",
            "centimetre" => "cm",
            "millimetre" => "mm",
            "inch" | "inche" => "in",
            "yard" => "yd",
            "fathom" => "fath",
            // As in "height in metres".
            "in" if name.len() > 2 => return None,
            _ => word,
        };
        proj4rs::units::find_units(symbol).map(|unit| unit.to_meter)
    };
    feet_mentioned(name).or_else(|| words(name).iter().find_map(of_word))
}

pub(super) fn metres_of_code(code: u16) -> Option<f64> {
    let symbol = match code {
        1025 => "mm",
        1033 => "cm",
        9001 => "m",
        9002 => "ft",
        9003 => return Some(Unit::SurveyFoot.metres()),
        9005 => return Some(0.304_797_265_4),
        9014 => "fath",
        9033 => "us-ch",
        9036 => "km",
        9096 => "yd",
        9097 => "ch",
        9098 => "link",
        _ => return None,
    };
    proj4rs::units::find_units(symbol).map(|unit| unit.to_meter)
}

pub(super) fn radians_of_code(code: u16) -> Option<f64> {
    Some(match code {
        9101 => 1.0,
        9102 | 9122 => PI / 180.0,
        9103 => PI / 180.0 / 60.0,
        9104 => PI / 180.0 / 3600.0,
        9105 | 9106 => PI / 200.0,
        _ => return None,
    })
}
