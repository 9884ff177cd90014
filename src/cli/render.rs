//! `caldera render`

use std::path::PathBuf;

use glam::{DVec2, DVec3, UVec2};
use serde_json::json;

use super::{OutputFormat, numbers, output};
use crate::assets;
use crate::bake::{BakeSettings, BakedTerrain};
use crate::error::{Result, ensure, within};
use crate::lava::LavaRenderMode;
use crate::render::{Gpu, OffscreenTarget, Quality, Renderer, Scene};
use crate::store::pyramid::Pyramid;
use crate::store::{Document, MapSource};
use crate::view::{ActiveRegion, Camera, FarMaterials, FarNodeSet, ResidentTiles, Shading};
use crate::world::MapPart;

const MAX_SIDE: u32 = 8192;
const MAX_MEGAPIXELS: u32 = 17;
const EXAMPLES: &str = "\
Examples:
  caldera render maps/arena -o arena.png
  caldera render maps/arena -o shore.png --eye 420,330,30 --target 470,400,8 --time 20
  caldera render maps/arena -o plan.png --top 0,0,1024,1024 --size 1024x1024 --view mask";

/// Draw a map to a PNG file, as the editor does at full quality
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RenderArgs {
    /// The map's folder
    map: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// The image's size in pixels
    #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = numbers::size)]
    size: [u32; 2],
    /// Seconds after the arena's start
    #[arg(long, default_value = "0", value_name = "S", allow_negative_numbers = true, value_parser = numbers::single)]
    time: f64,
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
    /// Returns the camera, and the map position that it looks at.
    fn camera_and_focus(&self, document: &Document) -> Result<(Camera, DVec2)> {
        if let Some([x0, y0, x1, y1]) = self.top {
            let (one, other) = (DVec2::new(x0, y0), DVec2::new(x1, y1));
            ensure!(
                (one - other).abs().min_element() >= 0.01,
                "`--top` must be at least 0.01 m wide and high"
            );
            return Ok((Camera::top_down(one.min(other), one.max(other)), one.midpoint(other)));
        }
        if let Some((eye, target)) = self.eye.map(DVec3::from).zip(self.target.map(DVec3::from)) {
            ensure!(eye != target, "`--eye` and `--target` are the same position");
            return Ok((Camera::look_at(eye, target), target.truncate()));
        }
        Ok((Camera::overview(document.ground()), document.contents.grid().centre()))
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let size = UVec2::from(self.size);
        for side in self.size {
            within("--size", side, 1..=MAX_SIDE)?;
        }
        ensure!(
            size.element_product() <= MAX_MEGAPIXELS * 1_000_000,
            "`--size` is over the limit of {MAX_MEGAPIXELS} megapixels"
        );
        output::require_png(&self.output)?;
        let mut document = Document::open(&self.map)?.with_attachments();
        output::pour_again_in_memory(&mut document)?;
        match self.view {
            Shading::Mask => document.contents.require(&MapPart::LAVA)?,
            _ => document.contents.require_visible_lava()?,
        }
        output::warn_of_damage(&document);
        for problem in assets::image_problems(&document.contents.materials) {
            eprintln!("warning: {problem}");
        }
        let (camera, focus) = self.camera_and_focus(&document)?;
        let land =
            ResidentTiles::load(document.ground(), ActiveRegion::around(focus, document.contents.grid()))?;
        let pyramid = Pyramid::new(land.grid, document.root());
        let far_materials = FarMaterials::of(&document.contents, self.time);
        let far = FarNodeSet::build_visible(
            &camera,
            self.size,
            land.region,
            land.ground().height(land.region.centre())?,
            &pyramid,
            &far_materials,
        );
        let source = MapSource::of(&document);
        let settings = BakeSettings::defaults_for(&document.contents);
        let bake = || {
            BakedTerrain::default().rebaked(&land.region.tiles(), source, &settings, &output::progress_bar())
        };
        let baked = self.baked.then(bake).transpose()?;
        let gpu = Gpu::headless()?;
        let canvas = OffscreenTarget::new(&gpu, size);
        let scene = Scene {
            far: Some(&far),
            baked: baked.as_ref(),
            shading: self.view,
            lava_mode: self.lava,
            arena_seconds: self.time,
            flow_seconds: self.time,
            ..Scene::new(&land, &document.contents, camera)
        };
        let mut renderer = Renderer::new(&gpu, Quality::Full);
        renderer.draw(&scene, &canvas.target());
        for problem in renderer.model_errors().iter().chain(land.prop_errors()) {
            eprintln!("warning: {problem}");
        }
        canvas.save_png(&self.output)?;
        let file = self.output.display().to_string();
        output.print(&json!({ "file": file, "size": size }), |_| format!("Wrote {file}"))
    }
}
