//! One octave's lattice, drawn over the picture.

use egui::{Color32, Painter, Rect, Stroke, vec2};

use crate::{
    app::widgets::marks::{self, Tone, screen_from_uv},
    noise::{Basis, Noise, Octave, plain::fade},
    scene::Scene,
};

/// Below this many points a cell has no room for its arrows.
const SMALLEST_CELL: f32 = 22.0;

/// Gives a caption that says what is drawn.
pub fn paint(painter: &Painter, rect: Rect, scene: &Scene, noise: &Noise, number: usize) -> String {
    let octave = &noise.octaves()[number];
    let viewport = scene.viewport();
    let z = scene.so_far().z();
    let cell = [0, 1].map(|axis| rect.size()[axis] / (viewport.extent[axis] * octave.scales[axis].frequency) as f32);
    if cell[0].min(cell[1]) < SMALLEST_CELL {
        return format!("Octave {}'s cells are too small to draw. Zoom in.", number + 1);
    }
    let on_screen = |noise_pos: [f64; 2]| screen_from_uv(rect, viewport.uv_from_plane(noise_pos));
    let first = octave.locate([viewport.plane_from_uv([0.0; 2])[0], viewport.plane_from_uv([0.0; 2])[1], z]);
    let noise_pos =
        |cells: [f64; 2]| [0, 1].map(|axis| octave.scales[axis].noise_from_lattice(first[axis].cell + cells[axis]));
    let [columns, rows] = [0, 1].map(|axis| (rect.size()[axis] / cell[axis]) as i32 + 2);

    for stroke in [Stroke::new(2.5, Color32::from_black_alpha(70)), Stroke::new(1.0, Color32::from_white_alpha(170))] {
        (0..columns)
            .for_each(|column| _ = painter.vline(on_screen(noise_pos([column.into(), 0.0])).x, rect.y_range(), stroke));
        (0..rows).for_each(|row| _ = painter.hline(rect.x_range(), on_screen(noise_pos([0.0, row.into()])).y, stroke));
    }
    let length = (cell[0].min(cell[1]) * 0.28).min(48.0);
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let [x, y] = noise_pos([f64::from(column) + 0.25, f64::from(row) + 0.25]);
        for Mark { offset, gradient, size } in marks_of_cell(noise, octave, [x, y, z]) {
            let place =
                on_screen([x - offset[0] / octave.scales[0].frequency, y - offset[1] / octave.scales[1].frequency]);
            if gradient[0] != 0.0 || gradient[1] != 0.0 {
                Tone::ON_PICTURE.arrow(painter, place, vec2(gradient[0] as f32, gradient[1] as f32) * length, 1.5);
            }
            marks::dot(painter, place, size);
        }
    }

    let meaning = match noise.settings().basis {
        Basis::Value => "larger dots are higher values",
        Basis::Worley => "dots are the cells' random points",
        Basis::Simplex => "arrows are the gradients of its two interleaved lattices",
        Basis::UnitGradient => "arrows are its gradients",
        _ => "arrows are the gradients of the layer nearest in z",
    };
    let warp = if noise.settings().warp > 0.0 { ". This is before the warp, which moves it all" } else { "" };
    format!("Octave {}: {meaning}{warp}.", number + 1)
}

struct Mark {
    /// From the mark to the sample, in cells.
    offset: [f64; 3],
    gradient: [f64; 3],
    size: f32,
}

/// What belongs to the cell around `point`, in the layer that is nearest in z.
fn marks_of_cell(noise: &Noise, octave: &Octave, point: [f64; 3]) -> Vec<Mark> {
    let basis = noise.settings().basis;
    let corners = match basis {
        Basis::Worley => {
            return noise
                .worley_points(octave, point)
                .map(|near| Mark { offset: near.offset, gradient: [0.0; 3], size: 3.5 })
                .into();
        }
        Basis::Simplex => noise.simplex_corners(octave, point).to_vec(),
        _ => noise.cell_corners(octave, point, fade).to_vec(),
    };
    let nearest =
        corners.into_iter().filter(|corner| corner.side[..2] == [0, 0] && (-0.5..0.5).contains(&corner.offset[2]));
    let size = |height: f64| if basis == Basis::Value { 5.5 + 4.0 * height as f32 } else { 2.5 };
    nearest.map(|corner| Mark { offset: corner.offset, gradient: corner.gradient, size: size(corner.height) }).collect()
}
