use std::io::Cursor;

use ::tiff::tags::Tag;
use glam::DVec2;
use image::{DynamicImage, ImageFormat, Luma, Rgb, RgbImage};
use proptest::prelude::*;
use tiff::encoder::colortype::{ColorType, Gray16, Gray32Float, GrayI16};
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, TiffValue};

use super::*;
use crate::formats::raster::{NoSidecars, RasterInput};
use crate::testing::{png16, seeded};

fn raster(name: &str, bytes: &[u8], options: HeightmapOptions) -> Result<Raster> {
    Raster::decode(RasterInput::of_bytes(name, bytes.into()), &mut NoSidecars, options.raster_options())
}

pub(crate) fn read(name: &str, bytes: &[u8], options: HeightmapOptions) -> Result<Heightmap> {
    Heightmap::new(raster(name, bytes, options.clone())?, &options, &Progress::default())
}

fn plain(name: &str, bytes: &[u8]) -> Heightmap {
    read(name, bytes, HeightmapOptions::default()).unwrap()
}

fn error_message(name: &str, bytes: &[u8]) -> String {
    read(name, bytes, HeightmapOptions::default()).err().unwrap().to_string()
}

fn scaled(heightmap: &Heightmap, heights: Option<(f64, f64)>) -> ScaledHeightmap<'_> {
    ScaledHeightmap::new(heightmap, HeightmapScaling { heights, ..HeightmapScaling::default() }, 1.0).unwrap()
}

/// The heights at the source's own samples, north row first.
fn metres(heightmap: &Heightmap, heights: Option<(f64, f64)>) -> Vec<f32> {
    let terrain = scaled(heightmap, heights);
    let line = |axis: usize| (0..terrain.samples()[axis]).map(move |at| at as f64);
    let northings = Vec::from_iter(line(1).rev().map(|y| y * terrain.cell_size.y));
    terrain.resample(&Vec::from_iter(line(0).map(|x| x * terrain.cell_size.x)), &northings, 0.0)
}

fn notes(heightmap: &Heightmap, heights: Option<(f64, f64)>) -> String {
    String::from_iter(scaled(heightmap, heights).notes.iter().map(|note| format!("{note}\n")))
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

struct TestGeoreference<'a> {
    scale: [f64; 3],
    north: f64,
    keys: &'a [[u16; 4]],
    no_data: &'a str,
}

const METRE_GRID: TestGeoreference =
    TestGeoreference { scale: [2.0, 3.0, 0.0], north: 5e6, keys: &[[1024, 0, 1, 1]], no_data: "nan" };

/// A GeoTIFF of 3×3 samples.
fn geotiff<C: ColorType>(
    samples: &[C::Inner],
    compression: Compression,
    predictor: Predictor,
    georeference: TestGeoreference,
) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder =
        TiffEncoder::new(&mut bytes).unwrap().with_compression(compression).with_predictor(predictor);
    let mut image = encoder.new_image::<C>(3, 3).unwrap();
    let keys = [&[[1, 1, 0, georeference.keys.len() as u16]], georeference.keys].concat();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &georeference.scale[..]).unwrap();
    image
        .encoder()
        .write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 10.0, georeference.north, 0.0][..])
        .unwrap();
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened()).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, georeference.no_data).unwrap();
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

const SLOPE: [f32; 9] = [100.0, 110.0, 120.0, 200.0, 210.0, 220.0, 300.0, 310.0, 320.0];
const GRID: &str = "ncols 3\nnrows 3\nxllcorner 500\nyllcorner 900\ncellsize 2.5\nNODATA_value -1\n\
                    100 110 120\n200 210.0 220\n300 310 320\n";

