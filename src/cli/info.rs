//! `caldera info`

use std::path::PathBuf;

use glam::{DVec2, IVec2};
use serde::Serialize;

use super::{OutputFormat, output};
use crate::check::pluralise;
use crate::error::Result;
use crate::lava::{Kind, Message, PlacedShape, Pour, ShapeId, Symmetry};
use crate::map::{Map, Prop};
use crate::store::Document;
use crate::world::{
    Grid, Landform, Layer, Named, Phase, PlacedMarker, PlaySettings, PropId, Properties, Spline, TILE_METRES,
    Wood,
};

const EXAMPLES: &str = "\
Examples:
  caldera info maps/arena
  caldera info maps/landscape --props --json";

/// Describe a map: its size, materials, layers, landforms, lava, markers, roads, rivers and props
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct InfoArgs {
    /// The map's folder
    map: PathBuf,
    /// List every prop too, which reads every tile
    #[arg(long)]
    props: bool,
}

#[derive(Serialize)]
pub(super) struct MapSummary {
    format: u32,
    tiles: IVec2,
    origin: [i32; 2],
    step: f64,
    materials: Vec<String>,
    lava: Vec<ShapeSummary>,
    pours: Vec<PourSummary>,
    /// The names of the looks besides the map's own.
    looks: Vec<String>,
    spawns: Vec<SpawnSummary>,
    markers: Vec<MarkerSummary>,
    symmetry: Option<Symmetry>,
    /// The timeline's, in seconds.
    length: f64,
    phases: Vec<Phase>,
    play: PlaySettings,
    splines: Vec<SplineSummary>,
    /// The layers above the base, from the bottom up.
    layers: Vec<LayerSummary>,
    landforms: Vec<ObjectSummary>,
    woods: Vec<ObjectSummary>,
    slope_limit: f32,
    /// The names of the imported models.
    models: Vec<String>,
    /// The files that cannot be read. Their lists hold only what was salvaged.
    damaged: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    props: Option<Vec<PropSummary>>,
}

#[derive(Serialize)]
struct PropSummary {
    id: PropId,
    name: String,
    model: String,
    at: [f64; 3],
    rotation: [f64; 4],
    scale: f32,
    size: Option<[f64; 3]>,
    properties: Properties,
}

impl From<Prop> for PropSummary {
    fn from(prop: Prop) -> Self {
        Self {
            id: PropId(prop.id()),
            name: prop.name().into(),
            model: prop.model().into(),
            at: prop.position(),
            rotation: prop.rotation(),
            scale: prop.scale() as f32,
            size: prop.size(),
            properties: Properties(
                prop.properties().map(|(name, value)| (name.into(), value.clone())).collect(),
            ),
        }
    }
}

#[derive(Serialize)]
struct LayerSummary {
    id: ShapeId,
    name: String,
    visible: bool,
    locked: bool,
    opacity: f32,
}

/// A landform or a wood.
#[derive(Serialize)]
struct ObjectSummary {
    id: ShapeId,
    name: String,
    kind: &'static str,
    layer: String,
    visible: bool,
    at: DVec2,
    outline: Vec<DVec2>,
}

#[derive(Serialize)]
struct SplineSummary {
    id: ShapeId,
    name: String,
    kind: &'static str,
    path: Vec<DVec2>,
}

#[derive(Serialize)]
struct SpawnSummary {
    id: ShapeId,
    at: DVec2,
    /// The distance at time 0, in metres.
    distance_to_lava: Option<f64>,
    burns_at: Option<f64>,
}

#[derive(Serialize)]
struct MarkerSummary {
    id: ShapeId,
    kind: String,
    name: String,
    at: DVec2,
    turn: f32,
    team: String,
    radius: Option<f64>,
    outline: Vec<DVec2>,
    properties: Properties,
}

impl MarkerSummary {
    fn to_text(&self) -> String {
        let Self { id, kind, name, at, team, radius, outline, properties, .. } = self;
        let mut parts = vec![format!("  {id}  {kind:?} named {name:?} at {},{}", at.x, at.y)];
        parts.extend(radius.map(|radius| format!("radius {radius} m")));
        parts.extend((!outline.is_empty()).then(|| format!("outline of {} points", outline.len())));
        parts.extend((!team.is_empty()).then(|| format!("team {team:?}")));
        parts.extend(properties.iter().map(|(name, value)| format!("{name:?}: {value}")));
        parts.join(", ")
    }
}

