//! Applying an edit: first to the map's contents, and then to its tiles.

use std::mem;
use std::sync::Arc;

use super::generate::resize;
use super::info::EditScope;
use super::lava::{self, looks, new_lava};
use super::paint::{eviction, materials};
use super::pour::{self, solidify};
use super::spline::{self, SplineReapply};
use super::{Edit, SetMarker, StrokeApplier, Transaction, landform, layers, markers, phases, props, woods};
use crate::error::{Error, Result, ensure, within};
use crate::lava::ShapeId;
use crate::progress::Progress;
use crate::store::Document;
use crate::world::{Contents, Item, ItemId, MAX_PATCH_MATERIALS, MapHeader, MapPart, PlacedMarker, SPAWN};

/// Removes the first kind of object that has this name.
fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    if contents.splines.named(name).is_ok() {
        spline::remove(name, contents)
    } else if contents.pours.named(name).is_ok() {
        pour::remove(name, contents)
    } else if contents.landforms.has(name) {
        landform::remove(name, contents)
    } else if contents.woods.has(name) {
        woods::remove(name, contents)
    } else {
        spline::remove(name, contents).map_err(|cause| {
            let is_missing = cause.cause().starts_with("there is no");
            if is_missing {
                Error::new(format_args!(
                    "there is no road or river {name:?}, and no such pour, landform or wood"
                ))
            } else {
                cause
            }
        })
    }
}

