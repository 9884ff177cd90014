//! Thousands of random clicks, drags and keys. `MONKEY_SEED=7 cargo test --release monkey` tries other ones.

use super::*;
use crate::editor::Request;
use crate::lava::Message;
use crate::math::hash;
use crate::testing::{same_map, tiles};
use crate::world::{MATERIALS_PER_SAMPLE, Sheet, round_height};

const ROUNDS: usize = 75;
const MIN_STEPS: usize = 100;
const ACTIONS_PER_ROUND: usize = 40;
const START: &str = r#"
    Stroke(brush: Noise, path: [(128, 128)], radius: 120, size: 60),
    Lava(kind: Arena, centre: (128, 128), radius: 110, scale: [(0, 1.0), (60, 0.5)]),
    Road(path: [(40, 60), (130, 90), (210, 70)], width: 6),
    Scatter(model: "tree", outline: [(90, 130), (170, 130), (130, 180)], spacing: 9),"#;
const TYPED: [&str; 10] = ["0", "1", "3", "0.5", "-2", "1e99", "nan", "2,5", "é\"/..", ""];

struct Monkey {
    app: TestApp,
    state: u64,
    at: Pos2,
}

impl Monkey {
    fn below(&mut self, count: usize) -> usize {
        self.state += 1;
        hash::mix(self.state) as usize % count
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn within(&mut self, rect: Rect) -> Pos2 {
        rect.lerp_inside(vec2(self.below(1000) as f32, self.below(1000) as f32) / 1000.0)
    }

    fn modifiers(&mut self) -> Modifiers {
        let some =
            [Modifiers::COMMAND, Modifiers::SHIFT, Modifiers::ALT, Modifiers::COMMAND | Modifiers::SHIFT];
        some.get(self.below(14)).copied().unwrap_or_default()
    }

    fn send(&mut self, event: Event) {
        self.app.harness.event(event);
        self.app.harness.step();
    }

    fn key(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers });
        }
    }

    /// Drags at random. A key may be pressed in the middle of the drag.
    fn drag(&mut self, from: Pos2, moves: usize, button: PointerButton, modifiers: Modifiers) {
        self.at = from;
        self.send(Event::PointerMoved(from));
        self.send(Event::PointerButton { pos: from, button, pressed: true, modifiers });
        for _ in 0..moves {
            self.at = self.within(Rect::from_center_size(self.at, vec2(160.0, 100.0)));
            self.send(Event::PointerMoved(self.at));
            if self.below(12) == 0 {
                self.any_key();
            }
        }
        self.send(Event::PointerButton { pos: self.at, button, pressed: false, modifiers });
    }

    fn any_key(&mut self) {
        let key = self.one_of(Key::ALL);
        let modifiers = self.modifiers();
        self.key(key, modifiers);
    }

    fn act(&mut self) {
        let view = self.app.app().viewport.rect;
        let modifiers = self.modifiers();
        let middle = self.within(view.scale_from_center(0.5));
        match self.below(100) {
            0..24 => {
                let controls = Vec::from_iter(self.app.controls().iter().map(|control| control.rect()));
                let control = self.one_of(&controls);
                let moves = self.one_of(&[0, 0, 0, 2]);
                self.drag(control.center(), moves, PointerButton::Primary, Modifiers::NONE);
            }
            24..44 => self.drag(middle, 3, PointerButton::Primary, modifiers),
            44..64 => self.drag(middle, 0, PointerButton::Primary, modifiers),
            64..70 => {
                let anywhere = self.within(self.app.harness.ctx.content_rect());
                let button =
                    self.one_of(&[PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle]);
                self.drag(anywhere, 1, button, modifiers);
            }
            70..78 => self.any_key(),
            78..80 => {
                let delta = vec2(0.0, self.below(7) as f32 - 3.0);
                let source = self.one_of(&[egui::MouseWheelSource::Wheel, egui::MouseWheelSource::Trackpad]);
                let unit = egui::MouseWheelUnit::Line;
                let phase = egui::TouchPhase::Move;
                self.send(Event::MouseWheel { unit, delta, phase, modifiers, source });
            }
            80..83 => {
                let text = self.one_of(&TYPED);
                self.send(Event::Text(text.into()));
                self.key(Key::Enter, Modifiers::NONE);
            }
            83..88 => self.key(Key::Enter, Modifiers::NONE),
            88..92 => self.key(Key::Z, Modifiers::COMMAND),
            92..94 => self.key(Key::Y, Modifiers::COMMAND),
            94..96 => self.key(Key::S, Modifiers::COMMAND),
            96..98 => self.key(Key::Home, Modifiers::NONE),
            _ => self.key(Key::Escape, Modifiers::NONE),
        }
        self.close_dialogs();
    }

    /// File prompts, the welcome panel and the preferences could write anywhere, or close the map.
    fn close_dialogs(&mut self) {
        let app = self.app.harness.state_mut();
        app.files = FileCommands::new(false);
        app.preferences.recent.clear();
        app.preferences.interface_scale = 1.0;
        if app.help.has_dialog() || self.app.shows("Welcome to Caldera") {
            self.app.harness.state_mut().help = Default::default();
        }
        self.app.harness.step();
    }

    /// Otherwise the monkey ends up in a play-test, a tiny work area or facing the sky, where little edits the map.
    fn reset_editor(&mut self) {
        let tool = self.one_of(ToolId::ALL);
        for _ in 0..3 {
            self.key(Key::Escape, Modifiers::NONE);
        }
        let editor = &mut self.app.harness.state_mut().editor;
        editor.panels.history = false;
        editor.panels.problems = false;
        editor.display.shows_baked = None;
        for command in [Command::ClearArea, Command::Overview, Command::Choose(tool)] {
            editor.perform(command);
        }
        self.app.settle();
    }

    /// Saves the map and opens it again, which also validates its files.
    fn map(&mut self) -> Document {
        self.app.harness.state_mut().editor.finish_drag();
        self.app.harness.state_mut().editor.context.map.send(Request::Save);
        self.app.settle();
        assert!(!self.app.editor().context.map.has_unsaved_work());
        Document::open(&self.app.path("map")).unwrap()
    }
}

