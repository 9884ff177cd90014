//! A stroke under way. It gathers how long the brush has lain on each sample; the result depends on that total and
//! on the ground before the stroke, and so not on how often it is worked out.

use std::cell::LazyCell;

use rayon::prelude::*;

use super::dabs::{self, Dab, StrokePath};
use super::erosion::Eroder;
use super::footprint::Footprint;
use super::mask::{BrushMask, smoothstep};
use super::painter::Painter;
use super::repainter::Repainter;
use super::sculpt::{self, sculpt};
use super::smooth::Smoother;
use super::stroke_buffer::{StrokeBuffer, StrokeBuffers, ease_out_cubic};
use super::tip::BrushTip;
use crate::edit::kernels::tile_last_use::TileLastUse;
use crate::edit::transaction::create_land;
use crate::edit::{Brush, Stroke, Transaction, spline};
use crate::error::Result;
use crate::lava::Area;
use crate::world::{Contents, Ground, PATCH_METRES, PatchCoord, Sheet};

/// Long work is done in parts of about this many ticks or patches, between which it can be cancelled.
const TICKS_PER_BATCH: usize = 120;
const PATCHES_PER_BATCH: usize = 64;
const MAX_CACHED_PATCHES: usize = 2048;
/// The metres of sediment that just show, and that hide the ground.
const SEDIMENT_DEPTHS: (f32, f32) = (0.12, 0.7);

/// Erosion moves the ground by up to about this share of its size, so its limits fade over as many metres.
const FEATHER_PER_SIZE: f32 = 0.4;
/// Fewer patches than this are not worth waking another thread for.
pub(super) const PATCHES_PER_JOB: usize = 8;

enum BrushEffect {
    Sculpt,
    Erode(Eroder),
    Holes { cuts: bool },
    Paint(Painter),
    Repaint,
    Smooth(Smoother),
}

pub(crate) struct StrokeApplier {
    tip: BrushTip,
    mask: Option<BrushMask>,
    effect: BrushEffect,
    repainter: Option<Repainter>,
    buffers: StrokeBuffers,
    ticks_done: usize,
}

impl StrokeApplier {
    pub fn new(stroke: &Stroke, contents: &Contents) -> Result<Self> {
        stroke.check(contents)?;
        let effect = match &stroke.brush {
            Brush::Paint(material) => {
                BrushEffect::Paint(Painter::new(contents.materials.named(material)?.key))
            }
            Brush::AutoPaint | Brush::Replace(..) | Brush::Erase(_) => BrushEffect::Repaint,
            Brush::Smooth if !stroke.is_area_fill() => BrushEffect::Smooth(Smoother::default()),
            Brush::Erode | Brush::Thermal(_) => BrushEffect::Erode(Eroder::new(stroke, contents.grid())),
            Brush::CutHole | Brush::FillHole => BrushEffect::Holes { cuts: stroke.brush == Brush::CutHole },
            _ => BrushEffect::Sculpt,
        };
        Ok(Self {
            tip: BrushTip::from_stroke(stroke, contents.grid())?,
            mask: BrushMask::from_stroke(stroke, &contents.materials)?,
            effect,
            repainter: None,
            buffers: StrokeBuffers::new(),
            ticks_done: 0,
        })
    }

    /// Catches up with a stroke whose path is still growing.
    pub fn advance(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        self.begin(stroke, transaction)?;
        let track = StrokePath::from_stroke(stroke);
        self.run_ticks(&track, track.finalised_ticks(), stroke, transaction)?;
        self.flush_repaint(transaction)
    }

    pub fn finish(self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        self.run_to_end(stroke, transaction)?;
        if !stroke.brush.depends_on_heights() || stroke.sheet != Sheet::Ground {
            return Ok(());
        }
        let dry = Stroke { sediment: None, makes_land: false, ..stroke.clone() };
        spline::update_traces_after_stroke(transaction, |bare| {
            Self::new(&dry, &bare.contents)?.run_to_end(&dry, bare)
        })
    }

