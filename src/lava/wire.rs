//! Compact, lossless messages that carry shapes across a network. `docs/format.md` gives the layout.

use glam::{DVec2, Vec2};
use strum::VariantArray;

use super::shape::STEPS_PER_METRE;
use super::{Ease, Keyframe, KeyframeChannel, Kind, PlacedShape, Shape, ShapeId};
use crate::error::{Error, Result, ensure};

const KINDS: [Kind; 3] = [Kind::Puddle, Kind::Arena, Kind::Clearing];
/// The value of the kind bits that marks a removal.
const REMOVES: u8 = 0b11;
const HAS_LEVEL: u8 = 1 << 2;
const HAS_REACH: u8 = 1 << 3;
/// Linear scale keyframes are the commonest, so they have a short form.
const HAS_PLAIN_SCALE: u8 = 1 << 4;
const HAS_TRACKS: u8 = 1 << 5;
const HAS_LIFETIME: u8 = 1 << 6;
const REPLACES: u8 = 1 << 7;
/// The flags follow the id and the order.
const FLAGS_OFFSET: usize = 8;
/// The first channel numbers on the wire. Control points take the numbers after these.
const CHANNELS: [KeyframeChannel; 3] =
    [KeyframeChannel::Scale, KeyframeChannel::Shift, KeyframeChannel::Rise];
/// The turn's channel number lies above those of the control points.
const TURN: u8 = 251;
/// In place of a channel number, each of these marks a setting.
const PIVOT: u8 = 252;
const REPEAT: u8 = 253;
const WARNING: u8 = 254;
const LOOK: u8 = u8::MAX;

/// Adds, replaces or removes one shape of a [`Map`](crate::Map), by its id.
///
/// It holds control points, order, level, look, timing and keyframes, never an outline. The receiver rebuilds the sender's outline
/// bit for bit, on any platform. The encoding has no length prefix, so a stream must frame it.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub(super) id: ShapeId,
    /// `None` removes the shape.
    pub(super) body: Option<MessageBody>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct MessageBody {
    pub replaces: bool,
    pub order: f32,
    pub shape: Shape,
}

impl Message {
    /// The maximum encoded size. A length fits in two bytes.
    pub const MAX_BYTES: usize = 16_384;

    pub(crate) fn adding(placed: &PlacedShape) -> Self {
        Self::with_shape(placed, false)
    }

    pub(crate) fn replacing(placed: &PlacedShape) -> Self {
        Self::with_shape(placed, true)
    }

    pub(crate) fn removing(id: ShapeId) -> Self {
        Self { id, body: None }
    }

    fn with_shape(placed: &PlacedShape, replaces: bool) -> Self {
        Self {
            id: placed.id,
            body: Some(MessageBody { replaces, order: placed.order, shape: placed.shape.clone() }),
        }
    }

    /// The id of the shape that the message affects.
    pub fn id(&self) -> ShapeId {
        self.id
    }

    /// Encodes the message: 21 bytes plus one per control point, before any level, reach or keyframes.
    pub fn encode(&self) -> Vec<u8> {
        let id = self.id.0.to_le_bytes();
        let Some(MessageBody { replaces, order, shape }) = &self.body else {
            return [&id[..], &[0; 4], &[REMOVES]].concat();
        };
        let mut bytes = [&id[..], &order.to_le_bytes(), &shape.to_wire()].concat();
        bytes[FLAGS_OFFSET] |= flag(*replaces, REPLACES);
        bytes
    }

    /// Decodes exactly one message. Anything else is an error, so untrusted input is safe.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::read(bytes).map_err(|cause| cause.into_damage().context("bad lava message"))
    }

    fn read(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= Self::MAX_BYTES, "it is longer than {} bytes", Self::MAX_BYTES);
        let mut reader = WireReader(bytes);
        let id = ShapeId(u32::from_le_bytes(reader.take()?));
        let order = reader.float()?;
        let flags = reader.byte()?;
        ensure!(order.is_finite(), "its order is {order}");
        let shape =
            KINDS.get(usize::from(flags & REMOVES)).map(|&kind| reader.shape(kind, flags)).transpose()?;
        let message = Self {
            id,
            body: shape.map(|shape| MessageBody { replaces: flags & REPLACES != 0, order, shape }),
        };
        ensure!(reader.0.is_empty(), "{} bytes follow its end", reader.0.len());
        ensure!(message.encode() == bytes, "it has unexpected flags, or keyframes out of order");
        Ok(message)
    }
}

fn flag(present: bool, bit: u8) -> u8 {
    if present { bit } else { 0 }
}

/// The limits on a shape keep every length within 24 signed bits.
fn metres_to_wire(metres: f64) -> [u8; 3] {
    let [low, middle, high, _] = ((metres * STEPS_PER_METRE) as i32).to_le_bytes();
    [low, middle, high]
}

fn component_count(channel: KeyframeChannel) -> usize {
    if channel == KeyframeChannel::Shift { 2 } else { 1 }
}

