//! A pyramid node: a square of tiles at low resolution, with both sheets' heights, normals, splat
//! weights and tint. A node
//! depends only on its own tiles, so its north and east edges use their last samples, not the neighbours' first.

use glam::{IVec2, UVec4, Vec2};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::world::{MaterialKey, Materials, SampleStep, Sheet, SheetData, Tile, TileCoord, plane_or_insert};

/// Heights are stored at the corners of `CELLS` cells a side. Normals and weights are stored at the centres of `TEXELS`
/// texels a side.
pub(crate) const CELLS: usize = 32;
pub(crate) const TEXELS: usize = 64;
const CORNERS: usize = CELLS + 1;
const DEFLATE_LEVEL: u8 = 1;

/// One sheet of a node. Every array is row-major, from the south.
#[derive(Clone)]
pub(crate) struct PyramidSheet {
    /// The heights, as a tile stores them.
    pub heights: Vec<f32>,
    /// The x and y of the upward normal, times 127.
    pub normals: Vec<[i8; 2]>,
    pub paint: Vec<(MaterialKey, Vec<u8>)>,
    /// Premultiplied. It is empty if there is none.
    pub tint: Vec<[u8; 4]>,
}

/// A node's data for each sheet.
pub(crate) struct PyramidNode(pub [PyramidSheet; 2]);

