//! Starting and ending a play-test, and what the pointer and the commands do in one.

use glam::{DVec2, DVec3, Vec2};

use super::collision::{Level, TerrainSide};
use super::follow_camera::{FollowCamera, PlayCamera};
use super::round::{Round, Start, yaw_of};
use super::safe_ground::surface_at;
use super::spells::{LAVA_SPELL_RADIUS, Spell};
use crate::assets::props::model::Model;
use crate::editor::commands::ToolAction;
use crate::editor::tools::{CANCEL, Hint, hints};
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon, circle};
use crate::editor::{Command, Notice, PlayTest, ToolContext, format_time, markers};
use crate::error::Error;
use crate::view::{Camera, Ray, pick};

/// How far from a wall the character starts, in metres.
const WALL_CLEARANCE: f64 = 1.0;
/// The range of the pointer's rays, in metres.
const AIM_RANGE: f64 = 60.0;
/// A push is aimed at a bot whose chest is within this many metres of the pointer's ray.
const AIM_ASSIST: f64 = 1.2;
/// Of a bot's health bar over its feet, in metres.
const BAR_HEIGHT: f64 = 2.5;

fn level(cx: &ToolContext) -> Level<'_> {
    let slope_limit = cx.map.contents_without_preview().header.slope_limit;
    Level { ground: cx.map.committed().ground(), props: &cx.view.props, slope_limit }
}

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
    let world = level(cx).near(hit, AIM_RANGE);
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

/// The selected spawn point or else the first, with the yaw that it faces.
fn spawn_start(cx: &ToolContext) -> Option<(DVec3, f64)> {
    let spawns = cx.map.contents_without_preview().spawns.list();
    let spawn = spawns.iter().find(|spawn| Some(spawn.id) == cx.selection.marker()).or(spawns.first())?;
    // One that lies outside the active region is read from its tile.
    let feet =
        surface_at(spawn.at, &Level { ground: cx.map.ground(), ..level(cx) }.near(DVec3::ZERO, f64::MAX))?;
    // Spawn points that all face south were never turned, so the character faces the others.
    let towards = spawns.iter().map(|other| other.at - spawn.at).sum::<DVec2>();
    let is_turned = spawns.iter().any(|spawn| spawn.turn != 0.0);
    let otherwise = if towards == DVec2::ZERO { cx.view.camera().yaw } else { towards.x.atan2(towards.y) };
    Some((feet, if is_turned { yaw_of(spawn) } else { otherwise }))
}

impl PlayTest {
    /// Starts at the pointer; from a menu, at a spawn point or else in the middle of the view. If that burns at the
    /// playhead, it starts on the nearest safe ground.
    pub fn start(is_from_spawn: bool, cx: &mut ToolContext) -> Option<Self> {
        let on_ray = |ray| Some((floor_on(ray, cx)?, cx.view.camera().yaw));
        let pointed = cx.view.pointer_ray().filter(|_| !is_from_spawn).and_then(on_ray);
        let Some((feet, yaw)) =
            pointed.or_else(|| spawn_start(cx)).or_else(|| on_ray(cx.view.camera().forward_ray()))
        else {
            let cause = Error::new("point at some land, or place a spawn point");
            cx.map.notices.push(Notice::failed("There is nowhere to stand", cause));
            return None;
        };
        let start = Start { feet, yaw, seconds: cx.timeline.seconds };
        let round = Round::new(
            cx.map.contents_without_preview().clone(),
            start,
            Level { ground: cx.map.ground(), ..level(cx) },
        );
        let mode =
            if cx.view.controller.is_top_down() { PlayCamera::TopDown } else { cx.view.play_camera_mode };
        let mut rig = FollowCamera::new(yaw, mode);
        rig.camera = Camera { yaw, ..*cx.view.camera() };
        cx.view.play_camera = Some(rig.camera);
        let mut play = Self::new(round, rig, cx.map.committed().region, cx.map.waker().clone());
        if play.seconds() < start.seconds {
            play.say(format!(
                "No ground is safe at {}, so the round begins at 0:00.",
                format_time(start.seconds)
            ));
        }
        Some(play)
    }

    pub fn stop(self, cx: &mut ToolContext) {
        cx.map.return_to(self.editor_region);
        cx.view.play_camera = None;
        cx.view.play_camera_mode = self.camera_mode();
    }

    /// While the pointer `is_leading`, the character runs after it.
    pub fn update(&mut self, elapsed: f64, is_leading: bool, cx: &mut ToolContext) {
        let ToolContext { map, view, .. } = cx;
        map.follow(self.focus());
        view.props.update(map.committed(), &map.contents_without_preview().models);
        self.autorun.follow(
            self.round.player.body.feet.truncate(),
            &self.round.contents,
            self.round.seconds,
            map,
        );
        self.follow_settings(cx.map.contents().arena.play, level(cx));
        self.advance(elapsed, cx.view.modifiers.fly.truncate(), cx.view.modifiers.shift, level(cx));
        cx.view.play_camera = Some(*self.camera());
        cx.view.hover = aim(cx);
        if is_leading && let Some(goal) = cx.view.hover {
            self.autorun.go_to(goal.truncate());
        }
    }

