//! Selecting props, and what can be done to those selected.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::assets::props::{Model, PlacementInfo};
use crate::edit::{Edit, NewProp, SetProp};
use crate::editor::gesture::Gesture;
use crate::editor::{Editor, GizmoHandle, ToolId};
use crate::lava::Area;
use crate::view::{Bounds, PropInstance, pick};
use crate::world::{PlacedProp, PropId, TileProps};

impl Editor {
    /// As the map has them, without any preview.
    pub fn selected_props(&self) -> Vec<PlacedProp> {
        if self.tool != ToolId::Arrange || self.selection.props.is_empty() {
            return Vec::new();
        }
        let mut selected = Vec::from_iter(
            self.map.committed().props().filter(|prop| self.selection.props.contains(&prop.id)).copied(),
        );
        selected.sort_by_key(|prop| prop.id);
        selected
    }

    /// As they are drawn.
    pub fn shown_selection(&self) -> impl Iterator<Item = (&PlacedProp, &PropInstance)> {
        let has_any = self.tool == ToolId::Arrange && !self.selection.props.is_empty();
        self.standing
            .all()
            .take_while(move |_| has_any)
            .filter(|(prop, _)| self.selection.props.contains(&prop.id))
    }

    pub(in crate::editor) fn selected_props_bounds(&self) -> Option<Bounds> {
        self.shown_selection()
            .map(|(_, posed)| Bounds::from_sphere(posed.centre, posed.radius))
            .reduce(Bounds::union)
    }

    pub(in crate::editor) fn prop_under_pointer(&self) -> Option<PlacedProp> {
        let ray = self.pointer_ray()?;
        let reach = pick(ray, self.map.shown()).map_or(f64::MAX, |ground| ground.distance(ray.origin));
        self.standing.pick(ray, reach, Model::picking_mesh).map(|(prop, _)| *prop)
    }

    pub(in crate::editor) fn begin_arranging(&mut self) -> Option<Gesture> {
        let lever = match self.lever_under_pointer() {
            Some(lever) => lever,
            None if self.held.shift || self.held.ctrl => {
                return Some(Gesture::Boxing { from: self.pointer? });
            }
            None => {
                let under = self.prop_under_pointer().map(|prop| prop.id);
                if under.is_some_and(|id| self.selection.props.contains(&id)) {
                    GizmoHandle::Free
                } else {
                    // A forest leaves no bare ground to begin a box on, so only what is selected can be dragged.
                    self.selection.props.clear();
                    return Some(Gesture::Boxing { from: self.pointer? });
                }
            }
        };
        self.grip_props(lever).map(|grip| Gesture::Arranging(Box::new(grip)))
    }

    pub(in crate::editor) fn toggle_prop_under_pointer(&mut self) {
        if let Some(PlacedProp { id, .. }) =
            self.prop_under_pointer().filter(|prop| !self.selection.props.remove(&prop.id))
        {
            self.selection.props.insert(id);
        }
    }

    /// Adds the props whose middles lie between two corners of the view, or with Ctrl takes them out.
    pub(in crate::editor) fn select_props_in(&mut self, corners: [Vec2; 2], takes_out: bool) {
        let frame = Area::from_points(corners.map(|corner| corner.as_dvec2()));
        let is_inside = |posed: &PropInstance| {
            self.in_view(posed.centre).is_some_and(|point| frame.contains(point.as_dvec2()))
        };
        let boxed: Vec<PropId> =
            self.standing.all().filter(|(_, posed)| is_inside(posed)).map(|(prop, _)| prop.id).collect();
        for id in boxed {
            _ = if takes_out { self.selection.props.remove(&id) } else { self.selection.props.insert(id) };
        }
    }

    /// One step that changes each of these props. None leaves the map.
    pub fn props_changed(
        &self,
        props: &[PlacedProp],
        change: impl Fn(PlacedProp) -> PlacedProp,
    ) -> Option<Edit> {
        let contents = self.map.settled();
        Edit::together(props.iter().map(|old| {
            let new = change(*old);
            let (scale, offset) = (
                new.scale.clamp(*PlacedProp::SCALE.start(), *PlacedProp::SCALE.end()),
                new.offset.clamp(*PlacedProp::OFFSET.start(), *PlacedProp::OFFSET.end()),
            );
            Edit::SetProp(SetProp::between(
                old,
                &PlacedProp { at: contents.grid().nearest_point(new.at), scale, offset, ..new },
                contents,
            ))
        }))
    }

    pub(in crate::editor) fn delete_props(&mut self) {
        let removal = |PlacedProp { id, at, .. }| Edit::RemoveProp { id, near: Some(at) };
        self.map.apply_if_some(Edit::together(self.selected_props().into_iter().map(removal)));
    }

    pub(in crate::editor) fn fit_ground_to_props(&mut self) {
        let fitting = |PlacedProp { id, at, .. }| {
            Edit::SetProp(SetProp { id, near: Some(at), fit_ground: true, ..SetProp::default() })
        };
        self.map.apply_if_some(Edit::together(self.selected_props().into_iter().map(fitting)));
    }

    /// The copies stand to the right of the originals, and become the selection.
    pub(in crate::editor) fn duplicate_props(&mut self) {
        let (originals, contents) = (self.selected_props(), self.map.settled());
        let widest = originals
            .iter()
            .map(|prop| PlacementInfo::of(prop.model, &contents.models).radius() * prop.scale)
            .fold(0.0, f32::max);
        let shift = self.props.snap.place(self.camera().right().truncate() * (2.0 * f64::from(widest) + 1.0));
        let shift = if shift == DVec2::ZERO { DVec2::X * f64::from(self.props.snap.metres) } else { shift };
        let copies = Vec::from_iter(originals.iter().map(|prop| {
            PlacedProp { at: contents.grid().nearest_point(prop.at + shift), ..*prop }.rounded()
        }));
        // Their ids depend only on their tiles, so they are known before the worker has made them.
        let mut tiles: HashMap<_, TileProps> = HashMap::new();
        let id_of = |copy: &PlacedProp| {
            let tile = copy.patch().tile();
            let known = || {
                self.map
                    .committed()
                    .get(tile)
                    .and_then(|tile| tile.props.clone().ok())
                    .unwrap_or(TileProps::empty().clone())
            };
            tiles.entry(tile).or_insert_with(|| Arc::unwrap_or_clone(known())).add(*copy).ok()
        };
        self.selection.props = copies.iter().filter_map(id_of).collect();
        self.map.apply_if_some(Edit::together(
            copies.iter().map(|copy| Edit::Prop(NewProp::from_prop(copy, contents))),
        ));
    }
}
