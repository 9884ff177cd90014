//! Benchmarks work on layers and landforms.

use std::hint::black_box;
use std::path::Path;

use super::generators::{square_outline, time_edit};
use super::process::run_subprocess;
use super::strokes::{TICK, painted_hills, square_grid};
use super::{Measurement, interleaved_medians, timed};
use crate::edit::{BRUSH_RADIUS_RANGE, Brush, Edit, Stroke, StrokeApplier, StrokePreview, Transaction};
use crate::error::{Error, InFile, Result};
use crate::map::Map;
use crate::progress::Progress;
use crate::script::{self, Template};
use crate::store::Document;
use crate::world::{BASE_LAYER, TileCoord};

const LAYERS: usize = 16;

fn parse(edit: &str) -> Result<Edit> {
    crate::store::text::from_ron(edit)
}

fn apply(edit: &str, document: &mut Document) -> Result<()> {
    script::run(&[parse(edit)?], document, &Progress::default()).map(drop)
}

/// Adds layers that each roughen and paint all the land.
fn add_full_layers(count: usize, document: &mut Document) -> Result<()> {
    for (number, material) in (0..count).zip(["dirt", "rock", "grass"].iter().cycle()) {
        apply(&format!(r#"AddLayer(name: "pass {number}")"#), document)?;
        for brush in ["Noise".into(), format!(r#"Paint("{material}"), patchy: (40, 0.3)"#)] {
            let stroke =
                format!("Stroke(brush: {brush}, radius: 9, strength: 0.1, seed: {number}, everywhere: true)");
            apply(&format!(r#"OnLayer(layer: "pass {number}", edit: {stroke})"#), document)?;
        }
    }
    Ok(())
}

/// Returns the milliseconds until a stroke's first tick can be drawn, and those that the whole stroke takes.
fn time_stroke(stroke: &Stroke, document: &mut Document) -> Result<[f64; 2]> {
    let layer = document.contents.layers.find("work").map_or(BASE_LAYER, |layer| layer.id);
    let live = Stroke {
        seconds: None,
        times: Some(vec![0.0, TICK, 2.0 * TICK]),
        path: stroke.path.repeat(3),
        ..stroke.clone()
    };
    let (_, tick) = timed(|| {
        let mut transaction = Transaction::begin(document);
        transaction.layer = layer;
        StrokeApplier::new(&live, &document.contents)?.advance(&live, &mut transaction)?;
        let mut preview = StrokePreview::default();
        preview.update(&transaction)?;
        Ok((transaction, preview))
    })?;
    Ok([tick, time_edit(&Edit::Stroke(stroke.clone()).on_layer(layer), document)?])
}

pub(super) fn strokes() -> Result<Vec<Measurement>> {
    let mut plain = painted_hills()?;
    let mut measurements = Vec::new();
    for (place, layers_above) in [("on a layer", 0), ("under 16 layers", LAYERS)] {
        let mut layered = painted_hills()?;
        apply(r#"AddLayer(name: "work")"#, &mut layered)?;
        add_full_layers(layers_above, &mut layered)?;
        for brush in [Brush::Raise, Brush::Smooth, Brush::Paint("snow".into())] {
            let name = format!("{} {place}", brush.label());
            let path = vec![plain.contents.grid().centre()];
            let stroke = Stroke {
                strength: 1.0,
                seconds: Some(TICK),
                ..Stroke::new(brush, *BRUSH_RADIUS_RANGE.end(), path)
            };
            let mut medians = |part: usize| {
                interleaved_medians(15, |is_plain| {
                    Ok(time_stroke(&stroke, if is_plain { &mut plain } else { &mut layered })?[part])
                })
            };
            let ([tick, baseline], [whole, plain_whole]) = (medians(0)?, medians(1)?);
            let note = format!("with the stroke's end {whole:.1} ms against {plain_whole:.1} ms");
            measurements.push(Measurement::new(name, tick, ("the same without layers", baseline), note));
        }
    }
    Ok(measurements)
}

pub(super) fn moving_a_mountain() -> Result<Vec<Measurement>> {
    let outline = ron::to_string(&square_outline(100.0, 1000.0)).map_err(Error::new)?;
    let making = format!(r#"Mountain(name: "peak", outline: {outline}, height: 240, seed: 1)"#);
    let hills = || Template::Hills.make(square_grid(6)?, 1, &Progress::default());
    let (mut bare, mut made) = (hills()?, hills()?);
    apply(&making, &mut made)?;
    let (making, moving) = (parse(&making)?, parse(r#"SetLandform(landform: "peak", shift: (150, 20))"#)?);
    let [moving, making] = interleaved_medians(7, |is_baseline| {
        if is_baseline { time_edit(&making, &mut bare) } else { time_edit(&moving, &mut made) }
    })?;
    Ok(vec![Measurement::new(
        "Moving a 1 km mountain",
        moving,
        ("making it", making),
        "by 150 m, with its paint".into(),
    )])
}

pub(super) fn hiding() -> Result<Vec<Measurement>> {
    const HIDE: &str = r#"SetLayer(layer: "pass 0", visible: false)"#;
    let mut document = Template::Hills.make(square_grid(8)?, 1, &Progress::default())?;
    for (name, side) in [("pass 0", 1600.0), ("small", 1600.0 / 10.0_f64.sqrt())] {
        let outline = ron::to_string(&square_outline(200.0, side)).map_err(Error::new)?;
        apply(&format!(r#"AddLayer(name: "{name}")"#), &mut document)?;
        for brush in ["Noise", r#"Paint("dirt"), patchy: (40, 0.3)"#] {
            let stroke = format!("Stroke(brush: {brush}, radius: 9, outline: {outline})");
            apply(&format!(r#"OnLayer(layer: "{name}", edit: {stroke})"#), &mut document)?;
        }
    }
    let edits = [parse(HIDE)?, parse(r#"SetLayer(layer: "small", visible: false)"#)?];
    let [large, small] =
        interleaved_medians(7, |is_small| time_edit(&edits[usize::from(is_small)], &mut document))?;

    let folder = tempfile::tempdir().map_err(Error::new)?;
    let run = |script: &str| {
        std::fs::write(folder.path().join("edits.ron"), format!("[{script}]")).in_file(folder.path())?;
        run_subprocess(folder.path(), &["apply", "map", "edits.ron"])
    };
    run_subprocess(folder.path(), &["new", "map", "--tiles", "40x40", "--template", "hills"])?;
    let making = run(
        r#"AddLayer(name: "pass 0"), OnLayer(layer: "pass 0", edit: Stroke(brush: Noise, radius: 9, everywhere: true))"#,
    )?;
    let world = run(HIDE)?;
    Ok(vec![
        Measurement::new(
            "Hiding 2.6 km² of a layer",
            large,
            ("a tenth of the area", small),
            "heights and paint".into(),
        ),
        Measurement::new(
            "Hiding 100 km², and saving",
            world.milliseconds,
            ("making it", making.milliseconds),
            world.peak_memory_text(),
        ),
    ])
}

pub(super) fn opening() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let [layered, plain] = ["layered", "plain"].map(|name| folder.path().join(name));
    let mut document = Template::Hills.make(square_grid(1)?, 1, &Progress::default())?;
    add_full_layers(LAYERS, &mut document)?;
    document.save_as(&layered)?;
    for number in 0..LAYERS {
        apply(&format!(r#"MergeDown("pass {number}")"#), &mut document)?;
    }
    document.save_as(&plain)?;
    let [with, without] = interleaved_medians(101, |is_plain| {
        let map = Map::open(if is_plain { &plain } else { &layered })?;
        Ok(timed(|| black_box(map.height(99.0, 99.0)))?.1)
    })?;
    let kilobytes = |map: &Path| {
        let file = map.join(crate::store::TileFileKind::Land.name(TileCoord::default()));
        file.metadata().in_file(&file).map(|metadata| metadata.len() / 1000)
    };
    let note = format!("files of {} kB and {} kB", kilobytes(&layered)?, kilobytes(&plain)?);
    Ok(vec![Measurement::new(
        "A game's tile of 16 layers",
        with,
        ("the same land merged down", without),
        note,
    )])
}
