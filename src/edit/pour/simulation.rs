//! Runs a pour from its vent's opening until it rests. Blocks are added as the lava nears them, and sleep while
//! nothing moves in or beside them, so time and memory follow the wet area.

use std::collections::BTreeMap;

use glam::IVec2;
use rayon::prelude::*;

use super::bed::Bed;
use super::block::{Block, BlockMotion, Cells, MAX_OUTFLOW, gather};
use super::recorder::Recorder;
use crate::error::Result;
use crate::lava::{BLOCK_CELLS, BLOCK_SIDE, FlowField, FlowRecord, Vent};
use crate::progress::Progress;

/// The Courant number: the cells that the fastest lava crosses in a step.
const COURANT: f32 = 0.7 * MAX_OUTFLOW;
/// In seconds. It limits the lava's speed to 6 m/s.
const MIN_STEP: f64 = 0.04;
const MAX_STEP_GROWTH: f64 = 1.05;
/// The same once the vent has closed. A pond sloshes for about a thousand steps, and longer ones would keep it going.
const SETTLING_STEP_GROWTH: f64 = 1.003;
/// A step is at most this share of the time so far, which keeps the lag of the relaxed fluxes as small a share.
const MAX_STEP_SHARE: f64 = 1.0 / 300.0;
/// A front crosses at most a cell in this many steps.
const STEPS_PER_OBSERVATION: u64 = 4;
/// Once the vent has closed, the flow is at rest when no lava is faster than this, in m/s.
const REST_SPEED: f32 = 2e-4;
const SNAPSHOTS_WHILE_OPEN: f64 = 10.0;
/// Fewer blocks than this are not worth waking other threads for.
const MIN_PARALLEL_BLOCKS: usize = 48;
const DRY: Cells = [0.0; BLOCK_CELLS];

struct Entry {
    at: IVec2,
    block: Box<Block>,
    recorder: Box<Recorder>,
    /// The indices of the 3×3 blocks round it, in rows from the south-west.
    around: [Option<usize>; 9],
    next_depths: Box<Cells>,
    motion: BlockMotion,
    is_awake: bool,
}

pub(crate) struct Simulation<'a> {
    vent: Vent,
    bed: Bed<'a>,
    indices: BTreeMap<[i32; 2], usize>,
    entries: Vec<Entry>,
    depths: Vec<Cells>,
    /// The vent's cells, as a block's index and the cell's, each with the metres that it gains a second.
    sources: Vec<(usize, usize, f32)>,
    seconds: f64,
    observed: f64,
    step: f64,
    last_step: f32,
    tick: f64,
    snapshots: Vec<u16>,
    is_at_rest: bool,
    is_cut_short: bool,
}

fn neighbour_offset(slot: usize) -> IVec2 {
    IVec2::new(slot as i32 % 3, slot as i32 / 3) - 1
}

/// The cells that a vent feeds, each with its share.
pub(crate) fn vent_cells(vent: &Vent) -> Vec<(IVec2, f32)> {
    let radius = vent.radius();
    let reach = radius.ceil() as i32;
    let middle = vent.at.round().as_ivec2();
    let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| middle + IVec2::new(x, y)));
    let weight = |cell: IVec2| (1.0 - cell.as_dvec2().distance_squared(vent.at) / (radius * radius)) as f32;
    let cells = Vec::from_iter(square.map(|cell| (cell, weight(cell))).filter(|&(_, weight)| weight > 0.0));
    let total: f32 = cells.iter().map(|(_, weight)| weight).sum();
    cells.into_iter().map(|(cell, weight)| (cell, weight / total)).collect()
}

impl<'a> Simulation<'a> {
    pub fn new(vent: Vent, bed: Bed<'a>) -> Result<Self> {
        let mut simulation = Self {
            vent,
            bed,
            indices: BTreeMap::new(),
            entries: Vec::new(),
            depths: Vec::new(),
            sources: Vec::new(),
            seconds: 0.0,
            observed: 0.0,
            step: MIN_STEP,
            last_step: MIN_STEP as f32,
            tick: f64::from(vent.duration() / f32::from(u16::MAX)),
            snapshots: Vec::new(),
            is_at_rest: false,
            is_cut_short: false,
        };
        for (cell, share) in vent_cells(&vent) {
            let side = IVec2::splat(BLOCK_SIDE);
            let block = simulation.block_at(cell.div_euclid(side))?;
            let within = cell.rem_euclid(side);
            let index = (within.y * BLOCK_SIDE + within.x) as usize;
            if simulation.entries[block].block.holds[index] > 0.0 {
                simulation.sources.push((block, index, share * vent.rate));
            }
        }
        Ok(simulation)
    }

