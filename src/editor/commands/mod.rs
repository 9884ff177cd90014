//! The one table of commands that feeds the menus, the shortcuts, the help screen and the command palette.

mod action;
mod keymap;

pub(crate) use action::{Action, CommandState, ToolAction};
pub(crate) use keymap::{Chord, Keymap};
use strum::VariantArray;

use super::tools::ToolMode;
use super::{OverlayKind, ToolId};
use crate::lava::{Kind, LavaRenderMode};
use crate::view::Shading;

/// Preferences hold changed shortcuts under these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Open,
    Save,
    SaveAs,
    SaveHistory,
    ImportHeightmap,
    Export,
    ExportKit,
    Capture,
    Quit,
    Undo,
    Redo,
    Cancel,
    Reroll,
    Delete,
    Duplicate,
    SelectAll,
    Group,
    Ungroup,
    BringForward,
    SendBackward,
    Symmetry,
    PlaceCentre,
    MakeCopies,
    Play,
    Rewind,
    Loop,
    Record,
    Ghosts,
    Animate,
    AddPhase,
    CopyKeys,
    PasteKeys,
    FlipLook,
    LoadLook,
    SaveLook,
    ImportRamp,
    Heat(LavaRenderMode),
    Choose(ToolId),
    Smaller,
    Larger,
    Weaker,
    Stronger,
    Pick,
    Focus,
    TopDown,
    Overview,
    FrameArena,
    Show(Shading),
    Flow,
    ImportMaterial,
    LoadTip,
    LoadStamp,
    AddLayer,
    MergeLayerDown,
    DeleteLayer,
    PeekLayer,
    HighlightLayer,
    HideProps,
    ShowProps,
    Confirm,
    LastOutline,
    Underside,
    Overlay(OverlayKind),
    History,
    AddBookmark,
    ImportModel,
    Snap,
    FitGround,
    PlayTest,
    PlayFromSpawn,
    Jump,
    Cast(Kind),
    Push,
    FirstPerson,
    Respawn,
    PlaySettings,
    WorldMap,
    GoTo,
    Resize,
    Problems,
    NextConflict,
    PreviousConflict,
    FlipConflict,
    TakeSide,
    ClearArea,
    Compare,
    StopComparing,
    SaveComparison,
    Budgets,
    SetUpVersionControl,
    ResolveVersionControl,
    Bake,
    ShowBaked,
    FlipBaked,
    Preferences,
    LargerInterface,
    SmallerInterface,
    Find,
    Help,
    Welcome,
}