#[derive(Serialize)]
struct ShapeSummary {
    id: ShapeId,
    name: String,
    kind: Kind,
    centre: DVec2,
    level: Option<f64>,
    outline: Vec<DVec2>,
    repeat: Option<f32>,
    warning: Option<f32>,
    wire_bytes: usize,
    look: String,
}

#[derive(Serialize)]
struct PourSummary {
    id: ShapeId,
    name: String,
    at: DVec2,
    look: String,
    /// In m³ and m².
    volume: f64,
    area: usize,
    /// On the timeline.
    start: f32,
    end: f64,
}

impl MapSummary {
    pub fn of(document: &Document) -> Result<Self> {
        let contents = &document.contents;
        let query = document.lava_query();
        let Grid { origin, size, step, .. } = contents.grid();
        let shape = |placed: &PlacedShape| ShapeSummary {
            id: placed.id,
            name: placed.name().into(),
            kind: placed.shape.kind,
            centre: placed.shape.centre,
            level: placed.shape.level,
            outline: placed.outline(0.0).world_points(placed.shape.pose(0.0)).collect(),
            repeat: placed.shape.repeat,
            warning: placed.shape.warning,
            wire_bytes: Message::adding(placed).encode().len(),
            look: contents.looks.name_of(placed.shape.look).into(),
        };
        let pour = |pour: &Pour| PourSummary {
            id: pour.id,
            name: pour.label().into(),
            at: pour.vent.at,
            look: contents.looks.name_of(pour.look).into(),
            volume: pour.vent.volume(),
            area: pour.flow.as_ref().map_or(0, |flow| flow.wet_area),
            start: pour.start,
            end: pour.end_time(),
        };
        let spawn = |&PlacedMarker { id, at, .. }| {
            Ok(SpawnSummary {
                id,
                at,
                distance_to_lava: query.distance_to_lava(at, 0.0, f64::INFINITY)?,
                burns_at: query.first_burn(at)?,
            })
        };
        let spline = |spline: &Spline| SplineSummary {
            id: spline.id,
            name: spline.label().into(),
            kind: spline.kind_name(),
            path: spline.points.iter().map(|point| point.at).collect(),
        };
        let marker = |marker: &PlacedMarker| {
            let PlacedMarker { id, kind, at, turn, team, radius, outline, .. } = marker.clone();
            let (name, properties) = (marker.name().into(), contents.properties_of(marker));
            MarkerSummary { id, kind, name, at, turn, team, radius, outline, properties }
        };
        let layer = |&Layer { id, ref name, hidden, locked, opacity, .. }: &Layer| LayerSummary {
            id,
            name: name.clone(),
            visible: !hidden,
            locked,
            opacity,
        };
        let landform = |landform: &Landform| ObjectSummary {
            id: landform.id,
            name: landform.label().into(),
            kind: landform.form.kind_name(),
            layer: contents.layers.name_of(landform.layer).into(),
            visible: !landform.hidden && !contents.layers.is_hidden(landform.layer),
            at: landform.placement.centre(),
            outline: landform.outline_on_map(),
        };
        let wood = |wood: &Wood| ObjectSummary {
            id: wood.id,
            name: wood.name.clone(),
            kind: "Wood",
            layer: contents.layers.name_of(wood.layer).into(),
            visible: !wood.hidden && !contents.layers.is_hidden(wood.layer),
            at: wood.drawn_bounds().centre(),
            outline: wood.outline_on_map(),
        };
        Ok(Self {
            layers: contents.layers.above_base().map(layer).collect(),
            landforms: contents.landforms.list().iter().map(landform).collect(),
            woods: contents.woods.list().iter().map(wood).collect(),
            markers: contents.all_markers().map(marker).collect(),
            symmetry: contents.symmetry(),
            length: contents.timeline_length(),
            phases: contents.arena.phases_in_order().into_iter().cloned().collect(),
            play: contents.arena.play,
            splines: contents.splines.list().iter().map(spline).collect(),
            slope_limit: contents.header.slope_limit,
            models: contents.models.list().iter().map(|model| model.name.clone()).collect(),
            props: None,
            damaged: contents.damaged.keys().map(|part| part.file_name()).collect(),
            format: document.format,
            tiles: size,
            origin: [origin.x, origin.y],
            step: step.metres(),
            materials: contents.materials.list().iter().map(|material| material.name.clone()).collect(),
            lava: contents.lava.iter().map(shape).collect(),
            pours: contents.pours.list().iter().map(pour).collect(),
            looks: contents.looks.list().iter().map(|named| named.name.clone()).collect(),
            spawns: contents.spawns.list().iter().map(spawn).collect::<Result<_>>()?,
        })
    }

