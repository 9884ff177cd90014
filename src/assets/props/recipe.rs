//! What a file in `assets/props` holds, and how a model behaves when it is placed. Lengths are in metres.

use glam::Vec2;
use serde::Deserialize;

use super::bridge::Bridge;
use super::cave::Tunnel;
use super::house::House;
use super::mesh_builder::MeshBuilder;
use super::rock::Rocks;
use super::tree::Tree;
use crate::world::{ModelKey, Models, PropAlignment};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropRecipe {
    pub seed: u64,
    /// Stated, and not measured from the mesh, so that a better mesh changes no script's result.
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
}

impl PropRecipe {
    pub fn build(&self, shop: &mut MeshBuilder) {
        match &self.form {
            PropGenerator::Tree(tree) => tree.build(shop),
            PropGenerator::Rocks(rocks) => rocks.build(shop),
            PropGenerator::House(house) => house.build(shop),
            PropGenerator::Bridge(bridge) => bridge.build(shop),
            PropGenerator::Cave(tunnel) => tunnel.build(shop),
        }
    }
}

/// All that an edit needs to know of a model. Finding it makes no mesh and reads no file.
#[derive(Clone, Copy)]
pub(crate) struct PlacementInfo {
    /// The least and greatest corners of the ground that it takes up.
    pub footprint: [Vec2; 2],
    pub stance: PropAlignment,
    /// What its new props start from.
    pub default_scale: f32,
    /// A built-in tree or rock, which gives way to a building.
    pub is_natural: bool,
    /// Scattered props leave a yard round it.
    pub is_building: bool,
    pub tunnel: Option<&'static Tunnel>,
}

impl PlacementInfo {
    pub fn of(model: ModelKey, models: &Models) -> Self {
        let plain = |footprint, scale| Self {
            footprint,
            stance: PropAlignment::Upright,
            default_scale: scale,
            is_natural: false,
            is_building: false,
            tunnel: None,
        };
        match (models.get(model), super::built_in(model)) {
            (Some(imported), _) => plain(imported.bounds.map(glam::Vec3::truncate), imported.scale),
            (None, Some((PropRecipe { footprint, stance, form, .. }, _))) => {
                let is_wild = matches!(form, PropGenerator::Tree(_) | PropGenerator::Rocks(_));
                let tunnel = if let PropGenerator::Cave(tunnel) = form { Some(tunnel) } else { None };
                Self {
                    stance: *stance,
                    is_natural: is_wild,
                    is_building: !is_wild,
                    tunnel,
                    ..plain(*footprint, 1.0)
                }
            }
            (None, None) => plain([Vec2::NEG_ONE, Vec2::ONE], 1.0),
        }
    }

    /// Of the circle that stands for its footprint when it is scattered.
    pub fn radius(&self) -> f32 {
        self.footprint[0].abs().max(self.footprint[1].abs()).max_element()
    }

    /// Whether it is meant to have the ground fitted to it.
    pub fn needs_ground_fit(&self) -> bool {
        self.is_building && self.stance == PropAlignment::Upright
    }
}
