//! Benchmarks the largest world that Caldera is designed for against smaller ones.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec2, Vec2};

use super::headless_editor::HeadlessEditor;
use super::process::run_subprocess;
use super::{Measurement, median_of_runs, median_value, timed};
use crate::edit::{Brush, Edit, Stroke};
use crate::editor::{FLY_TO_RADIUS, MouseButton, PointerInput, ToolId};
use crate::error::{Error, InFile, Result, ensure};
use crate::store::{Document, folder};
use crate::world::TILE_METRES;

/// Map sizes in tiles a side: one active region, the smallest map that fills the tile cache, and 100 km².
const SMALL: u32 = 4;
const MEDIUM: u32 = 13;
const LARGE: u32 = 40;
const PAINT_ALL: &str = "[Stroke(brush: AutoPaint, radius: 12, strength: 1, everywhere: true)]";

/// Moves the active region over every tile while the world map and the validators run, and reports the update times.
pub(super) fn fly_over(map: &Path) -> Result<String> {
    let mut headless = HeadlessEditor::open(map)?;
    let mut updates = Vec::new();
    let grid = headless.editor.context.map.committed().grid;
    headless.editor.panels.world_map = true;
    for row in (0..grid.size.y).step_by(4) {
        for column in (0..grid.size.x).step_by(2) {
            let position = grid.south_west() + DVec2::new(column.into(), f64::from(row + 2)) * TILE_METRES;
            headless.editor.context.view.fly_to(position, FLY_TO_RADIUS, &headless.editor.context.map);
            updates.extend(headless.wait_for(|editor| editor.context.map.committed().is_fully_loaded())?);
            headless.draw()?;
        }
    }
    updates.extend(headless.wait_for(|editor| {
        editor.jobs.far_terrain.terrain.is_complete && editor.review.results().fraction == 1.0
    })?);
    headless.draw()?;
    let longest = updates.iter().copied().fold(0.0, f64::max);
    Ok(format!("updates took {:.2} ms, and {longest:.0} ms at most", median_value(updates)))
}

fn time_first_frame(map: &Path, keeps_caches: bool) -> Result<f64> {
    median_of_runs(5, || {
        if !keeps_caches {
            // The folder does not exist on the first run.
            let _ = fs::remove_dir_all(map.join(folder::PRIVATE));
        }
        let (mut headless, milliseconds) = timed(|| HeadlessEditor::open(map))?;
        // Let the background jobs finish, or they would slow the next run down.
        headless.wait_for(|editor| editor.jobs.far_terrain.terrain.is_complete)?;
        Ok(milliseconds)
    })
}

fn dab_and_save(map: &Path) -> Result<f64> {
    let mut document = Document::open(map)?;
    let dab = Edit::Stroke(Stroke {
        seconds: Some(0.01),
        ..Stroke::new(Brush::Raise, 8.0, vec![DVec2::splat(400.0)])
    });
    median_of_runs(41, || {
        let (_, milliseconds) =
            timed(|| dab.prepare(&document)?.commit(&mut document).and_then(|_| document.save()))?;
        Ok(milliseconds)
    })
}

fn largest_tile(map: &Path) -> Result<String> {
    let size = |name: PathBuf| fs::metadata(map.join(&name)).map(|found| found.len()).in_file(&name);
    let sizes: Vec<u64> = folder::list(map, folder::TILES)?.into_iter().map(size).collect::<Result<_>>()?;
    Ok(format!("the largest tile takes {} KB", sizes.into_iter().max().unwrap_or(0).div_ceil(1000)))
}

