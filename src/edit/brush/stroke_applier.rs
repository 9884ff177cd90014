//! Applies a stroke incrementally, by accumulating the brush time at each sample. The result depends only on that total
//! and on the terrain before the stroke, not on how often it is updated.

use std::cell::LazyCell;

use rayon::prelude::*;

use super::PATCHES_PER_JOB;
use super::dabs::{self, Dab, StrokePath};
use super::erosion::Eroder;
use super::footprint::Footprint;
use super::kinds::BrushMethod;
use super::mask::BrushMask;
use super::painter::Painter;
use super::repainter::Repainter;
use super::sculpt::{self, sculpt};
use super::smooth::Smoother;
use super::spared_paint::SparedPaint;
use super::stroke_buffer::{StrokeBuffer, StrokeBuffers, ease_out_cubic};
use super::tip::BrushTip;
use crate::edit::kernels::tile_last_use::TileLastUse;
use crate::edit::transaction::create_land;
use crate::edit::{Brush, Stroke, Transaction, layers, spline};
use crate::error::{Result, ensure};
use crate::lava::{Area, Colour};
use crate::math::interpolate::smoothstep;
use crate::world::{BASE_LAYER, Contents, Ground, PATCH_METRES, PatchCoord, Sheet, Tint};

/// Long strokes run in batches of about this many ticks or patches, and can be cancelled between batches.
const TICKS_PER_BATCH: usize = 120;
const PATCHES_PER_BATCH: usize = 64;
const MAX_CACHED_PATCHES: usize = 2048;
/// The depths in metres at which sediment starts to show, and at which it hides the ground.
const SEDIMENT_DEPTHS: (f32, f32) = (0.12, 0.7);

/// Erosion moves the ground by up to about this fraction of its feature size, so its mask fades over that distance.
const FEATHER_PER_SIZE: f32 = 0.4;

enum BrushEffect {
    Sculpt,
    Erode(Eroder),
    Holes { cuts: bool },
    Paint(Painter),
    Repaint,
    Tint(Option<Colour>),
    EraseLayer,
    Smooth(Smoother),
}

pub(crate) struct StrokeApplier {
    tip: BrushTip,
    mask: Option<BrushMask>,
    spared: Option<SparedPaint>,
    effect: BrushEffect,
    repainter: Option<Repainter>,
    buffers: StrokeBuffers,
    ticks_done: usize,
}

impl StrokeApplier {
    pub fn new(stroke: &Stroke, contents: &Contents) -> Result<Self> {
        stroke.check(contents)?;
        let effect = match stroke.brush.method() {
            BrushMethod::Paint(material) => {
                BrushEffect::Paint(Painter::new(contents.materials.named(material)?.key))
            }
            BrushMethod::Repaint => BrushEffect::Repaint,
            BrushMethod::Tint(colour) => BrushEffect::Tint(colour),
            BrushMethod::EraseLayer => BrushEffect::EraseLayer,
            BrushMethod::Smooth if !stroke.is_area_fill() => BrushEffect::Smooth(Smoother::default()),
            BrushMethod::Erode => BrushEffect::Erode(Eroder::new(stroke, contents.grid())),
            BrushMethod::Holes { cuts } => BrushEffect::Holes { cuts },
            BrushMethod::Displace | BrushMethod::Filter | BrushMethod::Smooth => BrushEffect::Sculpt,
        };
        Ok(Self {
            tip: BrushTip::from_stroke(stroke, contents.grid())?,
            mask: BrushMask::from_stroke(stroke, &contents.materials)?,
            effect,
            spared: None,
            repainter: None,
            buffers: StrokeBuffers::new(),
            ticks_done: 0,
        })
    }

    /// Catches up with a stroke whose path is still growing.
    pub fn advance(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        self.begin(stroke, transaction)?;
        let path = StrokePath::from_stroke(stroke);
        self.run_ticks(&path, path.finalised_ticks(), stroke, transaction)?;
        self.flush_repaint(transaction)
    }

    pub fn finish(self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        let before = transaction.contents.clone();
        self.run_to_end(stroke, transaction)?;
        if stroke.brush.depends_on_heights() && stroke.sheet == Sheet::Ground {
            let heights_only = Stroke { sediment: None, makes_land: false, ..stroke.clone() };
            spline::update_deltas_after_stroke(transaction, |without_splines| {
                Self::new(&heights_only, &without_splines.contents)?
                    .run_to_end(&heights_only, without_splines)
            })?;
        }
        transaction.capture(&*transaction.base.clone())?;
        super::refill::remember(stroke, transaction)?;
        transaction.settle(&before)
    }