fn slope_files() -> Vec<(&'static str, Vec<u8>)> {
    let (words, shorts) = (SLOPE.map(|height| height as u16), SLOPE.map(|height| height as i16));
    let deflate = Compression::Deflate(DeflateLevel::Fast);
    let colour = |value: fn(f32) -> u32| {
        let pixel = |x, y| Rgb(value(SLOPE[(3 * y + x) as usize]).to_be_bytes()[1..].try_into().unwrap());
        encoded(RgbImage::from_fn(3, 3, pixel), ImageFormat::Png)
    };
    let floats = image::Rgb32FImage::from_fn(3, 3, |x, y| Rgb([SLOPE[(3 * y + x) as usize]; 3]));
    vec![
        ("a.ASC", GRID.into()),
        ("a.r32", SLOPE.map(f32::to_le_bytes).concat()),
        ("N10E010.HGT", shorts.map(i16::to_be_bytes).concat()),
        ("a.tif", geotiff::<Gray32Float>(&SLOPE, deflate, Predictor::None, METRE_GRID)),
        ("a.TIFF", geotiff::<Gray16>(&words, Compression::Lzw, Predictor::Horizontal, METRE_GRID)),
        ("a.tif", geotiff::<GrayI16>(&shorts, deflate, Predictor::Horizontal, METRE_GRID)),
        ("a.exr", encoded(floats, ImageFormat::OpenExr)),
        ("mapbox.png", colour(|height| (height as u32 + 10_000) * 10)),
        ("mapzen.png", colour(|height| (height as u32 + 32_768) * 256)),
    ]
}

#[test]
fn every_format_in_metres_gives_the_same_heights() {
    for (name, bytes) in slope_files() {
        assert_eq!(metres(&plain(name, &bytes), None), SLOPE, "{name}");
    }
}

#[test]
fn a_truncated_file_is_refused_or_gives_the_same_heights() {
    let png = ("a.png", png16(3, 3, |x, y| (x + y) as u16));
    // A RAW file that is cut to a smaller square cannot be told from one.
    for (name, bytes) in slope_files().into_iter().chain([png]).filter(|(name, _)| !name.ends_with("r32")) {
        let whole = metres(&plain(name, &bytes), None);
        for length in (0..bytes.len() - 3).filter(|&length| length != 8) {
            if let Ok(cut) = read(name, &bytes[..length], HeightmapOptions::default()) {
                assert_eq!(metres(&cut, None), whole, "{name} cut to {length}");
            }
        }
        assert!(read(name, &bytes[..bytes.len() / 3], HeightmapOptions::default()).is_err(), "{name}");
    }
    assert!(
        error_message("a.asc", &GRID.as_bytes()[..GRID.len() - 9]).contains("truncated: it has 7 of its 3×3")
    );
}

#[test]
fn a_header_past_the_limit_is_refused_by_its_size() {
    let mut png = png16(2, 2, |_, _| 0);
    png[16..24].copy_from_slice(&[90_000_u32; 2].map(u32::to_be_bytes).concat());
    let check = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&check.to_be_bytes());
    for (name, bytes) in [("a.png", &png[..]), ("a.asc", b"ncols 90000 nrows 90000 cellsize 1 5")] {
        assert!(error_message(name, bytes).contains("90000×90000 samples, and the limit is 20481"), "{name}");
    }
}

#[test]
fn a_grid_reads_the_same_however_it_was_typed() {
    let typed = "\u{feff}CELLSIZE\t2,5\r\nNrows 3\r\nnodata_VALUE -1,0\r\nYLLCENTER 900\r\nxllcenter 500\r\nNCOLS 3\r\n\r\n\
                 100,0 110 120 200\r\n2,1e2 220 300 310 320";
    let typed = plain("a.asc", typed.as_bytes());
    assert_eq!((metres(&typed, None), scaled(&typed, None).cell_size), (SLOPE.into(), DVec2::splat(2.5)));
    assert!(error_message("a.asc", GRID.replace("310", "3l0").as_bytes()).contains("line 9: `3l0`"));
    assert!(error_message("a.asc", format!("{GRID} 7").as_bytes()).contains("more than its header's 3×3"));
}

