//! Changing the selected shapes. While symmetry is on, each shape's symmetry copies change with it. No link is stored:
//! a copy is whichever shape lies where one would.

use std::collections::BTreeMap;

use glam::DVec2;

use super::selecting;
use crate::edit::{AddLava, DEFAULT_ROUGHNESS, Edit};
use crate::editor::ToolContext;
use crate::editor::context::ShapeSelection;
use crate::lava::{Area, Kind, Outline, PlacedShape, Shape, ShapeId, Symmetry, SymmetryCopy};

/// Below this roughness a shape is a circle, with no variation to amplify.
const MIN_ROUGHNESS: f32 = 0.02;

/// The selected shapes that are not locked, as they are without the preview. The active ones come first.
pub(crate) fn editable(cx: &ToolContext) -> Vec<&PlacedShape> {
    let Some(ShapeSelection { ids, active, .. }) = cx.selection.shapes() else { return Vec::new() };
    if !cx.tool.info().edits_shapes {
        return Vec::new();
    }
    let is_editable = |placed: &&PlacedShape| !placed.label.locked && ids.contains(&placed.id);
    let mut editable = Vec::from_iter(cx.map.contents_without_preview().lava.iter().filter(is_editable));
    editable.sort_by_key(|placed| !active.contains(&placed.id));
    editable
}

/// The shapes that are symmetry copies of this one, each with the transform that leads to it.
fn symmetry_copies(cx: &ToolContext, placed: &PlacedShape) -> Vec<(SymmetryCopy, ShapeId)> {
    let find_copy = |transform: SymmetryCopy| {
        let wanted = transform.transform_shape(&placed.shape);
        if wanted.has_same_outline(&placed.shape) {
            return None;
        }
        let mut others = cx
            .map
            .contents_without_preview()
            .lava
            .iter()
            .filter(|other| other.id != placed.id && !other.label.locked);
        others.find(|other| other.shape.has_same_outline(&wanted)).map(|other| (transform, other.id))
    };
    cx.symmetry.get().into_iter().flat_map(Symmetry::copies).filter_map(find_copy).collect()
}

/// The edit that applies `change` to the selection. `leaders` are the control points that it moves; their symmetry
/// copies follow them.
pub(crate) fn edit(cx: &ToolContext, leaders: &[usize], change: impl Fn(&mut Shape)) -> Option<Edit> {
    let mut changed: BTreeMap<ShapeId, Shape> = BTreeMap::new();
    for placed in editable(cx) {
        if changed.contains_key(&placed.id) {
            continue;
        }
        let mut shape = placed.shape.clone();
        change(&mut shape);
        if let Some(symmetry) = cx.symmetry.get().filter(|symmetry| symmetry.is_symmetric(&placed.shape)) {
            symmetry.symmetrise_from(&mut shape, leaders);
        }
        for (transform, copy_id) in symmetry_copies(cx, placed) {
            changed.entry(copy_id).or_insert_with(|| transform.transform_shape(&shape));
        }
        changed.insert(placed.id, shape);
    }
    let change_of = |(id, shape): (ShapeId, Shape)| {
        let before = &cx.map.contents_without_preview().lava.get(id)?.shape;
        // Rounding keeps a recorded script readable. The worker reports a shape that is past a limit.
        let shape = shape.clone().normalised().unwrap_or(shape);
        let only_moves = shape == Shape { centre: shape.centre, ..before.clone() };
        if !only_moves {
            Some(Edit::SetLava { id, shape })
        } else if shape.centre != before.centre {
            Some(Edit::MoveLava { id, to: shape.centre })
        } else {
            None
        }
    };
    Edit::together(changed.into_iter().filter_map(change_of))
}

/// Shows the change. It becomes a step of the history when the mouse button comes up.
pub(crate) fn preview(cx: &mut ToolContext, change: impl Fn(&mut Shape)) {
    cx.map.preview(edit(cx, &[], change));
}

/// The pivot for rotating and scaling several shapes: an arena's centre, or else the middle of their centres.
pub(crate) fn pivot(cx: &ToolContext, shapes: &[&PlacedShape]) -> DVec2 {
    let centre = |placed: &&PlacedShape| placed.shape.pose(cx.timeline.seconds).centre;
    let Area { min, max } = Area::from_points(shapes.iter().map(centre));
    shapes.iter().find(|placed| placed.shape.kind == Kind::Arena).map_or(min.midpoint(max), centre)
}

pub(crate) fn set_roughness(cx: &mut ToolContext, roughness: f32) {
    preview(cx, |shape| {
        if shape.roughness() < MIN_ROUGHNESS {
            shape.randomise_radii(DEFAULT_ROUGHNESS, shape.radii.len() as u64);
        }
        shape.set_roughness(roughness);
    });
}

