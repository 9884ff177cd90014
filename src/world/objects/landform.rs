//! Landforms: mountains, stamps, pads, islands and chasms that stay editable. Each is kept as its settings, and each
//! tile that it reaches keeps its output as an entry of its stack.

use std::ops::RangeInclusive;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure, within};
use crate::lava::{Area, ShapeId, ShapeLabel, SymmetryCopy, check_positions};
use crate::math::polygon;
use crate::world::contents::item::describe_named;
use crate::world::{
    Attachment, AutoPaintFill, AutoPaintRules, BASE_LAYER, EntryKey, EntrySource, HeightBlend, Item, ItemId,
    MAX_HEIGHT, MapObject, MaterialKey, Named, NamedList, TerrainFilter, TipShape, WorkArea, is_base,
    is_default,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MountainStyle {
    #[default]
    Alpine,
    /// Rounded hills.
    Downs,
    Mesa,
    Volcano,
}

/// An auto-paint rule with its material's key, which no renaming changes.
pub(crate) type PaintRule = (MaterialKey, TerrainFilter);

/// What a landform is. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Form {
    Mountain {
        /// The height of the peak above the ground.
        height: f32,
        style: MountainStyle,
        paint: Vec<PaintRule>,
    },
    Stamp {
        shape: TipShape,
        radius: f32,
        height: f32,
        blend: HeightBlend,
        /// The height of its foot, unless it adds to the ground.
        level: f32,
    },
    Pad {
        level: f32,
        /// The width over which it blends into the ground.
        banks: f32,
        blend: HeightBlend,
        material: Option<MaterialKey>,
    },
    Island {
        /// Its thickness at its centre.
        depth: f32,
        /// The height of its top. By default it keeps the ground's.
        level: Option<f32>,
        /// The width of the chasm around it. By default there is one only if it stands on ordinary ground.
        gap: Option<f32>,
    },
    Chasm,
}

impl Form {
    pub const STAMP_RADIUS: RangeInclusive<f32> = 1.0..=8192.0;
    pub const BANKS: RangeInclusive<f32> = 0.0..=500.0;
    pub const ISLAND_DEPTH: RangeInclusive<f32> = 1.0..=2000.0;
    pub const GAP: RangeInclusive<f32> = 0.0..=500.0;
    /// The furthest that an island or a chasm changes the land beyond its outline and its gap.
    pub const RIM_REACH: f32 = 53.0;
    pub const DEFAULT_GAP: f32 = 30.0;

