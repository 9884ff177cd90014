//! The design tokens, and the egui style made from them.

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, Shadow, Stroke,
    TextStyle, vec2,
};

pub(super) const BAR: Color32 = Color32::from_rgb(0x15, 0x16, 0x19);
pub(super) const PANEL: Color32 = Color32::from_rgb(0x1d, 0x1f, 0x23);
pub(super) const FIELD: Color32 = Color32::from_rgb(0x12, 0x13, 0x16);
pub(super) const CONTROL: Color32 = Color32::from_rgb(0x2d, 0x30, 0x36);
pub(super) const HOVER: Color32 = Color32::from_rgb(0x3b, 0x3f, 0x47);
pub(super) const LINE: Color32 = Color32::from_rgb(0x2c, 0x2f, 0x35);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe4, 0xe9);
pub(super) const MUTED: Color32 = Color32::from_rgb(0x98, 0x9d, 0xa8);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0xff, 0x8a, 0x3d);
pub(super) const ACCENT_FILL: Color32 = Color32::from_rgb(0x6b, 0x39, 0x1b);
pub(super) const DANGER: Color32 = Color32::from_rgb(0xff, 0x6f, 0x6f);
pub(super) const SUCCESS: Color32 = Color32::from_rgb(0x7f, 0xd6, 0x9a);
pub(super) const CAUTION: Color32 = Color32::from_rgb(0xff, 0xcf, 0x5c);
pub(super) const CONFLICT: Color32 = Color32::from_rgb(0xff, 0x5c, 0xae);
/// Stands out against both lava and land.
pub(super) const SELECTION: Color32 = Color32::from_rgb(0x6f, 0xd8, 0xff);
pub(super) const GHOST: Color32 = Color32::from_rgb(0xff, 0xe2, 0xa8);
pub(super) const GUIDE: Color32 = Color32::from_rgb(0xd2, 0xb0, 0xff);
/// The colours of the east, north and up axes.
pub(super) const AXES: [Color32; 3] = [
    Color32::from_rgb(0xff, 0x5f, 0x5a),
    Color32::from_rgb(0x8c, 0xf0, 0x6c),
    Color32::from_rgb(0x5f, 0x9c, 0xff),
];
pub(super) const DAMAGE_VIGNETTE: Color32 = Color32::from_rgb(0xc8, 0x20, 0x08);
pub(super) const HALO: Color32 = Color32::from_black_alpha(110);

pub(super) const RADIUS: CornerRadius = CornerRadius::same(5);
pub(super) const GAP: f32 = 8.0;
pub(super) const ROW: f32 = 22.0;
pub(super) const TOOLBAR_WIDTH: f32 = 122.0;
pub(super) const SETTINGS_WIDTH: f32 = 268.0;
pub(super) const DOCK_HEIGHT: f32 = 194.0;
/// A narrower dock gives its controls one more row.
pub(super) const WIDE_DOCK: f32 = 1030.0;
pub(super) const DIALOG_WIDTH: f32 = 420.0;
/// The smallest window, in points, that the layout fits in.
pub(super) const MIN_WINDOW_SIZE: egui::Vec2 = vec2(910.0, 520.0);

pub(super) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub(super) fn panel(fill: Color32, margin_x: i8, margin_y: i8) -> Frame {
    Frame::NONE.fill(fill).inner_margin(Margin::symmetric(margin_x, margin_y))
}

/// The frame of a panel that floats over the viewport.
pub(super) fn card() -> Frame {
    let shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: HALO };
    panel(PANEL, 16, 12).corner_radius(8).stroke(Stroke::new(1.0, HOVER)).shadow(shadow)
}

/// Installs the fonts and the style, which take effect from the next frame.
pub(super) fn install(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("icons".into(), FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).into());
    let icons_then_text =
        [vec!["icons".to_owned()], fonts.families[&FontFamily::Proportional].clone()].concat();
    fonts.families.insert(icon_font(0.0).family, icons_then_text);
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(apply_style);
    // The zoom keys are commands, so that they can be rebound.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

/// Scales the interface as close to `wanted` as the window has room for, from the next frame.
pub(super) fn fit_scale(ctx: &egui::Context, wanted: f32) {
    // The scale moves in steps, so that resizing the window does not rasterise every glyph again each frame.
    const STEP: f32 = 1.0 / 16.0;
    let max_zoom = (ctx.viewport_rect().size() * ctx.zoom_factor() / MIN_WINDOW_SIZE).min_elem();
    ctx.set_zoom_factor(wanted.min((max_zoom / STEP + 0.05).floor() * STEP).max(0.25));
}

fn apply_style(style: &mut egui::Style) {
    let sizes = [
        (TextStyle::Small, 11.0),
        (TextStyle::Body, 13.5),
        (TextStyle::Button, 13.5),
        (TextStyle::Heading, 17.0),
    ];
    style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
    style.interaction.selectable_labels = false;
    // Fades would stutter at a software adapter's frame rate.
    style.animation_time = 0.0;
    style.spacing.item_spacing = vec2(GAP, 6.0);
    style.spacing.button_padding = vec2(9.0, 3.0);
    style.spacing.interact_size.y = ROW;
    // Scroll bars stay visible, to show that a list has more.
    style.spacing.scroll.floating_width = 3.0;
    style.spacing.scroll.dormant_handle_opacity = 0.45;

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = FIELD;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = ACCENT_FILL;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    // Each blink would draw a frame.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVER),
        (&mut widgets.active, HOVER),
        (&mut widgets.open, CONTROL),
    ];
    for (state, fill) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.corner_radius = RADIUS;
        state.expansion = 0.0;
        state.fg_stroke.color = TEXT;
        state.bg_stroke = Stroke::NONE;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}
