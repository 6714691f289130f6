//! A stroke, one pixel at a time and in f64: what the fast version is tested and timed against.

use super::{Outline, Pen, Stroke};
use crate::geometry::Size;

/// Blends a stroke, given in pixels, into premultiplied RGBA.
pub fn draw(pixels: &mut [[f32; 4]], size: Size, stroke: &Stroke, pen: Pen, color: [f32; 4]) {
    let outline = Outline::new(stroke, pen);
    let (alpha, width) = (f64::from(pen.alpha), f64::from(pen.width));
    let [ex, ey] = outline.entry.map(f64::from);
    for y in outline.reach(1, &(0..size.height as i32)) {
        for x in outline.reach(0, &(0..size.width as i32)) {
            let in_pixel = |[px, py]: [f32; 2]| [f64::from(px) - f64::from(x), f64::from(py) - f64::from(y)];
            let coverage = coverage(outline.corners.map(in_pixel));
            if coverage == 0.0 {
                continue;
            }
            let [dx, dy] = in_pixel(stroke.from).map(|part| 0.5 - part);
            let on_path = (width / 2.0 + 0.5 - (dy * ex - dx * ey).abs()).clamp(0.0, width.min(1.0));
            let behind = on_path * share_behind(dx * ex + dy * ey, [ex, ey]);
            let a = (alpha * coverage / (1.0 - f64::from(outline.alpha_behind) * behind).max(1e-4)).min(alpha);
            for (channel, ink) in pixels[y as usize * size.width + x as usize].iter_mut().zip(color) {
                *channel += (ink - *channel) * a as f32;
            }
        }
    }
}

/// The area of a quadrilateral within the unit square.
fn coverage(corners: [[f64; 2]; 4]) -> f64 {
    // The integral of x, clamped to the square.
    let integral = |x: f64| if x < 1.0 { x.max(0.0).powi(2) / 2.0 } else { x - 0.5 };
    let edge = |index: usize| {
        let ([x0, y0], [x1, y1]) = (corners[index], corners[(index + 1) % 4]);
        let (start_y, end_y) = (y0.clamp(0.0, 1.0), y1.clamp(0.0, 1.0));
        if start_y == end_y {
            return 0.0;
        }
        let slope = (x1 - x0) / (y1 - y0);
        let (start_x, end_x) = (x0 + (start_y - y0) * slope, x0 + (end_y - y0) * slope);
        let is_upright = (end_x - start_x).abs() < 1e-9;
        let mean_x = if is_upright {
            start_x.clamp(0.0, 1.0)
        } else {
            (integral(end_x) - integral(start_x)) / (end_x - start_x)
        };
        (end_y - start_y) * mean_x
    };
    (0..4).map(edge).sum::<f64>().abs()
}

fn share_behind(ahead: f64, [x, y]: [f64; 2]) -> f64 {
    let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()) + 1e-6);
    let depth = (f64::midpoint(long, short) - ahead.abs()).max(0.0);
    let tip = depth.min(short);
    let far_part = (tip * tip / (2.0 * short) + depth - tip) / long;
    if ahead < 0.0 { 1.0 - far_part } else { far_part }
}
