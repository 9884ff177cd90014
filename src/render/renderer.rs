//! One frame: bring the GPU up to date, draw the land if anything changed, and add the moving lava.

use std::sync::Arc;

use glam::UVec2;

use super::gpu::materials::{Materials, Samplers};
use super::gpu::pipelines::Pipelines;
use super::passes::baked::{Baked, Viewpoint};
use super::passes::far::Far;
use super::passes::lava::fans::Fans;
use super::passes::lava::flow::Flow;
use super::passes::overlay::MarkSheet;
use super::passes::props::Props;
use super::passes::terrain::Terrain;
use super::passes::terrain::lod::{Detail, Variant};
use super::passes::terrain::patch_meshes::Grids;
use super::profile::{Profile, Shadows};
use super::view_targets::Picture;
use super::{Figure, Gpu, Histogram, Quality, Scene, Target};
use crate::assets;
use crate::error::{Error, Result};
use crate::lava::Mode;
use crate::view::{Bounds, Camera, Frustum, Posed, Shading};
use crate::world::{Daylight, Finish, Step};

/// In draft quality, the full picture's land is spread over this many frames.
const SETTLING_BANDS: u32 = 12;
/// More bytes than this are sent ahead, so that they are copied while the frame is planned.
const LARGE_UPLOAD: usize = 4 << 20;

/// All but the lava that a picture of the land depends on.
#[derive(PartialEq)]
struct Shown {
    camera: Camera,
    shading: Shading,
    terrain_revision: u64,
    far_revision: u64,
    baked_revision: u64,
    only_counts_baked: bool,
    daylight: Daylight,
    finishes: Vec<Finish>,
    has_guide: bool,
    props_revision: u64,
    ghost: Option<Posed>,
    figure: Option<Figure>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Work {
    pub triangles: usize,
    pub draws: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drawn {
    pub shows_lava: bool,
    /// False for a draft that later frames will sharpen.
    pub is_sharp: bool,
    pub triangles: usize,
    /// Those in view, if it was drawn in one band.
    pub props: usize,
    pub uploaded_bytes: usize,
    /// If the scene has baked land: what the window's land in view takes at full quality, live and baked.
    pub comparison: Option<[Work; 2]>,
}

/// What all pictures draw with.
pub(super) struct Shared {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    pub samplers: Samplers,
    pub materials: Materials,
    pub terrain: Terrain,
    pub far: Far,
    pub baked: Baked,
    pub props: Props,
    pub grids: Grids,
    pub flow: Flow,
}

impl Shared {
    fn compare(&self, scene: &Scene, height: u32, frustum: &Frustum) -> [Work; 2] {
        let (terrain, camera, window) = (&self.terrain, scene.camera, scene.land.window);
        let detail = Detail::new(&camera, height, terrain.shown(), window, terrain.step, &Profile::FULL);
        [
            self.grids.work(&detail.choose(&terrain.patches, frustum)),
            self.baked.work(Viewpoint { camera, height, window }, frustum),
        ]
    }
}

pub(crate) struct Renderer {
    pub quality: Quality,
    /// Draws every patch at full detail with the heaviest shader, as a baseline.
    pub brute_force: bool,
    shared: Shared,
    fans: Option<Fans>,
    quick: Option<Picture>,
    full: Option<Picture>,
    shown: Option<Shown>,
    mark_sheet: MarkSheet,
}

impl Renderer {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let shared = Shared {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu),
            samplers: Samplers::new(gpu),
            materials: Materials::new(gpu, &Arc::new(assets::built_in_materials())),
            terrain: Terrain::new(gpu, Step::Metre),
            far: Far::default(),
            baked: Baked::default(),
            props: Props::default(),
            grids: Grids::new(gpu, Step::Metre),
            flow: Flow::new(gpu),
        };
        Self {
            quality,
            brute_force: false,
            shared,
            fans: None,
            quick: None,
            full: None,
            shown: None,
            mark_sheet: MarkSheet::default(),
        }
    }

    /// Of the land last drawn: how many patches have a shader that discards, and how many there are.
    pub fn patches_cut_and_all(&self) -> [usize; 2] {
        let patches = &self.shared.terrain.patches;
        [patches.iter().filter(|patch| Variant::cheapest_for(patch).is_cut()).count(), patches.len()]
    }

