//! Reports narrow spikes and pits, such as a slip of the brush or a bad heightmap leaves.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::inputs::TileToCheck;
use super::problem::Problem;
use crate::edit::{Brush, Edit, Stroke};
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{HeightField, SampleRect, Tile, round_height};

/// Ring radii in metres. A spike stands out from one of these rings by [`STEEPNESS`] times its radius.
const RADII: [i32; 3] = [1, 2, 4];
const STEEPNESS: f32 = 2.5;
/// A natural peak keeps falling beyond the ring. A spike falls this many times further inside the ring than outside.
const ABRUPTNESS: f32 = 2.0;
const MAX_LISTED: usize = 8;
const NEIGHBOUR_OFFSETS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

struct Spike {
    at: DVec2,
    radius: f32,
    /// The mean height of the ground around it.
    level: f32,
    /// Its height above `level`, which is negative for a pit.
    rise: f32,
}

fn spike(sample: IVec2, field: &HeightField, step: f64) -> Option<Spike> {
    let ring = |samples: i32| {
        let others = NEIGHBOUR_OFFSETS.into_iter().map(move |offset| sample + IVec2::from(offset) * samples);
        others.filter(|&other| field.rect.closest_sample(other) == other).map(|other| field.at(other))
    };
    let mean = |samples| ring(samples).sum::<f32>() / ring(samples).count() as f32;
    let height = field.at(sample);
    let found = RADII.map(|metres| {
        let samples = (f64::from(metres) / step) as i32;
        let min_rise = STEEPNESS * metres as f32;
        let sign = (height - ring(samples).next()?).signum();
        let stands_out = ring(samples).all(|other| sign * (height - other) > min_rise)
            && ring(1).all(|other| sign * (height - other) >= 0.0);
        if !stands_out {
            return None;
        }
        let level = mean(samples);
        let is_abrupt = sign * (height - level) > ABRUPTNESS * sign * (level - mean(2 * samples));
        is_abrupt.then(|| Spike {
            at: sample.as_dvec2() * step,
            radius: metres as f32,
            level,
            rise: height - level,
        })
    });
    // Choose the narrowest ring that lies at the spike's foot.
    let max_rise = found.iter().flatten().map(|spike| spike.rise.abs()).fold(0.0, f32::max);
    found.into_iter().flatten().find(|spike| spike.rise.abs() >= 0.9 * max_rise)
}

pub(super) fn spikes_and_pits(
    &TileToCheck { coord, tile, ground, .. }: &TileToCheck,
) -> Result<Vec<Problem>> {
    let grid = ground.grid;
    let step = ground.grid.step.metres();
    let blank = &Tile::blank(grid.step).ground.heights[0];
    let sculpted =
        coord.patches().filter(|patch| !Arc::ptr_eq(&tile.ground.heights[patch.index_in_tile()], blank));
    let Some(rect) = sculpted
        .map(|patch| patch.samples(grid.step))
        .reduce(SampleRect::union)
        .and_then(|rect| rect.intersection(grid.samples()))
    else {
        return Ok(Vec::new());
    };
    let field = ground
        .heightfield(rect.expanded((2.0 * f64::from(RADII[2]) / step) as i32))
        .or_else(|_| ground.heightfield(rect))?;
    let mut spikes: Vec<Spike> = Vec::new();
    // Only a local minimum or maximum along its row can be a spike.
    let is_row_extremum = |&sample: &IVec2| {
        (field.at(sample) - field.at(sample - IVec2::X)) * (field.at(sample) - field.at(sample + IVec2::X))
            >= 0.0
    };
    for found in rect.samples().filter(is_row_extremum).filter_map(|sample| spike(sample, &field, step)) {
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
            "Flatten",
            Edit::Stroke(Stroke { strength: 1.0, hardness: 0.6, seconds: Some(2.0), ..brush }),
        )
    };
    let rest = spikes.get(MAX_LISTED).map(|next| {
        Problem::warning(&file, format!("{} more spikes or pits", spikes.len() - MAX_LISTED)).at(next.at)
    });
    Ok(spikes.iter().take(MAX_LISTED).map(problem).chain(rest).collect())
}
