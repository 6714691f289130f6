//! A stroke, one pixel at a time and in f64: what the fast version is tested and timed against.

use super::{MIN_JOINT_COSINE, Pen, Stroke};
use crate::base::geometry::Size;

/// Blends a stroke, given in pixels, into premultiplied RGBA.
pub fn draw(pixels: &mut [[f32; 4]], size: Size, stroke: &Stroke, pen: Pen, color: [f32; 4]) {
    let [from, to, before, heading] =
        [stroke.from, stroke.to, stroke.before, stroke.heading].map(|pair| pair.map(f64::from));
    let alpha = f64::from(pen.alpha);
    let [width, end_width] = stroke.widths.map(|fraction| f64::from(fraction * pen.width));
    let is_joined = before[0] * heading[0] + before[1] * heading[1] > f64::from(MIN_JOINT_COSINE);
    let ([ex, ey], alpha_behind) = if is_joined { (before, alpha) } else { (heading, 0.0) };
    let beside = |[x, y]: [f64; 2], [dx, dy]: [f64; 2], width: f64| [x - dy * width / 2.0, y + dx * width / 2.0];
    let corners = [
        beside(from, [ex, ey], width),
        beside(from, [ex, ey], -width),
        beside(to, heading, -end_width),
        beside(to, heading, end_width),
    ];
    let pixel_range = |axis: usize, count: usize| {
        let [low, high] = [f64::min, f64::max]
            .map(|pick| corners.iter().fold(corners[0][axis], |end, corner| pick(end, corner[axis])));
        low as usize..((high + 1.0) as usize).min(count)
    };
    let columns = pixel_range(0, size.width);
    for y in pixel_range(1, size.height) {
        for x in columns.clone() {
            let in_pixel = |[px, py]: [f64; 2]| [px - x as f64, py - y as f64];
            let coverage = coverage(corners.map(in_pixel));
            if coverage == 0.0 {
                continue;
            }
            let [dx, dy] = in_pixel(from).map(|part| 0.5 - part);
            let on_path = (width / 2.0 + 0.5 - (dy * ex - dx * ey).abs()).clamp(0.0, width.min(1.0));
            let behind = on_path * coverage_behind(dx * ex + dy * ey, [ex, ey]);
            let a = (alpha * coverage / (1.0 - alpha_behind * behind).max(1e-4)).min(alpha);
            for (channel, ink) in pixels[y * size.width + x].iter_mut().zip(color) {
                *channel += (ink - *channel) * a as f32;
            }
        }
    }
}

/// Returns the area of the part of a quadrilateral that lies within the unit square.
fn coverage(corners: [[f64; 2]; 4]) -> f64 {
    // The integral of x, clamped to the square.
    let integral = |x: f64| if x < 1.0 { x.max(0.0).powi(2) / 2.0 } else { x - 0.5 };
    let edge = |index: usize| {
        let [x0, y0] = corners[index];
        let [x1, y1] = corners[(index + 1) % 4];
        let start_y = y0.clamp(0.0, 1.0);
        let end_y = y1.clamp(0.0, 1.0);
        if start_y == end_y {
            return 0.0;
        }
        let slope = (x1 - x0) / (y1 - y0);
        let start_x = x0 + (start_y - y0) * slope;
        let end_x = x0 + (end_y - y0) * slope;
        let is_vertical = (end_x - start_x).abs() < 1e-9;
        let mean_x = if is_vertical {
            start_x.clamp(0.0, 1.0)
        } else {
            (integral(end_x) - integral(start_x)) / (end_x - start_x)
        };
        (end_y - start_y) * mean_x
    };
    (0..4).map(edge).sum::<f64>().abs()
}

/// Returns the fraction of a pixel that lies behind an edge with the normal `[x, y]`. The pixel's center is `ahead` of
/// the edge by a signed distance.
fn coverage_behind(ahead: f64, [x, y]: [f64; 2]) -> f64 {
    let long = x.abs().max(y.abs());
    let short = x.abs().min(y.abs()) + 1e-6;
    let depth = (f64::midpoint(long, short) - ahead.abs()).max(0.0);
    let tip = depth.min(short);
    let far_part = (tip * tip / (2.0 * short) + depth - tip) / long;
    if ahead < 0.0 { 1.0 - far_part } else { far_part }
}
