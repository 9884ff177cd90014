//! Joins a tiled set, such as `name_x0_y0.png`, into one raster.

use std::collections::BTreeMap;
use std::mem::discriminant;

use glam::{DMat2, USizeVec2};

use crate::error::{Error, Result, ensure};
use crate::formats::ImportNote;
use crate::formats::raster::{Raster, SampleBuffer, check_size};

/// Splits a file name into the part common to its set and the tile's column and row.
pub(crate) fn parse_tile_name(name: &str) -> Option<(String, (u32, u32))> {
    let name = name.to_lowercase();
    let number = |prefix: &str| {
        name.rmatch_indices(prefix).find_map(|(start, _)| {
            let digits = name[start + 2..].split(|letter: char| !letter.is_ascii_digit()).next()?;
            Some((start..start + 2 + digits.len(), digits.parse().ok()?))
        })
    };
    let ((x_at, x), (y_at, y)) = (number("_x")?, number("_y")?);
    let (start, end) = (x_at.start.min(y_at.start), x_at.end.max(y_at.end));
    (end - start == x_at.len() + y_at.len()).then(|| (format!("{}/{}", &name[..start], &name[end..]), (x, y)))
}

/// The number of columns and rows. Fails if a tile is missing.
pub(crate) fn mosaic_size<T>(set: &BTreeMap<(u32, u32), T>) -> Result<USizeVec2> {
    let span = |axis: fn(&(u32, u32)) -> u32| {
        set.keys().map(axis).min().unwrap_or(0)..=set.keys().map(axis).max().unwrap_or(0)
    };
    let (columns, rows) = (span(|coords| coords.0), span(|coords| coords.1));
    for (x, y) in columns.clone().flat_map(|x| rows.clone().map(move |y| (x, y))) {
        ensure!(
            set.contains_key(&(x, y)),
            Error::with_flag_hints(|flag| format!(
                "its set has no tile x{x}_y{y}. Add that, or import this tile alone{}",
                flag("--alone")
            ))
        );
    }
    Ok(USizeVec2::new(columns.count(), rows.count()))
}

#[derive(Clone, Copy)]
enum SeamAxis {
    X,
    Y,
}

impl Raster {
    /// The first or the last column or row.
    fn edge(&self, axis: SeamAxis, is_last: bool) -> impl Iterator<Item = f32> {
        let size = self.size;
        let channels = self.channels();
        let (count, stride, last) = match axis {
            SeamAxis::X => (size.y, size.x, size.x - 1),
            SeamAxis::Y => (size.x, 1, size.x * (size.y - 1)),
        };
        let first = if is_last { last } else { 0 };
        let samples = (0..count).map(move |along| (first + along * stride) * channels);
        samples.flat_map(move |sample| sample..sample + channels).map(|index| self.values.at(index))
    }

    /// Fails early if this one tile shows that a set of `shape` tiles would be too large.
    pub fn check_as_tile(&self, shape: USizeVec2) -> Result<()> {
        // The last tiles may be narrow, so only the others are counted.
        let min_size = ((self.size - 1) * (shape - 1)).max(self.size);
        check_size(min_size, self.channels())
    }
}

/// The summed difference across the seams, and whether any seam's values vary along it.
fn seams<'a>(pairs: impl Iterator<Item = (&'a Raster, &'a Raster)>, axis: SeamAxis) -> (f64, bool) {
    let (mut gap, mut varies) = (0.0, false);
    for (one, next) in pairs {
        let gaps = one.edge(axis, true).zip(next.edge(axis, false)).map(|(one, next)| (one - next).abs());
        gap += gaps.filter(|gap| gap.is_finite()).map(f64::from).sum::<f64>();
        varies |= one.edge(axis, true).zip(one.edge(axis, true).skip(one.channels())).any(|(a, b)| a != b);
    }
    (gap, varies)
}

