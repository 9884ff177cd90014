//! The editor on an X server of its own, driven by xdotool.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::accessibility::ScreenReader;
use crate::common::{PROGRAM, Sandbox, expect};

pub type Pixel = (i32, i32);

/// A point of the 3D view: the pixels to the right of its middle, and down from its top.
#[derive(Clone, Copy)]
pub struct InView(pub i32, pub i32);

#[derive(Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// The point at this fraction of its width, halfway down.
    pub fn along(self, fraction: f32) -> Pixel {
        (self.x + (self.width as f32 * fraction) as i32, self.y + self.height / 2)
    }
}

/// A process that is killed when dropped.
pub struct Stopped(pub Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never came true that {what}");
        sleep(Duration::from_millis(50));
    }
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

pub struct Desktop {
    pub editor: Stopped,
    reader: ScreenReader,
    _server: Stopped,
    pub display: String,
    pub window: String,
    /// The middle of the 3D view's top edge, which stays put when the dock opens.
    view_origin: Pixel,
    pub sandbox: Sandbox,
}

impl Desktop {
    /// A stand-in for zenity chooses the folder `my map` in every file dialog.
    pub fn open(sandbox: Sandbox, arguments: &[&str]) -> Self {
        sandbox.write("zenity", "#!/bin/sh\necho \"$XDG_CONFIG_HOME/my map\"\n");
        fs::set_permissions(sandbox.path("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
        let options =
            Vec::from_iter("-displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset -fbdir .".split(' '));
        let spawned = sandbox.command("Xvfb", &options).stdout(Stdio::piped()).spawn();
        let mut server = Stopped(spawned.expect("Xvfb, which scripts/test installs"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let reader = ScreenReader::start(&sandbox, &display);
        let mut editor = sandbox.command(PROGRAM, arguments);
        editor.env("DISPLAY", &display).env("PATH", sandbox.path("")).env("WINIT_X11_SCALE_FACTOR", "1");
        reader.attach(&mut editor);
        let editor = Stopped(editor.spawn().unwrap());
        let mut desktop = Self {
            editor,
            reader,
            _server: server,
            display,
            window: String::new(),
            view_origin: (0, 0),
            sandbox,
        };
        desktop.window = desktop.xdotool("search --sync --onlyvisible --name Caldera");
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        let view = desktop.control("Viewport");
        desktop.view_origin = (view.along(0.5).0, view.y);
        desktop
    }

    /// Quits without saving, and opens the editor again with the same preferences.
    pub fn restart(self, arguments: &[&str]) -> Self {
        let Self { editor, sandbox, .. } = self;
        drop(editor);
        Self::open(sandbox, arguments)
    }

    pub fn xdotool(&self, words: &str) -> String {
        let arguments: Vec<&str> = ["90", "xdotool"].into_iter().chain(words.split(' ')).collect();
        let output = expect(self.sandbox.command("timeout", &arguments).env("DISPLAY", &self.display), 0);
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Waits for a control to show, and to stop moving.
    pub fn control(&self, name: &str) -> Rect {
        let mut last = None;
        wait_for(&format!("{name:?} shows"), || {
            let found = self.reader.find(name);
            let is_still = std::mem::replace(&mut last, found) == found;
            found.filter(|_| is_still)
        })
    }

    pub fn pixel(&self, InView(right, down): InView) -> Pixel {
        (self.view_origin.0 + right, self.view_origin.1 + down)
    }

    pub fn wait_for_title(&self, title: &str) {
        eventually(&format!("the title is {title}"), || {
            self.xdotool(&format!("getwindowname {}", self.window)) == title
        });
    }

    /// The mean red, green and blue between two corners, from the server's framebuffer in XWD format.
    pub fn colour(&self, [from, to]: [Pixel; 2]) -> [usize; 3] {
        let dump = fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let start = field(0) + 12 * field(19);
        let row_bytes = field(12);
        let row = |y: i32| (from.0..=to.0).map(move |x| start + y as usize * row_bytes + 4 * x as usize);
        let pixels = Vec::from_iter((from.1..=to.1).flat_map(row));
        [2, 1, 0].map(|channel| {
            pixels.iter().map(|pixel| usize::from(dump[pixel + channel])).sum::<usize>() / pixels.len()
        })
    }

    pub fn colour_in_view(&self, corners: [InView; 2]) -> [usize; 3] {
        self.colour(corners.map(|corner| self.pixel(corner)))
    }

    /// The clock ticks that all of the editor's threads have used.
    fn processor_time(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.editor.0.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Waits until the editor uses no processor time for this long.
    pub fn wait_to_rest(&self, duration: Duration) {
        eventually("the editor rests", || {
            let before = self.processor_time();
            sleep(duration);
            self.processor_time() == before
        });
    }

    /// Clicks in an editor that has no lava in view, and waits for it to rest again.
    pub fn click_at_rest(&self, (x, y): Pixel) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.6 click 1"));
        self.wait_to_rest(Duration::from_secs(1));
    }

    /// Sends input while lava is in view. It changes in every frame, so a few changes mean that the input was seen.
    pub fn send(&self, words: &str) {
        self.xdotool(words);
        let specks = || {
            Vec::from_iter(
                (0..8).map(|i| self.colour_in_view([0, 1].map(|x| InView(100 * i - 490 + x, 610)))),
            )
        };
        for _ in 0..3 {
            let before = specks();
            eventually("the lava flows", || specks() != before);
        }
    }

    pub fn click_at(&self, (x, y): Pixel) {
        self.send(&format!("mousemove {x} {y}"));
        self.send("click 1");
    }

    /// Clicks these controls in turn.
    pub fn click(&self, names: &[&str]) {
        for name in names {
            self.click_at(self.control(name).along(0.5));
        }
    }

    pub fn drag(&self, [(x0, y0), (x1, y1)]: [Pixel; 2]) {
        self.send(&format!("mousemove {x0} {y0}"));
        self.send("mousedown 1");
        self.send(&format!(
            "mousemove {} {} sleep 0.3 mousemove {x1} {y1}",
            x0.midpoint(x1),
            y0.midpoint(y1)
        ));
        self.send("mouseup 1");
    }

    pub fn drag_in_view(&self, ends: [InView; 2]) {
        self.drag(ends.map(|end| self.pixel(end)));
    }
}
