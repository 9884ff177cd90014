//! The editor without its window: tools, commands and the open map. Knows nothing of winit, egui or wgpu.

mod background;
mod brush;
mod commands;
mod draft;
mod drawing;
mod gesture;
mod handles;
mod hints;
mod jobs;
mod land_overlay;
mod landforms;
mod lava_settings;
mod lesson;
mod live_stroke;
mod look_comparison;
mod perform;
mod play;
mod props;
mod scrolling;
mod selection;
mod session;
mod settings;
mod shapes;
mod sights;
mod span;
mod spawning;
mod splines;
mod team;
mod timeline;
mod tool;
mod travel;
mod viewpoints;
mod viewport;

use glam::{DVec2, DVec3, Vec2};

pub(crate) use brush::{ApplyMode, BrushOptions, BrushSettings, PaintMode};
pub(crate) use commands::Command;
pub(crate) use commands::keymap::{Chord, Keymap};
pub(crate) use gesture::{Modifiers, MouseButton, PointerInput};
pub(crate) use handles::ShapeHandle;
pub(crate) use jobs::arena_stats::{ArenaStats, MAX_LAVA_DISTANCE};
pub(crate) use jobs::bake_preview::BakeOptions;
pub(crate) use jobs::far_terrain::FarTerrain;
pub(crate) use jobs::import_preview::{ImportPreview, ImportSummary, WeightMap};
pub(crate) use jobs::nav_preview::RouteResult;
pub(crate) use jobs::validation::ValidationResults;
pub(crate) use landforms::{BedSettings, Landforms, MountainPaint};
pub(crate) use lava_settings::LavaSettings;
pub(crate) use lesson::Lesson;
pub(crate) use look_comparison::LookComparison;
pub(crate) use play::PlayTest;
pub(crate) use props::{GizmoHandle, PropSettings};
pub(crate) use selection::Selection;
pub(crate) use session::notice::Notice;
pub(crate) use session::open_map::OpenMap;
pub(crate) use session::output_job::{ALLOW_CONFLICTS, OutputKind, OutputRequest};
pub(crate) use session::worker::{Recovery, Request, Waker};
pub(crate) use settings::folders::Folders;
pub(crate) use settings::preferences::{Preferences, WindowSize};
pub(crate) use settings::presets::BrushPresets;
pub(crate) use sights::OverlayKind;
pub(crate) use team::OpenConflict;
pub(crate) use timeline::{Timeline, format_time, to_tick};
pub(crate) use tool::ToolId;
pub(crate) use travel::SURROUNDINGS;
pub(crate) use viewport::overlay::{LineStyle, Overlay, OverlayIcon};

use crate::error::Error;
use crate::lava::LavaRenderMode;
use crate::render::Scene;
use crate::store::Document;
use crate::view::{Camera, PropInstance, PropInstances, Ray, Shading, pick, pick_sheet};
use crate::world::{MapFloor, Sheet};
use draft::Draft;
use gesture::Gesture;
use jobs::arena_stats::ArenaStatsJob;
use jobs::bake_preview::BakePreviewJob;
use jobs::far_terrain::FarTerrainJob;
use jobs::nav_preview::NavPreviewJob;
use jobs::validation::ValidationJob;
use lava_settings::SymmetrySettings;
use session::worker::ImportedAsset;
use sights::Sights;
use timeline::FlowClock;
use viewport::camera_controller::CameraController;

pub(crate) struct Editor {
    pub map: OpenMap,
    pub tool: ToolId,
    pub brush: BrushSettings,
    pub landforms: Landforms,
    pub props: PropSettings,
    /// While there is one, the rest of the editor stands still.
    pub play: Option<Box<PlayTest>>,
    pub draft: Draft,
    pub shows_history: bool,
    pub shows_problems: bool,
    pub shows_world_map: bool,
    /// While the two are compared: whether the baked land is drawn, or the live.
    pub shows_baked: Option<bool>,
    pub bake: BakeOptions,
    /// Something other than the world map shows the map from above.
    pub wants_chart: bool,
    pub choice: Option<OpenConflict>,
    pub lava: LavaSettings,
    pub symmetry: SymmetrySettings,
    pub selection: Selection,
    pub mode: LavaRenderMode,
    pub comparison: LookComparison,
    pub shading: Shading,
    pub timeline: Timeline,
    /// The size of the view, in the pointer's units.
    pub view_size: Vec2,
    pub held: Modifiers,
    /// Counts the times that another map has taken the place of the open one.
    pub maps_opened: u64,
    /// Holds back the measuring and checking, which would share a core with the first picture.
    pub is_starting: bool,
    sights: Sights,
    standing: PropInstances,
    ghost: Option<PropInstance>,
    /// Ctrl is held for the wheel, and not to erase.
    is_wheeling_prop: bool,
    flow: FlowClock,
    surveyor: ArenaStatsJob,
    horizon: FarTerrainJob,
    checker: ValidationJob,
    oven: BakePreviewJob,
    walker: NavPreviewJob,
    wake: Waker,
    /// A place to frame again once its tile is loaded, and its radius.
    arriving: Option<(DVec2, f64)>,
    navigator: CameraController,
    gesture: Gesture,
    /// From the view's top left; none while it is elsewhere.
    pointer: Option<Vec2>,
    /// The ground under the pointer.
    hover: Option<DVec3>,
    seeds_used: u64,
    now: f64,
}

