//! The outliner's rows: lava shapes, pours, roads, rivers, markers, landforms, woods and layers.
//! Symmetry copies that share a name are one row.

use std::collections::HashSet;

use glam::DVec2;

use super::landforms::{self, Outlined};
use super::tools::spline;
use super::{Selection, ToolContext, ToolId, markers, shapes};
use crate::edit::{Edit, Label, SetLayer};
use crate::lava::{
    Colour, Kind, POSITION_TOLERANCE, PlacedShape, ShapeId, ShapeLabel, Symmetry, SymmetryCopy,
};
use crate::math::point_grid::PointGrid;
use crate::world::{BASE_LAYER, Contents, Form, Layer, MarkerIcon, PlacedMarker, SplineKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RowKind {
    Shape(Kind),
    Group,
    Hazard,
    Pour,
    Road,
    River,
    Marker(MarkerIcon, Colour),
    /// A landform or a wood, with the tool that makes its kind.
    Outlined(ToolId),
    Layer,
}

impl RowKind {
    pub fn is_lava_shape(self) -> bool {
        matches!(self, Self::Shape(_) | Self::Group | Self::Hazard)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct OutlinerRow {
    pub kind: RowKind,
    pub name: String,
    /// What it is, or how large.
    pub note: String,
    /// Its kind and its teams, which a search finds too.
    pub words: String,
    /// All its objects. Shapes go from the top down.
    pub ids: Vec<ShapeId>,
    pub copies: usize,
    pub hidden: bool,
    pub locked: bool,
}

impl OutlinerRow {
    fn new(kind: RowKind, name: &str, note: String, id: ShapeId, [hidden, locked]: [bool; 2]) -> Self {
        Self { kind, name: name.into(), note, words: String::new(), ids: vec![id], copies: 1, hidden, locked }
    }

    pub fn top(&self) -> ShapeId {
        self.ids[0]
    }

    /// Whether it has every word of a search.
    pub fn matches(&self, search: &str) -> bool {
        let text = format!("{} {}", self.name, self.words).to_lowercase();
        search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    pub fn is_selected(&self, selection: &Selection) -> bool {
        match selection {
            Selection::Shapes(shapes) => self.ids.iter().any(|id| shapes.ids.contains(id)),
            Selection::Marker(id)
            | Selection::Pour(id)
            | Selection::Landform(id)
            | Selection::Wood(id)
            | Selection::Spline { id, .. } => self.ids.contains(id),
            Selection::Nothing | Selection::Props(_) => false,
        }
    }

    /// The edit that hides, shows, locks or unlocks it.
    pub fn labelled(&self, hidden: Option<bool>, locked: Option<bool>) -> Edit {
        if self.kind == RowKind::Layer {
            return Edit::SetLayer(SetLayer {
                visible: hidden.map(|hidden| !hidden),
                locked,
                ..SetLayer::of(self.top())
            });
        }
        Edit::Label(Label { ids: self.ids.clone(), hidden, locked })
    }

    /// Selects it, and chooses a tool that shows its settings.
    pub fn select(&self, cx: &mut ToolContext) {
        let id = self.top();
        match self.kind {
            RowKind::Pour => (cx.tool, cx.selection) = (ToolId::Pour, Selection::Pour(id)),
            RowKind::Road | RowKind::River => spline::select(id, None, cx),
            RowKind::Marker(..) => markers::select(cx, id),
            RowKind::Outlined(_) => landforms::select(id, cx),
            RowKind::Layer => cx.map.choose_layer(id),
            RowKind::Shape(_) | RowKind::Group | RowKind::Hazard => {
                cx.tool = ToolId::Select;
                shapes::select(cx, &[id]);
            }
        }
    }
}

/// `name` if it is free, or else with the first free number in place of any that it has.
pub(crate) fn fresh_name<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: HashSet<String> = taken.map(str::to_lowercase).collect();
    let is_free = |name: &String| !taken.contains(&name.to_lowercase());
    let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    Some(name.to_owned())
        .filter(is_free)
        .unwrap_or_else(|| ShapeLabel::unique_name(numbered.map_or(name, |parts| parts.0), is_free))
}

/// Copies stay one row while the symmetry is switched off.
pub(crate) fn layout(contents: &Contents) -> Option<Symmetry> {
    contents.arena.symmetry.map(|saved| saved.layout)
}

/// Gathers things into sets of symmetry copies, in the order of their first members.
fn gather<T>(
    things: &[T],
    symmetry: Option<Symmetry>,
    position: impl Fn(&T) -> DVec2,
    is_copy: impl Fn(&T, SymmetryCopy, &T) -> bool,
) -> Vec<Vec<&T>> {
    let grid = PointGrid::new(things.iter().map(&position).zip(0..), POSITION_TOLERANCE);
    let transforms = Symmetry::copies_of(symmetry);
    let mut is_taken = vec![false; things.len()];
    let mut sets = Vec::new();
    for (index, thing) in things.iter().enumerate() {
        if std::mem::replace(&mut is_taken[index], true) {
            continue;
        }
        let mut set = vec![thing];
        for &transform in &transforms[1..] {
            let mut there = grid.at(transform.transform_point(position(thing)));
            if let Some(&other) =
                there.find(|&&other: &&usize| !is_taken[other] && is_copy(thing, transform, &things[other]))
            {
                is_taken[other] = true;
                set.push(&things[other]);
            }
        }
        sets.push(set);
    }
    sets
}

/// The shapes, topmost first. A river's lava is listed as the river.
pub(crate) fn shape_rows(contents: &Contents) -> Vec<OutlinerRow> {
    let of_rivers: HashSet<&ShapeId> =
        contents.splines.list().iter().flat_map(|spline| &spline.shapes).collect();
    let mut groups = shapes::rows_of(&contents.lava);
    groups.retain(|group| !of_rivers.contains(&group[0].id));
    let is_copy = |one: &Vec<&PlacedShape>, transform: SymmetryCopy, other: &Vec<&PlacedShape>| {
        (one.len(), one[0].name(), one[0].label.hidden, one[0].label.locked)
            == (other.len(), other[0].name(), other[0].label.hidden, other[0].label.locked)
            && transform.transform_shape(&one[0].shape).has_same_outline(&other[0].shape)
    };
    let row = |copies: Vec<&Vec<&PlacedShape>>| {
        let first @ PlacedShape { id, label, shape, .. } = copies[0][0];
        let (kind, note) = match (shape.repeat, copies[0].len()) {
            (Some(period), _) => (RowKind::Hazard, format!("every {period} s")),
            (None, 1) => (RowKind::Shape(shape.kind), format!("{:.0} m", shape.shore_radius())),
            (None, count) => (RowKind::Group, format!("{count} shapes")),
        };
        OutlinerRow {
            words: format!(
                "lava {} {}",
                shape.kind_name(),
                if kind == RowKind::Hazard { "hazard" } else { "" }
            ),
            ids: copies.iter().flat_map(|group| group.iter().rev()).map(|placed| placed.id).collect(),
            copies: copies.len(),
            ..OutlinerRow::new(kind, first.name(), note, *id, [label.hidden, label.locked])
        }
    };
    gather(&groups, layout(contents), |group| group[0].shape.centre, is_copy).into_iter().map(row).collect()
}

/// Spawn points in the players' order, and then the others by kind and name.
fn marker_rows(contents: &Contents) -> Vec<OutlinerRow> {
    let mut all = Vec::from_iter(contents.all_markers());
    all[contents.spawns.list().len()..].sort_by_key(|marker| {
        (
            &marker.kind,
            marker.name().trim_end_matches(char::is_numeric).trim_end(),
            marker.name().len(),
            marker.name(),
        )
    });
    let is_copy = |one: &&PlacedMarker, transform, other: &&PlacedMarker| {
        (one.name(), one.hidden, one.locked) == (other.name(), other.hidden, other.locked)
            && one.transformed(transform).coincides_with(other)
    };
    let row = |copies: Vec<&&PlacedMarker>| {
        let first = copies[0];
        let kind = contents.marker_kinds.get(&first.kind);
        let mut teams =
            Vec::from_iter(copies.iter().map(|marker| &*marker.team).filter(|team| !team.is_empty()));
        teams.sort_unstable();
        teams.dedup();
        let note = match teams[..] {
            [] if first.name().starts_with(&first.kind) => String::new(),
            [] => first.kind.clone(),
            [only] => only.into(),
            _ => format!("{} teams", teams.len()),
        };
        OutlinerRow {
            words: format!("marker {} {}", first.kind, teams.join(" ")),
            ids: copies.iter().map(|marker| marker.id).collect(),
            copies: copies.len(),
            ..OutlinerRow::new(
                RowKind::Marker(kind.icon, kind.colour()),
                first.name(),
                note,
                first.id,
                [first.hidden, first.locked],
            )
        }
    };
    gather(&all, layout(contents), |marker| marker.at, is_copy).into_iter().map(row).collect()
}

/// The layers, from the top down to the base.
pub(crate) fn layer_rows(contents: &Contents) -> Vec<OutlinerRow> {
    let base = contents.layers.base();
    let row = |layer: &Layer| {
        let note = if layer.opacity < 1.0 { format!("{:.0}%", 100.0 * layer.opacity) } else { String::new() };
        OutlinerRow {
            words: "layer".into(),
            ..OutlinerRow::new(RowKind::Layer, &layer.name, note, layer.id, [layer.hidden, layer.locked])
        }
    };
    contents.layers.above_base().rev().chain([&base]).map(row).collect()
}

fn landform_rows(contents: &Contents) -> Vec<OutlinerRow> {
    let row = |object: Outlined, layer: ShapeId, note: String, flags| OutlinerRow {
        words: format!(
            "{} {}",
            if let Outlined::Landform(landform) = object {
                format!("landform {}", landform.form.kind_name())
            } else {
                "wood forest scatter".into()
            },
            contents.layers.name_of(layer)
        ),
        ..OutlinerRow::new(RowKind::Outlined(object.maker()), object.name(), note, object.id(), flags)
    };
    let landforms = contents.landforms.list().iter().map(|landform| {
        let note = match landform.form {
            Form::Mountain { height, .. } | Form::Stamp { height, .. } => format!("{height:.0} m"),
            Form::Pad { .. } | Form::Island { .. } | Form::Chasm => String::new(),
        };
        row(Outlined::Landform(landform), landform.layer, note, [landform.hidden, landform.locked])
    });
    let woods = contents.woods.list().iter().map(|wood| {
        row(
            Outlined::Wood(wood),
            wood.layer,
            format!("{:.0}%", 100.0 * wood.density),
            [wood.hidden, wood.locked],
        )
    });
    landforms.chain(woods).collect()
}

pub(crate) fn rows(contents: &Contents) -> Vec<OutlinerRow> {
    let pours = contents.pours.by_name().into_iter().map(|pour| {
        let note = format!("{:.0} m³", pour.vent.volume());
        OutlinerRow {
            words: "lava pour".into(),
            ..OutlinerRow::new(RowKind::Pour, pour.label(), note, pour.id, [pour.hidden, pour.locked])
        }
    });
    let splines = contents.splines.list().iter().map(|spline| {
        let length: f64 = spline.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum();
        let kind = if spline.way == SplineKind::Road { RowKind::Road } else { RowKind::River };
        OutlinerRow {
            words: format!("spline {}", spline.kind_name()),
            ..OutlinerRow::new(
                kind,
                spline.label(),
                format!("{length:.0} m"),
                spline.id,
                [spline.hidden, spline.locked],
            )
        }
    });
    let layers = layer_rows(contents).into_iter().filter(|row| row.top() != BASE_LAYER);
    shape_rows(contents)
        .into_iter()
        .chain(pours)
        .chain(landform_rows(contents))
        .chain(splines)
        .chain(marker_rows(contents))
        .chain(layers)
        .collect()
}
