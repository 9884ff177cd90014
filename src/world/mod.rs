//! What a map is made of: coordinates, tiles, sheets, splat, materials, splines and props, and queries on them.
//! Knows nothing of files.

mod attachment;
mod conflict;
mod contents;
mod field_merge;
mod lava_query;
mod material;
mod objects;
mod terrain;
mod work_area;

pub(crate) use attachment::Attachment;
pub(crate) use conflict::{Conflict, Dispute, PropRival, Region, Rival};
pub(crate) use contents::auto_paint_rules::{Band, FEATURE_SIZE, Limits, Patchy, Rule, Rules, SOFTNESS};
pub(crate) use contents::budgets::Budgets;
pub(crate) use contents::environment::{Bookmark, Daylight, Outlook};
pub(crate) use contents::item::{Item, ItemChange, ItemId};
pub(crate) use contents::part::{Damage, Part};
pub(crate) use contents::{Contents, Header};
pub(crate) use field_merge::{Winner, settled};
pub(crate) use lava_query::Stage;
pub(crate) use material::{Finish, Material, MaterialImages, MaterialKey, Materials, Normals};
pub(crate) use objects::model::{Imported, ModelKey, Models};
pub(crate) use objects::prop::{Placement, Prop, PropId, Stance, is_default};
pub(crate) use objects::spline::{STATION_SPACING, Spline, SplinePoint, Splines, Station, Way, course};
pub(crate) use objects::tile_props::{Away, Props};
pub(crate) use terrain::coords::{
    PATCH_METRES, PATCHES_PER_SIDE, PatchCoord, SampleRect, Step, TILE_METRES, TileCoord,
};
pub(crate) use terrain::crop::CropMark;
pub(crate) use terrain::dirty_mask::{PatchSet, Touched};
pub(crate) use terrain::grid::{Floor, Grid};
pub(crate) use terrain::ground::{Column, Ground, HeightField, Tiles, slope_degrees};
pub(crate) use terrain::shading::{HOLLOW_REACH, graded_hole, is_steep, shape_texels};
pub(crate) use terrain::splat::{LAYERS_PER_SAMPLE, MAX_PATCH_MATERIALS, SplatPatch, plane_of};
pub(crate) use terrain::tile::{
    HEIGHT_STEPS_PER_METRE, HeightPatch, HolePatch, MAX_HEIGHT, PATCHES_PER_TILE, Sheet, Splats, Surface,
    Tile, Trace, materials_in, round_height,
};
pub(crate) use work_area::WorkArea;

#[cfg(all(test, feature = "editor"))]
mod tests;
