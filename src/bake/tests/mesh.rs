use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{DVec3, Vec3};

use super::*;
use crate::bake::mesh::{LOD_ERROR_FACTORS, MeshInputs, SheetMesh};
use crate::store::{Document, MapSource};
use crate::world::Sheet;

/// The LODs of each sheet.
fn meshes(document: &Document, tile: TileCoord, error: f32) -> Vec<[SheetMesh; 3]> {
    let inputs = MeshInputs::of(tile, MapSource::of(document), error).unwrap();
    inputs.sheet_textures().iter().map(|textures| inputs.lods(textures)).collect()
}

fn triangles(mesh: &SheetMesh, tile: TileCoord) -> impl Iterator<Item = [DVec3; 3]> {
    let all = mesh.groups.iter().flat_map(|group| &group.triangles);
    all.map(move |triangle| {
        triangle.map(|index| mesh.positions[index as usize].as_dvec3() + tile.south_west().extend(0.0))
    })
}

/// The mesh's height at each sample that it covers.
fn heights(mesh: &SheetMesh, tile: TileCoord, step: f64) -> HashMap<IVec2, f64> {
    let mut found = HashMap::new();
    for corners in triangles(mesh, tile) {
        let [a, b, c] = corners.map(DVec3::truncate);
        let Area { min, max } = Area::from_points(corners.map(DVec3::truncate));
        for sample in (crate::world::SampleRect {
            min: (min / step).ceil().as_ivec2(),
            max: (max / step).floor().as_ivec2(),
        })
        .samples()
        {
            let at = sample.as_dvec2() * step;
            let barycentric =
                DVec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a))
                    / (b - a).perp_dot(c - a);
            if barycentric.min_element() > -1e-9 {
                found.insert(sample, barycentric.dot(corners.map(|corner| corner.z).into()));
            }
        }
    }
    found
}

/// The edges that have no opposite half-edge.
fn open_edges(triangles: impl Iterator<Item = [DVec3; 3]>) -> Vec<[DVec3; 2]> {
    let bits = |point: DVec3| point.to_array().map(|part| (part + 0.0).to_bits());
    let mut counts = BTreeMap::<_, i32>::new();
    for [from, to] in triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(bits)) {
        *counts.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    counts
        .into_iter()
        .filter(|edge| edge.1 != 0)
        .map(|edge| edge.0.map(|point| point.map(f64::from_bits).into()))
        .collect()
}

