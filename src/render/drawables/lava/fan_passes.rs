//! Draws the lava fans: into the cascades of the lava map, the owners and the warnings, and as pools.

use glam::{DVec2, DVec3, Vec2, Vec4, Vec4Swizzles};

use super::fans::{LavaFan, LavaFans, MAX_SHORE_DISTANCE};
use super::warnings::WARNING_MARGIN;
use crate::lava::{Area, Kind};
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::pipelines::{LavaPass, PipelineKey};
use crate::render::gpu::vertex_formats::WedgeInstance;
use crate::view::{ActiveRegion, Camera};

/// The maximum error of a drawn outline, in texels or pixels.
const OUTLINE_TOLERANCE: f64 = 0.12;
/// The fraction of a cascade's width that `shaders/lava/shore.wgsl` samples.
const SAMPLED_FRACTION: f64 = 0.99;
/// The light map reads owners up to this many metres from their lava.
const OWNER_MARGIN: f64 = 3.0;
/// Must match `BANK_ROWS` in `shaders/lava/pool.wgsl`. A coarse bank has three.
const BANK_ROWS: u32 = 8;
/// A bank is coarse where a pixel is wider than this, in metres.
const COARSE_BANK_PIXEL: f64 = 0.6;
/// A fine bank's quads are this many pixels wide, but no narrower than so many metres.
const BANK_QUAD_PIXELS: f64 = 5.0;
const MIN_BANK_QUAD: f64 = 0.15;

/// One cascade of a top-down map.
#[derive(Clone, Copy)]
pub(crate) struct MapCascade<'a> {
    /// The entries of `lava_squares`, up to and including its own.
    pub squares: &'a [Vec4],
    pub texels: u32,
    pub eye: DVec3,
}

/// While this holds, and the lava and the terrain do, a cascade need not be redrawn.
#[derive(PartialEq)]
pub(crate) struct CascadeKey {
    /// Its centre in texels, and a texel's metres.
    square: (DVec2, f64),
    /// Whether each fan is drawn.
    fans: Vec<bool>,
    has_owners: bool,
}

impl MapCascade<'_> {
    pub fn key(self, fans: &LavaFans, has_owners: bool) -> CascadeKey {
        let (own, texel) = (&self.squares[self.squares.len() - 1], self.texel_metres());
        CascadeKey {
            square: ((self.area(own, 1.0).centre() / texel).round(), texel),
            fans: fans.list.iter().map(|fan| self.shows(fan)).collect(),
            has_owners,
        }
    }

    fn shows(self, fan: &LavaFan) -> bool {
        self.reads(fan.area().expanded(MAX_SHORE_DISTANCE))
    }

    fn area(self, square: &Vec4, fraction: f64) -> Area {
        Area::from_points([self.eye.truncate() + square.xy().as_dvec2()])
            .expanded(fraction / f64::from(square.z))
    }

    fn texel_metres(self) -> f64 {
        2.0 / f64::from(self.squares[self.squares.len() - 1].z) / f64::from(self.texels)
    }

    /// What lies well inside a finer cascade is never read from this one.
    fn reads(self, area: Area) -> bool {
        let Some((own, finer)) = self.squares.split_last() else { return false };
        let hides = |square, part| {
            self.area(square, SAMPLED_FRACTION).expanded(-2.0 * self.texel_metres()).contains_area(part)
        };
        area.intersection(self.area(own, 1.0))
            .is_some_and(|part| !finer.iter().any(|square| hides(square, part)))
    }

    fn draw(
        self,
        (fans, region): (&[LavaFan], ActiveRegion),
        margin: f64,
        pass_for: impl Fn(&LavaFan) -> Option<LavaPass>,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) {
        let mut runs = WedgeRuns::default();
        for fan in fans.iter().filter(|fan| self.shows(fan)) {
            if let Some(lava_pass) = pass_for(fan) {
                fan.add_wedges(OUTLINE_TOLERANCE * self.texel_metres(), margin, region, &mut runs.wedges);
                runs.end_with(lava_pass.key(1), 3);
            }
        }
        runs.draw(context, pass);
    }

    pub fn draw_shores(self, fans: &LavaFans, context: &GpuContext, pass: &mut wgpu::RenderPass) {
        let pass_for = |fan: &LavaFan| {
            Some(LavaPass::Shore { clears: fan.kind == Kind::Clearing, has_level: fan.pose.level.is_some() })
        };
        self.draw((&fans.list, fans.region), MAX_SHORE_DISTANCE, pass_for, context, pass);
    }

    pub fn draw_owners(self, fans: &LavaFans, context: &GpuContext, pass: &mut wgpu::RenderPass) {
        let pass_for = |fan: &LavaFan| {
            (fan.kind != Kind::Clearing).then_some(LavaPass::Owner { has_level: fan.pose.level.is_some() })
        };
        self.draw(
            (&fans.list, fans.region),
            OWNER_MARGIN + 2.0 * self.texel_metres(),
            pass_for,
            context,
            pass,
        );
    }

    pub fn draw_warnings(self, fans: &LavaFans, context: &GpuContext, pass: &mut wgpu::RenderPass) {
        let pass_for = |fan: &LavaFan| {
            Some(LavaPass::WarningMap {
                clears: fan.kind == Kind::Clearing,
                has_level: fan.pose.level.is_some(),
            })
        };
        self.draw((&fans.warnings, fans.region), WARNING_MARGIN, pass_for, context, pass);
    }
}

