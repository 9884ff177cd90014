//! A tile: 8×8 patches, shared copy-on-write between its clones.

use std::array;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::channel_data::ChannelData;
use super::tile_part::TilePart;
use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    CropMark, HandPaint, MaterialKey, PATCHES_PER_SIDE, PatchData, PlacedProp, SampleStep, SplatPatch,
    TileProps, TileStack, Tint, TintPatch,
};

pub(crate) const PATCHES_PER_TILE: usize = (PATCHES_PER_SIDE * PATCHES_PER_SIDE) as usize;
pub(crate) const MAX_HEIGHT: f32 = 16_000.0;
pub(crate) const HEIGHT_STEPS_PER_METRE: f32 = 1024.0;

/// The heights that a patch owns, each a result of [`round_height`].
pub(crate) type HeightPatch = Arc<[f32]>;

/// Rounds to the nearest height that a map can store.
pub(crate) fn round_height(metres: f32) -> f32 {
    // An `f32` of 2²³ or more has no fraction, so adding that rounds; unlike `round`, it vectorises on any x86-64.
    const WHOLE: f32 = 8_388_608.0;
    let steps = metres.clamp(-MAX_HEIGHT, MAX_HEIGHT) * HEIGHT_STEPS_PER_METRE;
    let shift = if steps.abs() < WHOLE { WHOLE.copysign(steps) } else { 0.0 };
    (steps + shift - shift) / HEIGHT_STEPS_PER_METRE
}

/// For each sample that a patch owns, whether a hole cuts both sheets there.
pub(crate) type HolePatch = Arc<[bool]>;
pub(crate) type Splats = [Arc<SplatPatch>; PATCHES_PER_TILE];

/// Land exists only where the ground is above the underside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Sheet {
    #[default]
    Ground,
    Underside,
}

impl Sheet {
    pub const BOTH: [Self; 2] = [Self::Ground, Self::Underside];

    /// The sheet's material on a blank tile.
    pub fn default_material(self) -> MaterialKey {
        match self {
            Self::Ground => MaterialKey::GRASS,
            Self::Underside => MaterialKey::ROCK,
        }
    }
}

/// One sheet of a tile.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SheetData {
    pub heights: [HeightPatch; PATCHES_PER_TILE],
    pub splats: Splats,
}

/// The change that one road or river made to a tile. It is blank in the patches that the spline did not touch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SplineDelta {
    /// The height that it added, in metres, and the splat weights that it replaced.
    pub change: SheetData,
    /// The splat weights that it wrote, which reveal the samples repainted since.
    pub applied_splats: Splats,
}

impl SplineDelta {
    /// The memory limit for all of a tile's spline deltas.
    pub const MAX_BYTES_PER_TILE: usize = 256 << 20;

    /// Whether the spline painted a sample.
    pub fn has_painted(&self, patch: usize, sample: usize) -> bool {
        self.applied_splats[patch].differs_at(&self.change.splats[patch], sample)
    }

    /// Its three arrays of patches.
    pub fn channels(&self) -> [&dyn ChannelData; 3] {
        [&self.change.heights, &self.change.splats, &self.applied_splats]
    }

    pub fn channels_mut(&mut self) -> [&mut dyn ChannelData; 3] {
        [&mut self.change.heights, &mut self.change.splats, &mut self.applied_splats]
    }

    /// The blank tile's channels that correspond to [`Self::channels`].
    pub fn blank_channels(step: SampleStep) -> [&'static dyn ChannelData; 3] {
        let ground = &Tile::blank(step).ground;
        [&ground.heights, &ground.splats, &ground.splats]
    }

    pub fn copy_patch(&mut self, other: &Self, patch: usize) {
        for (own, other) in self.channels_mut().into_iter().zip(other.channels()) {
            own.copy_patch(other, patch);
        }
    }

    pub fn bytes(&self, step: SampleStep) -> usize {
        let pairs = self.channels().into_iter().zip(Self::blank_channels(step));
        pairs.map(|(own, blank)| own.unshared_bytes(blank)).sum()
    }

    pub fn blank(step: SampleStep) -> Self {
        let ground = &Tile::blank(step).ground;
        Self { change: ground.clone(), applied_splats: ground.splats.clone() }
    }
}

/// The samples of a tile that both sides of one merge changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileConflict {
    /// For each patch index, a byte per sample, which holds the [`Channel::conflict_bit`] of each channel in conflict.
    pub mask: BTreeMap<usize, Arc<[u8]>>,
    /// Our version of the terrain, then theirs.
    pub sides: [Tile; 2],
    /// The layers whose work is in conflict. The work on any other has merged.
    pub layers: BTreeSet<ShapeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub ground: SheetData,
    /// The underside's heights are measured from the map's floor.
    pub underside: SheetData,
    pub holes: [HolePatch; PATCHES_PER_TILE],
    pub tint: [TintPatch; PATCHES_PER_TILE],
    /// The layers and landforms that the channels above are composited from, if there are any here.
    pub stack: Option<Arc<TileStack>>,
    pub hand_paint: HandPaint,
    pub spline_deltas: BTreeMap<ShapeId, Arc<SplineDelta>>,
    /// The props, or the error from reading their file. The terrain stays usable either way.
    pub props: Result<Arc<TileProps>>,
    /// Unresolved merge conflicts, oldest first.
    pub conflicts: Vec<Arc<TileConflict>>,
    pub cropped: Option<CropMark>,
    /// Optional sections written by a later version, by tag. They are saved again unchanged.
    pub unknown_sections: Vec<([u8; 4], Arc<[u8]>)>,
}

