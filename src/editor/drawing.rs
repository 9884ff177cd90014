//! Making shapes: dragged out from a centre, or drawn freehand.

use glam::{DVec2, DVec3};

use super::{Editor, Notice};
use crate::edit::{AddLava, Edit, NewLava};
use crate::error::Result;
use crate::lava::{self, FreehandRegion, Kind, Shape};

/// A press within this many points of the symmetry's centre or mirror lands on it.
const SNAP: f64 = 14.0;
/// A freehand line takes a point each time the pointer has moved this many points.
const SKETCH_SPACING: f64 = 3.0;
const MOST_SKETCH_POINTS: usize = 2000;
/// Of a freehand arena that symmetry repeats round its centre.
const SYMMETRIC_POINTS: usize = 60;

pub(super) struct Sketch {
    pub points: Vec<DVec2>,
    /// The kind, level and reach of what it will make.
    pub settings: NewLava,
    pub height: f64,
}

impl Editor {
    /// An arena is always its own image: copies of one would burn each other's ground.
    pub(super) fn snapped(&self, place: DVec3, is_arena: bool) -> DVec3 {
        let fixed = self.symmetry.get().map(|symmetry| symmetry.fixed_point(place.truncate()));
        let is_near = |fixed: &DVec2| {
            is_arena || fixed.distance(place.truncate()) < SNAP * self.metres_per_point(place)
        };
        fixed.filter(is_near).map_or(place, |fixed| self.on_ground(fixed).unwrap_or(fixed.extend(place.z)))
    }

    /// The edits that add a dragged shape and its images.
    pub(super) fn poured(&self, new: &NewLava) -> Vec<Edit> {
        let Some((symmetry, Ok(mut shape))) = self.symmetry.get().map(|symmetry| (symmetry, new.shape()))
        else {
            return vec![Edit::Lava(new.clone())];
        };
        if symmetry.copy_positions(shape.centre).len() == 1 {
            shape.set_point_count(symmetry.point_count(new.points));
            symmetry.align(&mut shape);
            symmetry.symmetrise_from(&mut shape, &[]);
            shape.set_mean_radius(new.radius);
        }
        self.with_images(AddLava { name: String::new(), shapes: vec![shape] })
    }

    pub(super) fn extend_sketch(&self, sketch: &mut Sketch, place: DVec3) {
        let has_moved = sketch.points.last().is_none_or(|last| {
            last.distance(place.truncate()) > SKETCH_SPACING * self.metres_per_point(place)
        });
        if has_moved && sketch.points.len() < MOST_SKETCH_POINTS {
            sketch.points.push(self.map.contents().grid().nearest_point(place.truncate()));
            sketch.height = place.z;
        }
    }

    pub(super) fn finish_sketch(&mut self, sketch: &Sketch) {
        match self.fitted(sketch) {
            Ok(shapes) => {
                let count = shapes.len();
                let fitted = if count == 1 {
                    "Fitted one shape".into()
                } else {
                    format!("Fitted a group of {count} shapes")
                };
                self.map.notices.push(Notice::Done(fitted));
                self.add_and_select(self.with_images(AddLava { name: String::new(), shapes }), count);
            }
            Err(cause) => self.map.notices.push(Notice::failed("No shape was made", cause)),
        }
    }

    fn fitted(&self, Sketch { points, settings, .. }: &Sketch) -> Result<Vec<Shape>> {
        let is_stroke = self.lava.draws_strokes;
        let points = smoothed(points, !is_stroke);
        let region = if is_stroke {
            FreehandRegion::from_stroke(&points, self.lava.stroke_width.into())?
        } else {
            FreehandRegion::from_outline(&points)
        };
        let mut shapes = match self.symmetry.get().filter(|_| settings.kind == Kind::Arena) {
            Some(symmetry) => {
                let centre = symmetry.fixed_point(points.iter().sum::<DVec2>() / points.len() as f64);
                let mut round = Shape::new(Kind::Arena, centre.x, centre.y, 1.0);
                round.set_point_count(symmetry.point_count(SYMMETRIC_POINTS));
                symmetry.align(&mut round);
                let mut arena = lava::fit_centred_shape(&region, round)?;
                symmetry.symmetrise_by_average(&mut arena);
                vec![arena]
            }
            None => lava::fit_shapes(&region, settings.kind)?,
        };
        // In the order of the line, but an arena stays under the clearings that widen it.
        let along_line = |shape: &Shape| {
            (0..points.len()).min_by_key(|&index| points[index].distance_squared(shape.centre).to_bits())
        };
        shapes.sort_by_cached_key(|shape| (shape.kind != settings.kind, along_line(shape)));
        for shape in shapes.iter_mut().filter(|shape| shape.kind == settings.kind) {
            (shape.level, shape.reach) = (settings.level, settings.reach);
        }
        Ok(shapes)
    }
}

/// Cuts the corners that a slow frame or a quick hand leaves (Chaikin).
fn smoothed(points: &[DVec2], is_loop: bool) -> Vec<DVec2> {
    const ENOUGH: usize = 150;
    let mut points = points.to_vec();
    for _ in 0..2 {
        if (3..ENOUGH).contains(&points.len()) {
            let legs =
                points.iter().zip(points.iter().cycle().skip(1)).take(points.len() - usize::from(!is_loop));
            let cut = legs.flat_map(|(from, &to)| [from.lerp(to, 0.25), from.lerp(to, 0.75)]);
            let [first, last] = [points.first(), points.last()].map(|end| end.copied().filter(|_| !is_loop));
            points = first.into_iter().chain(cut).chain(last).collect();
        }
    }
    points
}
