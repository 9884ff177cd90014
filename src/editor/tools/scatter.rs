//! The Scatter tool, which adds or erases props along a drag or inside an outline.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::brush::{ApplyMode, BrushOptions, DEFAULT_RADIUS};
use super::framework::{ToolInfo, ToolMode};
use super::shared::{landform_drag, polyline, resize};
use super::{DraftStatus, Drag, DragKind, Hint, Tool, hints};
use crate::assets::props;
use crate::edit::{Brush, ClearProps, Edit, Scatter, SetScatter, Stroke};
use crate::editor::commands::ToolAction;
use crate::editor::context::PolylineKind;
use crate::editor::viewport::{LineStyle, Overlay, to_millimetres};
use crate::editor::{Command, Selection, ToolContext, landforms, outliner};
use crate::math::polygon;
use crate::world::{Contents, ModelKey, Named, PropAlignment, Wood, WorkArea};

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
    /// Whether what it scatters stays editable as a wood.
    pub makes_woods: bool,
    pub soft_edge: f32,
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
            makes_woods: true,
            soft_edge: 0.0,
            erases: false,
            erases_every_model: false,
        }
    }
}

impl ScatterTool {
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

    /// The edit that adds a scatter: to the selected wood, to a like one that its stroke begins on, or as a new one.
    fn adding(&self, scatter: Scatter, cx: &ToolContext) -> Edit {
        let contents = cx.map.contents_without_preview();
        let name = outliner::fresh_name("Wood", contents.woods.list().iter().map(Named::label));
        let named =
            Scatter { name, soft_edge: (self.soft_edge > 0.0).then_some(self.soft_edge), ..scatter.clone() };
        let Ok(new) = named.to_wood(cx.map.layer_id(), contents) else { return Edit::Scatter(scatter) };
        let stroke = new.strokes.first();
        let is_like = |wood: &&Wood| {
            let Wood { id, ref name, order, density, seed, .. } = **wood;
            let is_near = stroke
                .is_some_and(|stroke| wood.drawn_bounds().distance(stroke.path[0]) <= stroke.radius.into());
            is_near
                && **wood
                    == Wood {
                        id,
                        name: name.clone(),
                        order,
                        density,
                        seed,
                        strokes: wood.strokes.clone(),
                        ..new.clone()
                    }
        };
        let selected = landforms::selected_id(cx).filter(|_| stroke.is_some());
        let joined = selected.or_else(|| {
            contents.woods.list().iter().rfind(is_like).filter(|_| self.makes_woods).map(|wood| wood.id)
        });
        // A wood belongs to one work area, and loose props can be cut off at its border.
        let is_inside = |area: WorkArea| {
            WorkArea::unbounded_at_map_edges(area.area(), contents.grid()).contains_area(new.bounds())
        };
        match joined {
            _ if selected.is_none() && !cx.map.work_area().is_none_or(is_inside) => Edit::Scatter(scatter),
            Some(id) => Edit::SetScatter(SetScatter { stroke: stroke.cloned(), ..SetScatter::of(id) }),
            None => Edit::Scatter(if self.makes_woods { named } else { scatter }),
        }
    }

    fn edit(&self, scatter: Scatter, erases: bool, cx: &ToolContext) -> Edit {
        if !erases {
            return self.adding(scatter, cx);
        }
        let wood = landforms::selected_wood(cx).map(|wood| {
            wood.mix.iter().map(|entry| props::unambiguous_name(entry.0, &cx.map.contents().models)).collect()
        });
        // The tool's own limits are out of view while a wood is selected.
        let Scatter { outline, smooth, path, radius, symmetry, .. } = scatter.clone();
        let unlimited = Scatter { outline, smooth, path, radius, symmetry, ..Scatter::default() };
        let scatter = if wood.is_some() { unlimited } else { scatter };
        let Scatter {
            mix,
            outline,
            smooth,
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
        let models = wood.unwrap_or_else(|| {
            mix.into_iter().map(|entry| entry.0).filter(|_| !self.erases_every_model).collect()
        });
        Edit::ClearProps(ClearProps {
            models,
            outline: polygon::outline(&outline, smooth),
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
        if let Some(hints) =
            landforms::handles::handle_hints(cx).or_else(|| landforms::handles::badge_hints(cx))
        {
            return hints;
        }
        if self.is_over_outline() {
            return polyline::click_hints("apply", cx);
        }
        let (drag, inverse) =
            if self.is_erasing(cx) { ("erase props", "scatter") } else { ("scatter", "erase") };
        hints(&[("Drag", drag), if cx.view.modifiers.ctrl { ("Wheel", "radius") } else { ("Ctrl", inverse) }])
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        if landforms::handles::under_pointer(cx).is_some() {
            return landform_drag::press_handle(cx);
        }
        if let Some(drag) = landform_drag::press_badge(cx) {
            return Some(drag);
        }
        if self.is_over_outline() {
            cx.selection = Selection::Nothing;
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
            Command::Delete | Command::Reroll
                if let Some(&Wood { id, locked, .. }) = landforms::selected_wood(cx) =>
            {
                let action = ToolAction::<Self>::new(move |_, cx| {
                    let rerolled =
                        Edit::SetScatter(SetScatter { seed: Some(cx.fresh_seed()), ..SetScatter::of(id) });
                    cx.map.apply(if command == Command::Delete {
                        Edit::Remove(id.to_string())
                    } else {
                        rerolled
                    });
                });
                Some(action.enabled_if(!locked))
            }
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
        Some(self.edit(
            Scatter { outline: cx.draft.corners()?, smooth: cx.draft.is_smooth, ..self.settings(cx) },
            self.erases,
            cx,
        ))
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
        let handle = landforms::handles::under_pointer(cx);
        landforms::handles::draw_badges(cx, overlay);
        landforms::handles::draw(handle, cx, overlay);
        if self.is_over_outline() {
            polyline::draw(cx, overlay);
        } else if cx.view.is_idle && handle.is_none() && landforms::handles::badge_under_pointer(cx).is_none()
        {
            self.draw_cursor(cx, overlay);
        }
    }

    fn mask(&self, cx: &ToolContext) -> Option<Stroke> {
        (self.shows_mask && landforms::selected_id(cx).is_none()).then(|| self.settings(cx).mask_stroke())
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        Some(cx.projector().bounding_sphere(landforms::selected_wood(cx)?.drawn_bounds()))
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
            cx.map.preview(Some(tool.edit(scatter, self.erases, cx)));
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
