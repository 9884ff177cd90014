//! The scatter brush, and scatter over an outline.

use glam::DVec2;

use super::ScatterSettings;
use crate::assets::props;
use crate::edit::{ClearProps, Edit, Scatter};
use crate::editor::gesture::Gesture;
use crate::editor::tool::to_millimetres;
use crate::editor::{Editor, ToolId};
use crate::world::{PropAlignment, TerrainFilter};

impl Editor {
    pub(in crate::editor) fn erases_props(&self) -> bool {
        self.props.scatter.erases != self.held.ctrl
    }

    /// With nowhere to act yet.
    pub(in crate::editor) fn scatter(&self) -> Scatter {
        let (contents, manner) = (self.map.settled(), self.brush.of(ToolId::Scatter));
        let ScatterSettings { ref mix, spacing, scale, turn, leans, .. } = self.props.scatter;
        let TerrainFilter { slope, height, curvature, patchy, softness } = manner.limits;
        let [on, not_on] =
            [manner.on, manner.not_on].map(|key| key.map(|key| contents.materials.name_of(key).to_owned()));
        Scatter {
            mix: mix
                .iter()
                .map(|&(model, weight)| (props::unambiguous_name(model, &contents.models), weight))
                .collect(),
            spacing,
            seed: self.landforms.seed,
            scale,
            turn: (-turn / 2.0, turn / 2.0),
            stance: leans.map(|leans| if leans { PropAlignment::Leaning } else { PropAlignment::Upright }),
            slope,
            height,
            curvature,
            patchy,
            softness: Some(softness).filter(|&softness| softness != TerrainFilter::NONE.softness),
            on,
            not_on,
            ..Scatter::default()
        }
    }

    /// Along the points with the brush's radius, or else inside them.
    pub(in crate::editor) fn scattered(&self, points: Vec<DVec2>, is_path: bool, erases: bool) -> Edit {
        let (scatter, radius) = (self.scatter(), is_path.then_some(self.brush.radius));
        let (outline, path) = if is_path { (Vec::new(), points) } else { (points, Vec::new()) };
        if !erases {
            return Edit::Scatter(Scatter { outline, path, radius, ..scatter });
        }
        let Scatter { mix, slope, height, curvature, patchy, softness, on, not_on, seed, .. } = scatter;
        let models =
            mix.into_iter().map(|entry| entry.0).filter(|_| !self.props.scatter.erases_every_model).collect();
        Edit::ClearProps(ClearProps {
            models,
            outline,
            radius,
            path,
            slope,
            height,
            curvature,
            patchy,
            softness,
            on,
            not_on,
            seed,
        })
    }

    pub(in crate::editor) fn begin_scattering(&mut self) -> Option<Gesture> {
        let (mut path, erases) = (Vec::new(), self.erases_props());
        self.extend_scatter(&mut path, erases)?;
        Some(Gesture::Scattering { path, erases })
    }

    pub(in crate::editor) fn extend_scatter(&mut self, path: &mut Vec<DVec2>, erases: bool) -> Option<()> {
        self.hover = self.aim();
        let place = self.hover?.truncate().map(to_millimetres);
        if path.last().is_none_or(|last| last.distance(place) > f64::from(self.brush.radius) / 8.0) {
            path.push(place);
            self.map.preview(Some(self.scattered(path.clone(), true, erases)));
        }
        Some(())
    }
}
