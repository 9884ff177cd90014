//! The height at which a character stands on a bridge or another prop.

use glam::{DVec2, DVec3};
use parry3d_f64::math::Vector;
use parry3d_f64::query::{Ray, RayCast};

use super::BakeProp;
use crate::error::Result;
use crate::lava::Area;
use crate::store::MapSource;
use crate::world::TileCoord;

impl MapSource<'_> {
    /// The height of the bridge deck at a position, if it is above the ground and above the lava at time 0. Where the
    /// ground is missing or under lava, an imported model also counts as a deck.
    pub fn deck_height(self, position: DVec2) -> Result<Option<f64>> {
        let ground = self.ground();
        if !ground.grid.contains(position) {
            return Ok(None);
        }
        let ground_height = ground.column(position)?.support_height();
        let lava = self.contents.lava.lava_shape_at(position, ground_height, 0.0);
        let min_height = lava.and_then(|lava| lava.shape.pose(0.0).level).unwrap_or(ground_height);
        let is_unsafe =
            lava.is_some() || ground_height.is_infinite() || self.contents.pours.sample(position, 0.0).burns;
        let props = self.props_near(TileCoord::containing(position), Area::from_points([position]))?;
        let supports = |prop: &&BakeProp| {
            prop.is_bridge || is_unsafe && self.contents.models.get(prop.variant.key).is_some()
        };
        let decks = props.iter().filter(supports).filter_map(|prop| prop.top_at(position));
        Ok(decks.filter(|&height| height > min_height).reduce(f64::max))
    }
}

impl BakeProp {
    pub fn top_at(&self, position: DVec2) -> Option<f64> {
        let (centre, radius) = self.bounding_sphere();
        let from = position.extend(centre.z + radius);
        let [start, below] = [from, from - DVec3::Z]
            .map(|position| Vector::from_array(self.placement.world_to_local(position).into()));
        let metres =
            self.model.collider()?.cast_local_ray(&Ray::new(start, below - start), 2.0 * radius, true)?;
        Some(from.z - metres)
    }

    /// Whether its solid parts lie between two points.
    pub fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let (centre, radius) = self.bounding_sphere();
        let along = ((centre - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        if from.lerp(to, along).distance(centre) > radius {
            return false;
        }
        let [start, end] =
            [from, to].map(|position| Vector::from_array(self.placement.world_to_local(position).into()));
        self.model
            .collider()
            .is_some_and(|solid| solid.intersects_local_ray(&Ray::new(start, end - start), 1.0))
    }
}
