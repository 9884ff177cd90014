//! The thread that keeps the far land and the world map's picture up to date.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec3;

use crate::edit::ChangedTiles;
use crate::editor::background::{BackgroundJob, JobChannel};
use crate::editor::session::open_map::MapSnapshot;
use crate::editor::{OpenMap, Waker};
use crate::store::TileFileKind;
use crate::store::pyramid::{Pyramid, PyramidNodeId};
use crate::view::{ActiveRegion, FarMaterials, FarNode, FarNodeSet, WorldMapImage};
use crate::world::TileCoord;

/// While the pyramid is being built, what there is is shown after each so many tiles.
const TILES_PER_UPDATE: usize = 150;
/// The eye counts as being on a grid of this many metres, so that small moves ask for nothing.
const EYE_GRID: f64 = 128.0;

#[derive(Clone)]
pub(crate) struct FarTerrainRequest {
    version: MapSnapshot,
    nodes: Vec<PyramidNodeId>,
    preview: Option<ChangedTiles>,
    seconds: f64,
    wants_world_map: bool,
}

impl FarTerrainRequest {
    /// The eye's z is its height above the ground. A `preview` matters only if it reaches beyond the window.
    pub fn new(
        version: MapSnapshot,
        eye: DVec3,
        window: ActiveRegion,
        preview: Option<&ChangedTiles>,
        seconds: f64,
        wants_chart: bool,
    ) -> Self {
        let preview =
            preview.filter(|preview| preview.tiles.keys().any(|tile| !window.contains(tile.centre())));
        Self {
            nodes: FarNodeSet::nodes_around(
                (eye / EYE_GRID).round() * EYE_GRID,
                window,
                version.contents.grid(),
            ),
            seconds: seconds.min(version.contents.lava.end_time()),
            preview: preview.cloned(),
            version,
            wants_world_map: wants_chart,
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let serials = |order: &Self| {
            Vec::from_iter(
                order.preview.iter().flat_map(|preview| preview.tiles.values()).map(|held| held.serial),
            )
        };
        self.version.is_same_as(&other.version)
            && (&self.nodes, self.seconds, self.wants_world_map)
                == (&other.nodes, other.seconds, other.wants_world_map)
            && serials(self) == serials(other)
    }
}

/// What is known of the whole map.
#[derive(Clone, Default)]
pub(crate) struct FarTerrain {
    pub far: FarNodeSet,
    /// As it was when the world map was last open.
    pub world_map: Option<Arc<WorldMapImage>>,
    pub unsaved: BTreeSet<TileCoord>,
    /// The tiles whose files have changed since the map was opened.
    pub changed: BTreeSet<TileCoord>,
    pub is_complete: bool,
    request_number: u64,
}

/// What was last made of each node: the key that it had, and the dress.
type BuiltNodes = HashMap<PyramidNodeId, (u64, Arc<FarMaterials>)>;

struct FarTerrainBuilder {
    pyramid: Pyramid,
    scanned: Option<u64>,
    initial_checksums: Option<[BTreeMap<TileCoord, u32>; 2]>,
    nodes: HashMap<PyramidNodeId, Arc<FarNode>>,
    built: BuiltNodes,
    world_map: Option<(WorldMapImage, BuiltNodes)>,
    terrain: FarTerrain,
    /// Whether the far land has ever been whole. Before that, a part is better than nothing.
    was_complete: bool,
}

type FarTerrainChannel = JobChannel<(FarTerrainRequest, u64), FarTerrain>;

impl FarTerrainBuilder {
    fn new(version: &MapSnapshot) -> Self {
        let (nodes, made, panorama) = Default::default();
        let pyramid = Pyramid::new(version.contents.grid(), None);
        Self {
            pyramid,
            scanned: None,
            initial_checksums: None,
            nodes,
            built: made,
            world_map: None,
            terrain: panorama,
            was_complete: false,
        }
    }

