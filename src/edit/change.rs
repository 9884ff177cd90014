//! The patches that one edit touched. Doing and undoing are the same swap.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use crate::error::Result;
use crate::store::{Document, Spilled, TileCache};
use crate::world::{Contents, PATCHES_PER_TILE, Sheet, Tile, TileCoord, Tiles, Trace};

pub(crate) struct Change {
    contents: Option<Contents>,
    tiles: Vec<TileChange>,
}

struct TileChange {
    coord: TileCoord,
    touched: Touched,
    held: Held,
}

/// The indices of the patches that differ.
#[derive(Default, PartialEq)]
struct Touched {
    /// For each sheet.
    heights: [Vec<usize>; 2],
    splats: [Vec<usize>; 2],
    holes: Vec<usize>,
    traces: bool,
    props: bool,
}

/// A tile that is blank but for the touched patches.
enum Held {
    InMemory(Box<Tile>),
    Parked(Spilled),
}

impl Touched {
    fn between(one: &Tile, other: &Tile) -> Self {
        fn differing<T: PartialEq + ?Sized>(one: &[Arc<T>], other: &[Arc<T>]) -> Vec<usize> {
            (0..PATCHES_PER_TILE)
                .filter(|&i| !Arc::ptr_eq(&one[i], &other[i]) && one[i] != other[i])
                .collect()
        }
        Self {
            heights: Sheet::BOTH
                .map(|sheet| differing(&one.sheet(sheet).heights, &other.sheet(sheet).heights)),
            splats: Sheet::BOTH.map(|sheet| differing(&one.sheet(sheet).splats, &other.sheet(sheet).splats)),
            holes: differing(&one.holes, &other.holes),
            traces: one.traces != other.traces,
            props: one.props != other.props,
        }
    }

    fn swap(&self, one: &mut Tile, other: &mut Tile) {
        for sheet in Sheet::BOTH {
            let (one, other) = (one.sheet_mut(sheet), other.sheet_mut(sheet));
            self.heights[sheet as usize]
                .iter()
                .for_each(|&i| mem::swap(&mut one.heights[i], &mut other.heights[i]));
            self.splats[sheet as usize]
                .iter()
                .for_each(|&i| mem::swap(&mut one.splats[i], &mut other.splats[i]));
        }
        self.holes.iter().for_each(|&i| mem::swap(&mut one.holes[i], &mut other.holes[i]));
        if self.traces {
            mem::swap(&mut one.traces, &mut other.traces);
        }
        if self.props {
            mem::swap(&mut one.props, &mut other.props);
        }
    }

    fn bytes_in(&self, tile: &Tile) -> usize {
        let of_sheet = |sheet: Sheet| {
            let heights =
                self.heights[sheet as usize].iter().map(|&i| size_of_val(&*tile.sheet(sheet).heights[i]));
            heights
                .chain(self.splats[sheet as usize].iter().map(|&i| tile.sheet(sheet).splats[i].bytes()))
                .sum()
        };
        // A trace has heights and two splats where its spline passes, and shares the blank patches elsewhere.
        let of_trace = |trace: &Arc<Trace>| {
            let own = trace.change.heights.iter().filter(|heights| Arc::strong_count(heights) == 1);
            own.map(|heights| 2 * size_of_val(&**heights)).sum::<usize>()
        };
        let holes = self.holes.iter().map(|&i| tile.holes[i].len());
        let props = tile.props.iter().map(|props| props.own_bytes());
        Sheet::BOTH
            .into_iter()
            .map(of_sheet)
            .chain(holes)
            .chain(tile.traces.values().map(of_trace))
            .chain(props)
            .sum()
    }
}

impl Change {
    /// What a swap must put into `document` to give it these contents and tiles.
    pub(super) fn between(
        document: &Document,
        contents: Contents,
        tiles: BTreeMap<TileCoord, Arc<Tile>>,
    ) -> Result<Self> {
        let blank = Tile::blank(contents.grid().step);
        let mut change =
            Self { contents: (contents != document.contents).then_some(contents), tiles: Vec::new() };
        for (coord, tile) in tiles {
            let touched = Touched::between(&*document.tiles.tile(coord)?, &tile);
            if touched != Touched::default() {
                let mut held = Box::new(Tile::clone(blank));
                touched.swap(&mut held, &mut Arc::unwrap_or_clone(tile));
                change.tiles.push(TileChange { coord, touched, held: Held::InMemory(held) });
            }
        }
        Ok(change)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.contents.is_none() && self.tiles.is_empty()
    }

    pub(super) fn swap(&mut self, document: &mut Document) -> Result<()> {
        // Everything that can fail comes before anything changes.
        let mut pairs = Vec::new();
        for change in &self.tiles {
            let held = match &change.held {
                Held::InMemory(tile) => Tile::clone(tile),
                Held::Parked(spilled) => spilled.fetch()?,
            };
            pairs.push((held, Arc::unwrap_or_clone(document.tiles.tile(change.coord)?)));
        }
        let swapped = self.tiles.iter_mut().zip(pairs).map(|(change, (mut held, mut current))| {
            change.touched.swap(&mut held, &mut current);
            change.held = Held::InMemory(Box::new(held));
            (change.coord, Arc::new(current))
        });
        document.tiles.replace(swapped.collect());
        if let Some(contents) = &mut self.contents {
            mem::swap(contents, &mut document.contents);
        }
        Ok(())
    }

    pub fn bytes_in_memory(&self) -> usize {
        let bytes = |TileChange { touched, held, .. }: &TileChange| match held {
            Held::InMemory(tile) => touched.bytes_in(tile),
            Held::Parked(_) => 0,
        };
        self.tiles.iter().map(bytes).sum()
    }

    pub(super) fn park(&mut self, cache: &TileCache) -> Result<()> {
        for change in &mut self.tiles {
            if let Held::InMemory(tile) = &change.held {
                change.held = Held::Parked(cache.park(change.coord, tile)?);
            }
        }
        Ok(())
    }
}