    fn block_at(&mut self, at: IVec2) -> Result<usize> {
        if let Some(&index) = self.indices.get(&at.to_array()) {
            return Ok(index);
        }
        let block = Box::new(Block::new(at, &self.bed.block(at)?, &self.vent));
        let index = self.entries.len();
        self.indices.insert(at.to_array(), index);
        self.depths.push(DRY);
        self.entries.push(Entry {
            at,
            block,
            recorder: Box::default(),
            around: [None; 9],
            next_depths: Box::new(DRY),
            motion: BlockMotion::default(),
            is_awake: true,
        });
        for slot in 0..9 {
            if let Some(&other) = self.indices.get(&(at + neighbour_offset(slot)).to_array()) {
                self.entries[index].around[slot] = Some(other);
                self.entries[other].around[8 - slot] = Some(index);
            }
        }
        Ok(index)
    }

    /// Adds the blocks that a block's lava touches, before any can flow into them.
    fn grow_round(&mut self, index: usize) -> Result<()> {
        const SIDE: usize = BLOCK_SIDE as usize;
        // The slot of each side's neighbour, and the first cell and the stride of that side.
        for (slot, first, stride) in
            [(1, 0, 1), (3, 0, SIDE), (5, SIDE - 1, SIDE), (7, BLOCK_CELLS - SIDE, 1)]
        {
            if self.entries[index].around[slot].is_none()
                && self.depths[index][first..].iter().step_by(stride).take(SIDE).any(|&depth| depth > 0.0)
            {
                self.block_at(self.entries[index].at + neighbour_offset(slot))?;
            }
        }
        Ok(())
    }

    fn is_vent_open(&self) -> bool {
        self.seconds < self.vent.seconds.into()
    }

    /// Takes one step, and returns the highest speed.
    fn advance(&mut self, until: f64, observes: bool) -> Result<f32> {
        // The steps up to a snapshot are even, since a sudden short one would jolt the fluxes.
        let steps_left = ((until - self.seconds) / self.step).ceil();
        let step = (until - self.seconds) / steps_left;
        let steps = [std::mem::replace(&mut self.last_step, step as f32), step as f32];
        let feeding = (f64::from(self.vent.seconds) - self.seconds).clamp(0.0, step) as f32;
        self.seconds = if steps_left == 1.0 { until } else { self.seconds + step };
        let (depths, mobility) = (&self.depths, self.vent.mobility());
        let times = [self.observed as f32, self.seconds as f32];
        let advance = |entry: &mut Entry| {
            let around = entry.around.map(|index| index.map_or(&DRY, |index| &depths[index]));
            entry.motion = entry.block.advance(around, mobility, steps, &mut entry.next_depths);
            if observes || !entry.motion.is_moving {
                entry.recorder.observe(&entry.block, &gather(around), times);
            }
        };
        let awake = self.entries.iter().filter(|entry| entry.is_awake).count();
        if awake < MIN_PARALLEL_BLOCKS {
            self.entries.iter_mut().filter(|entry| entry.is_awake).for_each(advance);
        } else {
            self.entries.par_iter_mut().with_min_len(8).filter(|entry| entry.is_awake).for_each(advance);
        }
        if observes {
            self.observed = self.seconds;
        }
        for (entry, depths) in self.entries.iter().zip(&mut self.depths).filter(|(entry, _)| entry.is_awake) {
            *depths = *entry.next_depths;
        }
        for &(block, cell, rise) in self.sources.iter().filter(|_| feeding > 0.0) {
            self.depths[block][cell] += rise * feeding;
            self.entries[block].motion.is_moving = true;
        }
        for index in 0..self.entries.len() {
            if self.entries[index].motion.is_moving {
                self.grow_round(index)?;
            }
        }
        for index in 0..self.entries.len() {
            let mut around = self.entries[index].around.into_iter().flatten();
            self.entries[index].is_awake = around.any(|other| self.entries[other].motion.is_moving);
        }
        Ok(self.entries.iter().map(|entry| entry.motion.speed).fold(0.0, f32::max))
    }

