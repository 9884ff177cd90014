use glam::DVec3;

use super::*;
use crate::bake::light::{LightBaker, Lightmap};
use crate::math::hash::Random;
use crate::store::{Document, MapSource};

fn lightmaps(document: &Document, tile: TileCoord, azimuth: f32, elevation: f32) -> [Option<Lightmap>; 2] {
    LightBaker::new(MapSource::of(document), SunAngles { azimuth, elevation })
        .gather_inputs(tile)
        .unwrap()
        .bake_lightmaps()
}

fn ground_lightmap(document: &Document, tile: TileCoord, azimuth: f32, elevation: f32) -> Lightmap {
    let [ground, _] = lightmaps(document, tile, azimuth, elevation);
    ground.unwrap()
}

fn is_unoccluded(terrain: &TerrainSamples, from: DVec3, direction: DVec3) -> bool {
    let points = (1..1600)
        .map(|step| from + direction * 0.25 * f64::from(step))
        .take_while(|point| terrain.grid.contains(point.truncate()));
    points.into_iter().all(|point| {
        let nearest = point.truncate().round().as_ivec2();
        point.z > terrain.surface_height(point.truncate()).into()
            || terrain.has_underside(nearest) && point.z < terrain.bottom(nearest).into()
    })
}

#[test]
fn sun_and_sky_agree_with_marching_rays_under_a_mountain_and_an_island() {
    let mountain = "Mountain(outline: [(20, 20), (170, 30), (160, 230), (30, 220)], height: 70, seed: 1),";
    let document = two_tiles(
        Template::Hills,
        SampleStep::Metre,
        &format!("{mountain}{}", ISLAND.replace("height: 40", "height: 110")),
    );
    let lightmap = ground_lightmap(&document, ORIGIN, 100.0, 30.0);
    let terrain = TerrainSamples::around(ORIGIN, 256.0, document.ground()).unwrap();
    let mut random = Random::new(1);
    let mut sky_errors = Vec::new();
    let mut sun_counts = [0; 3];
    for _ in 0..250 {
        let sample = IVec2::new(random.range(1.0, 255.0) as i32, random.range(1.0, 255.0) as i32);
        if !terrain.is_solid(sample) {
            continue;
        }
        let from = sample.as_dvec2().extend(f64::from(terrain.tops.at(sample)) + 0.05);
        let texel = lightmap.at(sample);
        let normal = (-terrain.tops.gradient(sample, 1)).extend(1.0).normalize().as_dvec3();
        let ray = |_| {
            let up = f64::from(random.range(-1.0, 1.0));
            let turn = f64::from(random.range(0.0, std::f32::consts::TAU));
            (normal + (DVec2::from_angle(turn) * (1.0 - up * up).sqrt()).extend(up)).normalize()
        };
        let open = (0..400)
            .map(ray)
            .filter(|&direction| direction.z > 0.0 && is_unoccluded(&terrain, from, direction))
            .count();
        sky_errors.push((open as f64 / 400.0 - f64::from(texel[1]) / 255.0).abs());
        let sees = |degrees: f64| {
            is_unoccluded(
                &terrain,
                from,
                DVec2::from_angle((-10_f64).to_radians()).extend(degrees.to_radians().tan()).normalize(),
            )
        };
        if sees(28.0) == sees(32.0) {
            sun_counts[if sees(28.0) == (texel[0] > 127) { usize::from(sees(28.0)) } else { 2 }] += 1;
        }
    }
    let sky_error = sky_errors.iter().sum::<f64>() / sky_errors.len() as f64;
    assert!(sky_error < 0.025, "the sky is off by {sky_error}");
    assert!(sun_counts[0] > 20, "shaded, lit and wrong: {sun_counts:?}");
    assert!(sun_counts[1] > 20, "shaded, lit and wrong: {sun_counts:?}");
    assert!(sun_counts[2] <= 4, "shaded, lit and wrong: {sun_counts:?}");
}

