//! A square of tiles at low resolution: both sheets' heights, slopes and paint. It depends on its own tiles alone,
//! so its north and east edges are really their last samples.

use glam::{IVec2, Vec2};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use crate::world::{MaterialKey, Materials, SampleStep, Sheet, SheetData, Tile, TileCoord, plane_or_insert};

/// Heights lie on the corners of this many cells a side, and the rest in the middles of this many texels.
pub(crate) const CELLS: usize = 32;
pub(crate) const TEXELS: usize = 64;
const CORNERS: usize = CELLS + 1;
const DEFLATE_LEVEL: u8 = 1;

/// All in rows from the south.
#[derive(Clone)]
pub(crate) struct PyramidSheet {
    /// As a tile stores them.
    pub heights: Vec<f32>,
    /// The x and y of the upward normal, times 127.
    pub normals: Vec<[i8; 2]>,
    pub paint: Vec<(MaterialKey, Vec<u8>)>,
}

/// For each sheet.
pub(crate) struct PyramidNode(pub [PyramidSheet; 2]);

fn square(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

impl PyramidSheet {
    fn of(surface: &SheetData, step: SampleStep) -> Self {
        let (side, last) = (step.tile_side(), step.tile_side() as i32 - 1);
        let height = |sample: IVec2| {
            let (patch, index) = step.locate(sample.min(IVec2::splat(last)));
            surface.heights[patch.index_in_tile()][index]
        };
        let (cell, texel) = ((side / CELLS) as i32, (side / TEXELS) as i32);
        let normal = |(x, y): (usize, usize)| {
            let corner = IVec2::new(x as i32, y as i32) * texel;
            let rise = |way: IVec2| {
                let (from, run) = (corner + (1 - way) * texel / 2, texel.min(last - corner.dot(way)));
                (height(from + way * run) - height(from)) / (run as f32 * step.metres() as f32)
            };
            let normal = Vec2::from(IVec2::AXES.map(|way| -rise(way))).extend(1.0).normalize();
            [normal.x, normal.y].map(|part| (part * 127.0).round() as i8)
        };
        let (mut paint, per_patch, texel) = (Vec::new(), step.patch_side() / texel as usize, texel as usize);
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
        Self { heights, normals: square(TEXELS).map(normal).collect(), paint }
    }

    /// Halves a child into one quarter.
    fn downsample_child(&mut self, child: &Self, (east, north): (usize, usize)) {
        for (x, y) in square(CELLS / 2 + 1) {
            self.heights[(y + north * CELLS / 2) * CORNERS + x + east * CELLS / 2] =
                child.heights[2 * (y * CORNERS + x)];
        }
        let texels = || {
            let own = move |x, y| (y + north * TEXELS / 2) * TEXELS + x + east * TEXELS / 2;
            square(TEXELS / 2).map(move |(x, y)| {
                (own(x, y), [0, 1, TEXELS, TEXELS + 1].map(|offset| 2 * (y * TEXELS + x) + offset))
            })
        };
        for (own, four) in texels() {
            self.normals[own] = [0, 1]
                .map(|axis| (four.iter().map(|&i| i32::from(child.normals[i][axis])).sum::<i32>() / 4) as i8);
        }
        for (material, weights) in child.paint.iter().take(Materials::MAX) {
            let plane = plane_or_insert(&mut self.paint, *material, TEXELS * TEXELS);
            texels().for_each(|(own, four)| {
                plane[own] = (four.iter().map(|&i| u32::from(weights[i])).sum::<u32>() / 4) as u8
            });
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.heights.iter().flat_map(|height| height.to_le_bytes()));
        bytes.extend(self.normals.as_flattened().iter().map(|part| part.cast_unsigned()));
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
        let count = take(1)?[0];
        let plane = |_| {
            Some((MaterialKey(u64::from_le_bytes(*take(8)?.first_chunk()?)), take(TEXELS * TEXELS)?.to_vec()))
        };
        let paint = (0..count).map(plane).collect::<Option<_>>()?;
        heights.iter().all(|height| height.is_finite()).then_some(Self { heights, normals, paint })
    }
}

impl PyramidNode {
    pub(super) fn from_tile(tile: &Tile) -> Self {
        Self(Sheet::BOTH.map(|sheet| PyramidSheet::of(tile.sheet(sheet), tile.step())))
    }

    /// From those of its children that are on the map, by their quarters. Later ones own the edges between them.
    pub(super) fn from_children<'a>(children: impl Iterator<Item = ((usize, usize), &'a Self)>) -> Self {
        let mut layers: [Option<PyramidSheet>; 2] = [None, None];
        for (quarter, child) in children {
            for (layer, child) in layers.iter_mut().zip(&child.0) {
                layer
                    .get_or_insert_with(|| PyramidSheet { paint: Vec::new(), ..child.clone() })
                    .downsample_child(child, quarter);
            }
        }
        Self(layers.map(|layer| layer.expect("a node on the map has a child there")))
    }

    /// The key, the rest deflated, and a checksum of both.
    pub(super) fn encode(&self, key: u64) -> Vec<u8> {
        let mut plain = Vec::new();
        self.0.iter().for_each(|layer| layer.encode(&mut plain));
        let mut bytes = [&key.to_le_bytes()[..], &compress_to_vec(&plain, DEFLATE_LEVEL)].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// None unless it is whole, and has this key.
    pub(super) fn decode(bytes: &[u8], key: u64) -> Option<Self> {
        let (summed, checksum) = bytes.split_last_chunk()?;
        let packed = summed
            .strip_prefix(&key.to_le_bytes())
            .filter(|_| crc32fast::hash(summed).to_le_bytes() == *checksum)?;
        let plain = decompress_to_vec_with_limit(packed, 2 * (Materials::MAX + 8) * TEXELS * TEXELS).ok()?;
        let rest = &mut &plain[..];
        Some(Self([PyramidSheet::decode(rest)?, PyramidSheet::decode(rest)?]))
    }
}
