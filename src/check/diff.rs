//! Compares two maps, tile by tile and item by item.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use rayon::prelude::*;
use serde::Serialize;

use super::pluralise;
use crate::error::{Result, ensure};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::Document;
use crate::world::{BASE_LAYER, Channel, ChannelKind, ItemChange, MapPart, PlacedProp, Tile, TileCoord};

const TILES_AT_ONCE: usize = 64;

/// Returns the samples that differ, each with its change in metres for heights, or with 1 for any other channel.
pub(super) fn changed_samples(
    channel: Channel,
    [old, new]: [&Tile; 2],
    coord: TileCoord,
) -> impl Iterator<Item = (IVec2, f32)> {
    let change = move |patch: usize, i: usize| match channel.kind() {
        ChannelKind::Heights(sheet) => {
            new.sheet(sheet).heights[patch][i] - old.sheet(sheet).heights[patch][i]
        }
        ChannelKind::Splats(_) | ChannelKind::Plain => 1.0,
    };
    let patch_changes = move |patch: usize| {
        let differs = old.channel(channel).differing_samples(new.channel(channel), patch);
        let samples = coord.patch(patch).samples(old.step()).samples().enumerate();
        samples.filter(move |&(i, _)| differs[i]).map(move |(i, sample)| (sample, change(patch, i)))
    };
    old.channel(channel).differing_patches(new.channel(channel)).indices().flat_map(patch_changes)
}

/// Returns the old and new version of each prop that differs.
pub(super) fn changed_props(tiles: [&Tile; 2]) -> Vec<[Option<PlacedProp>; 2]> {
    if tiles[0].props == tiles[1].props {
        return Vec::new();
    }
    let mut versions: BTreeMap<_, [Option<PlacedProp>; 2]> = BTreeMap::new();
    for (side, tile) in tiles.into_iter().enumerate() {
        for prop in tile.props.iter().flat_map(|props| props.all()) {
            versions.entry(prop.id).or_default()[side] = Some(prop.clone());
        }
    }
    versions.into_values().filter(|[old, new]| old != new).collect()
}

#[derive(Serialize)]
struct ChannelDiff {
    what: Channel,
    samples: usize,
    /// The bounds of the changed samples, as X0, Y0, X1, Y1.
    area: [f64; 4],
    /// The minimum and maximum height change.
    #[serde(skip_serializing_if = "Option::is_none")]
    metres: Option<[f32; 2]>,
}

#[derive(Serialize)]
pub(crate) struct TileDiffReport {
    #[serde(skip)]
    pub coord: TileCoord,
    tile: [i32; 2],
    land: Vec<ChannelDiff>,
    props_added: usize,
    props_removed: usize,
    props_changed: usize,
    /// The names of the layers above the base whose land has changed here, whether they show or not.
    layers: Vec<String>,
    /// Whether the tile has gained or lost a conflict.
    conflicts: bool,
    #[serde(skip)]
    area: Area,
}

