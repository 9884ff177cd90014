//! The editor without its window: tools, commands and the open map. Knows nothing of winit, egui or wgpu.

mod background;
mod camera_controller;
mod commands;
mod context;
mod dispatch;
mod display;
mod input;
mod jobs;
pub(crate) mod landforms;
pub(crate) mod layers;
pub(crate) mod markers;
pub(crate) mod outliner;
pub(crate) mod phases;
mod play;
mod review;
mod session;
mod settings;
pub(crate) mod shapes;
mod status;
pub(crate) mod tools;
mod viewport;
pub(crate) mod waker;

pub(crate) use commands::{Chord, Command, CommandState, Keymap};
pub(crate) use context::{ClosingPlan, Selection, Snap, ToolContext, format_time, to_tick};
use display::DisplaySettings;
pub(crate) use display::OverlayKind;
use glam::DVec3;
use input::PointerState;
pub(crate) use input::{MouseButton, PointerInput};
use jobs::Jobs;
pub(crate) use jobs::arena_stats::ArenaStats;
pub(crate) use jobs::bake_preview::BakeOptions;
pub(crate) use jobs::fairness::FairnessJob;
pub(crate) use jobs::import_preview::{ImportPreview, ImportSummary, WeightMap};
pub(crate) use jobs::nav_preview::{NavPreviewJob, RouteResult};
pub(crate) use play::PlayTest;
use review::ConflictReview;
pub(crate) use review::OpenConflict;
pub(crate) use session::messages::Notice;
pub(crate) use session::notice::EDIT_REFUSED;
pub(crate) use session::open_map::OpenMap;
pub(crate) use session::output_job::{ALLOW_CONFLICTS, OutputKind, OutputRequest};
pub(crate) use session::worker::{Recovery, Request};
pub(crate) use settings::folders::Folders;
pub(crate) use settings::preferences::{Preferences, WindowSize};
pub(crate) use settings::presets::{BrushPreset, BrushPresets};
use tools::Toolbox;
pub(crate) use tools::{ToolId, ToolMode};
pub(crate) use viewport::{
    FLY_TO_RADIUS, HandleIcon, LineStyle, MarkerBadge, Modifiers, Overlay, OverlayIcon,
};
use waker::Waker;

use crate::error::Error;
use crate::render::Scene;
use crate::store::Document;

/// After a pause in drawing, animation goes on from where it was.
const MAX_FRAME_SECONDS: f64 = 0.25;

/// Owns the editor's parts, and updates them in order.
pub(crate) struct Editor {
    pub context: ToolContext,
    pub tools: Toolbox,
    /// While a play-test runs, the rest of the editor is paused.
    pub play: Option<Box<PlayTest>>,
    pub display: DisplaySettings,
    pub panels: OpenPanels,
    pub review: ConflictReview,
    pub jobs: Jobs,
    pub bake: BakeOptions,
    /// Counts the times that another map has replaced the open one.
    pub maps_opened: u64,
    /// Holds back the jobs, which would share a core with the first frame.
    pub is_starting: bool,
    pointer: PointerState,
    last_update: f64,
}

#[derive(Default)]
pub(crate) struct OpenPanels {
    pub history: bool,
    pub problems: bool,
    pub play_settings: bool,
    pub world_map: bool,
    /// A dialog shows the world map's image.
    pub map_thumbnail: bool,
}

impl Editor {
    pub fn new(document: Document, wake: Waker) -> Self {
        let context = ToolContext::new(OpenMap::new(document, wake.clone()));
        let mut tools = Toolbox::default();
        tools.reset(&context);
        Self {
            display: DisplaySettings::new(),
            context,
            tools,
            play: None,
            panels: OpenPanels::default(),
            review: ConflictReview::start(wake.clone()),
            jobs: Jobs::start(&wake),
            bake: BakeOptions::default(),
            maps_opened: 0,
            is_starting: false,
            pointer: PointerState::Idle,
            last_update: 0.0,
        }
    }

    /// Call it once a frame, after the frame's input.
    pub fn update(&mut self, now: f64) {
        let elapsed = (now - self.last_update).min(MAX_FRAME_SECONDS);
        self.last_update = now;
        self.context.now = now;
        self.receive();
        if let Some(play) = &mut self.play {
            play.update(elapsed, self.pointer == PointerState::Lead, &mut self.context);
            self.follow_far_terrain();
        } else {
            self.update_editing(elapsed);
        }
        let cx = &self.context;
        self.display.flow.advance(elapsed, cx.map.contents(), cx.view.controller.focus());
    }

    fn update_editing(&mut self, elapsed: f64) {
        if let Some(asset) = self.context.map.take_import() {
            self.finish_drag();
            self.tools.use_import(asset, &mut self.context);
        }
        let cx = &mut self.context;
        cx.selection.prune(&cx.map);
        self.tools.follow_map(cx.map.contents_without_preview());
        cx.view.update(elapsed, &mut cx.map);
        if !self.is_starting {
            self.follow_far_terrain();
            let is_thorough = self.panels.problems || self.panels.world_map;
            self.review.follow(is_thorough, self.is_stroking(), &mut self.context);
        }
        let cx = &mut self.context;
        cx.view.props.update(cx.map.shown(), &cx.map.contents().models);
        self.aim();
        self.tools.tick_drag(&mut self.context);
        self.refresh_previews();
        let cx = &mut self.context;
        cx.timeline.advance(elapsed, cx.timeline_length());
        if !self.is_starting {
            self.jobs.arena_stats.follow(&cx.map, cx.timeline_length());
            if matches!(cx.tool, ToolId::Spawn | ToolId::Fairness) {
                self.jobs.fairness.follow(&cx.map);
                self.tools.fairness.report = self.jobs.fairness.report();
            }
        }
    }

