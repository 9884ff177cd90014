//! `caldera render`

use std::path::PathBuf;

use glam::{DVec2, DVec3};
use serde_json::json;

use super::{OutputFormat, numbers, output};
use crate::assets;
use crate::capture::{Capture, Clip};
use crate::error::{Result, ensure};
use crate::lava::LavaRenderMode;
use crate::store::Document;
use crate::view::{Camera, Shading};

const EXAMPLES: &str = "\
Examples:
  caldera render maps/arena -o arena.png
  caldera render maps/arena -o shore.png --eye 420,330,30 --target 470,400,8 --time 20
  caldera render maps/arena -o plan.png --top 0,0,1024,1024 --size 1024x1024 --view mask
  caldera render maps/arena -o closing.gif --size 640x360 --until 120 --speed 20
  caldera render maps/valley -o turn.png --until 10 --fps 30 --turntable";

/// Draw a still or a clip of a map, as the editor does at full quality
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RenderArgs {
    /// The map's folder
    map: PathBuf,
    /// The file to write: a PNG or, for a clip, a GIF. A clip's PNGs are numbered
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The image's size in pixels
    #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = numbers::size)]
    size: [u32; 2],
    /// Seconds after the arena's start
    #[arg(long, default_value = "0", value_name = "S", allow_negative_numbers = true, value_parser = numbers::single)]
    time: f64,
    /// Draw a clip that runs from `--time` until this time
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = numbers::single)]
    until: Option<f64>,
    /// The clip's frames a second
    #[arg(long, requires = "until", default_value = "20", value_name = "N", value_parser = numbers::single)]
    fps: f64,
    /// The seconds of the timeline in each second of the clip
    #[arg(long, requires = "until", default_value = "1", value_name = "N", value_parser = numbers::single)]
    speed: f64,
    /// Circle the target once during the clip
    #[arg(long, requires = "until", conflicts_with = "top")]
    turntable: bool,
    #[arg(long, value_enum, default_value_t)]
    view: Shading,
    /// The lava shading mode
    #[arg(long, value_enum, default_value_t)]
    lava: LavaRenderMode,
    /// Bake the terrain in view, and draw that with its lightmaps
    #[arg(long)]
    baked: bool,
    /// Where the camera is, in metres
    #[arg(long, requires = "target", value_name = "X,Y,Z", value_parser = numbers::list::<3>)]
    eye: Option<[f64; 3]>,
    /// What the camera looks at
    #[arg(long, requires = "eye", value_name = "X,Y,Z", value_parser = numbers::list::<3>)]
    target: Option<[f64; 3]>,
    /// Look straight down on exactly this rectangle, north up
    #[arg(long, conflicts_with_all = ["eye", "target"], value_name = "X0,Y0,X1,Y1", value_parser = numbers::list::<4>)]
    top: Option<[f64; 4]>,
}

impl RenderArgs {
    /// Returns the camera, and the position that it looks at.
    fn camera_and_focus(&self, document: &Document) -> Result<(Camera, DVec3)> {
        if let Some([x0, y0, x1, y1]) = self.top {
            let (one, other) = (DVec2::new(x0, y0), DVec2::new(x1, y1));
            ensure!(
                (one - other).abs().min_element() >= 0.01,
                "`--top` must be at least 0.01 m wide and high"
            );
            return Ok((Camera::top_down(one.min(other), one.max(other)), one.midpoint(other).extend(0.0)));
        }
        if let Some((eye, target)) = self.eye.map(DVec3::from).zip(self.target.map(DVec3::from)) {
            ensure!(eye != target, "`--eye` and `--target` are the same position");
            return Ok((Camera::look_at(eye, target), target));
        }
        let centre = document.contents.grid().centre();
        Ok((Camera::overview(document.ground()), centre.extend(document.ground().height(centre)?)))
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        Capture::check_size(self.size.into())?;
        let mut document = Document::open(&self.map)?.with_attachments();
        let (camera, pivot) = self.camera_and_focus(&document)?;
        let capture = Capture {
            size: self.size.into(),
            camera,
            pivot,
            shading: self.view,
            lava_mode: self.lava,
            is_baked: self.baked,
            skip_hidden_shapes: false,
            seconds: self.time,
            flow_seconds: self.time,
            flow_offsets: Vec::new(),
            clip: self.until.map(|until| Clip {
                until,
                fps: self.fps,
                speed: self.speed,
                is_turntable: self.turntable,
            }),
        };
        capture.check(&self.output)?;
        output::pour_again_in_memory(&mut document)?;
        let captured = capture.write(&document, &self.output, &output::progress_bar())?;
        output::warn_of_damage(&document);
        let problems = assets::image_problems(&document.contents.materials);
        for problem in problems.iter().map(ToString::to_string).chain(captured.warnings.iter().cloned()) {
            eprintln!("warning: {problem}");
        }
        let files = Vec::from_iter(captured.files.iter().map(|file| file.display().to_string()));
        let result =
            json!({ "file": files[0], "size": self.size, "frames": captured.frames, "files": files });
        output.print(&result, |_| captured.to_string())
    }
}
