//! Renders a model's impostor atlas, which replaces it with a billboard in the distance, and its palette thumbnail.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::rasteriser::{self, Fragment, OrthoView};
use super::submesh::Submesh;
use crate::assets::Texture;
use crate::formats::mesh;
use crate::lava::Colour;

/// The number of views around the model, and from the horizon to the zenith. Must match `shaders/props/instance.wgsl`.
pub(crate) const IMPOSTOR_VIEWS: usize = 8;
const VIEW_SIDE: usize = 64;
/// Stops texture filtering from bleeding between neighbouring views.
const MARGIN: f32 = 1.04;

/// An atlas with one row of views per elevation.
pub(crate) struct Impostor {
    /// The square root of the colour (gamma 2), and opacity.
    pub colours: Texture,
    /// The model-space normal, scaled by ambient occlusion.
    pub normals: Texture,
    /// For each elevation, the half width and half height of its views around the model's centre.
    pub half_sizes: [Vec2; IMPOSTOR_VIEWS],
}

fn half_size(parts: &[Submesh], centre: Vec3, views: &[OrthoView]) -> Vec2 {
    let offsets = parts.iter().flat_map(|part| &part.mesh.vertices).map(|vertex| vertex.position - centre);
    let seen = offsets.flat_map(|offset| {
        views.iter().map(move |view| Vec2::new(offset.dot(view.right), offset.dot(view.up)).abs())
    });
    seen.fold(Vec2::splat(1e-4), Vec2::max) * MARGIN
}

impl Impostor {
    pub(super) fn of(parts: &[Submesh], centre: Vec3) -> Self {
        let row = |row: usize| {
            let views: [_; IMPOSTOR_VIEWS] = std::array::from_fn(|column| {
                OrthoView::new(
                    TAU * column as f32 / IMPOSTOR_VIEWS as f32,
                    FRAC_PI_2 * row as f32 / (IMPOSTOR_VIEWS - 1) as f32,
                )
            });
            let half_size = half_size(parts, centre, &views);
            let images =
                views.map(|view| rasteriser::rasterise(parts, view, centre, half_size, 2 * VIEW_SIDE));
            let side_by_side = |value: fn(&Fragment) -> Vec3| {
                let downsampled = images.each_ref().map(|image| rasteriser::downsample(image, value));
                (0..VIEW_SIDE)
                    .flat_map(|line| {
                        downsampled.iter().flat_map(move |view| &view[line * VIEW_SIDE..][..VIEW_SIDE])
                    })
                    .copied()
                    .collect::<Vec<_>>()
            };
            (
                side_by_side(|fragment| (fragment.colour * (1.0 + fragment.emission / 2.0)).min(Vec3::ONE)),
                side_by_side(|fragment| fragment.normal * fragment.ambient_occlusion),
                half_size,
            )
        };
        let rows: Vec<_> = (0..IMPOSTOR_VIEWS).into_par_iter().map(row).collect();
        Self {
            colours: Texture::of_colours(rows.iter().flat_map(|row| &row.0).copied().collect()),
            normals: Texture::alpha_weighted(
                rows.iter().flat_map(|row| &row.1).copied().collect(),
                |normal| 0.5 + 0.5 * normal,
            ),
            half_sizes: std::array::from_fn(|row| rows[row].2),
        }
    }
}

/// Renders the model from the front and slightly to the right, as rows of sRGB and alpha. Foundations and tunnels,
/// which will be underground, are left out unless `is_whole`.
pub(super) fn thumbnail(submeshes: &[Submesh], is_whole: bool, side: usize) -> Vec<[u8; 4]> {
    const PORTAL_DEPTH: f32 = 12.0;
    let view = OrthoView::new(-1.1, 0.28);
    let sun = Vec3::new(-0.3, -0.7, 0.65);
    let shown = |Submesh { mesh, material }: &Submesh| {
        let mut mesh = mesh.clone();
        if !is_whole {
            mesh.triangles.retain(|triangle| mesh.vertices[triangle[0] as usize].position.y < PORTAL_DEPTH);
            for vertex in &mut mesh.vertices {
                vertex.position.z = vertex.position.z.max(-0.2);
            }
        }
        Submesh { mesh: mesh.compacted(), material: material.clone() }
    };
    let parts: Vec<Submesh> = submeshes.iter().map(shown).collect();
    let [min, max] = mesh::bounds(parts.iter().map(|part| &part.mesh));
    let half_size = Vec2::splat(half_size(&parts, min.midpoint(max), &[view]).max_element());
    let lit = |fragment: &Fragment| {
        let light = fragment.colour
            * ((0.9 + 2.6 * fragment.normal.dot(sun).max(0.0)) * fragment.ambient_occlusion
                + fragment.emission);
        light / (0.75 + 0.6 * light.max_element())
    };
    let bytes = |pixel: Vec4| {
        let Colour([red, green, blue]) = Colour::from_linear(pixel.truncate());
        [red, green, blue, (pixel.w * 255.0) as u8]
    };
    rasteriser::downsample(&rasteriser::rasterise(&parts, view, min.midpoint(max), half_size, 2 * side), lit)
        .into_iter()
        .map(bytes)
        .collect()
}
