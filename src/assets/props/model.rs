//! A prop model with its LODs, collision meshes and impostor.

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
use super::submesh::{MeshMaterial, Submesh};
use crate::assets::Texture;
use crate::error::Error;
use crate::formats::gltf::{GltfMaterialState, GltfScene};
use crate::formats::mesh::{self, Mesh};
use crate::lava::Colour;

/// A model is drawn at full detail while it is more than this many pixels across.
pub(crate) const LOD_SWITCH_PIXELS: f32 = 190.0;

pub(crate) struct Model {
    /// The full-detail and the simplified submeshes.
    pub lods: [Vec<Submesh>; 2],
    /// The minimum and maximum corners of the bounding box.
    pub bounds: [Vec3; 2],
    /// The radius of the bounding sphere around the box's centre.
    pub radius: f32,
    /// A blockout shape has too few triangles to need an impostor, and too many sizes to make one for each.
    pub is_blockout: bool,
    /// The error that this model is a placeholder for.
    pub problem: Option<Error>,
    /// A dedicated collision mesh. Without one, the render mesh is used.
    collision_mesh: Option<Mesh>,
    collider_cache: [OnceLock<Option<TriMesh>>; 2],
    impostor: OnceLock<Impostor>,
}

fn texture_of(image: &RgbaImage, state: &GltfMaterialState) -> Texture {
    let side = image.width().max(image.height()).next_power_of_two();
    let square = if state.is_pixelated {
        imageops::resize(image, side.max(512), side.max(512), FilterType::Nearest)
    } else {
        imageops::resize(image, side, side, FilterType::Triangle)
    };
    let linear: Vec<f32> = (0..=u8::MAX).map(|level| Colour([level; 3]).to_linear().x).collect();
    let texel = |&image::Rgba([red, green, blue, alpha]): &_| {
        let [red, green, blue] = [red, green, blue].map(|level: u8| linear[usize::from(level)]);
        Vec4::new(red, green, blue, if state.is_alpha_tested { f32::from(alpha) / 255.0 } else { 1.0 })
    };
    Texture::of_colours(square.pixels().map(texel).collect())
}

impl Model {
    fn new(lods: [Vec<Submesh>; 2], collision_mesh: Option<Mesh>) -> Self {
        let [min, max] = mesh::bounds(lods[0].iter().map(|part| &part.mesh));
        let vertices = lods.iter().flatten().flat_map(|part| &part.mesh.vertices);
        let radius = vertices.map(|vertex| vertex.position.distance(min.midpoint(max))).fold(1e-4, f32::max);
        Self {
            lods,
            bounds: [min, max],
            radius,
            is_blockout: false,
            problem: None,
            collision_mesh,
            collider_cache: Default::default(),
            impostor: OnceLock::new(),
        }
    }

    pub(super) fn procedural(seed: u64, build: &dyn Fn(&mut MeshBuilder)) -> Self {
        let [fine, coarse] = [true, false].map(|is_high_detail| {
            let mut builder = MeshBuilder::new(seed, is_high_detail);
            build(&mut builder);
            builder
        });
        Self::new([fine.submeshes(), coarse.submeshes()], Some(fine.collision_mesh))
    }

    pub(super) fn imported(GltfScene { parts, images }: GltfScene) -> Self {
        let [min, max] = mesh::bounds(parts.iter().map(|part| &part.0));
        let mut textures = BTreeMap::new();
        let part = |(mesh, state): (Mesh, GltfMaterialState)| {
            let texture = state.image.map_or(PropTexture::Plain.material().texture, |image| {
                let bake = || Arc::new(texture_of(&images[&image], &state));
                textures
                    .entry((image, state.is_alpha_tested, state.is_pixelated))
                    .or_insert_with(bake)
                    .clone()
            });
            let GltfMaterialState { wrap, is_alpha_tested, is_two_sided, .. } = state;
            Submesh {
                mesh,
                material: MeshMaterial { texture, wrap, is_alpha_tested, is_two_sided, is_foliage: false },
            }
        };
        let fine: Vec<Submesh> = parts.into_iter().map(part).collect();
        // Where the coarse level takes over, no vertex has moved by more than about two pixels.
        let cell = 2.5 * min.distance(max) / LOD_SWITCH_PIXELS;
        let coarse = fine.iter().map(|Submesh { mesh, material }| Submesh {
            mesh: simplified(mesh, cell),
            material: material.clone(),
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

    /// Rendered on first use, which takes a moment. Never call it from a rayon job.
    pub fn impostor(&self) -> &Impostor {
        self.impostor.get_or_init(|| {
            let lod = usize::from(!self.has_alpha_test() && !self.lods[1].is_empty());
            Impostor::of(&self.lods[lod], self.centre())
        })
    }

    /// The whole full-detail mesh, for picking with the pointer.
    pub fn picking_mesh(&self) -> Option<&TriMesh> {
        self.collider_cache[0].get_or_init(|| to_trimesh(self.lods[0].iter().map(|part| &part.mesh))).as_ref()
    }

    /// The mesh that characters collide with.
    pub fn collider(&self) -> Option<&TriMesh> {
        match &self.collision_mesh {
            Some(mesh) => self.collider_cache[1].get_or_init(|| to_trimesh([mesh])).as_ref(),
            // Alpha-tested parts are assumed to be leaves and have no collision, unless there is nothing else.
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
    let mut merged = Mesh::default();
    for mesh in meshes {
        merged.append(mesh);
    }
    let has_area =
        merged.triangle_vertices().map(|corners| mesh::area_normal(corners).length_squared() > 0.0);
    let triangles = merged.triangles.iter().zip(has_area).filter(|pair| pair.1).map(|pair| *pair.0).collect();
    let points = merged.vertices.iter().map(|vertex| Vector::from_array(vertex.position.as_dvec3().into()));
    TriMesh::new(points.collect(), triangles).ok()
}