impl Editor {
    pub fn new(document: Document, wake: Waker) -> Self {
        let map = OpenMap::new(document, wake.clone());
        Self {
            navigator: map.overview(),
            symmetry: SymmetrySettings::about(map.contents().grid().centre()),
            comparison: LookComparison::with(&map.contents().look),
            flow: FlowClock::new(&map.contents().look),
            surveyor: ArenaStatsJob::start(wake.clone()),
            horizon: FarTerrainJob::start(wake.clone()),
            checker: ValidationJob::start(wake.clone()),
            oven: BakePreviewJob::start(wake.clone()),
            walker: NavPreviewJob::start(wake.clone()),
            shows_baked: None,
            bake: BakeOptions::default(),
            wake,
            arriving: None,
            map,
            tool: ToolId::Raise,
            brush: BrushSettings::default(),
            landforms: Landforms::default(),
            draft: Draft::default(),
            shows_history: false,
            shows_problems: false,
            shows_world_map: false,
            wants_chart: false,
            choice: None,
            sights: Sights::default(),
            props: PropSettings::default(),
            play: None,
            standing: PropInstances::default(),
            ghost: None,
            is_wheeling_prop: false,
            lava: LavaSettings::default(),
            selection: Selection::default(),
            mode: LavaRenderMode::default(),
            shading: Shading::Shaded,
            timeline: Timeline::default(),
            view_size: Vec2::ONE,
            held: Modifiers::default(),
            maps_opened: 0,
            is_starting: false,
            gesture: Gesture::Idle,
            pointer: None,
            hover: None,
            seeds_used: 0,
            now: 0.0,
        }
    }

    /// Once a frame, after the frame's input.
    pub fn update(&mut self, now: f64) {
        /// After a pause in drawing, things go on from where they were.
        const LONGEST_STEP: f64 = 0.25;
        let elapsed = (now - std::mem::replace(&mut self.now, now)).min(LONGEST_STEP);
        self.receive();
        if self.play.is_some() {
            self.update_play(elapsed);
            self.follow_horizon();
            return self.flow.advance(elapsed, &self.map.contents().look, self.navigator.focus());
        }
        self.is_wheeling_prop &= self.held.ctrl;
        self.take_imports();
        self.forget_what_is_gone();
        self.navigator.fly(self.held.fly, self.held.shift, elapsed);
        self.navigator.constrain(self.map.committed());
        self.navigator.sample_far_terrain(self.map.committed(), &self.horizon.terrain.far);
        self.map.follow(self.navigator.focus());
        self.finish_arriving();
        if !self.is_starting {
            self.follow_horizon();
            self.follow_problems();
        }
        self.standing.update(self.map.shown(), &self.map.contents().models);
        self.hover = self.aim();
        self.continue_gesture(now);
        self.stretch_span();
        self.catch_up();
        self.timeline.advance(elapsed, self.timeline_length());
        self.flow.advance(elapsed, &self.map.contents().look, self.navigator.focus());
        if !self.is_starting {
            self.surveyor.follow(self.map.arena_stats_request(self.timeline_length(), self.timeline.seconds));
        }
    }

    /// Only the part of an update that takes the worker's news to the view.
    pub fn take_reports(&mut self) {
        self.receive();
        self.map.follow(self.navigator.focus());
    }

    fn receive(&mut self) {
        if self.map.receive() {
            self.maps_opened += 1;
            (self.navigator, self.gesture) = (self.map.overview(), Gesture::Idle);
            (self.timeline, self.selection) = (Timeline::default(), Selection::default());
            self.symmetry = SymmetrySettings::about(self.map.contents().grid().centre());
            (self.comparison, self.draft) =
                (LookComparison::with(&self.map.contents().look), Draft::default());
            (self.horizon, self.checker) =
                (FarTerrainJob::start(self.wake.clone()), ValidationJob::start(self.wake.clone()));
            (self.oven, self.walker) =
                (BakePreviewJob::start(self.wake.clone()), NavPreviewJob::start(self.wake.clone()));
            (self.play, self.choice, self.arriving) = (None, None, None);
        }
    }

