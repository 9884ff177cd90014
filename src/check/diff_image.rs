//! Draws a review image of the changed area in three panels: before, after, and the changes.

use std::collections::HashMap;
use std::io::Cursor;

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{DVec2, IVec2, UVec2, Vec3};
use image::{Rgb, RgbImage};
use rayon::prelude::*;
use strum::EnumCount;

use super::{MapDiff, diff};
use crate::assets::{self, hillshade};
use crate::error::{Error, Result};
use crate::lava::{Area, PlacedShape};
use crate::store::Document;
use crate::world::{Channel, Item, MaterialKey, sample_spline};

const PANEL_PIXELS: f64 = 560.0;
const MARGIN: u32 = 20;
const TITLE_HEIGHT: u32 = 48;
const FOOTER_HEIGHT: u32 = 74;
/// The margin of unchanged terrain shown around the changes, in metres.
const CONTEXT_METRES: f64 = 40.0;

const BACKGROUND: [u8; 3] = [0x1d, 0x1f, 0x23];
const TEXT_COLOUR: [u8; 3] = [0xe2, 0xe4, 0xe9];
const RAISED: [u8; 3] = [0xff, 0x5a, 0x3c];
const LOWERED: [u8; 3] = [0x3c, 0x8c, 0xff];
const PAINTED: [u8; 3] = [0xff, 0xdc, 0x46];
const BENEATH: [u8; 3] = [0xc0, 0x78, 0xff];
const ADDED: [u8; 3] = [0x50, 0xf0, 0x82];
const REMOVED: [u8; 3] = [0xff, 0x64, 0xc8];
const AGREED: [u8; 3] = [0x6f, 0xd8, 0xff];
const LEGEND: [(&str, [u8; 3]); 6] = [
    ("raised", RAISED),
    ("lowered", LOWERED),
    ("painted", PAINTED),
    ("underside or holes", BENEATH),
    ("object as it is", ADDED),
    ("object as it was", REMOVED),
];

fn blend_pixel(image: &mut RgbImage, pixel: IVec2, colour: [u8; 3], opacity: f32) {
    if let Some(Rgb(rgb)) = image.get_pixel_mut_checked(pixel.x as u32, pixel.y as u32) {
        *rgb =
            [0, 1, 2].map(|i| (f32::from(rgb[i]) * (1.0 - opacity) + f32::from(colour[i]) * opacity) as u8);
    }
}

/// A top-down image of a rectangle of the map, north up.
struct DiffPanel {
    image: RgbImage,
    area: Area,
}

impl DiffPanel {
    fn size(area: Area) -> UVec2 {
        (area.size() / area.size().max_element() * PANEL_PIXELS).round().as_uvec2().max(UVec2::ONE)
    }

    fn metres_per_pixel(area: Area) -> f64 {
        area.size().max_element() / PANEL_PIXELS
    }

    fn of(map: &Document, area: Area) -> Result<Self> {
        let size = Self::size(area);
        let pixel = Self::metres_per_pixel(area);
        let query = map.lava_query();
        let colours: HashMap<MaterialKey, Vec3> = assets::mean_colours(&map.contents.materials);
        let ground = query.ground;
        let spacing = pixel.max(ground.grid.step.metres());
        let colour_at = |position: DVec2| {
            let slope = |direction: DVec2| {
                Ok::<_, Error>(
                    (ground.height(position + direction * spacing)?
                        - ground.height(position - direction * spacing)?)
                        / (2.0 * spacing),
                )
            };
            let weights = ground.splat_weights(position)?.into_iter();
            let albedo = weights
                .map(|(key, weight)| {
                    colours.get(&key).copied().unwrap_or_default() * f32::from(weight) / 255.0
                })
                .sum();
            Ok(if !ground.grid.contains(position) {
                BACKGROUND
            } else if query.is_lava(position, 0.0)? {
                hillshade::LAVA
            } else if !ground.column(position)?.is_solid() {
                hillshade::HOLE
            } else {
                hillshade::shaded_relief(albedo, DVec2::new(slope(DVec2::X)?, slope(DVec2::Y)?).as_vec2())
            })
        };
        let position = |x: u32, y: u32| {
            DVec2::new(area.min.x + (f64::from(x) + 0.5) * pixel, area.max.y - (f64::from(y) + 0.5) * pixel)
        };
        let mut image = RgbImage::new(size.x, size.y);
        // Row by row, so that only a row of tiles need be in memory.
        for y in 0..size.y {
            let row: Vec<[u8; 3]> =
                (0..size.x).into_par_iter().map(|x| colour_at(position(x, y))).collect::<Result<_>>()?;
            for (x, colour) in (0..).zip(row) {
                image.put_pixel(x, y, Rgb(colour));
            }
        }
        Ok(Self { image, area })
    }

