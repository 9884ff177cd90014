mod baked;
mod far;
mod flow;
mod kit;
mod lava;
mod lava_light;
mod looks;
mod overlays;
mod props;
mod shaders;
mod sheets;
mod terrain;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{DVec2, DVec3, UVec2};
use image::RgbImage;

use super::{FrameStats, Gpu, OffscreenTarget, Quality, Renderer, Scene};
use crate::store::Document;
use crate::view::{ActiveRegion, Camera, ResidentTiles, Shading};

const SIZE: UVec2 = UVec2::new(256, 192);
/// The largest mean difference, out of 255, between two frames that count as the same.
const SAME: f64 = 0.5;
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];

/// One renderer serves every test, because a software adapter compiles shaders slowly.
struct Studio {
    gpu: Gpu,
    offscreen: OffscreenTarget,
    renderer: Renderer,
}

fn studio() -> MutexGuard<'static, Studio> {
    static STUDIO: LazyLock<Mutex<Studio>> = LazyLock::new(|| {
        let gpu = Gpu::headless().unwrap();
        Mutex::new(Studio {
            offscreen: OffscreenTarget::new(&gpu, SIZE),
            renderer: Renderer::new(&gpu, Quality::Full),
            gpu,
        })
    });
    let mut studio = STUDIO.lock().unwrap_or_else(PoisonError::into_inner);
    studio.renderer.quality = Quality::Full;
    studio.renderer.brute_force = false;
    studio
}

impl Studio {
    fn draw(&mut self, scene: &Scene) -> (FrameStats, RgbImage) {
        (self.renderer.draw(scene, &self.offscreen.target()), self.offscreen.read_pixels().unwrap())
    }

    fn render(&mut self, document: &Document, camera: Camera, shading: Shading, seconds: f64) -> RgbImage {
        let resident = resident_around(document, camera.eye.truncate());
        self.draw(&Scene {
            shading,
            arena_seconds: seconds,
            flow_seconds: seconds,
            ..Scene::new(&resident, &document.contents, camera)
        })
        .1
    }
}

fn resident_around(document: &Document, position: DVec2) -> ResidentTiles {
    ResidentTiles::load(document.ground(), ActiveRegion::around(position, document.contents.grid())).unwrap()
}

fn looking(eye: [f64; 3], target: [f64; 3]) -> Camera {
    Camera::look_at(DVec3::from(eye), DVec3::from(target))
}

fn above(x: f64, y: f64, metres_per_pixel: f64) -> Camera {
    let half = SIZE.as_dvec2() * metres_per_pixel / 2.0;
    Camera::top_down(DVec2::new(x, y) - half, DVec2::new(x, y) + half)
}

fn difference(one: &RgbImage, other: &RgbImage) -> f64 {
    one.iter().zip(other.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / one.len() as f64
}

fn mean_colour(frame: &RgbImage) -> DVec3 {
    frame.pixels().map(|pixel| DVec3::from(pixel.0.map(f64::from))).sum::<DVec3>()
        / frame.pixels().len() as f64
}

/// The correlation of two frames' red channels.
fn correlation(one: &RgbImage, other: &RgbImage) -> f64 {
    let [one, other] = [one, other].map(|frame| {
        let mean = mean_colour(frame).x;
        Vec::from_iter(frame.pixels().map(|pixel| f64::from(pixel[0]) - mean))
    });
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    product(&one, &other) / (product(&one, &one) * product(&other, &other)).sqrt()
}

/// The mean difference between pixels this far apart.
fn detail(frame: &RgbImage, across: u32, down: u32) -> f64 {
    let part = |x, y| {
        image::imageops::crop_imm(frame, x, y, frame.width() - across, frame.height() - down).to_image()
    };
    difference(&part(0, 0), &part(across, down))
}
