//! A tile's release mesh.

mod boundary;
mod decimate;
mod draw_groups;
mod error_envelope;
mod glb;
mod refine;
mod triangulation;

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

pub(crate) use draw_groups::Group;

use super::{Key, Plane, Slab, Source};
use crate::error::{Error, Result};
use crate::world::{Ground, HOLLOW_REACH, Material, MaterialKey, SampleRect, Sheet, TileCoord, shape_texels};
use boundary::{Cell, Rim};
use decimate::Thinning;
use draw_groups::Needs;
use error_envelope::{Corridor, simplify_line};

/// Each level's error, as a factor on the finest one's.
pub(crate) const COARSENESS: [f32; 3] = [1.0, 5.0, 25.0];
/// Where the land is thin, each sheet keeps to this share of it, so that the two never cross.
const SHARE_OF_THICKNESS: f32 = 0.45;

/// The weights of each material that has any, by key.
type Paint = Vec<(MaterialKey, Plane<u8>)>;

/// What a shader reads at each of a sheet's samples.
pub(crate) struct Coat {
    pub sheet: Sheet,
    pub weights: Paint,
    /// As [`shape_texels`] gives it.
    pub shape: Plane<[u8; 4]>,
}

/// A sheet at one level of detail. Places count from the tile's south-west corner, and heights from zero.
pub(crate) struct SheetMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub groups: Vec<Group>,
}

/// All that a tile's mesh depends on.
pub(crate) struct Land {
    tile: TileCoord,
    max_error: f32,
    pub slab: Slab,
    /// For each sheet that has land on the tile.
    paints: Vec<(Sheet, Paint)>,
    materials: Vec<Material>,
}

fn paint(rect: SampleRect, ground: Ground) -> Result<Paint> {
    let mut planes = std::collections::BTreeMap::new();
    for patch in rect.patches(ground.grid.step) {
        let owned = patch.samples(ground.grid.step);
        let Some(part) = owned.overlap(rect) else { continue };
        for (material, weights) in ground.splat(patch)?.planes() {
            let (plane, width) =
                (planes.entry(*material).or_insert_with(|| Plane::filled(rect, 0)), part.size().x as usize);
            for start in (part.min.y..=part.max.y).map(|y| part.min.with_y(y)) {
                plane.row_mut(start, width).copy_from_slice(&weights[owned.index_of(start)..][..width]);
            }
        }
    }
    Ok(planes.into_iter().filter(|(_, plane)| plane.values.iter().any(|&weight| weight > 0)).collect())
}

impl Land {
    pub fn of(tile: TileCoord, source: Source, max_error: f32) -> Result<Self> {
        let slab = Slab::round(tile, HOLLOW_REACH, source.ground())?;
        let has_land = slab.own.samples().any(|sample| slab.thickness(sample) > 0.0);
        let has_underside = slab.own.samples().any(|sample| slab.has_underside(sample));
        let sheets =
            Sheet::BOTH.into_iter().filter(|&sheet| has_land && (sheet == Sheet::Ground || has_underside));
        let paints: Vec<_> = sheets
            .map(|sheet| Ok::<_, Error>((sheet, paint(slab.own, source.ground().on(sheet))?)))
            .collect::<Result<_>>()?;
        for (sheet, paint) in &paints {
            paint
                .iter()
                .filter(|plane| plane.0 != sheet.bare_material())
                .try_for_each(|plane| source.contents.materials.require(plane.0))?;
        }
        let is_used = |material: &&Material| {
            paints.iter().flat_map(|paint| &paint.1).any(|plane| plane.0 == material.key)
        };
        let listed = source.contents.materials.list().iter().filter(is_used);
        let materials = listed.map(|material| Material { protected: false, ..material.clone() }).collect();
        Ok(Self { tile, max_error, slab, paints, materials })
    }

    pub fn key(&self) -> Key {
        let mut key = Key::new();
        self.slab.add_to(&mut key);
        key.add(&[self.max_error]);
        for (material, weights) in self.paints.iter().flat_map(|paint| &paint.1) {
            key.add(self.described(*material).to_string().as_bytes());
            key.add(&weights.values);
        }
        key
    }

    pub fn coats(&self) -> Vec<Coat> {
        let Slab { tops, offsets, own, grid, .. } = &self.slab;
        let coat = |&(sheet, ref weights): &(Sheet, Vec<_>)| {
            let values = shape_texels([tops, offsets][sheet as usize], *own, grid.step);
            Coat { sheet, weights: weights.clone(), shape: Plane { rect: *own, values } }
        };
        self.paints.iter().map(coat).collect()
    }

    /// The finest level.
    pub fn mesh(&self, coat: &Coat) -> SheetMesh {
        Sketch::of(self, coat).mesh(COARSENESS[0])
    }

    /// From the finest to the coarsest.
    pub fn levels(&self, coat: &Coat) -> [SheetMesh; COARSENESS.len()] {
        let sketch = Sketch::of(self, coat);
        COARSENESS.map(|coarseness| sketch.mesh(coarseness))
    }
}

/// What all of a sheet's levels have in common: their border and their rims.
struct Sketch<'a> {
    land: &'a Land,
    coat: &'a Coat,
    rim: Rim<'a>,
    needs: Plane<Needs>,
    /// The heights count from this, to keep their precision on a high plateau.
    datum: f32,
    heights: Vec<f32>,
    pins: Vec<bool>,
}

