//! Where a wood's props may stand. The sites are a Poisson-disc pattern over the whole plane, which depends only on the
//! seed and the spacing. So any part can be found alone, and no change of outline or density moves a tree.
//!
//! The pattern is built in rounds of Matérn's type II thinning: a candidate stays if no site of an earlier round is
//! within the spacing, and no other candidate of its own round that could stay and has a higher mark.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use crate::edit::Polygon;
use crate::edit::props::Candidates;
use crate::lava::{Area, Symmetry, SymmetryCopy, nearest_on_segment};
use crate::math::hash;
use crate::math::interpolate::smoothstep;
use crate::world::{Models, PlacedProp, PropId, SampleRect, Wood, WoodStroke};

/// A direction from a symmetry's axis that lies on no border between sectors.
const INSIDE_SECTOR: DVec2 = DVec2::new(0.99, 0.14);

pub(super) struct Site {
    pub prop: PlacedProp,
    pub radius: f64,
    /// The position of the site that a symmetry copied it from, or else its own.
    pub original: DVec2,
    /// How much of the wood there is here, from 0 at its outline to 1 inside its soft edge.
    pub cover: f32,
    /// It stands if the wood's density, and its mask, are at least these.
    pub thresholds: [f32; 2],
}

pub(super) struct Sites<'a> {
    wood: &'a Wood,
    pub candidates: Candidates<'a>,
    outline: Option<Polygon>,
    pub copies: Vec<SymmetryCopy>,
}

impl<'a> Sites<'a> {
    pub fn new(wood: &'a Wood, models: &Models) -> Self {
        Self {
            wood,
            candidates: Candidates::new(wood, models),
            outline: Polygon::new(&wood.outline_on_map()).ok(),
            copies: Symmetry::copies_of(wood.symmetry),
        }
    }

    /// The cell and the random number of each point of the pattern in an area.
    fn pattern(&self, area: Area) -> Vec<(IVec2, u64)> {
        let spacing = f64::from(self.wood.spacing);
        let [min, max] = [area.min, area.max].map(|corner| (corner / spacing).floor().as_ivec2());
        let wanted = SampleRect { min, max };
        // Each round looks two cells further: at its rivals, and at the earlier sites that block those.
        let rect = wanted.expanded(2 * Candidates::PER_CELL as i32);
        let around = |cell: IVec2| {
            SampleRect { min: cell, max: cell }
                .expanded(1)
                .samples()
                .filter(|&other| rect.contains(other))
                .map(|other| rect.index_of(other))
        };
        let mut sites = vec![Vec::<DVec2>::new(); rect.size().element_product() as usize];
        let mut found = Vec::new();
        for round in 0..Candidates::PER_CELL {
            let candidate = |cell: IVec2| {
                let random = self.candidates.random(cell, round);
                let at = self.candidates.position(cell, random);
                around(cell)
                    .flat_map(|other| &sites[other])
                    .all(|site| site.distance(at) >= spacing)
                    .then_some((at, random))
            };
            let free = Vec::from_iter(rect.samples().map(candidate));
            for (index, cell) in rect.samples().enumerate() {
                let Some((at, random)) = free[index] else { continue };
                if around(cell)
                    .filter_map(|other| free[other])
                    .all(|(rival, mark)| mark <= random || rival.distance(at) >= spacing)
                {
                    sites[index].push(at);
                    found.extend(wanted.contains(cell).then_some((cell, random)));
                }
            }
        }
        found
    }

    /// Whether a point of the pattern lies well inside the one sector that a symmetry repeats.
    fn is_original(&self, at: DVec2) -> bool {
        let Some(symmetry) = self.wood.symmetry else { return true };
        let anchor = symmetry.centre() + symmetry.axis().rotate(INSIDE_SECTOR);
        self.copies[1..].iter().all(|copy| {
            let other = copy.transform_point(anchor);
            (at - anchor.midpoint(other)).dot((anchor - other).normalize_or_zero())
                >= f64::from(self.wood.spacing) / 2.0
        })
    }

    /// The sites inside the wood, in an area of the map.
    pub fn in_area(&self, area: Area) -> Vec<Site> {
        let Wood { id, soft_edge, .. } = *self.wood;
        let reaches = Vec::from_iter(self.copies.iter().map(|copy| copy.transform_area(area)));
        let is_near = |bounds: Area| reaches.iter().any(|reach| reach.intersection(bounds).is_some());
        let segments = self.wood.strokes.iter().flat_map(|WoodStroke { radius, path }| {
            path.iter().zip(path.iter().skip(1).chain(path.last())).map(|(&from, &to)| (from, to, *radius))
        });
        let segments =
            Vec::from_iter(segments.filter(|&(from, to, radius)| {
                is_near(Area::from_points([from, to]).expanded(radius.into()))
            }));
        let outline = self.outline.as_ref().filter(|outline| is_near(outline.bounds));
        if segments.is_empty() && outline.is_none() {
            return Vec::new();
        }
        let depth_at = |at: DVec2| {
            let under_strokes = segments
                .iter()
                .map(|&(from, to, radius)| radius - nearest_on_segment(at, from, to).distance(at) as f32);
            under_strokes.chain(outline.map(|outline| outline.signed_distance(at))).fold(f32::MIN, f32::max)
        };
        let mut sites = Vec::new();
        let mut seen = BTreeSet::new();
        // The copies of the area hold every point that has a copy in the area.
        for (cell, random) in
            reaches.iter().flat_map(|&reach| self.pattern(reach)).filter(|&(_, random)| seen.insert(random))
        {
            let (original, radius) = self.candidates.prop(cell, random);
            if !self.is_original(original.at) {
                continue;
            }
            let depth = self
                .copies
                .iter()
                .map(|copy| depth_at(copy.transform_point(original.at)))
                .fold(f32::MIN, f32::max);
            for (number, &copy) in self.copies.iter().enumerate().filter(|_| depth > 0.0) {
                let prop = if number == 0 { original.clone() } else { original.transformed(copy) };
                if area.contains(prop.at) {
                    let identity = hash::mix(random ^ u64::from(id.0))
                        ^ hash::mix(u64::from(self.wood.spacing.to_bits()) << 8 | number as u64);
                    sites.push(Site {
                        prop: PlacedProp { id: PropId(identity), owner: Some(id), ..prop },
                        radius,
                        original: original.at,
                        cover: smoothstep(0.0, soft_edge.max(1e-3), depth),
                        thresholds: [0, 1].map(|which| hash::unit_float(hash::mix(!random), which).max(1e-5)),
                    });
                }
            }
        }
        sites
    }
}