impl Tile {
    /// The tile that a missing file stands for: grass at height 0, and the underside at the floor.
    pub fn blank(step: SampleStep) -> &'static Arc<Self> {
        static BLANK: [OnceLock<Arc<Tile>>; 2] = [OnceLock::new(), OnceLock::new()];
        BLANK[step as usize].get_or_init(|| {
            let heights: HeightPatch = vec![0.0; step.patch_samples()].into();
            let holes: HolePatch = vec![false; step.patch_samples()].into();
            let tint: TintPatch = vec![Tint::NONE; step.patch_samples()].into();
            let [ground, underside] = Sheet::BOTH.map(|sheet| {
                let splat = Arc::new(SplatPatch::filled(sheet.default_material(), step.patch_samples()));
                SheetData {
                    heights: array::from_fn(|_| heights.clone()),
                    splats: array::from_fn(|_| splat.clone()),
                }
            });
            Arc::new(Self {
                ground,
                underside,
                holes: array::from_fn(|_| holes.clone()),
                tint: array::from_fn(|_| tint.clone()),
                stack: None,
                hand_paint: HandPaint::NONE,
                spline_deltas: BTreeMap::new(),
                props: Ok(TileProps::empty().clone()),
                conflicts: Vec::new(),
                cropped: None,
                unknown_sections: Vec::new(),
            })
        })
    }

    /// A blank tile whose paint lets all that is below it show. It is what a layer holds before any work.
    pub fn transparent(step: SampleStep) -> &'static Arc<Self> {
        static TRANSPARENT: [OnceLock<Arc<Tile>>; 2] = [OnceLock::new(), OnceLock::new()];
        TRANSPARENT[step as usize].get_or_init(|| {
            let mut tile = Self::clone(Self::blank(step));
            let below = Arc::new(SplatPatch::filled(MaterialKey::BELOW, step.patch_samples()));
            for sheet in Sheet::BOTH {
                tile.sheet_mut(sheet).splats.fill(below.clone());
            }
            Arc::new(tile)
        })
    }

    /// Shares every channel of `other`.
    pub fn copy_channels(&mut self, other: &Self) {
        for channel in Channel::all() {
            for patch in 0..PATCHES_PER_TILE {
                self.channel_mut(channel).copy_patch(other.channel(channel), patch);
            }
        }
    }

    /// A tile with these channels, and nothing else.
    pub fn channels_only(&self) -> Self {
        let mut tile = Self::clone(Self::blank(self.step()));
        tile.copy_channels(self);
        tile
    }

    pub fn drop_blank_spline_deltas(&mut self) {
        let blank = SplineDelta::blank(self.step());
        self.spline_deltas.retain(|_, delta| **delta != blank);
    }

    pub fn step(&self) -> SampleStep {
        if self.holes[0].len() == SampleStep::Metre.patch_samples() {
            SampleStep::Metre
        } else {
            SampleStep::HalfMetre
        }
    }

    /// The memory used by its patches, excluding those shared with the blank tile.
    pub fn bytes(&self, step: SampleStep) -> usize {
        let blank = Self::blank(step);
        let channels =
            Channel::all().map(|channel| self.channel(channel).unshared_bytes(blank.channel(channel)));
        let part_bytes = |part: TilePart| match part {
            TilePart::SplineDeltas => self.spline_deltas.values().map(|delta| delta.bytes(step)).sum(),
            TilePart::Props => self
                .props
                .as_ref()
                .map_or(0, |props| (props.count() + props.unseen().count()) * size_of::<PlacedProp>()),
            TilePart::Conflicts => {
                self.conflicts.iter().flat_map(|conflict| &conflict.sides).map(|side| side.bytes(step)).sum()
            }
            TilePart::Stack => self.stack.as_ref().map_or(0, |stack| stack.bytes(self)),
            TilePart::CropMark | TilePart::HandPaint => 0,
            TilePart::UnknownSections => self.unknown_sections.iter().map(|(_, body)| body.len()).sum(),
        };
        channels.chain(TilePart::all().map(part_bytes)).sum()
    }

    /// The materials that the map must list for this tile, sorted by key. An unedited underside needs none.
    pub fn materials(&self) -> Vec<MaterialKey> {
        let underside_materials =
            materials_in(&self.underside.splats).into_iter().filter(|&key| key != MaterialKey::ROCK);
        let stacked = self.stack.iter().flat_map(|stack| stack.materials());
        Vec::from_iter(BTreeSet::from_iter(
            underside_materials.chain(materials_in(&self.ground.splats)).chain(stacked),
        ))
    }

    pub fn sheet(&self, sheet: Sheet) -> &SheetData {
        match sheet {
            Sheet::Ground => &self.ground,
            Sheet::Underside => &self.underside,
        }
    }

    pub fn sheet_mut(&mut self, sheet: Sheet) -> &mut SheetData {
        match sheet {
            Sheet::Ground => &mut self.ground,
            Sheet::Underside => &mut self.underside,
        }
    }
}

/// The materials used in `splats`, sorted by key.
pub(crate) fn materials_in(splats: &Splats) -> Vec<MaterialKey> {
    let mut keys: Vec<MaterialKey> = splats.iter().flat_map(|splat| splat.materials()).collect();
    keys.sort();
    keys.dedup();
    keys
}