    fn to_text(&self) -> String {
        let Self { format, tiles, origin: [x, y], step, .. } = self;
        let metres = tiles.as_dvec2() * TILE_METRES;
        let mut lines = vec![
            format!("Format     {format}"),
            format!(
                "Size       {}×{} tiles from {x},{y} ({} m × {} m)",
                tiles.x, tiles.y, metres.x, metres.y
            ),
            format!("Step       {step} m"),
            format!("Materials  {}", self.materials.join(", ")),
            format!("Lava       {}", pluralise(self.lava.len(), "shape")),
        ];
        lines.extend(self.lava.iter().map(
            |ShapeSummary { id, name, kind, centre, level, wire_bytes, .. }| {
                let surface = level.map_or("on the ground".to_owned(), |level| format!("level {level} m"));
                let name = if *name == format!("{kind:?}") { String::new() } else { format!(" {name:?}") };
                format!("  {id}  {kind:?}{name} at {},{}, {surface}, {wire_bytes} bytes", centre.x, centre.y)
            },
        ));
        lines.extend(self.pours.iter().map(|PourSummary { id, name, at, volume, area, start, end, .. }| {
            format!("Pour       {id} {name:?} at {},{}, {volume:.0} m³ over {area} m², from {start} to {end:.0} s", at.x, at.y)
        }));
        if !self.looks.is_empty() {
            lines.push(format!("Looks      {}", self.looks.join(", ")));
        }
        lines.extend((1..).zip(&self.spawns).map(
            |(number, SpawnSummary { id, at, distance_to_lava, burns_at })| {
                let distance = distance_to_lava
                    .map_or("no lava".to_owned(), |metres| format!("{metres:.1} m from lava"));
                let burns =
                    burns_at.map_or("never burns".to_owned(), |seconds| format!("burns at {seconds:.1} s"));
                format!("Spawn {number:<5}{id} at {},{}, {distance}, {burns}", at.x, at.y)
            },
        ));
        if !self.markers.is_empty() {
            lines.push(format!("Markers    {}", self.markers.len()));
            lines.extend(self.markers.iter().map(MarkerSummary::to_text));
        }
        lines.extend(
            self.phases
                .iter()
                .map(|Phase { id, name, start }| format!("Phase      {id} {name:?} from {start} s")),
        );
        lines.extend(self.splines.iter().map(|SplineSummary { id, name, kind, path }| {
            format!("{kind:<11}{id} {name:?}, {} points", path.len())
        }));
        lines.extend(self.layers.iter().map(|LayerSummary { id, name, visible, locked, opacity }| {
            let [hidden, locked] = [(!visible, ", hidden"), (*locked, ", locked")]
                .map(|(is_so, word)| if is_so { word } else { "" });
            format!("Layer      {id}  {name:?}, opacity {opacity}{hidden}{locked}")
        }));
        lines.extend(self.landforms.iter().chain(&self.woods).map(
            |ObjectSummary { id, name, kind, layer, visible, at, .. }| {
                format!(
                    "{kind:<11}{id}  {name:?} at {:.0},{:.0}, on {layer:?}{}",
                    at.x,
                    at.y,
                    if *visible { "" } else { ", hidden" }
                )
            },
        ));
        if !self.models.is_empty() {
            lines.push(format!("Models     {}", self.models.join(", ")));
        }
        if !self.damaged.is_empty() {
            lines.push(format!("Damaged    {}", self.damaged.join(", ")));
        }
        if let Some(props) = &self.props {
            lines.push(format!("Props      {}", props.len()));
            lines.extend(props.iter().map(|PropSummary { id, model, at: [x, y, z], .. }| {
                format!("  {id}  {model:?} at {x},{y},{z:.3}")
            }));
        }
        lines.join("\n")
    }
}

impl InfoArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let map = Map::open(&self.map)?;
        output::warn_of_damage(&map.document);
        let props = self.props.then(|| map.props([f64::MIN; 2], [f64::MAX; 2])).transpose()?;
        let props = props.map(|props| props.into_iter().map(PropSummary::from).collect());
        output.print(&MapSummary { props, ..MapSummary::of(&map.document)? }, MapSummary::to_text)
    }
}
