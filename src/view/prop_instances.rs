//! The window's props, each standing where the ground now is. Only patches that changed are worked out again.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DVec3;
use parry3d_f64::math::Vector;
use parry3d_f64::query::RayCast;
use parry3d_f64::shape::TriMesh;

use super::{Bounds, Ray, ResidentTiles};
use crate::assets::props::{self, Model};
use crate::error::Error;
use crate::world::{ModelKey, Models, PatchCoord, PlacedProp, PropTransform};

/// A model somewhere on the map.
#[derive(Clone)]
pub(crate) struct PropInstance {
    pub model: Arc<Model>,
    pub placement: PropTransform,
    /// Of the ball that holds it.
    pub centre: DVec3,
    pub radius: f64,
}

impl PartialEq for PropInstance {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.placement == other.placement
    }
}

/// Where a ray meets a model.
#[derive(Clone, Copy)]
pub(crate) struct PropHit {
    pub distance: f64,
    /// On the ray's side.
    pub normal: DVec3,
}

impl PropInstance {
    pub fn new(model: Arc<Model>, placement: PropTransform) -> Self {
        let (centre, radius) =
            (placement.local_to_world(model.centre().as_dvec3()), f64::from(model.radius) * placement.scale);
        Self { model, placement, centre, radius }
    }

    /// The eight corners of its box. Each bit of an index chooses the far side along one axis.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            self.placement.local_to_world(
                [0, 1, 2].map(|axis| f64::from(self.model.bounds[index >> axis & 1][axis])).into(),
            )
        })
    }

    /// Against the `shape` that its model has for the purpose.
    pub fn raycast(&self, ray: Ray, reach: f64, shape: fn(&Model) -> Option<&TriMesh>) -> Option<PropHit> {
        let nearest = ray.at((self.centre - ray.origin).dot(ray.direction).clamp(0.0, reach));
        let shape = (nearest.distance(self.centre) <= self.radius).then(|| shape(&self.model))??;
        let PropTransform { rotation, scale, .. } = self.placement;
        let [origin, direction] =
            [self.placement.world_to_local(ray.origin), rotation.inverse() * ray.direction / scale]
                .map(|own| Vector::from_array(own.into()));
        let found = shape.cast_local_ray_and_get_normal(
            &parry3d_f64::query::Ray::new(origin, direction),
            reach,
            false,
        )?;
        let normal = rotation * DVec3::from(found.normal.to_array());
        Some(PropHit { distance: found.time_of_impact, normal: normal * -normal.dot(ray.direction).signum() })
    }
}

/// One patch's props.
pub(crate) struct PatchInstances {
    source: Arc<Vec<PlacedProp>>,
    instances: Vec<PropInstance>,
    pub bounds: Bounds,
}

impl PatchInstances {
    pub fn props(&self) -> impl Iterator<Item = (&PlacedProp, &PropInstance)> {
        self.source.iter().zip(&self.instances)
    }
}

#[derive(Default)]
pub(crate) struct PropInstances {
    /// Counts its changes.
    pub revision: u64,
    stands: BTreeMap<PatchCoord, PatchInstances>,
    models: HashMap<ModelKey, Arc<Model>>,
    source: Option<(ResidentTiles, Arc<Models>)>,
}

impl PropInstances {
    pub fn update(&mut self, land: &ResidentTiles, listed: &Arc<Models>) {
        if self.source.as_ref().is_some_and(|(old, list)| Arc::ptr_eq(list, listed) && old.is_same_as(land)) {
            return;
        }
        let before =
            self.source.replace((land.clone(), listed.clone())).filter(|(old, _)| old.grid == land.grid);
        if before.as_ref().is_none_or(|(_, list)| !Arc::ptr_eq(list, listed)) {
            self.revision += u64::from(!self.stands.is_empty());
            (self.stands, self.models) = Default::default();
        }
        let is_unmoved = |patch: PatchCoord| {
            let tiles =
                before.as_ref().and_then(|(old, _)| old.get(patch.tile())).zip(land.get(patch.tile()));
            let index = patch.index_in_tile();
            !land.grid.stores_patch(patch)
                || tiles.is_some_and(|(old, new)| {
                    Arc::ptr_eq(&old.ground.heights[index], &new.ground.heights[index])
                })
        };
        let (mut old, [first, last]) = (std::mem::take(&mut self.stands), land.region.corner_patches());
        let mut has_changed = false;
        for patch in first.range_to(last) {
            let Some(source) = land.ground().props(patch).ok().filter(|props| !props.is_empty()) else {
                continue;
            };
            let kept = old.remove(&patch).filter(|stand| {
                Arc::ptr_eq(&stand.source, &source)
                    && patch.neighbourhood().all(is_unmoved)
                    && !source.iter().any(PlacedProp::spans_beyond_neighbours)
            });
            has_changed |= kept.is_none();
            let stand = kept.or_else(|| self.build_patch(source, land, listed));
            self.stands.extend(stand.map(|stand| (patch, stand)));
        }
        self.revision += u64::from(has_changed || !old.is_empty());
    }

    /// None until the ground under all of them is at hand.
    fn build_patch(
        &mut self,
        source: Arc<Vec<PlacedProp>>,
        land: &ResidentTiles,
        listed: &Models,
    ) -> Option<PatchInstances> {
        let pose = |prop: &PlacedProp| {
            let model = self.models.entry(prop.model).or_insert_with(|| props::model(prop.model, listed));
            Some(PropInstance::new(model.clone(), prop.transform(land.ground()).ok()?))
        };
        let posed: Vec<PropInstance> = source.iter().map(pose).collect::<Option<_>>()?;
        let bounds = posed
            .iter()
            .map(|posed| Bounds::from_sphere(posed.centre, posed.radius))
            .reduce(Bounds::union)?;
        Some(PatchInstances { source, instances: posed, bounds })
    }

    pub fn stands(&self) -> impl Iterator<Item = &PatchInstances> {
        self.stands.values()
    }

    pub fn all(&self) -> impl Iterator<Item = (&PlacedProp, &PropInstance)> {
        self.stands().flat_map(PatchInstances::props)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.stands().map(|stand| stand.bounds).reduce(Bounds::union)
    }

    /// Those whose balls come within `reach` of a place.
    pub fn near(&self, place: DVec3, reach: f64) -> impl Iterator<Item = &PropInstance> {
        let stands = self.stands().filter(move |stand| stand.bounds.offset_from(place).length() <= reach);
        stands
            .flat_map(|stand| &stand.instances)
            .filter(move |posed| posed.centre.distance(place) <= posed.radius + reach)
    }

    /// The first prop on a ray, with its distance.
    pub fn pick(
        &self,
        ray: Ray,
        reach: f64,
        shape: fn(&Model) -> Option<&TriMesh>,
    ) -> Option<(&PlacedProp, f64)> {
        let is_passed = |stand: &&PatchInstances| {
            let centre = stand.bounds.centre();
            (centre - ray.origin).reject_from_normalized(ray.direction).length()
                <= centre.distance(stand.bounds.max)
        };
        let hits = self
            .stands()
            .filter(is_passed)
            .flat_map(PatchInstances::props)
            .filter_map(|(prop, posed)| Some((prop, posed.raycast(ray, reach, shape)?.distance)));
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Why some props are drawn as markers.
    pub fn model_errors(&self) -> Vec<Error> {
        let mut problems: Vec<Error> =
            self.models.values().filter_map(|model| model.problem.clone()).collect();
        problems.sort_by_key(ToString::to_string);
        problems
    }
}
