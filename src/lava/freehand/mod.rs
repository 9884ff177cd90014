//! Fits lava shapes to a freehand region, as a greedy cover by star-shaped polygons. Each polygon is the visibility
//! polygon of its centre, with the slope of its radius limited so that a smooth outline can follow it.

pub(super) mod region;

use std::f64::consts::TAU;

use glam::DVec2;

use super::outline::direction_from_turns;
use super::{Area, FreehandRegion, Kind, Outline, Shape};
use crate::error::{Result, ensure};

const RAYS: usize = 192;
/// How fast the logarithm of a star's radius may change with the angle. This much allows a 6:1 ellipse.
const MAX_LOG_RADIUS_SLOPE: f64 = 3.0;
const POINT_COUNTS: [usize; 6] = [12, 16, 24, 32, 48, 64];
const REFINE_ITERATIONS: usize = 5;
const CANDIDATES: usize = 60;
const MAX_PIECES: usize = 200;
/// Lava is cooler near an outline, so pieces overlap until each point lies this deep in one of them, or half as deep
/// as it lies in the region.
const OVERLAP_METRES: f64 = 3.0;
/// How far the shapes may deviate from the region's edge, in cells.
const TOLERANCE: f64 = 1.5;

struct StarPolygon {
    centre: DVec2,
    /// The length of each ray, anticlockwise from east.
    lengths: Vec<f64>,
}

fn rays() -> Vec<DVec2> {
    (0..RAYS).map(|ray| direction_from_turns(ray as f64 / RAYS as f64)).collect()
}

impl StarPolygon {
    fn visible_from(centre: DVec2, region: &FreehandRegion, rays: &[DVec2]) -> Self {
        let mut lengths: Vec<f64> = rays.iter().map(|&ray| region.ray_march(centre, ray)).collect();
        let growth = 1.0 + MAX_LOG_RADIUS_SLOPE * TAU / RAYS as f64;
        let forwards = (0..2 * RAYS).map(|ray| (ray, ray + 1));
        for (from, to) in forwards.clone().chain(forwards.rev().map(|(to, from)| (from, to))) {
            lengths[to % RAYS] = lengths[to % RAYS].min(lengths[from % RAYS] * growth);
        }
        Self { centre, lengths }
    }

    fn length_towards(&self, offset: DVec2) -> f64 {
        let ray = libm::atan2(offset.y, offset.x) / TAU * RAYS as f64 + RAYS as f64;
        let [before, after] = [0, 1].map(|step| self.lengths[(ray as usize + step) % RAYS]);
        before + (after - before) * ray.fract()
    }

    /// Estimates the uncovered area inside the polygon, up to a constant factor.
    fn newly_covered_area(&self, rays: &[DVec2], is_uncovered: impl Fn(DVec2) -> bool) -> f64 {
        const RINGS: u32 = 16;
        let along = |(&ray, &length): (&DVec2, &f64)| {
            let distances = (0..RINGS).map(|ring| length * (f64::from(ring) + 0.5) / f64::from(RINGS));
            distances.filter(|&distance| is_uncovered(self.centre + ray * distance)).sum::<f64>() * length
        };
        rays.iter().zip(&self.lengths).map(along).sum()
    }

    /// Fits a shape with `points` control points. Returns it with its maximum error.
    fn to_shape(&self, mut shape: Shape, points: usize) -> (Shape, f64) {
        shape.radii = vec![u8::MAX; points];
        let mut radii: Vec<f64> = (0..points)
            .map(|point| self.length_towards(direction_from_turns(shape.point_angle_turns(point))))
            .collect();
        for _ in 0..REFINE_ITERATIONS {
            // The outline passes inside its control points, so push each out by what is missing there.
            shape.set_control_radii(&radii);
            let outline = Outline::of(&shape, 0.0).points;
            for (radius, &on_outline) in radii.iter_mut().zip(outline.iter().step_by(outline.len() / points))
            {
                *radius *= self.length_towards(on_outline) / on_outline.length();
            }
        }
        shape.set_control_radii(&radii);
        let outline = Outline::of(&shape, 0.0);
        let ray_error = |(ray, length): (DVec2, &f64)| outline.depth_inside(ray * length).abs();
        (shape, rays().into_iter().zip(&self.lengths).map(ray_error).fold(0.0, f64::max))
    }

