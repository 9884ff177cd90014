//! What stands in the light's way, as a top and a bottom over each sample.

use glam::IVec2;

use super::far_horizon::COARSE_METRES;
use super::{greater, lesser};
use crate::bake::{Key, Plane, Slab};
use crate::world::{Grid, SampleRect, TILE_METRES, Tile, TileCoord};

/// Deeper than any height, yet safe to interpolate. It is the top of nothing, and the bottom of land without an underside.
pub(super) const ABYSS: f32 = -1e5;

pub(super) struct Layer {
    pub tops: Plane<f32>,
    pub bottoms: Plane<f32>,
    /// The share of light that it stops.
    pub opacity: f32,
}

impl Layer {
    pub fn void(rect: SampleRect, opacity: f32) -> Self {
        Self { tops: Plane::filled(rect, ABYSS), bottoms: Plane::filled(rect, ABYSS), opacity }
    }

    pub fn of_land(slab: &Slab, rect: SampleRect) -> Self {
        let (mut land, held, floor) = (Self::void(rect, 1.0), slab.tops.rect, slab.grid.floor);
        let width = held.size().x as usize;
        let rows = [&slab.tops, &slab.offsets, &slab.holes].map(|field| field.heights.chunks(width));
        let [tops, offsets, holes] = rows;
        for (y, ((tops, offsets), holes)) in (held.min.y..).zip(tops.zip(offsets).zip(holes)) {
            let start = held.min.with_y(y);
            let columns = land.tops.row_mut(start, width).iter_mut().zip(land.bottoms.row_mut(start, width));
            for ((top, bottom), ((&ground, &offset), &hole)) in
                columns.zip(tops.iter().zip(offsets).zip(holes))
            {
                let is_solid = floor.thickness(ground, offset) > 0.0 && hole == 0.0;
                *top = if is_solid { ground } else { ABYSS };
                *bottom = if is_solid && floor.shows(offset) { floor.height() + offset } else { ABYSS };
            }
        }
        land
    }

    /// Each sample holds all the land of one square of [`COARSE_METRES`], so that no wall or spire is lost.
    pub fn coarsened(coord: TileCoord, tile: &Tile, grid: Grid) -> Self {
        let (side, floor) = ((TILE_METRES / COARSE_METRES) as i32, grid.floor);
        let (first, shift) =
            (IVec2::new(coord.x, coord.y) * side, (grid.step.tile_side() as i32 / side).ilog2());
        let mut coarse = Self::void(SampleRect { min: first, max: first + side - 1 }, 1.0);
        for (index, patch) in coord.patches().enumerate() {
            let values = tile.ground.heights[index]
                .iter()
                .zip(&*tile.underside.heights[index])
                .zip(&*tile.holes[index]);
            for (sample, ((&top, &offset), &is_hole)) in patch.samples(grid.step).samples().zip(values) {
                if floor.thickness(top, offset) > 0.0 && !is_hole {
                    coarse.include(
                        sample >> shift,
                        if floor.shows(offset) { floor.height() + offset } else { ABYSS },
                        top,
                    );
                }
            }
        }
        coarse
    }

    pub fn include(&mut self, sample: IVec2, bottom: f32, top: f32) {
        if let Some((low, high)) = self.bottoms.get_mut(sample).zip(self.tops.get_mut(sample)) {
            (*low, *high) =
                if *high == ABYSS { (bottom, top) } else { (lesser(*low, bottom), greater(*high, top)) };
        }
    }

    pub fn paste(&mut self, part: &Self) {
        for (whole, part) in [(&mut self.tops, &part.tops), (&mut self.bottoms, &part.bottoms)] {
            for (y, row) in (part.rect.min.y..).zip(part.values.chunks(part.width())) {
                whole.row_mut(part.rect.min.with_y(y), row.len()).copy_from_slice(row);
            }
        }
    }

    /// Upside down.
    pub fn inverted(&self) -> Self {
        let mut inverted = Self::void(self.tops.rect, self.opacity);
        for (index, (&top, &bottom)) in self
            .tops
            .values
            .iter()
            .zip(&self.bottoms.values)
            .enumerate()
            .filter(|column| *column.1.0 != ABYSS)
        {
            (inverted.tops.values[index], inverted.bottoms.values[index]) = (-bottom, -top);
        }
        inverted
    }

    /// The highest top and the highest bottom.
    pub fn highest(&self) -> [f32; 2] {
        // Eight at a time, since one running maximum cannot vectorise.
        [&self.tops, &self.bottoms].map(|plane| {
            let (eights, rest) = plane.values.as_chunks::<8>();
            let lanes = eights
                .iter()
                .fold([ABYSS; 8], |most, next| std::array::from_fn(|lane| greater(most[lane], next[lane])));
            lanes.iter().chain(rest).copied().fold(ABYSS, greater)
        })
    }

    pub fn add_to(&self, part: SampleRect, key: &mut Key) {
        key.add(&[self.opacity]);
        for start in (part.min.y..=part.max.y).map(|y| part.min.with_y(y)) {
            [&self.tops, &self.bottoms]
                .into_iter()
                .for_each(|plane| key.add(plane.row(start, part.size().x as usize)));
        }
    }
}
