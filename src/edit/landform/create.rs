//! The edits that make landforms.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::edit::{MountainStyle, Polygon, TipShape};
use crate::error::Result;
use crate::lava::{Area, ShapeId};
use crate::world::{AutoPaintRules, Contents, Form, HeightBlend, Landform, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mountain {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub outline: Vec<DVec2>,
    /// Whether the outline is a curve through its corners.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// The height of the peak above the existing ground, in metres.
    pub height: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: MountainStyle,
    #[serde(default)]
    pub seed: u64,
    /// Auto-paint rules to use instead of the map's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<AutoPaintRules>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stamp {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub shape: TipShape,
    pub at: DVec2,
    /// Half the side of the square that it fills.
    pub radius: f32,
    pub height: f32,
    /// In degrees anticlockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: HeightBlend,
    /// The height of its foot, unless it adds to the ground. By default it follows the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pad {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// By default it follows the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f32>,
    /// The width over which it blends into the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub banks: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: Option<HeightBlend>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Island {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// The island's thickness at its centre, in metres.
    pub depth: f32,
    #[serde(default)]
    pub seed: u64,
    /// The height of the island's top. By default it keeps the ground's height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f32>,
    /// The width of the chasm around the island. By default there is one only if the island stands on ordinary ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gap: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chasm {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    #[serde(default)]
    pub seed: u64,
}

/// A landform that has no id, name or place in the stack yet.
fn drawn(form: Form, outline: &[DVec2], smooth: bool, seed: u64) -> Result<Landform> {
    Polygon::new(outline)?;
    Ok(Landform {
        outline: outline.to_vec(),
        smooth,
        ..Landform::new(form, Area::from_points(outline.iter().copied()).centre(), seed)
    })
}

/// Adds a landform on top of a layer.
pub(super) fn add(landform: Landform, name: &str, layer: ShapeId, contents: &mut Contents) -> Result<()> {
    let seed = format!(
        "{name}/{layer}/{}/{:?}/{:?}/{}",
        landform.form.kind_name(),
        landform.outline,
        landform.placement,
        landform.seed
    );
    let id = ShapeId::from_hash(seed.as_bytes(), |id| contents.landforms.get(id).is_some());
    let name =
        if name.trim().is_empty() { String::new() } else { contents.landforms.checked_name(name, id)? };
    super::put(Landform { id, name, layer, rank: contents.top_rank(layer) + 1, ..landform }, contents)
}

impl Mountain {
    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let paint = self.rules.as_ref().unwrap_or(&contents.rules).keyed(&contents.materials)?;
        let form = Form::Mountain { height: self.height, style: self.style, paint };
        add(drawn(form, &self.outline, self.smooth, self.seed)?, &self.name, layer, contents)
    }
}

impl Stamp {
    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let Self { ref shape, radius, height, blend, level, .. } = *self;
        let form = Form::Stamp { shape: shape.clone(), radius, height, blend, level: level.unwrap_or(0.0) };
        let mut stamp =
            Landform { follows_ground: level.is_none(), ..Landform::new(form, self.at, self.seed) };
        stamp.placement.turn = self.turn;
        add(stamp, &self.name, layer, contents)
    }
}

impl Pad {
    pub const DEFAULT_BANKS: f32 = 12.0;

    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let form = Form::Pad {
            level: self.height.unwrap_or(0.0),
            banks: self.banks.unwrap_or(Self::DEFAULT_BANKS),
            blend: self.blend.unwrap_or(HeightBlend::Replace),
            material: self
                .material
                .as_ref()
                .map(|name| contents.materials.named(name))
                .transpose()?
                .map(|material| material.key),
        };
        let pad =
            Landform { follows_ground: self.height.is_none(), ..drawn(form, &self.outline, self.smooth, 0)? };
        add(pad, &self.name, layer, contents)
    }
}

impl Island {
    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let form = Form::Island { depth: self.depth, level: self.height, gap: self.gap };
        add(drawn(form, &self.outline, self.smooth, self.seed)?, &self.name, layer, contents)
    }
}

impl Chasm {
    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        add(drawn(Form::Chasm, &self.outline, self.smooth, self.seed)?, &self.name, layer, contents)
    }
}