impl<'a> Sketch<'a> {
    fn of(land: &'a Land, coat: &'a Coat) -> Self {
        let (rim, own) = (Rim::of(&land.slab, coat.sheet), land.slab.own);
        let datum = rim.height(own.min);
        let heights = Plane::of(own, |sample| rim.height(sample) - datum).values;
        let pins = Plane::of(own, |sample| rim.touches(sample)).values;
        let mut sketch = Self { land, coat, rim, needs: Needs::of_cells(coat), datum, heights, pins };
        let (side, room) = (own.size().x as usize, sketch.room(1.0));
        for (first, stride) in borders(side) {
            fn line<T: Copy>(values: &[T], first: usize, stride: usize) -> Vec<T> {
                values[first..].iter().step_by(stride).take(values.len().isqrt()).copied().collect()
            }
            let (heights, pins) = (line(&sketch.heights, first, stride), line(&sketch.pins, first, stride));
            for kept in simplify_line(&heights, &line(&room, first, stride), &pins) {
                sketch.pins[first + kept * stride] = true;
            }
        }
        sketch
    }

    fn room(&self, coarseness: f32) -> Vec<f32> {
        /// Leaves a little for the rounding of whoever measures.
        const SAFETY: f32 = 0.998;
        let (slab, error) = (&self.land.slab, self.land.max_error * coarseness * SAFETY);
        let room = |sample: IVec2| match (self.rim.is_drawn(sample), slab.has_underside(sample)) {
            (false, _) => f32::INFINITY,
            (true, false) => error,
            (true, true) => error.min(SHARE_OF_THICKNESS * slab.thickness(sample)),
        };
        Plane::of(slab.own, room).values
    }

    /// The triangles of the land that no rim crosses, as the corners of each.
    fn simplified(&self, coarseness: f32) -> Vec<[Vec3; 3]> {
        let (own, mut room) = (self.land.slab.own, self.room(coarseness));
        let (side, step) = (own.size().x, self.land.slab.grid.step.metres() as f32);
        for (first, stride) in borders(side as usize) {
            room[first..]
                .iter_mut()
                .step_by(stride)
                .take(side as usize)
                .for_each(|room| *room = f32::INFINITY);
        }
        let corridor = Corridor { side, heights: &self.heights, room, pins: &self.pins };
        let Thinning { mesh, heights, .. } = Thinning::of(&corridor, refine::refined(&corridor));
        let is_kept = |triangle: &[u32; 3]| {
            self.rim.cell(own.min + triangle.iter().map(|&node| mesh.place(node)).sum::<IVec2>() / 3)
                == Cell::Whole
        };
        let position =
            |node: u32| (mesh.place(node).as_vec2() * step).extend(self.datum + heights[node as usize]);
        mesh.triangles().filter(is_kept).map(|triangle| triangle.map(position)).collect()
    }

    fn mesh(&self, coarseness: f32) -> SheetMesh {
        let (mut positions, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |position: Vec3| {
            *indices.entry(position.xy().to_array().map(f32::to_bits)).or_insert_with(|| {
                positions.push(position);
                positions.len() as u32 - 1
            })
        };
        let corners = self.simplified(coarseness).into_iter().chain(self.rim.triangles());
        let triangles = corners.map(|corners| corners.map(&mut index_of)).collect();
        let step = self.land.slab.grid.step.metres() as f32;
        let mut groups = draw_groups::grouped(triangles, &mut positions, &self.needs, step, coarseness);
        if self.coat.sheet == Sheet::Underside {
            groups.iter_mut().flat_map(|group| &mut group.triangles).for_each(|triangle| triangle.reverse());
        }
        let positions = draw_groups::order_for_caches(&mut groups, &positions);
        SheetMesh { normals: self.normals(&positions, &groups), positions, groups }
    }

    /// Weighted by area, so that a plain stays level beside a bump. On the border they are the ground's own, which
    /// the neighbour has too.
    fn normals(&self, positions: &[Vec3], groups: &[Group]) -> Vec<Vec3> {
        let (shape, step) = (&self.coat.shape, self.land.slab.grid.step.metres() as f32);
        let (mut sums, outwards) = (vec![Vec3::ZERO; positions.len()], [1.0, -1.0][self.coat.sheet as usize]);
        for triangle in groups.iter().flat_map(|group| &group.triangles) {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        let normal = |(position, sum): (&Vec3, Vec3)| {
            let at = position.xy() / step;
            let is_on_border = at.min_element() == 0.0 || at.max_element() == (shape.width() - 1) as f32;
            let [x, y, z, _] =
                shape.at(shape.rect.min + at.round().as_ivec2()).map(|code| f32::from(code) - 128.0);
            if is_on_border { Vec3::new(x, y, z) * outwards } else { sum }.normalize_or(Vec3::Z * outwards)
        };
        positions.iter().zip(sums).map(normal).collect()
    }
}

/// For each side of a square of samples: the index of its first, and the stride to the next.
fn borders(side: usize) -> [(usize, usize); 4] {
    [(0, 1), (side * (side - 1), 1), (0, side), (side - 1, side)]
}
