//! The tools. Each is one type that implements [`Tool`], with a line in the table below and a panel of the same name
//! in `ui/tools`.

pub(crate) mod area;
pub(crate) mod arrange;
pub(crate) mod brush;
pub(crate) mod chasm;
pub(crate) mod copy;
pub(crate) mod fairness;
mod framework;
pub(crate) mod hazard;
pub(crate) mod island;
pub(crate) mod land_stamp;
pub(crate) mod lava;
pub(crate) mod look;
pub(crate) mod marker;
pub(crate) mod mountain;
pub(crate) mod pad;
pub(crate) mod place;
pub(crate) mod pour;
pub(crate) mod reshape;
pub(crate) mod ruler;
pub(crate) mod scatter;
pub(crate) mod scene;
pub(crate) mod select;
mod shared;
pub(crate) mod spline;
pub(crate) mod walk;

pub(crate) use framework::{
    AnyToolSlot, CANCEL, DraftStatus, Drag, DragKind, Hint, LOCKED, Lesson, Tool, ToolInfo, ToolMode,
    ToolSlot, hints,
};
use serde::{Deserialize, Serialize};

use super::ToolContext;
use super::session::worker::ImportedAsset;
use crate::world::Contents;

/// Makes [`ToolId`], [`Toolbox`] and [`ActiveTool`] from one list, so that they cannot disagree.
macro_rules! tool_table {
    ($($variant:ident($field:ident: $tool:ty) { $($id:ident => $info:path),+ $(,)? })+) => {
        /// A button of the toolbar. Several may share one type, as the brushes do.
        /// Preferences and presets hold these names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum ToolId {
            $($($id,)+)+
        }

        impl ToolId {
            /// In the toolbar's order.
            pub const ALL: &[Self] = &[$($(Self::$id,)+)+];

            pub fn info(self) -> &'static ToolInfo {
                match self {
                    $($(Self::$id => &$info,)+)+
                }
            }
        }

        /// One of each type of tool. Each keeps its settings while another is chosen.
        #[derive(Default)]
        pub(crate) struct Toolbox {
            $(pub $field: ToolSlot<$tool>,)+
            /// The tool that was chosen when that was last checked.
            last_chosen: Option<ToolId>,
        }

        /// The chosen tool with its type, for its panel.
        #[expect(dead_code, reason = "a tool without settings gives its panel nothing to read")]
        pub(crate) enum ActiveTool<'a> {
            $($variant(&'a mut $tool),)+
        }

        impl Toolbox {
            pub fn slot(&self, id: ToolId) -> &dyn AnyToolSlot {
                match id {
                    $($(ToolId::$id)|+ => &self.$field,)+
                }
            }

            pub fn slot_mut(&mut self, id: ToolId) -> &mut dyn AnyToolSlot {
                match id {
                    $($(ToolId::$id)|+ => &mut self.$field,)+
                }
            }

            pub fn typed(&mut self, id: ToolId) -> ActiveTool<'_> {
                match id {
                    $($(ToolId::$id)|+ => ActiveTool::$variant(&mut self.$field),)+
                }
            }

            fn slots_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyToolSlot> {
                [$(&mut self.$field as &mut dyn AnyToolSlot,)+].into_iter()
            }
        }
    };
}

