//! Needles of ground, and holes as narrow, as a slip of the brush or a bad heightmap leaves them.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Problem, TileToCheck};
use crate::edit::{Brush, Edit, Stroke};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{HeightField, SampleRect, Tile, round_height};

/// In metres. A spike stands out from a ring of one of these radii by [`STEEPNESS`] times as much.
const RADII: [i32; 3] = [1, 2, 4];
const STEEPNESS: f32 = 2.5;
/// A peak goes on falling beyond the ring. A spike falls this many times as far within it.
const ABRUPTNESS: f32 = 2.0;
const MAX_LISTED: usize = 8;
const NEIGHBOUR_OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

struct Spike {
    at: DVec2,
    radius: f32,
    /// Of the ground round it.
    level: f32,
    /// Below zero for a pit.
    rise: f32,
}

fn spike(sample: IVec2, field: &HeightField, step: f64) -> Option<Spike> {
    let ring = |samples: i32| {
        let others = NEIGHBOUR_OFFSETS.into_iter().map(move |way| sample + IVec2::from(way) * samples);
        others.filter(|&other| field.rect.closest_sample(other) == other).map(|other| field.at(other))
    };
    let mean = |samples| ring(samples).sum::<f32>() / ring(samples).count() as f32;
    let height = field.at(sample);
    let found = RADII.map(|metres| {
        let (samples, least) = ((f64::from(metres) / step) as i32, STEEPNESS * metres as f32);
        let sign = (height - ring(samples).next()?).signum();
        let stands_out = ring(samples).all(|other| sign * (height - other) > least)
            && ring(1).all(|other| sign * (height - other) >= 0.0);
        let level = stands_out.then(|| mean(samples))?;
        let is_abrupt = sign * (height - level) > ABRUPTNESS * sign * (level - mean(2 * samples));
        is_abrupt.then(|| Spike {
            at: sample.as_dvec2() * step,
            radius: metres as f32,
            level,
            rise: height - level,
        })
    });
    // The narrowest ring that lies at its foot.
    let whole = found.iter().flatten().map(|spike| spike.rise.abs()).fold(0.0, f32::max);
    found.into_iter().flatten().find(|spike| spike.rise.abs() >= 0.9 * whole)
}

pub(super) fn spikes_and_pits(
    &TileToCheck { coord, tile, ground, .. }: &TileToCheck,
) -> Result<Vec<Problem>> {
    let (grid, step) = (ground.grid, ground.grid.step.metres());
    let blank = &Tile::blank(grid.step).ground.heights[0];
    let shaped =
        coord.patches().filter(|patch| !Arc::ptr_eq(&tile.ground.heights[patch.index_in_tile()], blank));
    let Some(own) = shaped
        .map(|patch| patch.samples(grid.step))
        .reduce(SampleRect::union)
        .and_then(|own| own.intersection(grid.samples()))
    else {
        return Ok(Vec::new());
    };
    let field = ground
        .heightfield(own.expanded((2.0 * f64::from(RADII[2]) / step) as i32))
        .or_else(|_| ground.heightfield(own))?;
    let mut spikes: Vec<Spike> = Vec::new();
    // Only a sample that lies above or below both of its neighbours in a row can be one.
    let turns = |&sample: &IVec2| {
        (field.at(sample) - field.at(sample - IVec2::X)) * (field.at(sample) - field.at(sample + IVec2::X))
            >= 0.0
    };
    for found in own.samples().filter(turns).filter_map(|sample| spike(sample, &field, step)) {
        let is_listed = spikes
            .iter()
            .take(MAX_LISTED)
            .any(|other| other.at.distance(found.at) < 2.0 * f64::from(other.radius));
        if !is_listed && ground.column(found.at).is_ok_and(|column| column.is_solid()) {
            spikes.push(found);
        }
    }
    let file = TileFileKind::Land.name(coord);
    let problem = |&Spike { at, radius, level, rise }: &Spike| {
        let message = if rise > 0.0 {
            format!("a spike {rise:.1} m high")
        } else {
            format!("a pit {:.1} m deep", -rise)
        };
        let brush = Stroke::new(Brush::Flatten(round_height(level)), 2.0 * radius, vec![at]);
        Problem::warning(&file, message).at(at).fixed_by(
            "Level It",
            Edit::Stroke(Stroke { strength: 1.0, hardness: 0.6, seconds: Some(2.0), ..brush }),
        )
    };
    let rest = spikes.get(MAX_LISTED).map(|next| {
        Problem::warning(&file, format!("{} more spikes or pits", spikes.len() - MAX_LISTED)).at(next.at)
    });
    Ok(spikes.iter().take(MAX_LISTED).map(problem).chain(rest).collect())
}
