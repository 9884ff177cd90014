//! Everything in a map but its tiles, as a table of parts. Each part has a RON file.

pub(super) mod arena;
pub(super) mod auto_paint_rules;
pub(super) mod budgets;
pub(super) mod damage;
pub(super) mod environment;
pub(super) mod header;
pub(super) mod item;
pub(super) mod item_change;
mod lava;
mod looks;
pub(super) mod part;
mod pours;

use std::collections::BTreeMap;
use std::sync::Arc;

use strum::VariantArray;

use super::{
    ArenaSettings, AutoPaintRules, Budgets, DamagedFile, Environment, Grid, Item, ItemConflict, ItemId,
    Landforms, Layers, MapHeader, MarkerKinds, Markers, Materials, Models, Part, Spawns, Splines, Woods,
};
use crate::error::Result;
use crate::lava::{LavaShapes, Look, NamedLooks, Pours, ShapeId};

/// The header comes first, since it determines which other files must exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub(crate) enum MapPart {
    Header,
    Materials,
    Models,
    Lava,
    Spawns,
    Markers,
    MarkerKinds,
    Arena,
    Look,
    Looks,
    Pours,
    Splines,
    Layers,
    Landforms,
    Woods,
    Rules,
    Environment,
    Budgets,
}

impl MapPart {
    /// The parts that decide what burns.
    pub const LAVA: [Self; 2] = [Self::Lava, Self::Pours];

    /// The parts that every edit of the land depends on.
    pub const STACK: [Self; 3] = [Self::Layers, Self::Landforms, Self::Woods];
    /// The parts that say what the markers are.
    pub const MARKERS: [Self; 3] = [Self::Spawns, Self::Markers, Self::MarkerKinds];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Header => "map.ron",
            Self::Materials => "materials.ron",
            Self::Models => "models.ron",
            Self::Lava => "lava.ron",
            Self::Spawns => "spawns.ron",
            Self::Markers => "markers.ron",
            Self::MarkerKinds => "marker_kinds.ron",
            Self::Arena => "arena.ron",
            Self::Look => "look.ron",
            Self::Looks => "looks.ron",
            Self::Pours => "pours.ron",
            Self::Splines => "splines.ron",
            Self::Layers => "layers.ron",
            Self::Landforms => "landforms.ron",
            Self::Woods => "woods.ron",
            Self::Rules => "rules.ron",
            Self::Environment => "outlook.ron",
            Self::Budgets => "budgets.ron",
        }
    }

    /// Whether tiles cannot be understood without it.
    pub fn is_essential(self) -> bool {
        matches!(self, Self::Header | Self::Materials | Self::Models)
    }

    pub fn containing(id: &ItemId) -> Self {
        match id {
            ItemId::Bounds | ItemId::Step | ItemId::Floor | ItemId::MaterialLimit | ItemId::SlopeLimit => {
                Self::Header
            }
            ItemId::Material(_) => Self::Materials,
            ItemId::Model(_) => Self::Models,
            ItemId::Shape(_) => Self::Lava,
            ItemId::Spawn(_) => Self::Spawns,
            ItemId::Marker(_) => Self::Markers,
            ItemId::MarkerKind(_) => Self::MarkerKinds,
            ItemId::Symmetry | ItemId::TimelineLength | ItemId::Play | ItemId::Phase(_) => Self::Arena,
            ItemId::Spline(_) => Self::Splines,
            ItemId::Look => Self::Look,
            ItemId::NamedLook(_) => Self::Looks,
            ItemId::Pour(_) => Self::Pours,
            ItemId::Layer(_) => Self::Layers,
            ItemId::Landform(_) => Self::Landforms,
            ItemId::Wood(_) => Self::Woods,
            ItemId::Rules => Self::Rules,
            ItemId::Daylight | ItemId::FoliageTint | ItemId::Bookmark(_) => Self::Environment,
            ItemId::Budgets => Self::Budgets,
        }
    }
}

