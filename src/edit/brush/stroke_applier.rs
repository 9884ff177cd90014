//! A stroke under way. It gathers how long the brush has lain on each sample; the result depends on that total and
//! on the ground before the stroke, and so not on how often it is worked out.

use std::cell::LazyCell;

use rayon::prelude::*;

use super::dabs::{self, Dab, Track};
use super::erosion::Eroder;
use super::footprint::Touch;
use super::mask::{Mask, smoothstep};
use super::painter::Painter;
use super::repainter::Repainter;
use super::sculpt::{self, sculpt};
use super::smooth::Smoother;
use super::stroke_buffer::{Exposure, Exposures, saturating};
use super::tip::Tip;
use crate::edit::kernels::tile_last_use::Itinerary;
use crate::edit::transaction::create_land;
use crate::edit::{Brush, Stroke, Transaction, spline};
use crate::error::Result;
use crate::lava::Area;
use crate::world::{Contents, Ground, PATCH_METRES, PatchCoord, Sheet};

/// Long work is done in parts of about this many ticks or patches, between which it can be cancelled.
const TICKS_AT_ONCE: usize = 120;
const PATCHES_AT_ONCE: usize = 64;
const PATCHES_REMEMBERED: usize = 2048;
/// The metres of sediment that just show, and that hide the ground.
const SEDIMENT_DEPTHS: (f32, f32) = (0.12, 0.7);

/// Erosion moves the ground by up to about this share of its size, so its limits fade over as many metres.
const FEATHER_PER_SIZE: f32 = 0.4;
/// Fewer patches than this are not worth waking another thread for.
pub(super) const PATCHES_PER_JOB: usize = 8;

enum Effect {
    Sculpt,
    Erode(Eroder),
    Holes { cuts: bool },
    Paint(Painter),
    Repaint,
    Smooth(Smoother),
}

pub(crate) struct Brushwork {
    tip: Tip,
    mask: Option<Mask>,
    effect: Effect,
    repainter: Option<Repainter>,
    exposures: Exposures,
    ticks_done: usize,
}

impl Brushwork {
    pub fn new(stroke: &Stroke, contents: &Contents) -> Result<Self> {
        stroke.check(contents)?;
        let effect = match &stroke.brush {
            Brush::Paint(material) => Effect::Paint(Painter::new(contents.materials.named(material)?.key)),
            Brush::AutoPaint | Brush::Replace(..) | Brush::Erase(_) => Effect::Repaint,
            Brush::Smooth if !stroke.is_spread() => Effect::Smooth(Smoother::default()),
            Brush::Erode | Brush::Thermal(_) => Effect::Erode(Eroder::new(stroke, contents.grid())),
            Brush::CutHole | Brush::FillHole => Effect::Holes { cuts: stroke.brush == Brush::CutHole },
            _ => Effect::Sculpt,
        };
        Ok(Self {
            tip: Tip::of(stroke, contents.grid())?,
            mask: Mask::of(stroke, &contents.materials)?,
            effect,
            repainter: None,
            exposures: Exposures::new(),
            ticks_done: 0,
        })
    }

    /// Catches up with a stroke whose path is still growing.
    pub fn advance(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        self.begin(stroke, transaction)?;
        let track = Track::of(stroke);
        self.run(&track, track.settled_ticks(), stroke, transaction)?;
        self.settle(transaction)
    }

    pub fn finish(self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        self.complete(stroke, transaction)?;
        if !stroke.brush.reworks_relief() || stroke.sheet != Sheet::Ground {
            return Ok(());
        }
        let dry = Stroke { sediment: None, makes_land: false, ..stroke.clone() };
        spline::follow_stroke(transaction, |bare| Self::new(&dry, &bare.contents)?.complete(&dry, bare))
    }

