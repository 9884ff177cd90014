//! The thread that keeps the far land and the world map's picture up to date.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec3;

use crate::edit::Changed;
use crate::editor::Waker;
use crate::editor::background::{Background, Line};
use crate::editor::session::open_map::Version;
use crate::store::TileFile;
use crate::store::pyramid::{NodeId, Pyramid};
use crate::view::{Chart, Dress, FarLand, FarNode, Window};
use crate::world::TileCoord;

/// While the pyramid is being built, what there is is shown after each so many tiles.
const TILES_PER_ANSWER: usize = 150;
/// The eye counts as being on a grid of this many metres, so that small moves ask for nothing.
const EYE_GRID: f64 = 128.0;

#[derive(Clone)]
pub(crate) struct Order {
    version: Version,
    nodes: Vec<NodeId>,
    preview: Option<Changed>,
    seconds: f64,
    wants_chart: bool,
}

impl Order {
    /// The eye's z is its height above the ground. A `preview` matters only if it reaches beyond the window.
    pub fn new(
        version: Version,
        eye: DVec3,
        window: Window,
        preview: Option<&Changed>,
        seconds: f64,
        wants_chart: bool,
    ) -> Self {
        let preview =
            preview.filter(|preview| preview.tiles.keys().any(|tile| !window.contains(tile.centre())));
        Self {
            nodes: FarLand::nodes_round((eye / EYE_GRID).round() * EYE_GRID, window, version.contents.grid()),
            seconds: seconds.min(version.contents.lava.end()),
            preview: preview.cloned(),
            version,
            wants_chart,
        }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let serials = |order: &Self| {
            Vec::from_iter(
                order.preview.iter().flat_map(|preview| preview.tiles.values()).map(|held| held.serial),
            )
        };
        self.version.is_same_as(&other.version)
            && (&self.nodes, self.seconds, self.wants_chart)
                == (&other.nodes, other.seconds, other.wants_chart)
            && serials(self) == serials(other)
    }
}

/// What is known of the whole map.
#[derive(Clone, Default)]
pub(crate) struct Panorama {
    pub far: FarLand,
    /// As it was when the world map was last open.
    pub chart: Option<Arc<Chart>>,
    pub unsaved: BTreeSet<TileCoord>,
    /// The tiles whose files have changed since the map was opened.
    pub changed: BTreeSet<TileCoord>,
    pub is_complete: bool,
    order: u64,
}

/// What was last made of each node: the key that it had, and the dress.
type Made = HashMap<NodeId, (u64, Arc<Dress>)>;

struct Builder {
    pyramid: Pyramid,
    scanned: Option<u64>,
    stamps_at_first: Option<[BTreeMap<TileCoord, u32>; 2]>,
    nodes: HashMap<NodeId, Arc<FarNode>>,
    made: Made,
    chart: Option<(Chart, Made)>,
    panorama: Panorama,
    /// Whether the far land has ever been whole. Before that, a part is better than nothing.
    was_whole: bool,
}

type Own = Line<(Order, u64), Panorama>;

impl Builder {
    fn new(version: &Version) -> Self {
        let (nodes, made, panorama) = Default::default();
        let pyramid = Pyramid::new(version.contents.grid(), None);
        Self {
            pyramid,
            scanned: None,
            stamps_at_first: None,
            nodes,
            made,
            chart: None,
            panorama,
            was_whole: false,
        }
    }

    fn catch_up(&mut self, Order { version, preview, .. }: &Order) {
        let (pyramid, root) = (&mut self.pyramid, version.root.as_deref());
        if self.scanned.replace(version.of_files) != Some(version.of_files) {
            pyramid.scan(root);
            let now =
                [pyramid.stamps.clone(), root.map(|root| TileFile::Props.stamps(root)).unwrap_or_default()];
            let first =
                if root.is_some() { self.stamps_at_first.get_or_insert_with(|| now.clone()) } else { &now };
            let differing = now.iter().zip(first).flat_map(|(now, first)| {
                now.keys().chain(first.keys()).filter(|tile| now.get(tile) != first.get(tile))
            });
            self.panorama.changed = differing.copied().collect();
        }
        pyramid.unsaved =
            version.tiles.unsaved().into_iter().map(|(coord, unsaved)| (coord, unsaved.ours)).collect();
        self.panorama.unsaved = pyramid.unsaved.keys().copied().filter(|_| root.is_some()).collect();
        pyramid.unsaved.extend(preview.iter().flat_map(|preview| preview.tiles.clone()));
        pyramid.grid = version.contents.grid();
    }