fn assert_invariants(map: &Document) {
    let samples = map.contents.grid().step.patch_samples();
    for tile in tiles(map) {
        for surface in Sheet::BOTH.map(|sheet| tile.sheet(sheet)) {
            assert!(
                surface
                    .heights
                    .iter()
                    .flat_map(|patch| patch.iter())
                    .all(|&height| height == round_height(height))
            );
            for splat in &surface.splats {
                assert!(splat.materials().len() <= map.contents.header.material_limit);
                assert!(splat.materials().all(|key| map.contents.materials.get(key).is_some()));
                for weights in (0..samples)
                    .map(|sample| Vec::from_iter(splat.weights_at(sample).map(|layer| u32::from(layer.1))))
                {
                    assert!(weights.len() <= MATERIALS_PER_SAMPLE);
                    assert_eq!(weights.iter().sum::<u32>(), 255);
                }
            }
        }
        assert!(
            tile.props.unwrap().iter().all(|prop| prop.transform(map.ground()).unwrap().position.is_finite())
        );
    }
    for placed in map.contents.lava.iter() {
        let message = Message::adding(placed);
        assert_eq!(Message::decode(&message.encode()).unwrap(), message);
    }
}

#[test]
fn a_monkey_breaks_no_rule_and_all_that_it_does_can_be_undone() {
    let seed: u64 = std::env::var("MONKEY_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut monkey = Monkey { app: TestApp::with(flat(1, START)), state: seed << 32, at: Pos2::ZERO };
    for round in 0..3 * ROUNDS {
        // How many actions edit the map depends on the layout and on timing, so it goes on until enough have.
        if round >= ROUNDS && monkey.app.editor().context.map.history().0.len() > MIN_STEPS {
            break;
        }
        monkey.reset_editor();
        for action in 0..ACTIONS_PER_ROUND {
            monkey.act();
            // Mostly it waits for the worker, as a person would.
            while action % 4 > 0
                && monkey.app.editor().context.map.is_busy()
                && !monkey.app.editor().is_dragging()
            {
                std::thread::sleep(Duration::from_millis(1));
                monkey.app.harness.step();
            }
            assert!(!monkey.app.shows("met a bug"));
            assert!(monkey.app.editor().context.view.camera().eye.is_finite());
        }
        assert_invariants(&monkey.map());
    }
    let mut kinds = monkey.app.editor().context.map.history().0.to_vec();
    let steps = kinds.len();
    let end = monkey.map();
    let end = (end.contents.clone(), tiles(&end));
    kinds.sort_unstable();
    kinds.dedup();
    assert!(steps > MIN_STEPS, "it made only {steps} steps: {kinds:?}");
    assert!(kinds.len() > 12, "it made only {steps} steps: {kinds:?}");

    monkey.app.harness.state_mut().editor.context.map.send(Request::JumpToStep(0));
    assert!(same_map(&monkey.map(), &flat(1, START)));
    monkey.app.harness.state_mut().editor.context.map.send(Request::JumpToStep(steps));
    let again = monkey.map();
    assert!((again.contents.clone(), tiles(&again)) == end);
}