    /// Snapshots are even while the vent is open, and then ever further apart.
    fn next_snapshot(&self) -> u16 {
        let open = f64::from(self.vent.seconds);
        let gap = (open / SNAPSHOTS_WHILE_OPEN).max(0.5 * (self.seconds - open)).max(30.0 * self.tick);
        let last = self.snapshots.last().copied().unwrap_or(0);
        let next = last.saturating_add((gap / self.tick).round() as u16);
        // A sliver at the end joins the span before it.
        if u16::MAX - next < 30 { u16::MAX } else { next }
    }

    pub fn is_finished(&self) -> bool {
        self.sources.is_empty()
            || self.is_at_rest
            || self.is_cut_short
            || self.snapshots.last() == Some(&u16::MAX)
    }

    fn take_snapshot(&mut self, tick: u16) {
        self.snapshots.push(tick);
        for (entry, depths) in self.entries.iter_mut().zip(&self.depths) {
            entry.recorder.take_snapshot(&entry.block, depths);
        }
    }

    fn has_spread_too_far(&self) -> bool {
        self.entries.len() * BLOCK_CELLS > Vent::MAX_AREA
            && (self.entries.len() + 500 > FlowRecord::MAX_BLOCKS
                || self.entries.iter().map(|entry| entry.recorder.wet_cells()).sum::<usize>()
                    >= Vent::MAX_AREA)
    }

    /// Runs to the end. `watch` is called after every few steps, and may look at the [`field_so_far`](Self::field_so_far).
    pub fn run(&mut self, progress: &Progress, mut watch: impl FnMut(&Self)) -> Result<()> {
        let mut steps = 0_u64;
        while !self.is_finished() {
            let snapshot = self.next_snapshot();
            let until = f64::from(snapshot) * self.tick;
            while self.seconds < until && !self.is_at_rest && !self.is_cut_short {
                steps += 1;
                let observes =
                    steps.is_multiple_of(STEPS_PER_OBSERVATION) || self.seconds + self.step >= until;
                let was_open = self.is_vent_open();
                let speed = self.advance(until, observes)?;
                let longest = f64::from(COURANT / speed).min(self.seconds * MAX_STEP_SHARE);
                let growth = if was_open { MAX_STEP_GROWTH } else { SETTLING_STEP_GROWTH };
                self.step = longest.min(self.step * growth).max(MIN_STEP);
                if observes {
                    self.is_at_rest = !was_open && speed < REST_SPEED;
                    self.is_cut_short = self.has_spread_too_far();
                    progress.report(self.fraction_done())?;
                    watch(self);
                }
            }
            self.take_snapshot(self.current_tick().min(snapshot));
        }
        Ok(())
    }

    /// The current time, after the last snapshot's.
    fn current_tick(&self) -> u16 {
        let after_last = self.snapshots.last().map_or(1, |last| last.saturating_add(1));
        ((self.seconds / self.tick).ceil() as u16).max(after_last)
    }

    /// Steps lengthen as the lava slows, so the time after the vent has closed counts for less.
    fn fraction_done(&self) -> f32 {
        let (open, now) = (self.vent.seconds, self.seconds as f32);
        let effort = |time: f32| if time < open { time / open } else { 1.0 + libm::logf(time / open) };
        effort(now) / effort(self.vent.duration())
    }

    /// The memory that its blocks take.
    pub fn bytes(&self) -> usize {
        let each = size_of::<Entry>() + size_of::<Block>() + size_of::<Recorder>() + 2 * size_of::<Cells>();
        self.entries.iter().map(|entry| each + entry.recorder.snapshot_bytes()).sum()
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The finished flow, as the map stores it.
    pub fn field(&self) -> FlowField {
        let tick = self.tick as f32;
        let block = |entry: &Entry| Some((entry.at.to_array(), entry.recorder.to_block(tick)?));
        FlowField {
            tick,
            snapshots: self.snapshots.clone(),
            blocks: self.entries.iter().filter_map(block).collect(),
        }
    }

    /// The flow during a [`run`](Self::run), with the present as its last snapshot.
    pub fn field_so_far(&self) -> FlowField {
        let mut field = self.field();
        field.snapshots.push(self.current_tick());
        for (at, block) in &mut field.blocks {
            let index = self.indices[at];
            block.depths.push(Recorder::stored_depths(&self.entries[index].block, &self.depths[index]));
        }
        field
    }
}
