//! Scattering props by Poisson-disc sampling (Cook's dart throwing), as loose props or as a wood that stays editable.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::candidates::{Candidates, PlacementFilter};
use super::region::ScatterRegion;
use super::with_symmetry_copies;
use crate::edit::kernels::tile_last_use::TileLastUse;
use crate::edit::{Brush, Stroke, Transaction, woods};
use crate::error::{Result, ensure};
use crate::lava::{Area, ShapeId, Symmetry};
use crate::math::{hash, polygon};
use crate::world::{Contents, Patchy, PropAlignment, SampleRect, ValueRange, Wood, WoodStroke, is_default};

const CHUNKS_PER_CACHE_FLUSH: usize = 1024;

fn default_scale_range() -> (f32, f32) {
    (0.8, 1.2)
}

fn any_turn() -> (f32, f32) {
    (0.0, 360.0)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scatter {
    /// With a name it is kept as a wood, and otherwise it leaves loose props.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The share of a wood's props that stand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub density: Option<f32>,
    /// The width in metres over which a wood thins out towards its edge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub soft_edge: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Several models, each with its weight, as an alternative to `model`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mix: Vec<(String, f32)>,
    /// The minimum distance between two scattered props.
    pub spacing: f32,
    #[serde(default)]
    pub seed: u64,
    /// This field and `turn` each give a minimum and a maximum.
    #[serde(default = "default_scale_range")]
    pub scale: (f32, f32),
    #[serde(default = "any_turn")]
    pub turn: (f32, f32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Defaults to each model's alignment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<PropAlignment>,
    /// This field and the next six are a mask, as on a stroke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curvature: Option<ValueRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patchy: Option<Patchy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub softness: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub smooth: bool,
    /// The brush radius along `path`, as an alternative to `outline`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Vec<DVec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Symmetry>,
}

impl Scatter {
    /// Its settings as a wood's, which has no id yet.
    pub fn to_wood(&self, layer: ShapeId, contents: &Contents) -> Result<Wood> {
        ensure!(self.model.is_some() == self.mix.is_empty(), "a Scatter has either a `model` or a `mix`");
        let mix = Vec::from_iter(
            self.model.iter().map(|model| (model.clone(), 1.0)).chain(self.mix.iter().cloned()),
        );
        let material = |name: &Option<String>| {
            name.as_ref().map(|name| contents.materials.named(name).map(|material| material.key)).transpose()
        };
        let Self { spacing, seed, scale, turn, offset, stance, symmetry, smooth, .. } = *self;
        Ok(Wood {
            id: ShapeId::default(),
            name: "Scatter".into(),
            layer,
            order: 0,
            hidden: false,
            locked: false,
            mix: woods::mix_of(&mix, contents)?,
            spacing,
            density: self.density.unwrap_or(1.0),
            soft_edge: self.soft_edge.unwrap_or(0.0),
            seed,
            scale,
            turn,
            offset,
            stance,
            filter: self.mask_stroke().terrain_filter(),
            on: material(&self.on)?,
            not_on: material(&self.not_on)?,
            symmetry,
            outline: self.outline.clone(),
            smooth,
            strokes: Vec::from_iter(self.radius.map(|radius| WoodStroke { radius, path: self.path.clone() })),
        })
    }

    /// A placeholder stroke that carries only this scatter's mask settings.
    pub fn mask_stroke(&self) -> Stroke {
        let Self { slope, height, curvature, patchy, softness, on, not_on, seed, .. } = self.clone();
        Stroke {
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            seed: Some(seed),
            ..Stroke::new(Brush::Raise, 1.0, Vec::new())
        }
    }

    fn region(&self, contents: &Contents) -> Result<ScatterRegion> {
        ScatterRegion::new(
            &polygon::outline(&self.outline, self.smooth),
            &self.path,
            self.radius,
            contents.grid(),
        )
    }

    pub(in crate::edit) fn apply(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let wood = self.to_wood(layer, contents)?;
        wood.check_settings()?;
        Candidates::check_count(self.region(contents)?.square_metres(), self.spacing)?;
        if self.is_wood() {
            return woods::add(wood, &self.name, contents);
        }
        ensure!(
            self.density.is_none() && self.soft_edge.is_none(),
            "only a Scatter with a `name` has a `density` and a `soft_edge`"
        );
        contents.layers.require_editable(layer)
    }

    pub fn is_wood(&self) -> bool {
        !self.name.trim().is_empty()
    }

    /// Places the props of a scatter that is not kept as a wood.
    pub(in crate::edit) fn place_loose_props(&self, transaction: &mut Transaction) -> Result<()> {
        let contents = transaction.contents.clone();
        let region = self.region(&contents)?;
        let settings = self.to_wood(transaction.layer, &contents)?;
        let candidates = Candidates::new(&settings, &contents.models);
        let spacing = f64::from(self.spacing);
        let grid = contents.grid();
        let chunks = region.chunks(grid);
        let copies = Symmetry::copies_of(self.symmetry);
        let reach_of = |bounds: Area| {
            copies.iter().filter_map(move |copy| copy.transform_area(bounds).intersection(grid.area()))
        };
        let Some(area) = chunks.iter().flat_map(|chunk| reach_of(chunk.bounds)).reduce(Area::union) else {
            return Ok(());
        };
        let mut obstacles = candidates.obstacles(area, &contents);
        let mut filter = PlacementFilter::new(&settings, &contents);
        let last_use = TileLastUse::from_steps(
            chunks
                .iter()
                .enumerate()
                .flat_map(|(step, chunk)| reach_of(chunk.bounds).map(move |area| (step, area))),
        );
        for (done, chunk) in chunks.iter().enumerate() {
            transaction.progress.report(done as f32 / chunks.len() as f32)?;
            if (done + 1) % CHUNKS_PER_CACHE_FLUSH == 0 {
                obstacles.retain(|area| last_use.is_needed_from(area, done));
                filter.forget_masks();
            }
            for area in reach_of(chunk.bounds) {
                obstacles.add_existing_props(area, transaction.ground_before())?;
            }
            let [min, max] =
                [chunk.bounds.min, chunk.bounds.max].map(|corner| (corner / spacing).floor().as_ivec2());
            for (number, cell) in (0..Candidates::PER_CELL)
                .flat_map(|number| SampleRect { min, max }.samples().map(move |cell| (number, cell)))
            {
                let (prop, radius) = candidates.prop(cell, candidates.random(cell, number));
                // All of a cell's candidates share one threshold, or later ones would fill in a mask's fade.
                let threshold = hash::unit_float(hash::of_cell(cell, !self.seed), 0);
                if !(chunk.holds(prop.at)
                    && obstacles.has_room(prop.at, radius)
                    && filter.is_in_mask(prop.at, threshold, transaction.ground_before())?)
                {
                    continue;
                }
                // Either all the copies stand or none does, so that the result is symmetric.
                let props = with_symmetry_copies(prop, self.symmetry, &contents);
                let mut all_fit = props[1..].iter().all(|copy| {
                    copy.at.distance(props[0].at) >= spacing && obstacles.has_room(copy.at, radius)
                });
                for prop in &props {
                    all_fit = all_fit && filter.is_safe(prop.at, radius, transaction.ground_before())?;
                }
                for prop in props.into_iter().filter(|_| all_fit) {
                    obstacles.add(&prop);
                    transaction.props_mut(prop.patch().tile())?.add(prop)?;
                }
            }
        }
        Ok(())
    }
}
