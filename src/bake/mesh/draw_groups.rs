//! Groups triangles into draw calls by the shader features that they need.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use meshopt_rs::vertex::cache::optimize_vertex_cache;

use super::textures::SheetTextures;
use crate::bake::SampleGrid;
use crate::world::{SampleRect, is_steep};

const MAX_GROUPS: usize = 5;
/// The cost of a draw call, and of two more triangles, in square metres shaded with one needless material.
const DRAW_CALL_COST: f32 = 2000.0;
const SPLIT_COST: f32 = 200.0;
/// In square metres. A smaller triangle is not split.
const MIN_SPLIT_AREA: f32 = 40.0;

/// The triangles of one draw call.
pub(crate) struct DrawGroup {
    /// Indices into the sheet's weights.
    pub materials: Vec<u8>,
    pub is_triplanar: bool,
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ShaderFeatures {
    is_triplanar: bool,
    /// One bit for each material.
    materials: [u64; 4],
}

impl ShaderFeatures {
    /// The features of each cell, indexed by its south-west sample counted from 0,0.
    pub fn per_cell(textures: &SheetTextures) -> SampleGrid<Self> {
        let mut samples =
            textures.normal_map.map(|texel| Self { is_triplanar: is_steep(texel), ..Self::default() });
        for (material, (_, weights)) in textures.weights.iter().enumerate() {
            for (features, &weight) in samples.values.iter_mut().zip(&weights.values) {
                features.materials[material / 64] |= u64::from(weight > 0) << (material % 64);
            }
        }
        let SampleRect { min, max } = samples.rect;
        let cell = |first: IVec2| {
            [IVec2::X, IVec2::Y, IVec2::ONE].iter().fold(samples.at(min + first), |features, &corner| {
                features.union(samples.at(min + first + corner))
            })
        };
        SampleGrid::from_fn(SampleRect { min: IVec2::ZERO, max: max - min - 1 }, cell)
    }

    fn union(self, other: Self) -> Self {
        let materials = [0, 1, 2, 3].map(|word| self.materials[word] | other.materials[word]);
        Self { is_triplanar: self.is_triplanar | other.is_triplanar, materials }
    }

