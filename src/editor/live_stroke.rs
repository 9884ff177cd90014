//! Recording a stroke from the pointer.

use glam::DVec2;

use super::tool::to_millimetres;
use crate::edit::{MAX_LENGTH, MAX_POINTS, MAX_SECONDS, Stroke};

/// A click is too quick to leave a mark, so it counts as this long.
const SHORTEST_SECONDS: f64 = 0.1;

pub(super) struct LiveStroke {
    /// All but the path and its times.
    settings: Stroke,
    path: Vec<DVec2>,
    times: Vec<f64>,
    began: f64,
    length: f64,
    /// Where the pointer last met the ground, so that the stroke can go on past the land's edge.
    pub height: f64,
}

impl LiveStroke {
    pub fn new(settings: Stroke, place: DVec2, height: f64, now: f64) -> Self {
        Self {
            settings,
            path: vec![place.map(to_millimetres)],
            times: vec![0.0],
            began: now,
            length: 0.0,
            height,
        }
    }

    pub fn place(&self) -> DVec2 {
        self.path[self.path.len() - 1]
    }

    fn seconds(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// Returns false, and records nothing, if the stroke would pass a limit.
    pub fn extend(&mut self, place: DVec2, now: f64) -> bool {
        let (place, seconds) =
            (place.map(to_millimetres), to_millimetres(now - self.began).max(self.seconds()));
        let length = self.length + place.distance(self.place());
        if length > MAX_LENGTH || seconds > MAX_SECONDS || self.path.len() >= MAX_POINTS - 1 {
            return false;
        }
        // A brush held still needs only the first and last moments of its stay.
        if self.path.ends_with(&[place, place]) {
            self.path.pop();
            self.times.pop();
        }
        self.path.push(place);
        self.times.push(seconds);
        self.length = length;
        true
    }

    /// A stroke that goes on from where this one has reached its limit.
    pub fn sequel(&self, now: f64) -> Self {
        Self::new(self.settings.clone(), self.place(), self.height, now)
    }

    pub fn so_far(&self) -> Stroke {
        Stroke { path: self.path.clone(), times: Some(self.times.clone()), ..self.settings.clone() }
    }

    pub fn finished(mut self) -> Stroke {
        if self.seconds() < SHORTEST_SECONDS {
            self.extend(self.place(), self.began + SHORTEST_SECONDS);
        }
        self.so_far()
    }
}