impl TileDiffReport {
    fn of(coord: TileCoord, tiles: [&Tile; 2], maps: [&Document; 2]) -> Option<Self> {
        let grid = maps[1].contents.grid();
        let keys = tiles
            .iter()
            .flat_map(|tile| tile.entries())
            .map(|(key, _)| key)
            .filter(|&key| tiles[0].entry(key) != tiles[1].entry(key));
        let name = |id| {
            maps.iter()
                .rev()
                .find_map(|map| map.contents.layers.get(id))
                .map_or_else(|| id.to_string(), |layer| layer.name.clone())
        };
        let layers = Vec::from_iter(
            BTreeSet::from_iter(keys.map(|key| key.layer).filter(|&id| id != BASE_LAYER))
                .into_iter()
                .map(name),
        );
        let change = |what: Channel| {
            let found = Vec::from_iter(changed_samples(what, tiles, coord));
            let Area { min, max } = Area::from_points(found.iter().map(|&(sample, _)| grid.position(sample)));
            let metres =
                found.iter().map(|&(_, delta)| [delta; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
            let metres = matches!(what.kind(), ChannelKind::Heights(_)).then_some(metres);
            Some(ChannelDiff { what, samples: found.len(), area: [min.x, min.y, max.x, max.y], metres })
        };
        let land: Vec<_> = Channel::all().filter_map(change).collect();
        let props = changed_props(tiles);
        let count = |has: [bool; 2]| {
            props.iter().filter(|versions| versions.each_ref().map(Option::is_some) == has).count()
        };
        let corners = land
            .iter()
            .flat_map(|ChannelDiff { area: [x0, y0, x1, y1], .. }| [(*x0, *y0).into(), (*x1, *y1).into()]);
        let area = Area::from_points(corners.chain(props.iter().flatten().flatten().map(|prop| prop.at)));
        let conflicts = tiles[0].has_conflicts() != tiles[1].has_conflicts();
        if !conflicts && land.is_empty() && layers.is_empty() && props.is_empty() {
            return None;
        }
        Some(Self {
            coord,
            tile: [coord.x, coord.y],
            props_added: count([false, true]),
            props_removed: count([true, false]),
            props_changed: count([true, true]),
            land,
            layers,
            conflicts,
            area,
        })
    }

    fn text_lines(&self) -> impl Iterator<Item = String> {
        let land = self.land.iter().map(|&ChannelDiff { what, samples, area: [x0, y0, x1, y1], metres }| {
            let by = metres.map(|[min, max]| format!(", by {min:+.2} to {max:+.2} m")).unwrap_or_default();
            format!(
                "changed {} at {} from {x0},{y0} to {x1},{y1}{by}",
                what.name(),
                pluralise(samples, "sample")
            )
        });
        let props =
            [("added", self.props_added), ("removed", self.props_removed), ("changed", self.props_changed)];
        let props = props
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(verb, count)| format!("{verb} {}", pluralise(count, "prop")));
        let layers = self.layers.iter().map(|name| format!("changed the layer {name:?}"));
        let lines = land
            .chain(layers)
            .chain(props)
            .chain(self.conflicts.then(|| "a conflict was added or resolved".into()));
        [format!("Tile {}", self.coord)].into_iter().chain(lines.map(|line| format!("  {line}")))
    }
}

#[derive(Serialize)]
struct ItemDiff {
    file: &'static str,
    item: String,
    change: &'static str,
}

#[derive(Serialize)]
pub(crate) struct MapDiff {
    items: Vec<ItemDiff>,
    pub tiles: Vec<TileDiffReport>,
    #[serde(skip)]
    pub(super) changes: Vec<ItemChange>,
}

impl MapDiff {
    pub fn between(maps: [&Document; 2], progress: &Progress) -> Result<Self> {
        let [old, new] = maps.map(|map| map.contents.grid());
        ensure!(
            old.step == new.step,
            "the maps have different steps, {} m and {} m",
            old.step.metres(),
            new.step.metres()
        );
        let coords = Vec::from_iter(BTreeSet::from_iter(old.stored_tiles().chain(new.stored_tiles())));
        let mut tiles = Vec::new();
        for (done, batch) in coords.chunks(TILES_AT_ONCE).enumerate() {
            progress.report((done * TILES_AT_ONCE) as f32 / coords.len() as f32)?;
            let compare = |&coord: &TileCoord| {
                let [before, after] = maps.map(|map| {
                    map.tiles.load_uncached(coord).and_then(|tile| tile.props.clone().map(|_| tile))
                });
                Ok(TileDiffReport::of(coord, [&*before?, &*after?], maps))
            };
            tiles.extend(batch.par_iter().map(compare).collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        let damaged = Vec::from_iter(
            MapPart::all().filter(|&part| maps.iter().any(|map| map.contents.require(&[part]).is_err())),
        );
        let mut changes = ItemChange::between(&maps[0].contents, &maps[1].contents);
        changes.retain(|change| !damaged.contains(&MapPart::containing(&change.id)));
        let unreadable = damaged
            .iter()
            .filter(|part| maps[0].contents.damaged.get(part) != maps[1].contents.damaged.get(part));
        let unreadable = unreadable.map(|part| ItemDiff {
            file: part.file_name(),
            item: "the file, which cannot be read".into(),
            change: "changed",
        });
        let describe = |change: &ItemChange| ItemDiff {
            file: MapPart::containing(&change.id).file_name(),
            item: change.name(),
            change: change.verb(),
        };
        Ok(Self { items: changes.iter().map(describe).chain(unreadable).collect(), tiles, changes })
    }

    /// Returns the bounds of all changes that have a position, or `None` if none has one.
    pub(super) fn bounds(&self) -> Option<Area> {
        let items = self.changes.iter().flat_map(ItemChange::versions).filter_map(|item| item.area());
        self.tiles
            .iter()
            .map(|tile| tile.area)
            .chain(items)
            .reduce(Area::union)
            .filter(|area| area.min.cmple(area.max).all())
    }

    pub fn summary(&self) -> String {
        match (self.tiles.len(), self.items.len()) {
            (0, 0) => "The maps are the same".into(),
            (tiles, items) => {
                format!("{} and {} differ", pluralise(tiles, "tile"), pluralise(items, "other item"))
            }
        }
    }

    pub fn to_text(&self) -> String {
        let items =
            self.items.iter().map(|ItemDiff { file, item, change }| format!("{file}: {change} {item}"));
        Vec::from_iter(
            items.chain(self.tiles.iter().flat_map(TileDiffReport::text_lines)).chain([self.summary()]),
        )
        .join("\n")
    }
}
