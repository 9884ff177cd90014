//! A model, ready to be drawn and to be run into.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec4};
use image::RgbaImage;
use image::imageops::{self, FilterType};
use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;

use super::impostor::Impostor;
use super::mesh_builder::Workshop;
use super::prop_texture::Skin;
use super::simplify::simplified;
use crate::assets::Texture;
use crate::error::Error;
use crate::formats::gltf::{Coating, Scene};
use crate::formats::mesh::{self, Mesh, Wrap};
use crate::lava::Colour;

/// A model is drawn in full while it is more pixels across than this.
pub(crate) const FINE_PIXELS: f32 = 190.0;

#[derive(Clone)]
pub(crate) struct Coat {
    pub texture: Arc<Texture>,
    pub wrap: [Wrap; 2],
    pub is_cut: bool,
    pub is_two_sided: bool,
    /// Light passes through it, and both of its sides have the same normal.
    pub is_foliage: bool,
}

pub(crate) struct Part {
    pub mesh: Mesh,
    pub coat: Coat,
}

pub(crate) struct Model {
    /// In full, and with fewer triangles.
    pub levels: [Vec<Part>; 2],
    /// The least and greatest corners of its box.
    pub bounds: [Vec3; 2],
    /// Of the ball round the box's centre that holds it.
    pub radius: f32,
    /// Why a marker stands in for it.
    pub problem: Option<Error>,
    /// What stops a character; without it, every triangle does.
    solid: Option<Mesh>,
    shapes: [OnceLock<Option<TriMesh>>; 2],
    impostor: OnceLock<Impostor>,
}

fn texture_of(image: &RgbaImage, coating: &Coating) -> Texture {
    let side = image.width().max(image.height()).next_power_of_two();
    let square = match coating.is_pixelated {
        true => imageops::resize(image, side.max(512), side.max(512), FilterType::Nearest),
        false => imageops::resize(image, side, side, FilterType::Triangle),
    };
    let linear: Vec<f32> = (0..=u8::MAX).map(|level| Colour([level; 3]).to_linear().x).collect();
    let texel = |&image::Rgba([red, green, blue, alpha]): &_| {
        let [red, green, blue] = [red, green, blue].map(|level: u8| linear[usize::from(level)]);
        Vec4::new(red, green, blue, if coating.is_cut { f32::from(alpha) / 255.0 } else { 1.0 })
    };
    Texture::of_colours(square.pixels().map(texel).collect())
}

impl Model {
    fn new(levels: [Vec<Part>; 2], solid: Option<Mesh>) -> Self {
        let [least, most] = mesh::bounds(levels[0].iter().map(|part| &part.mesh));
        let vertices = levels.iter().flatten().flat_map(|part| &part.mesh.vertices);
        let radius =
            vertices.map(|vertex| vertex.position.distance(least.midpoint(most))).fold(1e-4, f32::max);
        Self {
            levels,
            bounds: [least, most],
            radius,
            problem: None,
            solid,
            shapes: Default::default(),
            impostor: OnceLock::new(),
        }
    }

    pub(super) fn built(seed: u64, build: &dyn Fn(&mut Workshop)) -> Self {
        let [fine, coarse] = [true, false].map(|is_fine| {
            let mut shop = Workshop::new(seed, is_fine);
            build(&mut shop);
            shop
        });
        Self::new([fine.parts(), coarse.parts()], Some(fine.solid))
    }

    pub(super) fn imported(Scene { parts, images }: Scene) -> Self {
        let [least, most] = mesh::bounds(parts.iter().map(|part| &part.0));
        let mut textures = BTreeMap::new();
        let part = |(mesh, coating): (Mesh, Coating)| {
            let texture = coating.image.map_or(Skin::Plain.coat().texture, |image| {
                let bake = || Arc::new(texture_of(&images[&image], &coating));
                textures.entry((image, coating.is_cut, coating.is_pixelated)).or_insert_with(bake).clone()
            });
            let Coating { wrap, is_cut, is_two_sided, .. } = coating;
            Part { mesh, coat: Coat { texture, wrap, is_cut, is_two_sided, is_foliage: false } }
        };
        let fine: Vec<Part> = parts.into_iter().map(part).collect();
        // Where the coarse level takes over, no vertex has moved by more than about two pixels.
        let cell = 2.5 * least.distance(most) / FINE_PIXELS;
        let coarse =
            fine.iter().map(|Part { mesh, coat }| Part { mesh: simplified(mesh, cell), coat: coat.clone() });
        let coarse = coarse.filter(|part| !part.mesh.triangles.is_empty()).collect();
        Self::new([fine, coarse], None)
    }

    pub fn centre(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }

    pub fn is_oblong(&self) -> bool {
        let plan = (self.bounds[1] - self.bounds[0]).truncate();
        plan.max_element() > 1.8 * plan.min_element()
    }

    pub fn has_cut_outs(&self) -> bool {
        self.levels[0].iter().any(|part| part.coat.is_cut)
    }

    /// Made on first use, which takes a moment. Never call it from a rayon job.
    pub fn impostor(&self) -> &Impostor {
        self.impostor.get_or_init(|| Impostor::of(self))
    }

    /// All of it, for the pointer to meet.
    pub fn surface(&self) -> Option<&TriMesh> {
        self.shapes[0].get_or_init(|| shape_of(self.levels[0].iter().map(|part| &part.mesh))).as_ref()
    }

    /// What stops a character.
    pub fn solid(&self) -> Option<&TriMesh> {
        match &self.solid {
            Some(solid) => self.shapes[1].get_or_init(|| shape_of([solid])).as_ref(),
            // Cut-outs are leaves, unless there is nothing else.
            None if self.levels[0].iter().all(|part| part.coat.is_cut) || !self.has_cut_outs() => {
                self.surface()
            }
            None => {
                let opaque = self.levels[0].iter().filter(|part| !part.coat.is_cut);
                self.shapes[1].get_or_init(|| shape_of(opaque.map(|part| &part.mesh))).as_ref()
            }
        }
    }
}

fn shape_of<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Option<TriMesh> {
    let mut whole = Mesh::default();
    meshes.into_iter().for_each(|mesh| whole.append(mesh));
    let has_area = whole.corners().map(|corners| mesh::facing(corners).length_squared() > 0.0);
    let triangles = whole.triangles.iter().zip(has_area).filter(|pair| pair.1).map(|pair| *pair.0).collect();
    let points = whole.vertices.iter().map(|vertex| Vector::from_array(vertex.position.as_dvec3().into()));
    TriMesh::new(points.collect(), triangles).ok()
}
