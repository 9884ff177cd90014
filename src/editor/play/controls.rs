//! Starting and ending a play-test, and what the pointer and the commands do in one.

use glam::{DVec2, DVec3, Vec2};

use super::collision::TerrainSide;
use super::collision_world;
use super::follow_camera::FollowCamera;
use super::round::{Round, SPELL_RADIUS, surface_at};
use crate::assets::props::model::Model;
use crate::editor::commands::ToolAction;
use crate::editor::tools::{CANCEL, Hint, hints};
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon, circle};
use crate::editor::{Command, Notice, PlayTest, ToolContext};
use crate::error::Error;
use crate::lava::Kind;
use crate::view::{Camera, Ray, pick};

/// How far from a wall the character starts, in metres.
const WALL_CLEARANCE: f64 = 1.0;
/// The range of the pointer's rays, in metres.
const AIM_RANGE: f64 = 60.0;

/// Where a ray meets the terrain, or a prop that can be stood on.
fn raycast(ray: Ray, cx: &ToolContext) -> Option<DVec3> {
    let terrain = pick(ray, cx.map.committed());
    let range = terrain.map_or(f64::MAX, |hit| hit.distance(ray.origin));
    cx.view.props.pick(ray, range, Model::collider).map(|(_, distance)| ray.at(distance - 0.01)).or(terrain)
}

/// The position under the pointer. Above the horizon, it is a distant point in that direction.
fn aim(cx: &ToolContext) -> Option<DVec3> {
    cx.view.pointer_ray().map(|ray| raycast(ray, cx).unwrap_or(ray.at(AIM_RANGE)))
}

/// Where a ray meets a floor. For a wall or a ceiling, it is the floor in front of or below the hit.
fn floor_on(ray: Ray, cx: &ToolContext) -> Option<DVec3> {
    let hit = raycast(ray, cx)?;
    let world = collision_world(
        hit,
        AIM_RANGE,
        cx.map.committed(),
        &cx.view.props,
        cx.map.contents_without_preview(),
    );
    let wall = world.hit(Ray { origin: hit, ..ray }, 0.1).filter(|hit| hit.normal.z < world.min_normal_z);
    let Some(wall) = wall else { return Some(hit) };
    let down = Ray { origin: hit + wall.normal * WALL_CLEARANCE, direction: DVec3::NEG_Z };
    let to_ground = match world.side(down.origin, 0.0, 0.0) {
        Ok(TerrainSide::Above(top)) => Some(down.origin.z - top),
        _ => None,
    };
    let to_prop = world.hit(down, AIM_RANGE).map(|hit| hit.distance);
    Some(down.at(to_prop.into_iter().chain(to_ground).reduce(f64::min).unwrap_or(0.0)))
}

/// From one of an arena's spawn points, the character faces the others.
fn first_yaw(start: DVec3, cx: &ToolContext) -> f64 {
    let spawns = Vec::from_iter(cx.map.contents_without_preview().spawns.list().iter().map(|spawn| spawn.at));
    if spawns.len() < 2 || !spawns.contains(&start.truncate()) {
        return cx.view.camera().yaw;
    }
    let towards = spawns.iter().sum::<DVec2>() / spawns.len() as f64 - start.truncate();
    towards.x.atan2(towards.y)
}

fn spawn_position(cx: &ToolContext) -> Option<DVec3> {
    let spawns = cx.map.contents_without_preview().spawns.list();
    let at = spawns.iter().find(|spawn| Some(spawn.id) == cx.selection.spawn()).or(spawns.first())?.at;
    let world = collision_world(
        DVec3::ZERO,
        f64::MAX,
        cx.map.committed(),
        &cx.view.props,
        cx.map.contents_without_preview(),
    );
    // One that lies outside the active region is read from its tile.
    surface_at(at, &world).or_else(|| Some(at.extend(cx.map.ground().height(at).ok()?)))
}

impl PlayTest {
    /// Starts at the pointer; from a menu, at a spawn point or else in the middle of the view.
    pub fn start(is_from_spawn: bool, cx: &mut ToolContext) -> Option<Self> {
        let pointed =
            if is_from_spawn { None } else { cx.view.pointer_ray().and_then(|ray| floor_on(ray, cx)) };
        let start =
            pointed.or_else(|| spawn_position(cx)).or_else(|| floor_on(cx.view.camera().forward_ray(), cx));
        let Some(start) = start else {
            let cause = Error::new("point at some land, or place a spawn point");
            cx.map.notices.push(Notice::failed("There is nowhere to stand", cause));
            return None;
        };
        // A playhead left at the end would leave nothing to see, unless it is a pour's crust.
        let restarts =
            cx.timeline.seconds >= cx.timeline_length() && cx.map.contents().pours.list().is_empty();
        let seconds = if restarts { 0.0 } else { cx.timeline.seconds };
        let round = Round::new(cx.map.contents_without_preview().clone(), start, seconds);
        let mut rig = FollowCamera::new(first_yaw(start, cx), cx.view.controller.is_top_down());
        rig.camera = Camera { yaw: rig.camera.yaw, ..*cx.view.camera() };
        cx.view.play_camera = Some(rig.camera);
        Some(Self::new(round, rig, cx.map.committed().region))
    }

