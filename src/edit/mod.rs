//! Every change to a map, as data, and the means to apply, undo and redo it. Knows nothing of files or the clock.

mod apply;
mod brush;
mod damage;
mod generate;
mod history;
mod info;
mod kernels;
mod label;
mod landform;
mod lava;
mod layers;
mod markers;
mod paint;
mod phases;
mod pour;
mod props;
mod resolve;
mod spline;
mod stack;
mod transaction;
mod within;
mod woods;

pub(crate) use crate::world::{MountainStyle, TipShape};
pub(crate) use brush::alpha::BrushAlpha;
pub(crate) use brush::kinds::Brush;
pub(crate) use brush::mask::BrushMask;
pub(crate) use brush::stroke::{
    BRUSH_RADIUS_RANGE, MAX_LENGTH, MAX_POINTS, MAX_SECONDS, Stroke, TALUS_DEGREES, TERRACE_HEIGHT_RANGE,
};
pub(crate) use brush::stroke_applier::StrokeApplier;
pub(crate) use generate::hills::generate_hills_tile;
pub(crate) use generate::import::{ImportLand, ImportSources};
pub(crate) use generate::paste::CopyLand;
pub(crate) use generate::resize::Grow;
use glam::DVec2;
pub(crate) use landform::{Chasm, CopyLandform, Island, Mountain, Pad, SetLandform, Stamp};
pub(crate) use layers::{AddLayer, OnLayer, SetLayer};
use serde::{Deserialize, Serialize};
pub(crate) use stack::StrokePreview;
pub(crate) use woods::SetScatter;

use crate::formats::images::ImageUsage;
use crate::lava::{Ramp, Shape, ShapeId};
use crate::world::{
    Attachment, AutoPaintRules, Bookmark, Budgets, Daylight, MarkerKind, MaterialKey, PlaySettings, PropId,
    SavedSymmetry, is_default,
};
pub(crate) use history::History;
pub(crate) use kernels::polygon::Polygon;
pub(crate) use label::Label;
pub(crate) use lava::looks::SetLook;
pub(crate) use lava::new_lava::{DEFAULT_ROUGHNESS, NewLava};
pub(crate) use lava::{AddLava, LabelLava};
pub(crate) use markers::{NewMarker, SetMarker};
pub(crate) use paint::eviction::eviction_candidates;
pub(crate) use paint::materials::{ImportMaterial, SetMaterial};
pub(crate) use phases::{NewPhase, SetPhase};
pub(crate) use pour::bed::Bed;
pub(crate) use pour::refresh::{PourWatcher, is_stale};
pub(crate) use pour::simulation::{Simulation, vent_cells};
pub(crate) use pour::{NewPour, SetPour};
pub(crate) use props::{ClearProps, NewProp, Scatter, SetProp};
pub(crate) use resolve::{ConflictSide, MissingAssets, Resolve, finish_merge, finish_reload};
pub(crate) use spline::{River, Road, SetSpline};
pub(crate) use transaction::Transaction;
pub(crate) use transaction::changed_tiles::ChangedTiles;
pub(crate) use transaction::work_area::WORK_AREA_MARGIN;
pub(crate) use within::Within;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::VariantNames, strum::IntoStaticStr))]
#[serde(deny_unknown_fields)]
pub(crate) enum Edit {
    Stroke(Stroke),
    Lava(NewLava),
    MoveLava {
        id: ShapeId,
        to: DVec2,
    },
    ResizeLava {
        id: ShapeId,
        radius: f64,
    },
    RerollLava {
        id: ShapeId,
        seed: u64,
        #[serde(default = "lava::new_lava::default_roughness")]
        roughness: f32,
    },
    LevelLava {
        id: ShapeId,
        #[serde(default)]
        level: Option<f64>,
    },
    RemoveLava(ShapeId),
    AddLava(AddLava),
    SetLava {
        id: ShapeId,
        shape: Shape,
    },
    LabelLava(LabelLava),
    GroupLava(Vec<ShapeId>),
    UngroupLava(Vec<ShapeId>),
    OrderLava {
        ids: Vec<ShapeId>,
        #[serde(default)]
        over: Option<ShapeId>,
    },
    Spawn {
        at: DVec2,
    },
    MoveSpawn {
        id: ShapeId,
        to: DVec2,
    },
    RemoveSpawn(ShapeId),
    Marker(NewMarker),
    SetMarker(SetMarker),
    RemoveMarker(String),
    /// Defines a kind of marker, replacing any of the same name.
    MarkerKind(MarkerKind),
    RenameMarkerKind {
        kind: String,
        name: String,
    },
    RemoveMarkerKind(String),
    Label(Label),
    /// Sets the symmetry that the editor's tools follow. An edit in a script follows only its own.
    Symmetry(SavedSymmetry),
    TimelineLength(f32),
    Phase(NewPhase),
    SetPhase(SetPhase),
    RemovePhase(String),
    Play(PlaySettings),
    Ramp(Ramp),
    Look(SetLook),
    RenameLook {
        look: String,
        name: String,
    },
    /// Removes a named look that nothing uses.
    RemoveLook(String),
    /// Gives shapes a named look, or without `look` the map's own.
    UseLook {
        ids: Vec<ShapeId>,
        #[serde(default)]
        look: String,
    },
    Pour(NewPour),
    SetPour(SetPour),
    RemovePour(String),
    /// Turns a pour into land.
    Solidify(String),
    /// Simulates again each pour whose ground has changed without it, as it may in a merge.
    PourAgain,
    /// A batch of edits that takes one undo step.
    Together(Vec<Edit>),
    Protect {
        material: String,
        protected: bool,
    },
    Mountain(Mountain),
    Island(Island),
    Chasm(Chasm),
    Stamp(Stamp),
    Pad(Pad),
    SetLandform(SetLandform),
    CopyLandform(CopyLandform),
    AddLayer(AddLayer),
    SetLayer(SetLayer),
    /// Removes a layer with all that is on it.
    RemoveLayer(String),
    /// Merges a layer into the one below it.
    MergeDown(String),
    OnLayer(OnLayer),
    CopyLand(CopyLand),
    ImportLand(ImportLand),
    Road(Road),
    River(River),
    MovePoint {
        spline: String,
        index: usize,
        to: DVec2,
        /// Leaves the roads that are joined there where they are.
        #[serde(default, skip_serializing_if = "is_default")]
        alone: bool,
    },
    AddPoint {
        spline: String,
        index: usize,
        at: DVec2,
    },
    RemovePoint {
        spline: String,
        index: usize,
    },
    SetSpline(SetSpline),
    /// Carves and paints a spline's bed again, overwriting any manual edits on it.
    LayAgain(String),
    /// Removes a road or river, or else a pour, a landform or a wood.
    Remove(String),
    ImportMaterial(ImportMaterial),
    SetMaterial(SetMaterial),
    RemoveMaterial(String),
    MaterialLimit(usize),
    Rules(AutoPaintRules),
    Daylight(Daylight),
    /// Sets how much foliage takes the tint of the ground under it.
    FoliageTint(f32),
    /// Adds a bookmark, replacing any of the same name.
    Bookmark(Bookmark),
    RemoveBookmark(String),
    ImportModel {
        name: String,
        file: Attachment,
    },
    RenameModel {
        model: String,
        name: String,
    },
    /// Sets the scale of the model's new props. Props already on the map keep theirs.
    ScaleModel {
        model: String,
        scale: f32,
    },
    /// Removes a model and all of its props.
    RemoveModel(String),
    Prop(NewProp),
    SetProp(SetProp),
    RemoveProp {
        id: PropId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        near: Option<DVec2>,
    },
    Scatter(Scatter),
    SetScatter(SetScatter),
    ClearProps(ClearProps),
    SlopeLimit(f32),
    Grow(Grow),
    Crop(Grow),
    Within(Within),
    Resolve(Resolve),
    Budgets(Budgets),
    ListMaterial {
        key: MaterialKey,
        name: String,
    },
    /// Enforces the material limit in one tile, by evicting materials from the patches that hold too many.
    Evict {
        near: DVec2,
    },
    /// Replaces a damaged RON file with what can be read of it.
    Salvage(String),
}

