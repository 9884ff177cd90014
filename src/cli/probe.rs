//! `caldera probe`

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::PathBuf;

use glam::DVec2;
use serde::Serialize;

use super::{OutputFormat, numbers, output};
use crate::error::{Error, Result, ensure};
use crate::formats::points;
use crate::lava::Colour;
use crate::map::{Map, Marker};
use crate::store::text;
use crate::world::{MapPart, TileCoord};

const EXAMPLES: &str = "\
Examples:
  caldera probe maps/arena 512,512 300.5,420
  caldera probe maps/arena --time 60 --json < points.csv";

/// Print the height, materials, tint, lava and zones at points
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ProbeArgs {
    /// The map's folder
    map: PathBuf,
    /// Seconds after the arena's start
    #[arg(long, default_value = "0", value_name = "S", allow_negative_numbers = true, value_parser = numbers::single)]
    time: f64,
    /// The points, in metres; without any, a table of points is read from standard input
    #[arg(value_name = "X,Y", value_parser = numbers::list::<2>)]
    points: Vec<[f64; 2]>,
}

#[derive(Serialize)]
struct ProbeResult<'a> {
    x: f64,
    y: f64,
    height: f64,
    underside: Option<f64>,
    solid: bool,
    /// Whether the point is in lava, or `None` if `lava.ron` or `pours.ron` is damaged.
    lava: Option<bool>,
    /// `None` as for `lava`. JSON has no infinity, so a pool with no land under it is null too.
    lava_depth: Option<f64>,
    crust_depth: Option<f64>,
    /// Whether it does not burn now, and a shape will burn it within its warning. `None` as for `lava`.
    warning: Option<bool>,
    /// The names of the markers that hold the point, or `None` if a file of markers is damaged.
    zones: Option<Vec<&'a str>>,
    layers: BTreeMap<&'a str, u8>,
    tint: Option<Colour>,
}

impl<'a> ProbeResult<'a> {
    fn at([x, y]: [f64; 2], map: &'a Map, seconds: f64) -> Result<Self> {
        let layers = map.materials(x, y)?.into_iter().collect();
        let is_lava_readable = map.document.contents.require(&MapPart::LAVA).is_ok();
        Ok(Self {
            x,
            y,
            height: map.height(x, y)?,
            underside: map.underside(x, y)?,
            solid: map.is_solid(x, y)?,
            lava: if is_lava_readable { Some(map.is_lava(x, y, seconds)?) } else { None },
            lava_depth: is_lava_readable.then(|| map.lava_depth(x, y, seconds)).transpose()?,
            crust_depth: is_lava_readable.then(|| map.crust_depth(x, y, seconds)).transpose()?,
            warning: is_lava_readable
                .then(|| map.lava_warning(x, y, seconds))
                .transpose()?
                .map(|left| left.is_some()),
            zones: map.zones(x, y).ok().map(|zones| zones.map(Marker::name).collect()),
            tint: map.document.ground().tint(DVec2::new(x, y))?.colour(),
            layers,
        })
    }

    fn to_text(&self) -> String {
        let layers: Vec<String> =
            self.layers.iter().map(|(name, weight)| format!("{name} {weight}")).collect();
        format!(
            "{},{}  height {:.3} m{}  {}{}{}{}{}",
            self.x,
            self.y,
            self.height,
            self.underside.map(|metres| format!("  underside {metres:.3} m")).unwrap_or_default(),
            layers.join(", "),
            self.tint.map(|colour| format!("  tint {}", String::from(colour))).unwrap_or_default(),
            if self.solid { "" } else { "  no land" },
            match (self.lava, self.lava_depth.zip(self.crust_depth).unwrap_or_default()) {
                (Some(true), (depth, _)) if depth.is_normal() => format!("  lava {depth:.2} m deep"),
                (Some(true), _) => "  lava".into(),
                (Some(false), (_, crust)) if crust > 0.0 => format!("  crust {crust:.2} m thick"),
                (Some(false), _) if self.warning == Some(true) => "  lava is coming".into(),
                (Some(false), _) => String::new(),
                (None, _) => "  (the lava's file is damaged)".into(),
            },
            String::from_iter(self.zones.iter().flatten().map(|name| format!("  in {name:?}")))
        )
    }
}

fn points_from_standard_input() -> Result<Vec<[f64; 2]>> {
    let mut bytes = Vec::new();
    io::stdin()
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::new(format_args!("standard input: {cause}")))?;
    let table = points::read(&text::decode(&bytes))
        .map_err(|cause| Error::new(format_args!("standard input, {cause}")))?;
    if let Some(warning) = table.warning {
        eprintln!("warning: standard input: {warning}");
    }
    Ok(table.points)
}

impl ProbeArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let mut map = Map::open(&self.map)?;
        super::output::pour_again_in_memory(&mut map.document)?;
        output::warn_of_damage(&map.document);
        let points = if self.points.is_empty() { points_from_standard_input()? } else { self.points };
        let grid = map.document.contents.grid();
        let (low, high) = (grid.south_west(), grid.north_east());
        for &[x, y] in &points {
            ensure!(
                map.contains(x, y),
                "{x},{y} is outside the map, which runs from {},{} to {},{}",
                low.x,
                low.y,
                high.x,
                high.y
            );
        }
        // Tile by tile, so that scattered points load each tile once.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&index| TileCoord::containing(points[index].into()));
        let found =
            order.into_iter().map(|index| Ok((index, ProbeResult::at(points[index], &map, self.time)?)));
        let results: Vec<ProbeResult> = found.collect::<Result<BTreeMap<_, _>>>()?.into_values().collect();
        output.print(&results, |results| {
            results.iter().map(ProbeResult::to_text).collect::<Vec<_>>().join("\n")
        })
    }
}
