//! The brushes: one tool that makes strokes, with a [`BrushKind`] for each button.

mod feedback;
pub(super) mod kinds;
mod live_stroke;
mod options;
mod strokes;

use glam::Vec2;
pub(crate) use kinds::{BrushGesture, BrushKind};
use live_stroke::LiveStroke;
pub(crate) use options::{ApplyMode, BrushOptions, PaintMode};

use super::shared::span::{self, Span, SpanTool};
use super::shared::{polyline, reroll, resize};
use super::{DraftStatus, Drag, Hint, Tool, ToolId, hints};
use crate::edit::{Brush, Edit, Stroke, TipShape};
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::viewport::Overlay;
use crate::editor::{Command, ToolContext};
use crate::world::{Attachment, Contents, MaterialKey, PatchCoord, Sheet, round_height};

pub(crate) const DEFAULT_RADIUS: f32 = 24.0;

pub(crate) struct BrushTool {
    pub hardness: f32,
    /// The metres inside an outline over which a brush fades in.
    pub feather: f32,
    pub sheet: Sheet,
    /// Without one, Flatten takes the height where the stroke begins.
    pub flatten_to: Option<f32>,
    pub material: MaterialKey,
    pub shows_mask: bool,
    pub makes_land: bool,
    pub previews_whole_map: bool,
    /// The tips that have been loaded.
    pub tip_images: Vec<Attachment>,
    /// The ramp that is being laid out.
    span: Option<Span>,
    /// Each brush's radius and options, by its id.
    own: Vec<(f32, BrushOptions)>,
    /// Where the pointer was for the last stamp. The next is not previewed on top of it.
    stamped_at: Option<Vec2>,
}

impl Default for BrushTool {
    fn default() -> Self {
        Self {
            hardness: 0.2,
            feather: 12.0,
            sheet: Sheet::Ground,
            flatten_to: None,
            material: MaterialKey::ROCK,
            shows_mask: true,
            makes_land: true,
            previews_whole_map: false,
            tip_images: Vec::new(),
            span: None,
            own: ToolId::ALL.iter().map(|&id| (DEFAULT_RADIUS, (kind(id).defaults)())).collect(),
            stamped_at: None,
        }
    }
}

pub(crate) fn kind(id: ToolId) -> &'static BrushKind {
    id.info().brush.as_ref().unwrap_or(&BrushKind::PLAIN)
}

impl BrushTool {
    pub fn radius(&self, id: ToolId) -> f32 {
        self.own[id as usize].0
    }

    pub fn radius_mut(&mut self, id: ToolId) -> &mut f32 {
        &mut self.own[id as usize].0
    }

    pub fn options(&self, id: ToolId) -> &BrushOptions {
        &self.own[id as usize].1
    }

    pub fn options_mut(&mut self, id: ToolId) -> &mut BrushOptions {
        &mut self.own[id as usize].1
    }

    /// Returns `None` for a brush that has a gesture of its own.
    pub fn apply_mode(&self, id: ToolId) -> Option<ApplyMode> {
        (kind(id).gesture == BrushGesture::Stroke).then_some(self.options(id).apply_mode)
    }

    pub fn is_over_area(&self, id: ToolId) -> bool {
        matches!(self.apply_mode(id), Some(ApplyMode::Outline | ApplyMode::WholeMap))
    }

    fn is_previewing_whole_map(&self, id: ToolId) -> bool {
        self.previews_whole_map && self.apply_mode(id) == Some(ApplyMode::WholeMap)
    }

    fn sheet_of(&self, id: ToolId) -> Sheet {
        if kind(id).has_sheet { self.sheet } else { Sheet::Ground }
    }

    pub fn flip_sheet(&mut self) {
        self.sheet = if self.sheet == Sheet::Ground { Sheet::Underside } else { Sheet::Ground };
    }

