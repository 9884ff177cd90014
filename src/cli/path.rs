//! `caldera path`

use std::path::PathBuf;

use serde_json::json;

use super::{OutputFormat, numbers};
use crate::error::{Error, Result};
use crate::nav::Navigation;

const EXAMPLES: &str = "\
Examples:
  caldera path baked 436,442 588,582
  caldera path baked 480,500 560,520 --time 30 --json";

/// Find a route on baked navigation data
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct PathArgs {
    /// The folder that `caldera bake` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The start, in metres
    #[arg(value_name = "X,Y", value_parser = numbers::list::<2>)]
    from: [f64; 2],
    /// The goal, in metres
    #[arg(value_name = "X,Y", value_parser = numbers::list::<2>)]
    to: [f64; 2],
    /// Avoid everywhere that lava has reached by this many seconds after the arena's start, and what a repeating
    /// hazard burns at that moment
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = numbers::single)]
    time: Option<f64>,
}

impl PathArgs {
    fn explain_no_route(&self, at_start: &Navigation, navigation: &Navigation) -> Result<String> {
        for (end, [x, y]) in [("start", self.from), ("goal", self.to)] {
            if navigation.region_at([x, y].into())?.is_none() {
                let cause = match at_start.first_burn(x, y)? {
                    Some(_) if at_start.has_hazards() => "is in or too near lava at that time".into(),
                    Some(seconds) => format!("burns after {seconds:.1} s"),
                    None if navigation.covers([x, y].into()) => {
                        "is not walkable: it is steep, or in or too near lava, a gap or a prop".into()
                    }
                    None => "lies outside the baked tiles".into(),
                };
                return Ok(format!("the {end}, {x},{y}, {cause}"));
            }
        }
        let absent = navigation
            .missing_neighbours()
            .next()
            .map(|(tile, _)| format!(", though the tile {tile} has not been baked"));
        Ok(format!("the start and the goal are cut off from each other{}", absent.unwrap_or_default()))
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let at_start = Navigation::open(&self.folder)?;
        let later = self.time.map(|seconds| at_start.at_time(seconds)).transpose()?;
        let navigation = later.as_ref().unwrap_or(&at_start);
        let Some(route) = navigation.route(self.from, self.to)? else {
            return Err(Error::new(format_args!(
                "there is no route: {}",
                self.explain_no_route(&at_start, navigation)?
            )));
        };
        output.print(&json!({ "length": route.length(), "points": route.points() }), |_| {
            let points = route.points().iter().map(|[x, y, z]| format!("{x},{y},{z}"));
            Vec::from_iter([format!("{:.2} m", route.length())].into_iter().chain(points)).join("\n")
        })
    }
}
