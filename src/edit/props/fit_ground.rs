//! Shaping the ground to a prop: a level pad for a house; a forecourt, a mound and a hole for a cave.

use glam::{DVec2, FloatExt, Vec2};

use crate::assets::props::{PlacementInfo, Tunnel};
use crate::edit::Transaction;
use crate::edit::brush::mask::smoothstep;
use crate::error::{Result, within};
use crate::lava::Area;
use crate::world::{PlacedProp, TileSource, round_height};

/// A pad reaches this far past the footprint, so that no sloping triangle lies under a wall.
const PAD_MARGIN: f32 = 1.6;
/// Banks run this many metres, and further for each metre that they climb, up to a limit.
const MIN_BANK_WIDTH: f32 = 2.5;
const BANK_PER_RISE: f32 = 2.2;
const MAX_BANK_WIDTH: f32 = 22.0;
/// Room between a wall and a trunk for a crown of leaves.
const BUILDING_CLEARANCE: f32 = 3.5;

fn distance_to_box([least, most]: [Vec2; 2], point: Vec2) -> f32 {
    point.distance(point.clamp(least, most))
}

/// How far ground at `height` gives way to a pad at `level` that lies this far off.
fn pad_falloff(distance: f32, height: f32, level: f32) -> f32 {
    1.0 - smoothstep(
        0.0,
        (MIN_BANK_WIDTH + BANK_PER_RISE * (height - level).abs()).min(MAX_BANK_WIDTH),
        distance,
    )
}

/// In the cave's own metres: the new height of the ground at a point, and whether it has a hole there. The ground
/// steps up inside the rock of the portal, and only that step is cut away, so the rock hides the hole's rim.
fn cave_ground(tunnel: &Tunnel, point: Vec2, height: f32) -> (f32, bool) {
    const MOUND_SLOPE: f32 = 0.62;
    let ([front, back], half_width) = (Tunnel::STEP, Tunnel::PORTAL_HALF_WIDTH);
    let cover = |[x, y, floor, half_width, height]: [f32; 5]| {
        let beyond = (point.distance(Vec2::new(x, y.max(back + 2.0))) - half_width - 1.0).max(0.0);
        floor + height + 1.6 - MOUND_SLOPE * (beyond.hypot(2.0) - 2.0) - (front - point.y).max(0.0)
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
    let (grid, habit) =
        (transaction.contents.grid(), PlacementInfo::of(prop.model, &transaction.contents.models));
    let (level, scale) = (round_height(transaction.ground_now().height(prop.at)? as f32), prop.scale);
    let [least, most] = habit.footprint.map(|corner| corner * scale);
    let banks = MAX_BANK_WIDTH * if habit.tunnel.is_some() { scale.max(1.0) } else { 1.0 };
    let reach = least.abs().max(most.abs()).length() + PAD_MARGIN + banks;
    within("reach of the fitted ground", reach, 0.0..=512.0)?;
    let back = prop.heading() * DVec2::new(1.0, -1.0);
    for patch in grid.patches_in(Area::from_points([prop.at]).expanded(reach.into())) {
        let (old_heights, old_holes) =
            (transaction.ground_now().heights(patch)?, transaction.ground_now().holes(patch)?);
        let fitted = |sample, height: f32, was_hole: bool| {
            let point = back.rotate(grid.position(sample) - prop.at).as_vec2();
            match habit.tunnel {
                Some(tunnel) => {
                    let floor = level + prop.offset;
                    let (own, is_hole) = cave_ground(tunnel, point / scale, (height - floor) / scale);
                    (round_height(floor + own * scale), was_hole || is_hole)
                }
                None => (
                    round_height(height.lerp(
                        level,
                        pad_falloff(
                            distance_to_box([least - PAD_MARGIN, most + PAD_MARGIN], point),
                            height,
                            level,
                        ),
                    )),
                    was_hole,
                ),
            }
        };
        let samples = Vec::from_iter(grid.clamped_samples(patch));
        let (heights, holes): (Vec<_>, Vec<_>) =
            (0..samples.len()).map(|i| fitted(samples[i], old_heights[i], old_holes[i])).unzip();
        // What a metre more would not have raised has been replaced.
        let replaced =
            |i: usize| (1.0 + heights[i] - fitted(samples[i], old_heights[i] + 1.0, false).0).max(0.0);
        transaction.fade_traces(&*transaction.tile(patch.tile())?, patch, || {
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

/// Takes away the built-in trees and rocks in a building's yard. Those over a tunnel stay.
pub(super) fn clear_site(building: &PlacedProp, transaction: &mut Transaction) -> Result<()> {
    let (grid, models) = (transaction.contents.grid(), transaction.contents.models.clone());
    let habit = PlacementInfo::of(building.model, &models);
    if habit.is_natural {
        return Ok(());
    }
    let [least, most] = habit.footprint;
    let site = [least, habit.tunnel.map_or(most, |_| most.with_y(Tunnel::HOLE[1].y))]
        .map(|corner| corner * building.scale);
    let back = building.heading() * DVec2::new(1.0, -1.0);
    let goes = |prop: &PlacedProp| {
        distance_to_box(site, back.rotate(prop.at - building.at).as_vec2()) < BUILDING_CLEARANCE
            && PlacementInfo::of(prop.model, &models).is_natural
    };
    let reach = site[0].abs().max(site[1].abs()).length() + BUILDING_CLEARANCE;
    for patch in grid.patches_in(Area::from_points([building.at]).expanded(reach.into())) {
        transaction.remove_props(patch, goes)?;
    }
    Ok(())
}
