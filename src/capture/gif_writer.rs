//! Writes a looping GIF. All frames share one palette and an ordered dither, so what stands still does not flicker,
//! and need not be stored again.

use std::borrow::Cow;
use std::io::Write;

use color_quant::NeuQuant;
use image::RgbImage;

use crate::error::{Error, Result};

const COLOURS: usize = 255;
/// The index that leaves a pixel as it was in the frame before.
const UNCHANGED: u8 = 255;
/// The palette is learned from about this many pixels.
const TRAINING_PIXELS: usize = 400_000;
/// The dither's range, and the change in a channel that is too small to store, out of 255.
const DITHER: i16 = 8;
const TOLERANCE: u8 = 3;
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    palette: NeuQuant,
    /// Each pixel's colour when it was last stored.
    stored: Vec<Option<[u8; 3]>>,
    fps: f64,
    frames: u32,
}

impl<W: Write> GifWriter<W> {
    /// The palette suits `samples`, which have the size of every frame.
    pub fn new(output: W, samples: &[RgbImage], fps: f64) -> Result<Self> {
        let (width, height) = samples[0].dimensions();
        let count = samples[0].pixels().len();
        let pixels =
            samples.iter().flat_map(RgbImage::pixels).step_by((samples.len() * count / TRAINING_PIXELS) | 1);
        let palette = NeuQuant::new(
            1,
            COLOURS,
            &Vec::from_iter(pixels.flat_map(|&image::Rgb([r, g, b])| [r, g, b, u8::MAX])),
        );
        let mut encoder = gif::Encoder::new(output, width as u16, height as u16, &palette.color_map_rgb())
            .map_err(Error::new)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::new)?;
        Ok(Self { encoder, palette, stored: vec![None; count], fps, frames: 0 })
    }

    pub fn add(&mut self, picture: &RgbImage) -> Result<()> {
        let indices =
            picture.enumerate_pixels().zip(&mut self.stored).map(|((x, y, &image::Rgb(colour)), stored)| {
                if stored.is_some_and(|old| {
                    old.iter().zip(colour).all(|(old, new)| old.abs_diff(new) <= TOLERANCE)
                }) {
                    return UNCHANGED;
                }
                *stored = Some(colour);
                let offset = (BAYER[y as usize % 4][x as usize % 4] - 8) * DITHER / 16;
                let [r, g, b] = colour.map(|channel| channel.saturating_add_signed(offset as i8));
                self.palette.index_of(&[r, g, b, u8::MAX]) as u8
            });
        // A delay is whole hundredths of a second, so the delays vary to keep the clip's length.
        let [from, to] =
            [self.frames, self.frames + 1].map(|frame| (100.0 * f64::from(frame) / self.fps).round());
        self.frames += 1;
        let frame = gif::Frame {
            width: picture.width() as u16,
            height: picture.height() as u16,
            delay: (to - from) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: Cow::Owned(indices.collect()),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(Error::new)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map_err(Error::new)?.flush().map_err(Error::new)
    }
}
