//! Starting and ending a play-test, and what the pointer and the commands do in one.

use glam::{DVec2, DVec3, Vec2};

use super::collision::TerrainSide;
use super::follow_camera::FollowCamera;
use super::round::{Round, surface_at};
use super::{PlayTest, surroundings};
use crate::assets::props::Model;
use crate::editor::gesture::Gesture;
use crate::editor::{Command, Editor, LineStyle, MouseButton, Notice, Overlay, OverlayIcon};
use crate::error::Error;
use crate::lava::Kind;
use crate::view::{Camera, Ray, pick};

/// In metres from a wall.
const ELBOW_ROOM: f64 = 1.0;

impl Editor {
    /// The land, or a prop that can be stood on.
    fn surface_on(&self, ray: Ray) -> Option<DVec3> {
        let land = pick(ray, self.map.committed());
        let on_prop =
            self.standing.pick(ray, land.map_or(f64::MAX, |land| land.distance(ray.origin)), Model::solid);
        on_prop.map(|(_, distance)| ray.at(distance - 0.01)).or(land)
    }

    /// A ray that meets a wall or a ceiling gives the floor before it.
    fn footing_on(&self, ray: Ray) -> Option<DVec3> {
        let (aim, land) = (self.surface_on(ray)?, self.map.committed());
        let world = surroundings(aim, 60.0, land, &self.standing, self.map.settled());
        let wall = world.hit(Ray { origin: aim, ..ray }, 0.1).filter(|hit| hit.normal.z < world.least_level);
        let Some(wall) = wall else { return Some(aim) };
        let down = Ray { origin: aim + wall.normal * ELBOW_ROOM, direction: DVec3::NEG_Z };
        let on_ground = match world.side(down.origin, 0.0, 0.0) {
            Ok(TerrainSide::Above(top)) => Some(down.origin.z - top),
            _ => None,
        };
        let drop =
            world.hit(down, 60.0).map(|hit| hit.distance).into_iter().chain(on_ground).reduce(f64::min);
        Some(down.at(drop.unwrap_or(0.0)))
    }

    /// From one of an arena's spawn points, towards the others.
    fn first_yaw(&self, start: DVec3) -> f64 {
        let places = Vec::from_iter(self.map.settled().spawns.list().iter().map(|spawn| spawn.at));
        if places.len() < 2 || !places.contains(&start.truncate()) {
            return self.camera().yaw;
        }
        let towards = places.iter().sum::<DVec2>() / places.len() as f64 - start.truncate();
        towards.x.atan2(towards.y)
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
        let pointed = self.pointer_ray().filter(|_| !is_from_spawn).and_then(|ray| self.footing_on(ray));
        let Some(start) =
            pointed.or_else(|| self.spawn_place()).or_else(|| self.footing_on(self.camera().forward_ray()))
        else {
            let cause = "point at some land, or place a spawn point".into();
            return self.map.notices.push(Notice::Failed { doing: "There is nowhere to stand", cause });
        };
        // A playhead left at the end would leave nothing to see.
        let seconds =
            if self.timeline.seconds < self.timeline_length() { self.timeline.seconds } else { 0.0 };
        let round = Round::new(self.map.settled().clone(), start, seconds);
        let mut chase = FollowCamera::new(self.first_yaw(start), self.navigator.is_top_down());
        chase.camera = Camera { yaw: chase.camera.yaw, ..*self.camera() };
        self.play = Some(Box::new(PlayTest::new(round, chase, self.map.committed().region)));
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

    pub(in crate::editor) fn press_in_play(&mut self, button: MouseButton) -> Gesture {
        self.hover = self.aim_in_play();
        match (button, self.play.as_mut().and_then(|play| play.armed.take())) {
            (MouseButton::Left, Some(kind)) => self.cast(kind),
            (MouseButton::Left, None) => {
                self.lead();
                return Gesture::Leading;
            }
            (MouseButton::Right, _) => return Gesture::Looking,
            (MouseButton::Middle, _) => self.perform_in_play(Command::Jump),
        }
        Gesture::Idle
    }

    /// Without the pointer in the view, the next click casts it.
    fn cast(&mut self, kind: Kind) {
        let place = self.pointer.and(self.aim_in_play());
        let Some(play) = &mut self.play else { return };
        play.armed = Some(kind).filter(|_| place.is_none() && play.armed != Some(kind));
        let Some(place) = place else { return };
        let world = surroundings(place, 0.0, self.map.committed(), &self.standing, play.contents());
        let cast = match world.side(place, 0.1, 0.0) {
            Ok(side) if side.leads_inside() => Err(Error::new("lava lies on the ground, and not in a cave")),
            _ => play.round.cast(kind, place.truncate()),
        };
        if let Err(cause) = cast {
            self.map.notices.push(Notice::failed("The spell was not cast", cause));
        }
    }

    pub(in crate::editor) fn perform_in_play(&mut self, command: Command) {
        let Some(play) = &mut self.play else { return };
        match command {
            Command::Cancel if play.armed.is_some() => play.armed = None,
            Command::Cancel | Command::PlayTest => {
                self.map.return_to(play.editor_region);
                (self.play, self.gesture) = (None, Gesture::Idle);
            }
            Command::Jump => play.wants_jump = true,
            Command::Cast(kind) => self.cast(kind),
            Command::Respawn => play.respawn(None, self.map.committed(), &self.standing),
            Command::TopDown => {
                (play.camera_rig.is_top_down, play.camera_rig.boom) = (!play.camera_rig.is_top_down, f64::MAX)
            }
            _ => {}
        }
    }

    /// Crowns and roofs may hide the character from above, so it gets a ring.
    pub(in crate::editor) fn play_overlay(&self, play: &PlayTest) -> Overlay {
        let mut overlay = Overlay::default();
        if play.is_top_down() && !play.round.body.side.leads_inside() {
            let ring = (0..=24)
                .map(|step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / 24.0).extend(0.0));
            overlay.draw(
                LineStyle::SelectedOutline,
                &ring.map(|out| self.in_view(play.character.feet + out)).collect(),
            );
        }
        if let Some(aim) = self.hover.filter(|_| play.armed.is_some()) {
            overlay.draw(LineStyle::BrushEdge, &self.ring(aim.truncate(), super::round::SPELL_RADIUS as f32));
        }
        let goal =
            play.goal.and_then(|goal| self.on_ground(goal)).filter(|_| !play.round.body.side.leads_inside());
        overlay.icons.extend(goal.and_then(|goal| self.in_view(goal)).map(|at| (OverlayIcon::Dot, at)));
        overlay
    }
}

impl PlayTest {
    pub(in crate::editor) fn look(&mut self, drag: Vec2) {
        self.camera_rig.turn(drag);
    }

    pub(in crate::editor) fn zoom(&mut self, notches: f32) {
        self.camera_rig.zoom(notches);
    }
}
