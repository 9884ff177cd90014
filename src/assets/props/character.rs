//! The play-test character, in rigid parts. Each has its origin at its joint and faces north.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::Vec3;

use super::mesh_builder::{MeshBuilder, ShapeStyle};
use super::model::Model;
use crate::lava::Colour;

const ROBE: u32 = 0x44507c;
const GOLD: u32 = 0xb09458;
const SKIN: u32 = 0xb89480;
const LEATHER: u32 = 0x483a30;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CharacterPart {
    /// Everything from the hips up.
    Body,
    Leg,
    Arm,
    ArmWithStaff,
    /// The spell that pushes.
    Bolt,
}

impl CharacterPart {
    /// A team's colour dyes the robe.
    pub fn model(self, team: Option<Colour>) -> Arc<Model> {
        type Models = HashMap<(CharacterPart, u32), Arc<Model>>;
        static MODELS: LazyLock<Mutex<Models>> = LazyLock::new(Mutex::default);
        let dyed = |Colour(rgb): Colour| {
            rgb.iter().fold(0, |packed, &channel| packed << 8 | (u32::from(channel) * 2 / 3))
        };
        let robe = team.map_or(ROBE, dyed);
        let build = |builder: &mut MeshBuilder| match self {
            Self::Body => body(builder, robe),
            Self::Leg => leg(builder),
            Self::Arm => arm(builder, robe),
            Self::ArmWithStaff => arm_with_staff(builder, robe),
            Self::Bolt => bolt(builder),
        };
        let mut models = MODELS.lock().unwrap_or_else(PoisonError::into_inner);
        models.entry((self, robe)).or_insert_with(|| Arc::new(Model::procedural(0, &build))).clone()
    }
}

/// Adds a lathed shape. Each ring, from the bottom up, is its offset north, its height and its radius.
fn lathe(builder: &mut MeshBuilder, rgb: u32, rings: &[[f32; 3]]) {
    let spine: Vec<_> =
        rings.iter().map(|&[north, up, radius]| (Vec3::new(0.0, north, up), radius)).collect();
    builder.tube(ShapeStyle::plain(rgb), &spine, 14);
}

fn body(builder: &mut MeshBuilder, robe: u32) {
    lathe(
        builder,
        robe,
        &[
            [0.0, -0.3, 0.0],
            [0.0, -0.29, 0.3],
            [0.0, -0.1, 0.24],
            [0.0, 0.08, 0.18],
            [0.0, 0.38, 0.21],
            [0.0, 0.52, 0.08],
        ],
    );
    lathe(builder, GOLD, &[[0.0, -0.33, 0.315], [0.0, -0.26, 0.297]]);
    lathe(builder, LEATHER, &[[0.0, 0.03, 0.205], [0.0, 0.11, 0.195]]);
    builder.cuboid(ShapeStyle::plain(GOLD), [-0.045, 0.18, 0.025], [0.045, 0.22, 0.115]);
    lathe(
        builder,
        0x7c3c3c,
        &[[-0.01, 0.3, 0.27], [-0.01, 0.44, 0.245], [0.0, 0.52, 0.15], [0.0, 0.56, 0.08]],
    );
    builder.sphere(ShapeStyle::plain(SKIN), Vec3::new(0.0, 0.01, 0.66), 0.135);
    builder.sphere(ShapeStyle::plain(0xb08470), Vec3::new(0.0, 0.15, 0.655), 0.033);
    for side in [-1.0, 1.0] {
        builder.sphere(ShapeStyle::plain(0x181820), Vec3::new(0.052 * side, 0.125, 0.695), 0.016);
    }
    lathe(
        builder,
        0xc4c4c0,
        &[[0.27, 0.26, 0.0], [0.2, 0.44, 0.075], [0.1, 0.57, 0.105], [0.07, 0.63, 0.08]],
    );
    lathe(builder, 0xa8a8a8, &[[-0.13, 0.47, 0.03], [-0.07, 0.6, 0.125], [-0.02, 0.75, 0.125]]);
    lathe(
        builder,
        robe,
        &[
            [0.0, 0.735, 0.0],
            [0.0, 0.74, 0.31],
            [0.0, 0.78, 0.15],
            [-0.02, 0.95, 0.09],
            [-0.07, 1.08, 0.045],
            [-0.19, 1.14, 0.0],
        ],
    );
    lathe(builder, GOLD, &[[0.0, 0.775, 0.158], [-0.005, 0.83, 0.14]]);
}

fn leg(builder: &mut MeshBuilder) {
    lathe(builder, 0x2c2c38, &[[0.0, -0.55, 0.06], [0.02, -0.35, 0.075], [0.0, 0.0, 0.085]]);
    lathe(
        builder,
        LEATHER,
        &[[0.0, -0.8, 0.065], [0.0, -0.7, 0.062], [0.0, -0.52, 0.082], [0.0, -0.515, 0.0]],
    );
    lathe(
        builder,
        LEATHER,
        &[[-0.08, -0.785, 0.0], [-0.05, -0.785, 0.06], [0.1, -0.79, 0.058], [0.2, -0.79, 0.0]],
    );
}

fn arm(builder: &mut MeshBuilder, robe: u32) {
    lathe(
        builder,
        robe,
        &[[0.12, -0.42, 0.0], [0.115, -0.41, 0.09], [0.0, -0.24, 0.065], [0.0, 0.0, 0.07], [0.0, 0.05, 0.0]],
    );
    builder.sphere(ShapeStyle::plain(SKIN), Vec3::new(0.0, 0.15, -0.46), 0.052);
}

fn arm_with_staff(builder: &mut MeshBuilder, robe: u32) {
    arm(builder, robe);
    lathe(
        builder,
        0x5c4c3c,
        &[[0.1, -1.2, 0.014], [0.16, -0.46, 0.02], [0.2, 0.3, 0.022], [0.21, 0.42, 0.045]],
    );
    builder.sphere(ShapeStyle::plain(0xff8a30).with_emission(5.0), Vec3::new(0.0, 0.215, 0.48), 0.062);
}

/// A ball of light with a tail. It is blue, so that nobody takes it for lava.
fn bolt(builder: &mut MeshBuilder) {
    let glow = ShapeStyle::plain(0x70c8ff).with_emission(4.0);
    builder.sphere(glow, Vec3::ZERO, 0.28);
    builder.tube(glow, &[(Vec3::new(0.0, -1.5, 0.0), 0.0), (Vec3::new(0.0, -0.1, 0.0), 0.24)], 10);
}
