//! The edit that runs another edit inside a work area.

use serde::{Deserialize, Serialize};

use super::{Edit, Transaction, landform};
use crate::error::{Error, Result};
use crate::lava::ShapeId;
use crate::store::Document;
use crate::world::{Contents, ItemChange, WorkArea};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Within {
    pub area: WorkArea,
    pub edit: Box<Edit>,
}

impl Edit {
    pub fn within(self, area: Option<WorkArea>) -> Self {
        match area {
            Some(area) => Self::Within(Within { area, edit: Box::new(self) }),
            None => self,
        }
    }
}

/// Returns an error for the first item whose change does not lie within the area.
fn work_area_violation(before: &Contents, after: &Contents, area: WorkArea) -> Option<Error> {
    let changes = ItemChange::between(before, after);
    let change = changes.iter().find(|change| !change.is_within(area.area(), before.grid()))?;
    let has_area = change.versions().all(|item| item.area().is_some());
    let fault = if has_area {
        "reaches outside the work area"
    } else {
        "belongs to the whole map, not to the work area"
    };
    Some(Error::new(format_args!("{} {fault}", change.name())))
}

impl Within {
    pub(crate) fn apply_to_contents(&self, layer: ShapeId, contents: &mut Contents) -> Result<()> {
        let mut changed = contents.clone();
        self.edit.apply_on_layer(layer, &mut changed)?;
        landform::confine_changed(contents, self.area, &mut changed);
        if work_area_violation(contents, &changed, self.area).is_none() {
            *contents = changed;
        }
        Ok(())
    }

    pub(crate) fn apply_to_transaction(
        &self,
        document: &Document,
        transaction: &mut Transaction,
    ) -> Result<()> {
        let own_area = self.area.area();
        let mut contents = document.contents.clone();
        let shared =
            transaction.work_area.map_or(Some(own_area), |outer| outer.area().intersection(own_area));
        let Some(area) = shared.and_then(|area| WorkArea::inside(area).ok()) else {
            transaction.work_area_violation =
                Some(Error::new("the edit's `Within` area lies outside the work area"));
            return Ok(());
        };
        self.edit.apply_on_layer(transaction.layer, &mut contents)?;
        landform::confine_changed(&document.contents, area, &mut contents);
        transaction.work_area = Some(area);
        transaction.work_area_violation = work_area_violation(&document.contents, &contents, area);
        if transaction.work_area_violation.is_some() {
            return Ok(());
        }
        let outcome = self.edit.apply_to_transaction(document, transaction);
        // A refusal stops the edit with an error, but a skipped edit is not a failure.
        if transaction.work_area_violation.is_some() {
            return Ok(());
        }
        outcome?;
        transaction.restore_outside()
    }
}
