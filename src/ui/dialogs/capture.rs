//! The dialog that saves a still or a clip of the view.

use egui::Ui;
use glam::UVec2;

use crate::capture::{Capture, Clip};
use crate::check::pluralise;
use crate::editor::{Editor, ToolContext};
use crate::ui::widgets::number::NumberField;
use crate::ui::{theme, widgets};

const WIDTH: f32 = 380.0;
const DEFAULT_CLIP_SECONDS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CaptureKind {
    Still,
    Timeline,
    Turntable,
}

const KINDS: [(CaptureKind, &str, &str); 3] = [
    (CaptureKind::Still, "Still", "One picture of the view, at the playhead"),
    (CaptureKind::Timeline, "Timeline", "A span of the timeline, from where the camera is"),
    (CaptureKind::Turntable, "Turntable", "The camera circles the middle of the view once"),
];
const FORMATS: [(bool, &str, &str); 2] = [
    (true, "GIF", "One looping file, in 255 colours"),
    (false, "Numbered PNGs", "A folder of frames, for a video editor"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CaptureForm {
    kind: CaptureKind,
    is_gif: bool,
    /// A still's size, and a clip's.
    sizes: [UVec2; 2],
    from: f64,
    clip: Clip,
}

impl Default for CaptureForm {
    fn default() -> Self {
        Self {
            kind: CaptureKind::Still,
            is_gif: true,
            sizes: [UVec2::new(1920, 1080), UVec2::new(640, 360)],
            from: 0.0,
            clip: Clip { until: DEFAULT_CLIP_SECONDS, fps: 20.0, speed: 1.0, is_turntable: false },
        }
    }
}

impl CaptureForm {
    /// Moves the span to the playhead.
    pub fn start_at(&mut self, cx: &ToolContext) {
        let length = (self.clip.until - self.from).max(0.1);
        self.from = cx.timeline.seconds;
        self.clip.until = self.from + length;
    }

    /// The extension of the file to choose, or `None` for a folder.
    pub fn extension(self) -> Option<&'static str> {
        if self.kind == CaptureKind::Still { Some("png") } else { self.is_gif.then_some("gif") }
    }

    pub fn capture(self, editor: &Editor) -> Capture {
        let (cx, scene) = (&editor.context, editor.scene());
        let is_clip = self.kind != CaptureKind::Still;
        Capture {
            size: self.sizes[usize::from(is_clip)],
            camera: scene.camera,
            pivot: cx.view.controller.pivot_ahead(cx.map.committed()),
            shading: scene.shading,
            lava_mode: scene.lava_mode,
            is_baked: editor.display.shows_baked == Some(true),
            skip_hidden_shapes: true,
            seconds: if is_clip { self.from } else { scene.arena_seconds },
            flow_seconds: scene.flow_seconds,
            flow_offsets: scene.flow_offsets.to_vec(),
            clip: is_clip.then_some(Clip { is_turntable: self.kind == CaptureKind::Turntable, ..self.clip }),
        }
    }

    /// Returns `Some(true)` to choose a file, `Some(false)` to cancel, or `None` while the dialog stays open.
    pub fn show(&mut self, ctx: &egui::Context, editor: &Editor) -> Option<bool> {
        let ([save, cancel], escaped) = widgets::dialog(ctx, "Save Still or Clip", WIDTH, |ui| {
            widgets::segmented_control(ui, &mut self.kind, &KINDS);
            let size = &mut self.sizes[usize::from(self.kind != CaptureKind::Still)];
            for (name, side) in [("Width", &mut size.x), ("Height", &mut size.y)] {
                let mut pixels = *side as f32;
                NumberField::integer(name, " px", 16.0..=*Capture::SIDE.end() as f32, "The picture's size")
                    .row(ui, &mut pixels);
                *side = pixels as u32;
            }
            if self.kind != CaptureKind::Still {
                self.clip_fields(ui);
            }
            let frames =
                self.capture(editor).check(format!("picture.{}", self.extension().unwrap_or("png")).as_ref());
            match &frames {
                Ok(1) => ui.weak("It is drawn at full quality, without the editor's overlays."),
                Ok(frames) => {
                    let seconds = f64::from(*frames) / self.clip.fps;
                    ui.weak(format!(
                        "{}, {seconds:.1} s. You can go on editing meanwhile.",
                        pluralise(*frames as usize, "frame")
                    ))
                }
                Err(cause) => {
                    ui.colored_label(theme::DANGER, cause.to_string().replace("`--size`", "the size"))
                }
            };
            ui.separator();
            widgets::from_right(ui, |ui| {
                let label =
                    if self.extension().is_some() { "Choose a File…" } else { "Choose a Folder…" };
                [
                    ui.add_enabled_ui(frames.is_ok(), |ui| widgets::default_button(ui, label)).inner,
                    ui.button("Cancel").clicked(),
                ]
            })
        });
        (save || cancel || escaped).then_some(save)
    }

    fn clip_fields(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Clip");
        let fields = [
            (NumberField::seconds("From", 0.0..=1e6, "Where on the timeline it starts"), &mut self.from),
            (NumberField::seconds("Until", 0.0..=1e6, "Where on the timeline it ends"), &mut self.clip.until),
            (
                NumberField::factor("Timeline speed", 0.1..=1000.0, "Above 1 it is a time lapse"),
                &mut self.clip.speed,
            ),
            (
                NumberField::integer("Frame rate", " fps", 1.0..=240.0, "The frames in a second of the clip"),
                &mut self.clip.fps,
            ),
        ];
        for (field, value) in fields {
            widgets::labelled(ui, field.name(), |ui| field.precise_field(ui, value));
        }
        widgets::segmented_control(ui, &mut self.is_gif, &FORMATS);
    }
}
