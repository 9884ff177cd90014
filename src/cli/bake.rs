//! `caldera bake`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{OutputFormat, numbers, output};
use crate::bake::{self, BakeSettings, Baker, MapSource, Shard, SunAngles};
use crate::check::require_no_conflicts;
use crate::error::{Result, ensure, within};
use crate::nav::NavAgent;
use crate::store::Document;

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
    /// The metres that the mesh may lie above or below any sample
    #[arg(long, default_value_t = BakeSettings::DEFAULT_MAX_ERROR, value_name = "M", value_parser = max_error)]
    max_error: f32,
    /// In degrees, clockwise from north and above the horizon [default: the map's]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = sun)]
    sun: Option<SunAngles>,
    /// The metres that an agent keeps from obstacles [default: 0.5]
    #[arg(long, value_name = "M", value_parser = between("agent-radius", NavAgent::RADIUS))]
    agent_radius: Option<f32>,
    /// The headroom that it needs under a prop [default: 1.8]
    #[arg(long, value_name = "M", value_parser = between("agent-height", NavAgent::HEIGHT))]
    agent_height: Option<f32>,
    /// The steepest ground that it walks on [default: the map's]
    #[arg(long, value_name = "DEGREES", value_parser = between("slope-limit", NavAgent::SLOPE_LIMIT))]
    slope_limit: Option<f32>,
    /// The highest step that it takes [default: 0.45]
    #[arg(long, value_name = "M", value_parser = between("step-height", NavAgent::STEP_HEIGHT))]
    step_height: Option<f32>,
    /// Only the I-th of N shares of the tiles, counting from 1
    #[arg(long, value_name = "I/N", allow_hyphen_values = true)]
    shard: Option<Shard>,
    /// Go on even if a merge has left conflicts, with the map as it opens
    #[arg(long)]
    allow_conflicts: bool,
}

fn between(name: &'static str, range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32> + Clone {
    move |text| {
        numbers::single(text)
            .and_then(|number| within(name, number as f32, range.clone()).map(|()| number as f32))
    }
}

fn max_error(text: &str) -> Result<f32> {
    let metres = numbers::single(text)? as f32;
    ensure!(metres > 0.0, "the error bound must be above zero, or no triangle could be left out");
    within("max-error", metres, BakeSettings::MAX_ERROR_RANGE).map(|()| metres)
}

fn sun(text: &str) -> Result<SunAngles> {
    let [azimuth, elevation] = numbers::list(text)?.map(|degrees| degrees as f32);
    SunAngles { azimuth, elevation }.check()
}

/// Opens a map that something is to be made from for a game.
pub(super) fn open_without_conflicts(map: &Path, allows_conflicts: bool) -> Result<Document> {
    let document = Document::open(map)?.with_attachments();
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
    fn settings(&self, usual: BakeSettings) -> BakeSettings {
        let agent = NavAgent {
            radius: self.agent_radius.unwrap_or(usual.agent.radius),
            height: self.agent_height.unwrap_or(usual.agent.height),
            slope_limit: self.slope_limit.unwrap_or(usual.agent.slope_limit),
            step_height: self.step_height.unwrap_or(usual.agent.step_height),
        };
        BakeSettings {
            bakers: if self.only.is_empty() { usual.bakers } else { self.only.clone() },
            max_error: self.max_error,
            sun: self.sun.unwrap_or(usual.sun),
            agent,
            shard: self.shard.unwrap_or(usual.shard),
        }
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let document = open_without_conflicts(&self.map, self.allow_conflicts)?;
        let settings = self.settings(BakeSettings::defaults_for(&document.contents));
        let tally = bake::bake(MapSource::of(&document), &settings, &self.output, &output::progress_bar())?;
        output.print(&tally, |tally| format!("{tally} in {}", self.output.display()))?;
        tally.require_no_failures()
    }
}