pub(crate) fn draw_pools(
    fans: &LavaFans,
    camera: &Camera,
    rows: u32,
    samples: u32,
    context: &GpuContext,
    pass: &mut wgpu::RenderPass,
) {
    let [mut surfaces, mut banks] = [(); 2].map(|()| WedgeRuns::default());
    for fan in fans.list.iter().filter(|fan| fan.kind != Kind::Clearing) {
        let Some(level) = fan.pose.level else { continue };
        let pixel_metres = camera
            .pixel_metres(camera.eye.truncate().clamp(fan.area().min, fan.area().max).extend(level), rows);
        let first = surfaces.wedges.len();
        fan.add_wedges(OUTLINE_TOLERANCE * pixel_metres, 0.0, fans.region, &mut surfaces.wedges);
        let is_coarse = pixel_metres > COARSE_BANK_PIXEL;
        for wedge in &surfaces.wedges[first..] {
            let [from, to] = [&wedge.rim[..2], &wedge.rim[2..]].map(Vec2::from_slice);
            let pixel_metres =
                camera.pixel_metres((fan.pose.centre + from.midpoint(to).as_dvec2()).extend(level), rows);
            let quads = (f64::from(from.distance(to)) / (BANK_QUAD_PIXELS * pixel_metres).max(MIN_BANK_QUAD))
                .ceil()
                .clamp(1.0, 256.0) as u16;
            let corner = |quad: u16| from.lerp(to, f32::from(quad) / f32::from(quads));
            banks.wedges.extend((0..quads).map(|quad| WedgeInstance {
                rim: Vec4::from((corner(quad), corner(quad + 1))).into(),
                ..*wedge
            }));
        }
        surfaces.end_with(LavaPass::Pool.key(samples), 3);
        banks.end_with(LavaPass::Bank { is_coarse }.key(samples), 6 * if is_coarse { 3 } else { BANK_ROWS });
    }
    surfaces.draw(context, pass);
    banks.draw(context, pass);
}

/// Consecutive wedges with the same pipeline share a draw call.
#[derive(Default)]
struct WedgeRuns {
    wedges: Vec<WedgeInstance>,
    /// Each run's pipeline, its vertices for a wedge, and its end.
    runs: Vec<(PipelineKey, u32, u32)>,
}

impl WedgeRuns {
    fn end_with(&mut self, pipeline: PipelineKey, vertices: u32) {
        self.runs.pop_if(|(last, ..)| *last == pipeline);
        self.runs.push((pipeline, vertices, self.wedges.len() as u32));
    }

    fn draw(self, context: &GpuContext, pass: &mut wgpu::RenderPass) {
        if self.wedges.is_empty() {
            return;
        }
        context.set_instances(&self.wedges, pass);
        let mut start = 0;
        for (pipeline, vertices, end) in self.runs {
            pass.set_pipeline(&context.pipelines.get(pipeline));
            pass.draw(0..vertices, start..end);
            start = end;
        }
    }
}