    fn pixel(&self, position: DVec2) -> DVec2 {
        DVec2::new(position.x - self.area.min.x, self.area.max.y - position.y)
            / Self::metres_per_pixel(self.area)
    }

    fn dot(&mut self, centre: DVec2, radius: f64, colour: [u8; 3]) {
        let centre = self.pixel(centre);
        let extent = radius as i32 + 2;
        for offset in (-extent..=extent).flat_map(|y| (-extent..=extent).map(move |x| IVec2::new(x, y))) {
            let pixel = centre.as_ivec2() + offset;
            let coverage = (radius + 0.5 - centre.distance(pixel.as_dvec2() + 0.5)).clamp(0.0, 1.0);
            blend_pixel(&mut self.image, pixel, colour, coverage as f32);
        }
    }

    fn line(&mut self, points: &[DVec2], colour: [u8; 3]) {
        for pair in points.windows(2) {
            let steps = (self.pixel(pair[0]).distance(self.pixel(pair[1])) * 2.0)
                .ceil()
                .clamp(1.0, 8.0 * PANEL_PIXELS);
            for step in 0..=steps as u32 {
                self.dot(pair[0].lerp(pair[1], f64::from(step) / steps), 0.9, colour);
            }
        }
    }

    fn mark(&mut self, item: &Item, colour: [u8; 3]) {
        match item {
            Item::Spawn(marker) | Item::Marker(marker) => {
                self.dot(marker.at, 5.0, colour);
                self.line(&marker.border(), colour);
            }
            Item::Spline(spline) => self.line(
                &Vec::from_iter(sample_spline(&spline.points).iter().map(|sample| sample.position)),
                colour,
            ),
            Item::Shape(record) => {
                let Ok(placed) = PlacedShape::new(record.clone()) else { return };
                let points = Vec::from_iter(placed.outline(0.0).world_points(placed.shape.pose(0.0)));
                self.line(&[&points[..], &points[..1]].concat(), colour)
            }
            _ => {}
        }
    }

    /// Draws the changes over a grey copy of the terrain.
    fn of_changes(after: &Self, maps: [&Document; 2], diff: &MapDiff) -> Result<Self> {
        let mut panel = Self { image: after.image.clone(), area: after.area };
        for Rgb(rgb) in panel.image.pixels_mut() {
            *rgb = [(rgb.map(u32::from).iter().sum::<u32>() / 5) as u8; 3];
        }
        let grid = maps[1].contents.grid();
        let mut marks = HashMap::new();
        let mut props = Vec::new();
        for coord in diff.tiles.iter().map(|tile| tile.coord) {
            let (old, new) = (maps[0].tiles.load_uncached(coord)?, maps[1].tiles.load_uncached(coord)?);
            for channel in Channel::all() {
                for (sample, rise) in diff::changed_samples(channel, [&old, &new], coord) {
                    let centre = panel.pixel(grid.position(sample));
                    let half = grid.step.metres() / Self::metres_per_pixel(panel.area) / 2.0;
                    let (first, last) =
                        ((centre - half).round().as_ivec2(), (centre + half).round().as_ivec2() - 1);
                    for pixel in (first.y..=last.y.max(first.y))
                        .flat_map(|y| (first.x..=last.x.max(first.x)).map(move |x| IVec2::new(x, y)))
                    {
                        let strongest: &mut [f32; Channel::COUNT] = marks.entry(pixel).or_default();
                        if rise.abs() > strongest[channel as usize].abs() {
                            strongest[channel as usize] = rise;
                        }
                    }
                }
            }
            props.extend(diff::changed_props([&old, &new]));
        }
        let max_delta = marks.values().map(|marks| marks[Channel::Ground as usize].abs()).fold(0.0, f32::max);
        for (pixel, [rise, paint, beneath @ ..]) in marks {
            // Even the smallest change must be visible. Hatching lets one kind of change show through another.
            let moved = f32::from(rise != 0.0) * (0.3 + 0.65 * (rise.abs() / max_delta.max(1e-6)).sqrt());
            let hatch = |line: i32| line.rem_euclid(6) < 2;
            blend_pixel(&mut panel.image, pixel, if rise > 0.0 { RAISED } else { LOWERED }, moved);
            blend_pixel(
                &mut panel.image,
                pixel,
                PAINTED,
                paint * if hatch(pixel.x + pixel.y) { 0.75 } else { 0.3 * f32::from(rise == 0.0) },
            );
            blend_pixel(
                &mut panel.image,
                pixel,
                BENEATH,
                f32::from(beneath.iter().any(|&change| change != 0.0))
                    * if hatch(pixel.x - pixel.y) { 0.85 } else { 0.3 },
            );
        }
        for (side, colour) in [REMOVED, ADDED].into_iter().enumerate() {
            for prop in props.iter().filter_map(|versions| versions[side].as_ref()) {
                panel.dot(prop.at, 3.0 - side as f64 * 0.8, colour);
            }
            let items = diff.changes.iter().filter_map(|change| [&change.old, &change.new][side].as_ref());
            for item in items {
                panel.mark(item, colour);
            }
        }
        Ok(panel)
    }
}

