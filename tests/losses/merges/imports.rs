//! Materials and models that one side adds, removes or uses.

use super::*;

#[test]
fn a_material_that_outlasts_the_revert_of_its_import_keeps_its_image() {
    let site = Site::new("--tiles 1x1", "").in_git(true);
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30])).save(site.0.path("moss.png")).unwrap();
    site.commit(r#"ImportMaterial(name: "moss", colour: "moss.png")"#);
    site.commit(r#"SetMaterial(material: "moss", scale: 9)"#);
    assert!(!site.merge("git revert HEAD^"));
    site.take("Ours");
    site.assert_is_sound();
    assert!(site.run("git ls-files map/images").contains(".png"));
}

/// With the material "moss" and the model "hut" in it.
fn with_imports() -> Site {
    let site = Site::new("--tiles 2x1", "");
    image::RgbImage::from_pixel(4, 4, image::Rgb([30, 90, 30])).save(site.0.path("moss.png")).unwrap();
    let hut = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/4/models/cad0501fcafea577.glb");
    fs::copy(hut, site.0.path("hut.glb")).unwrap();
    site.edit(
        r#"ImportMaterial(name: "moss", colour: "moss.png"), ImportModel(name: "hut", file: "hut.glb")"#,
    );
    site
}

const USES: &str = r#"Stroke(brush: Paint("moss"), path: [(256, 60)], radius: 6, strength: 1, seconds: 30),
    Prop(model: "hut", at: (300, 200))"#;
const REMOVALS: &str = r#"RemoveMaterial("moss"), RemoveModel("hut")"#;

#[test]
fn a_material_and_a_model_outlast_their_removal_if_the_other_side_has_used_them() {
    for (ours, theirs) in [(USES, REMOVALS), (REMOVALS, USES)] {
        let site = with_imports().in_git(true);
        site.fork(ours, theirs);
        site.run("git merge theirs");
        assert!(site.fails("caldera check map").contains("`caldera vcs resolve` restores it"));
        let said = site.run("caldera vcs resolve map");
        assert!(said.contains(r#"the material "moss""#) && said.contains(r#"the model "hut""#), "{said}");
        site.assert_is_sound();
        assert_eq!((site.material(256, 60), site.props().len()), ("moss".into(), 1));
        assert_eq!(site.run("git diff --name-only"), "");
    }
}

#[test]
fn a_material_and_a_model_outlast_their_removal_in_subversion() {
    let site = with_imports().in_subversion();
    site.edit_the_other(REMOVALS);
    site.run("svn delete other/images other/models");
    site.run("svn commit other --message removals");
    site.edit(USES);
    site.run("svn update map");
    site.run("caldera vcs resolve map");
    site.assert_is_sound();
    assert_eq!((site.material(256, 60), site.props().len()), ("moss".into(), 1));
}

#[test]
fn a_removal_that_nothing_contradicts_stands() {
    let site = with_imports().in_git(true);
    site.commit(USES);
    site.fork(&stamp(100, 200, 3), REMOVALS);
    assert!(site.merge("git merge theirs"));
    site.assert_is_sound();
    assert!(!site.text("map/materials.ron").contains("moss") && site.props().is_empty());
}

#[test]
fn a_new_rule_and_a_new_road_keep_a_material_that_the_other_side_removed_or_renamed() {
    let rule = r#"Rules([(material: "moss")])"#;
    let road = r#"Road(path: [(20, 60), (120, 60)], width: 6, material: "moss")"#;
    let renaming = r#"SetMaterial(material: "moss", name: "fern")"#;
    for (ours, theirs, name) in [(rule, REMOVALS, "moss"), (road, REMOVALS, "moss"), (rule, renaming, "fern")]
    {
        let site = with_imports().in_git(true);
        site.fork(ours, theirs);
        assert!(site.merge("git merge theirs"));
        site.assert_is_sound();
        assert!(site.text("map/materials.ron").contains(name));
        assert_eq!(site.text("map/rules.ron").contains(name), ours == rule);
    }
}

#[test]
fn two_materials_that_a_merge_by_lines_gives_one_name_both_stay() {
    let site = Site::new("--tiles 1x1", "").in_git(false);
    let rename = |material: &str| format!(r#"SetMaterial(material: "{material}", name: "mud")"#);
    site.fork(&rename("dirt"), &rename("ash"));
    site.run("git merge theirs");
    let materials = site.0.json(&["info", "map"])["materials"].as_array().unwrap().clone();
    let muds = materials.iter().filter(|name| name.as_str().unwrap().starts_with("mud"));
    assert_eq!((materials.len(), muds.count()), (8, 2));
}
