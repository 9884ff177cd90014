//! Where a character stands on a prop, and not on the ground.

use glam::{DVec2, DVec3};
use parry3d_f64::math::Vector;
use parry3d_f64::query::{Ray, RayCast};

use super::{Fixture, Source};
use crate::error::Result;
use crate::lava::Area;
use crate::world::TileCoord;

impl Source<'_> {
    /// The height of the bridge at a place, if it is clear of the ground and of lava at the start. Where the ground
    /// is no place to stand, an imported model serves as well.
    pub fn deck(self, place: DVec2) -> Result<Option<f64>> {
        let ground = self.ground();
        if !ground.grid.contains(place) {
            return Ok(None);
        }
        let footing = ground.column(place)?.footing();
        let lava = self.contents.lava.burning(place, footing, 0.0);
        let lowest = lava.and_then(|lava| lava.shape.pose(0.0).level).unwrap_or(footing);
        let is_unsafe = lava.is_some() || footing.is_infinite();
        let fixtures = self.fixtures(TileCoord::containing(place), Area::around([place]))?;
        let bears = |fixture: &&Fixture| {
            fixture.spans || is_unsafe && self.contents.models.get(fixture.key).is_some()
        };
        let decks = fixtures.iter().filter(bears).filter_map(|fixture| fixture.top_at(place));
        Ok(decks.filter(|&height| height > lowest).reduce(f64::max))
    }
}

impl Fixture {
    fn top_at(&self, place: DVec2) -> Option<f64> {
        let (centre, radius) = self.ball();
        let from = place.extend(centre.z + radius);
        let [start, below] =
            [from, from - DVec3::Z].map(|place| Vector::from_array(self.placement.to_own(place).into()));
        let metres =
            self.model.solid()?.cast_local_ray(&Ray::new(start, below - start), 2.0 * radius, true)?;
        Some(from.z - metres)
    }
}
