//! Starting and ending a play-test, and what the pointer and the commands do in one.

use glam::{DVec3, Vec2};

use super::chase::Chase;
use super::round::{Round, surface_at};
use super::{Play, surroundings};
use crate::assets::props::Model;
use crate::editor::gesture::Gesture;
use crate::editor::{Button, Command, Editor, Mark, Notice, Overlay, Pin};
use crate::lava::Kind;
use crate::view::{Ray, pick};

impl Editor {
    /// The land, or a prop that can be stood on.
    fn surface_on(&self, ray: Ray) -> Option<DVec3> {
        let land = pick(ray, self.map.committed());
        let on_prop =
            self.standing.pick(ray, land.map_or(f64::MAX, |land| land.distance(ray.origin)), Model::solid);
        on_prop.map(|(_, distance)| ray.at(distance - 0.01)).or(land)
    }

    fn spawn_place(&self) -> Option<DVec3> {
        let (spawns, land) = (self.map.settled().spawns.list(), self.map.committed());
        let chosen = self.selection.spawn;
        let at = spawns.iter().find(|spawn| Some(spawn.id) == chosen).or(spawns.first())?.at;
        let world = surroundings(DVec3::ZERO, f64::MAX, land, &self.standing, self.map.settled());
        // One that lies outside the window is read from its tile.
        surface_at(at, &world).or_else(|| self.map.ground().height(at).ok().map(|height| at.extend(height)))
    }

    /// At the pointer; from a menu, at a spawn point or else in the middle of the view.
    pub(in crate::editor) fn start_playing(&mut self, is_from_spawn: bool) {
        let pointed = self.pointer_ray().filter(|_| !is_from_spawn).and_then(|ray| self.surface_on(ray));
        let Some(start) =
            pointed.or_else(|| self.spawn_place()).or_else(|| self.surface_on(self.camera().ahead()))
        else {
            let cause = "point at some land and press P, or place a spawn point".into();
            return self.map.notices.push(Notice::Failed { doing: "There is nowhere to stand", cause });
        };
        // A playhead left at the end would leave nothing to see.
        let seconds =
            if self.timeline.seconds < self.timeline_length() { self.timeline.seconds } else { 0.0 };
        let round = Round::new(self.map.settled().clone(), start, seconds);
        let mut chase = Chase::new(self.camera().yaw, self.navigator.is_top_down());
        chase.camera = *self.camera();
        self.play = Some(Box::new(Play::new(round, chase, self.map.committed().window)));
    }

    pub(in crate::editor) fn update_play(&mut self, elapsed: f64) {
        let Some(play) = &mut self.play else { return };
        self.map.follow(play.focus());
        self.standing.update(self.map.committed(), &self.map.settled().models);
        play.advance(
            elapsed,
            self.held.fly.truncate(),
            self.held.shift,
            self.map.committed(),
            &self.standing,
        );
        self.hover = self.aim_in_play();
        if matches!(self.gesture, Gesture::Leading) {
            self.lead();
        }
    }

    /// Above the horizon, it is far off in that direction.
    fn aim_in_play(&self) -> Option<DVec3> {
        self.pointer_ray().map(|ray| self.surface_on(ray).unwrap_or(ray.at(60.0)))
    }

    fn lead(&mut self) {
        if let Some(play) = &mut self.play {
            play.goal = self.hover.map(DVec3::truncate);
        }
    }

    pub(in crate::editor) fn press_in_play(&mut self, button: Button) -> Gesture {
        self.hover = self.aim_in_play();
        match (button, self.play.as_mut().and_then(|play| play.armed.take())) {
            (Button::Left, Some(kind)) => self.cast(kind),
            (Button::Left, None) => {
                self.lead();
                return Gesture::Leading;
            }
            (Button::Right, _) => return Gesture::Looking,
            (Button::Middle, _) => self.perform_in_play(Command::Jump),
        }
        Gesture::Idle
    }

    /// Without the pointer in the view, the next click casts it.
    fn cast(&mut self, kind: Kind) {
        let place = self.pointer.and(self.aim_in_play());
        let Some(play) = &mut self.play else { return };
        play.armed = Some(kind).filter(|_| place.is_none() && play.armed != Some(kind));
        if let Some(Err(cause)) = place.map(|place| play.round.cast(kind, place.truncate())) {
            self.map
                .notices
                .push(Notice::Failed { doing: "The spell was not cast", cause: cause.to_string() });
        }
    }

    pub(in crate::editor) fn perform_in_play(&mut self, command: Command) {
        let Some(play) = &mut self.play else { return };
        match command {
            Command::Cancel if play.armed.is_some() => play.armed = None,
            Command::Cancel | Command::PlayTest => {
                self.map.return_to(play.window);
                (self.play, self.gesture) = (None, Gesture::Idle);
            }
            Command::Jump => play.wants_jump = true,
            Command::Cast(kind) => self.cast(kind),
            Command::Respawn => play.respawn(None, self.map.committed(), &self.standing),
            Command::TopDown => {
                (play.chase.is_top_down, play.chase.boom) = (!play.chase.is_top_down, f64::MAX)
            }
            _ => {}
        }
    }

    /// Crowns and roofs may hide the character from above, so it gets a ring.
    pub(in crate::editor) fn play_overlay(&self, play: &Play) -> Overlay {
        let mut overlay = Overlay::default();
        if play.is_top_down() && !play.round.body.side.leads_inside() {
            let ring = (0..=24).map(|step| {
                glam::DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / 24.0).extend(0.0)
            });
            overlay
                .draw(Mark::SelectedOutline, &ring.map(|out| self.in_view(play.figure.feet + out)).collect());
        }
        if let Some(aim) = self.hover.filter(|_| play.armed.is_some()) {
            overlay.draw(Mark::BrushEdge, &self.ring(aim.truncate(), super::round::SPELL_RADIUS as f32));
        }
        let goal =
            play.goal.and_then(|goal| self.on_ground(goal)).filter(|_| !play.round.body.side.leads_inside());
        overlay.pins.extend(goal.and_then(|goal| self.in_view(goal)).map(|at| (Pin::Dot, at)));
        overlay
    }
}

impl Play {
    pub(in crate::editor) fn look(&mut self, drag: Vec2) {
        self.chase.turn(drag);
    }

    pub(in crate::editor) fn zoom(&mut self, notches: f32) {
        self.chase.zoom(notches);
    }
}