#[test]
fn cells_in_degrees_and_feet_become_metres() {
    let cell = |name, bytes: &[u8]| scaled(&plain(name, bytes), None).cell_size;
    let tiff = |georeference| {
        geotiff::<Gray32Float>(&SLOPE, Compression::Uncompressed, Predictor::None, georeference)
    };
    assert_eq!(cell("a.tif", &tiff(METRE_GRID)), DVec2::new(2.0, 3.0));
    // A degree at latitude 60 is 55,800 m wide and 111,412 m long.
    let degrees =
        TestGeoreference { scale: [1e-3, 1e-3, 0.0], north: 60.0015, keys: &[[1024, 0, 1, 2]], ..METRE_GRID };
    assert!(cell("a.tif", &tiff(degrees)).abs_diff_eq(DVec2::new(55.8, 111.412), 2e-3));
    let grid = GRID.replace("500", "10").replace("900", "59.9985").replace("2.5", "0.001");
    assert!(cell("a.asc", grid.as_bytes()).abs_diff_eq(DVec2::new(55.8, 111.412), 2e-3));
    let (north, south) = (cell("N59E010.hgt", &[0; 18]), cell("s60w010.hgt", &[0; 18]));
    assert_eq!(north, south, "{north}");
    assert!((north.x - 56_641.0 / 2.0).abs() < 5.0, "{north}");

    let feet = plain(
        "a.tif",
        &tiff(TestGeoreference { keys: &[[1024, 0, 1, 1], [3076, 0, 1, 9002]], ..METRE_GRID }),
    );
    assert_eq!((scaled(&feet, None).cell_size.x, metres(&feet, None)[0]), (0.6096, 30.48));
    assert!(notes(&feet, None).contains("in feet"));
    let overridden = ScaledHeightmap::new(
        &feet,
        HeightmapScaling { vertical_unit: Some(Unit::Metre), ..HeightmapScaling::default() },
        1.0,
    )
    .unwrap();
    assert!((overridden.range().1 - 320.0).abs() < 1e-9);
    assert!(overridden.notes.is_empty());
}

#[test]
fn voids_are_filled_from_their_surroundings_and_counted() {
    for (void, no_data) in
        [(f32::NAN, "nan"), (f32::MIN, "-3.40282e+38"), (-999_999.0, "-999999"), (0.0, "0")]
    {
        let mut heights = SLOPE;
        heights[4] = void;
        let georeference = TestGeoreference { no_data, ..METRE_GRID };
        let filled = plain(
            "a.tif",
            &geotiff::<Gray32Float>(&heights, Compression::Lzw, Predictor::None, georeference),
        );
        assert_eq!(metres(&filled, None), SLOPE);
        assert!(notes(&filled, None).contains("1 of 9 samples"));
    }
    let plane = |index: usize| 500.0 + (index % 200) as f32 - 0.5 * (index / 200) as f32;
    let is_void = |index: usize| (31..150).contains(&(index % 200)) && (45..171).contains(&(index / 200));
    let bytes =
        (0..200 * 200).flat_map(|index| if is_void(index) { f32::NAN } else { plane(index) }.to_le_bytes());
    let filled = metres(&plain("a.r32", &Vec::from_iter(bytes)), None);
    assert!(filled.iter().enumerate().all(|(index, height)| (height - plane(index)).abs() < 1.0));
    assert!(error_message("a.hgt", &[0x80, 0].repeat(4)).contains("every sample is a void"));
}