    fn run_to_end(mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        if let Some(footprint) = Footprint::instantaneous(stroke, &self.tip)? {
            return transaction.in_blocks(footprint.patches(&self.tip), |patches, transaction| {
                Self::new(stroke, &transaction.contents)?.apply_at_once(
                    &footprint,
                    patches,
                    stroke,
                    transaction,
                )
            });
        }
        self.begin(stroke, transaction)?;
        let path = StrokePath::from_stroke(stroke);
        let last_use = LazyCell::new(|| {
            // Blurs and evictions read a little beyond the brush.
            let dab_bounds = |dab: Dab| {
                Area::from_points([dab.centre]).expanded(2.0 * f64::from(stroke.radius) + 4.0 * PATCH_METRES)
            };
            let dabs = |tick| {
                dabs::symmetry_copies(path.dabs(tick, stroke), stroke)
                    .concat()
                    .into_iter()
                    .map(move |dab| (tick, dab_bounds(dab)))
            };
            TileLastUse::from_steps((0..path.ticks()).flat_map(dabs))
        });
        while self.ticks_done < path.ticks() {
            self.drop_unneeded_patches(|patch, tick| {
                last_use.is_needed_from(Area::from_points([patch.centre()]), tick)
            });
            transaction.progress.report(self.ticks_done as f32 / path.ticks() as f32)?;
            let until = path.ticks().min(self.ticks_done + TICKS_PER_BATCH);
            self.run_ticks(&path, until, stroke, transaction)?;
        }
        self.flush_repaint(transaction)
    }

    /// Bounds a long stroke's memory by dropping the patches that no later tick needs.
    fn drop_unneeded_patches(&mut self, is_needed: impl Fn(PatchCoord, usize) -> bool) {
        let is_needed = |patch: &PatchCoord| is_needed(*patch, self.ticks_done);
        match &mut self.effect {
            BrushEffect::Smooth(Smoother { patches }) if patches.len() > MAX_CACHED_PATCHES => {
                patches.retain(|patch, _| is_needed(patch))
            }
            _ if self.buffers.len() > MAX_CACHED_PATCHES => self.buffers.retain(|patch, _| is_needed(patch)),
            _ => {}
        }
    }

    /// Applies a footprint that makes up the whole stroke.
    fn apply_at_once(
        mut self,
        footprint: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        self.begin(stroke, transaction)?;
        for (index, batch) in patches.chunks(PATCHES_PER_BATCH).enumerate() {
            transaction.progress.report((index * PATCHES_PER_BATCH) as f32 / patches.len() as f32)?;
            self.apply_footprint(footprint, batch, stroke, transaction)?;
            // An eviction repaints the neighbouring patches, so Paint keeps its buffers. No other brush revisits a
            // patch.
            if !matches!(self.effect, BrushEffect::Paint(_)) {
                self.buffers.clear();
            }
        }
        self.flush_repaint(transaction)
    }

    fn begin(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        layers::require_paintable(transaction.layer, &transaction.contents)?;
        ensure!(
            stroke.brush != Brush::EraseLayer || transaction.layer != BASE_LAYER,
            "nothing lies under the base layer; choose another layer to erase"
        );
        transaction.sheet = stroke.sheet;
        if self.repainter.is_none() {
            self.repainter = Repainter::from_stroke(stroke, transaction)?;
            self.spared = (stroke.brush == Brush::AutoPaint)
                .then(|| SparedPaint::new(stroke.keeps_hand_paint, transaction.layer, &transaction.contents));
        }
        Ok(())
    }

    fn flush_repaint(&mut self, transaction: &mut Transaction) -> Result<()> {
        if let Some(repainter) = &mut self.repainter {
            repainter.flush(transaction)?;
        }
        Ok(())
    }

    fn run_ticks(
        &mut self,
        path: &StrokePath,
        until: usize,
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let ticks =
            (self.ticks_done..until).flat_map(|tick| dabs::symmetry_copies(path.dabs(tick, stroke), stroke));
        self.ticks_done = self.ticks_done.max(until);
        if let BrushEffect::Smooth(smoother) = &mut self.effect {
            return smoother.run(ticks, &self.tip, self.mask.as_ref(), stroke.strength, transaction);
        }
        let footprint = Footprint::from_dabs(ticks.flatten().collect::<Vec<Dab>>(), &self.tip);
        let patches = transaction.filter_allowed(footprint.patches(&self.tip));
        self.apply_footprint(&footprint, &patches, stroke, transaction)
    }

