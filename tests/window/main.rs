//! A newcomer's first minutes, by mouse, in the real window under Xvfb.
#![cfg(all(feature = "editor", target_os = "linux"))]

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use caldera::Map;
use common::{PROGRAM, Sandbox, expect, in_project};

type Pixel = (usize, usize);

/// Places in the window at its usual size.
const FILE_MENU: Pixel = (70, 15);
const OPEN_ITEM: Pixel = (110, 70);
const UNDO: Pixel = (491, 15);
const SAVE: Pixel = (575, 15);
const PAINT_TOOL: Pixel = (28, 334);
const MOUNTAIN_TOOL: Pixel = (28, 398);
const LAVA_TOOL: Pixel = (28, 548);
const SNOW: Pixel = (1396, 485);
const LOOK_TOOL: Pixel = (28, 634);
const SELECT_TOOL: Pixel = (80, 548);
const PLACE_TOOL: Pixel = (28, 698);
const SCATTER_TOOL: Pixel = (80, 698);
const PLAY_TEST: Pixel = (812, 15);
const RADIAL: Pixel = (1385, 136);
const AUTO_KEY: Pixel = (668, 697);
const ONE_MINUTE: Pixel = (706, 735);
const ORANGE_STOP: Pixel = (623, 854);
const HUE_RAIL: [Pixel; 2] = [(850, 855), (930, 855)];
const RIDGE: [Pixel; 2] = [(594, 352), (684, 352)];
const PUDDLE: [Pixel; 2] = [(464, 400), (504, 400)];
const LAKE: [Pixel; 2] = [(130, 560), (1100, 670)];

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    editor: Stopped,
    _server: Stopped,
    display: String,
    window: String,
    sandbox: Sandbox,
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        sleep(Duration::from_millis(200));
    }
}

