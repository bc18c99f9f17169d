//! The palette, and how the panels look.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, Visuals, vec2};

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const GROUND: Color32 = hex(0x161a21);
pub const GRID: Color32 = hex(0x1e232c);
pub const PANEL: Color32 = hex(0x1f242d);
pub const WELL: Color32 = hex(0x2b323e);
pub const WALL: Color32 = hex(0x56606f);
pub const FAINT: Color32 = hex(0x939eae);
pub const TEXT: Color32 = hex(0xdce2ea);
pub const BRIGHT: Color32 = hex(0xffffff);

pub const ACCENT: Color32 = hex(0x7fb2f0);
pub const GOOD: Color32 = hex(0x72d194);
pub const BAD: Color32 = hex(0xf0787f);
pub const WARNING: Color32 = hex(0xf2cf5b);
pub const RING: Color32 = hex(0xbda4ff);
pub const GUARD: Color32 = hex(0x6fdcdc);
pub const STEEL: Color32 = hex(0xcfd8e3);

const TEAMS: [Color32; 6] = [hex(0xa9b46a), hex(0x569fd6), hex(0xdb8f55), hex(0x58b3a0), hex(0xc77fb4), hex(0x8d8fe0)];

pub fn team(team: Option<u32>) -> Color32 {
    team.map_or(hex(0x76808f), |team| TEAMS[team as usize % TEAMS.len()])
}

pub fn label_font() -> FontId {
    FontId::proportional(13.0)
}

pub fn apply(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.style_mut(|style| {
        let mut visuals = Visuals::dark();
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, GROUND);
        visuals.selection.bg_fill = hex(0x35557e);
        visuals.selection.stroke.color = BRIGHT;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0_f32, WELL);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (WELL, WELL);
        (widgets.hovered.bg_fill, widgets.hovered.weak_bg_fill) = (hex(0x3a4352), hex(0x3a4352));
        for widget in [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (widget.fg_stroke.color, widget.corner_radius) = (TEXT, CornerRadius::same(4));
        }
        style.visuals = visuals;
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(12.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 3.0), vec2(7.0, 2.0));
        style.spacing.interact_size.y = 16.0;
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
    });
}