/// Cheap to clone: an edit copies only the part that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub header: MapHeader,
    pub materials: Arc<Materials>,
    pub models: Arc<Models>,
    pub lava: Arc<LavaShapes>,
    pub spawns: Arc<Spawns>,
    /// The markers other than spawn points.
    pub markers: Arc<Markers>,
    pub marker_kinds: Arc<MarkerKinds>,
    pub arena: Arc<ArenaSettings>,
    /// The map's own look, which lava has unless it chooses one of `looks`.
    pub look: Arc<Look>,
    pub looks: Arc<NamedLooks>,
    pub pours: Arc<Pours>,
    pub splines: Arc<Splines>,
    pub layers: Arc<Layers>,
    pub landforms: Arc<Landforms>,
    pub woods: Arc<Woods>,
    pub rules: Arc<AutoPaintRules>,
    pub environment: Arc<Environment>,
    pub budgets: Arc<Budgets>,
    /// The other side's version of each item with an unresolved merge conflict.
    pub conflicts: Arc<Vec<ItemConflict>>,
    pub damaged: Arc<BTreeMap<MapPart, DamagedFile>>,
}

impl Contents {
    pub fn new(grid: Grid, materials: Materials, look: Look) -> Self {
        Self {
            header: MapHeader::new(grid),
            materials: Arc::new(materials),
            look: Arc::new(look),
            models: Arc::default(),
            lava: Arc::default(),
            spawns: Arc::default(),
            markers: Arc::default(),
            marker_kinds: Arc::default(),
            arena: Arc::default(),
            looks: Arc::default(),
            pours: Arc::default(),
            splines: Arc::default(),
            layers: Arc::default(),
            landforms: Arc::default(),
            woods: Arc::default(),
            rules: Arc::default(),
            environment: Arc::default(),
            budgets: Arc::default(),
            conflicts: Arc::default(),
            damaged: Arc::default(),
        }
    }

    /// Whether any tile may have a stack.
    pub fn has_stack(&self) -> bool {
        self.layers.above_base().next().is_some()
            || !self.landforms.list().is_empty()
            || self.splines.list().iter().any(|spline| spline.rank > 0)
    }

    /// The highest rank among a layer's landforms, roads and rivers.
    pub fn top_rank(&self, layer: ShapeId) -> u32 {
        let landforms = self.landforms.list().iter().map(|landform| landform.key());
        let keys = landforms.chain(self.splines.list().iter().map(|spline| spline.key()));
        keys.filter(|key| key.layer == layer).map(|key| key.rank).max().unwrap_or(0)
    }

    pub fn grid(&self) -> Grid {
        self.header.grid
    }

    pub fn part(&self, part: MapPart) -> &dyn Part {
        // No `..` here: a new field does not compile until it is a `MapPart`.
        let Self {
            header,
            materials,
            models,
            lava,
            spawns,
            markers,
            marker_kinds,
            arena,
            look,
            looks,
            pours,
            splines,
            layers,
            landforms,
            woods,
            rules,
            environment,
            budgets,
            conflicts: _,
            damaged: _,
        } = self;
        match part {
            MapPart::Header => header,
            MapPart::Materials => &**materials,
            MapPart::Models => &**models,
            MapPart::Lava => &**lava,
            MapPart::Spawns => &**spawns,
            MapPart::Markers => &**markers,
            MapPart::MarkerKinds => &**marker_kinds,
            MapPart::Arena => &**arena,
            MapPart::Look => &**look,
            MapPart::Looks => &**looks,
            MapPart::Pours => &**pours,
            MapPart::Splines => &**splines,
            MapPart::Layers => &**layers,
            MapPart::Landforms => &**landforms,
            MapPart::Woods => &**woods,
            MapPart::Rules => &**rules,
            MapPart::Environment => &**environment,
            MapPart::Budgets => &**budgets,
        }
    }

