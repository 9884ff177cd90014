//! A background job that keeps the far terrain and the world map's image up to date.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec3;

use crate::edit::ChangedTiles;
use crate::editor::OpenMap;
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::waker::Waker;
use crate::store::TileFileKind;
use crate::store::pyramid::{Pyramid, PyramidNodeId};
use crate::view::{ActiveRegion, FarMaterials, FarNode, FarNodeSet, WorldMapImage};
use crate::world::TileCoord;

/// While the pyramid is being built, a partial result is published after this many tiles.
const TILES_PER_UPDATE: usize = 150;
/// The eye is snapped to a grid of this many metres, so that small moves request nothing.
const EYE_GRID: f64 = 128.0;

#[derive(Clone)]
pub(crate) struct FarTerrainRequest {
    snapshot: MapSnapshot,
    nodes: Vec<PyramidNodeId>,
    preview: Option<ChangedTiles>,
    seconds: f64,
    wants_world_map: bool,
}

impl FarTerrainRequest {
    /// The eye's z is its height above the ground. A `preview` matters only if it extends beyond the active region.
    pub fn new(
        snapshot: MapSnapshot,
        eye: DVec3,
        region: ActiveRegion,
        preview: Option<&ChangedTiles>,
        seconds: f64,
        wants_world_map: bool,
    ) -> Self {
        let preview =
            preview.filter(|preview| preview.tiles.keys().any(|tile| !region.contains(tile.centre())));
        Self {
            nodes: FarNodeSet::nodes_around(
                (eye / EYE_GRID).round() * EYE_GRID,
                region,
                snapshot.contents.grid(),
            ),
            seconds: seconds.min(snapshot.contents.lava_rest_time()),
            preview: preview.cloned(),
            snapshot,
            wants_world_map,
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let serials = |request: &Self| {
            Vec::from_iter(
                request.preview.iter().flat_map(|preview| preview.tiles.values()).map(|handle| handle.serial),
            )
        };
        self.snapshot.is_same_as(&other.snapshot)
            && (&self.nodes, self.seconds, self.wants_world_map)
                == (&other.nodes, other.seconds, other.wants_world_map)
            && serials(self) == serials(other)
    }
}

/// A coarse view of the whole map.
#[derive(Clone, Default)]
pub(crate) struct FarTerrain {
    pub far: FarNodeSet,
    /// The image from when the world map was last open.
    pub world_map: Option<Arc<WorldMapImage>>,
    pub unsaved: BTreeSet<TileCoord>,
    /// The tiles whose files have changed since the map was opened.
    pub changed: BTreeSet<TileCoord>,
    pub is_complete: bool,
    request_number: u64,
}

/// The key and the materials that each node was last built with.
type BuiltNodes = HashMap<PyramidNodeId, (u64, Arc<FarMaterials>)>;

struct FarTerrainBuilder {
    pyramid: Pyramid,
    scanned: Option<u64>,
    initial_checksums: Option<[BTreeMap<TileCoord, u32>; 2]>,
    nodes: HashMap<PyramidNodeId, Arc<FarNode>>,
    built: BuiltNodes,
    world_map: Option<(WorldMapImage, BuiltNodes)>,
    terrain: FarTerrain,
    /// Whether the far terrain has ever been complete. Until then, a partial result is better than nothing.
    was_complete: bool,
}

type FarTerrainChannel = JobChannel<(FarTerrainRequest, u64), FarTerrain>;

impl FarTerrainBuilder {
    fn new(snapshot: &MapSnapshot) -> Self {
        let pyramid = Pyramid::new(snapshot.contents.grid(), None);
        Self {
            pyramid,
            scanned: None,
            initial_checksums: None,
            nodes: HashMap::new(),
            built: BuiltNodes::new(),
            world_map: None,
            terrain: FarTerrain::default(),
            was_complete: false,
        }
    }

    fn catch_up(&mut self, FarTerrainRequest { snapshot, preview, .. }: &FarTerrainRequest) {
        let pyramid = &mut self.pyramid;
        let root = snapshot.root.as_deref();
        if self.scanned.replace(snapshot.file_revision) != Some(snapshot.file_revision) {
            pyramid.scan(root);
            let now = [
                pyramid.checksums.clone(),
                root.map(|root| TileFileKind::Props.scan_fingerprints(root)).unwrap_or_default(),
            ];
            let first =
                if root.is_some() { self.initial_checksums.get_or_insert_with(|| now.clone()) } else { &now };
            let differing = now.iter().zip(first).flat_map(|(now, first)| {
                now.keys().chain(first.keys()).filter(|tile| now.get(tile) != first.get(tile))
            });
            self.terrain.changed = differing.copied().collect();
        }
        pyramid.unsaved =
            snapshot.tiles.unsaved().into_iter().map(|(coord, unsaved)| (coord, unsaved.ours)).collect();
        self.terrain.unsaved =
            if root.is_some() { pyramid.unsaved.keys().copied().collect() } else { BTreeSet::new() };
        pyramid.unsaved.extend(preview.iter().flat_map(|preview| preview.tiles.clone()));
        pyramid.grid = snapshot.contents.grid();
        pyramid.follow_layers(&snapshot.contents);
    }