impl Edit {
    /// Batches edits into one undo step. Returns `None` if there are none.
    pub fn together(edits: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut edits = Vec::from_iter(edits);
        if edits.len() > 1 { Some(Self::Together(edits)) } else { edits.pop() }
    }

    /// The images attached to the edit, and what each is used for.
    pub fn images_mut(&mut self) -> Vec<(&mut Attachment, ImageUsage)> {
        match self {
            Self::Stroke(Stroke { tip: TipShape::Image(image), .. }) => vec![(image, ImageUsage::BrushTip)],
            Self::Stamp(Stamp { shape: TipShape::Image(image), .. })
            | Self::SetLandform(SetLandform { shape: Some(TipShape::Image(image)), .. }) => {
                vec![(image, ImageUsage::Stamp)]
            }
            Self::ImportMaterial(ImportMaterial { colour, normal, height, .. }) => {
                let images = [
                    (Some(colour), ImageUsage::Colour),
                    (normal.as_mut(), ImageUsage::Normal),
                    (height.as_mut(), ImageUsage::Height),
                ];
                images.into_iter().filter_map(|(image, purpose)| Some((image?, purpose))).collect()
            }
            Self::Together(edits) => edits.iter_mut().flat_map(Self::images_mut).collect(),
            Self::Within(Within { edit, .. }) | Self::OnLayer(OnLayer { edit, .. }) => edit.images_mut(),
            _ => Vec::new(),
        }
    }

    pub fn models_mut(&mut self) -> Vec<&mut Attachment> {
        match self {
            Self::ImportModel { file, .. } => vec![file],
            Self::Together(edits) => edits.iter_mut().flat_map(Self::models_mut).collect(),
            Self::Within(Within { edit, .. }) | Self::OnLayer(OnLayer { edit, .. }) => edit.models_mut(),
            _ => Vec::new(),
        }
    }

    pub fn land_import_mut(&mut self) -> Option<&mut ImportLand> {
        match self {
            Self::ImportLand(import) => Some(import),
            Self::Within(Within { edit, .. }) | Self::OnLayer(OnLayer { edit, .. }) => edit.land_import_mut(),
            _ => None,
        }
    }

    /// The images and models attached to the edit.
    pub fn attachments(&mut self) -> Vec<Attachment> {
        let images = Vec::from_iter(self.images_mut().into_iter().map(|(image, _)| image.clone()));
        images.into_iter().chain(self.models_mut().into_iter().map(|model| model.clone())).collect()
    }
}

#[cfg(test)]
mod tests;