    /// The cost of a pixel, in material lookups.
    fn cost(self) -> f32 {
        let count: u32 = self.materials.iter().filter(|&&word| word != 0).map(|word| word.count_ones()).sum();
        (count * if self.is_triplanar { 3 } else { 1 }) as f32
    }
}

/// The features of the cells that a triangle overlaps. Its corners are in units of cells.
fn cells_under(
    corners: [Vec2; 3],
    cells: &SampleGrid<ShaderFeatures>,
) -> impl Iterator<Item = ShaderFeatures> {
    const EPSILON: f32 = 1e-3;
    let last = cells.rect.max.x;
    let between = move |(min, max): (f32, f32)| {
        let first = ((min + EPSILON) as i32).min(last);
        first..((max - EPSILON) as i32).clamp(first, last) + 1
    };
    let widen = |(min, max): (f32, f32), value: f32| (min.min(value), max.max(value));
    between(corners.iter().map(|corner| corner.y).fold((f32::MAX, f32::MIN), widen)).flat_map(move |y| {
        let in_row = |edge: usize| {
            let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
            let x_at = |end: f32| {
                from.x + (to.x - from.x) * (end.clamp(y as f32, y as f32 + 1.0) - from.y) / (to.y - from.y)
            };
            (from.y != to.y && from.y.min(to.y) <= y as f32 + 1.0 && from.y.max(to.y) >= y as f32)
                .then(|| [from.y, to.y].map(x_at))
        };
        let columns = between((0..3).filter_map(in_row).flatten().fold((f32::MAX, f32::MIN), widen));
        cells.row(IVec2::new(columns.start, y), columns.len()).iter().copied()
    })
}

fn area(corners: [Vec3; 3]) -> f32 {
    (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() / 2.0
}

/// Halves large triangles that a small spot of some material would make costly. The surface and its border do not move.
fn split_costly_triangles(
    triangles: &mut Vec<[u32; 3]>,
    positions: &mut Vec<Vec3>,
    cells: &SampleGrid<ShaderFeatures>,
    step: f32,
) {
    let rotations = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let edges_of =
        |index: usize, triangle| rotations(triangle).map(|[from, to, apex]| ((from, to), (index, apex)));
    let mut edges: HashMap<_, _> =
        triangles.iter().enumerate().flat_map(|(index, &triangle)| edges_of(index, triangle)).collect();
    let mut pending = Vec::from_iter(0..triangles.len());
    while let Some(index) = pending.pop() {
        let corners = triangles[index].map(|corner| positions[corner as usize]);
        let is_wasteful = || {
            let under = || cells_under(corners.map(|corner| corner.xy() / step), cells);
            let cost = under().fold(ShaderFeatures::default(), ShaderFeatures::union).cost();
            under().map(|cell| cost - cell.cost()).sum::<f32>() * step * step > SPLIT_COST
        };
        if area(corners) < MIN_SPLIT_AREA || !is_wasteful() {
            continue;
        }
        let length =
            |[from, to, _]: &[u32; 3]| positions[*from as usize].distance_squared(positions[*to as usize]);
        let inner =
            rotations(triangles[index]).into_iter().filter(|&[from, to, _]| edges.contains_key(&(to, from)));
        let Some([a, b, _]) = inner.max_by(|one, other| length(one).total_cmp(&length(other))) else {
            continue;
        };
        let middle = positions.len() as u32;
        positions.push(positions[a as usize].midpoint(positions[b as usize]));
        for (from, to) in [(a, b), (b, a)] {
            let Some((index, apex)) = edges.remove(&(from, to)) else { continue };
            triangles[index] = [from, middle, apex];
            triangles.push([middle, to, apex]);
            for index in [index, triangles.len() - 1] {
                edges.extend(edges_of(index, triangles[index]));
                pending.push(index);
            }
        }
    }
}

/// Returns the groups, cheapest shader first. A coarse LOD covers few pixels, so it gets fewer draw calls and no
/// splits.
pub(super) fn group_by_shader(
    mut triangles: Vec<[u32; 3]>,
    positions: &mut Vec<Vec3>,
    cells: &SampleGrid<ShaderFeatures>,
    step: f32,
    error_factor: f32,
) -> Vec<DrawGroup> {
    /// Only this many of the smallest groups are tried for each merge, which matters when there are hundreds.
    const TRIED: usize = 24;
    if error_factor == 1.0 {
        split_costly_triangles(&mut triangles, positions, cells, step);
    }
    let mut sorted = BTreeMap::<ShaderFeatures, (f32, Vec<[u32; 3]>)>::new();
    for triangle in triangles {
        let corners = triangle.map(|corner| positions[corner as usize]);
        let features = cells_under(corners.map(|corner| corner.xy() / step), cells)
            .fold(ShaderFeatures::default(), ShaderFeatures::union);
        let group = sorted.entry(features).or_default();
        group.0 += area(corners);
        group.1.push(triangle);
    }
    let mut groups =
        Vec::from_iter(sorted.into_iter().map(|(features, (area, triangles))| (features, area, triangles)));
    loop {
        groups.sort_by(|a, b| a.1.total_cmp(&b.1));
        let added = |(one, other): (usize, usize)| {
            let cost = groups[one].0.union(groups[other].0).cost();
            (
                [one, other].map(|at| (cost - groups[at].0.cost()) * groups[at].1).iter().sum::<f32>(),
                one,
                other,
            )
        };
        let pairs = (0..groups.len().min(TRIED))
            .flat_map(|one| (one + 1..groups.len()).map(move |other| (one, other)));
        let cheapest = pairs.map(added).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, one, other)) =
            cheapest.filter(|pair| pair.0 < DRAW_CALL_COST * error_factor || groups.len() > MAX_GROUPS)
        else {
            break;
        };
        let (features, area, triangles) = groups.remove(other);
        groups[one].0 = groups[one].0.union(features);
        groups[one].1 += area;
        groups[one].2.extend(triangles);
    }
    groups.sort_by(|a, b| a.0.cost().total_cmp(&b.0.cost()));
    let group = |(ShaderFeatures { is_triplanar, materials }, _, triangles): (ShaderFeatures, f32, _)| {
        let materials = (0..=u8::MAX)
            .filter(|material| materials[usize::from(material / 64)] >> (material % 64) & 1 == 1);
        DrawGroup { materials: materials.collect(), is_triplanar, triangles }
    };
    groups.into_iter().map(group).collect()
}

/// Orders each group for the vertex cache. Returns the vertices in the order of their first use.
pub(super) fn optimise_vertex_order(groups: &mut [DrawGroup], positions: &[Vec3]) -> Vec<Vec3> {
    let mut remap = vec![None; positions.len()];
    let mut ordered = Vec::new();
    for group in groups {
        let before = group.triangles.clone();
        optimize_vertex_cache(group.triangles.as_flattened_mut(), before.as_flattened(), positions.len());
        for index in group.triangles.as_flattened_mut() {
            *index = *remap[*index as usize].get_or_insert_with(|| {
                ordered.push(positions[*index as usize]);
                ordered.len() as u32 - 1
            });
        }
    }
    ordered
}
