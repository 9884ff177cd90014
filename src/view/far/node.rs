//! A pyramid node prepared for drawing, with the map's material colours and its lava.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, FloatExt, Vec3, Vec4};

use crate::assets;
use crate::lava::{Area, Kind, LavaShapes, Pours, ShapeId};
use crate::store::pyramid::{CELLS, PyramidNode, PyramidNodeId, PyramidSheet, TEXELS};
use crate::view::Bounds;
use crate::world::{Contents, Grid, MaterialKey, Tint};

/// As a texel of [`FarNode::texels`].
const COLD_CRUST: [u8; 4] = [33, 32, 32, 0];

/// Everything that far terrain depends on, apart from the tiles.
#[derive(Clone, PartialEq)]
pub(crate) struct FarMaterials {
    grid: Grid,
    /// Each material's index in the list, and its linear colour.
    materials: HashMap<MaterialKey, (u8, Vec3)>,
    lava: Arc<LavaShapes>,
    pours: Arc<Pours>,
    /// The named looks, in order.
    looks: Vec<ShapeId>,
    seconds: f64,
}

impl FarMaterials {
    /// May block while textures are baked.
    pub fn of(contents: &Contents, seconds: f64) -> Self {
        let colours = assets::mean_colours(&contents.materials);
        let materials = (0..=u8::MAX)
            .zip(contents.materials.list())
            .map(|(index, material)| (material.key, (index, colours[&material.key])));
        Self {
            grid: contents.grid(),
            materials: materials.collect(),
            lava: contents.lava.clone(),
            pours: contents.pours.clone(),
            looks: contents.looks.list().iter().map(|named| named.id).collect(),
            seconds: seconds.min(contents.lava_rest_time()),
        }
    }

    fn may_have_lava(&self, area: Area) -> bool {
        let mut shapes = self.lava.iter().filter(|placed| placed.shape.kind != Kind::Clearing);
        shapes.any(|placed| placed.bounds(self.seconds, self.seconds).intersection(area).is_some())
            || self.pours.overlapping(area).next().is_some()
    }

    /// As [`Contents::look_index`].
    fn look_index(&self, look: Option<ShapeId>) -> u8 {
        self.looks.iter().position(|&id| Some(id) == look).map_or(0, |index| index as u8 + 1)
    }

    /// Whether a node looks the same with `self` as with `other`.
    pub fn is_same_for_node(&self, other: &Self, id: PyramidNodeId) -> bool {
        let is_same_lava = Arc::ptr_eq(&self.lava, &other.lava)
            && (&self.pours, &self.looks, self.seconds) == (&other.pours, &other.looks, other.seconds);
        self.grid == other.grid
            && self.materials == other.materials
            && (is_same_lava || !self.may_have_lava(id.area()) && !other.may_have_lava(id.area()))
    }
}

/// A square of far terrain. Its corners and texels are in rows from the south.
pub(crate) struct FarNode {
    pub id: PyramidNodeId,
    /// The bounds of the part that is on the map.
    pub bounds: Bounds,
    /// For each corner: the height of the ground or of the pool on it, the height of the underside, the land's
    /// thickness, and 1 if it has an underside.
    pub corners: Vec<[f32; 4]>,
    /// Two layers for each sheet. The first holds the square root of the colour, and the lava coverage. The second
    /// holds the normal's x and y, the dominant material, and the index of the lava's look.
    pub texels: [Vec<[u8; 4]>; 4],
    pub has_land: bool,
    pub has_gaps: bool,
    pub has_underside: bool,
    /// A bit for the index of each look that its lava has.
    pub lava_looks: u32,
}

fn sheet_texels(sheet: &PyramidSheet, far_materials: &FarMaterials) -> [Vec<[u8; 4]>; 2] {
    let painted = Vec::from_iter(
        sheet.paint.iter().filter_map(|(key, weights)| Some((far_materials.materials.get(key)?, weights))),
    );
    let texel = |index: usize| {
        let layers = || painted.iter().map(|(material, weights)| (**material, f32::from(weights[index])));
        let colour = layers().map(|((_, colour), weight)| colour * weight).sum::<Vec3>()
            / layers().map(|layer| layer.1).sum::<f32>().max(1.0);
        let colour = sheet
            .tint
            .get(index)
            .map_or(colour, |tint| Tint::apply(Vec4::from(tint.map(f32::from)) / 255.0, colour));
        let dominant = layers().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |((material, _), _)| material);
        let [red, green, blue] = colour.to_array().map(|channel| (channel.sqrt() * 255.0 + 0.5) as u8);
        let [x, y] = sheet.normals[index];
        ([red, green, blue, 0], [x.cast_unsigned() ^ 128, y.cast_unsigned() ^ 128, dominant, 0])
    };
    <(Vec<_>, Vec<_>)>::from_iter((0..TEXELS * TEXELS).map(texel)).into()
}