impl Shape {
    /// Encodes the shape, which must be within its limits.
    pub(super) fn to_wire(&self) -> Vec<u8> {
        let is_plain = |(channel, keys): &(KeyframeChannel, Vec<Keyframe>)| {
            *channel == KeyframeChannel::Scale && keys.iter().all(|key| key.2 == Ease::Linear)
        };
        let (plain, tracks): (Vec<_>, Vec<_>) = self.tracks().partition(is_plain);
        let has_lifetime = self.appears.or(self.ends).is_some();
        let settings = [
            (PIVOT, self.pivot.map(|pivot| pivot.to_array().map(metres_to_wire).concat())),
            (REPEAT, self.repeat.map(|seconds| seconds.to_le_bytes().into())),
            (WARNING, self.warning.map(|seconds| seconds.to_le_bytes().into())),
            (LOOK, self.look.map(|look| look.0.to_le_bytes().into())),
        ];
        let entries = tracks.len() + settings.iter().filter(|setting| setting.1.is_some()).count();
        let flags = self.kind as u8
            | flag(self.level.is_some(), HAS_LEVEL)
            | flag(self.reach.is_some(), HAS_REACH)
            | flag(!plain.is_empty(), HAS_PLAIN_SCALE)
            | flag(entries > 0, HAS_TRACKS)
            | flag(has_lifetime, HAS_LIFETIME);
        let mut bytes = vec![flags, self.radii.len() as u8];
        bytes.extend(self.rotation.to_le_bytes());
        for metres in
            [self.centre.x, self.centre.y, self.size].into_iter().chain(self.level).chain(self.reach)
        {
            bytes.extend(metres_to_wire(metres));
        }
        bytes.extend(&self.radii);
        for (channel, keys) in &plain {
            write_keyframes(*channel, keys, false, &mut bytes);
        }
        if entries > 0 {
            bytes.push(entries as u8);
        }
        for (channel, keys) in &tracks {
            bytes.push(match *channel {
                KeyframeChannel::Pull(point) => CHANNELS.len() as u8 + point,
                KeyframeChannel::Turn => TURN,
                _ => CHANNELS.iter().take_while(|other| *other != channel).count() as u8,
            });
            write_keyframes(*channel, keys, true, &mut bytes);
        }
        for (number, value) in settings {
            if let Some(value) = value {
                bytes.push(number);
                bytes.extend(value);
            }
        }
        if has_lifetime {
            bytes.extend(
                [self.appears.unwrap_or(f32::NEG_INFINITY), self.ends.unwrap_or(f32::INFINITY)]
                    .into_iter()
                    .flat_map(f32::to_le_bytes),
            );
        }
        bytes
    }
}

fn write_keyframes(channel: KeyframeChannel, keys: &[Keyframe], is_eased: bool, bytes: &mut Vec<u8>) {
    bytes.push((keys.len() - 1) as u8);
    for &Keyframe(seconds, value, ease) in keys {
        bytes.extend(
            [seconds, value.x, value.y]
                .into_iter()
                .take(1 + component_count(channel))
                .flat_map(f32::to_le_bytes),
        );
        if is_eased {
            bytes.push(ease as u8);
        }
    }
}

/// The bytes not yet read. Nothing is allocated for a count until the bytes that it counts have been read.
struct WireReader<'a>(&'a [u8]);

impl WireReader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().ok_or_else(|| Error::new("it is truncated"))?;
        self.0 = rest;
        Ok(*taken)
    }

    fn byte(&mut self) -> Result<u8> {
        self.take().map(u8::from_le_bytes)
    }

    fn float(&mut self) -> Result<f32> {
        self.take().map(f32::from_le_bytes)
    }

    fn metres(&mut self) -> Result<f64> {
        let [low, middle, high] = self.take()?;
        Ok(f64::from(i32::from_le_bytes([0, low, middle, high]) >> 8) / STEPS_PER_METRE)
    }

    fn shape(&mut self, kind: Kind, flags: u8) -> Result<Shape> {
        let has = |bit: u8| flags & bit != 0;
        let point_count = self.byte()?;
        let rotation = u16::from_le_bytes(self.take()?);
        let mut shape = Shape {
            rotation,
            centre: DVec2::new(self.metres()?, self.metres()?),
            size: self.metres()?,
            level: has(HAS_LEVEL).then(|| self.metres()).transpose()?,
            reach: has(HAS_REACH).then(|| self.metres()).transpose()?,
            radii: (0..point_count).map(|_| self.byte()).collect::<Result<_>>()?,
            ..Shape::new(kind, 0.0, 0.0, 0.0)
        };
        if has(HAS_PLAIN_SCALE) {
            self.track(KeyframeChannel::Scale, false, &mut shape)?;
        }
        let track_count = if has(HAS_TRACKS) { self.byte()? } else { 0 };
        for _ in 0..track_count {
            match self.byte()? {
                PIVOT => shape.pivot = Some(DVec2::new(self.metres()?, self.metres()?)),
                REPEAT => shape.repeat = Some(self.float()?),
                WARNING => shape.warning = Some(self.float()?),
                LOOK => shape.look = Some(ShapeId(u32::from_le_bytes(self.take()?))),
                TURN => self.track(KeyframeChannel::Turn, true, &mut shape)?,
                number => {
                    let pull = || KeyframeChannel::Pull(number - CHANNELS.len() as u8);
                    self.track(
                        CHANNELS.get(usize::from(number)).copied().unwrap_or_else(pull),
                        true,
                        &mut shape,
                    )?;
                }
            }
        }
        if has(HAS_LIFETIME) {
            [shape.appears, shape.ends] = [self.float()?, self.float()?]
                .map(|seconds| Some(seconds).filter(|seconds| !seconds.is_infinite()));
        }
        shape.normalised()
    }

    fn track(&mut self, channel: KeyframeChannel, is_eased: bool, shape: &mut Shape) -> Result<()> {
        let last = self.byte()?;
        let key = |_| {
            let seconds = self.float()?;
            let x = self.float()?;
            let y = if component_count(channel) == 2 { self.float()? } else { 0.0 };
            let ease = if is_eased { self.byte()? } else { Ease::Linear as u8 };
            let known = Ease::VARIANTS
                .get(usize::from(ease))
                .ok_or_else(|| Error::new(format_args!("{ease} is not an ease")))?;
            Ok(Keyframe(seconds, Vec2::new(x, y), *known))
        };
        let read = (0..=last).map(key).collect::<Result<_>>()?;
        shape.edit_keyframes(channel, |keys| *keys = read);
        Ok(())
    }
}
