//! Stills and clips of a map, drawn at full quality and written as a PNG, a GIF or numbered PNGs.

mod gif_writer;

use std::f64::consts::TAU;
use std::fmt;
use std::io::{BufWriter, Cursor};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use gif_writer::GifWriter;
use glam::{DVec3, UVec2};
use image::RgbImage;

use crate::bake::{BakeSettings, BakedTerrain};
use crate::error::{Error, InFile, Result, ensure, within};
use crate::lava::{FlowOffsets, LavaRenderMode};
use crate::progress::Progress;
use crate::render::{Gpu, OffscreenTarget, Quality, Renderer, Scene};
use crate::store::pyramid::Pyramid;
use crate::store::{self, Document, MapSource};
use crate::view::{ActiveRegion, Camera, CameraProjection, FarMaterials, FarNodeSet, ResidentTiles, Shading};
use crate::world::MapPart;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clip {
    /// The time on the timeline at which it ends. That moment itself is left out, so that a turntable loops.
    pub until: f64,
    pub fps: f64,
    /// The seconds of the timeline in a second of the clip. The lava's pattern keeps its own pace.
    pub speed: f64,
    /// Whether the camera circles its pivot once.
    pub is_turntable: bool,
}

impl Clip {
    /// Viewers slow down a GIF that is any faster.
    pub const MAX_GIF_FPS: f64 = 50.0;
    pub const FPS: RangeInclusive<f64> = 0.1..=240.0;
    pub const SPEED: RangeInclusive<f64> = 0.01..=1000.0;
    pub const MAX_FRAMES: u32 = 10_000;

    pub fn frames_from(self, start: f64) -> f64 {
        ((self.until - start) / self.speed * self.fps).round().max(1.0)
    }
}

#[derive(Clone)]
pub(crate) struct Capture {
    pub size: UVec2,
    pub camera: Camera,
    /// What the camera looks at. The terrain round it is drawn in full detail.
    pub pivot: DVec3,
    pub shading: Shading,
    pub lava_mode: LavaRenderMode,
    pub is_baked: bool,
    pub skip_hidden_shapes: bool,
    /// The times of the first frame: on the timeline, and of the lava's pattern.
    pub seconds: f64,
    pub flow_seconds: f64,
    pub flow_offsets: Vec<FlowOffsets>,
    pub clip: Option<Clip>,
}

pub(crate) struct Captured {
    pub files: Vec<PathBuf>,
    pub frames: u32,
    pub warnings: Vec<String>,
}

impl fmt::Display for Captured {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.files[..] {
            [first, .., last] => write!(
                formatter,
                "Wrote {} frames, from {} to {}",
                self.frames,
                first.display(),
                last.display()
            ),
            files => files.iter().try_for_each(|file| write!(formatter, "Wrote {}", file.display())),
        }
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Such as `shot_0007.png` for `shot.png`.
fn numbered(path: &Path, frame: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}.png"));
    path.with_file_name(name)
}

fn png_of(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(Error::new)?;
    Ok(png.into_inner())
}

impl Capture {
    pub const SIDE: RangeInclusive<u32> = 1..=8192;
    const MAX_MEGAPIXELS: u32 = 17;

    pub fn check_size(size: UVec2) -> Result<()> {
        for side in size.to_array() {
            within("--size", side, Self::SIDE)?;
        }
        let limit = Self::MAX_MEGAPIXELS;
        ensure!(
            size.element_product() <= limit * 1_000_000,
            "`--size` is over the limit of {limit} megapixels"
        );
        Ok(())
    }

    /// Refuses what is past a limit, or does not suit the file's name. Returns the number of frames.
    pub fn check(&self, path: &Path) -> Result<u32> {
        Self::check_size(self.size)?;
        let is_gif = has_extension(path, "gif");
        let is_png = has_extension(path, "png") || path.extension().is_none();
        let Some(clip) = self.clip else {
            let hint = if is_gif { "; a GIF is a clip, which needs `--until`" } else { "" };
            ensure!(
                is_png,
                Error::new(format_args!("the image is a PNG, so its name must end in .png{hint}"))
                    .in_file(path)
            );
            return Ok(1);
        };
        ensure!(
            is_png || is_gif,
            Error::new("a clip's name must end in .gif, or in .png for numbered frames").in_file(path)
        );
        ensure!(clip.until > self.seconds, "the clip must end after it starts, at {} s", self.seconds);
        within("--fps", clip.fps, Clip::FPS)?;
        within("--speed", clip.speed, Clip::SPEED)?;
        ensure!(
            !is_gif || clip.fps <= Clip::MAX_GIF_FPS,
            "a GIF has at most {} frames a second",
            Clip::MAX_GIF_FPS
        );
        ensure!(
            !clip.is_turntable || self.camera.projection == CameraProjection::Perspective,
            "a turntable cannot look straight down with `--top`"
        );
        let frames = clip.frames_from(self.seconds);
        ensure!(
            frames <= Clip::MAX_FRAMES.into(),
            "the clip would have {frames} frames, but the limit is {}",
            Clip::MAX_FRAMES
        );
        Ok(frames as u32)
    }

