//! Exports the baked terrain, props, lava and markers as one `scene.glb`. Data that grows with the area is spooled to disk.

mod colours;
mod tile;

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use colours::SceneColours;
use serde_json::{Value, json};
use tile::SceneTile;

use super::axes::EngineAxes;
use super::markers;
use super::props::gltf_surface;
use super::staged_output::StagedOutput;
use crate::assets::props;
use crate::bake::parallel::parallel_map;
use crate::error::{Error, Result, ensure};
use crate::formats::gltf::{GltfBuilder, y_up};
use crate::lava::Area;
use crate::progress::Progress;
use crate::store::MapSource;
use crate::world::{ModelVariant, PlacedProp, PropDetails, PropTransform};

/// A `.glb` stores its length in 32 bits, which many readers treat as signed.
const MAX_GLB_BYTES: f64 = 2e9;
/// The tiles built in one batch. They are spread over the area, which gives an early estimate of the file's size.
const BATCH: usize = 16;

struct SpoolFile {
    file: BufWriter<File>,
    length: u64,
}

impl SpoolFile {
    fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes).map_err(Error::new)
    }

    fn copy_to(self, into: &mut impl Write) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, into)?;
        Ok(())
    }
}

struct SceneWriter<'a> {
    source: MapSource<'a>,
    builder: GltfBuilder,
    binary: SpoolFile,
    /// The nodes' JSON, separated by commas.
    nodes: SpoolFile,
    node_count: usize,
    /// Each model's mesh index, or `None` if the model is missing.
    models: BTreeMap<ModelVariant, Option<usize>>,
    /// The size of the models' meshes, which does not grow with the area.
    model_bytes: u64,
}

impl SceneWriter<'_> {
    fn add_node(&mut self, node: &Value) -> Result<()> {
        self.node_count += 1;
        self.nodes.push(format!("{}{node}", if self.node_count > 1 { "," } else { "" }).as_bytes())?;
        self.binary.push(&self.builder.drain())
    }

    fn add_prop(
        &mut self,
        prop: &PlacedProp,
        PropTransform { position, rotation, scale }: PropTransform,
    ) -> Result<()> {
        let models = &self.source.contents.models;
        if let Entry::Vacant(entry) = self.models.entry(prop.variant()) {
            let model = props::model(prop.variant(), models);
            let surfaces: Vec<_> = if model.problem.is_none() {
                model.lods[0].iter().map(gltf_surface).collect::<Result<_>>()?
            } else {
                Vec::new()
            };
            let primitives = self.builder.surfaces(&surfaces);
            entry.insert(self.builder.mesh(&models.name_of(prop.model), primitives));
            let bytes = self.builder.drain();
            self.model_bytes += bytes.len() as u64;
            self.binary.push(&bytes)?;
        }
        let rounded = |number: f64| (number * 1e6).round() / 1e6;
        let PropDetails { name, properties, .. } = prop.details();
        let mut node = json!({
            "name": if name.is_empty() { models.name_of(prop.model) } else { name.clone() },
            "translation": y_up(position).map(rounded),
            "rotation": y_up(rotation.xyz()).extend(rotation.w).map(rounded),
            "scale": glam::DVec3::splat(rounded(scale)),
        });
        if !properties.is_empty() {
            node["extras"] = json!({ "properties": properties });
        }
        if let Some(mesh) = self.models[&prop.variant()] {
            node["mesh"] = mesh.into();
        }
        self.add_node(&node)
    }

    fn bytes(&self) -> u64 {
        /// An upper bound on what one node adds to the other JSON lists.
        const BYTES_PER_NODE: u64 = 8;
        self.binary.length
            + self.nodes.length
            + BYTES_PER_NODE * self.node_count as u64
            + 200 * self.builder.entry_count() as u64
    }

    fn write(self, file: &mut impl Write) -> io::Result<()> {
        let mut root_json = self.builder.root_json(self.node_count);
        root_json["scenes"][0]["extras"] = markers::arena_json(self.source.contents);
        let root_json = root_json.to_string();
        let head = "{\"nodes\":[";
        let tail = format!("],{}", &root_json[1..]);
        let text = (head.len() + tail.len()) as u64 + self.nodes.length;
        let padded = text.next_multiple_of(4);
        let binary = self.binary.length;
        let number = |length: u64| (length as u32).to_le_bytes();
        let total = 20 + padded + if binary > 0 { 8 + binary } else { 0 };
        file.write_all(&[*b"glTF", number(2), number(total), number(padded), *b"JSON"].concat())?;
        file.write_all(head.as_bytes())?;
        self.nodes.copy_to(file)?;
        write!(file, "{tail}{}", " ".repeat((padded - text) as usize))?;
        if binary > 0 {
            file.write_all(&[number(binary), *b"BIN\0"].concat())?;
        }
        self.binary.copy_to(file)
    }
}

