//! The size and abilities of the navigation agent.

use egui::Ui;

use crate::nav::NavAgent;
use crate::ui::widgets::number::NumberField;

pub(crate) fn agent_fields(
    ui: &mut Ui,
    agent: &mut NavAgent,
    show: impl Fn(&NumberField, &mut Ui, &mut f32) -> bool,
) {
    let fields = [
        ("Radius", NavAgent::RADIUS, "The agent's clearance from obstacles", &mut agent.radius),
        ("Height", NavAgent::HEIGHT, "The headroom that the agent needs under a prop", &mut agent.height),
        (
            "Step height",
            NavAgent::STEP_HEIGHT,
            "The highest step that the agent can climb",
            &mut agent.step_height,
        ),
    ];
    for (name, range, tip, value) in fields {
        show(&NumberField::length(name, range, tip).decimals(2), ui, value);
    }
}
