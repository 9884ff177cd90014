use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use glam::DVec2;
use proptest::prelude::*;

use super::crs::{Crs, HorizontalCrs};
use super::*;
use crate::formats::heightmap::{
    Heightmap, HeightmapOptions, HeightmapScaling, ScaledHeightmap, WeightRaster,
};
use crate::formats::images::{self, ImageUsage};
use crate::progress::Progress;
use crate::testing::{png16, seeded};

#[derive(Clone, Default)]
struct TestFiles(BTreeMap<String, Vec<u8>>);

impl SidecarSource for TestFiles {
    fn open(&mut self, name: &str) -> Result<Option<RasterInput>> {
        Ok(self.0.get(name).map(|bytes| RasterInput::of_bytes(name, bytes.clone())))
    }
}

impl TestFiles {
    fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.0.insert(name.into(), bytes.as_ref().into());
        self
    }

    fn raster(&mut self, name: &str, options: RasterOptions) -> Result<Raster> {
        Raster::decode(self.open(name)?.unwrap(), self, options)
    }

    fn terrain(mut self, name: &str) -> Result<TestTerrain> {
        let raster = self.raster(name, RasterOptions::default())?;
        let heightmap = Heightmap::new(raster, &HeightmapOptions::default(), &Progress::default())?;
        let scaled = ScaledHeightmap::new(&heightmap, HeightmapScaling::default(), 1.0)?;
        let (size, cell) = (scaled.samples(), scaled.cell_size);
        let eastings = Vec::from_iter((0..size.x).map(|x| x as f64 * cell.x));
        let northings = Vec::from_iter((0..size.y).rev().map(|y| y as f64 * cell.y));
        let notes = String::from_iter(scaled.notes.iter().map(|note| format!("{note}\n")));
        Ok(TestTerrain { size, cell, heights: scaled.resample(&eastings, &northings, 0.0), notes })
    }

    fn error_message(self, name: &str) -> String {
        self.terrain(name).err().unwrap().to_string()
    }
}

fn file(name: &str, bytes: impl AsRef<[u8]>) -> TestFiles {
    TestFiles::default().with(name, bytes)
}

#[derive(Debug)]
struct TestTerrain {
    size: USizeVec2,
    cell: DVec2,
    /// Rows from north to south.
    heights: Vec<f32>,
    notes: String,
}

/// Three columns and two rows.
const SLOPE: [f32; 6] = [100.0, 110.0, 120.0, 200.0, 210.0, 220.0];
const GRID: &str = "ncols 3 nrows 2 xllcorner 500 yllcorner 8399737 cellsize 10 100 110 120 200 210 220";