    /// Fits a shape with the fewest control points that meet `tolerance`.
    fn simplest_shape(&self, kind: Kind, tolerance: f64) -> Shape {
        let fitted = |points| self.to_shape(Shape::new(kind, self.centre.x, self.centre.y, 1.0), points);
        let [fewer @ .., max_points] = POINT_COUNTS;
        fewer
            .into_iter()
            .map(fitted)
            .find(|&(_, error)| error <= tolerance)
            .unwrap_or_else(|| fitted(max_points))
            .0
    }
}

/// Fits `shape` to the part of the region visible from its centre, keeping its number of control points.
pub(crate) fn fit_centred_shape(region: &FreehandRegion, shape: Shape) -> Result<Shape> {
    ensure!(region.depth_inside(shape.centre) > 0.0, "the outline must enclose the centre of symmetry");
    let points = shape.radii.len();
    Ok(StarPolygon::visible_from(shape.centre, region, &rays()).to_shape(shape, points).0)
}

/// Covers the region, with a single shape if possible. An arena's pieces after the first are clearings, which widen
/// its safe ground.
pub(crate) fn fit_shapes(region: &FreehandRegion, kind: Kind) -> Result<Vec<Shape>> {
    let tolerance = TOLERANCE * region.cell_size;
    let rays = rays();
    let mut shapes = Vec::new();
    let mut uncovered: Vec<usize> =
        (0..region.depths.len()).filter(|&cell| region.depths[cell] > tolerance).collect();
    let mut is_uncovered = vec![false; region.depths.len()];
    for &cell in &uncovered {
        is_uncovered[cell] = true;
    }
    uncovered.sort_by(|&a, &b| region.depths[a].total_cmp(&region.depths[b]));
    let inside = uncovered.clone();

    while let Some(&deepest) = uncovered.last() {
        ensure!(
            shapes.len() < MAX_PIECES,
            "it would take over {MAX_PIECES} shapes; draw it wider, or in parts"
        );
        // The best centre may lie in what is covered already, or anywhere in a region that one shape can fill.
        let deepest_position = region.cell_position(deepest);
        let reach = if shapes.is_empty() { f64::MAX } else { 5.0 * region.depths[deepest] + 4.0 * tolerance };
        let is_near = |&&cell: &&usize| {
            region.depths[cell] > 0.6 * region.depths[deepest]
                && region.cell_position(cell).distance(deepest_position) < reach
        };
        let near: Vec<usize> = inside.iter().filter(is_near).copied().collect();
        let stars = near
            .iter()
            .step_by(near.len().div_ceil(CANDIDATES))
            .map(|&cell| StarPolygon::visible_from(region.cell_position(cell), region, &rays));
        let gain = |star: &StarPolygon| {
            star.newly_covered_area(&rays, |position| is_uncovered[region.nearest_cell(position)])
        };
        let at_deepest = StarPolygon::visible_from(deepest_position, region, &rays);
        let at_deepest = (gain(&at_deepest), at_deepest);
        let best = stars
            .map(|star| (gain(&star), star))
            .fold(at_deepest, |best, other| if other.0 > best.0 { other } else { best })
            .1;

        let piece_kind = if kind == Kind::Arena && !shapes.is_empty() { Kind::Clearing } else { kind };
        let shape = best.simplest_shape(piece_kind, tolerance / 2.0);
        let outline = Outline::of(&shape, 0.0);
        for cell in
            region.cells_in(Area::from_points([shape.centre]).expanded(outline.outer_radius + tolerance))
        {
            let required_depth = ((region.depths[cell] - 2.0 * tolerance) / 2.0).min(OVERLAP_METRES);
            is_uncovered[cell] = is_uncovered[cell]
                && outline.depth_inside(region.cell_position(cell) - shape.centre) < required_depth;
        }
        let uncovered_before = uncovered.len();
        uncovered.retain(|&cell| is_uncovered[cell]);
        if uncovered.len() < uncovered_before {
            shapes.push(shape);
        } else {
            // No shape covers this cell, so give up on it.
            uncovered.pop();
        }
    }
    ensure!(!shapes.is_empty(), "the line encloses no ground; draw a loop, or choose Stroke");
    Ok(shapes)
}
