//! Landforms and woods in the view. Both are outlines with settings, and are picked and dragged alike.

pub(crate) mod handles;

use glam::DVec2;

use super::session::notice::EDIT_REFUSED;
use super::{Notice, Selection, ToolContext, ToolId, outliner};
use crate::edit::{Edit, SetLandform, SetScatter};
use crate::lava::{Area, ShapeId, nearest_on_segment};
use crate::math::polygon;
use crate::world::{Contents, Form, Landform, Named, Wood, WoodStroke};

/// A landform or a wood.
#[derive(Clone, Copy)]
pub(crate) enum Outlined<'a> {
    Landform(&'a Landform),
    Wood(&'a Wood),
}

impl<'a> Outlined<'a> {
    pub fn find(id: ShapeId, contents: &'a Contents) -> Option<Self> {
        contents.landforms.get(id).map(Self::Landform).or_else(|| contents.woods.get(id).map(Self::Wood))
    }

    pub fn id(self) -> ShapeId {
        match self {
            Self::Landform(landform) => landform.id,
            Self::Wood(wood) => wood.id,
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Landform(landform) => landform.label(),
            Self::Wood(wood) => &wood.name,
        }
    }

    /// The tool that makes its kind.
    pub fn maker(self) -> ToolId {
        let Self::Landform(landform) = self else { return ToolId::Scatter };
        match landform.form {
            Form::Mountain { .. } => ToolId::Mountain,
            Form::Stamp { .. } => ToolId::LandStamp,
            Form::Pad { .. } => ToolId::Pad,
            Form::Island { .. } => ToolId::Island,
            Form::Chasm => ToolId::Chasm,
        }
    }

    /// Whether neither it nor its layer is hidden or locked.
    pub fn is_pickable(self, contents: &Contents) -> bool {
        let (Self::Landform(&Landform { hidden, locked, layer, .. })
        | Self::Wood(&Wood { hidden, locked, layer, .. })) = self;
        !hidden && !locked && contents.layers.is_editable(layer)
    }

    fn contains(self, position: DVec2) -> bool {
        let strokes = if let Self::Wood(wood) = self { &wood.strokes[..] } else { &[] };
        let is_under = |WoodStroke { radius, path }: &WoodStroke| {
            let mut segments = path.iter().zip(path.iter().skip(1).chain(path.last()));
            segments.any(|(&from, &to)| {
                nearest_on_segment(position, from, to).distance(position) <= f64::from(*radius)
            })
        };
        polygon::contains(&self.outline(), position) || strokes.iter().any(is_under)
    }

    pub fn centre(self) -> DVec2 {
        match self {
            Self::Landform(landform) => landform.placement.centre(),
            Self::Wood(wood) => wood.drawn_bounds().centre(),
        }
    }

    /// The points that its outline passes through. A stamp has none, and nor has a wood that was only painted.
    pub fn corners(self) -> Vec<DVec2> {
        match self {
            Self::Landform(landform) => {
                landform.outline.iter().map(|&corner| landform.placement.to_map(corner)).collect()
            }
            Self::Wood(wood) => wood.outline.clone(),
        }
    }

    pub fn outline(self) -> Vec<DVec2> {
        match self {
            Self::Landform(landform) => landform.outline_on_map(),
            Self::Wood(wood) => wood.outline_on_map(),
        }
    }

    pub fn shifted(self, shift: DVec2) -> Edit {
        match self {
            Self::Landform(landform) => {
                Edit::SetLandform(SetLandform { shift: Some(shift), ..SetLandform::of(landform.id) })
            }
            Self::Wood(wood) => {
                Edit::SetScatter(SetScatter { shift: Some(shift), ..SetScatter::of(wood.id) })
            }
        }
    }

    pub fn with_corners(self, corners: Vec<DVec2>) -> Edit {
        match self {
            Self::Landform(landform) => {
                Edit::SetLandform(SetLandform { outline: Some(corners), ..SetLandform::of(landform.id) })
            }
            Self::Wood(wood) => {
                Edit::SetScatter(SetScatter { outline: Some(corners), ..SetScatter::of(wood.id) })
            }
        }
    }
}

/// `name`, with a number if a landform has it.
pub(crate) fn fresh_name(name: &str, cx: &ToolContext) -> String {
    outliner::fresh_name(name, cx.map.contents_without_preview().landforms.list().iter().map(Named::label))
}

/// The id of the selected landform or wood, while the tool that shows it is chosen.
pub(crate) fn selected_id(cx: &ToolContext) -> Option<ShapeId> {
    match (&cx.selection, cx.tool) {
        (&Selection::Landform(id), ToolId::Reshape) => Some(id),
        (&Selection::Wood(id), ToolId::Scatter) if cx.draft.points.is_empty() => Some(id),
        _ => None,
    }
}

/// The selected landform, with any preview.
pub(crate) fn selected(cx: &ToolContext) -> Option<&Landform> {
    cx.map.contents().landforms.get(selected_id(cx)?)
}

/// The selected wood, with any preview.
pub(crate) fn selected_wood(cx: &ToolContext) -> Option<&Wood> {
    cx.map.contents().woods.get(selected_id(cx)?)
}

/// Selects a landform or a wood, and chooses the tool that shows its settings.
pub(crate) fn select(id: ShapeId, cx: &mut ToolContext) {
    let is_wood = cx.map.contents().woods.get(id).is_some();
    (cx.tool, cx.selection) = if is_wood {
        (ToolId::Scatter, Selection::Wood(id))
    } else {
        (ToolId::Reshape, Selection::Landform(id))
    };
    cx.draft.clear();
}

/// Those in the active region that the chosen tool can pick.
fn pickable(cx: &ToolContext) -> impl Iterator<Item = Outlined<'_>> {
    let contents = cx.map.contents_without_preview();
    let region = cx.map.committed().region.area();
    let landforms = contents.landforms.list().iter().filter(move |landform| {
        cx.tool != ToolId::Scatter && landform.full_bounds().intersection(region).is_some()
    });
    let woods = contents.woods.list().iter().filter(move |wood| {
        matches!(cx.tool, ToolId::Scatter | ToolId::Reshape)
            && wood.drawn_bounds().intersection(region).is_some()
    });
    let all = landforms.map(Outlined::Landform).chain(woods.map(Outlined::Wood));
    all.filter(|object| object.is_pickable(contents) && cx.draft.points.is_empty())
}

