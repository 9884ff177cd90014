//! What a character stands on and runs into: the land exactly as it is drawn, and the props' solid parts.

use glam::DVec3;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::Capsule;

use crate::assets::props::Model;
use crate::error::Result;
use crate::view::{PropHit, PropInstance, Ray};
use crate::world::Ground;

/// Where something is, as the land sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TerrainSide {
    /// Over ground that lies at this height.
    Above(f64),
    /// Between the two sheets.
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

pub(super) struct CollisionWorld<'a> {
    pub ground: Ground<'a>,
    /// Those near enough to matter.
    pub props: Vec<&'a PropInstance>,
    /// The least upward part of a normal that can be stood on.
    pub least_level: f64,
}

impl CollisionWorld<'_> {
    /// Of something that may lie `slack` under the ground, and reaches `height` up.
    pub fn side(&self, place: DVec3, slack: f64, height: f64) -> Result<TerrainSide> {
        let column = self.ground.column(place.truncate())?;
        Ok(match () {
            () if !column.is_land || !self.ground.grid.contains(place.truncate()) => TerrainSide::Open,
            () if column.is_hole => TerrainSide::Hole,
            () if place.z >= column.top - slack => TerrainSide::Above(column.top),
            () if column.bottom.is_some_and(|bottom| place.z + height <= bottom) => TerrainSide::Open,
            () => TerrainSide::Inside,
        })
    }

    pub fn normal(&self, place: DVec3) -> Result<DVec3> {
        Ok((-self.ground.gradient(place.truncate())?).extend(1.0).normalize())
    }

    pub fn hit(&self, ray: Ray, reach: f64) -> Option<PropHit> {
        let hits = self.props.iter().filter_map(|posed| posed.raycast(ray, reach, Model::collider));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The way out of the prop that a capsule is deepest in, and how far that is.
    pub fn overlap(&self, ends: [DVec3; 2], radius: f64) -> Option<(DVec3, f64)> {
        let reach = radius + ends[0].distance(ends[1]);
        let contact = |PropInstance { model, placement, .. }: &PropInstance| {
            let [low, high] = ends.map(|end| Vector::from_array(placement.world_to_local(end).into()));
            let capsule = Capsule::new(low, high, radius / placement.scale);
            let found =
                query::contact(&Pose::IDENTITY, model.collider()?, &Pose::IDENTITY, &capsule, 0.0).ok()??;
            Some((placement.rotation * DVec3::from(found.normal1.to_array()), -found.dist * placement.scale))
        };
        let near = self.props.iter().filter(|posed| posed.centre.distance(ends[0]) < posed.radius + reach);
        near.filter_map(|posed| contact(posed))
            .filter(|found| found.1 > 1e-6)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
