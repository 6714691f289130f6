//! Previews a plot as its pen will draw it.

use glam::{DVec2, dvec2};

use super::Drawing;
use crate::{
    base::geometry::{CANVAS_WIDTH, Size},
    values::color::Rgb,
};

/// The number of samples along each side of a pixel.
const SAMPLES: usize = 4;

impl Drawing {
    /// Draws the strokes on `paper`. Fills are left out, because a plot has none.
    pub fn preview(&self, paper: Rgb, size: Size) -> Vec<Rgb> {
        let fine = Size::new(size.width * SAMPLES, size.height * SAMPLES);
        let scale = fine.width as f64 / CANVAS_WIDTH;
        let mut samples = vec![paper; fine.area()];
        for (layer, stroke) in
            self.layers.iter().flat_map(|layer| layer.strokes.iter().map(move |stroke| (layer, stroke)))
        {
            let radius = stroke.width * scale / 2.0;
            for [from, to] in stroke.path.array_windows().map(|ends| ends.map(|end| end * scale)) {
                // Short pieces keep a slanted line from searching all of its box.
                let pieces = (from.distance(to) / (8.0 * radius).max(8.0)).ceil().max(1.0);
                for piece in 0..pieces as usize {
                    let ends = [0.0, 1.0].map(|end| from.lerp(to, (piece as f64 + end) / pieces));
                    cover(fine, ends, radius, |index| samples[index] = layer.color);
                }
            }
        }
        let mean = |pixel: usize| {
            let first = SAMPLES * (pixel / size.width * fine.width + pixel % size.width);
            let pixel_samples = || (0..SAMPLES).flat_map(|row| &samples[first + row * fine.width..][..SAMPLES]);
            Rgb([0, 1, 2].map(|channel| {
                (pixel_samples().map(|color| usize::from(color.0[channel])).sum::<usize>() / SAMPLES.pow(2)) as u8
            }))
        };
        (0..size.area()).map(mean).collect()
    }
}

/// Visits each sample within `radius` of a segment.
fn cover(size: Size, [from, to]: [DVec2; 2], radius: f64, mut visit: impl FnMut(usize)) {
    let first = (from.min(to) - radius).max(DVec2::ZERO).as_uvec2();
    let end = (from.max(to) + radius).ceil().min(size.as_vector()).as_uvec2();
    let along = to - from;
    for row in first.y..end.y {
        for column in first.x..end.x {
            let offset = dvec2(column.into(), row.into()) + 0.5 - from;
            let nearest = along * (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            if offset.distance(nearest) <= radius {
                visit(row as usize * size.width + column as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, scene};

    #[test]
    fn the_ink_covers_the_pens_width_times_the_length_drawn() {
        for pen in [1.0, 2.0] {
            let lines = format!("flow.spacing=40 flow.width=0.1 flow.ink=#000 export.pen={pen}");
            let drawing = Drawing::of(&scene("plotter", &lines), &|| false).unwrap();
            let pixels = drawing.preview(Rgb([255; 3]), Size::new(297, 210));
            let inked =
                pixels.iter().map(|pixel| 1.0 - f64::from(pixel.0[0]) / 255.0).sum::<f64>() / pixels.len() as f64;
            let [width, height] = drawing.millimeters;
            assert_close(inked / (drawing.lengths()[0] * pen / (width * height)), 1.0, 0.05);
        }
    }
}