pub(super) fn large_against_small() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let folder = folder.path();
    let mut measurements = Vec::new();
    let map = |side: u32| folder.join(side.to_string());
    // Runs a command on the medium map and the large one. `#` stands for the map's size, which is also its name.
    let mut compare = |name: &str, command: &str, notes_output: bool| {
        let run_on = |side: u32| {
            run_subprocess(folder, &Vec::from_iter(command.replace('#', &side.to_string()).split(' ')))
        };
        let medium = run_on(MEDIUM)?;
        let large = run_on(LARGE)?;
        let mut notes = Vec::new();
        if let (Some(large), Some(medium)) = (large.peak_megabytes, medium.peak_megabytes) {
            notes.push(format!("{large} MB against {medium} MB"));
        }
        if notes_output {
            notes.push(large.output);
        }
        let note = notes.join("; ");
        measurements.push(Measurement::new(
            name,
            large.milliseconds,
            ("13×13 tiles", medium.milliseconds),
            note,
        ));
        Ok::<_, Error>(())
    };
    fs::write(folder.join("paint.ron"), PAINT_ALL).in_file(folder)?;
    run_subprocess(
        folder,
        &["new", &SMALL.to_string(), "--tiles", &format!("{SMALL}x{SMALL}"), "--template", "hills"],
    )?;
    compare("New, 40×40 tiles", "new # --tiles #x# --template hills", false)?;
    let tile_note = largest_tile(&map(LARGE))?;
    compare("Check", "check #", false)?;
    compare("Flying over all of it", "bench --fly #", true)?;
    compare("Auto-paint of all of it", "apply # paint.ron", false)?;
    run_subprocess(folder, &["apply", &SMALL.to_string(), "paint.ron"])?;

    let mut against_small = |name: &str, measure: &dyn Fn(&Path) -> Result<f64>, note: &str| {
        let baseline = ("4×4 tiles", measure(&map(SMALL))?);
        let milliseconds = measure(&map(LARGE))?;
        measurements.push(Measurement::new(name, milliseconds, baseline, note.into()));
        Ok::<_, Error>(())
    };
    against_small("First frame, no caches", &|map| time_first_frame(map, false), "far terrain comes later")?;
    against_small("First frame", &|map| time_first_frame(map, true), "far terrain comes later")?;
    against_small("A dab and its save", &dab_and_save, &tile_note)?;
    Ok(measurements)
}

/// Drags a 16 m brush around an ellipse on the small map and the large one, alternating between them at each event.
pub(super) fn pointer_to_upload() -> Result<Vec<Measurement>> {
    const EVENTS: u16 = 600;
    const EVENTS_PER_STROKE: u16 = 60;
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let open = |side: u32| {
        run_subprocess(
            folder.path(),
            &["new", &side.to_string(), "--tiles", &format!("{side}x{side}"), "--template", "hills"],
        )?;
        let mut headless = HeadlessEditor::open(&folder.path().join(side.to_string()))?;
        *headless.editor.tools.brush.radius_mut(ToolId::Raise) = 16.0;
        headless.wait_for(|editor| editor.jobs.far_terrain.terrain.is_complete)?;
        Ok::<_, Error>((headless, Vec::new(), 0))
    };
    let mut both = [open(SMALL)?, open(LARGE)?];
    for event in 0..EVENTS {
        let now = 1e4 + f64::from(event) / 60.0;
        for (headless, times, bytes) in &mut both {
            let position = headless.editor.context.view.size / 2.0
                + Vec2::from_angle(f32::from(event) / 40.0) * Vec2::new(200.0, 60.0);
            let (uploaded, milliseconds) =
                timed(|| headless.handle_input(PointerInput::Move(position), now))?;
            if uploaded > 0 {
                times.push(milliseconds);
            }
            *bytes += uploaded;
            if event % EVENTS_PER_STROKE == 0 {
                headless.handle_input(PointerInput::Release(MouseButton::Left), now)?;
                headless.handle_input(PointerInput::Press(MouseButton::Left), now)?;
            }
        }
    }
    let [(_, small, _), (_, large, bytes)] = both;
    ensure!(!small.is_empty() && !large.is_empty(), "the brush changed nothing");
    let note = format!("{} KiB uploaded for each of {} events", bytes / large.len() / 1024, large.len());
    Ok(vec![Measurement::new(
        "Pointer to upload, 100 km²",
        median_value(large),
        ("1 km²", median_value(small)),
        note,
    )])
}
