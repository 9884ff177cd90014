//! What a file in `assets/props` holds, and how a model behaves when it is placed. Lengths are in metres.

use glam::Vec2;
use serde::Deserialize;

use super::bridge::Bridge;
use super::cave::Tunnel;
use super::house::House;
use super::mesh_builder::Workshop;
use super::rock::Rocks;
use super::tree::Tree;
use crate::world::{ModelKey, Models, Stance};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recipe {
    pub seed: u64,
    /// Stated, and not measured from the mesh, so that a better mesh changes no script's result.
    footprint: [Vec2; 2],
    #[serde(default)]
    stance: Stance,
    form: Form,
}

#[derive(Deserialize)]
enum Form {
    Tree(Tree),
    Rocks(Rocks),
    House(House),
    Bridge(Bridge),
    Cave(Tunnel),
}

impl Recipe {
    pub fn build(&self, shop: &mut Workshop) {
        match &self.form {
            Form::Tree(tree) => tree.build(shop),
            Form::Rocks(rocks) => rocks.build(shop),
            Form::House(house) => house.build(shop),
            Form::Bridge(bridge) => bridge.build(shop),
            Form::Cave(tunnel) => tunnel.build(shop),
        }
    }
}

/// All that an edit needs to know of a model. Finding it makes no mesh and reads no file.
#[derive(Clone, Copy)]
pub(crate) struct Habit {
    /// The least and greatest corners of the ground that it takes up.
    pub footprint: [Vec2; 2],
    pub stance: Stance,
    /// What its new props start from.
    pub scale: f32,
    /// A built-in tree or rock, which gives way to a building.
    pub is_wild: bool,
    /// Scattered props leave a yard round it.
    pub is_building: bool,
    pub tunnel: Option<&'static Tunnel>,
}

impl Habit {
    pub fn of(model: ModelKey, models: &Models) -> Self {
        let plain = |footprint, scale| Self {
            footprint,
            stance: Stance::Upright,
            scale,
            is_wild: false,
            is_building: false,
            tunnel: None,
        };
        match (models.get(model), super::built_in(model)) {
            (Some(imported), _) => plain(imported.bounds.map(glam::Vec3::truncate), imported.scale),
            (None, Some((Recipe { footprint, stance, form, .. }, _))) => {
                let is_wild = matches!(form, Form::Tree(_) | Form::Rocks(_));
                let tunnel = if let Form::Cave(tunnel) = form { Some(tunnel) } else { None };
                Self { stance: *stance, is_wild, is_building: !is_wild, tunnel, ..plain(*footprint, 1.0) }
            }
            (None, None) => plain([Vec2::NEG_ONE, Vec2::ONE], 1.0),
        }
    }

    /// Of the circle that stands for its footprint when it is scattered.
    pub fn radius(&self) -> f32 {
        self.footprint[0].abs().max(self.footprint[1].abs()).max_element()
    }

    /// Whether it is meant to have the ground fitted to it.
    pub fn wants_groundwork(&self) -> bool {
        self.is_building && self.stance == Stance::Upright
    }
}
