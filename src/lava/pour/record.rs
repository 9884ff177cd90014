//! A flow as a map stores it: deflated, and written in Base64. `docs/format.md` gives the layout.

use std::array;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::field::{BLOCK_CELLS, BLOCK_SIDE, FlowBlock, FlowCell, FlowField};
use crate::error::{Error, Result, ensure};
use crate::lava::{Area, MAX_COORDINATE};

/// The limit guards against decompression bombs. A simulation stops before it reaches the limit on blocks.
const MAX_INFLATED_BYTES: usize = 128 << 20;
const CELL_PLANES: usize = 5;

type Plane = [u16; BLOCK_CELLS];

/// A simulated flow, and the keys of what it was simulated from. Clones share it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct FlowRecord {
    pub vent_key: u64,
    pub ground_key: u64,
    pub area: Option<Area>,
    /// The square metres that it covers in the end.
    pub wet_area: usize,
    /// The seconds after which nothing moves.
    pub duration: f32,
    /// Whether it was stopped because it had spread too far.
    pub is_cut_short: bool,
    /// At least one of these two is set, and the other is made from it when it is needed.
    packed: Arc<OnceLock<Vec<u8>>>,
    field: Arc<OnceLock<FlowField>>,
}

impl FlowRecord {
    pub const MAX_BLOCKS: usize = 6000;

    pub fn new(field: FlowField, vent_key: u64, ground_key: u64, is_cut_short: bool) -> Self {
        Self {
            vent_key,
            ground_key,
            area: field.area(),
            wet_area: field.wet_cells().filter(|&(_, block, index)| block.cells[index].cover > 127).count(),
            duration: field.duration(),
            is_cut_short,
            packed: Arc::default(),
            field: Arc::new(field.into()),
        }
    }

    pub fn field(&self) -> &FlowField {
        self.field.get_or_init(|| unpack(self.packed()).expect("it has been packed or read before"))
    }

    fn packed(&self) -> &[u8] {
        self.packed.get_or_init(|| pack(self.field()))
    }

    /// A copy that holds only the compressed form, until it is read again.
    pub fn compressed(&self) -> Self {
        self.packed();
        Self { field: Arc::default(), ..self.clone() }
    }

    /// Identifies the flow. The simulation is deterministic, so equal inputs give equal results.
    pub fn key(&self) -> [u64; 3] {
        [self.vent_key, self.ground_key, self.duration.to_bits().into()]
    }
}

impl PartialEq for FlowRecord {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Debug for FlowRecord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a flow of {} m² with the key {:x?}", self.wet_area, self.key())
    }
}

impl From<FlowRecord> for String {
    fn from(record: FlowRecord) -> Self {
        let keys = [record.vent_key, record.ground_key].map(u64::to_le_bytes).concat();
        let body = [&keys, &[u8::from(record.is_cut_short)][..], record.packed()].concat();
        STANDARD.encode([&crc32fast::hash(&body).to_le_bytes()[..], &body].concat())
    }
}

impl TryFrom<String> for FlowRecord {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let read = || {
            let bytes = STANDARD.decode(&text).map_err(Error::new)?;
            let mut reader = Reader(&bytes);
            ensure!(u32::from_le_bytes(reader.take()?) == crc32fast::hash(reader.0), "its checksum is wrong");
            let [vent_key, ground_key] = [reader.take()?, reader.take()?].map(u64::from_le_bytes);
            let is_cut_short = reader.take()? != [0];
            let record = Self::new(unpack(reader.0)?, vent_key, ground_key, is_cut_short);
            Ok(Self { packed: Arc::new(reader.0.to_vec().into()), ..record })
        };
        read().map_err(|cause: Error| {
            cause.context("the pour's `flow` is damaged (delete that field to pour again)")
        })
    }
}

/// Each value is stored as its difference from the one before, with the low bytes first and then the high ones.
fn write_plane(plane: &Plane, bytes: &mut Vec<u8>) {
    let differences: Plane = array::from_fn(|i| plane[i].wrapping_sub(if i > 0 { plane[i - 1] } else { 0 }));
    for byte in 0..2 {
        bytes.extend(differences.map(|difference| difference.to_le_bytes()[byte]));
    }
}