    fn complete(mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        if let Some(touch) = Touch::at_once(stroke, &self.tip)? {
            return transaction.in_blocks(touch.patches(&self.tip), |patches, transaction| {
                Self::new(stroke, &transaction.contents)?.press(&touch, patches, stroke, transaction)
            });
        }
        self.begin(stroke, transaction)?;
        let track = Track::of(stroke);
        let itinerary = LazyCell::new(|| {
            // A blur and an eviction look a little beyond the brush.
            let reach = |dab: Dab| {
                Area::around([dab.centre]).grown(2.0 * f64::from(stroke.radius) + 4.0 * PATCH_METRES)
            };
            let dabs = |tick| {
                dabs::repeated(track.dabs(tick, stroke), stroke)
                    .concat()
                    .into_iter()
                    .map(move |dab| (tick, reach(dab)))
            };
            Itinerary::of((0..track.ticks()).flat_map(dabs))
        });
        while self.ticks_done < track.ticks() {
            self.forget(|patch, tick| itinerary.comes_to(Area::around([patch.centre()]), tick));
            transaction.monitor.report(self.ticks_done as f32 / track.ticks() as f32)?;
            self.run(&track, track.ticks().min(self.ticks_done + TICKS_AT_ONCE), stroke, transaction)?;
        }
        self.settle(transaction)
    }

    /// Lets a long stroke go of the patches that are not `needed` at or after a tick.
    fn forget(&mut self, is_needed: impl Fn(PatchCoord, usize) -> bool) {
        let is_needed = |patch: &PatchCoord| is_needed(*patch, self.ticks_done);
        match &mut self.effect {
            Effect::Smooth(Smoother { patches }) if patches.len() > PATCHES_REMEMBERED => {
                patches.retain(|patch, _| is_needed(patch))
            }
            _ if self.exposures.len() > PATCHES_REMEMBERED => {
                self.exposures.retain(|patch, _| is_needed(patch))
            }
            _ => {}
        }
    }

    /// A touch that is all of its stroke.
    fn press(
        mut self,
        touch: &Touch,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        self.begin(stroke, transaction)?;
        for (part, some) in patches.chunks(PATCHES_AT_ONCE).enumerate() {
            transaction.monitor.report((part * PATCHES_AT_ONCE) as f32 / patches.len() as f32)?;
            self.work(touch, some, stroke, transaction)?;
            // An eviction paints the patches round it again; nothing else comes back to a patch.
            self.exposures.retain(|_, _| matches!(self.effect, Effect::Paint(_)));
        }
        self.settle(transaction)
    }

    fn begin(&mut self, stroke: &Stroke, transaction: &mut Transaction) -> Result<()> {
        transaction.sheet = stroke.sheet;
        if self.repainter.is_none() {
            self.repainter = Repainter::of(stroke, transaction)?;
        }
        Ok(())
    }

    fn settle(&mut self, transaction: &mut Transaction) -> Result<()> {
        self.repainter.as_mut().map_or(Ok(()), |repainter| repainter.settle(transaction))
    }

    fn run(
        &mut self,
        track: &Track,
        until: usize,
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let ticks =
            (self.ticks_done..until).flat_map(|tick| dabs::repeated(track.dabs(tick, stroke), stroke));
        self.ticks_done = self.ticks_done.max(until);
        if let Effect::Smooth(smoother) = &mut self.effect {
            return smoother.run(ticks, &self.tip, self.mask.as_ref(), stroke.strength, transaction);
        }
        let touch = Touch::of_dabs(ticks.flatten().collect::<Vec<Dab>>(), &self.tip);
        self.work(&touch, &transaction.allowed(touch.patches(&self.tip)), stroke, transaction)
    }