#[test]
fn a_far_peak_casts_a_soft_shadow_and_open_ground_is_white() {
    let strip = Grid::new(ORIGIN, IVec2::new(5, 1), SampleStep::Metre).unwrap();
    let document = edited(map(Template::Flat, strip), &mesa(150.0, (1000, 128), 60));
    let lightmap = ground_lightmap(&document, ORIGIN, 90.0, 10.0);
    // The shadow of the mesa's near edge ends 851 m away.
    let sun_values = [(20, 128), (95, 128), (230, 128)].map(|at| lightmap.at(at.into())[0]);
    assert!(sun_values[0] > 200, "{sun_values:?}");
    assert!((60..200).contains(&sun_values[1]), "{sun_values:?}");
    assert_eq!(sun_values[2], 0, "{sun_values:?}");
    assert_eq!(lightmap.at(IVec2::new(230, 10))[0], 255);
    assert!(
        ground_lightmap(&flat(1, ""), ORIGIN, 0.0, 5.0)
            .values
            .iter()
            .all(|&texel| texel == [255, 255, 0, 255])
    );
}

#[test]
fn two_tiles_agree_on_their_border() {
    let scene = r#", Scatter(model: "tree", outline: [(215, 5), (330, 5), (330, 50), (215, 50)], spacing: 9, seed: 3),
        Prop(model: "house", at: (262, 220)), Lava(kind: Puddle, centre: (268, 240), radius: 6)"#;
    for step in [SampleStep::Metre, SampleStep::HalfMetre] {
        let document = two_tiles(Template::Hills, step, &format!("{ISLAND}{scene}"));
        let [west, east] = [ORIGIN, TileCoord::new(1, 0)].map(|tile| lightmaps(&document, tile, 70.0, 20.0));
        for (west, east) in
            west.iter().zip(&east).map(|(west, east)| (west.as_ref().unwrap(), east.as_ref().unwrap()))
        {
            let border = Vec::from_iter(west.rect.intersection(east.rect).unwrap().samples());
            assert_eq!(border.iter().find(|&&sample| west.at(sample) != east.at(sample)), None);
            assert!(border.iter().any(|&sample| west.at(sample)[1] < 200));
        }
    }
}

#[test]
fn props_shade_the_ground_and_lava_lights_its_shore() {
    let document = flat(
        1,
        r#"Prop(model: "house", at: (60, 60)), Prop(model: "tree", at: (60, 160)), Lava(kind: Puddle, centre: (180, 100), radius: 20, roughness: 0)"#,
    );
    let lightmap = ground_lightmap(&document, ORIGIN, 270.0, 20.0);
    let at = |x, y| lightmap.at(IVec2::new(x, y));
    assert_eq!(at(70, 60)[0], 0);
    assert_eq!(at(50, 60)[0], 255);
    assert_eq!(at(120, 60)[0], 255);
    assert!((70..90).any(|x| (30..100).contains(&at(x, 160)[0])));
    assert!(at(61, 160)[1] < 180);
    assert_eq!(at(60, 220)[1], 255);
    let glows = [180, 202, 208, 218].map(|x| at(x, 100)[2]);
    assert_eq!(glows[0], 255, "{glows:?}");
    assert!(glows.is_sorted_by(|a, b| a > b), "{glows:?}");
    assert_eq!(glows[3], 0, "{glows:?}");
}

#[test]
fn a_low_sun_passes_under_an_island_and_its_underside_has_a_map() {
    let document = two_tiles(Template::Flat, SampleStep::Metre, &ISLAND.replace("height: 40", "height: 90"));
    let [Some(ground), Some(underside)] = lightmaps(&document, ORIGIN, 90.0, 20.0) else {
        panic!("a map is missing")
    };
    let sun_values = [140, 40].map(|x| ground.at(IVec2::new(x, 125))[0]);
    assert_eq!(sun_values, [255, 0]);
    let under = underside.at(IVec2::new(240, 125));
    assert_eq!(under[0], 0, "{under:?}");
    assert!(under[1] > 30, "{under:?}");
    assert!(lightmaps(&flat(1, ""), ORIGIN, 90.0, 28.0)[1].is_none());
}
