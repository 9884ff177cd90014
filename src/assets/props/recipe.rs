//! The format of the files in `assets/props`, and how a model behaves when placed. Lengths are in metres.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::blockout::{Blockout, BlockoutShape};
use super::bridge::Bridge;
use super::cave::Tunnel;
use super::house::House;
use super::mesh_builder::MeshBuilder;
use super::model::Model;
use super::rock::Rocks;
use super::tree::Tree;
use crate::store::text;
use crate::world::{ModelKey, ModelVariant, Models, PropAlignment};

pub(super) const RECIPES: [(&str, &str); 19] = embedded!(
    "props": "tree", "maple", "birch", "poplar", "pine", "dead tree", "bush", "boulder", "crag", "stones", "house",
    "cottage", "inn", "bridge", "cave", "pillar", "wall", "block", "ramp"
);

pub(super) type BuiltInModel = (PropRecipe, OnceLock<Arc<Model>>);

pub(super) fn built_in(key: ModelKey) -> Option<&'static BuiltInModel> {
    static ALL: LazyLock<[(ModelKey, BuiltInModel); RECIPES.len()]> = LazyLock::new(|| {
        RECIPES.map(|(name, source)| {
            (ModelKey::of(name), (text::from_ron(source).expect("a built-in prop"), OnceLock::new()))
        })
    });
    ALL.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropRecipe {
    pub seed: u64,
    /// Declared instead of measured from the mesh, so that improving a mesh never changes a script's result. A
    /// blockout shape's follows from its size.
    #[serde(default)]
    footprint: [Vec2; 2],
    #[serde(default)]
    stance: PropAlignment,
    form: PropGenerator,
}

#[derive(Deserialize)]
enum PropGenerator {
    Tree(Tree),
    Rocks(Rocks),
    House(House),
    Bridge(Bridge),
    Cave(Tunnel),
    Blockout(Blockout),
}

impl PropRecipe {
    pub fn blockout(&self) -> Option<&Blockout> {
        if let PropGenerator::Blockout(blockout) = &self.form { Some(blockout) } else { None }
    }

    /// `size` applies only to a blockout shape or a bridge.
    pub fn build(&self, size: Option<Vec3>, builder: &mut MeshBuilder) {
        match &self.form {
            PropGenerator::Blockout(blockout) => blockout.build(size.unwrap_or(blockout.size), builder),
            PropGenerator::Tree(tree) => tree.build(builder),
            PropGenerator::Rocks(rocks) => rocks.build(builder),
            PropGenerator::House(house) => house.build(builder),
            PropGenerator::Bridge(bridge) => size.map_or(*bridge, |size| bridge.resized(size)).build(builder),
            PropGenerator::Cave(tunnel) => tunnel.build(builder),
        }
    }
}

/// Everything that an edit needs to know about a model. Looking it up builds no mesh and reads no file.
#[derive(Clone, Copy)]
pub(crate) struct PlacementInfo {
    /// The minimum and maximum corners of the ground that the model covers.
    pub footprint: [Vec2; 2],
    pub alignment: PropAlignment,
    /// The scale that new props of this model start with.
    pub default_scale: f32,
    /// Whether this is a built-in tree or rock, which gives way to a building.
    pub is_natural: bool,
    /// Whether this is a building, around which scattered props leave a clearing.
    pub is_building: bool,
    pub tunnel: Option<&'static Tunnel>,
    /// Its height, if poured lava must go round it. Lava passes through trees, and under bridges.
    pub obstacle_height: Option<f32>,
    /// Whether it fills the corners of its footprint, as a building or a wall does.
    pub is_box: bool,
    /// The width, depth and height of a blockout shape.
    pub size: Option<Vec3>,
}

impl PlacementInfo {
    pub fn of(model: impl Into<ModelVariant>, models: &Models) -> Self {
        let variant = model.into();
        let model = variant.key;
        let plain = |footprint, default_scale| Self {
            footprint,
            alignment: PropAlignment::Upright,
            default_scale,
            is_natural: false,
            is_building: false,
            tunnel: None,
            obstacle_height: None,
            is_box: false,
            size: None,
        };
        match (models.get(model), built_in(model)) {
            (Some(imported), _) => {
                // Only its box is known. A tall one is more likely a tree or a mast than a rock or a building.
                let size = imported.bounds[1] - imported.bounds[0];
                let is_squat = size.z <= size.truncate().max_element();
                Self {
                    obstacle_height: is_squat.then_some(imported.bounds[1].z),
                    ..plain(imported.bounds.map(glam::Vec3::truncate), imported.scale)
                }
            }
            (None, Some((PropRecipe { form: PropGenerator::Blockout(blockout), .. }, _))) => {
                let size = variant.size().unwrap_or(blockout.size);
                Self {
                    obstacle_height: Some(size.z),
                    is_box: blockout.shape != BlockoutShape::Cylinder,
                    size: Some(size),
                    ..plain([size.truncate() / -2.0, size.truncate() / 2.0], 1.0)
                }
            }
            (None, Some((PropRecipe { footprint, stance, form, .. }, _))) => {
                let is_natural = matches!(form, PropGenerator::Tree(_) | PropGenerator::Rocks(_));
                let resized = variant
                    .size()
                    .filter(|_| matches!(form, PropGenerator::Bridge(_)))
                    .map(Bridge::footprint);
                let tunnel = if let PropGenerator::Cave(tunnel) = form { Some(tunnel) } else { None };
                let obstacle_height = match form {
                    PropGenerator::Rocks(_) | PropGenerator::House(_) => Some(footprint[1].max_element()),
                    _ => None,
                };
                Self {
                    obstacle_height,
                    alignment: *stance,
                    is_natural,
                    is_building: !is_natural,
                    is_box: !is_natural,
                    tunnel,
                    ..plain(resized.unwrap_or(*footprint), 1.0)
                }
            }
            (None, None) => plain([Vec2::NEG_ONE, Vec2::ONE], 1.0),
        }
    }

    /// The radius of the circle that approximates the footprint when scattering.
    pub fn radius(&self) -> f32 {
        self.footprint[0].abs().max(self.footprint[1].abs()).max_element()
    }

    /// Whether the terrain should be fitted to the model.
    pub fn needs_ground_fit(&self) -> bool {
        self.is_building && self.alignment == PropAlignment::Upright
    }
}