/// Returns the x coordinate at which the text ends.
fn draw_text(
    image: &mut RgbImage,
    font: &FontRef,
    text: &str,
    start: IVec2,
    size: f32,
    colour: [u8; 3],
) -> i32 {
    let font = font.as_scaled(size);
    let mut x = start.x as f32;
    for character in text.chars() {
        let glyph = font.glyph_id(character).with_scale_and_position(size, (x, start.y as f32));
        x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = IVec2::new(outline.px_bounds().min.x as i32, outline.px_bounds().min.y as i32);
        outline.draw(|x, y, coverage| {
            blend_pixel(image, corner + UVec2::new(x, y).as_ivec2(), colour, coverage.min(1.0))
        });
    }
    x as i32
}

/// Returns the review image as a PNG file, with the `agreed` area outlined if there is one.
pub(crate) fn diff_image(diff: &MapDiff, maps: [&Document; 2], agreed: Option<Area>) -> Result<Vec<u8>> {
    let whole = maps[0].contents.grid().area().union(maps[1].contents.grid().area());
    let changed = diff
        .bounds()
        .into_iter()
        .chain(agreed)
        .reduce(Area::union)
        .and_then(|area| area.intersection(whole))
        .unwrap_or(whole);
    let side = (changed.size().max_element() + 2.0 * CONTEXT_METRES).min(whole.size().max_element());
    let half = DVec2::splat(side).min(whole.size().max(DVec2::splat(side * 0.7))) / 2.0;
    let centre = changed.centre().max(whole.min + half).min((whole.max - half).max(whole.centre()));
    let area = Area { min: (centre - half).floor(), max: (centre + half).ceil() };
    let (before, after) = (DiffPanel::of(maps[0], area)?, DiffPanel::of(maps[1], area)?);
    let mut changes = DiffPanel::of_changes(&after, maps, diff)?;
    if let Some(Area { min, max }) = agreed.and_then(|agreed| agreed.intersection(area.expanded(9.0))) {
        changes.line(&[min, min.with_x(max.x), max, max.with_x(min.x), min], AGREED);
    }

    let size = DiffPanel::size(area);
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).map_err(Error::new)?;
    let mut image = RgbImage::from_pixel(
        3 * (size.x + MARGIN) + MARGIN,
        TITLE_HEIGHT + size.y + FOOTER_HEIGHT,
        Rgb(BACKGROUND),
    );
    for (column, (title, panel)) in (0..).zip([("Before", before), ("After", after), ("Changes", changes)]) {
        let left = MARGIN + column * (size.x + MARGIN);
        image::imageops::replace(&mut image, &panel.image, left.into(), TITLE_HEIGHT.into());
        draw_text(
            &mut image,
            &font,
            title,
            UVec2::new(left, TITLE_HEIGHT - 14).as_ivec2(),
            22.0,
            TEXT_COLOUR,
        );
    }
    let mut pen = UVec2::new(MARGIN, TITLE_HEIGHT + size.y + 29).as_ivec2();
    let caption = format!(
        "{}. Shown from {},{} to {},{}, north up.",
        diff.summary(),
        area.min.x,
        area.min.y,
        area.max.x,
        area.max.y
    );
    draw_text(&mut image, &font, &caption, pen + IVec2::Y * 27, 17.0, TEXT_COLOUR);
    for (name, colour) in LEGEND.into_iter().chain(agreed.map(|_| ("agreed area", AGREED))) {
        for i in 0..13 * 13 {
            blend_pixel(&mut image, pen + IVec2::new(i % 13, i / 13 - 12), colour, 1.0);
        }
        pen.x = draw_text(&mut image, &font, name, pen + IVec2::X * 19, 17.0, TEXT_COLOUR) + 22;
    }
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).map_err(Error::new)?;
    Ok(png.into_inner())
}