impl Desktop {
    /// A stand-in for zenity chooses the folder `my map` in every file dialog.
    fn open(sandbox: Sandbox, arguments: &[&str]) -> Self {
        sandbox.write("zenity", "#!/bin/sh\necho \"$XDG_CONFIG_HOME/my map\"\n");
        fs::set_permissions(sandbox.path("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
        let options = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1600x1000x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
            ".",
        ];
        let mut server = Stopped(
            sandbox
                .command("Xvfb", &options)
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb, which scripts/test installs"),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
        );
        let mut editor = sandbox.command(PROGRAM, arguments);
        editor.env("DISPLAY", &display).env("PATH", sandbox.path("")).env("WINIT_X11_SCALE_FACTOR", "1");
        let mut desktop = Self {
            editor: Stopped(editor.spawn().unwrap()),
            _server: server,
            display,
            window: String::new(),
            sandbox,
        };
        desktop.window = desktop.xdotool("search --sync --onlyvisible --name Caldera");
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn xdotool(&self, words: &str) -> String {
        let arguments: Vec<&str> = ["90", "xdotool"].into_iter().chain(words.split(' ')).collect();
        String::from_utf8(
            expect(self.sandbox.command("timeout", &arguments).env("DISPLAY", &self.display), 0).stdout,
        )
        .unwrap()
        .trim()
        .into()
    }

    fn wait_for_title(&self, title: &str) {
        eventually(&format!("the title is {title}"), || {
            self.xdotool(&format!("getwindowname {}", self.window)) == title
        });
    }

    /// The mean red, green and blue between two corners, from the server's picture of its screen in XWD format.
    fn colour(&self, [from, to]: [Pixel; 2]) -> [usize; 3] {
        let dump = fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let (start, row_bytes) = (field(0) + 12 * field(19), field(12));
        let pixels: Vec<usize> = (from.1..=to.1)
            .flat_map(|y| (from.0..=to.0).map(move |x| start + y * row_bytes + 4 * x))
            .collect();
        [2, 1, 0].map(|channel| {
            pixels.iter().map(|pixel| usize::from(dump[pixel + channel])).sum::<usize>() / pixels.len()
        })
    }

    fn lake_is_red(&self) -> bool {
        let [red, _, blue] = self.colour(LAKE);
        red > blue + 30
    }

    /// Flowing lava changes in every frame, so two changes mean that a frame has seen the input sent before them.
    fn send(&self, words: &str) {
        self.xdotool(words);
        let specks = || {
            [0, 1, 2, 3, 4, 5, 6, 7]
                .map(|i| (150 + 100 * i, 640))
                .map(|(x, y)| self.colour([(x, y), (x + 1, y)]))
        };
        for _ in 0..3 {
            let before = specks();
            eventually("the lava flows", || specks() != before);
        }
    }

    fn click(&self, (x, y): Pixel) {
        self.send(&format!("mousemove {x} {y}"));
        self.send("click 1");
    }

    fn drag(&self, [(x0, y0), (x1, y1)]: [Pixel; 2]) {
        self.send(&format!("mousemove {x0} {y0}"));
        self.send("mousedown 1");
        self.send(&format!(
            "mousemove {} {} sleep 0.3 mousemove {x1} {y1}",
            x0.midpoint(x1),
            y0.midpoint(y1)
        ));
        self.send("mouseup 1");
    }
}

#[test]
fn a_newcomer_sculpts_paints_pours_recolours_undoes_saves_and_reopens() {
    let mut desktop = Desktop::open(Sandbox::new(), &[]);
    eventually("the arena shows", || desktop.lake_is_red());
    desktop.drag(RIDGE);
    desktop.wait_for_title("Untitled* - Caldera");
    desktop.click(PAINT_TOOL);
    desktop.click(SNOW);
    desktop.drag(RIDGE);
    desktop.click(LAVA_TOOL);
    desktop.drag(PUDDLE);

    desktop.click(LOOK_TOOL);
    desktop.click(ORANGE_STOP);
    desktop.drag(HUE_RAIL);
    eventually("the lava changes colour", || !desktop.lake_is_red());
    desktop.click(UNDO);
    eventually("undo brings the red back", || desktop.lake_is_red());

    desktop.click(SAVE);
    desktop.wait_for_title("my map - Caldera");
    let (saved, sample) =
        (Map::open(desktop.sandbox.path("my map")).unwrap(), Map::open(in_project("maps/arena")).unwrap());
    let island = || (400..620).flat_map(|y| (400..620).map(move |x| (f64::from(x), f64::from(y))));
    let is_snowy_ridge = |&(x, y): &(f64, f64)| {
        saved.height(x, y).unwrap() > sample.height(x, y).unwrap() + 1.0
            && saved.materials(x, y).unwrap()[0].0 == "snow"
    };
    assert!(island().filter(is_snowy_ridge).count() > 200);
    assert!(
        island()
            .filter(|&(x, y)| saved.is_lava(x, y, 0.0).unwrap() && !sample.is_lava(x, y, 0.0).unwrap())
            .count()
            > 200
    );

    // A change made outside the editor shows that Open reads the folder again.
    desktop.sandbox.apply("my map", r##"[Ramp([(0, "#000020"), (1, "#2060ff")])]"##);
    desktop.click(FILE_MENU);
    desktop.click(OPEN_ITEM);
    eventually("the map is opened again", || !desktop.lake_is_red());

    let window = &desktop.window;
    desktop.xdotool(&format!("windowsize --sync {window} 920 540 sleep 1 windowunmap --sync {window} sleep 1 windowmap --sync {window}"));
    desktop.send(&format!("windowsize --sync {window} 1440 900 windowfocus --sync {window}"));
    desktop.xdotool("key ctrl+q");
    eventually("the editor quits", || desktop.editor.0.try_wait().unwrap().is_some());
    assert!(desktop.editor.0.wait().unwrap().success());
}

#[test]
fn a_designer_keys_four_puddles_at_once_in_classic_mode() {
    let desktop = Desktop::open(Sandbox::new(), &["--lava", "classic"]);
    eventually("the arena shows", || desktop.lake_is_red());
    [LAVA_TOOL, RADIAL].into_iter().for_each(|place| desktop.click(place));
    desktop.drag(PUDDLE);
    [SELECT_TOOL, AUTO_KEY, ONE_MINUTE].into_iter().for_each(|place| desktop.click(place));
    desktop.drag([PUDDLE[0], RIDGE[0]]);
    desktop.click(SAVE);
    desktop.wait_for_title("my map - Caldera");

    let (saved, sample) =
        (Map::open(desktop.sandbox.path("my map")).unwrap(), Map::open(in_project("maps/arena")).unwrap());
    let from_middle = |[x, y]: [f64; 2]| (x - 512.0).hypot(y - 512.0);
    let added = saved.shapes().skip(sample.shapes().count());
    let journeys: Vec<[f64; 2]> =
        added.map(|(_, puddle)| [0.0, 60.0].map(|seconds| from_middle(puddle.centre(seconds)))).collect();
    assert!(
        journeys.len() == 4
            && journeys
                .iter()
                .all(|[from, to]| *from > 60.0 && (to - journeys[0][1]).abs() < 0.1 && *to < 40.0),
        "{journeys:?}"
    );
}

#[test]
fn a_map_named_on_the_command_line_is_sculpted_and_saved_by_key() {
    let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
    eventually("the grass shows", || matches!(desktop.colour(LAKE), [red, green, _] if green > red + 10));
    desktop.xdotool("mousemove 600 450 sleep 0.5 mousedown 1 sleep 0.5 mouseup 1");
    desktop.wait_for_title("map* - Caldera");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("map - Caldera");
    assert!(desktop.sandbox.files("map/tiles").keys().next().is_some());
}

#[test]
fn a_mountain_is_clicked_out_previewed_and_applied() {
    const FIT_HEIGHT: Pixel = (1260, 179);
    const SKY: [Pixel; 2] = [(620, 150), (660, 170)];
    let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
    eventually("the grass shows", || matches!(desktop.colour(LAKE), [red, green, _] if green > red + 10));
    let [_, _, blue] = desktop.colour(SKY);
    for (x, y) in [MOUNTAIN_TOOL, FIT_HEIGHT, (450, 400), (850, 400), (800, 250), (480, 250)] {
        desktop.xdotool(&format!("mousemove {x} {y} sleep 0.5 click 1"));
        desktop.wait_to_rest();
    }
    eventually("the preview hides the sky", || desktop.colour(SKY)[2] + 30 < blue);
    desktop.wait_for_title("map - Caldera");
    desktop.xdotool("key Return");
    desktop.wait_for_title("map* - Caldera");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title("map - Caldera");
    assert!(Map::open(desktop.sandbox.path("map")).unwrap().height(256.0, 290.0).unwrap() > 10.0);
}

#[test]
fn a_designer_builds_a_village_with_a_cave_and_runs_into_it() {
    const HOUSE: Pixel = (1335, 270);
    const CAVE: Pixel = (1335, 346);
    const WHOLE_VIEW: [Pixel; 2] = [(200, 100), (1100, 600)];
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "map", "--tiles", "1x1"]);
    let desktop = Desktop::open(sandbox, &["map"]);
    eventually("the grass shows", || matches!(desktop.colour(LAKE), [red, green, _] if green > red + 10));
    let click = |(x, y): Pixel| {
        desktop.xdotool(&format!("mousemove {x} {y} sleep 0.7 click 1"));
        desktop.wait_to_rest();
    };
    [PLACE_TOOL, HOUSE, (450, 430), (820, 430), CAVE, (640, 380), SCATTER_TOOL, (300, 380), (1000, 380)]
        .into_iter()
        .for_each(click);
    desktop.wait_for_title("map* - Caldera");
    eventually("the village is saved", || {
        desktop.xdotool("key ctrl+s sleep 1");
        let props = Map::open(desktop.sandbox.path("map")).unwrap().props([0.0; 2], [256.0; 2]).unwrap();
        matches!(
            ["house", "cave", "tree"].map(|model| props.iter().filter(|prop| prop.model() == model).count()),
            [2, 1, 30..1000]
        )
    });

    desktop.xdotool("mousemove 640 410 sleep 0.7 key p sleep 1 keydown shift keydown w");
    eventually(
        "crystals light the view",
        || matches!(desktop.colour(WHOLE_VIEW), [red, green, blue] if blue > red + 12 && green < 120),
    );
    desktop.xdotool("keyup w keyup shift key Escape");
    eventually(
        "the editor is back",
        || matches!(desktop.colour(LAKE), [red, green, blue] if green > red && red > blue),
    );
    desktop.wait_for_title("map - Caldera");
}

#[test]
fn an_arena_designer_plays_and_the_lava_closes_in() {
    const HEALTH: [Pixel; 2] = [(385, 838), (395, 840)];
    let desktop = Desktop::open(Sandbox::new(), &[]);
    eventually("the arena shows", || desktop.lake_is_red());
    [SELECT_TOOL, (ONE_MINUTE.0 - 40, ONE_MINUTE.1)].into_iter().for_each(|place| desktop.click(place));
    desktop.xdotool(&format!("mousemove {} {} sleep 0.5 click 1", PLAY_TEST.0, PLAY_TEST.1));
    let health_is = |is_red: bool| matches!(desktop.colour(HEALTH), [red, green, _] if if is_red { red > green + 80 } else { green > red + 50 });
    eventually("it stands unhurt", || health_is(false));
    eventually("the lava reaches it", || health_is(true));
    eventually("the round begins again", || health_is(false));
    desktop.xdotool("key Escape");
    eventually("the editor is back", || desktop.lake_is_red());
    desktop.wait_for_title("Untitled - Caldera");
}

impl Desktop {
    /// The clock ticks that all of the editor's threads have used.
    fn processor_time(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.editor.0.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    fn wait_to_rest(&self) {
        eventually("the editor rests", || {
            let before = self.processor_time();
            sleep(Duration::from_secs(2));
            self.processor_time() == before
        });
    }
}

#[test]
fn without_lava_the_editor_rests_and_it_comes_back_at_its_last_size() {
    let desktop = Desktop::open(Sandbox::with_map("hills"), &["map"]);
    desktop.wait_for_title("map - Caldera");
    desktop.xdotool(&format!("windowsize --sync {} 1280 720 mousemove 600 300", desktop.window));
    desktop.wait_to_rest();
    assert!(
        fs::read_to_string(desktop.sandbox.path("caldera/caldera.log")).unwrap().contains("drawing with")
    );

    let Desktop { editor, sandbox, .. } = desktop;
    drop(editor);
    let desktop = Desktop::open(sandbox, &["map"]);
    assert!(desktop.xdotool(&format!("getwindowgeometry {}", desktop.window)).contains("1280x720"));
}

#[test]
fn shortcuts_work_on_hungarian_and_russian_keyboards() {
    // X11's codes for the keys that type Z and S: by place in Russian, and by letter in Hungarian.
    const S: u8 = 39;
    for (layout, z) in [("hu", 29), ("ru", 52)] {
        let desktop = Desktop::open(Sandbox::with_map("flat"), &["map"]);
        expect(desktop.sandbox.command("setxkbmap", &[layout]).env("DISPLAY", &desktop.display), 0);
        let before = desktop.sandbox.files("map");
        for key in [z, S] {
            desktop.wait_to_rest();
            desktop.xdotool("mousemove 700 500 sleep 1 mousedown 1 sleep 1 mouseup 1");
            desktop.wait_for_title("map* - Caldera");
            desktop.xdotool(&format!("keydown 37 key {key} keyup 37"));
            desktop.wait_for_title("map - Caldera");
            assert_eq!(desktop.sandbox.files("map") != before, key == S, "{layout}");
        }
    }
}
