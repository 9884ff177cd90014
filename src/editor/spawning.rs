//! Placing, moving and deleting spawn points, with their images.

use glam::{DVec2, DVec3};

use super::Editor;
use super::tool::to_millimetres;
use crate::edit::Edit;
use crate::lava::{ShapeId, Spawn, Symmetry, SymmetryCopy};

const REACH: f32 = 14.0;
const SAME_METRES: f64 = 0.1;

impl Editor {
    pub(super) fn spawn_under_pointer(&self) -> Option<Spawn> {
        let is_here = |spawn: &&Spawn| {
            let point = self.on_ground(spawn.at).and_then(|place| self.in_view(place));
            point.zip(self.pointer).is_some_and(|(point, pointer)| point.distance(pointer) < REACH)
        };
        self.map.contents().spawns.list().iter().rfind(is_here).copied()
    }

    pub(super) fn add_spawns(&mut self, place: DVec3) {
        let at = self.snapped(place, false).truncate();
        let places = self.symmetry.get().map_or(vec![at], |symmetry| symmetry.copy_positions(at));
        let before = self.map.contents().spawns.list().len();
        self.map.apply_if_some(Edit::together(
            places.into_iter().map(|at| Edit::Spawn { at: at.map(to_millimetres) }),
        ));
        self.select_spawn(self.map.contents().spawns.list().get(before).map(|spawn| spawn.id));
    }

    pub fn select_spawn(&mut self, spawn: Option<ShapeId>) {
        self.selection = super::Selection { spawn, ..Default::default() };
    }

    /// The selected one and those at its images, each with the image that leads there.
    fn selected_spawns(&self) -> Vec<(ShapeId, SymmetryCopy)> {
        let spawns = self.map.settled().spawns.list();
        let Some(own) = spawns.iter().find(|spawn| Some(spawn.id) == self.selection.spawn) else {
            return Vec::new();
        };
        let images = self.symmetry.get().map_or(Vec::new(), Symmetry::copies);
        let twin = |other: &Spawn| {
            images
                .iter()
                .find(|image| image.transform_point(own.at).distance(other.at) < SAME_METRES)
                .map(|&image| (other.id, image))
        };
        spawns
            .iter()
            .filter(|other| other.id != own.id)
            .filter_map(twin)
            .chain([(own.id, SymmetryCopy::from_rotation(DVec2::ZERO, 0.0))])
            .collect()
    }

    pub(super) fn spawns_moved(&self, to: DVec2) -> Option<Edit> {
        Edit::together(
            self.selected_spawns()
                .into_iter()
                .map(|(id, image)| Edit::MoveSpawn { id, to: image.transform_point(to).map(to_millimetres) }),
        )
    }

    pub(super) fn delete_spawns(&mut self) {
        self.map.apply_if_some(Edit::together(
            self.selected_spawns().into_iter().map(|(id, _)| Edit::RemoveSpawn(id)),
        ));
    }
}
