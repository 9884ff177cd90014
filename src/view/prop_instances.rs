//! The props of the active region, placed on the current ground. Only the patches that changed are rebuilt.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DVec3;
use parry3d_f64::math::Vector;
use parry3d_f64::query::RayCast;
use parry3d_f64::shape::TriMesh;

use super::{Bounds, Ray, ResidentTiles};
use crate::assets::props::{self, Model};
use crate::error::Error;
use crate::world::{ModelVariant, Models, PatchCoord, PlacedProp, PropTransform};

/// A model with its world transform.
#[derive(Clone)]
pub(crate) struct PropInstance {
    pub model: Arc<Model>,
    pub placement: PropTransform,
    /// The centre of the bounding sphere.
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
    /// Faces the side that the ray came from.
    pub normal: DVec3,
}

impl PropInstance {
    pub fn new(model: Arc<Model>, placement: PropTransform) -> Self {
        let centre = placement.local_to_world(model.centre().as_dvec3());
        let radius = f64::from(model.radius) * placement.scale;
        Self { model, placement, centre, radius }
    }

    /// The eight corners of the model's bounding box. Each bit of an index selects the maximum along one axis.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            self.placement.local_to_world(
                [0, 1, 2].map(|axis| f64::from(self.model.bounds[index >> axis & 1][axis])).into(),
            )
        })
    }

    /// Casts a ray against the mesh that `shape` picks from the model.
    pub fn raycast(
        &self,
        ray: Ray,
        max_distance: f64,
        shape: fn(&Model) -> Option<&TriMesh>,
    ) -> Option<PropHit> {
        let nearest = ray.at((self.centre - ray.origin).dot(ray.direction).clamp(0.0, max_distance));
        let is_in_bounds = nearest.distance(self.centre) <= self.radius;
        if !is_in_bounds {
            return None;
        }
        let shape = shape(&self.model)?;
        let PropTransform { rotation, scale, .. } = self.placement;
        let [origin, direction] =
            [self.placement.world_to_local(ray.origin), rotation.inverse() * ray.direction / scale]
                .map(|local| Vector::from_array(local.into()));
        let found = shape.cast_local_ray_and_get_normal(
            &parry3d_f64::query::Ray::new(origin, direction),
            max_distance,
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
    /// Increases with every change.
    pub revision: u64,
    patches: BTreeMap<PatchCoord, PatchInstances>,
    models: HashMap<ModelVariant, Arc<Model>>,
    source: Option<(ResidentTiles, Arc<Models>)>,
}

impl PropInstances {
    pub fn update(&mut self, resident: &ResidentTiles, models: &Arc<Models>) {
        if self
            .source
            .as_ref()
            .is_some_and(|(old, old_models)| Arc::ptr_eq(old_models, models) && old.is_same_as(resident))
        {
            return;
        }
        let before = self
            .source
            .replace((resident.clone(), models.clone()))
            .filter(|(old, _)| old.grid == resident.grid);
        if before.as_ref().is_none_or(|(_, old_models)| !Arc::ptr_eq(old_models, models)) {
            self.revision += u64::from(!self.patches.is_empty());
            self.patches = BTreeMap::new();
            self.models = HashMap::new();
        }
        let is_unmoved = |patch: PatchCoord| {
            let tiles =
                before.as_ref().and_then(|(old, _)| old.get(patch.tile())).zip(resident.get(patch.tile()));
            let index = patch.index_in_tile();
            !resident.grid.stores_patch(patch)
                || tiles.is_some_and(|(old, new)| {
                    Arc::ptr_eq(&old.ground.heights[index], &new.ground.heights[index])
                })
        };
        let mut old = std::mem::take(&mut self.patches);
        let [first, last] = resident.region.corner_patches();
        let mut has_changed = false;
        for patch in first.range_to(last) {
            let Some(source) = resident.ground().props(patch).ok().filter(|props| !props.is_empty()) else {
                continue;
            };
            let kept = old.remove(&patch).filter(|group| {
                Arc::ptr_eq(&group.source, &source)
                    && patch.neighbourhood().all(is_unmoved)
                    && !source.iter().any(PlacedProp::spans_beyond_neighbours)
            });
            has_changed |= kept.is_none();
            if let Some(group) = kept.or_else(|| self.build_patch(source, resident, models)) {
                self.patches.insert(patch, group);
            }
        }
        self.revision += u64::from(has_changed || !old.is_empty());
        // Dragging a blockout prop's size, or a road's bridge, leaves a trail of meshes.
        self.models.retain(|variant, model| variant.size().is_none() || Arc::strong_count(model) > 1);
    }

    /// Returns `None` until the ground under all of the props is resident.
    fn build_patch(
        &mut self,
        source: Arc<Vec<PlacedProp>>,
        resident: &ResidentTiles,
        models: &Models,
    ) -> Option<PatchInstances> {
        let instantiate = |prop: &PlacedProp| {
            let model =
                self.models.entry(prop.variant()).or_insert_with(|| props::model(prop.variant(), models));
            Some(PropInstance::new(model.clone(), prop.transform(resident.ground()).ok()?))
        };
        let instances: Vec<PropInstance> = source.iter().map(instantiate).collect::<Option<_>>()?;
        let bounds = instances
            .iter()
            .map(|instance| Bounds::from_sphere(instance.centre, instance.radius))
            .reduce(Bounds::union)?;
        Some(PatchInstances { source, instances, bounds })
    }

    pub fn patches(&self) -> impl Iterator<Item = &PatchInstances> {
        self.patches.values()
    }

    pub fn all(&self) -> impl Iterator<Item = (&PlacedProp, &PropInstance)> {
        self.patches().flat_map(PatchInstances::props)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.patches().map(|group| group.bounds).reduce(Bounds::union)
    }

    /// The instances whose bounding spheres come within `max_distance` of a position.
    pub fn near(&self, position: DVec3, max_distance: f64) -> impl Iterator<Item = &PropInstance> {
        let patches =
            self.patches().filter(move |group| group.bounds.offset_from(position).length() <= max_distance);
        patches
            .flat_map(|group| &group.instances)
            .filter(move |instance| instance.centre.distance(position) <= instance.radius + max_distance)
    }

    /// The first prop on a ray, with its distance.
    pub fn pick(
        &self,
        ray: Ray,
        max_distance: f64,
        shape: fn(&Model) -> Option<&TriMesh>,
    ) -> Option<(&PlacedProp, f64)> {
        let may_hit = |group: &&PatchInstances| {
            let centre = group.bounds.centre();
            (centre - ray.origin).reject_from_normalized(ray.direction).length()
                <= centre.distance(group.bounds.max)
        };
        let hits =
            self.patches().filter(may_hit).flat_map(PatchInstances::props).filter_map(|(prop, instance)| {
                Some((prop, instance.raycast(ray, max_distance, shape)?.distance))
            });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The errors of the models that are drawn as placeholders.
    pub fn model_errors(&self) -> Vec<Error> {
        let mut errors: Vec<Error> = self.models.values().filter_map(|model| model.problem.clone()).collect();
        errors.sort_by_key(ToString::to_string);
        errors
    }
}