fn square(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

fn mean_tint(tints: impl Iterator<Item = [u8; 4]>) -> [u8; 4] {
    let (sum, count) = tints
        .fold((UVec4::ZERO, 0), |(sum, count), tint| (sum + UVec4::from(tint.map(u32::from)), count + 1));
    (sum / count).to_array().map(|channel| channel as u8)
}

impl PyramidSheet {
    fn of(surface: &SheetData, step: SampleStep) -> Self {
        let side = step.tile_side();
        let last = side as i32 - 1;
        let height = |sample: IVec2| {
            let (patch, index) = step.locate(sample.min(IVec2::splat(last)));
            surface.heights[patch.index_in_tile()][index]
        };
        let cell = (side / CELLS) as i32;
        let texel = (side / TEXELS) as i32;
        let normal = |(x, y): (usize, usize)| {
            let corner = IVec2::new(x as i32, y as i32) * texel;
            let gradient = |axis: IVec2| {
                let from = corner + (1 - axis) * texel / 2;
                let run = texel.min(last - corner.dot(axis));
                (height(from + axis * run) - height(from)) / (run as f32 * step.metres() as f32)
            };
            let normal = Vec2::from(IVec2::AXES.map(|axis| -gradient(axis))).extend(1.0).normalize();
            [normal.x, normal.y].map(|part| (part * 127.0).round() as i8)
        };
        let texel = texel as usize;
        let per_patch = step.patch_side() / texel;
        let mut paint = Vec::new();
        for (patch, splat) in TileCoord::default().patches().zip(&surface.splats) {
            for (material, weights) in splat.planes() {
                let plane = plane_or_insert(&mut paint, *material, TEXELS * TEXELS);
                for (x, y) in square(per_patch) {
                    let rows = weights.chunks(step.patch_side()).skip(y * texel).take(texel);
                    let sum: u32 =
                        rows.flat_map(|row| &row[x * texel..][..texel]).copied().map(u32::from).sum();
                    plane[(patch.y as usize * per_patch + y) * TEXELS + patch.x as usize * per_patch + x] =
                        (sum / texel.pow(2) as u32) as u8;
                }
            }
        }
        let heights = square(CORNERS).map(|(x, y)| height(IVec2::new(x as i32, y as i32) * cell)).collect();
        Self { heights, normals: square(TEXELS).map(normal).collect(), paint, tint: Vec::new() }
    }

    /// Downsamples a child by two into one quadrant.
    fn downsample_child(&mut self, child: &Self, (east, north): (usize, usize)) {
        for (x, y) in square(CELLS / 2 + 1) {
            self.heights[(y + north * CELLS / 2) * CORNERS + x + east * CELLS / 2] =
                child.heights[2 * (y * CORNERS + x)];
        }
        let texels = || {
            let target = move |x, y| (y + north * TEXELS / 2) * TEXELS + x + east * TEXELS / 2;
            square(TEXELS / 2).map(move |(x, y)| {
                (target(x, y), [0, 1, TEXELS, TEXELS + 1].map(|offset| 2 * (y * TEXELS + x) + offset))
            })
        };
        for (target, sources) in texels() {
            self.normals[target] = [0, 1].map(|axis| {
                (sources.iter().map(|&i| i32::from(child.normals[i][axis])).sum::<i32>() / 4) as i8
            });
        }
        if !child.tint.is_empty() {
            self.tint.resize(TEXELS * TEXELS, [0; 4]);
            for (target, sources) in texels() {
                self.tint[target] = mean_tint(sources.iter().map(|&i| child.tint[i]));
            }
        }
        for (material, weights) in child.paint.iter().take(Materials::MAX) {
            let plane = plane_or_insert(&mut self.paint, *material, TEXELS * TEXELS);
            for (target, sources) in texels() {
                plane[target] = (sources.iter().map(|&i| u32::from(weights[i])).sum::<u32>() / 4) as u8;
            }
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.heights.iter().flat_map(|height| height.to_le_bytes()));
        bytes.extend(self.normals.as_flattened().iter().map(|part| part.cast_unsigned()));
        bytes.push(u8::from(!self.tint.is_empty()));
        bytes.extend(self.tint.as_flattened());
        bytes.push(self.paint.len().min(Materials::MAX) as u8);
        for (material, weights) in self.paint.iter().take(Materials::MAX) {
            bytes.extend(material.0.to_le_bytes().iter().chain(weights));
        }
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let mut take = |count: usize| bytes.split_off(..count);
        let heights: Vec<f32> =
            take(4 * CORNERS * CORNERS)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let normals =
            take(2 * TEXELS * TEXELS)?.as_chunks().0.iter().map(|pair| pair.map(u8::cast_signed)).collect();
        let has_tint = take(1)?[0] != 0;
        let tint = take(4 * TEXELS * TEXELS * usize::from(has_tint))?.as_chunks().0.to_vec();
        let count = take(1)?[0];
        let plane = |_| {
            Some((MaterialKey(u64::from_le_bytes(*take(8)?.first_chunk()?)), take(TEXELS * TEXELS)?.to_vec()))
        };
        let paint = (0..count).map(plane).collect::<Option<_>>()?;
        heights.iter().all(|height| height.is_finite()).then_some(Self { heights, normals, paint, tint })
    }
}

impl PyramidNode {
    pub(super) fn from_tile(tile: &Tile) -> Self {
        let step = tile.step();
        let [mut ground, underside] = Sheet::BOTH.map(|sheet| PyramidSheet::of(tile.sheet(sheet), step));
        if tile.tint != Tile::blank(step).tint {
            let side = step.tile_side() / TEXELS;
            let tint_at = |x: usize, y: usize| {
                let (patch, index) = step.locate(IVec2::new(x as i32, y as i32));
                tile.tint[patch.index_in_tile()][index].premultiplied_bytes()
            };
            ground.tint = square(TEXELS)
                .map(|(x, y)| mean_tint(square(side).map(|(i, j)| tint_at(x * side + i, y * side + j))))
                .collect();
        }
        Self([ground, underside])
    }

    /// Builds a node from its children on the map, each with its quadrant. A later child overwrites a shared edge.
    pub(super) fn from_children<'a>(children: impl Iterator<Item = ((usize, usize), &'a Self)>) -> Self {
        let mut sheets: [Option<PyramidSheet>; 2] = [None, None];
        for (quadrant, child) in children {
            for (sheet, child) in sheets.iter_mut().zip(&child.0) {
                sheet
                    .get_or_insert_with(|| PyramidSheet {
                        paint: Vec::new(),
                        tint: Vec::new(),
                        ..child.clone()
                    })
                    .downsample_child(child, quadrant);
            }
        }
        Self(sheets.map(|sheet| sheet.expect("a node on the map has a child there")))
    }

    /// Encodes the node as its key, its deflated data, and a checksum of both.
    pub(super) fn encode(&self, key: u64) -> Vec<u8> {
        let mut uncompressed = Vec::new();
        for sheet in &self.0 {
            sheet.encode(&mut uncompressed);
        }
        let mut bytes = [&key.to_le_bytes()[..], &compress_to_vec(&uncompressed, DEFLATE_LEVEL)].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Returns `None` unless the bytes are intact and have this key.
    pub(super) fn decode(bytes: &[u8], key: u64) -> Option<Self> {
        let (summed, checksum) = bytes.split_last_chunk()?;
        let compressed = summed.strip_prefix(&key.to_le_bytes())?;
        if crc32fast::hash(summed).to_le_bytes() != *checksum {
            return None;
        }
        let uncompressed =
            decompress_to_vec_with_limit(compressed, 2 * (Materials::MAX + 12) * TEXELS * TEXELS).ok()?;
        let rest = &mut &uncompressed[..];
        Some(Self([PyramidSheet::decode(rest)?, PyramidSheet::decode(rest)?]))
    }
}
