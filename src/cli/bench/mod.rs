//! `caldera bench`

mod baking;
mod drawing;
mod gameplay;
mod generators;
mod headless_editor;
mod import_export;
mod landscape;
mod lava;
mod layers;
mod pour;
mod process;
mod props;
mod rig;
mod startup;
mod strokes;
mod world;

use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;
use serde::Serialize;

use super::OutputFormat;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  caldera bench
  caldera bench stroke dab --json
  caldera bench draw --pictures shots";

/// Measure speed, each figure beside a baseline from the same run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct BenchArgs {
    /// The benchmarks to run [default: all]
    #[arg(value_enum, value_name = "NAME")]
    names: Vec<BenchName>,
    /// Save the drawing benchmarks' screenshots in this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Internal: the map that the `world` benchmark flies over in a subprocess
    #[arg(long, hide = true)]
    fly: Option<PathBuf>,
    /// Internal: the window that the `start` benchmark opens in a subprocess
    #[arg(long, hide = true, value_enum)]
    window: Option<startup::StartupTarget>,
}

#[derive(Clone, Copy, ValueEnum)]
enum BenchName {
    /// The first tick of the largest brush, against a copy of as many heights
    Stroke,
    /// A small dab on the largest map, against the same on the smallest
    Dab,
    /// A pointer event to its uploaded patches on 100 km², against the same on 1 km²
    Pointer,
    /// Starting the editor, against opening a bare wgpu window; it needs a display
    Start,
    /// A frame of the sample landscape, against every patch at full detail with the heaviest shader
    Draw,
    /// The same frame at 1920×1080, against 1280×720
    FullHd,
    /// Draft quality, against full quality
    Draft,
    /// A draft frame after a small dab, against one that uploads all the terrain
    Upload,
    /// A frame with 1,000 moving puddles, against one with a single puddle of as many pixels
    Puddles,
    /// Lava queries among 1,000 shapes, against the same among 10
    Query,
    /// Lava queries among 1,000 turning, repeating shapes, against the same among 10, at times up to a week
    Hazards,
    /// Zone queries among 10,000 markers, against the same among 100
    Zones,
    /// A frame of classic lava, against one of simplex lava
    Classic,
    /// A full frame of a flowing river with its effects, against still lava with none
    River,
    /// A pour, against a plain explicit solver; its preview; and its memory at ten times the area
    Pour,
    /// A 1 km mountain with its paint on one thread, against eight noise calls a sample
    Mountain,
    /// A tick of the largest brush on a layer and under 16 layers, against the same without layers
    Layers,
    /// Moving a 1 km mountain, against making it
    Landform,
    /// Hiding a layer, against one of a tenth of the area; and its memory on 100 km²
    Hide,
    /// A game opening a tile of 16 layers, against the same land without
    Open,
    /// Erosion, against the same on a tenth of the area
    Erosion,
    /// A frame with a hole in the terrain, against one without
    Hole,
    /// A view over 50,000 trees, against the same view without them
    Forest,
    /// Scatter, against the same on a tenth of the area
    Scatter,
    /// Sculpting under that forest, against sculpting bare ground
    ForestSculpt,
    /// Time and memory on 40×40 tiles of hills, against 4×4 and 13×13; it takes minutes
    World,
    /// Importing an 8193² PNG, against decoding it and compressing its tiles on one thread
    Import,
    /// Exporting 100 km² to each target, against reading its tiles on one thread; it takes minutes
    Export,
    /// Each baker's time for a tile, against encoding that tile
    Bake,
    /// A frame of baked terrain, against one of live terrain
    Baked,
    /// A route of 10 km, against one of 1 km
    Route,
    /// Baking 100 km², against a sixteenth of that, and again after a dab; it takes minutes
    BakeWorld,
}

#[derive(Serialize)]
struct Measurement {
    name: String,
    milliseconds: f64,
    baseline: &'static str,
    baseline_milliseconds: f64,
    ratio: f64,
    /// Other counts from the run, such as triangles or memory.
    note: String,
}