    fn run_to_end(mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        if let Some(touch) = Footprint::instantaneous(stroke, &self.tip)? {
            return transaction.in_blocks(touch.patches(&self.tip), |patches, transaction| {
                Self::new(stroke, &transaction.contents)?.apply_at_once(&touch, patches, stroke, transaction)
            });
        }
        self.begin(stroke, transaction)?;
        let track = StrokePath::from_stroke(stroke);
        let itinerary = LazyCell::new(|| {
            // A blur and an eviction look a little beyond the brush.
            let reach = |dab: Dab| {
                Area::from_points([dab.centre]).expanded(2.0 * f64::from(stroke.radius) + 4.0 * PATCH_METRES)
            };
            let dabs = |tick| {
                dabs::symmetry_copies(track.dabs(tick, stroke), stroke)
                    .concat()
                    .into_iter()
                    .map(move |dab| (tick, reach(dab)))
            };
            TileLastUse::from_steps((0..track.ticks()).flat_map(dabs))
        });
        while self.ticks_done < track.ticks() {
            self.drop_unneeded_patches(|patch, tick| {
                itinerary.is_needed_from(Area::from_points([patch.centre()]), tick)
            });
            transaction.progress.report(self.ticks_done as f32 / track.ticks() as f32)?;
            self.run_ticks(
                &track,
                track.ticks().min(self.ticks_done + TICKS_PER_BATCH),
                stroke,
                transaction,
            )?;
        }
        self.flush_repaint(transaction)
    }

    /// Lets a long stroke go of the patches that are not `needed` at or after a tick.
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

    /// A touch that is all of its stroke.
    fn apply_at_once(
        mut self,
        touch: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        self.begin(stroke, transaction)?;
        for (part, some) in patches.chunks(PATCHES_PER_BATCH).enumerate() {
            transaction.progress.report((part * PATCHES_PER_BATCH) as f32 / patches.len() as f32)?;
            self.apply_footprint(touch, some, stroke, transaction)?;
            // An eviction paints the patches round it again; nothing else comes back to a patch.
            self.buffers.retain(|_, _| matches!(self.effect, BrushEffect::Paint(_)));
        }
        self.flush_repaint(transaction)
    }

    fn begin(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        transaction.sheet = stroke.sheet;
        if self.repainter.is_none() {
            self.repainter = Repainter::from_stroke(stroke, transaction)?;
        }
        Ok(())
    }

    fn flush_repaint(&mut self, transaction: &mut Transaction) -> Result<()> {
        self.repainter.as_mut().map_or(Ok(()), |repainter| repainter.flush(transaction))
    }

    fn run_ticks(
        &mut self,
        track: &StrokePath,
        until: usize,
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let ticks =
            (self.ticks_done..until).flat_map(|tick| dabs::symmetry_copies(track.dabs(tick, stroke), stroke));
        self.ticks_done = self.ticks_done.max(until);
        if let BrushEffect::Smooth(smoother) = &mut self.effect {
            return smoother.run(ticks, &self.tip, self.mask.as_ref(), stroke.strength, transaction);
        }
        let touch = Footprint::from_dabs(ticks.flatten().collect::<Vec<Dab>>(), &self.tip);
        self.apply_footprint(
            &touch,
            &transaction.filter_allowed(touch.patches(&self.tip)),
            stroke,
            transaction,
        )
    }