/// For each column or row of the mosaic, the tile that it comes from and its index in that tile.
fn source_indices(sides: &[usize], is_shared: bool) -> Vec<(usize, usize)> {
    let indices =
        |(tile, &side): (usize, &usize)| (usize::from(is_shared && tile > 0)..side).map(move |at| (tile, at));
    sides.iter().enumerate().flat_map(indices).collect()
}

/// Joins the tiles. Tools disagree on whether tiles share their edges and on which way rows are numbered, so both are
/// inferred from the seams.
pub(crate) fn join(set: BTreeMap<(u32, u32), Raster>) -> Result<Raster> {
    let shape = mosaic_size(&set)?;
    let mut tiles = Vec::from_iter(set.into_values());
    if tiles.len() == 1 {
        return Ok(tiles.remove(0));
    }
    // Tiles with voids may have an alpha channel that the others lack.
    if tiles.iter().any(|tile| tile.alpha().is_some()) {
        for tile in &mut tiles {
            tile.add_alpha();
        }
    }
    let stacked =
        |tiles| <[Raster]>::chunks(tiles, shape.y).flat_map(|column| column.iter().zip(&column[1..]));
    let downwards = seams(stacked(&tiles), SeamAxis::Y);
    let upwards = seams(stacked(&tiles).map(|(a, b)| (b, a)), SeamAxis::Y);
    let counts_up = upwards.0 < downwards.0;
    let tile = |x: usize, y: usize| &tiles[x * shape.y + if counts_up { shape.y - 1 - y } else { y }];
    let widths = Vec::from_iter((0..shape.x).map(|x| tile(x, 0).size.x));
    let heights = Vec::from_iter((0..shape.y).map(|y| tile(0, y).size.y));
    let first = tile(0, 0);
    for (x, y) in (0..shape.x).flat_map(|x| (0..shape.y).map(move |y| (x, y))) {
        let is_alike = tile(x, y).size == USizeVec2::new(widths[x], heights[y])
            && (tile(x, y).channels(), tile(x, y).full_scale) == (first.channels(), first.full_scale);
        ensure!(is_alike, "the tiles of its set differ in size or depth, so they cannot be joined");
    }
    let across = seams(tiles.iter().zip(&tiles[shape.y..]), SeamAxis::X);
    let down = if counts_up { upwards } else { downwards };
    let is_shared = across.0 + down.0 == 0.0 && (across.1 || down.1 || first.size.x % 2 == 1);

    let (columns, rows) = (source_indices(&widths, is_shared), source_indices(&heights, is_shared));
    let size = USizeVec2::new(columns.len(), rows.len());
    let channels = first.channels();
    check_size(size, channels)?;
    let values = rows.iter().flat_map(|&(y, row)| {
        columns.iter().flat_map(move |&(x, column)| {
            let start = (row * tile(x, y).size.x + column) * channels;
            (start..start + channels).map(move |index| tile(x, y).values.at(index))
        })
    });
    // Integer tiles with voids are held as floats, unlike the others.
    let is_mixed = tiles.iter().any(|tile| discriminant(&tile.values) != discriminant(&first.values));
    let values =
        if is_mixed { SampleBuffer::F32(values.collect()) } else { first.values.collect_same_type(values) };

    let edges = if is_shared { "share" } else { "do not share" };
    let rows = if counts_up { "south" } else { "north" };
    let joined = format!(
        "It is one of {}×{} tiles, which {edges} their edges and count from the {rows}",
        shape.x, shape.y
    );
    let notes = [ImportNote::with_option("--alone", joined)].into_iter().chain(first.notes.clone()).collect();
    // Cells in degrees or in Mercator differ a little from north to south.
    let all: Option<Vec<DMat2>> = tiles.iter().map(|tile| tile.axes).collect();
    let axes =
        all.map(|all| all[0] + all.iter().map(|axes| *axes - all[0]).sum::<DMat2>() / all.len() as f64);
    Ok(Raster { size, values, notes, axes: axes.or(first.axes), bands: first.bands.clone(), ..*first })
}