tool_table! {
    Brush(brush: brush::BrushTool) {
        Raise => brush::kinds::RAISE,
        Lower => brush::kinds::LOWER,
        Smooth => brush::kinds::SMOOTH,
        Flatten => brush::kinds::FLATTEN,
        Noise => brush::kinds::NOISE,
        Gullies => brush::kinds::GULLIES,
        Erode => brush::kinds::ERODE,
        Sharpen => brush::kinds::SHARPEN,
        Terrace => brush::kinds::TERRACE,
        Ramp => brush::kinds::RAMP,
        Stamp => brush::kinds::STAMP,
        Paint => brush::kinds::PAINT,
        Auto => brush::kinds::AUTO_PAINT,
        Tint => brush::kinds::TINT,
        Hole => brush::kinds::HOLE,
        EraseLayer => brush::kinds::ERASE_LAYER,
    }
    Mountain(mountain: mountain::MountainTool) { Mountain => mountain::INFO }
    LandStamp(land_stamp: land_stamp::LandStampTool) { LandStamp => land_stamp::INFO }
    Pad(pad: pad::PadTool) { Pad => pad::INFO }
    Island(island: island::IslandTool) { Island => island::INFO }
    Chasm(chasm: chasm::ChasmTool) { Chasm => chasm::INFO }
    Reshape(reshape: reshape::ReshapeTool) { Reshape => reshape::INFO }
    Copy(copy: copy::CopyTool) { Copy => copy::INFO }
    Spline(spline: spline::SplineTool) { Road => spline::ROAD, River => spline::RIVER }
    Lava(lava: lava::LavaTool) { Lava => lava::LAVA, Freehand => lava::FREEHAND }
    Hazard(hazard: hazard::HazardTool) { Hazard => hazard::INFO }
    Pour(pour: pour::PourTool) { Pour => pour::INFO }
    Select(select: select::SelectTool) { Select => select::INFO }
    Look(look: look::LookTool) { Look => look::INFO }
    Place(place: place::PlaceTool) { Place => place::INFO }
    Scatter(scatter: scatter::ScatterTool) { Scatter => scatter::INFO }
    Arrange(arrange: arrange::ArrangeTool) { Arrange => arrange::INFO }
    Marker(marker: marker::MarkerTool) { Spawn => marker::SPAWN_POINT, Marker => marker::MARKER }
    Fairness(fairness: fairness::FairnessTool) { Fairness => fairness::INFO }
    Scene(scene: scene::SceneTool) { Scene => scene::INFO }
    Ruler(ruler: ruler::RulerTool) { Ruler => ruler::INFO }
    Walk(walk: walk::WalkTool) { Walk => walk::INFO }
    Area(area: area::AreaTool) { Area => area::INFO }
}

impl ToolId {
    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn is_brush(self) -> bool {
        self.info().brush.is_some()
    }
}

impl Toolbox {
    pub fn active(&self, cx: &ToolContext) -> &dyn Tool {
        self.slot(cx.tool).tool()
    }

    pub(super) fn active_mut(&mut self, cx: &ToolContext) -> &mut dyn Tool {
        self.slot_mut(cx.tool).tool_mut()
    }

    /// Drops the drafts that the chosen tool cannot use. Panels and tools change the choice directly.
    pub(super) fn follow_choice(&mut self, cx: &mut ToolContext) {
        if let Some(last) = self.last_chosen.replace(cx.tool)
            && last != cx.tool
        {
            self.slot_mut(last).tool_mut().deactivate();
        }
        cx.draft.set_kind(self.active(cx).polyline(cx));
        self.active_mut(cx).refresh(cx);
    }

    pub(super) fn tick_drag(&mut self, cx: &mut ToolContext) {
        self.slot_mut(cx.tool).tick_drag(cx);
    }

    pub(super) fn follow_map(&mut self, contents: &Contents) {
        for slot in self.slots_mut() {
            slot.tool_mut().follow_map(contents);
        }
    }

    pub(super) fn reset(&mut self, cx: &ToolContext) {
        for slot in self.slots_mut() {
            slot.reset(cx);
        }
    }

    /// What has just been imported is what the user wants to work with.
    pub(super) fn use_import(&mut self, asset: ImportedAsset, cx: &mut ToolContext) {
        match asset {
            ImportedAsset::Tip(image) => self.brush.use_tip_image(cx.tool, image),
            ImportedAsset::Stamp(image) => self.land_stamp.use_image(image, cx),
            ImportedAsset::Material(key) => {
                cx.tool = ToolId::Paint;
                self.brush.material = key;
            }
            ImportedAsset::Model(key) => {
                cx.tool = ToolId::Place;
                self.place.choose(key, &cx.map.contents_without_preview().models);
            }
        }
    }
}