#[test]
fn a_prj_gives_both_units_in_any_dialect() {
    let wkt = |code| epsg_utils::epsg_to_wkt2(code).unwrap().to_owned();
    let utm = r#"PROJCS["UTM",GEOGCS["G",DATUM["D",SPHEROID["S",6378137.0,298.257]],PRIMEM["G",0.0],UNIT["Degree",0.0174533]],
        PROJECTION["Transverse_Mercator"],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]"#;
    let up = |direction: i32| {
        format!(r#"{utm},VERTCS["V",PARAMETER["Direction",{direction}],UNIT["Foot",0.3048]]"#)
    };
    let (foot, survey) = (0.3048, Unit::SurveyFoot.metres());
    for (prj, across, up) in [
        (utm.to_owned(), 1.0, 1.0),
        (up(1), 1.0, foot),
        (up(-1), 1.0, -foot),
        (wkt(2222), foot, foot),
        (wkt(8716), survey, survey),
        ("EPSG:2227+5703".into(), survey, 1.0),
        ("epsg:26910+6360".into(), 1.0, survey),
        // Deprecated.
        ("EPSG:26747".into(), survey, survey),
        ("+proj=utm +zone=10 +datum=WGS84 +units=ft +vunits=m".into(), foot, 1.0),
        ("Projection STATEPLANE\r\nZunits METERS\r\nUnits FEET\r\nParameters".into(), survey, 1.0),
        ("Projection UTM\nZunits 100.0\nUnits METERS".into(), 1.0, 0.01),
        (r#"LOCAL_CS["site",UNIT["foot",0.3048]]"#.into(), foot, foot),
    ] {
        let terrain =
            file("a.asc", GRID).with("a.prj", format!("\u{feff}{prj}\r\n")).terrain("a.asc").unwrap();
        assert!((terrain.cell.x - 10.0 * across).abs() < 1e-9, "{prj}: {terrain:?}");
        assert!((f64::from(terrain.heights[0]) - 100.0 * up).abs() < 1e-5, "{prj}: {terrain:?}");
    }
    assert!(
        file("a.asc", GRID)
            .with("a.prj", "")
            .terrain("a.asc")
            .unwrap()
            .notes
            .contains("a.prj beside it is empty")
    );
    for prj in ["PROJCS[", "what?", &"A[".repeat(100_000)] {
        let terrain = file("a.asc", GRID).with("a.prj", prj).terrain("a.asc").unwrap();
        assert!(terrain.notes.contains("a.prj cannot be read, so its units are unknown; see --cell"));
    }
}

#[test]
fn mercator_of_any_code_is_corrected() {
    // Reference values from PROJ: a northing, and the ground metres east per projected metre there.
    for (code, northing, scale) in [
        (3857, 8_399_737.89, 0.501_26),
        (3785, 8_399_737.89, 0.501_26),
        (900_913, -8_399_737.89, 0.501_26),
        (102_100, 0.0, 1.0),
        (3395, 8_362_698.55, 0.501_26),
        (54_004, 8_362_698.55, 0.501_26),
        (3994, 0.0, 1.323_10),
        (4087, 6_679_169.45, 0.501_26),
    ] {
        let Some(HorizontalCrs::Projected { stretch: Some(stretch), .. }) =
            Crs::from_epsg(code).unwrap().horizontal
        else {
            panic!("{code} is not corrected");
        };
        let found = stretch.ground_scale(DVec2::new(1e6, northing)).unwrap().x;
        assert!((found / scale - 1.0).abs() < 1e-4, "{code}: {found}");
    }
    let utm = Crs::from_epsg(32_633).unwrap().horizontal;
    assert!(matches!(utm, Some(HorizontalCrs::Projected { metres: 1.0, stretch: None })));
}

#[test]
fn a_bands_unit_is_read_as_people_write_it() {
    for (name, metres) in
        [("m", 1.0), ("Meters", 1.0), ("height in metres", 1.0), ("cm", 0.01), ("Feet", 0.3048)]
    {
        assert_eq!(unit::metres_of_name(name), Some(metres), "{name}");
    }
    assert_eq!(unit::metres_of_name("Foot_US"), Some(Unit::SurveyFoot.metres()));
    let with_band = |band: &str| {
        let xml = format!(r#"<PAMDataset><PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>"#);
        file("a.asc", GRID).with("a.asc.aux.xml", xml)
    };
    let scaled = with_band("<UnitType>decimeter</UnitType><Scale>2</Scale><Offset>-50</Offset>");
    assert_eq!(scaled.terrain("a.asc").unwrap().heights[0], 15.0);
    assert!(
        with_band("<UnitType>K</UnitType>")
            .terrain("a.asc")
            .unwrap()
            .notes
            .contains("\"K\" is no known length")
    );
    let in_centimetres = |heights: &str| {
        let files = with_band("<UnitType>cm</UnitType>").with("a.asc", GRID.replace("100 110 120", heights));
        files.terrain("a.asc").unwrap().heights[0]
    };
    assert!(in_centimetres("-9999 110 120") > 1.0);
    assert_eq!(in_centimetres("-9999 -9900 120"), -99.99);
    assert!(
        with_band("<Scale>x</Scale>")
            .error_message("a.asc")
            .contains("a.asc.aux.xml beside it: its Scale is \"x\"")
    );
}

/// Imports an image of a plane that rises 3 m per metre east and 1 m per metre north.
fn rotated_plane(across: DVec2, down: DVec2) -> TestTerrain {
    let height =
        |x: u32, y: u32| 4000.0 + (across * f64::from(x) + down * f64::from(y)).dot(DVec2::new(3.0, 1.0));
    let world = format!("{}\n{}\n{}\n{}\n5e5\n4e6\n", across.x, across.y, down.x, down.y);
    file("a.png", png16(31, 21, |x, y| height(x, y).round() as u16))
        .with("a.pgw", world)
        .terrain("a.png")
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_mirrored_or_rotated_grid_has_north_up(eighths in 0..16_u8, more in 0.0..45.0_f64, is_mirrored: bool) {
        let degrees = if eighths < 8 { f64::from(eighths % 4) * 90.0 } else { f64::from(eighths) * 45.0 + more };
        let across = DVec2::from_angle(degrees.to_radians());
        let terrain = rotated_plane(10.0 * across, across.perp() * if is_mirrored { 20.0 } else { -20.0 });
        let middle = terrain.size / 2;
        let at = |x: usize, y: usize| f64::from(terrain.heights[y * terrain.size.x + x]);
        let rise = DVec2::new(at(middle.x + 4, middle.y), at(middle.x, middle.y - 4)) - at(middle.x, middle.y);
        prop_assert!((rise / terrain.cell / 4.0).abs_diff_eq(DVec2::new(3.0, 1.0), 0.05), "{rise}");
        prop_assert!(eighths >= 8 || terrain.size.element_product() == 31 * 21);
        prop_assert!(eighths >= 8 || !terrain.notes.contains("rotated"));
        prop_assert!(terrain.heights.iter().all(|height| (2000.0..6000.0).contains(height)));
    }
}

#[test]
fn an_image_that_was_stretched_to_white_is_not_metres_for_having_a_world_file() {
    let files = file("a.png", png16(3, 3, |x, _| 30_000 * x as u16)).with("a.wld", "2,5 0 0 -2,5 10 10");
    let terrain = files.clone().terrain("a.png").unwrap();
    assert_eq!(terrain.cell.x, 2.5, "{terrain:?}");
    assert!(terrain.notes.contains("no height range"), "{terrain:?}");
    assert!(
        files.with("a.wld", "2 0 0").error_message("a.png").contains("a.wld beside it: a world file has six")
    );
}

#[test]
fn a_dem_in_a_png_keeps_its_heights_whatever_marks_its_voids() {
    let georeferenced =
        |png: Vec<u8>| file("a.png", png).with("a.pgw", "2 0 0 -2 10 10").terrain("a.png").unwrap();
    let mut png = Cursor::new(Vec::new());
    let pixel = |x: u32, y: u32| {
        image::LumaA(if (x, y) == (1, 1) { [65_535_u16, 0] } else { [100 + x as u16, 65_535] })
    };
    image::ImageBuffer::from_fn(3, 3, pixel).write_to(&mut png, image::ImageFormat::Png).unwrap();
    assert_eq!(georeferenced(png.into_inner()).heights[3..6], [100.0, 101.0, 102.0]);
    let undeclared = png16(3, 3, |x, y| if (x, y) == (1, 1) { u16::MAX } else { 100 + (x + y) as u16 });
    assert_eq!(georeferenced(undeclared).heights[3..6], [101.0, 102.0, 103.0]);
    for no_data in ["65535", "32767", "-999"] {
        let terrain = file("a.asc", GRID.replace("110", no_data)).terrain("a.asc").unwrap();
        assert!((100.0..220.0).contains(&terrain.heights[1]), "{terrain:?}");
        assert!(terrain.notes.contains("1 of 6"), "{terrain:?}");
    }
}

#[test]
fn a_bt_in_feet_takes_its_vertical_unit_from_its_prj_or_warns() {
    let mut bt = fixtures().0.remove("grid.bt").unwrap();
    bt[60] = 1;
    let terrain = |prj: &str| file("a.bt", &bt).with("a.prj", prj).terrain("a.bt").unwrap();
    assert_eq!(terrain("EPSG:26918+8228").heights[0], 30.48);
    let in_feet = terrain("EPSG:2222");
    assert_eq!(in_feet.heights[0], 100.0, "{in_feet:?}");
    assert!(in_feet.notes.contains("--vertical-unit"), "{in_feet:?}");
}

#[test]
fn a_band_named_terrain_is_preferred_to_one_that_only_mentions_height() {
    let taken = |names: &str| {
        bands::choose(names.split(' ').map(Into::into).collect(), BandRequest::Height).unwrap().kept
    };
    assert_eq!(taken("water_height terrain"), [1]);
    assert_eq!(taken("A B G R height.A height.Y"), [5, 4]);
    assert_eq!(taken("flow surface_elevation"), [1]);
}

#[test]
fn every_esri_layout_gives_the_same_heights() {
    let shorts =
        |values: &[f32]| Vec::from_iter(values.iter().flat_map(|&value| (value as i16).to_be_bytes()));
    let (north, south, other) = (&SLOPE[..3], &SLOPE[3..], &[7.0; 3][..]);
    let words = "NROWS 2\nNCOLS 3\nNBITS 16\nBYTEORDER M\nXDIM 2\nYDIM 2\nULYMAP 4e6\n";
    let floats = "ncols 3\r\nnrows 2\r\ncellsize 2,0\r\nNODATA_value -9999\r\nbyteorder LSBFIRST\r\n";
    for (name, header, bytes) in [
        ("a.flt", floats.to_owned(), SLOPE.map(f32::to_le_bytes).concat()),
        ("a.dem", words.to_owned(), shorts(&SLOPE)),
        (
            "a.bil",
            format!("{words}SKIPBYTES 2\nTOTALROWBYTES 8"),
            shorts(&[&[9.0], north, &[9.0], south].concat()),
        ),
        ("a.bil", format!("{words}NBANDS 2"), shorts(&[north, other, south, other].concat())),
        ("a.bsq", format!("{words}NBANDS 2"), shorts(&[north, south, other, other].concat())),
        (
            "a.bil",
            format!("{words}NBANDS 2\nLAYOUT BIP"),
            shorts(SLOPE.map(|height| [height, 7.0]).as_flattened()),
        ),
    ] {
        let terrain = file(name, bytes).with("a.hdr", &header).terrain(name).unwrap();
        assert_eq!((terrain.heights, terrain.cell.x), (SLOPE.into(), 2.0), "{name}: {header}");
    }
    let with = |header: &str| file("a.bil", shorts(&[-5.0; 6])).with("a.hdr", header);
    assert_eq!(with(words).terrain("a.bil").unwrap().heights[0], -5.0);
    assert!(with(&words.replace("16", "8")).error_message("a.bil").contains("of 8 bits take only 6"));
    assert!(with(&format!("{words}NBANDS 25000")).error_message("a.bil").contains("from 1 to 1024"));
    assert!(with("ENVI\nsamples = 3\nlines = 2").error_message("a.bil").contains("gdal_translate"));
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_packed_tile_keeps_its_name_and_its_sidecars() {
    let tile = [100_i16, 110, 200, 210].map(i16::to_be_bytes).concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tile).unwrap();
    let packed = zip(&[("in/N59E010.hgt", &tile), ("__MACOSX/in/._N59E010.hgt", b"x"), ("view.jpg", b"x")]);
    let plain = file("N59E010.hgt", &tile).terrain("N59E010.hgt").unwrap();
    for (name, bytes) in [("download.zip", &packed), ("N59E010.hgt.gz", &gzip.finish().unwrap())] {
        let terrain = file(name, bytes).terrain(name).unwrap();
        assert_eq!((&terrain.heights, terrain.cell), (&plain.heights, plain.cell));
    }
    let with_quality = zip(&[("a_num.asc", b"x"), ("a_dem.asc", GRID.as_bytes())]);
    assert_eq!(file("a.zip", with_quality).terrain("a.zip").unwrap().heights, SLOPE);
    let in_feet = zip(&[("dem/a.asc", GRID.as_bytes()), ("dem/A.PRJ", b"EPSG:2222")]);
    assert_eq!(file("a.zip", in_feet).terrain("a.zip").unwrap().heights[0], 30.48);
    assert!(
        file("a.zip", zip(&[("a.hgt", &tile), ("b.hgt", &tile)]))
            .error_message("a.zip")
            .contains("holds 2 rasters")
    );
    assert!(file("a.zip", zip(&[("b.zip", &packed)])).error_message("a.zip").contains("nested archive"));
}

#[test]
fn a_raw_file_is_offered_its_true_size_first() {
    let words = |columns: u32, rows: u32| {
        let code = move |index: u32| (20_000.0 + 900.0 * (f64::from(index % columns) / 9.0).sin()) as u16;
        Vec::from_iter(
            (0..columns * rows).flat_map(|index| (code(index) + (index / columns) as u16).to_le_bytes()),
        )
    };
    for (columns, rows) in [(800, 600), (600, 800), (300, 1600)] {
        let message = file("a.raw", words(columns, rows)).error_message("a.raw");
        assert!(message.contains(&format!("would fit: {columns}x{rows} at 16 bits")), "{message}");
    }
    let message = file("a.raw", [0; 64 * 64]).error_message("a.raw");
    assert!(message.contains("64x64 at 8 bits"), "{message}");
    assert!(message.contains("32x32 at 32 bits"), "{message}");
    assert!(
        file("a.r16", [0; 64 * 64])
            .error_message("a.r16")
            .contains("Renamed to .raw, it could be 32x32 at 32")
    );
    let square_by_chance = file("a.raw", words(256, 64)).terrain("a.raw").unwrap();
    assert!(square_by_chance.notes.contains("join far better as 256x64"), "{}", square_by_chance.notes);
}

#[test]
fn a_brown_photograph_is_not_taken_for_terrarium() {
    let mut png = Cursor::new(Vec::new());
    let photograph = image::RgbImage::from_fn(16, 16, |x, y| {
        [100 + x + y, 80 + x, 60 + y].map(|level| level as u8).into()
    });
    photograph.write_to(&mut png, image::ImageFormat::Png).unwrap();
    assert!(
        file("a.png", png.into_inner()).terrain("a.png").unwrap().notes.contains("its brightness is taken")
    );
}

fn fixtures() -> TestFiles {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/heightmaps");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.fold(TestFiles::default(), |files, path| {
        files.with(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap())
    });
    let packed = zip(&[("a.bil", &files.0["grid.bil"]), ("a.hdr", &files.0["grid.hdr"])]);
    files.with("packed.zip", packed)
}