    pub fn stop(self, cx: &mut ToolContext) {
        cx.map.return_to(self.editor_region);
        cx.view.play_camera = None;
    }

    /// While the pointer `is_leading`, the character runs after it.
    pub fn update(&mut self, elapsed: f64, is_leading: bool, cx: &mut ToolContext) {
        let ToolContext { map, view, .. } = cx;
        map.follow(self.focus());
        view.props.update(map.committed(), &map.contents_without_preview().models);
        self.advance(
            elapsed,
            view.modifiers.fly.truncate(),
            view.modifiers.shift,
            map.committed(),
            &view.props,
        );
        view.play_camera = Some(*self.camera());
        cx.view.hover = aim(cx);
        if is_leading {
            self.goal = cx.view.hover.map(DVec3::truncate);
        }
    }

    /// Returns whether the character now follows the pointer until the release.
    pub fn click(&mut self, cx: &mut ToolContext) -> bool {
        if let Some(kind) = self.armed {
            self.cast(kind, cx);
            return false;
        }
        self.goal = aim(cx).map(DVec3::truncate);
        true
    }

    pub fn jump(&mut self) {
        self.wants_jump = true;
    }

    pub fn look(&mut self, drag: Vec2) {
        self.camera_rig.turn(drag);
    }

    pub fn zoom(&mut self, notches: f32) {
        self.camera_rig.zoom(notches);
    }

    /// Casts a spell at the pointer. If that is outside the view, it arms the spell for the next click.
    fn cast(&mut self, kind: Kind, cx: &mut ToolContext) {
        let Some(position) = aim(cx) else {
            self.armed = (self.armed != Some(kind)).then_some(kind);
            return;
        };
        self.armed = None;
        let world = collision_world(position, 0.0, cx.map.committed(), &cx.view.props, self.contents());
        let cast = match world.side(position, 0.1, 0.0) {
            Ok(side) if side.leads_inside() => Err(Error::new("lava lies on the ground, and not in a cave")),
            _ => self.round.cast(kind, position.truncate()),
        };
        if let Err(cause) = cast {
            cx.map.notices.push(Notice::failed("The spell was not cast", cause));
        }
    }

    pub fn command(&self, command: Command) -> Option<ToolAction<Self>> {
        Some(match command {
            Command::Cancel if self.armed.is_some() => ToolAction::<Self>::new(|play, _| play.armed = None),
            Command::Jump => ToolAction::<Self>::new(|play, _| play.jump()),
            Command::Cast(kind) => ToolAction::<Self>::new(move |play, cx| play.cast(kind, cx))
                .checked_if(self.armed == Some(kind)),
            Command::Respawn => {
                ToolAction::<Self>::new(|play, cx| play.respawn(None, cx.map.committed(), &cx.view.props))
            }
            Command::TopDown => ToolAction::<Self>::new(|play, _| {
                play.camera_rig.is_top_down ^= true;
                play.camera_rig.boom = f64::MAX;
            })
            .checked_if(self.is_top_down()),
            _ => return None,
        })
    }

    pub fn hints(&self) -> Vec<Hint> {
        if self.armed.is_some() {
            return hints(&[("Click", "cast"), CANCEL]);
        }
        hints(&[
            ("WASD", "walk"),
            ("Shift", "run"),
            ("Space", "jump"),
            ("Click", "run there"),
            ("Right", "look"),
            ("1", "puddle"),
            ("2", "clearing"),
            ("T", "camera"),
            ("Esc", "edit"),
        ])
    }

    pub fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let projector = cx.projector();
        if let (Some(aim), Some(_)) = (cx.view.hover, self.armed) {
            overlay.draw(LineStyle::BrushEdge, &projector.ring(aim.truncate(), SPELL_RADIUS as f32));
        }
        if self.round.body.side.leads_inside() {
            return;
        }
        // Trees and roofs may hide the character from above.
        if self.is_top_down() {
            let ring = circle(DVec2::ZERO, 1.0)
                .map(|out| projector.to_screen(self.character.feet + out.extend(0.0)));
            overlay.draw(LineStyle::SelectedOutline, &Vec::from_iter(ring));
        }
        overlay.icon(OverlayIcon::Dot, self.goal.and_then(|goal| projector.ground_to_screen(goal)));
    }
}