pub(crate) fn set_point_count(cx: &mut ToolContext, wanted: usize) {
    let symmetry = cx.symmetry.get();
    preview(cx, |shape| {
        let own_symmetry = symmetry.filter(|symmetry| symmetry.is_symmetric(shape));
        // An outline of fewer points passes further inside them.
        let area = Outline::of(shape, 0.0).area();
        shape.set_point_count(own_symmetry.map_or(wanted, |symmetry| symmetry.point_count(wanted)));
        shape.size *= (area / Outline::of(shape, 0.0).area().max(f64::MIN_POSITIVE)).sqrt();
    });
}

pub(crate) fn reroll(cx: &mut ToolContext) {
    let seed = cx.fresh_seed();
    cx.map.apply_if_some(edit(cx, &[], |shape| {
        let roughness = Some(shape.roughness())
            .filter(|&roughness| roughness >= MIN_ROUGHNESS)
            .unwrap_or(DEFAULT_ROUGHNESS);
        shape.randomise_radii(roughness, seed ^ shape.centre.element_sum().to_bits());
        if let Some(symmetry) = cx.symmetry.get() {
            symmetry.symmetrise_from(shape, &[]);
        }
        shape.set_roughness(roughness);
    }));
}

/// The edits that add a shape or a group, and then each of its distinct symmetry copies.
pub(crate) fn add_with_copies(cx: &ToolContext, added: AddLava) -> Vec<Edit> {
    let mut copies = vec![added.clone()];
    for transform in cx.symmetry.get().into_iter().flat_map(Symmetry::copies) {
        let shapes: Vec<Shape> = added.shapes.iter().map(|shape| transform.transform_shape(shape)).collect();
        if !copies
            .iter()
            .any(|copy| copy.shapes.iter().zip(&shapes).all(|(one, other)| one.has_same_outline(other)))
        {
            copies.push(AddLava { name: added.name.clone(), shapes });
        }
    }
    let rounded = |shape: Shape| shape.clone().normalised().unwrap_or(shape);
    copies
        .into_iter()
        .map(|copy| Edit::AddLava(AddLava { shapes: copy.shapes.into_iter().map(rounded).collect(), ..copy }))
        .collect()
}

/// Makes the edits, and selects the first `count` of the shapes that they add.
pub(crate) fn add_and_select(cx: &mut ToolContext, edits: Vec<Edit>, count: usize) {
    cx.map.preview(None);
    let before = cx.map.contents().lava.iter().len();
    cx.map.apply_if_some(Edit::together(edits));
    let added =
        cx.map.contents().lava.iter().skip(before).take(count).map(|placed| placed.id).collect::<Vec<_>>();
    selecting::select(cx, &added);
}

/// The copies lie a little to the right, so that they can be seen.
pub(crate) fn duplicate(cx: &mut ToolContext) {
    let rows = selecting::selected_rows(cx);
    let offset = cx.view.camera().right().truncate()
        * rows.iter().flatten().map(|placed| placed.shape.size).fold(2.0, f64::max).min(30.0);
    let copy = |row: &Vec<&PlacedShape>| {
        let shapes =
            row.iter().map(|placed| Shape { centre: placed.shape.centre + offset, ..placed.shape.clone() });
        add_with_copies(cx, AddLava { name: row[0].label.name.clone(), shapes: shapes.collect() })
    };
    let (firsts, copies): (Vec<Edit>, Vec<Vec<Edit>>) =
        rows.iter().map(copy).map(|mut edits| (edits.remove(0), edits)).unzip();
    let count = rows.iter().map(Vec::len).sum();
    add_and_select(cx, [firsts, copies.concat()].concat(), count);
}

pub(crate) fn editable_with_copies(cx: &ToolContext) -> Vec<ShapeId> {
    let with_copies = |placed: &PlacedShape| {
        symmetry_copies(cx, placed).into_iter().map(|(_, id)| id).chain([placed.id]).collect::<Vec<_>>()
    };
    let mut ids: Vec<ShapeId> = editable(cx).into_iter().flat_map(with_copies).collect();
    ids.sort();
    ids.dedup();
    ids
}

pub(crate) fn delete(cx: &mut ToolContext) {
    cx.map.apply_if_some(Edit::together(editable_with_copies(cx).into_iter().map(Edit::RemoveLava)));
}

/// Moves the selection to just above a row of the list; past the last row is the bottom.
pub(crate) fn restack(cx: &mut ToolContext, above_row: usize) {
    let below =
        selecting::rows(cx).into_iter().skip(above_row).find(|row| !cx.selection.has_shape(row[0].id));
    let over = below.and_then(|row| row.last().map(|placed| placed.id));
    cx.map.apply(Edit::OrderLava {
        ids: selecting::selected(cx).iter().map(|placed| placed.id).collect(),
        over,
    });
}

pub(crate) fn restack_by_one(cx: &mut ToolContext, upwards: bool) {
    let rows = selecting::rows(cx);
    let is_selected = |row: &Vec<&PlacedShape>| cx.selection.has_shape(row[0].id);
    let row = if upwards {
        rows.iter().position(is_selected).map(|top| top.saturating_sub(1))
    } else {
        rows.iter().rposition(is_selected).map(|lowest| lowest + 2)
    };
    if let Some(row) = row {
        restack(cx, row);
    }
}
