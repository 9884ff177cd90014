//! Benchmarks what a game asks every frame: lava among hazards, and which zones hold a place.

use std::f64::consts::TAU;
use std::hint::black_box;

use glam::DVec2;

use super::lava::{QUERIES, random_position, shapes_of};
use super::{Measurement, interleaved_medians, timed};
use crate::error::Result;
use crate::lava::{Ease, Kind, Shape};
use crate::math::hash::Random;
use crate::progress::Progress;
use crate::script::Template;
use crate::store::Document;
use crate::world::PlacedMarker;

const WEEK_SECONDS: f64 = 7.0 * 86_400.0;
/// The zones are scattered over a square this wide, in metres.
const ZONE_FIELD: f32 = 4000.0;

fn flat_map() -> Result<Document> {
    Template::Flat.at_sample_size(&Progress::default())
}

/// Times `query`, which counts what it finds, on the large map and on the small one.
fn compare<Sample>(
    [name, baseline]: [&'static str; 2],
    maps: &[Document; 2],
    samples: &[Sample],
    query: impl Fn(&Document, &Sample) -> Result<usize>,
) -> Result<Measurement> {
    let mut hits = [0; 2];
    let [large, small] = interleaved_medians(11, |is_baseline| {
        let side = usize::from(is_baseline);
        let (count, milliseconds) =
            timed(|| samples.iter().map(|sample| query(&maps[side], black_box(sample))).sum())?;
        hits[side] = count;
        Ok(milliseconds)
    })?;
    Ok(Measurement::new(
        name,
        large,
        (baseline, small),
        format!("{} queries, with {} and {} hits", samples.len(), hits[0], hits[1]),
    ))
}

/// A puddle that circles a pivot for ever, at a speed of its own.
fn hazard(random: &mut Random, seed: u64) -> Shape {
    let pivot = random_position(random);
    let centre = pivot
        + DVec2::from_angle(f64::from(random.range(0.0, 1.0)) * TAU) * f64::from(random.range(3.0, 15.0));
    let period = random.range(5.0, 30.0);
    Shape::new(Kind::Puddle, centre.x, centre.y, random.range(2.5, 6.0).into())
        .roughened(12, 0.25, seed)
        .with_pivot(pivot.x, pivot.y)
        .with_turn_key(0.0, 0.0, Ease::Linear)
        .with_turn_key(period, 360.0, Ease::Linear)
        .repeating_every(period)
}

pub(super) fn hazards() -> Result<Vec<Measurement>> {
    let mut maps = [flat_map()?, flat_map()?];
    for (map, count) in maps.iter_mut().zip([1000, 10]) {
        let mut random = Random::new(1);
        map.contents.lava = shapes_of((0..count).map(|seed| hazard(&mut random, seed)))?;
    }
    let measure = |(name, from, span): (&'static str, f64, f64)| {
        let mut random = Random::new(2);
        let samples = Vec::from_iter(
            (0..QUERIES)
                .map(|_| (random_position(&mut random), from + span * f64::from(random.range(0.0, 1.0)))),
        );
        compare([name, "10 hazards"], &maps, &samples, |map, &(position, seconds)| {
            map.lava_query().is_lava(position, seconds).map(usize::from)
        })
    };
    let spans = [
        ("1,000 hazards, at first", 0.0, 120.0),
        ("1,000 hazards, a week on", WEEK_SECONDS - 120.0, 120.0),
        ("1,000 hazards, any time", 0.0, WEEK_SECONDS),
    ];
    spans.into_iter().map(measure).collect()
}

/// A third each of points, circles and hexagons.
pub(super) fn zones() -> Result<Vec<Measurement>> {
    let anywhere =
        |random: &mut Random| DVec2::from([0; 2].map(|_| f64::from(random.range(0.0, ZONE_FIELD))));
    let mut maps = [flat_map()?, flat_map()?];
    for (map, count) in maps.iter_mut().zip([10_000, 100]) {
        let mut random = Random::new(1);
        for index in 0..count {
            let mut marker = PlacedMarker::new("zone", anywhere(&mut random));
            let radius = f64::from(random.range(3.0, 14.0));
            match index % 3 {
                0 => marker.radius = Some(radius),
                1 => {
                    marker.outline = (0..6)
                        .map(|corner| marker.at + DVec2::from_angle(TAU * f64::from(corner) / 6.0) * radius)
                        .collect()
                }
                _ => {}
            }
            map.contents.add_marker(marker)?;
        }
    }
    let mut random = Random::new(2);
    let samples = Vec::from_iter((0..QUERIES).map(|_| anywhere(&mut random)));
    Ok(vec![compare(["Zones, 10,000 markers", "100 markers"], &maps, &samples, |map, &position| {
        Ok(map.contents.zones_at(position).count())
    })?])
}
