//! Starting the editor, and ending it after a panic.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use winit::event_loop::EventLoop;

use super::{Shell, ShellEvent, crash};
use crate::assets;
use crate::editor::waker::Waker;
use crate::editor::{Command, Editor, Folders};
use crate::error::{Error, Result};
use crate::lava::LavaRenderMode;
use crate::progress::Progress;
use crate::script::SampleMap;
use crate::store::Document;
use crate::ui::app::App;
use crate::ui::dialogs::FileCommands;
use crate::ui::theme;

pub(crate) struct Launch {
    /// The map to open. Without one, the editor opens a copy of the sample arena.
    pub map: Option<PathBuf>,
    pub lava: Option<LavaRenderMode>,
    pub folders: Option<Folders>,
    /// If set, it is called once all the terrain in the active region has been drawn, and the editor then exits.
    pub on_first_frame: Option<fn()>,
}

pub(super) fn event_loop<T>() -> Result<EventLoop<T>> {
    let no_display =
        |_| Error::new("the editor found no display; `caldera --help` lists the commands that need none");
    EventLoop::with_user_event().build().map_err(no_display)
}

impl Launch {
    pub fn run(self) -> Result<()> {
        let Self { map, lava, folders, on_first_frame: on_first_picture } = self;
        let opened =
            map.as_deref().map(crate::mergetool::open_or_merge).transpose()?.map(Document::with_attachments);
        let events = event_loop()?;
        if let Some(Folders { cache, log, .. }) = &folders {
            assets::set_cache_dir(cache);
            if let Err(cause) = crash::start_log(log) {
                eprintln!("warning: {}: {cause}; nothing will be logged", log.display());
            }
        }
        log::info!("Caldera {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
        let proxy = events.create_proxy();
        let wake: Waker = Arc::new(move || {
            // This fails only once the event loop has ended.
            let _ = proxy.send_event(ShellEvent::Wake);
        });
        let ctx = context(wake.clone());
        let wake_on_panic = wake.clone();
        crash::install_panic_hook(move || wake_on_panic());

        // The map loads while the window and its GPU device are created.
        let loading = thread::spawn(move || {
            let document = opened.map_or_else(|| SampleMap::Arena.make(&Progress::default()), Ok)?;
            assets::built_in_textures();
            Ok(Editor::new(document, wake))
        });
        let log = folders.as_ref().map(|folders| folders.log.clone());
        let start = move || {
            let editor: Result<Editor> = loading.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            let mut app = App::new(editor?, FileCommands::new(true), folders, lava);
            app.editor.is_starting = true;
            if map.is_none() && app.preferences.welcomes {
                app.help.perform(Command::Welcome, &mut app.editor, &mut app.preferences);
            }
            Ok(app)
        };
        let mut shell = Shell::new(ctx, events.create_proxy(), Box::new(start), on_first_picture);
        match panic::catch_unwind(AssertUnwindSafe(|| events.run_app(&mut shell))) {
            Ok(ended) => ended.map_err(Error::new).and(shell.outcome),
            Err(_) => Err(report_crash(shell.abandon(), log)),
        }
    }
}

fn context(wake: Waker) -> egui::Context {
    let ctx = egui::Context::default();
    let main_thread = thread::current().id();
    theme::install(&ctx);
    // The main thread's own requests come back in each frame's output.
    ctx.set_request_repaint_callback(move |_| {
        if thread::current().id() != main_thread {
            wake();
        }
    });
    ctx
}

/// Autosaves, and reports the crash in a message box too: an editor started from a menu has no terminal.
fn report_crash(app: Option<App>, log: Option<PathBuf>) -> Error {
    let recovery_advice = app.map(|mut app| {
        let failure = app.editor.context.map.autosave_now().err();
        crash::recovery_advice(&app.editor.context.map, failure, log.as_deref())
    });
    let message = format!("Caldera met a bug, and has stopped. {}", recovery_advice.unwrap_or_default());
    log::error!("{message}");
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Caldera");
    dialog.set_description(&message).show();
    Error::new(message)
}