/// Interpolates [`FarNode::corners`] bilinearly at the centre of a texel.
pub(super) fn interpolate_corners(corners: &[[f32; 4]], index: usize) -> [f32; 4] {
    let per_cell = TEXELS / CELLS;
    let [x, y] = [index % TEXELS, index / TEXELS];
    let [east, north] = [x, y].map(|texel| ((texel % per_cell) as f32 + 0.5) / per_cell as f32);
    let row = |row: usize, part: usize| {
        let first = row * (CELLS + 1) + x / per_cell;
        corners[first][part].lerp(corners[first + 1][part], east)
    };
    [0, 1, 2, 3].map(|part| row(y / per_cell, part).lerp(row(y / per_cell + 1, part), north))
}

impl FarNode {
    pub fn of(
        id: PyramidNodeId,
        PyramidNode([ground, underside]): &PyramidNode,
        far_materials: &FarMaterials,
    ) -> Self {
        let floor = far_materials.grid.floor;
        let area = id.area().intersection(far_materials.grid.area()).unwrap_or(id.area());
        let corner = |(&top, &offset): (&f32, &f32)| {
            [top, floor.height() + offset, floor.thickness(top, offset), floor.has_underside(offset).into()]
        };
        let mut corners: Vec<[f32; 4]> = ground.heights.iter().zip(&underside.heights).map(corner).collect();
        let [mut colours, mut normals] = sheet_texels(ground, far_materials);
        let [colours_below, normals_below] = sheet_texels(underside, far_materials);
        let position_of = |index: usize, row: usize, parts: usize, shift: f64| {
            id.area().min
                + (DVec2::new((index % row) as f64, (index / row) as f64) + shift) * id.side_metres()
                    / parts as f64
        };
        if far_materials.may_have_lava(area) {
            let lava_at = |position, [top, _, thickness, _]: [f32; 4]| {
                far_materials.lava.lava_shape_at(
                    position,
                    if thickness > 0.0 { top.into() } else { f64::NEG_INFINITY },
                    far_materials.seconds,
                )
            };
            let pours = Vec::from_iter(far_materials.pours.overlapping(area));
            for (index, (colour, normal)) in colours.iter_mut().zip(&mut normals).enumerate() {
                let (position, corner) =
                    (position_of(index, TEXELS, TEXELS, 0.5), interpolate_corners(&corners, index));
                let samples =
                    pours.iter().map(|pour| (pour.look, pour.sample(position, far_materials.seconds)));
                let poured =
                    samples.filter(|(_, sample)| sample.is_covered).max_by_key(|(_, sample)| sample.burns);
                let of_pour = poured.filter(|(_, sample)| sample.burns).map(|(look, _)| look);
                if let Some(look) = of_pour.or_else(|| Some(lava_at(position, corner)?.shape.look)) {
                    (colour[3], normal[3]) = (u8::MAX, far_materials.look_index(look));
                } else if poured.is_some() {
                    *colour = COLD_CRUST;
                }
            }
            for (index, corner) in corners.iter_mut().enumerate() {
                if let Some(level) = lava_at(position_of(index, CELLS + 1, CELLS, 0.0), *corner)
                    .and_then(|pool| pool.shape.pose(far_materials.seconds).level)
                {
                    corner[0] = level as f32;
                    corner[2] = corner[2].max(1.0);
                }
            }
        }
        let on_map = || {
            (0..corners.len())
                .filter(|&index| area.contains(position_of(index, CELLS + 1, CELLS, 0.0)))
                .map(|index| corners[index])
        };
        let heights = || {
            on_map()
                .flat_map(|[top, bottom, _, has_underside]| {
                    [top, if has_underside > 0.0 { bottom } else { top }]
                })
                .map(f64::from)
        };
        Self {
            id,
            bounds: Bounds {
                min: area.min.extend(heights().fold(f64::MAX, f64::min)),
                max: area.max.extend(heights().fold(f64::MIN, f64::max)),
            },
            has_land: on_map().any(|corner| corner[2] > 0.0),
            has_gaps: on_map().any(|corner| corner[2] <= 0.0),
            has_underside: on_map().any(|corner| corner[3] > 0.0),
            lava_looks: (colours.iter().zip(&normals))
                .fold(0, |looks, (colour, normal)| looks | u32::from(colour[3] > 0) << normal[3]),
            texels: [colours, normals, colours_below, normals_below],
            corners,
        }
    }

    pub fn area(&self) -> Area {
        Area { min: self.bounds.min.truncate(), max: self.bounds.max.truncate() }
    }
}