    /// Builds a node, or returns `None` if it has not changed since it was last `built`.
    fn rebuild(
        pyramid: &Pyramid,
        id: PyramidNodeId,
        materials: &Arc<FarMaterials>,
        built: &mut BuiltNodes,
    ) -> Option<FarNode> {
        let key = pyramid.key(id);
        let old = built.insert(id, (key, materials.clone()));
        let is_unchanged = |(old_key, old_materials): (u64, Arc<FarMaterials>)| {
            old_key == key
                && (Arc::ptr_eq(&old_materials, materials) || old_materials.is_same_for_node(materials, id))
        };
        (!old.is_some_and(is_unchanged)).then(|| FarNode::of(id, &pyramid.node(id), materials))
    }

    fn publish(&mut self, request: &FarTerrainRequest, channel: &FarTerrainChannel) {
        let nodes = Vec::from_iter(request.nodes.iter().filter_map(|id| self.nodes.get(id).cloned()));
        self.was_complete |= !nodes.is_empty() && nodes.len() == request.nodes.len();
        if nodes.len() == request.nodes.len() || !self.was_complete {
            self.terrain.far = FarNodeSet { nodes };
        }
        channel.publish(self.terrain.clone());
    }

    fn work(&mut self, request: &FarTerrainRequest, channel: &mut FarTerrainChannel) {
        self.terrain.is_complete = false;
        if !request.nodes.is_empty() || request.wants_world_map || self.initial_checksums.is_none() {
            self.catch_up(request);
        }
        let materials = Arc::new(FarMaterials::of(&request.snapshot.contents, request.seconds));
        let (missing, known): (Vec<PyramidNodeId>, Vec<PyramidNodeId>) =
            request.nodes.iter().partition(|id| !self.nodes.contains_key(id));
        let mut published_at = self.pyramid.tiles_read();
        for (done, &id) in missing.iter().chain(&known).enumerate() {
            let node = Self::rebuild(&self.pyramid, id, &materials, &mut self.built);
            if let Some(node) = node {
                self.nodes.insert(id, Arc::new(node));
            }
            let is_due = self.pyramid.tiles_read() >= published_at + TILES_PER_UPDATE;
            if is_due || done + 1 == missing.len() {
                published_at = self.pyramid.tiles_read();
                self.publish(request, channel);
            }
            if is_due && channel.is_superseded() {
                return;
            }
        }
        self.nodes.retain(|id, _| request.nodes.contains(id));
        self.built.retain(|id, _| self.nodes.contains_key(id));
        if request.wants_world_map {
            self.publish(request, channel);
            self.draw_world_map(&materials);
        }
        self.terrain.is_complete = true;
        self.publish(request, channel);
    }

    fn draw_world_map(&mut self, materials: &Arc<FarMaterials>) {
        self.world_map.take_if(|(image, _)| image.grid != self.pyramid.grid);
        let (image, built) = self
            .world_map
            .get_or_insert_with(|| (WorldMapImage::empty(self.pyramid.grid), BuiltNodes::new()));
        let rebuilt = image.nodes().filter_map(|id| Self::rebuild(&self.pyramid, id, materials, built));
        if rebuilt.map(|node| image.draw(&node)).count() > 0 {
            self.terrain.world_map = Some(Arc::new(image.clone()));
        }
    }
}

/// Keeps one open map's far terrain up to date.
pub(crate) struct FarTerrainJob {
    pub terrain: FarTerrain,
    thread: BackgroundJob<(FarTerrainRequest, u64), FarTerrain>,
    /// The last request, and how many there have been.
    requested: (Option<FarTerrainRequest>, u64),
}

impl FarTerrainJob {
    pub fn start(wake: Waker) -> Self {
        let mut builder = None;
        let thread =
            BackgroundJob::start(wake, move |(request, number): (FarTerrainRequest, u64), channel| {
                let builder = builder.get_or_insert_with(|| FarTerrainBuilder::new(&request.snapshot));
                builder.terrain.request_number = number;
                builder.work(&request, channel);
            });
        Self { terrain: FarTerrain::default(), thread, requested: (None, 0) }
    }

    /// The eye's z is its height above the ground.
    pub fn follow(&mut self, map: &OpenMap, eye: DVec3, seconds: f64, wants_world_map: bool) {
        // The first frame does not wait for the far terrain, nor share a core with it.
        if self.requested.0.is_none() && !map.committed().is_fully_loaded() {
            return;
        }
        let request = FarTerrainRequest::new(
            map.snapshot(),
            eye,
            map.shown().region,
            map.preview_tiles(),
            seconds,
            wants_world_map,
        );
        if self.requested.0.as_ref().is_none_or(|last| !last.is_same_as(&request)) {
            self.requested = (Some(request.clone()), self.requested.1 + 1);
            self.thread.submit((request, self.requested.1));
        }
        if let Some(terrain) = self.thread.poll() {
            self.terrain = terrain;
        }
        self.terrain.is_complete &= self.terrain.request_number == self.requested.1;
    }
}
