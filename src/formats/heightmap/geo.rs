//! Cells on the Earth.

use glam::DVec2;

use super::Note;
use super::relief::CELL;

/// The metres that a cell in degrees spans on the WGS 84 ellipsoid.
pub(super) fn metres(degrees: DVec2, latitude: f64) -> DVec2 {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let radii = DVec2::new(cos, (1.0 - ECCENTRICITY_SQUARED) / squash) * RADIUS / squash.sqrt();
    degrees.map(f64::to_radians) * radii
}

/// For a file that names no unit: no survey has cells of 2 cm, and lies so near its origin.
pub(super) fn guess_cell(cell: DVec2, middle: DVec2, notes: &mut Vec<Note>) -> DVec2 {
    if cell.max_element() >= 0.02 || middle.x.abs() > 360.0 || middle.y.abs() >= 90.0 {
        return cell;
    }
    let assumed = format!("Its cell size is assumed to be in degrees, at latitude {:.1}", middle.y);
    notes.push(Note::settled_by(CELL, assumed));
    metres(cell, middle.y)
}