impl Measurement {
    fn new(
        name: impl Into<String>,
        milliseconds: f64,
        (baseline, baseline_milliseconds): (&'static str, f64),
        note: String,
    ) -> Self {
        Self {
            name: name.into(),
            milliseconds,
            baseline,
            baseline_milliseconds,
            ratio: milliseconds / baseline_milliseconds,
            note,
        }
    }

    fn to_text(&self) -> String {
        let Self { name, milliseconds, baseline, baseline_milliseconds, ratio, note } = self;
        format!(
            "{name:<26}{milliseconds:>9.3} ms {ratio:>7.2}× {baseline} ({baseline_milliseconds:.3} ms); {note}"
        )
    }
}

/// Runs `work`, and returns its result with the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1000.0))
}

/// Returns the median of `runs` measurements, after one warm-up run.
fn median_of_runs(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    measure()?;
    (0..runs).map(|_| measure()).collect::<Result<_>>().map(median_value)
}

/// Returns the medians of a measurement and its baseline, interleaved so that a busy machine slows both. `measure` is
/// given `true` for the baseline.
fn interleaved_medians(runs: usize, mut measure: impl FnMut(bool) -> Result<f64>) -> Result<[f64; 2]> {
    let pairs: Vec<[f64; 2]> =
        (0..=runs).map(|_| Ok([measure(false)?, measure(true)?])).collect::<Result<_>>()?;
    // The first pair is a warm-up.
    Ok([0, 1].map(|side| median_value(pairs[1..].iter().map(|pair| pair[side]).collect())))
}

fn median_value(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

impl BenchArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        if let Some(map) = &self.fly {
            return output.print(&world::fly_over(map)?, String::clone);
        }
        if let Some(target) = self.window {
            return target.show();
        }
        let mut measurements = Vec::new();
        for name in if self.names.is_empty() { BenchName::value_variants() } else { &self.names } {
            measurements.extend(match name {
                BenchName::Stroke => strokes::largest_brush()?,
                BenchName::Pointer => world::pointer_to_upload()?,
                BenchName::Start if self.names.is_empty() => {
                    startup::against_a_bare_window().unwrap_or_else(|cause| {
                        eprintln!("warning: `start` is left out: {cause}");
                        Vec::new()
                    })
                }
                BenchName::Start => startup::against_a_bare_window()?,
                BenchName::Upload => drawing::upload()?,
                BenchName::Puddles => lava::many_puddles(self.pictures.as_deref())?,
                BenchName::Query => lava::queries()?,
                BenchName::Hazards => gameplay::hazards()?,
                BenchName::Zones => gameplay::zones()?,
                BenchName::Classic => lava::classic(self.pictures.as_deref())?,
                BenchName::River => lava::river(self.pictures.as_deref())?,
                BenchName::Pour => pour::all()?,
                BenchName::Mountain => generators::mountain()?,
                BenchName::Layers => layers::strokes()?,
                BenchName::Landform => layers::moving_a_mountain()?,
                BenchName::Hide => layers::hiding()?,
                BenchName::Open => layers::opening()?,
                BenchName::Erosion => generators::erosion()?,
                BenchName::Hole => generators::holes(self.pictures.as_deref())?,
                BenchName::Forest => props::forest(self.pictures.as_deref())?,
                BenchName::Scatter => props::scatter()?,
                BenchName::ForestSculpt => props::sculpting()?,
                BenchName::World => world::large_against_small()?,
                BenchName::Import => import_export::import()?,
                BenchName::Export => import_export::export()?,
                BenchName::Bake => baking::each_baker()?,
                BenchName::Baked => drawing::baked(self.pictures.as_deref())?,
                BenchName::Route => baking::long_route()?,
                BenchName::BakeWorld => baking::whole_world()?,
                BenchName::Dab => strokes::small_dab()?,
                BenchName::Draw => landscape::against_brute_force(self.pictures.as_deref())?,
                BenchName::FullHd => landscape::at_full_hd()?,
                BenchName::Draft => drawing::draft(self.pictures.as_deref())?,
            });
        }
        output.print(&measurements, |measurements| {
            measurements.iter().map(Measurement::to_text).collect::<Vec<_>>().join("\n")
        })
    }
}
