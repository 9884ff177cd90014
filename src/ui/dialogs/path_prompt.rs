//! Asks for a path with the native file dialog, or with a text field where there is no native dialog.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use egui::{Key, TextEdit, Ui};

use super::capture::CaptureForm;
use super::export::ExportForm;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::export::ExportTarget;
use crate::formats::gltf;
use crate::formats::raster::RasterFormat;
use crate::script::look_file;
use crate::store::Document;
use crate::ui::{theme, widgets};

/// rfd returns `None` both for Cancel and when there is no native dialog; nobody cancels faster than this.
const MIN_CANCEL_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathPurpose {
    Open,
    SaveAs,
    SaveHistory,
    LoadLook,
    SaveLook,
    ImportRamp,
    ImportHeightmap,
    AddWeightMaps,
    Export(ExportForm),
    Capture(CaptureForm),
    Bake,
    ImportMaterial,
    ImportModel,
    LoadTip,
    LoadStamp,
    Compare,
    SaveComparison,
}

impl PathPurpose {
    /// The dialog's title, its prompt, and its button's label.
    fn labels(self) -> [&'static str; 3] {
        match self {
            Self::Open => ["Open Map", "The map's folder", "Open"],
            Self::SaveAs => ["Save Map As", "A new folder for the map", "Save"],
            Self::SaveHistory => ["Save History as Script", "The script's file", "Save"],
            Self::LoadLook => ["Load Look", "The look's file", "Load"],
            Self::SaveLook => ["Save Look", "The look's file", "Save"],
            Self::ImportRamp => ["Import Ramp", "A gradient image, or a .ggr, .gpl or .hex file", "Import"],
            Self::ImportHeightmap => {
                ["Import Heightmap", "An image, a GeoTIFF, a RAW file or an elevation grid", "Open"]
            }
            Self::AddWeightMaps => {
                ["Add Weight Map", "A mask, or an image with a material in each channel", "Add"]
            }
            Self::Export(ExportForm { target: ExportTarget::Lava, .. }) => {
                ["Export Lava Kit", "A folder for the kit", "Export"]
            }
            Self::Export(_) => ["Export", "A folder for the files", "Export"],
            Self::Capture(form) if form.extension().is_none() => {
                ["Save Frames", "A folder for the frames", "Save"]
            }
            Self::Capture(_) => ["Save Still or Clip", "The picture's file", "Save"],
            Self::Bake => ["Bake", "A new folder, or that of an earlier bake", "Bake"],
            Self::ImportMaterial => ["Import Material", "One image of a set, or a folder of sets", "Import"],
            Self::ImportModel => ["Import Model", "The .glb or .gltf file", "Import"],
            Self::Compare => ["Compare with Another Map", "The other map's folder", "Compare"],
            Self::SaveComparison => ["Save an Image of the Changes", "The PNG file", "Save"],
            Self::LoadStamp => ["Load Land Stamp", "A heightmap or an image", "Load"],
            Self::LoadTip => {
                ["Load Brush Tip", "An image or a heightmap, in which white is the full strength", "Load"]
            }
        }
    }
}

pub(crate) enum PathAnswer {
    /// Holds at least one path.
    Chosen(Vec<PathBuf>),
    Cancelled,
}

pub(super) struct PathPrompt {
    pub purpose: PathPurpose,
    /// While the native dialog is open, this receives the chosen paths and how long the dialog took.
    system: Option<Receiver<(Option<Vec<PathBuf>>, Duration)>>,
    /// The folder that relative paths start from.
    folder: PathBuf,
    typed: String,
    is_new: bool,
    problem: Option<String>,
    /// A file that the user has been told will be replaced.
    warned_of: Option<PathBuf>,
}