#[test]
fn assumptions_about_a_raw_file_are_reported() {
    let words = Vec::from_iter((0..64 * 64_u16).map(|index| 9000 + 7 * (index % 64) + index / 64));
    let big = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let reported = notes(&plain("a.raw", &big), None);
    for part in ["64×64 samples of 16 bits", "read as big-endian, since", "--heights"] {
        assert!(reported.contains(part), "{reported}");
    }
    assert_eq!(metres(&plain("a.raw", &big), Some((0.0, 65_535.0)))[..2], [9000.0, 9007.0]);
    let high_bytes = Vec::from_iter(words.iter().flat_map(|word| [0, (word / 50) as u8]));
    assert!(notes(&plain("a.raw", &high_bytes), None).contains("It is read as little-endian"));
    let overridden = HeightmapOptions {
        raw_size: Some((128, 32)),
        byte_order: Some(ByteOrder::Big),
        ..HeightmapOptions::default()
    };
    let heightmap = read("a.r16", &big, overridden.clone()).unwrap();
    let heights = Some((-9000.0, 56_535.0));
    assert_eq!(
        (&metres(&heightmap, heights)[..3], notes(&heightmap, heights)),
        (&[0.0, 7.0, 14.0][..], "It has no cell size, so 1 m is assumed; see --cell M\n".into())
    );
    assert!(error_message("a.raw", &big[2..]).contains("--raw-size"));
    assert!(
        read("a.r16", &big[2..], overridden)
            .err()
            .unwrap()
            .to_string()
            .contains("128×32 samples of 16 bits take 8192")
    );
}

#[test]
fn an_eight_bit_source_gives_its_step_and_is_smoothed_within_it() {
    let grey = image::GrayImage::from_fn(120, 8, |x, _| Luma([40 + (x / 12) as u8]));
    let heights = Some((0.0, 510.0));
    let deep = DynamicImage::from(grey.clone()).into_luma16();
    for png in [encoded(grey, ImageFormat::Png), encoded(deep, ImageFormat::Png)] {
        let stepped = plain("a.png", &png);
        assert!(
            notes(&stepped, heights)
                .contains("8-bit source, so its heights come in steps of 2 m; see --smooth")
        );
        let smooth =
            read("a.png", &png, HeightmapOptions { smooth: true, ..HeightmapOptions::default() }).unwrap();
        let (stepped, smooth) = (metres(&stepped, heights), metres(&smooth, heights));
        assert!(stepped.iter().zip(&smooth).all(|(stepped, smooth)| (stepped - smooth).abs() < 1.001));
        assert!(
            smooth[24..96].windows(2).all(|pair| (pair[1] - pair[0] - 2.0 / 12.0).abs() < 0.02),
            "{smooth:?}"
        );
    }
}

#[test]
fn a_set_joins_whether_or_not_it_shares_edges_and_whichever_way_it_counts() {
    let value = |x: u32, y: u32| (300 * y + x * x) as u16;
    for (overlap, counts_up) in [(0, false), (0, true), (1, false), (1, true)] {
        let tile = |(x, y): (u32, u32)| {
            let row = if counts_up { 1 - y } else { y };
            let png = png16(8 + overlap, 6 + overlap, |across, down| value(8 * x + across, 6 * row + down));
            ((x + 1, y), raster("a.png", &png, HeightmapOptions::default()).unwrap())
        };
        let positions = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)];
        let joined = mosaic::join(positions.map(tile).into()).unwrap();
        let whole =
            raster("a.png", &png16(24 + overlap, 12 + overlap, value), HeightmapOptions::default()).unwrap();
        assert_eq!(joined.size, whole.size);
        assert!(joined.values.iter().eq(whole.values.iter()));
        let gap = mosaic::join(positions[1..].iter().copied().map(tile).collect()).err().unwrap();
        assert!(gap.to_string().contains("no tile x1_y0"));
    }
    assert_eq!(mosaic::parse_tile_name("Alps_x_Y02_X10.PNG"), Some(("alps_x/.png".into(), (10, 2))));
    assert_eq!(mosaic::parse_tile_name("alps_x2_take_y3.png"), None);
}