/// Estimates the sum of `count` sizes from the sample `sizes`, less `z_score` standard errors.
fn estimate(sizes: &[f64], count: usize, z_score: f64) -> f64 {
    let known = sizes.len() as f64;
    let sum = sizes.iter().sum::<f64>();
    let error = sizes.iter().map(|size| (size - sum / known).powi(2)).sum::<f64>().sqrt() / known;
    sum + (count as f64 - known) * (sum / known - z_score * error).max(0.0)
}

/// Exports every whole tile that `area` overlaps. Returns notes on what was left out.
pub(super) fn write(
    source: MapSource,
    area: Option<Area>,
    output: &StagedOutput,
    progress: &Progress,
) -> Result<Vec<String>> {
    let grid = source.contents.grid();
    let area = area.unwrap_or(grid.area());
    let tiles =
        Vec::from_iter(grid.tiles().filter(|tile| {
            tile.area().intersection(area).is_some_and(|part| part.size().min_element() > 0.0)
        }));
    ensure!(!tiles.is_empty(), "the area is off the map");
    let spool = || Ok::<_, Error>(SpoolFile { file: BufWriter::new(output.temp_file()?), length: 0 });
    let mut writer = SceneWriter {
        source,
        builder: GltfBuilder::default(),
        binary: spool()?,
        nodes: spool()?,
        node_count: 0,
        models: BTreeMap::new(),
        model_bytes: 0,
    };
    let colours = SceneColours::of(source.contents);
    let batches = tiles.len().div_ceil(BATCH);
    let mut sizes = Vec::new();
    for number in 0..batches {
        // The prime keeps a batch from falling on one column of the map.
        let batch = Vec::from_iter(
            (number..tiles.len()).step_by(batches).map(|index| tiles[index * 65_537 % tiles.len()]),
        );
        for scene_tile in parallel_map(&batch, &progress.nth_subrange(number, batches), |&tile| {
            SceneTile::of(tile, source, &colours)
        })? {
            let before = writer.bytes() - writer.model_bytes;
            for node in scene_tile.nodes(&mut writer.builder) {
                writer.add_node(&node)?;
            }
            for (prop, transform) in &scene_tile.props {
                writer.add_prop(prop, *transform)?;
            }
            sizes.push((writer.bytes() - writer.model_bytes - before) as f64);
        }
        let [lower_bound, expected] =
            [3.0, 0.0].map(|z_score| writer.model_bytes as f64 + estimate(&sizes, tiles.len(), z_score));
        ensure!(
            lower_bound <= MAX_GLB_BYTES && writer.bytes() as f64 <= MAX_GLB_BYTES,
            "the scene would take about {:.1} GB, and the limit for a .glb is {} GB; export a smaller area",
            expected / 1e9,
            MAX_GLB_BYTES / 1e9
        );
    }
    let missing = writer
        .models
        .iter()
        .filter(|model| model.1.is_none())
        .map(|(variant, _)| source.contents.models.name_of(variant.key));
    let mut notes = Vec::from_iter(
        missing.map(|name| format!("The model {name:?} is missing, so its props are empty nodes.")),
    );
    let Area { min, max } = tiles.iter().map(|tile| tile.area()).fold(tiles[0].area(), Area::union);
    for marker in markers::in_area(source, Area { min, max }, EngineAxes::GODOT)? {
        writer.add_node(&json!({
            "name": marker.name, "translation": marker.at, "rotation": marker.rotation, "extras": marker,
        }))?;
    }
    notes.push(format!(
        "The scene holds the whole tiles from {},{} to {},{}, with lava as it is at the start.",
        min.x, min.y, max.x, max.y
    ));
    output.write("scene.glb", |file| writer.write(file).map_err(Error::new))?;
    Ok(notes)
}
