//! A map's environment: its sun and haze, and its camera bookmarks.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::item::{Item, ItemId};
use super::part::{MapObject, Part, Settings};
use crate::error::{Result, ensure, within};
use crate::lava::ShapeLabel;
use crate::world::is_default;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Daylight {
    /// The sun's bearing, in degrees clockwise from north.
    pub azimuth: f32,
    /// The sun's angle above the horizon, in degrees. Below it are dusk and night.
    pub elevation: f32,
    /// 0 is clear air, and 1 hides two thirds of what lies 7 km away.
    pub haze: f32,
    /// Brightens or darkens all that is lit, in stops. Lava keeps the colours of its ramp.
    #[serde(skip_serializing_if = "is_default")]
    pub exposure: f32,
}

impl Default for Daylight {
    /// A low sun in the west-south-west, which rakes across terrain seen from the south.
    fn default() -> Self {
        Self { azimuth: 252.0, elevation: 21.35, haze: 1.0, exposure: 0.0 }
    }
}

impl Daylight {
    pub const ELEVATION: RangeInclusive<f32> = -90.0..=89.0;
    pub const HAZE: RangeInclusive<f32> = 0.0..=20.0;
    pub const EXPOSURE: RangeInclusive<f32> = -4.0..=4.0;
    /// A lower sun is reddened and dimmed, but casts its shadows from here.
    pub const LOWEST_SUNLIGHT: f32 = 2.0;
    /// At this elevation the sun's light has gone, and the moon's begins.
    pub const MOONRISE: f32 = -5.0;
    const MOON_ELEVATION: f32 = 32.0;

    /// The sun or, at night, the moon opposite it: whichever casts the shadows.
    pub fn key_light(self) -> Self {
        if self.elevation > Self::MOONRISE {
            Self { elevation: self.elevation.max(Self::LOWEST_SUNLIGHT), ..self }
        } else {
            self.moon()
        }
    }

    pub fn moon(self) -> Self {
        Self { azimuth: (self.azimuth + 180.0).rem_euclid(360.0), elevation: Self::MOON_ELEVATION, ..self }
    }

    pub fn direction_to_sun(self) -> Vec3 {
        let (up, horizontal) = libm::sincosf(self.elevation.to_radians());
        let (north, east) = libm::sincosf((90.0 - self.azimuth).to_radians());
        (Vec2::new(east, north) * horizontal).extend(up)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bookmark {
    pub name: String,
    pub eye: DVec3,
    pub target: DVec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Environment {
    pub daylight: Daylight,
    pub bookmarks: Vec<Bookmark>,
    /// How much foliage takes the tint of the ground under it, from 0 to 1.
    #[serde(skip_serializing_if = "is_default_foliage_tint")]
    pub foliage_tint: f32,
}

fn is_default_foliage_tint(strength: &f32) -> bool {
    *strength == Environment::default().foliage_tint
}

impl Default for Environment {
    fn default() -> Self {
        Self { daylight: Daylight::default(), bookmarks: Vec::new(), foliage_tint: 1.0 }
    }
}

impl Environment {
    const MAX_BOOKMARKS: usize = 200;
    const MAX_BOOKMARK_COORDINATE: f64 = 1e6;

    /// Replaces a bookmark of the same name.
    pub fn set_bookmark(&mut self, bookmark: Bookmark) -> Result<()> {
        match self.bookmarks.iter_mut().find(|old| old.name == bookmark.name) {
            Some(old) => *old = bookmark,
            None => self.bookmarks.push(bookmark),
        }
        self.check()
    }

    pub fn remove_bookmark(&mut self, name: &str) -> Result<()> {
        ensure!(self.bookmarks.iter().any(|bookmark| bookmark.name == name), "there is no bookmark {name:?}");
        self.bookmarks.retain(|bookmark| bookmark.name != name);
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        within("azimuth", self.daylight.azimuth, -360.0..=360.0)?;
        within("elevation", self.daylight.elevation, Daylight::ELEVATION)?;
        within("haze", self.daylight.haze, Daylight::HAZE)?;
        within("exposure", self.daylight.exposure, Daylight::EXPOSURE)?;
        within("FoliageTint", self.foliage_tint, 0.0..=1.0)?;
        within("number of bookmarks", self.bookmarks.len(), 0..=Self::MAX_BOOKMARKS)?;
        for Bookmark { name, eye, target } in &self.bookmarks {
            ShapeLabel::check_name(name.trim(), 1)?;
            for (field, position) in [("eye", eye), ("target", target)] {
                for metres in position.to_array() {
                    within(field, metres, -Self::MAX_BOOKMARK_COORDINATE..=Self::MAX_BOOKMARK_COORDINATE)?;
                }
            }
            ensure!(eye != target, "the bookmark {name:?} has its `eye` at its `target`");
        }
        Ok(())
    }
}

impl MapObject for Bookmark {
    fn item_id(&self) -> ItemId {
        ItemId::Bookmark(self.name.clone())
    }

    fn describe(&self) -> String {
        format!("the bookmark {:?}", self.name)
    }

    fn into_item(self) -> Item {
        Item::Bookmark(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Bookmark(object) = item { Some(object) } else { None }
    }
}

impl Part for Environment {
    fn items(&self) -> Vec<Item> {
        let Self { daylight, bookmarks, foliage_tint } = self;
        [Item::Daylight(*daylight), Item::FoliageTint(*foliage_tint)]
            .into_iter()
            .chain(bookmarks.iter().cloned().map(Item::Bookmark))
            .collect()
    }

    fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        match (id, item) {
            (_, Some(Item::Daylight(daylight))) => self.daylight = daylight,
            (_, Some(Item::FoliageTint(strength))) => self.foliage_tint = strength,
            (_, Some(Item::Bookmark(bookmark))) => self.set_bookmark(bookmark)?,
            (ItemId::Bookmark(name), None) => self.bookmarks.retain(|bookmark| bookmark.name != *name),
            _ => return Err(id.cannot_be_removed()),
        }
        self.check()
    }
}

impl Settings for Environment {
    fn validate(&self) -> Result<()> {
        self.check()
    }
}
