//! The map's symmetry, which brushes, lava shapes, markers and props follow.

use glam::DVec3;

use super::ToolContext;
use crate::edit::Edit;
use crate::editor::viewport::{LineStyle, Overlay};
use crate::lava::{Area, Symmetry, SymmetryCopy};
use crate::world::SavedSymmetry;

const GUIDE_POINTS: usize = 128;
/// A press within this many points of the centre or the mirror line lands on it.
const SNAP_DISTANCE: f64 = 14.0;

impl ToolContext {
    /// The symmetry, unless it is off.
    pub fn symmetry(&self) -> Option<Symmetry> {
        self.map.contents().symmetry()
    }

    /// On a map that has never had one, it is off, and lies about the arena or else the map.
    pub fn saved_symmetry(&self) -> SavedSymmetry {
        let contents = self.map.contents();
        contents.arena.symmetry.unwrap_or_else(|| {
            let centre = contents.shore_bounds().map_or(contents.grid().centre(), Area::centre);
            SavedSymmetry { layout: Symmetry::Fold { centre, count: 4 }, on: false }
        })
    }

    pub fn change_symmetry(&mut self, change: impl FnOnce(&mut SavedSymmetry)) {
        let mut saved = self.saved_symmetry();
        change(&mut saved);
        self.map.apply(Edit::Symmetry(saved));
    }

    /// The first is the identity.
    pub fn symmetry_copies(&self) -> Vec<SymmetryCopy> {
        Symmetry::copies_of(self.symmetry())
    }

    /// Moves a position that is near the centre or the mirror line onto it, and any other onto the grid. An arena
    /// snaps from any distance, because copies of one would burn each other's ground.
    pub fn snapped(&self, position: DVec3, is_arena: bool) -> DVec3 {
        let projector = self.projector();
        let on_grid = self.snap.position(position.truncate());
        let reach = SNAP_DISTANCE * projector.metres_per_point(position);
        let fixed = self.symmetry().map(|symmetry| symmetry.fixed_point(on_grid));
        let point = fixed.filter(|fixed| is_arena || fixed.distance(on_grid) < reach).unwrap_or(on_grid);
        if point == position.truncate() {
            position
        } else {
            projector.on_ground(point).unwrap_or(point.extend(position.z))
        }
    }

    pub fn draw_symmetry_guides(&self, overlay: &mut Overlay) {
        let Some(symmetry) = self.symmetry() else { return };
        let whole = 0.3 * self.map.shown().region.area().size().max_element();
        let shore = self.map.contents().shore_bounds().filter(|shore| shore.contains(symmetry.centre()));
        let reach = symmetry.axis() * shore.map_or(whole, |shore| 0.65 * shore.size().max_element());
        let spokes = match symmetry {
            Symmetry::Mirror { .. } => vec![reach, -reach],
            Symmetry::Fold { .. } => {
                symmetry.copies().iter().map(|copy| copy.transform_vector(reach)).collect()
            }
        };
        for spoke in spokes {
            let points =
                (0..=GUIDE_POINTS).map(|step| symmetry.centre() + spoke * step as f64 / GUIDE_POINTS as f64);
            overlay.draw(LineStyle::Guide, &self.projector().line(points, None));
        }
    }
}