    /// No file is replaced unless all the frames are drawn.
    pub fn write(&self, document: &Document, path: &Path, progress: &Progress) -> Result<Captured> {
        let frames = self.check(path)?;
        let mut studio = Studio::new(self, document, frames, progress)?;
        let files = match self.clip {
            None => {
                store::write_atomic(path, &png_of(&studio.frame(0)?)?)?;
                vec![path.to_owned()]
            }
            Some(clip) if has_extension(path, "gif") => {
                studio.write_gif(path, clip.fps, progress)?;
                vec![path.to_owned()]
            }
            Some(_) => studio.write_pngs(path, progress)?,
        };
        let errors = studio.renderer.model_errors();
        let mut warnings =
            Vec::from_iter(errors.iter().chain(studio.land.prop_errors()).map(Error::to_string));
        let next = numbered(path, frames);
        if files[0] != path && next.exists() {
            warnings.push(format!("the frames from {} on are left from a longer clip", next.display()));
        }
        Ok(Captured { files, frames, warnings })
    }
}

/// What the frames of one capture share.
struct Studio<'a> {
    capture: &'a Capture,
    document: &'a Document,
    frames: u32,
    land: ResidentTiles,
    pyramid: Pyramid,
    baked: Option<BakedTerrain>,
    canvas: OffscreenTarget,
    renderer: Renderer,
}

impl<'a> Studio<'a> {
    fn new(capture: &'a Capture, document: &'a Document, frames: u32, progress: &Progress) -> Result<Self> {
        let contents = &document.contents;
        match capture.shading {
            Shading::Mask => contents.require(&MapPart::LAVA)?,
            _ => contents.require_visible_lava()?,
        }
        let land = ResidentTiles::load(
            document.ground(),
            ActiveRegion::around(capture.pivot.truncate(), contents.grid()),
        )?;
        let settings = BakeSettings::defaults_for(contents);
        let bake = || {
            BakedTerrain::default().rebaked(
                &land.region.tiles(),
                MapSource::of(document),
                &settings,
                progress,
            )
        };
        let baked = capture.is_baked.then(bake).transpose()?;
        let mut pyramid = Pyramid::new(land.grid, document.root());
        pyramid.follow_layers(&document.contents);
        let gpu = Gpu::headless()?;
        Ok(Self {
            capture,
            document,
            frames,
            pyramid,
            land,
            baked,
            canvas: OffscreenTarget::new(&gpu, capture.size),
            renderer: Renderer::new(&gpu, Quality::Full),
        })
    }

    fn frame(&mut self, number: u32) -> Result<RgbImage> {
        let Self { capture, document, ref land, .. } = *self;
        let elapsed = capture.clip.map_or(0.0, |clip| f64::from(number) / clip.fps);
        let seconds = capture.seconds + elapsed * capture.clip.map_or(1.0, |clip| clip.speed);
        let mut camera = capture.camera;
        if capture.clip.is_some_and(|clip| clip.is_turntable) {
            camera.orbit(capture.pivot, TAU * f64::from(number) / f64::from(self.frames), 0.0);
            camera.eye.z =
                camera.eye.z.max(document.ground().column(camera.eye.truncate())?.support_height() + 1.0);
        }
        let far_materials = FarMaterials::of(&document.contents, seconds);
        let height = land.ground().height(land.region.centre())?;
        let far = FarNodeSet::build_visible(
            &camera,
            capture.size.into(),
            land.region,
            height,
            &self.pyramid,
            &far_materials,
        );
        let scene = Scene {
            far: Some(&far),
            baked: self.baked.as_ref(),
            shading: capture.shading,
            lava_mode: capture.lava_mode,
            skip_hidden_shapes: capture.skip_hidden_shapes,
            arena_seconds: seconds,
            flow_seconds: capture.flow_seconds + elapsed,
            flow_offsets: &capture.flow_offsets,
            ..Scene::new(land, &document.contents, camera)
        };
        self.renderer.draw(&scene, &self.canvas.target());
        self.canvas.read_pixels()
    }

    fn write_gif(&mut self, path: &Path, fps: f64, progress: &Progress) -> Result<()> {
        let mut file = store::temp_file_beside(path)?;
        let samples = [0, self.frames / 2, self.frames - 1].map(|number| self.frame(number));
        let mut gif =
            GifWriter::new(BufWriter::new(&mut file), &samples.into_iter().collect::<Result<Vec<_>>>()?, fps)
                .in_file(path)?;
        for number in 0..self.frames {
            progress.report(number as f32 / self.frames as f32)?;
            gif.add(&self.frame(number)?).in_file(path)?;
        }
        gif.finish().in_file(path)?;
        file.persist(path).map(drop).map_err(|failure| failure.error).in_file(path)
    }

    fn write_pngs(&mut self, path: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut staged = Vec::new();
        for number in 0..self.frames {
            progress.report(number as f32 / self.frames as f32)?;
            let target = numbered(path, number);
            let file = store::temp_file_beside(&target)?.into_temp_path();
            std::fs::write(&file, png_of(&self.frame(number)?)?).in_file(&target)?;
            staged.push((file, target));
        }
        let persist = |(file, target): (tempfile::TempPath, PathBuf)| {
            file.persist(&target).map_err(|failure| failure.error).in_file(&target).map(|()| target)
        };
        staged.into_iter().map(persist).collect()
    }
}
