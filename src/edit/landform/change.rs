//! The edits that change and copy landforms.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::create;
use crate::edit::{MountainStyle, TipShape};
use crate::error::{Error, Result};
use crate::lava::ShapeId;
use crate::world::{AutoPaintRules, Contents, Form, HeightBlend, Landform, MapObject, Placement, is_default};

/// Shifts are whole multiples of this many metres, so that they add up exactly.
const SHIFT_STEP: f64 = 1.0 / 64.0;

/// Changes a landform. Only the fields that are set change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetLandform {
    pub landform: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Moves it to the top of this layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<String>,
    /// Moves it from where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shift: Option<DVec2>,
    /// This field and `scale` are measured from how it was drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Option<f32>,
    /// Its corners, where they are to lie on the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Option<Vec<DVec2>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// The height of a mountain or a stamp, or the level of a pad or an island.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Option<MountainStyle>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<AutoPaintRules>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<TipShape>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: Option<HeightBlend>,
    /// The height of a stamp's foot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<f32>,
    /// Makes a pad, a stamp or an island take its level from the ground again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_ground: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub banks: Option<f32>,
    /// A pad's material, or "" for none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gap: Option<f32>,
    /// Clears an island's `gap`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_gap: bool,
}

/// Moves a value that an edit gives into the field that it is for.
fn take<T>(given: &mut Option<T>, field: &mut T) {
    if let Some(value) = given.take() {
        *field = value;
    }
}

fn shifted(placement: Placement, shift: DVec2) -> Placement {
    Placement { shift: placement.shift + (shift / SHIFT_STEP).round() * SHIFT_STEP, ..placement }
}

impl SetLandform {
    pub fn of(id: ShapeId) -> Self {
        Self { landform: id.to_string(), ..Self::default() }
    }

    pub(in crate::edit) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let old = contents.landforms.named(&self.landform)?;
        contents.layers.require_editable(old.layer)?;
        let mut landform = old.clone();
        let mut given = self.clone();
        if let Some(name) = self.name.as_ref().filter(|name| **name != old.name) {
            landform.name = contents.landforms.checked_name(name, old.id)?;
        }
        if let Some(layer) = self
            .layer
            .as_ref()
            .map(|name| contents.layers.find(name))
            .transpose()?
            .filter(|layer| layer.id != old.layer)
        {
            landform.layer = layer.id;
            landform.rank = contents.top_rank(layer.id) + 1;
        }
        take(&mut given.seed, &mut landform.seed);
        take(&mut given.turn, &mut landform.placement.turn);
        take(&mut given.scale, &mut landform.placement.scale);
        landform.placement = shifted(landform.placement, self.shift.unwrap_or_default());
        if !matches!(landform.form, Form::Stamp { .. }) {
            take(&mut given.smooth, &mut landform.smooth);
            let to_drawn = landform.placement.to_drawn();
            let as_drawn = |corners: Vec<DVec2>| {
                corners.into_iter().map(|corner| (to_drawn(corner) * 1000.0).round() / 1000.0).collect()
            };
            take(&mut given.outline.take().map(as_drawn), &mut landform.outline);
        }
        given.change_form(&mut landform, contents)?;
        if let Some(field) = given.first_unused() {
            return Err(Error::new(format_args!("{} has no `{field}`", old.describe())));
        }
        if !landform.has_same_land(old) {
            landform.within = None;
        }
        super::put(landform, contents)
    }

    /// Takes the fields that this kind of landform has.
    fn change_form(&mut self, landform: &mut Landform, contents: &Contents) -> Result<()> {
        let follows_ground = self.follows_ground;
        match &mut landform.form {
            Form::Mountain { height, style, paint } => {
                take(&mut self.height, height);
                take(&mut self.style, style);
                take(
                    &mut self.rules.take().map(|rules| rules.keyed(&contents.materials)).transpose()?,
                    paint,
                );
            }
            Form::Stamp { shape, radius, height, blend, level } => {
                landform.follows_ground = self.level.is_none() && (landform.follows_ground || follows_ground);
                self.follows_ground = false;
                take(&mut self.shape, shape);
                take(&mut self.radius, radius);
                take(&mut self.height, height);
                take(&mut self.blend, blend);
                take(&mut self.level, level);
            }
            Form::Pad { level, banks, blend, material } => {
                landform.follows_ground =
                    self.height.is_none() && (landform.follows_ground || follows_ground);
                self.follows_ground = false;
                take(&mut self.height, level);
                take(&mut self.banks, banks);
                take(&mut self.blend, blend);
                if let Some(name) = self.material.take() {
                    *material =
                        if name.is_empty() { None } else { Some(contents.materials.named(&name)?.key) };
                }
            }
            Form::Island { depth, level, gap } => {
                self.follows_ground = false;
                take(&mut self.depth, depth);
                *level = self.height.take().or(level.filter(|_| !follows_ground));
                *gap = self.gap.take().or(gap.filter(|_| !self.default_gap));
                self.default_gap = false;
            }
            Form::Chasm => {}
        }
        Ok(())
    }

    fn first_unused(&self) -> Option<&'static str> {
        let fields = [
            ("outline", self.outline.is_some()),
            ("smooth", self.smooth.is_some()),
            ("height", self.height.is_some()),
            ("style", self.style.is_some()),
            ("rules", self.rules.is_some()),
            ("shape", self.shape.is_some()),
            ("radius", self.radius.is_some()),
            ("blend", self.blend.is_some()),
            ("level", self.level.is_some()),
            ("follows_ground", self.follows_ground),
            ("banks", self.banks.is_some()),
            ("material", self.material.is_some()),
            ("depth", self.depth.is_some()),
            ("gap", self.gap.is_some()),
            ("default_gap", self.default_gap),
        ];
        fields.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }
}

/// Duplicates a landform, on its own layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyLandform {
    pub landform: String,
    pub shift: DVec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
}

impl CopyLandform {
    pub(in crate::edit) fn apply(&self, contents: &mut Contents) -> Result<()> {
        let old = contents.landforms.named(&self.landform)?.clone();
        let numbered = || {
            if old.name.is_empty() { String::new() } else { contents.landforms.free_name(&old.name, None) }
        };
        let name = self.name.clone().unwrap_or_else(numbered);
        let layer = old.layer;
        let copy =
            Landform { placement: shifted(old.placement, self.shift), locked: false, within: None, ..old };
        create::add(copy, &name, layer, contents)
    }
}
