//! What the editor remembers from one run to the next.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::edit::BRUSH_RADIUS_RANGE;
use crate::editor::tools::{Lesson, Toolbox};
use crate::editor::{Editor, Keymap, ToolId};
use crate::error::{InFile, Result, ensure, within};
use crate::lava::LavaRenderMode;
use crate::render::Quality;
use crate::store::{self, text};
use crate::world::Bookmark;

const MAX_RECENT_MAPS: usize = 10;
const MAX_SAVED_CAMERAS: usize = 200;

/// In the system's logical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowSize {
    pub width: u32,
    pub height: u32,
    pub is_maximised: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCamera {
    map: PathBuf,
    eye: DVec3,
    target: DVec3,
}

/// Masks and tips are not saved: met again a week later, they would make a brush seem broken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ToolPreferences {
    /// The one radius of all brushes, in the last release's files. Loading moves it to `radii`.
    #[serde(default, skip_serializing)]
    radius: Option<f32>,
    #[serde(default)]
    radii: Vec<(ToolId, f32)>,
    hardness: f32,
    strengths: Vec<(ToolId, f32)>,
    classic_lava: bool,
    lava_flows: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// If this is `None`, the quality is chosen to suit the GPU.
    pub quality: Option<Quality>,
    pub interface_scale: f32,
    /// If this is `None`, each scroll is classified by what the system reports.
    pub uses_trackpad: Option<bool>,
    pub welcomes: bool,
    pub gives_hints: bool,
    pub folds_dock: bool,
    pub window: Option<WindowSize>,
    pub keys: Keymap,
    pub learned: Vec<Lesson>,
    habits: Option<ToolPreferences>,
    /// The recent maps, latest first.
    pub recent: Vec<PathBuf>,
    /// Each map's last camera, latest first.
    views: Vec<SavedCamera>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            quality: None,
            interface_scale: 1.0,
            uses_trackpad: None,
            welcomes: true,
            gives_hints: true,
            folds_dock: false,
            window: None,
            keys: Keymap::default(),
            learned: Vec::new(),
            habits: None,
            recent: Vec::new(),
            views: Vec::new(),
        }
    }
}

/// RON holds only paths that are Unicode.
fn key_of(map: &Path) -> Option<PathBuf> {
    std::path::absolute(map).ok().filter(|map| map.to_str().is_some())
}

impl Preferences {
    pub const INTERFACE_SCALE: RangeInclusive<f32> = 1.0..=2.0;

    pub fn load(file: &Path) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::default());
        }
        text::from_ron(&text::read(file)?).and_then(Self::checked).in_file(file)
    }

    fn checked(mut self) -> Result<Self> {
        if let Some(tools) = &mut self.habits
            && let Some(radius) = tools.radius.take()
        {
            let with_radius = ToolId::ALL.iter().filter(|tool| tool.is_brush() || **tool == ToolId::Scatter);
            tools.radii = with_radius.map(|&tool| (tool, radius)).collect();
        }
        within("interface_scale", self.interface_scale, Self::INTERFACE_SCALE)?;
        if let Some(ToolPreferences { radii, hardness, strengths, .. }) = &self.habits {
            for &(_, radius) in radii {
                within("radius", radius, BRUSH_RADIUS_RANGE)?;
            }
            within("hardness", *hardness, 0.0..=1.0)?;
            for (_, strength) in strengths {
                within("strength", *strength, 0.0..=1.0)?;
            }
        }
        for SavedCamera { map, eye, target } in &self.views {
            ensure!(
                eye.distance(*target).is_normal(),
                "the saved camera of {} has no direction",
                map.display()
            );
        }
        Ok(self)
    }

    /// Writes what has changed since `before`. The rest stays as it is in the file, which another editor may share.
    pub fn save(&self, before: &Self, file: &Path) -> Result<()> {
        let mut saved = Self::load(file)?;
        macro_rules! take_changed {
            ($($field:ident),+) => {$(
                if self.$field != before.$field {
                    saved.$field.clone_from(&self.$field);
                }
            )+};
        }
        take_changed!(
            quality,
            interface_scale,
            uses_trackpad,
            welcomes,
            gives_hints,
            folds_dock,
            window,
            keys,
            learned,
            habits
        );
        let new_maps = self.recent.iter().take_while(|&map| Some(map) != before.recent.first());
        for map in Vec::from_iter(new_maps).into_iter().rev() {
            saved.remember(map);
        }
        for view in &self.views {
            if !before.views.contains(view) {
                saved.keep_view(view.clone());
            }
        }
        file.parent().map_or(Ok(()), std::fs::create_dir_all).in_file(file)?;
        store::write_atomic(file, text::to_ron(&saved, 2)?.as_bytes())
    }

    pub fn remember(&mut self, map: &Path) {
        let Some(map) = key_of(map) else { return };
        self.recent.retain(|other| *other != map);
        self.recent.insert(0, map);
        self.recent.truncate(MAX_RECENT_MAPS);
    }

    fn keep_view(&mut self, view: SavedCamera) {
        self.views.retain(|other| other.map != view.map);
        self.views.insert(0, view);
        self.views.truncate(MAX_SAVED_CAMERAS);
    }

    /// Records the editor's settings and its camera.
    pub fn follow(&mut self, editor: &Editor) {
        let Toolbox { brush, scatter, .. } = &editor.tools;
        let brushes = ToolId::ALL.iter().copied().filter(|tool| tool.is_brush());
        let radii = brushes.clone().map(|tool| (tool, brush.radius(tool)));
        self.habits = Some(ToolPreferences {
            radius: None,
            radii: radii.chain([(ToolId::Scatter, scatter.radius)]).collect(),
            hardness: brush.hardness,
            strengths: brushes.map(|tool| (tool, brush.options(tool).strength)).collect(),
            classic_lava: editor.display.lava_mode == LavaRenderMode::Classic,
            lava_flows: editor.display.flow.is_on,
        });
        if editor.play.is_none()
            && let Some(map) = editor.context.map.root().and_then(key_of)
        {
            let Bookmark { eye, target, .. } = editor.context.view.bookmark(String::new());
            self.keep_view(SavedCamera { map, eye, target });
        }
    }

    pub fn restore_settings(&self, editor: &mut Editor) {
        let Some(saved) = &self.habits else { return };
        let Toolbox { brush, scatter, .. } = &mut editor.tools;
        let radius_of = |tool| saved.radii.iter().find(|entry| entry.0 == tool).map(|entry| entry.1);
        for &tool in ToolId::ALL {
            *brush.radius_mut(tool) = radius_of(tool).unwrap_or(brush.radius(tool));
        }
        scatter.radius = radius_of(ToolId::Scatter).unwrap_or(scatter.radius);
        brush.hardness = saved.hardness;
        for &(tool, strength) in &saved.strengths {
            brush.options_mut(tool).strength = strength;
        }
        editor.display.lava_mode =
            if saved.classic_lava { LavaRenderMode::Classic } else { LavaRenderMode::Simplex };
        editor.display.flow.is_on = saved.lava_flows;
    }

    pub fn restore_view(&self, editor: &mut Editor) {
        let map = editor.context.map.root().and_then(key_of);
        if let Some(&SavedCamera { eye, target, .. }) =
            self.views.iter().find(|view| Some(&view.map) == map.as_ref())
        {
            editor.context.view.go_to(&Bookmark { name: String::new(), eye, target });
        }
    }
}