    fn catch_up(&mut self, FarTerrainRequest { version, preview, .. }: &FarTerrainRequest) {
        let (pyramid, root) = (&mut self.pyramid, version.root.as_deref());
        if self.scanned.replace(version.file_revision) != Some(version.file_revision) {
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
            version.tiles.unsaved().into_iter().map(|(coord, unsaved)| (coord, unsaved.ours)).collect();
        self.terrain.unsaved = pyramid.unsaved.keys().copied().filter(|_| root.is_some()).collect();
        pyramid.unsaved.extend(preview.iter().flat_map(|preview| preview.tiles.clone()));
        pyramid.grid = version.contents.grid();
    }

    /// None if it is as it was last `made`.
    fn rebuild(
        pyramid: &Pyramid,
        id: PyramidNodeId,
        dress: &Arc<FarMaterials>,
        made: &mut BuiltNodes,
    ) -> Option<FarNode> {
        let key = pyramid.key(id);
        let old = made.insert(id, (key, dress.clone()));
        let is_alike = |(old_key, old_dress): (u64, Arc<FarMaterials>)| {
            old_key == key && (Arc::ptr_eq(&old_dress, dress) || old_dress.is_same_for_node(dress, id))
        };
        (!old.is_some_and(is_alike)).then(|| FarNode::of(id, &pyramid.node(id), dress))
    }

    fn publish(&mut self, order: &FarTerrainRequest, line: &FarTerrainChannel) {
        let nodes = Vec::from_iter(order.nodes.iter().filter_map(|id| self.nodes.get(id).cloned()));
        self.was_complete |= !nodes.is_empty() && nodes.len() == order.nodes.len();
        if nodes.len() == order.nodes.len() || !self.was_complete {
            self.terrain.far = FarNodeSet { nodes };
        }
        line.publish(self.terrain.clone());
    }

    fn work(&mut self, order: &FarTerrainRequest, line: &mut FarTerrainChannel) {
        self.terrain.is_complete = false;
        if !order.nodes.is_empty() || order.wants_world_map || self.initial_checksums.is_none() {
            self.catch_up(order);
        }
        let dress = Arc::new(FarMaterials::of(&order.version.contents, order.seconds));
        let (missing, known): (Vec<PyramidNodeId>, Vec<PyramidNodeId>) =
            order.nodes.iter().partition(|id| !self.nodes.contains_key(id));
        let mut shown = self.pyramid.tiles_read();
        for (done, &id) in missing.iter().chain(&known).enumerate() {
            let node = Self::rebuild(&self.pyramid, id, &dress, &mut self.built);
            self.nodes.extend(node.map(|node| (id, Arc::new(node))));
            let is_due = self.pyramid.tiles_read() >= shown + TILES_PER_UPDATE;
            if is_due || done + 1 == missing.len() {
                shown = self.pyramid.tiles_read();
                self.publish(order, line);
            }
            if is_due && line.is_superseded() {
                return;
            }
        }
        self.nodes.retain(|id, _| order.nodes.contains(id));
        self.built.retain(|id, _| self.nodes.contains_key(id));
        if order.wants_world_map {
            self.publish(order, line);
            self.draw_world_map(&dress);
        }
        self.terrain.is_complete = true;
        self.publish(order, line);
    }

    fn draw_world_map(&mut self, dress: &Arc<FarMaterials>) {
        self.world_map.take_if(|(chart, _)| chart.grid != self.pyramid.grid);
        let (chart, made) = self
            .world_map
            .get_or_insert_with(|| (WorldMapImage::empty(self.pyramid.grid), BuiltNodes::new()));
        let remade = chart.nodes().filter_map(|id| Self::rebuild(&self.pyramid, id, dress, made));
        if remade.map(|node| chart.draw(&node)).count() > 0 {
            self.terrain.world_map = Some(Arc::new(chart.clone()));
        }
    }
}

/// For one open map.
pub(crate) struct FarTerrainJob {
    pub terrain: FarTerrain,
    thread: BackgroundJob<(FarTerrainRequest, u64), FarTerrain>,
    /// The last, and how many there have been.
    requested: (Option<FarTerrainRequest>, u64),
}

impl FarTerrainJob {
    pub fn start(wake: Waker) -> Self {
        let mut builder = None;
        let thread = BackgroundJob::start(wake, move |(order, number): (FarTerrainRequest, u64), line| {
            let builder = builder.get_or_insert_with(|| FarTerrainBuilder::new(&order.version));
            builder.terrain.request_number = number;
            builder.work(&order, line);
        });
        Self { terrain: FarTerrain::default(), thread, requested: (None, 0) }
    }

    /// The eye's z is its height above the ground.
    pub fn follow(&mut self, map: &OpenMap, eye: DVec3, seconds: f64, wants_world_map: bool) {
        // The first frame does not wait for the far terrain, nor share a core with it.
        if self.requested.0.is_none() && !map.committed().is_fully_loaded() {
            return;
        }
        let order = FarTerrainRequest::new(
            map.snapshot(),
            eye,
            map.shown().region,
            map.preview_tiles(),
            seconds,
            wants_world_map,
        );
        if self.requested.0.as_ref().is_none_or(|last| !last.is_same_as(&order)) {
            self.requested = (Some(order.clone()), self.requested.1 + 1);
            self.thread.submit((order, self.requested.1));
        }
        if let Some(panorama) = self.thread.poll() {
            self.terrain = panorama;
        }
        self.terrain.is_complete &= self.terrain.request_number == self.requested.1;
    }
}
