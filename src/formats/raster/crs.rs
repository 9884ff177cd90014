//! Coordinate reference systems, only as far as they determine the terrain's size. Nothing is reprojected.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ellipsoid {
    pub semi_major: f64,
    pub semi_minor: f64,
}

impl Ellipsoid {
    pub const WGS_84: Self = Self { semi_major: 6_378_137.0, semi_minor: 6_356_752.314_245_179 };

    /// A sphere has an inverse flattening of 0.
    pub fn flattened(semi_major: f64, inverse_flattening: f64) -> Self {
        Self {
            semi_major,
            semi_minor: if inverse_flattening == 0.0 {
                semi_major
            } else {
                semi_major - semi_major / inverse_flattening
            },
        }
    }

    /// The metres in a radian of longitude and of latitude.
    fn radii(self, latitude: f64) -> DVec2 {
        let eccentricity_squared = 1.0 - (self.semi_minor / self.semi_major).powi(2);
        let (sin, cos) = libm::sincos(latitude);
        let squash = 1.0 - eccentricity_squared * sin * sin;
        DVec2::new(cos, (1.0 - eccentricity_squared) / squash) * self.semi_major / squash.sqrt()
    }
}

/// Parses a PROJ string, dropping its datum shift, which affects no size and may name a grid file to load.
pub(super) fn projection(definition: &str) -> Option<Proj> {
    let is_shift = |word: &str| ["datum", "grids", "towgs84"].iter().any(|key| word.contains(key));
    let words = Vec::from_iter(definition.split_whitespace().filter(|word| !is_shift(word)));
    Proj::from_proj_string(&words.join(" ")).ok()
}

/// A cylindrical projection, whose scale grows without bound towards the poles. Other projections are used
/// where their scale is within a fraction of a percent of 1, and their cells are kept as surveyed.
#[derive(Clone)]
pub(super) struct CylindricalProjection {
    pub name: &'static str,
    /// The projection, or `None` if its parameters could not be read.
    projection: Option<Box<Proj>>,
}

impl CylindricalProjection {
    pub const UNREAD_MERCATOR: Self = Self { name: "Mercator", projection: None };

    pub fn of(projection: Proj) -> Option<Self> {
        let name = match projection.projname() {
            "merc" | "webmerc" => "Mercator",
            "eqc" => "equirectangular",
            "cea" | "mill" => "cylindrical",
            _ => return None,
        };
        Some(Self { name, projection: Some(Box::new(projection)) })
    }

    /// Ground metres per projected metre, east and north, at a projected position in metres.
    pub fn ground_scale(&self, position: DVec2) -> Option<DVec2> {
        const HALF_STEP: f64 = 100.0;
        let projection = self.projection.as_ref()?;
        let (semi_major, semi_minor) = projection.ellipse_parameters();
        let angles =
            Proj::from_proj_string(&format!("+proj=longlat +a={semi_major} +b={semi_minor}")).ok()?;
        let unproject = |position: DVec2| {
            let DVec2 { x, y } = position / projection.to_meter();
            transform_xy(projection, &angles, x, y).ok().map(DVec2::from)
        };
        let (low, high) = (unproject(position - HALF_STEP)?, unproject(position + HALF_STEP)?);
        let span = (high - low).map(|angle| ((angle + PI).rem_euclid(TAU) - PI).abs());
        // Web Mercator projects WGS 84 as if it were a sphere.
        let earth = if semi_major == Ellipsoid::WGS_84.semi_major {
            Ellipsoid::WGS_84
        } else {
            Ellipsoid { semi_major, semi_minor }
        };
        let scale = span * earth.radii(low.y.midpoint(high.y)) / (2.0 * HALF_STEP);
        // Rounded, because the last digits depend on the platform's trigonometry.
        Some((scale * 1e6).round() / 1e6).filter(|scale| scale.min_element() > 0.0)
    }
}

#[derive(Clone)]
pub(super) enum HorizontalCrs {
    /// `radians` is the size of the angular unit.
    Geographic { radians: f64, ellipsoid: Ellipsoid },
    /// `metres` is the size of the linear unit.
    Projected { metres: f64, stretch: Option<CylindricalProjection> },
}

impl HorizontalCrs {
    pub const DEGREES: Self = Self::Geographic { radians: PI / 180.0, ellipsoid: Ellipsoid::WGS_84 };

    pub fn plane(metres: f64) -> Self {
        Self::Projected { metres, stretch: None }
    }
}

/// The metres in a unit of longitude and of latitude, or `None` beyond a pole.
pub(super) fn metres_per_angular_unit(radians: f64, ellipsoid: Ellipsoid, latitude: f64) -> Option<DVec2> {
    ((latitude * radians).abs() < FRAC_PI_2).then(|| ellipsoid.radii(latitude * radians) * radians)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct VerticalCrs {
    pub metres: f64,
    /// Whether the vertical axis points down.
    pub is_depth: bool,
}

#[derive(Clone, Default)]
pub(super) struct Crs {
    pub horizontal: Option<HorizontalCrs>,
    pub vertical: Option<VerticalCrs>,
}

impl Crs {
    pub fn or(self, other: Self) -> Self {
        Self { horizontal: self.horizontal.or(other.horizontal), vertical: self.vertical.or(other.vertical) }
    }
}
