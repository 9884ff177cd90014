//! Shaping the ground to a prop: a level pad for a house; a forecourt, a mound and a hole for a cave.

use glam::{DVec2, FloatExt, Vec2};

use crate::assets::props::{PlacementInfo, Tunnel};
use crate::edit::Transaction;
use crate::error::{Result, within};
use crate::lava::Area;
use crate::math::interpolate::smoothstep;
use crate::world::{PlacedProp, TileSource, round_height};

/// A pad extends this far past the footprint, so that no sloping triangle lies under a wall.
const PAD_MARGIN: f32 = 1.6;
/// A bank is this wide in metres, plus `BANK_PER_RISE` for each metre that it climbs, up to `MAX_BANK_WIDTH`.
const MIN_BANK_WIDTH: f32 = 2.5;
const BANK_PER_RISE: f32 = 2.2;
const MAX_BANK_WIDTH: f32 = 22.0;
/// The gap between a wall and a trunk, which leaves room for the tree's crown.
const BUILDING_CLEARANCE: f32 = 3.5;

fn distance_to_box([min, max]: [Vec2; 2], point: Vec2) -> f32 {
    point.distance(point.clamp(min, max))
}

/// The weight with which ground at `height` blends to a pad at `level` that is `distance` away.
fn pad_falloff(distance: f32, height: f32, level: f32) -> f32 {
    1.0 - smoothstep(
        0.0,
        (MIN_BANK_WIDTH + BANK_PER_RISE * (height - level).abs()).min(MAX_BANK_WIDTH),
        distance,
    )
}

/// The new height of the ground at a point in the cave's local space, and whether it has a hole there. The ground steps
/// up inside the rock of the portal, and only that step is cut away, so the rock hides the hole's edge.
fn cave_ground(tunnel: &Tunnel, point: Vec2, height: f32) -> (f32, bool) {
    const MOUND_SLOPE: f32 = 0.62;
    let [front, back] = Tunnel::STEP;
    let half_width = Tunnel::PORTAL_HALF_WIDTH;
    let cover = |[x, y, floor, half_width, height]: [f32; 5]| {
        let beyond = (point.distance(Vec2::new(x, y.max(back + 2.0))) - half_width - 1.0).max(0.0);
        floor + height + 1.6 - MOUND_SLOPE * (libm::hypotf(beyond, 2.0) - 2.0) - (front - point.y).max(0.0)
    };
    let mounded = tunnel.sections(1.0).map(cover).fold(height, f32::max);
    let behind = distance_to_box([Vec2::new(-half_width, back), Vec2::new(half_width, back + 3.0)], point);
    let roofed = mounded.lerp(Tunnel::ROOF_LEVEL, pad_falloff(1.6 * behind, mounded, Tunnel::ROOF_LEVEL));
    let before =
        distance_to_box([Vec2::new(1.0 - half_width, -3.0), Vec2::new(half_width - 1.0, front)], point);
    // Beside the portal, the step spreads into a bank.
    let aside = (point.x.abs() - half_width + 1.0).max(0.0);
    let forecourt = pad_falloff(1.3 * before, roofed, 0.0)
        * (1.0 - smoothstep(front - aside, back + 1.2 * aside, point.y));
    (roofed.lerp(0.0, forecourt), distance_to_box(Tunnel::HOLE, point) == 0.0)
}

pub(super) fn fit_ground_to_prop(prop: &PlacedProp, transaction: &mut Transaction) -> Result<()> {
    transaction.by_hand(|transaction| shape_ground(prop, transaction))
}

fn shape_ground(prop: &PlacedProp, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let info = PlacementInfo::of(prop.variant(), &transaction.contents.models);
    let level = round_height(transaction.ground_now().height(prop.at)? as f32);
    let scale = prop.scale;
    let [min, max] = info.footprint.map(|corner| corner * scale);
    let banks = MAX_BANK_WIDTH * if info.tunnel.is_some() { scale.max(1.0) } else { 1.0 };
    let radius = min.abs().max(max.abs()).length() + PAD_MARGIN + banks;
    within("reach of the fitted ground", radius, 0.0..=512.0)?;
    let to_local = prop.heading() * DVec2::new(1.0, -1.0);
    for patch in grid.patches_in(Area::from_points([prop.at]).expanded(radius.into())) {
        let old_heights = transaction.ground_now().heights(patch)?;
        let old_holes = transaction.ground_now().holes(patch)?;
        let fitted = |sample, height: f32, was_hole: bool| {
            let point = to_local.rotate(grid.position(sample) - prop.at).as_vec2();
            match info.tunnel {
                Some(tunnel) => {
                    let floor = level + prop.offset;
                    let (local_height, is_hole) =
                        cave_ground(tunnel, point / scale, (height - floor) / scale);
                    (round_height(floor + local_height * scale), was_hole || is_hole)
                }
                None => {
                    let distance = distance_to_box([min - PAD_MARGIN, max + PAD_MARGIN], point);
                    (round_height(height.lerp(level, pad_falloff(distance, height, level))), was_hole)
                }
            }
        };
        let samples = Vec::from_iter(grid.clamped_samples(patch));
        let (heights, holes): (Vec<_>, Vec<_>) =
            (0..samples.len()).map(|i| fitted(samples[i], old_heights[i], old_holes[i])).unzip();
        // The fraction of the old ground that was replaced: how much of an extra metre would not show in the result.
        let replaced =
            |i: usize| (1.0 + heights[i] - fitted(samples[i], old_heights[i] + 1.0, false).0).max(0.0);
        transaction.fade_spline_deltas(&*transaction.tile(patch.tile())?, patch, || {
            (0..samples.len()).map(replaced).collect()
        })?;
        if *old_heights != heights {
            transaction.set_heights(patch, heights.into())?;
        }
        if *old_holes != holes {
            transaction.set_holes(patch, holes.into())?;
        }
    }
    Ok(())
}

/// Removes the built-in trees and rocks around a building. Those above a tunnel stay, and a wood makes way
/// by itself.
pub(super) fn clear_site(building: &PlacedProp, transaction: &mut Transaction) -> Result<()> {
    let grid = transaction.contents.grid();
    let models = transaction.contents.models.clone();
    let info = PlacementInfo::of(building.variant(), &models);
    if info.is_natural {
        return Ok(());
    }
    let [min, max] = info.footprint;
    let site = [min, info.tunnel.map_or(max, |_| max.with_y(Tunnel::HOLE[1].y))]
        .map(|corner| corner * building.scale);
    let to_local = building.heading() * DVec2::new(1.0, -1.0);
    let is_in_the_way = |prop: &PlacedProp| {
        distance_to_box(site, to_local.rotate(prop.at - building.at).as_vec2()) < BUILDING_CLEARANCE
            && PlacementInfo::of(prop.variant(), &models).is_natural
            && prop.owner.is_none()
    };
    let radius = site[0].abs().max(site[1].abs()).length() + BUILDING_CLEARANCE;
    for patch in grid.patches_in(Area::from_points([building.at]).expanded(radius.into())) {
        transaction.erase_props(patch, is_in_the_way)?;
    }
    Ok(())
}