    fn apply_footprint(
        &mut self,
        touch: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (before, strength) = (transaction.ground_before(), stroke.strength);
        if let BrushEffect::Erode(eroder) = &mut self.effect {
            eroder.prepare(patches, before, &transaction.progress)?;
        }
        match self.effect {
            BrushEffect::Sculpt | BrushEffect::Erode(_) => {
                let heights = |patch, exposure: &StrokeBuffer| {
                    Ok((patch, sculpt(stroke, &before.heights(patch)?, exposure)))
                };
                let sculpted = self.accumulate(touch, patches, stroke, before, heights)?;

                sculpted.into_iter().try_for_each(|(patch, heights)| match stroke.makes_land {
                    true => create_land::set_heights_creating_land(patch, heights, transaction),
                    false => transaction.set_heights(patch, heights),
                })?;
                self.fade_traces(patches, stroke, transaction)?;
            }
            BrushEffect::Holes { cuts } => {
                let holes = |patch, exposure: &StrokeBuffer| {
                    let reached = exposure.influence(1.0, |seconds| f32::from(seconds > 0.0));
                    let is_hole = |(&was, share): (&bool, f32)| if share > 0.5 { cuts } else { was };
                    Ok((patch, before.holes(patch)?.iter().zip(reached).map(is_hole).collect()))
                };
                let cut = self.accumulate(touch, patches, stroke, before, holes)?;
                cut.into_iter().try_for_each(|(patch, holes)| transaction.set_holes(patch, holes))?;
            }
            _ => drop(self.accumulate(touch, patches, stroke, before, |_, _| Ok(()))?),
        }
        if let BrushEffect::Paint(painter) = &mut self.effect {
            painter.apply(strength, &self.buffers, patches, transaction)?;
        }
        let cover = |patch: PatchCoord| {
            let exposure = &self.buffers[&patch];
            let mut cover = exposure.influence(strength, ease_out_cubic);
            for (cover, rise) in cover.iter_mut().zip(exposure.height_pattern.iter().flatten()) {
                *cover = smoothstep(SEDIMENT_DEPTHS.0, SEDIMENT_DEPTHS.1, *cover * rise);
            }
            cover
        };
        self.repainter
            .as_mut()
            .map_or(Ok(()), |repainter| repainter.paint(patches, cover, transaction.ground_before()))
    }

    /// For the brushes that replace the ground.
    fn fade_traces(
        &self,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let shares = |patch: PatchCoord| match stroke.brush {
            Brush::Ramp => self.buffers[&patch].influence(1.0, |dose| dose),
            _ => self.buffers[&patch].influence(stroke.strength, ease_out_cubic),
        };
        if matches!(stroke.brush, Brush::Flatten(_) | Brush::Ramp)
            && !transaction.contents.splines.list().is_empty()
        {
            for &patch in patches {
                transaction.fade_traces(
                    &*transaction.ground_before().tiles.tile(patch.tile())?,
                    patch,
                    || shares(patch),
                )?;
            }
        }
        Ok(())
    }

    /// Lays the touch on patches, and returns what `then` makes of each while it is in the cache.
    fn accumulate<T: Send>(
        &mut self,
        touch: &Footprint,
        patches: &[PatchCoord],
        stroke: &Stroke,
        before: Ground,
        then: impl Fn(PatchCoord, &StrokeBuffer) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let jobs: Vec<_> = patches.iter().map(|&patch| (patch, self.buffers.remove(&patch))).collect();
        let fresh = |patch| {
            let pattern = match &self.effect {
                BrushEffect::Erode(eroder) => Some(eroder.patch_delta(patch)),
                _ => sculpt::height_pattern(stroke, patch, before)?,
            };
            let shares = |mask: &BrushMask| match stroke.brush {
                Brush::Gullies if !mask.is_high_frequency() => mask.weights(patch, 1, before),
                Brush::Erode | Brush::Thermal(_) | Brush::Gullies => {
                    mask.feathered_weights(patch, FEATHER_PER_SIZE * stroke.feature_size(), before)
                }
                _ => mask.weights(patch, 1, before),
            };
            Ok(StrokeBuffer::new(self.mask.as_ref().map(shares).transpose()?, pattern, before.grid.step))
        };
        let exposed = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, so_far)| {
            let mut exposure = so_far.map_or_else(|| fresh(patch), Ok)?;
            touch.accumulate(&self.tip, patch, &mut exposure.seconds);
            Ok((then(patch, &exposure)?, (patch, exposure)))
        });
        let (results, exposed): (Vec<T>, Vec<_>) = exposed.collect::<Result<_>>()?;
        self.buffers.extend(exposed);
        Ok(results)
    }
}