impl Command {
    /// Each menu's title, and its groups of commands.
    pub fn menus() -> [(&'static str, Vec<Vec<Self>>); 10] {
        use Command::*;
        let shadings = <Shading as clap::ValueEnum>::value_variants();
        [
            (
                "File",
                vec![
                    vec![New, Open],
                    vec![Save, SaveAs, SaveHistory],
                    vec![ImportHeightmap, ImportMaterial, ImportModel, LoadTip, LoadStamp],
                    vec![Export, ExportKit, Capture],
                    vec![Quit],
                ],
            ),
            (
                "Edit",
                vec![
                    vec![Undo, Redo, History],
                    vec![Confirm, LastOutline],
                    vec![Duplicate, Reroll, Delete],
                    vec![SelectAll, Cancel],
                    vec![Group, Ungroup, BringForward, SendBackward],
                    vec![Snap, FitGround, HideProps, ShowProps],
                    vec![Resize, Preferences],
                ],
            ),
            (
                "Tools",
                vec![
                    ToolMode::VARIANTS.iter().copied().flat_map(ToolMode::tools).map(Choose).collect(),
                    vec![Smaller, Larger, Weaker, Stronger, Pick, Underside],
                    vec![Symmetry, PlaceCentre, MakeCopies],
                ],
            ),
            ("Layer", vec![vec![AddLayer, MergeLayerDown, DeleteLayer], vec![PeekLayer, HighlightLayer]]),
            (
                "Lava",
                vec![
                    vec![Play, Rewind, Loop, Ghosts],
                    vec![Record, Animate, AddPhase, CopyKeys, PasteKeys],
                    vec![FlipLook, LoadLook, SaveLook, ImportRamp],
                    vec![Heat(LavaRenderMode::Simplex), Heat(LavaRenderMode::Classic)],
                ],
            ),
            (
                "View",
                vec![
                    vec![WorldMap, GoTo],
                    vec![Focus, FrameArena, TopDown, Overview, AddBookmark],
                    OverlayKind::VARIANTS.iter().copied().map(Overlay).collect(),
                    shadings.iter().copied().map(Show).collect(),
                    vec![Flow],
                ],
            ),
            (
                "Play",
                vec![
                    vec![PlayTest, PlayFromSpawn, PlaySettings],
                    vec![Jump, Cast(Kind::Puddle), Cast(Kind::Clearing), Push, FirstPerson, Respawn],
                ],
            ),
            (
                "Team",
                vec![
                    vec![Problems, Budgets],
                    vec![NextConflict, PreviousConflict, FlipConflict, TakeSide],
                    vec![ClearArea, Compare, SaveComparison, StopComparing],
                    vec![SetUpVersionControl, ResolveVersionControl],
                ],
            ),
            ("Bake", vec![vec![Bake], vec![ShowBaked, FlipBaked]]),
            ("Help", vec![vec![Find, Help, Welcome], vec![LargerInterface, SmallerInterface]]),
        ]
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::menus().into_iter().flat_map(|(_, groups)| groups).flatten()
    }

    fn row(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::New => ("New…", &["Ctrl+N"]),
            Self::Open => ("Open…", &["Ctrl+O"]),
            Self::Save => ("Save", &["Ctrl+S"]),
            Self::SaveAs => ("Save As…", &["Ctrl+Shift+S"]),
            Self::SaveHistory => ("Save History as Script…", &[]),
            Self::Quit => ("Quit", &["Ctrl+Q"]),
            Self::Undo => ("Undo", &["Ctrl+Z"]),
            Self::Redo => ("Redo", &["Ctrl+Shift+Z", "Ctrl+Y"]),
            Self::Cancel => ("Cancel or Deselect", &["Escape"]),
            Self::Reroll => ("Reroll", &["R"]),
            Self::Delete => ("Delete", &["Delete", "Backspace"]),
            Self::ImportHeightmap => ("Import Heightmap…", &[]),
            Self::Export => ("Export…", &[]),
            Self::Capture => ("Save Still or Clip…", &[]),
            Self::ExportKit => ("Export Lava Kit…", &[]),
            Self::Duplicate => ("Duplicate", &["Ctrl+D"]),
            Self::SelectAll => ("Select All", &["Ctrl+A"]),
            Self::Group => ("Group", &["Ctrl+G"]),
            Self::Ungroup => ("Ungroup", &["Ctrl+Shift+G"]),
            Self::BringForward => ("Bring Forward", &["PageUp"]),
            Self::SendBackward => ("Send Backward", &["PageDown"]),
            Self::Symmetry => ("Symmetry", &["X"]),
            Self::PlaceCentre => ("Place Centre of Symmetry", &[]),
            Self::MakeCopies => ("Add the Missing Symmetry Copies", &[]),
            Self::AddPhase => ("Add a Phase", &[]),
            Self::FrameArena => ("Frame the Arena", &["Shift+F"]),
            Self::Play => ("Play or Pause", &["K"]),
            Self::Rewind => ("Back to the Start", &["J"]),
            Self::Loop => ("Loop", &[]),
            Self::Record => ("Auto Key", &["O"]),
            Self::Ghosts => ("Onion Skin", &["G"]),
            Self::Animate => ("Close In or Spread", &[]),
            Self::CopyKeys => ("Copy Keys", &["Ctrl+C"]),
            Self::PasteKeys => ("Paste Keys", &["Ctrl+V"]),
            Self::FlipLook => ("Swap the Two Looks", &["B"]),
            Self::LoadLook => ("Load Look…", &[]),
            Self::SaveLook => ("Save Look…", &[]),
            Self::ImportRamp => ("Import Ramp…", &[]),
            Self::Heat(LavaRenderMode::Simplex) => ("Simplex Lava", &[]),
            Self::Heat(LavaRenderMode::Classic) => ("Classic Lava", &[]),
            Self::Choose(tool) => (tool.name(), tool.info().keys),
            Self::Smaller => ("Smaller Brush", &["["]),
            Self::Larger => ("Larger Brush", &["]"]),
            Self::Weaker => ("Weaker Brush", &["-"]),
            Self::Stronger => ("Stronger Brush", &["=", "Plus"]),
            Self::Pick => ("Pick Height or Material", &["I"]),
            Self::Focus => ("Focus", &["F"]),
            Self::TopDown => ("Top-Down", &["T"]),
            Self::Overview => ("Starting View", &["Home"]),
            Self::Show(Shading::Shaded) => ("Shaded", &[]),
            Self::Show(Shading::Lod) => ("Levels of Detail", &[]),
            Self::Show(Shading::Variant) => ("Shader Variants", &[]),
            Self::Show(Shading::Slope) => ("Slope", &[]),
            Self::Show(Shading::Wireframe) => ("Wireframe", &[]),
            Self::Show(Shading::Mask) => ("Mask", &[]),
            Self::Flow => ("Flowing Lava", &[]),
            Self::ImportMaterial => ("Import Material…", &[]),
            Self::LoadTip => ("Load Brush Tip…", &[]),
            Self::LoadStamp => ("Load Land Stamp…", &[]),
            Self::AddLayer => ("New Layer", &["Ctrl+Shift+N"]),
            Self::MergeLayerDown => ("Merge Layer Down", &["Ctrl+E"]),
            Self::DeleteLayer => ("Delete Layer", &[]),
            Self::PeekLayer => ("Peek Under the Layer", &["Shift+P"]),
            Self::HighlightLayer => ("Highlight the Layer", &["Shift+L"]),
            Self::HideProps => ("Hide Props", &["Ctrl+H"]),
            Self::ShowProps => ("Show Hidden Props", &["Ctrl+Shift+H"]),
            Self::Confirm => ("Apply Outline or Path", &["Enter"]),
            Self::LastOutline => ("Use the Last Outline", &[]),
            Self::Underside => ("Brush the Underside", &["U"]),
            Self::Overlay(OverlayKind::Contours) => ("Contours", &["F2"]),
            Self::Overlay(OverlayKind::Slope) => ("Slope Overlay", &["F3"]),
            Self::Overlay(OverlayKind::Grid) => ("Tile and Patch Grid", &["F4"]),
            Self::Overlay(OverlayKind::Materials) => ("Material Count", &["F5"]),
            Self::Overlay(OverlayKind::Walkable) => ("Walkable Ground", &["F9"]),
            Self::History => ("History", &["H"]),
            Self::AddBookmark => ("Bookmark This View", &["Ctrl+B"]),
            Self::ImportModel => ("Import Model…", &[]),
            Self::Snap => ("Snap to Grid", &[]),
            Self::FitGround => ("Level the Ground Under Props", &[]),
            Self::PlayTest => ("Play-test", &["P"]),
            Self::PlayFromSpawn => ("Play from a Spawn Point", &["Ctrl+P"]),
            Self::Jump => ("Jump, in a Play-test", &["Space"]),
            Self::Cast(Kind::Clearing) => ("Cast a Clearing", &["2"]),
            Self::Cast(_) => ("Cast a Puddle", &["1"]),
            Self::Push => ("Cast a Push", &["3"]),
            Self::FirstPerson => ("First-Person", &["V"]),
            Self::PlaySettings => ("Play Settings", &[]),
            Self::Respawn => ("Respawn", &["R"]),
            Self::WorldMap => ("World Map", &["M"]),
            Self::GoTo => ("Go to Coordinates…", &["Ctrl+L"]),
            Self::Resize => ("Grow or Crop the Map…", &[]),
            Self::Problems => ("Problems", &["F8"]),
            Self::NextConflict => ("Next Conflict", &["F7"]),
            Self::PreviousConflict => ("Previous Conflict", &["F6"]),
            Self::FlipConflict => ("Flip Ours and Theirs", &["Y"]),
            Self::TakeSide => ("Take the Side Shown", &[]),
            Self::ClearArea => ("Clear the Work Area", &[]),
            Self::Compare => ("Compare with Another Map…", &[]),
            Self::StopComparing => ("Stop Comparing", &[]),
            Self::SaveComparison => ("Save an Image of the Changes…", &[]),
            Self::Budgets => ("Budgets…", &[]),
            Self::SetUpVersionControl => ("Set Up git or Subversion", &[]),
            Self::ResolveVersionControl => ("Merge and Mark Resolved", &[]),
            Self::Bake => ("Bake…", &[]),
            Self::ShowBaked => ("Preview the Bake", &["F10"]),
            Self::FlipBaked => ("Flip Live and Baked", &["Z"]),
            Self::Preferences => ("Preferences…", &["Ctrl+,"]),
            Self::LargerInterface => ("Larger Interface", &["Ctrl+=", "Ctrl+Plus"]),
            Self::SmallerInterface => ("Smaller Interface", &["Ctrl+-"]),
            Self::Find => ("Find a Command…", &["Ctrl+K", "Ctrl+Shift+P"]),
            Self::Help => ("Controls and Shortcuts", &["F1"]),
            Self::Welcome => ("Welcome", &[]),
        }
    }

