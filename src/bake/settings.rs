//! The settings of a bake.

use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::VariantArray;

use crate::error::{Error, Result, ensure, within};
use crate::nav::{self, NavAgent};
use crate::world::{Contents, Grid, MapPart, TileCoord};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, VariantArray)]
pub(crate) enum Baker {
    /// The land's triangles, at three levels of detail
    Mesh,
    /// Sun, sky and lava glow
    Light,
    /// Where an agent can walk
    Nav,
}

impl Baker {
    pub fn name(self) -> &'static str {
        ["mesh", "light", "nav"][self as usize]
    }

    /// Every file that this baker may write for a tile.
    pub(super) fn files(self, tile: TileCoord) -> Vec<String> {
        match self {
            Self::Mesh => ["mesh", "lod1", "lod2"].map(|folder| format!("{folder}/{tile}.glb")).into(),
            Self::Light => ["light", "underlight"].map(|folder| format!("{folder}/{tile}.png")).into(),
            Self::Nav => vec![nav::file_name(tile)],
        }
    }
}

/// In degrees. The azimuth runs clockwise from north, and the elevation up from the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SunAngles {
    pub azimuth: f32,
    pub elevation: f32,
}

impl SunAngles {
    pub fn check(self) -> Result<Self> {
        within("azimuth", self.azimuth, -360.0..=360.0)?;
        let elevation = self.elevation;
        ensure!(
            elevation > 0.0,
            "at an elevation of {elevation}° the sun is not above the horizon, and would light nothing"
        );
        ensure!(elevation <= 90.0, "the elevation is {elevation}°, but the zenith is at 90°");
        Ok(self)
    }
}

/// One of several parts into which a world's tiles are divided, to be baked separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// Counts from 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub const ALL_TILES: Self = Self { number: 1, count: 1 };

    /// The shard's tiles. They are contiguous, and ordered in strips so that their neighbours are still cached.
    pub fn tiles(self, grid: Grid) -> Vec<TileCoord> {
        const STRIP: i32 = 8;
        let mut all = Vec::from_iter(grid.tiles());
        all.sort_by_key(|tile| (tile.x - grid.origin.x) / STRIP);
        all[all.len() * (self.number - 1) / self.count..all.len() * self.number / self.count].to_vec()
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |text: &str| text.trim().parse::<u32>().ok().map(|number| number as usize);
        let numbers = text.split_once('/').and_then(|(number, count)| parse(number).zip(parse(count)));
        let (number, count) =
            numbers.ok_or_else(|| Error::new("a shard is written I/N, as in 2/8 for the second of eight"))?;
        ensure!(count > 0, "there must be at least one shard");
        ensure!(
            (1..=count).contains(&number),
            "shards count from 1, so of {count} there is no shard {number}"
        );
        Ok(Self { number, count })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BakeSettings {
    pub bakers: Vec<Baker>,
    /// In metres.
    pub max_error: f32,
    pub sun: SunAngles,
    pub agent: NavAgent,
    pub shard: Shard,
}

impl BakeSettings {
    /// The minimum is twice the step to which heights are quantised.
    pub const MAX_ERROR_RANGE: RangeInclusive<f32> = 0.002..=100.0;
    pub const DEFAULT_MAX_ERROR: f32 = 0.1;

    /// Uses the map's own sun and slope limit.
    pub fn defaults_for(contents: &Contents) -> Self {
        let daylight = contents.environment.daylight.key_light();
        Self {
            bakers: Baker::VARIANTS.into(),
            max_error: Self::DEFAULT_MAX_ERROR,
            sun: SunAngles { azimuth: daylight.azimuth, elevation: daylight.elevation },
            agent: NavAgent::humanoid(contents.header.slope_limit),
            shard: Shard::ALL_TILES,
        }
    }

    /// Fails if a file that one of its bakers reads is damaged.
    pub(super) fn require_readable(&self, contents: &Contents) -> Result<()> {
        for baker in &self.bakers {
            match baker {
                Baker::Mesh => {}
                Baker::Nav => {
                    contents.require(&MapPart::LAVA)?;
                    contents.require(&[MapPart::Layers])?;
                }
                Baker::Light => {
                    contents.require_visible_lava()?;
                    contents.require(&[MapPart::Layers])?;
                    if self.sun == Self::defaults_for(contents).sun {
                        contents.require(&[MapPart::Environment])?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        within("max-error", self.max_error, Self::MAX_ERROR_RANGE)?;
        self.sun.check()?;
        self.agent.check()
    }
}
