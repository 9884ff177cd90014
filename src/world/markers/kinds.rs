//! The kinds of marker: a few that are built in, and those that a map defines.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{PlacedMarker, SPAWN};
use crate::error::{Error, Result, ensure, within};
use crate::lava::Colour;
use crate::math::hash;
use crate::world::{Collection, Item, ItemId, MapObject, Properties, is_default};

/// Colours that stand apart from one another, and from lava. Teams may be named after them.
pub(crate) const NAMED_COLOURS: [(&str, Colour); 8] = [
    ("red", Colour([0xff, 0x64, 0x64])),
    ("blue", Colour([0x5c, 0xa8, 0xff])),
    ("green", Colour([0x6c, 0xdc, 0x7c])),
    ("yellow", Colour([0xff, 0xdc, 0x50])),
    ("purple", Colour([0xb8, 0x8c, 0xff])),
    ("cyan", Colour([0x50, 0xe0, 0xe0])),
    ("pink", Colour([0xff, 0x90, 0xd0])),
    ("white", Colour([0xec, 0xec, 0xf0])),
];

/// The colour that a name mentions, as "Red team" does, or else one that follows from the name.
pub(crate) fn colour_for(name: &str) -> Colour {
    let name = name.to_lowercase();
    let is_mentioned = |colour: &&(&str, Colour)| {
        name.split(|letter: char| !letter.is_alphabetic()).any(|word| word == colour.0)
    };
    let hashed = NAMED_COLOURS[(hash::of_bytes(name.as_bytes()) % NAMED_COLOURS.len() as u64) as usize];
    NAMED_COLOURS.iter().find(is_mentioned).unwrap_or(&hashed).1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub(crate) enum MarkerIcon {
    #[default]
    Pin,
    Player,
    Gem,
    Heart,
    Bolt,
    Shield,
    Sword,
    Key,
    Coins,
    Chest,
    Star,
    Crown,
    Flag,
    Target,
    Door,
    Skull,
    Camera,
    Light,
    Sound,
    Talk,
}

pub(super) fn check_name(kind: &str) -> Result<()> {
    within("number of characters in the kind", kind.chars().count(), 1..=MarkerKind::MAX_NAME_CHARS)
}

fn yes() -> bool {
    true
}

fn is_yes(value: &bool) -> bool {
    *value
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MarkerKind {
    pub name: String,
    #[serde(default)]
    pub icon: MarkerIcon,
    /// Without one, it has a colour that follows from its name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<Colour>,
    /// The radius that a click gives a new marker. Without one it is a point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: Option<f64>,
    /// Its markers have these, unless they set their own.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
    /// Whether the fairness report compares the players' walks to its markers.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub contested: bool,
}

impl MarkerKind {
    pub const MAX_NAME_CHARS: usize = 64;

    pub fn plain(name: &str) -> Self {
        let properties = Properties::default();
        Self {
            name: name.into(),
            icon: MarkerIcon::Pin,
            colour: None,
            radius: None,
            properties,
            contested: true,
        }
    }

    pub fn colour(&self) -> Colour {
        self.colour.unwrap_or_else(|| colour_for(&self.name))
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.name.to_lowercase() == name.to_lowercase()
    }

    fn check(&self) -> Result<()> {
        check_name(&self.name)?;
        within("radius", self.radius.unwrap_or(*PlacedMarker::RADIUS.start()), PlacedMarker::RADIUS)?;
        self.properties.check()
    }
}

static BUILT_IN: LazyLock<[MarkerKind; 5]> = LazyLock::new(|| {
    let kind = |name, icon, colour| MarkerKind { icon, colour: Some(colour), ..MarkerKind::plain(name) };
    [
        MarkerKind { contested: false, ..kind(SPAWN, MarkerIcon::Player, Colour([0x7f, 0xd6, 0x9a])) },
        kind("pickup", MarkerIcon::Gem, colour_for("yellow")),
        MarkerKind { radius: Some(5.0), ..kind("zone", MarkerIcon::Target, colour_for("cyan")) },
        kind("flag", MarkerIcon::Flag, colour_for("pink")),
        MarkerKind { contested: false, ..kind("camera", MarkerIcon::Camera, colour_for("white")) },
    ]
});

/// The kinds that a map defines, sorted by name. One may take the place of a built-in kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<MarkerKind>")]
pub(crate) struct MarkerKinds(Vec<MarkerKind>);

impl MarkerKinds {
    pub const MAX: usize = 200;

    pub fn is_built_in(name: &str) -> bool {
        BUILT_IN.iter().any(|kind| kind.is_named(name))
    }

    pub fn defined(&self, name: &str) -> Option<&MarkerKind> {
        self.0.iter().find(|kind| kind.is_named(name))
    }

    /// Finds a kind, ignoring case. Any name is a kind, with a plain icon until the map defines it.
    pub fn get(&self, name: &str) -> Cow<'_, MarkerKind> {
        let known = self.defined(name).or_else(|| BUILT_IN.iter().find(|kind| kind.is_named(name)));
        known.map_or_else(|| Cow::Owned(MarkerKind::plain(name)), Cow::Borrowed)
    }

    /// The spelling in which markers store a kind.
    pub fn spelling(&self, name: &str) -> String {
        let name = name.trim();
        let known = BUILT_IN.iter().find(|kind| kind.is_named(name)).or(self.defined(name));
        known.map_or(name, |kind| &kind.name).to_owned()
    }

    /// The built-in kinds as the map has them, and then its own.
    pub fn all(&self) -> impl Iterator<Item = &MarkerKind> {
        let built_in = BUILT_IN.iter().map(|kind| self.defined(&kind.name).unwrap_or(kind));
        built_in.chain(self.0.iter().filter(|kind| !Self::is_built_in(&kind.name)))
    }
}

impl TryFrom<Vec<MarkerKind>> for MarkerKinds {
    type Error = Error;

    fn try_from(list: Vec<MarkerKind>) -> Result<Self> {
        ensure!(list.len() <= Self::MAX, "a map defines at most {} kinds of marker", Self::MAX);
        let mut kinds = Self::default();
        for kind in list {
            kind.check().map_err(|cause| cause.context(format_args!("kind {:?}", kind.name)))?;
            ensure!(kinds.defined(&kind.name).is_none(), "two kinds of marker are named {:?}", kind.name);
            kinds.0.push(kind);
        }
        kinds.0.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(kinds)
    }
}

impl MapObject for MarkerKind {
    fn item_id(&self) -> ItemId {
        ItemId::MarkerKind(self.name.to_lowercase())
    }

    fn describe(&self) -> String {
        format!("the kind of marker {:?}", self.name)
    }

    fn into_item(self) -> Item {
        Item::MarkerKind(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::MarkerKind(object) = item { Some(object) } else { None }
    }
}

impl Collection for MarkerKinds {
    type Object = MarkerKind;

    fn objects(&self) -> Vec<MarkerKind> {
        self.0.clone()
    }
}
