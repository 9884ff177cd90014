//! A level-of-detail pyramid of the whole map, as a quadtree. It is a cache, keyed like a Merkle tree: a node's key is
//! a hash of its tiles' checksums, so after a change by any program only the nodes above the changed tiles are rebuilt.

mod node;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use super::codec::tile_file;
use super::folder::{self, PRIVATE};
use super::{SpillFile, TileFileKind, TileHandle, locked};
use crate::lava::Area;
use crate::math::hash::mix;
use crate::world::{
    Contents, Grid, Layer, LayerBlend, Layers, MATERIALS_PER_SAMPLE, SampleStep, TILE_METRES, Tile, TileCoord,
};

pub(crate) use node::{CELLS, PyramidNode, PyramidSheet, TEXELS};

/// The cache's folder. Raise its number whenever the way that nodes are built changes.
const FOLDER: &str = "pyramid-2";
/// `BLANK` and `DAMAGED` are the keys of blank terrain and of an unreadable tile. Any other key has a flag set for each
/// kind of tile under the node.
const BLANK: u64 = 0;
const DAMAGED: u64 = 1 << 61;
const SAVED: u64 = 1 << 62;
const UNSAVED: u64 = 1 << 63;

/// Level 0 is one tile, and each level has twice the side of the one below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PyramidNodeId {
    pub level: u32,
    /// The node's south-west tile.
    pub south_west_tile: TileCoord,
}

impl PyramidNodeId {
    /// Above this level a node's cells would be larger than a tile, and could not line up with the map's edge.
    pub const TOP_LEVEL: u32 = CELLS.ilog2();

    /// The nodes of one level that cover a map.
    pub fn covering(grid: Grid, level: u32) -> impl Iterator<Item = Self> {
        let [first, last] = [grid.origin, grid.origin.offset(grid.size.x - 1, grid.size.y - 1)]
            .map(|tile| TileCoord::new(tile.x >> level, tile.y >> level));
        first.range_to(last).map(move |cell| Self {
            level,
            south_west_tile: TileCoord::new(cell.x << level, cell.y << level),
        })
    }

    pub fn side_metres(self) -> f64 {
        TILE_METRES * f64::from(1 << self.level)
    }

    pub fn area(self) -> Area {
        Area {
            min: self.south_west_tile.south_west(),
            max: self.south_west_tile.south_west() + self.side_metres(),
        }
    }

    /// Whether the node overlaps `area` by more than an edge.
    pub fn intersects(self, area: Area) -> bool {
        self.area().intersection(area).is_some_and(|part| part.size().min_element() > 0.0)
    }

    /// The children that overlap the map, each with its quadrant.
    pub fn children(self, grid: Grid) -> impl Iterator<Item = ((usize, usize), Self)> {
        let child = move |quadrant @ (east, north): (usize, usize)| {
            let level = self.level.checked_sub(1)?;
            Some((
                quadrant,
                Self {
                    level,
                    south_west_tile: self
                        .south_west_tile
                        .offset((east as i32) << level, (north as i32) << level),
                },
            ))
        };
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .into_iter()
            .filter_map(child)
            .filter(move |(_, child)| child.intersects(grid.area()))
    }
}

pub(crate) struct Pyramid {
    pub grid: Grid,
    /// Tiles that differ from their files.
    pub unsaved: BTreeMap<TileCoord, TileHandle>,
    /// The checksums of the tiles' files, as last scanned.
    pub checksums: BTreeMap<TileCoord, u32>,
    /// A merge may leave a tile's file composited with other settings than these, and under another material limit.
    layers: Arc<Layers>,
    material_limit: usize,
    tiles_read: AtomicUsize,
    root: Option<PathBuf>,
    /// Holds the nodes that cannot be written to `.caldera`, or that include unsaved tiles and so are valid for this
    /// run only.
    spill: Arc<SpillFile>,
    spilled: Mutex<HashMap<PyramidNodeId, Range<u64>>>,
}

fn leaf_key(kind: u64, number: u64) -> u64 {
    kind | mix(number) >> 3
}

fn parent_key(children: impl Iterator<Item = ((usize, usize), u64)>) -> u64 {
    let (kinds, hash) = children.fold((BLANK, 0), |(kinds, hash), ((east, north), key)| {
        (kinds | key & (DAMAGED | SAVED | UNSAVED), mix(hash ^ key).wrapping_add((2 * north + east) as u64))
    });
    if kinds == BLANK { BLANK } else { leaf_key(kinds, hash) }
}

impl Pyramid {
    pub fn new(grid: Grid, root: Option<&Path>) -> Self {
        let mut pyramid = Self {
            grid,
            unsaved: BTreeMap::new(),
            checksums: BTreeMap::new(),
            layers: Arc::default(),
            material_limit: MATERIALS_PER_SAMPLE,
            tiles_read: AtomicUsize::new(0),
            root: None,
            spill: SpillFile::new(None, grid.step),
            spilled: Mutex::default(),
        };
        pyramid.scan(root);
        pyramid
    }