    pub fn has_same_paint(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mountain { paint: own, .. }, Self::Mountain { paint: others, .. }) => own == others,
            (Self::Pad { material: own, .. }, Self::Pad { material: others, .. }) => own == others,
            _ => true,
        }
    }

    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Mountain { .. } => "Mountain",
            Self::Stamp { .. } => "Stamp",
            Self::Pad { .. } => "Pad",
            Self::Island { .. } => "Island",
            Self::Chasm => "Chasm",
        }
    }

    /// How far it changes the land beyond its outline.
    pub fn reach(&self) -> f32 {
        match *self {
            Self::Mountain { .. } | Self::Stamp { .. } => 0.0,
            Self::Pad { banks, .. } => banks,
            Self::Island { gap, .. } => gap.unwrap_or(Self::DEFAULT_GAP) + Self::RIM_REACH,
            Self::Chasm => Self::RIM_REACH,
        }
    }

    pub fn blend(&self) -> HeightBlend {
        match *self {
            Self::Stamp { blend, .. } | Self::Pad { blend, .. } => blend,
            Self::Mountain { .. } | Self::Island { .. } | Self::Chasm => HeightBlend::Add,
        }
    }

    /// The height that a pad, or a stamp that does not add to the ground, stands at.
    pub fn level_mut(&mut self) -> Option<&mut f32> {
        match self {
            Self::Stamp { blend: HeightBlend::Add, .. } => None,
            Self::Stamp { level, .. } | Self::Pad { level, .. } => Some(level),
            Self::Mountain { .. } | Self::Island { .. } | Self::Chasm => None,
        }
    }

    pub fn materials(&self) -> Vec<MaterialKey> {
        match self {
            Self::Mountain { paint, .. } => paint.iter().map(|rule| rule.0).collect(),
            Self::Pad { material, .. } => material.iter().copied().collect(),
            Self::Stamp { .. } | Self::Island { .. } | Self::Chasm => Vec::new(),
        }
    }

    pub fn image_mut(&mut self) -> Option<&mut Attachment> {
        if let Self::Stamp { shape: TipShape::Image(image), .. } = self { Some(image) } else { None }
    }

    /// Whether it can take the land away from under a prop.
    pub fn cuts_land(&self) -> bool {
        matches!(self, Self::Island { .. } | Self::Chasm)
    }

    fn check(&self) -> Result<()> {
        let any_height = -MAX_HEIGHT..=MAX_HEIGHT;
        match self {
            Self::Mountain { height, paint, .. } => {
                within("height", *height, 0.0..=MAX_HEIGHT)?;
                within("number of rules", paint.len(), 0..=AutoPaintRules::MAX)?;
                paint.iter().try_for_each(|(_, filter)| filter.check())
            }
            Self::Stamp { shape, radius, height, level, .. } => {
                if let TipShape::Image(image) = shape {
                    image.check("image")?;
                }
                within("radius", *radius, Self::STAMP_RADIUS)?;
                within("height", *height, any_height.clone())?;
                within("level", *level, any_height)
            }
            Self::Pad { level, banks, blend, .. } => {
                ensure!(*blend != HeightBlend::Add, "a pad's `blend` is Replace, RaiseOnly or LowerOnly");
                within("level", *level, any_height)?;
                within("banks", *banks, Self::BANKS)
            }
            Self::Island { depth, level, gap } => {
                within("depth", *depth, Self::ISLAND_DEPTH)?;
                within("height", level.unwrap_or(0.0), any_height)?;
                within("gap", gap.unwrap_or(0.0), Self::GAP)
            }
            Self::Chasm => Ok(()),
        }
    }
}

/// How a landform has been moved from where it was drawn. Its noise stays in the coordinates that it was drawn in, so
/// it keeps its shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Placement {
    /// The point that it turns and scales about, as drawn.
    pub pivot: DVec2,
    pub shift: DVec2,
    /// In degrees anticlockwise.
    pub turn: f32,
    /// A factor on its width and length.
    pub scale: f32,
}

impl Placement {
    pub const SCALE: RangeInclusive<f32> = 0.05..=20.0;

    pub fn about(pivot: DVec2) -> Self {
        Self { pivot, shift: DVec2::ZERO, turn: 0.0, scale: 1.0 }
    }

    pub fn centre(self) -> DVec2 {
        self.pivot + self.shift
    }

    fn rotation(self) -> DVec2 {
        SymmetryCopy::from_rotation(DVec2::ZERO, f64::from(self.turn) / 360.0).transform_vector(DVec2::X)
    }

    /// Whether it is only shifted, which needs no arithmetic that could round.
    fn is_translation(self) -> bool {
        self.turn == 0.0 && self.scale == 1.0
    }

    /// Turns and scales a point as drawn, but does not shift it.
    pub fn oriented(self, drawn: DVec2) -> DVec2 {
        if self.is_translation() {
            drawn
        } else {
            self.pivot + self.rotation().rotate(drawn - self.pivot) * f64::from(self.scale)
        }
    }

    /// The function from a position on the map to the point as drawn that lies there.
    pub fn to_drawn(self) -> impl Fn(DVec2) -> DVec2 + Copy + Sync {
        let inverse = self.rotation() * DVec2::new(1.0, -1.0) / f64::from(self.scale);
        move |position| {
            let unshifted = position - self.shift;
            if self.is_translation() {
                unshifted
            } else {
                self.pivot + inverse.rotate(unshifted - self.pivot)
            }
        }
    }

