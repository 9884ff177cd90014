//! Player spawn points.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::shape::quantise;
use super::{ShapeId, check_positions};
use crate::error::{Error, Result, ensure};

const MAX_SPAWNS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spawn {
    pub id: ShapeId,
    pub at: DVec2,
}

/// The spawn points, in order of player number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Spawn>")]
pub(crate) struct Spawns(Vec<Spawn>);

fn checked_position(at: DVec2) -> Result<DVec2> {
    check_positions("at", &[at])?;
    Ok(at.map(quantise))
}

impl Spawns {
    pub fn list(&self) -> &[Spawn] {
        &self.0
    }

    pub fn add(&mut self, at: DVec2) -> Result<()> {
        let bytes = checked_position(at)?.to_array().map(f64::to_le_bytes);
        self.push(Spawn { id: ShapeId::from_hash(bytes.as_flattened(), |id| self.index_of(id).is_ok()), at })
    }

    fn push(&mut self, Spawn { id, at }: Spawn) -> Result<()> {
        ensure!(self.0.len() < MAX_SPAWNS, "a map holds at most {MAX_SPAWNS} spawn points");
        ensure!(self.index_of(id).is_err(), "two spawn points have the id \"{id}\"");
        self.0.push(Spawn { id, at: checked_position(at)? });
        Ok(())
    }

    pub fn move_to(&mut self, id: ShapeId, to: DVec2) -> Result<()> {
        let index = self.index_of(id)?;
        self.0[index].at = checked_position(to)?;
        Ok(())
    }

    pub fn remove(&mut self, id: ShapeId) -> Result<()> {
        self.0.remove(self.index_of(id)?);
        Ok(())
    }

    fn index_of(&self, id: ShapeId) -> Result<usize> {
        let index = self.0.iter().position(|spawn| spawn.id == id);
        index.ok_or_else(|| Error::new(format_args!("there is no spawn point \"{id}\"")))
    }
}

impl TryFrom<Vec<Spawn>> for Spawns {
    type Error = Error;

    fn try_from(list: Vec<Spawn>) -> Result<Self> {
        let mut spawns = Self::default();
        for spawn in list {
            spawns.push(spawn)?;
        }
        Ok(spawns)
    }
}
