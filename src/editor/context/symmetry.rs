//! The symmetry that brushes, lava shapes and spawn points follow.

use glam::{DVec2, DVec3};

use crate::editor::viewport::{LineStyle, Overlay, Projector};
use crate::lava::{Symmetry, SymmetryCopy};

const GUIDE_POINTS: usize = 128;
/// A press within this many points of the centre or the mirror line lands on it.
const SNAP_DISTANCE: f64 = 14.0;

pub(crate) struct SymmetrySettings {
    pub is_on: bool,
    /// The order of a radial symmetry; none for a mirror.
    pub folds: Option<u8>,
    /// The mirror line's bearing, clockwise from north.
    pub degrees: f32,
    pub centre: DVec2,
}

impl SymmetrySettings {
    pub(super) fn about(centre: DVec2) -> Self {
        Self { is_on: false, folds: Some(4), degrees: 0.0, centre }
    }

    pub fn get(&self) -> Option<Symmetry> {
        let Self { is_on, folds, degrees, centre } = *self;
        is_on.then_some(match folds {
            Some(count) => Symmetry::Fold { centre, count },
            None => Symmetry::Mirror { centre, degrees: degrees.into() },
        })
    }

    /// The first is the identity.
    pub fn copies(&self) -> Vec<SymmetryCopy> {
        self.get().map_or(vec![SymmetryCopy::from_rotation(DVec2::ZERO, 0.0)], Symmetry::copies)
    }

    /// Moves a position that is near the centre or the mirror line onto it. An arena snaps from any distance,
    /// because copies of one would burn each other's ground.
    pub fn snap(&self, position: DVec3, is_arena: bool, projector: Projector) -> DVec3 {
        let Some(symmetry) = self.get() else { return position };
        let fixed = symmetry.fixed_point(position.truncate());
        if is_arena
            || fixed.distance(position.truncate()) < SNAP_DISTANCE * projector.metres_per_point(position)
        {
            projector.on_ground(fixed).unwrap_or(fixed.extend(position.z))
        } else {
            position
        }
    }

    pub fn draw_guides(&self, projector: Projector, overlay: &mut Overlay) {
        let Some(symmetry) = self.get() else { return };
        let reach = symmetry.axis() * 0.3 * projector.map.shown().region.area().size().max_element();
        let spokes = match symmetry {
            Symmetry::Mirror { .. } => vec![reach, -reach],
            Symmetry::Fold { .. } => {
                symmetry.copies().iter().map(|copy| copy.transform_vector(reach)).collect()
            }
        };
        for spoke in spokes {
            let points =
                (0..=GUIDE_POINTS).map(|step| symmetry.centre() + spoke * step as f64 / GUIDE_POINTS as f64);
            overlay.draw(LineStyle::Guide, &projector.line(points, None));
        }
    }
}