    /// Returns whether the character now follows the pointer until the release.
    pub fn click(&mut self, cx: &mut ToolContext) -> bool {
        if let Some(spell) = self.armed {
            self.cast(spell, cx);
            return false;
        }
        if let Some(goal) = aim(cx) {
            self.autorun.go_to(goal.truncate());
        }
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
    fn cast(&mut self, spell: Spell, cx: &mut ToolContext) {
        let Some(position) = aim(cx) else {
            self.armed = (self.armed != Some(spell)).then_some(spell);
            return;
        };
        self.armed = None;
        let Spell::Lava(kind) = spell else {
            self.round.push(self.push_target(position, cx));
            return;
        };
        let world = level(cx).near(position, 0.0);
        let cast = match world.side(position, 0.1, 0.0) {
            Ok(side) if side.leads_inside() => Err(Error::new("lava lies on the ground, and not in a cave")),
            _ => self.round.cast(kind, position.truncate()),
        };
        if let Err(cause) = cast {
            cx.map.notices.push(Notice::failed("The spell was not cast", cause));
        }
    }

    /// The bot under the pointer, or else chest height over the `pointed` ground.
    fn push_target(&self, pointed: DVec3, cx: &ToolContext) -> DVec3 {
        let off_ray = |chest: &DVec3| {
            cx.view
                .pointer_ray()
                .map_or(f64::MAX, |ray| (chest - ray.origin).reject_from_normalized(ray.direction).length())
        };
        let chests =
            self.round.bots.iter().map(|bot| bot.fighter.chest()).filter(|chest| off_ray(chest) < AIM_ASSIST);
        chests
            .min_by(|a, b| off_ray(a).total_cmp(&off_ray(b)))
            .unwrap_or(pointed + (self.round.player.chest() - self.feet()))
    }

    pub fn command(&self, command: Command) -> Option<ToolAction<Self>> {
        let casting = |spell| {
            ToolAction::<Self>::new(move |play, cx| play.cast(spell, cx))
                .checked_if(self.armed == Some(spell))
        };
        let switching = |mode| {
            ToolAction::<Self>::new(move |play, _| play.camera_rig.toggle(mode))
                .checked_if(self.camera_mode() == mode)
        };
        Some(match command {
            Command::Cancel if self.armed.is_some() => ToolAction::<Self>::new(|play, _| play.armed = None),
            Command::Jump => ToolAction::<Self>::new(|play, _| play.jump()),
            Command::Cast(kind) => casting(Spell::Lava(kind)),
            Command::Push => casting(Spell::Push),
            Command::Respawn => ToolAction::<Self>::new(|play, cx| play.respawn(None, level(cx))),
            Command::TopDown => switching(PlayCamera::TopDown),
            Command::FirstPerson => switching(PlayCamera::FirstPerson),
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
            ("3", "push"),
            ("T", "top-down"),
            ("V", "first-person"),
            ("Esc", "edit"),
        ])
    }

    pub fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let projector = cx.projector();
        match (cx.view.hover, self.armed) {
            (Some(aim), Some(Spell::Lava(_))) => {
                overlay.draw(LineStyle::BrushEdge, &projector.ring(aim.truncate(), LAVA_SPELL_RADIUS as f32))
            }
            (Some(aim), Some(Spell::Push)) => {
                overlay.draw(LineStyle::Ghost, &projector.polyline(&[self.feet().truncate(), aim.truncate()]))
            }
            _ => {}
        }
        if self.round.player.body.side.leads_inside() {
            return;
        }
        // Cover hides things from the player too. Trees are left out, since there may be thousands.
        let eye = self.camera().eye;
        let mut cover = level(cx).near(self.feet(), AIM_RANGE);
        cover.props.retain(|prop| !prop.model.has_alpha_test());
        let is_visible = |at: DVec3| {
            cover
                .hit(Ray { origin: eye, direction: (at - eye).normalize_or(DVec3::Z) }, at.distance(eye))
                .is_none()
        };
        markers::draw_in_play(cx, is_visible, overlay);
        let ring = |feet: DVec3| {
            Vec::from_iter(circle(DVec2::ZERO, 1.0).map(|out| projector.to_screen(feet + out.extend(0.0))))
        };
        // Trees and roofs may hide the character from above.
        if self.camera_mode() == PlayCamera::TopDown {
            overlay.draw(LineStyle::SelectedOutline, &ring(self.character.feet));
        }
        for fighter in self.round.bots.iter().map(|bot| &bot.fighter) {
            let over_head =
                projector.to_screen(fighter.feet_at(self.step_fraction()) + DVec3::Z * BAR_HEIGHT);
            if let Some(colour) = fighter.colour.filter(|_| is_visible(fighter.chest())) {
                overlay.icon(
                    OverlayIcon::Health(fighter.health as f32, colour),
                    over_head.map(|point| point - Vec2::Y * 8.0),
                );
            }
        }
        overlay.icon(
            OverlayIcon::Dot,
            self.autorun.path.last().and_then(|&goal| projector.ground_to_screen(goal)),
        );
    }
}
