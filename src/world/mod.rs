//! What a map is made of: coordinates, tiles, sheets, splat, materials, splines and props, and queries on them.
//! Knows nothing of files.

mod attachment;
mod blend;
mod budgets;
mod conflict;
mod contents;
mod coords;
mod crop;
mod distance;
mod grid;
mod ground;
mod item;
mod material;
mod model;
mod outlook;
mod part;
mod prop;
mod props;
mod rules;
mod shape;
mod splat;
mod spline;
mod stage;
mod tile;
mod touched;
mod work_area;

pub(crate) use attachment::Attachment;
pub(crate) use blend::{Winner, settled};
pub(crate) use budgets::Budgets;
pub(crate) use conflict::{Conflict, Dispute, PropRival, Region, Rival};
pub(crate) use contents::{Contents, Header};
pub(crate) use coords::{
    PATCH_METRES, PATCHES_PER_SIDE, PatchCoord, SampleRect, Step, TILE_METRES, TileCoord,
};
pub(crate) use crop::CropMark;
pub(crate) use grid::{Floor, Grid};
pub(crate) use ground::{Column, Ground, HeightField, Tiles, slope_degrees};
pub(crate) use item::{Item, ItemChange, ItemId};
pub(crate) use material::{Finish, Material, MaterialImages, MaterialKey, Materials, Normals};
pub(crate) use model::{Imported, ModelKey, Models};
pub(crate) use outlook::{Bookmark, Daylight, Outlook};
pub(crate) use part::{Damage, Part};
pub(crate) use prop::{Placement, Prop, PropId, Stance, is_default};
pub(crate) use props::{Away, Props};
pub(crate) use rules::{Band, FEATURE_SIZE, Limits, Patchy, Rule, Rules, SOFTNESS};
pub(crate) use shape::{HOLLOW_REACH, graded_hole, is_steep, shape_texels};
pub(crate) use splat::{LAYERS_PER_SAMPLE, MAX_PATCH_MATERIALS, SplatPatch, plane_of};
pub(crate) use spline::{STATION_SPACING, Spline, SplinePoint, Splines, Station, Way, course};
pub(crate) use stage::Stage;
pub(crate) use tile::{
    HEIGHT_STEPS_PER_METRE, HeightPatch, HolePatch, MAX_HEIGHT, PATCHES_PER_TILE, Sheet, Splats, Surface,
    Tile, Trace, materials_in, round_height,
};
pub(crate) use touched::{PatchSet, Touched};
pub(crate) use work_area::WorkArea;

#[cfg(all(test, feature = "editor"))]
mod tests;