/// The one whose badge is under the pointer, or else the smallest that the pointer is on.
pub(crate) fn under_pointer(cx: &ToolContext) -> Option<ShapeId> {
    handles::badge_under_pointer(cx).or_else(|| {
        let at = cx.view.hover.or_else(|| cx.projector().pointer_anywhere())?.truncate();
        // In the Scatter tool, a press inside a wood scatters.
        let objects = pickable(cx).filter(|_| cx.tool != ToolId::Scatter);
        let size = |object: &Outlined| Area::from_points(object.outline()).size().element_product().to_bits();
        objects.filter(|object| object.contains(at)).min_by_key(size).map(Outlined::id)
    })
}

/// Says why the landform under the pointer cannot be picked, if its layer is locked.
pub(crate) fn explain_lock(cx: &mut ToolContext) {
    let Some(at) = cx.view.hover else { return };
    let contents = cx.map.contents_without_preview();
    let shown = contents
        .landforms
        .list()
        .iter()
        .filter(|landform| !landform.hidden && !contents.layers.is_hidden(landform.layer));
    let mut pointed = shown.filter(|landform| polygon::contains(&landform.outline_on_map(), at.truncate()));
    if let Some(cause) = pointed.find_map(|landform| contents.layers.require_editable(landform.layer).err()) {
        cx.map.notices.push(Notice::failed(EDIT_REFUSED, cause));
    }
}
