//! The data model of a map: coordinates, tiles, heights, splat maps, materials, splines, props and markers, and queries on
//! them. Does no file I/O.

mod attachment;
mod conflict;
mod contents;
mod field_merge;
mod lava_query;
mod layers;
mod markers;
mod material;
mod objects;
mod terrain;
mod work_area;

pub(crate) use attachment::Attachment;
pub(crate) use conflict::{Conflict, PatchRegion};
pub(crate) use contents::arena::{ArenaSettings, SavedSymmetry};
pub use contents::arena::{Phase, PlaySettings};
pub(crate) use contents::auto_paint_rules::{
    AutoPaintRule, AutoPaintRules, FEATURE_SIZE, Patchy, SOFTNESS, TerrainFilter, ValueRange,
};
pub(crate) use contents::budgets::Budgets;
pub(crate) use contents::damage::DamagedFile;
pub(crate) use contents::environment::{Bookmark, Daylight, Environment};
pub(crate) use contents::header::MapHeader;
pub(crate) use contents::item::{Item, ItemId};
pub(crate) use contents::item_change::{ItemChange, ItemConflict};
pub(crate) use contents::part::{Collection, MapObject, Part, Settings};
pub(crate) use contents::{Contents, MapPart};
pub(crate) use field_merge::{MergeStrategy, trivial_merge};
pub(crate) use lava_query::LavaQuery;
pub(crate) use layers::coat;
pub(crate) use layers::compositor::Compositor;
pub(crate) use layers::limit::PaintLimiter;
pub(crate) use layers::repaints::Repaint;
pub(crate) use layers::stack::{
    Entry, EntryKey, EntrySource, HeightBlend, HeightMask, LayerBlend, StackPosition, TileStack,
};
pub(crate) use layers::{BASE_LAYER, Layer, Layers, is_base};
pub(crate) use markers::kinds::{MarkerIcon, MarkerKind, MarkerKinds, NAMED_COLOURS, colour_for};
pub(crate) use markers::lists::{Markers, Spawns};
pub(crate) use markers::{PlacedMarker, SPAWN};
pub(crate) use material::{
    Material, MaterialImages, MaterialKey, MaterialParams, Materials, NormalMapConvention,
};
pub(crate) use objects::auto_paint_fill::AutoPaintFill;
pub(crate) use objects::landform::{Form, Landform, Landforms, MountainStyle, PaintRule, Placement};
pub(crate) use objects::model::{ImportedModel, ModelKey, Models};
pub(crate) use objects::named::{Named, NamedList};
pub(crate) use objects::prop::{
    ModelVariant, Ownership, PlacedProp, PropAlignment, PropConflict, PropDetails, PropId, PropTransform,
    is_default,
};
pub(crate) use objects::properties::Properties;
pub use objects::properties::Property;
pub(crate) use objects::spline::{
    BridgeSpan, RiverPoint, SPLINE_SAMPLE_SPACING, Spline, SplineKind, SplinePoint, SplineSample, Splines,
    sample_spline,
};
pub(crate) use objects::tile_props::{MovedProp, TileProps};
pub(crate) use objects::tip_shape::TipShape;
pub(crate) use objects::wood::{Wood, WoodStroke, Woods};
pub(crate) use terrain::channel::{Channel, ChannelKind};
pub(crate) use terrain::channel_data::{ChannelData, PatchData};
pub(crate) use terrain::coords::{
    PATCH_METRES, PATCHES_PER_SIDE, PatchCoord, SampleRect, SampleStep, TILE_METRES, TileCoord,
};
pub(crate) use terrain::crop_mark::CropMark;
pub(crate) use terrain::dirty_mask::TileDirtyMask;
pub(crate) use terrain::distance_transform::nearest_marked;
pub(crate) use terrain::eviction::{Eviction, NeighbourFade, VISIBLE_WEIGHT, is_visible, lowest_ranked};
pub(crate) use terrain::grid::{Grid, MapFloor};
pub(crate) use terrain::ground::{Ground, HeightField, TerrainColumn, TileSource, slope_degrees};
pub(crate) use terrain::hand_paint::HandPaint;
pub(crate) use terrain::patch_set::PatchSet;
pub(crate) use terrain::sample_weights;
pub(crate) use terrain::shading::{CAVITY_RADIUS, hole_coverage, is_steep, normal_cavity_texels};
pub(crate) use terrain::splat::{MATERIALS_PER_SAMPLE, MAX_PATCH_MATERIALS, SplatPatch, plane_or_insert};
pub(crate) use terrain::tile::{
    HEIGHT_STEPS_PER_METRE, HeightPatch, HolePatch, MAX_HEIGHT, PATCHES_PER_TILE, Sheet, SheetData, Splats,
    SplineDelta, Tile, TileConflict, materials_in, round_height,
};
pub(crate) use terrain::tile_part::TilePart;
pub(crate) use terrain::tint::{Tint, TintPatch};
pub(crate) use work_area::WorkArea;

#[cfg(all(test, feature = "editor"))]
mod tests;
