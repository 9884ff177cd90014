//! A tile: 8×8 patches that its copies share until one is replaced.

use std::array;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::lava::ShapeId;
use crate::world::{
    CropMark, MaterialKey, PATCHES_PER_SIDE, PlacedProp, SampleStep, SplatPatch, TileConflict, TileProps,
};

pub(crate) const PATCHES_PER_TILE: usize = (PATCHES_PER_SIDE * PATCHES_PER_SIDE) as usize;
pub(crate) const MAX_HEIGHT: f32 = 16_000.0;
pub(crate) const HEIGHT_STEPS_PER_METRE: f32 = 1024.0;

/// The heights that a patch owns, each a result of [`round_height`].
pub(crate) type HeightPatch = Arc<[f32]>;

/// The nearest height that a map can hold.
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

    /// What covers it on a blank tile.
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

fn non_blank_bytes<T: ?Sized>(patches: &[Arc<T>], blank: &[Arc<T>], bytes: impl Fn(&T) -> usize) -> usize {
    patches.iter().filter(|patch| !Arc::ptr_eq(patch, &blank[0])).map(|patch| bytes(patch)).sum()
}

impl SheetData {
    pub fn copy_patch(&mut self, index: usize, other: &Self) {
        self.heights[index] = other.heights[index].clone();
        self.splats[index] = other.splats[index].clone();
    }

    fn bytes(&self, blank: &Self) -> usize {
        non_blank_bytes(&self.heights, &blank.heights, size_of_val)
            + non_blank_bytes(&self.splats, &blank.splats, SplatPatch::bytes)
    }
}

/// What one road or river did to a tile. It is blank in the patches that the spline left alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SplineDelta {
    /// The metres that it added, and the paint that it replaced.
    pub change: SheetData,
    /// The paint that it left, which tells the samples repainted since.
    pub applied_splats: Splats,
}

impl SplineDelta {
    /// The memory that all of a tile's traces may take.
    pub const MAX_BYTES_PER_TILE: usize = 256 << 20;

    /// Whether the spline painted a sample.
    pub fn has_painted(&self, patch: usize, sample: usize) -> bool {
        !self.applied_splats[patch].weights_at(sample).eq(self.change.splats[patch].weights_at(sample))
    }

    pub fn bytes(&self, step: SampleStep) -> usize {
        let blank = &Tile::blank(step).ground;
        self.change.bytes(blank) + non_blank_bytes(&self.applied_splats, &blank.splats, SplatPatch::bytes)
    }

    pub fn blank(step: SampleStep) -> Self {
        let ground = &Tile::blank(step).ground;
        Self { change: ground.clone(), applied_splats: ground.splats.clone() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tile {
    pub ground: SheetData,
    /// Its heights count from the map's floor.
    pub underside: SheetData,
    pub holes: [HolePatch; PATCHES_PER_TILE],
    pub spline_deltas: BTreeMap<ShapeId, Arc<SplineDelta>>,
    /// Or why their file cannot be read, which leaves the land usable.
    pub props: Result<Arc<TileProps>>,
    /// The oldest first.
    pub conflicts: Vec<Arc<TileConflict>>,
    pub cropped: Option<CropMark>,
    /// Optional sections that a later version wrote, by tag. They are saved again as they came.
    pub unknown_sections: Vec<([u8; 4], Arc<[u8]>)>,
}

impl Tile {
    /// What a missing file means: grass at height 0, and the underside at the floor.
    pub fn blank(step: SampleStep) -> &'static Arc<Self> {
        static BLANK: [OnceLock<Arc<Tile>>; 2] = [OnceLock::new(), OnceLock::new()];
        BLANK[step as usize].get_or_init(|| {
            let heights: HeightPatch = vec![0.0; step.patch_samples()].into();
            let holes: HolePatch = vec![false; step.patch_samples()].into();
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
                spline_deltas: BTreeMap::new(),
                props: Ok(TileProps::empty().clone()),
                conflicts: Vec::new(),
                cropped: None,
                unknown_sections: Vec::new(),
            })
        })
    }

    pub fn drop_blank_spline_deltas(&mut self) {
        let blank = SplineDelta::blank(self.step());
        self.spline_deltas.retain(|_, trace| **trace != blank);
    }

    pub fn step(&self) -> SampleStep {
        if self.holes[0].len() == SampleStep::Metre.patch_samples() {
            SampleStep::Metre
        } else {
            SampleStep::HalfMetre
        }
    }

    /// The memory that its patches take, those of the blank tile aside.
    pub fn bytes(&self, step: SampleStep) -> usize {
        let (blank, sides) = (Self::blank(step), self.conflicts.iter().flat_map(|dispute| &dispute.sides));
        self.ground.bytes(&blank.ground)
            + self.underside.bytes(&blank.underside)
            + non_blank_bytes(&self.holes, &blank.holes, size_of_val)
            + self.spline_deltas.values().map(|trace| trace.bytes(step)).sum::<usize>()
            + sides.map(|side| side.bytes(step)).sum::<usize>()
            + self.props.as_ref().map_or(0, |props| props.count() * size_of::<PlacedProp>())
            + self.unknown_sections.iter().map(|(_, body)| body.len()).sum::<usize>()
    }

    /// Those that need a place in the map's list, sorted by key. An untouched underside needs none.
    pub fn materials(&self) -> Vec<MaterialKey> {
        let beneath =
            materials_in(&self.underside.splats).into_iter().filter(|&key| key != MaterialKey::ROCK);
        Vec::from_iter(BTreeSet::from_iter(beneath.chain(materials_in(&self.ground.splats))))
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

/// Sorted by key.
pub(crate) fn materials_in(splats: &Splats) -> Vec<MaterialKey> {
    let mut keys: Vec<MaterialKey> = splats.iter().flat_map(|splat| splat.materials()).collect();
    keys.sort();
    keys.dedup();
    keys
}
