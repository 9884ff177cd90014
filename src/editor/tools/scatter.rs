//! The Scatter tool, which adds or erases props along a drag or inside an outline.

use glam::DVec2;
use lucide_icons::Icon;

use super::brush::{ApplyMode, BrushOptions, DEFAULT_RADIUS};
use super::framework::{ToolInfo, ToolMode};
use super::shared::{polyline, resize};
use super::{DraftStatus, Drag, DragKind, Hint, Tool, hints};
use crate::assets::props;
use crate::edit::{Brush, ClearProps, Edit, Scatter, Stroke};
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::viewport::{LineStyle, Overlay, to_millimetres};
use crate::editor::{Command, ToolContext};
use crate::world::{Contents, ModelKey, PropAlignment};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "forest trees vegetation foliage plants rocks",
    lesson: "Choose what grows on the right, and drag over the ground. Hold Ctrl to clear it.",
    ..ToolInfo::new("Scatter", Icon::Trees, ToolMode::Objects, "Scatters woods and boulder fields.")
};

pub(crate) struct ScatterTool {
    pub radius: f32,
    /// Only its apply mode and its mask are used.
    pub options: BrushOptions,
    pub shows_mask: bool,
    /// Each model with its weight.
    pub mix: Vec<(ModelKey, f32)>,
    pub spacing: f32,
    pub scale: (f32, f32),
    /// The degrees over which the turn varies.
    pub turn: f32,
    /// Without one, each model has its own default.
    pub leans: Option<bool>,
    pub erases: bool,
    /// Otherwise only the models of the mix are erased.
    pub erases_every_model: bool,
}

impl Default for ScatterTool {
    fn default() -> Self {
        Self {
            radius: DEFAULT_RADIUS,
            options: BrushOptions::default(),
            shows_mask: true,
            mix: vec![(props::TREE, 1.0)],
            spacing: 7.0,
            scale: (0.8, 1.2),
            turn: 360.0,
            leans: None,
            erases: false,
            erases_every_model: false,
        }
    }
}

impl ScatterTool {
    /// The last model of a mix stays in it.
    pub fn toggle_in_mix(&mut self, model: ModelKey) {
        if self.mix.iter().all(|entry| entry.0 != model) {
            self.mix.push((model, 1.0));
        } else if self.mix.len() > 1 {
            self.mix.retain(|entry| entry.0 != model);
        }
    }

    pub fn is_over_outline(&self) -> bool {
        self.options.apply_mode == ApplyMode::Outline
    }

    fn is_erasing(&self, cx: &ToolContext) -> bool {
        self.erases != cx.view.modifiers.ctrl
    }

    /// The edit, with nowhere to act yet.
    fn settings(&self, cx: &ToolContext) -> Scatter {
        let contents = cx.map.contents_without_preview();
        let Stroke { slope, height, curvature, patchy, softness, on, not_on, .. } =
            self.options.masked(Stroke::new(Brush::Raise, 1.0, Vec::new()), &contents.materials);
        Scatter {
            mix: self
                .mix
                .iter()
                .map(|&(model, weight)| (props::unambiguous_name(model, &contents.models), weight))
                .collect(),
            spacing: self.spacing,
            seed: cx.seed,
            scale: self.scale,
            turn: (-self.turn / 2.0, self.turn / 2.0),
            stance: self
                .leans
                .map(|leans| if leans { PropAlignment::Leaning } else { PropAlignment::Upright }),
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            symmetry: cx.symmetry(),
            ..Scatter::default()
        }
    }

    fn edit(&self, scatter: Scatter, erases: bool) -> Edit {
        if !erases {
            return Edit::Scatter(scatter);
        }
        let Scatter {
            mix,
            outline,
            path,
            radius,
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            seed,
            symmetry,
            ..
        } = scatter;
        let models =
            if self.erases_every_model { Vec::new() } else { mix.into_iter().map(|entry| entry.0).collect() };
        Edit::ClearProps(ClearProps {
            models,
            outline,
            radius,
            path,
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            seed,
            symmetry,
        })
    }