    fn apply_footprint(
        &mut self,
        footprint: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let before = transaction.ground_before();
        let strength = stroke.strength;
        if let BrushEffect::Erode(eroder) = &mut self.effect {
            eroder.prepare(patches, before, &transaction.progress)?;
        }
        match self.effect {
            BrushEffect::Sculpt | BrushEffect::Erode(_) => {
                let heights = |patch, buffer: &StrokeBuffer| {
                    Ok((patch, sculpt(stroke, &before.heights(patch)?, buffer)))
                };
                let sculpted = self.accumulate(footprint, patches, stroke, before, heights)?;
                for (patch, heights) in sculpted {
                    if stroke.makes_land {
                        create_land::set_heights_creating_land(patch, heights, transaction)?;
                    } else {
                        transaction.set_heights(patch, heights)?;
                    }
                }
                self.fade_spline_deltas(patches, stroke, transaction)?;
            }
            BrushEffect::Holes { cuts } => {
                let holes = |patch, buffer: &StrokeBuffer| {
                    let reached = buffer.influence(1.0, |seconds| f32::from(seconds > 0.0));
                    let is_hole = |(&was, influence): (&bool, f32)| if influence > 0.5 { cuts } else { was };
                    Ok((patch, before.holes(patch)?.iter().zip(reached).map(is_hole).collect()))
                };
                let cut = self.accumulate(footprint, patches, stroke, before, holes)?;
                for (patch, holes) in cut {
                    transaction.set_holes(patch, holes)?;
                }
            }
            BrushEffect::Tint(colour) => {
                let tinted = |patch, buffer: &StrokeBuffer| {
                    let tint = |(&old, weight): (&Tint, f32)| match colour {
                        Some(colour) => Tint::full(colour).over(old, weight),
                        None => Tint::from_premultiplied(old.premultiplied() * (1.0 - weight)),
                    };
                    Ok((
                        patch,
                        transaction
                            .layer_tint(patch)?
                            .iter()
                            .zip(buffer.influence(strength, ease_out_cubic))
                            .map(tint)
                            .collect(),
                    ))
                };
                for (patch, tint) in self.accumulate(footprint, patches, stroke, before, tinted)? {
                    transaction.set_layer_tint(patch, tint)?;
                }
            }
            BrushEffect::EraseLayer => {
                let weights =
                    |patch, buffer: &StrokeBuffer| Ok((patch, buffer.influence(strength, ease_out_cubic)));
                for (patch, mut weights) in self.accumulate(footprint, patches, stroke, before, weights)? {
                    for (weight, falloff) in
                        weights.iter_mut().zip(transaction.border_falloff(patch).unwrap_or_default())
                    {
                        *weight *= falloff;
                    }
                    layers::erase_land(patch, &weights, transaction)?;
                    layers::erase_props(patch, &weights, transaction)?;
                }
            }
            _ => {
                self.accumulate(footprint, patches, stroke, before, |_, _| Ok(()))?;
            }
        }
        if let BrushEffect::Paint(painter) = &mut self.effect {
            painter.apply(strength, &self.buffers, patches, transaction)?;
        }
        let opacity = |patch: PatchCoord| {
            let buffer = &self.buffers[&patch];
            let mut opacity = buffer.influence(strength, ease_out_cubic);
            for (opacity, rise) in opacity.iter_mut().zip(buffer.height_pattern.iter().flatten()) {
                *opacity = smoothstep(SEDIMENT_DEPTHS.0, SEDIMENT_DEPTHS.1, *opacity * rise);
            }
            opacity
        };
        if let Some(repainter) = &mut self.repainter {
            repainter.paint(patches, opacity, transaction)?;
        }
        Ok(())
    }

    /// Fades out the splines' stored height deltas under the brushes that replace the ground, Flatten and Ramp.
    fn fade_spline_deltas(
        &self,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let influence = |patch: PatchCoord| match stroke.brush {
            Brush::Ramp => self.buffers[&patch].influence(1.0, |dose| dose),
            _ => self.buffers[&patch].influence(stroke.strength, ease_out_cubic),
        };
        if matches!(stroke.brush, Brush::Flatten(_) | Brush::Ramp)
            && !transaction.contents.splines.list().is_empty()
        {
            for &patch in patches {
                let tile = transaction.ground_before().tiles.tile(patch.tile())?;
                transaction.fade_spline_deltas(&tile, patch, || influence(patch))?;
            }
        }
        Ok(())
    }

    /// Accumulates the footprint on each patch, and calls `then` on its buffer while that is still in the CPU cache.
    /// Returns the results.
    fn accumulate<T: Send>(
        &mut self,
        footprint: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        before: Ground,
        then: impl Fn(PatchCoord, &StrokeBuffer) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let jobs: Vec<_> = patches.iter().map(|&patch| (patch, self.buffers.remove(&patch))).collect();
        let new_buffer = |patch| {
            let pattern = match &self.effect {
                BrushEffect::Erode(eroder) => Some(eroder.patch_delta(patch)),
                _ => sculpt::height_pattern(stroke, patch, before)?,
            };
            let mask_weights = |mask: &BrushMask| match stroke.brush {
                Brush::Gullies if !mask.is_high_frequency() => mask.weights(patch, 1, before),
                Brush::Erode | Brush::Thermal(_) | Brush::Gullies => {
                    mask.feathered_weights(patch, FEATHER_PER_SIZE * stroke.feature_size(), before)
                }
                _ => mask.weights(patch, 1, before),
            };
            let mut mask = self.mask.as_ref().map(mask_weights).transpose()?;
            if let Some(spared) = &self.spared {
                spared.apply(
                    patch,
                    before,
                    mask.get_or_insert_with(|| vec![1.0; before.grid.step.patch_samples()]),
                )?;
            }
            Ok(StrokeBuffer::new(mask, pattern, before.grid.step))
        };
        let buffers = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, cached)| {
            let mut buffer = cached.map_or_else(|| new_buffer(patch), Ok)?;
            footprint.accumulate(&self.tip, patch, &mut buffer.seconds);
            Ok((then(patch, &buffer)?, (patch, buffer)))
        });
        let (results, buffers): (Vec<T>, Vec<_>) = buffers.collect::<Result<_>>()?;
        self.buffers.extend(buffers);
        Ok(results)
    }
}