#[test]
fn a_weight_map_whose_channels_do_not_match_its_materials_is_refused() {
    let opaque =
        encoded(image::RgbaImage::from_pixel(2, 2, image::Rgba([200, 55, 0, 255])), ImageFormat::Png);
    let weights =
        |layers| WeightRaster::new(raster("a.png", &opaque, HeightmapOptions::default()).unwrap(), layers);
    assert_eq!(weights(3).unwrap().at(1, DVec2::ZERO), 55.0 / 255.0);
    for (layers, cause) in [(1, "in colour"), (4, "opaque everywhere"), (5, "it has 4")] {
        assert!(weights(layers).err().unwrap().to_string().contains(cause));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn smoothing_brings_a_hill_nearer_the_truth(
        side in 33..130_u32, width in 0.03..0.6_f32, height in 8.0..200.0_f32, rough in 0.0..8.0_f32, kind in 0..3_u8,
    ) {
        let truth = |x: u32, y: u32| {
            let (position, from_top) = (DVec2::new(x.into(), y.into()), DVec2::new(x.into(), y.into()) / f64::from(side) - 0.45);
            let out = from_top.length() as f32 / width;
            20.3 + match kind {
                0 => height * (-out * out).exp(),
                1 => height * (1.0 - out).max(0.0),
                _ => height * (-out * out).exp() + rough * crate::math::hash::value_noise(position / 5.0, 1),
            }
        };
        let png = encoded(image::GrayImage::from_fn(side, side, |x, y| Luma([truth(x, y).round() as u8])), ImageFormat::Png);
        let [stepped, smooth] = [false, true].map(|smooth| {
            let heightmap = read("a.png", &png, HeightmapOptions { smooth, ..HeightmapOptions::default() }).unwrap();
            let heights = (0..).zip(metres(&heightmap, Some((0.0, 255.0))));
            heights.map(|(index, height)| (height - truth(index % side, index / side)).powi(2)).sum::<f32>()
        });
        prop_assert!(smooth <= stepped * 1.0001, "{smooth} against {stepped}");
    }

    #[test]
    fn resampling_keeps_a_plane_at_any_cell(cell in 0.07..40.0_f64, east in 0..300_u32, south in 0..300_u32) {
        let heightmap = plain("a.png", &png16(90, 70, |x, y| (east * x + south * y) as u16));
        let scaling = HeightmapScaling { cell_size: Some(cell), heights: Some((0.0, 655.35)), ..HeightmapScaling::default() };
        let terrain = ScaledHeightmap::new(&heightmap, scaling, 1.0).unwrap();
        let [xs, ys] = [0, 1].map(|axis| Vec::from_iter((0..=24).map(|at| f64::from(at) / 20.0 * terrain.extent()[axis])));
        for (index, height) in terrain.resample(&xs, &ys, 1.0).into_iter().enumerate() {
            let at = DVec2::new(xs[index % 25], ys[index / 25]).min(terrain.extent()) / cell;
            let wanted = (f64::from(east) * at.x + f64::from(south) * (69.0 - at.y)) / 100.0;
            prop_assert!((f64::from(height) - wanted).abs() < 1e-3, "{height} at {at}, not {wanted}");
        }
    }

    #[test]
    fn enlarging_has_no_creases_and_never_overshoots(values in prop::array::uniform8(0..1000_u16)) {
        let heightmap = plain("a.png", &png16(8, 2, |x, _| values[x as usize]));
        let positions = Vec::from_iter((0..=700).map(|at| f64::from(at) / 100.0));
        let heights = scaled(&heightmap, Some((0.0, 65_535.0))).resample(&positions, &[0.0], 0.01);
        for (at, height) in heights[..700].iter().enumerate() {
            let (one, other) = (f32::from(values[at / 100]), f32::from(values[at / 100 + 1]));
            prop_assert!((one.min(other) - 1e-3..=one.max(other) + 1e-3).contains(height));
        }
        // Straight lines would bend by up to 20 at a sample.
        prop_assert!(heights.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 0.7));
    }

    #[test]
    fn a_changed_byte_never_panics(file in 0..9_usize, at: prop::sample::Index, byte: u8) {
        let (name, mut bytes) = slope_files().swap_remove(file);
        *at.get_mut(&mut bytes) = byte;
        if let Ok(heightmap) = read(name, &bytes, HeightmapOptions::default())
            && let Ok(terrain) = ScaledHeightmap::new(&heightmap, HeightmapScaling::default(), 1.0)
        {
            prop_assert!(terrain.resample(&[0.0, 1.5], &[0.5], 1.0).iter().all(|height| height.is_finite()));
        }
    }
}