    fn work(
        &mut self,
        touch: &Touch,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let (before, strength) = (transaction.before(), stroke.strength);
        if let Effect::Erode(eroder) = &mut self.effect {
            eroder.prepare(patches, before, &transaction.monitor)?;
        }
        match self.effect {
            Effect::Sculpt | Effect::Erode(_) => {
                let heights = |patch, exposure: &Exposure| {
                    Ok((patch, sculpt(stroke, &before.heights(patch)?, exposure)))
                };
                let sculpted = self.expose(touch, patches, stroke, before, heights)?;

                sculpted.into_iter().try_for_each(|(patch, heights)| match stroke.makes_land {
                    true => create_land::set_growing(patch, heights, transaction),
                    false => transaction.set_heights(patch, heights),
                })?;
                self.fade_traces(patches, stroke, transaction)?;
            }
            Effect::Holes { cuts } => {
                let holes = |patch, exposure: &Exposure| {
                    let reached = exposure.effect(1.0, |seconds| f32::from(seconds > 0.0));
                    let is_hole = |(&was, share): (&bool, f32)| if share > 0.5 { cuts } else { was };
                    Ok((patch, before.holes(patch)?.iter().zip(reached).map(is_hole).collect()))
                };
                let cut = self.expose(touch, patches, stroke, before, holes)?;
                cut.into_iter().try_for_each(|(patch, holes)| transaction.set_holes(patch, holes))?;
            }
            _ => drop(self.expose(touch, patches, stroke, before, |_, _| Ok(()))?),
        }
        if let Effect::Paint(painter) = &mut self.effect {
            painter.resolve(strength, &self.exposures, patches, transaction)?;
        }
        let cover = |patch: PatchCoord| {
            let exposure = &self.exposures[&patch];
            let mut cover = exposure.effect(strength, saturating);
            for (cover, rise) in cover.iter_mut().zip(exposure.pattern.iter().flatten()) {
                *cover = smoothstep(SEDIMENT_DEPTHS.0, SEDIMENT_DEPTHS.1, *cover * rise);
            }
            cover
        };
        self.repainter
            .as_mut()
            .map_or(Ok(()), |repainter| repainter.paint(patches, cover, transaction.before()))
    }

    /// For the brushes that replace the ground.
    fn fade_traces(
        &self,
        patches: &[PatchCoord],
        stroke: &Stroke,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let shares = |patch: PatchCoord| match stroke.brush {
            Brush::Ramp => self.exposures[&patch].effect(1.0, |dose| dose),
            _ => self.exposures[&patch].effect(stroke.strength, saturating),
        };
        if matches!(stroke.brush, Brush::Flatten(_) | Brush::Ramp)
            && !transaction.contents.splines.list().is_empty()
        {
            for &patch in patches {
                transaction
                    .fade_traces(&*transaction.before().tiles.tile(patch.tile())?, patch, || shares(patch))?;
            }
        }
        Ok(())
    }

    /// Lays the touch on patches, and returns what `then` makes of each while it is in the cache.
    fn expose<T: Send>(
        &mut self,
        touch: &Touch,
        patches: &[PatchCoord],
        stroke: &Stroke,
        before: Ground,
        then: impl Fn(PatchCoord, &Exposure) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let jobs: Vec<_> = patches.iter().map(|&patch| (patch, self.exposures.remove(&patch))).collect();
        let fresh = |patch| {
            let pattern = match &self.effect {
                Effect::Erode(eroder) => Some(eroder.over(patch)),
                _ => sculpt::pattern(stroke, patch, before)?,
            };
            let shares = |mask: &Mask| match stroke.brush {
                Brush::Gullies if !mask.is_speckled() => mask.over(patch, 1, before),
                Brush::Erode | Brush::Thermal(_) | Brush::Gullies => {
                    mask.feathered(patch, FEATHER_PER_SIZE * stroke.feature_size(), before)
                }
                _ => mask.over(patch, 1, before),
            };
            Ok(Exposure::new(self.mask.as_ref().map(shares).transpose()?, pattern, before.grid.step))
        };
        let exposed = jobs.into_par_iter().with_min_len(PATCHES_PER_JOB).map(|(patch, so_far)| {
            let mut exposure = so_far.map_or_else(|| fresh(patch), Ok)?;
            touch.expose(&self.tip, patch, &mut exposure.seconds);
            Ok((then(patch, &exposure)?, (patch, exposure)))
        });
        let (results, exposed): (Vec<T>, Vec<_>) = exposed.collect::<Result<_>>()?;
        self.exposures.extend(exposed);
        Ok(results)
    }
}