    pub fn label(self) -> &'static str {
        self.row().0
    }

    /// Extra words that the command palette matches, besides the label and the menu.
    pub fn search_words(self) -> &'static str {
        match self {
            Self::Choose(tool) => tool.info().search_words,
            Self::ImportHeightmap => "terrain dem lidar geotiff raw srtm",
            Self::ImportModel => "gltf glb mesh",
            Self::Capture => "screenshot render picture gif png video turntable",
            Self::Export => "unity unreal godot gltf geotiff engine",
            Self::Bake => "build lightmap navmesh mesh",
            Self::Problems => "check validate errors accept",
            Self::Resize => "resize expand",
            Self::Focus | Self::Overview | Self::FrameArena => "zoom frame camera",
            Self::PlaySettings => "speed jump health damage bots",
            Self::Push => "knock-back knockback",
            Self::LargerInterface | Self::SmallerInterface => "zoom scale text",
            Self::Preferences => "settings options trackpad hints log quality full fast draft about version",
            Self::Help => "keyboard keys rebind hotkeys mouse",
            Self::Welcome => "recent samples templates",
            Self::PeekLayer => "compare before after solo",
            Self::Quit => "exit close",
            _ => "",
        }
    }

    pub(super) fn default_keys(self) -> &'static [&'static str] {
        self.row().1
    }

    /// Whether the command applies in a play-test, or while editing. Commands of different modes may share a key.
    pub fn is_available(self, is_playing: bool) -> bool {
        match self {
            Self::Jump | Self::Cast(_) | Self::Push | Self::FirstPerson | Self::Respawn => is_playing,
            Self::PlaySettings => true,
            Self::PlayTest | Self::Cancel | Self::TopDown | Self::Help | Self::Save | Self::Quit => true,
            Self::Find | Self::Preferences | Self::LargerInterface | Self::SmallerInterface => true,
            _ => !is_playing,
        }
    }

    /// Whether holding its key repeats the command.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Smaller | Self::Larger | Self::Weaker | Self::Stronger)
    }
}
