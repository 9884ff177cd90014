//! All that knows a map format older than [`FORMAT`]. `tests/formats` holds a map of each.
//!
//! | Format | Differs from the next in |
//! |---|---|
//! | 1 | No `spawns.ron` |
//! | 2 | No `splines.ron`, `rules.ron` or `outlook.ron`, and no floor in the header |
//! | 3 | No `models.ron` or props, and no slope limit in the header |
//! | 4 | Splat maps are stored as four slots for each sample |
//! | 5 | A save has no manifest. A spawn point is only a place. Ramps are tone-mapped, which `lava/look/migrate.rs` undoes as a look is read |

use std::array;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{self, FOLDERS};
use super::sections::{BorrowedSections, SectionTag, inflate, plane_indices};
use crate::error::{Error, Result, ensure};
use crate::math::hash;
use crate::world::{
    MATERIALS_PER_SAMPLE, MAX_PATCH_MATERIALS, MapFloor, MapHeader, MapPart, MaterialKey, SampleStep,
    SplatPatch, Splats, Tile, plane_or_insert,
};

/// The format that this version writes.
pub(crate) const FORMAT: u32 = 6;

/// The first format whose maps must have each file. Any other file is left out while it holds its defaults.
const REQUIRED_SINCE: [(MapPart, u32); 9] = [
    (MapPart::Header, 1),
    (MapPart::Materials, 1),
    (MapPart::Lava, 1),
    (MapPart::Look, 1),
    (MapPart::Spawns, 2),
    (MapPart::Splines, 3),
    (MapPart::Rules, 3),
    (MapPart::Environment, 3),
    (MapPart::Models, 4),
];

/// Whether a map of this format must have the part's file.
pub(super) fn requires_file(format: u32, part: MapPart) -> bool {
    REQUIRED_SINCE.iter().any(|&(listed, since)| listed == part && format.max(1) >= since)
}

/// Whether a save must raise the map's format, and add the files that it lacks. A save that changes only tiles leaves
/// the RON files alone, so that it cannot conflict with a colleague's.
pub(super) fn needs_upgrade(format: u32, changes_contents_or_props: bool) -> bool {
    format < FORMAT && changes_contents_or_props
}

/// The floor of a header that has none.
pub(super) fn missing_floor() -> MapFloor {
    MapFloor::default()
}

/// The slope limit of a header that has none.
pub(super) fn missing_slope_limit() -> f32 {
    MapHeader::DEFAULT_SLOPE_LIMIT
}

/// Builds the manifest of an interrupted save by format 5 or earlier, which wrote none. A file that is older than the
/// save's version of it is the one that the save replaces.
pub(super) fn manifest_by_age(root: &Path, committed: &Path) -> Result<BTreeMap<PathBuf, Option<u64>>> {
    let mut manifest = BTreeMap::new();
    for folder in FOLDERS.into_iter().chain([""]) {
        for name in folder::list(committed, folder)?.into_iter().filter(|name| !committed.join(name).is_dir())
        {
            let [current, staged] = [root, committed]
                .map(|folder| folder.join(&name).metadata().and_then(|found| found.modified()).ok());
            let base = if current <= staged { folder::read(root, &name)? } else { None };
            manifest.insert(name, base.as_deref().map(hash::of_bytes));
        }
    }
    Ok(manifest)
}

/// For each of today's tags for splat weights, the tag that formats 1 to 4 use.
const SLOT_TAGS: [(SectionTag, SectionTag); 3] =
    [(*b"MIXS", *b"SPLT"), (*b"UMIX", *b"USPL"), (*b"LMIX", *b"LSPL")];

/// Takes and decodes the section that stands for `tag` in formats 1 to 4, if there is one.
pub(super) fn take_splats(
    sections: &mut BorrowedSections,
    tag: SectionTag,
    materials: &[MaterialKey],
    step: SampleStep,
) -> Result<Option<Splats>> {
    let old_tag = SLOT_TAGS.iter().find(|(current, _)| *current == tag).map(|(_, old)| old);
    let Some(body) = old_tag.and_then(|tag| sections.remove(tag)) else { return Ok(None) };
    unpack_slot_planes(inflate(body, 2 * MATERIALS_PER_SAMPLE, step)?, materials, step).map(Some)
}

/// Decodes four planes of weights and then four of material indices, all delta-coded.
fn unpack_slot_planes(mut planes: Vec<u8>, materials: &[MaterialKey], step: SampleStep) -> Result<Splats> {
    let mut running = 0_u8;
    for byte in &mut planes {
        running = running.wrapping_add(*byte);
        *byte = running;
    }
    let mut splats = Tile::blank(step).ground.splats.clone();
    for (patch, splat) in splats.iter_mut().enumerate() {
        *splat = Arc::new(unpack_patch(&planes, materials, step, patch)?);
    }
    Ok(splats)
}

fn unpack_patch(
    planes: &[u8],
    materials: &[MaterialKey],
    step: SampleStep,
    patch: usize,
) -> Result<SplatPatch> {
    let samples = step.tile_side().pow(2);
    let mut found: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
    for (within, index) in plane_indices(step, patch).enumerate() {
        let weights: [u8; MATERIALS_PER_SAMPLE] = array::from_fn(|slot| planes[slot * samples + index]);
        ensure!(weights.map(u32::from).iter().sum::<u32>() == 255, "a sample's weights do not sum to 255");
        for (slot, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0) {
            let listed = materials.get(usize::from(planes[(MATERIALS_PER_SAMPLE + slot) * samples + index]));
            let material =
                *listed.ok_or_else(|| Error::new("a sample points past the tile's list of materials"))?;
            plane_or_insert(&mut found, material, step.patch_samples())[within] += weight;
        }
        ensure!(
            found.len() <= MAX_PATCH_MATERIALS,
            "a patch holds more than {MAX_PATCH_MATERIALS} materials"
        );
    }
    Ok(SplatPatch::from_planes(found))
}
