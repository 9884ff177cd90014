//! Collision queries against the terrain, exactly as it is drawn, and against the props' colliders.

use glam::DVec3;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::Capsule;

use crate::assets::props::Model;
use crate::error::Result;
use crate::view::{PropHit, PropInstance, PropInstances, Ray};
use crate::world::Ground;

/// Where a point is relative to the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TerrainSide {
    /// Over ground that lies at this height.
    Above(f64),
    /// Between the ground and the underside.
    Inside,
    Hole,
    /// Under the land, or where there is none.
    Open,
}

impl TerrainSide {
    /// A hole is the only way into the land.
    pub fn leads_inside(self) -> bool {
        matches!(self, Self::Inside | Self::Hole)
    }
}

/// All that can be collided with.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub ground: Ground<'a>,
    pub props: &'a PropInstances,
    /// In degrees.
    pub slope_limit: f32,
}

impl<'a> Level<'a> {
    pub fn near(self, position: DVec3, radius: f64) -> CollisionWorld<'a> {
        CollisionWorld {
            ground: self.ground,
            props: self.props.near(position, radius).collect(),
            min_normal_z: f64::from(self.slope_limit).to_radians().cos() - 1e-9,
        }
    }
}

pub(super) struct CollisionWorld<'a> {
    pub ground: Ground<'a>,
    /// The props that are near enough to matter.
    pub props: Vec<&'a PropInstance>,
    /// The minimum z of a walkable surface's normal: the cosine of the slope limit.
    pub min_normal_z: f64,
}

impl CollisionWorld<'_> {
    /// Classifies a body that is `height` tall, and may lie `slack` under the ground and still count as above it.
    pub fn side(&self, position: DVec3, slack: f64, height: f64) -> Result<TerrainSide> {
        let column = self.ground.column(position.truncate())?;
        Ok(if !column.is_land || !self.ground.grid.contains(position.truncate()) {
            TerrainSide::Open
        } else if column.is_hole {
            TerrainSide::Hole
        } else if position.z >= column.top - slack {
            TerrainSide::Above(column.top)
        } else if column.bottom.is_some_and(|bottom| position.z + height <= bottom) {
            TerrainSide::Open
        } else {
            TerrainSide::Inside
        })
    }

    pub fn normal(&self, position: DVec3) -> Result<DVec3> {
        Ok((-self.ground.gradient(position.truncate())?).extend(1.0).normalize())
    }

    pub fn hit(&self, ray: Ray, range: f64) -> Option<PropHit> {
        let hits = self.props.iter().filter_map(|prop| prop.raycast(ray, range, Model::collider));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The normal and the depth of a capsule's deepest penetration into a prop.
    pub fn overlap(&self, ends: [DVec3; 2], radius: f64) -> Option<(DVec3, f64)> {
        let range = radius + ends[0].distance(ends[1]);
        let contact = |PropInstance { model, placement, .. }: &PropInstance| {
            let [low, high] = ends.map(|end| Vector::from_array(placement.world_to_local(end).into()));
            let capsule = Capsule::new(low, high, radius / placement.scale);
            let found =
                query::contact(&Pose::IDENTITY, model.collider()?, &Pose::IDENTITY, &capsule, 0.0).ok()??;
            Some((placement.rotation * DVec3::from(found.normal1.to_array()), -found.dist * placement.scale))
        };
        let near = self.props.iter().filter(|prop| prop.centre.distance(ends[0]) < prop.radius + range);
        near.filter_map(|prop| contact(prop))
            .filter(|found| found.1 > 1e-6)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