    pub fn draw(&mut self, scene: &Scene, target: &Target) -> Drawn {
        let (uploaded_bytes, fans) = self.update(scene);
        let (shared, window) = (&self.shared, scene.land.window);
        if uploaded_bytes > LARGE_UPLOAD {
            shared.gpu.queue.submit([]);
        }
        let flat = Bounds { min: window.south_west().extend(0.0), max: window.north_east().extend(0.0) };
        let land = shared.terrain.bounds().map_or(flat, |land| Bounds {
            min: flat.min.with_z(land.min.z),
            max: flat.max.with_z(land.max.z),
        });
        // The shadow maps must be deep enough for the treetops too.
        let land = shared
            .props
            .standing
            .bounds()
            .map_or(land, |props| Bounds { max: land.max.with_z(land.max.z.max(props.max.z)), ..land });
        let mut encoder = shared.gpu.device.create_command_encoder(&Default::default());

        let profile = |base| profile_for(base, scene, self.brute_force);
        let finest = if self.quality == Quality::Fast { Profile::FAST } else { Profile::FULL };
        let full = fitting(&mut self.full, shared, profile(finest), target.size);
        let picture = match self.quality {
            Quality::Full | Quality::Fast => complete(full, shared, scene, land, &fans, &mut encoder),
            Quality::Draft => {
                let quick = fitting(&mut self.quick, shared, profile(Profile::QUICK), target.size);
                if quick.is_complete() && !scene.is_changing {
                    if !full.is_begun() {
                        full.begin(shared, scene, land, SETTLING_BANDS);
                    }
                    full.advance(shared, &fans, &mut encoder);
                }
                complete(
                    if full.is_complete() { full } else { quick },
                    shared,
                    scene,
                    land,
                    &fans,
                    &mut encoder,
                )
            }
        };
        let frustum = Frustum::new(
            scene.camera.eye,
            scene.camera.clip_from_relative(target.size.x as f32 / target.size.y as f32),
        );
        let has_lava = scene.shading == Shading::Shaded
            && (fans.show_in(&frustum, land) || shared.far.shows_lava(&frustum));
        picture.present(scene.shading, has_lava.then_some(scene.mode), target, shared, &mut encoder);
        if let Some(marks) = scene.marks.filter(|marks| marks.are_shown()) {
            picture.mark(&self.mark_sheet.bind(marks, shared), target, shared, &mut encoder);
        }
        shared.gpu.queue.submit([encoder.finish()]);
        let is_sharp = picture.profile.fine;
        let drawn = Drawn {
            shows_lava: has_lava,
            is_sharp,
            triangles: picture.triangles,
            props: picture.props,
            uploaded_bytes,
            comparison: (!shared.baked.is_empty()).then(|| shared.compare(scene, target.size.y, &frustum)),
        };
        self.fans = Some(fans);
        drawn
    }

    /// The part of [`Self::draw`] that takes in what has changed, alone. Returns the bytes uploaded.
    pub fn catch_up(&mut self, scene: &Scene) -> usize {
        let (uploaded_bytes, _) = self.update(scene);
        self.shared.gpu.queue.submit([]);
        uploaded_bytes
    }

    /// Why some of the props last drawn are markers.
    pub fn prop_problems(&self) -> Vec<Error> {
        self.shared.props.standing.problems()
    }

    /// Of the lava in the frame last drawn. Waits for the GPU.
    pub fn heat_histogram(&self, mode: Mode) -> Result<Option<Histogram>> {
        let shown = [&self.full, &self.quick].into_iter().flatten().find(|picture| picture.is_complete());
        shown.map(|picture| Histogram::measure(picture, mode, &self.shared)).transpose()
    }

    /// Uploads what changed, and discards the pictures if they no longer show the scene.
    fn update(&mut self, scene: &Scene) -> (usize, Fans) {
        let Shared { gpu, pipelines, terrain, far, baked, props, grids, flow, materials, .. } =
            &mut self.shared;
        let (step, fans) = (scene.land.grid.step, Fans::of(scene));
        let has_other_materials = !materials.serve(&scene.contents.materials);
        if has_other_materials {
            *materials = Materials::new(gpu, &scene.contents.materials);
        }
        if terrain.step != step || has_other_materials {
            (*terrain, *grids) = (Terrain::new(gpu, step), Grids::new(gpu, step));
            (self.quick, self.full) = (None, None);
            baked.update(None, scene.land.window, &materials.keys, gpu, pipelines);
        }
        let uploaded_bytes = terrain.update(gpu, scene.land, &materials.keys);
        far.update(scene.far, scene.land, terrain.bounds().map(|land| land.min.z), gpu, pipelines);
        baked.update(scene.baked, scene.land.window, &materials.keys, gpu, pipelines);
        flow.update(gpu, scene);
        props.standing.update(scene.land, &scene.contents.models);
        props.forget_unused();
        let showing = Some(Shown {
            camera: scene.camera,
            shading: scene.shading,
            terrain_revision: terrain.revision,
            far_revision: far.revision,
            baked_revision: baked.revision,
            only_counts_baked: scene.only_counts_baked,
            daylight: scene.contents.outlook.daylight,
            finishes: scene.contents.materials.list().iter().map(|material| material.finish).collect(),
            has_guide: scene.shows_guide && !terrain.gaps.is_empty(),
            props_revision: props.standing.revision,
            ghost: scene.ghost.cloned(),
            figure: scene.figure.cloned(),
        });
        if self.fans.as_ref() != Some(&fans) || self.shown != showing {
            self.shown = showing;
            [&mut self.quick, &mut self.full].into_iter().flatten().for_each(Picture::discard);
        }
        (uploaded_bytes, fans)
    }
}

fn profile_for(base: Profile, scene: &Scene, brute_force: bool) -> Profile {
    let inspected = Profile { shadows: Shadows::None, shadow_map_size: 1, ..base };
    match scene.shading {
        // Only props read the shadow map then.
        Shading::Shaded if scene.baked.is_some() && !scene.only_counts_baked => {
            Profile { shadows: Shadows::Fixed, ..base }
        }
        Shading::Shaded => Profile { brute_force, ..base },
        Shading::Mask => Profile { samples: 1, ..inspected },
        _ => inspected,
    }
}

/// The picture in `slot`, made anew unless it has this profile and size.
fn fitting<'a>(
    slot: &'a mut Option<Picture>,
    shared: &Shared,
    profile: Profile,
    size: UVec2,
) -> &'a mut Picture {
    slot.take_if(|picture| (picture.profile, picture.target_size) != (profile, size));
    slot.get_or_insert_with(|| Picture::new(shared, profile, size))
}

fn complete<'a>(
    picture: &'a mut Picture,
    shared: &Shared,
    scene: &Scene,
    land: Bounds,
    fans: &Fans,
    encoder: &mut wgpu::CommandEncoder,
) -> &'a Picture {
    if !picture.is_begun() {
        picture.begin(shared, scene, land, 1);
    }
    while !picture.is_complete() {
        picture.advance(shared, fans, encoder);
    }
    picture
}
