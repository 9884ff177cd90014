//! The patches that one edit touched. Doing and undoing are the same swap.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use crate::error::Result;
use crate::store::{Document, Spilled, TileCache};
use crate::world::{Contents, PATCHES_PER_TILE, Tile, TileCoord, Tiles};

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
struct Touched {
    heights: Vec<usize>,
    splats: Vec<usize>,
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
            heights: differing(&one.heights, &other.heights),
            splats: differing(&one.splats, &other.splats),
        }
    }

    fn swap(&self, one: &mut Tile, other: &mut Tile) {
        self.heights.iter().for_each(|&i| mem::swap(&mut one.heights[i], &mut other.heights[i]));
        self.splats.iter().for_each(|&i| mem::swap(&mut one.splats[i], &mut other.splats[i]));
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
            if touched.heights.len() + touched.splats.len() > 0 {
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
            Held::InMemory(tile) => {
                let heights = touched.heights.iter().map(|&i| size_of_val(&*tile.heights[i]));
                heights.chain(touched.splats.iter().map(|&i| tile.splats[i].bytes())).sum()
            }
            Held::Parked(_) => 0,
        };
        self.tiles.iter().map(bytes).sum()
    }

    pub(super) fn park(&mut self, cache: &TileCache) -> Result<()> {
        for change in &mut self.tiles {
            if let Held::InMemory(tile) = &change.held {
                change.held = Held::Parked(cache.park(tile)?);
            }
        }
        Ok(())
    }
}