    /// A stamp has no strength, so its height changes.
    fn strengthen(&mut self, id: ToolId, steps: f32) {
        let options = self.options_mut(id);
        if id == ToolId::Stamp {
            options.metres = (options.metres * 1.15_f32.powf(steps)).clamp(0.1, 2000.0);
            return;
        }
        // A trackpad's small steps must add up, and a wheel's whole ones land on round numbers.
        let twentieths = options.strength * 20.0 + steps;
        let twentieths = if steps.fract() == 0.0 { twentieths.round() } else { twentieths };
        options.strength = (twentieths / 20.0).clamp(0.01, 1.0);
    }

    pub fn use_tip_image(&mut self, id: ToolId, image: Attachment) {
        self.options_mut(id).tip = TipShape::Image(image.clone());
        self.tip_images.retain(|other| *other != image);
        self.tip_images.push(image);
    }

    /// The eyedropper. Paint takes the heaviest material there; any other tool gives way to Flatten, at that height.
    pub fn pick_under_pointer(&mut self, cx: &mut ToolContext) {
        let Some(position) = cx.view.hover else { return };
        if cx.tool != ToolId::Paint {
            cx.tool = ToolId::Flatten;
            self.flatten_to = Some(round_height(position.z as f32));
            return;
        }
        let ground = cx.map.committed().ground().with_sheet(cx.projector().nearest_sheet(position));
        if let Some(&(material, _)) = ground.splat_weights(position.truncate()).unwrap_or_default().first() {
            self.material = material;
        }
    }

    fn apply_to_area(&mut self, cx: &mut ToolContext) {
        if self.area_edit(cx).is_some_and(|edit| polyline::apply(edit, cx)) {
            self.previews_whole_map = false;
            cx.reroll_seed();
        }
    }
}

impl SpanTool for BrushTool {
    fn span_mut(&mut self) -> &mut Option<Span> {
        &mut self.span
    }

    fn span_closed(&mut self, cx: &mut ToolContext) {
        cx.map.apply_if_some(self.ramp_edit(cx));
        self.span = None;
    }
}

