//! Benchmarks the simulation of pours.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use glam::{DVec2, IVec2};

use super::{Measurement, median_of_runs, timed};
use crate::edit::{Bed, Edit, NewPour, Simulation, vent_cells};
use crate::editor::OpenMap;
use crate::error::{Error, Result};
use crate::lava::{FlowField, Vent};
use crate::progress::Progress;
use crate::script::Template;
use crate::store::{Document, text};
use crate::world::Ground;

const VENT: Vent = Vent {
    at: DVec2::new(512.0, 512.0),
    rate: 20.0,
    seconds: 425.0,
    viscosity: 1000.0,
    yield_strength: 500.0,
    runs_on: 0.0,
    roughness: 0.0,
};
/// The plain solver's lava counts from this depth, in metres.
const WET_DEPTH: f32 = 0.05;

/// Returns the flow, and the bytes that its simulation held at the end.
fn simulate(vent: Vent, document: &Document) -> Result<(FlowField, usize)> {
    let mut simulation =
        Simulation::new(vent, Bed { ground: document.ground(), models: &document.contents.models })?;
    simulation.run(&Progress::default(), |_| {})?;
    Ok((simulation.field(), simulation.bytes()))
}

fn covered_cells(field: &FlowField) -> Vec<IVec2> {
    field
        .wet_cells()
        .filter(|&(_, block, index)| block.cells[index].cover > 127)
        .map(|(cell, ..)| cell)
        .collect()
}

/// The baseline: explicit steps of the same equations over a whole grid, each as long as stability allows.
fn plain_solver(vent: Vent, ground: Ground, corner: IVec2, size: IVec2) -> Result<Vec<IVec2>> {
    let (width, count) = (size.x as usize, size.element_product() as usize);
    let cell = |index: usize| corner + IVec2::new((index % width) as i32, (index / width) as i32);
    let bed: Vec<f32> =
        (0..count).map(|index| Ok(ground.height(cell(index).as_dvec2())? as f32)).collect::<Result<_>>()?;
    let sources = vent_cells(&vent)
        .into_iter()
        .map(|(at, share)| (((at - corner).y * size.x + (at - corner).x) as usize, share));
    let sources = Vec::from_iter(sources);
    let (mobility, yield_depth) = (vent.mobility(), vent.yield_depth());
    let [mut depth, mut surface, mut east, mut north] = [(); 4].map(|()| vec![0.0_f32; count]);
    let mut seconds = 0.0;
    while seconds < f64::from(vent.seconds) {
        surface
            .iter_mut()
            .zip(bed.iter().zip(&depth))
            .for_each(|(surface, (bed, depth))| *surface = bed + depth);
        for (fluxes, next, other) in [(&mut east, 1, width), (&mut north, width, 1)] {
            for i in width + 1..count - 2 * width {
                let slope = surface[i] - surface[i + next];
                let sideways = 0.25
                    * (surface[i + other] + surface[i + next + other]
                        - surface[i - other]
                        - surface[i + next - other]);
                let face = depth[i].midpoint(depth[i + next]).min(if slope > 0.0 {
                    depth[i]
                } else {
                    depth[i + next]
                });
                let sheared =
                    (face - yield_depth / ((slope * slope + sideways * sideways).sqrt() + 1e-12)).max(0.0);
                fluxes[i] = 0.5 * mobility * sheared * sheared * (3.0 * face - sheared) * slope;
            }
        }
        let step = (0.9 / (4.0 * mobility * depth.iter().copied().fold(0.0, f32::max).powi(3))).min(0.05);
        for i in width..count {
            depth[i] = (depth[i] + step * (east[i - 1] - east[i] + north[i - width] - north[i])).max(0.0);
        }
        for &(index, share) in &sources {
            depth[index] += step * share * vent.rate;
        }
        seconds += f64::from(step);
    }
    Ok((0..count).filter(|&index| depth[index] > WET_DEPTH).map(cell).collect())
}

/// The furthest that a cell of either set lies from the other set (the Hausdorff distance), in metres.
fn greatest_gap(one: &[IVec2], other: &[IVec2]) -> f64 {
    let gap = |from: &[IVec2], to: &[IVec2]| {
        from.iter().filter_map(|cell| to.iter().map(|other| cell.distance_squared(*other)).min()).max()
    };
    f64::from(gap(one, other).max(gap(other, one)).unwrap_or(0)).sqrt()
}

fn against_a_plain_solver(hills: &Document) -> Result<Measurement> {
    let milliseconds = median_of_runs(3, || Ok(timed(|| simulate(VENT, hills))?.1))?;
    let (field, _) = simulate(VENT, hills)?;
    let bounds = field.area().ok_or_else(|| Error::new("the pour is empty"))?.expanded(4.0);
    let size = bounds.size().as_ivec2() + 1;
    let (plain, baseline) = timed(|| plain_solver(VENT, hills.ground(), bounds.min.as_ivec2(), size))?;
    let poured = covered_cells(&field);
    let gap = greatest_gap(&poured, &plain);
    let note = format!(
        "fronts within {gap:.1} m; {} m² against {} m², on a grid of {}×{}",
        poured.len(),
        plain.len(),
        size.x,
        size.y
    );
    Ok(Measurement::new("Pour", milliseconds, ("a plain solver", baseline), note))
}

/// Times an editor's map from the edit until some of its lava shows, and until all of it does.
fn preview(hills: Document) -> Result<Measurement> {
    let mut map = OpenMap::new(hills, Arc::new(|| {}));
    map.apply(Edit::Pour(text::from_ron::<NewPour>(
        "(at: (512, 512), rate: 400, seconds: 400, runs_on: 300)",
    )?));
    let wet_area = |map: &OpenMap| {
        map.contents()
            .pours
            .list()
            .iter()
            .flat_map(|pour| &pour.flow)
            .map(|flow| flow.wet_area)
            .sum::<usize>()
    };
    let mut wait_until = |is_done: &dyn Fn(&OpenMap) -> bool| {
        timed(|| {
            while map.is_busy() && !is_done(&map) {
                thread::sleep(Duration::from_millis(2));
                map.receive();
            }
            Ok(wet_area(&map))
        })
    };
    let (first_area, first) = wait_until(&|map| wet_area(map) > 0)?;
    let (whole_area, rest) = wait_until(&|_| false)?;
    Ok(Measurement::new(
        "Pour's first preview",
        first,
        ("the whole pour", first + rest),
        format!("{first_area} m² of {whole_area} m²"),
    ))
}

fn larger_against_smaller() -> Result<Measurement> {
    let plain = Template::Flat.at_sample_size(&Progress::default())?;
    let run = |rate: f32| timed(|| simulate(Vent { rate, seconds: 100.0, runs_on: 200.0, ..VENT }, &plain));
    let [((small, small_bytes), baseline), ((large, large_bytes), milliseconds)] = [run(40.0)?, run(750.0)?];
    let [small_area, large_area] = [&small, &large].map(|field| covered_cells(field).len() as f64);
    let note = format!(
        "{:.1}× the area takes {:.1}× the memory: {:.1} MB for {large_area} m²",
        large_area / small_area,
        large_bytes as f64 / small_bytes as f64,
        large_bytes as f64 / 1e6
    );
    Ok(Measurement::new("Pour, ten times the area", milliseconds, ("the smaller", baseline), note))
}

pub(super) fn all() -> Result<Vec<Measurement>> {
    let hills = Template::Hills.at_sample_size(&Progress::default())?;
    Ok(vec![against_a_plain_solver(&hills)?, preview(hills)?, larger_against_smaller()?])
}
