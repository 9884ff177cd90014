//! Materials and models that one side adds, removes or uses.

use super::*;

#[test]
fn a_material_that_survives_the_revert_of_its_import_keeps_its_image() {
    let project = Project::new("--tiles 1x1", "").in_git(true);
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30]))
        .save(project.sandbox.path("moss.png"))
        .unwrap();
    project.commit(r#"ImportMaterial(name: "moss", colour: "moss.png")"#);
    project.commit(r#"SetMaterial(material: "moss", scale: 9)"#);
    assert!(!project.merge("git revert HEAD^"));
    project.take("Ours");
    project.assert_passes_check();
    assert!(project.run("git ls-files map/images").contains(".png"));
}

/// A map with the imported material "moss" and the imported model "hut".
fn with_imports() -> Project {
    let project = Project::new("--tiles 2x1", "");
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30]))
        .save(project.sandbox.path("moss.png"))
        .unwrap();
    let hut = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/4/models/cad0501fcafea577.glb");
    fs::copy(hut, project.sandbox.path("hut.glb")).unwrap();
    project.edit(
        r#"ImportMaterial(name: "moss", colour: "moss.png"), ImportModel(name: "hut", file: "hut.glb")"#,
    );
    project
}

const USES: &str = r#"Stroke(brush: Paint("moss"), path: [(256, 60)], radius: 6, strength: 1, seconds: 30),
    Prop(model: "hut", at: (300, 200))"#;
const REMOVALS: &str = r#"RemoveMaterial("moss"), RemoveModel("hut")"#;

#[test]
fn a_look_survives_its_removal_if_the_other_side_has_used_it() {
    let [removal, pour] =
        [r#"RemoveLook("ice")"#, r#"Pour(at: (60, 60), rate: 2, seconds: 20, look: "ice")"#];
    for (ours, theirs) in [(pour, removal), (removal, pour)] {
        let project = Project::new("--tiles 1x1", r##"Look(name: "ice", ramp: [(0, "#0ff")])"##).in_git(true);
        project.fork(ours, theirs);
        project.run("git merge theirs");
        assert!(project.run("caldera vcs resolve map").contains(r#"the look "ice""#));
        project.assert_passes_check();
    }
}

#[test]
fn a_material_and_a_model_survive_their_removal_if_the_other_side_has_used_them() {
    for (ours, theirs) in [(USES, REMOVALS), (REMOVALS, USES)] {
        let project = with_imports().in_git(true);
        project.fork(ours, theirs);
        project.run("git merge theirs");
        assert!(project.fails("caldera check map").contains("`caldera vcs resolve` restores it"));
        let printed = project.run("caldera vcs resolve map");
        assert!(printed.contains(r#"the material "moss""#), "{printed}");
        assert!(printed.contains(r#"the model "hut""#), "{printed}");
        project.assert_passes_check();
        assert_eq!((project.material(256, 60), project.props().len()), ("moss".into(), 1));
        assert_eq!(project.run("git diff --name-only"), "");
    }
}

#[test]
fn a_material_and_a_model_survive_their_removal_in_subversion() {
    let project = with_imports().in_subversion();
    project.edit_other_checkout(REMOVALS);
    project.run("svn delete other/images other/models");
    project.run("svn commit other --message removals");
    project.edit(USES);
    project.run("svn update map");
    project.run("caldera vcs resolve map");
    project.assert_passes_check();
    assert_eq!((project.material(256, 60), project.props().len()), ("moss".into(), 1));
}

#[test]
fn a_removal_that_nothing_contradicts_stands() {
    let project = with_imports().in_git(true);
    project.commit(USES);
    project.fork(&stamp(100, 200, 3), REMOVALS);
    assert!(project.merge("git merge theirs"));
    project.assert_passes_check();
    assert!(!project.text("map/materials.ron").contains("moss"));
    assert!(project.props().is_empty());
}

#[test]
fn a_new_rule_and_a_new_road_keep_a_material_that_the_other_side_removed_or_renamed() {
    let rule = r#"Rules([(material: "moss")])"#;
    let road = r#"Road(path: [(20, 60), (120, 60)], width: 6, material: "moss")"#;
    let renaming = r#"SetMaterial(material: "moss", name: "fern")"#;
    for (ours, theirs, name) in [(rule, REMOVALS, "moss"), (road, REMOVALS, "moss"), (rule, renaming, "fern")]
    {
        let project = with_imports().in_git(true);
        project.fork(ours, theirs);
        assert!(project.merge("git merge theirs"));
        project.assert_passes_check();
        assert!(project.text("map/materials.ron").contains(name));
        assert_eq!(project.text("map/rules.ron").contains(name), ours == rule);
    }
}

#[test]
fn two_materials_that_a_line_based_merge_gives_one_name_both_stay() {
    let project = Project::new("--tiles 1x1", "").in_git(false);
    let rename = |material: &str| format!(r#"SetMaterial(material: "{material}", name: "mud")"#);
    project.fork(&rename("dirt"), &rename("ash"));
    project.run("git merge theirs");
    let materials = project.sandbox.json(&["info", "map"])["materials"].as_array().unwrap().clone();
    let muds = materials.iter().filter(|name| name.as_str().unwrap().starts_with("mud"));
    assert_eq!((materials.len(), muds.count()), (8, 2));
}
