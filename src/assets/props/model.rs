//! A model, ready to be drawn and to be run into.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec4};
use image::RgbaImage;
use image::imageops::{self, FilterType};
use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;

use super::impostor::Impostor;
use super::mesh_builder::MeshBuilder;
use super::prop_texture::PropTexture;
use super::simplify::simplified;
use crate::assets::Texture;
use crate::error::Error;
use crate::formats::gltf::{GltfMaterialState, GltfScene};
use crate::formats::mesh::{self, Mesh, WrapMode};
use crate::lava::Colour;

/// A model is drawn in full while it is more pixels across than this.
pub(crate) const LOD_SWITCH_PIXELS: f32 = 190.0;

#[derive(Clone)]
pub(crate) struct MeshMaterial {
    pub texture: Arc<Texture>,
    pub wrap: [WrapMode; 2],
    pub is_alpha_tested: bool,
    pub is_two_sided: bool,
    /// Light passes through it, and both of its sides have the same normal.
    pub is_foliage: bool,
}

pub(crate) struct Submesh {
    pub mesh: Mesh,
    pub material: MeshMaterial,
}

pub(crate) struct Model {
    /// In full, and with fewer triangles.
    pub lods: [Vec<Submesh>; 2],
    /// The least and greatest corners of its box.
    pub bounds: [Vec3; 2],
    /// Of the ball round the box's centre that holds it.
    pub radius: f32,
    /// Why a marker stands in for it.
    pub problem: Option<Error>,
    /// What stops a character; without it, every triangle does.
    solid: Option<Mesh>,
    collider_cache: [OnceLock<Option<TriMesh>>; 2],
    impostor: OnceLock<Impostor>,
}

fn texture_of(image: &RgbaImage, coating: &GltfMaterialState) -> Texture {
    let side = image.width().max(image.height()).next_power_of_two();
    let square = match coating.is_pixelated {
        true => imageops::resize(image, side.max(512), side.max(512), FilterType::Nearest),
        false => imageops::resize(image, side, side, FilterType::Triangle),
    };
    let linear: Vec<f32> = (0..=u8::MAX).map(|level| Colour([level; 3]).to_linear().x).collect();
    let texel = |&image::Rgba([red, green, blue, alpha]): &_| {
        let [red, green, blue] = [red, green, blue].map(|level: u8| linear[usize::from(level)]);
        Vec4::new(red, green, blue, if coating.is_alpha_tested { f32::from(alpha) / 255.0 } else { 1.0 })
    };
    Texture::of_colours(square.pixels().map(texel).collect())
}

impl Model {
    fn new(levels: [Vec<Submesh>; 2], solid: Option<Mesh>) -> Self {
        let [least, most] = mesh::bounds(levels[0].iter().map(|part| &part.mesh));
        let vertices = levels.iter().flatten().flat_map(|part| &part.mesh.vertices);
        let radius =
            vertices.map(|vertex| vertex.position.distance(least.midpoint(most))).fold(1e-4, f32::max);
        Self {
            lods: levels,
            bounds: [least, most],
            radius,
            problem: None,
            solid,
            collider_cache: Default::default(),
            impostor: OnceLock::new(),
        }
    }

    pub(super) fn procedural(seed: u64, build: &dyn Fn(&mut MeshBuilder)) -> Self {
        let [fine, coarse] = [true, false].map(|is_fine| {
            let mut shop = MeshBuilder::new(seed, is_fine);
            build(&mut shop);
            shop
        });
        Self::new([fine.submeshes(), coarse.submeshes()], Some(fine.collision_mesh))
    }

    pub(super) fn imported(GltfScene { parts, images }: GltfScene) -> Self {
        let [least, most] = mesh::bounds(parts.iter().map(|part| &part.0));
        let mut textures = BTreeMap::new();
        let part = |(mesh, coating): (Mesh, GltfMaterialState)| {
            let texture = coating.image.map_or(PropTexture::Plain.material().texture, |image| {
                let bake = || Arc::new(texture_of(&images[&image], &coating));
                textures
                    .entry((image, coating.is_alpha_tested, coating.is_pixelated))
                    .or_insert_with(bake)
                    .clone()
            });
            let GltfMaterialState { wrap, is_alpha_tested: is_cut, is_two_sided, .. } = coating;
            Submesh {
                mesh,
                material: MeshMaterial {
                    texture,
                    wrap,
                    is_alpha_tested: is_cut,
                    is_two_sided,
                    is_foliage: false,
                },
            }
        };
        let fine: Vec<Submesh> = parts.into_iter().map(part).collect();
        // Where the coarse level takes over, no vertex has moved by more than about two pixels.
        let cell = 2.5 * least.distance(most) / LOD_SWITCH_PIXELS;
        let coarse = fine.iter().map(|Submesh { mesh, material: coat }| Submesh {
            mesh: simplified(mesh, cell),
            material: coat.clone(),
        });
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

    pub fn has_alpha_test(&self) -> bool {
        self.lods[0].iter().any(|part| part.material.is_alpha_tested)
    }

    /// Made on first use, which takes a moment. Never call it from a rayon job.
    pub fn impostor(&self) -> &Impostor {
        self.impostor.get_or_init(|| Impostor::of(self))
    }

    /// All of it, for the pointer to meet.
    pub fn picking_mesh(&self) -> Option<&TriMesh> {
        self.collider_cache[0].get_or_init(|| to_trimesh(self.lods[0].iter().map(|part| &part.mesh))).as_ref()
    }

    /// What stops a character.
    pub fn solid(&self) -> Option<&TriMesh> {
        match &self.solid {
            Some(solid) => self.collider_cache[1].get_or_init(|| to_trimesh([solid])).as_ref(),
            // Cut-outs are leaves, unless there is nothing else.
            None if self.lods[0].iter().all(|part| part.material.is_alpha_tested)
                || !self.has_alpha_test() =>
            {
                self.picking_mesh()
            }
            None => {
                let opaque = self.lods[0].iter().filter(|part| !part.material.is_alpha_tested);
                self.collider_cache[1].get_or_init(|| to_trimesh(opaque.map(|part| &part.mesh))).as_ref()
            }
        }
    }
}

fn to_trimesh<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Option<TriMesh> {
    let mut whole = Mesh::default();
    meshes.into_iter().for_each(|mesh| whole.append(mesh));
    let has_area = whole.triangle_vertices().map(|corners| mesh::area_normal(corners).length_squared() > 0.0);
    let triangles = whole.triangles.iter().zip(has_area).filter(|pair| pair.1).map(|pair| *pair.0).collect();
    let points = whole.vertices.iter().map(|vertex| Vector::from_array(vertex.position.as_dvec3().into()));
    TriMesh::new(points.collect(), triangles).ok()
}