impl Tool for BrushTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        match (kind(cx.tool).gesture, self.options(cx.tool).apply_mode) {
            (BrushGesture::Click, _) => hints(&[("Click", "stamp"), ("Ctrl", "dig"), ("R", "reroll")]),
            (BrushGesture::Line, _) => span::span_hints(self.span, ("Drag", "from one end to the other")),
            (BrushGesture::Stroke, ApplyMode::Pointer) => self.stroke_hints(cx),
            (BrushGesture::Stroke, ApplyMode::Outline) => polyline::click_hints("apply", cx),
            (BrushGesture::Stroke, ApplyMode::WholeMap) => hints(&[("Enter", "apply to the whole map")]),
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        match kind(cx.tool).gesture {
            BrushGesture::Line => span::press(self, cx),
            BrushGesture::Click => {
                cx.map.apply_if_some(self.stamp_edit(cx));
                self.stamped_at = cx.view.pointer;
                cx.reroll_seed();
                None
            }
            BrushGesture::Stroke if self.is_over_area(cx.tool) => polyline::press(cx),
            BrushGesture::Stroke => {
                let position = cx.view.hover?;
                let ground = cx.map.committed().ground().with_sheet(self.sheet_of(cx.tool));
                let stroke = self.stroke(cx.view.modifiers, ground.height(position.truncate()).ok()?, cx);
                Some(Box::new(LiveStroke::new(
                    Stroke { symmetry: cx.symmetry(), ..stroke },
                    position,
                    cx.now,
                )))
            }
        }
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        let id = cx.tool;
        let action =
            |run: fn(&mut Self, ToolId)| ToolAction::<Self>::new(move |tool, _| run(tool, id)).during_drag();
        Some(match command {
            Command::Smaller => action(|tool, id| resize(tool.radius_mut(id), -1.0)),
            Command::Larger => action(|tool, id| resize(tool.radius_mut(id), 1.0)),
            Command::Weaker => action(|tool, id| tool.strengthen(id, -1.0)),
            Command::Stronger => action(|tool, id| tool.strengthen(id, 1.0)),
            Command::Cancel if self.is_previewing_whole_map(id) => {
                action(|tool, _| tool.previews_whole_map = false)
            }
            Command::Confirm => {
                ToolAction::<Self>::new(Self::apply_to_area).enabled_if(self.area_edit(cx).is_some())
            }
            Command::Reroll => reroll().enabled_if(self.apply_mode(id) != Some(ApplyMode::Pointer)),
            // The UI asks for the file.
            Command::LoadTip => {
                ToolAction::<Self>::new(|_, _| {}).enabled_if(kind(id).gesture != BrushGesture::Line)
            }
            _ => return span::command(self.span, command),
        })
    }

    fn wheel(&mut self, notches: f32, cx: &mut ToolContext) -> bool {
        if cx.view.modifiers.shift {
            self.strengthen(cx.tool, notches);
        } else {
            resize(self.radius_mut(cx.tool), notches);
        }
        true
    }

    fn uses_pointer(&self, cx: &ToolContext) -> bool {
        self.apply_mode(cx.tool) != Some(ApplyMode::WholeMap)
    }

    fn target_sheet(&self, cx: &ToolContext) -> Option<Sheet> {
        Some(self.sheet_of(cx.tool))
    }

    fn polyline(&self, cx: &ToolContext) -> Option<PolylineKind> {
        (self.apply_mode(cx.tool) == Some(ApplyMode::Outline)).then_some(PolylineKind::Outline)
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        match kind(cx.tool).gesture {
            BrushGesture::Line => self.ramp_edit(cx),
            BrushGesture::Click
                if cx.view.is_idle && self.stamped_at.is_none_or(|at| cx.view.has_moved_from(at)) =>
            {
                self.stamp_edit(cx)
            }
            BrushGesture::Stroke if cx.draft.is_outline() || self.is_previewing_whole_map(cx.tool) => {
                self.area_edit(cx)
            }
            BrushGesture::Click | BrushGesture::Stroke => None,
        }
    }

    fn draft_status(&self, cx: &ToolContext) -> Option<DraftStatus> {
        if self.is_previewing_whole_map(cx.tool) {
            return Some(DraftStatus { text: "preview".into(), verb: "Apply" });
        }
        DraftStatus::of_points(&cx.draft)
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        cx.draw_symmetry_guides(overlay);
        polyline::draw(cx, overlay);
        if let Some(span) = self.span {
            span.draw(cx, overlay);
        }
        if cx.view.is_idle && !self.is_over_area(cx.tool) {
            self.draw_cursor(cx, overlay);
        }
    }

    fn mask(&self, cx: &ToolContext) -> Option<Stroke> {
        if !self.shows_mask {
            return None;
        }
        let is_dragged = self.apply_mode(cx.tool) == Some(ApplyMode::Pointer);
        let plain = Stroke {
            sheet: self.sheet_of(cx.tool),
            seed: self.preview(cx).map(|_| cx.seed),
            symmetry: if is_dragged { cx.symmetry() } else { None },
            ..Stroke::new(Brush::Raise, 1.0, Vec::new())
        };
        Some(self.options(cx.tool).masked(plain, &cx.map.contents_without_preview().materials))
    }

    fn evictions(&self, cx: &ToolContext) -> Vec<(PatchCoord, MaterialKey)> {
        self.evictions_under_cursor(cx)
    }

    fn refresh(&mut self, cx: &ToolContext) {
        span::follow_pointer(&mut self.span, cx);
    }

    fn follow_map(&mut self, contents: &Contents) {
        if contents.materials.get(self.material).is_none() {
            self.material = MaterialKey::GRASS;
        }
        for (_, options) in &mut self.own {
            options.forget_unlisted(&contents.materials);
        }
    }

    fn deactivate(&mut self) {
        self.span = None;
    }

    fn reset(&mut self, _cx: &ToolContext) {
        self.deactivate();
        self.previews_whole_map = false;
        self.stamped_at = None;
    }
}
