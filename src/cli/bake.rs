//! `caldera bake`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{OutputFormat, numbers, output};
use crate::bake::{self, BakeSettings, Baker, Shard, SunAngles};
use crate::check::require_no_conflicts;
use crate::error::{Result, ensure, within};
use crate::nav::NavAgent;
use crate::store::{Document, MapSource};

const EXAMPLES: &str = "\
Examples:
  caldera bake maps/valley -o baked
  caldera bake maps/valley -o baked --only light --sun 210,15
  caldera bake world -o baked --shard 2/8

It uses every core; the variable RAYON_NUM_THREADS sets another number of threads.";

/// Make release meshes, lightmaps and navigation data, for the tiles that need it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct BakeArgs {
    /// The map's folder
    map: PathBuf,
    /// The folder to bring up to date
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Only these bakers, with commas between them
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    only: Vec<Baker>,
    /// The maximum vertical error of the mesh at any sample, in metres
    #[arg(long, default_value_t = BakeSettings::DEFAULT_MAX_ERROR, value_name = "M", value_parser = parse_max_error)]
    max_error: f32,
    /// The sun's direction in degrees, clockwise from north and above the horizon [default: the map's]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = parse_sun)]
    sun: Option<SunAngles>,
    /// The clearance that an agent keeps from obstacles, in metres [default: 0.5]
    #[arg(long, value_name = "M", value_parser = range_parser("agent-radius", NavAgent::RADIUS))]
    agent_radius: Option<f32>,
    /// The headroom that an agent needs under a prop [default: 1.8]
    #[arg(long, value_name = "M", value_parser = range_parser("agent-height", NavAgent::HEIGHT))]
    agent_height: Option<f32>,
    /// The steepest slope that an agent walks on [default: the map's]
    #[arg(long, value_name = "DEGREES", value_parser = range_parser("slope-limit", NavAgent::SLOPE_LIMIT))]
    slope_limit: Option<f32>,
    /// The highest step that an agent climbs [default: 0.45]
    #[arg(long, value_name = "M", value_parser = range_parser("step-height", NavAgent::STEP_HEIGHT))]
    step_height: Option<f32>,
    /// Bake only shard I of N, counting from 1
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Continue even if a merge has left conflicts, using the map as it opens
    #[arg(long)]
    allow_conflicts: bool,
}

fn range_parser(name: &'static str, range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32> + Clone {
    move |text| {
        let number = numbers::single(text)? as f32;
        within(name, number, range.clone())?;
        Ok(number)
    }
}

fn parse_max_error(text: &str) -> Result<f32> {
    let metres = numbers::single(text)? as f32;
    ensure!(metres > 0.0, "the error bound must be above zero, or no triangle could be left out");
    within("max-error", metres, BakeSettings::MAX_ERROR_RANGE)?;
    Ok(metres)
}

fn parse_sun(text: &str) -> Result<SunAngles> {
    let [azimuth, elevation] = numbers::list(text)?.map(|degrees| degrees as f32);
    SunAngles { azimuth, elevation }.check()
}

/// Opens a map for baking or export. Fails on unresolved conflicts unless they are allowed.
pub(super) fn open_without_conflicts(map: &Path, allows_conflicts: bool) -> Result<Document> {
    let mut document = Document::open(map)?.with_attachments();
    output::pour_again_in_memory(&mut document)?;
    if !allows_conflicts {
        require_no_conflicts(
            MapSource::of(&document),
            document.root(),
            "pass --allow-conflicts to go on with the map as it is",
        )?;
    }
    Ok(document)
}

impl BakeArgs {
    fn settings(&self, defaults: BakeSettings) -> BakeSettings {
        let agent = NavAgent {
            radius: self.agent_radius.unwrap_or(defaults.agent.radius),
            height: self.agent_height.unwrap_or(defaults.agent.height),
            slope_limit: self.slope_limit.unwrap_or(defaults.agent.slope_limit),
            step_height: self.step_height.unwrap_or(defaults.agent.step_height),
        };
        BakeSettings {
            bakers: if self.only.is_empty() { defaults.bakers } else { self.only.clone() },
            max_error: self.max_error,
            sun: self.sun.unwrap_or(defaults.sun),
            agent,
            shard: self.shard.unwrap_or(defaults.shard),
        }
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let document = open_without_conflicts(&self.map, self.allow_conflicts)?;
        let settings = self.settings(BakeSettings::defaults_for(&document.contents));
        let summary = bake::bake(MapSource::of(&document), &settings, &self.output, &output::progress_bar())?;
        output.print(&summary, |summary| format!("{summary} in {}", self.output.display()))?;
        summary.require_no_failures()
    }
}