    fn draw_cursor(&self, cx: &ToolContext, overlay: &mut Overlay) {
        if let Some(hover) = cx.view.hover {
            let style = if self.is_erasing(cx) { LineStyle::Warning } else { LineStyle::BrushEdge };
            for (index, copy) in cx.symmetry_copies().into_iter().enumerate() {
                let ring = cx.projector().ring(copy.transform_point(hover.truncate()), self.radius);
                overlay.draw(if index == 0 { style } else { LineStyle::SymmetryOutline }, &ring);
            }
        }
    }
}

impl Tool for ScatterTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        if self.is_over_outline() {
            return polyline::click_hints("apply", cx);
        }
        let (drag, inverse) =
            if self.is_erasing(cx) { ("erase props", "scatter") } else { ("scatter", "erase") };
        hints(&[("Drag", drag), if cx.view.modifiers.ctrl { ("Wheel", "radius") } else { ("Ctrl", inverse) }])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if self.is_over_outline() {
            return polyline::press(cx);
        }
        cx.view.hover?;
        let mut drag = ScatterDrag { path: Vec::new(), erases: self.is_erasing(cx) };
        drag.update(self, cx);
        Some(Box::new(drag))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        let resizing = |steps| {
            Some(ToolAction::<Self>::new(move |tool, _| resize(&mut tool.radius, steps)).during_drag())
        };
        match command {
            Command::Smaller => resizing(-1.0),
            Command::Larger => resizing(1.0),
            _ => polyline::command(command, cx),
        }
    }

    fn wheel(&mut self, notches: f32, _cx: &mut ToolContext) -> bool {
        resize(&mut self.radius, notches);
        true
    }

    fn polyline(&self, _cx: &ToolContext) -> Option<PolylineKind> {
        self.is_over_outline().then_some(PolylineKind::Outline)
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        Some(self.edit(Scatter { outline: cx.draft.complete()?, ..self.settings(cx) }, self.erases))
    }

    fn draft_status(&self, cx: &ToolContext) -> Option<DraftStatus> {
        if cx.draft.complete().is_none() {
            return DraftStatus::of_points(&cx.draft);
        }
        let [before, after] =
            [cx.map.committed(), cx.map.shown()].map(|tiles| tiles.props().count() as isize);
        Some(DraftStatus { text: format!("{:+} props", after - before), verb: "Apply" })
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        if self.is_over_outline() {
            polyline::draw(cx, overlay);
        } else if cx.view.is_idle {
            self.draw_cursor(cx, overlay);
        }
    }

    fn mask(&self, cx: &ToolContext) -> Option<Stroke> {
        self.shows_mask.then(|| self.settings(cx).mask_stroke())
    }

    fn follow_map(&mut self, contents: &Contents) {
        self.options.forget_unlisted(&contents.materials);
        self.mix.retain(|entry| props::keys(&contents.models).any(|key| key == entry.0));
        if self.mix.is_empty() {
            self.mix.push((props::TREE, 1.0));
        }
    }
}

struct ScatterDrag {
    path: Vec<DVec2>,
    erases: bool,
}

impl Drag<ScatterTool> for ScatterDrag {
    fn update(&mut self, tool: &mut ScatterTool, cx: &mut ToolContext) {
        let Some(hover) = cx.view.hover else { return };
        let point = hover.truncate().map(to_millimetres);
        if self.path.last().is_none_or(|last| last.distance(point) > f64::from(tool.radius) / 8.0) {
            self.path.push(point);
            let scatter = Scatter { path: self.path.clone(), radius: Some(tool.radius), ..tool.settings(cx) };
            cx.map.preview(Some(tool.edit(scatter, self.erases)));
        }
    }

    fn finish(self: Box<Self>, _tool: &mut ScatterTool, cx: &mut ToolContext) {
        cx.map.apply_preview();
        cx.reroll_seed();
    }

    fn kind(&self) -> DragKind {
        DragKind::LocksCamera
    }

    fn overlay(&self, tool: &ScatterTool, cx: &ToolContext, overlay: &mut Overlay) {
        tool.draw_cursor(cx, overlay);
    }
}