    fn part_mut(&mut self, part: MapPart) -> &mut dyn Part {
        match part {
            MapPart::Header => &mut self.header,
            MapPart::Materials => Arc::<Materials>::make_mut(&mut self.materials),
            MapPart::Models => Arc::<Models>::make_mut(&mut self.models),
            MapPart::Lava => Arc::<LavaShapes>::make_mut(&mut self.lava),
            MapPart::Spawns => Arc::<Spawns>::make_mut(&mut self.spawns),
            MapPart::Markers => Arc::<Markers>::make_mut(&mut self.markers),
            MapPart::MarkerKinds => Arc::<MarkerKinds>::make_mut(&mut self.marker_kinds),
            MapPart::Arena => Arc::<ArenaSettings>::make_mut(&mut self.arena),
            MapPart::Look => Arc::<Look>::make_mut(&mut self.look),
            MapPart::Looks => Arc::<NamedLooks>::make_mut(&mut self.looks),
            MapPart::Pours => Arc::<Pours>::make_mut(&mut self.pours),
            MapPart::Splines => Arc::<Splines>::make_mut(&mut self.splines),
            MapPart::Layers => Arc::<Layers>::make_mut(&mut self.layers),
            MapPart::Landforms => Arc::<Landforms>::make_mut(&mut self.landforms),
            MapPart::Woods => Arc::<Woods>::make_mut(&mut self.woods),
            MapPart::Rules => Arc::<AutoPaintRules>::make_mut(&mut self.rules),
            MapPart::Environment => Arc::<Environment>::make_mut(&mut self.environment),
            MapPart::Budgets => Arc::<Budgets>::make_mut(&mut self.budgets),
        }
    }

    /// Shares one part of `other`, but not its conflicts or its record of damaged files.
    pub fn copy_part(&mut self, part: MapPart, other: &Self) {
        match part {
            MapPart::Header => self.header = other.header,
            MapPart::Materials => self.materials = other.materials.clone(),
            MapPart::Models => self.models = other.models.clone(),
            MapPart::Lava => self.lava = other.lava.clone(),
            MapPart::Spawns => self.spawns = other.spawns.clone(),
            MapPart::Markers => self.markers = other.markers.clone(),
            MapPart::MarkerKinds => self.marker_kinds = other.marker_kinds.clone(),
            MapPart::Arena => self.arena = other.arena.clone(),
            MapPart::Look => self.look = other.look.clone(),
            MapPart::Looks => self.looks = other.looks.clone(),
            MapPart::Pours => self.pours = other.pours.clone(),
            MapPart::Splines => self.splines = other.splines.clone(),
            MapPart::Layers => self.layers = other.layers.clone(),
            MapPart::Landforms => self.landforms = other.landforms.clone(),
            MapPart::Woods => self.woods = other.woods.clone(),
            MapPart::Rules => self.rules = other.rules.clone(),
            MapPart::Environment => self.environment = other.environment.clone(),
            MapPart::Budgets => self.budgets = other.budgets.clone(),
        }
    }

    pub fn differs_in(&self, part: MapPart, other: &Self) -> bool {
        let mut changed = self.clone();
        changed.copy_part(part, other);
        changed != *self
    }

    pub fn items(&self) -> Vec<Item> {
        MapPart::all().flat_map(|part| self.part(part).items()).collect()
    }

    pub fn item(&self, id: &ItemId) -> Option<Item> {
        self.part(MapPart::containing(id)).item(id)
    }

    /// Inserts, replaces or removes an item. On failure nothing changes.
    pub fn set(&mut self, id: &ItemId, item: Option<Item>) -> Result<()> {
        let id = item.as_ref().map_or_else(|| id.clone(), Item::id);
        let mut changed = self.clone();
        changed.part_mut(MapPart::containing(&id)).set(&id, item)?;
        *self = changed;
        Ok(())
    }
}
