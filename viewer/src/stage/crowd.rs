//! A crowd as a few meshes of textured squares, one for each character.

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Context, Mesh, TextureHandle, TextureId, TextureOptions, Vec2, pos2, vec2};

use super::Pawn;
use super::canvas::Canvas;

/// In pixels. The window's textures have no smaller copies of their own, so there is a picture for each size.
const SIDES: [usize; 5] = [6, 12, 24, 48, 96];
/// The share of a picture's side that its disc takes.
const FILL: f32 = 0.8;
const LEAST_RADIUS: f32 = 0.9;
/// The window draws with 16-bit indices, and splits a larger mesh slowly.
const SQUARES_PER_MESH: usize = 16_000;

#[derive(Default)]
pub struct Sprites([Option<TextureHandle>; SIDES.len()]);

/// A white disc, with a dark notch toward +X and a dark rim where there is room for them.
fn picture(side: usize) -> ColorImage {
    let radius = side as f32 * FILL / 2.0;
    let pixel = |n: usize| {
        let at = vec2((n % side) as f32, (n / side) as f32) + Vec2::splat(0.5 - side as f32 / 2.0);
        let cover = |distance_inside: f32| (distance_inside + 0.5).clamp(0.0, 1.0);
        let notch = cover((radius * 0.85 - at.x - at.y.abs() * 1.2).min(at.x - radius * 0.2)) * f32::from(side > 6);
        let rim = cover(at.length() - radius * 0.92) * f32::from(side > 12);
        let (alpha, shade) = (cover(radius - at.length()) * 255.0, 1.0 - (0.75 * notch).max(0.6 * rim));
        let grey = (alpha * shade) as u8;
        Color32::from_rgba_premultiplied(grey, grey, grey, alpha as u8)
    };
    ColorImage { size: [side; 2], pixels: (0..side * side).map(pixel).collect() }
}

impl Sprites {
    fn for_radius(&mut self, ctx: &Context, radius: f32) -> TextureId {
        let wanted = radius * 2.0 / FILL * ctx.pixels_per_point();
        let n = SIDES.iter().position(|&side| side as f32 * 1.3 >= wanted).unwrap_or(SIDES.len() - 1);
        self.0[n].get_or_insert_with(|| ctx.load_texture("pawn", picture(SIDES[n]), TextureOptions::LINEAR)).id()
    }

    pub fn paint(&mut self, canvas: &Canvas, tint: impl Fn(&Pawn) -> Color32) {
        for batch in canvas.pawns.chunks(SQUARES_PER_MESH) {
            let mut mesh = Mesh::with_texture(self.for_radius(canvas.painter.ctx(), canvas.pawns[0].radius));
            let corners = |pawn: &Pawn| {
                let (Pawn { at, facing, radius, .. }, colour) = (*pawn, tint(pawn));
                let ahead = facing * (radius.max(LEAST_RADIUS) / FILL);
                let right = vec2(-ahead.y, ahead.x);
                let vertex = |pos, u, v| Vertex { pos, uv: pos2(u, v), color: colour };
                [
                    vertex(at - ahead - right, 0.0, 0.0),
                    vertex(at + ahead - right, 1.0, 0.0),
                    vertex(at - ahead + right, 0.0, 1.0),
                    vertex(at + ahead + right, 1.0, 1.0),
                ]
            };
            mesh.vertices = Vec::from_iter(batch.iter().map(corners)).into_flattened();
            let indices = (0..batch.len() as u32).map(|n| [0, 1, 2, 2, 1, 3].map(|corner| 4 * n + corner));
            mesh.indices = Vec::from_iter(indices).into_flattened();
            canvas.painter.add(mesh);
        }
    }
}