#[test]
fn every_lod_is_within_its_error_at_every_solid_sample_and_is_open_elsewhere() {
    let rough = "Stroke(brush: Noise, path: [(90, 90)], radius: 60, seconds: 2), Stroke(brush: CutHole, path: [(250, 40), (130, 60)], radius: 6),";
    let cases = [
        (
            two_tiles(Template::Hills, SampleStep::Metre, &format!("{rough}{}", mesa(90.0, (60, 200), 30))),
            0.1,
        ),
        (two_tiles(Template::Hills, SampleStep::Metre, ISLAND), 0.5),
        (two_tiles(Template::Sky, SampleStep::HalfMetre, ISLAND), 0.05),
        (flat(1, &format!("{}{rough}", mesa(15_000.0, (128, 128), 200))), 0.02),
    ];
    for (document, error) in cases {
        let grid = document.contents.grid();
        let step = document.contents.grid().step.metres();
        let terrain = TerrainSamples::around(ORIGIN, 1.0, document.ground()).unwrap();
        for (sheet, lods) in Sheet::BOTH.into_iter().zip(meshes(&document, ORIGIN, error)) {
            for (mesh, error_factor) in lods.iter().zip(LOD_ERROR_FACTORS) {
                let found = heights(mesh, ORIGIN, step);
                for sample in terrain
                    .tile_rect
                    .samples()
                    .filter(|&sample| sheet == Sheet::Ground || terrain.has_underside(sample))
                {
                    assert_eq!(
                        found.contains_key(&sample),
                        terrain.is_solid(sample),
                        "{sheet:?} at {sample}"
                    );
                    let expected = document.ground().with_sheet(sheet).height(grid.position(sample)).unwrap();
                    let residual = found.get(&sample).map_or(0.0, |height| (height - expected).abs());
                    assert!(
                        residual <= f64::from(error * error_factor),
                        "{sheet:?} is {residual} m off at {sample}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_island_is_watertight_across_a_border_at_any_two_lods() {
    let document = two_tiles(Template::Sky, SampleStep::Metre, ISLAND);
    let tiles = [ORIGIN, TileCoord::new(1, 0)].map(|tile| (tile, meshes(&document, tile, 0.1)));
    for lods in [[0, 0], [0, 2], [2, 1]] {
        let parts = tiles
            .iter()
            .zip(lods)
            .flat_map(|((tile, sheets), lod)| sheets.iter().map(move |sheet| (&sheet[lod], *tile)));
        let all = Vec::from_iter(parts.flat_map(|(mesh, tile)| triangles(mesh, tile)));
        let volume: f64 = all.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!(volume > 50_000.0, "it is inside out, or missing: {volume}");
        assert_eq!(open_edges(all.into_iter()), Vec::<[DVec3; 2]>::new());
    }
    let [top, bottom] = [0, 1].map(|sheet| heights(&tiles[0].1[sheet][2], ORIGIN, 1.0));
    assert!(top.iter().all(|(sample, top)| *top >= bottom[sample]), "the sheets cross");
}

#[test]
fn hills_are_open_only_at_the_maps_edge_and_around_a_hole_that_no_lod_moves() {
    let document = two_tiles(
        Template::Hills,
        SampleStep::Metre,
        "Stroke(brush: CutHole, path: [(253, 100)], radius: 9)",
    );
    let tiles = [ORIGIN, TileCoord::new(1, 0)].map(|tile| (tile, meshes(&document, tile, 0.1)));
    let inner = document.contents.grid().area().expanded(-1e-3);
    let rims = [[0, 0], [1, 2], [2, 0]].map(|lods| {
        let all = tiles.iter().zip(lods).flat_map(|((tile, sheets), lod)| triangles(&sheets[0][lod], *tile));
        Vec::from_iter(
            open_edges(all).into_iter().filter(|[from, to]| inner.contains(from.midpoint(*to).truncate())),
        )
    });
    assert!(rims[0].len() > 30);
    assert!(rims[0] == rims[1]);
    assert!(rims[0] == rims[2]);
    assert!(
        rims[0]
            .as_flattened()
            .iter()
            .all(|point| (point.truncate().distance(DVec2::new(253.0, 100.0)) - 9.0).abs() < 0.8)
    );
    let counts = tiles[0].1[0].each_ref().map(|mesh| triangles(mesh, ORIGIN).count());
    assert!(counts[0] > 2 * counts[1], "{counts:?}");
    assert!(counts[1] > counts[2], "{counts:?}");
}

#[test]
fn a_bump_and_a_spot_of_paint_make_only_their_own_ground_costly() {
    assert_eq!(triangles(&meshes(&flat(1, ""), ORIGIN, 0.1)[0][0], ORIGIN).count(), 2);
    let spot = r#"Stroke(brush: Paint("ash"), path: [(180, 70)], radius: 2, strength: 1)"#;
    let [mesh, ..] = meshes(&flat(1, &format!("{}{spot}", mesa(6.0, (60, 190), 4))), ORIGIN, 0.1).remove(0);
    let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.positions[index as usize].with_z(0.0));
    let area = |triangles: &[[u32; 3]]| {
        triangles.iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum::<f32>()
    };
    let [cheap, costly @ ..] = &mesh.groups[..] else { panic!("it has no triangles") };
    assert_eq!(cheap.materials.len(), 1);
    assert!(!cheap.is_triplanar);
    assert!(area(&cheap.triangles) > 0.95 * 65_536.0);
    assert!(costly.iter().any(|group| group.is_triplanar));
    assert!(costly.iter().any(|group| group.materials.len() == 2));
    let contains = |triangle: &[u32; 3], at: Vec3| {
        (0..3).all(|edge| {
            (corners(triangle)[(edge + 1) % 3] - corners(triangle)[edge])
                .cross(at - corners(triangle)[edge])
                .z
                >= 0.0
        })
    };
    assert!(!cheap.triangles.iter().any(|triangle| contains(triangle, Vec3::new(180.0, 70.0, 0.0))
        || contains(triangle, Vec3::new(64.0, 190.0, 0.0))));
}

#[test]
fn a_file_holds_few_groups_in_cache_order_with_all_the_materials_that_they_cover() {
    let document = edited(
        map(Template::Hills, grid(1)),
        "Mountain(outline: [(20, 20), (230, 30), (220, 230), (30, 220)], height: 90, seed: 1)",
    );
    let files = MeshInputs::of(ORIGIN, MapSource::of(&document), 0.1).unwrap().encode_glb_files().unwrap();
    let file = gltf::Gltf::from_slice(&files[0]).unwrap();
    let description = gltf::Glb::from_slice(&files[0]).unwrap().json;
    let description = serde_json::from_slice::<serde_json::Value>(&description).unwrap();
    let binary = file.blob.as_deref().unwrap();
    let bytes = |view: gltf::buffer::View| &binary[view.offset()..][..view.length()];
    let image = |number: &serde_json::Value| match file
        .images()
        .nth(number.as_u64().unwrap() as usize)
        .unwrap()
        .source()
    {
        gltf::image::Source::View { view, .. } => image::load_from_memory(bytes(view)).unwrap().into_rgba8(),
        gltf::image::Source::Uri { .. } => panic!("an image is not in the file"),
    };
    let table = &description["nodes"][0]["extras"]["sheets"]["ground"];
    let weights = Vec::from_iter(table["weights"].as_array().unwrap().iter().map(image));
    let primitives = Vec::from_iter(file.meshes().next().unwrap().primitives());
    assert!((2..=5).contains(&primitives.len()));
    for primitive in primitives {
        let positions: Vec<Vec3> = bytemuck::pod_collect_to_vec(bytes(
            primitive.get(&gltf::Semantic::Positions).unwrap().view().unwrap(),
        ));
        let indices = Vec::from_iter(
            bytemuck::pod_collect_to_vec::<u8, u16>(bytes(primitive.indices().unwrap().view().unwrap()))
                .into_iter()
                .map(u32::from),
        );
        let cache = meshopt_rs::vertex::cache::analyze_vertex_cache(&indices, positions.len(), 16, 0, 0);
        assert!(cache.atvr < 1.5, "each vertex is shaded {} times", cache.atvr);
        let listed: BTreeSet<usize> = serde_json::from_value(
            description["materials"][primitive.material().index().unwrap()]["extras"]["materials"].clone(),
        )
        .unwrap();
        for triangle in indices.chunks(3) {
            let centre = triangle.iter().map(|&index| positions[index as usize]).sum::<Vec3>() / 3.0;
            let (x, y) = (centre.x.round(), -centre.z.round());
            for (key, weight) in document.ground().splat_weights(DVec2::new(x.into(), y.into())).unwrap() {
                let slot = table["materials"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .position(|entry| entry["key"] == key.to_string())
                    .unwrap();
                assert!(listed.contains(&slot));
                assert!(weights[slot / 4][(x as u32, 256 - y as u32)][slot % 4] == weight);
            }
        }
    }
}

#[test]
fn a_tinted_tile_carries_its_tint_as_an_image_and_others_carry_none() {
    let tint = r##"Stroke(brush: Tint("#d06020"), path: [(60, 40)], radius: 20, strength: 1, seconds: 9)"##;
    let document = two_tiles(Template::Flat, SampleStep::Metre, tint);
    let tint_of = |tile| {
        let files = MeshInputs::of(tile, MapSource::of(&document), 0.1).unwrap().encode_glb_files().unwrap();
        let json: serde_json::Value =
            serde_json::from_slice(&gltf::Glb::from_slice(&files[0]).unwrap().json).unwrap();
        let number = json["nodes"][0]["extras"]["sheets"]["ground"]["tint"].as_u64()?;
        let file = gltf::Gltf::from_slice(&files[0]).unwrap();
        let gltf::image::Source::View { view, .. } = file.images().nth(number as usize)?.source() else {
            panic!("the image is not in the file")
        };
        Some(
            image::load_from_memory(&file.blob.as_ref()?[view.offset()..][..view.length()])
                .unwrap()
                .into_rgba8(),
        )
    };
    let image = tint_of(ORIGIN).unwrap();
    assert_eq!((image[(60, 256 - 40)].0, image[(60, 40)][3]), ([0xd0, 0x60, 0x20, 255], 0));
    assert!(tint_of(TileCoord::new(1, 0)).is_none());
}
