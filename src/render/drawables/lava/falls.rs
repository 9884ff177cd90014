//! The falls in the active region, at one moment.

use std::sync::Arc;

use super::rivers::Rivers;
use crate::lava::LavaShapes;
use crate::render::Scene;
use crate::render::gpu::vertex_formats::StrandInstance;
use crate::view::{ActiveRegion, Bounds, FallFinder, Strand};
use crate::world::LavaQuery;

/// Must match `STRAND_QUADS` in `shaders/lava/strand.wgsl`.
pub(crate) const STRAND_QUADS: u32 = 14;
/// How far from a strand its splash and glow reach, in metres.
const SPLASH_METRES: f64 = 8.0;

/// The revisions of the terrain, the pours and the rivers; the time; and whether hidden shapes are skipped.
type FallKey = ([u64; 3], f64, bool);

#[derive(Default)]
pub(crate) struct Falls {
    /// Increases whenever they change.
    pub revision: u64,
    /// Each with the index of its look.
    strands: Vec<(usize, Strand)>,
    /// What they were found from.
    source: Option<(Arc<LavaShapes>, FallKey)>,
}

impl Falls {
    /// `revisions` are those of the terrain and the pours.
    pub fn update(&mut self, scene: &Scene, rivers: &Rivers, [terrain, pours]: [u64; 2]) {
        let Scene { contents, resident, skip_hidden_shapes: skips_hidden, .. } = *scene;
        let seconds = scene.arena_seconds.min(FallFinder::settled_after(contents.lava_rest_time()));
        let key = ([terrain, pours, rivers.revision], seconds, skips_hidden);
        let is_same =
            self.source.as_ref().is_some_and(|old| Arc::ptr_eq(&old.0, &contents.lava) && old.1 == key);
        let strands: Vec<Strand> = if is_same {
            self.strands.iter().map(|&(_, strand)| strand).collect()
        } else {
            let area = resident.region.area();
            let finder =
                FallFinder { lava: LavaQuery::new(resident.ground(), contents), seconds, area, skips_hidden };
            let of_pours = scene.pours_in(area).flat_map(|pour| finder.of_pour(pour));
            rivers.courses.iter().flat_map(|course| finder.of_river(course)).chain(of_pours).collect()
        };
        let strands =
            Vec::from_iter(strands.into_iter().map(|strand| (contents.look_index(strand.look), strand)));
        self.source = Some((contents.lava.clone(), key));
        self.revision += u64::from(strands != self.strands);
        self.strands = strands;
    }

    /// Each strand's look and bounds.
    pub fn bounds(&self) -> impl Iterator<Item = (usize, Bounds)> {
        self.strands.iter().map(|(look, strand)| {
            let [rim, head] = [strand.rim, strand.point_at(strand.span[1])]
                .map(|end| Bounds::from_sphere(end, SPLASH_METRES));
            (*look, rim.union(head))
        })
    }

    /// The strands of one look, or of all.
    pub fn instances(&self, only: Option<usize>, region: ActiveRegion) -> Vec<StrandInstance> {
        let strands = self.strands.iter().filter(|(look, _)| only.is_none_or(|only| only == *look));
        let instance =
            |&(_, Strand { rim, velocity, width, span: [tail, head], has_landed, .. }): &(_, Strand)| {
                StrandInstance {
                    rim_and_width: (rim - region.south_west().extend(0.0)).extend(width).as_vec4().into(),
                    velocity_and_span: velocity.extend(tail).extend(head).as_vec4().into(),
                    has_landed: has_landed.into(),
                }
            };
        strands.map(instance).collect()
    }
}