    /// Only the part of an update that brings the worker's results into view.
    pub fn take_reports(&mut self) {
        self.receive();
        self.context.map.follow(self.context.view.controller.focus());
    }

    fn receive(&mut self) {
        if !self.context.map.receive() {
            return;
        }
        self.maps_opened += 1;
        self.set_pointer_state(PointerState::Idle);
        self.context.reset();
        self.tools.reset(&self.context);
        self.play = None;
        let wake = self.context.map.waker();
        self.jobs = Jobs::start(wake);
        self.review = ConflictReview::start(wake.clone());
    }

    fn follow_far_terrain(&mut self) {
        let ToolContext { map, view, timeline, .. } = &mut self.context;
        let (altitude, seconds) = match &self.play {
            Some(play) => (0.0, play.seconds()),
            None => (view.controller.altitude(), timeline.seconds),
        };
        let wants_world_map = self.panels.world_map || self.panels.map_thumbnail;
        self.jobs.far_terrain.follow(map, view.camera().eye.with_z(altitude), seconds, wants_world_map);
        view.far.clone_from(&self.jobs.far_terrain.terrain.far);
    }

    /// Brings previews and overlays into line with the settings. Call it again once a panel has changed those.
    pub fn refresh_previews(&mut self) {
        if self.play.is_some() {
            return;
        }
        let shows_walkable = self.shows_walkable();
        let Self { context: cx, tools, display, review, jobs, bake, .. } = self;
        tools.follow_choice(cx);
        let tool = tools.active(cx);
        display.ghost = tool.ghost(cx);
        let preview = review.preview().or_else(|| layers::peek(&cx.map)).or_else(|| tool.preview(cx));
        cx.map.update_preview(preview, cx.now);

        if let Err(cause) = jobs.bake_preview.follow(&cx.map, display.shows_baked.is_some(), bake.max_error) {
            cx.map.notices.push(Notice::failed("The land in view could not be baked", cause));
            display.shows_baked = None;
        }
        let mut walkable = None;
        if shows_walkable {
            let agent = bake.settings(cx.map.contents_without_preview()).agent;
            jobs.nav_preview.follow(&cx.map, agent, cx.timeline.seconds, tools.walk.route_ends());
            tools.walk.take_route(&jobs.nav_preview);
            walkable = jobs.nav_preview.texture(cx.map.committed().region);
        }
        let work_area = tools.area.shown(&cx.map);
        display.overlays.refresh(tools.active(cx), walkable, review.is_previewing(), work_area, cx);
    }

    pub fn shows_walkable(&self) -> bool {
        self.context.tool == ToolId::Walk || self.display.overlays.is_on(OverlayKind::Walkable)
    }

    /// Whether the next frame would differ even without input.
    pub fn is_in_motion(&self) -> bool {
        let cx = &self.context;
        self.play.is_some()
            || cx.timeline.is_playing
            || cx.view.modifiers.fly != DVec3::ZERO
            || self.is_stroking()
    }

    /// Why props are missing, or are drawn as placeholders.
    pub fn prop_errors(&self) -> Vec<Error> {
        let cx = &self.context;
        cx.map.shown().prop_errors().cloned().chain(cx.view.props.model_errors()).collect()
    }

    /// The lines and icons over the view.
    pub fn overlay(&self) -> Overlay {
        let cx = &self.context;
        let mut overlay = Overlay::default();
        if let Some(play) = &self.play {
            play.overlay(cx, &mut overlay);
            return overlay;
        }
        review::draw_conflict_borders(cx, &mut overlay);
        layers::draw(cx, &mut overlay);
        if cx.tool.info().lays_out {
            cx.draw_symmetry_guides(&mut overlay);
            shapes::draw_dormant(cx, &mut overlay);
        }
        if cx.tool.info().lays_out || matches!(cx.tool, ToolId::Walk | ToolId::Pour) {
            markers::draw(cx, &mut overlay);
        }
        self.tools.slot(cx.tool).overlay(cx, &mut overlay);
        if cx.view.is_idle || self.is_stroking() {
            self.display.overlays.draw_patch_materials(self.tools.active(cx), cx, &mut overlay);
        }
        overlay
    }

    /// What the renderer draws.
    pub fn scene(&self) -> Scene<'_> {
        let Self { context: cx, display, .. } = self;
        let baked = display.shows_baked.and_then(|_| self.jobs.bake_preview.terrain(&cx.map));
        let scene = match &self.play {
            Some(play) => Scene {
                arena_seconds: play.seconds(),
                is_interacting: play.is_moving(),
                character: Some(play.character()),
                baked: if display.shows_baked == Some(true) { baked } else { None },
                ..Scene::new(cx.map.committed(), play.contents(), *cx.view.camera())
            },
            None => Scene {
                arena_seconds: cx.timeline.seconds,
                is_interacting: self.is_in_motion() || self.is_dragging(),
                ghost: display.ghost.as_ref(),
                baked,
                baked_stats_only: display.shows_baked == Some(false),
                shading: display.shading,
                skip_hidden_shapes: true,
                show_guide: display::needs_guide(cx),
                overlays: display.overlays.params(),
                ..Scene::new(cx.map.shown(), cx.map.contents(), *cx.view.camera())
            },
        };
        Scene {
            flow_seconds: display.flow.seconds,
            flow_offsets: &display.flow.offsets,
            lava_mode: display.lava_mode,
            far: Some(&cx.view.far),
            ..scene
        }
    }
}

#[cfg(test)]
mod tests;
