//! Reports patches over the material limit, and materials that are used but not listed.

use super::inputs::{MapToCheck, TileToCheck};
use super::problem::{Problem, pluralise};
use crate::assets;
use crate::edit::Edit;
use crate::error::Result;
use crate::store::TileFileKind;
use crate::world::{AutoPaintRules, MapPart, Material, MaterialKey, Materials, Sheet};

fn list_material_edit(key: MaterialKey, listed: &Materials) -> Edit {
    let built_in = assets::built_in_materials().get(key).map(|material| material.name.clone());
    let name = built_in
        .filter(|name| listed.named(name).is_err())
        .unwrap_or_else(|| Material::placeholder_name(key));
    Edit::ListMaterial { key, name }
}

pub(super) fn unlisted(&TileToCheck { map, coord, tile, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let listed = &map.contents.materials;
    let problem = |key| {
        let holds =
            |index: usize| Sheet::BOTH.iter().any(|&sheet| tile.sheet(sheet).splats[index].contains(key));
        let message = format!("the tile uses the material \"{key}\", which materials.ron does not list");
        Problem::error(TileFileKind::Land.name(coord), message)
            .at(coord.patches().find(|patch| holds(patch.index_in_tile())).map(|patch| patch.centre()))
            .fixed_by("Add Material", list_material_edit(key, listed))
            .restorable_in(map.root.as_deref())
    };
    Ok(tile
        .materials()
        .into_iter()
        .filter(|&key| listed.get(key).is_none() && !map.unreadable_files.contains(&MapPart::Materials))
        .map(problem)
        .collect())
}

pub(super) fn over_the_limit(&TileToCheck { map, coord, tile, .. }: &TileToCheck) -> Result<Vec<Problem>> {
    let limit = map.contents.header.material_limit;
    let is_crowded = |index: usize| {
        Sheet::BOTH.iter().any(|&sheet| tile.sheet(sheet).splats[index].materials().len() > limit)
    };
    let crowded = Vec::from_iter(coord.patches().filter(|patch| is_crowded(patch.index_in_tile())));
    let Some(patch) = crowded.first() else { return Ok(Vec::new()) };
    let message =
        format!("more than the limit of {limit} materials in {}", pluralise(crowded.len(), "patch"));
    let problem = Problem::error(TileFileKind::Land.name(coord), message).at(patch.centre());
    Ok(vec![problem.fixed_by("Remove Rarest Materials", Edit::Evict { near: patch.centre() })])
}

pub(super) fn named_but_missing(
    MapToCheck { contents, unreadable_files, root, .. }: &MapToCheck,
) -> Vec<Problem> {
    if unreadable_files.contains(&MapPart::Materials) {
        return Vec::new();
    }
    let listed = &contents.materials;
    let (kept, broken): (Vec<_>, Vec<_>) =
        contents.rules.0.iter().cloned().partition(|rule| listed.named(&rule.material).is_ok());
    let rule_problems = broken.iter().map(|rule| {
        let message = format!("a rule paints {:?}, which materials.ron does not list", rule.material);
        Problem::error(MapPart::Rules.file_name(), message)
            .fixed_by("Remove the Rule", Edit::Rules(AutoPaintRules(kept.clone())))
            .restorable_in(root.as_deref())
    });
    let spline_problems = contents.splines.list().iter().filter_map(|spline| {
        let point = spline.points.iter().find(|point| listed.get(point.material).is_none())?;
        let message = format!(
            "{:?} uses the material \"{}\", which materials.ron does not list",
            spline.label(),
            point.material
        );
        Some(
            Problem::error(MapPart::Splines.file_name(), message)
                .at(point.at)
                .fixed_by("Add Material", list_material_edit(point.material, listed))
                .restorable_in(root.as_deref()),
        )
    });
    rule_problems.chain(spline_problems).collect()
}