#[test]
fn a_tiff_with_no_bands_or_thousands_is_refused() {
    let whole = fixtures().0.remove("maskband.tif").unwrap();
    // The entries for samples per pixel: the image's, and its mask's.
    let entries =
        Vec::from_iter((0..whole.len()).filter(|&at| whole[at..].starts_with(&[0x15, 1, 3, 0, 1, 0, 0, 0])));
    assert_eq!(entries.len(), 2);
    for (at, bands) in entries.into_iter().flat_map(|at| [(at, 0_u16), (at, 25_000)]) {
        let mut bytes = whole.clone();
        bytes[at + 8..at + 10].copy_from_slice(&bands.to_le_bytes());
        let message = file("a.tif", bytes).error_message("a.tif");
        assert!(message.contains("from 1 to 1024") || message.contains("damaged"), "{message}");
    }
}

#[test]
fn damage_to_a_file_or_its_sidecar_never_panics_or_gives_a_non_finite_height() {
    let fixtures = fixtures();
    let changes = prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), any::<bool>()), 1..4);
    proptest!(seeded(1500), |(name in prop::sample::select(Vec::from_iter(fixtures.0.keys().cloned())), changes in changes)| {
        let stem = name.split('.').next().unwrap();
        let mut files = fixtures.clone();
        files.0.retain(|other, _| other.split('.').next() == Some(stem));
        let bytes = files.0.get_mut(&name).unwrap();
        for (at, byte, is_in_header) in changes {
            let length = if is_in_header { bytes.len().min(400) } else { bytes.len() };
            bytes[at.index(length)] = byte;
        }
        let is_affected = |other: &&String| (**other == name || RasterFormat::is_sidecar(&name)) && !RasterFormat::is_sidecar(other);
        for name in files.clone().0.keys().filter(is_affected) {
            if let Ok(terrain) = files.clone().terrain(name) {
                prop_assert!(terrain.heights.iter().all(|height| height.is_finite()), "{name}");
            }
            _ = files.raster(name, RasterOptions::default()).and_then(|raster| images::of_raster(raster, ImageUsage::BrushTip));
            _ = files.raster(name, RasterOptions::COLOUR).and_then(|raster| WeightRaster::new(raster, 3));
        }
    });
}