fn pack(field: &FlowField) -> Vec<u8> {
    let mut bytes = field.tick.to_le_bytes().to_vec();
    bytes.push(field.snapshots.len() as u8);
    bytes.extend(field.snapshots.iter().flat_map(|time| time.to_le_bytes()));
    for (at, block) in &field.blocks {
        bytes.extend(at.iter().flat_map(|&blocks| (blocks as i16).to_le_bytes()));
        bytes.push(block.depths.len() as u8);
        let cells = block.cells.map(|FlowCell { cover, arrives, filled, stops, velocity }| {
            [cover.into(), arrives, filled, stops, u16::from_le_bytes(velocity.map(i8::cast_unsigned))]
        });
        for plane in 0..CELL_PLANES {
            write_plane(&cells.map(|cell| cell[plane]), &mut bytes);
        }
        let mut before = [0; BLOCK_CELLS];
        for depths in &block.depths {
            write_plane(&array::from_fn(|i| depths[i].wrapping_sub(before[i])), &mut bytes);
            before = *depths;
        }
    }
    miniz_oxide::deflate::compress_to_vec(&bytes, 6)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().ok_or_else(|| Error::new("it is truncated"))?;
        self.0 = rest;
        Ok(*taken)
    }

    fn count(&mut self) -> Result<usize> {
        self.take().map(|[count]| count.into())
    }

    fn plane(&mut self) -> Result<Plane> {
        let [low, high]: [[u8; BLOCK_CELLS]; 2] = [self.take()?, self.take()?];
        let mut value = 0_u16;
        Ok(array::from_fn(|i| {
            value = value.wrapping_add(u16::from_le_bytes([low[i], high[i]]));
            value
        }))
    }

    fn block(&mut self, snapshots: usize) -> Result<FlowBlock> {
        let count = self.count()?;
        ensure!(count <= snapshots, "a block has more snapshots than the flow");
        let planes: Vec<Plane> = (0..CELL_PLANES).map(|_| self.plane()).collect::<Result<_>>()?;
        let cell = |i: usize| FlowCell {
            cover: planes[0][i] as u8,
            arrives: planes[1][i],
            filled: planes[2][i],
            stops: planes[3][i],
            velocity: planes[4][i].to_le_bytes().map(u8::cast_signed),
        };
        let mut depths: Plane = [0; BLOCK_CELLS];
        let snapshot = |_| {
            let changes = self.plane()?;
            depths = array::from_fn(|i| depths[i].wrapping_add(changes[i]));
            Ok(depths)
        };
        Ok(FlowBlock {
            cells: Box::new(array::from_fn(cell)),
            depths: (0..count).map(snapshot).collect::<Result<_>>()?,
        })
    }
}

fn unpack(packed: &[u8]) -> Result<FlowField> {
    let bytes =
        miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MAX_INFLATED_BYTES).map_err(Error::new)?;
    let mut reader = Reader(&bytes);
    let tick = f32::from_le_bytes(reader.take()?);
    let snapshots: Vec<u16> =
        (0..reader.count()?).map(|_| reader.take().map(u16::from_le_bytes)).collect::<Result<_>>()?;
    ensure!(
        (1e-6..=10.0).contains(&tick) && snapshots.is_sorted_by(|a, b| a < b),
        "its times are out of order"
    );
    let mut blocks = BTreeMap::new();
    while !reader.0.is_empty() {
        let at = [reader.take()?, reader.take()?].map(|blocks| i32::from(i16::from_le_bytes(blocks)));
        let is_near = at.iter().all(|blocks| f64::from(blocks.abs() * BLOCK_SIDE) < 2.0 * MAX_COORDINATE);
        ensure!(is_near && blocks.len() < FlowRecord::MAX_BLOCKS, "it spreads too far");
        blocks.insert(at, reader.block(snapshots.len())?);
    }
    Ok(FlowField { tick, snapshots, blocks })
}
