//! Changing the selected shapes. While symmetry is on, each shape's symmetry copies change with it. No link is stored:
//! a copy is whichever shape lies where one would.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{hazards, selecting};
use crate::edit::{AddLava, DEFAULT_ROUGHNESS, Edit};
use crate::editor::context::ShapeSelection;
use crate::editor::outliner::OutlinerRow;
use crate::editor::{ToolContext, outliner};
use crate::lava::{Area, Kind, PlacedShape, Shape, ShapeId, Symmetry, SymmetryCopy};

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

/// A rotor's blades may lie where each other's copies would, but they move as one thing.
fn is_of_same_rotor(one: &PlacedShape, other: &PlacedShape) -> bool {
    one.label.group.is_some()
        && one.label.group == other.label.group
        && one.shape.pivot.is_some()
        && one.shape.pivot == other.shape.pivot
}

/// The shapes that are symmetry copies of this one, each with the transform that leads to it.
fn symmetry_copies(cx: &ToolContext, placed: &PlacedShape) -> Vec<(SymmetryCopy, ShapeId)> {
    let find_copy = |transform: SymmetryCopy| {
        let wanted = transform.transform_shape(&placed.shape);
        if wanted.has_same_outline(&placed.shape) {
            return None;
        }
        let mut others =
            cx.map.contents_without_preview().lava.iter().filter(|other| {
                other.id != placed.id && !other.label.locked && !is_of_same_rotor(placed, other)
            });
        others.find(|other| other.shape.has_same_outline(&wanted)).map(|other| (transform, other.id))
    };
    cx.symmetry().into_iter().flat_map(Symmetry::copies).filter_map(find_copy).collect()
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
        if let Some(symmetry) = cx.symmetry().filter(|symmetry| symmetry.is_symmetric(&placed.shape)) {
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
        let mut only_moved = before.clone();
        only_moved.move_to(shape.centre);
        if shape != only_moved {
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
    if let Some(pivot) = hazards::pivot_of_single_blade(shapes, cx.timeline.seconds) {
        return pivot;
    }
    let centre = |placed: &&PlacedShape| placed.shape.pose(cx.timeline.seconds).centre;
    let Area { min, max } = Area::from_points(shapes.iter().map(centre));
    // The middle of their bounds would wobble as they turn.
    let middle = if shapes.iter().any(|placed| placed.shape.pivot.is_some()) {
        shapes.iter().map(centre).sum::<DVec2>() / shapes.len() as f64
    } else {
        min.midpoint(max)
    };
    shapes.iter().find(|placed| placed.shape.kind == Kind::Arena).map_or(middle, centre)
}

pub(crate) fn set_roughness(cx: &mut ToolContext, roughness: f32) {
    preview(cx, |shape| {
        let radius = shape.shore_radius();
        if shape.roughness() < MIN_ROUGHNESS {
            shape.randomise_radii(DEFAULT_ROUGHNESS, shape.radii.len() as u64);
        }
        shape.set_roughness(roughness);
        shape.set_shore_radius(radius);
    });
}

pub(crate) fn set_point_count(cx: &mut ToolContext, wanted: usize) {
    let symmetry = cx.symmetry();
    preview(cx, |shape| {
        let own_symmetry = symmetry.filter(|symmetry| symmetry.is_symmetric(shape));
        // An outline of fewer points passes further inside them.
        let radius = shape.shore_radius();
        shape.set_point_count(own_symmetry.map_or(wanted, |symmetry| symmetry.point_count(wanted)));
        shape.set_shore_radius(radius);
    });
}

pub(crate) fn reroll(cx: &mut ToolContext) {
    let seed = cx.fresh_seed();
    cx.map.apply_if_some(edit(cx, &[], |shape| {
        let radius = shape.shore_radius();
        let roughness = Some(shape.roughness())
            .filter(|&roughness| roughness >= MIN_ROUGHNESS)
            .unwrap_or(DEFAULT_ROUGHNESS);
        shape.randomise_radii(roughness, seed ^ shape.centre.element_sum().to_bits());
        if let Some(symmetry) = cx.symmetry() {
            symmetry.symmetrise_from(shape, &[]);
        }
        shape.set_roughness(roughness);
        shape.set_shore_radius(radius);
    }));
}

pub(super) fn add_edit(name: &str, shapes: Vec<Shape>) -> Edit {
    let rounded = |shape: Shape| shape.clone().normalised().unwrap_or(shape);
    let name = if name == shapes[0].kind_name() { "" } else { name };
    Edit::AddLava(AddLava { name: name.into(), shapes: shapes.into_iter().map(rounded).collect() })
}

/// A shape or a group, and then its distinct symmetry copies. A rotor on the centre comes round to everybody anyway.
pub(super) fn copies_of(cx: &ToolContext, shapes: &[Shape]) -> Vec<Vec<Shape>> {
    let is_off_centre =
        |symmetry: &Symmetry| shapes[0].pivot.is_none_or(|pivot| symmetry.copy_positions(pivot).len() > 1);
    Symmetry::copy_shapes(cx.symmetry().filter(is_off_centre), shapes)
}

/// The edits that add a shape or a group with its symmetry copies. They share a name, which is numbered if it is taken.
pub(crate) fn add_with_copies(cx: &ToolContext, name: &str, shapes: &[Shape]) -> Vec<Edit> {
    let name =
        outliner::fresh_name(name, cx.map.contents_without_preview().lava.iter().map(PlacedShape::name));
    copies_of(cx, shapes).into_iter().map(|copy| add_edit(&name, copy)).collect()
}

/// The edits that add those symmetry copies of the selection that the map lacks.
pub(super) fn missing_copies(cx: &ToolContext) -> Vec<Edit> {
    /// This runs every frame, for the command's state.
    const MAX_ROWS: usize = 32;
    let rows = if cx.symmetry().is_some() { selecting::selected_rows(cx) } else { Vec::new() };
    let mut added = Vec::<Shape>::new();
    let mut edits = Vec::new();
    for row in rows.iter().filter(|row| rows.len() <= MAX_ROWS && !row[0].label.locked) {
        for copy in copies_of(cx, &Vec::from_iter(row.iter().map(|placed| placed.shape.clone()))) {
            let mut others = cx.map.contents().lava.iter().map(|placed| &placed.shape).chain(&added);
            if copy[0].kind != Kind::Arena && !others.any(|other| other.has_same_outline(&copy[0])) {
                added.push(copy[0].clone());
                edits.push(add_edit(row[0].name(), copy));
            }
        }
    }
    edits
}

pub(super) fn add_missing_copies(cx: &mut ToolContext) {
    cx.map.apply_if_some(Edit::together(missing_copies(cx)));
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

/// Adds shapes where `old` lay in the stack, and selects the first `count` of them.
pub(super) fn replace_and_select(cx: &mut ToolContext, old: &[ShapeId], added: Vec<Edit>, count: usize) {
    cx.map.preview(None);
    let mut after = (*cx.map.contents().lava).clone();
    let over = after.iter().map(|placed| placed.id).take_while(|id| !old.contains(id)).last();
    let kept = after.iter().len() - old.len();
    // Ids depend on what is there, so the edits are tried out. The worker reports one that fails.
    let mut edits = Vec::from_iter(old.iter().copied().map(Edit::RemoveLava).chain(added));
    for edit in &edits {
        let _ = match edit {
            Edit::AddLava(added) => added.apply(&mut after),
            &Edit::RemoveLava(id) => after.remove(id),
            _ => Ok(()),
        };
    }
    let ids = Vec::from_iter(after.iter().skip(kept).map(|placed| placed.id));
    edits.push(Edit::OrderLava { ids: ids.clone(), over });
    cx.map.apply_if_some(Edit::together(edits));
    selecting::select(cx, &ids[..count.min(ids.len())]);
}

/// The copies lie a little to the right, so that they can be seen.
pub(crate) fn duplicate(cx: &mut ToolContext) {
    let rows = selecting::selected_rows(cx);
    let offset = cx.view.camera().right().truncate()
        * rows.iter().flatten().map(|placed| placed.shape.size).fold(2.0, f64::max).min(30.0);
    let copy = |row: &Vec<&PlacedShape>| {
        let mut shapes = Vec::from_iter(row.iter().map(|placed| placed.shape.clone()));
        shapes.iter_mut().for_each(|shape| shape.move_to(shape.centre + offset));
        add_with_copies(cx, row[0].name(), &shapes)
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

/// The selected shapes and their symmetry copies, from the bottom up.
fn stacked_selection(cx: &ToolContext) -> Vec<ShapeId> {
    let copies = editable_with_copies(cx);
    let ids = cx.map.contents().lava.iter().map(|placed| placed.id);
    ids.filter(|id| cx.selection.has_shape(*id) || copies.binary_search(id).is_ok()).collect()
}

/// Moves the selection to just above a shape, or above what lies under that if it is selected too. `None` is the bottom.
pub(crate) fn restack(cx: &mut ToolContext, above: Option<ShapeId>) {
    let ids = stacked_selection(cx);
    let mut below =
        cx.map.contents().lava.iter().rev().map(|placed| placed.id).skip_while(|&id| Some(id) != above);
    let over = below.find(|id| !ids.contains(id));
    drop(below);
    cx.map.apply(Edit::OrderLava { ids, over });
}

pub(crate) fn restack_by_one(cx: &mut ToolContext, upwards: bool) {
    let rows = outliner::shape_rows(cx.map.contents());
    let is_selected = |row: &OutlinerRow| row.is_selected(&cx.selection);
    let row = if upwards {
        rows.iter().position(is_selected).map(|top| top.saturating_sub(1))
    } else {
        rows.iter().rposition(is_selected).map(|lowest| lowest + 2)
    };
    if let Some(row) = row {
        restack(cx, rows.get(row).map(OutlinerRow::top));
    }
}