    pub fn to_map(self, drawn: DVec2) -> DVec2 {
        self.oriented(drawn) + self.shift
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Landform {
    pub id: ShapeId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_base")]
    pub layer: ShapeId,
    /// Its place in its layer; see [`EntryKey`].
    pub rank: u32,
    /// A hidden landform is out of the land, as a hidden layer is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    pub form: Form,
    pub seed: u64,
    /// The corners as drawn. A stamp has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    /// Whether the outline is a curve through its corners.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    pub placement: Placement,
    /// Whether a pad or a stamp takes its level from the ground wherever it is put.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_ground: bool,
    /// The work area whose border it fades out at, if it crossed one when it was last changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<WorkArea>,
    /// The auto-paint that lies over it, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auto_paint: Vec<AutoPaintFill>,
}

impl Landform {
    pub const MAX_RANK: u32 = 1 << 30;

    /// One that has no id, outline or place in the stack yet.
    pub fn new(form: Form, pivot: DVec2, seed: u64) -> Self {
        Self {
            id: ShapeId::default(),
            name: String::new(),
            layer: BASE_LAYER,
            rank: 1,
            hidden: false,
            locked: false,
            form,
            seed,
            outline: Vec::new(),
            smooth: false,
            placement: Placement::about(pivot),
            follows_ground: false,
            within: None,
            auto_paint: Vec::new(),
        }
    }

    pub fn key(&self) -> EntryKey {
        EntryKey { layer: self.layer, rank: self.rank, source: EntrySource::Landform(self.id) }
    }

    /// The outline as drawn, with its curve. A stamp's is the square that it fills.
    pub fn drawn_outline(&self) -> Vec<DVec2> {
        let Form::Stamp { radius, .. } = self.form else {
            return polygon::outline(&self.outline, self.smooth);
        };
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        corners.map(|corner| self.placement.pivot + DVec2::from(corner) * f64::from(radius)).into()
    }

    pub fn outline_on_map(&self) -> Vec<DVec2> {
        self.drawn_outline().into_iter().map(|point| self.placement.to_map(point)).collect()
    }

    /// The bounds of the land that it would change, if no work area cut it off.
    pub fn full_bounds(&self) -> Area {
        Area::from_points(self.outline_on_map()).expanded(self.form.reach().into())
    }

    pub fn bounds(&self) -> Area {
        let bounds = self.full_bounds();
        self.within.and_then(|within| within.area().intersection(bounds)).unwrap_or(bounds)
    }

    /// Whether the two give the same land.
    pub fn has_same_land(&self, other: &Self) -> bool {
        self == other
            || Self {
                name: other.name.clone(),
                locked: other.locked,
                auto_paint: other.auto_paint.clone(),
                ..self.clone()
            } == *other
    }
}

impl Named for Landform {
    const NOUN: &'static str = "landform";
    const MAX: usize = 5000;

    fn id(&self) -> ShapeId {
        self.id
    }

    fn label(&self) -> &str {
        if self.name.is_empty() { self.form.kind_name() } else { &self.name }
    }

    fn order(&self) -> f64 {
        self.rank.into()
    }

    fn check(&self) -> Result<()> {
        ShapeLabel::check_name(&self.name, 0)?;
        within("rank", self.rank, 1..=Self::MAX_RANK)?;
        self.form.check()?;
        AutoPaintFill::check_all(&self.auto_paint)?;
        let Placement { pivot, shift, turn, scale } = self.placement;
        within("number of points in the outline", self.outline.len(), 0..=polygon::MAX_CORNERS)?;
        check_positions("outline", &self.outline)?;
        check_positions("at", &[pivot])?;
        check_positions("shift", &[shift])?;
        within("turn", turn, -360.0..=360.0)?;
        within("scale", scale, Placement::SCALE)?;
        ensure!(self.drawn_outline().len() >= 3, "an outline needs at least three different points");
        Ok(())
    }
}

impl MapObject for Landform {
    fn item_id(&self) -> ItemId {
        ItemId::Landform(self.id)
    }

    fn describe(&self) -> String {
        describe_named(self.form.kind_name(), &self.name, self.id)
    }

    fn area(&self) -> Option<Area> {
        Some(self.bounds())
    }

    fn position(&self) -> Option<DVec2> {
        Some(self.placement.centre())
    }

    fn into_item(self) -> Item {
        Item::Landform(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Landform(object) = item { Some(object) } else { None }
    }
}

pub(crate) type Landforms = NamedList<Landform>;