    /// Rescans the map's folder for changed tiles.
    pub fn scan(&mut self, root: Option<&Path>) {
        self.root = root.map(Path::to_owned);
        self.checksums = root.map(|root| TileFileKind::Land.scan_fingerprints(root)).unwrap_or_default();
    }

    /// The number of tiles read so far.
    pub fn tiles_read(&self) -> usize {
        self.tiles_read.load(Ordering::Relaxed)
    }

    pub fn follow_layers(&mut self, contents: &Contents) {
        self.layers = contents.layers.clone();
        self.material_limit = contents.header.material_limit;
    }

    fn saved_key(&self, coord: TileCoord, checksum: u32) -> u64 {
        let blends = self.layers.list().iter().filter(|layer| layer.tiles.contains(&coord)).map(Layer::blend);
        let with_blend = |hash: u64, blend: LayerBlend| {
            mix(hash) ^ (u64::from(blend.order.to_bits()) << 32 | u64::from(blend.opacity.to_bits()))
        };
        leaf_key(SAVED, blends.fold(checksum.into(), with_blend))
    }

    /// A key that changes whenever the node's contents would.
    pub fn key(&self, id: PyramidNodeId) -> u64 {
        match (id.level, self.unsaved.get(&id.south_west_tile), self.checksums.get(&id.south_west_tile)) {
            (0, Some(handle), _) => leaf_key(UNSAVED, handle.serial),
            (0, None, checksum) => {
                checksum.map_or(BLANK, |&checksum| self.saved_key(id.south_west_tile, checksum))
            }
            _ => parent_key(id.children(self.grid).map(|(quadrant, child)| (quadrant, self.key(child)))),
        }
    }

    /// Returns a node, from the cache or newly built. An unreadable tile counts as blank.
    pub fn node(&self, id: PyramidNodeId) -> Arc<PyramidNode> {
        self.keyed_node(id).1
    }

    /// Returns a node with the key of the data that it was actually built from. That differs from [`Self::key`] if a
    /// file has changed since the scan.
    fn keyed_node(&self, id: PyramidNodeId) -> (u64, Arc<PyramidNode>) {
        static BLANK_NODE: LazyLock<Arc<PyramidNode>> =
            LazyLock::new(|| Arc::new(PyramidNode::from_tile(Tile::blank(SampleStep::Metre))));
        let key = self.key(id);
        if key == BLANK {
            return (key, BLANK_NODE.clone());
        }
        if let Some(node) = self.read_cached(id, key) {
            return (key, Arc::new(node));
        }
        let (key, node) = if id.level == 0 {
            let Some((key, tile)) = self.read_tile(id.south_west_tile, key) else {
                return (DAMAGED, BLANK_NODE.clone());
            };
            (key, PyramidNode::from_tile(&tile))
        } else {
            let children = Vec::from_iter(
                id.children(self.grid).map(|(quadrant, child)| (quadrant, self.keyed_node(child))),
            );
            let key = parent_key(children.iter().map(|(quadrant, (key, _))| (*quadrant, *key)));
            (
                key,
                PyramidNode::from_children(children.iter().map(|(quadrant, (_, node))| (*quadrant, &**node))),
            )
        };
        self.write_cached(id, key, &node.encode(key));
        (key, Arc::new(node))
    }

    fn read_tile(&self, coord: TileCoord, key: u64) -> Option<(u64, Arc<Tile>)> {
        self.tiles_read.fetch_add(1, Ordering::Relaxed);
        if let Some(handle) = self.unsaved.get(&coord) {
            return Some((key, handle.load().ok()?));
        }
        let bytes = folder::read(self.root.as_ref()?, TileFileKind::Land.name(coord)).ok()??;
        let tile = tile_file::decode_for(&bytes, self.grid.step, Some(&self.layers)).ok()?;
        let tile = tile.updated_to(&self.layers, coord, self.material_limit).unwrap_or(tile);
        Some((self.saved_key(coord, TileFileKind::Land.checksum(&bytes)?), Arc::new(tile)))
    }

    fn file(id: PyramidNodeId) -> PathBuf {
        Path::new(FOLDER).join(format!("{}_{}", id.level, id.south_west_tile))
    }

    fn read_cached(&self, id: PyramidNodeId, key: u64) -> Option<PyramidNode> {
        let range = locked(&self.spilled).get(&id).cloned();
        let spilled = range.and_then(|range| PyramidNode::decode(&self.spill.read(&range).ok()?, key));
        spilled.or_else(|| {
            PyramidNode::decode(
                &folder::read(self.root.as_ref()?, Path::new(PRIVATE).join(Self::file(id))).ok()??,
                key,
            )
        })
    }

    /// Caches a node. Failures are ignored, since the node can be rebuilt.
    fn write_cached(&self, id: PyramidNodeId, key: u64, bytes: &[u8]) {
        let path = self
            .root
            .as_ref()
            .filter(|root| key & UNSAVED == 0 && root.is_dir())
            .and_then(|root| folder::private_path(root, Self::file(id)).ok());
        let is_written = path.is_some_and(|path| {
            fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes)).is_ok()
        });
        if !is_written && let Ok(range) = self.spill.append(bytes) {
            locked(&self.spilled).insert(id, range);
        }
    }
}