    /// Brings previews and overlays into line with the settings. Call it again once a panel has changed those.
    pub fn catch_up(&mut self) {
        if self.play.is_some() {
            return;
        }
        self.ghost = self.ghost();
        self.tidy_draft();
        self.map.update_preview(self.rehearsed(), self.now);
        self.follow_baking();
        self.follow_walking();
        self.refresh_sights();
    }

    pub fn survey(&self) -> &ArenaStats {
        &self.surveyor.latest
    }

    /// The place on the map that the camera turns about.
    pub fn looked_at(&self) -> DVec2 {
        self.navigator.focus()
    }

    pub fn camera(&self) -> &Camera {
        self.play.as_ref().map_or(&self.navigator.camera, |play| play.camera())
    }

    /// Why props are missing, or are drawn as markers.
    pub fn prop_problems(&self) -> Vec<Error> {
        self.map.shown().prop_errors().cloned().chain(self.standing.model_errors()).collect()
    }

    fn pointer_ray(&self) -> Option<Ray> {
        self.pointer.map(|pointer| self.camera().screen_ray(pointer, self.view_size))
    }

    /// The one that the chosen tool works on.
    pub fn sheet(&self) -> Sheet {
        if self.tool.is_brush() && self.tool != ToolId::Hole { self.brush.sheet } else { Sheet::Ground }
    }

    /// The land's tools can aim where there is none.
    fn aim(&self) -> Option<DVec3> {
        let (ray, land) = (self.pointer_ray()?, self.map.committed());
        if self.tool.shapes_land() || self.tool == ToolId::Place {
            pick_sheet(ray, self.sheet(), land)
        } else {
            pick(ray, land)
        }
    }

    /// What has just been loaded is what the user wants to work with.
    fn take_imports(&mut self) {
        match self.map.take_import() {
            Some(ImportedAsset::Tip(image)) => self.brush.use_image(self.tool, image),
            Some(ImportedAsset::Material(key)) => (self.tool, self.brush.material) = (ToolId::Paint, key),
            Some(ImportedAsset::Model(key)) => {
                self.tool = ToolId::Place;
                self.props.choose(key, &self.map.settled().models);
            }
            None => {}
        }
    }

    /// Short enough to read in a script.
    fn fresh_seed(&mut self) -> u64 {
        self.seeds_used += 1;
        crate::math::hash::mix(self.seeds_used ^ self.now.to_bits()) % 100_000
    }

    /// Whether the next frame would differ even without input.
    pub fn is_in_motion(&self) -> bool {
        self.play.is_some()
            || self.timeline.is_playing
            || self.held.fly != DVec3::ZERO
            || matches!(self.gesture, Gesture::Brushing(_))
    }

    /// Over a chasm it would be in the way, until a tool aims there.
    fn needs_guide(&self) -> bool {
        let land = self.map.committed();
        let is_gap =
            |place: DVec3| land.ground().column(place.truncate()).is_ok_and(|column| !column.is_land);
        self.tool.shapes_land() && (land.grid.floor == MapFloor::Sky || self.hover.is_some_and(is_gap))
    }

    pub fn scene(&self) -> Scene<'_> {
        let Some(play) = &self.play else { return self.scene_to_edit() };
        Scene {
            arena_seconds: play.seconds(),
            flow_seconds: self.flow.seconds,
            flow_offsets: &self.flow.offsets,
            lava_mode: self.mode,
            is_interacting: play.is_moving(),
            character: play.character(),
            baked: self.baked_land().filter(|_| self.shows_baked == Some(true)),
            far: Some(&self.panorama().far),
            ..Scene::new(self.map.committed(), play.contents(), *play.camera())
        }
    }

    fn scene_to_edit(&self) -> Scene<'_> {
        Scene {
            ghost: self.ghost.as_ref(),
            baked: self.baked_land(),
            baked_stats_only: self.shows_baked == Some(false),
            far: Some(&self.panorama().far),
            shading: self.shading,
            arena_seconds: self.timeline.seconds,
            flow_seconds: self.flow.seconds,
            flow_offsets: &self.flow.offsets,
            lava_mode: self.mode,
            skip_hidden_shapes: true,
            show_guide: self.needs_guide(),
            overlays: Some(&self.sights.marks).filter(|marks| marks.any_enabled()),
            is_interacting: self.is_in_motion() || self.is_dragging(),
            ..Scene::new(self.map.shown(), self.map.contents(), self.navigator.camera)
        }
    }
}

#[cfg(test)]
mod tests;