impl Edit {
    pub(super) fn apply_ignoring_damage(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        match *self {
            Self::Stroke(ref stroke) => {
                stroke.check(contents).and_then(|()| contents.layers.require_editable(layer))
            }
            Self::Lava(ref lava) => lava.apply(contents),
            Self::MoveLava { id, to } => {
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.move_to(to))
            }
            Self::ResizeLava { id, radius } => {
                within("radius", radius, new_lava::RADIUS)?;
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.set_mean_radius(radius))
            }
            Self::RerollLava { id, seed, roughness } => {
                within("roughness", roughness, 0.0..=1.0)?;
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.randomise_radii(roughness, seed))
            }
            Self::LevelLava { id, level } => {
                Arc::make_mut(&mut contents.lava).change(id, |shape| shape.set_level(level))
            }
            Self::RemoveLava(id) => Arc::make_mut(&mut contents.lava).remove(id),
            Self::AddLava(ref added) => {
                added.shapes.iter().try_for_each(|shape| looks::require_listed(shape.look, contents))?;
                added.apply(Arc::make_mut(&mut contents.lava))
            }
            Self::SetLava { id, ref shape } => {
                if shape.look != contents.lava.require(id)?.shape.look {
                    looks::require_listed(shape.look, contents)?;
                }
                Arc::make_mut(&mut contents.lava).change(id, |old| old.clone_from(shape))
            }
            Self::LabelLava(ref labels) => labels.apply(Arc::make_mut(&mut contents.lava)),
            Self::GroupLava(ref ids) => Arc::make_mut(&mut contents.lava).group(ids),
            Self::UngroupLava(ref ids) => {
                for &id in ids {
                    Arc::make_mut(&mut contents.lava).group(&[id])?;
                }
                Ok(())
            }
            Self::OrderLava { ref ids, over } => {
                lava::reorder_above(Arc::make_mut(&mut contents.lava), ids, over)
            }
            Self::Spawn { at } => contents.add_marker(PlacedMarker::new(SPAWN, at)).map(drop),
            Self::MoveSpawn { id, to } => {
                SetMarker { marker: markers::spawn_id(id, contents)?, at: Some(to), ..SetMarker::default() }
                    .apply(contents)
            }
            Self::RemoveSpawn(id) => markers::remove(&markers::spawn_id(id, contents)?, contents),
            Self::Marker(ref new) => new.apply(contents).map(drop),
            Self::SetMarker(ref changes) => changes.apply(contents),
            Self::RemoveMarker(ref name) => markers::remove(name, contents),
            Self::MarkerKind(ref kind) => markers::define_kind(kind, contents),
            Self::RenameMarkerKind { ref kind, ref name } => markers::rename_kind(kind, name, contents),
            Self::RemoveMarkerKind(ref name) => markers::remove_kind(name, contents),
            Self::Label(ref label) => label.apply(contents),
            Self::Symmetry(saved) => contents.set(&ItemId::Symmetry, Some(Item::Symmetry(Some(saved)))),
            Self::TimelineLength(seconds) => {
                contents.set(&ItemId::TimelineLength, Some(Item::TimelineLength(seconds)))
            }
            Self::Phase(ref new) => new.apply(contents),
            Self::SetPhase(ref changes) => changes.apply(contents),
            Self::RemovePhase(ref name) => phases::remove(name, contents),
            Self::Play(play) => contents.set(&ItemId::Play, Some(Item::Play(play))),
            Self::Together(ref edits) => {
                for edit in edits {
                    let name = match edit {
                        Self::Stroke(_) => "Stroke",
                        Self::ImportLand(_) => "ImportLand",
                        Self::Within(_) => "Within",
                        Self::Resolve(_) => "Resolve",
                        _ => edit.label(),
                    };
                    ensure!(edit.info().scope != EditScope::Terrain, "{name} cannot be part of Together");
                    edit.apply_on_layer(layer, contents)?;
                }
                Ok(())
            }
            Self::Look(ref set) => set.apply(contents),
            Self::RenameLook { ref look, ref name } => looks::rename(look, name, contents),
            Self::RemoveLook(ref name) => looks::remove(name, contents),
            Self::UseLook { ref ids, ref look } => looks::assign(ids, look, contents),
            Self::Pour(ref new) => new.apply(contents),
            Self::SetPour(ref changes) => changes.apply(contents),
            Self::RemovePour(ref name) | Self::Solidify(ref name) => pour::remove(name, contents),
            Self::PourAgain => Ok(()),
            Self::Ramp(ref ramp) => {
                Arc::make_mut(&mut contents.look).ramp = ramp.clone();
                Ok(())
            }
            Self::Protect { ref material, protected } => Arc::make_mut(&mut contents.materials)
                .change(material, |material| material.protected = protected),
            Self::Mountain(ref mountain) => mountain.apply(layer, contents),
            Self::Stamp(ref stamp) => stamp.apply(layer, contents),
            Self::Pad(ref pad) => pad.apply(layer, contents),
            Self::SetLandform(ref changes) => changes.apply(contents),
            Self::CopyLandform(ref copy) => copy.apply(contents),
            Self::AddLayer(ref new) => new.apply(contents),
            Self::SetLayer(ref changes) => changes.apply(contents),
            Self::RemoveLayer(ref name) => layers::remove(name, contents),
            Self::MergeDown(ref name) => layers::MergeDown::new(name, contents)?.apply(0, contents),
            Self::OnLayer(ref on_layer) => on_layer.apply(contents),
            Self::Island(ref island) => island.apply(layer, contents),
            Self::Chasm(ref chasm) => chasm.apply(layer, contents),
            Self::CopyLand(ref copy) => copy.check(contents),
            Self::ImportLand(ref import) => import.check(contents),
            Self::Road(ref road) => road.apply(layer, contents),
            Self::River(ref river) => river.apply(layer, contents),
            Self::MovePoint { ref spline, index, to, alone } => {
                spline::move_point(spline, index, to, alone, contents)
            }
            Self::AddPoint { ref spline, index, at } => spline::add_point(spline, index, at, contents),
            Self::RemovePoint { ref spline, index } => spline::remove_point(spline, index, contents),
            Self::SetSpline(ref changes) => changes.apply(contents),
            Self::LayAgain(ref name) => contents.layers.require_editable(contents.splines.named(name)?.layer),
            Self::Remove(ref name) => remove(name, contents),
            Self::ImportMaterial(ref import) => import.apply(contents),
            Self::SetMaterial(ref changes) => changes.apply(contents),
            Self::RemoveMaterial(ref name) => materials::remove_from_list(name, contents),
            Self::MaterialLimit(limit) => {
                within("MaterialLimit", limit, contents.header.material_limit..=MAX_PATCH_MATERIALS)?;
                contents.header.material_limit = limit;
                Ok(())
            }
            Self::Rules(ref rules) => {
                for rule in &rules.0 {
                    contents.materials.named(&rule.material)?;
                    rule.terrain_filter().check()?;
                }
                contents.rules = Arc::new(rules.clone());
                Ok(())
            }
            Self::Daylight(daylight) => {
                Arc::make_mut(&mut contents.environment).daylight = daylight;
                contents.environment.check()
            }
            Self::FoliageTint(strength) => {
                contents.set(&ItemId::FoliageTint, Some(Item::FoliageTint(strength)))
            }
            Self::Bookmark(ref bookmark) => {
                Arc::make_mut(&mut contents.environment).set_bookmark(bookmark.clone())
            }
            Self::RemoveBookmark(ref name) => Arc::make_mut(&mut contents.environment).remove_bookmark(name),
            Self::ImportModel { ref name, ref file } => props::import(name, file, contents),
            Self::RenameModel { ref model, ref name } => {
                props::change_model(model, contents, |model| model.name = name.trim().into())
            }
            Self::ScaleModel { ref model, scale } => {
                props::change_model(model, contents, |model| model.scale = scale)
            }
            Self::RemoveModel(ref name) => props::remove_from_list(name, contents),
            Self::Prop(ref new) => {
                new.to_props(contents).and_then(|_| contents.layers.require_editable(layer))
            }
            Self::SetProp(ref changes) => changes.check(contents),
            Self::RemoveProp { .. } => Ok(()),
            Self::Scatter(ref scatter) => scatter.apply(layer, contents),
            Self::SetScatter(ref changes) => changes.apply(contents),
            Self::ClearProps(ref clear) => clear.check(contents),
            Self::SlopeLimit(degrees) => {
                within("SlopeLimit", degrees, MapHeader::SLOPE_LIMIT)?;
                contents.header.slope_limit = degrees;
                Ok(())
            }
            Self::Grow(sides) => sides.apply(contents),
            Self::Crop(sides) => sides.reversed()?.apply(contents),
            Self::Within(ref within) => within.apply_to_contents(layer, contents),
            Self::Resolve(ref resolve) => resolve.apply(contents),
            Self::Budgets(budgets) => {
                budgets.check()?;
                contents.budgets = Arc::new(budgets);
                Ok(())
            }
            Self::ListMaterial { key, ref name } => materials::restore_to_list(key, name, contents),
            Self::Salvage(ref name) => {
                let is_known = MapPart::all().any(|part| part.file_name() == name && !part.is_essential());
                ensure!(is_known, "{name:?} is not a file that can be salvaged, as \"lava.ron\" is");
                Ok(())
            }
            Self::Evict { near } => {
                ensure!(near.is_finite(), "`near` must have finite coordinates");
                Ok(())
            }
        }
    }

    /// Computes the edit's result. The map does not change until the transaction is committed.
    pub fn prepare(&self, document: &Document) -> Result<Transaction> {
        self.prepare_with_progress(document, Progress::default())
    }

    pub fn prepare_with_progress(&self, document: &Document, progress: Progress) -> Result<Transaction> {
        let mut transaction = Transaction::begin(document);
        transaction.progress = progress;
        self.prepare_in(transaction, document)
    }

    /// Like [`Self::prepare`], in a transaction that has just begun.
    pub fn prepare_in(&self, mut transaction: Transaction, document: &Document) -> Result<Transaction> {
        self.apply_to_transaction(document, &mut transaction)?;
        Ok(transaction)
    }

    pub(super) fn apply_to_transaction(
        &self,
        document: &Document,
        transaction: &mut Transaction,
    ) -> Result<()> {
        if let Self::Within(within) = self {
            return within.apply_to_transaction(document, transaction);
        }
        let before = &document.contents;
        if let Self::OnLayer(on_layer) = self {
            on_layer.apply(&mut before.clone())?;
            transaction.layer = before.layers.find(&on_layer.layer)?.id;
            return on_layer.edit.apply_to_transaction(document, transaction);
        }
        self.apply_on_layer(transaction.layer, &mut transaction.contents)?;
        if let Some(area) = transaction.work_area {
            landform::confine_changed(before, area, &mut transaction.contents);
        }
        match self {
            Self::Stroke(stroke) => return StrokeApplier::new(stroke, before)?.finish(stroke, transaction),
            Self::CopyLand(copy) => transaction.by_hand(|transaction| copy.paste(transaction)),
            Self::ImportLand(import) => transaction.by_hand(|transaction| import.apply(transaction)),
            Self::RemoveMaterial(name) => {
                materials::remove_from_tiles(before.materials.named(name)?.key, transaction)
            }
            Self::LayAgain(name) => transaction
                .follow_objects(&[SplineReapply { id: before.splines.named(name)?.id, theirs: None }]),
            Self::MergeDown(name) => {
                layers::MergeDown::new(name, before)?.apply_to_transaction(before, transaction)
            }
            Self::AddLayer(new) if new.recover => {
                let added = transaction.contents.layers.above_base().next_back().map(|layer| layer.id);
                added.map_or(Ok(()), |id| layers::find_tiles(id, transaction))
            }
            Self::RemoveModel(name) => props::remove_props_of_model(name, before, transaction),
            Self::Scatter(scatter) if !scatter.is_wood() => scatter.place_loose_props(transaction),
            Self::Grow(_) | Self::Crop(_) => resize::resize_tiles(before.grid(), false, transaction),
            Self::Resolve(resolve) => resolve.apply_to_transaction(before, transaction),
            Self::Evict { near } => {
                transaction.by_hand(|transaction| eviction::enforce_material_limit(*near, transaction))
            }
            Self::Solidify(name) => {
                let pour = before.pours.named(name)?;
                transaction.by_hand(|transaction| solidify::solidify(pour, transaction))
            }
            Self::PourAgain => transaction.pour_again(|_, _| true),
            Self::MaterialLimit(_) => {
                layers::follow_material_limit(transaction);
                Ok(())
            }
            _ => {
                transaction.follow_objects(&[])?;
                self.apply_to_props(transaction)?;
                transaction.pour_from_new_vents(before)
            }
        }?;
        transaction.settle(before)
    }

    fn apply_to_props(&self, transaction: &mut Transaction) -> Result<()> {
        match *self {
            Self::Together(ref edits) => edits.iter().try_for_each(|edit| edit.apply_to_props(transaction)),
            Self::OnLayer(ref on_layer) => {
                let layer = transaction.contents.layers.find(&on_layer.layer)?.id;
                let outer = mem::replace(&mut transaction.layer, layer);
                on_layer.edit.apply_to_props(transaction)?;
                transaction.layer = outer;
                Ok(())
            }
            Self::Prop(ref new) => new.place(transaction),
            Self::SetProp(ref changes) => changes.apply(transaction),
            Self::RemoveProp { id, near } => props::remove(id, near, transaction),
            Self::ClearProps(ref clear) => clear.apply(transaction),
            _ => Ok(()),
        }
    }
}
