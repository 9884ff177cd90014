//! Benchmarks each baker, a long route, and the bake of a whole world.

use std::fs;
use std::hint::black_box;

use glam::{DVec2, IVec2};
use strum::VariantArray;

use super::process::run_subprocess;
use super::{Measurement, median_of_runs, timed};
use crate::bake::{self, BakeSettings, Baker};
use crate::edit::Edit;
use crate::error::{Error, InFile, Result};
use crate::nav::Navigation;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::{Document, MapSource, TileFileKind, text};
use crate::world::{Grid, SampleStep, TileCoord};

/// Makes hills with a mountain, a wood and a lava lake in every 1024 m from west to east.
fn test_landscape(tiles: IVec2) -> Result<Document> {
    let mut document = Template::Hills.make(
        Grid::new(TileCoord::default(), tiles, SampleStep::Metre)?,
        1,
        &Progress::default(),
    )?;
    for number in 0..tiles.x / 4 {
        let corners =
            |corners: [(i32, i32); 4]| format!("{:?}", corners.map(|(x, y)| (1024 * number + x, y)));
        let mountain = corners([(80, 250), (520, 200), (560, 800), (100, 760)]);
        let wood = corners([(600, 60), (850, 60), (850, 960), (600, 960)]);
        let edits: Vec<Edit> = text::from_ron(&format!(
            r#"[Mountain(outline: {mountain}, height: 180, seed: {number}),
                Scatter(model: "tree", outline: {wood}, spacing: 6, seed: {number}),
                Lava(kind: Puddle, centre: ({}, 500), radius: 60, seed: {number})]"#,
            1024 * number + 930
        ))?;
        script::run(&edits, &mut document, &Progress::default())?;
    }
    Ok(document)
}

fn bake_into_new_folder(document: &Document, baker: Baker) -> Result<(tempfile::TempDir, f64)> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let settings = BakeSettings { bakers: vec![baker], ..BakeSettings::defaults_for(&document.contents) };
    let ((), milliseconds) = timed(|| {
        bake::bake(MapSource::of(document), &settings, folder.path(), &Progress::default())?
            .require_no_failures()
    })?;
    Ok((folder, milliseconds))
}

pub(super) fn each_baker() -> Result<Vec<Measurement>> {
    let document = test_landscape(IVec2::splat(4))?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::new)?;
    let grid = document.contents.grid();
    let ground = document.ground();
    let count = f64::from(grid.size.element_product());
    let encode = |coord| {
        black_box(TileFileKind::Land.encode(&*ground.tiles.tile(coord)?, grid.step)?);
        Ok::<(), Error>(())
    };
    let baseline = median_of_runs(3, || Ok(timed(|| grid.tiles().try_for_each(encode))?.1))? / count;
    let measure = |baker: Baker| {
        let mut bytes = 0;
        let milliseconds = median_of_runs(3, || {
            let (folder, milliseconds) = one_thread.install(|| bake_into_new_folder(&document, baker))?;
            let files = fs::read_dir(folder.path().join(baker.name())).in_file(folder.path())?;
            bytes = files.flatten().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
            Ok(milliseconds)
        })?;
        let note = format!("on one thread; {:.0} KB a tile", bytes as f64 / count / 1000.0);
        Ok(Measurement::new(
            format!("A tile's {}", baker.name()),
            milliseconds / count,
            ("encoding it", baseline),
            note,
        ))
    };
    Baker::VARIANTS.iter().copied().map(measure).collect()
}

pub(super) fn long_route() -> Result<Vec<Measurement>> {
    let (folder, _) = bake_into_new_folder(&test_landscape(IVec2::new(40, 4))?, Baker::Nav)?;
    let start = DVec2::new(20.0, 500.0);
    let navigation = Navigation::open(folder.path())?;
    let find = |navigation: &Navigation, metres: f64| {
        timed(|| navigation.route(start.into(), [start.x + metres, start.y]))
    };
    let (route, _) = find(&navigation, 10_200.0)?;
    let route = route.ok_or_else(|| Error::new("the route was not found"))?;
    let baseline = ("a route of 1 km", median_of_runs(5, || Ok(find(&navigation, 1020.0)?.1))?);
    let first = median_of_runs(3, || Ok(timed(|| find(&Navigation::open(folder.path())?, 10_200.0))?.1))?;
    let note = format!("{:.0} m long, with {} waypoints", route.length(), route.points().len() - 2);
    Ok(vec![
        Measurement::new(
            "A route of 10 km",
            median_of_runs(5, || Ok(find(&navigation, 10_200.0)?.1))?,
            baseline,
            note,
        ),
        Measurement::new(
            "The same, first time",
            first,
            baseline,
            "with opening and reading 160 files".into(),
        ),
    ])
}

pub(super) fn whole_world() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let dab = folder.path().join("dab.ron");
    let folder = folder.path();
    fs::write(&dab, "[Stroke(brush: Raise, path: [(5000, 5000)], radius: 8)]").in_file(&dab)?;
    let bake = |tiles: &str| run_subprocess(folder, &["bake", tiles, "-o", &format!("{tiles} baked")]);
    let [small, large] = ["10x10", "40x40"].map(|tiles| {
        run_subprocess(folder, &["new", tiles, "--tiles", tiles, "--template", "hills"])
            .and_then(|_| bake(tiles))
    });
    let (small, large) = (small?, large?);
    let again = run_subprocess(folder, &["apply", "40x40", "dab.ron"]).and_then(|_| bake("40x40"))?;
    Ok(vec![
        Measurement::new(
            "Baking 40×40 tiles",
            large.milliseconds,
            ("10×10", small.milliseconds),
            format!("{}, against {}", large.peak_memory_text(), small.peak_memory_text()),
        ),
        Measurement::new(
            "Again, after a dab",
            again.milliseconds,
            ("the first bake", large.milliseconds),
            again.output,
        ),
    ])
}