impl PathPrompt {
    pub fn new(
        ctx: &egui::Context,
        purpose: PathPurpose,
        folder: PathBuf,
        name: &str,
        uses_system_dialog: bool,
    ) -> Self {
        let system = uses_system_dialog.then(|| open_system_dialog(ctx.clone(), purpose, &folder, name));
        Self {
            purpose,
            system,
            typed: folder.join(name).display().to_string(),
            folder,
            is_new: true,
            problem: None,
            warned_of: None,
        }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Option<PathAnswer> {
        if let Some((chosen, took)) = self.system.as_ref().and_then(|system| system.try_recv().ok()) {
            self.system = None;
            match chosen.filter(|paths| !paths.is_empty()) {
                Some(paths) => return Some(PathAnswer::Chosen(paths)),
                None if took > MIN_CANCEL_TIME => return Some(PathAnswer::Cancelled),
                None => {}
            }
        }
        let [title, ..] = self.purpose.labels();
        let contents = |ui: &mut Ui| if self.system.is_some() { self.waiting(ui) } else { self.typing(ui) };
        let (answer, escaped) = widgets::dialog(ctx, title, theme::DIALOG_WIDTH + 100.0, contents);
        answer.or(escaped.then_some(PathAnswer::Cancelled))
    }

    fn waiting(&mut self, ui: &mut Ui) -> Option<PathAnswer> {
        ui.weak("Choose in the file dialog.");
        widgets::from_right(ui, |ui| {
            if ui.button("Type a Path Instead").clicked() {
                self.system = None;
            }
            ui.button("Cancel").clicked().then_some(PathAnswer::Cancelled)
        })
    }

    fn typing(&mut self, ui: &mut Ui) -> Option<PathAnswer> {
        let [_, prompt, verb] = self.purpose.labels();
        ui.weak(prompt);
        let field = ui
            .add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).margin(6))
            .accessible_name("Path");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // A dialog's first frame is a sizing pass, which cannot take the focus.
        if (self.is_new && !ui.is_sizing_pass()) || entered {
            self.is_new = false;
            field.request_focus();
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::DANGER, problem);
        }
        ui.add_space(4.0);
        widgets::from_right(ui, |ui| {
            if ui.add(widgets::primary_button(verb)).clicked() || entered {
                match self.typed_path() {
                    Ok(path) => return Some(PathAnswer::Chosen(vec![path])),
                    Err(problem) => self.problem = Some(problem.to_string()),
                }
            }
            ui.button("Cancel").clicked().then_some(PathAnswer::Cancelled)
        })
    }

    fn typed_path(&mut self) -> Result<PathBuf> {
        // Explorer's "Copy as path" adds quotes.
        let typed = Path::new(self.typed.trim().trim_matches('"'));
        ensure!(!typed.as_os_str().is_empty(), "Type a path.");
        let path = match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.folder.join(typed),
        };
        match self.purpose {
            // Opening it will merge it.
            PathPurpose::Open
                if Document::open(&path).is_err_and(|cause| cause.kind() == ErrorKind::UnresolvedMerge) => {}
            PathPurpose::Open | PathPurpose::Compare => {
                Document::open(&path)?;
            }
            PathPurpose::SaveAs => Document::require_vacant(&path)?,
            PathPurpose::ImportMaterial if path.is_dir() => {}
            PathPurpose::Bake => {}
            PathPurpose::LoadLook
            | PathPurpose::ImportRamp
            | PathPurpose::ImportMaterial
            | PathPurpose::ImportModel
            | PathPurpose::ImportHeightmap
            | PathPurpose::AddWeightMaps
            | PathPurpose::LoadTip
            | PathPurpose::LoadStamp => {
                ensure!(path.is_file(), Error::new("there is no such file").in_file(&path));
            }
            PathPurpose::SaveHistory
            | PathPurpose::SaveLook
            | PathPurpose::Export(_)
            | PathPurpose::Capture(_)
            | PathPurpose::SaveComparison => {
                let is_confirmed =
                    !path.exists() || self.warned_of.replace(path.clone()).as_ref() == Some(&path);
                ensure!(
                    is_confirmed,
                    "{} exists. {} again to replace it.",
                    path.display(),
                    self.purpose.labels()[2]
                );
            }
        }
        Ok(path)
    }
}

/// Adds a filter in both letter cases, as Linux is case-sensitive, and "All files", as formats go by content.
fn filtered(dialog: rfd::FileDialog, name: &str, extensions: &[&str]) -> rfd::FileDialog {
    let both = extensions.iter().flat_map(|extension| [extension.to_lowercase(), extension.to_uppercase()]);
    // macOS has no menu of filters, and allows only what all of them list.
    if cfg!(target_os = "macos") {
        return dialog;
    }
    dialog.add_filter(name, &Vec::from_iter(both)).add_filter("All files", &["*"])
}

/// Opens the native dialog on its own thread, so that the window keeps drawing.
fn open_system_dialog(
    ctx: egui::Context,
    purpose: PathPurpose,
    folder: &Path,
    name: &str,
) -> Receiver<(Option<Vec<PathBuf>>, Duration)> {
    let dialog =
        rfd::FileDialog::new().set_title(purpose.labels()[0]).set_directory(folder).set_file_name(name);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let opened = Instant::now();
        let one = |path: Option<PathBuf>| path.map(|path| vec![path]);
        let rasters = Vec::from_iter(RasterFormat::extensions().map(|(extension, _)| extension));
        let images = RasterFormat::image_extensions();
        let chosen = match purpose {
            PathPurpose::Open | PathPurpose::Compare | PathPurpose::Bake => one(dialog.pick_folder()),
            PathPurpose::SaveComparison => one(dialog.add_filter("PNG image", &["png"]).save_file()),
            PathPurpose::SaveAs | PathPurpose::Export(_) => one(dialog.save_file()),
            PathPurpose::Capture(form) => one(match form.extension() {
                Some(extension) => dialog.add_filter("Picture", &[extension]).save_file(),
                None => dialog.save_file(),
            }),
            PathPurpose::LoadLook => one(dialog.add_filter("Lava look", &["ron"]).pick_file()),
            PathPurpose::SaveLook => one(dialog.add_filter("Lava look", &["ron"]).save_file()),
            PathPurpose::ImportRamp => {
                let ramps = [&look_file::RAMP_EXTENSIONS[..], &images].concat();
                one(filtered(dialog, "Gradients and palettes", &ramps).pick_file())
            }
            PathPurpose::SaveHistory => one(dialog.add_filter("Edit script", &["ron"]).save_file()),
            PathPurpose::ImportMaterial => filtered(dialog, "Images", &images).pick_files(),
            PathPurpose::ImportHeightmap => one(filtered(dialog, "Heightmaps", &rasters).pick_file()),
            PathPurpose::AddWeightMaps => filtered(dialog, "Weight maps", &rasters).pick_files(),
            PathPurpose::ImportModel => dialog.add_filter("glTF models", &gltf::EXTENSIONS).pick_files(),
            PathPurpose::LoadTip | PathPurpose::LoadStamp => {
                one(filtered(dialog, "Images and heightmaps", &rasters).pick_file())
            }
        };
        if sender.send((chosen, opened.elapsed())).is_ok() {
            ctx.request_repaint();
        }
    });
    receiver
}
