//! Where a character stands on a prop, and not on the ground.

use glam::{DVec2, DVec3};
use parry3d_f64::math::Vector;
use parry3d_f64::query::{Ray, RayCast};

use super::{BakeProp, MapSource};
use crate::error::Result;
use crate::lava::Area;
use crate::world::TileCoord;

impl MapSource<'_> {
    /// The height of the bridge at a place, if it is clear of the ground and of lava at the start. Where the ground
    /// is no place to stand, an imported model serves as well.
    pub fn deck_height(self, place: DVec2) -> Result<Option<f64>> {
        let ground = self.ground();
        if !ground.grid.contains(place) {
            return Ok(None);
        }
        let footing = ground.column(place)?.support_height();
        let lava = self.contents.lava.lava_shape_at(place, footing, 0.0);
        let lowest = lava.and_then(|lava| lava.shape.pose(0.0).level).unwrap_or(footing);
        let is_unsafe = lava.is_some() || footing.is_infinite();
        let fixtures = self.props_near(TileCoord::containing(place), Area::from_points([place]))?;
        let bears = |fixture: &&BakeProp| {
            fixture.is_bridge || is_unsafe && self.contents.models.get(fixture.key).is_some()
        };
        let decks = fixtures.iter().filter(bears).filter_map(|fixture| fixture.top_at(place));
        Ok(decks.filter(|&height| height > lowest).reduce(f64::max))
    }
}

impl BakeProp {
    fn top_at(&self, place: DVec2) -> Option<f64> {
        let (centre, radius) = self.bounding_sphere();
        let from = place.extend(centre.z + radius);
        let [start, below] = [from, from - DVec3::Z]
            .map(|place| Vector::from_array(self.placement.world_to_local(place).into()));
        let metres =
            self.model.solid()?.cast_local_ray(&Ray::new(start, below - start), 2.0 * radius, true)?;
        Some(from.z - metres)
    }
}
