use super::*;
use crate::testing::flat;

const ZONE: &str = r#"
    Mountain(name: "peak", outline: [(40, 90), (110, 90), (110, 160), (40, 160)], height: 20),
    Scatter(name: "wood", model: "tree", spacing: 9, outline: [(140, 90), (220, 90), (220, 170), (140, 170)]),
    AddLayer(name: "detail"),
    OnLayer(layer: "detail", edit: Stroke(brush: Flatten(8), path: [(128, 40)], radius: 20, strength: 1, seconds: 9)),
"#;

impl TestApp {
    fn committed_height(&self, x: f64, y: f64) -> f64 {
        self.editor().context.map.committed().ground().height((x, y).into()).unwrap()
    }
}

#[test]
fn the_panel_hides_fades_and_merges_a_layer() {
    let mut app = TestApp::with(flat(1, ZONE));
    app.choose(&["Layers tab", "Hide detail"]);
    assert_eq!(app.committed_height(128.0, 40.0), 0.0);
    app.choose(&["Hide detail", "detail row"]);
    app.set("Opacity", "25");
    assert_eq!(app.committed_height(128.0, 40.0), 2.0);
    app.choose(&["Layer", "Merge Layer Down"]);
    assert_eq!(app.committed_height(128.0, 40.0), 2.0);
    assert!(app.editor().context.map.contents().layers.list().is_empty());
}

#[test]
fn a_mountain_and_a_wood_take_typed_values_and_the_outliner_stays_open() {
    let mut app = TestApp::with(flat(1, ZONE));
    let before = app.committed_height(75.0, 125.0);
    app.choose(&["Outliner tab", "peak row"]);
    app.set("Height", "50%");
    assert_eq!(app.editor().context.map.history().0.len(), 1);
    assert!((app.committed_height(75.0, 125.0) / before - 0.5).abs() < 0.1);
    app.click("wood row");
    app.set("Density", "40");
    assert_eq!(app.editor().context.map.contents().woods.list()[0].density, 0.4);
    assert!(app.shows("peak row"));
}

#[test]
fn a_refusal_names_the_layer_and_stays_until_the_next_edit() {
    let mut app = TestApp::with(flat(1, ZONE));
    app.choose(&["Layers tab", "detail row", "Hide detail"]);
    app.drag(app.over(128.0, 128.0), app.over(130.0, 120.0));
    app.wait_to_show(r#"the layer "detail" is hidden"#);
    app.click("Hide detail");
    assert!(!app.shows("is hidden"));
}

#[test]
fn a_double_click_renames_a_layer() {
    let mut app = TestApp::with(flat(1, ZONE));
    app.click("Layers tab");
    let row = app.rect("detail row").center();
    app.send(Event::PointerMoved(row));
    for pressed in [true, false, true, false] {
        let modifiers = Modifiers::NONE;
        app.harness.input_mut().events.push(Event::PointerButton {
            pos: row,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        });
    }
    app.settle();
    app.enter("rocks");
    assert_eq!(app.editor().context.map.contents().layers.list()[0].name, "rocks");
}

#[test]
fn reshape_picks_a_brushed_wood_by_its_ground() {
    let wood =
        r#"Scatter(name: "copse", model: "tree", spacing: 9, radius: 20, path: [(90, 128), (170, 128)])"#;
    let mut app = TestApp::with(flat(1, wood));
    app.click("Reshape tool");
    app.drag(app.over(100.0, 90.0), app.over(100.0, 90.0));
    assert_eq!(app.editor().context.tool, ToolId::Reshape);
    app.drag(app.over(100.0, 120.0), app.over(100.0, 120.0));
    app.set("Density", "40");
    assert_eq!(app.editor().context.map.contents().woods.list()[0].density, 0.4);
}

#[test]
fn undoing_a_new_layer_returns_to_the_one_before() {
    let mut app = TestApp::with(flat(1, ZONE));
    app.choose(&["Layers tab", "detail row"]);
    let detail = app.editor().context.map.layer_id();
    app.choose(&["Layer", "New Layer"]);
    assert_ne!(app.editor().context.map.layer_id(), detail);
    app.tap(Key::Z, Key::Z, Modifiers::COMMAND);
    assert_eq!(app.editor().context.map.layer_id(), detail);
}

#[test]
fn a_half_typed_opacity_does_not_go_to_the_layer_that_is_clicked_next() {
    let mut app = TestApp::with(flat(1, &format!(r#"{ZONE} AddLayer(name: "other")"#)));
    app.choose(&["Layers tab", "detail row", "Opacity"]);
    app.send(Event::Text("25".into()));
    app.click("other row");
    assert_eq!(app.editor().context.map.contents().layers.find("other").unwrap().opacity, 1.0);
}
