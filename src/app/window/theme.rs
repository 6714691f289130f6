//! Defines the window's fonts, spacing and colors.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, RichText, Stroke, Style,
    TextStyle, Theme, Visuals, style::HandleShape, vec2,
};
use noisefield_engine::values::media::Font;

pub const ACCENT: Color32 = Color32::from_rgb(0x62, 0x5c, 0xf0);
pub const SUCCESS: Color32 = Color32::from_rgb(0x2f, 0xa8, 0x6a);
/// The corner radius of controls, in points.
pub const RADIUS: u8 = 6;

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn title(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold(size)).strong()
}

/// Returns the accent color for lines and text, which need more contrast than a fill does.
pub fn accent_ink(visuals: &Visuals) -> Color32 {
    visuals.hyperlink_color
}

/// Returns the color of the background around a picture.
pub fn surround_fill(visuals: &Visuals) -> Color32 {
    if visuals.dark_mode { Color32::from_rgb(0x0e, 0x0f, 0x13) } else { Color32::from_rgb(0xe2, 0xe3, 0xe9) }
}

/// Returns the frame of a panel, with a horizontal margin of `x` and a vertical margin of `y`.
pub fn panel(visuals: &Visuals, x: i8, y: i8) -> egui::Frame {
    egui::Frame::new().fill(visuals.panel_fill).inner_margin(Margin::symmetric(x, y))
}

/// Reserves space for the scroll bar, so that it does not cover controls that reach the right edge of their area.
pub fn make_room_for_scroll_bar(ui: &mut egui::Ui) {
    ui.spacing_mut().scroll.floating_allocated_width = 12.0;
}

/// Installs the fonts, and the styles of the dark and the light theme.
pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let faces: [(FontFamily, &str, &[u8]); 2] = [
        (FontFamily::Proportional, "Inter", include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
        (bold(1.0).family, "Inter SemiBold", Font::BUILTIN_FILE),
    ];
    let fallbacks = fonts.families[&FontFamily::Monospace].clone();
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("Inter".into());
    ctx.set_fonts(fonts);
    // A text field loses the focus on any press, so that a drag on the picture ends typing, as a click does.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| {
            set_sizes(style);
            set_colors(&mut style.visuals);
        });
    }
}

fn set_sizes(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
        (TextStyle::Heading, bold(18.0)),
    ]);
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size = vec2(36.0, 24.0);
    spacing.slider_rail_height = 4.0;
    spacing.icon_width = 16.0;
    spacing.tooltip_width = 300.0;
    spacing.combo_height = 420.0;
    spacing.menu_margin = Margin::same(8);
    // The scroll bar stays visible, to show that there is more content.
    spacing.scroll.dormant_handle_opacity = 0.45;
    spacing.scroll.floating_width = 3.0;
    style.interaction.selectable_labels = false;
}

/// Returns the color `dark` in the dark theme, and `light` in the light theme. Both are written as `0xRRGGBB`.
pub fn themed_color(is_dark: bool, dark: u32, light: u32) -> Color32 {
    let [_, r, g, b] = if is_dark { dark } else { light }.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

fn set_colors(visuals: &mut Visuals) {
    let is_dark = visuals.dark_mode;
    let pick = |dark, light| themed_color(is_dark, dark, light);
    let text = pick(0xd3_d5_de, 0x2a_2c_36);
    let strong = pick(0xff_ff_ff, 0x0c_0d_12);
    let border = pick(0x2b_2d_38, 0xd6_d8_e0);
    visuals.panel_fill = pick(0x18_19_20, 0xf8_f8_fb);
    visuals.window_fill = pick(0x1d_1e_27, 0xff_ff_ff);
    visuals.extreme_bg_color = pick(0x11_12_17, 0xff_ff_ff);
    visuals.text_edit_bg_color = Some(pick(0x11_12_17, 0xed_ee_f4));
    visuals.faint_bg_color = pick(0x23_25_2f, 0xed_ee_f4);
    visuals.weak_text_color = Some(pick(0x96_9a_ab, 0x5e_62_72));
    visuals.hyperlink_color = pick(0xa9_a6_ff, 0x46_3f_d6);
    visuals.warn_fg_color = pick(0xff_c0_62, 0x94_52_00);
    visuals.error_fg_color = pick(0xff_8d_85, 0xb8_23_18);
    visuals.window_stroke = Stroke::new(1.0, border);
    visuals.window_corner_radius = CornerRadius::same(2 * RADIUS);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, border);
    widgets.noninteractive.fg_stroke.color = text;
    for (state, fill, foreground) in [
        (&mut widgets.inactive, pick(0x2b_2d_39, 0xe4_e5_ed), text),
        (&mut widgets.hovered, pick(0x3a_3d_4d, 0xd5_d7_e3), strong),
        (&mut widgets.active, pick(0x47_4a_5e, 0xc7_c9_da), strong),
        (&mut widgets.open, pick(0x3a_3d_4d, 0xd5_d7_e3), strong),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::NONE;
        state.fg_stroke = Stroke::new(1.5, foreground);
        state.corner_radius = CornerRadius::same(RADIUS);
        state.expansion = 0.0;
    }
}