    /// None if it is as it was last `made`.
    fn remake(pyramid: &Pyramid, id: NodeId, dress: &Arc<Dress>, made: &mut Made) -> Option<FarNode> {
        let key = pyramid.key(id);
        let old = made.insert(id, (key, dress.clone()));
        let is_alike = |(old_key, old_dress): (u64, Arc<Dress>)| {
            old_key == key && (Arc::ptr_eq(&old_dress, dress) || old_dress.is_alike_on(dress, id))
        };
        (!old.is_some_and(is_alike)).then(|| FarNode::of(id, &pyramid.node(id), dress))
    }

    fn answer(&mut self, order: &Order, line: &Own) {
        let nodes = Vec::from_iter(order.nodes.iter().filter_map(|id| self.nodes.get(id).cloned()));
        self.was_whole |= !nodes.is_empty() && nodes.len() == order.nodes.len();
        if nodes.len() == order.nodes.len() || !self.was_whole {
            self.panorama.far = FarLand { nodes };
        }
        line.answer(self.panorama.clone());
    }

    fn work(&mut self, order: &Order, line: &mut Own) {
        self.panorama.is_complete = false;
        if !order.nodes.is_empty() || order.wants_chart || self.stamps_at_first.is_none() {
            self.catch_up(order);
        }
        let dress = Arc::new(Dress::of(&order.version.contents, order.seconds));
        let (missing, known): (Vec<NodeId>, Vec<NodeId>) =
            order.nodes.iter().partition(|id| !self.nodes.contains_key(id));
        let mut shown = self.pyramid.tiles_read();
        for (done, &id) in missing.iter().chain(&known).enumerate() {
            let node = Self::remake(&self.pyramid, id, &dress, &mut self.made);
            self.nodes.extend(node.map(|node| (id, Arc::new(node))));
            let is_due = self.pyramid.tiles_read() >= shown + TILES_PER_ANSWER;
            if is_due || done + 1 == missing.len() {
                shown = self.pyramid.tiles_read();
                self.answer(order, line);
            }
            if is_due && line.is_overtaken() {
                return;
            }
        }
        self.nodes.retain(|id, _| order.nodes.contains(id));
        self.made.retain(|id, _| self.nodes.contains_key(id));
        if order.wants_chart {
            self.answer(order, line);
            self.draw_chart(&dress);
        }
        self.panorama.is_complete = true;
        self.answer(order, line);
    }

    fn draw_chart(&mut self, dress: &Arc<Dress>) {
        self.chart.take_if(|(chart, _)| chart.grid != self.pyramid.grid);
        let (chart, made) = self.chart.get_or_insert_with(|| (Chart::empty(self.pyramid.grid), Made::new()));
        let remade = chart.nodes().filter_map(|id| Self::remake(&self.pyramid, id, dress, made));
        if remade.map(|node| chart.draw(&node)).count() > 0 {
            self.panorama.chart = Some(Arc::new(chart.clone()));
        }
    }
}

/// For one open map.
pub(crate) struct Horizon {
    pub panorama: Panorama,
    thread: Background<(Order, u64), Panorama>,
    /// The last, and how many there have been.
    ordered: (Option<Order>, u64),
}

impl Horizon {
    pub fn start(wake: Waker) -> Self {
        let mut builder = None;
        let thread = Background::start(wake, move |(order, number): (Order, u64), line| {
            let builder = builder.get_or_insert_with(|| Builder::new(&order.version));
            builder.panorama.order = number;
            builder.work(&order, line);
        });
        Self { panorama: Panorama::default(), thread, ordered: (None, 0) }
    }

    pub fn follow(&mut self, order: Order) {
        if self.ordered.0.as_ref().is_none_or(|last| !last.is_same_as(&order)) {
            self.ordered = (Some(order.clone()), self.ordered.1 + 1);
            self.thread.order((order, self.ordered.1));
        }
        if let Some(panorama) = self.thread.answer() {
            self.panorama = panorama;
        }
        self.panorama.is_complete &= self.panorama.order == self.ordered.1;
    }

    pub fn has_begun(&self) -> bool {
        self.ordered.0.is_some()
    }
}
